"""GIN: from injective functions on multisets to a network as strong as WL."""

from functools import partial

import streamlit as st

from gnn_core.figures.markup import el, legend
from gnn_core.figures.tables import card, row_of
from gnn_core.figures.theme import ClassColours
from gnn_core.learning.injective import edge_totals, learn_injection
from gnn_core.nn.geometry import tied_groups
from gnn_core.nn.spec import ModelSpec, rule_of
from ui.page import beside_canvas, open_page, without_canvas
from ui.views import injective as pictures
from ui.widgets.browser import show
from ui.widgets.canvas import Look, shown_graph, shown_indices
from ui.widgets.controls import choice, control_row, depth_control, setting_widget
from ui.widgets.needs import need_nodes
from ui.widgets.network import ModelChoice
from ui.work import results

WIDTH = 32  # wide enough that ReLU hardly ever zeroes a whole vector
VIEWS = {"injective": "Injective functions", "beside_wl": "GIN beside WL"}

sketch = open_page("How can a network be as strong as the WL test?")


def injective_functions() -> None:
    show(
        "answer",
        pictures.injection_film(learn_injection(), sketch.view.gin.steps),
        legend(
            "A tile is a multiset: 112 is {1, 1, 2}. A collision is a pair that lands within "
            f"{pictures.RESOLUTION} of each other, in red. Point at a tile to find it on each line."
        ),
    )


def gin_beside_wl() -> Look:
    need_nodes(sketch)
    with controls:
        depth = depth_control()
        label = "ε, the extra weight on a node’s own vector"
        eps = setting_widget(st.slider, label, "gin.eps", -1.0, 2.0, step=0.05, width=400)
    refinement = results.refinement(sketch, rule_of("sum"), rounds=depth)
    colours = ClassColours(refinement)
    network = ModelChoice(ModelSpec("gin", depth, WIDTH, eps=eps), sketch.view.seed)
    run = network.run(sketch)
    groups, indices = tied_groups(run.embeddings[depth]), shown_indices(sketch)
    # A group that GIN makes takes the colour of its first node, so that only merges stand out.
    firsts = dict(zip(groups[::-1].tolist(), range(len(groups) - 1, -1, -1), strict=True))
    colourings = {
        "WL’s colours": [colours.at(depth, index) for index in indices],
        "GIN’s equal embeddings": [colours.at(depth, firsts[groups[index]]) for index in indices],
    }
    totals = edge_totals(eps)
    load = el(
        "button",
        "Put it on the canvas",
        class_="small",
        data_event={"do": "example", "key": "edge"},
    )
    show(
        "answer",
        pictures.gin_sentence(refinement[depth], groups, depth, eps),
        pictures.two_colourings(shown_graph(sketch, "graph", indices), colourings),
        card(
            row_of(el("b", "Why ε? Slide it to 0, and watch this edge."), load, kind="centred"),
            pictures.edge_collision(totals, not tied_groups(totals).any()),
        ),
        legend(network.note),
    )
    return Look(partial(colours.at, depth))


with (controls := control_row()):  # above the canvas too, so that it stays put in both views
    showing = choice("View", "gin.view", VIEWS)
if showing == "beside_wl":
    with beside_canvas(sketch, "gin") as looks:
        looks["graph"] = gin_beside_wl()
else:
    with without_canvas(sketch, "gin"):
        injective_functions()
