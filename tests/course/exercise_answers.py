"""Right and wrong answers to each exercise, as changes to its starting scene."""

from dataclasses import replace

import gnn_core as gnn
from gnn_core.graph import edits
from gnn_core.graph.examples import example, example_pair, sketch


def choose(changes):
    return lambda scene: scene.changed(changes)


def with_graphs(scene, **graphs):
    return replace(scene, document=replace(scene.document, **graphs))


def draw(edges, other=None, **view):
    graphs = {"graph": sketch(edges)} | ({"other": sketch(other)} if other else {})
    return lambda scene: with_graphs(scene, **graphs).changed(view)


def edit(change, *arguments):
    return lambda scene: with_graphs(scene, graph=change(scene.graph, *arguments))


def paint(**colours):
    def painted(graph):
        for colour, names in colours.items():
            graph = edits.paint(graph, names, colour)
        return graph

    return edit(painted)


def select_test_edge(leaked):
    def select(scene):
        split = gnn.split_edges(scene.graph).leaking(1)
        edge = next(edge for edge in split.test if (edge in split.message) == leaked)
        return scene.changed({"selected": edge})

    return select


def erase(*edges):
    def erased(graph):
        for edge in edges:
            graph = edits.remove_edge(graph, *edge.split("-"))
        return graph

    return edit(erased)


def load_pair(key):
    first, second = example_pair(key)
    return lambda scene: with_graphs(scene, graph=first, other=second)


MAX, SELF = {"network.aggregators": {"plain": "max"}}, {"network.options": {"include_self": True}}


# For each exercise: right answers, then wrong ones.
ANSWERS = {
    "one-edge": (
        [edit(edits.connect, [("3", "5")])],
        [edit(edits.connect, [("1", "3")]), draw("1-4")],
    ),
    "least-depth": (
        [choose({"depth": 4}), choose({"depth": 3, "network.layer": "gcn"})],
        [choose({"depth": 3}), choose({"depth": 5}), choose({"depth": 4, "network.layer": "gcn"})],
    ),
    "nine-leaves": (
        [draw("1-2-3-4-1-3 2-4"), draw(" ".join(f"0-{n}" for n in range(1, 10)))],
        [draw("1-2-3-1")],
    ),
    "paint-apart": (
        [paint(red="1", blue="2"), paint(green="3", blue="5")],
        [paint(red="1", blue="4"), paint(red="12", blue="3")],
    ),
    "breadth-first": (
        [choose(MAX | SELF)],
        [choose(MAX), choose(SELF), choose({"network.layer": "gcn"})],
    ),
    "mean-not-max": (
        [choose({"aggregators.multisets": [[1, 1, 0], [2, 1, 0]]})],
        [choose({"aggregators.multisets": [[1, 1, 0], [2, 2, 0]]})],
    ),
    "fool-mean": (
        [load_pair("c4-k4"), draw("1-2-3", "1-2-3-1")],
        [draw("1-2", "1-2-3"), load_pair("decalin")],
    ),
    "fool-wl": ([load_pair("c6-triangles"), load_pair("decalin")], [draw("1-2-3", "2-1-3")]),
    "tied-not-symmetric": (
        [draw("1-2-3-1 4-5-6-7-4"), edit(lambda _: example("frucht"))],
        [draw("1-2-3-4-5", selected=["1", "2"])],
    ),
    "gcn-is-not-mean": ([draw("1-2-3", selected=["1", "2"])], [paint(red="1")]),
    "choose-clusters": (
        [edit(edits.paint, "12", "red", "cluster"), edit(edits.paint, "1", "blue", "cluster")],
        [edit(edits.paint, "14", "red", "cluster")],
    ),
    "find-the-leak": ([select_test_edge(leaked=True)], [select_test_edge(leaked=False)]),
    "lift-the-ceiling": (
        [
            edit(lambda graph: replace(graph, features="identity")),
            paint(red="14"),
            edit(lambda graph: graph.with_derived(cycles=3)),
        ],
        [choose({"network.depth": 6})],
    ),
    "slow-the-fading": (
        [erase("1-4", "2-4", "5-7", "5-8"), erase("1-4", "2-4", "5-7", "5-8", "1-3", "6-8")],
        [erase("1-4", "5-8"), erase("4-5"), erase("1-2", "1-3", "2-3", "6-7", "6-8", "7-8")],
    ),
    "make-it-heard": (
        [erase("1-2", "1-3", "1-4")],
        [erase("9-12", "10-12", "11-12"), erase("6-7"), erase("1-2", "1-3", "1-4", "2-5")],
    ),
    "blind-a-gcn": (
        [paint(red="1278"), paint(red="17", blue="28", green="35")],
        [paint(red="1368"), paint(red="1234"), paint(red="12345678")],
    ),
}
