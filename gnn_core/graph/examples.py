"""Named graphs, pairs worth comparing, and generators."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import networkx as nx
import numpy as np

from gnn_core.errors import check_choice
from gnn_core.graph.columns import Column, cells, make_column
from gnn_core.graph.edge_values import TYPE
from gnn_core.graph.features import COLOUR_COLUMN, PAINTS
from gnn_core.graph.graph import Graph
from gnn_core.graph.homophily import mixed_groups
from gnn_core.graph.layout import SPACING, laid_out
from gnn_core.graph.molecules import BOND, ELEMENT
from gnn_core.graph.typed import read_typed

_PAINT_BY_LETTER = {paint[0]: paint for paint in PAINTS[1:]} | {".": ""}
_ELEMENT_PAINTS = {"C": ".", "O": "r", "N": "b"}


def sketch(edges: str, title: str = "", colours: str = "") -> Graph:
    """A graph from typed edges, with nodes in numeric order. `colours` has a letter a node."""
    typed = read_typed(edges)
    order = sorted(typed.names, key=lambda name: (len(name), name))
    graph = replace(typed.subgraph([typed.index(name) for name in order]), title=title)
    if colours:
        column = make_column(_PAINT_BY_LETTER[letter] for letter in colours)
        graph = replace(graph, columns={COLOUR_COLUMN: column}, features="colours")
    return graph


def numbered(source: nx.Graph, title: str) -> Graph:
    """Only the shape of a networkx graph, with nodes named 1, 2, 3, …"""
    names = {node: index + 1 for index, node in enumerate(source)}
    pairs = [(names[u], names[v]) for u, v in source.edges]
    return Graph.from_edges(pairs, names.values(), title=title)


def five_nodes() -> Graph:
    positions = np.array([(-130, -65), (-130, 65), (140, 60), (90, -50), (-20, 0)])
    return sketch("1-2 1-5 2-5 4-5 3-4", "Five nodes").with_positions(positions)


def square_with_tail() -> Graph:
    """It has the five-node graph's degrees, so it takes two rounds to tell them apart."""
    positions = np.array([(-140, 0), (-75, -65), (-10, 0), (-75, 65), (90, 0)])
    return sketch("1-2-3-4-1 3-5", "Square with a tail").with_positions(positions)


def skip_link_circle(size: int, skip: int) -> Graph:
    """A ring in which each node also links to the one `skip` along (Murphy et al. 2019)."""
    return _on_ring(numbered(nx.circulant_graph(size, [1, skip]), f"Skip {skip}"))


def _torus(title: str, steps: Sequence[tuple[int, int]]) -> Graph:
    """A 4 × 4 board that wraps round, with these steps between its squares."""
    squares = [(x, y) for x in range(4) for y in range(4)]
    source = nx.empty_graph(squares)
    source.add_edges_from(
        ((x, y), ((x + a) % 4, (y + b) % 4)) for x, y in squares for a, b in steps
    )
    return _on_ring(numbered(source, title))


def _on_ring(graph: Graph) -> Graph:
    turns = 2 * np.pi * np.arange(graph.num_nodes) / graph.num_nodes
    radius = 0.7 * SPACING * graph.num_nodes / (2 * np.pi)
    return graph.with_positions((radius * np.column_stack([np.sin(turns), -np.cos(turns)])).round())


def karate_club() -> Graph:
    """Zachary's karate club (1977), labelled with the side that each member took."""
    return replace(Graph.from_networkx(nx.karate_club_graph(), labels="club"), title="Karate club")


def les_miserables() -> Graph:
    """Characters who appear together in the novel (Knuth 1993)."""
    return replace(Graph.from_networkx(nx.les_miserables_graph()), title="Les Misérables")


def weighted_stars() -> Graph:
    """The weights at a and at d have one sum, which is all that a weighted sum sees of them."""
    positions = np.array([(-55, 0), (-135, -70), (-135, 70), (55, 0), (135, -70), (135, 70)])
    return sketch("a-b:1 a-c:3 a-d:5 d-e:2 d-f:2", "Weighted edges").with_positions(positions)


