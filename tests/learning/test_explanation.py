"""Each influence against really removing the edge or the feature."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from random_graphs import random_graph, with_values
from torch_geometric.nn import ChebConv, GATv2Conv

import gnn_core as gnn
from gnn_core import InputError, ModelSpec, Task
from gnn_core.graph.examples import example
from gnn_core.graph.features import Encoding
from gnn_core.learning import removals
from gnn_core.nn.layers import LAYERS

SPECS = [
    *(ModelSpec(layer, 2, 4, None, "tanh") for layer in LAYERS),
    ModelSpec("sage", 1, 4, "max"),
    ModelSpec("gcn", 0),
    ModelSpec("gat", 2, 4, heads=2, skip=True, norm=True),
    ModelSpec("gcn", 1, 4, virtual_node=True),
    ModelSpec(GATv2Conv, 2, 4),
    ModelSpec(lambda i, o: ChebConv(i, o, K=4), 1, 4),
]
TASKS = [
    Task("node", "label"),
    Task("node", "degree"),
    Task("edge", "label", head="bilinear"),
    Task("graph", "label", readout="mean"),
]


def untrained(graph, spec, task):
    classes = () if task.from_structure else ("a", "b", "c")
    return gnn.Model(spec, task, Encoding.of([graph]), classes, (2.0, 3.0)).freeze()


def graphs():
    tree = gnn.Graph.from_networkx(nx.random_labeled_tree(14, seed=1))
    yield replace(tree, features="degree")
    yield replace(tree, features="identity", directed=True)
    yield tree.with_derived(random_walk=3)
    yield with_values(random_graph(2, size=8, directed=False, paints=3), 1)


def ask(model, graph):
    node, pair = graph.names[1], graph.names[1:3]
    asked = {"node": {"node": node}, "edge": {"pair": pair}, "graph": {}}[model.task.level]
    found = gnn.explain(model, graph, **asked)

    def predict(graph):
        row = model.predict(graph, [pair])[int(model.task.level == "node")]
        return row if found.about is None else row[model.classes.index(found.about)]

    return found, predict


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: f"{spec.name} {spec.depth}")
def test_erasing_an_edge_changes_the_prediction_by_its_influence(spec):
    for index, graph in enumerate(graphs()):
        for task in (TASKS[0], TASKS[1 + index % 3]):
            found, predict = ask(untrained(graph, spec, task), graph)
            assert found.prediction == pytest.approx(predict(graph)) and not found.estimated
            for edge, ends in enumerate(graph.named_edges()):
                after = predict(graph.keep_edges(np.arange(graph.num_edges) != edge))
                assert found.prediction - found.edges.get(ends, 0) == pytest.approx(
                    after, abs=1e-10
                )
            assert list(found.edges.values()) == sorted(found.edges.values(), key=abs, reverse=True)


def test_diffpool_is_explained_too():
    graph = replace(example("karate"), features="degree")
    found, predict = ask(untrained(graph, SPECS[2], Task("graph", "label", clusters=(3,))), graph)
    after = predict(graph.keep_edges(slice(1, None)))
    assert found.prediction - found.edges[graph.named_edges()[0]] == pytest.approx(after)


def with_numbers(nodes, width, density):
    rng, graph = np.random.default_rng(0), gnn.Graph.from_networkx(nx.cycle_graph(nodes))
    x = rng.normal(size=(width, nodes)) * (rng.random((width, nodes)) < density)
    columns = {f"x{index}": column for index, column in enumerate(x)}
    return replace(graph, columns=columns).with_feature_columns(list(columns))


@pytest.mark.parametrize("layer", ["gcn", "sage", "gin", GATv2Conv])
@pytest.mark.parametrize(("shape", "task"), [((9, 3, 1), TASKS[0]), ((250, 210, 0.02), TASKS[3])])
def test_zeroing_a_feature_changes_the_prediction_by_its_influence(layer, shape, task):
    graph = with_numbers(*shape)  # the larger input is sparse
    if layer is GATv2Conv and graph.num_nodes > 9:
        graph = graph.subgraph(range(12))
    found, predict = ask(untrained(graph, ModelSpec(layer, 2, 4, skip=True), task), graph)
    for name in graph.feature_columns[:3]:
        zeroed = replace(graph, columns={**graph.columns, name: np.zeros(graph.num_nodes)})
        assert found.prediction - found.features.get(name, 0) == pytest.approx(predict(zeroed))
    assert any(found.features.values())


@pytest.mark.parametrize("layer", LAYERS)
def test_past_the_limit_integrated_gradients_add_up_to_all_the_change(layer, monkeypatch):
    monkeypatch.setattr(removals, "MAX_EXACT", 0)
    graph = with_numbers(9, 3, 1)
    model = untrained(graph, ModelSpec(layer, 2, 4, None, "tanh"), TASKS[0])
    found, predict = ask(model, graph)
    assert "features" in found.estimated and ("edges" in found.estimated) == bool(found.edges)
    blank = replace(graph, columns={name: np.zeros(9) for name in graph.columns})
    assert sum(found.features.values()) == pytest.approx(
        found.prediction - predict(blank), abs=2e-3
    )
    if layer in ("plain", "sage", "gin", "rgcn"):  # in these, a silent edge is as good as none
        change = found.prediction - predict(graph.keep_edges([]))
        assert sum(found.edges.values()) == pytest.approx(change, abs=2e-3)


def test_it_says_what_it_needs():
    graph = example("five")
    model = untrained(graph, SPECS[2], TASKS[0])
    for arguments, message in [
        ({}, "give node="),
        ({"pair": ("1", "2")}, "give node="),
        ({"pair": 3}, "two names"),
        ({"pair": "12"}, "two names"),
        ({"node": "9"}, "9"),
        ({"node": "1", "about": "z"}, "class"),
    ]:
        with pytest.raises(InputError, match=message):
            gnn.explain(model, graph, **arguments)
    with pytest.raises(InputError, match="trained Model"):
        gnn.explain(SPECS[2], graph, node="1")
    with torch.no_grad():
        chances = [gnn.explain(model, graph, node=1, about=each).prediction for each in "abc"]
    assert sum(chances) == pytest.approx(1)


def test_a_class_is_named_as_text_or_as_the_number_that_it_was():
    graph = example("five")
    model = gnn.Model(SPECS[2], TASKS[0], Encoding.of([graph]), ("0", "1")).freeze()
    assert gnn.explain(model, graph, node=1, about=1).about == "1"


def test_the_strongest_estimates_can_be_confirmed(monkeypatch):
    graph = with_numbers(9, 3, 1)
    model = untrained(graph, ModelSpec("gcn", 2, 4, None, "tanh"), TASKS[0])
    exact = gnn.explain(model, graph, node=1).edges
    monkeypatch.setattr(removals, "MAX_EXACT", 0)
    found = gnn.explain(model, graph, node=1, confirm=2).edges
    agrees = [influence == pytest.approx(exact[edge]) for edge, influence in found.items()]
    assert agrees[:3] == [True, True, False]
