"""Heads, Training, Compare and Splits: each headline, worked out again by other means."""

import random
import re
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from markupsafe import Markup
from sklearn import metrics as sk
from tab import Tab

import gnn_core as gnn
from gnn_core import Graph, ModelSpec, Task
from gnn_core.figures.curves import curve_plot
from gnn_core.figures.graphs import Box
from gnn_core.figures.theme import ALERT
from gnn_core.graph.examples import GRAPHS, communities, example
from gnn_core.learning import comparison
from gnn_core.learning.problem import split_for
from gnn_core.settings import TASKS

KARATE = replace(example("karate"), features="identity")
GALLERY = [graph for graph in map(example, GRAPHS) if graph.num_nodes > 9]
PHASES = {"train": "training", "validation": "validation", "test": "test"}
NUMBER = r"(−?\d+(?:\.\d+)?(?:e−?\d+)?%?)"


def value(text):
    return float(text.rstrip("%").replace("−", "-")) / (100 if text.endswith("%") else 1)


def said(pattern, text):
    """The number where the pattern has a #, as near as three digits give it."""
    found = re.search(pattern.replace("#", NUMBER), text)
    assert found, (pattern, text)
    return pytest.approx(value(found[1]), rel=6e-3, abs=1e-5)


def headline(tab):
    return Markup(re.search(r'<p class="answer[^>]*>(.*?)</p>', tab.html)[1]).striptags()


def canvas(tab):
    return next(view for view in tab.views if "edgeStyles" in view)


def with_labels(graph, labels):
    return replace(graph, columns={**graph.columns, "y": labels}, label_column="y")


def seed_that_splits(graph, name, split, seed):
    """Now and then, a region of an inductive split is too dense to have enough unlinked pairs."""
    try:
        if (name, split) == ("edge links", "inductive"):
            gnn.split_edges(graph, seed, inductive=True)
    except gnn.InputError:
        return seed_that_splits(graph, name, split, seed + 1)
    return seed


def scenes(seed, count):
    """A graph, and choices of a task on it that can be split."""
    rng = random.Random(seed)
    for turn in range(count):
        name = ["node label", "edge links", "node degree", "node clustering"][turn % 4]
        split = ["transductive", "inductive", "none"][turn % 3]
        small = [] if (name, split) == ("edge links", "inductive") else GALLERY
        graph = rng.choice([*small, KARATE, communities(40, rng.randrange(9))])
        labels = rng.choices(rng.choice(["pq", "pqr"]), k=graph.num_nodes)
        features = rng.choice(["constant", "degree", "identity"])
        yield (
            replace(with_labels(graph, labels), features=features),
            {
                "task.name": name,
                "task.split": split,
                "network.layer": rng.choice(["gin", "gin", "gcn", "sage", "gat"]),
                "network.depth": rng.randint(1, 3),
                "recipe.seed": seed_that_splits(graph, name, split, rng.randrange(99)),
                "recipe.rate": 0.03,
                "training.threshold": rng.choice([0.5, 0.3, 0.6]),
            },
        )


def split_of(graph, choices):
    task = Task(*TASKS[choices["task.name"]], split=choices["task.split"])
    return split_for([graph], task, choices["recipe.seed"])


def questions(graph, choices, phase):
    """By the rules of docs/learning.md: the graph that a phase sees, its examples, and answers."""
    split, shape = split_of(graph, choices), nx.Graph(graph.named_edges())
    shape.add_nodes_from(graph.names)
    items, kind = getattr(split, phase), choices["task.split"]
    if choices["task.name"] == "edge links":
        if kind == "inductive":
            shape = shape.subgraph(graph.names[n] for n in split.phases[phase].nodes).copy()
            shape.remove_edges_from(items)
        elif kind == "transductive":
            for later in list(PHASES)[list(PHASES).index(phase) :]:
                shape.remove_edges_from(getattr(split, later))
        unlinked = split.negatives(phase)[: len(items)]
        return shape, items + unlinked, ["link"] * len(items) + ["no link"] * len(items)
    shape = shape.subgraph(items) if kind == "inductive" else shape
    right = {
        "node label": dict(zip(graph.names, graph.columns["y"], strict=True)),
        "node degree": shape.degree,
        "node clustering": nx.clustering(shape),
    }[choices["task.name"]]
    return shape, items, [right[node] for node in items]


def seen_as(graph, shape):
    return replace(Graph.from_edges(shape.edges, list(shape)), features=graph.features)


def predictions(model, graph, shape, items):
    seen = seen_as(graph, shape)
    if model.task.level == "edge":
        return model.predict(seen, items)
    return model.predict(seen)[[seen.index(node) for node in items]]


def chosen(model, chances, threshold):
    chances = chances.round(7)
    numbers = chances[:, 1] >= threshold if len(model.classes) == 2 else chances.argmax(axis=1)
    return [model.classes[int(number)] for number in numbers]