def barbell() -> Graph:
    """Two cliques, and a path that is the only way from one to the other."""
    turns = 2 * np.pi * np.array([2, 3, 1, 4, 0]) / 5
    bell = np.column_stack([62 * np.cos(turns) - 150, 95 * np.sin(turns)])
    positions = np.vstack([bell, [(-29, 0), (29, 0)], -bell[::-1]])
    return numbered(nx.barbell_graph(5, 2), "Barbell").with_positions(positions.round())


def _molecule(title: str, elements: str, bonds: str) -> Graph:
    """Heavy atoms, named C1, O2, … Their elements and bonds are the input."""
    graph = sketch(bonds, title)
    types = graph.edge_columns.get(TYPE, [""] * graph.num_edges)
    return (
        Graph(
            tuple(f"{element}{name}" for element, name in zip(elements, graph.names, strict=True)),
            graph.edges,
            columns={ELEMENT: make_column(elements)},
            title=title,
        )
        .with_feature_columns(ELEMENT)
        .with_edge_values(**{BOND: [t or "single" for t in types]})
    )


def _painted_molecule(title: str, elements: str, bonds: str) -> Graph:
    """Its only input is paint: carbon is grey, oxygen red and nitrogen blue."""
    graph = _molecule(title, elements, bonds).with_edge_features(None)
    paints = make_column(_PAINT_BY_LETTER[_ELEMENT_PAINTS[element]] for element in elements)
    columns = {COLOUR_COLUMN: paints, **graph.columns}
    return replace(graph, columns=columns, features="colours", feature_columns=())


_BENZENE = " ".join(f"{atom}-{atom % 6 + 1}:aromatic" for atom in range(1, 7))

GRAPHS: dict[str, Callable[[], Graph]] = {
    "five": five_nodes,
    "tailed-square": square_with_tail,
    "karate": karate_club,
    "lesmis": les_miserables,
    "edge": lambda: sketch("1-2", "Red-blue edge", "rb"),
    "frucht": lambda: numbered(nx.frucht_graph(), "Frucht graph"),
    "weighted": weighted_stars,
    "barbell": barbell,
    "caffeine": lambda: _painted_molecule(
        "Caffeine",
        "NCNCCCNCNOOCCC",
        "1-2-3-4 4-5:double 5-6-1 5-7-8 8-9:double 9-4 2-10:double 6-11:double 1-12 3-13 7-14",
    ),
    "aspirin": lambda: _painted_molecule(
        "Aspirin", "CCCCCCCOOOCOC", f"{_BENZENE} 1-7 7-8:double 7-9 2-10-11 11-12:double 11-13"
    ),
    "paracetamol": lambda: _painted_molecule(
        "Paracetamol", "CCCCCCONCOC", f"{_BENZENE} 1-7 4-8-9 9-10:double 9-11"
    ),
}

PAIRS: dict[str, Callable[[], tuple[Graph, Graph]]] = {
    "c4-k4": lambda: (sketch("1-2-3-4-1", "C4"), sketch("1-2-3-4-1-3 2-4", "K4")),
    "path-star": lambda: (
        sketch("1-2-3-4", "P4").with_positions(np.array([(0, 0), (45, 70), (90, 0), (135, 70)])),
        sketch("1-2 1-3 1-4", "3-star"),
    ),
    "proportions": lambda: (
        sketch("2-1-3", "One of each", ".rb"),
        sketch("2-1-3 4-1-5", "Two of each", ".rbrb"),
    ),
    "c6-triangles": lambda: (
        sketch("1-2-3-4-5-6-1", "C6"),
        sketch("1-2-3-1 4-5-6-4", "Two triangles"),
    ),
    "ladder-bridge": lambda: (
        sketch("1-2-3-6-5-4-1 2-5", "Ladder"),
        sketch("3-1-2-3-4-5-6-4", "Bridged triangles"),
    ),
    "decalin": lambda: (
        sketch("1-2-3-4-5-6-1-7-8-9-10-6", "Decalin"),
        sketch("1-2-3-4-5-1-6-7-8-9-10-6", "Bicyclopentyl"),
    ),
    "benzene": lambda: (
        _molecule("Benzene", "CCCCCC", _BENZENE),
        _molecule("Cyclohexane", "CCCCCC", "1-2-3-4-5-6-1"),
    ),
    "skip-links": lambda: (skip_link_circle(11, 2), skip_link_circle(11, 3)),
    "rook-shrikhande": lambda: (
        _torus("Rook’s graph", [(0, 1), (0, 2), (1, 0), (2, 0)]),
        _torus("Shrikhande", [(0, 1), (1, 0), (1, 1)]),
    ),
    "kernel": lambda: (
        sketch("0-1 0-2 0-3 1-3 2-3 2-4 2-5", "Kernel example A"),
        sketch("0-1 0-2 1-2 1-3 2-3 2-4 3-5", "Kernel example B"),
    ),
}


