"""Splits: what training, validation and test may each see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from markupsafe import Markup

from gnn_core.figures.markup import el, note
from gnn_core.figures.theme import ALERT, GREY
from gnn_core.graph import Graph
from gnn_core.graph.columns import is_present
from gnn_core.learning.link_splits import EdgeSplit
from gnn_core.learning.links import leak_demonstration
from gnn_core.learning.problem import split_for, split_source
from gnn_core.learning.splits import Split, TooSmall
from gnn_core.learning.task import Task, targets_of
from ui.page import beside_canvas, open_page
from ui.views import splits as pictures
from ui.views.elements import setting
from ui.widgets.browser import show
from ui.widgets.canvas import Look
from ui.widgets.controls import choice, control_row, menu, seed_control, setting_widget
from ui.widgets.needs import NothingToShow, need_nodes, need_size
from ui.widgets.tasks import DATASET_NAMES, graph_set

LEVELS = {"nodes": "Nodes", "links": "Links", "graphs": "Graphs"}
KINDS = {"transductive": "Transductive", "inductive": "Inductive"}
TASKS = {"nodes": Task("node"), "links": Task("edge", "links"), "graphs": Task("graph")}

sketch = open_page("What may training see, and what must it not?")
view, used, used_seed = sketch.view.splits, sketch.document.task, sketch.settings.recipe.seed
used_level = next(name for name, task in TASKS.items() if task.level == used.level)
level, dataset = view.level or used_level, view.dataset or sketch.document.dataset
seed = used_seed if view.seed is None else view.seed
has_targets = (
    used.level == "graph"
    or used.from_structure
    or is_present(targets_of(sketch.graph, used.level, used.target)).any()
)
chosen = sketch.settings.task
another = replace(TASKS[level], kind=chosen.kind, stratified=chosen.stratified)
task = used if level == used_level and has_targets else another
if view.kind and level != "graphs":
    task = replace(task, split=view.kind)


def split_of(graphs: Sequence[Graph]) -> tuple[Split, str]:
    """The split, and the phase of it that is on show."""
    try:
        split = split_for(graphs, task, seed)
    except TooSmall as error:
        raise NothingToShow(f"{error} Try another split, or a larger graph.") from None
    return split, view.phase if view.phase in split.phases else "train"


def origin(graphs: Sequence[Graph], split: Split) -> Markup | None:
    words = pictures.source_words(split_source(graphs, task), split, graphs, task.level)
    return note(words) if words else None


def seed_menu(graphs: Sequence[Graph]) -> None:
    if split_source(graphs, task) in ("random", "stratified"):
        with controls:
            seed_control("Seed", "splits.seed", shown=seed, width=110)


def beside_training(graphs: Sequence[Graph]) -> Markup:
    """Looking at another split changes nothing, until the user asks for that."""
    same_data = level != "graphs" or dataset == sketch.document.dataset
    same_seed = seed == used_seed or split_source(graphs, task) == "given"
    if task == used and same_seed and same_data:
        unsplit = "Split is set to None, so training uses everything, and nothing is held out."
        return note(unsplit if task.split == "none" else "This is the split that Training uses.")
    follow: dict[str, Any] = dict.fromkeys(
        f"splits.{name}" for name in ("level", "kind", "seed", "dataset")
    )
    use: dict[str, Any] = {
        "task.name": f"{task.level} {task.decided(graphs).target}",
        "task.split": task.split,
    }
    use |= {"recipe.seed": seed} | ({} if same_data else {"task.dataset": dataset})
    return note(
        "Training uses another split. ",
        el("button", "Show that one", class_="small", data_event=setting(follow)),
        " ",
        el("button", "Train on this one", class_="small", data_event=setting(use | follow)),
    )


def whole_graphs() -> None:
    seed_menu(graphs := graph_set(sketch, dataset))
    split, phase = split_of(graphs)
    show(
        "answer",
        pictures.graphs_sentence(phase, split),
        pictures.graphs_picture(graphs, split, phase),
        origin(graphs, split),
        beside_training(graphs),
    )


def one_graph() -> Look:
    seed_menu([graph := sketch.graph])
    need_nodes(sketch)
    try:
        need_size(sketch, "This picture", 500, 3000)
    except NothingToShow:
        if split_source([graph], task) == "given":
            show("given-split", origin([graph], split_of([graph])[0]))
        raise
    split, phase = split_of([graph])
    leak = None
    if isinstance(split, EdgeSplit) and "test" in split.phases:
        if view.planted_leak:
            split = split.leaking(1)
        elif task.split == "transductive" and setting_widget(
            st.toggle, "Leak the test edges, on purpose", "splits.leak"
        ):
            with st.spinner("Training with and without the leak"):
                scores = sketch.cache.remember(
                    "leak", (graph.fingerprint, seed), lambda: leak_demonstration(graph, seed)
                )
            split, leak = split.leaking(), pictures.leak_result(*scores)

    parts = {name: pictures.roles(graph, split, name, level == "links") for name in split.phases}
    part, swatch = parts[phase], pictures.PHASE_SWATCHES[phase]
    leaked = parts["test"].predicted_edges if leak and phase != "test" else part.hidden[:0]
    show(
        "answer",
        pictures.split_sentence(phase, part, str(task.decided([graph]).target), graph.num_edges),
        leak,
        pictures.phases_picture(graph, parts, phase),
        pictures.phases_legend(parts.values(), bool(len(leaked))),
        None if leak or view.planted_leak else origin([graph], split),
        None if leak or view.planted_leak else beside_training([graph]),
    )
    accents = pictures.edge_accents(graph, phase, part)
    leaking = {"colour": ALERT, "strong": True, "opacity": 1}
    accents |= dict.fromkeys(map(tuple, graph.edges[leaked].tolist()), leaking)
    asked = set(part.predicted_nodes.tolist())
    return Look(
        lambda index: swatch if index in asked else GREY,
        selected=sketch.scene.selection if view.planted_leak else (),
        lit=part.seen_nodes.tolist(),
        shape=lambda index: pictures.PHASE_SHAPES[phase] if index in asked else "circle",
        edge_styles=[(u, v, style) for (u, v), style in accents.items()],
    )


with beside_canvas(sketch, "splits") as looks:
    with (controls := control_row()):
        choice("Split the", "splits.level", LEVELS, level)
        if level == "graphs":
            menu("Data", "splits.dataset", DATASET_NAMES, 150, dataset)
        else:
            choice("Kind", "splits.kind", KINDS, task.split if task.split in KINDS else None)
        if task.split != "none":
            choice("Phase", "splits.phase", pictures.PHASE_NAMES)
    if level == "graphs":
        whole_graphs()
    else:
        looks["graph"] = one_graph()
