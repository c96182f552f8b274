"""What any layer can have around it: a norm, a skip connection and a virtual node.

    h_v' = norm(layer(h)_v) + W_skip h_v + W_virtual mean({h_u : u in the graph})

Each is an option of the network, and no layer knows of them.
"""

from collections.abc import Callable

import torch
from torch import Generator, Tensor, nn

from gnn_core.nn.aggregators import pool
from gnn_core.nn.blocks import Linear, Source
from gnn_core.nn.edges import Edges
from gnn_core.nn.sparse import Rows, as_dense
from gnn_core.nn.spec import ModelSpec
from gnn_core.nn.trace import Step, one_step

TITLES = {"skip": "Skip connection", "virtual": "Virtual node", "norm": "Layer norm"}


@one_step(lambda h, output: Step("norm", TITLES["norm"], ("norm", h), output))
def layer_norm(h: Tensor) -> Tensor:
    """Each node's numbers, moved to a mean of 0 and a variance of 1   (Ba et al. 2016)"""
    return nn.functional.layer_norm(h, h.shape[1:])


@one_step(lambda h, edges, output: Step("virtual", TITLES["virtual"], ("mean of all",), output))
def graph_mean(h: Rows, edges: Edges) -> Tensor:
    """A virtual node hears all of its graph's nodes, and they hear it   (Gilmer et al. 2017)"""
    graph_index = torch.repeat_interleave(edges.sizes)
    return pool(as_dense(h), graph_index, len(edges.sizes), "mean").index_select(0, graph_index)


def _plus(term: str) -> Callable[[Tensor, Tensor], Tensor]:
    describe = one_step(lambda a, b, output: Step(term, TITLES[term], (a, "+", b), output))
    return describe(lambda a, b: a + as_dense(b))


_add_skip, _add_virtual = _plus("skip"), _plus("virtual")


class Extras(nn.Module):
    def __init__(
        self, spec: ModelSpec, in_width: int, out_width: int, generator: Generator
    ) -> None:
        super().__init__()
        self.spec, self.widths = spec, (in_width, out_width)
        # A skip connection is h itself (He et al. 2016), unless the widths differ.
        self.w_skip = self.w_virtual = None
        if spec.skip and in_width != out_width:
            self.w_skip = Linear("skip", in_width, out_width, generator, bias=False)
        if spec.virtual_node and spec.kind.has_weights:
            self.w_virtual = Linear("virtual", in_width, out_width, generator, bias=False)

    def forward(self, h: Tensor, output: Tensor, edges: Edges) -> Tensor:
        """From the layer's input and its output."""
        if self.spec.norm:
            output = layer_norm(output)
        if self.spec.skip:
            output = _add_skip(output, self.w_skip(h) if self.w_skip else h)
        if self.spec.virtual_node:
            output = _add_virtual(output, self._from_virtual_node(h, edges))
        return output

    def _from_virtual_node(self, h: Rows, edges: Edges) -> Tensor:
        if self.w_virtual is None:
            return graph_mean(h, edges)
        if isinstance(h, Tensor):
            return self.w_virtual(graph_mean(h, edges))
        return graph_mean(self.w_virtual(h), edges)  # the same, and a wide input stays sparse

    def around(self, formula: str) -> str:
        """The layer's formula, with these."""
        end = min(
            (at for mark in ("  over", ",\n") if (at := formula.find(mark)) >= 0), default=None
        )
        whole, rest = (formula, "") if end is None else (formula[:end], formula[end:])
        if self.spec.norm:
            whole = f"[norm]({whole})"
        if self.spec.skip:
            whole += f" [+ {'W_{skip} ' * bool(self.w_skip)}h_v|skip]"
        if self.spec.virtual_node:
            whole += f" [+ {'W_{virtual} ' * bool(self.w_virtual)}mean(H)|virtual]"
        return whole + rest

    def source(self) -> Source:
        """For `Extras` in the exported script."""
        parts = {"skip": self.w_skip, "virtual": self.w_virtual}
        wanted = {"skip": self.spec.skip, "virtual": self.spec.virtual_node}
        arguments = [
            f"norm=nn.LayerNorm({self.widths[1]}, elementwise_affine=False)"
        ] * self.spec.norm
        arguments += [
            f"{name}={block.source().code if block else 'nn.Identity()'}"
            for name, block in parts.items()
            if wanted[name]
        ]
        present = {name: block for name, block in parts.items() if block}
        return Source.holding(f"Extras({', '.join(arguments)})", present)
