"""Aggregators: what each one can tell apart in two nodes, graphs or multisets."""

from functools import partial
from typing import Any

import streamlit as st

from gnn_core.experiment import Slot
from gnn_core.expressiveness.focus import Subject
from gnn_core.expressiveness.multiset_pairs import compare_colours, compare_numbers
from gnn_core.figures.markup import el, note
from gnn_core.figures.tables import row_of
from gnn_core.figures.theme import ClassColours
from gnn_core.figures.verdicts import outcome
from gnn_core.formats.typed_numbers import read_number_groups
from gnn_core.graph import Graph
from gnn_core.nn.evidence import distance
from gnn_core.nn.spec import AGGREGATORS, LAYER_AGGREGATORS, rule_of
from gnn_core.words import number
from ui.page import beside_canvas, open_page, without_canvas
from ui.views.fooling import find_colours, find_numbers, fooling_table
from ui.views.multisets import (
    MULTISET_PAINTS,
    combination_sentence,
    multiset_builder,
    number_line,
    result_rows,
)
from ui.views.verdicts import readout_remark, reason_card, summary_sentence, verdict_card
from ui.widgets.browser import show
from ui.widgets.canvas import Look, focus_looks
from ui.widgets.controls import choice, control_row, menu, node_picker, setting_widget
from ui.widgets.needs import need_nodes
from ui.widgets.network import ModelChoice
from ui.work import results

COMPARING = {"nodes": "Two nodes", "graphs": "Two graphs", "multisets": "Two multisets"}
SHORTHAND = (
    "Each card is about the best network with that aggregator. In class, “GCN is mean, GraphSAGE "
    "is max”. GraphSAGE can use any of the three, and loses at least what that one does. GCN "
    "scales by both ends’ degrees: a mean on a regular graph, but elsewhere it gives degrees away."
)

sketch = open_page("What does each aggregator throw away?")
view = sketch.view.aggregators


def compare_row() -> Any:
    with (controls := control_row()):
        choice("Compare", "aggregators.comparing", COMPARING)
    return controls


def two_multisets() -> None:
    with (controls := compare_row()):
        kind = choice(
            "Of", "aggregators.multiset_kind", {"colours": "Colours", "numbers": "Numbers"}
        )
    combined = frozenset(how for how in LAYER_AGGREGATORS if view.combined.at(how))
    if kind == "colours":
        a, b = (dict(zip(MULTISET_PAINTS, counts, strict=True)) for counts in view.multisets)
        verdicts, same = [compare_colours(a, b, how) for how in LAYER_AGGREGATORS], a == b
        above, find = None, find_colours(combined)
        before, after = multiset_builder(view.multisets), None
    else:
        with controls:
            texts = [
                setting_widget(
                    st.text_input,
                    f"Multiset {side.upper()}",
                    f"aggregators.numbers_{side}",
                    max_chars=200,
                )
                for side in "ab"
            ]
        x, y = ([n for group in read_number_groups(text or "") for n in group] for text in texts)
        verdicts = [compare_numbers(x, y, how) for how in LAYER_AGGREGATORS]
        same = sorted(x) == sorted(y)
        above, find = number_line(x, y), find_numbers(combined)
        before, after = None, fooling_table()
    rows = el("div", result_rows(verdicts, combined), find, class_="stack")
    show(
        "answer",
        combination_sentence([each for each in verdicts if each.aggregator in combined], same),
        above,
        row_of(before, rows, after, kind="bags"),
    )


def trained_card(graphs: list[Graph], subject: Subject) -> object:
    """What the user's own weights make of the same two nodes or graphs."""
    model = sketch.work.model
    if model is None or not all(map(model.accepts, graphs)):
        return None
    apart = distance(model.run(graphs), graphs[0].num_nodes, subject)
    status = outcome(bool(apart), f"{number(apart)} apart" if apart else "the same")
    return verdict_card("Your trained network", status, ModelChoice(model.spec, model=model).note)


def two_nodes_or_graphs(pair: bool) -> dict[Slot, Look]:
    graphs = sketch.document.pair if pair else [sketch.graph]
    with compare_row():
        if pair:
            subject: Subject = menu("Readout", "readout", AGGREGATORS, 100)
        else:
            node_picker("First node", 0)
            node_picker("Second node", 1)
    if not pair:
        first, second = need_nodes(sketch)
        subject = first, second
    verdicts = {how: results.verdict(sketch, rule_of(how), graphs, subject) for how in AGGREGATORS}
    # One colouring for the canvas and all three cards: sum's, as late as any of them needs.
    round = max(verdict.focus.round if verdict.focus else 0 for verdict in verdicts.values())
    swatch = partial(ClassColours(verdicts["sum"].refinement).at, round)
    show(
        "answer",
        summary_sentence(
            "these graphs" if pair else "these nodes",
            {how: bool(verdict.separable) for how, verdict in verdicts.items()},
            readout_remark(subject),
        ),
        (reason_card(verdict, swatch) for verdict in verdicts.values()),
        trained_card(graphs, subject),
        note(SHORTHAND),
    )
    return focus_looks(verdicts["sum"], swatch)


if view.comparing == "multisets":
    with without_canvas(sketch, "aggregators"):
        two_multisets()
else:
    with beside_canvas(sketch, "aggregators", pair := view.comparing == "graphs") as looks:
        looks.update(two_nodes_or_graphs(pair))
