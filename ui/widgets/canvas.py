"""What a canvas shows: the graph or, for a large one, the selected node's neighbourhood."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gnn_core.experiment import SLOTS, Slot
from gnn_core.expressiveness.verdicts import Verdict
from gnn_core.figures.atoms import atom_labels, input_swatches
from gnn_core.figures.edge_styles import MOST_LABELLED, EdgeScale, EdgeStyle
from gnn_core.figures.graphs import line_sample
from gnn_core.figures.markup import el, join
from gnn_core.figures.theme import GREY, Swatch, ink_on, paint_swatch
from gnn_core.figures.verdicts import only_counts_differ
from gnn_core.graph import Graph
from gnn_core.graph.columns import Indices
from gnn_core.graph.edge_text import typed_values, write_value
from gnn_core.graph.edits import move, next_number
from gnn_core.graph.features import COLOUR_COLUMN, PAINTS
from gnn_core.graph.layout import MAX_DRAWN_EDGES, MAX_DRAWN_NODES, laid_out
from gnn_core.graph.subgraphs import neighbourhood
from gnn_core.words import shorten
from ui.widgets.browser import show_canvas
from ui.work.state import Sketch

NEIGHBOURHOOD_NODES = 120
LABELS = None  # as the column to paint


@dataclass
class Look:
    """How a page wants a canvas to look. Nodes are given by index."""

    swatch: Callable[[int], Swatch] | None = None  # None: each node's paint or element
    selected: Collection[int] = ()
    lit: Collection[int] | None = None  # the other nodes fade
    marked: Collection[int] = ()
    dot: Callable[[int], Swatch | None] | None = None  # None: each node's paint or element
    pie: Callable[[int], Sequence[tuple[str, float]]] | None = None  # fills, with their shares
    paint_column: str | None = COLOUR_COLUMN
    paint_groups: Sequence[int] | Indices | None = None  # nodes that take paint together
    paint_hint: str = ""
    tool: str = ""  # switched to when the page starts to ask for it
    edge_styles: Sequence[tuple[Any, ...]] = ()  # (u, v, style); a pair with no edge is drawn too
    data: Sequence[Graph] = ()  # in a graph task, the set that the page learns from
    stops: Sequence["Look"] = ()  # the nodes' colours and marks at each stop of the page's film


def focus_looks(verdict: Verdict, swatch: Callable[[int], Swatch]) -> dict[Slot, Look]:
    """Colour each canvas, and ring the two nodes that the verdict's reason speaks of."""
    if verdict.focus is None:
        return {} if isinstance(verdict.subject, str) else {"graph": Look(selected=verdict.subject)}
    nodes, chosen = verdict.focus.nodes, not isinstance(verdict.subject, str)

    def look(start: int, size: int) -> Look:
        ringed = [index - start for index in nodes if 0 <= index - start < size]
        return Look(
            lambda index: swatch(start + index),
            selected=ringed if chosen else (),
            marked=() if chosen or only_counts_differ(verdict) else ringed,
        )

    sizes = [graph.num_nodes for graph in verdict.refinement.graphs]
    return dict(zip(SLOTS, map(look, (0, sizes[0]), sizes), strict=False))


def shown_indices(sketch: Sketch, slot: Slot = "graph") -> Indices:
    graph = sketch.graph_in(slot)
    if graph.num_nodes <= MAX_DRAWN_NODES:
        return np.arange(graph.num_nodes)
    centre = sketch.centre(slot)

    def around() -> Indices:
        # A node that was just drawn has no neighbours yet, and must not vanish.
        degrees = np.bincount(graph.edges.ravel(), minlength=graph.num_nodes)
        newest = np.arange(graph.num_nodes)[-10:]
        placed_alone = (
            []
            if graph.positions is None
            else newest[(degrees[newest] == 0) & ~np.isnan(graph.positions[newest, 0])]
        )
        near = neighbourhood(graph, centre, NEIGHBOURHOOD_NODES)
        return np.union1d(near, np.array(placed_alone, dtype=np.int64))

    return sketch.cache.remember(f"shown {slot}", (graph.fingerprint, centre), around)


def shown_graph(sketch: Sketch, slot: Slot, indices: Indices) -> Graph:
    graph = sketch.graph_in(slot)
    if len(indices) == graph.num_nodes:
        return laid_out(graph)
    part = graph.subgraph(indices)
    if (drawn := laid_out(part)) is not part and drawn.positions is not None:
        sketch.keep_positions(
            slot, move(graph, dict(zip(part.names, drawn.positions, strict=True)))
        )
    return drawn


def _style(swatch: Swatch) -> dict[str, str]:
    return {"fill": swatch.fill, "ink": ink_on(swatch.fill), "letter": swatch.letter}


