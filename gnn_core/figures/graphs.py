"""A graph as SVG: for thumbnails, pooling stages, slides and notebooks."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup
from scipy.spatial import KDTree

from gnn_core.figures.atoms import atom_labels, input_swatches
from gnn_core.figures.bows import bows, ends_of
from gnn_core.figures.edge_styles import MOST_LABELLED, EdgeScale, EdgeStyle
from gnn_core.figures.markup import el, join, label, line, svg
from gnn_core.figures.theme import GREY, INK, PAPER, Swatch, ink_on
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.layout import laid_out, on_our_scale
from gnn_core.graph.molecules import atoms_of
from gnn_core.graph.subgraphs import part_around
from gnn_core.words import plural, shorten


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def fit(points: Floats, box: Box, margin: float, most_zoom: float = 1.2) -> Floats:
    """The points, scaled and centred in the box."""
    if not len(points):
        return points
    room = np.array([box.width, box.height]) - 2 * margin
    zoom = min(most_zoom, float((room / np.ptp(points, axis=0).clip(min=1e-9)).min()))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return (points - middle) * zoom + (box.x + box.width / 2, box.y + box.height / 2)


def node_radius(points: Floats, most: float) -> float:
    if len(points) < 2:
        return most
    nearest = KDTree(points).query(points, k=2)[0][:, 1]
    return float(np.clip(0.42 * np.median(nearest), 1.5, most))


def edge_paths(
    points: Floats,
    edges: Any,
    radius: float,
    directed: bool = False,
    bow: Any = 0,
    **attributes: Any,
) -> Markup:
    """All the edges as one path, with loops and arrowheads. Each bows round nodes in its way."""
    return _paths(points, edges, radius, directed, bows(points, edges, radius, bow), **attributes)


def _paths(
    points: Floats, edges: Any, radius: float, directed: bool, bent: Floats, **attributes: Any
) -> Markup:
    strokes = []
    for (start, end), bow in zip(ends_of(points, edges).tolist(), bent.tolist(), strict=True):
        if start == end:  # up and to the right
            size = f"{0.78 * radius:.1f}"
            strokes.append(f"M{_xy(start + 0.16 * radius * (1 - 1j))}a{size} {size} 0 1 1 .1 .1")
            continue
        via = start + (end - start) * (0.5 + 1j * bow)
        heading = (end - via) / abs(end - via)
        tip = end - radius * heading
        strokes.append(f"M{_xy(start)}" + (f"Q{_xy(via)} " if bow else "L") + _xy(tip))
        if directed:
            left, right = (tip - heading * min(radius, 8) * (1 + turn) for turn in (0.5j, -0.5j))
            strokes.append(f"M{_xy(left)}L{_xy(tip)}L{_xy(right)}")
    style = {"stroke": INK, "stroke_opacity": 0.4, "stroke_width": min(1.6, radius / 4)}
    return el("path", d="".join(strokes), fill="none", **{**style, **attributes})


def styled_edges(
    points: Floats, graph: Graph, radius: float, styles: Sequence[EdgeStyle] | None
) -> Markup:
    """The edges with their values, as one path for each kind of line."""
    if styles is None:
        return edge_paths(points, graph.edges, radius, graph.directed)
    thin, ends = min(1.6, max(radius / 4, 0.8)), points @ np.array([1, 1j])
    lines: dict[EdgeStyle, list[list[int]]] = {}
    strands: dict[tuple[bool, bool], list[str]] = {}
    for (u, v), style in zip(graph.edges.tolist(), styles, strict=True):
        if not style.centred:
            lines.setdefault(EdgeStyle(style.width, style.colour, style.dashes), []).append([u, v])
        along = ends[v] - ends[u]
        for offset, dashed, faint in style.strands if along else ():
            start = ends[u] + 1j * along / abs(along) * offset * max(0.36 * radius, 2.2)
            strands.setdefault((dashed, faint), []).append(f"M{_xy(start)}l{_xy(along)}")
    return join(
        (
            edge_paths(points, edges, radius, graph.directed, _bow(graph), **_stroke(style, thin))
            for style, edges in lines.items()
        ),
        (
            el(
                "path",
                d="".join(strokes),
                **_stroke(EdgeStyle(dashes=(4, 3) * dashed), thin, 0.15 if faint else 0.55),
            )
            for (dashed, faint), strokes in strands.items()
        ),
    )


def _bow(graph: Graph) -> float:
    """Arrows with values bow, so that two opposite ones each show their own."""
    return 0.16 if graph.directed and not atoms_of(graph) else 0


def _stroke(style: EdgeStyle, thin: float, opacity: float = 0.55) -> dict[str, Any]:
    return {
        "stroke": style.colour or INK,
        "stroke_opacity": 0.9 if style.colour else opacity,
        "stroke_width": thin * style.width,
        "stroke_dasharray": " ".join(f"{thin * dash / 1.8:.1f}" for dash in style.dashes) or None,
    }


def line_sample(style: EdgeStyle, x: float = 0, y: float = 5) -> Markup:
    """A short piece of an edge, for a key."""
    return line(x, y, x + 26, y, **_stroke(style, 1.8))


def _edge_labels(
    points: Floats, graph: Graph, styles: Sequence[EdgeStyle], radius: float
) -> Markup:
    labels = []
    for (u, v), style in zip(graph.edges.tolist(), styles, strict=True):
        across, down = points[v] - points[u]
        x, y = (points[u] + points[v]) / 2 + _bow(graph) * np.array([-down, across])
        if style.label:
            labels.append(label(x, y - 2.2 * radius * (u == v), style.label, 11, halo=True))
    return join(labels)


def _key(entries: Sequence[tuple[EdgeStyle | None, str]], box: Box) -> Markup:
    """Down the left side of the box."""
    parts = []
    for row, (style, text) in enumerate(entries):
        x, y = box.x + 4, box.y + 8 + 14 * row
        parts.append(line_sample(style, x, y) if style else None)
        parts.append(label(x + 31 * bool(style), y, text, 11, halo=True, text_anchor="start"))
    return join(parts)


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def disc(x: float, y: float, radius: float, swatch: Swatch, text: str = "", **more: Any) -> Markup:
    """A node, with its text inside where that fits."""
    style = f"stroke:{PAPER};stroke-width:{min(1.2, radius / 6):.1f}"
    circle = el("circle", cx=float(x), cy=float(y), r=float(radius), fill=swatch.fill, style=style)
    size = min(13.0, 1.15 * radius, 3.1 * radius / max(len(text), 1))
    inside = label(x, y, text, size, fill=ink_on(swatch.fill), font_weight=600)
    return el("g", circle, inside if text and size >= 7 else None, **more)


def draw_graph(
    graph: Graph,
    box: Box,
    swatches: Sequence[Swatch] | None = None,
    names: bool = True,
    largest: float = 15,
) -> Markup:
    """The graph's shapes, to go inside an SVG."""
    graph = laid_out(graph)
    assert graph.positions is not None
    points = fit(graph.positions, box, margin=largest + (8 if names else 2))
    radius, atoms, own = node_radius(points, largest), atom_labels(graph), input_swatches(graph)
    if atoms:  # the bonds need room too
        radius = node_radius(0.7 * points, largest)
    nodes = []
    for index, (name, (x, y), swatch) in enumerate(
        zip(graph.names, points.tolist(), swatches or own, strict=True)
    ):
        if atoms and atoms[index][0]:
            nodes.append(_atom(x, y, radius, swatch, *atoms[index], names, largest))
            continue
        long = names and len(name) > 3
        nodes.append(disc(x, y, radius, swatch, name if names and not long else ""))
        if long and radius >= 6:
            nodes.append(label(x, y + radius + 7, shorten(name, 14), 10, halo=True))
    scale = EdgeScale.of([graph])
    styles, words = scale.styles(graph), None
    if styles and names:
        few = graph.num_edges <= MOST_LABELLED and any(style.label for style in styles)
        words = _edge_labels(points, graph, styles, radius) if few else _key(scale.key(graph), box)
    return join(styled_edges(points, graph, radius, styles), nodes, words)


