"""The ways to change a graph other than by drawing, which sit under its canvas."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from gnn_core.errors import InputError
from gnn_core.experiment import SLOTS, Slot
from gnn_core.figures.markup import el
from gnn_core.graph import Graph
from gnn_core.graph.edge_text import typed_values
from gnn_core.graph.edits import redraw, set_directed
from gnn_core.graph.typed import read_typed, write_typed
from ui.widgets.browser import show, show_problem
from ui.widgets.controls import control_row, synced
from ui.widgets.dialogs import dialog_button
from ui.widgets.edge_input import data_edge_input_menu, edge_input_menu
from ui.widgets.features import data_features_menu, edit_telling, features_menu
from ui.widgets.smiles import smiles_box, smiles_button
from ui.work.state import Sketch

MAX_TYPED_SIZE = 2000  # nodes and edges


class _Draft(NamedTuple):
    """Text stays as it was typed, with its refusal, until the graph changes another way."""

    about: str  # the graph's fingerprint
    text: str
    refusal: str = ""


def editor(sketch: Sketch, slot: Slot, pair: bool, data: Sequence[Graph] = ()) -> None:
    """`data` is the set of graphs that the page learns from, if any."""
    graph, draft = sketch.graph_in(slot), sketch.screen.drafts.get(slot)
    if draft and draft.about != graph.fingerprint:
        draft = sketch.screen.drafts[slot] = None
    pasted = sketch.screen.pasted.get(slot)
    typed = pasted or draft
    if pair:  # a phone has the two editors one above the other, far from their canvases
        st.html(str(el("h2", f"Edit graph {'AB'[SLOTS.index(slot)]}", class_="editor-name")))
    with st.container():
        problem_or_notice(sketch, slot, typed.refusal if typed else "")
    if pasted:
        smiles_box(sketch, slot)
    else:
        with control_row():
            _typed_edges(sketch, slot, draft)
            synced(
                st.toggle,
                "Directed",
                key=f"directed {slot}",
                value=graph.directed,
                on_change=lambda on: sketch.edit(slot, set_directed(sketch.graph_in(slot), on)),
            )
    if sketch.offers("graphs", "Gallery, SMILES, Upload, Table"):
        with st.container(horizontal=True, key=f"sources-{slot}"):
            dialog_button(sketch, "Gallery", ":material/grid_view:", slot)
            smiles_button(sketch, slot)
            dialog_button(sketch, "Upload", ":material/upload:", slot)
            dialog_button(sketch, "Table", ":material/table:", slot)
    if data:
        with control_row():
            data_features_menu(sketch, data)
            data_edge_input_menu(sketch, data)
    elif slot == "graph":
        with control_row():
            features_menu(sketch, pair)
            edge_input_menu(sketch, pair)


def problem_or_notice(sketch: Sketch, slot: Slot, refusal: str = "") -> None:
    """What came of the last action, unless a dialog is there to say it."""
    first = slot == "graph" and not sketch.screen.dialog
    if problem := (first and sketch.problem) or refusal:
        show_problem(f"problem-{slot}", problem)
    elif first and sketch.notice:
        show("notice", el("p", sketch.notice, class_="warning", role="status"))


def _typed_edges(sketch: Sketch, slot: Slot, draft: _Draft | None) -> None:
    graph, key = sketch.graph_in(slot), f"edges {slot}"
    if graph.num_nodes + graph.num_edges > MAX_TYPED_SIZE:
        st.text_input("Edges", placeholder="Too many to type here", disabled=True, key=f"no {key}")
        return

    def retype(text: str) -> None:
        now, refusal = sketch.graph_in(slot), ""
        try:
            drawing = read_typed(text, now.directed)
            edit_telling(sketch, slot, redrawn := replace(redraw(now, drawing), title=""))
            # Values that came on with the typed ones must show, or the next Enter would erase them.
            if Counter(typed_values(redrawn)) != Counter(typed_values(drawing)):
                text = write_typed(redrawn)
        except InputError as error:
            refusal = str(error)
        sketch.screen.drafts[slot] = _Draft(sketch.graph_in(slot).fingerprint, text, refusal)

    text = draft.text if draft else write_typed(graph)
    synced(
        st.text_input,
        "Edges",
        key=key,
        value=text,
        on_change=retype,
        placeholder="a-b b-c:3 c-d:friend",
    )
