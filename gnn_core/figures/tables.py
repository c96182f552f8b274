"""Small tables, vectors and matrices as HTML."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el
from gnn_core.figures.theme import Swatch, heat, ink_on
from gnn_core.words import number


def table(headers: Sequence[Any], rows: Iterable[Sequence[Any]], **attributes: Any) -> Markup:
    head = el("thead", el("tr", (el("th" if cell else "td", cell) for cell in headers)))
    body = el("tbody", (el("tr", (el("td", cell) for cell in row)) for row in rows))
    return el("table", head if headers else None, body, **{"class_": "numbers", **attributes})


def matrix(values: Any, most: int = 6, names: Sequence[Any] = (), columns: int = 0) -> Markup:
    """A matrix in brackets, shaded by sign and size. A vector stands as a column."""
    values = np.asarray(values.detach() if hasattr(values, "detach") else values)
    values = values[:, None] if values.ndim == 1 else values
    corner = values[:most, : columns or most]
    largest = float(np.abs(corner).max(initial=0))
    beyond = [el("td", "…")] * (values.shape[1] > corner.shape[1])
    rows = [
        el(
            "tr",
            el("th", names[index]) if names else None,
            [_cell(v, largest) for v in row],
            beyond,
        )
        for index, row in enumerate(corner.tolist())
    ]
    if len(values) > most:
        rows.append(el("tr", el("td", "⋮", colspan=corner.shape[1] + len(beyond) + bool(names))))
    size = " × ".join(map(str, values.shape))
    return el("table", el("tbody", rows), class_="matrix", title=size)


def _cell(value: float, largest: float) -> Markup:
    fill, strength = heat(value, largest)
    return el("td", number(value), style=f"background:{fill}{round(strength * 80):02x}")


def chip(swatch: Swatch, text: str | None = None, **attributes: Any) -> Markup:
    """A node or a group in running text, in its own colour."""
    style = f"background:{swatch.fill};color:{ink_on(swatch.fill)}"
    return el(
        "span", swatch.letter if text is None else text, class_="chip", style=style, **attributes
    )


def card(title: Any, *children: Any, **attributes: Any) -> Markup:
    return el(
        "div", el("div", title, class_="card-title"), children, **{"class_": "card", **attributes}
    )


def row_of(*children: Any, kind: str = "") -> Markup:
    """Things side by side, which wrap on a narrow screen."""
    return el("div", children, class_=f"row {kind}".strip())


def equation(*parts: Any) -> Markup:
    return el(
        "div", (p if isinstance(p, Markup) else el("span", p) for p in parts), class_="equation"
    )
