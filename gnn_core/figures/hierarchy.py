"""A whole hierarchy in one picture: each graph above, and a Sankey diagram of who flows where."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.bows import ends_of, point_along
from gnn_core.figures.drawing import NodeStyle, lines_of
from gnn_core.figures.edge_styles import EdgeScale, EdgeStyle
from gnn_core.figures.graphs import Box, arrow, disc, fit, node_radius, styled_edges
from gnn_core.figures.markup import el, join, label, svg
from gnn_core.figures.nodes import body, text_inside
from gnn_core.figures.theme import (
    ACCENT,
    INK,
    NEGATIVE,
    PAPER,
    Swatch,
    ink_on,
    paint_swatches,
    series,
)
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.molecules import atoms_of
from gnn_core.nn.clusters import cluster_column
from gnn_core.words import number, plural, vector

if TYPE_CHECKING:
    from gnn_core.nn.pooling import Hierarchy, Stage

WIDTH, GAP, LAST = 780, 44, 74
TOP, HEIGHT, FLOW = 22, 196, 70
MOST_ON_A_RING = 16
MOST_STREAMS = 40  # with more nodes, those of one cluster flow as one
LEAST_SHARE = 0.02

Swatches = Sequence[Sequence[Swatch]]  # by level, then by cluster
Chosen = tuple[int, int] | None  # a level, from 0, and one of its clusters
Attributes = Callable[[int, int], dict[str, Any]]  # more of them for a cluster, by level and index


class Drawn(NamedTuple):
    """A graph in a box, with where its parts are, so that a film can move copies of them."""

    markup: Markup
    box: Box
    points: Floats
    radius: float = 0
    fills: Sequence[str] = ()
    lines: Sequence[tuple[int, int, EdgeStyle]] = ()


def cluster_swatches(graph: Graph, hierarchy: Hierarchy, painted: bool) -> list[list[Swatch]]:
    """A swatch for each cluster of each level: its paint, or the next letter."""
    swatches: list[list[Swatch]] = []
    for level, (stage, home) in enumerate(
        zip(hierarchy.stages, hierarchy.homes, strict=True), start=1
    ):
        if painted:
            paints = paint_swatches(graph, cluster_column(level))
            swatches.append([paints[index] for index in np.unique(home, return_index=True)[1]])
        else:
            first, atoms = sum(map(len, swatches)), bool(atoms_of(graph))
            numbers = range(first, first + len(stage.output))
            swatches.append([series(n, beside_atoms=atoms) for n in numbers])
    return swatches


def slices(shares: Floats, swatches: Sequence[Swatch]) -> list[tuple[str, float]]:
    """A node's soft membership as a pie; nothing where one cluster has almost all of it."""
    if shares.max() > 1 - LEAST_SHARE:
        return []
    return [
        (s.fill, round(share, 3))
        for s, share in zip(swatches, shares.tolist(), strict=True)
        if share > 0.002
    ]


def hierarchy_picture(
    graph: Graph, hierarchy: Hierarchy, swatches: Swatches, steps: Sequence[str]
) -> Markup:
    """`steps` names the arrows."""
    return framed(hierarchy, (each.markup for each in panels(graph, hierarchy, swatches, steps)))


def framed(hierarchy: Hierarchy, *children: Any, height: float = 0, **attributes: Any) -> Markup:
    said = f"Pooling from {' to '.join(_titles(hierarchy))} to one vector"
    return svg(WIDTH, height or TOP + HEIGHT + FLOW + 6, said, children, **attributes)


def _titles(hierarchy: Hierarchy) -> list[str]:
    sizes = (plural(len(stage.output), "cluster") for stage in hierarchy.stages)
    return [plural(len(hierarchy.stages[0].input), "node"), *sizes]


