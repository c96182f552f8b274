"""A network's input: from a graph's chosen features to numbers, and to exact classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gnn_core.errors import InputError
from gnn_core.graph.columns import MAX_MAGNITUDE, Column, Floats, Indices, cell_text, is_numeric
from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.graph.graph import Graph

COLOUR_COLUMN = "colour"
UNPAINTED = "grey"
PAINTS = (UNPAINTED, "red", "blue", "green", "yellow", "purple")

MAX_INPUT_CELLS = 8_000_000


def painted(graph: Graph, column: str = COLOUR_COLUMN) -> Column:
    """Each node's paint, by name."""
    values = graph.columns[column].tolist() if column in graph.columns else [""] * graph.num_nodes
    return np.array([cell_text(value) or UNPAINTED for value in values], dtype=object)


def input_columns(graph: Graph) -> dict[str, Column]:
    """The features that the graph has chosen, and then those derived from its edges."""
    columns = _chosen_columns(graph)
    for name, column in graph.derived_columns.items():
        while name in columns:  # the table may have a column of that name
            name += "′"
        columns[name] = column
    return columns


def _chosen_columns(graph: Graph) -> dict[str, Column]:
    """Without any, every node starts at 1."""
    if graph.features == "colours":
        return {COLOUR_COLUMN: painted(graph)}
    if graph.features == "degree":
        return {"degree": graph.neighbours.degrees.astype(np.float64)}
    if graph.features == "identity":
        return {"node": np.array(graph.names, dtype=object)}
    if graph.features == "columns" and graph.feature_columns:
        return {name: _usable(graph, name) for name in graph.feature_columns}
    return {"constant": np.ones(graph.num_nodes)}


def _usable(graph: Graph, name: str) -> Column:
    column = graph.columns[name]
    if is_numeric(column) and not (usable := np.abs(column) <= MAX_MAGNITUDE).all():
        index = int(usable.argmin())
        fault = "no value" if np.isnan(column[index]) else f"a value past {MAX_MAGNITUDE:g}"
        raise InputError(
            f"Node “{graph.names[index]}” has {fault} for the feature “{name}”. "
            "Correct it in the node table, or choose other features."
        )
    return column


def joint_columns(graphs: Sequence[Graph]) -> dict[str, Column]:
    """The features of several graphs' nodes, one graph after another."""
    tables = [input_columns(graph) for graph in graphs if graph.num_nodes]
    if len(tables) <= 1:
        return tables[0] if tables else {"constant": np.ones(0)}
    first = tables[0]
    # The same names in another order are still the same features.
    rows = [[t[name] for name in (first if t.keys() == first.keys() else t)] for t in tables]
    if len({tuple(map(is_numeric, row)) for row in rows}) > 1:
        kinds = dict.fromkeys(", ".join(list(table)[:5]) for table in tables)
        raise InputError(
            f"The graphs have different kinds of features ({' against '.join(list(kinds)[:2])}). "
            "Give them the same kind."
        )
    return {name: np.concatenate(parts) for name, *parts in zip(first, *rows, strict=True)}


def input_classes(graphs: Sequence[Graph]) -> Indices:
    """An integer for each node, equal exactly where the features are."""
    classes, span = np.zeros(sum(graph.num_nodes for graph in graphs), dtype=np.int64), 1
    for column in joint_columns(graphs).values():
        codes = _codes(column, None if is_numeric(column) else _categories(column))
        if span > 2**40:  # each column is one more digit, until the numbers would overflow
            classes, span = _codes(classes, None), len(classes)
        kinds = int(codes.max(initial=0)) + 1
        classes, span = classes * kinds + codes, span * kinds
    return _codes(classes, None)


def _categories(column: Column) -> tuple[str, ...]:
    present = set(column.tolist())
    paints = [paint for paint in PAINTS if paint in present]
    # Shorter first, so that "2" comes before "10".
    return (*paints, *sorted(present.difference(paints), key=lambda text: (len(text), text)))


def _codes(column: Column, categories: tuple[str, ...] | None) -> Indices:
    if categories is None:
        return np.searchsorted(np.unique(column), column)
    indices = {category: index for index, category in enumerate(categories)}
    return np.array([indices.get(value, -1) for value in column.tolist()], dtype=np.int64)


@dataclass(frozen=True)
class Encoding:
    """How features become a vector: numbers as they are, categories one-hot."""

    categories: dict[str, tuple[str, ...] | None]  # by feature; None for a number
    edges: EdgeEncoding = field(default_factory=EdgeEncoding)

    @classmethod
    def of(cls, graphs: Sequence[Graph]) -> Encoding:
        columns = joint_columns(graphs)
        categories = {n: None if is_numeric(c) else _categories(c) for n, c in columns.items()}
        return cls(categories, EdgeEncoding.of(graphs))

    @property
    def dimensions(self) -> list[str]:
        """What each entry of the vector stands for."""
        return [
            part or "(empty)"
            for name, categories in self.categories.items()
            for part in ([name] if categories is None else categories)
        ]

    @property
    def labels(self) -> list[str]:
        """The same in full, as in "element = N", so that no two are alike."""
        return [
            name if categories is None else f"{name} = {part or '(empty)'}"
            for name, categories in self.categories.items()
            for part in categories or [""] * (categories is None)
        ]

    def encode(self, graphs: Sequence[Graph]) -> Floats:
        """[nodes, dimensions]. A category that the encoding has not seen gives zeros."""
        nodes, width = sum(graph.num_nodes for graph in graphs), len(self.dimensions)
        if nodes * width > MAX_INPUT_CELLS:
            raise InputError(
                f"These features need {nodes:,} × {width:,} numbers; the limit is "
                f"{MAX_INPUT_CELLS:,}. Choose fewer features or a subgraph."
            )
        x, start = np.zeros((nodes, width)), 0
        columns = joint_columns(graphs).values()
        for categories, column in zip(self.categories.values(), columns, strict=False):
            if categories is None:
                x[:, start] = column
            else:
                codes = _codes(column, categories)
                x[np.flatnonzero(codes >= 0), start + codes[codes >= 0]] = 1
            start += 1 if categories is None else len(categories)
        return x
