"""DiffPool (Ying et al. 2018): at each level one GNN embeds, and a second one assigns.

    Z = GNN_embed(A, X)     S = softmax(GNN_pool(A, X))     X' = SᵀZ     A' = SᵀAS

Graphs stand side by side. No n × n matrix is ever built, so large graphs cost no more than
their edges.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn

from gnn_core.graph.edge_values import NO_EDGE_INPUT, EdgeEncoding, negative_weights
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import Linear
from gnn_core.nn.edges import Edges
from gnn_core.nn.gnn import GNN
from gnn_core.nn.spec import ModelSpec


class Pooled(NamedTuple):
    """One level's working."""

    z: Tensor  # [nodes, d]
    s: Tensor  # [nodes, clusters]
    x: Tensor  # [graphs, clusters, d]: SᵀZ
    adjacency: Tensor  # [graphs, clusters, clusters]: SᵀAS
    link_loss: Tensor  # [graphs]: ‖A − SSᵀ‖
    entropy: Tensor  # [graphs]: the mean entropy of S's rows


def pool_softly(z: Tensor, s: Tensor, edges: Edges, sizes: Tensor, coarse: bool = False) -> Pooled:
    """`sizes` has each graph's number of nodes, and `coarse` says that they are clusters.

    Rows of zeros pad the graphs alike, and change no sum.
    """
    shares = _padded(s, sizes)
    across = shares.transpose(1, 2)  # Sᵀ
    x = across @ _padded(z, sizes)
    adjacency = _padded(aggregate(s, edges, "sum"), sizes).transpose(1, 2) @ shares
    entropy = -(shares * shares.clamp(min=1e-30).log()).sum(dim=(1, 2)) / sizes.clamp(min=1)

    matched = adjacency.diagonal(dim1=1, dim2=2).sum(dim=1)  # trace(SᵀAS)
    if coarse:
        # A pooled graph's weights count edges and dwarf SSᵀ, which would draw everything into one
        # cluster. So its link loss is taken on GCN's normalised weights.
        edges = edges.normalised
        matched = _padded(aggregate(s, edges, "sum") * s, sizes).sum(dim=(1, 2))
    # ‖A − SSᵀ‖² = ‖A‖² − 2 trace(SᵀAS) + ‖SᵀS‖²
    squares = _padded(edges.total(edges.strengths.to(s.dtype) ** 2), sizes).sum(dim=1)
    squared = squares - 2 * matched + (across @ shares).square().sum(dim=(1, 2))
    return Pooled(z, s, x, adjacency, squared.clamp(min=1e-24).sqrt(), entropy)


def _padded(rows: Tensor, sizes: Tensor) -> Tensor:
    """[nodes, …] → [graphs, most nodes, …]"""
    most = int(sizes.max())
    if len(rows) == len(sizes) * most:
        return rows.reshape(len(sizes), most, *rows.shape[1:])
    present = torch.arange(most) < sizes.unsqueeze(1)
    return rows.new_zeros(*present.shape, *rows.shape[1:]).index_put_((present,), rows)


@lru_cache(maxsize=32)
def _complete(graphs: int, size: int) -> Neighbours:
    receivers, senders = np.divmod(np.arange(graphs * size * size), size)
    return Neighbours(senders + receivers - receivers % size, receivers, graphs * size)


def coarse_edges(adjacency: Tensor) -> Edges:
    """Every cluster is linked to every other, and to itself, with the weight that A' gives."""
    graphs, size = adjacency.shape[:2]
    weights, sizes = adjacency.transpose(1, 2).flatten(), torch.full((graphs,), size)
    return Edges(_complete(graphs, size), weights=weights, sizes=sizes)


class DiffPool(nn.Module):
    """The levels above a GNN. Each ends with a GNN too, or a sum would undo the last pooling."""

    def __init__(
        self,
        spec: ModelSpec,
        in_width: int,
        clusters: Sequence[int],
        generator: torch.Generator,
        edge_input: EdgeEncoding = NO_EDGE_INPUT,
    ) -> None:
        super().__init__()
        width = spec.widths(in_width)[-1]
        self.self_loops = spec.rule.self_loops
        self.embed = nn.ModuleList(GNN(spec, width, generator) for _ in clusters)
        assigning = replace(spec, last_activation=False)
        # Only the first level has the graph's own inputs, of nodes and of edges.
        first = GNN(assigning, in_width, generator, edge_input)
        self.assign = nn.ModuleList(
            [first, *(GNN(assigning, width, generator) for _ in clusters[1:])]
        )
        self.choose = nn.ModuleList(
            Linear("W", width, count, generator, bias=False) for count in clusters
        )

    @property
    def levels(self) -> list[tuple[GNN, Linear, GNN]]:
        """For each: the network that assigns, its last step, and the one on the pooled graph."""
        levels = zip(self.assign, self.choose, self.embed, strict=True)
        return cast("list[tuple[GNN, Linear, GNN]]", list(levels))

    def forward(self, z: Tensor, batch: Batch, detach: bool = False) -> tuple[list[Pooled], Tensor]:
        """From the nodes' embeddings: each level's working, and the last [graphs, clusters, d].

        With `detach`, a level's losses train that level alone.
        """
        levels: list[Pooled] = []
        x, edges, messages, sizes = batch.x, batch.edges.with_weights, batch.edges, batch.sizes
        if edges.weights is not None and edges.weights.lt(0).any():
            raise negative_weights("DiffPool")
        for assign, choose, embed in self.levels:
            s = choose(assign(x, messages)).softmax(dim=1)
            levels.append(pool_softly(z, s, edges, sizes, coarse=bool(levels)))
            x, adjacency = levels[-1].x.flatten(0, 1), levels[-1].adjacency
            if detach:
                x, adjacency = x.detach(), adjacency.detach()
            # A cluster's self-loop weighs its inner edges, perhaps 0. Such a layer needs A' + I.
            loops = torch.eye(s.shape[1]) * self.self_loops
            edges, messages = coarse_edges(adjacency), coarse_edges(adjacency + loops)
            sizes = torch.full_like(sizes, s.shape[1])
            with torch.set_grad_enabled(torch.is_grad_enabled() and not detach):
                z = embed(x, messages)
        return levels, z.unflatten(0, (len(sizes), -1))
