"""Home: the whole model, running on the user's graph."""

from functools import partial

import numpy as np
import streamlit as st
from markupsafe import Markup

from gnn_core.errors import InputError
from gnn_core.expressiveness.reasons import unread_values
from gnn_core.expressiveness.trees import Tree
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
from ui.widgets.colour_by import colour_by
from ui.widgets.controls import choice, control_row, depth_control, node_picker
from ui.widgets.needs import NothingToShow, need_nodes
from ui.widgets.tasks import label_look, task_menu
from ui.work import results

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


def footnote(question: Question, story: Story) -> Markup:
    train = el("button", "Train it", class_="small", data_event=story.training)
    to_course = {"do": "go", "key": "course"}
    course = el("button", "New to this? Take the course", class_="small", data_event=to_course)
    drawn, network = story.drawn.num_nodes, question.network
    remarks = [
        network.note,
        unread_values(story.run.spec.rule, [question.graph]),
        f"The film shows {drawn} nodes; the maths uses them all." * (drawn < story.graph.num_nodes),
    ]
    guesses = story.prediction and not network.model and view.plays_to == "loss"
    browsing = not sketch.work.lesson and sketch.view.projector is None
    return legend(
        " ".join(filter(None, remarks)),
        " Its head is untrained, so it guesses. " if guesses else " ",
        [train, " "] if guesses and browsing else None,
        course if browsing else None,
    )


def whole_model(question: Question, look: Look) -> None:
    (task, graph, network), reply, obstacle = question, None, ""
    look.selected = need_nodes(sketch)[: ASKED_NODES[task.level] or 1]
    try:
        reply = reply_to(sketch, question, look)
    except (NothingToShow, InputError) as error:  # the layers can run without a head
        obstacle = f"There is no prediction. {error}"
    run, wired, unseen = run_of(question, reply), graph, None
    (seen,), depth = run.graphs, len(run.traces)
    if reply and seen.num_edges < graph.num_edges:
        wired = graph.keep_edges(reply.sight.phase.messages(graph))
        unseen = sight_legend(graph, reply.sight, reply.threshold)
    wired = task.without_answers(wired)
    refinement = results.refinement(sketch, run.spec.rule, [wired], depth)
    colours = colour_by(sketch, refinement, network.model, about_ties=False)
    look.swatch, look.key = partial(colours.at, depth), colours.key

    nodes = [seen.index(graph.names[index]) for index in look.selected]
    if view.view == "matrices":
        editable = sketch.offers("drawing", "Drawing tools") and not unseen
        show("answer", matrix_view(run, nodes[0], view, editable, network.note), unseen)
        return
    drawn = as_drawn(seen, nodes[0])
    story = Story(
        run,
        drawn,
        lambda some: colours.shared(depth, (graph.index(seen.names[node]) for node in some)),
        Tree(results.forest(sketch, depth, run.spec, seen), nodes[0], depth),
        nodes[: ASKED_NODES[task.level]],
        reply.model if reply else None,
        reply.prediction if reply else None,
        network.model is not None,
        obstacle,
    )
    name = f"{run.spec.name} {depth} {task.level}"
    show("answer", flow(story, name, view.plays_to == "loss"), footnote(question, story), unseen)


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
