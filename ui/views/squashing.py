"""The experiment on over-squashing: each node's share of one node's vector, as colours and bars."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box
from gnn_core.figures.markup import el, join, label, line, stressed, svg
from gnn_core.figures.theme import ACCENT, GREY, INK, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.nn.squashing import SQUASHED
from gnn_core.words import number, plural, short_names, shorten
from ui.views.elements import answer
from ui.views.film import keys
from ui.views.labels import shades

MOST_BARS = 20
DECADES = 4  # that the bars and the colours span
WIDTH, HEIGHT, PLOT = 680, 300, Box(52, 42, 620, 214)
SENDER = "#d98200"
_shade = shades(np.array([0.0, 1.0]))


class Hearing(NamedTuple):
    """What one node hears, and perhaps what it heard before a change."""

    graph: Graph
    listener: int
    sender: int
    steps: Floats  # from each node to the listener
    shares: Floats  # [layers + 1, nodes]
    before: Floats | None = None
    change: str = ""  # as in "a virtual node"


def share_text(share: float, digits: int = 3) -> str:
    return f"{number(100 * share, digits)}%"


def _height(shares: Floats) -> Floats:
    """From 0 to 1, by the logarithm. Any share at all has a sliver."""
    return np.where(
        shares > 0, (1 + np.log10(shares.clip(min=1e-300)) / DECADES).clip(min=0.015), 0
    )


def share_swatches(shares: Floats, numbered: bool = False) -> list[Swatch]:
    """Darker for more. Squaring the height spreads the shades over the shares that count."""
    return [
        Swatch(_shade(height**2).fill, share_text(share, 2) * numbered) if share else GREY
        for share, height in zip(shares.tolist(), _height(shares).tolist(), strict=True)
    ]


def squashing_sentence(heard: Hearing, layers: int) -> Markup:
    graph, listener, sender, steps, shares, before, change = heard
    share, even, far = shares[layers, sender], 1 / graph.num_nodes, steps[sender]
    if share:
        words = "After {layers}, node {u} makes up *{share}* of node {v}’s vector"
        words += (
            ": *it is squashed*, to under a tenth of an even share."
            if share < SQUASHED * even
            else ". An even share is {even}."
        )
    elif np.isfinite(far):
        words = "After {layers}, *node {u} has not reached node {v}*: it is {far} away."
    else:
        words = "*No path leads from node {u} to node {v}*, so it has no share of its vector."
    was = share if before is None else before[layers, sender]
    if before is not None and (share or was):
        if np.isclose(share, was, rtol=1e-9, atol=0):
            words += " It is the same without {change}."
        else:
            words += " Without {change} it is {was}" + (
                ", so that *multiplies it by {factor}*." if share and was else "."
            )
    return answer(
        stressed(
            words,
            layers=plural(layers, "layer"),
            u=shorten(graph.names[sender], 30),
            v=shorten(graph.names[listener], 30),
            share=share_text(share),
            even=share_text(even, 2),
            far=plural(int(far), "edge") if np.isfinite(far) else "",
            change=change,
            was=share_text(was),
            factor=number(share / was) if was else "",
        )
    )


def barred(heard: Hearing) -> list[int]:
    """Nearest first. Of many nodes, the sender and an even sample."""
    order = np.argsort(heard.steps, kind="stable")
    if len(order) > MOST_BARS:
        sample = order[np.linspace(0, len(order) - 1, MOST_BARS - 1, dtype=int)]
        order = order[np.isin(order, [*sample, heard.sender])]
    return order.tolist()


def share_bars(heard: Hearing, at: int) -> Markup:
    graph, _, sender, steps, shares, before, change = heard
    nodes, floor = barred(heard), PLOT.y + PLOT.height
    room, names = PLOT.width / len(nodes), short_names(graph.names, 4 if len(nodes) > 12 else 7)
    half = min(0.38 * room, 24.0)
    sample = f" ({len(nodes)} of {graph.num_nodes} nodes)" * (len(nodes) < graph.num_nodes)
    heading = f"Each node’s share, on a log scale{sample}"
    parts = [label(PLOT.x, 10, heading, 14, text_anchor="start", font_weight=650)]
    for decade in range(DECADES + 1):
        y = PLOT.y + PLOT.height * decade / DECADES
        parts.append(line(PLOT.x, y, PLOT.x + PLOT.width, y, stroke_opacity=0.12))
        parts.append(label(PLOT.x - 7, y, share_text(0.1**decade), text_anchor="end", opacity=0.75))
    for place, node in enumerate(nodes):
        x, heights = (
            PLOT.x + room * (place + 0.5),
            (PLOT.height * _height(shares[:, node])).tolist(),
        )
        tops = [floor - height for height in heights]
        bar = {"x": x - half, "y": tops[at], "width": 2 * half, "height": heights[at], "rx": 2}
        fill = SENDER if node == sender else ACCENT
        column = [
            el("rect", **bar, fill=fill, **keys(y=tops, height=heights)),
            label(x, floor + 13, names[graph.names[node]], 12.5, font_weight=650),
            label(
                x, floor + 31, int(steps[node]) if np.isfinite(steps[node]) else "∞", opacity=0.75
            ),
        ]
        if before is not None:
            ys = (floor - PLOT.height * _height(before[:, node])).tolist()
            column.append(_mark(x, ys[at], half + 2, **keys(y1=ys, y2=ys)))
            # A label goes over the mark only where the mark would cross it.
            tops = [y if 0 < top - y < 18 else top for top, y in zip(tops, ys, strict=True)]
        if room > 44 or node == sender:
            texts = {k - 0.5: share_text(share) for k, share in enumerate(shares[:, node].tolist())}
            moving = keys(text=texts, y=[top - 5 for top in tops])
            column.append(label(x, tops[at] - 9, texts[at - 0.5], 11.5, **moving))
        parts.append(el("g", column, data_light={"graph": [graph.names[node]]}))
    for row, text in enumerate(("Node", "Away")):
        parts.append(
            label(PLOT.x - 7, floor + 13 + 18 * row, text, text_anchor="end", opacity=0.75)
        )
    if before is not None:
        key = label(WIDTH - 38, 10, f"Without {change}", 13, text_anchor="end")
        parts.append(join(key, _mark(WIDTH - 20, 10, 12)))
    return svg(WIDTH, HEIGHT, heading, parts)


def _mark(x: float, y: float, half: float, **more: object) -> Markup:
    return line(x - half, y, x + half, y, stroke=INK, stroke_opacity=0.9, stroke_width=2.5, **more)
