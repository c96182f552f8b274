"""A stack of layers, and one pass of it over a graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import torch
from torch import Tensor, nn

from gnn_core.errors import InputError
from gnn_core.graph import Graph, GraphLike, as_graphs
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.edge_values import NO_EDGE_INPUT, EdgeEncoding
from gnn_core.graph.features import Encoding
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import seeded
from gnn_core.nn.dropout import Dropout
from gnn_core.nn.edges import Edges
from gnn_core.nn.geometry import tied_groups
from gnn_core.nn.layers.base import Layer
from gnn_core.nn.sparse import Rows, as_dense
from gnn_core.nn.spec import ModelSpec
from gnn_core.nn.trace import LayerTrace
from gnn_core.words import shorten


class GNN(nn.Module):
    """Layers draw their weights in order, so a deeper network starts as the shallower one does."""

    layers: Sequence[Layer]

    def __init__(
        self,
        spec: ModelSpec,
        in_width: int,
        generator: torch.Generator,
        edge_input: EdgeEncoding = NO_EDGE_INPUT,
    ) -> None:
        super().__init__()
        *in_widths, self.out_width = spec.widths(in_width)
        self.spec = spec
        layers = (
            spec.kind(spec, index, width, generator, edge_input)
            for index, width in enumerate(in_widths)
        )
        self.add_module("layers", nn.ModuleList(layers))

    def embeddings(self, x: Rows, edges: Edges, dropout: Dropout | None = None) -> list[Rows]:
        """The input, and then each layer's output."""
        embeddings = [x]
        for layer in self.layers:
            h = embeddings[-1] if layer.takes_sparse else as_dense(embeddings[-1])
            embeddings.append(layer.with_extras(h, edges, dropout))
        return embeddings

    def forward(self, x: Rows, edges: Edges, dropout: Dropout | None = None) -> Tensor:
        return as_dense(self.embeddings(x, edges, dropout)[-1])

    @torch.no_grad()
    def run(self, graphs: Sequence[Graph], encoding: Encoding) -> Run:
        """A pass that keeps every layer's working. The network must be in float64."""
        batch = Batch.of(graphs, encoding, torch.float64, dense=True)
        x = h = as_dense(batch.x)
        traces = []
        for layer in self.layers:
            traces.append(layer.trace(h, batch.edges))
            h = traces[-1].output
        return Run(self, encoding, x, batch.edges, traces, tuple(graphs))


@dataclass(frozen=True, repr=False)
class Run:
    """All that a network computed on a graph. Layer k's working is traces[k - 1]."""

    network: GNN
    encoding: Encoding
    x: Tensor
    edges: Edges
    traces: list[LayerTrace]
    graphs: tuple[Graph, ...] = ()  # their nodes are the rows, one graph after another

    @property
    def spec(self) -> ModelSpec:
        return self.network.spec

    @property
    def embeddings(self) -> list[Floats]:
        """[nodes, d] after each layer. The first is the input."""
        return [self.x.numpy(), *(trace.output.numpy() for trace in self.traces)]

    def ties(self, depth: int) -> Indices:
        """An integer for each node, equal where only rounding parts them after this layer."""
        from gnn_core.nn.rounding import rounded_embeddings  # it imports this file

        h = rounded_embeddings(self, depth)
        return tied_groups(h.values, slack=h.slack)

    def __repr__(self) -> str:
        return f"Run({self.spec.name}, {len(self.traces)} layers, {len(self.x)} nodes)"

    def _repr_html_(self) -> str:
        from gnn_core.figures.notebook import run_html

        return run_html(self)


@runtime_checkable
class Trained(Protocol):
    """A network that has its weights already, as `learning.model.Model` has."""

    def run(self, graphs: GraphLike | Sequence[GraphLike]) -> Run: ...


def random_gnn(spec: ModelSpec, encoding: Encoding, seed: int) -> GNN:
    # In float32, a sum six layers deep in K20 would already be rounded.
    return GNN(spec, len(encoding.dimensions), seeded(seed), encoding.edges).double().eval()


def embed(graphs: GraphLike | Sequence[GraphLike], spec: ModelSpec | Trained, seed: int = 0) -> Run:
    """Run a trained model, or a `ModelSpec` with the seed's random weights.

    Several graphs are taken side by side, in order.

    >>> path = Graph.from_edges(["ab", "bc"])
    >>> embed(path, ModelSpec("plain", depth=1)).embeddings[1].flatten().tolist()
    [1.0, 2.0, 1.0]
    """
    graphs = as_graphs(graphs)
    if not isinstance(spec, ModelSpec):
        if isinstance(spec, Trained):
            return spec.run(graphs)
        raise InputError(
            "Give a ModelSpec, such as ModelSpec(your_layer), or a trained Model, such as an "
            f"epoch’s .model; got {shorten(repr(spec), 60)}."
        )
    encoding = Encoding.of(graphs)
    return random_gnn(spec, encoding, seed).run(graphs, encoding)
