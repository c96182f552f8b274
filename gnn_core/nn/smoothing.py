"""Over-smoothing: how far apart the nodes are, layer after layer, and what that curve shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import torch

from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.features import Encoding
from gnn_core.graph.layout import laid_out
from gnn_core.nn.batch import Batch
from gnn_core.nn.geometry import Projection, project, spread
from gnn_core.nn.gnn import GNN
from gnn_core.nn.sparse import as_dense

DEPTH = 32
FAINT = 0.01  # a spread that no chart can tell from 0
WOBBLE = 0.02  # a turn this small, as a share of the peak, still counts as steady

Shape = Literal["none", "faint", "collapses", "vanishes", "falls", "holds", "wavers"]


class Trend(NamedTuple):
    shape: Shape
    peak: int  # the layer with the largest spread
    since: int  # the layer from which the shape's claim holds


def trend(curve: Sequence[float]) -> Trend:
    """The strongest claim that every point of the curve bears out.

    >>> trend([0.5, 0.2, 0.04, 0.01]), trend([0.5, 0.1, 0.4, 0.1]).shape
    (Trend(shape='vanishes', peak=0, since=2), 'wavers')
    """
    spreads = np.array(curve)
    peak, top, last = int(spreads.argmax()), spreads.max(), len(spreads) - 1
    if top < FAINT:
        return Trend("faint" if top else "none", peak, 0)
    first, final = np.flatnonzero(spreads)[[0, -1]].tolist()
    if final < last and spreads[final] >= FAINT:
        return Trend("collapses", peak, final + 1)
    # Steady means one hill: whichever way one walks from the peak, the curve goes only down.
    slopes = spreads[peak:], spreads[peak::-1]
    steady = all((s - np.minimum.accumulate(s)).max() <= WOBBLE * top for s in slopes)
    low_from = int(np.flatnonzero(spreads >= top / 10)[-1]) + 1
    # A zigzag may end low by chance, so it must have stayed low for a quarter of the layers.
    if low_from <= (last if steady else 0.75 * last):
        return Trend("vanishes", peak, low_from)
    if (spreads >= 0.75 * np.maximum.accumulate(spreads)).all():
        return Trend("holds", peak, first)
    falls = steady and spreads[-1] < 0.75 * top
    return Trend("falls", peak, peak) if falls else Trend("wavers", peak, first)


class Smoothing(NamedTuple):
    curve: list[float]  # the spread after 0, 1, … layers
    frames: list[Projection]  # the shown nodes, in units of that layer's typical vector length


def smoothing(network: GNN, graph: Graph, encoding: Encoding, shown: Indices) -> Smoothing:
    """The curve is about all the nodes, and the frames about those that are `shown`."""
    curve, scaled = [], []
    for h in _layers(network, graph, encoding):
        curve.append(spread(h))
        h = h / (np.abs(h).max() or 1)  # or the squares of a deep sum would overflow
        scaled.append(h[shown] / (np.linalg.norm(h) / len(h) ** 0.5 or 1))
    # Two numbers a node are a picture already, and it should not be turned.
    start = scaled[0] - scaled[0].mean(axis=0) if scaled[0].shape[1] == 2 else None
    return Smoothing(curve, project(scaled, like=start))


@torch.no_grad()
def _layers(network: GNN, graph: Graph, encoding: Encoding) -> Iterator[Floats]:
    """One at a time, to hold one layer's embeddings and not 32."""
    batch = Batch.of([graph], encoding, torch.float64, dense=True)
    h = as_dense(batch.x)
    yield h.numpy()
    for layer in network.layers:
        h = layer.with_extras(h, batch.edges)
        yield h.numpy()


def with_places(graph: Graph) -> Graph:
    """The graph with each node's place in its drawing as its features, scaled to lie in 0 to 1."""
    positions = laid_out(graph).positions
    assert positions is not None
    x, y = ((positions - positions.min(axis=0)) / (np.ptp(positions, axis=0).max() or 1)).T
    columns = {**graph.columns, "x": x, "y": y}
    return replace(graph, columns=columns, features="columns", feature_columns=("x", "y"))
