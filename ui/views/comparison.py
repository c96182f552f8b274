"""Several networks side by side, in words and seed by seed."""

from collections.abc import Mapping, Sequence
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from markupsafe import Markup

from gnn_core.figures.curves import ticks
from gnn_core.figures.markup import el, join, label, legend, line, note, stressed, svg
from gnn_core.figures.scores import METRIC_NAMES, METRIC_WORDS, PHASE_WORDS, score_text, score_texts
from gnn_core.figures.theme import ACCENT, INK
from gnn_core.learning.ceiling import baseline
from gnn_core.learning.comparison import Comparison
from gnn_core.learning.rounding import are_level
from gnn_core.words import listing, number
from ui.views.elements import answer

WIDTH = 860


def comparison_sentence(comparison: Comparison, edgeless: str | None = None) -> Markup:
    """`edgeless` names the network that ignores the edges, if it is the one to beat."""
    if not comparison.finished:
        start = "Not all are trained yet." if comparison.progress else "Press Train to race them."
        return answer(el("b", start), " The ceilings are the most that ties let each one fit.")
    if (standing := comparison.standing) is None:
        advice = "Lower the learning rate, or use smaller input values."
        said = f"All {comparison.total} runs diverged. {advice}"
        return el("p", said, class_="answer problem", role="alert")
    if len(standing.leaders) > 1:
        sentences = ["*{leaders} tie for the best mean {phase} {metric}, {mean}*."]
    else:
        sentences = ["*{leaders} has the best mean {phase} {metric}, {mean}*."]
    if standing.close:
        sentences.append("The lead over {close} is within the spread.")
    means = _mean_texts(comparison, phase := comparison.problem.reported_phase)
    if edgeless in standing.leaders:
        sentences.append("No layer that uses the edges does better than the MLP.")
    elif edgeless in means:
        sentences.append("The MLP, which ignores the edges, gets {edgeless}.")
    said = stressed(
        " ".join(sentences),
        leaders=listing(standing.leaders),
        phase=PHASE_WORDS[phase],
        metric=METRIC_WORDS[comparison.metric],
        mean=means[standing.leaders[0]],
        close=listing(standing.close),
        edgeless=means.get(edgeless or ""),
    )
    return answer(said, warnings(comparison))


def warnings(comparison: Comparison) -> str:
    """For the end of a headline."""
    said, standing = "", comparison.standing
    if standing and standing.past_ceiling:
        said += (
            f" The ceiling was passed by {listing(standing.past_ceiling)}, so training has "
            "magnified rounding errors, or that ceiling is wrong."
        )
    if diverged := sum(comparison.diverged.values()):
        said += f" That leaves out the {diverged} of {comparison.total} runs that diverged."
    return said


def comparison_notes(
    comparison: Comparison, remark: str = "", refusals: Sequence[str] = ()
) -> Markup:
    """`refusals` say why any that never joined the comparison could not."""
    held_out = comparison.problem.reported_phase == "test"
    return join(
        (legend(f"Left out: {why}") for why in dict.fromkeys([*refusals, *comparison.refusals])),
        legend(
            "A dot is one seed of the weights, a band one standard deviation either side of the "
            "mean, and a dashed line the ceiling."
        ),
        note(
            "All runs share one split. A test score is from the best validation epoch."
            if held_out
            else "Nothing is held out, so these scores show only how well each network fits.",
            remark and f" {remark}",
        ),
    )


def _mean_texts(comparison: Comparison, phase: str) -> dict[str, str]:
    means = {name: fmean(runs[phase]) for name, runs in comparison.scores.items() if runs[phase]}
    return dict(zip(means, score_texts(comparison.metric, *means.values()), strict=True))


class Row(NamedTuple):
    """What a network's row has besides its scores."""

    remark: str = ""  # under its name
    adopt: Mapping[str, Any] | None = None  # the event of its button


