"""A training run in words, curves and scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from gnn_core.experiment import TrainedRun
from gnn_core.expressiveness.reasons import unread_values
from gnn_core.figures.curves import curve_plot, metric_plot
from gnn_core.figures.graphs import Box
from gnn_core.figures.markup import el, legend, note, stressed, svg
from gnn_core.figures.scores import (
    METRIC_NAMES,
    METRIC_WORDS,
    PHASE_WORDS,
    score_table,
    score_text,
    score_texts,
)
from gnn_core.figures.tables import card, row_of, table
from gnn_core.graph import Graph
from gnn_core.learning.ceiling import baseline
from gnn_core.learning.evaluation import Epoch
from gnn_core.learning.findings import Stall, limit_of, memorised, report_of
from gnn_core.learning.history import History
from gnn_core.learning.metrics import Scores, confusion_matrix
from gnn_core.learning.problem import Problem
from gnn_core.nn.spec import ModelSpec
from gnn_core.words import listing, plural, shorten
from ui.views.elements import answer
from ui.views.film import STEADY, keys
from ui.views.labels import class_chip, class_swatches
from ui.views.remedies import try_button

MOST_CLASSES = 8
SCATTER_BOX = Box(0, 0, 256, 225)


_LIMITS = {
    "perfect": "The ceiling on training {metric} is {ceiling}, "
    "which a {network} may or may not reach.",
    "head": "Ties would allow {ceiling} in training, but after a {network} only the head learns, "
    "so the score can stay far below that.",
    "ties": "No {network} can beat {ceiling} in training: examples with different answers tie.",
    "passed": "Training reached {reached}, past the ceiling of {ceiling}: "
    "the network has magnified its own rounding errors, or the ceiling is wrong.",
}


def training_sentence(history: History, shown: Epoch, ceiling: Scores, threshold: float) -> Markup:
    if history.failure:
        return el("p", history.failure, class_="answer problem", role="alert")
    limit, report = limit_of(history, ceiling), report_of(history, shown, threshold)
    sentences = ["*Press Train, and watch it learn.*"]
    if history.started:
        if history.finished and shown.number == history.best.number:
            sentences = ["At {when}, {best}, *{phase} {metric} is {score}*."]
        else:
            sentences = [
                "At epoch {now}, on show, *training {metric} is {shown}*.",
                "At {when}, {best}, {phase} {metric} is {score}.",
            ]
        always = "One answer for all" if report.answer is None else "Always answering “{always}”"
        sentences.append(always + " gets {baseline} there.")
        if report.threshold is not None:
            sentences.append("The threshold is {threshold:g}.")
        if memorised(history):
            sentences.append(
                "It does far better on what it was trained on: try dropout, or another network."
            )
    if limit.kind == "perfect" and not history.spec.kind.has_weights:
        sentences.append(_LIMITS["head"])
    elif limit.kind != "perfect" or not history.started:
        sentences.append(_LIMITS[limit.kind])
    scores = {
        "score": report.score,
        "shown": report.shown,
        "baseline": report.baseline,
        "ceiling": limit.ceiling,
        "reached": limit.reached,
    }
    words = " ".join(sentences)
    scores = {name: score for name, score in scores.items() if f"{{{name}}}" in words}
    return answer(
        stressed(
            words,
            **dict(zip(scores, score_texts(history.metric, *scores.values()), strict=True)),
            when=_best_epoch_words(history),
            best=history.best.number,
            always=shorten(report.answer or "", 24),
            now=shown.number,
            phase=PHASE_WORDS[report.phase],
            metric=METRIC_WORDS[history.metric],
            threshold=report.threshold,
            network=f"{history.spec.depth}-layer {history.spec.name}",
        )
    )


def stall_card(history: History, stall: Stall | None, offers_cure: bool) -> Markup | None:
    if stall is None:
        return None
    sentences = ["*No better than one answer for all.*"]
    if stall.cause == "unfitted":
        sentences.append(
            "Ties are not the cause. Try more epochs, or another input, network or learning rate."
        )
    elif stall.cause == "ties":
        sentences.append(
            "With this input a {network} cannot tell the answers apart, however long it trains."
        )
    else:
        sentences.append(
            "Every node starts with the same input, so the network has only the edges to go by."
        )
    if stall.by_degree > 0.5:
        sentences.append("Degree alone explains {share:.0%} of the variance in its embeddings.")
    network = f"{history.spec.depth}-layer {history.spec.name}"
    words = stressed(" ".join(sentences), network=network, share=stall.by_degree)
    cure = el(
        "button", "Give each node an identity", class_="primary", data_event={"do": "identities"}
    )
    offer = cure if stall.identities_help and offers_cure else None
    has_walks = "random_walk" in history.problem.graphs[0].derived
    if stall.cause == "ties" and offers_cure and not (offer or has_walks):
        offer = try_button("random_walk", "primary")
    return el("div", el("p", words), offer, class_="warning stall", role="status")


def _best_epoch_words(history: History) -> str:
    if not history.knows_best:
        return "the best epoch that was saved or trained since"
    if "validation" in history.problem.examples:
        return (
            "the best validation epoch" if history.finished else "the best validation epoch so far"
        )
    return "the best epoch" if history.finished else "the best epoch so far"


def curves_picture(
    history: History,
    epochs: Sequence[Epoch],
    at: int,
    ceiling: Scores,
    threshold: float,
    embeddings: Markup,
) -> Markup:
    """The curves' marker moves through `epochs`, and rests at the one with the index `at`."""
    problem, metric, shown = history.problem, history.metric, epochs[at]
    plot = partial(
        curve_plot,
        epochs=history.epochs,
        now=shown.number,
        stops=[epoch.number for epoch in epochs],
        moving=keys,
    )
    # The curves were measured during training, and do not follow the slider.
    usual = report_of(history, shown, threshold).threshold is None
    loss = "cross-entropy" if problem.classes else "MSE"
    best, guess = ceiling[metric], baseline(problem, "train")[metric]
    texts = score_texts(metric, best, guess)
    levels = {f"ceiling {texts[0]}": best, f"training baseline {texts[1]}": guess}
    plots = [
        plot(Box(272, 0, 248, 225), f"Loss ({loss}) by epoch", history.curves["loss"]),
        plot(
            Box(532, 0, 248, 225),
            METRIC_NAMES[metric] if usual else f"{METRIC_NAMES[metric]} at threshold 0.5",
            history.curves[metric],
            levels=levels,
            share=metric != "rmse",
        ),
    ]
    said = (
        f"Embeddings, loss and {METRIC_WORDS[metric]} over {plural(history.latest.number, 'epoch')}"
    )
    return svg(780, 225, said, embeddings, plots, **STEADY)


