"""Two multisets to build by clicking, each aggregator's result, and their combination's."""

from collections.abc import Sequence
from fractions import Fraction

from markupsafe import Markup

from gnn_core.expressiveness.fooling import Combination
from gnn_core.expressiveness.multiset_pairs import MultisetVerdict, as_float
from gnn_core.figures.markup import el, label, line, note, stressed, svg
from gnn_core.figures.tables import card, chip, row_of
from gnn_core.figures.theme import PAINT_COLOURS, paint_swatch, series
from gnn_core.figures.verdicts import outcome
from gnn_core.words import listing, number, numbers_apart
from ui.views.elements import answer, setting
from ui.views.verdicts import verdict_card
from ui.work.view import MAX_COPIES

MULTISET_PAINTS = ("red", "blue", "green")


def multiset_builder(multisets: Sequence[Sequence[int]]) -> Markup:
    def button(side: int, kind: int, step: int) -> Markup:
        counts = [list(counts) for counts in multisets]
        counts[side][kind] += step
        paint = MULTISET_PAINTS[kind]
        action = f"Add a {paint} to" if step > 0 else f"Remove a {paint} from"
        return el(
            "button",
            f"+ {paint}" if step > 0 else chip(paint_swatch(paint)),
            class_="small" if step > 0 else "bare",
            aria_label=f"{action} {'AB'[side]}",
            title=None if step > 0 else "Click to remove",
            disabled="" if counts[side][kind] > MAX_COPIES else None,
            data_event=setting({"aggregators.multisets": counts}),
        )

    cards = []
    for side, counts in enumerate(multisets):
        members = [button(side, kind, -1) for kind, n in enumerate(counts) for _ in range(n)]
        adders = [button(side, kind, +1) for kind in range(len(counts))]
        bag = el("div", el("span", "{"), members, el("span", "}"), class_="bag")
        cards.append(card(f"Multiset {'AB'[side]}", bag, row_of(adders)))
    return el("div", cards, class_="stack builder")


def number_line(a: Sequence[Fraction], b: Sequence[Fraction]) -> Markup | None:
    """Two multisets on one axis, A above it and B below. Close numbers share a label."""
    if not (both := sorted({*a, *b})):
        return None
    span = both[-1] - both[0]
    xs = {n: 60 + 880 * float((n - both[0]) / span if span else 0.5) for n in both}
    parts = [line(30, 50, 970, 50)]
    for name, bag, way, fill in (("A", a, -1, series(0).fill), ("B", b, 1, series(1).fill)):
        parts.append(label(10, 50 + 20 * way, name, 14, font_weight=600))
        stacks: list[list[Fraction]] = []
        for n in sorted(bag):
            if not stacks or xs[n] - xs[stacks[-1][0]] > 50:
                stacks.append([])
            stacks[-1].append(n)
        for stack in stacks:
            low, high = (f"{float(stack[end]):.10g}".replace("-", "−") for end in (0, -1))
            text = f"{low} to {high}" if stack[0] != stack[-1] else low
            parts += [el("circle", cx=xs[n], cy=50 + 13 * way, r=9, fill=fill) for n in stack]
            times = f" ×{len(stack)}" * (len(stack) > 1)
            parts.append(label(xs[stack[0]], 50 + 34 * way, text + times, 12))
    return svg(1000, 100, "The two multisets on a number line", parts, class_="picture number-line")


def combination_sentence(chosen: Sequence[MultisetVerdict], same: bool) -> Markup:
    """Side by side, aggregators tell two multisets apart as soon as one of them does."""
    can, cannot = ([v.aggregator for v in chosen if v.separable == way] for way in (True, False))
    if same:
        sentence = "A and B are *the same multiset*, so no aggregator can tell them apart."
    elif not chosen:
        sentence = "*Tick an aggregator* to see whether it can tell these multisets apart."
    elif can and cannot:
        sentence = "{Can} can tell these multisets apart; {cannot} cannot. So *together they can*."
    elif len(can) == 1:
        sentence = "*{Can} can* tell these multisets apart."
    elif len(cannot) == 1:
        sentence = "*{Cannot} cannot* tell these multisets apart."
    elif can:
        sentence = "{Can} can each tell these multisets apart. So *together they can*."
    else:
        sentence = "{Cannot} cannot tell these multisets apart, *not even together*."
    able, unable = listing(can), listing(cannot)
    names = {"Can": able.capitalize(), "Cannot": unable.capitalize(), "cannot": unable}
    return answer(stressed(sentence, **names))


def result_rows(verdicts: Sequence[MultisetVerdict], combined: Combination) -> Markup:
    """Every aggregator's own result, after a box that puts it in the combination."""
    rows = []
    for verdict in verdicts:
        how = verdict.aggregator
        box = el(
            "button",
            how,
            role="checkbox",
            aria_label=how,  # the browser keeps the focus by this name
            aria_checked=str(how in combined).lower(),
            data_event=setting({f"aggregators.combined.{how}": how not in combined}),
        )
        bars = _bars(verdict) if len(verdict.results[0]) > 1 else None
        parts = box, _outcome(verdict), el("p", verdict.reason), bars
        rows.append(el("div", parts, data_verdict=how))
    return el("div", note("Tick aggregators to combine them."), rows, class_="combination")


def comparison_card(verdict: MultisetVerdict) -> Markup:
    return verdict_card(verdict.aggregator, _outcome(verdict), verdict.reason, _bars(verdict))


def _outcome(verdict: MultisetVerdict) -> Markup:
    return outcome(verdict.separable, "different" if verdict.separable else "the same")


def _bars(verdict: MultisetVerdict) -> Markup:
    """A bar for each colour's coordinate, in A and in B."""
    results = [[as_float(value, verdict.aggregator) for value in side] for side in verdict.results]
    scale, floor, parts = 30 / (max(*results[0], *results[1]) or 1), 48, []
    texts = [
        numbers_apart(a, b) if a != b else (number(a),) * 2 for a, b in zip(*results, strict=True)
    ]
    for side, values in enumerate(results):
        left = 14 + 146 * side
        parts += [line(left, floor, left + 108, floor), label(left - 8, floor - 5, "AB"[side])]
        for kind, value in enumerate(values):
            x, top = left + 18 + 36 * kind, floor - value * scale
            fill = PAINT_COLOURS[MULTISET_PAINTS[kind]]
            parts.append(el("rect", x=x - 12, y=top, width=24, height=value * scale, fill=fill))
            parts.append(label(x, top - 9, texts[kind][side]))
    parts.append(label(135, 30, "≠" if verdict.separable else "=", 20, opacity=0.7))
    return svg(270, 50, verdict.reason, parts)