def panels(
    graph: Graph,
    hierarchy: Hierarchy,
    swatches: Swatches,
    steps: Sequence[str],
    chosen: Chosen = None,
    attributes: Attributes | None = None,
) -> list[Drawn]:
    """The graph, each level and the vector, each with its title and its flow underneath."""
    count = len(hierarchy.stages) + 1
    width = (WIDTH - LAST - GAP * count) / count
    boxes = [Box(n * (width + GAP), TOP, width, HEIGHT) for n in range(count)]
    boxes.append(Box(WIDTH - LAST, TOP, LAST, HEIGHT))
    places = cluster_places(graph, hierarchy)
    drawn = [
        _nodes(graph, boxes[0], hierarchy.stages[0], swatches[0]),
        *pooled_panels(graph, hierarchy, places, boxes[1:], swatches, chosen, attributes),
    ]
    middles = [box.x + box.width / 2 for box in boxes]
    titles = [*_titles(hierarchy), "1 vector"]
    arrows = [None, *arrows_between(boxes, steps)]
    flows = _sankey(hierarchy.stages, swatches, middles, attributes)
    return [
        each._replace(markup=join(label(x, 9, title, 13, font_weight=650), each.markup, more))
        for each, x, title, *more in zip(drawn, middles, titles, arrows, flows, strict=True)
    ]


def arrows_between(boxes: Sequence[Box], steps: Sequence[str]) -> list[Markup]:
    return [
        arrow(before.x + before.width + 4, after.x - 4, after.y + after.height / 2, *step.split())
        for (before, after), step in zip(pairwise(boxes), steps, strict=True)
    ]


def cluster_places(graph: Graph, hierarchy: Hierarchy) -> list[Floats]:
    """At each level, the middle of each cluster's nodes on the canvas."""
    assert graph.positions is not None
    places = [graph.positions]
    for stage in hierarchy.stages:
        weight = np.asarray(stage.shares.sum(axis=0)).clip(min=1e-9)[:, None]
        places.append((stage.shares.T @ places[-1]) / weight)
    return places[1:]


def pooled_panels(
    graph: Graph,
    hierarchy: Hierarchy,
    places: Sequence[Floats],
    boxes: Sequence[Box],
    swatches: Swatches,
    chosen: Chosen = None,
    attributes: Attributes | None = None,
) -> list[Drawn]:
    """Each level's graph of clusters, and the vector."""
    drawn = []
    for level, (stage, colours) in enumerate(zip(hierarchy.stages, swatches, strict=True)):
        actions = [attributes(level, n) if attributes else {} for n in range(len(colours))]
        ringed = chosen[1] if chosen and chosen[0] == level else None
        looks = colours, actions, ringed, graph.directed
        drawn.append(_clusters(stage, places[level], boxes[level], *looks))
    last = boxes[-1]
    x, y = last.x + last.width / 2, last.y + last.height / 2
    return [*drawn, Drawn(_column(x, y, hierarchy.vector), last, np.array([[x, y]]))]


def edges_in(graph: Graph, box: Box) -> Drawn:
    """The graph without its nodes, and with its edges as the canvas styles them."""
    assert graph.positions is not None
    points = fit(graph.positions, box, 16)
    radius = node_radius(points * (0.7 if atoms_of(graph) else 1), 14)  # bonds need room too
    styles = EdgeScale.of([graph]).styles(graph)
    each = zip(graph.edges.tolist(), styles or [EdgeStyle()] * graph.num_edges, strict=True)
    lines = [(u, v, style) for (u, v), style in each]
    return Drawn(styled_edges(points, graph, radius, styles), box, points, radius, (), lines)


def _nodes(graph: Graph, box: Box, stage: Stage, swatches: Sequence[Swatch]) -> Drawn:
    drawn, scalar, discs = edges_in(graph, box), stage.input.shape[1] == 1, []
    radius, rows = drawn.radius, zip(drawn.points.tolist(), stage.assignment, strict=True)
    for ((x, y), shares), value in zip(rows, stage.input, strict=True):
        swatch, pie = swatches[shares.argmax()], slices(shares, swatches) if radius > 3 else []
        text = text_inside(x, y, radius, swatch.fill, number(value[0]) if scalar else "")
        discs.append(join(body(x, y, radius, NodeStyle(swatch, pie=pie)), text))
    fills = [swatches[home].fill for home in stage.membership]
    return drawn._replace(markup=join(drawn.markup, discs), fills=fills)


