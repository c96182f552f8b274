"""Embeddings as a small SVG scatter plot, whose points glide through a film."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box, fit
from gnn_core.figures.markup import el, join, label
from gnn_core.figures.nodes import outline
from gnn_core.figures.theme import ALERT, INK, PAPER, Swatch, ink_on
from gnn_core.graph.columns import Floats
from ui.views.film import keys


class Point(NamedTuple):
    swatch: Swatch
    shape: str
    wrong: Sequence[bool]  # at each stop


def scatter(
    box: Box, title: str, points: Sequence[Point], stops: Sequence[Floats], at: int
) -> Markup:
    """`stops` has every point's place at each stop. Each is scaled to fill the box."""
    frame = Box(box.x, box.y + 22, box.width, box.height - 24)
    spots = [fit(each / (np.abs(each).max(initial=0) or 1), frame, 13, 1e9) for each in stops]
    radius = 7 if len(points) <= 40 else 4
    ground = dict(zip(frame._fields, map(float, frame), strict=True))
    return join(
        label(box.x, box.y + 8, title, 13, text_anchor="start", font_weight=650),
        el("rect", **ground, rx=6, fill=INK, fill_opacity=0.035),
        (
            _point(point, radius, [f"translate({x:.1f} {y:.1f})" for x, y in path], at)
            for point, path in zip(points, np.stack(spots, axis=1).tolist(), strict=True)
        ),
    )


def _point(point: Point, radius: float, path: list[str], at: int) -> Markup:
    swatch, strengths = point.swatch, [int(wrong) for wrong in point.wrong]
    ring = {"fill": "none", "stroke": ALERT, "stroke_width": 1.6, "opacity": strengths[at]}
    lettered = radius > 6 and swatch.letter.isalpha()
    return el(
        "g",
        outline(0, 0, radius, point.shape, fill=swatch.fill, style=f"stroke:{PAPER}"),
        outline(0, 0, radius + 2, point.shape, **ring, **keys(opacity=strengths))
        if any(strengths)
        else None,
        label(0, 0, swatch.letter, 8, fill=ink_on(swatch.fill), font_weight=600)
        if lettered
        else None,
        class_="point",
        transform=path[at],
        **keys(transform=path),
    )
