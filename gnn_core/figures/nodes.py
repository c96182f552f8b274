"""A node as SVG. assets/web/nodes.js draws the same on the canvas."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from markupsafe import Markup

from gnn_core.figures.atoms import atom_labels
from gnn_core.figures.drawing import LONGEST_NAME, Drawing, NodeStyle
from gnn_core.figures.markup import el, join, label
from gnn_core.figures.space import Space, half_size
from gnn_core.figures.theme import ACCENT, ALERT, GREY, PAPER, ink_on
from gnn_core.words import short_names

LONGEST_INSIDE = 3  # characters of a name
LEAST_LETTERED = 6  # radius
_ROUND = {"circle": 1.0, "small": 0.72}  # shapes, with their share of the radius


def outline(x: float, y: float, radius: float, shape: str = "circle", **attributes: Any) -> Markup:
    if shape in _ROUND:
        return el("circle", cx=float(x), cy=float(y), r=radius * _ROUND[shape], **attributes)
    half, turned = 0.9 * radius, f"rotate(45 {x:.1f} {y:.1f})" if shape == "diamond" else None
    corner = {"x": x - half, "y": y - half, "rx": 0.2 * half, "transform": turned}
    return el("rect", width=2 * half, height=2 * half, **corner, **attributes)


def body(x: float, y: float, radius: float, style: NodeStyle) -> Markup:
    """A node without its words: rings, fill and pie."""

    def around(further: float, **attributes: Any) -> Markup:
        return outline(x, y, radius + further * _ring(radius), style.shape, **attributes)

    rim = f"stroke:{PAPER};stroke-width:{min(1.2, radius / 6):.1f}"
    parts = (
        [around(3.2 if style.marked else 2.6, fill=ACCENT, fill_opacity=0.35)]
        if style.selected
        else []
    )
    if style.marked:  # with a wide gap, or it would be lost on a red node
        parts += [around(2.2, fill=ALERT, class_="mark"), around(1.1, style=f"fill:{PAPER}")]
    elif style.selected:
        parts += [around(1.4, fill=ACCENT), around(0.5, style=f"fill:{PAPER}")]
    parts.append(around(0, fill=style.swatch.fill, style=rim))
    return join(parts, _pie(x, y, radius, style.pie))


def _ring(radius: float) -> float:
    return max(radius / 6, 1.6)


def _pie(x: float, y: float, radius: float, slices: Sequence[tuple[str, float]]) -> Markup:
    """Each slice is a dash of a circle's very thick outline, from the top."""
    turned = f"rotate(-90 {x:.1f} {y:.1f})"
    ring: dict[str, Any] = {"fill": "none", "stroke_width": radius, "transform": turned}
    around = 3.1416 * radius  # not by pathLength, which slide programs do not know
    starts = accumulate((share for _, share in slices), initial=0.0)
    dashes = (
        (fill, f"0 {around * start:.2f} {around * share:.2f} {around:.2f}")
        for (fill, share), start in zip(slices, starts, strict=False)
    )
    return join(outline(x, y, radius / 2, stroke=f, stroke_dasharray=d, **ring) for f, d in dashes)


def text_inside(x: float, y: float, radius: float, fill: str, text: str) -> Markup | None:
    """None where it does not fit."""
    size = min(13.0, 1.15 * radius, 3.1 * radius / max(len(text), 1))
    fits = text and size >= 7
    return label(x, y, text, size, fill=ink_on(fill), font_weight=600) if fits else None


def _atom(
    x: float, y: float, radius: float, style: NodeStyle, symbol: str, number: str, largest: float
) -> Markup:
    """Where symbols do not fit, carbon goes without, as chemists draw it, and the others grow."""
    fill = style.swatch.fill
    if radius >= 10 and number:
        lowered = el("tspan", number, font_size=0.55 * radius, dy=0.2 * radius)
        size = radius * min(1, 2.7 / (len(symbol) + 0.55 * len(number)))
        text = label(x, y, [symbol, lowered], size, fill=ink_on(fill), font_weight=600)
        return join(body(x, y, radius, style), text)
    if symbol == "C" and radius < 6.5:
        return body(x, y, radius * (0.6 if style.swatch == GREY else 1), style)
    legible = 6.1  # the least radius that holds a symbol
    if 2 * radius >= legible and 1.25 * largest >= legible:
        radius = max(radius, legible)
    return join(body(x, y, radius, style), text_inside(x, y, radius, fill, symbol))


