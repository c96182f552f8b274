"""The editable table of nodes: their names, features and labels."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from gnn_core.errors import InputError
from gnn_core.experiment import SLOTS, Slot
from gnn_core.formats.typed_numbers import read_number
from gnn_core.graph import FeatureSource, Graph, edits
from gnn_core.graph.columns import cell_text, cells, is_numeric, is_present
from gnn_core.graph.derived import DERIVED_INPUTS
from gnn_core.graph.features import COLOUR_COLUMN
from gnn_core.graph.phases import holds_phases
from gnn_core.learning.labels import classes_of
from ui.widgets.browser import show_problem
from ui.widgets.canvas import shown_indices
from ui.widgets.controls import control_row, synced
from ui.widgets.features import edit_telling
from ui.work.state import Sketch

MAX_SHOWN_COLUMNS = 40
MAX_OFFERED_LABELS = 100
_NAME = "0"  # the grid's columns go by number, so that no column's name can clash with this one


@dataclass
class _Grid:
    """The grid reports all its edits so far against the graph that it started from."""

    start: Graph
    rows: list[int]
    latest: Graph | None
    version: int = 0

    @property
    def columns(self) -> dict[str, str]:
        names = list(self.start.columns)[:MAX_SHOWN_COLUMNS]
        return {str(index + 1): name for index, name in enumerate(names)}


def node_table(sketch: Sketch, slot: Slot) -> None:
    graph = sketch.graph_in(slot)
    grid: _Grid = st.session_state.get("grid") or _Grid(graph, [], graph)
    if grid.latest is not graph or f"grid {grid.version}" not in st.session_state:
        rows = shown_indices(sketch, slot).tolist()
        grid = st.session_state["grid"] = _Grid(graph, rows, graph, grid.version + 1)
    key, start = f"grid {grid.version}", grid.start.subgraph(grid.rows)

    def edited() -> None:
        grid.latest = None  # after a refusal the grid starts again, or it would repeat that edit
        with sketch.attempt():
            edit_telling(sketch, slot, _with_edits(grid, st.session_state[key]))
            # Derived values change with the rows, and only a new grid can show that.
            rows_changed = any(st.session_state[key][k] for k in ("added_rows", "deleted_rows"))
            grid.latest = None if rows_changed and graph.derived else sketch.graph_in(slot)

    import pandas as pd  # only this table needs it, and it is slow to load

    frame = pd.DataFrame({_NAME: pd.Series(start.names, dtype="str")})
    config = {_NAME: st.column_config.TextColumn("name")}
    for number, name in grid.columns.items():
        # Numbers are typed as text too, because a number cell drops what it cannot read.
        frame[number] = pd.Series(map(cell_text, cells(start.columns[name])), dtype="str")
        side: Any = "right" if is_numeric(start.columns[name]) else "left"
        config[number] = st.column_config.TextColumn(name, alignment=side)
    with sketch.attempt():
        for name, column in grid.start.derived_columns.items():
            frame[name] = pd.Series(map(cell_text, cells(column[grid.rows])), dtype="str")
            config[name] = st.column_config.TextColumn(
                name, help="Worked out from the edges.", disabled=True, alignment="right"
            )
    st.data_editor(
        frame,
        column_config=config,
        num_rows="dynamic",
        hide_index=True,
        height="auto" if len(frame) <= 7 else 330,  # its rows grow with the window
        placeholder="",
        key=key,
        on_change=edited,
    )
    with st.container():
        if sketch.problem:
            show_problem("table-problem", sketch.problem)
            sketch.problem = ""
        if len(grid.rows) < grid.start.num_nodes or len(graph.columns) > MAX_SHOWN_COLUMNS:
            st.caption(f"Shown: the nodes on the canvas, and up to {MAX_SHOWN_COLUMNS} columns.")
    _column_roles(sketch, slot)
    _labels_and_split(sketch, slot)
    _column_changes(sketch, slot)


def _with_edits(grid: _Grid, report: dict[str, Any]) -> Graph:
    graph, names = grid.start, [grid.start.names[index] for index in grid.rows]
    rows = {names[int(row)]: values for row, values in report["edited_rows"].items()}
    typed = {row.get(_NAME) for row in [*rows.values(), *report["added_rows"]]}
    free = (name for name in map(str, count(edits.next_number(graph))) if name not in typed)
    added = {next(free): values for values in report["added_rows"]}
    graph, rows = edits.add_nodes(graph, list(added)), rows | added
    for number, column in grid.columns.items():
        if values := {name: row[number] for name, row in rows.items() if number in row}:
            if is_numeric(graph.columns[column]):
                values = {name: read_number(text) for name, text in values.items()}
            graph = edits.set_cells(graph, column, values)
            if column == COLOUR_COLUMN and graph.features == "constant":
                graph = replace(graph, features="colours")
    graph = edits.remove_nodes(graph, [names[row] for row in report["deleted_rows"]])
    new_names = {name: (row.get(_NAME) or "").strip() for name, row in rows.items()}
    return edits.rename(graph, {old: new for old, new in new_names.items() if new})


def _column_roles(sketch: Sketch, slot: Slot) -> None:
    graph = sketch.graph_in(slot)

    def set_features(names: list[str]) -> None:
        source: FeatureSource = "columns" if names else "constant"
        sketch.edit(slot, replace(graph, features=source, feature_columns=tuple(names)))

    used = list(graph.feature_columns) if graph.features == "columns" else []
    free = [name for name in graph.columns if name != graph.split_column]
    with control_row():
        synced(
            st.multiselect,
            "Columns that are input features",
            options=free,
            key="feature columns",
            value=used,
            on_change=set_features,
            placeholder="None",
        )
        for key, size in graph.derived.items():
            kind = DERIVED_INPUTS[key]
            synced(
                st.selectbox,
                kind.size_name,
                options={0: "Off"} | {each: str(each) for each in kind.sizes},
                key=f"derived {key}",
                value=size,
                on_change=partial(_resize_derived, sketch, key),
                width=170,
            )


def _labels_and_split(sketch: Sketch, slot: Slot) -> None:
    graph = sketch.graph_in(slot)

    def role(label: str, field: str, names: list[str], **more: Any) -> None:
        def change(name: str) -> None:
            changes: dict[str, Any] = {field: name or None}
            sketch.edit(slot, replace(graph, **changes))

        synced(
            st.selectbox,
            label,
            options={"": "None"} | {name: name for name in names},
            key=field.replace("_", " "),
            value=getattr(graph, field) or "",
            on_change=change,
            width=200,
            **more,
        )

    labels = [] if graph.label_column is None else graph.columns[graph.label_column].tolist()
    common = Counter(filter(None, map(cell_text, labels))).most_common(MAX_OFFERED_LABELS)
    with control_row():
        free = [name for name in graph.columns if name != graph.split_column]
        role("Column that holds the label", "label_column", free)
        synced(
            st.selectbox,
            "Label that means unlabelled",
            options=classes_of(label for label, _ in common),
            key="unlabelled",
            value=None,
            on_change=lambda label: sketch.edit(slot, graph.with_unlabelled(label)),
            placeholder="Choose one to clear",
            disabled=not common,
            width=200,
        )
        role(
            "Column that holds the split",
            "split_column",
            [name for name in graph.columns if _could_be_split(graph, name)],
            help="A column of train, validation and test. Without one, nodes are split at random.",
        )


def _could_be_split(graph: Graph, name: str) -> bool:
    """An empty column could, so that a split can be typed in."""
    column = graph.columns[name]
    if is_numeric(column) or name in (graph.label_column, COLOUR_COLUMN):
        return name == graph.split_column
    return holds_phases(column) or not is_present(column).any()


def _resize_derived(sketch: Sketch, key: str, size: int) -> None:
    """In both graphs, or the other's would come back when they are compared. 0 switches it off."""

    def resized(graph: Graph) -> Graph:
        return replace(graph, derived={k: n for k, n in {**graph.derived, key: size}.items() if n})

    graphs = {slot: sketch.graph_in(slot) for slot in SLOTS}
    sketch.work.commit(**{slot: resized(g) for slot, g in graphs.items() if key in g.derived})


def _column_changes(sketch: Sketch, slot: Slot) -> None:
    def change(kind: str) -> None:
        graph, name = sketch.graph_in(slot), st.session_state["column name"].strip()
        with sketch.attempt():
            if kind == "remove":
                if name not in graph.columns:
                    raise InputError("Type the name of the column to remove.")
                graph = edits.remove_column(graph, name)
            elif kind == "label":
                name = name or "label"
                graph = replace(edits.add_column(graph, name, numeric=False), label_column=name)
            else:
                name = name or next(f"x{n}" for n in count(1) if f"x{n}" not in graph.columns)
                used = graph.feature_columns if graph.features == "columns" else ()
                graph = edits.add_column(graph, name, numeric=kind == "number")
                graph = graph.with_feature_columns([*used, name])
            sketch.edit(slot, graph)
            st.session_state["column name"] = ""

    with control_row():
        st.text_input("Column name", key="column name", placeholder="Optional")
        for kind in ("number", "category", "label"):
            st.button(kind.capitalize(), icon=":material/add:", on_click=change, args=(kind,))
        st.button("Remove", on_click=change, args=("remove",))