def score(model, graph, choices, phase):
    shape, items, right = questions(graph, choices, phase)
    if choices["task.name"] == "edge links":
        h = dict(zip(shape, model.run(seen_as(graph, shape)).embeddings[-1], strict=True))
        products = np.round([h[u] @ h[v] for u, v in items], 7)  # probabilities would round to 1
        return sk.roc_auc_score(np.equal(right, "link"), products)
    given = predictions(model, graph, shape, items)
    if model.classes:
        return sk.accuracy_score(right, chosen(model, given, choices["training.threshold"]))
    return sk.root_mean_squared_error(right, given)


def wl_ceiling(graph, choices):
    """For GIN on a node task."""
    shape, items, right = questions(graph, choices, "train")
    shape, groups = shape.copy(), {}
    for node in shape:
        start = {"constant": 1, "degree": shape.degree[node], "identity": node}[graph.features]
        shape.nodes[node]["x"] = f"<{start}>"
    depth = choices["network.depth"]
    hashes = nx.weisfeiler_lehman_subgraph_hashes(shape, node_attr="x", iterations=depth)
    for node, answer in zip(items, right, strict=True):
        groups.setdefault(hashes[node][-1], []).append(answer)
    if choices["task.name"] == "node label":
        return sum(max(Counter(group).values()) for group in groups.values()) / len(items)
    return (sum(len(group) * np.var(group) for group in groups.values()) / len(items)) ** 0.5


def trained(graph, choices, epochs=8, tab=None):
    return (tab or Tab()).show("training", choices, graph=graph).train(epochs)


@pytest.mark.filterwarnings("ignore:The hashes produced")
def test_training_headline():
    tab = Tab()
    for graph, choices in scenes(0, 12):
        start = headline(tab.show("training", choices, graph=graph))
        if choices["network.layer"] == "gin" and choices["task.name"] != "edge links":
            assert wl_ceiling(graph, choices) == said("(?:beat|is) #", start)

        text, record = headline(tab.train(8)), tab.sketch.document.run.record
        model = record.model_at(int(re.search(r"epoch, (\d+),", text)[1]))
        phase = "train" if choices["task.split"] == "none" else "test"
        expected = score(model, graph, choices, phase)
        assert expected == said(PHASES[phase] + r" [\w ]+ is #", text)
        taught, right = (questions(graph, choices, each)[2] for each in ("train", phase))
        if choices["task.name"] == "node label":
            usual = max(sorted(set(taught)), key=taught.count)
            assert right.count(usual) / len(right) == said(f"answering “{usual}” gets #", text)
        elif not model.classes:
            guess = [np.mean(taught)] * len(right)
            assert sk.root_mean_squared_error(right, guess) == said("all gets #", text)

        first = score(record.model_at(0), graph, choices, "train")
        text = headline(tab.choose({"epoch": 0}))
        assert first == said(r"At epoch 0, on show, training [\w ]+ is #", text)


def test_training_does_not_promise_that_plain_reaches_its_ceiling():
    tab = Tab().show("training", {"network.layer": "plain"}, graph=example("karate"))
    assert "100% in training, but after a 2-layer Plain sum only the head learns" in headline(tab)


def test_the_threshold_moves_the_headline_and_the_table_together():
    tab, seen = trained(KARATE, {"network.layer": "gcn"}, 30), set()
    for threshold in (0.5, 0.0, 1.0):
        tab.choose({"training.threshold": threshold})
        in_table = re.search(r"Test, epoch \d+</td><td>([^<]*)", tab.html)[1]
        assert f"test accuracy is {in_table}." in headline(tab)
        seen.add(in_table)
    assert len(seen) == 3


def test_at_epoch_0_the_canvas_shows_that_epochs_predictions_on_each_phases_graph():
    labels = [club if n % 3 else "" for n, club in enumerate(KARATE.columns["club"])]
    graph = replace(with_labels(KARATE, labels), features="degree")
    tab = trained(graph, {"task.split": "inductive", "network.layer": "gin"})
    split = split_for([graph], Task(split="inductive"), 0)
    for epoch in (0, 8):
        nodes, model = canvas(tab.choose({"epoch": epoch}))["nodes"], tab.sketch.work.model
        drawn = {node["name"]: "ab".index(node["letter"].lower()) for node in nodes}
        for phase in split.phases.values():
            part = graph.subgraph(phase.nodes)
            assert [drawn[name] for name in part.names] == model.predict(part).argmax(1).tolist()