def draw_nodes(
    drawing: Drawing,
    points: Sequence[complex],
    radius: float,
    largest: float,
    space: Space | None,
) -> Markup:
    """Without a `space`, the nodes have no names, letters or dots."""
    atoms, shapes, letters, outside = atom_labels(drawing.graph), [], [], []
    for index, (name, at, style) in enumerate(
        zip(drawing.graph.names, points, drawing.nodes, strict=True)
    ):
        (symbol, text), x, y = atoms[index] if atoms else ("", name), at.real, at.imag
        inside = text if space and len(text) <= LONGEST_INSIDE else ""
        if symbol:
            parts = [_atom(x, y, radius, style, symbol, inside, largest)]
        else:
            written = text_inside(x, y, radius, style.swatch.fill, inside)
            parts = [body(x, y, radius, style), written or Markup()]
        if space:
            space.take(at, radius * (1 + 1j), by_words=bool(symbol or inside))
            if style.dot:  # clear of an atom's number
                corner = x + 0.75 * radius, y + (-0.75 if symbol else 0.75) * radius
                rim = f"stroke:{PAPER};stroke-width:{0.1 * radius:.1f}"
                parts.append(outline(*corner, 0.41 * radius, fill=style.dot, style=rim))
            if style.swatch.letter not in ("", name) and radius >= LEAST_LETTERED:
                letters.append(_letter(at, radius, style, space))
            if not inside and not style.faded and radius >= LEAST_LETTERED:
                outside.append(index)
        if style.faded:  # on paper, which hides the ends of its edges
            shapes.append(outline(x, y, radius, style.shape, style=f"fill:{PAPER}"))
        shapes.append(el("g", parts, opacity=0.2) if style.faded else join(parts))
    return join(shapes, letters, _names(drawing, outside, points, radius, space) if space else None)


def reach(radius: float, style: NodeStyle) -> float:
    """From a node's centre to the outside of its rings."""
    return radius + 2.6 * _ring(radius) * (style.selected or style.marked)


def _letter(at: complex, radius: float, style: NodeStyle, space: Space) -> Markup:
    text, size = style.swatch.letter, min(11.5, radius + 1)
    spot = at - (0.75 * reach(radius, style) + 0.4 * size) * (1 + 1j) - 0.3 * size * (len(text) - 1)
    space.take(spot, half_size(text, size))
    faded = 0.3 if style.faded else None
    return label(spot.real, spot.imag, text, size, True, font_weight=600, opacity=faded)


def _names(
    drawing: Drawing, indices: list[int], points: Sequence[complex], radius: float, space: Space
) -> Markup:
    """Beside their nodes, as far as they have room: first the selected, then the busiest."""
    graph, size, labels = drawing.graph, 10.5, []
    short = short_names((graph.names[index] for index in indices), LONGEST_NAME)
    for index in sorted(
        indices,
        key=lambda index: (not drawing.nodes[index].selected, -graph.neighbours.degrees[index]),
    ):
        text, away = short[graph.names[index]], reach(radius, drawing.nodes[index]) + 0.5
        half = half_size(text, size)
        across, down = away + half.real, 1j * (away + half.imag)
        shifts = [side * max(half.real - radius, 0) for side in (1, -1)]
        spots = [down, -down, across, -across, *(way * down + s for way in (1, -1) for s in shifts)]
        if (spot := space.find((points[index] + each for each in spots), half)) is not None:
            labels.append(label(spot.real, spot.imag, text, size, True, class_="name"))
    return join(labels)
