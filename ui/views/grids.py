"""A matrix as SVG, whose cells can be pointed at and whose rows and columns can change places."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, join, label
from gnn_core.figures.theme import ACCENT
from gnn_core.graph.columns import Floats
from gnn_core.words import number, short_names
from ui.views.film import keys
from ui.views.tiles import BORDER, DARK, at, largest, tint, written

HEIGHT = 170
MOST_WRITTEN = 8, 5  # rows, and columns that are not nodes; a larger matrix has only colours
MOST_COLUMNS = 40


class Order(NamedTuple):
    """The nodes of the rows."""

    names: Sequence[str]
    before: Sequence[int]  # where each was before the last shuffle
    selected: int

    def short(self, most: int) -> dict[str, str]:
        return short_names(self.names, most)

    @property
    def step(self) -> float:
        return min(34.0, HEIGHT / len(self.names))


@dataclass
class Grid:
    title: Any
    values: Floats
    cell: Callable[[int, int], dict[str, Any]]  # the attributes of each
    order: Order
    rows_are_nodes: bool = True
    columns_are_nodes: bool = False
    named: bool = False  # write the nodes' names beside it

    def __post_init__(self) -> None:
        rows, columns = self.values.shape
        self.shown = self.values[:MOST_COLUMNS, :MOST_COLUMNS]
        few_rows = max(len(self.order.names), rows) <= MOST_WRITTEN[0]
        self.has_numbers = few_rows and (self.columns_are_nodes or columns <= MOST_WRITTEN[1])
        self.down = min(self.order.step, HEIGHT / len(self.shown))
        across = (
            (46.0 if columns <= 3 else 35.0)
            if self.has_numbers
            else min(14.0, 120 / self.shown.shape[1])
        )
        self.across = self.order.step if self.columns_are_nodes else across
        if not (self.rows_are_nodes or self.has_numbers):
            self.down = min(14.0, 120 / len(self.shown))
        self.width, self.height = self.across * self.shown.shape[1], self.down * len(self.shown)

    def _moved(self, index: int, step: float, axis: int) -> dict[str, Any]:
        """Attributes that put a row or a column in its place, coming from where it was."""
        is_node = (self.columns_are_nodes, self.rows_are_nodes)[axis]
        old = self.order.before[index] if is_node else index
        start, end = (
            f"translate({n * step * (1 - axis):.1f} {n * step * axis:.1f})" for n in (old, index)
        )
        return {"transform": end} if old == index else keys(transform={0.15: start, 1: end})

    def _cell(self, row: int, column: int, scale: float) -> Markup:
        value = float(self.shown[row, column])
        size = {"width": self.across, "height": self.down, "fill": tint(value, scale)}
        attributes = self._moved(column, self.across, 0) | self.cell(row, column)
        if not self.has_numbers:
            return el("rect", el("title", number(value)), **size, **attributes)
        ink = DARK if value else "#6b7280"
        text = written(self.across / 2, self.down / 2, value, self.across, min(self.down, 21), ink)
        return el("g", el("rect", **size, stroke="#fff"), text, **attributes)

    def _name(self, index: int, x: float, y: float, most: int, **style: Any) -> Markup | None:
        size, selected = min(12.0, self.order.step - 1), index == self.order.selected
        if not (self.named and (size >= 7 or selected)):
            return None
        name = self.order.names[index]
        style |= {"fill": ACCENT, "font_weight": 700} if selected else {}
        return label(
            x,
            y,
            self.order.short(most)[name],
            max(size, 11 * selected),
            data_light={"graph": [name]},
            **style,
        )

    def draw(self, x: float, middle: float) -> Markup:
        """Without numbers, only the cells that are not 0 are drawn."""
        scale, rows = largest(self.shown), []
        for row, values in enumerate(self.shown):
            columns = range(len(values)) if self.has_numbers else np.flatnonzero(values).tolist()
            name = self._name(row, -5, self.down / 2, 6, text_anchor="end")
            cells = (self._cell(row, column, scale) for column in columns)
            rows.append(el("g", cells, name, **self._moved(row, self.down, 1)))
        most = max(2, int(self.across / 6))
        heads = (
            el("g", self._name(n, self.across / 2, -8, most), **self._moved(n, self.across, 0))
            for n in range(len(self.order.names) * self.columns_are_nodes * self.named)
        )
        size = {"width": self.width, "height": self.height}
        cut = self.shown.shape != self.values.shape
        shape = " × ".join(f"{count:,}" for count in self.values.shape) + ", in part" * cut
        top = middle - self.height / 2
        return join(
            label(
                x + self.width / 2,
                min(top, middle - self.order.step * len(self.order.names) / 2) - 28,
                self.title,
                15,
            ),
            at(
                x,
                top,
                el("rect", **size, fill=tint(0, 1)),
                rows,
                heads,
                el("rect", **size, fill="none", stroke=BORDER),
                label(self.width / 2, self.height + 10, shape, 10.5, fill_opacity=0.7),
                class_="grid",
            ),
        )
