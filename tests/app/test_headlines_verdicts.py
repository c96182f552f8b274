"""The headlines of Trees, Aggregators, Verdicts and the finder, worked out afresh."""

import json
import random
import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from markupsafe import Markup
from random_graphs import random_graph
from slow_layers import slow_layers
from slow_reference import adjacency_lists, seen_by, slow_tree
from tab import Tab

import gnn_core as gnn
from gnn_core.graph.examples import GRAPHS, PAIRS, example, example_pair, sketch
from gnn_core.nn.spec import AGGREGATORS

NETWORKS = {how: ("any", how) for how in AGGREGATORS} | {
    "GCN": ("gcn", "sum"),
    "GraphSAGE mean": ("sage", "mean"),
    "GAT": ("gat", "mean"),
    "GIN": ("gin", "sum"),
    "R-GCN": ("sage", "mean"),
}

PAIR, TIES = {"trees.view": "pair"}, {"trees.view": "ties"}


@pytest.fixture(scope="module")
def tab():
    return Tab()


def scenes(page):
    """A graph, two of its nodes that often tie at first, and a source of further choices."""
    rng = random.Random(page)
    small = [
        graph for graph in map(example, GRAPHS) if graph.num_nodes <= 40 and not graph.edge_features
    ]
    for graph in [*small, *(random_graph(seed, 7) for seed in range(12))]:
        graph = replace(graph, features=rng.choice([graph.features, graph.features, "degree"]))
        inputs = slow_layers([graph], "any", "sum", 0)[0]
        u = rng.randrange(graph.num_nodes)
        alike = [v for v in range(graph.num_nodes) if v != u and inputs[v] == inputs[u]]
        v = rng.choice(alike or [(u + 1) % graph.num_nodes])
        yield graph, u, v, {"selected": [graph.names[u], graph.names[v]]}, rng


def pairs():
    yield from (pair for pair in map(example_pair, PAIRS) if not pair[0].edge_features)
    for seed in range(6):
        a = random_graph(seed, 5)
        yield a, [a.keep_edges(slice(1, None)), a.subgraph([4, 2, 3, 0, 1])][seed % 2]


def nodes_ever_differ(graph, u, v, rule):
    return any(c[u] != c[v] for c in slow_layers([graph], *rule, min(graph.num_nodes, 10)))


def graphs_ever_differ(a, b, readout, rule):
    size, rounds = a.num_nodes, slow_layers([a, b], *rule, 8)
    return any(seen_by(readout, c[:size]) != seen_by(readout, c[size:]) for c in rounds)


def said_to_separate(headline):
    named = re.search(r"([^.]*) can tell", headline)[1].strip()
    if named.startswith(("No ", "None ", "Every ", "Each ")):
        return named.startswith("E")
    return {name.lower() for name in re.split(", | and ", named)}


def as_said(able):
    """All, none, or the names of those that can."""
    names = {name.lower() for name, can in able.items() if can}
    return names if 0 < len(names) < len(able) else bool(names)


def test_ties(tab):
    said = set()
    for graph, u, _, chosen, rng in scenes("home"):
        depth = rng.randint(0, 3)
        (headline,) = tab.show("trees", chosen | TIES | {"depth": depth}, graph=graph).answers
        colours, by_gcn = (slow_layers([graph], kind, "sum", depth)[-1] for kind in ("any", "gcn"))
        twins = [v for v, colour in enumerate(colours) if v != u and colour == colours[u]]
        assert ("no GNN can tell" in headline) == bool(twins)
        assert all(graph.names[v] in headline.partition(" from ")[2] for v in twins[:5])
        assert ("as GCN is" in headline) == any(by_gcn[v] != by_gcn[u] for v in twins)
        said.add((bool(twins), "GCN" in headline))
    assert len(said) == 3


def test_trees(tab):
    said = set()
    for layer in ("plain", "gcn", "sage", "gat"):
        for graph, u, v, chosen, rng in scenes(layer):
            how = {"gcn": "sum", "gat": "mean"}.get(layer) or rng.choice(AGGREGATORS)
            depth, width = rng.randint(1, 2), rng.choice([1, 1, 4])
            chosen |= {"depth": depth, "width": width, "network.layer": layer}
            tab.show("trees", chosen | PAIR | {"network.aggregators": {layer: how}}, graph=graph)
            headline = tab.answers[0]
            adjacency = adjacency_lists([graph], layer in ("gcn", "gat"))
            inputs = slow_layers([graph], "any", "sum", 0)[0]
            trees = {slow_tree(adjacency, inputs, node, depth, layer == "gcn") for node in (u, v)}
            h = gnn.embed(graph, gnn.ModelSpec(layer, depth, width, how)).embeddings[-1]
            colours = slow_layers([graph], layer, how, depth)[-1]
            if len(trees) == 1:
                expected = "trees are the same"
            elif not np.allclose(h[u], h[v], rtol=1e-9, atol=1e-12):
                expected = "The roots get"
                first, second = re.search(r"roots get (.*) and (.*)\.$", headline).groups()
                assert first != second
            elif layer == "plain":
                expected = "has nothing to learn that could keep it"
            else:
                expected = "No weights could" if colours[u] == colours[v] else "These weights lose"
            assert expected in headline
            said.add(expected)
    assert len(said) == 5


