"""A graph as SVG: for thumbnails, pooling stages, slides and notebooks."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup
from scipy.spatial import KDTree

from gnn_core.figures.bows import bows, ends_of, point_along
from gnn_core.figures.drawing import RADIUS, Drawing, Line, NodeStyle, lines_of
from gnn_core.figures.edge_styles import MOST_LABELLED, EdgeStyle
from gnn_core.figures.markup import el, join, label, line, svg
from gnn_core.figures.nodes import body, draw_nodes, outline, reach, text_inside
from gnn_core.figures.space import Space, half_size
from gnn_core.figures.theme import ACCENT, GREY, INK, PAPER, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.layout import on_our_scale
from gnn_core.graph.molecules import atoms_of
from gnn_core.graph.subgraphs import part_around
from gnn_core.words import plural

_PLACES = (0.5, 0.38, 0.62, 0.28, 0.72)  # along an edge, for its label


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
    bow: float = 0,
    **attributes: Any,
) -> Markup:
    """All the edges as one path, with loops and arrowheads. Each bows round nodes in its way."""
    bent = zip(ends_of(points, edges).tolist(), bows(points, edges, radius, bow), strict=True)
    head = directed * min(radius, 8)
    strokes = "".join("".join(_path(a, b, each, radius, head)) for (a, b), each in bent)
    style = _stroke(EdgeStyle(), min(1.6, radius / 4), 0.4)
    return el("path", d=strokes, fill="none", **{**style, **attributes})


def _path(
    start: complex, end: complex, bow: float, radius: float, head: float, inset: float = 0
) -> tuple[str, str]:
    """An edge that stops `radius` before its end, and an arrowhead of the length `head`."""
    if start == end:  # up and to the right
        size = f"{0.78 * radius:.1f}"
        return f"M{_xy(start + 0.16 * radius * (1 - 1j))}a{size} {size} 0 1 1 .1 .1", ""
    via = start + (end - start) * (0.5 + 1j * bow)
    heading = (end - via) / abs(end - via)
    tip = end - radius * heading
    path = f"M{_xy(start)}" + (f"Q{_xy(via)} " if bow else "L") + _xy(tip - inset * head * heading)
    left, right = (tip - heading * head * (1 + turn) for turn in (0.45j, -0.45j))
    return path, f"M{_xy(left)}L{_xy(tip)}L{_xy(right)}" if head else ""


def styled_edges(
    points: Floats, graph: Graph, radius: float, styles: Sequence[EdgeStyle] | None
) -> Markup:
    """The edges with their values."""
    lines, nodes = lines_of(points, graph, radius, styles, {}), [NodeStyle(GREY)] * len(points)
    return strokes(points, lines, radius, graph.directed, nodes)


def strokes(
    points: Floats, lines: Sequence[Line], radius: float, directed: bool, nodes: Sequence[NodeStyle]
) -> Markup:
    """One path for each kind of line, and one for its arrowheads."""
    plain = all(each.style == EdgeStyle() for each in lines)
    thin, usual = (min(1.6, radius / 4), 0.4) if plain else (min(1.6, max(radius / 4, 0.8)), 0.55)
    kinds: dict[tuple[tuple[str, Any], ...], list[str]] = {}
    marks = []

    def add(path: str, **look: Any) -> None:
        if path:
            kinds.setdefault(tuple({"fill": "none", **look}.items()), []).append(path)

    for (start, end), ((u, v), style, bow, accent) in zip(
        ends_of(points, [each.ends for each in lines]).tolist(), lines, strict=True
    ):
        style = _accented(style, accent)
        opacity = accent.get("opacity", 0.9 if style.colour else usual)
        opacity = 0.16 if nodes[u].faded or nodes[v].faded else opacity
        if shape := accent.get("shape"):
            middle = point_along(start, end, bow)
            marks.append(outline(middle.real, middle.imag, radius / 3, shape, fill=INK))
        if not style.centred:
            length = directed * min(radius, 6 + 1.6 * thin * style.width)
            path, head = _path(start, end, bow, reach(radius, nodes[v]), length, inset=1)
            add(path, **_stroke(style, thin, opacity))
            add(head, fill=style.colour or INK, fill_opacity=opacity)
        for offset, dashed, faint in style.strands if start != end else ():
            aside = 1j * (end - start) / abs(end - start) * offset * max(0.36 * radius, 2.2)
            strand = _stroke(style._replace(dashes=(4, 3) * dashed), thin, opacity * 0.3**faint)
            add(f"M{_xy(start + aside)}l{_xy(end - start)}", **strand)
    paths = (el("path", d="".join(parts), **dict(kind)) for kind, parts in kinds.items())
    return join(paths, marks)


def _accented(style: EdgeStyle, accent: Mapping[str, Any]) -> EdgeStyle:
    if not accent:
        return style
    strong, dashes = accent.get("strong", False), accent.get("dashes", style.dashes)
    return style._replace(
        width=accent.get("width", style.width * (1 + strong)),
        colour=accent.get("colour", ACCENT if strong else style.colour),
        dashes=(5, 5) if dashes is True else tuple(dashes or ()),
    )


def _stroke(style: EdgeStyle, thin: float, opacity: float) -> dict[str, Any]:
    return {
        "stroke": style.colour or INK,
        "stroke_opacity": opacity,
        "stroke_width": thin * style.width,
        "stroke_dasharray": " ".join(f"{thin * dash / 1.8:.1f}" for dash in style.dashes) or None,
    }


def line_sample(style: EdgeStyle, x: float = 0, y: float = 5) -> Markup:
    """A short piece of an edge, for a key."""
    return line(x, y, x + 26, y, **_stroke(style, 1.8, 0.9 if style.colour else 0.55))


def _edge_labels(points: Floats, lines: Sequence[Line], radius: float, space: Space) -> Markup:
    """Each as near the middle of its edge as there is room. A word goes beside its line."""
    labels = []
    for (start, end), (_, style, bow, _) in zip(
        ends_of(points, [each.ends for each in lines]).tolist(), lines, strict=True
    ):
        if not style.label:
            continue
        half, spots = half_size(style.label, 11), [start + 1.75 * radius * (1 - 1j)]
        if start != end:
            out = (1j if bow > 0 else -1j) * (end - start) / abs(end - start)
            aside = out * (abs(out.real) * half.real + abs(out.imag) * half.imag + 2)
            sides = [aside, -aside, 0] if len(style.label) > 3 else [0, aside, -aside]
            spots = [point_along(start, end, bow, at) + side for side in sides for at in _PLACES]
        spot = space.find(spots, half) or spots[0]
        corner, size = spot - half, 2 * half
        pill = {"width": size.real, "height": size.imag, "rx": 4, "style": f"fill:{PAPER}"}
        labels.append(el("rect", x=corner.real, y=corner.imag, **pill))
        labels.append(label(spot.real, spot.imag, style.label, 11, font_weight=600))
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
    inside = text_inside(x, y, radius, swatch.fill, text)
    return el("g", body(x, y, radius, NodeStyle(swatch)), inside, **more)


def draw_graph(
    graph: Graph,
    box: Box,
    swatches: Sequence[Swatch] | None = None,
    names: bool = True,
    largest: float = 15,
) -> Markup:
    """The graph's shapes, to go inside an SVG. With `names` come letters, dots and edge values."""
    return draw_in_box(Drawing.of(graph, swatches), box, names, largest)


