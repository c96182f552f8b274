"""Choosing what to learn, on which data, and how. The learning pages share these choices."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from gnn_core.figures.markup import el, note
from gnn_core.graph import Graph
from gnn_core.graph.columns import cell_text, is_numeric, is_present
from gnn_core.learning import datasets
from gnn_core.learning.labels import FEW_VALUES, as_numbers
from gnn_core.learning.problem import (
    MAX_CLASSES,
    OneClass,
    Problem,
    all_targets,
    prepare,
    split_source,
)
from gnn_core.learning.splits import TooSmall
from gnn_core.learning.task import Task, targets_of
from gnn_core.learning.training import Recipe
from gnn_core.nn.heads import EDGE_HEADS
from gnn_core.nn.spec import AGGREGATORS, ModelSpec
from gnn_core.settings import MAX_DEPTH, MAX_EPOCHS, MAX_LEVELS
from ui.views.elements import setting
from ui.views.labels import class_swatches
from ui.views.splits import source_words
from ui.widgets.browser import show
from ui.widgets.canvas import LABELS, Look
from ui.widgets.controls import (
    choice,
    cluster_count_menus,
    control_row,
    menu,
    more_settings,
    setting_widget,
)
from ui.widgets.features import sources_of
from ui.widgets.needs import NothingToShow, need_nodes, need_size
from ui.widgets.network import layer_settings
from ui.work.cache import Same
from ui.work.state import Sketch

TASK_NAMES = {
    "node label": "Node labels",
    "node degree": "Node degree",
    "node clustering": "Node clustering",
    "node pagerank": "Node PageRank",
    "edge links": "Hidden links",
    "edge label": "Edge labels",
    "edge weight": "Edge weights",
    "graph label": "Graph labels",
    "graph triangles": "Triangles in a graph",
    "graph clustering": "A graph’s mean clustering",
    "graph edges": "Edges in a graph",
}
DATASET_NAMES = {**datasets.NAMES, "collection": "Your collection"}
MAX_NODES, MAX_EDGES = 20_000, 100_000
_OWN_ANSWERS = {
    "node degree": "each node’s degree",
    "node clustering": "each node’s clustering coefficient",
    "node pagerank": "each node’s PageRank",
    "edge links": "which pairs of nodes have an edge",
    "graph triangles": "each graph’s number of triangles",
    "graph clustering": "each graph’s mean clustering coefficient",
    "graph edges": "each graph’s number of edges",
}
SPLIT_NAMES = {"transductive": "Transductive", "inductive": "Inductive", "none": "None"}


def task_menu(sketch: Sketch) -> Task:
    task = sketch.document.task
    names = TASK_NAMES | ({"node degree": "Node in-degree"} if sketch.graph.directed else {})
    menu("Predict", "task.name", names, 195, f"{task.level} {task.target}")
    if task.level == "graph":
        menu("Data", "task.dataset", DATASET_NAMES, 135, sketch.document.dataset)
    return task


def graph_set(sketch: Sketch, dataset: str | None = None) -> tuple[Graph, ...]:
    """The document's set of graphs unless another is named, with the chosen input features."""
    graphs, task = _as_stored(sketch, dataset or sketch.document.dataset), sketch.settings.task
    changes: dict[str, Any] = {}
    if task.features != graphs[0].features and task.features in sources_of(graphs):
        changes["features"] = task.features
    if task.derived not in (None, graphs[0].derived):
        changes["derived"] = task.derived
    if not changes:
        return graphs
    return sketch.cache.remember(
        "graph set",
        (Same(graphs), changes),
        lambda: tuple(replace(graph, **changes) for graph in graphs),
        lasting=True,
    )


def _as_stored(sketch: Sketch, chosen: str) -> tuple[Graph, ...]:
    """A set that has to be downloaded waits to be asked for."""
    name = DATASET_NAMES[chosen]
    if chosen == "collection":
        if not sketch.document.collection:
            raise NothingToShow(
                "Open a collection with Upload first, such as a zip in the TU format."
            )
        return sketch.document.collection
    if not datasets.is_available(name):
        if not st.button(f"Download {name}", type="primary"):
            raise NothingToShow(
                f"{name} comes from the TU collection’s site. The server fetches it once."
            )
        bar = st.progress(0, f"Downloading {name}")
        datasets.download(
            name, lambda done, size: bar.progress(min(done / (size or 2 * done), 1.0))
        )
        st.rerun()
    graphs, task = datasets.dataset(name), sketch.settings.task
    if task.edge_input and not task.numbered_atoms:
        return graphs
    key = name, task.edge_input, task.numbered_atoms
    return sketch.cache.remember(
        "built-in set", key, lambda: tuple(map(task.as_input, graphs)), lasting=True
    )


def _is_at_hand(sketch: Sketch) -> bool:
    if (dataset := sketch.document.dataset) == "collection":
        return bool(sketch.document.collection)
    return datasets.is_available(DATASET_NAMES[dataset])


def task_data(sketch: Sketch, task: Task) -> tuple[Sequence[Graph], Hashable]:
    """The graphs to learn from, and a cache key for them."""
    if task.level == "graph":
        graphs = graph_set(sketch)
        return graphs, Same(graphs)
    need_nodes(sketch)
    need_size(sketch, "Learning here", MAX_NODES, MAX_EDGES)
    if (
        task.target == "label"
        and not is_present(targets_of(sketch.graph, task.level, "label")).any()
    ):
        if task.level == "node":
            raise NothingToShow(
                "No node has a label yet. Pick a colour and paint some: each colour is a class."
            )
        raise NothingToShow("No edge has a label. Upload an edge list with a column named “label”.")
    return [sketch.graph], sketch.graph.fingerprint


