"""Every way to tell graphs apart that the finder and the census can set against another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from gnn_core.errors import CannotRun, check_choice
from gnn_core.expressiveness import beyond
from gnn_core.expressiveness.refinement import Refinement, refine_union
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.graph import GraphLike, as_graphs
from gnn_core.graph.columns import Indices
from gnn_core.graph.cycles import TooLarge
from gnn_core.nn.layers import LAYERS, layer_class, layers_with_weights
from gnn_core.nn.spec import AGGREGATORS, Aggregator, ModelSpec, Rule, rule_of

NodeClasses = Callable[[DisjointUnion], Indices]

_PAST_WL: dict[str, tuple[str, NodeClasses]] = {
    "cycles": ("cycle counts", beyond.classes_with_cycles),
    "marked_root": ("marked root", beyond.classes_with_root),
    "3wl": ("3-WL", beyond.classes_of_3wl),
}


class Method(NamedTuple):
    kind: str  # the id of an aggregator, of a layer, or of a way past WL
    readout: Aggregator = "sum"

    @property
    def id(self) -> str:
        return self.kind if self.readout == "sum" else f"{self.kind}:{self.readout}"

    @property
    def name(self) -> str:
        name = self.kind
        if name in LAYERS:
            name = layer_class(name).name
        elif name in _PAST_WL:
            name = _PAST_WL[name][0]
        return name if self.readout == "sum" else f"{name}, {self.readout} readout"

    @property
    def label(self) -> str:
        """For a sentence. It names the aggregator of a layer that has several."""
        name = ModelSpec(self.kind).name if self.kind in LAYERS else Method(self.kind).name
        return name if self.readout == "sum" else f"{name} with a {self.readout} readout"

    @property
    def rule(self) -> Rule:
        """A layer has its usual aggregator, and the ways past WL start from WL."""
        return self.rule_with()

    def rule_with(self, **options: Any) -> Rule:
        """The same, where a layer has these keywords of `ModelSpec`."""
        if self.kind in LAYERS:
            # On a small graph ReLU is often linear, so tanh more readily gives a witness.
            return rule_of(layer=ModelSpec(self.kind, activation="tanh", **options))
        return rule_of(next((how for how in AGGREGATORS if how == self.kind), "sum"))

    def groups(self, union: DisjointUnion) -> Indices:
        """An integer for each graph. Graphs that the method confuses get the same one."""
        if self == ISOMORPHISM:
            return np.arange(len(union.sizes))
        groups = _message_passing(self.rule, self.readout, union)
        if self.kind in _PAST_WL:  # only the graphs that WL ties need the costly look
            classes = _PAST_WL[self.kind][1]
            return _break_ties(groups, union, lambda rest: rest.read_out(classes(rest)))
        return groups


ISOMORPHISM = Method("isomorphism")  # for the atlas, in which no two graphs are the same


def network_kinds() -> list[str]:
    """Any network with each aggregator, and then the message-passing layers that learn."""
    return [*AGGREGATORS, *(layer for layer in layers_with_weights() if layer_class(layer).hears)]


def methods(kinds: Iterable[str] | None = None) -> list[Method]:
    networks = (Method(kind, how) for kind in kinds or network_kinds() for how in AGGREGATORS)
    return [*networks, *map(Method, _PAST_WL)]


def method_with_id(id: str) -> Method:
    return next(method for method in (*methods(), ISOMORPHISM) if method.id == id)


def method_named(name: str, *also: Method) -> Method:
    # Layers are looked at only if need be, because they load torch.
    known = {method.name: method for method in (*methods(AGGREGATORS), *also)}
    if name not in list(known):
        known = {method.name: method for method in (*methods(), *also)}
    check_choice("method", name, known)
    return known[name]


def _message_passing(rule: Rule, readout: Aggregator, union: DisjointUnion) -> Indices:
    """Most graphs soon differ. Only the rest need more rounds."""
    if rule.basis == "trials":  # a real network cannot start again from colours
        return _ever(refine_union(rule, union), readout)
    early = refine_union(rule, union, rounds=2)
    return _break_ties(
        _ever(early, readout),
        replace(union, colours=early.final),
        lambda rest: _ever(refine_union(rule, rest), readout),
    )


def _ever(refinement: Refinement, readout: Aggregator) -> Indices:
    """Equal for graphs that tie at every depth. While classes only split, the last round tells."""
    groups = refinement.read_out(0, readout)
    for end in accumulate(len(lineage.counts) for lineage in refinement.lineages):
        groups = _both(groups, refinement.read_out(end - 1, readout))
    if not refinement.period:  # it was cut short, so only equal trees prove a tie
        groups = _both(
            groups, _ever(refine_union(refinement.rule.trees, refinement.union), readout)
        )
    return groups


def _both(first: Indices, second: Indices) -> Indices:
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]


def _break_ties(
    groups: Indices, union: DisjointUnion, regroup: Callable[[DisjointUnion], Indices]
) -> Indices:
    finer = np.zeros_like(groups)
    if len(tied := sharing(groups)):
        finer[tied] = regroup(union.take(tied))
    return _both(groups, finer)


def sharing(groups: Indices) -> Indices:
    """The indices whose group has another member."""
    return np.flatnonzero(np.bincount(groups)[groups] > 1)


def tied_pairs(groups: Indices) -> int:
    sizes = np.bincount(groups)
    return int(sizes @ (sizes - 1)) // 2


def census(graphs: Sequence[GraphLike], method: str = "sum") -> int:
    """How many pairs of these graphs the method can never separate. Isomorphic pairs count too.

    >>> import networkx as nx
    >>> census([g for g in nx.graph_atlas_g() if len(g) == 6])
    4
    """
    return tied_pairs(method_named(method).groups(DisjointUnion.of(as_graphs(graphs))))


class Count(NamedTuple):
    pairs: int  # proved to be confused
    exact: bool  # and all the others are proved to be told apart
    tried: bool = False  # the pairs were only confused in trials


def census_of(
    graphs: Sequence[GraphLike] | DisjointUnion, readout: Aggregator
) -> dict[str, Count | None]:
    """The pairs that each kind of method confuses; None where it cannot run on these graphs."""
    union = graphs if isinstance(graphs, DisjointUnion) else DisjointUnion.of(as_graphs(graphs))
    by_input = tied_pairs(union.read_out_inputs(readout))  # these need no layer to tell
    counts: dict[str, Count | None] = {}
    for kind in (*network_kinds(), *_PAST_WL):
        method = Method(kind, "sum" if kind in _PAST_WL else readout)
        try:
            pairs = tied_pairs(method.groups(union))
            rule = method.rule
            counts[kind] = Count(pairs, rule.tight or pairs == by_input, rule.basis == "trials")
        except (TooLarge, CannotRun):
            counts[kind] = None
    return counts
