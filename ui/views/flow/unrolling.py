"""The graph unrolls into one node's computation tree, with its arrows and aggregation boxes."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, label
from gnn_core.figures.theme import INK
from gnn_core.figures.tree_layout import Shown, lay_out
from ui.views.film import keys, place
from ui.views.flow.glyphs import TILE, aggregator_box, during, fading_in, node_badge
from ui.views.flow.routes import STAGE
from ui.views.flow.story import Story
from ui.views.tiles import ARROW, arrow_path, at, tile

GUTTER = 50  # for the layers' names
COLUMNS = 9


def unrolling(story: Story, spots: Sequence[complex]) -> Markup:
    """Each tree node sets off from its place in the graph, among `spots`, the root first."""
    rows = lay_out(story.tree, COLUMNS, fold=story.tree.num_leaves > COLUMNS)
    begins, gap = story.unrolled - 1, min(125.0, (STAGE.height - 68) / max(len(rows) - 1, 1))
    size = float(np.clip(gap / 85, 0.55, 1))
    top = (STAGE.height - gap * (len(rows) - 1)) / 2 + 2

    def ends(node: Shown) -> tuple[complex, complex]:
        to = complex(GUTTER + node.x * (STAGE.width - GUTTER), top + gap * len(node.path))
        drawn = story.places[node.tree.index]
        return spots[drawn] if drawn >= 0 else to, to

    def moving(node: Shown) -> tuple[float, float]:
        start = begins + 0.08 + 0.3 * len(node.path) / len(rows)
        return start, start + 0.4

    branches, nodes, marks = [], [], []
    for level, row in enumerate(rows):
        layer, y = story.depth - level, top + gap * level
        name = f"layer {layer}" if layer else "input"
        marks.append(label(2, y, name, 12.5, text_anchor="start", fill_opacity=0.75))
        for node in row:
            (origin, goal), (start, end) = ends(node), moving(node)
            route = {t: place(p.real, p.imag, size) for t, p in ((start, origin), (end, goal))}
            nodes.append(el("g", _face(story, node, layer, len(row)), **keys(transform=route)))
            foot = goal + 1j * size * TILE[1] / 2
            if node.shut:
                marks.append(label(foot.real, foot.imag + 9, "⋮", 12))
            if not node.children:
                continue
            gathering = foot + 1j * (size * 10 + min(17.0, gap * 0.13))
            symbol = el(
                "g", aggregator_box(story.aggregations(layer)), transform=f"scale({size:.2f})"
            )
            marks += [
                el("path", d=arrow_path(gathering, foot + 1j, 5 * size), **ARROW),
                at(gathering.real, gathering.imag, symbol),
            ]
            for child in node.children:
                below, head = ends(child)[1] - 1j * size * TILE[1] / 2, gathering + 11j * size
                head += np.clip((below - head).real / 8, -9, 9)  # so that the arrowheads part
                arrow = arrow_path(ends(child)[0], origin, 0), arrow_path(below, head, 5 * size)
                branches.append(
                    el("path", **ARROW, **keys(d=dict(zip(moving(child), arrow, strict=True))))
                )
    marked = el("g", marks, **fading_in(begins + 0.62, 0.15))
    tree = el("g", branches, marked, nodes[::-1], **keys(opacity={begins: 0, begins + 0.08: 1}))
    return el("g", tree, class_="unrolled", **during(begins + 0.01))


def _face(story: Story, node: Shown, layer: int, beside: int) -> list[Markup | None]:
    if node.more:
        return [label(0, 0, f"+{node.more:,}", 13, True, fill=INK)]
    index = node.tree.index
    return [
        tile(
            story.values[layer][index], story.scales[layer], *TILE, **story.value_of(layer, index)
        ),
        node_badge(story, [index, *node.others], 5 if beside > 4 else 10),
        label(TILE[0] / 2 - 2, TILE[1] / 2 + 2, f"×{node.times}", 12.5, True, font_weight=700)
        if node.others
        else None,
    ]