def _clusters(
    stage: Stage,
    positions: Floats,
    box: Box,
    swatches: Sequence[Swatch],
    actions: list[dict[str, Any]],
    ringed: int | None,
    directed: bool,
) -> Drawn:
    count = len(positions)
    few = count <= MOST_ON_A_RING
    points = _around(positions, box) if few else fit(positions, box, 14)
    radius = min(node_radius(points, 16), 16 if count <= 6 else 11)
    between = _weights_between(stage, directed)
    heaviest = max(map(abs, between.values()), default=1)
    styles = [
        EdgeStyle(
            round((0.5 + 2.5 * abs(weight) / heaviest) * (1 if few else 0.5), 1),
            *((NEGATIVE, (6, 4)) if weight < 0 else ()),
        )
        for weight in between.values()
    ]
    pooled = Graph(
        tuple(map(str, range(count))), np.reshape([*between], (-1, 2)).astype(int), directed
    )
    edges, texts, nodes = styled_edges(points, pooled, radius, styles), [], []
    if len(between) <= 8:
        bent = np.array([each.bow for each in lines_of(points, pooled, radius, styles, {})])
        starts, ends = ends_of(points, pooled.edges).T
        for at, weight in zip(point_along(starts, ends, bent, 0.42), between.values(), strict=True):
            x, y, text = at.real, at.imag, number(weight, 2)
            texts.append(el("ellipse", cx=x, cy=y, rx=12, ry=7, style=f"fill:{PAPER}"))
            texts.append(label(x, y, text, 11.5, halo=True, class_="weight"))
    for cluster, ((x, y), action) in enumerate(zip(points.tolist(), actions, strict=True)):
        value, side = vector(stage.output[cluster], 3), -1 if y < box.y + box.height / 2 - 1 else 1
        fits = (
            few and len(value) * 6 * min(count, 3) < box.width + 30 and stage.output.shape[1] <= 3
        )
        nodes.append(
            el(
                "g",
                el("title", vector(stage.output[cluster])),
                el("circle", cx=x, cy=y, r=radius + 5, fill=ACCENT, opacity=0.5)
                if cluster == ringed
                else None,
                disc(x, y, radius, swatches[cluster], swatches[cluster].letter),
                label(x, y + side * (radius + 9), value, 12, True, font_weight=600)
                if fits
                else None,
                **action,
            )
        )
    lines = [(u, v, style) for (u, v), style in zip(between, styles, strict=True)]
    fills = [swatch.fill for swatch in swatches]
    return Drawn(join(edges, texts, nodes), box, points, radius, fills, lines)


def _weights_between(stage: Stage, directed: bool) -> dict[tuple[int, int], float]:
    """Soft shares link every two clusters, most of them too faintly to draw."""
    links, soft = stage.pooled_links.tocoo(), stage.shares.nnz > stage.shares.shape[0]
    faint = soft * 0.002 * np.abs(links.data).max(initial=0)
    return {
        (u, v): weight
        for u, v, weight in zip(links.row.tolist(), links.col.tolist(), links.data, strict=True)
        if (u != v if directed else u < v) and abs(weight) > faint
    }


def _around(positions: Floats, box: Box) -> Floats:
    """On a ring, so that no cluster hides another, in the order in which they lie on the canvas."""
    count, offsets = len(positions), positions - positions.mean(axis=0)
    angles = np.arctan2(offsets[:, 1], offsets[:, 0])
    even = 2 * np.pi * np.argsort(np.argsort(angles)) / count
    even += np.angle(np.exp(1j * (angles - even)).sum())
    reach = np.array([min(box.width / 2 - 20, 80), box.height / 2 - 32]) * (count > 1)
    ring = np.column_stack([np.cos(even), np.sin(even)]) * reach
    return ring + np.array([box.x + box.width / 2, box.y + box.height / 2])


def _column(x: float, y: float, values: Floats) -> Markup:
    texts = [number(value) for value in values[:6]] + ["⋮"] * (len(values) > 6)
    if len(texts) == 1:
        return result_box(x, y, texts[0], "hierarchical", ACCENT)
    top = y - 10 * len(texts)
    box = {"x": x - 32, "y": top - 5, "width": 64, "height": 20 * len(texts) + 10, "rx": 8}
    return join(
        el("rect", **box, fill=INK, fill_opacity=0.04, stroke=ACCENT, stroke_width=2),
        (label(x, top + 20 * n + 10, t, 13, class_="hierarchical") for n, t in enumerate(texts)),
    )


