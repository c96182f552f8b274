"""What a canvas shows: the graph or, for a large one, the selected node's neighbourhood."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.experiment import SLOTS, Slot
from gnn_core.expressiveness.verdicts import Verdict
from gnn_core.figures.atoms import input_swatches
from gnn_core.figures.drawing import Drawing, NodeStyle
from gnn_core.figures.edge_styles import EdgeScale
from gnn_core.figures.theme import Swatch, paint_swatch
from gnn_core.figures.verdicts import only_counts_differ
from gnn_core.graph import Graph
from gnn_core.graph.columns import Indices
from gnn_core.graph.edits import move, next_number
from gnn_core.graph.features import COLOUR_COLUMN, PAINTS
from gnn_core.graph.layout import MAX_DRAWN_EDGES, MAX_DRAWN_NODES, laid_out
from gnn_core.graph.subgraphs import neighbourhood
from gnn_core.words import shorten
from ui.views.drawings import drawing_data, style_data
from ui.widgets.browser import show, show_canvas
from ui.work.state import Sketch

NEIGHBOURHOOD_NODES = 120
LABELS = None  # as the column to paint


@dataclass
class Look:
    """How a page wants a canvas to look. Nodes are given by index."""

    swatch: Callable[[int], Swatch] | None = None  # None: each node's paint or element
    selected: Collection[int] = ()
    lit: Collection[int] | None = None  # the other nodes fade
    part: Sequence[int] = ()  # of a large graph, to show in place of the selection's neighbourhood
    marked: Collection[int] = ()
    dot: Callable[[int], Swatch | None] | None = None  # None: each node's paint or element
    pie: Callable[[int], Sequence[tuple[str, float]]] | None = None  # fills, with their shares
    shape: Callable[[int], str] | None = None  # "circle", "small", "square" or "diamond"
    legend: Markup | None = None  # spans that join the key in the canvas's corner
    key: Markup | None = None  # what the colours mean, shown under the canvas
    paint_column: str | None = COLOUR_COLUMN
    paint_groups: Sequence[int] | Indices | None = None  # nodes that take paint together
    paint_hint: str = ""
    tool: str = ""  # switched to when the page starts to ask for it
    edge_styles: Sequence[tuple[Any, ...]] = ()  # (u, v, style); a pair with no edge is drawn too
    data: Sequence[Graph] = ()  # in a graph task, the set that the page learns from
    stops: Sequence[
        "Look"
    ] = ()  # the colours, marks and edge styles at each stop of the page's film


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


def shown_indices(sketch: Sketch, slot: Slot = "graph", part: Sequence[int] = ()) -> Indices:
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
        near = part[:NEIGHBOURHOOD_NODES] or neighbourhood(graph, centre, NEIGHBOURHOOD_NODES)
        return np.union1d(near, np.array(placed_alone, dtype=np.int64))

    return sketch.cache.remember(f"shown {slot}", (graph.fingerprint, centre, part), around)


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


def _node_styles(look: Look, indices: Indices, shown: Graph, stop: Look) -> list[NodeStyle]:
    """Colours and marks are those of the stop, which is the look itself if there is no film."""
    lit, styles = None if look.lit is None else set(look.lit), []
    for index, paint in zip(indices.tolist(), input_swatches(shown), strict=True):
        swatch, dot, *_ = NodeStyle.over(paint, stop.swatch(index) if stop.swatch else paint)
        if stop.dot:
            dot = chosen.fill if (chosen := stop.dot(index)) else None
        pie = (stop.pie and stop.pie(index)) or ()
        shape = look.shape(index) if look.shape else "circle"
        marks = index in stop.marked, index in look.selected, lit is not None and index not in lit
        styles.append(NodeStyle(swatch, dot, pie, shape, *marks))
    return styles


def shown_drawing(
    sketch: Sketch, slot: Slot, look: Look, pair: bool, stop: int | None = None
) -> Drawing:
    """What the canvas shows, perhaps at a stop of the page's film."""
    indices = shown_indices(sketch, slot, look.part)
    shown = shown_graph(sketch, slot, indices)
    if shown.num_edges > MAX_DRAWN_EDGES:
        shown = shown.keep_edges(slice(MAX_DRAWN_EDGES))
    together = [sketch.graph_in(each) for each in (SLOTS if pair else [slot])]
    scale = sketch.cache.remember(
        "edge scale",
        tuple(each.fingerprint for each in together),
        lambda: EdgeScale.of(together),
    )._replace(coloured=not look.edge_styles)
    place = {index: number for number, index in enumerate(indices.tolist())}
    at = look.stops[min(stop, len(look.stops) - 1)] if look.stops and stop is not None else look
    styles = at.edge_styles or look.edge_styles
    accents = {(place[u], place[v]): style for u, v, style in styles if u in place and v in place}
    return Drawing(shown, _node_styles(look, indices, shown, at), scale, accents)


def canvas(sketch: Sketch, slot: Slot, look: Look, pair: bool = False) -> None:
    graph, indices = sketch.graph_in(slot), shown_indices(sketch, slot, look.part)
    drawing = shown_drawing(sketch, slot, look, pair)
    data = drawing_data(drawing, look.legend)
    stops = [_node_styles(look, indices, drawing.graph, stop) for stop in look.stops]
    for number, (index, node) in enumerate(zip(indices.tolist(), data["nodes"], strict=True)):
        if stops:
            node["stops"] = [style_data(styles[number]) for styles in stops]
        if look.paint_groups is not None:
            node["group"] = int(look.paint_groups[index])
    if any(stop.edge_styles for stop in look.stops):
        films = (
            drawing_data(shown_drawing(sketch, slot, look, pair, n)) for n in range(len(stops))
        )
        data["edgeStops"] = [{key: each[key] for key in ("edgeStyles", "bows")} for each in films]
    caption = _caption(graph, drawing.graph, f"Your graph {'AB'[SLOTS.index(slot)]}" * pair)
    show_canvas(
        f"canvas-{slot}",
        {
            **data,
            "slot": slot,
            "work": sketch.work.id,
            "nextNumber": sketch.cache.remember(
                f"next {slot}", graph.names, lambda: next_number(graph)
            ),
            "acknowledged": sketch.connection.acknowledged,
            "canUndo": bool(sketch.work.past),
            "canRedo": bool(sketch.work.future),
            "paints": {paint: style_data(NodeStyle(paint_swatch(paint))) for paint in PAINTS},
            "paintColumn": look.paint_column,
            "paintHint": look.paint_hint,
            "tool": look.tool,
            "locked": not sketch.offers("drawing", "Drawing tools"),
            "caption": caption,
            "description": f"Drawing of the graph. {caption}",
        },
    )
    if look.key:
        show(f"key-{slot}", look.key)


def stop_on_show(sketch: Sketch) -> int | None:
    """Only the browser knows where its film is, and it tells when Share is pressed."""
    stop: int | None = sketch.cache.recall("stop on show", None)
    return stop


def note_stop(sketch: Sketch, stop: int) -> None:
    sketch.cache.forget("stop on show")
    sketch.cache.remember("stop on show", None, lambda: stop)


def _caption(graph: Graph, shown: Graph, name: str) -> str:
    caption = " · ".join(filter(None, [name, shorten(graph.title, 30), graph.size_text]))
    if shown.num_nodes < graph.num_nodes:
        caption += f". Showing a neighbourhood of {shown.num_nodes}; the maths uses them all."
    if graph.num_edges > shown.num_edges == MAX_DRAWN_EDGES:
        caption += f" Only {MAX_DRAWN_EDGES:,} edges are drawn."
    return caption
