"""GraphSAGE, which weighs a node and its neighbours separately."""

from torch import Generator, Tensor

from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.blocks import Activation, Linear, Source
from gnn_core.nn.edges import Edges
from gnn_core.nn.layers.base import Cost, Layer, Option
from gnn_core.nn.spec import ModelSpec, Rule


class GraphSAGE(Layer):
    """h_v' = σ(W_self h_v + W_neigh AGG({h_u : u ∈ N(v)}) + b)   (Hamilton et al. 2017)

    With `transform_first`, each h_u becomes ReLU(W_pool h_u + b_pool) before it is sent.
    An edge's weight multiplies its message.
    """

    name = "GraphSAGE"
    aggregators = ("mean", "sum", "max", "min", "std")
    options = {"transform_first": Option(False, "Transform neighbours first (max-pool variant)")}
    takes_sparse = True
    titles = {"W_self": "Own term", "W_neigh": "Neighbours’ term", "W_pool": "Transform"}

    def create_weights(self, in_width: int, out_width: int, generator: Generator) -> None:
        self.w_self = Linear("W_self", in_width, out_width, generator, bias=False)
        self.w_neigh = Linear("W_neigh", in_width, out_width, generator)  # its bias is b
        if self.spec.transform_first:
            self.w_pool = Linear("W_pool", in_width, in_width, generator)
            self.relu = Activation("W_pool", "relu")

    def forward(self, h: Tensor, edges: Edges) -> Tensor:
        sent = self.relu(self.w_pool(h)) if self.spec.transform_first else h
        neighbours = aggregate(sent, edges.with_weights, self.aggregator)  # [nodes, in]
        return self.sigma(self.w_self(h) + self.w_neigh(neighbours))  # [nodes, out]

    @property
    def formula(self) -> str:
        sent = f"[{self.weight_symbol}h_u|messages]"
        if self.spec.transform_first:
            sent = self.weight_symbol + "[ReLU(W_{pool}|W_pool] [h_u|messages] + b_{pool})"
        gather = f"[{self.aggregator_symbol}_{{u ∈ N(v)}}|aggregate]"
        neighbours = f"[W_{{neigh}}|W_neigh] {gather} {sent}"
        return f"[σ]([W_{{self}} h_v|W_self] [+] {neighbours} [+ b|W_neigh])"

    @classmethod
    def refinement(cls, spec: ModelSpec) -> Rule:
        if spec.transform_first:  # W_pool is only as wide as its input, so it may lose something
            return Rule.of(spec.aggregation, reads="weight")
        return Rule.of(spec.aggregation, linear=True, reads="weight", tight=spec.is_nonlinear)

    @classmethod
    def cost(cls, spec: ModelSpec, in_width: int, edge_input: EdgeEncoding) -> Cost:
        usual = super().cost(spec, in_width, edge_input)
        return usual._replace(weights=max(usual.weights, in_width**2 * spec.transform_first))

    def to_pyg(self) -> list[Source] | None:
        project = self.spec.transform_first
        if self.edge_input.width:  # SAGEConv takes no weights, and GraphConv has no W_pool
            code = f"pyg.GraphConv({self.in_width}, {self.out_width}, {self.aggregator!r})"
            conv = Source.holding(code, {"lin_root": self.w_self, "lin_rel": self.w_neigh})
            return None if project else [conv, self.sigma.source()]
        parts = {"lin_r": self.w_self, "lin_l": self.w_neigh}
        if project:
            parts["lin"] = self.w_pool
        arguments = f"{self.in_width}, {self.out_width}, {self.aggregator!r}, {project=}"
        conv = Source.holding(f"pyg.SAGEConv({arguments})", parts)
        return [conv, self.sigma.source()]
