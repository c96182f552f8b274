"""What an upload looks like before it is opened: its first rows, and a picture of each reading."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from markupsafe import Markup

from gnn_core.figures.graphs import thumbnail
from gnn_core.figures.markup import el
from gnn_core.figures.tables import row_of, table
from gnn_core.formats import AmbiguousTable, Reading, TableChoices
from gnn_core.formats.reading import Row
from gnn_core.formats.text import ALL_ENCODINGS
from gnn_core.words import listing, short_names, shorten
from ui.views.elements import answer
from ui.widgets.browser import show
from ui.widgets.controls import control_row, synced

Correct = Callable[[TableChoices], None]
_LAYOUTS = {
    "": "Automatic",
    "edges": "An edge a row",
    "pairs": "A matrix entry a row",
    "transposed edges": "An edge a column",
    "matrix": "A matrix",
    "adjacency list": "A node and its neighbours",
    "sif": "SIF",
    "molecules": "A molecule a row",
    "nodes": "A node a row",
}
_ATTACHES = " It goes with the open graph."
_SHOWN_CELLS = 10


def summary(reading: Reading) -> bool:
    """Whether the user has pressed Open."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            show("ready", answer("Ready to open. Nothing has changed yet."))
        accepted = st.button(
            "Open", type="primary", help="One Undo brings the previous graph back."
        )
    notes = el("ul", (el("li", note) for note in reading.notes))
    show("summary", row_of(thumbnail(reading.graphs[:1], 190, 110), notes, kind="centred preview"))
    return accepted


def question(asked: AmbiguousTable, choices: TableChoices, correct: Correct) -> None:
    show("question", answer(asked.question))
    left, right = st.container(key="upload-question").columns([1, 2.7])
    with left:
        first = asked.readings[0]
        if asked.choice != "sheet":
            rows = first.node_rows if asked.choice == "node_id" else first.rows
            show("first rows", row_of(_rows("First rows", rows), kind="first-rows"))
        with control_row():
            _file_menus(choices, (), correct)
    with right, st.container(horizontal=True):
        for number, reading in enumerate(asked.readings, 1):
            with st.container(border=True, width=262, gap="xsmall"):
                show(f"reading {number}", _picture(reading))
                chosen = (reading.choices.over(choices),)
                st.button(
                    f"Choose reading {number}", on_click=correct, args=chosen, width="stretch"
                )


def _picture(reading: Reading) -> Markup:
    graph = reading.graphs[0]
    names = listing(list(short_names(graph.names[:5], 12).values()), last=", ")
    words = el("b", graph.size_text), el("span", names + ", …" * (graph.num_nodes > 5))
    return el(
        "div",
        thumbnail([graph], 230, 95),
        words,
        el("p", f"{reading.description}.{_ATTACHES * (reading.choices.layout == 'nodes')}"),
        class_="reading",
    )


def table_and_menus(reading: Reading | None, choices: TableChoices, correct: Correct) -> None:
    """Without a reading, just the menus that could get the file read."""
    if reading is None:
        with control_row():
            _file_menus(choices, (), correct)
        return

    named = ("First rows", reading.rows), ("Node table", reading.node_rows)
    tables = [_rows(title, rows) for title, rows in named if rows]
    wide = sum(max(map(len, rows), default=0) for _, rows in named) > 4
    left, right = st.columns([1, 1] if wide else [1, 2.7]) if tables else (None, st.container())
    if left:
        with left:
            show("first rows", row_of(*tables, kind="first-rows"))
    with right, control_row():
        _file_menus(choices, reading.sheets, correct, bool(choices.layout))
        _row_menus(choices, reading.headers, correct)
        _node_menus(choices, reading.sheets, correct)


def _rows(title: str, rows: Sequence[Row]) -> Markup:
    cut = [
        [shorten(cell, 16) for cell in row[:_SHOWN_CELLS]] + ["…"] * (len(row) > _SHOWN_CELLS)
        for row in rows
    ]
    return el("div", el("div", title, class_="card-title"), table([], cut), class_="card")


def _menu(
    label: str, value: Any, options: Mapping[Any, str], change: Callable[[Any], object]
) -> None:
    key = f"upload {label}"
    synced(st.selectbox, label, options=options, key=key, value=value, on_change=change, width=180)


def _file_menus(
    choices: TableChoices, sheets: Sequence[str], correct: Correct, is_table: bool = True
) -> None:
    """Each of these changes what the columns are, so the choices about those start afresh."""
    kept = TableChoices(encoding=choices.encoding, sheet=choices.sheet)

    def encode(name: str) -> None:
        correct(TableChoices(layout=choices.layout, header=choices.header, encoding=name or None))

    _menu("Encoding", choices.encoding or "", {"": "Automatic", **ALL_ENCODINGS}, encode)
    if sheets:
        _menu(
            "Sheet",
            choices.sheet,
            {title: title for title in sheets},
            lambda title: correct(replace(kept, sheet=title)),
        )
    if is_table:
        _menu(
            "Layout",
            choices.layout or "",
            _LAYOUTS,
            lambda layout: correct(replace(kept, layout=layout or None)),
        )


def _row_menus(choices: TableChoices, headers: Sequence[str], correct: Correct) -> None:
    kept = TableChoices(encoding=choices.encoding, sheet=choices.sheet, layout=choices.layout)
    if choices.source is not None:
        label = f"The first {'column' if choices.layout == 'transposed edges' else 'row'} is"
        _menu(
            label,
            choices.header,
            {True: "Column names", False: "An edge"},
            lambda header: correct(replace(kept, header=header)),
        )
        _menu(
            "Ends are",
            choices.bipartite,
            {False: "One kind of node", True: "Two kinds of node"},
            lambda two: correct(replace(choices, bipartite=two)),
        )
    if choices.layout == "molecules":
        columns = {header: header for header in headers}
        _menu("SMILES", choices.smiles, columns, lambda name: correct(replace(kept, smiles=name)))
        others = {"": "None", **{name: name for name in headers if name != choices.smiles}}
        _menu("Label", choices.labels, others, lambda name: correct(replace(choices, labels=name)))
        split = choices.split or ""
        _menu("Split", split, others, lambda name: correct(replace(choices, split=name)))
    if choices.layout == "adjacency list":
        _menu(
            "The first row is",
            bool(choices.header),
            {True: "Column names", False: "A node"},
            lambda header: correct(replace(kept, header=header)),
        )
    if choices.directed is not None:
        _menu(
            "Edges are",
            choices.directed,
            {False: "Undirected", True: "Directed"},
            lambda directed: correct(replace(choices, directed=directed, edge_features=None)),
        )


def _node_menus(choices: TableChoices, sheets: Sequence[str], correct: Correct) -> None:
    afresh = replace(choices.without_node_roles(), node_header=None)
    others = {title: title for title in sheets if title != choices.sheet}
    if others and (choices.node_sheet in others or choices.node_id is None):
        _menu(
            "Node sheet",
            choices.node_sheet or "",
            {"": "None", **others},
            lambda title: correct(replace(afresh, node_sheet=title)),
        )
    if choices.node_header is not None:
        _menu(
            "The node table starts with",
            choices.node_header,
            {True: "Column names", False: "A node"},
            lambda header: correct(replace(afresh, node_header=header)),
        )
