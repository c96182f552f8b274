"""Pooling a handful of numbers, as a film: at once, and then in stages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import disc
from gnn_core.figures.hierarchy import result_box
from gnn_core.figures.markup import el, join, label, line, stressed, svg
from gnn_core.figures.tables import row_of
from gnn_core.figures.theme import ACCENT, GREY, Swatch, series
from gnn_core.nn.parting import Match, parting
from gnn_core.nn.pooling import Hierarchy
from gnn_core.nn.spec import ACTIVATIONS, ActivationKind
from gnn_core.words import number
from ui.views.elements import answer
from ui.views.film import Stop, by_stop, film, keys, place, transport
from ui.views.gathering import GATHERED, arriving, passing
from ui.views.parting import written

LEFT, ROOM = 110.0, 410.0
FLAT, START, POOLED, ACTIVE, END = 22, 108, 194, 268, 350  # the rows' heights
ZOOM = 1.3  # of the numbers, over those in a graph's nodes

Point = tuple[float, float]


def example_film(pair: Sequence[Hierarchy], activation: ActivationKind) -> Markup:
    found, how = parting(*pair), pair[0].stages[0].aggregator
    names = ["The values", f"Flat {how}", f"Cluster {how}", ACTIVATIONS[activation], f"Final {how}"]
    if activation == "none":
        names[3], applied = "No activation", "With no activation, each result goes on as it is."
    else:
        applied = f"Each cluster’s result passes through *{names[3]}*."
    flat = _outcome(f"A flat {how}", found.flat[how])
    sentences = [
        "Each circle is a node’s value, and each graph must become one number.",
        flat,
        stressed(f"In stages, the {how} is first taken *inside each cluster*."),
        stressed(applied),
        join(flat, " ", _outcome("Pooling in stages", found.final)),
    ]
    # The results have the sentences' digits.
    sides = zip("AB", pair, written(found.flat[how]), written(found.final), strict=True)
    pictures = (
        _picture([f"Values {side}", *names[1:]], hierarchy, at_once, in_stages)
        for side, hierarchy, at_once, in_stages in sides
    )
    stops, last = [Stop(name, 1.6) for name in names], len(names) - 1
    parts = transport(stops, "Stage"), by_stop([*map(answer, sentences)], last)
    return film("example", stops, parts, row_of(pictures, kind="even"), at=last, autoplay=True)


def _outcome(subject: str, values: Match) -> Markup:
    first, second = written(values)
    if values.differ:
        return stressed(f"{subject} gives {first} and {second}, and *tells them apart*.")
    return stressed(f"{subject} gives {first} for both, and *cannot tell them apart*.")


def _picture(captions: Sequence[str], hierarchy: Hierarchy, flat: str, final: str) -> Markup:
    """The values in the middle, pooled at once above and in two stages below."""
    stage, middle = hierarchy.stages[0], LEFT + ROOM / 2
    count, homes = len(stage.input), stage.membership.tolist()
    step = min(76, ROOM / count)
    xs, radius = middle + step * (np.arange(count) - (count - 1) / 2), min(21, step / 2 - 0.5)
    centres = [float(xs[stage.membership == home].mean()) for home in range(len(stage.output))]
    clusters = [*range(len(centres))]

    def row(values: Any, places: Sequence[float], y: float, owners: list[int]) -> list[_Value]:
        return [
            _Value((x, y), series(owner), number(value), radius)
            for value, x, owner in zip(values[:, 0], places, owners, strict=True)
        ]

    start = row(stage.input, xs.tolist(), START, homes)
    pooled = row(stage.pooled, centres, POOLED, clusters)
    active = row(stage.output, centres, ACTIVE, clusters)
    # For each stop: what sets off, where each goes, and what they make there.
    moves = [
        (start, [(middle, FLAT)] * count, result_box(middle, FLAT, flat, "flat", GREY.fill)),
        (start, [pooled[home].at for home in homes], join(each.draw() for each in pooled)),
        (pooled, [each.at for each in active], join(each.draw() for each in active)),
        (
            active,
            [(middle, END)] * len(active),
            result_box(middle, END, final, "hierarchical", ACCENT),
        ),
    ]
    lines, made, moving = [], [each.draw() for each in start], []
    for stop, (values, ends, result) in enumerate(moves, start=1):
        routes, dashes = [*zip(values, ends, strict=True)], "3 3" if stop == 1 else None
        lines.append(
            arriving(stop - 0.7, (line(*v.at, *end, stroke_dasharray=dashes) for v, end in routes))
        )
        made.append(arriving(stop, result, faint=0))
        moving.append(passing(stop - 1, (value.going(stop - 1, end) for value, end in routes)))
    gutter = (
        label(0, y, text, 14, text_anchor="start", font_weight=700 if y == START else None)
        for y, text in zip((START, FLAT, POOLED, ACTIVE, END), captions, strict=True)
    )
    said = f"{captions[0]}: flat gives {flat}, hierarchical {final}"
    return svg(LEFT + ROOM + 30, END + 22, said, lines, gutter, moving, made)


class _Value(NamedTuple):
    at: Point
    swatch: Swatch
    text: str
    radius: float

    def draw(self) -> Markup:
        return el("g", self._disc(), transform=place(*self.at, ZOOM))

    def _disc(self) -> Markup:
        return disc(0, 0, self.radius / ZOOM, self.swatch, self.text)

    def going(self, start: int, end: Point) -> Markup:
        route = {start: place(*self.at, ZOOM), start + GATHERED: place(*end, ZOOM)}
        return el("g", self._disc(), **keys(transform=route))
