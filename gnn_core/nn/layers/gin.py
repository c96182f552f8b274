"""The graph isomorphism network, which is as strong as the Weisfeiler-Lehman test."""

from decimal import Decimal

import torch
from torch import Generator, Tensor, nn

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate, aggregate_messages
from gnn_core.nn.blocks import MLP, Linear, NormalisedMLP, Source
from gnn_core.nn.edge_messages import embed_edges, relu_messages
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer, Option
from gnn_core.nn.spec import LAYER_AGGREGATORS, ModelSpec, Rule


class GIN(Layer):
    """h_v' = Φ((1 + ε)·f(h_v) + Σ_{u ∈ N(v)} f(h_u))   (Xu et al. 2019, eq. 4.1)

    Φ and f are MLPs. Only a first layer needs f: after it, the previous Φ does the job.
    With edge values e_uv, a message is ReLU(f(h_u) + W_e e_uv), as in GINE (Hu et al. 2020).
    """

    name = "GIN"
    aggregators = LAYER_AGGREGATORS
    options = {
        # A whole number lets a node be confused with its neighbours: with ε = 0, a red node
        # beside a blue one and a blue node beside a red one both get red + blue.
        "eps": Option(0.5, "ε", limits=(-1, 2)),
        "learn_eps": Option(False),
        # Without f, neighbours {1, 3} and {2, 2} give the same sum.
        "input_mlp": Option(True),
    }
    has_batch_norm = True
    titles = {"f": "MLP f", "·": "Own term", "Φ": "MLP Φ"}

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        spec, self.f = self.spec, None
        self.eps = nn.Parameter(torch.tensor(spec.eps)) if spec.learn_eps else spec.eps
        if spec.input_mlp and self.index == 0:
            self.f = MLP("f", in_width, out_width, spec.activation, generator)
            self.takes_sparse, in_width = True, out_width
        shape = in_width, out_width, spec.activation, generator
        self.phi = (
            NormalisedMLP("Φ", *shape, self.sigma.kind) if spec.batch_norm else MLP("Φ", *shape)
        )
        edge_width = self.edge_input.width
        self.w_edge = Linear("W_e", edge_width, in_width, generator) if edge_width else None

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        h = self.f(h) if self.f else h
        if self.w_edge:
            messages = relu_messages(h, embed_edges(self.w_edge, edges), edges)
            neighbours = aggregate_messages(self._precise(messages), edges, self.aggregator)
        else:
            # Sum keeps count of repeated neighbours; mean and max do not.
            neighbours = aggregate(self._precise(h), edges, self.aggregator)
        return self.phi((1 + self.eps) * h + neighbours.to(h.dtype))  # [nodes, out]

    def _precise(self, h: Tensor) -> Tensor:
        """In float32, a mean of d equal vectors depends on d, and batch norm would magnify that."""
        return h.double() if self.spec.batch_norm and self.aggregator == "mean" else h

    @property
    def formula(self) -> str:
        own, sent = ("f(h_v)", "[f][(h_u)|messages]") if self.f else ("h_v", "[h_u|messages]")
        if self.w_edge:
            sent = f"[ReLU]({sent} + [W_e e_{{uv}} + b_e|W_e])"
        neighbours = f"[{self.aggregator_symbol}_{{u ∈ N(v)}}|aggregate] {sent}"
        return f"[Φ]([(1 + ε) {own}|·] [+] {neighbours})"

    @classmethod
    def full_name(cls, spec: ModelSpec) -> str:
        return cls.name if spec.aggregation == "sum" else super().full_name(spec)

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        tight = spec.activation != "none"
        rule = Rule.of(spec.aggregation, linear=not spec.input_mlp, reads="all", tight=tight)
        # The paper's proof needs f, and an ε that keeps a node apart from its neighbours.
        if spec.learn_eps or (spec.input_mlp and spec.eps > 0 and spec.eps % 1 != 0):
            return rule
        if spec.aggregation not in ("sum", "mean"):  # another f would add up differently
            return rule._replace(tight=False)
        return rule._replace(own_weight=float(1 + Decimal(repr(spec.eps))))

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        usual = super().cost(spec, in_width, edge_input)
        sent = spec.width if spec.input_mlp else in_width
        if edge_input.width:  # every message is built, in three steps
            return usual._replace(per_message=3 * max(sent, spec.width))
        return usual._replace(per_message=min(usual.per_message, sent))

    def to_pyg(self) -> list[Source]:
        eps, train_eps, aggr = self.spec.eps, self.spec.learn_eps, self.aggregator
        arguments = f"{self.phi.source().code}, {eps=}, {train_eps=}, {aggr=}"
        code, parts = f"pyg.GINConv({arguments})", dict[str, nn.Module](nn=self.phi)
        if self.w_edge:
            code = f"pyg.GINEConv({arguments}, edge_dim={self.edge_input.width})"
            parts["lin"] = self.w_edge
        conv = Source.holding(code, parts, eps=torch.as_tensor(self.eps))
        return [self.f.source(), conv] if self.f else [conv]
