"""Networks trained side by side while one thing changes: their depth, or the graph's homophily."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from statistics import fmean, pstdev
from typing import NamedTuple

import numpy as np
import torch

from gnn_core.errors import InputError
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.examples import communities
from gnn_core.learning.evaluation import Diverged
from gnn_core.learning.history import History
from gnn_core.learning.problem import Problem, prepare
from gnn_core.learning.task import Task
from gnn_core.learning.training import Recipe
from gnn_core.nn.spec import ModelSpec

DEPTHS = (1, 2, 4, 8, 12, 16)
BY_DEPTH = {"GCN": False, "GCN with skips": True}
HOMOPHILIES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
BY_HOMOPHILY = {"MLP": "mlp", "GCN": "gcn", "GraphSAGE": "sage"}
NODES, GROUPS = 150, 3  # of the generated graphs
SEEDS, EPOCHS = 3, 50
CLEAR = 0.05  # a smaller gap in accuracy is never called a difference


class Outcome(NamedTuple):
    """Of one run, at its best validation epoch."""

    accuracy: float  # on test
    embeddings: Floats  # [nodes, d], from the last layer
    predicted: list[str]  # each node's class


class Sweep:
    """Each network at each value, from several seeds. A seed decides the split and the weights.

    Several threads may advance one sweep, so a class can share it.
    """

    def __init__(
        self,
        graphs: Mapping[float, Graph],  # by value
        networks: Sequence[str],
        spec: Callable[[str, float], ModelSpec],
        seeds: int = SEEDS,
        epochs: int = EPOCHS,
    ) -> None:
        self.graphs, self.values, self.networks = graphs, list(graphs), list(networks)
        self.seeds, self.epochs, self._spec = seeds, epochs, spec
        self._runs = list(product(range(seeds), self.values, self.networks))
        # None for a run that diverged.
        self._outcomes: dict[tuple[int, float, str], Outcome | None] = {}
        self._work, self._lock = self._train(), threading.Lock()
        for seed in range(seeds):  # to refuse now, and not halfway
            _problem(graphs[self.values[0]], seed)
        self.advance(0)

    @property
    def total(self) -> int:
        return len(self._runs)

    @property
    def done(self) -> int:
        return len(self._outcomes)

    @property
    def finished(self) -> bool:
        return self.done == self.total

    @property
    def diverged(self) -> int:
        return [*self._outcomes.values()].count(None)

    def advance(self, seconds: float) -> None:
        """At least one epoch, unless another thread is at it."""
        if not self._lock.acquire(blocking=False):
            return
        deadline = time.monotonic() + seconds
        try:
            for _ in self._work:
                if time.monotonic() > deadline:
                    break
        finally:
            self._lock.release()

    def outcomes(self, network: str, value: float) -> list[Outcome]:
        found = (self._outcomes.get((seed, value, network)) for seed in range(self.seeds))
        return [outcome for outcome in found if outcome]

    def scores(self, network: str, value: float) -> list[float]:
        return [outcome.accuracy for outcome in self.outcomes(network, value)]

    def typical(self, network: str, value: float) -> Outcome | None:
        """The run with the middle score."""
        runs = sorted(self.outcomes(network, value), key=lambda outcome: outcome.accuracy)
        return runs[(len(runs) - 1) // 2] if runs else None

    def _train(self) -> Iterator[None]:
        for seed, value, network in self._runs:
            problem, outcome = _problem(self.graphs[value], seed), None
            try:
                run = History(problem, self._spec(network, value), Recipe(), seed, self.epochs)
            except Diverged:  # before its first step
                pass
            else:
                while not run.finished:
                    run.advance(1, 0)
                    yield
                outcome = None if run.failure else _outcome(run)
            self._outcomes[seed, value, network] = outcome


def _problem(graph: Graph, seed: int) -> Problem:
    problem = prepare(graph, Task("node", "label"), seed)
    if not problem.classes:
        raise InputError("This experiment needs labels that are classes, and not quantities.")
    if "test" not in problem.examples:
        raise InputError("This experiment needs test nodes, and the graph’s split has none.")
    return problem


@torch.no_grad()
def _outcome(run: History) -> Outcome:
    model, graph = run.best.restore(), run.problem.graphs[0]
    h = model.embed(model.batch([graph])).h
    classes = model.score(h, torch.arange(len(h))).argmax(dim=1).tolist()
    accuracy = run.best.metrics["test"]["accuracy"]
    return Outcome(accuracy, h.numpy().astype(np.float32), [model.classes[c] for c in classes])


def is_ahead(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """By a clear gap, and by more than either set of scores varies.

    >>> is_ahead([0.8, 0.9], [0.5, 0.6]), is_ahead([0.4, 1.0], [0.5, 0.6])
    (True, False)
    """
    if not (ours and theirs):
        return False
    return fmean(ours) - fmean(theirs) > max(CLEAR, pstdev(ours), pstdev(theirs))


def depth_graph() -> Graph:
    """A node's own hint is poor, so a few layers help."""
    return communities(NODES, groups=GROUPS, homophily=0.7)


def depth_spec(network: str, depth: float) -> ModelSpec:
    return ModelSpec("gcn", int(depth), skip=BY_DEPTH[network])


def depth_sweep(graph: Graph, seeds: int = SEEDS, epochs: int = EPOCHS) -> Sweep:
    return Sweep(dict.fromkeys(DEPTHS, graph), list(BY_DEPTH), depth_spec, seeds, epochs)


def homophily_sweep(seeds: int = SEEDS, epochs: int = EPOCHS) -> Sweep:
    graphs = {share: communities(NODES, groups=GROUPS, homophily=share) for share in HOMOPHILIES}
    return Sweep(
        graphs, list(BY_HOMOPHILY), lambda name, _: ModelSpec(BY_HOMOPHILY[name]), seeds, epochs
    )