def draw_in_box(drawing: Drawing, box: Box, names: bool = True, largest: float = 15) -> Markup:
    graph, margin = drawing.graph, largest + (12 if names else 2)
    places, room = drawing.positions, 0.7 if atoms_of(graph) else 1  # bonds need room too
    first = fit(places, box, margin)
    lines = drawing.lines(first, node_radius(room * first, largest))
    points = fit(_extent(places, lines), box, margin)[: len(places)]
    return _shapes(drawing, points, lines, node_radius(room * points, largest), largest, box, names)


def _extent(points: Floats, lines: Sequence[Line]) -> Floats:
    """The points, and after them the middles of the edges that bow."""
    bent = [each for each in lines if each.bow]
    starts, ends = ends_of(points, [each.ends for each in bent]).T
    middles = point_along(starts, ends, np.array([each.bow for each in bent]))
    return np.vstack([points, np.column_stack([middles.real, middles.imag])])


def _shapes(
    drawing: Drawing,
    points: Floats,
    lines: Sequence[Line],
    radius: float,
    largest: float,
    box: Box,
    names: bool = True,
) -> Markup:
    graph, words = drawing.graph, None
    space = Space(complex(box.x, box.y), complex(box.width, box.height)) if names else None
    nodes = draw_nodes(drawing, (points @ np.array([1, 1j])).tolist(), radius, largest, space)
    if space and graph.num_edges <= MOST_LABELLED and any(each.style.label for each in lines):
        lit = [each for each in lines if not any(drawing.nodes[end].faded for end in each.ends)]
        words = _edge_labels(points, lit, radius, space)
    elif space:
        words = _key(drawing.scale.key(graph), box)
    return join(strokes(points, lines, radius, graph.directed, drawing.nodes), nodes, words)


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
    return svg(
        width, height, _described(graph), draw_graph(graph, Box(0, 0, width, height), swatches)
    )


def canvas_picture(drawing: Drawing) -> Markup:
    """In the canvas's own proportions, so with its very curves, and large enough for the names."""
    lines, margin = drawing.lines(drawing.positions, RADIUS), 50
    extent = _extent(drawing.positions, lines)
    span = np.ptp(extent, axis=0).clip(min=1) if len(extent) else np.ones(2)
    zoom = min(15 / RADIUS, float((np.array([1300, 850]) / span).min()))
    width, height = (zoom * span + 2 * margin).tolist()
    box = Box(0, 0, max(width, 1.5 * height, 480), height)
    points, radius = fit(extent, box, margin, zoom)[: len(drawing.nodes)], max(RADIUS * zoom, 3.5)
    shapes = _shapes(drawing, points, lines, radius, radius, box)
    return svg(box.width, box.height, _described(drawing.graph), shapes)


def _described(graph: Graph) -> str:
    return f"A graph of {plural(graph.num_nodes, 'node')} and {plural(graph.num_edges, 'edge')}"
