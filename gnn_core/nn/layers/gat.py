"""The graph attention network, with one head."""

from torch import Generator, Tensor

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.attention import SLOPE, leaky_relu, score, softmax
from gnn_core.nn.blocks import Linear, Source, glorot, small_bias
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer
from gnn_core.nn.spec import ModelSpec, Rule


class GAT(Layer):
    """h_v' = σ(Σ_{u ∈ N(v) ∪ {v}} α_vu W h_u + b)   (Veličković et al. 2018, eq. 3 and 4)

    α_vu is a softmax over u of LeakyReLU(W h_v · a_receiver + W h_u · a_sender).
    Edge values e_uv add (W_e e_uv) · a to that score.
    """

    name = "GAT"
    aggregators = ("mean",)  # each node's α add up to 1
    takes_sparse = True
    titles = {"+": "Bias"}

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        self.linear = Linear("W", in_width, out_width, generator, bias=False)
        self.attention = glorot(2, out_width, generator=generator)  # a_receiver, a_sender
        self.bias = small_bias(out_width, generator)
        if width := self.edge_input.width:
            self.w_edge = glorot(out_width, width, generator=generator)
            self.edge_attention = glorot(1, out_width, generator=generator)

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        z, edges = self.linear(h), edges.with_loops  # [nodes, out]
        a_edge = self.edge_attention[0] @ self.w_edge if self.edge_input.width else None
        scores = leaky_relu(score(self.attention, z, edges, a_edge), edges)  # [messages]
        alpha = softmax(scores, edges)  # [messages]
        neighbours = aggregate(z, edges.weighted(alpha, "α_{vu}"), "sum")
        return self.sigma(neighbours + self.bias)

    @property
    def formula(self) -> str:
        edge = " + e_{uv} · a_{edge}" * bool(self.edge_input.width)
        return (
            "[σ]([Σ_{u ∈ N(v) ∪ {v}}|aggregate] [α_{vu}|messages] [W h_u|W] [+ b|+]),\n"
            f"α_{{vu}} = [softmax]([LeakyReLU_{{{SLOPE}}}|LeakyReLU]"
            f"([W h_v · a_{{receiver}} + W h_u · a_{{sender}}{edge}|a]))"
        )

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        return Rule("mean", self_loops=True, reads="scores")

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        # The gradient of α needs the vectors at both ends of every edge.
        return super().cost(spec, in_width, edge_input)._replace(per_message=spec.width)

    def to_pyg(self) -> list[Source]:
        a_receiver, a_sender = self.attention
        weights: dict[str, Tensor] = {"lin.weight": self.linear.weight, "bias": self.bias}
        weights |= {"att_dst": a_receiver, "att_src": a_sender}
        arguments = f"{self.in_width}, {self.out_width}"
        if edge_dim := self.edge_input.width:
            weights |= {"lin_edge.weight": self.w_edge, "att_edge": self.edge_attention}
            arguments += f", {edge_dim=}"
        return [Source(f"pyg.GATConv({arguments})", weights), self.sigma.source()]
