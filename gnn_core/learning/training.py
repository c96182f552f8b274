"""The one training loop. It is a generator, so whoever drives it can pause, step or stop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, NamedTuple

import torch

from gnn_core.errors import CannotRun, InputError, check_whole
from gnn_core.graph import GraphLike
from gnn_core.learning.adam import Adam
from gnn_core.learning.batching import batches_by_epoch
from gnn_core.learning.epoch_lists import show_lists_as_curves
from gnn_core.learning.evaluation import Epoch, Evaluator
from gnn_core.learning.metrics import loss_function
from gnn_core.learning.model import Model
from gnn_core.learning.problem import Problem, prepare
from gnn_core.learning.splits import Split, random_source
from gnn_core.learning.task import Task
from gnn_core.nn.blocks import seeded
from gnn_core.nn.dropout import Dropout
from gnn_core.nn.foreign import blamed_on
from gnn_core.nn.spec import ModelSpec


@dataclass(frozen=True)
class Recipe:
    rate: float = 0.01  # Adam's learning rate
    dropout: float = 0.0  # before each layer; for a graph task, only before the head
    weight_decay: float = 0.0
    decay_first_layer_only: bool = False
    batch_size: int = 32  # graphs
    halve_every: int = 0  # epochs between halvings of the rate; 0 for never

    def __post_init__(self) -> None:
        check_whole("batch size", self.batch_size, least=1)
        check_whole("number of epochs between halvings", self.halve_every)
        if not (0 < self.rate < 1e30 and 0 <= self.dropout < 1 and 0 <= self.weight_decay < 1e30):
            raise InputError(
                "The rate must be above 0, dropout from 0 to below 1, and decay 0 or more."
            )

    def rate_after(self, epochs: int) -> float:
        return self.rate * 0.5 ** (epochs // self.halve_every if self.halve_every else 0)


class Learner(NamedTuple):
    """All that changes during training."""

    model: Model
    optimiser: Adam
    generator: torch.Generator  # it drew the first weights, and goes on to draw dropout


@torch.enable_grad()
def fit(problem: Problem, learner: Learner, recipe: Recipe, first: int = 0) -> Iterator[Epoch]:
    """Epoch `first`, as the model stands, and then every later one that is wanted."""
    model, optimiser, generator = learner
    dropout = Dropout(recipe.dropout, generator) if recipe.dropout else None
    batches = batches_by_epoch(problem, recipe.batch_size, random_source(model.seed))
    batches = islice(batches, first, None)
    evaluate, name = Evaluator(problem, model.train()), model.spec.name
    # Evaluating calls `model.embed` too. On one graph without dropout, that is the very call that
    # training would make next, so we keep its result and save a forward pass.
    embed_once = problem.task.level != "graph" and dropout is None and not evaluate.scored_in_eval

    for number in count(first):
        epoch, embedded = evaluate(number, with_gradients=embed_once)
        yield epoch

        optimiser.rate = recipe.rate_after(number)
        for examples in next(batches):
            # 1. Forward: the layers embed, and the head scores.
            if not embed_once:
                embedded = model.embed(examples.batch, dropout)
            outputs = model.score(embedded.h, examples.items, examples.batch.directed)
            # 2. Loss: how far the outputs are from the targets.
            loss = loss_function(outputs, examples.y)
            if embedded.pooling_loss is not None:
                loss = loss + embedded.pooling_loss
            # 3. Backward: the loss's gradient for every weight.
            optimiser.zero_grad()
            with blamed_on(name):  # a user's own layer can fail here too
                loss.backward()
            # 4. Step: each weight moves a little downhill.
            optimiser.step()


def train(
    data: GraphLike | Sequence[GraphLike],
    task: Task,
    spec: ModelSpec | None = None,
    epochs: int = 200,
    seed: int = 0,
    split: Split | None = None,
    **recipe: Any,
) -> Iterator[Epoch]:
    """Yield epochs 1 to `epochs`. Further keywords are the fields of `Recipe`.

    >>> from gnn_core.graph.examples import example
    >>> *_, last = train(example("five"), Task("node", "degree"), ModelSpec("gin"), epochs=100)
    >>> last.metrics["train"]["rmse"] < 0.05
    True
    """
    check_whole("number of epochs", epochs)
    problem = prepare(data, task, seed, split)
    how = Recipe(**recipe)
    show_lists_as_curves()
    return islice(
        fit(problem, new_learner(problem, spec or ModelSpec(), how, seed), how), 1, epochs + 1
    )


def new_learner(problem: Problem, spec: ModelSpec, recipe: Recipe, seed: int) -> Learner:
    model = new_model(problem, spec, seed, generator := seeded(seed))
    return Learner(model, _adam(model, recipe), generator)


def new_model(
    problem: Problem, spec: ModelSpec, seed: int, generator: torch.Generator | None = None
) -> Model:
    if spec.batch_norm is None:
        spec = replace(spec, batch_norm=spec.kind.has_batch_norm)
    classes, scale = problem.trained_classes, problem.scale
    return Model(spec, problem.task, problem.encoding, classes, scale, seed, generator)


def _adam(model: Model, recipe: Recipe) -> Adam:
    if not (parameters := [p for p in model.parameters() if p.requires_grad]):
        raise CannotRun("This network and head have no weights, so there is nothing to train.")
    decaying = model.gnn.layers[:1] if recipe.decay_first_layer_only else [model]
    decayed = (p for module in decaying for p in module.parameters())
    return Adam(parameters, recipe.rate, recipe.weight_decay, decayed)
