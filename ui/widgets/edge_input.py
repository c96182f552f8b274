"""The Edge input menu: which of the edges' columns the network gets."""

from collections.abc import Callable, Sequence

import streamlit as st

from gnn_core.experiment import SLOTS
from gnn_core.graph import Graph
from gnn_core.graph.columns import is_numeric, is_present
from gnn_core.graph.edge_values import MAX_EDGE_TYPES
from gnn_core.graph.edits import own_columns
from gnn_core.words import listing, shorten
from ui.widgets.controls import synced
from ui.work.state import Sketch

MOST_LISTED = 20  # columns, each on a line of its own

Columns = tuple[str, ...]


def edge_input_name(columns: Sequence[str]) -> str:
    return listing([shorten(name, 20) for name in columns], 3) or "None"


def usable_columns(graph: Graph) -> Columns:
    """Those with values, but for text that has too many kinds to be a type, such as an id."""
    return tuple(
        name
        for name in own_columns(graph.edge_columns)
        if is_present(column := graph.edge_columns[name]).any()
        and (is_numeric(column) or len(set(column.tolist())) <= MAX_EDGE_TYPES)
    )


def _with_edge_input(graph: Graph, columns: Columns) -> Graph:
    return graph.with_edge_features([name for name in columns if name in graph.edge_columns])


def edge_input_menu(sketch: Sketch, pair: bool) -> None:
    slots = SLOTS if pair else SLOTS[:1]
    graphs = [sketch.graph_in(slot) for slot in slots]

    def change(columns: Columns) -> None:
        sketch.work.commit(**{s: _with_edge_input(sketch.graph_in(s), columns) for s in slots})

    _menu(sketch, "Edge input", graphs, change)


def data_edge_input_menu(sketch: Sketch, graphs: Sequence[Graph]) -> None:
    """In a graph task the menu is about the data set."""

    def change(columns: Columns) -> None:
        if sketch.document.dataset != "collection":  # a built-in set has one column at most
            sketch.choose({"task.edge_input": bool(columns)})
            return
        changed = tuple(_with_edge_input(graph, columns) for graph in sketch.document.collection)
        # The canvas usually holds one of them, and should show what the network gets.
        graph = sketch.graph_in("graph")
        alike = graph.edge_columns.keys() == graphs[0].edge_columns.keys()
        graph = _with_edge_input(graph, columns) if alike else graph
        sketch.work.commit(collection=changed, graph=graph)

    _menu(sketch, "Edge input of the data", graphs[:MOST_LISTED], change)


def _menu(
    sketch: Sketch,
    label: str,
    graphs: Sequence[Graph],
    change: Callable[[Columns], None],
) -> None:
    usable = sketch.cache.remember(
        "edge columns",
        tuple(graph.fingerprint for graph in graphs),
        lambda: tuple(dict.fromkeys(name for graph in graphs for name in usable_columns(graph))),
    )
    now = tuple(dict.fromkeys(name for graph in graphs for name in graph.edge_features))
    lines = [(), *((name,) for name in usable[:MOST_LISTED]), usable, now]
    choices = {repr(sorted(columns)): columns for columns in lines}
    names = {id: edge_input_name(columns) for id, columns in choices.items()}
    if len(usable) > 1:
        names[repr(sorted(usable))] = f"All: {edge_input_name(usable)}"
    synced(
        st.selectbox,
        label,
        options=names,
        key=f"edge-input {label}",
        value=repr(sorted(now)),
        on_change=lambda id: change(choices[id]),
        disabled=len(choices) == 1,
    )
