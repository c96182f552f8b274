"""Vectors and matrices inside a picture, and the wires between them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, join, label
from gnn_core.figures.theme import INK, heat
from gnn_core.graph.columns import Floats
from gnn_core.words import number
from ui.views.tiles import BORDER, DARK, tint

WIDE = 52.0  # a cell that holds its number
_LEAST_HEIGHT = 11


class Cells(NamedTuple):
    """Shaded by sign and size. A cell too small for its number shows it when pointed at."""

    values: Floats  # [rows, columns]
    left: float
    top: float
    width: float  # of one cell
    height: float

    @classmethod
    def around(cls, values: Any, left: float, y: float, width: float, height: float) -> "Cells":
        """With its middle row at `y`. A vector stands as a column."""
        values = np.asarray(values).reshape(len(values), -1)
        return cls(values, left, y - len(values) * height / 2, width, height)

    @property
    def right(self) -> float:
        return self.left + self.width * self.values.shape[1]

    @property
    def bottom(self) -> float:
        return self.top + self.height * len(self.values)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def x(self, column: int) -> float:
        return self.left + self.width * (column + 0.5)

    def y(self, row: int) -> float:
        return self.top + self.height * (row + 0.5)

    def cell(self, row: int, column: int, *children: Any, **attributes: Any) -> Markup:
        gap = min(1.0, self.height / 8, self.width / 8)
        corner = {"x": self.left + column * self.width, "y": self.top + row * self.height}
        size = {"width": self.width - gap, "height": self.height - gap}
        return el("rect", children, **corner, **size, **attributes)

    def draw(
        self, attributes: Callable[[int, int], dict[str, Any]] | None = None, largest: float = 0
    ) -> Markup:
        largest, cells = largest or float(np.abs(self.values).max(initial=0)), []
        written = self.width >= WIDE and self.height >= _LEAST_HEIGHT
        for (row, column), value in np.ndenumerate(self.values):
            text, more = number(value), attributes(row, column) if attributes else {}
            shade = {
                "fill": tint(value, largest),
                "stroke": BORDER,
                "stroke_opacity": 0.3 * written,
            }
            if written:
                size = min(14, self.height - 1.5, 1.8 * self.width / len(text))
                inside = label(self.x(column), self.y(row), text, size, fill=DARK)
                cells.append(el("g", self.cell(row, column, rx=2, **shade), inside, **more))
            else:
                cells.append(self.cell(row, column, el("title", text), **shade, **more))
        return join(cells)

    def outline(self, **attributes: Any) -> Markup:
        size = {"width": self.right - self.left, "height": self.bottom - self.top}
        line = {"fill": "none", "stroke": INK, "stroke_opacity": 0.5}
        return el("rect", x=self.left, y=self.top, **size, **line, **attributes)


def wire(x1: float, y1: float, x2: float, y2: float, **attributes: Any) -> Markup:
    """From left to right."""
    bend = (x1 + x2) / 2
    path = f"M{x1:.1f} {y1:.1f}C{bend:.1f} {y1:.1f} {bend:.1f} {y2:.1f} {x2:.1f} {y2:.1f}"
    style = {"stroke": INK, "stroke_opacity": 0.3, "stroke_width": 1.2}
    return el("path", d=path, fill="none", **style | attributes)


def carrying(value: float, largest: float) -> dict[str, Any]:
    """For `wire`: the colour of the value's sign, and a width for its size."""
    colour, strength = heat(value, largest)
    if not value:
        return {"stroke_opacity": 0.12}
    return {"stroke": colour, "stroke_opacity": 0.55, "stroke_width": 0.6 + 3.6 * strength}