def comparison_picture(
    comparison: Comparison, to_beat: str | None = None, rows: Mapping[str, Row] | None = None
) -> Markup:
    """A dot for each seed, a band around the mean, and the ceiling as a dashed line.

    The mean of the network `to_beat` is a line through all the rows.
    """
    metric, rows = comparison.metric, rows or {}
    phases = [phase for phase in ("train", "test") if phase in comparison.problem.examples]
    values = [v for runs in comparison.scores.values() for scores in runs.values() for v in scores]
    guess = baseline(comparison.problem, "train")[metric]
    top = 1.0 if metric != "rmse" else 1.1 * max([*values, guess]) or 1.0
    gap = min(max(330 / len(comparison.specs), 30), 100)
    ys = {name: 20 + gap * (row + 0.5) for row, name in enumerate(comparison.specs)}
    has_buttons = any(row.adopt for row in rows.values())
    start, end = max(120, 7.6 * max(map(len, ys)) + 12), WIDTH - 50 * has_buttons
    height, width = 34 + gap * len(ys), (end - start) / len(phases) - 34
    parts = [
        _heading(name, y, comparison.diverged[name], rows.get(name, Row()))
        for name, y in ys.items()
    ]
    parts += [line(0, y + gap / 2, WIDTH, y + gap / 2, stroke_opacity=0.08) for y in ys.values()]
    for column, phase in enumerate(phases):
        left = start + column * (width + 34)
        title = "Best training" if phase == "train" else "Test"
        parts.append(
            label(left + width / 2, 8, f"{title} {METRIC_WORDS[metric]}", 13, font_weight=650)
        )
        for tick in ticks(0, top):
            x = left + width * tick / top
            parts += [
                line(x, 20, x, height - 14, stroke_opacity=0.12),
                label(x, height - 5, number(tick, 2), 10.5),
            ]
        if to_beat in comparison.scores and (scores := comparison.scores[to_beat][phase]):
            x = left + width * fmean(scores) / top
            parts.append(line(x, 20, x, height - 14, stroke=ACCENT, stroke_opacity=0.55))
        means = _mean_texts(comparison, phase)
        for name, runs in comparison.scores.items():
            limit = comparison.ceilings[name] if phase == "train" else None
            words = _summary(metric, means.get(name), runs[phase], limit)
            shares, limit = [score / top for score in runs[phase]], limit and limit / top
            parts.append(_strip(shares, limit, words, left, width, ys[name]))
    about = f"{METRIC_NAMES[metric]} of each network, seed by seed"
    return svg(WIDTH, height + 4, about, parts, role="group" if has_buttons else "img")


def _heading(name: str, y: float, diverged: int, row: Row) -> Markup:
    remark = f"{diverged} diverged" if diverged else row.remark
    button = el(
        "g",
        el(
            "rect",
            x=WIDTH - 62,
            y=y - 11,
            width=60,
            height=23,
            rx=11.5,
            stroke=ACCENT,
            fill="transparent",
        ),
        label(WIDTH - 32, y + 0.5, "Adopt", 12.5),
        data_event=row.adopt,
        role="button",
        tabindex=0,
        aria_label=f"Adopt: {name}",
    )
    return join(
        label(0, y - 6 * bool(remark), name, 13.5, text_anchor="start", font_weight=650),
        label(0, y + 7, remark, 11, text_anchor="start") if remark else None,
        button if row.adopt else None,
    )


def _summary(metric: str, mean: str | None, scores: list[float], ceiling: float | None) -> str:
    words = [f"{mean} ± {score_text(metric, _spread(scores))}"] if scores else []
    if ceiling is not None:
        words.append(f"ceiling {score_text(metric, ceiling)}")
    return ", ".join(words)


def _spread(scores: list[float]) -> float:
    return 0.0 if are_level(min(scores), max(scores)) else pstdev(scores)


def _strip(
    scores: list[float], ceiling: float | None, words: str, left: float, width: float, y: float
) -> Markup:
    """The scores and the ceiling are shares of the axis."""
    parts, xs = [], [left + width * score for score in scores]
    if xs:
        low, high = max(fmean(xs) - pstdev(xs), left), min(fmean(xs) + pstdev(xs), left + width)
        band = {"x": low - 1, "width": high - low + 2}
        parts.append(el("rect", **band, y=y - 9, height=18, fill=ACCENT, opacity=0.25))
        parts += [el("circle", cx=x, cy=y, r=5, fill=ACCENT, opacity=0.75) for x in xs]
    if ceiling is not None:
        x = left + width * ceiling
        parts.append(
            line(x, y - 13, x, y + 13, stroke=INK, stroke_opacity=0.9, stroke_dasharray="3 2")
        )
        xs = xs or [x]
    if not xs:
        return join()
    # Beside the marks, on whichever side has more room, or under them if neither has enough.
    before, after = min(xs) - left, left + width - max(xs)
    x, side = (min(xs) - 10, "end") if before >= after else (max(xs) + 10, "start")
    if max(before, after) + 20 < 5.5 * len(words):
        x, y, side = fmean(xs), y + 15, "middle"
    return join(parts, label(x, y, words, 12, True, text_anchor=side, class_="summary"))
