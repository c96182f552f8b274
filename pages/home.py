"""Home: the whole model, running on the user's graph."""

import numpy as np
import streamlit as st

from gnn_core.errors import InputError
from gnn_core.expressiveness.reasons import unread_values
from gnn_core.expressiveness.trees import Forest, Tree
from gnn_core.figures.atoms import input_swatches
from gnn_core.figures.markup import el, legend
from gnn_core.graph import Graph
from gnn_core.graph.layout import laid_out
from gnn_core.graph.subgraphs import part_around
from gnn_core.nn.gnn import Run
from ui.page import beside_canvas, open_page
from ui.views.flow import flow
from ui.views.flow.story import MOST_EDGES, MOST_NODES, Story
from ui.views.heads import sight_legend
from ui.views.matrices import matrix_view
from ui.widgets.asking import ASKED_NODES, Question, Reply, question_controls, reply_to
from ui.widgets.browser import show
from ui.widgets.canvas import Look, shown_graph, shown_indices
from ui.widgets.controls import choice, control_row, depth_control, node_picker
from ui.widgets.needs import NothingToShow, need_nodes
from ui.widgets.tasks import label_look, task_menu

EASY_TO_CLICK = 40  # nodes; among more, one is found by its name

sketch = open_page("How does a graph neural network work?")
view = sketch.view.home


def as_drawn(graph: Graph, centre: int) -> Graph:
    """As much of it as the film shows, with its nodes where the canvas has them."""
    if graph.num_nodes > MOST_NODES or graph.num_edges > MOST_EDGES:
        graph = part_around(graph, centre, MOST_NODES, MOST_EDGES)
    canvas = shown_graph(sketch, "graph", shown_indices(sketch))
    assert canvas.positions is not None
    known = np.vstack([canvas.positions, [np.nan, np.nan]])
    return laid_out(graph.with_positions(known[[canvas.indices.get(n, -1) for n in graph.names]]))


def run_of(question: Question, reply: Reply | None) -> Run:
    if reply is None:
        return question.network.run(sketch, [question.graph])
    seen = reply.sight.phase.view(question.graph)
    return sketch.cache.remember(
        "run", (seen.fingerprint, reply.model), lambda: reply.model.run(seen)
    )


def whole_model(question: Question, look: Look) -> None:
    (task, graph, network), reply, obstacle = question, None, ""
    look.selected = need_nodes(sketch)[: ASKED_NODES[task.level] or 1]
    try:
        reply = reply_to(sketch, question, look)
    except (NothingToShow, InputError) as error:  # the layers can run without a head
        obstacle = f"There is no prediction. {error}"
    run = run_of(question, reply)
    (seen,) = run.graphs
    nodes = [seen.index(graph.names[index]) for index in look.selected]
    hides = reply and seen.num_edges < graph.num_edges
    unseen = sight_legend(graph, reply.sight, reply.threshold) if reply and hides else None
    if view.view == "matrices":
        editable = sketch.offers("drawing", "Drawing tools") and seen.num_edges == graph.num_edges
        show("answer", matrix_view(run, nodes[0], view, editable, network.note), unseen)
        return

    depth, drawn = len(run.traces), as_drawn(seen, nodes[0])
    forest = sketch.cache.remember(
        "forest",
        (seen.fingerprint, depth, run.spec.rule.trees),
        lambda: Forest(seen, depth, run.spec),
    )
    story = Story(
        run,
        drawn,
        input_swatches(drawn),
        Tree(forest, nodes[0], depth),
        nodes[: ASKED_NODES[task.level]],
        reply and reply.model,
        reply and reply.prediction,
        obstacle,
    )
    part = f"The film shows {drawn.num_nodes} nodes; the maths uses them all."
    train = el("button", "Train it", class_="small", data_event={"do": "go", "key": "training"})
    course = el(
        "button",
        "New to this? Take the course",
        class_="small",
        data_event={"do": "go", "key": "course"},
    )
    remarks = [
        network.note,
        unread_values(run.spec.rule, [graph]),
        part * (drawn.num_nodes < seen.num_nodes),
    ]
    show(
        "answer",
        flow(story, f"{sketch.work.id} {run.spec.name} {depth} {task.level}"),
        legend(
            " ".join(filter(None, remarks)),
            [" Its head is untrained, so it guesses. ", train]
            if reply and not network.model
            else None,
            None if sketch.work.lesson or sketch.view.projector is not None else [" ", course],
        ),
        unseen,
    )


with beside_canvas(sketch, "home", share=32) as looks:
    with control_row():
        choice("View", "home.view", {"flow": "Flow", "matrices": "Matrices"})
        task = task_menu(sketch)
        look = looks["graph"] = Look(data=label_look(sketch, task).data)
        layers = st.empty()
        question = question_controls(sketch, task, look, "plain", sketch.view.depth)
        if sketch.graph.num_nodes > EASY_TO_CLICK:
            node_picker("Node")
    if not question.network.model:  # a trained one has its own number
        with layers:
            depth_control()
    whole_model(question, look)
