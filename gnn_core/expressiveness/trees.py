"""Computation trees: a node at the root and, as children, the trees of all its neighbours.

A tree grows exponentially with depth, so it is never built whole. Children are made when
asked for, and refinement colours say which subtrees are equal.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gnn_core.errors import check_whole
from gnn_core.expressiveness.messages import with_degrees
from gnn_core.expressiveness.refinement import refine_under
from gnn_core.graph import Graph, GraphLike, as_graph
from gnn_core.graph.columns import Column, Indices
from gnn_core.graph.indexing import group_indices
from gnn_core.nn.layers import LayerSource
from gnn_core.nn.spec import ModelSpec, rule_of


class Forest:
    """Every node's trees up to a depth, on the edges that a layer uses."""

    def __init__(self, graph: Graph, depth: int, layer: LayerSource | ModelSpec | None = None):
        check_whole("depth", depth)
        self.graph, self.depth = graph, int(depth)
        # Whatever the layer's aggregator, two trees are equal only if their counts are.
        self.refinement = refine_under(rule_of(None, layer).trees, [graph], depth)
        self.neighbours = self.refinement.neighbours
        self.shapes: list[Indices] = list(self.refinement)

    def tree(self, node: Hashable) -> Tree:
        return Tree(self, self.graph.index(node), self.depth)

    def field(self, index: int, depth: int) -> Indices:
        """The nodes that can affect this one: its tree's, and through a virtual node all others."""
        near = self.neighbours.within(index, depth)
        if not (depth and self.refinement.rule.virtual_node):
            return near
        return np.concatenate([near, np.setdiff1d(np.arange(self.graph.num_nodes), near)])

    def child_shapes(self, depth: int) -> Indices:
        """Equal where two subtrees of this depth give their parent the same message."""
        if depth == 0 and self.refinement.rule.sends_degree:
            return with_degrees(self.shapes[0], self.neighbours)
        return self.shapes[depth]

    @cached_property
    def leaves(self) -> list[Column]:
        """leaves[k][v] counts the leaves of v's depth-k tree, in integers of any size."""
        neighbours = self.neighbours
        has_children = neighbours.degrees > 0
        exact = np.int64 if int(neighbours.degrees.max()) ** self.depth < 2**63 else object
        counts = [np.ones(neighbours.num_nodes, dtype=exact)]
        for _ in range(self.depth):
            below = counts[-1][neighbours.senders]
            counts.append(counts[0].copy())
            counts[-1][has_children] = np.add.reduceat(below, neighbours.starts[:-1][has_children])
        return counts


class Fold(NamedTuple):
    """Equal subtrees, shown once."""

    tree: Tree
    indices: Indices  # the nodes at their roots

    @property
    def times(self) -> int:
        return len(self.indices)


@dataclass(frozen=True, repr=False)
class Tree:
    forest: Forest
    index: int
    depth: int

    @property
    def node(self) -> str:
        return self.forest.graph.names[self.index]

    @property
    def shape(self) -> int:
        """Equal for two trees of one forest and depth exactly when the trees are equal."""
        return int(self.forest.shapes[self.depth][self.index])

    @property
    def senders(self) -> Indices:
        return self.forest.neighbours.of(self.index)[: None if self.depth else 0]

    @property
    def children(self) -> list[Tree]:
        return [Tree(self.forest, index, self.depth - 1) for index in self.senders.tolist()]

    @property
    def edge_values(self) -> list[str]:
        """Of the edge from each child, as text. They are empty where the layer reads none."""
        neighbours = self.forest.neighbours
        return [*map(neighbours.edge_text, neighbours.kinds_at(self.index)[: len(self.senders)])]

    def heard(self, colours: Indices) -> Indices:
        """For each child, one number for its colour together with its edge's values."""
        return self.forest.neighbours.heard_by(self.index, colours)[: len(self.senders)]

    @property
    def folds(self) -> list[Fold]:
        """The children, with equal subtrees folded together."""
        shapes = self.heard(self.forest.child_shapes(self.depth - 1))
        groups = (self.senders[group] for group in group_indices(shapes.tolist()))
        return [Fold(Tree(self.forest, int(roots[0]), self.depth - 1), roots) for roots in groups]

    @property
    def num_leaves(self) -> int:
        return int(self.forest.leaves[self.depth][self.index])

    @property
    def receptive_field(self) -> list[str]:
        """The graph's nodes that can affect the root, nearest first."""
        names = self.forest.graph.names
        return [names[index] for index in self.forest.field(self.index, self.depth)]

    def __repr__(self) -> str:
        return f"Tree(node {self.node!r}, depth {self.depth}, {self.num_leaves:,} leaves)"

    def _repr_html_(self) -> str:
        from gnn_core.figures.notebook import tree_html

        return tree_html(self)


def computation_tree(
    graph: GraphLike,
    node: Hashable,
    depth: int = 2,
    *,
    layer: LayerSource | ModelSpec | None = None,
) -> Tree:
    """The node's tree. With `layer`, it has the self-loops that the layer adds.

    >>> computation_tree(Graph.from_edges(["12", "15", "25", "45", "34"]), 5, depth=2)
    Tree(node '5', depth 2, 6 leaves)
    """
    return Forest(as_graph(graph), depth, layer).tree(node)


def first_difference(a: Tree, b: Tree) -> list[tuple[Tree, Tree]]:
    """The way down from two roots to their shallowest difference; empty for equal trees.

    The last pair differ in their own input, or in the number or the values of their edges.
    """
    forest = a.forest
    round = forest.refinement.separation(a.index, b.index)
    if round is None or round > a.depth:
        return []
    path, blank = [(a, b)], np.zeros_like(forest.shapes[0])
    while round and np.array_equal(np.sort(a.heard(blank)), np.sort(b.heard(blank))):
        round -= 1
        spare = _unmatched(a, b, forest.shapes[round])
        if not len(spare[0]):
            # GCN's leaves can differ in nothing but the degree that they send.
            spare = _unmatched(a, b, forest.child_shapes(0))
        # Follow two children that looked alike until this very round.
        earlier = forest.shapes[round - 1] if round else blank
        alike = b.heard(earlier)[spare[1]] == a.heard(earlier)[spare[0][0]]
        a, b = a.children[spare[0][0]], b.children[spare[1][alike.argmax()]]
        path.append((a, b))
    return path


def _unmatched(a: Tree, b: Tree, colours: Indices) -> tuple[Indices, Indices]:
    """On each side, which children are of a kind that is more common there than on the other."""
    codes = np.unique(np.concatenate([a.heard(colours), b.heard(colours)]), return_inverse=True)[1]
    signs = np.repeat([1, -1], [len(a.senders), len(b.senders)])
    ours, theirs = np.split(np.bincount(codes, signs)[codes], [len(a.senders)])
    return np.flatnonzero(ours > 0), np.flatnonzero(theirs < 0)
