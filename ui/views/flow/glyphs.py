"""The small shapes that the film's scenes share."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from gnn_core.figures.markup import el, join, label
from gnn_core.figures.theme import ACCENT, PAPER, ink_on
from gnn_core.nn.trace import Aggregation
from ui.views.film import keys
from ui.views.flow.story import Story
from ui.views.tiles import at

TILE = 46, 32  # a node's value


def during(start: float, end: float | None = None) -> dict[str, Any]:
    """Attributes for an element that is there only between these positions."""
    return keys(shown={start - 1: False, start: True} | ({} if end is None else {end: False}))


def fading_in(start: float, over: float = 0.2) -> dict[str, Any]:
    return keys(opacity={start: 0, start + over: 1}, shown={start - 1: False, start: True})


def halo(width: float) -> Markup:
    """Around a tile that is the selected node's, or is on its way there."""
    across, down = (side + float(width) for side in TILE)
    frame = {"x": -across / 2, "y": -down / 2, "width": across, "height": down, "rx": 6}
    return el("rect", **frame, fill="none", stroke=ACCENT, stroke_width=width)


def name_chip(
    story: Story, nodes: Sequence[int], most: int = 10, leftwards: bool = False
) -> Markup:
    """A node's name, in its colour on the canvas."""
    fill = story.swatch_of(nodes).fill
    text = story.name(nodes[0], most) + ",…" * (len(nodes) > 1)
    half = max(9.5, 3.1 * len(text) + 4)
    x = (9.5 - half) * (1 if leftwards else -1)
    shape = {"x": x - half, "y": -9.5, "width": 2 * half, "height": 19, "rx": 9.5}
    return join(
        el("rect", **shape, fill=fill, style=f"stroke:{PAPER};stroke-width:1.5"),
        label(x, 0, text, 11.5, fill=ink_on(fill), font_weight=600),
    )


def node_badge(story: Story, nodes: Sequence[int], most: int = 10) -> Markup:
    """On the corner of the node's tile."""
    return at(-TILE[0] / 2 + 1, -TILE[1] / 2 - 3, name_chip(story, nodes, most))


def aggregator_symbol(steps: Sequence[Aggregation]) -> str:
    names = {"Σ" if step.aggregator == "sum" else step.aggregator for step in steps}
    return names.pop() if len(names) == 1 else "aggregate"


def aggregator_box(steps: Sequence[Aggregation]) -> Markup:
    text = aggregator_symbol(steps)
    half = max(11.0, 3.3 * len(text) + 5)
    box = el(
        "rect", x=-half, y=-9.5, width=2 * half, height=19, rx=4, fill="#4350c8", stroke=ACCENT
    )
    return el("g", box, label(0, 0, text, 12.5, fill="#fff", font_weight=700), class_="aggregator")
