"""Looking inside a run: what each example got, and where the embeddings have moved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from gnn_core.graph.columns import Floats, Indices
from gnn_core.learning.evaluation import Epoch
from gnn_core.learning.metrics import Scores
from gnn_core.learning.model import Model
from gnn_core.learning.problem import Problem
from gnn_core.nn.batch import Batch


class Outcome(NamedTuple):
    target: Any  # a class's number, or a quantity
    predicted: Any
    wrong: bool  # only a class can be


def outcomes(problem: Problem, epoch: Epoch, threshold: float) -> dict[int, Outcome]:
    """By the index of each node, edge or graph in the split."""
    result = {}
    for name, phase in problem.split.phases.items():
        scores = epoch.metrics[name]
        answers = replace(scores, threshold=threshold).answers
        # For links, the negative pairs come last and are no edges.
        for index, target, answer in zip(
            phase.items.tolist(), scores.targets, answers, strict=False
        ):
            result[index] = Outcome(target, answer, bool(problem.classes and target != answer))
    return result


class Inspector:
    """Runs each epoch's model on the same nodes, or on some of a graph task's graphs.

    A node is embedded in the graph of the first phase that sees it.
    """

    def __init__(self, problem: Problem, members: Indices) -> None:
        if problem.task.level == "graph":
            views = [([problem.graphs[index] for index in members], np.arange(len(members)))]
        else:
            (graph,), phases = problem.graphs, list(problem.split.phases.values())
            phases = phases[:1] if phases[0].nodes is None else phases
            views = [([phase.view(graph)], phase.seen_nodes(graph)) for phase in phases]
        self._batches = [Batch.of(graphs, problem.encoding, torch.float64) for graphs, _ in views]
        self._order = torch.from_numpy(np.concatenate([rows for _, rows in views]).argsort())

    def embed(self, model: Model) -> Floats:
        """A row for each node, or for each of the members."""
        return torch.cat([model.embed(batch).h for batch in self._batches])[self._order].numpy()


def node_predictions(model: Model, h: Floats) -> Scores:
    """For nodes with these embeddings, whether or not they have a right answer."""
    return model.judge(model.score(torch.from_numpy(h), torch.arange(len(h))), np.zeros(0))


def telling_epochs(kept: Sequence[int], most: int) -> list[int]:
    """Some of these, closer together early on, when a network changes fastest.

    >>> telling_epochs(range(101), 6)
    [0, 4, 16, 36, 64, 100]
    """
    if len(kept) <= most:
        return list(kept)
    places = np.linspace(0, 1, most) ** 2 * (len(kept) - 1)
    return [kept[place] for place in np.unique(places.round().astype(int))]
