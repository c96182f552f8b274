"""Colour refinement: c'(v) = id of (c(v), what the aggregator sees of the neighbours' colours).

With sum this is the Weisfeiler-Lehman test. Two nodes with one colour after k rounds get the
same embedding from every k-layer network with that aggregator, whatever its weights. Where edges
have values, the pair (edge value, colour) takes the place of a neighbour's colour.

Two things make it quick. `multisets.py` compares all signatures at once, by hashing, and
`partition.py` skips the nodes whose colour cannot split. GCN and GraphSAGE see less than a
multiset, and `linear.py` has their exact rules.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count
from typing import Any

from gnn_core.errors import check_whole
from gnn_core.expressiveness.by_trials import trial_rounds
from gnn_core.expressiveness.linear import linear_rounds
from gnn_core.expressiveness.messages import edges_used, received, with_degrees
from gnn_core.expressiveness.multisets import group_multisets
from gnn_core.expressiveness.partition import Lineage, Partition
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.graph import Graph, GraphLike, as_graphs
from gnn_core.graph.columns import Indices
from gnn_core.graph.indexing import group_indices
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.layers import LayerSource
from gnn_core.nn.spec import Aggregator, LayerAggregator, ModelSpec, Rule, rule_of


def refine_union(rule: Rule, union: DisjointUnion, rounds: int | None = None) -> Refinement:
    rule = rule.in_one_graph if len(union.sizes) == 1 else rule
    neighbours = edges_used(rule, union)
    rule = rule if neighbours.kinds is None else rule.on_valued_edges
    if rule.basis == "trials":
        return Refinement(union, rule, neighbours, trial_rounds(rule, union, rounds))
    if rule.linear or rule.normalised or rule.own_weight is not None:
        return Refinement(union, rule, neighbours, *linear_rounds(rule, union, neighbours, rounds))
    partition = Partition(union.colours, neighbours, union.directed)
    # What each node tells its neighbours is its colour and, under some rules, at first its degree.
    sent = with_degrees(union.colours, neighbours) if rule.sends_degree else union.colours

    for _ in count() if rounds is None else range(rounds):
        # A node's signature is its own colour, and what the aggregator sees of its neighbours'.
        nodes, degrees, senders = partition.nodes_that_can_split(everyone=rule.virtual_node)
        own = union.with_graph_mean(partition.colours) if rule.virtual_node else partition.colours
        seen = received(rule, neighbours, nodes, sent[senders])
        signatures = group_multisets(own[nodes], degrees, seen, rule.aggregator)
        # Nodes keep sharing a colour only if they share a signature.
        if not partition.split(nodes, signatures):
            break
        sent = partition.colours

    return Refinement(union, rule, neighbours, (partition.lineage(rounds or 0),))


def refine(
    graph: GraphLike | Sequence[GraphLike],
    aggregator: LayerAggregator | None = None,
    rounds: int | None = None,
    *,
    layer: LayerSource | ModelSpec | None = None,
) -> Refinement:
    """The colours round by round, until they are stable unless `rounds` is given.

    The aggregator is sum unless given. With `layer`, nodes of one colour tie in every such network.

    >>> refine(Graph.from_edges(["12", "15", "25", "45", "34"])).classes()
    [['1', '2'], ['5'], ['4'], ['3']]
    """
    if rounds is not None:
        check_whole("number of rounds", rounds)
    return refine_under(rule_of(aggregator, layer), as_graphs(graph), rounds)


def refine_under(rule: Rule, graphs: Sequence[Graph], rounds: int | None = None) -> Refinement:
    return refine_union(rule, DisjointUnion.of(graphs), rounds)


@dataclass(frozen=True, eq=False, repr=False)
class Refinement(Sequence[Indices]):
    """refinement[k] is each node's colour after round k, in node order. Round 0 is the input."""

    union: DisjointUnion  # graphs side by side, with one colour table
    rule: Rule
    neighbours: Neighbours  # the edges that were used
    lineages: tuple[Lineage, ...]  # one, and another for each round in which classes merge
    period: int = 1  # later rounds repeat this many of the last; 0 if they had not begun to

    @property
    def graphs(self) -> tuple[Graph, ...]:
        return self.union.graphs

    @property
    def final(self) -> Indices:
        return self.lineages[-1].final

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many colours there are after each round."""
        return sum((lineage.counts for lineage in self.lineages), ())

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, round: Any) -> Any:
        if isinstance(round, slice):
            return [self[k] for k in range(len(self))[round]]
        return self.after(range(len(self))[round])

    def after(self, round: int) -> Indices:
        """Like refinement[round], but a stable refinement answers for later rounds too."""
        return Lineage.at(*self.locate(round))

    def like(self, round: int) -> int:
        """The round that stands for this one, which may lie past the end or count back from it."""
        last = len(self) - 1
        return last - (last - round) % (self.period or 1) if round > last else round % len(self)

    def locate(self, round: int) -> tuple[Lineage, int]:
        """The lineage that has this round, and the round's number in it."""
        round = self.like(round)
        for lineage in self.lineages:
            if round < len(lineage.counts):
                break
            round -= len(lineage.counts)
        return lineage, round

    def first_round(self, holds: Callable[[Indices], bool], start: int = 0) -> int | None:
        """The first round from `start` whose colours pass a test that finer ones would pass too."""
        ends = [*accumulate(len(lineage.counts) for lineage in self.lineages)]
        for end in [*(end for end in ends if end > start), len(self) + 1]:
            if holds(self.after(end - 1)):
                return bisect_left(range(end), True, start, key=lambda k: holds(self.after(k)))
            start = end
        return None

    def separation(self, u: int, v: int) -> int | None:
        """The first round that gives the nodes at these indices different colours."""
        return self.first_round(lambda colours: bool(colours[u] != colours[v]))

    def read_out(self, round: int, readout: Aggregator) -> Indices:
        """An integer for each graph, equal where this many layers and the readout must tie."""
        if round == 0 and self.rule.spec:
            return self.union.read_out_inputs(readout)
        return self.union.read_out(self.after(round), readout)

    def classes(self, round: int = -1) -> list[list[str]]:
        """The names of the nodes that tie after this round, class by class."""
        names = [name for graph in self.graphs for name in graph.names]
        return [[names[v] for v in group] for group in group_indices(self.after(round).tolist())]

    def __repr__(self) -> str:
        counts = [*self.counts[:5], "…", self.counts[-1]] if len(self) > 7 else self.counts
        return f"Refinement({self.rule.name}; classes by round: {', '.join(map(str, counts))})"

    def _repr_html_(self) -> str:
        from gnn_core.figures.notebook import refinement_html

        return refinement_html(self)
