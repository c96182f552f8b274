"""The choices that define a network, and the refinement that says what it can tell apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast, get_args

from gnn_core.errors import InputError, check_choice, check_whole
from gnn_core.nn.layers import LayerSource, all_options, layer_class, layer_id
from gnn_core.words import listing

if TYPE_CHECKING:
    from gnn_core.graph.edge_values import Reads
    from gnn_core.nn.layers.base import Layer

Aggregator = Literal["sum", "mean", "max"]  # of a refinement, a readout or a pooling
LayerAggregator = Literal[Aggregator, "min", "std"]
ActivationKind = Literal["relu", "tanh", "none"]

AGGREGATORS: tuple[Aggregator, ...] = get_args(Aggregator)
LAYER_AGGREGATORS: tuple[LayerAggregator, ...] = get_args(LayerAggregator)
# Min sees no more than a set, and std no more than proportions. So they tie all that these do.
BOUNDED_BY: dict[LayerAggregator, Aggregator] = {"min": "max", "std": "mean"}
ACTIVATIONS: dict[ActivationKind, str] = {"relu": "ReLU", "tanh": "tanh", "none": "none"}

EXTRAS = {"skip": "skips", "norm": "norm", "virtual_node": "virtual node"}
EXTRAS_IN_WORDS = {
    "skip": "skip connections",
    "norm": "layer norm",
    "virtual_node": "a virtual node",
}

TRIAL_SEEDS, TRIAL_DEPTH = 3, 6  # the real networks that stand in for a rule, or check one


class Rule(NamedTuple):
    """A rule for colour refinement. Nodes that it ties, its network ties too."""

    aggregator: Aggregator  # what a node sees of its neighbours' colours
    self_loops: bool = False  # every node is its own neighbour
    sends_degree: bool = False  # a message depends on its sender's degree, in any way
    normalised: bool = False  # a message is divided by √(d_u d_v)
    linear: bool = False  # vectors are aggregated as they are, with only W and σ around that
    own_weight: float | None = None  # of h_v, added to the aggregate; None if it is kept apart
    reads: Reads = "nothing"  # of the edges' values
    tight: bool = False  # it is proved that some weights separate all that the rule does
    basis: Literal["proof", "declared", "trials"] = "proof"  # of its ties, in a user's own layer
    hears: bool = True  # False if it ignores the edges
    virtual_node: bool = False  # every node also gets the mean of its graph
    spec: ModelSpec | None = None  # whose rule it is; None for any network with the aggregator

    @classmethod
    def of(cls, aggregator: LayerAggregator, **claims: Any) -> Rule:
        """Min and std borrow another's rule. It is only a bound, so each "yes" needs a witness."""
        rule = cls(BOUNDED_BY.get(aggregator) or cast(Aggregator, aggregator), **claims)
        if aggregator in BOUNDED_BY:
            return rule._replace(linear=False, own_weight=None, tight=False)
        return rule

    @property
    def name(self) -> str:
        return self.spec.name if self.spec else self.aggregator

    @property
    def real_aggregator(self) -> LayerAggregator:
        """Min or std, where this rule stands in for it."""
        if self.spec and BOUNDED_BY.get(self.spec.aggregation) == self.aggregator:
            return self.spec.aggregation
        return self.aggregator

    @property
    def trees(self) -> Rule:
        """The rule that loses nothing: it ties only nodes whose computation trees are equal."""
        reads = "all" if self.reads == "scores" else self.reads
        rule = Rule("sum", self.self_loops, self.sends_degree or self.normalised, reads=reads)
        return rule._replace(hears=self.hears, virtual_node=self.virtual_node)

    def with_extras(self, spec: ModelSpec) -> Rule:
        """The rule of a layer together with what the network has around it. It is a bound."""
        rule = self._replace(spec=spec, hears=spec.kind.hears, tight=self.tight and not spec.extras)
        if spec.skip:  # a node's old vector comes through, however the layer mixed it in
            rule = rule._replace(own_weight=None)
        if spec.virtual_node:
            sends_degree = self.sends_degree or self.normalised
            rule = rule._replace(linear=False, normalised=False, own_weight=None)
            rule = rule._replace(sends_degree=sends_degree, virtual_node=True)
        return rule

    @property
    def in_one_graph(self) -> Rule:
        """There a virtual node adds the same to every node, so the layer's own ties all hold."""
        if not (self.virtual_node and self.spec) or self.basis == "trials":
            return self
        return replace(self.spec, virtual_node=False).rule._replace(spec=self.spec, tight=False)

    @property
    def on_valued_edges(self) -> Rule:
        """The rule where the edges have values that it reads."""
        if self.spec is None or self.basis == "trials":
            return self
        # A max sees only the least and the greatest weight that come with each colour.
        rule = self._replace(tight=self.tight and self.aggregator != "max")
        if self.reads != "all":
            return rule
        # A message bends its edge and its sender together, so it is no mere copy of the sender.
        tight = rule.tight and not self.linear and self.own_weight != 0
        return rule._replace(linear=False, own_weight=None, tight=tight)


