"""Verdicts in words: the exact sentences, and witnesses that bear them out."""

import re
from dataclasses import replace

import networkx as nx
import pytest
from random_graphs import random_graph
from slow_reference import adjacency_lists, seen_by

import gnn_core as gnn
from gnn_core import Graph
from gnn_core.graph.examples import example, example_pair, sketch
from gnn_core.nn.layers import LAYERS
from gnn_core.nn.spec import AGGREGATORS

R, B, G, Y = "red", "blue", "green", "yellow"


def two_inboxes(first, second):
    """Nodes u and v, with an input of their own, which hear nodes with these inputs."""
    pairs = [(index, "uv"[index >= len(first)]) for index in range(len(first + second))]
    own = "grey" if isinstance(first[0], str) else 0
    table = {"x": [own, own, *first, *second]}
    return Graph.from_edges(pairs, "uv", directed=True, columns=table).with_feature_columns("x")


@pytest.mark.parametrize(
    ("first", "second", "aggregator", "detail"),
    [
        ([R, B], [R, B], "mean", "their trees are the same at every depth"),
        ([R, B], [R, B] * 2, "mean", "two red and two blue. A mean keeps only the proportions"),
        ([1, 2], [1, 2] * 2, "mean", "node u sees one with input 1 and one with input 2, and"),
        ([R], [R] * 3, "mean", "three red. A mean of equal values throws away how many there are."),
        ([R, B], [R, R, B], "max", "one blue. A max keeps only which kinds there are, and throws"),
        (["dislike"], ["dislike"] * 2, "max", "node v sees two with input “dislike”. A max of"),
    ],
)
def test_why_two_nodes_tie(first, second, aggregator, detail):
    verdict = gnn.compare_nodes(two_inboxes(first, second), "u", "v", aggregator)
    assert verdict.reason.startswith(f"{aggregator} fails: ")
    assert detail in verdict.reason


def test_a_count_that_was_lost_further_out_is_named():
    assert gnn.compare_nodes(example("five"), 1, 4, "mean").reason == (
        "mean fails: node 1 sees one like node 2 and one like node 5, and node 4 sees one like "
        "node 3 and one like node 5. But node 2 and node 3 look the same to a mean, which threw "
        "away that node 2 sees two neighbours and node 3 sees one."
    )


@pytest.mark.parametrize(
    ("first", "second", "detail"),
    [
        ([R, B], [], "node u sees one red and one blue, and node v sees no neighbours"),
        (
            [R, B, G, Y],
            [R, R, B, G, Y],
            "of red nodes, node u sees 1 out of 4, and node v sees 2 out of 5",
        ),
    ],
)
def test_why_two_nodes_differ(first, second, detail):
    verdict = gnn.compare_nodes(two_inboxes(first, second), "u", "v", "mean")
    assert verdict.reason == f"mean separates them at layer 1: {detail}."


