"""Edits as pure functions: a graph goes in and a new graph comes out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from gnn_core.errors import InputError
from gnn_core.graph.columns import Column, cell_text, cells, is_numeric, is_present, make_column
from gnn_core.graph.edge_text import EdgeValue, typed_columns, typed_values
from gnn_core.graph.edge_values import TYPE, WEIGHT
from gnn_core.graph.features import COLOUR_COLUMN, PAINTS, UNPAINTED, painted
from gnn_core.graph.graph import Graph, edge_codes
from gnn_core.graph.molecules import ELEMENT, are_bonds, atom_named, atoms_of

Point = tuple[float, float]

TWO_WAY, BACK = "two-way", " (back)"  # edge columns of an undirected graph that had arrows


def next_number(graph: Graph) -> int:
    """The number that names the next new node. No later number is taken either."""
    numbers = (int(name) for name in graph.names if name.isdecimal() and len(name) < 16)
    return max(numbers, default=0) + 1


def add_nodes(graph: Graph, names: Sequence[str]) -> Graph:
    """New nodes have 0 for numeric features, so that the network still runs."""
    columns = {
        name: _extended(column, len(names), 0.0 if name in graph.feature_columns else np.nan)
        for name, column in graph.columns.items()
    }
    if atoms := atoms_of(graph):
        columns[ELEMENT] = make_column([*atoms, *map(atom_named, names)])
    positions = graph.positions
    if positions is not None:
        positions = np.vstack([positions, np.full((len(names), 2), np.nan)])
    return replace(graph, names=(*graph.names, *names), columns=columns, positions=positions)


def _extended(column: Column, count: int, number: float = np.nan, text: str = "") -> Column:
    blank = number if is_numeric(column) else text
    return np.concatenate([column, np.full(count, blank, dtype=column.dtype)])


def connect(graph: Graph, pairs: Iterable[tuple[str, str]]) -> Graph:
    new = np.array([(graph.index(u), graph.index(v)) for u, v in pairs], np.int64).reshape(-1, 2)
    table = {
        name: _extended(column, len(new), text=_plain_type(column))
        for name, column in graph.edge_columns.items()
    }
    return replace(graph, edges=np.vstack([graph.edges, new]), edge_columns=table)


def _plain_type(column: Column) -> str:
    """The type of an edge that is given none. Among bonds, a plain line is a single one."""
    return "single" if are_bonds(column) else ""


def set_edge_values(graph: Graph, values: Mapping[tuple[str, str], EdgeValue]) -> Graph:
    """Give edges values in place of those that typing shows, and make them input.

    Values that are switched off were not on show, so leaving one out does not erase it. Leaving
    out every weight, or every type, only switches them off.
    """
    if not values:
        return graph
    rows = _edge_indices(graph, list(values))
    table, inputs = dict(graph.edge_columns), list(graph.edge_features)
    parts = zip(*values.values(), strict=True)
    for usual, shown, given in zip((WEIGHT, TYPE), typed_columns(graph), parts, strict=True):
        present = {row: value for row, value in zip(rows, given, strict=True) if value is not None}
        if not (shown or present):
            continue
        name = shown or _column_for(table, usual, set(present.values()))
        blank = (
            np.full(graph.num_edges, np.nan)
            if usual == WEIGHT
            else np.full(graph.num_edges, "", object)
        )
        column = table.get(name, blank).copy()
        if shown:
            column[rows] = np.nan if usual == WEIGHT else _plain_type(column)
        column[list(present)] = list(present.values())
        if (present or len(rows) < graph.num_edges) and is_present(column).any():
            table[name] = column
            inputs += [] if shown else [name]
        else:
            inputs.remove(name)
    return replace(graph, edge_columns=table, edge_features=tuple(inputs))


def _column_for(table: Mapping[str, Column], usual: str, values: set[float | str]) -> str:
    """Where typed values go: among others of their kind, such as bonds, or under the usual name."""
    numeric = usual == WEIGHT
    fitting = [name for name in own_columns(table) if is_numeric(table[name]) == numeric]
    alike = (name for name in fitting if not numeric and values.intersection(table[name].tolist()))
    free = (name for n in count() if (name := usual + "′" * n) in fitting or name not in table)
    return next(alike, None) or next(free)


def own_columns(table: Mapping[str, Column]) -> list[str]:
    """The edge columns, but for those in which an undirected graph remembers its arrows."""
    return [n for n in table if not (TWO_WAY in table and (n == TWO_WAY or n.endswith(BACK)))]


def _edge_indices(graph: Graph, pairs: Sequence[tuple[str, str]]) -> list[int]:
    indices = {pair: index for index, pair in enumerate(graph.named_edges())}
    if not graph.directed:
        indices |= {(v, u): index for (u, v), index in indices.items()}
    for u, v in pairs:
        if (u, v) not in indices:
            raise InputError(f"There is no edge from “{u}” to “{v}”.")
    return [indices[pair] for pair in pairs]


def move(graph: Graph, indices: Mapping[str, Point]) -> Graph:
    positions = np.full((graph.num_nodes, 2), np.nan)
    if graph.positions is not None:
        positions[:] = graph.positions
    for name, point in indices.items():
        positions[graph.index(name)] = point
    return graph.with_positions(positions)


def remove_nodes(graph: Graph, names: Iterable[str]) -> Graph:
    gone = [graph.index(name) for name in names]
    return graph.subgraph(np.delete(np.arange(graph.num_nodes), gone))


def remove_edge(graph: Graph, u: str, v: str) -> Graph:
    return graph.keep_edges(~_among(graph, [(u, v)]))


def _among(graph: Graph, pairs: Sequence[tuple[str, str]]) -> Column:
    ends = np.array([(graph.index(u), graph.index(v)) for u, v in pairs], np.int64).reshape(-1, 2)
    ours, theirs = (edge_codes(e, graph.num_nodes, graph.directed) for e in (graph.edges, ends))
    return np.isin(ours, theirs)


def paint(graph: Graph, names: Iterable[str], colour: str, column: str = COLOUR_COLUMN) -> Graph:
    """Paint nodes. Painting the feature colour also makes colours the network's input."""
    values = painted(graph, column)
    values[[graph.index(name) for name in names]] = colour
    values[values == UNPAINTED] = ""
    graph = replace(graph, columns={**graph.columns, column: values})
    return replace(graph, features="colours") if column == COLOUR_COLUMN else graph


