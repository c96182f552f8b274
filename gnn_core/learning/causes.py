"""Why one example is wrong, as far as that can be computed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gnn_core.errors import InputError
from gnn_core.expressiveness.refinement import refine_under
from gnn_core.expressiveness.verdicts import Verdict, judge
from gnn_core.graph import Graph
from gnn_core.learning.ceiling import ignores_order, tied_items
from gnn_core.learning.exam import Exam, right_answers
from gnn_core.learning.mistakes import Mistakes


class UnseenClass(NamedTuple):
    """Training had no example of its class, so the head has no output for it."""

    name: str


class Tie(NamedTuple):
    """Whatever the weights, it gets the same prediction as an example with another answer."""

    twin: int
    separable: bool | None  # by another number of layers; None if that is undecided
    layers: int | None  # so many are enough
    outnumbers: bool  # more of the tied training examples have its class than the predicted one


class Outvoted(NamedTuple):
    """Most of the labelled nodes that it hears have another class."""

    labelled: int
    other: int
    predicted: int  # of those, the ones with the class that it was given


class Unfitted(NamedTuple):
    """A training example that no tie holds back. Only a flawless epoch proves that it can fit."""

    flawless_epoch: int | None


Cause = UnseenClass | Tie | Outvoted | Unfitted


def cause_of(mistakes: Mistakes, example: int, flawless_epoch: int | None = None) -> Cause | None:
    """Of those that hold, the best proved. None if it is right, or no cause can be shown.

    `flawless_epoch` is one at which this network got every one of these training examples right.
    """
    exam, model = mistakes.exam, mistakes.model
    if not mistakes.is_wrong(example):
        return None
    if model.classes and exam.targets[example] not in model.classes:
        return UnseenClass(exam.targets[example])
    if (twin := twin_of(mistakes, example)) is not None:
        tied = mistakes.right[exam.is_training & (mistakes.ties == mistakes.ties[example])]
        answers = mistakes.right[example], mistakes.scores.answers[example]
        own, given = (np.count_nonzero(tied == answer) for answer in answers)
        outnumbers = bool(model.classes and own > given)
        return Tie(twin, *_layers_to_separate(mistakes, example, twin), outnumbers)
    is_training = exam.is_training[example]
    if is_training and flawless_epoch is not None:
        return Unfitted(flawless_epoch)
    if outvoted := _outvoted(mistakes, example):
        return outvoted
    return Unfitted(None) if is_training and model.spec.rule.basis != "trials" else None


def twin_of(mistakes: Mistakes, example: int) -> int | None:
    """A tied example with another answer: from training if it can be, and the best predicted.

    Training never saw a held-out one, so that counts only if the prediction suits it better.
    """
    exam, right = mistakes.exam, mistakes.right
    tied = np.flatnonzero(mistakes.ties == mistakes.ties[example])
    tied = tied[exam.is_judged[tied] & mistakes.differ(right[tied], right[example])]
    errors = np.abs(right[np.append(tied, example)] - mistakes.scores.answers[example])
    errors = errors.clip(max=1) if mistakes.model.classes else errors
    order = np.lexsort((errors[:-1], ~exam.is_training[tied]))
    telling = (exam.is_training[tied] | (errors[:-1] < errors[-1]))[order]
    return int(tied[order][telling][0]) if telling.any() else None


def side_by_side(exam: Exam, examples: Sequence[int]) -> tuple[list[Graph], list[list[int]]]:
    """The graphs that these examples see, and each one's nodes among all of theirs."""
    seen = list(dict.fromkeys(exam.seen[list(examples)].tolist()))
    graphs = [exam.graphs[index] for index in seen]
    starts = dict(zip(seen, np.cumsum([0, *(g.num_nodes for g in graphs)]), strict=False))
    return graphs, [(starts[exam.seen[each]] + exam.nodes[each]).tolist() for each in examples]


def _layers_to_separate(mistakes: Mistakes, a: int, b: int) -> tuple[bool | None, int | None]:
    task, spec = mistakes.exam.task, mistakes.model.spec
    if task.clusters:  # DiffPool's ties are those of WL at its end
        return False, None
    graphs, (ours, theirs) = side_by_side(mistakes.exam, [a, b])
    try:
        refinement = refine_under(spec.rule, graphs)
        if task.level == "graph":
            ways = [[judge(refinement, task.readout)]]
        else:
            either = task.level == "edge" and ignores_order(task, graphs[0].directed)
            ways = [
                [judge(refinement, pair) for pair in zip(ours, order, strict=True)]
                for order in ([theirs, theirs[::-1]] if either else [theirs])
            ]
    except InputError:  # too much arithmetic
        return None, None
    # Two pairs part only when, whichever way their ends are matched, some two ends do.
    if any(all(verdict.separable is False for verdict in way) for way in ways):
        return False, None
    if None in (firsts := [_first_round(way) for way in ways]):
        return None, None
    layers = max(round for round in firsts if round is not None)
    # Under some rules what one layer parts, the next can tie again.
    items = np.array({"graph": [0, 1], "node": ours + theirs, "edge": [ours, theirs]}[task.level])
    parted = tied_items(task, replace(spec, depth=layers), graphs, items).any()
    return (True, layers) if parted else (None, None)


def _first_round(verdicts: Sequence[Verdict]) -> int | None:
    return min((each.round for each in verdicts if each.round is not None), default=None)


def _outvoted(mistakes: Mistakes, example: int) -> Outvoted | None:
    exam, spec = mistakes.exam, mistakes.model.spec
    has_labels = (exam.task.level, exam.task.target) == ("node", "label") and mistakes.model.classes
    if not (has_labels and spec.depth and spec.rule.hears):
        return None
    graph, (node,) = exam.graph(example), exam.nodes[example]
    heard = np.setdiff1d(graph.neighbours.of(node), [node])
    labels = [c for c in right_answers(exam.task, graph, graph, heard[:, None]) if c is not None]
    other = len(labels) - labels.count(exam.targets[example])
    if 2 * other <= len(labels):
        return None
    return Outvoted(len(labels), other, labels.count(mistakes.answer(example)))
