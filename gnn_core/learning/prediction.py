"""One prediction, traced from the embeddings to the loss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, cell_text, is_present
from gnn_core.graph.features import Encoding
from gnn_core.learning.model import Model
from gnn_core.learning.problem import LINK_CLASSES, prepare
from gnn_core.learning.sight import same_pair
from gnn_core.learning.splits import Phase
from gnn_core.learning.task import Task, targets_of
from gnn_core.learning.training import new_model
from gnn_core.nn.spec import ModelSpec


class Prediction(NamedTuple):
    embeddings: Floats  # [nodes, d]: of the node, the pair, or all the graph's nodes
    clusters: Floats | None  # [clusters, d]: DiffPool's last, which its readout pools
    inputs: Tensor  # [1 or 2, d]: what the head receives
    orders: list[Tensor]  # for a pair, the head's output with each end first
    scores: Tensor  # [outputs]
    predicted: Floats  # each class's probability, or one quantity
    chosen: int | None  # the predicted class's number
    target: str | float | None  # the right answer, where there is one
    loss: float | None


def random_model(graphs: Sequence[Graph], task: Task, spec: ModelSpec, seed: int) -> Model:
    """An untrained network for a task, even on a graph that is too small to split."""
    spec, task = replace(spec, batch_norm=False), replace(task.decided(graphs), split="none")
    if task.target != "links":
        return new_model(prepare(graphs, task), spec, seed).freeze()
    task = replace(task, kind="classification")
    return Model(spec, task, Encoding.of(graphs), LINK_CLASSES, seed=seed).freeze()


def trace_prediction(
    model: Model, graph: Graph, nodes: Sequence[int], phase: Phase, threshold: float
) -> Prediction:
    """On the graph as `phase` sees it. Of the two `nodes`, a node task uses the first."""
    level, seen = model.task.level, phase.view(graph)
    asked = {"node": list(nodes[:1]), "edge": list(nodes), "graph": [0]}[level]
    inside = phase.inside(np.array(asked)).tolist()
    h = model.embed(model.batch([seen])).h
    inputs = h[inside]
    outputs = model.score(h, torch.tensor([inside] if level == "edge" else inside), graph.directed)
    orders = []
    if level == "edge":
        orders = [model.head(*ends)[0] for ends in (inputs[:, None], inputs.flip(0)[:, None])]
    # A hidden link is in the whole graph, but a degree is the one that the phase sees.
    target = _target(model, graph, asked) if level == "edge" else _target(model, seen, inside)
    scores = model.judge(outputs, np.zeros(0), threshold)
    embeddings, clusters = _pooled(model, seen) if level == "graph" else (inputs.numpy(), None)
    return Prediction(
        embeddings,
        clusters,
        inputs,
        orders,
        outputs[0],
        scores.predictions[0],
        int(scores.chosen[0]) if model.classes else None,
        target,
        _loss(model, outputs[0].numpy(), scores.predictions[0], target),
    )


def _pooled(model: Model, graph: Graph) -> tuple[Floats, Floats | None]:
    """The nodes' vectors that make the graph's, and any clusters between them."""
    layers = model.run(graph).embeddings
    nodes = np.hstack(layers) if model.task.all_layers else layers[-1]
    if model.pooling is None:
        return nodes, None
    _, clusters = model.pooling(torch.tensor(nodes), model.batch([graph]))
    return nodes, clusters[0].numpy()


def _loss(
    model: Model, outputs: Floats, predicted: Floats, target: str | float | None
) -> float | None:
    if isinstance(target, float):
        return float((predicted - target) ** 2)
    if target not in model.classes:
        return None
    # −ln softmax, in a form that keeps its digits where the probability rounds to 0 or 1.
    return float(np.logaddexp.reduce(outputs - outputs[model.classes.index(target)]))


def _target(model: Model, graph: Graph, chosen: list[int]) -> str | float | None:
    task = model.task
    if task.level == "edge":
        chosen = np.flatnonzero(same_pair(graph, graph.edges, chosen, graph.directed)).tolist()
        if task.target == "links":
            return LINK_CLASSES[bool(chosen)]
    values = targets_of(graph, task.level, task.target)[chosen]
    if not is_present(values).any():
        return None
    value = values.tolist()[0]
    return cell_text(value) if model.classes else value if isinstance(value, float) else None