def current_problem(sketch: Sketch, task: Task) -> Problem:
    graphs, key = task_data(sketch, task)
    seed = sketch.settings.recipe.seed
    try:
        return sketch.cache.remember(
            "problem", (key, task, seed), lambda: prepare(graphs, task, seed), lasting=True
        )
    except OneClass as error:  # as it is for everyone who has just begun to paint
        raise NothingToShow(str(error)) from None
    except TooSmall as error:
        if task.split != "none":
            show(
                "unsplit",
                el(
                    "button",
                    "Use everything for training",
                    class_="small",
                    data_event=setting({"task.split": "none"}),
                ),
            )
        raise NothingToShow(str(error)) from None


def label_look(sketch: Sketch, task: Task) -> Look:
    """For a task on node labels, the canvas shows them, and its paint sets them."""
    if task.level == "graph" and _is_at_hand(sketch):
        return Look(data=graph_set(sketch))
    if (task.level, task.target) != ("node", "label"):
        return Look()
    labels = targets_of(sketch.graph, "node", "label")
    look = Look(paint_column=LABELS, paint_hint="Paint sets a node’s label here. Grey removes it.")
    look.tool = "" if is_present(labels).any() else "paint"
    names = [cell_text(value) for value in labels.tolist()]
    if len(classes := set(names) - {""}) <= MAX_CLASSES and (
        task.kind != "regression" or not is_numeric(labels)
    ):
        swatches = class_swatches(list(classes))
        look.swatch = lambda index: swatches[names[index]]
    return look


def unlabelled_offer(sketch: Sketch, task: Task) -> object:
    """Where the answers come from, when it is not from labels."""
    if not task.from_structure:
        return None
    kind, answers = el("b", "Self-supervised: "), _OWN_ANSWERS[f"{task.level} {task.target}"]
    if sketch.settings.task.name is not None:
        return note(kind, f"the answers come from the graph itself, as {answers}.")
    paint = el(
        "button", "Paint labels", class_="small", data_event=setting({"task.name": "node label"})
    )
    return note(kind, f"this graph has no labels, so it supplies its own: {answers}. ", paint)


def data_notes(sketch: Sketch, task: Task, problem: Problem) -> object:
    """What training has made of the data, where the user might expect otherwise."""
    return sketch.cache.remember(
        "data notes",
        (problem, task),
        lambda: [_given_split_note(problem), _kind_offer(task, problem)],
    )


def _given_split_note(problem: Problem) -> object:
    if split_source(problem.graphs, problem.task) != "given":
        return None
    return note(source_words("given", problem.split, problem.graphs, problem.task.level))


def _kind_offer(task: Task, problem: Problem) -> object:
    """Many whole numbers could be either classes or quantities, so the page says which it took."""
    if task.target != "label" or task.kind:
        return None
    labels = as_numbers(all_targets(problem.graphs, task))
    values = np.unique(labels[is_present(labels)])
    if not is_numeric(values) or len(values) <= FEW_VALUES or (values != values.round()).any():
        return None
    taken, other, kind = (
        ("classes", "quantities", "regression")
        if problem.classes
        else ("quantities", "classes", "classification")
    )
    switch = el(
        "button", f"They are {other}", class_="small", data_event=setting({"task.kind": kind})
    )
    return note(
        f"The labels are {len(values):,} different whole numbers, taken as {taken}. ", switch
    )


def head_controls(task: Task) -> None:
    if task.level == "edge":
        menu(
            "Head",
            "task.head",
            EDGE_HEADS,
            105,
            task.head or ("dot" if task.target == "links" else "concat"),
        )
    if task.level == "graph":
        menu("Readout", "task.readout", AGGREGATORS, 90)
        if setting_widget(
            st.toggle, "DiffPool", "task.diffpool", help="Learn clusters before the readout"
        ):
            choice("Levels", "task.levels", range(1, MAX_LEVELS + 1))
            with control_row():
                cluster_count_menus("task")


def training_settings(sketch: Sketch, task: Task) -> tuple[ModelSpec, Recipe]:
    spec = sketch.settings.network.spec()
    menu("Layers", "network.depth", range(MAX_DEPTH + 1), 64)
    rate: dict[str, Any] = {"step": 0.005, "format": "%g", "width": 95}
    setting_widget(st.number_input, "Learning rate", "recipe.rate", 0.0001, 1000.0, **rate)
    more_settings(lambda: _rare_settings(sketch, task, spec))
    return spec, sketch.settings.recipe.recipe()


def _rare_settings(sketch: Sketch, task: Task, spec: ModelSpec) -> None:
    network, training = st.columns(2)
    with network:
        layer_settings(spec, "network.width", "recipe.seed")
    with training:
        if task.level == "graph":
            whole = {"transductive": "Whole graphs", "none": "None"}
            menu(
                "Split",
                "task.split",
                whole,
                220,
                "none" if task.split == "none" else "transductive",
            )
        else:
            menu("Split", "task.split", SPLIT_NAMES, 220)
        head_controls(task)
        if task.target == "label":
            kinds = {
                None: "Decide from the labels",
                "classification": "Classes",
                "regression": "Quantities",
            }
            menu("Labels are", "task.kind", kinds, 220)
        if not task.from_structure and task.split != "none":
            about = "A random split shares each class among the phases"
            setting_widget(st.toggle, "Stratified", "task.stratified", help=about)
        setting_widget(st.number_input, "Epochs", "recipe.epochs", 1, MAX_EPOCHS, step=50)
        setting_widget(st.number_input, "Dropout", "recipe.dropout", 0.0, 0.9, step=0.1)
        setting_widget(
            st.number_input,
            "Weight decay",
            "recipe.weight_decay",
            0.0,
            1.0,
            step=0.0005,
            format="%g",
        )
