"""Homophily: the share of the edges that join two nodes of one class. And graphs that have any."""

import numpy as np

from gnn_core.errors import InputError, check_whole
from gnn_core.graph.columns import Column, make_column
from gnn_core.graph.graph import Graph

EDGES_PER_NODE = 3
HINT_NOISE = 0.7  # its standard deviation, beside a 1 for the node's own group and 0 for the others
TRIES = 20  # to find a node a partner that it does not have yet


def homophily(graph: Graph, classes: Column) -> float:
    """Of a graph that has edges.

    >>> homophily(Graph.from_edges(["ab", "bc"]), make_column("xxy"))
    0.5
    """
    return float(np.mean(classes[graph.edges[:, 0]] == classes[graph.edges[:, 1]]))


def mixed_groups(size: int, groups: int, share: float, seed: int) -> Graph:
    """Each edge has one fixed end, and two to choose from: one in that group, and one outside it.

    So as the share rises, edges swing inwards one by one, and nothing else changes.
    """
    check_whole("number of groups", groups, least=2)
    if not 0 <= share <= 1:
        raise InputError("Homophily is a share, from 0 to 1.")
    chance = np.random.default_rng(seed)
    group = np.arange(size) * groups // size
    taken = {frozenset([node]) for node in range(size)}

    def partner(node: int, among: np.ndarray) -> int | None:
        drawn = chance.choice(among, TRIES).tolist() if len(among) else []
        return next((other for other in drawn if frozenset([node, other]) not in taken), None)

    sides = [(np.flatnonzero(group == g), np.flatnonzero(group != g)) for g in range(groups)]
    choices = []
    for node in (chance.permutation(size * EDGES_PER_NODE) % size).tolist():
        inside, outside = (partner(node, among) for among in sides[group[node]])
        if inside is not None and outside is not None:
            taken |= {frozenset([node, inside]), frozenset([node, outside])}
            choices.append((node, inside, outside))
    inner = round(share * len(choices))
    edges = [(u, v if index < inner else w) for index, (u, v, w) in enumerate(choices)]

    hints = (np.eye(groups)[group] + chance.normal(0, HINT_NOISE, (size, groups))).round(2)
    inputs = {f"hint {g + 1}": column for g, column in enumerate(hints.T)}
    return Graph(
        tuple(str(node + 1) for node in range(size)),
        np.array(edges, np.int64).reshape(-1, 2),
        columns={"group": make_column(f"group {g + 1}" for g in group), **inputs},
        label_column="group",
        title="Communities",
    ).with_feature_columns(list(inputs))
