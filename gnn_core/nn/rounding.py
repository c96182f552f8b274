"""Computed numbers, together with how far rounding may have moved them.

0.1 + 0.2 − 0.3 leaves a crumb that depends on the order of the terms. Nothing in the result shows
that it is a crumb, so the doubt has to travel with the values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from gnn_core.graph.columns import Floats
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.geometry import TOLERANCE
from gnn_core.nn.gnn import Run

ROUNDING = 1e-13  # what float64 may lose in a long sum, as a share of each term


@dataclass(frozen=True, eq=False)
class Rounded:
    values: Floats  # [rows, d]
    slack: Floats  # [rows, d]: each true value lies within this of the computed one

    @classmethod
    def of(cls, values: Floats) -> Rounded:
        """Numbers that someone typed, and that float64 holds as nearly as it can."""
        return cls(values, ROUNDING * np.abs(values))

    @classmethod
    def mixed(cls, values: Floats, tolerance: float = TOLERANCE) -> Rounded:
        """Vectors that weights have mixed: each number is as doubtful as its vector's largest."""
        sizes = np.abs(values).max(axis=1, keepdims=True, initial=0)
        return cls(values, np.broadcast_to(tolerance / 2 * sizes, values.shape))

    def __getitem__(self, rows: slice) -> Rounded:
        return Rounded(self.values[rows], self.slack[rows])

    def through(self, function: Callable[[Tensor], Tensor]) -> Rounded:
        """For a function that never falls as its input rises: sum, mean, max, ReLU or tanh.

        What may be 0 becomes 0.

        >>> Rounded.of(np.array([[0.1, 0.2, -0.3]])).through(lambda x: x.cumsum(1)).values[0, -1]
        np.float64(0.0)
        """
        low, values, high = (
            function(torch.from_numpy(self.values + side * self.slack)).numpy()
            for side in (-1, 0, 1)
        )
        slack = np.maximum(np.abs(high - values), np.abs(values - low))
        slack = np.maximum(slack, ROUNDING * np.abs(values))
        return Rounded(np.where(np.abs(values) <= slack, 0.0, values), slack)

    def widened(self, more: Floats) -> Rounded:
        return Rounded(self.values, self.slack + more).through(lambda same: same)

    def ties(self, other: Rounded) -> np.ndarray:
        """For each row, whether rounding alone could explain its difference from the other's."""
        near = np.abs(self.values - other.values) <= self.slack + other.slack
        return np.asarray(near.all(axis=1))


def rounded_embeddings(run: Run, depth: int) -> Rounded:
    """Without weights there is no bias, so whole vectors can cancel and leave only crumbs."""
    if depth and (run.spec.kind.has_weights or run.spec.norm):
        return Rounded.mixed(run.embeddings[depth])
    h = Rounded.of(run.embeddings[0])
    edges = run.edges.with_weights
    sizes, signed = edges.weighted(edges.strengths.abs()), edges.strengths.lt(0).any()
    for layer in run.network.layers[:depth]:
        slack, h = h.slack, h.through(partial(layer.with_extras, edges=run.edges))
        if run.spec.aggregation == "std":  # doubts cancel in it, yet it moves as far as a message
            h = h.widened(aggregate(torch.tensor(slack), sizes.with_loops, "max").numpy())
        elif signed:  # a negative weight would let the doubts cancel along with the values
            h = h.widened(aggregate(torch.tensor(slack), sizes, "sum").numpy())
    return h