@cache
def example(key: str) -> Graph:
    """
    >>> example("karate")
    Graph('Karate club', 34 nodes, 78 edges, undirected)
    """
    check_choice("example", key, GRAPHS)
    return laid_out(GRAPHS[key]())


@cache
def example_pair(key: str) -> tuple[Graph, Graph]:
    check_choice("pair", key, PAIRS)
    first, second = PAIRS[key]()
    return laid_out(first), laid_out(second)


def side_by_side(graphs: Sequence[Graph]) -> Graph:
    """Drawn graphs as the pieces of one, renumbered, with their values."""
    edges, positions, count, left = [], [], 0, 0.0
    for graph in graphs:
        points = laid_out(graph).positions
        assert points is not None
        edges.append(graph.edges + count)
        positions.append(points - (points[:, 0].min() - left, points[:, 1].mean()))
        count, left = count + graph.num_nodes, positions[-1][:, 0].max() + SPACING
    return Graph(
        tuple(str(index + 1) for index in range(count)),
        np.vstack(edges),
        columns=_stacked([(graph.columns, graph.num_nodes) for graph in graphs]),
        edge_columns=_stacked([(graph.edge_columns, graph.num_edges) for graph in graphs]),
        features=graphs[0].features,
        feature_columns=graphs[0].feature_columns,
        edge_features=tuple(dict.fromkeys(n for graph in graphs for n in graph.edge_features)),
        derived=graphs[0].derived,
        positions=np.vstack(positions).round(),
        title=" and ".join(graph.title for graph in graphs),
    )


def _stacked(tables: Sequence[tuple[Mapping[str, Column], int]]) -> dict[str, Column]:
    """Tables, each with its number of rows, one under another."""
    return {
        name: make_column(
            cell
            for table, rows in tables
            for cell in (cells(table[name]) if name in table else [None] * rows)
        )
        for name in dict.fromkeys(name for table, _ in tables for name in table)
    }


def cycle(size: int, seed: int = 0) -> Graph:
    return numbered(nx.cycle_graph(size), "Cycle")


def grid(size: int, seed: int = 0) -> Graph:
    """The grid nearest to a square with about `size` nodes."""
    rows = max(int(size**0.5), 1)
    source = nx.grid_2d_graph(rows, round(size / rows))
    return numbered(source, "Grid").with_positions(SPACING * np.array(list(source))[:, ::-1])


def tree(size: int, seed: int = 0) -> Graph:
    return numbered(nx.full_rary_tree(2, size), "Tree")


def communities(size: int, seed: int = 0, groups: int = 3, homophily: float | None = None) -> Graph:
    """Planted groups, dense inside and sparse between, labelled with their group.

    With a `homophily`, that share of the edges is inside a group, and each node's input is a noisy
    hint of its group. Only the edges depend on the share.
    """
    if homophily is not None:
        return mixed_groups(size, groups, homophily, seed)
    sizes = [len(part) for part in np.array_split(np.arange(size), groups)]
    inside = min(0.8, 10 / max(sizes))
    source = nx.random_partition_graph(sizes, inside, min(0.6 / size, 0.05), seed=seed)
    labels = make_column(f"group {group + 1}" for _, group in source.nodes(data="block"))
    return replace(numbered(source, "Communities"), columns={"group": labels}, label_column="group")


def random_graph(size: int, seed: int = 0) -> Graph:
    return numbered(nx.gnm_random_graph(size, size * 3 // 2, seed=seed), "Random")


class Generator(NamedTuple):
    make: Callable[[int, int], Graph]  # from a size and a seed
    size: int  # one that looks good small


GENERATORS = {
    "cycle": Generator(cycle, 8),
    "grid": Generator(grid, 12),
    "tree": Generator(tree, 15),
    "communities": Generator(communities, 21),
    "random": Generator(random_graph, 14),
}
