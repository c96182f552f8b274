"""The graph attention network."""

from torch import Generator, Tensor

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.attention import SLOPE, each_head, leaky_relu, mean_of_heads, score, softmax
from gnn_core.nn.blocks import Linear, Source, glorot, small_bias
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer, Option
from gnn_core.nn.spec import ModelSpec, Rule


class GAT(Layer):
    """h_v' = σ(Σ_{u ∈ N(v) ∪ {v}} α_vu W h_u + b)   (Veličković et al. 2018, eq. 3 and 4)

    α_vu is a softmax over u of LeakyReLU(W h_v · a_receiver + W h_u · a_sender).
    Edge values e_uv add (W_e e_uv) · a to that score.
    Several heads each have a W and an a of their own, and their sums are averaged (eq. 6).
    """

    name = "GAT"
    aggregators = ("mean",)  # each node's α add up to 1
    options = {"heads": Option(1, "Attention heads", limits=(1, 8))}
    takes_sparse = True
    titles = {"+": "Bias"}

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        wide = self.spec.heads * out_width  # the heads' weights stand side by side
        self.linear = Linear("W", in_width, wide, generator, bias=False)
        self.attention = glorot(2, wide, generator=generator)  # a_receiver, a_sender
        self.bias = small_bias(out_width, generator)
        if width := self.edge_input.width:
            self.w_edge = glorot(wide, width, generator=generator)
            self.edge_attention = glorot(1, wide, generator=generator)

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        heads = each_head(self.linear(h), self.out_width)
        sums = [self._attend(z, edges.with_loops, columns) for columns, z in heads]
        return self.sigma(mean_of_heads(sums) + self.bias)

    def _attend(self, z: Tensor, edges: Edges, head: slice) -> Tensor:
        a_edge = self.edge_attention[0, head] @ self.w_edge[head] if self.edge_input.width else None
        scores = leaky_relu(score(self.attention[:, head], z, edges, a_edge), edges)  # [messages]
        alpha = softmax(scores, edges)  # [messages]
        return aggregate(z, edges.weighted(alpha, "α_{vu}"), "sum")  # [nodes, out]

    @property
    def formula(self) -> str:
        heads = "[mean_{heads}|heads] " * (self.spec.heads > 1)
        edge = " + e_{uv} · a_{edge}" * bool(self.edge_input.width)
        return (
            f"[σ]({heads}"
            "[Σ_{u ∈ N(v) ∪ {v}}|aggregate] [α_{vu}|messages] [W h_u|W] [+ b|+]),\n"
            f"α_{{vu}} = [softmax]([LeakyReLU_{{{SLOPE}}}|LeakyReLU]"
            f"([W h_v · a_{{receiver}} + W h_u · a_{{sender}}{edge}|a]))"
        )

    @classmethod
    def full_name(cls, spec: ModelSpec) -> str:
        return cls.name if spec.heads == 1 else f"{cls.name} of {spec.heads} heads"

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        return Rule("mean", self_loops=True, reads="scores")

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        # The gradient of α needs the vectors at both ends of every edge.
        per_node, _, weights = super().cost(spec, in_width, edge_input)
        return Cost(*(spec.heads * each for each in (per_node, spec.width, weights)))

    def to_pyg(self) -> list[Source]:
        a_receiver, a_sender = self.attention
        weights: dict[str, Tensor] = {"lin.weight": self.linear.weight, "bias": self.bias}
        weights |= {"att_dst": a_receiver, "att_src": a_sender}
        arguments = f"{self.in_width}, {self.out_width}"
        if (heads := self.spec.heads) > 1:
            arguments += f", {heads=}, concat=False"
        if edge_dim := self.edge_input.width:
            weights |= {"lin_edge.weight": self.w_edge, "att_edge": self.edge_attention}
            arguments += f", {edge_dim=}"
        return [Source(f"pyg.GATConv({arguments})", weights), self.sigma.source()]
