"""The Weisfeiler-Lehman test, round by round, on two graphs with one colour table."""

import streamlit as st

from gnn_core.figures.markup import note
from gnn_core.figures.theme import ClassColours
from gnn_core.nn.spec import rule_of
from ui.page import beside_canvas, open_page
from ui.views.wl import MOST_ROUNDS, last_round, rounds_around, wl_film
from ui.widgets.browser import show
from ui.widgets.canvas import Look
from ui.widgets.controls import setting_widget
from ui.widgets.needs import need_size
from ui.work import results

sketch = open_page("How does the Weisfeiler-Lehman test tell graphs apart?")


def coloured(colours: ClassColours, round: int, start: int) -> Look:
    """The canvas of the graph whose nodes begin at `start`."""
    return Look(lambda index: colours.at(round, start + index))


with beside_canvas(sketch, "wl", pair=True) as looks:
    need_size(sketch, "The WL test here", 5000, 25_000, pair=True)
    graphs = sketch.document.pair
    colours = ClassColours(results.refinement(sketch, rule_of("sum"), graphs))
    last = last_round(colours.refinement)
    round = min(sketch.view.wl.round, last)
    rounds = rounds_around(round, last)
    if last > MOST_ROUNDS:
        label = f"Playing rounds {rounds[0]:,} to {rounds[-1]:,} of {last:,}. Go to round"
        setting_widget(st.number_input, label, "wl.round", 0, last, shown=round, step=MOST_ROUNDS)

    for slot, start in zip(looks, (0, graphs[0].num_nodes), strict=True):
        looks[slot] = coloured(colours, round, start)
        looks[slot].stops = [coloured(colours, k, start) for k in rounds]
    show(
        "answer",
        wl_film(sketch.work.id, colours, rounds, round),
        note(
            "Point at a row, or tab to it, to light up its nodes. Shaded rows have different "
            "counts. The kernel measures how alike the two graphs are."
        ),
    )
