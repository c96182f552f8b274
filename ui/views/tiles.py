"""A value as SVG. A tile is always a value, and a disc is always a node."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, label
from gnn_core.figures.theme import heat
from gnn_core.graph.columns import Floats
from gnn_core.words import number, vector

DARK = "#10131c"  # tiles are light in both themes
BORDER = "#8a90a0"
MOST_CELLS = 8
CELL = 44  # the least width that holds a number


def largest(values: Any) -> float:
    return float(np.abs(np.asarray(values)).max(initial=0))


def tint(value: float, largest: float) -> str:
    """Orange above 0 and blue below, and the stronger the larger."""
    colour, strength = heat(value, largest)
    share = 0.85 * min(strength, 1) ** 0.8
    parts = (round(250 + (part - 250) * share) for part in bytes.fromhex(colour[1:]))
    return "#" + bytes(parts).hex()


def furthest(rows: Floats) -> Floats:
    """Where there is room for only one number of each row, it is the one furthest from 0.

    >>> furthest(np.array([[1, -3], [0, 2]])).tolist()
    [-3, 2]
    """
    return np.take_along_axis(rows, np.abs(rows).argmax(axis=1)[:, None], axis=1)[:, 0]


def _stretches(values: list[float], count: int) -> list[float]:
    """A long vector in at most this many parts, each stood for by one number."""
    ends = [round(n * len(values) / count) for n in range(count + 1)]
    return [max(values[start:end], key=abs) for start, end in pairwise(ends) if start < end]


def tile(values: Any, largest: float, width: float, height: float, **attributes: Any) -> Markup:
    """Centred on the origin. It has the numbers where they fit, or else only their colours."""
    values = np.asarray(values).tolist()
    longest = max(len(number(value)) for value in values[:MOST_CELLS])
    fits = len(values) == 1 or len(values) * min(CELL, 6 * longest + 5) <= width
    cells = values if fits else _stretches(values, max(MOST_CELLS, int(width // 8)))
    each, corner = width / len(cells), min(4.0, height / 4)
    frame = {"x": -width / 2, "y": -height / 2, "width": float(width), "height": float(height)}
    parts: list[Markup | None] = [
        el("rect", **frame | {"x": each * n - width / 2, "width": each}, fill=tint(value, largest))
        for n, value in enumerate(cells * (len(cells) > 1))
    ]
    fill = "none" if parts else tint(cells[0], largest)
    parts.append(el("rect", **frame, rx=1 if parts else corner, fill=fill, stroke=BORDER))
    for n, value in enumerate(cells * fits):
        parts.append(written(each * (n + 0.5) - width / 2, 0, value, each, height))
    return el("g", el("title", vector(values, 16)), parts, **attributes)


def written(
    x: float, y: float, value: float, width: float, height: float, ink: str = DARK
) -> Markup | None:
    """A number in a cell, with fewer digits or not at all where room is short."""

    def size(text: str) -> float:
        return min(0.64 * height, (0.9 * width - 1.5) / (0.5 * len(text)))

    text = number(value)
    text = text if size(text) >= min(11, 0.6 * height) else number(value, 2)
    return label(x, y, text, size(text), fill=ink, font_weight=600) if size(text) >= 7 else None


def at(x: float, y: float, *children: Any, **attributes: Any) -> Markup:
    return el("g", children, transform=f"translate({x:.1f} {y:.1f})", **attributes)


def pointer(tail: Sequence[float], tip: Sequence[float], **attributes: Any) -> Markup:
    """A straight arrow."""
    return el("path", d=arrow_path(complex(*tail), complex(*tip)), **ARROW | attributes)


ARROW: dict[str, Any] = {"fill": "none", "stroke": BORDER, "stroke_width": 1.4}


def arrow_path(tail: complex, tip: complex, head: float = 6) -> str:
    heading = (tip - tail) / (abs(tip - tail) or 1)
    left, right = (tip - heading * head * (1 + turn) for turn in (0.55j, -0.55j))
    return f"M{xy(tail)}L{xy(tip)}M{xy(left)}L{xy(tip)}L{xy(right)}"


def xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"
