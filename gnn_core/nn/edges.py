"""Edges as a layer sees them: one for each message, perhaps with a weight on it."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gnn_core.graph import Graph
from gnn_core.graph.edge_values import EdgeTable, check_degrees
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.sparse import Pattern, Sparse, as_dense

ADDED = -1  # the id of a self-loop that a layer added
# Up to this many nodes a dense product is quicker than a sparse one.
DENSE_UP_TO = 150


class EdgeValues(NamedTuple):
    """The graphs' edge input, by edge id. A layer gets none of it unless it asks."""

    table: EdgeTable
    graphs: Sequence[Graph]


class Edges:
    """Message i goes from senders[i] to receivers[i], multiplied by weights[i].

    It follows the graph's edge number ids[i], so the two directions of an edge share an id.
    What depends on the graph alone is worked out once and kept.
    """

    def __init__(
        self,
        neighbours: Neighbours,
        ids: Tensor | None = None,  # None for a pooled graph, whose edges nobody drew
        weights: Tensor | None = None,
        weight_symbol: str = "w_{vu}",
        weight_parts: dict[str, Tensor] | None = None,
        pattern: Pattern | None = None,
        values: EdgeValues | None = None,
        title: str = "",  # for the working, where these are only some of the edges
        sizes: Tensor | None = None,  # of the graphs that stand side by side, if several do
        gates: Tensor | None = None,  # see `through_gates`
    ) -> None:
        self.values, self.title, self._sizes, self.gates = values, title, sizes, gates
        self.neighbours, self.ids, self.weights = neighbours, ids, weights
        self.weight_symbol, self.weight_parts = weight_symbol, weight_parts or {}
        self.num_nodes = size = neighbours.num_nodes
        self._pattern = pattern or Pattern(
            torch.from_numpy(neighbours.receivers),
            torch.from_numpy(neighbours.senders),
            (size, size),
        )
        self.receivers, self.senders = self._pattern.rows, self._pattern.columns
        self._matrices: dict[torch.dtype, Tensor | Sparse] = {}

    @property
    def sizes(self) -> Tensor:
        """[graphs]: how many nodes each has."""
        return torch.tensor([self.num_nodes]) if self._sizes is None else self._sizes

    def weighted(self, weights: Tensor, symbol: str = "w_{vu}", **parts: Tensor) -> Edges:
        """For the working, `symbol` names the weights, and `parts` are what they were made from."""
        same = self.neighbours, self.ids
        return Edges(*same, weights, symbol, parts, self._pattern, self.values, gates=self.gates)

    @cached_property
    def with_weights(self) -> Edges:
        """Each message is multiplied by its edge's weight, where the graph has weights."""
        if self.values is None or self.values.table.weights is None:
            return copy.copy(self)  # not self, or only the garbage collector could free it
        weights = np.append(self.values.table.weights, 1)  # the last, for the id ADDED
        return self.weighted(torch.from_numpy(weights)[self.ids])

    @cached_property
    def by_type(self) -> list[Edges]:
        """The edges of each type. Without types, all are of one."""
        if self.values is None or not self.values.table.encoding.types:
            return [copy.copy(self)]
        assert self.ids is not None
        types, parts = self.values.table.types[self.ids.numpy()], []
        for code, name in enumerate(self.values.table.encoding.types):
            kept, every = types == code, self.neighbours
            some = Neighbours(every.senders[kept], every.receivers[kept], self.num_nodes)
            ids = self.ids[torch.from_numpy(kept)]
            parts.append(Edges(some, ids, title=name or "no type", gates=self.gates))
        return parts

    @cached_property
    def features(self) -> Tensor:
        """[messages, d]: each edge's numbers, and then its type, one-hot."""
        assert self.values is not None
        vectors = self.values.table.vectors
        blank = np.zeros((1, vectors.shape[1]))  # the last row, for the id ADDED
        return torch.from_numpy(np.vstack([vectors, blank]))[self.ids]

    @cached_property
    def features_with_mean_loops(self) -> Tensor:
        """As in PyG, a self-loop has the mean of its node's other edges in place of its own."""
        is_loop = (self.senders == self.receivers).unsqueeze(1)
        others = self.features.masked_fill(is_loop, 0)
        means = self.total(others) / self.total((~is_loop).double()).clamp(min=1)
        return torch.where(is_loop, self.at_receivers(means), others)

    @cached_property
    def with_loops(self) -> Edges:
        """Each node that lacks a self-loop gets one, of weight 1."""
        if self.neighbours.has_loop.all():
            return copy.copy(self)
        looped = self.neighbours.with_loops
        added = (looped.senders == looped.receivers) & ~self.neighbours.has_loop[looped.receivers]
        kept = torch.from_numpy(~added)

        def extended(values: Tensor | None, fill: int) -> Tensor | None:
            if values is None:
                return None
            return values.new_full(kept.shape, fill).masked_scatter(kept, values)

        ids, weights = extended(self.ids, ADDED), extended(self.weights, 1)
        return Edges(looped, ids, weights, values=self.values, gates=self.gates)

    @cached_property
    def averaged(self) -> Edges:
        """Divided by the number of messages. In a pooled graph, a weight is a number of edges."""
        counts = self.degrees if self.ids is None else torch.from_numpy(self.neighbours.degrees)
        return self.weighted(
            self.strengths / self.at_receivers(counts.to(self.strengths.dtype).clamp(min=1e-12))
        )

    @cached_property
    def normalised(self) -> Edges:
        """GCN's weights: w / √(d_u d_v), where a degree is the weights that arrive."""
        check_degrees(self.values.graphs if self.values else ())
        degrees = self.degrees.clamp(min=1e-12)
        d_u, d_v = self.at_senders(degrees), self.at_receivers(degrees)
        weights = self.strengths * d_u.rsqrt() * d_v.rsqrt()
        if self.weights is None:
            return self.weighted(weights, "1/√(d_u·d_v)", d_u=d_u, d_v=d_v)
        return self.weighted(weights, "w/√(d_u·d_v)", w=self.weights, d_u=d_u, d_v=d_v)

    @property
    def strengths(self) -> Tensor:
        """The weights, which are 1 where there are none."""
        if self.weights is None:
            return torch.ones(len(self.senders), dtype=torch.float64)
        return self.weights

    @cached_property
    def degrees(self) -> Tensor:
        """[nodes]: the weights that arrive at each, added up."""
        return self.total(self.strengths)

    def through_gates(self, sent: Tensor) -> Tensor:
        """[messages, …], unchanged unless an explanation is fading each edge by its gate."""
        if self.gates is None:
            return sent
        gates = torch.cat([self.gates, self.gates.new_ones(1)])[self.ids]  # the last, for ADDED
        return sent * gates.view(-1, *[1] * (sent.ndim - 1))

    def reaching(self, node: int) -> slice:
        """Where this node's messages are among all."""
        return slice(*self.neighbours.starts[node : node + 2].tolist())

    def at_senders(self, values: Tensor) -> Tensor:
        """[nodes, …] → [messages, …]"""
        return values.index_select(0, self.senders)

    def at_receivers(self, values: Tensor) -> Tensor:
        """[nodes, …] → [messages, …]"""
        return values.index_select(0, self.receivers)

    def total(self, messages: Tensor) -> Tensor:
        """Add up what arrives at each node: [messages, …] → [nodes, …]."""
        zeros = messages.new_zeros(self.num_nodes, *messages.shape[1:])
        return zeros.index_add_(0, self.receivers, messages)

    def softmax(self, scores: Tensor) -> Tensor:
        """Over the messages that reach each node: [messages] → [messages]."""
        # Taking off each node's top score changes no result, and keeps exp from overflowing.
        degrees = self.neighbours.degrees
        tops = np.maximum.reduceat(
            scores.detach().numpy(), self.neighbours.starts[:-1][degrees > 0]
        )
        raised = (scores - torch.from_numpy(tops.repeat(degrees[degrees > 0]))).exp()
        return raised / self.at_receivers(self.total(raised))

    def matrix(self, dtype: torch.dtype) -> Tensor | Sparse:
        """A, with A[v, u] the weight from u to v, so that A @ h adds up each node's messages."""
        if dtype not in self._matrices:
            matrix = Sparse(self._pattern, self.through_gates(self.strengths).to(dtype))
            self._matrices[dtype] = matrix if self.num_nodes > DENSE_UP_TO else as_dense(matrix)
        return self._matrices[dtype]
