"""Can any network of a kind tell two nodes or two graphs apart, and from which layer?

A tie in the layer's refinement proves "never". A difference there proves "yes" where the rule is
tight. Anywhere else, "yes" needs a witness: real weights that do it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from gnn_core.errors import CannotRun, check_choice
from gnn_core.expressiveness.focus import Focus, Subject, first_difference, focus_on
from gnn_core.expressiveness.linear import TooMuchArithmetic, values_without_weights
from gnn_core.expressiveness.reasons import explain
from gnn_core.expressiveness.refinement import Refinement, refine_under, refine_union
from gnn_core.expressiveness.vectors import ExactAggregator
from gnn_core.graph import GraphLike, as_graph
from gnn_core.nn.layers import LayerSource
from gnn_core.nn.spec import AGGREGATORS, Aggregator, LayerAggregator, ModelSpec, Rule, rule_of

if TYPE_CHECKING:
    from gnn_core.nn.evidence import Witness

SPARE_LAYERS = 2  # past the earliest, in the search for a witness


@dataclass(frozen=True, repr=False)
class Verdict:
    refinement: Refinement = field(compare=False)
    subject: Subject
    separable: bool | None  # None: undecided
    round: int | None = None  # this many layers are enough; 0 is the input
    earliest: int | None = None  # fewer are not. It is nearly always the same number.

    @cached_property
    def witness(self) -> Witness | None:
        """Weights that do it, unless the difference is too fine for random ones to show."""
        if self.round is None:
            return None
        depths = range(self.round, self.round + SPARE_LAYERS + 1)
        return _find_witness(self.refinement, self.subject, depths)

    @cached_property
    def focus(self) -> Focus | None:
        by_rule = self.refinement.rule.basis != "trials"  # trials show what happens, but not why
        return focus_on(self.refinement, self.subject) if by_rule else None

    @property
    def reason(self) -> str:
        return explain(self)

    def __repr__(self) -> str:
        return f"Verdict(separable={self.separable}, round={self.round}, reason={self.reason!r})"

    def _repr_html_(self) -> str:
        from gnn_core.figures.notebook import verdict_html

        return verdict_html(self)


def compare_nodes(
    graph: GraphLike,
    u: Hashable,
    v: Hashable,
    aggregator: LayerAggregator | None = None,
    *,
    layer: LayerSource | ModelSpec | None = None,
) -> Verdict:
    """The aggregator is sum unless given. With `layer`, the verdict is about that kind of layer.

    >>> import networkx as nx
    >>> compare_nodes(nx.path_graph(3), 0, 1).reason
    'sum separates them at layer 1: node 0 sees one neighbour, and node 1 sees two neighbours.'
    """
    graph = as_graph(graph)
    indices = graph.index(u), graph.index(v)
    return judge(refine_under(rule_of(aggregator, layer), [graph]), indices)


def compare(
    a: GraphLike,
    b: GraphLike,
    aggregator: LayerAggregator | None = None,
    readout: Aggregator = "sum",
    *,
    layer: LayerSource | ModelSpec | None = None,
) -> Verdict:
    """`readout` is how each graph's node embeddings become one vector.

    >>> import networkx as nx
    >>> [compare(nx.cycle_graph(4), nx.complete_graph(4), how).round for how in AGGREGATORS]
    [1, None, None]
    """
    check_choice("readout", readout, AGGREGATORS)
    return judge(refine_under(rule_of(aggregator, layer), [as_graph(a), as_graph(b)]), readout)


def judge(refinement: Refinement, subject: Subject) -> Verdict:
    """For a refinement that has run to its end."""
    rule, never = refinement.rule, Verdict(refinement, subject, False)
    if rule.basis == "trials":
        return _judge_by_trials(refinement, subject)
    if rule.basis == "declared" and (verdict := _contradiction(refinement, subject)):
        return verdict

    def yes(round: int, earliest: int) -> Verdict:
        return Verdict(refinement, subject, True, round, earliest)

    if (earliest := first_difference(refinement, subject)) is None:
        if refinement.period or first_difference(_trees(refinement), subject) is None:
            return never
        return replace(never, separable=None, earliest=len(refinement))
    if _is_proved(refinement, subject, earliest):
        return yes(earliest, earliest)
    if _can_be_worked_out(rule, subject):
        with suppress(TooMuchArithmetic):
            round = _first_unequal_values(refinement, subject)
            return never if round is None else yes(round, round)
    # What a max misses inside the hull, one more layer can move to a corner of it.
    depths = range(earliest, earliest + (1 if rule.tight else SPARE_LAYERS + 1))
    if witness := _find_witness(refinement, subject, depths):
        return yes(witness.spec.depth, earliest)
    if rule.tight:
        return yes(earliest + 1, earliest)
    return replace(never, separable=None, earliest=earliest)


def _judge_by_trials(trials: Refinement, subject: Subject) -> Verdict:
    if (round := first_difference(trials, subject)) is not None:
        depths = range(round, round + SPARE_LAYERS + 1)
        if witness := _find_witness(trials, subject, depths):
            return Verdict(trials, subject, True, witness.spec.depth, min(round, 1))
    return Verdict(trials, subject, None, None, 1)


def _contradiction(declared: Refinement, subject: Subject) -> Verdict | None:
    """Real networks that separate the two sooner than the layer's own rule allows."""
    trials = refine_union(declared.rule._replace(basis="trials"), declared.union)
    shown, allowed = (first_difference(each, subject) for each in (trials, declared))
    if shown is None or (allowed is not None and allowed <= shown):
        return None
    verdict = _judge_by_trials(trials, subject)
    return verdict if verdict.separable else None


