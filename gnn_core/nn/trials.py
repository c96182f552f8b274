"""Which nodes real networks tell apart, for a layer that no rule describes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.features import Encoding
from gnn_core.graph.neighbours import Neighbours
from gnn_core.nn.batch import Batch
from gnn_core.nn.edges import Edges
from gnn_core.nn.geometry import tied_groups
from gnn_core.nn.gnn import random_gnn
from gnn_core.nn.sparse import as_dense
from gnn_core.nn.spec import TRIAL_SEEDS, ModelSpec

WIDTH = 16
NODES_AT_ONCE = 250  # someone's layer may well build a dense adjacency matrix


@torch.no_grad()
def trial_colours(
    spec: ModelSpec,
    depth: int,
    graphs: Sequence[Graph],
    neighbours: Neighbours,
    colours: Indices,
    sizes: Indices,
) -> list[Indices]:
    """The classes after each layer from 1 on. Without `graphs`, the colours are the input."""
    spec = replace(spec, depth=depth, width=WIDTH)
    if spec.activation == "relu":  # it would lose more
        spec = replace(spec, activation="tanh")
    kinds = tuple(map(str, range(colours.max(initial=0) + 1)))
    encoding = Encoding.of(graphs) if graphs else Encoding({"colour": kinds})
    networks = [random_gnn(spec, encoding, seed) for seed in range(TRIAL_SEEDS)]

    def inputs() -> Iterator[tuple[Tensor, Edges]]:
        for some, nodes in batches(sizes):
            if graphs:
                batch = Batch.of(graphs[some], encoding, torch.float64, dense=True)
                yield as_dense(batch.x), batch.edges
            else:
                x = torch.eye(len(kinds), dtype=torch.float64)[colours[nodes]]
                yield x, Edges(neighbours.take(nodes), sizes=torch.from_numpy(sizes[some]))

    layers: list[list[Floats]] = [[] for _ in range(depth)]
    for x, edges in inputs():
        runs = [network.embeddings(x, edges)[1:] for network in networks]
        for kept, *outputs in zip(layers, *runs, strict=True):
            kept.append(fingerprints(np.hstack(outputs)))
    return [tied_groups(np.vstack(kept)) for kept in layers]


def batches(sizes: Indices) -> Iterator[tuple[slice, Indices]]:
    """A few whole graphs at a time, and the indices of their nodes."""
    ends = np.cumsum(sizes)
    cuts = np.flatnonzero(np.diff((ends - sizes) // NODES_AT_ONCE, prepend=-1)).tolist()
    for first, last in zip(cuts, [*cuts[1:], len(sizes)], strict=True):
        yield slice(first, last), np.arange(ends[first] - sizes[first], ends[last - 1])


def fingerprints(h: Floats) -> Floats:
    """A few arbitrary directions tell rows apart as well as all their numbers do, and sooner."""
    return h @ np.random.default_rng(0).normal(size=(h.shape[1], 4))
