"""Training: watch a real network learn, against the most that it could."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gnn_core.errors import InputError
from gnn_core.figures.markup import el, join
from gnn_core.learning.ceiling import ceiling
from gnn_core.learning.findings import stall_of
from gnn_core.pyg.script import has_script, pyg_script
from ui.page import beside_canvas, open_page
from ui.views.mistakes import OPEN_MISTAKES
from ui.views.splits import shapes_key
from ui.views.training import edge_notes, stall_card
from ui.widgets.browser import show
from ui.widgets.controls import control_row, download, setting_widget
from ui.widgets.mistakes import keep_problem, mistakes_view
from ui.widgets.needs import NothingToShow
from ui.widgets.network import layer_menu
from ui.widgets.runs import stale_run, watch_training
from ui.widgets.tasks import (
    current_problem,
    data_notes,
    label_look,
    task_menu,
    training_settings,
    unlabelled_offer,
)
from ui.widgets.training_film import training_film

sketch = open_page("What can a network learn here?")


def curves() -> None:
    with control_row():
        task = task_menu(sketch)
        layer_menu(sketch, sketch.settings.network.spec().id)
        spec, recipe = training_settings(sketch, task)
    labels = looks["graph"] = label_look(sketch, task)
    try:
        problem = current_problem(sketch, task)
        with (buttons := control_row()):
            watcher, epoch = watch_training(sketch, problem)
    except (NothingToShow, InputError):
        show("kept-run", stale_run(sketch, None))
        raise

    keep_problem(sketch, problem)
    history = watcher.run
    best_possible = sketch.cache.remember(
        "ceiling", (problem, spec), lambda: ceiling(problem, spec)
    )
    stall = sketch.cache.remember(
        "stall", (history, history.latest, history.epochs), lambda: stall_of(history, best_possible)
    )
    total = {"node": sketch.graph.num_nodes, "edge": None, "graph": len(problem.graphs)}[task.level]
    key = shapes_key(problem.split, total) if task.split != "none" else None
    remarks = join(
        stall_card(history, stall, offers_cure=sketch.work.origin != "answer"),
        el("p", key, class_="note legend shapes") if key and task.level == "graph" else None,
        unlabelled_offer(sketch, task),
        data_notes(sketch, task, problem),
        edge_notes(sketch.graph, problem, spec),
    )
    film, look, shown = training_film(sketch, watcher, epoch, best_possible, remarks)
    show("answer", stale_run(sketch, problem), film)
    looks["graph"] = replace(
        labels,
        swatch=look.swatch if history.started or not labels.swatch else labels.swatch,
        dot=look.dot,
        marked=look.marked,
        shape=look.shape,
        legend=None if task.level == "graph" else key,
        edge_styles=look.edge_styles,
        stops=look.stops,
    )

    run = None if sketch.screen.playing else sketch.document.run  # a stale one has mistakes too
    if run and run.record.blank and sketch.offers("mistakes", "Mistakes"):
        name = "Mistakes" if run.record.task.kind == "classification" else "Largest errors"
        buttons.button(
            name, icon=":material/search:", on_click=lambda: sketch.choose(OPEN_MISTAKES)
        )
    model = sketch.cache.remember("epoch's model", shown, shown.restore)
    if has_script(model) and sketch.view.projector is None:
        # Behind a first click, at which the film tells the server where it was left.
        with buttons, st.popover("Export"):
            script = partial(pyg_script, problem, model, recipe, history.epochs)
            download(f"PyTorch Geometric script, epoch {shown.number}", "model.py", script)
    if shown.metrics["train"].binary:
        label = "Threshold for the positive class"
        setting_widget(st.slider, label, "training.threshold", 0.0, 1.0, step=0.01)


with beside_canvas(sketch, "training") as looks:
    run = sketch.document.run if sketch.view.training.view == "mistakes" else None
    if run and (kept := sketch.work.model):
        looks["graph"] = mistakes_view(sketch, kept, run.record)
    else:
        if sketch.view.training.view != "curves":  # its run has gone, as after Undo
            sketch.choose({"training.view": "curves"})
        curves()
