"""What the experiments on depth and on homophily share: a chart, and nodes that change colour."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box
from gnn_core.figures.markup import el, join, label, line, stressed, svg
from gnn_core.figures.theme import ACCENT, INK, PAPER
from gnn_core.graph.columns import Floats
from gnn_core.learning.sweeps import Sweep
from gnn_core.words import percent, plural
from ui.views.elements import answer
from ui.views.film import keys

WIDTH, HEIGHT = 360, 370  # of each of the three pictures in a row
PLOT = Box(44, 52, 304, 274)
_STYLES: dict[str, dict[str, Any]] = {
    "GCN": {"stroke": "#d98200"},
    "MLP": {"stroke": "#8a8f9c", "stroke_dasharray": "6 4"},
}


def mean_score(sweep: Sweep, network: str, value: float) -> str:
    scores = sweep.scores(network, value)
    return percent(fmean(scores)) if scores else "no score"


def on_its_way(sweep: Sweep) -> Markup:
    words = "Training: *{done} of {total} runs* are done. The curves fill in as they finish."
    return answer(stressed(words, done=sweep.done, total=sweep.total))


def method(sweep: Sweep) -> str:
    """How the scores came about."""
    return (
        f"Each score is the mean of {plural(sweep.seeds, 'seed')}, on test nodes, at the best of "
        f"{sweep.epochs} epochs on validation. Bands run from the worst seed to the best. "
        + f"{plural(sweep.diverged, 'run')} diverged, and got no score. "
        * bool(sweep.diverged)
    )


def three(*pictures: Markup) -> Markup:
    return el("div", pictures, class_="three")


def title(texts: Sequence[str], at: int, y: float = 12) -> Markup:
    """It has a text for each stop."""
    track = {stop - 0.5: text for stop, text in enumerate(texts)}
    return label(WIDTH / 2, y, texts[at], 15, font_weight=650, **keys(text=track))


def dots(points: Floats, radius: float, fills: Sequence[Sequence[str]], at: int) -> Markup:
    """`fills` has the nodes' colours at each stop."""
    circles = (
        el(
            "circle",
            cx=x,
            cy=y,
            r=radius,
            fill=own[at],
            **(keys(fill=own) if len({*own}) > 1 else {}),
        )
        for (x, y), own in zip(points.tolist(), zip(*fills, strict=True), strict=True)
    )
    return el("g", circles, style=f"stroke:{PAPER}", stroke_width=0.8)


def strokes(points: Floats, edges: Any) -> str:
    """For a path's `d`."""
    spots = [f"{x:.0f} {y:.0f}" for x, y in points.tolist()]
    return "".join(f"M{spots[u]}L{spots[v]}" for u, v in edges.tolist())


def in_discs(
    groups: Sequence[Any], centres: Sequence[tuple[float, float]], radius: float
) -> Floats:
    """Each group's nodes, packed round its centre as a sunflower's seeds are."""
    points, which = np.zeros((len(groups), 2)), np.unique(groups, return_inverse=True)[1]
    for group, centre in enumerate(centres):
        rank = np.arange((which == group).sum()) + 0.5
        spots = radius * np.sqrt(rank / len(rank)) * np.exp(1j * np.pi * (3 - 5**0.5) * rank)
        points[which == group] = np.column_stack([spots.real, spots.imag]) + centre
    return points


def in_a_triangle(groups: Sequence[Any]) -> Floats:
    return in_discs(groups, [(180, 106), (90, 282), (270, 282)], 68)


def accuracy_chart(sweep: Sweep, axis: str, name: Callable[[float], str], at: int) -> Markup:
    """A curve for each network, and a marker that follows the film."""
    values, floor = np.array(sweep.values), PLOT.y + PLOT.height
    xs = (PLOT.x + PLOT.width * (values - values[0]) / np.ptp(values)).tolist()

    def y_of(score: float) -> float:
        return floor - PLOT.height * score

    parts = [label(WIDTH / 2, 12, "Accuracy on test nodes", 15, font_weight=650)]
    for tick in (0, 0.25, 0.5, 0.75, 1):
        parts.append(
            line(PLOT.x, y_of(tick), xs[-1], y_of(tick), stroke_opacity=0.12 if tick else 0.4)
        )
        parts.append(label(PLOT.x - 7, y_of(tick), percent(tick), text_anchor="end", opacity=0.75))
    parts += [
        label(x, floor + 13, name(v), 11.5, opacity=0.75) for x, v in zip(xs, values, strict=True)
    ]
    parts.append(label(PLOT.x + PLOT.width / 2, floor + 33, axis, 13, opacity=0.75))
    if sweep.finished:
        parts.append(line(xs[at], PLOT.y, xs[at], floor, stroke_opacity=0.6, **keys(x1=xs, x2=xs)))
    left = PLOT.x
    for network in sweep.networks:
        style = {"stroke_width": 2.5, **_STYLES.get(network, {"stroke": ACCENT})}
        scores = (sweep.scores(network, value) for value in sweep.values)
        known = [(x, each) for x, each in zip(xs, scores, strict=True) if each]
        low, mean, high = (
            [f"{x:.1f},{y_of(how(each)):.1f}" for x, each in known] for how in (min, fmean, max)
        )
        parts += [
            el("polygon", points=" ".join(low + high[::-1]), fill=style["stroke"], opacity=0.13),
            el("polyline", points=" ".join(mean), fill="none", stroke_linejoin="round", **style),
            join(
                el("circle", cx=x, cy=y_of(fmean(s)), r=3, fill=style["stroke"]) for x, s in known
            ),
            line(left, 36, left + 18, 36, stroke_opacity=1, **style),
            label(left + 23, 36, network, 13, text_anchor="start", fill=INK),
        ]
        left += 46 + 8 * len(network)
    return svg(WIDTH, HEIGHT, f"Test accuracy of each network against: {axis}", parts)
