"""Curves over the epochs as SVG, light enough to redraw on every frame of training."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box
from gnn_core.figures.markup import el, join, label, line
from gnn_core.figures.scores import METRIC_NAMES
from gnn_core.figures.theme import ACCENT
from gnn_core.words import number

MOST_POINTS = 250
CURVE_STYLES: list[dict[str, Any]] = [
    {"stroke": ACCENT},
    {"stroke": "#d98200", "stroke_dasharray": "5 2"},
]


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers between two values.

    >>> ticks(0, 1), ticks(0, 200)
    ([0.0, 0.25, 0.5, 0.75, 1.0], [0.0, 50.0, 100.0, 150.0, 200.0])
    """
    power = 10.0 ** np.floor(np.log10((high - low) / most))
    step = next(power * n for n in (1, 2, 2.5, 5, 10, 20) if (high - low) / (power * n) < most)
    return (
        np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step + 0.0
    ).tolist()


def curve_plot(
    box: Box,
    title: str,
    curves: Mapping[str, Sequence[float | None]],
    epochs: int,
    now: int,
    levels: Mapping[str, float] | None = None,
    share: bool = False,
    stops: Sequence[int] = (),
    moving: Callable[..., dict[str, Any]] = lambda **tracks: {},
) -> Markup:
    """Curves over the epochs, with named levels across them. A `share` runs from 0 to 1.

    A marker is at the epoch `now`. `moving` gives the attributes that take it through `stops`.
    """
    known = levels or {}
    series = [np.array(curve, dtype=np.float64) for curve in curves.values()]
    highest = max([1e-9, *known.values(), *(np.nanmax(values, initial=0) for values in series)])
    top = 1.0 if share else 1.1 * highest
    left, right, floor, roof = (
        box.x + 34,
        box.x + box.width - 8,
        box.y + box.height - 18,
        box.y + 40,
    )

    def x_of(epoch: Any) -> Any:
        return left + (right - left) * epoch / epochs

    def y_of(value: Any) -> Any:
        return floor - (floor - roof) * value / top

    parts = [label(box.x, box.y + 8, title, 13, text_anchor="start", font_weight=650)]
    for tick in ticks(0, top):
        parts.append(line(left, y_of(tick), right, y_of(tick), stroke_opacity=0.12))
        parts.append(
            label(left - 4, y_of(tick), number(tick, 2), 10.5, text_anchor="end", opacity=0.75)
        )
    whole = [tick for tick in ticks(0, epochs) if tick.is_integer()]
    parts += [label(x_of(tick), floor + 10, number(tick), 10.5, opacity=0.75) for tick in whole]
    xs = [x_of(stop) for stop in stops]
    parts.append(
        line(x_of(now), floor, x_of(now), roof, stroke_opacity=0.5, **moving(x1=xs, x2=xs))
    )
    for index, (name, values, style) in enumerate(zip(curves, series, CURVE_STYLES, strict=False)):
        measured = np.flatnonzero(~np.isnan(values))
        spaced = measured[
            np.linspace(0, len(measured) - 1, min(MOST_POINTS, len(measured)), dtype=int)
        ]
        shown = np.union1d(spaced, [now, *stops, np.nan_to_num(values).argmax()])
        shown = shown[~np.isnan(values[shown])]
        points = " ".join(
            f"{x:.1f},{y:.1f}" for x, y in zip(x_of(shown), y_of(values[shown]), strict=True)
        )
        parts.append(
            el("polyline", points=points, fill="none", stroke_width=1.8, class_="curve", **style)
        )
        heights, radii = y_of(np.nan_to_num(values)).tolist(), (3 * ~np.isnan(values)).tolist()
        path = moving(cx=xs, cy=[heights[n] for n in stops], r=[radii[n] for n in stops])
        spot = {"cx": x_of(float(now)), "cy": heights[now], "r": radii[now]}
        parts.append(el("circle", **spot, fill=style["stroke"], **path))
        key = left + 82 * index
        parts.append(
            line(key, box.y + 24, key + 16, box.y + 24, stroke_opacity=1, stroke_width=2, **style)
        )
        parts.append(label(key + 20, box.y + 24, name, 11, text_anchor="start"))
    for index, (name, level) in enumerate(known.items()):
        parts.append(
            line(left, y_of(level), right, y_of(level), stroke_opacity=0.7, stroke_dasharray="2 3")
        )
        side = "start" if index else "end"
        y = y_of(level) + (
            8 if y_of(level) < roof + 10 or (index and y_of(level) < floor - 14) else -7
        )
        parts.append(label(left + 6 if index else right, y, name, 11, True, text_anchor=side))
    return join(parts)


def metric_plot(
    box: Box, metric: str, curves: Mapping[str, Sequence[float | None]], epochs: int, now: int
) -> Markup:
    share = metric not in ("loss", "rmse")
    return curve_plot(box, METRIC_NAMES[metric], curves, max(epochs, 1), now, share=share)
