"""The best that any network of a kind could do on the training set, and the best without one."""

from collections.abc import Sequence

import numpy as np
import torch

from gnn_core.expressiveness.refinement import refine_union
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.features import Encoding
from gnn_core.learning.metrics import Scores
from gnn_core.learning.problem import Problem
from gnn_core.learning.task import Task
from gnn_core.nn.aggregators import pool
from gnn_core.nn.batch import Batch
from gnn_core.nn.geometry import tied_groups
from gnn_core.nn.gnn import random_gnn
from gnn_core.nn.sparse import as_dense
from gnn_core.nn.spec import Aggregator, ModelSpec, rule_of


def tied_examples(problem: Problem, spec: ModelSpec) -> Indices:
    """An integer for each training example, equal where no weights could tell two apart."""
    train = problem.examples["train"]
    return tied_items(problem.task, spec, train.batch.graphs, train.items.numpy())


def tied_items(task: Task, spec: ModelSpec, graphs: Sequence[Graph], items: Indices) -> Indices:
    """The same for any nodes, pairs or graphs, by their indices in these graphs side by side."""
    if spec.rule.basis == "trials":  # nothing is known to tie
        return np.arange(len(items))
    union, readout = DisjointUnion.of(graphs), task.readout if task.level == "graph" else None
    layers = range(0 if readout and task.all_layers else spec.depth, spec.depth + 1)
    if task.clusters:
        # SᵀAS looks along the edges again, whatever the layers' own aggregator.
        looped = union.neighbours.has_loop.astype(np.int64)
        keys = union.read_out(refine_union(rule_of("sum"), union.split_by(looped)).final)[items]
    elif not spec.kind.has_weights:
        keys = _ties_without_weights(graphs, spec, layers, readout, items)
    else:
        refinement = refine_union(spec.rule, union, spec.depth)
        if readout:  # a later layer can tie what an earlier one did not
            keys = np.column_stack([refinement.read_out(k, readout) for k in layers])[items]
        else:
            keys = refinement.final[items]
    if task.level == "edge" and ignores_order(task, union.directed):
        keys = np.sort(keys, axis=1)
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel()


def ignores_order(task: Task, directed: bool) -> bool:
    """Whether the head gives a pair the same with either end first."""
    return task.head == "dot" or not directed


def _ties_without_weights(
    graphs: Sequence[Graph],
    spec: ModelSpec,
    layers: range,
    readout: Aggregator | None,
    items: Indices,
) -> Indices:
    """There is only one such network, so what counts is what it gives."""
    encoding = Encoding.of(graphs)
    batch = Batch.of(graphs, encoding, torch.float64, dense=True)
    embeddings = random_gnn(spec, encoding, 0).embeddings(batch.x, batch.edges)
    h = torch.cat([as_dense(embeddings[layer]) for layer in layers], dim=1)
    if readout:
        h = pool(h, batch.graph_index, len(batch.sizes), readout)
    used, indices = np.unique(items, return_inverse=True)
    return tied_groups(h.numpy()[used])[indices]


def ceiling(problem: Problem, spec: ModelSpec) -> Scores:
    """Tied examples must share a prediction, so the best gives each group its own average.

    No network of this kind and depth beats its loss, accuracy, AUC or RMSE on the training set.
    """
    groups = tied_examples(problem, spec)
    return Scores(_averages(problem, groups)[groups], problem.examples["train"].targets)


def baseline(problem: Problem, phase: str) -> Scores:
    """One answer for all: the training set's most common class, or its mean."""
    everyone = np.zeros(len(problem.examples["train"].targets), dtype=np.int64)
    targets = problem.examples[phase].targets
    return Scores(_averages(problem, everyone).repeat(len(targets), axis=0), targets)


def _averages(problem: Problem, groups: Indices) -> Floats:
    targets, sizes = problem.examples["train"].targets, np.bincount(groups)
    if not problem.classes:
        return np.bincount(groups, targets) / sizes
    counts = np.zeros((len(sizes), len(problem.trained_classes)))
    np.add.at(counts, (groups, targets), 1)
    return counts / sizes[:, None]