@pytest.mark.parametrize("name", ["edge weight", "edge label", "edge links"])
def test_the_key_speaks_of_mistakes_only_where_some_are_drawn(name):
    labels = {"label": [*"xy"] * 39, "weight": np.arange(78.0)}
    tab = trained(replace(KARATE, edge_columns=labels), {"task.name": name}, 3)
    styles = [style for *_, style in canvas(tab)["edgeStyles"] if "colour" in style]
    marked = sum(bool(style.get("dashes")) != (name == "edge links") for style in styles)
    assert bool(marked) == (name != "edge weight")
    key = re.search(r'<p class="note legend">(.*?)</p>', tab.html)[1]
    assert re.findall(r"(\d+) (?:mistake|in all)", key) == [str(marked)] * bool(marked)


def test_a_curve_is_never_cut_off():
    losses = [0.69, 0.5, 0.3, *[0.1] * 50]
    plot = curve_plot(Box(0, 0, 265, 205), "Loss", {"train": losses}, 52, 0)
    points = re.search(r'points="([^"]*)"', plot)[1].split()
    heights = 187 - np.array([float(point.split(",")[1]) for point in points])
    np.testing.assert_allclose(heights / heights[0], np.divide(losses, 0.69), atol=1e-3)
    assert ">0.6<" in plot


def test_heads_headline():
    rng, tab = random.Random(1), Tab()
    for graph, choices in scenes(1, 12):
        model = trained(graph, choices, 4, tab).go("heads").sketch.work.model
        for phase in ["train"] if choices["task.split"] == "none" else ["train", "test"]:
            shape, items, answers = questions(graph, choices, phase)
            item, right = rng.choice(list(zip(items, answers, strict=True)))
            given = predictions(model, graph, shape, [item])
            text = headline(tab.choose({"selected": item if isinstance(item, tuple) else (item,)}))
            assert len(canvas(tab)["edgeStyles"]) == graph.num_edges - shape.number_of_edges()
            if not model.classes:
                assert given[0] == said("predicts #", text)
                assert right == said("answer is #", text)
                assert (given[0] - right) ** 2 == said("loss is #", text)
                continue
            (name,) = chosen(model, given, choices["training.threshold"])
            chances = dict(zip(model.classes, given[0], strict=True))
            shown = re.search(rf"predicts {name} \((?:over |under )?(.*?)\)", text)[1]
            assert value(shown) == pytest.approx(chances[name], abs=1e-3)
            assert f"The right answer is {right}," in text
            if right in chances:
                assert -np.log(chances[right]) == said("loss is #", text)


def test_heads_and_training_agree_on_which_links_were_missed():
    tab = trained(KARATE, {"task.name": "edge links", "network.layer": "gin"}, 60)
    missed = {(u, v) for u, v, style in canvas(tab)["edgeStyles"] if style.get("colour") == ALERT}
    tested = gnn.split_edges(KARATE).test
    assert missed & set(tested)
    tab.go("heads")
    for edge in tested:
        assert ("predicts no link" in headline(tab.choose({"selected": edge}))) == (edge in missed)


def test_heads_hides_a_link_that_it_asks_about_even_without_a_split():
    path = Graph.from_edges(["ab", "bc"])
    tab = Tab().show("heads", {"task.name": "edge links", "selected": ("b", "a")}, graph=path)
    assert [ends for *ends, _ in canvas(tab)["edgeStyles"]] == [["a", "b"]]


def test_the_softmax_has_the_predicted_class_and_the_right_one():
    graph, tab = with_labels(KARATE, [f"c{n:02}" for n in range(34)]), Tab()
    for seed in range(4):
        text = headline(tab.show("heads", {"seed": seed, "selected": ("33",)}, graph=graph))
        table = re.search(r'class="chance".*?24 more', tab.html)[0]
        assert (
            all(name in table for name in re.findall(r"c\d\d", text))
            and table.count("chance") == 10
        )


def compared(graph, choices, tab):
    tab.show("compare", choices, graph=graph)
    if not tab.sketch.screen.playing:  # only the race that the page opens on starts by itself
        tab.press("Train")
    while tab.sketch.screen.playing:
        tab.send("tick")
    return headline(tab)


