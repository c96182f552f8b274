"""Sum, mean and max: the three main ways to turn many vectors into one.

Sum keeps a multiset's counts, mean its proportions, and max only its set. A layer may also take
the min or the standard deviation. Aggregating nothing gives 0.
"""

import torch
from torch import Tensor

from gnn_core.nn.edges import Edges
from gnn_core.nn.sparse import as_dense, product
from gnn_core.nn.spec import Aggregator, LayerAggregator
from gnn_core.nn.trace import Aggregation, PerMessage, one_step

LEAST_VARIANCE = 1e-5  # as in PyG, a std is 0 up to here


# `one_step` changes no result. It notes each call, so that the pages can show the working.
@one_step(lambda h, edges, aggregator, output: Aggregation(h, edges, aggregator, output))
def aggregate(h: Tensor, edges: Edges, aggregator: LayerAggregator) -> Tensor:
    """What each node makes of its neighbours' vectors: [nodes, d] → [nodes, d]."""
    if aggregator not in ("sum", "mean"):
        return pool(messages(as_dense(h), edges), edges.receivers, edges.num_nodes, aggregator)
    if aggregator == "mean":
        edges = edges.averaged  # a mean is a sum in which each of d messages has weight 1/d
    # The sum is A @ h, where the adjacency matrix A[v, u] is the weight from u to v, or 0.
    # Its row v is Σ_u A[v, u] h_u: all v's messages added up, without building a single one.
    return product(edges.matrix(h.dtype), h)


@one_step(lambda sent, edges, how, output: Aggregation(PerMessage(sent), edges, how, output))
def aggregate_messages(sent: Tensor, edges: Edges, how: LayerAggregator) -> Tensor:
    """The same where each edge carries a vector of its own: [messages, d] → [nodes, d]."""
    return pool(edges.through_gates(sent), edges.receivers, edges.num_nodes, how)


def messages(h: Tensor, edges: Edges) -> Tensor:
    """What travels along each edge: [nodes, d] → [messages, d]."""
    sent = edges.through_gates(edges.at_senders(h))
    return sent if edges.weights is None else sent * edges.weights.to(h.dtype).unsqueeze(1)


def pool(h: Tensor, groups: Tensor, num_groups: int, aggregator: LayerAggregator) -> Tensor:
    """One vector for each group of rows: [rows, d] → [groups, d].

    >>> h = torch.tensor([[-1.0], [-2.0], [5.0]])
    >>> pool(h, torch.tensor([0, 0, 1]), 3, "max").flatten().tolist()
    [-1.0, 5.0, 0.0]
    """
    if aggregator == "min":
        return 0 - pool(-h, groups, num_groups, "max")  # 0 − 0 is 0, where −0 would show
    if aggregator == "std":
        return _standard_deviation(h, groups, num_groups)
    zeros = h.new_zeros(num_groups, h.shape[1])
    if aggregator == "max":
        # Only empty groups keep their zeros, or the max of negative values would be 0.
        # (torch's include_self=False would halve the gradient of a max that is exactly 0.)
        lowest = zeros.index_fill_(0, groups, -torch.inf)
        return lowest.scatter_reduce_(0, groups.unsqueeze(1).expand_as(h), h, "amax")
    totals = zeros.index_add_(0, groups, h)
    if aggregator == "sum":
        return totals
    return totals / torch.bincount(groups, minlength=num_groups).clamp(min=1).unsqueeze(1)


def _standard_deviation(h: Tensor, groups: Tensor, num_groups: int) -> Tensor:
    """√mean((h − mean(h))²)"""
    # A shift changes no std. This one makes equal values exactly 0, however large they are.
    h = h - pool(h.detach(), groups, num_groups, "max").index_select(0, groups)
    deviations = h - pool(h, groups, num_groups, "mean").index_select(0, groups)
    variance = pool(deviations.square(), groups, num_groups, "mean")
    # The root is infinitely steep at 0, so the gradient must not pass there.
    return variance.clamp(min=LEAST_VARIANCE).sqrt().masked_fill(variance <= LEAST_VARIANCE, 0)


def pool_all(h: Tensor, aggregator: Aggregator) -> Tensor:
    """One vector for all the rows: [rows, d] → [d]."""
    return pool(h, torch.zeros(len(h), dtype=torch.int64), 1, aggregator)[0]
