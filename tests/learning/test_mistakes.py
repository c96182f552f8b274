"""The list of mistakes against training's own scores, and each cause on a case built to have it."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from learning_cases import SPECS, TASKS, data_for, labelled_graph, task_name
from torch_geometric.nn import GraphConv

import gnn_core as gnn
from gnn_core import Graph, ModelSpec, Task
from gnn_core.graph import edits, features
from gnn_core.learning.causes import Outvoted, Tie, Unfitted, UnseenClass, cause_of
from gnn_core.learning.ceiling import tied_items
from gnn_core.learning.exam import Exam
from gnn_core.learning.mistakes import Mistakes
from gnn_core.learning.problem import prepare
from gnn_core.learning.training import new_model

UNSPLIT = Task("node", split="none")
GIN = ModelSpec("gin", 1, 4)


def always(answer, data, task=UNSPLIT, spec=GIN, split=None):
    """The mistakes of a network that gives one answer to all."""
    problem = prepare(data, task, 0, split)
    model = new_model(problem, spec, 0).freeze()
    weight, bias = model.head.parameters()
    weight.zero_(), bias.zero_()
    if model.one_score:
        bias += 1 if answer == model.classes[1] else -1
    else:
        bias[model.classes.index(answer)] = 1
    return Mistakes(model, Exam.of(problem))


def labelled(shape, labels, **more):
    graph = Graph.from_networkx(shape)
    columns = {"label": [label.strip() for label in labels]}
    return replace(graph, columns=columns, label_column="label", **more)


def cause(mistakes, *names, **more):
    return cause_of(mistakes, mistakes.exam.find([*map(str, names)]), **more)


@pytest.mark.parametrize("task", TASKS, ids=task_name)
def test_the_mistakes_are_those_that_training_counted_and_ties_are_real(task):
    for seed, spec in enumerate([*SPECS[::3], ModelSpec("gcn", 1, virtual_node=True)]):
        data = data_for(task, seed)
        *_, last = gnn.train(data, task, spec, epochs=3, seed=seed)
        found = Mistakes(last.model, exam := Exam.of(prepare(data, task, seed)))
        for phase, scores in last.metrics.items():
            own = found.scores.predictions[exam.phases == phase]
            assert own == pytest.approx(scores.predictions, abs=2e-3)
            if last.model.classes:
                wrong = np.count_nonzero(scores.chosen != scores.targets)
                assert np.count_nonzero(exam.phases[found.ranked] == phase) == wrong
        if last.model.classes:
            badness = [found.sureness(each) for each in found.ranked]
        else:
            badness = [abs(found.answer(each) - exam.targets[each]) for each in found.ranked]
        assert badness == sorted(badness, reverse=True)
        assert found.tally.least <= found.tally.made
        firsts = np.unique(found.ties, return_index=True)[1][found.ties]
        assert found.scores.predictions == pytest.approx(found.scores.predictions[firsts])
        for example in found.ranked[:3]:
            if isinstance(tie := cause_of(found, example), Tie):
                assert exam.targets[tie.twin] != exam.targets[example]
                assert found.distances(example, np.array([tie.twin])) < 1e-6
                assert tie.layers != spec.depth


@pytest.mark.parametrize("task", [*TASKS[:6], Task("edge", "links", split="inductive")])
def test_an_exam_follows_an_edit_so_that_erasing_an_edge_gives_its_influence(task):
    for seed in (0, 1):
        graph = labelled_graph(seed, size=60, density=2.5)
        problem = prepare(graph, task, seed)
        model = new_model(problem, ModelSpec("gcn", 2, 4, None, "tanh"), 0).freeze()
        exam, checked = Exam.of(problem), 0
        for example in range(0, len(exam.seen), len(exam.seen) // 5):
            names = exam.names(example)
            asked = {"pair": names} if task.level == "edge" else {"node": names[0]}
            found = gnn.explain(model, exam.graph(example), **asked)
            for edge, influence in list(found.edges.items())[:1]:
                after = Exam.of(problem, edits.remove_edge(graph, *edge))
                assert after.find(names) == example and (after.phases == exam.phases).all()
                row = Mistakes(model, after).scores.predictions[example]
                now = row[model.classes.index(found.about)] if found.about else row
                assert now == pytest.approx(found.prediction - influence, abs=1e-10)
                checked += abs(influence) > 1e-6
        assert checked
        fewer = Exam.of(problem, edits.remove_nodes(graph, names[:1]))
        kept = [exam.names(n) for n in range(len(exam.seen)) if names[0] not in exam.names(n)]
        assert [fewer.names(n) for n in range(len(fewer.seen))] == kept


def test_a_tie_that_more_layers_would_break_says_how_many():
    path = labelled(nx.path_graph(9), "   ab    ")  # nodes 3 and 4 are three steps from an end
    for depth, layers in [(0, 4), (1, 4), (3, 4)]:
        found = always("a", path, spec=replace(GIN, depth=depth))
        assert cause(found, 4) == Tie(found.exam.find(["3"]), True, layers, False)
        assert found.tally == (1, 1) and cause(found, 3) is None
    assert cause(always("a", path, spec=ModelSpec("plain", 1)), 4).layers == 4
    assert cause(always("a", path, spec=ModelSpec("gcn", 1)), 4).layers == 3  # it sends degrees
    deep = always("a", path, spec=replace(GIN, depth=4))
    assert not isinstance(cause(deep, 4), Tie) and deep.tally == (1, 0)


def test_a_tie_that_no_depth_breaks_and_one_that_does_not_force_the_mistake():
    ring = labelled(nx.cycle_graph(5), "aaaab")
    assert cause(always("a", ring), 4)[1:] == (False, None, False)
    poor = always("b", ring)
    assert cause(poor, 0) == Tie(4, False, None, True) and poor.tally == (4, 1)
    assert not isinstance(cause(always("a", replace(ring, features="identity")), 4), Tie)


def test_a_held_out_example_ties_by_the_graph_that_its_phase_sees():
    graph = labelled(nx.barbell_graph(3, 0), "aabbaa")
    split = gnn.given_split(graph, ["0", "1", "2"], ["4"], ["3", "5"])
    assert not isinstance(cause(always("a", graph, Task(), split=split), 3), Tie)
    apart = {name: replace(phase, nodes=phase.items) for name, phase in split.phases.items()}
    apart["test"] = replace(apart["test"], nodes=np.arange(3, 6))  # the bridge is cut
    found = always("a", graph, Task(), split=replace(split, phases=apart))
    assert found.exam.names(cause(found, 3).twin) == ("0",)


def test_where_the_phases_are_too_large_together_each_keeps_its_own_ties(monkeypatch):
    graph = replace(labelled_graph(0), features="degree").with_derived(cycles=3)
    found = always("link", graph, Task("edge", "links", head="concat"), ModelSpec("gcn", 1))
    monkeypatch.setattr(features, "MAX_INPUT_CELLS", 2 * graph.num_nodes)
    alone, exam = Mistakes(found.model, found.exam).ties, found.exam
    monkeypatch.undo()
    together = (found.ties[:, None] == found.ties) & (exam.seen[:, None] == exam.seen)
    assert ((alone[:, None] == alone) == together).all()


def test_pairs_tie_when_their_ends_do():
    path = Graph.from_networkx(nx.path_graph(8)).with_edge_features(None)
    for labels, expected in [(["", "a", "b", "", "", "", ""], 2), (["a", *[""] * 5, "b"], None)]:
        found = always(
            "a", replace(path, edge_columns={"label": labels}), Task("edge", split="none")
        )
        assert cause_of(found, 1) == Tie(0, expected is not None, expected, False)


def test_graphs_tie_by_their_readout():
    def graphs(*shapes):
        return [
            replace(Graph.from_networkx(s), graph_label=c)
            for s, c in zip(shapes, "ab", strict=True)
        ]

    def why(data, depth=1, **task):
        task, spec = Task("graph", split="none", **task), replace(GIN, depth=depth)
        return cause_of(always("a", data, task, spec), 1)

    rings = graphs(nx.cycle_graph(3), nx.cycle_graph(6))
    assert why(rings) == Unfitted(None) and why(rings, readout="mean")[:2] == (0, False)
    triangles = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    assert why(graphs(triangles, nx.cycle_graph(6)), clusters=(2,))[:2] == (0, False)
    chains = graphs(nx.path_graph(6), nx.disjoint_union(nx.path_graph(2), nx.cycle_graph(4)))
    assert why(chains) == Tie(0, True, 2, False)
    assert why(chains, clusters=(2,)) == Unfitted(None)  # DiffPool follows the edges again


def test_a_readout_of_all_layers_keeps_what_the_last_one_lost():
    def pair(*x):
        return replace(Graph.from_edges(["ab"]), columns={"x": x}).with_feature_columns("x")

    graphs, task = [pair(1, 3), pair(2, 2)], Task("graph", readout="max")
    for spec in (ModelSpec("gcn", 1), ModelSpec("plain_gcn", 1)):
        assert not tied_items(task, spec, graphs, np.arange(2)).any()
        assert tied_items(replace(task, all_layers=True), spec, graphs, np.arange(2)).any()


def test_neighbours_count_only_if_most_differ_and_the_network_hears_them():
    def why(labels, spec=GIN):
        return cause(
            always("b", labelled(nx.star_graph(5), labels, features="identity"), spec=spec), 0
        )

    assert why("abbca ") == Outvoted(labelled=4, other=3, predicted=2)
    assert why("abbaa ") == why("abbca ", ModelSpec("mlp")) == Unfitted(None)
    assert why("abbca ", replace(GIN, depth=0)) == Unfitted(None)


def test_an_untied_mistake_is_trainings_only_if_training_saw_it():
    graph = labelled(nx.empty_graph(5), "abbbc", features="identity")
    found = always("a", graph, Task(), split=gnn.given_split(graph, ["0", "1"], ["2"], ["3", "4"]))
    assert cause(found, 1) == Unfitted(None) and cause(found, 1, flawless_epoch=7) == Unfitted(7)
    assert cause(found, 2, flawless_epoch=7) is None
    assert cause(found, 4) == UnseenClass("c") and found.tally == (4, 1)


def test_nothing_is_claimed_of_a_layer_that_declares_no_rule():
    found = always("a", labelled(nx.cycle_graph(5), "aaabb"), spec=ModelSpec(GraphConv, 1, 4))
    assert cause(found, 4) is None and found.tally == (2, 0)


def test_the_nearest_training_examples_are_by_embedding():
    graph = replace(labelled_graph(0), features="identity")
    problem = prepare(graph, Task())
    model = new_model(problem, ModelSpec(), 0).freeze()
    found, h = Mistakes(model, exam := Exam.of(problem)), model.run(graph).embeddings[-1]
    for example in (0, len(exam.seen) - 1):
        (name,) = exam.names(example)
        far = {
            n: np.linalg.norm(h[int(n)] - h[int(name)]) for n in problem.split.train if n != name
        }
        nearest = {exam.names(n)[0]: distance for n, distance in found.nearest(example).items()}
        assert nearest == pytest.approx({n: far[n] for n in sorted(far, key=far.get)[:3]})
