"""Several networks on one task and one split, over several seeds."""

import time
from collections.abc import Hashable, Mapping
from statistics import fmean, pstdev
from typing import NamedTuple

import torch

from gnn_core.errors import CannotRun, InputError, check_whole
from gnn_core.learning.ceiling import ceiling
from gnn_core.learning.evaluation import Diverged
from gnn_core.learning.findings import beats
from gnn_core.learning.history import History
from gnn_core.learning.metrics import best_of
from gnn_core.learning.problem import Problem
from gnn_core.learning.rounding import are_level
from gnn_core.learning.training import Recipe, new_learner
from gnn_core.nn.spec import ModelSpec

Outcomes = dict[Hashable, Mapping[str, float]]  # each run's scores by phase; none if it diverged


class Standing(NamedTuple):
    """Who is ahead on the reported phase. A run that diverged has no score, and is left out."""

    mean: float  # the best
    leaders: list[str]  # all that have it
    close: list[str]  # behind by no more than their own or a leader's standard deviation
    past_ceiling: list[str]  # none, unless something is wrong


class Comparison:
    def __init__(
        self,
        problem: Problem,
        specs: Mapping[str, ModelSpec],
        recipe: Recipe,
        seeds: int,
        epochs: int,
        posed: Mapping[str, Problem] | None = None,  # for those that get other inputs
        known: Outcomes | None = None,  # these runs are not made again, and new ones join them
    ) -> None:
        check_whole("number of seeds", seeds, least=1)
        check_whole("number of epochs", epochs, least=1)
        if not specs:
            raise InputError("Choose at least one network to compare.")
        self.problems = problems = {name: (posed or {}).get(name, problem) for name in specs}
        refusals = {name: _refusal(problems[name], spec) for name, spec in specs.items()}
        self.refusals = [error for error in refusals.values() if error]  # of those left out
        if not (specs := {name: spec for name, spec in specs.items() if not refusals[name]}):
            raise CannotRun(self.refusals[0])
        self.problem, self.specs, self.recipe, self.epochs = problem, specs, recipe, epochs
        self.metric = problem.task.metric
        self.ceilings = {n: ceiling(problems[n], spec)[self.metric] for n, spec in specs.items()}
        # By network, then by phase: each seed's best training score, and its reported test score.
        self.scores: dict[str, dict[str, list[float]]] = {
            n: {"train": [], "test": []} for n in specs
        }
        self.diverged = dict.fromkeys(specs, 0)
        self._waiting = [(name, seed) for seed in range(seeds) for name in specs]
        self.total = len(self._waiting)
        self._running: History | None = None
        self._known = {} if known is None else known
        for run in [run for run in self._waiting if self._key(*run) in self._known]:
            self._collect(*run, self._known[self._key(*run)])

    def _key(self, name: str, seed: int) -> Hashable:
        problem = self.problems[name]
        asked = problem.fingerprint, problem.task, problem.scale
        return asked, self.specs[name], self.recipe, seed, self.epochs

    @property
    def progress(self) -> float:
        part = self._running.latest.number / self.epochs if self._running else 0
        return (self.total - len(self._waiting) + part) / self.total

    @property
    def finished(self) -> bool:
        return not self._waiting

    @property
    def standing(self) -> Standing | None:
        """None while no run has a score."""
        phase = self.problem.reported_phase
        runs = {name: each[phase] for name, each in self.scores.items() if each[phase]}
        if not runs:
            return None
        means = {name: fmean(scores) for name, scores in runs.items()}
        top = best_of(self.metric)(means.values())
        leaders = [name for name in runs if are_level(means[name], top)]
        close = [
            name
            for name in runs
            if name not in leaders
            and abs(means[name] - top) <= max(pstdev(runs[each]) for each in (name, *leaders))
        ]
        past_ceiling = [
            name
            for name, each in self.scores.items()
            if any(beats(self.problem, score, self.ceilings[name]) for score in each["train"])
        ]
        return Standing(top, leaders, close, past_ceiling)

    def advance(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._waiting and (left := deadline - time.monotonic()) > 0:
            name, seed = self._waiting[0]
            try:
                run = self._running or History(
                    self.problems[name], self.specs[name], self.recipe, seed, self.epochs
                )
            except Diverged:  # before its first step; the other networks may still work
                self._collect(name, seed, {})
                continue
            run.advance(self.epochs, left)
            self._running = None if run.finished else run
            if run.finished:
                self._collect(name, seed, _scores_of(run))

    def _collect(self, name: str, seed: int, scores: Mapping[str, float]) -> None:
        self._waiting.remove((name, seed))
        self._known[self._key(name, seed)] = scores
        self.diverged[name] += not scores
        for phase, score in scores.items():
            self.scores[name][phase].append(score)


def _scores_of(run: History) -> dict[str, float]:
    if run.failure:
        return {}
    test = {"test": run.best.metrics["test"][run.metric]} if "test" in run.best.metrics else {}
    return {"train": run.best_training_score, **test}


@torch.no_grad()
def _refusal(problem: Problem, spec: ModelSpec) -> str:
    try:
        new_learner(problem, spec, Recipe(), 0).model.embed(problem.examples["train"].batch)
    except CannotRun as error:
        return str(error)
    return ""
