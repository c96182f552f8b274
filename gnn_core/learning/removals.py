"""One prediction, made again without each edge or feature in turn.

Two things make that quick. Only the part of the graph that can reach the prediction is run, and
many copies of it, each with one thing missing, stand side by side in one pass.
"""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from gnn_core.graph import Graph
from gnn_core.graph.columns import Indices
from gnn_core.graph.neighbours import Neighbours
from gnn_core.learning.model import Model
from gnn_core.nn.batch import Batch
from gnn_core.nn.edges import Edges
from gnn_core.nn.sparse import Pattern, Rows, Sparse, as_dense

Part = Literal["edges", "features"]

MAX_EXACT = 2_000_000  # removals × the nodes and messages of each
DERIVING_COSTS = 10  # times as much, where each removal changes the derived inputs
MOST_UNTRUSTED = 500  # edges
ONE_PASS = 2_000_000  # numbers


class Surroundings:
    def __init__(self, model: Model, graph: Graph, asked: list[int]) -> None:
        spec = model.spec
        self.model, self.is_ours = model, spec.rule.basis == "proof"
        edges, near = np.ones(graph.num_edges, dtype=bool), np.arange(graph.num_nodes)
        # A user's own layer should be one hop too, but we rely on that only where we must.
        is_local = self.is_ours or graph.num_edges > MOST_UNTRUSTED
        if asked and is_local and not (graph.derived or spec.virtual_node):
            # An edge also changes its receiver's degree, which may travel one hop further.
            by_degree = spec.rule.trees.sends_degree or graph.features == "degree"
            hops = (spec.depth if spec.rule.hears else 0) + (by_degree or not self.is_ours)
            if self.is_ours:  # others' layers may look at the whole graph
                graph, asked = _within(graph, asked, hops)
            near, listeners = (_reach(graph, asked, each) for each in (spec.depth, hops - 1))
            ends = np.isin(graph.edges, listeners)
            edges = ends[:, 1] | (ends[:, 0] & (not graph.directed))
            if self.is_ours:  # between the outermost nodes, messages lead nowhere
                graph, edges = graph.keep_edges(edges), edges[edges]
        self.graph, self.asked, self.batch = graph, asked, model.batch([graph])
        self.x = self.batch.x if isinstance(self.batch.x, Sparse) else Sparse.of(self.batch.x)
        present = self.x.pattern.columns.numpy()[np.isin(self.x.pattern.rows.numpy(), near)]
        self.candidates: dict[Part, Indices] = {
            "edges": np.flatnonzero(edges),
            "features": np.unique(present),
        }
        self.size = graph.num_nodes + len(self.batch.edges.senders)

    def names(self, part: Part) -> list[Any]:
        if part == "features":
            names = self.model.encoding.labels
            return [names[index] for index in self.candidates[part]]
        names = list(self.graph.names)
        return [(names[u], names[v]) for u, v in self.graph.edges[self.candidates[part]].tolist()]

    def can_remove_each(self, part: Part) -> bool:
        if part == "edges" and not self.is_ours:  # their messages cannot be faded
            return True
        each = self.size * (DERIVING_COSTS if part == "edges" and self.graph.derived else 1)
        return len(self.candidates[part]) * each <= MAX_EXACT

    def outputs(self, part: Part | None = None, gates: Tensor | None = None) -> Tensor:
        """[1, outputs]. Each candidate of this part is faded by its gate, from 0 to 1."""
        if part is None or gates is None:
            return self._run(self.batch)
        count = self.graph.num_edges if part == "edges" else self.x.pattern.shape[1]
        every = gates.new_ones(count).index_put((torch.from_numpy(self.candidates[part]),), gates)
        if part == "features":
            x = Sparse(self.x.pattern, self.x.values * every[self.x.pattern.columns])
            return self._run(replace(self.batch, x=self._like_input(x)))
        edges = self.batch.edges
        gated = Edges(edges.neighbours, edges.ids, values=edges.values, gates=every)
        return self._run(replace(self.batch, edges=gated))

    @torch.no_grad()
    def outputs_without_each(self, part: Part, removed: Indices) -> Tensor:
        """[removed, outputs], for some of the candidates."""
        is_dense = not (isinstance(self.batch.x, Sparse) and self.model.spec.depth)
        is_dense = is_dense or not self.model.gnn.layers[0].takes_sparse
        numbers = self.size * max(self.model.spec.width, self.x.pattern.shape[1] * is_dense, 8)
        together = max(ONE_PASS // max(numbers, 1), 1) if self.is_ours else 1
        passes = (removed[start : start + together] for start in range(0, len(removed), together))
        outputs = [self._run(self._copies(part, each)) for each in passes]
        return torch.cat(outputs) if outputs else self.outputs()[:0]

    def _copies(self, part: Part, removed: Indices) -> Batch:
        """The graph once for each of these, without it."""
        graph, edges, count = self.graph, self.batch.edges, len(removed)
        assert edges.ids is not None
        nodes, ids, nothing = graph.num_nodes, edges.ids.numpy(), np.full(count, -1)
        no_edge, no_feature = (removed, nothing) if part == "edges" else (nothing, removed)

        copy, kept = np.nonzero(ids != no_edge[:, None])
        ends = edges.neighbours.senders, edges.neighbours.receivers
        senders, receivers = (each[kept] + nodes * copy for each in ends)
        sizes = torch.full((count,), nodes)
        neighbours = Neighbours(senders, receivers, nodes * count)
        edges = Edges(neighbours, torch.from_numpy(ids[kept]), values=edges.values, sizes=sizes)

        x: Rows
        if part == "edges" and (graph.derived or graph.features == "degree"):
            graphs = [graph.keep_edges(np.arange(graph.num_edges) != edge) for edge in removed]
            x = torch.from_numpy(np.vstack([self.model.encoding.encode([g]) for g in graphs]))
        else:
            rows, columns, (_, width) = (
                self.x.pattern.rows,
                self.x.pattern.columns,
                self.x.pattern.shape,
            )
            copies, cells = (columns != torch.from_numpy(no_feature)[:, None]).nonzero().T
            pattern = Pattern(rows[cells] + nodes * copies, columns[cells], (nodes * count, width))
            x = self._like_input(Sparse(pattern, self.x.values[cells]))
        return Batch(
            [graph] * count, x, edges, sizes, torch.repeat_interleave(sizes), graph.directed
        )

    def _like_input(self, x: Sparse) -> Rows:
        return x if isinstance(self.batch.x, Sparse) else as_dense(x)

    def _run(self, batch: Batch) -> Tensor:
        copies = torch.arange(len(batch.graphs))
        if not self.asked:
            return self.model(batch, copies)
        items = self.graph.num_nodes * copies[:, None] + torch.tensor(self.asked)
        return self.model(batch, items.squeeze(1))


def _reach(graph: Graph, asked: list[int], hops: int) -> Indices:
    """The nodes whose messages get to these in so many steps."""
    if hops < 0:
        return np.zeros(0, dtype=np.int64)
    return np.unique(np.concatenate([graph.neighbours.within(node, hops) for node in asked]))


def _within(graph: Graph, asked: list[int], hops: int) -> tuple[Graph, list[int]]:
    nodes = _reach(graph, asked, hops)
    return graph.subgraph(nodes), np.searchsorted(nodes, asked).tolist()
