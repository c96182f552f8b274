"""Why this prediction? The influence of an edge or a feature is what removing it would change.

    influence = the prediction − the prediction without it

Where there are too many to remove one by one, integrated gradients estimate it (Sundararajan et al.
2017). `removals.py` makes both quick.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gnn_core.errors import InputError, check_choice, check_whole
from gnn_core.graph import GraphLike, as_graph
from gnn_core.graph.columns import Floats, Indices, cell_text
from gnn_core.learning.model import Model
from gnn_core.learning.removals import Part, Surroundings
from gnn_core.words import shorten

STEPS = 32  # of integrated gradients, from nothing to all of it


@dataclass(frozen=True, repr=False)
class Explanation:
    """Influences come strongest first. What is not listed cannot reach the prediction."""

    about: str | None  # the class whose probability is explained; None for a quantity
    prediction: float  # that probability, or the quantity
    edges: dict[tuple[str, str], float]
    features: dict[str, float]  # an entry of the input vector, set to 0 at every node
    estimated: tuple[Part, ...] = ()  # which of those two are from integrated gradients

    def __repr__(self) -> str:
        sizes = f"{len(self.edges)} edges, {len(self.features)} features"
        return f"Explanation({self.about or 'quantity'} {self.prediction:.3g}; {sizes})"


def explain(
    model: Model,
    graph: GraphLike,
    node: Hashable | None = None,
    pair: Sequence[Hashable] | None = None,
    about: Any = None,
    confirm: int = 0,
) -> Explanation:
    """Give a `node` or a `pair`, or neither for a graph. `about` is a class, if not the predicted.

    Where influences are estimated, the `confirm` strongest are then measured, and stay in front.

    >>> from gnn_core import ModelSpec, Task, train
    >>> from gnn_core.graph.examples import example
    >>> *_, last = train(example("five"), Task("node", "degree"), ModelSpec("gin", depth=1))
    >>> sorted(explain(last.model, example("five"), node="4").edges)
    [('3', '4'), ('4', '5')]
    """
    if not isinstance(model, Model):
        got = shorten(repr(model), 60)
        raise InputError(f"Give a trained Model, such as an epoch’s .model; got {got}.")
    check_whole("number of influences to confirm", confirm)
    graph = as_graph(graph)
    if pair is not None and (isinstance(pair, str) or not isinstance(pair, Iterable)):
        raise InputError(f"A pair is two names, as in pair=(u, v); got {shorten(repr(pair), 40)}.")
    named = [*([] if node is None else [node]), *(() if pair is None else pair)]
    wanted = {"node": "node=", "edge": "pair=(u, v)", "graph": "neither node nor pair"}
    if (len(named), node is None) != _ASKED[level := model.task.level]:
        raise InputError(f"This model predicts for each {level}, so give {wanted[level]}.")
    around = Surroundings(model, graph, [graph.index(name) for name in named])

    outputs = around.outputs()
    if model.classes:
        likeliest = model.classes[model.judge(outputs, np.zeros(0)).chosen[0]]
        about = likeliest if about is None else cell_text(about)
        check_choice("class", about, model.classes)
    elif about is not None:
        raise InputError("This model predicts a quantity, and has no classes to ask about.")

    def predicted(outputs: Tensor) -> Tensor:
        if about is None:
            return model.scale[0] + model.scale[1] * outputs[:, 0]
        return outputs.softmax(dim=1)[:, model.classes.index(about)]

    def measured(part: Part, removed: Indices) -> Floats:
        return (predicted(outputs) - predicted(around.outputs_without_each(part, removed))).numpy()

    def integrated(part: Part) -> Floats:
        total = torch.zeros(len(around.candidates[part]), dtype=torch.float64)
        for share in (np.arange(STEPS) + 0.5) / STEPS:
            with torch.enable_grad():
                gates = torch.full_like(total, share, requires_grad=True)
                total += torch.autograd.grad(predicted(around.outputs(part, gates)), gates)[0]
        return (total / STEPS).numpy()

    def ranked(part: Part) -> dict[Any, float]:
        candidates, names = around.candidates[part], around.names(part)
        found = integrated(part) if part in estimated else measured(part, candidates)
        order = np.argsort(-np.abs(found), kind="stable")
        if part in estimated and confirm:
            front = order[:confirm]
            found[front] = measured(part, candidates[front])
            order[:confirm] = front[np.argsort(-np.abs(found[front]), kind="stable")]
        return {names[index]: float(found[index]) for index in order}

    estimated = tuple(part for part in around.candidates if not around.can_remove_each(part))
    return Explanation(
        about, predicted(outputs).item(), ranked("edges"), ranked("features"), estimated
    )


# How many names each level takes, and whether `node` is left out.
_ASKED = {"node": (1, False), "edge": (2, True), "graph": (0, True)}
