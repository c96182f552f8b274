"""What reaches a node under a rule: along which edges, and with which of their values."""

from dataclasses import replace

import numpy as np

from gnn_core.expressiveness.multisets import group_multisets
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.graph.columns import Indices
from gnn_core.graph.edge_values import check_degrees
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.spec import Rule


def edges_used(rule: Rule, union: DisjointUnion) -> Neighbours:
    """With the rule's self-loops, and only the edge values that it reads."""
    neighbours = union.neighbours
    if not rule.hears:
        return Neighbours(neighbours.senders[:0], neighbours.receivers[:0], neighbours.num_nodes)
    if neighbours.values is not None:
        values, kinds = neighbours.values.as_read(rule.reads).distinct()
        neighbours = replace(neighbours, kinds=kinds[neighbours.kinds], values=values)
        if not values.encoding.width:
            neighbours = replace(neighbours, kinds=None, values=None)
        elif rule.normalised:
            check_degrees(union.graphs)
    if not rule.self_loops:
        return neighbours
    looped = neighbours.with_loops
    return (
        looped
        if looped.kinds is None or rule.reads in ("weight", "type")
        else _with_mean_loops(looped)
    )


def received(rule: Rule, neighbours: Neighbours, nodes: Indices, sent: Indices) -> Indices:
    """One number for each message to these nodes: what was sent, paired with its edge's values."""
    pairs = neighbours.with_edges(nodes, sent)
    if neighbours.kinds is None or rule.reads != "scores":
        return pairs
    # Attention only weighs the neighbours. Where they are all alike, the weights change nothing.
    rows = np.arange(len(nodes)).repeat(neighbours.degrees[nodes])
    return np.where(_all_alike(rows, sent, len(nodes))[rows], sent * neighbours.num_kinds, pairs)


def with_degrees(colours: Indices, neighbours: Neighbours) -> Indices:
    """One number for each pair (colour, degree), as 10 · 3 + 2 stands for the digits (3, 2).

    GCN divides by the sender's degree, so its very first messages give degrees away.
    """
    degrees = neighbours.degrees
    if neighbours.kinds is not None:  # a degree is then the sum of these weights
        degrees = group_multisets(np.zeros_like(degrees), degrees, neighbours.kinds).labels
    return colours * (len(colours) + 1) + degrees


def _with_mean_loops(looped: Neighbours) -> Neighbours:
    """A loop has the mean of its node's other edges: their kind, if they are all of one."""
    assert looped.kinds is not None
    is_loop = looped.senders == looped.receivers
    rows, others = looped.receivers[~is_loop], looped.kinds[~is_loop]
    loops, kinds = np.full(looped.num_nodes, looped.num_kinds - 1), looped.kinds.copy()
    alike = _all_alike(rows, others, looped.num_nodes)[rows]
    loops[rows[alike]] = others[alike]
    kinds[is_loop] = loops
    return replace(looped, kinds=kinds)


def _all_alike(rows: Indices, values: Indices, size: int) -> np.ndarray:
    """For each of the rows, which are in order."""
    differs = (np.diff(rows) == 0) & (np.diff(values) != 0)
    return np.bincount(rows[1:][differs], minlength=size) == 0
