"""Small multisets on number lines, where a collision is a stack; and GIN beside WL."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.expressiveness.methods import tied_pairs
from gnn_core.figures.graphs import Box, disc, draw_graph
from gnn_core.figures.markup import el, label, line, svg
from gnn_core.figures.theme import ACCENT, ALERT, Swatch, paint_swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices
from gnn_core.learning.injective import ELEMENTS, MULTISETS, STEPS_PER_FRAME, Injection
from gnn_core.words import number, plural, vector
from ui.views.elements import answer
from ui.views.film import Stop, by_stop, film, keys, place, transport

RESOLUTION = 0.1  # values closer than this count as a collision


def collisions(values: Floats) -> int:
    return sum(abs(a - b) < RESOLUTION for a, b in combinations(values.tolist(), 2))


def injection_film(injection: Injection, steps: int) -> Markup:
    """The three plain aggregators, and under them Φ(Σ f(x)) as it trains. It rests at `steps`."""
    counts = [STEPS_PER_FRAME * frame for frame in range(len(injection.learned))]
    stops = [Stop(f"Step {n}", 1.5 / (3 + n / 25), {"gin.steps": n}) for n in counts]
    at, raw = min(steps // STEPS_PER_FRAME, len(stops) - 1), injection.fixed["sum"]
    said = [*map(partial(injection_sentence, raw), injection.learned, counts)]
    boxes = {
        "max": Box(0, 0, 230, 164),
        "mean": Box(270, 0, 370, 164),
        "sum": Box(680, 0, 320, 164),
    }
    fixed = {how: injection.fixed[how] for how in boxes}
    plain = (_number_line(how, fixed[how][None], box, 0, (27, 14)) for how, box in boxes.items())
    learned = _number_line("Φ(Σ f(x))", injection.learned, Box(200, 0, 790, 132), at, (20, 25))
    described = "; ".join(f"{how} {_collisions_text(values)}" for how, values in fixed.items())
    return film(
        "injective",
        stops,
        transport(stops, "Training steps"),
        by_stop(said, at),
        svg(1000, 184, described, plain, class_="picture multisets"),
        svg(
            1000,
            152,
            "f and Φ, as they train",
            _codes(injection.f, at),
            learned,
            class_="picture multisets",
        ),
        at=at,
        autoplay=True,
    )


def _collisions_text(values: Floats) -> str:
    return plural(collisions(values), "collision")


def _moving(at: int, **tracks: list[Any]) -> dict[str, Any]:
    """Attributes for one frame or, with several, for all."""
    now = {name: track[at] for name, track in tracks.items() if name != "text"}
    return now | (keys(**tracks) if any(track[1:] for track in tracks.values()) else {})


def _codes(f: Floats, at: int) -> list[Markup]:
    """A bar for what f makes of each element."""
    parts, scale = [label(0, 9, "f(x)", 15, text_anchor="start", font_weight=700)], 78 / f.max()
    for row, (element, values) in enumerate(zip(ELEMENTS, f.T, strict=True)):
        y, texts = 54 + 30 * row, [f"f({element}) = {number(value)}" for value in values]
        bar = _moving(at, width=(scale * values.clip(min=0)).tolist())
        parts.append(label(0, y, texts[at], 13, text_anchor="start", **keys(text=texts)))
        parts.append(el("rect", x=84, y=y - 8, height=16, rx=3, fill=ACCENT, opacity=0.6, **bar))
    return parts


def _number_line(
    name: str, frames: Floats, box: Box, at: int, tile: tuple[int, int]
) -> list[Markup]:
    """`frames` is [frames, multisets], and `tile` a tile's width and height."""
    (width, height), floor, last = tile, box.y + box.height, round(frames[0].max())
    left = box.x + width / 2 + 6
    scale = (box.width - width - 12) / (last - 1)
    xs = left + scale * (frames.clip(0.85, last + 0.15) - 1)
    ys = floor - height * (np.array([_stack(frame, width) for frame in xs]) + 0.5) - 1
    crowded = (np.abs(frames[:, :, None] - frames[:, None]) < RESOLUTION).sum(axis=2) > 1
    counts = [*map(_collisions_text, frames)]
    count = el(
        "tspan",
        counts[at],
        dx=8,
        font_size=13,
        font_weight=400,
        class_="collisions",
        **_moving(at, text=counts),
    )
    parts = [
        line(box.x, floor, box.x + box.width, floor),
        label(box.x, 9, [name, " ", count], 15, text_anchor="start", font_weight=700),
        *(label(left + scale * n, floor + 10, n + 1, 11.5, opacity=0.7) for n in range(last)),
    ]
    shape = {"x": -width / 2, "y": 1 - height / 2, "width": width, "height": height - 1.5, "rx": 4}
    for n, bag in enumerate(MULTISETS):
        text, fills = "".join(map(str, bag)), [ALERT if c else ACCENT for c in crowded[:, n]]
        tips = [f"{{{', '.join(text)}}} → {number(value)}" for value in frames[:, n]]
        inside = (
            el("title", tips[at], **_moving(at, text=tips)),
            el("rect", **shape, opacity=0.32, **_moving(at, fill=fills)),
            label(0, 0, text, min(0.6 * width, height - 2.5)),
        )
        route = [*map(place, xs[:, n], ys[:, n])]
        parts.append(el("g", inside, data_is=text, **_moving(at, transform=route)))
    return parts


