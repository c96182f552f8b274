"""What a layer says about itself. No other code knows one kind of layer from another.

N(v) is the nodes that send v a message. In `forward`, `h` is [nodes, in] and the result
[nodes, out].
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from numbers import Real
from typing import Any, ClassVar, NamedTuple

from torch import Generator, Tensor, nn

from gnn_core.errors import InputError, check_whole
from gnn_core.graph.edge_values import NO_EDGE_INPUT, EdgeEncoding
from gnn_core.nn.blocks import Activation, Source
from gnn_core.nn.dropout import Dropout
from gnn_core.nn.edges import Edges
from gnn_core.nn.extras import TITLES, Extras
from gnn_core.nn.sparse import Rows
from gnn_core.nn.spec import LayerAggregator, ModelSpec, Rule
from gnn_core.nn.trace import LayerTrace, record


class Option(NamedTuple):
    """A switch or a number that only this layer has."""

    default: bool | float  # an int makes it a count
    label: str = ""  # the pages offer it if it has one
    limits: tuple[float, float] = (0, 1)  # of a number's slider

    def checked(self, name: str, value: Any) -> bool | float:
        if isinstance(self.default, bool):
            if value not in (True, False):
                raise InputError(f"The option {name} must be True or False; got {value!r}.")
            return bool(value)
        if isinstance(self.default, int):
            check_whole(f"option {name}", value, least=int(self.limits[0]))
            return int(value)
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"The option {name} must be a finite number; got {value!r}.")
        return float(value)


class Cost(NamedTuple):
    """About how many numbers one layer holds."""

    per_node: int  # its working
    per_message: int
    weights: int  # in its largest matrix


class Layer(nn.Module, ABC):
    """A layer needs only `forward`. Its docstring's first line is shown as its formula."""

    name: ClassVar[str]
    aggregators: ClassVar[tuple[LayerAggregator, ...]] = ("sum",)  # the usual one first
    options: ClassVar[Mapping[str, Option]] = {}
    titles: ClassVar[Mapping[str, str]] = {}  # better names for some terms of the formula
    has_weights: ClassVar[bool] = True  # without any, the output is as wide as the input
    hears: ClassVar[bool] = True  # False if it ignores the edges
    has_batch_norm: ClassVar[bool] = False
    scored_in_eval: ClassVar[bool] = False  # for dropout or batch norm as torch has them
    takes_sparse = False  # True is quicker, if `h` only ever goes to a Linear or to `aggregate`

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def __init__(
        self,
        spec: ModelSpec,
        index: int,
        in_width: int,
        generator: Generator,
        edge_input: EdgeEncoding = NO_EDGE_INPUT,
    ) -> None:
        super().__init__()
        self.edge_input = edge_input.as_read(spec.rule.reads)  # the part that this layer reads
        self.spec, self.index, self.aggregator = spec, index, spec.aggregation
        self.in_width, self.out_width = spec.widths(in_width)[:2]
        activated = spec.last_activation or index < spec.depth - 1
        self.sigma = Activation("σ", spec.activation if activated else "none")
        self.create_weights(self.in_width, self.out_width, generator)
        widths = self.in_width, self.out_width
        self.extras = Extras(spec, *widths, generator) if spec.extras else None

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        """Draw them from `generator`, so that a seed gives every user the same ones."""

    @abstractmethod
    def forward(self, h: Tensor, edges: Edges) -> Tensor: ...

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        """A rule whose ties no weights can break. Without one, verdicts rest on trials."""
        return Rule("sum", reads="all", basis="trials")

    @property
    def formula(self) -> str:
        r"""What h_v' equals. `[text|term]` ties the text to the step of the working with that term.

        `[term]` is short for `[term|term]`. Aggregating has the terms `messages` and `aggregate`.
        `\[` and `\]` are ordinary brackets. `h_u`, `Σ_{u ∈ N(v)}`, `x^2`, `a/b` and `√(a b)` are
        typeset.
        """
        first_line = (self.__doc__ or "").strip().partition("\n")[0]
        written = first_line.partition("=")[2].partition("   ")[0].strip() or self.name
        return written.replace("[", r"\[").replace("]", r"\]")

    @property
    def aggregator_symbol(self) -> str:
        return "Σ" if self.aggregator == "sum" else self.aggregator

    @property
    def weight_symbol(self) -> str:
        """For the formula, in front of a message that its edge's weight multiplies."""
        return "w_{vu} " if self.edge_input.numbers else ""

    @classmethod
    def full_name(cls, spec: ModelSpec) -> str:
        return f"{cls.name} {spec.aggregation}" if len(cls.aggregators) > 1 else cls.name

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        """For a layer that sends its input, and takes about six steps."""
        # Sum and mean are one matrix product. The others build every message.
        per_message = 0 if spec.aggregation in ("sum", "mean") else max(in_width, spec.width)
        return Cost(6 * spec.width, per_message, in_width * spec.width)

    @classmethod
    def cost_with_extras(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        """`cost`, and that of the network's norm, skip connection and virtual node."""
        per_node, per_message, weights = cls.cost(spec, in_width, edge_input)
        width = spec.widths(in_width)[1]
        per_node += (spec.norm + 2 * spec.skip + 2 * spec.virtual_node) * width
        per_node += spec.virtual_node * in_width  # each node's copy of the mean
        if cls.has_weights and (spec.skip or spec.virtual_node):
            weights = max(weights, in_width * width)
        return Cost(per_node, per_message, weights)

    def to_pyg(self) -> list[Source] | None:
        """Modules of PyTorch Geometric and torch that do the same in turn, if there are any.

        Where `refinement` has self-loops, their edges have them too.
        """
        return None

    def with_extras(self, h: Rows, edges: Edges, dropout: Dropout | None = None) -> Tensor:
        """`forward`, and then the network's norm, skip connection and virtual node, if any.

        They get `h` whole: dropout on the skips would wear a deep network's signal away.
        """
        output = self(dropout(h) if dropout else h, edges)
        return self.extras(h, output, edges) if self.extras else output

    def trace(self, h: Tensor, edges: Edges) -> LayerTrace:
        """`with_extras`, with all its working."""
        output, steps = record(self.with_extras, h, edges)
        formula = self.extras.around(self.formula) if self.extras else self.formula
        return LayerTrace(formula, {**TITLES, **self.titles}, h, steps, output)