def separable_at(refinement: Refinement, nodes: tuple[int, int], depth: int) -> bool | None:
    """Whether some network with exactly this many layers gives two nodes different vectors."""
    if refinement.after(depth)[nodes[0]] == refinement.after(depth)[nodes[1]]:
        return None if refinement.rule.basis == "trials" else False
    with suppress(CannotRun):
        if _is_proved(refinement, nodes, depth) or _find_witness(refinement, nodes, [depth]):
            return True
    return None


def example_network(rule: Rule) -> ModelSpec:
    """A kind of network with this rule. GIN is as strong as any with its aggregator."""
    return rule.spec or ModelSpec("gin", aggregator=rule.aggregator, activation="tanh")


def _is_proved(refinement: Refinement, subject: Subject, round: int) -> bool:
    """A max over σ(W z + b) sees only the corners of the hull of the z. One-hot z all are."""
    rule = refinement.rule
    max_after_layer = rule.linear and (
        subject == "max"
        or (rule.aggregator == "max" and round > 1 and refinement.union.inputs is not None)
    )
    return round == 0 or (rule.tight and not max_after_layer)


def _find_witness(
    refinement: Refinement, subject: Subject, depths: Iterable[int]
) -> Witness | None:
    from gnn_core.nn.evidence import find_witness  # it loads torch

    return find_witness(example_network(refinement.rule), depths, refinement.graphs, subject)


def _trees(refinement: Refinement) -> Refinement:
    return refine_union(refinement.rule.trees, refinement.union)


def _can_be_worked_out(rule: Rule, subject: Subject) -> bool:
    """Without weights there is only one network. A max over its sums has no last layer to check."""
    spec = rule.spec
    is_fixed = rule.linear and spec is not None and not (spec.kind.has_weights or spec.extras)
    return is_fixed and (subject != "max" or rule.aggregator == "max")


def _first_unequal_values(refinement: Refinement, subject: Subject) -> int | None:
    rule, union, classes = refinement.rule, refinement.union, _trees(refinement).counts[-1]
    for round, h in enumerate(values_without_weights(rule, union, refinement.neighbours, classes)):
        if isinstance(subject, str):
            read_out = ExactAggregator(Rule(subject), union.members)
            a, b = (read_out(graph, h.__getitem__) for graph in (0, 1))
        else:
            a, b = (h[node] for node in subject)
        if a != b:
            return round
    return None
