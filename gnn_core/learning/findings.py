"""What a training run has shown, as numbers for a page to put into words."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from gnn_core.graph.columns import Floats
from gnn_core.learning.ceiling import baseline
from gnn_core.learning.evaluation import Epoch
from gnn_core.learning.history import History
from gnn_core.learning.inspection import Inspector
from gnn_core.learning.metrics import Scores, best_of
from gnn_core.learning.problem import Problem
from gnn_core.learning.rounding import ROUNDING
from gnn_core.nn.geometry import spread


class Limit(NamedTuple):
    """The ceiling is what ties allow. It does not say that any weights get there."""

    kind: Literal["perfect", "ties", "passed"]
    ceiling: float
    reached: float  # the best training score so far


class Report(NamedTuple):
    phase: str  # test or, without a split, train
    score: float  # of that phase, at the best epoch
    baseline: float
    answer: str | None  # the class that the baseline always gives, where accuracy is the score
    shown: float  # the training score at the epoch on show
    threshold: float | None  # where it is not the usual one, and these scores depend on it


class Stall(NamedTuple):
    """Why a finished run is no better than the baseline."""

    # "ties" leave no room above the baseline; "unfitted" is a run that missed the room there was.
    cause: Literal["ties", "same input", "unfitted"]
    by_degree: float  # the share of the embeddings' variance that the nodes' degrees explain
    identities_help: bool  # they mean nothing on nodes that training has not seen


def beats(problem: Problem, score: float, other: float) -> bool:
    """By more than rounding."""
    is_better = best_of(problem.task.metric)(score, other) != other
    return is_better and abs(score - other) > ROUNDING * problem.scale[1]


def limit_of(history: History, ceiling: Scores) -> Limit:
    bound, reached = ceiling[history.metric], history.best_training_score
    if beats(history.problem, reached, bound):
        return Limit("passed", bound, reached)
    flawless = float(best_of(history.metric)(0, 1))
    if abs(bound - flawless) < 1e-9 * history.problem.scale[1]:
        return Limit("perfect", flawless, reached)
    return Limit("ties", bound, reached)


def memorised(history: History) -> bool:
    """Whether the best epoch is far better on its training examples than on validation's."""
    scores, metric = history.best.metrics, history.metric
    if metric == "rmse" or "validation" not in scores or len(scores["validation"].targets) < 30:
        return False  # with fewer, such a gap may be chance
    return scores["train"][metric] - scores["validation"][metric] > 0.3


def report_of(history: History, shown: Epoch, threshold: float) -> Report:
    metric, phase = history.metric, history.problem.reported_phase
    best, now = history.best.metrics[phase], shown.metrics["train"]
    moved = metric == "accuracy" and best.binary and threshold != best.threshold
    always = baseline(history.problem, phase)
    return Report(
        phase,
        replace(best, threshold=threshold)[metric],
        always[metric],
        history.problem.classes[always.chosen[0]] if metric == "accuracy" else None,
        replace(now, threshold=threshold)[metric],
        threshold if moved else None,
    )


def stall_of(history: History, ceiling: Scores) -> Stall | None:
    problem, metric, task = history.problem, history.metric, history.problem.task
    if not history.finished or history.failure:
        return None
    guess, phase = baseline(problem, "train")[metric], problem.reported_phase
    reached = history.best_training_score
    scores = history.best.metrics[phase][metric], baseline(problem, phase)[metric]
    if beats(problem, reached, guess) and (None in scores or beats(problem, *scores)):
        return None
    blank = task.level != "graph" and problem.graphs[0].featureless
    in_shape = task.from_structure and task.target != "links"  # the answers need no input
    helps = blank and (task.split == "none" or (task.split == "transductive" and not in_shape))
    if not beats(problem, ceiling[metric], guess):
        # Where the baseline is itself flawless, there was nothing to learn.
        return Stall("ties", 0, helps) if limit_of(history, ceiling).kind == "ties" else None
    if in_shape or not blank:
        fitted = beats(problem, reached, (guess + ceiling[metric]) / 2)
        return None if fitted else Stall("unfitted", 0, False)
    h = Inspector(problem, np.zeros(0, np.int64)).embed(history.best.restore())
    return Stall("same input", _explained(h, problem.graphs[0].neighbours.degrees), helps)


def _explained(h: Floats, values: np.ndarray) -> float:
    """R² of the best straight line from a number for each row to that row."""
    if not spread(h) or not np.ptp(values):
        return 0.0
    h, values = h - h.mean(axis=0), values - values.mean()
    return float(np.square(values @ h).sum() / (np.square(values).sum() * np.square(h).sum()))
