"""Over-squashing: how much each node's input counts in one node's vector, layer after layer.

The network is the one whose layers average a node with its neighbours. It is linear, so its
Jacobian ∂h_v/∂x_u is the same for every input, and tells of the graph alone.
"""

from dataclasses import replace

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.features import Encoding
from gnn_core.nn.averaging import AVERAGING
from gnn_core.nn.batch import Batch
from gnn_core.nn.gnn import random_gnn

MOST_LAYERS = 12
SQUASHED = 0.1  # of an even share


@torch.enable_grad()
def influences(
    graph: Graph, listener: int, layers: int = MOST_LAYERS, virtual_node: bool = False
) -> Floats:
    """[layers + 1, nodes]: each node's share of the listener's Jacobian. Edge values are ignored.

    >>> influences(Graph.from_edges(["ab", "bc"]), 0, 2).round(2).tolist()
    [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.42, 0.42, 0.17]]
    """
    shape = Graph(graph.names, graph.edges, graph.directed)
    encoding = Encoding.of([shape])
    layer = random_gnn(replace(AVERAGING, depth=1, virtual_node=virtual_node), encoding, 0)
    x = torch.ones(graph.num_nodes, 1, dtype=torch.float64, requires_grad=True)
    h = layer(x, Batch.of([shape], encoding, torch.float64).edges)
    # All the layers are alike, so each further one is one more step back through this one.
    rows = [(torch.arange(len(x)) == listener).double().unsqueeze(1)]
    for _ in range(layers):
        rows += torch.autograd.grad(h, x, rows[-1], retain_graph=True)
    sizes = torch.cat(rows, dim=1).T.numpy()
    return sizes / sizes.sum(axis=1, keepdims=True)


def _adjacency(graph: Graph) -> Floats:
    entries = np.ones(graph.num_edges), tuple(graph.edges.T)
    return coo_array(entries, shape=(graph.num_nodes,) * 2).toarray()


def steps_to(graph: Graph, listener: int) -> Floats:
    """How many edges a message from each node must cross; infinite where there is no way."""
    return shortest_path(
        _adjacency(graph).T.copy(), "D", graph.directed, False, True, False, listener
    )


def farthest(graph: Graph, listener: int) -> int:
    """Of the nodes that have a way to the listener, if any has. Among equals, the faintest."""
    steps, shares = steps_to(graph, listener), influences(graph, listener)[-1].round(12)
    others = [node for node in range(graph.num_nodes) if node != listener]
    return max(others, key=lambda u: (np.isfinite(steps[u]), steps[u], -shares[u], u))


def suggested_edge(graph: Graph, listener: int) -> tuple[int, int] | None:
    """The new edge that most lowers the total resistance, were each edge a resistor.

    It points towards the listener. None if every two nodes are joined already.
    """
    joined = _adjacency(graph)
    joined = np.maximum(joined, joined.T)
    np.fill_diagonal(joined, 0)
    # The small leak gives separate pieces a huge resistance between them, and not an infinite one.
    inverse = np.linalg.inv(np.diag(joined.sum(axis=1) + 1e-6) - joined)
    inverse -= inverse.mean()

    def between(matrix: Floats) -> Floats:
        return np.add.outer(matrix.diagonal(), matrix.diagonal()) - 2 * matrix

    gains = between(inverse @ inverse) / (1 + between(inverse))  # by Sherman and Morrison's formula
    gains[np.tril(np.ones_like(joined)) + joined > 0] = 0
    if gains.max() <= 0:
        return None
    pair = np.argwhere(gains >= (1 - 1e-6) * gains.max())[-1].tolist()
    near, far = sorted(pair, key=steps_to(graph, listener).__getitem__)
    return far, near
