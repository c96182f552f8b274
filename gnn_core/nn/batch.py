"""Graphs as tensors: what a network is shown. This is the one place where they are made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from gnn_core.graph import Graph
from gnn_core.graph.edge_values import EdgeEncoding, message_edges
from gnn_core.graph.features import Encoding
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.edges import Edges, EdgeValues
from gnn_core.nn.sparse import Rows, Sparse

SPARSE_FROM = 50_000  # cells; a smaller input is quicker dense, however many zeros it has


@dataclass(frozen=True, eq=False)
class Batch:
    """One graph, or several side by side. Nodes and edges are numbered graph after graph."""

    graphs: Sequence[Graph]
    x: Rows  # [nodes, features]
    edges: Edges
    sizes: Tensor  # [graphs]: how many nodes each has
    graph_index: Tensor  # [nodes]: the graph that each node belongs to
    directed: bool

    @classmethod
    def of(
        cls,
        graphs: Sequence[Graph],
        encoding: Encoding,
        dtype: torch.dtype = torch.float32,
        dense: bool = False,
    ) -> Batch:
        x = torch.from_numpy(encoding.encode(graphs)).to(dtype)
        # Words and one-hot identities are nearly all zeros, and zeros need no work.
        sparse = not dense and x.numel() >= SPARSE_FROM and x.count_nonzero() * 20 < x.numel()
        sizes = torch.tensor([graph.num_nodes for graph in graphs])
        return cls(
            graphs,
            Sparse.of(x) if sparse else x,
            _edges_of(graphs, encoding.edges, sizes),
            sizes,
            torch.repeat_interleave(sizes),
            any(graph.directed for graph in graphs),
        )


def _edges_of(graphs: Sequence[Graph], encoding: EdgeEncoding, sizes: Tensor) -> Edges:
    return Edges(
        Neighbours.side_by_side([graph.neighbours for graph in graphs]),
        torch.from_numpy(message_edges(graphs)),
        values=EdgeValues(encoding.encode(graphs), graphs) if encoding.width else None,
        sizes=sizes,
    )