def score_cards(history: History, shown: Epoch, threshold: float) -> Markup:
    problem, reported = history.problem, history.problem.reported_phase
    epochs = {phase: history.best if phase == "test" else shown for phase in shown.metrics}
    judged = {
        phase: replace(epoch.metrics[phase], threshold=threshold) for phase, epoch in epochs.items()
    }
    lines = {
        f"{phase.capitalize()}, epoch {epochs[phase].number}": judged[phase] for phase in judged
    }
    lines[f"Baseline, on {reported}"] = baseline(problem, reported)
    metrics = [metric for metric in shown.metrics["train"] if metric != "loss"]
    scores = card("Scores", score_table(lines, metrics))
    if not 1 < len(problem.classes) <= MOST_CLASSES:
        return row_of(scores)
    title = f"Confusion, on {reported} at epoch {epochs[reported].number}"
    return row_of(scores, _confusion(problem.classes, judged[reported], title))


def _confusion(classes: Sequence[str], scores: Scores, title: str) -> Markup:
    swatches = class_swatches(classes)
    counts = confusion_matrix(scores.chosen, scores.targets, len(classes)).tolist()
    rows = [
        [
            class_chip(swatches, name),
            *(el("b", n) if index == right else n for index, n in enumerate(row)),
        ]
        for right, (name, row) in enumerate(zip(classes, counts, strict=True))
    ]
    headers = ["right ↓  predicted →", *(swatches[name].letter for name in classes)]
    positive = (
        note(f"The positive class is “{shorten(classes[1], 18)}”.") if scores.binary else None
    )
    return card(title, table(headers, rows, class_="numbers confusion"), positive)


def kept_run_card(run: TrainedRun, causes: Sequence[str], data_changed: bool) -> Markup:
    """A run that no longer matches the page. `causes` are the settings that have changed."""
    record, metric = run.record, run.record.task.metric
    what = f"{run.settings.network.spec().name}, {plural(record.latest, 'epoch')}"
    phase = "test" if "test" in record.best_scores else "train"
    if phase in record.best_scores:
        score = score_text(metric, record.best_scores[phase])
        what += f", {PHASE_WORDS[phase]} {METRIC_WORDS[metric]} {score}"
    said = [f"{'Your' if record.blank else 'This'} trained run ({what}) "]
    if causes or data_changed:
        data = "data" if record.task.level == "graph" else "graph"
        said.append(f"is from before the {listing(causes) or data} changed. ")
    else:
        said.append(
            "cannot go on here. " if record.blank else "came in a link without its weights. "
        )
    said.append("It is kept until you train again")
    back = el("button", "Back to its settings", class_="small", data_event={"do": "train_settings"})
    plots = [
        metric_plot(
            Box(390 * side, 0, 370, 150), name, record.curves[name], record.latest, record.best
        )
        for side, name in enumerate(("loss", metric))
        if min(map(len, record.curves.get(name, {}).values()), default=0) > record.best
    ]
    curves = el(
        "details",
        el("summary", "Its curves"),
        svg(780, 150, "The kept run’s curves", plots),
        open="" if record.blank is None else None,
    )
    words = el("p", said, ". ", back if causes else None)
    return el("div", words, curves if plots else None, class_="warning kept-run", role="status")


def edge_notes(graph: Graph, problem: Problem, spec: ModelSpec) -> Markup | None:
    """Which of the values on the canvas's edges the network does not get."""
    said = [unread_values(spec.rule, problem.graphs[:1])]
    if problem.task.without_answers(graph) is not graph:
        said.append(
            f"The edges’ {problem.task.target}s are being predicted, so they are not input."
        )
    return legend(" ".join(said).strip()) if any(said) else None
