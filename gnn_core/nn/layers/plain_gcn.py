"""GCN's way to aggregate, on its own."""

from torch import Tensor

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.blocks import Source
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer
from gnn_core.nn.spec import ModelSpec, Rule


class PlainGCN(Layer):
    """h_v' = Σ_{u ∈ N(v) ∪ {v}} h_u / √(d_u d_v)

    This is GCN without W, b and σ, so it can be checked by hand.
    """

    name = "Plain GCN"
    aggregators = ("sum",)
    has_weights = False

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        return aggregate(h, edges.with_weights.with_loops.normalised, "sum")

    @property
    def formula(self) -> str:
        message = f"{self.weight_symbol}h_u / √(d_u d_v)"
        return f"[Σ_{{u ∈ N(v) ∪ {{v}}}}|aggregate] [{message}|messages]"

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        return Rule(
            "sum", self_loops=True, normalised=True, linear=True, own_weight=0, reads="weight"
        )

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        return Cost(in_width, per_message=0, weights=0)

    def to_pyg(self) -> list[Source]:
        return [Source("pyg.LGConv()")]