@pytest.mark.parametrize("page", ["aggregators", "verdicts"])
def test_two_nodes(tab, page):
    networks = list(NETWORKS)[: 3 if page == "aggregators" else None]
    for graph, u, v, chosen, _ in scenes(page):
        chosen |= {"aggregators.comparing": "nodes", "verdicts.judging": "nodes"}
        (headline,) = tab.show(page, chosen, graph=graph).answers
        able = {name: nodes_ever_differ(graph, u, v, NETWORKS[name]) for name in networks}
        assert said_to_separate(headline) == as_said(able)


@pytest.mark.parametrize("page", ["aggregators", "verdicts"])
def test_two_graphs(tab, page):
    networks, rng = list(NETWORKS)[: 3 if page == "aggregators" else None], random.Random(page)
    for a, b in pairs():
        readout = rng.choice(AGGREGATORS)
        chosen = {"aggregators.comparing": "graphs", "verdicts.judging": "graphs"}
        (headline,) = tab.show(page, chosen | {"readout": readout}, graph=a, other=b).answers
        able = {name: graphs_ever_differ(a, b, readout, NETWORKS[name]) for name in networks}
        assert said_to_separate(headline) == as_said(able)
        assert (f"a {readout} readout" in headline) == (readout != "sum")
        if page == "verdicts" and a.num_nodes <= 12:
            shapes = a.to_networkx(), b.to_networkx()
            same = nx.is_isomorphic(*shapes, lambda x, y: x.get("colour") == y.get("colour"))
            assert headline.startswith("These graphs are isomorphic") == same


def test_equal_shapes_are_said_to_differ_only_in_their_features(tab):
    a, b = (replace(sketch(edges), features="identity") for edges in ("1-2-3", "2-1-3"))
    tab.show("verdicts", {"verdicts.judging": "graphs"}, graph=a, other=b)
    assert tab.answers[0].startswith("These graphs have the same shape, but the inputs differ")


def test_the_cards_of_aggregators_use_the_letters_of_the_canvas(tab):
    caffeine, checked = example("caffeine"), 0
    neighbours = caffeine.to_networkx()
    for u, v in [("C4", "C5"), ("C12", "C13"), ("C13", "C14"), ("O10", "O11"), ("N3", "N7")]:
        chosen = {"selected": [u, v], "aggregators.comparing": "nodes"}
        tab.show("aggregators", chosen, graph=caffeine)
        (canvas,) = (view for view in tab.views if "nodes" in view)
        letters = {node["name"]: node["letter"] for node in canvas["nodes"]}
        around = {letters[w] for w in (*neighbours[u], *neighbours[v])}
        for reason in re.findall(r"<p>(.*?)</p>", tab.html):
            named = re.findall(r"\b[A-Zα-ω]\b(?! m)", Markup(reason).striptags())
            assert set(named) <= around
            checked += len(named)
    assert checked >= 10


def test_show_me_loads_weights_that_separate(tab):
    a, b = example_pair("c4-k4")
    chosen = {"verdicts.judging": "graphs", "verdicts.kind": "gin", "depth": 0, "readout": "sum"}
    assert "gives both" in tab.show("verdicts", chosen, graph=a, other=b).html
    event = re.search(r'data-event="([^"]*)">Show me', tab.html)[1]
    tab.send(**json.loads(Markup(event).unescape()))
    assert (tab.sketch.view.verdicts.depth, tab.sketch.view.depth) == (1, 0)
    assert "gives both" not in tab.html and "Show me" not in tab.html


@pytest.mark.parametrize(
    ("readout", "by_sum", "by_mean"), [("sum", "26", "409,438"), ("mean", "78", "551,387")]
)
def test_the_census(tab, readout, by_sum, by_mean):
    tab.show("finder", {"finder.view": "census", "readout": readout})
    assert tab.answers == [
        f"Among 1,252 graphs, with a {readout} readout, sum confuses {by_sum} pairs and "
        f"mean {by_mean}."
    ]


def test_the_finder_says_where_it_looked_and_opens_its_pair_on_verdicts(tab):
    chosen = {"finder.view": "pair", "finder.separates": "mean", "finder.confuses": "max"}
    assert "in one colour, there is no pair" in tab.show("finder", chosen).answers[0]
    assert "two colours, this is the smallest pair" in tab.choose({"finder.colours": 2}).answers[0]
    tab.send("found", key="verdicts")
    assert tab.sketch.view.page == "verdicts"
    able = {n: graphs_ever_differ(*tab.sketch.document.pair, "sum", r) for n, r in NETWORKS.items()}
    assert able["mean"] and not able["max"]
    assert said_to_separate(tab.answers[0]) == as_said(able)


def test_a_negative_degree_silences_only_gcn(tab):
    graph = sketch("1-2-3").with_edge_values(weight=[1, -3])
    chosen = {"verdicts.judging": "nodes", "verdicts.kind": "gcn", "selected": ["1", "3"]}
    assert "a degree of −1" in tab.show("verdicts", chosen, graph=graph).html
    assert {"sum", "gin"} <= said_to_separate(tab.answers[0]) and " GCN" not in tab.answers[0]
    assert "can be told from every other node" in tab.show("trees", TIES | {"depth": 2}).answers[0]
