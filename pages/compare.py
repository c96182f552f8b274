"""Compare: aggregators, layers or remedies on one task and one split, over several seeds."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gnn_core.learning.comparison import Comparison, Outcomes
from gnn_core.learning.problem import Problem
from gnn_core.learning.remedies import Remedy
from gnn_core.settings import Settings
from gnn_core.words import plural
from ui.contents import example_for
from ui.page import beside_canvas, open_page
from ui.server.limits import check_effort
from ui.server.turns import TURNS
from ui.views.comparison import comparison_notes, comparison_picture, comparison_sentence
from ui.views.remedies import remedies_sentence
from ui.widgets.browser import show
from ui.widgets.contests import of_aggregators, of_layers, of_remedies, remedy_ticks
from ui.widgets.controls import choice, control_row
from ui.widgets.network import layer_menu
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

CONTESTS = {"aggregators": "Aggregators", "layers": "Layers", "remedies": "Remedies"}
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


def starts_unasked(problem: Problem, remedies: Sequence[Remedy] | None) -> bool:
    """A small race does when the page opens, and so does one remedy that was sent here to run."""
    screen, size = sketch.screen, sum(g.num_nodes + g.num_edges for g in problem.graphs)
    welcome = size <= MOST_UNASKED or len(remedies or ()) == 1
    starts = screen.train_at_once or (screen.just_opened and welcome)
    screen.just_opened = screen.train_at_once = False
    return starts


with beside_canvas(sketch, "compare", share=32) as looks:
    view, network = sketch.view.compare, sketch.settings.network
    with control_row():
        task = task_menu(sketch)
        if view.contest == "remedies":
            layer_menu(sketch, network.spec().id)
        _, recipe = training_settings(sketch, task)
    looks["graph"] = label_look(sketch, task)
    problem, epochs = current_problem(sketch, task), sketch.settings.recipe.epochs

    with (row := control_row()):
        choice("Compare", "compare.contest", CONTESTS)
        choice("Seeds", "compare.seeds", (3, 5, 10))
    remedies = None
    if view.contest == "remedies":
        contest = of_remedies(sketch, problem, remedies := remedy_ticks(sketch, problem))
    else:
        contest = of_layers(network) if view.contest == "layers" else of_aggregators(network)
    specs, rivals = contest.specs, tuple(contest.specs.values())
    key = problem, specs, recipe, view.seeds, epochs
    sketch.cache.remember("effort", key, lambda: check_effort(problem.graphs, *rivals))
    start = partial(Comparison, problem, specs, recipe, view.seeds, epochs, contest.posed)
    if is_example() and remedies is None:
        race = worked_example(sketch.graph.fingerprint, list(specs), start)
    else:
        known: Outcomes = sketch.cache.remember("outcomes", (), dict, lasting=True)
        race = sketch.cache.remember("comparison", key, partial(start, known), lasting=True)
    with row:
        playing = Playing(race, 10, lambda: race.advance(TURNS.slice_seconds))
        train_button(sketch, playing, race.finished, starts_unasked(problem, remedies))
        st.progress(race.progress, f"{race.total} runs of {plural(epochs, 'epoch')}")
    show(
        "answer",
        comparison_sentence(race, contest.to_beat)
        if remedies is None
        else remedies_sentence(race, remedies),
        comparison_picture(race, contest.to_beat, contest.rows),
        unlabelled_offer(sketch, task),
        comparison_notes(race, contest.remark, contest.refusals),
    )
