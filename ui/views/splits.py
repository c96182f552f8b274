"""Splits, drawn on the graph: which edges carry messages, and what is predicted."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.drawing import Drawing, NodeStyle, Pair
from gnn_core.figures.edge_styles import EdgeScale
from gnn_core.figures.graphs import Box, draw_graph, draw_in_box, small
from gnn_core.figures.markup import el, join, label, legend, note, stressed, svg
from gnn_core.figures.nodes import outline
from gnn_core.figures.scores import PHASE_WORDS, score_texts
from gnn_core.figures.theme import ALERT, GREY, INK, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Indices
from gnn_core.learning.links import LEAK_EPOCHS, LEAK_SEEDS
from gnn_core.learning.problem import SplitSource
from gnn_core.learning.splits import Split
from gnn_core.words import listing, plural, shorten
from ui.views.elements import answer, setting

HEIGHT = 320
PHASE_NAMES = {"train": "Training", "validation": "Validation", "test": "Test"}
PHASE_SWATCHES = {
    "train": Swatch("#56b4e9", "tr"),
    "validation": Swatch("#e69f00", "va"),
    "test": Swatch("#009e73", "te"),
}
PHASE_SHAPES = {"train": "circle", "validation": "square", "test": "diamond"}
NO_PHASE_SHAPE = "small"
HIDDEN_EDGE = {"opacity": 0.35, "dashes": [1, 5]}
_TARGET_WORDS = {"clustering": "clustering coefficient", "pagerank": "PageRank"}


class Roles(NamedTuple):
    """What one phase does with a graph. Edges and nodes are given by index."""

    messages: Indices
    hidden: Indices
    predicted_edges: Indices
    negatives: Indices  # [pairs, 2]
    predicted_nodes: Indices
    seen_nodes: Indices


def roles(graph: Graph, split: Split, name: str, of_edges: bool = True) -> Roles:
    phase, nothing = split.phases[name], np.zeros(0, dtype=np.int64)
    nodes, messages = phase.seen_nodes(graph), phase.messages(graph)
    edges, asked = (phase.items, nothing) if of_edges else (nothing, phase.items)
    hidden = np.setdiff1d(np.arange(graph.num_edges), np.union1d(messages, edges))
    return Roles(messages, hidden, edges, phase.negatives[: len(edges)], asked, nodes)


def shapes_key(split: Split, total: int | None) -> Markup:
    """Which shape stands for which phase, out of `total` nodes or graphs.

    Without a total it is about edges, of which training's go unmarked.
    """
    counts = {name: len(phase.items) for name, phase in split.phases.items()}
    entries = [(PHASE_SHAPES[name], f"{n:,} {PHASE_WORDS[name]}") for name, n in counts.items()]
    if total is None:
        entries = [(shape, f"{text} edges") for shape, text in entries[1:]]
    elif rest := total - sum(counts.values()):
        entries.append((NO_PHASE_SHAPE, f"{rest:,} unused"))
    icon = {"viewBox": "-8 -8 16 16", "class_": "shape", "role": "img"}
    return join(
        el("span", el("svg", outline(0, 0, 6, shape), **icon, aria_label=shape), text)
        for shape, text in entries
    )


def split_sentence(name: str, part: Roles, target: str, total_edges: int) -> Markup:
    edges, carried = len(part.predicted_edges), len(part.messages)
    if target == "links":
        sentences = ["*{phase} predicts {items} and as many unlinked pairs*."]
    else:
        sentences = ["*{phase} predicts the {target} of {items}*."]
    if not total_edges:
        sentences.append("There is no edge to carry messages.")
    elif carried == total_edges:
        sentences.append("Every edge carries messages.")
    else:
        sentences.append("Messages pass on {carried:,} of {total}.")
    # Only for links is the edge itself the answer.
    leaked = len(np.intersect1d(part.messages, part.predicted_edges)) * (target == "links")
    if leaked:
        sentences.append("The network can see {leaked:,} of the answers.")
    return answer(
        stressed(
            " ".join(sentences),
            phase=PHASE_NAMES[name],
            target=_TARGET_WORDS.get(target, target),
            items=plural(edges, "edge") if edges else plural(len(part.predicted_nodes), "node"),
            carried=carried,
            total=plural(total_edges, "edge"),
            leaked=leaked,
        )
    )


def graphs_sentence(name: str, split: Split) -> Markup:
    if len(split.phases) == 1:
        sentences = "*{phase} has {graphs}*. Nothing is held out."
    else:
        sentences = (
            "*{phase} has {graphs} of its own*. "
            "No message crosses from one graph to another, so this split is always inductive."
        )
    graphs = plural(len(split.phases[name].items), "whole graph")
    return answer(stressed(sentences, phase=PHASE_NAMES[name], graphs=graphs))


def source_words(source: SplitSource, split: Split, graphs: Sequence[Graph], level: str) -> str:
    """Where a split comes from."""
    if source != "given":
        return {
            "none": "",
            "random": "The split is random.",
            "stratified": "The split is random, and shares out each class as far as it can.",
        }[source]
    sizes = listing([f"{len(p.items):,} for {PHASE_WORDS[n]}" for n, p in split.phases.items()])
    if level == "graph":
        return f"The graphs came with their own split: {sizes}."
    column = shorten(str(graphs[0].split_column), 30)
    return f"The column “{column}” splits the nodes: {sizes}. Unset it in Table for a random split."


def phases_legend(parts: Collection[Roles], leak_is_red: bool) -> Markup:
    """Only of what is drawn."""
    keys = {
        "Coloured nodes are predicted.": (len(part.predicted_nodes) for part in parts),
        "Coloured edges are predicted.": (len(part.predicted_edges) for part in parts),
        "Red dashes are predicted pairs with no edge.": (len(part.negatives) for part in parts),
        "Grey edges carry messages.": (
            len(np.setdiff1d(part.messages, part.predicted_edges)) for part in parts
        ),
        "Dotted edges are hidden.": (len(part.hidden) for part in parts),
        "On the canvas, solid red edges are the leak.": [leak_is_red],
    }
    return legend(" ".join(key for key, counts in keys.items() if any(counts)))


def edge_accents(graph: Graph, name: str, part: Roles) -> dict[Pair, dict[str, Any]]:
    """The same on the canvas and in the picture."""
    predicted = {"colour": PHASE_SWATCHES[name].fill, "strong": True, "opacity": 1}
    styles: list[tuple[Indices, dict[str, Any]]] = [
        (graph.edges[part.hidden], HIDDEN_EDGE),
        (graph.edges[part.predicted_edges], predicted),
        (part.negatives, {"colour": ALERT, "opacity": 0.6, "dashes": True}),
    ]
    return {(u, v): style for pairs, style in styles for u, v in pairs.tolist()}


def phases_picture(graph: Graph, parts: dict[str, Roles], current: str) -> Markup:
    accents = {name: edge_accents(graph, name, part) for name, part in parts.items()}
    # An edge's type gives up its colour where colours mean something else.
    scale, panels = EdgeScale.of([graph])._replace(coloured=not any(accents.values())), []
    for column, (name, part) in enumerate(parts.items()):
        asked, seen = set(part.predicted_nodes.tolist()), set(part.seen_nodes.tolist())
        predicted = NodeStyle(Swatch(PHASE_SWATCHES[name].fill, ""), shape=PHASE_SHAPES[name])
        nodes = [
            predicted if index in asked else NodeStyle(GREY, faded=index not in seen)
            for index in range(graph.num_nodes)
        ]
        drawing = Drawing(graph, nodes, scale, accents[name])
        box = Box(262 * column, 42, 256, HEIGHT - 46)
        count = len(part.predicted_edges) or len(asked)
        subtitle = f"{plural(len(part.messages), 'message edge')}, {count:,} predicted"
        panels.append(_panel(name, column, current, subtitle, draw_in_box(drawing, box, largest=9)))
    return svg(780, HEIGHT, "The graph in training, validation and test", panels, role="group")


def _panel(name: str, column: int, current: str, subtitle: str, *children: object) -> Markup:
    chosen = {"stroke": PHASE_SWATCHES[name].fill, "stroke_width": 2.5} if name == current else {}
    return el(
        "g",
        el(
            "rect",
            x=262 * column + 1,
            y=1,
            width=254,
            height=HEIGHT - 2,
            rx=9,
            fill=INK,
            fill_opacity=0.03,
            **chosen,
        ),
        label(262 * column + 128, 15, PHASE_NAMES[name], 14, font_weight=650),
        label(262 * column + 128, 32, subtitle, 12, class_="counts"),
        children,
        role="button",
        tabindex=0,
        aria_label=f"{PHASE_NAMES[name]}: {subtitle}",
        data_event=setting({"splits.phase": name}),
    )


def graphs_picture(graphs: Sequence[Graph], split: Split, current: str) -> Markup:
    """A few of each phase's graphs."""
    panels = []
    for column, (name, phase) in enumerate(split.phases.items()):
        some = phase.items[np.unique(np.linspace(0, len(phase.items) - 1, 9).astype(int))]
        drawn = [
            draw_graph(
                small(graphs[index]),
                Box(262 * column + 6 + 82 * (n % 3), 44 + 90 * (n // 3), 80, 88),
                names=False,
                largest=3.5,
            )
            for n, index in enumerate(some)
        ]
        panels.append(_panel(name, column, current, plural(len(phase.items), "whole graph"), drawn))
    return svg(780, HEIGHT, "Graphs for training, validation and test", panels, role="group")


def leak_result(honest: float, leaked: float) -> Markup:
    with_leak, without = score_texts("auc", leaked, honest)
    scores = f"test AUC is {with_leak} with the leak and {without} without"
    return join(
        el(
            "p",
            el("b", "Wrong on purpose: "),
            f"the test edges also carry messages. The {scores}.",
            class_="problem",
        ),
        note(
            f"Mean of {LEAK_SEEDS} splits: a GCN on one-hot identities, for {LEAK_EPOCHS} epochs."
        ),
    )
