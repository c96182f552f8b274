"""A computation tree as SVG, with the network's value at each of its nodes."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.expressiveness.trees import Tree
from gnn_core.figures.markup import el, join, label, svg
from gnn_core.figures.theme import ACCENT, ALERT, INK, PAPER, ClassColours, heat, ink_on
from gnn_core.figures.tree_layout import Shown, lay_out
from gnn_core.graph.columns import Floats
from gnn_core.graph.layout import MAX_DRAWN_NODES
from gnn_core.words import listing, number, plural, short_names, shorten, vector

GUTTER = 42  # for the layers' names
COLUMN = 41
MOST_NUMBERS = 4  # a longer vector is drawn as a strip of colour
LINE = 12.5

Shortened = Callable[[int], dict[str, str]]  # the names, in at most this many characters


def tree_picture(
    tree: Tree,
    colours: ClassColours,
    values: Sequence[Floats] | None = None,
    *,
    width: int = 380,
    height: int = 260,
    fold: bool = True,
    opened: Sequence[Tree] = (),
    marked: Sequence[Tree] = (),
    attributes: Callable[[Shown], dict[str, Any]] = lambda node: {},
    role: str = "img",
) -> Markup:
    """`values[k]` holds every node's vector after layer k. `height` is a wish, not a limit.

    `attributes` gives each node's element more.
    """
    rows = lay_out(tree, (width - GUTTER) // COLUMN, fold, opened, marked)
    radius = 13.0 if values is not None or len(rows) > 4 else 17.0
    below = [_value_height(values, row[0].tree.depth) for row in rows]
    spare = height - sum(below) - len(rows) * 2 * radius - 24
    gap = float(
        np.clip(
            spare / max(len(rows) - 1, 1), 24 if tree.forest.neighbours.kinds is None else 36, 90
        )
    )
    # Distinct from the names on the canvas too, and so from those in a tree beside this one.
    names = [name for row in rows for node in row for name in node.names[:1]]
    short = cache(partial(short_names, [*names, *tree.forest.graph.names[:MAX_DRAWN_NODES]]))
    shapes, on_edges, nodes, y = [], [], [], radius + 12
    for row, under in zip(rows, below, strict=True):
        depth = row[0].tree.depth
        shapes.append(
            label(
                0, y, f"layer {depth}" if depth else "input", 11.5, text_anchor="start", opacity=0.7
            )
        )
        # Branches fork below the marks of shut subtrees, so as not to run through them.
        foot, stem = y + radius + under, 12 * any(node.shut for node in row)
        xs = [_x(node, width) for node in row]
        # A name may be as wide as the distance to the nearest node in its row.
        gaps = np.diff([2 * GUTTER - xs[0], *xs, 2 * width - xs[-1]])
        for node, x, room in zip(row, xs, np.minimum(gaps[1:], gaps[:-1]).tolist(), strict=True):
            for child in node.children:
                to, bottom = _x(child, width), foot + stem + gap
                shapes.append(_branch(x, foot, stem, to, bottom, child.to_marked))
                if not child.more and (text := _edge_value(node.tree, child.tree)):
                    along = min(0.5, 15 / gap)  # near the child, where branches are furthest apart
                    spot = to + (x - to) * along, bottom - gap * along
                    on_edges.append(_edge_label(*spot, text))
            parts = [_stub(node, x, y)]
            if not node.more:
                is_last = [len(node.path) + 1 == len(path) for path in (opened, marked)]
                rings = node.to_opened and is_last[0], node.to_marked and is_last[1]
                parts = [_node(node, x, y, radius, room, colours, short, *rings)]
                if values is not None:
                    parts.append(_value(values[depth], node.tree.index, x, y + radius + 4, room))
                if node.shut:
                    parts.append(_shut(x, foot))
            nodes.append(_with_tip(node, parts, values, attributes(node)))
        y = foot + stem + gap + radius
    bottom = y - gap - radius + 6
    description = f"The depth-{tree.depth} tree of node {tree.node}, with {_leaves(tree)}"
    return svg(
        width, bottom, description, shapes, on_edges, nodes, role=role, class_="picture tree"
    )


def _edge_value(parent: Tree, child: Tree) -> str:
    neighbours = parent.forest.neighbours
    return neighbours.edge_text(neighbours.kinds_at(parent.index)[parent.senders == child.index][0])


def _edge_label(x: float, y: float, text: str) -> Markup:
    return label(x, y, shorten(text, 8), 10, True, font_style="italic", class_="edge-value")


def _leaves(tree: Tree) -> str:
    return plural(tree.num_leaves, "leaf", "leaves")


def _x(node: Shown, width: int) -> float:
    return GUTTER + node.x * (width - GUTTER)


def _branch(x: float, top: float, stem: float, to: float, bottom: float, marked: bool) -> Markup:
    path = f"M{x:.1f} {top:.1f}v{stem}L{to:.1f} {bottom:.1f}"
    if marked:
        return el("path", d=path, fill="none", stroke=ALERT, stroke_width=2)
    return el("path", d=path, fill="none", stroke="#9aa0ae", stroke_width=1.2)


def _with_tip(
    node: Shown,
    parts: list[Markup],
    values: Sequence[Floats] | None,
    attributes: dict[str, Any],
) -> Markup:
    tree = node.tree
    if node.more:
        tip = f"{node.more:,} more neighbours"
    else:
        tip = f"Each of nodes {listing(node.names)}" if node.others else f"Node {tree.node}"
        tip += "" if values is None else f" = {vector(values[tree.depth][tree.index], 16)}"
        tip += f"; {_leaves(tree)} below" if node.shut else ""
    return el("g", el("title", tip), parts, class_="tree-node", **attributes)


def _node(
    node: Shown,
    x: float,
    y: float,
    radius: float,
    room: float,
    colours: ClassColours,
    short: Shortened,
    opened: bool,
    marked: bool,
) -> Markup:
    swatch = colours.shared(node.tree.depth, [node.tree.index, *node.others])
    size = 0.92 * radius
    name = _name(node.names, int(np.clip((room - 12) / (0.55 * size), 3, 16)), short)
    half = max(radius, 0.27 * size * _length(name) + 6)
    corner = min(half, max(radius, room / 2 - 10))  # for marks, clear of the next node's

    def outline(grow: float, **style: Any) -> Markup:
        w, h = half + grow, radius + grow
        return el("rect", x=x - w, y=y - h, width=2 * w, height=2 * h, rx=h, **style)

    parts = [
        outline(5.5, fill=ACCENT, fill_opacity=0.35) if opened else None,
        outline(4, fill="none", stroke=ALERT, stroke_width=2.5, class_="mark") if marked else None,
        outline(0, fill=swatch.fill),
        label(x, y, name, size, fill=ink_on(swatch.fill), font_weight=600),
        label(x - corner - 2 - 3 * (opened or marked), y - radius, swatch.letter, 9.5, True)
        if swatch.letter
        else None,
    ]
    if node.times > 1:
        parts.append(
            label(x + corner + 2, y - radius - 3, f"×{node.times}", 12, True, font_weight=700)
        )
    return join(parts)


def _name(names: Sequence[str], most: int, short: Shortened) -> str:
    """A fold names its nodes as far as they fit: "1 ×3" would read as node 1 three times.

    >>> folds = ["1", "2", "4"], ["10", "20", "40"], ["Valjean"]
    >>> [_name(names, 4, partial(short_names, names)) for names in folds]
    ['1,2,4', '10,…', 'Val…']
    """
    if len(names) == 1:
        return short(most)[names[0]]
    for kept in range(min(len(names), most), 0, -1):
        text = ",".join([*names[:kept], *["…"] * (kept < len(names))])
        if _length(text) <= most:
            return text
    return short(max(most - 2, 2))[names[0]] + ",…"


def _length(text: str) -> float:
    return len(text) - text.count(",") / 2  # a comma is narrow


def _stub(node: Shown, x: float, y: float) -> Markup:
    style = {"style": f"fill:{PAPER}", "stroke": INK, "stroke_opacity": 0.5}
    box = el(
        "rect", x=x - 18, y=y - 11, width=36, height=22, rx=11, stroke_dasharray="3 2", **style
    )
    return join(box, label(x, y, f"+{node.more}", 11))


def _shut(x: float, y: float) -> Markup:
    return el("path", d=f"M{x:.1f} {y + 1:.1f}l6 9h-12z", fill=INK, fill_opacity=0.22)


def _value_height(values: Sequence[Floats] | None, depth: int) -> float:
    if values is None:
        return 0
    width = values[depth].shape[1]
    return 7 + LINE * (width if width <= MOST_NUMBERS else 1)


def _value(layer: Floats, index: int, x: float, top: float, room: float) -> Markup:
    row = layer[index].tolist()
    if len(row) > MOST_NUMBERS:
        # Of a long input, show the stretch that holds its largest entry.
        start = int(np.abs(row).argmax()) // 16 * 16
        row = row[start : start + 16]
        cell, largest = 34 / len(row), max(map(abs, row))
        cells = [
            el(
                "rect",
                x=x - 17 + n * cell,
                y=top + 1,
                width=cell,
                height=10,
                fill=fill,
                opacity=alpha,
            )
            for n, (fill, alpha) in enumerate(heat(value, largest) for value in row)
        ]
        frame = {"fill": "none", "stroke": INK, "stroke_opacity": 0.3}
        return join(cells, el("rect", x=x - 17, y=top + 1, width=34, height=10, **frame))
    size = 12.5 if len(row) == 1 else 11
    texts = [number(value) for value in row]
    if len(row) == 1 and len(texts[0]) * 7 + 14 < room:
        texts = [f"= {texts[0]}"]  # so that a value is not taken for a name
    size = min(size, max((room - 2) / (0.52 * max(map(len, texts))), 8))
    return join(
        label(x, top + LINE * (n + 0.5), text, size, class_="value") for n, text in enumerate(texts)
    )
