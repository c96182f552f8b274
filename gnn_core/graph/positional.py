"""Encodings that tell a node where it is: random walks, the Laplacian's eigenvectors, and chance.

Each is rounded, because refinement takes inputs as exact, and nodes that are alike must stay so.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from gnn_core.errors import InputError
from gnn_core.graph.columns import Floats
from gnn_core.graph.neighbours import Neighbours

MAX_NODES = 3000  # the first two work on nodes × nodes numbers
DIGITS = 9


def _adjacency(neighbours: Neighbours) -> csr_array:
    size = neighbours.num_nodes
    if size > MAX_NODES:
        raise InputError(
            f"Random walks and eigenvectors are input for up to {MAX_NODES:,} nodes. "
            "Choose other input features."
        )
    ends = neighbours.senders, neighbours.receivers
    return csr_array((np.ones(len(neighbours.senders)), ends), shape=(size, size))


def return_chances(neighbours: Neighbours, longest: int) -> Floats:
    """[nodes, longest]: that a random walk is back after 1, 2, … steps   (Dwivedi et al. 2022)"""
    a = _adjacency(neighbours)
    step = csr_array(a / a.sum(axis=1).clip(min=1)[:, None])
    walks, chances = step.toarray(), []
    for length in range(1, longest + 1):
        chances.append(walks.diagonal().copy())
        walks = step @ walks if length < longest else walks
    # A chance such as 1/1024 lies on the very edge between two roundings, so noise must go first.
    return np.column_stack(chances).round(DIGITS + 4).round(DIGITS)


def laplacian_eigenvectors(neighbours: Neighbours, count: int) -> Floats:
    """[nodes, count]: those of I − D^−½ A D^−½ after the first   (Dwivedi et al. 2020)

    Arrows count both ways. A graph with too few gets zeros. Each sign is arbitrary, and so is the
    choice among vectors that share an eigenvalue.
    """
    a = _adjacency(neighbours).toarray()
    a, result = np.maximum(a, a.T), np.zeros((len(a), count))
    np.fill_diagonal(a, 0)
    if (found := min(count, len(a) - 1)) > 0:
        scale = a.sum(axis=1).clip(min=1) ** -0.5
        _, vectors = eigh(np.eye(len(a)) - scale[:, None] * a * scale, subset_by_index=(1, found))
        vectors = vectors.round(DIGITS)
        # Its largest entry is made positive, so that a small edit does not flip a vector.
        signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(found)])
        result[:, :found] = vectors * signs + 0.0
    return result


def random_numbers(num_nodes: int, count: int) -> Floats:
    """[nodes, count], from 0 to 1   (Sato et al. 2021)

    They go by a node's place in the list, so an edit to the edges leaves them as they were.
    """
    return np.random.default_rng(0).random((num_nodes, count)).round(3)