def _sankey(
    stages: Sequence[Stage],
    swatches: Swatches,
    xs: Sequence[float],
    attributes: Attributes | None,
) -> list[Markup]:
    """The part under each panel. A ribbon's thickness is how many nodes go that way."""
    shares, homes = stages[0].assignment, stages[0].membership
    flows = [shares[np.argsort(homes, kind="stable")]]
    if len(shares) > MOST_STREAMS:
        flows = [np.stack([shares[homes == home].sum(axis=0) for home in np.unique(homes)])]
    for stage in stages[1:]:
        flows.append(flows[-1].sum(axis=0)[:, None] * stage.assignment)
    flows.append(flows[-1].sum(axis=0)[:, None])
    top, unit = TOP + HEIGHT + 4, 0.8 * FLOW / len(shares)

    def tops(masses: Floats) -> Floats:
        gaps = 0.2 * FLOW * (np.arange(len(masses)) / (len(masses) - 1) if len(masses) > 1 else 0.5)
        return top + unit * (np.cumsum(masses) - masses) + gaps

    parts: list[list[Markup]] = [[]]
    for level, (flow, (left, right)) in enumerate(zip(flows, pairwise(xs), strict=True)):
        parts.append([])
        starts = tops(flow.sum(axis=1))[:, None] + unit * (flow.cumsum(axis=1) - flow)
        ends = tops(flow.sum(axis=0)) + unit * (flow.cumsum(axis=0) - flow)
        fills = [swatch.fill for swatch in swatches[level]] if level < len(stages) else [ACCENT]
        for source, target in np.argwhere(flow > LEAST_SHARE).tolist():
            fill = swatches[level - 1][source].fill if level else fills[target]
            ribbon = _ribbon(
                left + 8,
                starts[source, target],
                right - 8,
                ends[source, target],
                unit * flow[source, target],
            )
            parts[-1].append(el("path", d=ribbon, fill=fill, fill_opacity=0.38, class_="ribbon"))
        if level == 0:
            parts[0] += [
                _bar(left, y, unit * mass, "#9aa0ae")
                for y, mass in zip(starts[:, 0], flow.sum(axis=1), strict=True)
            ]
        for target, (y, mass) in enumerate(zip(ends[0], flow.sum(axis=0), strict=True)):
            if level == len(stages):
                parts[-1].append(_bar(right, y, unit * mass, ACCENT))
                continue
            swatch, action = (
                swatches[level][target],
                attributes(level, target) if attributes else {},
            )
            letter = label(right, y + unit * mass / 2, swatch.letter, 10, fill=ink_on(swatch.fill))
            events = {name: value for name, value in action.items() if name.startswith("data")}
            parts[-1].append(
                el(
                    "g",
                    _bar(right, y, unit * mass, swatch.fill),
                    letter if unit * mass > 10 else None,
                    **events,
                )
            )
    return [*map(join, parts)]


def _ribbon(x1: float, y1: float, x2: float, y2: float, thickness: float) -> str:
    bend, y3, y4 = (x1 + x2) / 2, y2 + thickness, y1 + thickness
    there = f"M{x1:.1f} {y1:.1f}C{bend:.1f} {y1:.1f} {bend:.1f} {y2:.1f} {x2:.1f} {y2:.1f}"
    return f"{there}V{y3:.1f}C{bend:.1f} {y3:.1f} {bend:.1f} {y4:.1f} {x1:.1f} {y4:.1f}z"


def _bar(x: float, y: float, height: float, fill: str) -> Markup:
    return el("rect", x=x - 8, y=float(y), width=16, height=float(height), fill=fill)


def result_box(x: float, y: float, text: str, kind: str, colour: str) -> Markup:
    half = max(24, 5 * len(text) + 10)
    style = "fill:var(--st-secondary-background-color, #f3f4f9)"
    box = {"x": x - half, "y": y - 17, "width": 2 * half, "height": 34, "rx": 8}
    return join(
        el("rect", **box, stroke=colour, stroke_width=2, style=style),
        label(x, y, text, 18, font_weight=700, class_=kind),
    )
