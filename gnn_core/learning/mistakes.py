"""What a trained model gets wrong, and how much of that any weights would."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from gnn_core.errors import InputError
from gnn_core.graph.columns import Floats, Indices
from gnn_core.learning.ceiling import ignores_order, tied_items
from gnn_core.learning.exam import Exam
from gnn_core.learning.metrics import USUAL_THRESHOLD
from gnn_core.learning.model import Model
from gnn_core.nn.geometry import tied_groups

LEAST_ERROR = 1e-6  # of a quantity, as a share of the training quantities' spread


class Tally(NamedTuple):
    """Numbers of mistakes or, for quantities, RMSEs. Both are over all the phases."""

    made: float
    least: float  # no weights do better. That some do as well is not proved


class Mistakes:
    """A frozen model's answers to an exam, beside the right ones."""

    def __init__(self, model: Model, exam: Exam, threshold: float = USUAL_THRESHOLD) -> None:
        self.model, self.exam = model, exam
        is_of_graphs = exam.task.level == "graph"
        passes = [exam.graphs] if is_of_graphs else [[g] for g in exam.graphs if g.num_nodes]
        self._h = h = torch.cat([model.embed(model.batch(graphs)).h for graphs in passes])
        outputs = model.score(h, torch.from_numpy(exam.items), exam.graphs[0].directed)
        self.scores = model.judge(outputs, np.zeros(0), threshold)
        if model.classes:
            # A class that training never saw has no number, and is always got wrong.
            numbers = {name: index for index, name in enumerate(model.classes)}
            self.right = np.array([numbers.get(name, -1) for name in exam.targets], np.int64)
        else:
            self.right = np.array([np.nan if t is None else t for t in exam.targets], np.float64)

    def answer(self, example: int) -> str | float:
        answer = self.scores.answers[example]
        return self.model.classes[answer] if self.model.classes else float(answer)

    def sureness(self, example: int) -> float:
        """The probability of the predicted class."""
        return float(self.scores.predictions[example, self.scores.chosen[example]])

    def differ(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Of classes' numbers, or of quantities."""
        return np.abs(a - b) > LEAST_ERROR * self.model.scale[1]

    def is_wrong(self, example: int) -> bool:
        wrong = self.differ(self.scores.answers[example], self.right[example])
        return self.exam.targets[example] is not None and bool(wrong)

    @cached_property
    def ranked(self) -> Indices:
        """The examples of the split that are wrong: the surest first, or the largest error."""
        answers = self.scores.answers
        wrong = np.flatnonzero(self.exam.is_judged & self.differ(answers, self.right))
        if self.model.classes:
            badness = self.scores.logs[wrong, answers[wrong]]
        else:
            badness = np.abs(answers - self.right)[wrong]
        return wrong[np.argsort(-badness, kind="stable")]

    @cached_property
    def ties(self) -> Indices:
        """An integer for each example, equal where no weights could tell two apart."""
        exam, task, spec = self.exam, self.exam.task, self.model.spec
        try:
            groups = tied_items(task, spec, exam.graphs, exam.items)
        except InputError:  # the phases' graphs are too large together, so each goes alone
            if task.level == "graph":
                raise
            groups = np.zeros(len(exam.seen), dtype=np.int64)
            for index in np.unique(exam.seen):
                nodes = exam.nodes[own := exam.seen == index]
                items = nodes if task.level == "edge" else nodes[:, 0]
                groups[own] = groups.max() + 1 + tied_items(task, spec, [exam.graphs[index]], items)
        if spec.rule.basis == "declared":  # it is believed only as far as these weights agree
            alike = tied_groups(self.scores.predictions.reshape(len(groups), -1))
            groups = np.unique(groups * len(groups) + alike, return_inverse=True)[1]
        return groups

    @cached_property
    def tally(self) -> Tally:
        """Tied examples share an answer, and the best is their commonest class, or their mean."""
        judged = self.exam.is_judged
        if not judged.any():
            return Tally(0, 0)
        groups, right = np.unique(self.ties[judged], return_inverse=True)[1], self.right[judged]
        if not self.model.classes:
            means = (np.bincount(groups, right) / np.bincount(groups))[groups]
            errors = self.scores.answers[judged] - right, means - right
            made, least = (float(np.sqrt(np.mean(each**2))) for each in errors)
            return Tally(made, least * (least > LEAST_ERROR * self.model.scale[1]))
        counts = np.zeros((groups.max() + 1, len(self.model.classes)), dtype=np.int64)
        np.add.at(counts, (groups[right >= 0], right[right >= 0]), 1)
        return Tally(len(self.ranked), len(right) - int(counts.max(axis=1).sum()))

    def distances(self, example: int, others: Indices) -> Floats:
        """Between embeddings, which for a pair are those of both its ends."""
        exam, h = self.exam, self._h.numpy()
        ours, theirs = h[exam.items[example]], h[exam.items[others]]
        if exam.task.level != "edge":
            return np.linalg.norm(theirs - ours, axis=1)
        either = ignores_order(exam.task, exam.graphs[0].directed)
        orders = [ours, ours[::-1]] if either else [ours]
        return np.min([np.linalg.norm(theirs - each, axis=(1, 2)) for each in orders], axis=0)

    def nearest(self, example: int, most: int = 3) -> dict[int, float]:
        """Other training examples with their distances, the nearest first."""
        others = np.setdiff1d(np.flatnonzero(self.exam.is_training), [example])
        distances = self.distances(example, others)
        order = np.argsort(distances, kind="stable")[:most]
        return dict(zip(others[order].tolist(), distances[order].tolist(), strict=True))
