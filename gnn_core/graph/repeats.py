"""What becomes of the values of edges that are listed more than once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gnn_core.graph.columns import Column, Indices, cells, is_numeric, make_column
from gnn_core.graph.indexing import edge_codes, group_indices


class Merged(NamedTuple):
    edges: Indices  # each once, in order of first appearance
    columns: dict[str, Column]
    counts: Indices  # how many parallel edges each stands for


def merge_repeats(
    edges: Indices,
    num_nodes: int,
    directed: bool,
    columns: Mapping[str, Column],
    weight: str | None,
    may_be_mirrored: bool = True,
    add_all: bool = False,
) -> Merged:
    """Weights add up, as in Gephi, and different texts are joined.

    Other numbers keep the first, or with `add_all` add up too, as any may become the weight.
    An undirected list that has every edge both ways, with equal values, counts each once.

    >>> edges = np.array([[0, 1], [1, 0], [0, 1]])
    >>> merge_repeats(edges, 2, False, {"w": np.array([1.0, 2, 4])}, "w").columns["w"].tolist()
    [7.0]
    >>> merge_repeats(edges[:2], 2, False, {"w": np.array([2.0, 2])}, "w").columns["w"].tolist()
    [2.0]
    """
    codes = edge_codes(edges, num_nodes, directed)
    _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
    if len(firsts) == len(edges):
        return Merged(edges, dict(columns), np.ones(len(edges), dtype=np.int64))
    counted = np.ones(len(edges), dtype=bool)
    if may_be_mirrored and not directed and _is_mirrored(edges, columns):
        counted = edges[:, 0] == edges[firsts[groups], 0]

    def merged(name: str, column: Column) -> Column:
        if not is_numeric(column):
            return _joined(column, groups, firsts)
        if name != weight and not add_all:
            return column[firsts]
        totals = np.bincount(groups, np.where(np.isnan(column), 1, column) * counted)
        # To 15 digits, so that 0.1 + 0.2 is the 0.3 that someone would type.
        repeated = np.bincount(groups, counted) > 1
        totals[repeated] = [float(f"{total:.15g}") for total in totals[repeated]]
        given = np.bincount(groups, ~np.isnan(column)) > 0
        return np.where(given | (name == weight), totals, np.nan)

    order = firsts.argsort()
    table = {name: make_column(merged(name, column)[order]) for name, column in columns.items()}
    return Merged(edges[firsts[order]], table, np.bincount(groups[counted])[order])


def _is_mirrored(edges: Indices, columns: Mapping[str, Column]) -> bool:
    values = [_numbered(column) for column in columns.values()]
    there, back = (np.array([*ends, *values]) for ends in (edges.T, edges.T[::-1]))
    return np.array_equal(there[:, np.lexsort(there)], back[:, np.lexsort(back)])


def _numbered(column: Column) -> Indices:
    """Equal numbers for equal cells, and for missing ones."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(cell, len(numbers)) for cell in cells(column)])


def _joined(column: Column, groups: Indices, firsts: Indices) -> Column:
    result = column[firsts]
    unlike = np.isin(groups, groups[column != result[groups]]).nonzero()[0]
    for members in group_indices(groups[unlike].tolist()):
        rows = unlike[members]
        result[groups[rows[0]]] = " + ".join(sorted(set(column[rows]) - {""}))
    return result
