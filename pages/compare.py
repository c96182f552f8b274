"""Compare: aggregators or layers on one task and one split, over several seeds."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from gnn_core.learning.comparison import Comparison
from gnn_core.nn.layers import layers_with_weights
from gnn_core.nn.spec import AGGREGATORS, LAYER_AGGREGATORS, ModelSpec
from gnn_core.settings import Settings
from gnn_core.words import plural
from ui.contents import example_for
from ui.page import beside_canvas, open_page
from ui.server.limits import check_effort
from ui.server.turns import TURNS
from ui.views.comparison import comparison_notes, comparison_picture, comparison_sentence
from ui.widgets.browser import show
from ui.widgets.controls import choice, control_row
from ui.widgets.player import train_button
from ui.widgets.tasks import (
    current_problem,
    label_look,
    task_menu,
    training_settings,
    unlabelled_offer,
)
from ui.work.state import Playing
from ui.work.view import CompareView

MOST_UNASKED = 2000  # nodes and edges, in a race that starts by itself

sketch = open_page("Which network learns this best?")


@st.cache_resource(show_spinner="Training each network")
def worked_example(graph: str, names: list[str], _start: Callable[[], Comparison]) -> Comparison:
    """It depends on nothing of a user's, so it runs once and all share it."""
    race = _start()
    race.advance(math.inf)
    return race


def is_example() -> bool:
    """Training's example counts too, for it follows a user who has trained on it."""
    graphs = {example_for(page).graph.fingerprint for page in ("compare", "training")}
    settings, seeds = sketch.settings, sketch.view.compare.seeds
    usual = (settings, seeds) == (Settings(), CompareView().seeds)
    return usual and sketch.graph.fingerprint in graphs and not sketch.document.collection


with beside_canvas(sketch, "compare") as looks:
    with control_row():
        task = task_menu(sketch)
        spec, recipe = training_settings(sketch, task)
    looks["graph"] = label_look(sketch, task)
    problem, epochs = current_problem(sketch, task), sketch.settings.recipe.epochs

    with (row := control_row()):
        contest = choice(
            "Compare", "compare.contest", {"aggregators": "Aggregators", "layers": "Layers"}
        )
        seeds = choice("Seeds", "compare.seeds", (3, 5, 10))
    if contest == "aggregators":
        if len(spec.kind.aggregators) == 1:  # it has no choice of aggregator
            spec = sketch.settings.network.changed({"layer": "gin"}).spec()
        specs = {
            f"{spec.kind.name} {how}": replace(spec, aggregator=how)
            for how in LAYER_AGGREGATORS  # min or std joins the race when it is the chosen one
            if how in spec.kind.aggregators and how in (*AGGREGATORS, spec.aggregation)
        }
    else:
        options = sketch.settings.network.options
        layers = (
            ModelSpec(layer, spec.depth, spec.width, None, spec.activation, options=options)
            for layer in layers_with_weights()
        )
        specs = {rival.name: rival for rival in layers}
    rivals = tuple(specs.values())
    key = problem, rivals, recipe, seeds, epochs
    sketch.cache.remember("effort", key, lambda: check_effort(problem.graphs, *rivals))
    start = partial(Comparison, problem, specs, recipe, seeds, epochs)
    if is_example():
        race = worked_example(sketch.graph.fingerprint, list(specs), start)
    else:
        race = sketch.cache.remember("comparison", key, start, lasting=True)
    with row:
        playing = Playing(race, 10, lambda: race.advance(TURNS.slice_seconds))
        size = sum(graph.num_nodes + graph.num_edges for graph in problem.graphs)
        just_opened, sketch.screen.just_opened = sketch.screen.just_opened, False
        train_button(sketch, playing, race.finished, just_opened and size <= MOST_UNASKED)
        st.progress(race.progress, f"{race.total} runs of {plural(epochs, 'epoch')}")
    show(
        "answer",
        comparison_sentence(race),
        comparison_picture(race),
        unlabelled_offer(sketch, task),
        comparison_notes(race),
    )