def _stack(xs: Floats, width: float) -> list[int]:
    """How high to put each tile so that none hides another."""
    heights: list[int] = []
    for x in xs:
        taken = {
            height for other, height in zip(xs, heights, strict=False) if abs(x - other) < width
        }
        heights.append(min(set(range(len(xs))) - taken))
    return heights


def injection_sentence(raw_sum: Floats, learned: Floats, steps: int) -> Markup:
    if not (left := collisions(learned)):
        done = el("b", f"all {len(learned)} multisets have a number of their own")
        return answer(f"After {steps} training steps, ", done, ": Φ(Σ f(x)) is injective on them.")
    if steps:
        return answer(
            f"After {steps} training steps, Φ(Σ f(x)) has ", el("b", plural(left, "collision")), "."
        )
    return answer(
        "Even a raw sum has ",
        el("b", plural(collisions(raw_sum), "collision")),
        ", such as {1, 3} and {2, 2}. Press Play to train f and Φ to remove them.",
    )


def gin_sentence(wl: Indices, gin: Indices, depth: int, eps: float) -> Markup:
    found, possible = (len(np.unique(groups)) for groups in (gin, wl))
    start = f"With {plural(depth, 'layer')} and ε = {number(eps)}, "
    if found == possible:
        return answer(start, el("b", "GIN matches WL"), f": both find {plural(found, 'group')}.")
    merged = plural(tied_pairs(gin) - tied_pairs(wl), "pair")
    short = el("b", f"GIN finds {found:,} of WL’s {possible:,} groups")
    return answer(start, short, f": it merges {merged} of nodes that WL separates.")


def two_colourings(graph: Graph, colourings: Mapping[str, Sequence[Swatch]]) -> Markup:
    parts = []
    for side, (title, swatches) in enumerate(colourings.items()):
        parts.append(label(190 + 390 * side, 10, title, 14, font_weight=700))
        parts.append(draw_graph(graph, Box(390 * side, 22, 380, 215), swatches))
    return svg(770, 240, " beside ".join(colourings), parts)


def edge_collision(totals: Floats, tied: bool) -> Markup:
    """What reaches Φ at each end of a red-blue edge."""
    parts = [
        line(345, 22, 425, 22),
        label(385, 52, "collision" if tied else "different", 13, font_weight=700),
    ]
    for side, paint in enumerate(("red", "blue")):
        other, x = ("blue", "red")[side], 345 + 80 * side
        parts.append(disc(x, 22, 15, paint_swatch(paint), paint[0]))
        text = f"(1 + ε)·{paint} + {other} = {vector(totals[side])}"
        parts.append(
            label(x + 26 * (2 * side - 1), 22, text, 14, text_anchor=("end", "start")[side])
        )
    return svg(
        770, 62, "The two ends of a red-blue edge " + ("collide" if tied else "differ"), parts
    )
