"""HTML and SVG, built so that text stays text: whatever is not already Markup gets escaped."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from gnn_core.figures.theme import FONT, INK, PAPER

_SPECIAL = re.compile("[&<>'\"]")


def el(tag: str, *children: Any, **attributes: Any) -> Markup:
    """An element. In an attribute's name `_` stands for `-`, and a dict or list becomes JSON.

    >>> el("p", "<b>", el("i", 1), class_="note", hidden=None)
    Markup('<p class="note">&lt;b&gt;<i>1</i></p>')
    """
    written = [
        f' {_name(name)}="{_attribute(value)}"'
        for name, value in attributes.items()
        if value is not None
    ]
    return Markup(f"<{tag}{''.join(written)}>{_content(children) if children else ''}</{tag}>")


def join(*children: Any) -> Markup:
    return Markup(_content(children))


def stressed(sentence: str, **values: Any) -> Markup:
    """A whole sentence, bold between its asterisks, with its blanks filled in as text.

    >>> stressed("It is *{name}*.", name="<*>")
    Markup('It is <b>&lt;*&gt;</b>.')
    """
    parts = (part.format(**values) for part in sentence.split("*"))
    return join(el("b", part) if index % 2 else part for index, part in enumerate(parts))


@cache
def _name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def _attribute(value: Any) -> str:
    if type(value) is str and not _SPECIAL.search(value):  # most are, and a film has thousands
        return value
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, int):
        return str(value)
    return escape(json.dumps(value) if isinstance(value, dict | list) else value)


def _content(children: Iterable[Any]) -> str:
    parts: list[str] = []
    for child in children:
        if isinstance(child, Markup):
            parts.append(child)
        elif isinstance(child, str | int):
            parts.append(escape(child))
        elif child is not None:
            parts.append(_content(child))
    return "".join(parts)


def svg(width: float, height: float, description: str, *children: Any, **attributes: Any) -> Markup:
    """A picture that scales with its box, and needs no style sheet."""
    attributes = {"class_": "picture", "role": "img", **attributes}
    attributes["class_"] += " wide" * (width >= 600)
    return el(
        "svg",
        children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width),
        aria_label=description,
        font_family=FONT,
        text_anchor="middle",
        **attributes,
    )


def label(
    x: float, y: float, text: Any, size: float = 12, halo: bool = False, **attributes: Any
) -> Markup:
    """Text centred on a point. A halo keeps it readable where lines pass behind it."""
    style = f"paint-order:stroke;stroke:{PAPER};stroke-width:3.5px;stroke-linejoin:round"
    attributes = {"fill": INK, "style": style if halo else None, **attributes}
    return el("text", text, x=float(x), y=float(y + 0.35 * size), font_size=size, **attributes)


def line(x1: float, y1: float, x2: float, y2: float, **attributes: Any) -> Markup:
    attributes = {"stroke": INK, "stroke_opacity": 0.35, "stroke_width": 1.3, **attributes}
    return el("line", x1=float(x1), y1=float(y1), x2=float(x2), y2=float(y2), **attributes)


def note(*children: Any) -> Markup:
    return el("p", children, class_="note")


def legend(*children: Any) -> Markup:
    """A note without which a picture would be misread. Even the projector view keeps it."""
    return el("p", children, class_="note legend")