def _colouring(look: Look, index: int, paint: Swatch) -> dict[str, Any]:
    swatch = look.swatch(index) if look.swatch else paint
    # Where the fill means something else, a dot keeps the paint in sight.
    dot = look.dot(index) if look.dot else None if paint in (swatch, GREY) else paint
    marks = {
        "dot": dot and dot.fill,
        "pie": look.pie and look.pie(index),
        "marked": index in look.marked,
    }
    return _style(swatch) | {name: mark for name, mark in marks.items() if mark}


def canvas(sketch: Sketch, slot: Slot, look: Look, height: int, pair: bool = False) -> None:
    graph, indices = sketch.graph_in(slot), shown_indices(sketch, slot)
    shown = shown_graph(sketch, slot, indices)
    assert shown.positions is not None
    lit = None if look.lit is None else set(look.lit)
    atoms = atom_labels(shown)
    nodes: list[dict[str, Any]] = []
    for index, node, (x, y), paint in zip(
        indices.tolist(), shown.names, shown.positions.tolist(), input_swatches(shown), strict=True
    ):
        extras = {
            "atom": atoms and atoms[len(nodes)],
            "stops": [_colouring(stop, index, paint) for stop in look.stops] or None,
            "selected": index in look.selected or None,
            "faded": (lit is not None and index not in lit) or None,
            "group": None if look.paint_groups is None else int(look.paint_groups[index]),
        }
        present = {key: value for key, value in extras.items() if value is not None}
        nodes.append({"name": node, "x": x, "y": y, **_colouring(look, index, paint), **present})
    present_indices = set(indices.tolist())
    caption = _caption(graph, shown, f"Your graph {'AB'[SLOTS.index(slot)]}" * pair)
    together = [sketch.graph_in(each) for each in SLOTS] if pair else [graph]
    scale = sketch.cache.remember(
        "edge scale",
        tuple(each.fingerprint for each in together),
        lambda: EdgeScale.of(together),
    )._replace(coloured=not look.edge_styles)
    show_canvas(
        f"canvas-{slot}",
        {
            "slot": slot,
            "work": sketch.work.id,
            "nodes": nodes,
            "edges": shown.edges[:MAX_DRAWN_EDGES].tolist(),
            "edgeValues": _edge_values(shown, scale),
            "allLabelled": shown.num_edges <= MOST_LABELLED,
            "key": _key(shown, scale),
            "edgeStyles": [
                [graph.names[u], graph.names[v], style]
                for u, v, style in look.edge_styles
                if u in present_indices and v in present_indices
            ],
            "directed": graph.directed,
            "nextNumber": sketch.cache.remember(
                f"next {slot}", graph.names, lambda: next_number(graph)
            ),
            "acknowledged": sketch.connection.acknowledged,
            "canUndo": bool(sketch.work.past),
            "canRedo": bool(sketch.work.future),
            "paints": {paint: _style(paint_swatch(paint)) for paint in PAINTS},
            "paintColumn": look.paint_column,
            "paintHint": look.paint_hint,
            "tool": look.tool,
            "locked": not sketch.offers("drawing", "Drawing tools"),
            "caption": caption,
            "description": f"Drawing of the graph. {caption}",
            "canvasHeight": height,
        },
    )


def _edge_values(shown: Graph, scale: EdgeScale) -> list[dict[str, Any]]:
    """How each edge looks, where that is not plain, and its value as it would be typed."""
    if shown.num_edges > MAX_DRAWN_EDGES:
        shown = shown.keep_edges(slice(MAX_DRAWN_EDGES))
    styles = scale.styles(shown)
    if styles is None and not shown.edge_features:
        return []
    return [
        {name: part for name, part in style._asdict().items() if part}
        | {"text": write_value(value)}
        for style, value in zip(
            styles or [EdgeStyle()] * shown.num_edges, typed_values(shown), strict=True
        )
    ]


def _key(shown: Graph, scale: EdgeScale) -> str:
    entries = (
        el("span", style and el("svg", line_sample(style), width=26, height=10), text)
        for style, text in scale.key(shown)
    )
    return str(join(entries))


def _caption(graph: Graph, shown: Graph, name: str) -> str:
    caption = " · ".join(filter(None, [name, shorten(graph.title, 30), graph.size_text]))
    if shown.num_nodes < graph.num_nodes:
        caption += f". Showing a neighbourhood of {shown.num_nodes}; the maths uses them all."
    if shown.num_edges > MAX_DRAWN_EDGES:
        caption += f" Only {MAX_DRAWN_EDGES:,} edges are drawn."
    return caption
