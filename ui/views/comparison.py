"""Several networks side by side, in words and seed by seed."""

from statistics import fmean, pstdev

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


def comparison_sentence(comparison: Comparison) -> Markup:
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
    if standing.past_ceiling:
        sentences.append(
            "The ceiling was passed by {past}, so training has magnified rounding errors, "
            "or that ceiling is wrong."
        )
    if diverged := sum(comparison.diverged.values()):
        sentences.append("That leaves out the {diverged} of {total} runs that diverged.")
    return answer(
        stressed(
            " ".join(sentences),
            leaders=listing(standing.leaders),
            phase=PHASE_WORDS[phase := comparison.problem.reported_phase],
            metric=METRIC_WORDS[comparison.metric],
            mean=_mean_texts(comparison, phase)[standing.leaders[0]],
            close=listing(standing.close),
            past=listing(standing.past_ceiling),
            diverged=diverged,
            total=comparison.total,
        )
    )


def comparison_notes(comparison: Comparison) -> Markup:
    held_out = comparison.problem.reported_phase == "test"
    return join(
        (legend(f"Left out: {why}") for why in dict.fromkeys(comparison.refusals)),
        legend(
            "A dot is one seed of the weights, a band one standard deviation either side of the "
            "mean, and a dashed line the ceiling."
        ),
        note(
            "All runs share one split. A test score is from the best validation epoch."
            if held_out
            else "Nothing is held out, so these scores show only how well each network fits."
        ),
    )


def _mean_texts(comparison: Comparison, phase: str) -> dict[str, str]:
    means = {name: fmean(runs[phase]) for name, runs in comparison.scores.items() if runs[phase]}
    return dict(zip(means, score_texts(comparison.metric, *means.values()), strict=True))


def comparison_picture(comparison: Comparison) -> Markup:
    """A dot for each seed, a band around the mean, and the ceiling as a dashed line."""
    metric, phases = (
        comparison.metric,
        [p for p in ("train", "test") if p in comparison.problem.examples],
    )
    values = [v for runs in comparison.scores.values() for scores in runs.values() for v in scores]
    guess = baseline(comparison.problem, "train")[metric]
    top = 1.0 if metric != "rmse" else 1.1 * max([*values, guess]) or 1.0
    gap = min(max(330 / len(comparison.specs), 56), 100)
    ys = {name: 24 + gap * (row + 0.45) for row, name in enumerate(comparison.specs)}
    height, width, parts = 40 + gap * len(ys), 660 / len(phases) - 40, []
    for name, y in ys.items():
        parts.append(label(0, y, name, 13.5, text_anchor="start", font_weight=650))
        if failed := comparison.diverged[name]:
            parts.append(label(0, y + 16, f"{failed} diverged", 11, text_anchor="start"))
    for column, phase in enumerate(phases):
        left = 120 + column * (width + 40)
        title = "Best training" if phase == "train" else "Test"
        parts.append(
            label(left + width / 2, 8, f"{title} {METRIC_WORDS[metric]}", 13, font_weight=650)
        )
        for tick in ticks(0, top):
            x = left + width * tick / top
            parts += [
                line(x, 24, x, height - 14, stroke_opacity=0.12),
                label(x, height - 5, number(tick, 2), 10.5),
            ]
        means = _mean_texts(comparison, phase)
        for name, runs in comparison.scores.items():
            limit = comparison.ceilings[name] if phase == "train" else None
            words = _summary(metric, means.get(name), runs[phase], limit)
            parts.append(_strip(runs[phase], limit, words, left, width / top, ys[name]))
    return svg(780, height + 4, f"{METRIC_NAMES[metric]} of each network, seed by seed", parts)


def _summary(metric: str, mean: str | None, scores: list[float], ceiling: float | None) -> str:
    words = [f"{mean} ± {score_text(metric, _spread(scores))}"] if scores else []
    if ceiling is not None:
        words.append(f"ceiling {score_text(metric, ceiling)}")
    return ", ".join(words)


def _spread(scores: list[float]) -> float:
    return 0.0 if are_level(min(scores), max(scores)) else pstdev(scores)


def _strip(
    scores: list[float], ceiling: float | None, words: str, left: float, scale: float, y: float
) -> Markup:
    parts = []
    if scores:
        mean, spread = fmean(scores), pstdev(scores)
        band = {"x": left + scale * (mean - spread) - 1, "width": 2 * scale * spread + 2}
        parts.append(el("rect", **band, y=y - 9, height=18, fill=ACCENT, opacity=0.25))
        parts += [
            el("circle", cx=left + scale * s, cy=y, r=5, fill=ACCENT, opacity=0.75) for s in scores
        ]
    if ceiling is not None:
        x = left + scale * ceiling
        parts.append(
            line(x, y - 14, x, y + 12, stroke=INK, stroke_opacity=0.9, stroke_dasharray="3 2")
        )
    # Beside the marks, on whichever side has room.
    at = left + scale * (fmean(scores) if scores else ceiling or 0)
    side = "end" if at > left + 150 else "start"
    return join(parts, label(at, y + 21, words, 11.5, True, text_anchor=side, class_="summary"))
