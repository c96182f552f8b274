"""DiffPool's two networks side by side, and under them the graph that they pool to.

The film has a stop for each epoch on show, and then one for each level and for the vector.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box, disc
from gnn_core.figures.hierarchy import (
    GAP,
    LAST,
    WIDTH,
    Attributes,
    Chosen,
    Drawn,
    Swatches,
    arrows_between,
    cluster_places,
    edges_in,
    framed,
    pooled_panels,
)
from gnn_core.figures.markup import el, join, label
from gnn_core.figures.theme import GREY, INK, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.nn.pooling import Hierarchy
from gnn_core.words import plural
from ui.views.cells import WIDE, Cells
from ui.views.film import Track, keys, place
from ui.views.gathering import gathering, gatherings

CARD, TALL, LOWER, HEIGHT = 384, 214, 262, 410
MATRIX = 96  # wide
MOST_ROWS, MOST_COLUMNS = 48, 8
MOST_SLICES = 600  # in all the pies; with more, a node has the colour of its largest share


def diffpool_picture(
    graph: Graph,
    epochs: Sequence[Hierarchy],
    swatches: Swatches,
    steps: Sequence[str],
    chosen: Chosen,
    attributes: Attributes,
) -> Markup:
    """Rows and clusters keep the places that they have at the last epoch."""
    last, end = epochs[-1], len(epochs) - 1
    stage, shares = last.stages[0], np.stack([each.stages[0].assignment for each in epochs])
    order = np.argsort(stage.membership, kind="stable")
    rows = order[np.linspace(0, len(order) - 1, min(len(order), MOST_ROWS)).astype(int)]
    height = min(20, (TALL - 58) / len(rows))
    z = Cells.around(stage.input[rows, :MOST_COLUMNS], CARD - MATRIX - 12, 126, 0, height)
    z = z._replace(width=MATRIX / z.values.shape[1])
    s = Cells.around(shares[-1][rows], WIDTH - CARD + 12, 126, MATRIX / shares.shape[2], height)
    left = edges_in(graph, Box(2, 24, CARD - MATRIX - 18, TALL - 26))
    right = edges_in(graph, Box(s.right + 4, 24, CARD - MATRIX - 18, TALL - 26))
    left = left._replace(fills=[GREY.fill] * graph.num_nodes)
    right = right._replace(fills=[swatches[0][home].fill for home in stage.membership])
    nodes = [
        {"data_is": f"n{index}", "data_light": {"graph": [name]}}
        for index, name in enumerate(graph.names)
    ]

    boxes, places = _lower_boxes(len(last.stages)), cluster_places(graph, last)
    lower = [
        pooled_panels(
            graph, each, places, boxes, swatches, chosen, attributes if each is last else None
        )
        for each in epochs
    ]
    sums = [_sums(each, boxes[0]) for each in epochs]
    pooled = [
        join(cells.draw(), (panel.markup for panel in panels))
        for cells, panels in zip(sums, lower, strict=True)
    ]
    sum_rows = np.array([(sums[-1].middle, sums[-1].y(home)) for home in stage.membership])
    return framed(
        last,
        _card(0, "Embedding GNN: a vector for each node", z, "Z", stage.input.shape),
        _card(WIDTH - CARD, "Assignment GNN: each node’s shares", s, "S", stage.shares.shape),
        left.markup,
        _vectors(left, stage.input, nodes),
        z.draw(lambda row, _: {"data_is": f"n{rows[row]}"}),
        right.markup,
        _pies(right, shares, swatches[0], nodes),
        _share_rows(s, shares[:, rows], swatches[0], [nodes[row] for row in rows]),
        _lower_frame(last, z, s, sums[-1], boxes, swatches[0]),
        arrows_between(boxes, steps[1:]),
        el("g", pooled[-1], **keys(html={at - 0.5: str(each) for at, each in enumerate(pooled)})),
        gathering(end, left, sum_rows),
        gatherings(end, [right, *lower[-1]], last),
        height=HEIGHT,
        role="group",
    )


def _card(x: float, title: str, cells: Cells, name: str, shape: Sequence[int]) -> Markup:
    size = el("tspan", "  {} × {}".format(*shape), font_weight=400, font_size=11.5)
    return join(
        el("rect", x=x, y=0, width=CARD, height=TALL, rx=9, fill="none", stroke=INK, opacity=0.2),
        label(x + CARD / 2, 14, title, 13.5, font_weight=650),
        label(cells.middle, cells.top - 10, [name, size], 13.5, font_weight=700),
    )


def _vectors(drawn: Drawn, z: Floats, nodes: list[dict[str, Any]]) -> Markup:
    """Each node as the first numbers of its row of Z, where there is room."""
    radius, marks = drawn.radius, []
    for (x, y), values, node in zip(drawn.points.tolist(), z[:, :3], nodes, strict=True):
        if len(z) > 2 * MOST_ROWS:
            marks.append(disc(x, y, radius, GREY, **node))
            continue
        cells = Cells.around([values], x - radius, y, 2 * radius / len(values), 1.5 * radius)
        paper = cells.outline(stroke_width=1.4)
        marks.append(el("g", paper, cells.draw(largest=np.abs(z[:, :3]).max()), **node))
    return join(marks)


def _changing(name: str, values: Sequence[Any]) -> dict[str, Any]:
    """An attribute by epoch. It needs no key while it rests."""
    near = {at: values[max(at - 1, 0) : at + 2] for at in range(len(values))}
    track: Track = {at: values[at] for at, around in near.items() if len(set(around)) > 1}
    return {name: values[-1], **(keys(**{name: track}) if track else {})}


def _pies(
    drawn: Drawn, shares: Floats, swatches: Sequence[Swatch], nodes: list[dict[str, Any]]
) -> Markup:
    """`shares` is [epochs, nodes, clusters]."""
    pies = []
    for (x, y), own, node in zip(drawn.points.tolist(), shares.swapaxes(0, 1), nodes, strict=True):
        if shares[0].size > MOST_SLICES:
            fills = [swatches[most].fill for most in own.argmax(axis=1)]
            pies.append(
                el("circle", cx=x, cy=y, r=drawn.radius, **_changing("fill", fills), **node)
            )
            continue
        # Each slice is a dash of a circle's very thick outline, whose length is 100.
        ends = np.pad(100 * own.cumsum(axis=1), ((0, 0), (1, 0))).round().astype(int).tolist()
        dashes = ([f"0 {a} {b - a} 100" for a, b in pairwise(epoch)] for epoch in ends)
        cuts = (
            el(
                "circle",
                r=50 / np.pi,
                stroke=swatch.fill,
                **_changing("stroke_dasharray", by_epoch),
            )
            for swatch, *by_epoch in zip(swatches, *dashes, strict=True)
        )
        where = f"{place(x, y, drawn.radius * np.pi / 100)} rotate(-90)"
        pies.append(el("g", cuts, fill="none", stroke_width=100 / np.pi, transform=where, **node))
    return join(pies)


def _share_rows(
    s: Cells, shares: Floats, swatches: Sequence[Swatch], nodes: list[dict[str, Any]]
) -> Markup:
    """S, with each column in its cluster's colour."""
    rows = (
        el(
            "g",
            (
                s.cell(row, column, fill=swatch.fill, **_changing("fill_opacity", by_epoch))
                for column, swatch in enumerate(swatches)
                for by_epoch in [shares[:, row, column].round(2).tolist()]
            ),
            **node,
        )
        for row, node in enumerate(nodes)
    )
    return join(rows, s.outline())