def test_among_many_features_the_one_that_differs_is_named():
    table = {f"x{index}": [0, index // 9] for index in range(10)}
    graph = Graph(("u", "v"), columns=table).with_feature_columns(list(table))
    assert gnn.compare_nodes(graph, "u", "v").reason == (
        "sum separates them at the input: in the feature “x9”, node u starts as 0, and node v as 1."
    )


def test_gcn_hears_degrees_and_scales_by_them():
    assert gnn.compare_nodes(example("five"), 1, 4, layer="gcn").reason == (
        "GCN separates them at layer 1: node 1 and node 4 hear from nodes of different "
        "degrees, and a message is scaled by its sender’s degree."
    )
    assert (
        "add up to the same at layer 1" in gnn.compare(*example_pair("c4-k4"), layer="gcn").reason
    )


@pytest.mark.parametrize(
    ("pair", "aggregator", "readout", "reason"),
    [
        (
            example_pair("c4-k4"),
            "sum",
            "sum",
            "sum separates them at layer 1: node 1 of graph A sees two neighbours. Nodes like it: "
            "four in graph A, and none in graph B.",
        ),
        (
            example_pair("c4-k4"),
            "mean",
            "sum",
            "mean fails: node 1 of graph A sees two neighbours, and node 1 of graph B sees three "
            "neighbours. A mean of equal values throws away how many there are. After each layer, "
            "every node ties with one in the other graph.",
        ),
        (
            example_pair("decalin"),
            "sum",
            "sum",
            "sum fails: at every depth, both graphs have the same three trees, and as many of "
            "each.",
        ),
        (
            (nx.cycle_graph(3), nx.cycle_graph(5)),
            "sum",
            "mean",
            "sum fails: every node of both graphs has the same tree, at every depth. A mean "
            "readout keeps only the proportions, and throws away the number of nodes.",
        ),
        (
            (sketch("1 2", colours="rb"), sketch("1 2", colours="rr")),
            "max",
            "max",
            "max separates them at the input: of blue nodes, graph A has one, "
            "and graph B has none.",
        ),
        ((Graph(), Graph()), "sum", "sum", "sum fails: both graphs are empty."),
        (
            (Graph(), nx.path_graph(2)),
            "sum",
            "max",
            "sum separates them at the input: one graph is empty.",
        ),
    ],
)
def test_reasons_for_graphs(pair, aggregator, readout, reason):
    assert gnn.compare(*pair, aggregator, readout).reason == reason


def random_verdicts(asked):
    for seed in range(60):
        features = ("constant", "colours", "degree", "identity")[seed % 4]
        a = replace(random_graph(seed, size=4 + seed % 9), features=features)
        yield gnn.compare_nodes(a, 0, seed % 3, **asked)
        for b in (a, a.keep_edges(slice(1, None)), a.subgraph([0, 1, 2])):
            yield gnn.compare(a, b, readout=AGGREGATORS[seed % 3], **asked)


@pytest.mark.parametrize(
    "asked",
    [
        *({"aggregator": how} for how in AGGREGATORS),
        *({"layer": layer} for layer in LAYERS),
        {"layer": "plain", "aggregator": "max"},
        {"layer": gnn.ModelSpec("gin", eps=0)},
    ],
    ids=lambda asked: str(asked)[:50],
)
def test_every_reason_is_a_sentence_whose_finding_is_true(asked):
    for verdict in random_verdicts(asked):
        refinement, rule, focus = verdict.refinement, verdict.refinement.rule, verdict.focus
        assert re.fullmatch(rf"{rule.name} [\w ]+: \S+( \S+)*\.", verdict.reason)
        assert (" fails: " in verdict.reason) == (verdict.separable is False)
        if focus is None or verdict.round == 0:
            continue
        adjacency = adjacency_lists(refinement.graphs, rule.self_loops)
        if asked == {"layer": "mlp"}:
            adjacency = [[] for _ in adjacency]
        colours, (u, v) = focus.refinement[focus.round], focus.nodes
        sent = [(c, len(adjacency[w]) * rule.normalised) for w, c in enumerate(colours)]

        def alike(how, pair, sent=sent, adjacency=adjacency):
            return len({seen_by(how, (sent[w] for w in adjacency[node])) for node in pair}) == 1

        if focus.finding == "same trees":
            assert colours[u] == colours[v] and alike("sum", (u, v))
        elif focus.finding == "counts lost":
            assert alike(rule.aggregator, (u, v)) and not alike("sum", (u, v))
        elif focus.finding == "same sum":
            assert refinement.after(focus.tied_at)[u] == refinement.after(focus.tied_at)[v]
        elif focus.finding == "lost earlier":
            (a, b), (x, y) = focus.confused, focus.origin
            assert a in adjacency[u] and b in adjacency[v] and colours[a] != colours[b]
            assert refinement.final[a] == refinement.final[b]
            assert not alike("sum", (x, y), refinement.final)
        elif not isinstance(verdict.subject, str):
            assert colours[u] == colours[v] and not alike(rule.aggregator, (u, v))


def test_the_best_network_is_said_to_transform_numbers_whose_sums_tie():
    for second, needed in [([2, 2], True), ([2, 5], False)]:
        by_nodes = gnn.compare_nodes(two_inboxes([1, 3], second), "u", "v", "mean")
        a, b = (
            Graph(("u", "v"), columns={"x": x}).with_feature_columns("x") for x in ([1, 3], second)
        )
        for verdict in (by_nodes, gnn.compare(a, b)):
            assert ("must first transform" in verdict.reason) == needed


def test_large_inputs_have_a_witness_too():
    graph = two_inboxes([1_000_000], [1_000_001])
    assert (
        gnn.compare_nodes(graph, "u", "v", layer=gnn.ModelSpec("gat", activation="tanh")).round == 1
    )