def test_compare_headline():
    tab, kinds = Tab(), set()
    for turn, (graph, choices) in enumerate(scenes(2, 6)):
        depth, phase = choices["network.depth"], "train" if turn % 3 == 2 else "test"
        choices |= {"network.layer": "gin", "recipe.epochs": 3, "training.threshold": 0.5}
        choices["compare.contest"] = ["aggregators", "layers"][turn % 2]
        rivals = [
            {f"GIN {how}": ("gin", how) for how in ("sum", "mean", "max")},
            {"MLP": ("mlp", None), "GCN": ("gcn", None), "GraphSAGE mean": ("sage", None)}
            | {"GAT": ("gat", None), "GIN": ("gin", None), "R-GCN": ("rgcn", None)},
        ][turn % 2]
        split = split_of(graph, choices)
        task = Task(*TASKS[choices["task.name"]], split=choices["task.split"])
        best, scores = max if task.target in ("label", "links") else min, {}
        for name, (layer, how) in rivals.items():
            spec = ModelSpec(layer, depth, aggregator=how)
            runs = [list(gnn.train(graph, task, spec, 3, k, split, rate=0.03)) for k in range(3)]
            scores[name] = [score(gnn.best_epoch(run).model, graph, choices, phase) for run in runs]
        means = {name: np.mean(each) for name, each in scores.items()}
        top = best(means.values())
        leaders = [name for name in means if np.isclose(means[name], top)]
        close = [
            name
            for name in means.keys() - leaders
            if abs(means[name] - top) <= max(np.std(scores[each]) for each in (name, *leaders))
        ]

        text = compared(graph, choices, tab)
        assert top == said(rf"best mean {PHASES[phase]} [\w ]+, #", text)
        assert re.split(", | and ", re.match("(.*?) (?:has|tie for) the", text)[1]) == leaders
        behind = re.search("lead over (.*) is within", text)
        assert set(re.split(", | and ", behind[1]) if behind else ()) == set(close)
        if "MLP" in means.keys() - leaders:
            assert means["MLP"] == said("ignores the edges, gets #", text)
        assert ("does better than the MLP" in text) == ("MLP" in leaders)
        kinds.add(bool(close))
    assert kinds == {True, False}


def test_compare_names_no_winner_among_equals_or_where_all_diverge():
    tab, ring = Tab(), with_labels(Graph.from_networkx(nx.cycle_graph(10)), ["p", "q"] * 5)
    assert "GIN sum, GIN mean and GIN max tie" in compared(ring, {"recipe.epochs": 2}, tab)
    wild = {"task.name": "node degree", "recipe.rate": 1000.0}
    assert compared(KARATE, wild, tab).startswith("All 9 runs diverged.")


def test_compare_says_when_a_network_passes_its_ceiling(monkeypatch):
    tab, choices = Tab(), {"recipe.epochs": 10, "compare.contest": "layers"}
    assert "ceiling" not in compared(KARATE, choices, tab)
    monkeypatch.setattr(comparison, "ceiling", lambda problem, _: gnn.baseline(problem, "train"))
    text = compared(KARATE, choices | {"recipe.epochs": 11}, tab)
    assert "The ceiling was passed by MLP, GCN, GraphSAGE mean, GAT, GIN and R-GCN" in text


def test_splits_headline():
    tab = Tab()
    for graph, choices in scenes(3, 12):
        phases, dotted = split_of(graph, choices).phases, False
        for phase in phases:
            shape, items, _ = questions(graph, choices, phase)
            text = headline(tab.show("splits", choices | {"splits.phase": phase}, graph=graph))
            asked = int(re.search(r"(\d+) (?:node|edge)", text)[1])
            assert text.lower().startswith(PHASES[phase])
            if choices["task.name"] == "edge links":
                assert 2 * asked == len(items)
                visible = sum(shape.has_edge(*pair) for pair in items)
                assert re.findall(r"can see (\d+)", text) == [str(visible)] * bool(visible)
            else:
                assert asked == len(items) and f"the {choices['task.name'][5:]}" in text
            carried, total = shape.number_of_edges(), graph.num_edges
            assert (f"on {carried} of {total}" if carried < total else "Every edge") in text
            dotted |= carried < total
        assert ("Dotted" in tab.html) == dotted


def test_the_pages_follow_the_split_column_and_the_table_unsets_it():
    marks = ["train"] * 20 + ["test"] * 10 + [""] * 4
    graph = replace(KARATE, columns={**KARATE.columns, "set": marks}, split_column="set")
    tab, words = Tab(), "“set” splits the nodes: 20 for training and 10 for test."
    assert words in tab.show("splits", graph=graph).html
    assert words in tab.train(2).html
    tab.press("Table").set("Column that holds the split", "")
    assert "The split is random, and shares out" in tab.go("splits").html
    assert "The split is random.<" in tab.choose({"task.stratified": False}).html


def test_the_table_marks_a_label_as_unlabelled_and_undo_brings_it_back():
    tab = Tab().show("training", graph=KARATE).press("Table")
    tab.set("Label that means unlabelled", "Officer")
    assert Counter(tab.sketch.graph.columns["club"]) == {"Mr. Hi": 17, "": 17}
    tab.sketch.screen.dialog = None
    assert "Training needs at least two classes" in tab.run().html
    assert tab.send("undo").sketch.graph == KARATE


def test_training_says_what_it_takes_many_whole_numbers_for():
    tab = Tab().show("training", graph=with_labels(KARATE, np.arange(34) % 11))
    assert "11 different whole numbers, taken as classes" in tab.html and "Accuracy" in tab.html
    tab.show("training", graph=with_labels(KARATE, np.arange(34)))
    assert "34 different whole numbers, taken as quantities" in tab.html and "RMSE" in tab.html