def _lower_boxes(levels: int) -> list[Box]:
    width = min(240, (WIDTH - LAST - MATRIX - 50) / levels - GAP)
    starts = [WIDTH - LAST - n * (width + GAP) for n in range(levels, 0, -1)]
    height = HEIGHT - LOWER
    return [*(Box(x, LOWER, width, height) for x in starts), Box(WIDTH - LAST, LOWER, LAST, height)]


def _sums(hierarchy: Hierarchy, beside: Box) -> Cells:
    """With its first numbers written out, where the levels leave room for three columns."""
    right, pooled = min(beside.x - 20, CARD - 12), hierarchy.stages[0].pooled
    written = int((right - 24) // WIDE)
    values = pooled[:, : written if written >= 3 else MOST_COLUMNS]
    width = WIDE if written >= 3 else MATRIX / values.shape[1]
    left, y = right - width * values.shape[1], beside.y + beside.height / 2
    return Cells.around(values, left, y, width, min(28, 136 / len(values)))


def _lower_frame(
    hierarchy: Hierarchy,
    z: Cells,
    s: Cells,
    sums: Cells,
    boxes: Sequence[Box],
    swatches: Sequence[Swatch],
) -> Markup:
    """What stays the same from epoch to epoch: titles, and lines for what is made from what."""
    middles = [sums.middle, *(box.x + box.width / 2 for box in boxes)]
    higher = (plural(len(stage.output), "cluster") for stage in hierarchy.stages[1:])
    titles = [
        "SᵀZ: {} × {}".format(*hierarchy.stages[0].pooled.shape),
        "SᵀAS: their edges",
        *higher,
        "1 vector",
    ]
    bend, end = TALL + 16, LOWER - 20
    path = "".join(
        f"M{start:.0f} {TALL}C{start:.0f} {bend} {x:.0f} {bend - 8} {x:.0f} {end}m-4 -5l4 5l4 -5"
        for start, x in (
            (z.middle, middles[0] - 10),
            (s.middle, middles[0] + 10),
            (s.middle, middles[1]),
        )
    )
    radius, cut = min(8, sums.height / 2), sums.values.size < hierarchy.stages[0].pooled.size
    return join(
        el("path", d=path, fill="none", stroke=INK, stroke_opacity=0.5, stroke_width=1.3),
        (label(x, LOWER - 9, t, 13, font_weight=650) for x, t in zip(middles, titles, strict=True)),
        label(sums.right + 9, (sums.top + sums.bottom) / 2, "…", 13) if cut else None,
        (disc(sums.left - 12, sums.y(n), radius, w, w.letter) for n, w in enumerate(swatches)),
    )
