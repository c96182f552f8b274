"""A verdict's outcome, and the two neighbourhoods that show why."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from gnn_core.expressiveness.verdicts import Verdict
from gnn_core.figures.graphs import disc
from gnn_core.figures.markup import el, label, line, svg
from gnn_core.figures.theme import ClassColours, Swatch
from gnn_core.words import short_names, shorten

MOST_NEIGHBOURS = 6
MARKS = {True: "≠", False: "=", None: "?"}


def outcome(separable: bool | None, text: str) -> Markup:
    style = {True: "apart", False: "tied", None: "maybe"}[separable]
    mark = el("span", MARKS[separable], aria_hidden="true")
    return el("span", mark, " ", text, class_=f"outcome {style}")


def verdict_outcome(verdict: Verdict, brief: bool = False) -> Markup:
    if not verdict.separable and verdict.refinement.rule.basis == "trials":
        return outcome(None, "not in these trials")
    if not verdict.separable:
        return outcome(verdict.separable, "undecided" if verdict.separable is None else "never")
    if not verdict.round:
        return outcome(True, "yes, input" if brief else "yes, from the input")
    if verdict.round != verdict.earliest:
        return outcome(True, f"yes, by layer {verdict.round}")
    return outcome(True, f"yes, {'' if brief else 'from '}layer {verdict.round}")


def focus_swatches(verdict: Verdict) -> Callable[[int], Swatch]:
    """Each node's colour in the round that the verdict's reason speaks of."""
    focus = verdict.focus
    refinement, round = (focus.refinement, focus.round) if focus else (verdict.refinement, 0)
    return partial(ClassColours(refinement).at, round)


def only_counts_differ(verdict: Verdict) -> bool:
    """Two graphs can differ in how many nodes of a kind they have, and in no neighbourhood."""
    if (focus := verdict.focus) is None or not focus.finding.endswith("differ"):
        return False
    u, v = focus.refinement.after(focus.round + (focus.finding != "inputs differ"))[
        list(focus.nodes)
    ]
    return bool(u == v)


def focus_picture(verdict: Verdict, swatch: Callable[[int], Swatch]) -> Markup | None:
    """Two nodes over their neighbours."""
    if verdict.focus is None or only_counts_differ(verdict):
        return None
    refinement, neighbours, parts = verdict.refinement, verdict.refinement.neighbours, []
    names = [name for graph in refinement.graphs for name in graph.names]
    short = short_names((names[index] for index in verdict.focus.nodes), 5)
    for side, index in enumerate(
        sorted(verdict.focus.nodes) if len(refinement.graphs) > 1 else verdict.focus.nodes
    ):
        middle = 66.0 + 150 * side
        edges = map(neighbours.edge_text, neighbours.kinds_at(index))
        parts += _fan(middle, Counter(zip(map(swatch, neighbours.of(index)), edges, strict=True)))
        parts.append(disc(middle, 17, 13, swatch(index), short[names[index]]))
    parts.append(label(141, 40, MARKS[verdict.separable], 20, opacity=0.7))
    return svg(282, 88, "The two nodes, each over its neighbours", parts)


def _fan(middle: float, senders: Counter[tuple[Swatch, str]]) -> list[Markup]:
    if senders.total() <= MOST_NEIGHBOURS:
        items = [
            (each, 1) for each in sorted(senders.elements(), key=lambda s: (s[0].letter, s[1]))
        ]
    else:
        items = sorted(senders.items(), key=lambda item: (-item[1], item[0][0].letter))
    hidden = sum(times for _, times in items[MOST_NEIGHBOURS - 1 :]) * (
        len(items) > MOST_NEIGHBOURS
    )
    items = items[: MOST_NEIGHBOURS - 1] if hidden else items
    count, parts = len(items) + bool(hidden), []
    xs = [middle + (n - (count - 1) / 2) * min(30, 128 / max(count, 1)) for n in range(count)]
    for x, ((swatch, edge), times) in zip(xs, items, strict=False):
        parts += [line(middle, 17, x, 60), disc(x, 60, 10, swatch, swatch.letter)]
        under = " ".join(
            filter(None, [shorten(edge, 6 - 3 * (times > 1)), f"×{times}" * (times > 1)])
        )
        parts += [label(x, 80, under, 9 if edge else 10.5)] * bool(under)
    return parts + [label(x, 60, f"+{hidden}", 10.5) for x in xs[len(items) :]]
