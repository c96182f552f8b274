"""Pooling as a film: copies of the nodes leave their graph, and draw together."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.edge_styles import EdgeStyle
from gnn_core.figures.hierarchy import Drawn, framed
from gnn_core.figures.markup import el
from gnn_core.figures.theme import INK
from gnn_core.graph.columns import Floats
from gnn_core.nn.pooling import Hierarchy
from ui.views.film import Stop, keys, place

MOST_MOVING_EDGES = 400
CARRIED, GATHERED = 0.35, 0.85  # shares of the way from one stop to the next


def pooling_stops(levels: int) -> list[Stop]:
    return [*(Stop(f"Level {n + 1}", 2.2) for n in range(levels)), Stop("One vector", 1.4)]


def arriving(stop: float, *children: Any, faint: float = 0.1) -> Markup:
    """Faint until the film reaches this stop."""
    return el("g", children, **keys(opacity={stop - 0.22: faint, stop - 0.04: 1}))


def passing(start: float, *children: Any) -> Markup:
    """Seen only on the way from this stop to the next."""
    seen = {start: 0, start + 0.04: 1, start + GATHERED: 1, start + 0.98: 0}
    return el("g", children, pointer_events="none", **keys(opacity=seen))


def gathering(start: int, source: Drawn, ends: Floats, via: Floats | None = None) -> Markup:
    """Each node goes to its row of `ends`, taking its edges along."""
    route = {float(start): source.points, start + GATHERED: ends}
    if via is not None:
        route[start + CARRIED] = via
    alike: dict[EdgeStyle, list[tuple[int, int]]] = {}
    for u, v, style in source.lines if len(source.lines) <= MOST_MOVING_EDGES else ():
        alike.setdefault(EdgeStyle(style.width, style.colour, style.dashes), []).append((u, v))
    edges = (
        el(
            "path",
            stroke=style.colour or INK,
            stroke_opacity=0.45,
            stroke_width=style.width * min(1.6, source.radius / 4),
            stroke_dasharray=" ".join(map(str, style.dashes)) or None,
            **keys(d={at: _straight(points, pairs) for at, points in route.items()}),
        )
        for style, pairs in alike.items()
    )
    nodes = (
        el(
            "circle",
            r=source.radius,
            fill=fill,
            **keys(transform={at: place(*points[node]) for at, points in route.items()}),
        )
        for node, fill in enumerate(source.fills)
    )
    return passing(start, edges, nodes)


def _straight(points: Floats, pairs: list[tuple[int, int]]) -> str:
    return "".join("M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*points[u], *points[v]) for u, v in pairs)


def gatherings(start: int, drawn: Sequence[Drawn], hierarchy: Hierarchy) -> list[Markup]:
    """From each panel to the next. A graph is first carried over whole, and then draws together."""
    moves = []
    for level, (before, after) in enumerate(pairwise(drawn)):
        if level == len(hierarchy.stages):
            ends, via = after.points[[0] * len(before.points)], None
        else:
            ends = after.points[hierarchy.stages[level].membership]
            corners, sizes = (np.array([before.box, after.box])[:, n : n + 2] for n in (0, 2))
            via = corners[1] + (before.points - corners[0]) * sizes[1] / sizes[0]
        moves.append(gathering(start + level, before, ends, via))
    return moves


def moving_hierarchy(drawn: Sequence[Drawn], hierarchy: Hierarchy) -> Markup:
    """For a film with one stop for each panel."""
    still = (arriving(stop, each.markup) for stop, each in enumerate(drawn))
    return framed(hierarchy, still, gatherings(0, drawn, hierarchy), role="group")
