"""A graph under construction. Every reader fills drafts, and `assemble` does the rest."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from gnn_core.errors import InputError
from gnn_core.formats.edge_roles import merged_graph, name_edge_columns
from gnn_core.formats.escapes import split_types
from gnn_core.formats.limits import check_limit
from gnn_core.formats.numbers import parse_column
from gnn_core.formats.reading import Reading, TableChoices
from gnn_core.formats.roles import assign_roles
from gnn_core.formats.text import listed, quoted
from gnn_core.graph import Graph, check_size
from gnn_core.graph.columns import Column
from gnn_core.words import plural


@dataclass
class Attributes:
    """Values for nodes or edges as text, kept sparse until their total is known to fit."""

    sparse: dict[str, dict[int, str]] = field(default_factory=dict)
    dense: dict[str, Sequence[str]] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    categories: set[str] = field(default_factory=set)  # stay text even if they look like numbers
    fixed: set[str] = field(default_factory=set)  # keep their names, whatever these suggest
    marked: tuple[str, ...] | None = None  # by our own export: the edge input, or the split

    def add(self, name: str, row: int, text: str) -> None:
        if name not in self.sparse:
            check_limit("columns", len(self.sparse) + 1)
            self.sparse[name] = {}
        self.sparse[name][row] = text

    def take_mark(self, text: str, mark: str) -> bool:
        try:
            names = json.loads(text.removeprefix(mark)) if text.startswith(mark + "[") else None
        except (ValueError, RecursionError):
            return False
        if names is not None:
            self.marked = tuple(map(str, names))
        return names is not None

    def add_table(self, table: Mapping[str, Sequence[str]], mark: str) -> None:
        """Columns by their headers, which may declare a type, as in "zip:text"."""
        table = {
            h: texts for h, texts in table.items() if any(texts) or not self.take_mark(h, mark)
        }
        for (name, kind), texts in zip(split_types(list(table)), table.values(), strict=True):
            self.dense[name] = texts
            if kind:
                self.fixed.add(name)
            if kind == "text":
                self.categories.add(name)

    def cost(self, rows: int) -> int:
        """In table cells. Even a short column has the overhead of about twenty."""
        return len({*self.sparse, *self.dense, *self.defaults}) * max(rows, 20)

    def columns(self, rows: int) -> dict[str, Column]:
        table = dict(self.dense)
        for name in {**self.sparse, **self.defaults}:
            given, default = self.sparse.get(name, {}), self.defaults.get(name, "")
            table[name] = [given.get(row, default) for row in range(rows)]
        return {
            name: np.array(texts, object) if name in self.categories else parse_column(name, texts)
            for name, texts in table.items()
            if any(texts)
        }


@dataclass
class Draft:
    directed: bool = False  # for the edges that do not say
    title: str = ""
    multigraph: bool = False  # the file says that parallel edges are meant
    missing_weight: float = np.nan  # what the format gives an edge without one
    name_columns: tuple[str, ...] = ("name", "label")  # where to look for display names
    notes: list[str] = field(default_factory=list)
    indices: dict[str, int] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)
    ends: list[int] = field(default_factory=list)
    directions: list[bool | None] = field(default_factory=list)
    positions: dict[int, tuple[float, float]] = field(default_factory=dict)
    node_values: Attributes = field(default_factory=Attributes)
    edge_values: Attributes = field(default_factory=Attributes)

    def index(self, name: str) -> int:
        if name not in self.indices:
            check_size(nodes=len(self.indices) + 1)
            self.indices[name] = len(self.indices)
        return self.indices[name]

    def add_node(self, name: str) -> int:
        if not name:
            raise InputError("A node has no id.")
        if name in self.declared:
            raise InputError(f"Two nodes have the id {quoted(name)}.")
        self.declared.add(name)
        return self.index(name)

    def add_edge(self, source: str, target: str, directed: bool | None = None) -> int:
        if not (source and target):
            raise InputError("An edge lacks a source or a target.")
        self.ends += self.index(source), self.index(target)
        self.directions.append(directed)
        return len(self.directions) - 1

    def set_position(self, index: int, x: str, y: str, width: str = "0", height: str = "0") -> None:
        """Put a node at the centre of the box with this top left corner."""
        try:
            self.positions[index] = float(x) + float(width) / 2, float(y) + float(height) / 2
        except ValueError:
            raise InputError(f"A node's position, {listed([x, y])}, is not two numbers.") from None


def assemble(
    drafts: list[Draft], format: str, choices: TableChoices, notes: Sequence[str] = ()
) -> Reading:
    """The limits and the rules of every format. `notes` are about the whole file."""
    if not drafts:
        raise InputError(f"The {format} file holds no graph.")
    edges_listed = sum(len(draft.directions) for draft in drafts)
    check_size(sum(len(draft.indices) for draft in drafts), edges_listed)
    cells = 0
    for draft in drafts:
        cells += draft.node_values.cost(len(draft.indices))
        cells += draft.edge_values.cost(len(draft.directions))
        check_limit("table cells", cells)
    graphs, names = zip(*(_build(draft, choices) for draft in drafts), strict=True)
    check_size(edges=sum(graph.num_edges for graph in graphs))
    notes = list(dict.fromkeys(chain(notes, *(draft.notes for draft in drafts))))
    directed = any(graph.directed for graph in graphs)
    decided = TableChoices(directed=directed, names=names[0] if len(set(names)) == 1 else None)
    return Reading(list(graphs), format, notes, edges_listed, choices=decided)


def _build(draft: Draft, choices: TableChoices) -> tuple[Graph, str | None]:
    """The graph, and the column that names its nodes."""
    notes, nodes, directed = draft.notes, len(draft.indices), choices.directed
    edges = np.array(draft.ends, dtype=np.int64).reshape(-1, 2)
    values = draft.edge_values
    edge_columns = name_edge_columns(values.columns(len(edges)), values.fixed, draft.missing_weight)
    arrows = np.array([draft.directed if d is None else d for d in draft.directions], dtype=bool)
    if directed is None:
        directed = bool(arrows.any()) if len(edges) else draft.directed

    if directed and arrows.any() and not arrows.all():
        notes.append(
            f"The file mixes directed and undirected edges: {plural((~arrows).sum(), 'edge')} "
            "without a direction now run both ways."
        )
        back = np.flatnonzero(~arrows & (edges[:, 0] != edges[:, 1]))
    else:
        back = np.empty(0, np.int64)
    if draft.declared and (unknown := [n for n in draft.indices if n not in draft.declared]):
        notes.append(f"Added nodes that only edges mention: {listed(unknown)}.")

    positions = [draft.positions.get(index, (np.nan, np.nan)) for index in range(nodes)]
    # Copies, as the names lie scattered among the file's cells and would pin all of that memory.
    names = tuple(f"{name} "[:-1] for name in draft.indices)
    graph = merged_graph(
        names,
        np.concatenate([edges, edges[back, ::-1]]),
        directed,
        {name: np.concatenate([c, c[back]]) for name, c in edge_columns.items()},
        notes,
        multigraph=draft.multigraph,
        inputs=values.marked,
        wanted=choices.edge_features or (),
        columns=draft.node_values.columns(nodes),
        positions=np.array(positions) if draft.positions else None,
        title=draft.title,
    )
    fixed, split = draft.node_values.fixed, draft.node_values.marked
    return assign_roles(
        graph, list(graph.columns), draft.name_columns, fixed, split, choices, notes
    )
