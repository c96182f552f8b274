"""What an exercise takes as given.

A page has more controls than an exercise is about. While one of those is changed, the page
answers another question, so Check says what to put back and passes no judgement.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gnn_core.graph import Graph
from gnn_core.graph.features import input_columns
from ui.work.scene import Scene


class Given(NamedTuple):
    holds: Callable[[Scene, Scene], bool]  # of the student's work, and the scene as it began
    reminder: str


def links(graph: Graph) -> set[object]:
    return {pair if graph.directed else frozenset(pair) for pair in graph.named_edges()}


def _same_edges(graph: Graph, start: Graph) -> bool:
    return set(graph.names) == set(start.names) and links(graph) == links(start)


def _same_input(graph: Graph, start: Graph) -> bool:
    """For graphs with the same nodes, in any order."""
    ours, theirs = input_columns(graph), input_columns(start)
    order = [graph.index(name) for name in start.names]
    return ours.keys() == theirs.keys() and all(
        np.array_equal(ours[name][order], theirs[name]) for name in ours
    )


def _selected(scene: Scene) -> set[str]:
    return {scene.graph.names[index] for index in scene.selection}


def _shows_planted_leak(work: Scene, start: Scene) -> bool:
    """Where Splits has no choice of its own, it follows the task."""
    view, task = work.view.splits, work.document.task
    level, kind = ("links", task.split) if task.target == "links" else (None, "transductive")
    shown = view.level or level, view.kind or kind
    return view.planted_leak and shown == ("links", "transductive")


def choices(reminder: str, *paths: str) -> Given:
    """The choices at these paths are as the exercise set them."""
    return Given(lambda work, start: all(work.at(p) == start.at(p) for p in paths), reminder)


EDGES = Given(
    lambda work, start: _same_edges(work.graph, start.graph),
    "This exercise is about the graph that it began with. Undo your changes, or restart.",
)
ONLY_ERASED = Given(
    lambda work, start: (
        set(work.graph.names) == set(start.graph.names)
        and links(work.graph) <= links(start.graph)
        and not work.graph.edge_features
    ),
    "Here you may only erase edges. Undo your other changes, or restart.",
)
INPUT = Given(
    lambda work, start: _same_input(work.graph, start.graph),
    "This exercise is about the input features that it began with. Undo your changes, or restart.",
)
PAIR = Given(
    lambda work, start: all(
        _same_edges(ours, theirs) and _same_input(ours, theirs)
        for ours, theirs in zip(work.pair, start.pair, strict=True)
    ),
    "This exercise is about the graphs and values that it began with. Undo, or restart.",
)
ONLY_PAINT = Given(
    lambda work, start: work.graph.featureless or work.graph.only_painted,
    "Only paint counts here. Set Input features to Painted colours.",
)
SELECTION = Given(
    lambda work, start: _selected(work) == _selected(start),
    "Select the two nodes that the exercise names.",
)
LISTENER = Given(
    lambda work, start: work.graph.names[work.selection[0]] == start.view.selected[0],
    "Set Listener to the node that the exercise names.",
)
SAME_NETWORK = Given(
    lambda work, start: work.document.settings.network == start.document.settings.network,
    "This exercise is about the network that it began with. Restart, to get it back.",
)
UNTRAINED = Given(
    lambda work, start: not (work.view.trained and work.document.run),
    "This exercise is not about your trained network. Choose another under Network.",
)
PLANTED_LEAK = Given(
    _shows_planted_leak,
    "The leak is in the transductive split of the hidden links. "
    "Choose Links and Transductive, or restart.",
)