def class_numbers(classes: Iterable[str], held: Mapping[str, int] | None = None) -> dict[str, int]:
    """A number for each class. The first few stand for the paints, in order.

    A class that is named after a paint gets that one, and any other keeps the number that it held.

    >>> class_numbers(["officer", "red", "instructor"], held={"officer": 1})
    {'red': 0, 'officer': 1, 'instructor': 2}
    """
    names, held = set(classes) - {""}, held or {}
    wishes = [(paint, n) for n, paint in enumerate(PAINTS[1:])] + [*held.items()]
    numbers: dict[str, int] = {}
    taken: set[int] = set()
    for name, number in wishes:
        if name in names and name not in numbers and number not in taken:
            numbers[name] = number
            taken.add(number)
    free = (number for number in count() if number not in taken)
    return numbers | dict(zip(sorted(names - set(numbers)), free, strict=False))


def paint_labels(
    graph: Graph, names: Iterable[str], colour: str, held: Mapping[str, int] | None = None
) -> Graph:
    """Give nodes the label that this paint stands for. Grey takes their label away."""
    column = graph.label_column or next(
        f"label{'′' * n}" for n in count() if f"label{'′' * n}" not in graph.columns
    )
    labels = (
        [cell_text(value) for value in cells(graph.columns[column])]
        if graph.label_column
        else [""] * graph.num_nodes
    )
    by_number = {number: name for name, number in class_numbers(labels, held).items()}
    label = by_number.get(PAINTS.index(colour) - 1, colour)
    for name in names:
        labels[graph.index(name)] = "" if colour == UNPAINTED else label
    return replace(
        graph, columns={**graph.columns, column: make_column(labels)}, label_column=column
    )


def redraw(graph: Graph, drawing: Graph) -> Graph:
    """The nodes, edges and edge values of `drawing`, with all else that `graph` had for them."""
    graph = remove_nodes(graph, [name for name in graph.names if name not in drawing.indices])
    graph = add_nodes(graph, [name for name in drawing.names if name not in graph.indices])
    graph, pairs = set_directed(graph, drawing.directed), drawing.named_edges()
    graph = connect(graph.keep_edges(_among(graph, pairs)), pairs)
    return set_edge_values(graph, dict(zip(pairs, typed_values(drawing), strict=True)))


def rename(graph: Graph, new_names: Mapping[str, str]) -> Graph:
    return replace(graph, names=tuple(new_names.get(name, name) for name in graph.names))


def set_cells(graph: Graph, column: str, values: Mapping[str, float | str | None]) -> Graph:
    """Change some nodes' values in one column, which is added if it is new."""
    old = graph.columns.get(column, np.full(graph.num_nodes, np.nan))
    new = cells(old)
    for name, value in values.items():
        new[graph.index(name)] = None if value == "" else value
    # A category column stays one, even when emptied or given only numbers.
    result = make_column(new) if is_numeric(old) else np.array([*map(cell_text, new)], dtype=object)
    return replace(graph, columns={**graph.columns, column: result})


def add_column(graph: Graph, name: str, numeric: bool) -> Graph:
    if not name or name in graph.columns:
        raise InputError("Give the new column a name that no other column has.")
    blank = np.zeros(graph.num_nodes) if numeric else np.full(graph.num_nodes, "", dtype=object)
    return replace(graph, columns={**graph.columns, name: blank})


def remove_column(graph: Graph, name: str) -> Graph:
    return replace(
        graph,
        columns={key: column for key, column in graph.columns.items() if key != name},
        feature_columns=tuple(key for key in graph.feature_columns if key != name),
        label_column=None if graph.label_column == name else graph.label_column,
        split_column=None if graph.split_column == name else graph.split_column,
    )


def set_directed(graph: Graph, directed: bool) -> Graph:
    """Two opposite arrows become one edge that remembers the second, so that both can come back.

    >>> pair = Graph.from_edges(["ab", "ba"], directed=True, edge_columns={"weight": [1, 2]})
    >>> set_directed(set_directed(pair, False), True) == pair
    True
    """
    table = dict(graph.edge_columns)
    if directed and TWO_WAY in table:
        both, own = table[TWO_WAY] == 1, own_columns(table)
        table = {n: np.concatenate([table[n], table.get(n + BACK, table[n])[both]]) for n in own}
        edges = np.vstack([graph.edges, graph.edges[both, ::-1]])
        inputs = tuple(name for name in graph.edge_features if name in own)
        return replace(graph, directed=True, edges=edges, edge_columns=table, edge_features=inputs)
    if graph.directed and not directed:
        indices = {(u, v): index for index, (u, v) in enumerate(graph.edges.tolist()) if u != v}
        reverse = np.array([indices.get((v, u), -1) for u, v in graph.edges.tolist()], np.int64)
        if (reverse >= 0).any():
            table |= {name + BACK: _extended(values, 1)[reverse] for name, values in table.items()}
            table[TWO_WAY] = np.where(reverse >= 0, 1, np.nan)
    return replace(graph, directed=directed, edge_columns=table)
