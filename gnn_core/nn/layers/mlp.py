"""A network that ignores the edges. It is the baseline that a GNN has to beat."""

from torch import Generator, Tensor

from gnn_core.nn.blocks import Linear, Source
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Layer
from gnn_core.nn.spec import ModelSpec, Rule


class MLP(Layer):
    """h_v' = σ(W h_v + b)"""

    hears = False
    takes_sparse = True
    formula = "[σ]([W h_v + b|W])"

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        self.linear = Linear("W", in_width, out_width, generator)

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        return self.sigma(self.linear(h))

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        return Rule("sum", tight=spec.is_nonlinear)

    def to_pyg(self) -> list[Source]:
        return [self.linear.source(), self.sigma.source()]
