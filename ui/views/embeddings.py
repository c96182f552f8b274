"""Embeddings in words, and as charts: points in space, the vectors, and their distances."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from gnn_core.figures.markup import el
from gnn_core.figures.theme import ACCENT, NEGATIVE, POSITIVE, ClassColours, Swatch
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.indexing import group_indices
from gnn_core.nn.gnn import Run
from gnn_core.nn.spec import ModelSpec
from gnn_core.words import (
    digits_apart,
    listing,
    number,
    percent,
    plural,
    short_names,
    shorten,
    vector,
)
from ui.views.charts import chart, plain_text
from ui.views.classes import few_names, node_chip
from ui.views.elements import answer

MOST_POINTS = 2000
MOST_DIMENSIONS = 64
MOST_PRINTED_CELLS = 200
MOST_HOVERED = 6
MOST_NAMED = 8
_CLEAR = "rgba(150,155,170,0.08)"


class Group(NamedTuple):
    """Nodes with one embedding, drawn as one point."""

    indices: list[int]
    names: list[str]
    swatch: Swatch
    selected: bool


def point_groups(colours: ClassColours, depth: int, ties: Indices, node: int) -> list[Group]:
    """The selected node's group, and as many others as a chart can hold."""
    names, groups = colours.refinement.graphs[0].names, group_indices(ties.tolist())
    groups.sort(key=lambda indices: ties[indices[0]] == ties[node])  # the last is drawn on top
    return [
        Group(indices, [names[p] for p in indices], colours.at(depth, indices[0]), node in indices)
        for indices in groups[-MOST_POINTS:]
    ]


def ties_sentence(
    colours: ClassColours, spec: ModelSpec, depth: int, ties: Indices, node: int
) -> Markup:
    names, distinct = colours.refinement.graphs[0].names, int(ties.max()) + 1
    twins = [shorten(names[p], 24) for p in np.flatnonzero(ties == ties[node]) if p != node]
    start = f"After layer {depth}" if depth else "At the input"
    if len(names) == 1:
        return answer(f"{start}, the only node is at one point. Draw more to compare them.")
    if distinct == 1:
        stuck = "Paint a node, or try other input features or another network."
        why = stuck if depth == spec.depth else "Step on to the next layer."
        return answer(
            f"{start}, ", el("b", f"all {len(names):,} nodes have the same vector"), f". {why}"
        )
    subject = ["Node ", node_chip(colours, depth, node)]
    where = f" shares its vector with {listing(twins, 5)}." if twins else " has one to itself."
    possible = len(np.unique(colours.refinement.after(depth)))
    merged = depth and spec.kind.has_weights and distinct < possible
    lost = f" Other weights might give up to {possible:,}." if merged else ""
    count = el("b", plural(distinct, "different vector"))
    return answer(f"{start}, {len(names):,} nodes have ", count, f".{lost} ", subject, where)


def projection_remark(kept: float, width: int, left_out: bool) -> str:
    remark = f"The picture keeps {percent(kept)} of the variance in {plural(width, 'dimension')}."
    return remark + f" It shows {MOST_POINTS:,} of the points." * left_out


def dimension_names(run: Run, depth: int) -> list[str]:
    if depth == 0 or not run.spec.kind.has_weights:
        return run.encoding.dimensions[:MOST_DIMENSIONS]
    return [_coordinate(index) for index in range(min(run.spec.width, MOST_DIMENSIONS))]


def _coordinate(index: int) -> str:
    """As the CSV names its column."""
    return f"h[{index}]"


def hover_vectors(h: Floats, new_line: str) -> list[str]:
    """Each row whole or, if it is long, where it lies furthest from the others."""
    shown = np.sort(np.argsort(-np.abs(h - h.mean(axis=0)), axis=1)[:, :MOST_HOVERED], axis=1)
    rows = np.take_along_axis(h, shown, axis=1).tolist()
    digits = digits_apart(rows[-MOST_PRINTED_CELLS:])
    if h.shape[1] <= MOST_HOVERED:
        return [vector(row, MOST_HOVERED, digits) for row in rows]
    return [
        new_line.join(
            f"{_coordinate(at)} = {number(v, digits)}" for at, v in zip(*row, strict=True)
        )
        + f"{new_line}…"
        for row in zip(shown.tolist(), rows, strict=True)
    ]


