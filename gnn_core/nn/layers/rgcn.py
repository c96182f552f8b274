"""The relational GCN, which has a matrix for each type of edge."""

import torch
from torch import Generator, Tensor, nn

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.blocks import Linear, Source
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer
from gnn_core.nn.spec import ModelSpec, Rule


class RGCN(Layer):
    """h_v' = σ(W_self h_v + b + Σ_r W_r mean({h_u : u ∈ N_r(v)}))   (Schlichtkrull et al. 2018)

    N_r(v) is the neighbours along edges of type r. With only one type, this is GraphSAGE's mean.
    """

    name = "R-GCN"
    aggregators = ("mean",)
    takes_sparse = True
    titles = {"W_self": "Own term", "W_r": "A term for each type"}
    formula = (
        "[σ]([W_{self} h_v + b|W_self] [+] Σ_{type r} [W_r] [mean_{u ∈ N_r(v)}|aggregate] "
        "[h_u|messages])"
    )

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        self.w_self = Linear("W_self", in_width, out_width, generator)
        self.w_types = nn.ModuleList(
            Linear("W_r", in_width, out_width, generator, bias=False)
            for _ in self.edge_input.types or ["any"]
        )

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        means = [aggregate(h, of_one_type, "mean") for of_one_type in edges.by_type]
        terms = [w_r(mean) for w_r, mean in zip(self.w_types, means, strict=True)]
        return self.sigma(sum(terms, self.w_self(h)))  # [nodes, out]

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        return Rule("mean", linear=True, reads="type", tight=spec.is_nonlinear)

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        usual, types = super().cost(spec, in_width, edge_input), max(len(edge_input.types), 1)
        per_node = usual.per_node + (types - 1) * (in_width + 2 * spec.width)
        return usual._replace(per_node=per_node, weights=types * usual.weights)

    def to_pyg(self) -> list[Source]:
        assert self.w_self.bias is not None
        stacked = torch.stack([weight.T for weight in self.w_types.parameters()])
        weights = {"weight": stacked, "root": self.w_self.weight.T, "bias": self.w_self.bias}
        code = f"pyg.RGCNConv({self.in_width}, {self.out_width}, {len(stacked)})"
        return [Source(code, weights), self.sigma.source()]
