"""Whatever the user hands in, as a few networks that can be run on small graphs."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from inspect import signature
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gnn_core.errors import CannotRun, InputError, check_whole
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.edge_values import NO_EDGE_INPUT, EdgeEncoding
from gnn_core.graph.features import Encoding
from gnn_core.learning.model import Model
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import seeded
from gnn_core.nn.edges import Edges
from gnn_core.nn.foreign import Watched, blamed_on, seeded_by, takes_widths
from gnn_core.nn.gnn import GNN
from gnn_core.nn.spec import TRIAL_DEPTH, ModelSpec
from gnn_core.nn.trials import batches

SHAKE = 1e-14  # a few of float64's steps


class Network:
    """A copy of the user's module, in float64 and in eval mode."""

    def __init__(self, module: nn.Module, name: str, in_width: int, seed: int) -> None:
        with blamed_on(name):
            self.module = _copy_of(module).double().eval()
        self.name, self._watched = name, Watched(name, seeded(seed))
        self._parameters = signature(module.forward).parameters
        # What a node starts with, by its colour: with one number, that is 1 or 2.
        steps = torch.arange(1, in_width + 1).double() / in_width
        self._inputs = 1 + torch.arange(2)[:, None] * steps

    def __call__(self, graphs: DisjointUnion, shake: float = 0) -> Floats:
        """A row for each node. A few graphs at a time make a batch."""
        x, parts = self._inputs[graphs.colours], []
        x = x + shake * torch.rand(x.shape, dtype=x.dtype, generator=seeded(0))
        for _, nodes in batches(graphs.sizes):
            links, index = graphs.neighbours.take(nodes), graphs.graph_index[nodes]
            ends = torch.from_numpy(np.stack([links.senders, links.receivers]))
            parts.append(self._run(x[nodes], ends, torch.from_numpy(index - index[0])))
        return np.vstack(parts)

    def noise(self, graphs: DisjointUnion, h: Floats) -> Floats:
        """For each graph, more than rounding can move one of its numbers.

        A norm over equal values magnifies rounding hugely. So we measure it, by shaking the input.
        """
        moved = np.nan_to_num(np.abs(self(graphs, SHAKE) - h), posinf=0).max(axis=1)
        return 100 * np.maximum.reduceat(moved, graphs.starts) + SHAKE

    @torch.no_grad()
    def _run(self, x: Tensor, edge_index: Tensor, batch: Tensor) -> Floats:
        hint = f"x is {list(x.shape)}; give in_width for another width"
        with self._watched.running(torch.float64, hint=hint):
            if list(self._parameters) in (["data"], ["batch"]):  # as in PyG's introduction
                data = import_module("torch_geometric.data").Data(x, edge_index, batch=batch)
                output = self.module(data)
            else:
                more = {"batch": batch} if "batch" in self._parameters else {}
                output = self.module(x, edge_index, **more)
        if not isinstance(output, Tensor) or output.shape[:1] != (len(x),):
            got = list(output.shape) if isinstance(output, Tensor) else type(output).__name__
            raise CannotRun(
                f"{self.name} must give a row for each of the {len(x)} nodes, but gave {got}. "
                "Leave out its readout: the audit adds the nodes up."
            )
        return output.detach().double().reshape(len(x), -1).numpy()


def _copy_of(module: nn.Module) -> nn.Module:
    # torch will not copy an activation that a module has kept from a pass with gradients.
    kept = (t for part in module.modules() for t in vars(part).values() if isinstance(t, Tensor))
    copy = deepcopy(module, {id(t): t.detach().clone() for t in kept if not t.is_leaf})
    for part in copy.modules():
        for switch in ("cached", "refuses_nan"):  # PyG's cache holds one graph, and we have many
            if getattr(part, switch, False) is True:
                setattr(part, switch, False)
        vars(part).update({name: None for name in vars(part) if name.startswith("_cached_")})
    return copy


class _Ours(nn.Module):
    """One of our stacks of layers, called as PyG's models are."""

    def __init__(self, gnn: GNN, edge_input: EdgeEncoding = NO_EDGE_INPUT) -> None:
        super().__init__()
        self.gnn, self.encoding = gnn, Encoding({"constant": None}, edge_input)

    def forward(self, x: Tensor, edge_index: Tensor, batch: Tensor) -> Tensor:
        graph = Graph(tuple(map(str, range(len(x)))), edge_index.T.numpy(), directed=True)
        edges, sizes = Batch.of([graph], self.encoding).edges, batch.bincount()
        return self.gnn(x, Edges(edges.neighbours, edges.ids, values=edges.values, sizes=sizes))


def networks_of(model: Any, in_width: int | None, seeds: int) -> list[Network]:
    """One for each seed or, where the weights are given, just one."""
    check_whole("number of seeds", seeds, least=1)
    if isinstance(model, Model):
        ours = _Ours(model.gnn, model.encoding.edges)
        return [Network(ours, model.spec.name, len(model.encoding.dimensions), 0)]
    check_whole("input width", width := 1 if in_width is None else in_width, least=1)
    if isinstance(model, nn.Module):
        return [Network(model, type(model).__name__, width, 0)]
    if isinstance(model, str) or (
        callable(model) and (takes_widths(model) or not _takes_nothing(model))
    ):
        model = stack_of(model)
    if isinstance(model, ModelSpec):
        stacks = (_Ours(GNN(model, width, seeded(seed))) for seed in range(seeds))
        return [Network(stack, model.name, width, seed) for seed, stack in enumerate(stacks)]
    if not callable(model):
        raise InputError(
            "Give a function that builds a model, a torch module, a layer or a ModelSpec; "
            f"got {type(model).__name__}."
        )
    modules = [_built(model, seed) for seed in range(seeds)]
    return [Network(m, type(m).__name__, width, seed) for seed, m in enumerate(modules)]


def stack_of(layer: Any) -> ModelSpec:
    """The network in which a single layer is audited."""
    spec = layer if isinstance(layer, ModelSpec) else ModelSpec(layer)
    return replace(spec, depth=TRIAL_DEPTH, width=16, activation="tanh")


def _takes_nothing(build: Callable[..., Any]) -> bool:
    try:
        signature(build).bind()
    except TypeError:
        return False
    return True


def _built(build: Callable[[], Any], seed: int) -> nn.Module:
    with blamed_on("Building the model"), seeded_by(seeded(seed)):
        module = build()
    if not isinstance(module, nn.Module):
        raise InputError(f"The function must return a torch module; got {type(module).__name__}.")
    return module
