"""Many graphs as one set of arrays, so that refinement can treat thousands at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gnn_core.expressiveness.combinations import group_combinations
from gnn_core.expressiveness.multisets import group_multisets
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices, is_numeric
from gnn_core.graph.edge_values import edge_table, message_edges
from gnn_core.graph.features import Encoding, input_classes, joint_columns
from gnn_core.graph.indexing import ranges
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.spec import Aggregator, Rule


@dataclass(frozen=True, eq=False)
class DisjointUnion:
    """Graphs side by side: the nodes of the first, then those of the second, and so on."""

    neighbours: Neighbours
    colours: Indices  # each node's input, numbered 0, 1, 2, …
    sizes: Indices  # each graph's number of nodes
    directed: bool = False
    graphs: tuple[Graph, ...] = ()  # for their names, where the union was made from Graphs

    @classmethod
    def of(cls, graphs: Sequence[Graph]) -> DisjointUnion:
        sizes = np.array([graph.num_nodes for graph in graphs])
        directed = any(graph.directed for graph in graphs)
        neighbours = Neighbours.side_by_side([graph.neighbours for graph in graphs])
        if any(graph.edge_features for graph in graphs):
            values, kinds = edge_table(graphs).distinct()
            neighbours = replace(neighbours, kinds=kinds[message_edges(graphs)], values=values)
        if all(graph.featureless for graph in graphs):
            colours = np.zeros(neighbours.num_nodes, dtype=np.int64)
        else:
            colours = input_classes(graphs)
        return cls(neighbours, colours, sizes, directed, tuple(graphs))

    @classmethod
    def joined(cls, parts: Sequence[DisjointUnion]) -> DisjointUnion:
        """Undirected unions that number their colours alike, one after another."""
        return cls(
            Neighbours.side_by_side([part.neighbours for part in parts]),
            np.concatenate([part.colours for part in parts]),
            np.concatenate([part.sizes for part in parts]),
        )

    @cached_property
    def inputs(self) -> Floats | None:
        """[nodes, d], unless the inputs are as good as one unit vector for each colour."""
        if all(graph.featureless for graph in self.graphs):
            return None
        first, *others = joint_columns(self.graphs).values()
        if not others and (not is_numeric(first) or ((first > 0).all() and not self.colours.any())):
            return None
        return Encoding.of(self.graphs).encode(self.graphs)

    @cached_property
    def members(self) -> Neighbours:
        """A readout aggregates too: each graph hears from its own nodes."""
        return Neighbours(np.arange(len(self.colours)), self.graph_index, len(self.sizes))

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def graph_index(self) -> Indices:
        """The graph that each node belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def nodes_of(self, chosen: Indices) -> Indices:
        return ranges(self.starts[chosen], self.sizes[chosen])

    def take(self, chosen: Indices) -> DisjointUnion:
        """These graphs, in this order. One may be taken several times."""
        nodes = self.nodes_of(chosen)
        colours = _without_gaps(self.colours[nodes])
        return DisjointUnion(
            self.neighbours.take(nodes), colours, self.sizes[chosen], self.directed
        )

    def split_by(self, values: Indices) -> DisjointUnion:
        """The same graphs, with one more whole number as a feature of each node."""
        pairs = self.colours * (values.max(initial=0) + 1) + values
        return replace(self, colours=np.unique(pairs, return_inverse=True)[1])

    def read_out(self, colours: Indices, readout: Aggregator = "sum") -> Indices:
        """An integer for each graph, equal where this readout makes the same of their colours."""
        return group_multisets(np.zeros_like(self.sizes), self.sizes, colours, readout).labels

    def with_graph_mean(self, colours: Indices) -> Indices:
        """One number for each pair (colour, what a virtual node makes of its graph's colours)."""
        pairs = colours * len(self.sizes) + self.read_out(colours, "mean")[self.graph_index]
        return np.unique(pairs, return_inverse=True)[1]

    def read_out_inputs(self, readout: Aggregator) -> Indices:
        """The same for a network without layers, whose readout gets the inputs as they are."""
        rule, graphs = Rule(readout, own_weight=0), np.arange(len(self.sizes))
        return group_combinations(rule, self.members, graphs, self.colours, self.inputs).labels


def _without_gaps(colours: Indices) -> Indices:
    return np.cumsum(np.bincount(colours) > 0)[colours] - 1
