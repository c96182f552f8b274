"""The graph convolutional network."""

from torch import Generator, Tensor

from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.blocks import Linear, Source, small_bias
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Layer
from gnn_core.nn.spec import ModelSpec, Rule


class GCN(Layer):
    """h_v' = σ(Σ_{u ∈ N(v) ∪ {v}} W h_u / √(d_u d_v) + b)   (Kipf and Welling 2017, eq. 2)

    An edge's weight multiplies its message, and a degree is then the weights that arrive.
    """

    name = "GCN"
    aggregators = ("sum",)
    takes_sparse = True
    titles = {"+": "Bias"}

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        self.linear = Linear("W", in_width, out_width, generator, bias=False)
        self.bias = small_bias(out_width, generator)

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        edges = edges.with_weights.with_loops.normalised
        # W could equally come after the sum. Before it, wide inputs shrink before they travel.
        neighbours = aggregate(self.linear(h), edges, "sum")  # [nodes, out]
        return self.sigma(neighbours + self.bias)

    @property
    def formula(self) -> str:
        scale = f"{self.weight_symbol.strip() or 1}/√(d_u d_v)"
        return f"[σ]([Σ_{{u ∈ N(v) ∪ {{v}}}}|aggregate] [{scale}|messages] [W h_u|W] [+ b|+])"

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        # A node's own vector is one message among the others, so its old colour can get lost.
        rule = Rule("sum", self_loops=True, normalised=True, linear=True, own_weight=0)
        return rule._replace(reads="weight", tight=spec.is_nonlinear)

    def to_pyg(self) -> list[Source]:
        weights = {"lin.weight": self.linear.weight, "bias": self.bias}
        conv = Source(f"pyg.GCNConv({self.in_width}, {self.out_width})", weights)
        return [conv, self.sigma.source()]