@dataclass(frozen=True, init=False)
class ModelSpec:
    """A network's shape. The weights come from a seed or from training.

    `layer` is the id of one of ours, or your own: a class such as PyG's, or any callable, that
    builds a module(x, edge_index) from (in_width, out_width).

    Further keywords are the layer's own options, which its file in `nn/layers` lists.
    Those of another layer have no effect, so one set of keywords can serve several layers.

    >>> ModelSpec("gin", eps=0.25).eps, ModelSpec("sage").name
    (0.25, 'GraphSAGE mean')
    """

    layer: LayerSource
    depth: int
    width: int
    aggregator: LayerAggregator | None  # None: the layer's usual one
    activation: ActivationKind
    batch_norm: bool | None  # None: only when it is trained, if the layer has it
    last_activation: bool  # False leaves σ off the last layer
    skip: bool  # these three go around every layer; see `extras.py`
    norm: bool
    virtual_node: bool
    options: tuple[tuple[str, Any], ...]

    def __init__(
        self,
        layer: LayerSource = "gcn",
        depth: int = 2,
        width: int = 16,
        aggregator: LayerAggregator | None = None,
        activation: ActivationKind = "relu",
        *,
        batch_norm: bool | None = None,
        last_activation: bool = True,
        skip: bool = False,
        norm: bool = False,
        virtual_node: bool = False,
        options: Mapping[str, Any] | Iterable[tuple[str, Any]] = (),
        **more_options: Any,
    ) -> None:
        kind, given = layer_class(layer), {**dict(options), **more_options}
        check_whole("depth", depth)
        check_whole("width", width, least=1)
        check_choice("activation", activation, ACTIVATIONS)
        check_choice("aggregator", aggregator or "sum", LAYER_AGGREGATORS)
        if aggregator and aggregator not in kind.aggregators:
            raise InputError(f"{kind.name} has its own way to aggregate.")
        if batch_norm and not kind.has_batch_norm:
            raise InputError(f"{kind.name} has no batch norm.")
        if unknown := [name for name in given if name not in {*all_options(), *kind.options}]:
            own = (field.name for field in fields(self) if field.name != "options")
            raise InputError(
                f"ModelSpec has no {unknown[0]!r}. It takes {', '.join(own)}, "
                f"and the layers’ options: {', '.join(all_options())}."
            )
        vars(self).update(
            layer=layer,
            depth=depth,
            width=width,
            aggregator=aggregator,
            activation=activation,
            batch_norm=batch_norm,
            last_activation=last_activation,
            skip=bool(skip),
            norm=bool(norm),
            virtual_node=bool(virtual_node),
            options=tuple(
                (name, option.checked(name, given.get(name, option.default)))
                for name, option in kind.options.items()
            ),
        )

    def __getattr__(self, option: str) -> Any:
        try:
            return dict(vars(self)["options"])[option]
        except KeyError:
            raise AttributeError(f"This network has no option {option!r}.") from None

    @property
    def kind(self) -> type[Layer]:
        return layer_class(self.layer)

    @property
    def id(self) -> str:
        """Of its layer, as settings and saved experiments have it."""
        return layer_id(self.layer)

    @property
    def aggregation(self) -> LayerAggregator:
        return self.aggregator or self.kind.aggregators[0]

    @property
    def name(self) -> str:
        return self.kind.full_name(self) + "".join(f" + {EXTRAS[each]}" for each in self.extras)

    @property
    def extras(self) -> list[str]:
        return [each for each in EXTRAS if getattr(self, each)]

    @property
    def extras_in_words(self) -> str:
        return listing([EXTRAS_IN_WORDS[each] for each in self.extras])

    @property
    def rule(self) -> Rule:
        return self.kind.refinement(self).with_extras(self)

    @property
    def is_nonlinear(self) -> bool:
        """Then each layer, if wide enough, can make different vectors linearly independent."""
        return self.activation != "none" and self.last_activation

    def widths(self, in_width: int) -> list[int]:
        """How many numbers a node has at the input, and after each layer."""
        return [in_width, *[self.width if self.kind.has_weights else in_width] * self.depth]


def rule_of(
    aggregator: LayerAggregator | None = None, layer: LayerSource | ModelSpec | None = None
) -> Rule:
    """The rule for a layer or, without one, for the best network with this aggregator."""
    if layer is None:
        check_choice("aggregator", aggregator or "sum", LAYER_AGGREGATORS)
        if aggregator in BOUNDED_BY:
            raise InputError(
                f"A verdict about {aggregator} needs a layer. "
                f'Ask with aggregator="{aggregator}", layer="gin" (or "sage" or "plain").'
            )
        return Rule.of(aggregator or "sum", reads="all", tight=True)
    spec = layer if isinstance(layer, ModelSpec) else ModelSpec(layer, aggregator=aggregator)
    if aggregator not in (None, spec.aggregation):
        raise InputError(f"This network aggregates with {spec.aggregation}, not {aggregator}.")
    return spec.rule