def _atom(
    x: float,
    y: float,
    radius: float,
    swatch: Swatch,
    symbol: str,
    number: str,
    named: bool,
    largest: float,
) -> Markup:
    """Where symbols do not fit, carbon goes without, as chemists draw it, and the others grow."""
    if radius >= 10 and named:
        lowered = el("tspan", shorten(number, 4), font_size=0.55 * radius, dy=0.2 * radius)
        size = radius * min(1, 2.7 / (len(symbol) + 0.55 * len(number[:4])))
        text = label(x, y, [symbol, lowered], size, fill=ink_on(swatch.fill), font_weight=600)
        return join(disc(x, y, radius, swatch), text)
    if symbol == "C" and radius < 6.5:
        return disc(x, y, radius * (0.6 if swatch == GREY else 1), swatch)
    legible = 6.1  # the least radius that holds a symbol
    grows = 2 * radius >= legible and 1.25 * largest >= legible
    return disc(x, y, max(radius, legible) if grows else radius, swatch, symbol)


def small(graph: Graph) -> Graph:
    """The graph or, where it has too much for a thumbnail, a part of it."""
    fits = graph.num_nodes <= 80 and graph.num_edges <= 400
    return on_our_scale(graph) if fits else part_around(graph, 0, 80, 400)


def thumbnail(graphs: Sequence[Graph], width: int = 150, height: int = 84) -> Markup:
    share = width / len(graphs)
    parts = [
        draw_graph(small(graph), Box(index * share, 0, share, height), names=False, largest=5)
        for index, graph in enumerate(graphs)
    ]
    return svg(width, height, "", parts, class_="thumbnail", role=None, aria_hidden="true")


def arrow(x1: float, x2: float, y: float, *lines: str) -> Markup:
    """A step from left to right, with a few words above it."""
    head = el("path", d=f"M{x2:.1f} {y:.1f}l-7 -4v8z", fill=INK, fill_opacity=0.55)
    above = [
        label((x1 + x2) / 2, y - 13 * (len(lines) - index), text, 11.5, fill_opacity=0.8)
        for index, text in enumerate(lines)
    ]
    return join(line(x1, y, x2 - 6, y, stroke_opacity=0.55), head, above)


def graph_picture(
    graph: Graph, swatches: Sequence[Swatch] | None = None, width: int = 700, height: int = 400
) -> Markup:
    size = f"{plural(graph.num_nodes, 'node')} and {plural(graph.num_edges, 'edge')}"
    return svg(
        width, height, f"A graph of {size}", draw_graph(graph, Box(0, 0, width, height), swatches)
    )