def space_chart(points: Floats, h: Floats, groups: Sequence[Group], height: int) -> go.Figure:
    firsts = [group.indices[0] for group in groups]
    spots = points[firsts]
    base = 26 if len(groups) <= 12 else 17 if len(groups) <= 60 else 9
    sizes = [(base + 5 * np.log2(len(g.indices))) * (1.1 if g.selected else 0.7) for g in groups]
    tips = [
        f"{plain_text(listing(group.names, 8))}<br>{numbers}"
        for group, numbers in zip(groups, hover_vectors(h[firsts], "<br>"), strict=True)
    ]
    few = len(groups) <= MOST_NAMED  # it can be turned, so no place is sure to have room
    fills = [group.swatch.fill for group in groups]
    x, y, z = spots.T
    cloud = go.Scatter3d(
        x=x, y=y, z=z, mode="markers+text",
        text=[plain_text(few_names(g.names, 4)) * (few or g.selected) for g in groups],
        marker={"color": fills, "size": np.array(sizes), "opacity": 1, "line": {"width": 0}},
        customdata=[group.names[0] for group in groups],  # a click selects this node
        hovertext=tips, hoverinfo="text",
    )  # fmt: skip
    reach = float(np.abs(spots - (middle := (spots.max(0) + spots.min(0)) / 2)).max()) or 1.0
    scene: dict[str, Any] = {
        f"{name}axis": {"range": [m - 1.2 * reach, m + 1.2 * reach], "title": {"text": ""}}
        for name, m in zip("xyz", middle, strict=True)
    }
    for axis in scene.values():
        axis.update(gridcolor="#9aa0ae", zeroline=False, nticks=5, showticklabels=False)
    camera = {"eye": {"x": 1.15, "y": 1.15, "z": 0.75}}
    scene |= {"aspectmode": "cube", "uirevision": "keep the camera", "camera": camera}
    return chart([cloud], height, scene=scene)


def vectors_chart(
    h: Floats, names: Sequence[str], dimensions: Sequence[str], selected: int, height: int
) -> go.Figure:
    largest = float(np.abs(h).max()) or 1.0
    scale = [[0, NEGATIVE], [0.5, _CLEAR], [1, POSITIVE]]
    return _heat_map(h, names, dimensions, selected, height, scale, -largest, largest)


def distances_chart(
    distances: Floats, names: Sequence[str], selected: int, height: int
) -> go.Figure:
    scale = [[0, _CLEAR], [1e-9, "rgba(100,112,224,0.2)"], [1, ACCENT]]
    largest = float(distances.max()) or 1.0
    return _heat_map(distances, names, names, selected, height, scale, 0, largest)


def _heat_map(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    selected: int,
    height: int,
    scale: list[Any],
    low: float,
    high: float,
) -> go.Figure:
    printed = {}
    if values.size <= MOST_PRINTED_CELLS and len(rows) <= 22:
        digits = digits_apart(values.tolist())
        texts = [[number(value, digits) for value in row] for row in values]
        printed = {"text": texts, "texttemplate": "%{text}"}
    cells = go.Heatmap(
        z=values, x=_distinct(columns), y=_distinct(rows), colorscale=scale, zmin=low, zmax=high,
        xgap=int(len(columns) <= 40), ygap=int(len(rows) <= 40),
        hovertemplate="%{y}, %{x}: %{z:.10~g}<extra></extra>",
        colorbar={"thickness": 10, "outlinewidth": 0},
        meta={"rows": list(rows)},  # a click selects the row's node
        **printed,
    )  # fmt: skip
    frame = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": ACCENT}}
    axis = {"type": "category", "showgrid": False, "ticks": ""}
    return chart(
        [cells],
        min(height, 70 + 44 * len(rows)),
        xaxis={**axis, "side": "top"},
        yaxis={**axis, "autorange": "reversed"},
        shapes=[{**frame, "y0": selected - 0.5, "y1": selected + 0.5}],
    )


def _distinct(names: Sequence[str]) -> list[str]:
    """Short labels that still differ, because Plotly merges categories with one label."""
    seen: dict[str, int] = {}
    labels = []
    for short in map(short_names(names, 18).__getitem__, names):
        seen[short] = seen.get(short, -1) + 1
        labels.append(plain_text(short) + "\u200b" * seen[short])
    return labels
