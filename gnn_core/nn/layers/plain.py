"""The simplest layer: aggregate the neighbours, and nothing more."""

from torch import Tensor

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.blocks import Source
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer, Option
from gnn_core.nn.spec import LAYER_AGGREGATORS, ModelSpec, Rule


class Plain(Layer):
    """h_v' = AGG({h_u : u ∈ N(v)})

    It learns nothing, so it can be checked by hand. An edge's weight multiplies its message.
    """

    name = "Plain"
    aggregators = LAYER_AGGREGATORS
    has_weights = False
    options = {"include_self": Option(False, "Each node also hears itself")}

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        edges = edges.with_weights
        return aggregate(h, edges.with_loops if self.spec.include_self else edges, self.aggregator)

    @property
    def formula(self) -> str:
        over = "N(v) ∪ {v}" if self.spec.include_self else "N(v)"
        message = f"[{self.weight_symbol}h_u|messages]"
        return f"[{self.aggregator_symbol}_{{u ∈ {over}}}|aggregate] {message}"

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        return Rule.of(
            spec.aggregation,
            self_loops=spec.include_self,
            linear=True,
            own_weight=0,
            reads="weight",
        )

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        return Cost(in_width, 0 if spec.aggregation in ("sum", "mean") else in_width, weights=0)

    def to_pyg(self) -> list[Source]:
        return [Source(f"pyg.SimpleConv({self.aggregator!r})")]
