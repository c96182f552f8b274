"""Asking a network one question: about the selected node, the selected pair, or the graph."""

from typing import NamedTuple

import numpy as np

from gnn_core.experiment import with_input_of
from gnn_core.graph import Graph
from gnn_core.learning.metrics import USUAL_THRESHOLD
from gnn_core.learning.model import Model
from gnn_core.learning.prediction import Prediction, random_model, trace_prediction
from gnn_core.learning.sight import Sight, sight_of, split_if_any
from gnn_core.learning.task import Task
from ui.server.limits import check_effort
from ui.views.splits import HIDDEN_EDGE
from ui.widgets.canvas import Look
from ui.widgets.needs import NothingToShow
from ui.widgets.network import ModelChoice, network_controls
from ui.widgets.tasks import task_data
from ui.work.state import Sketch

ASKED_NODES = {"node": 1, "edge": 2, "graph": 0}


class Question(NamedTuple):
    task: Task
    graph: Graph  # with the input that the task's data has
    network: ModelChoice


class Reply(NamedTuple):
    model: Model
    sight: Sight
    threshold: float
    prediction: Prediction


def question_controls(sketch: Sketch, task: Task, look: Look, layer: str, depth: int) -> Question:
    """`layer` is the page's own, until the user chooses one."""
    graph, trained = sketch.graph, sketch.work.model
    if look.data and look.data[0].features != "columns":
        graph = with_input_of(look.data[0], graph)
    # The trained head answers only the question that it was trained on.
    asked = task.level, task.target
    fits = trained is not None and (trained.task.level, trained.task.target) == asked
    return Question(task, graph, network_controls(sketch, layer, fits, depth, graph))


def reply_to(sketch: Sketch, question: Question, look: Look) -> Reply:
    """The canvas's look gets what the network was not shown."""
    (task, graph, network), nodes = question, sketch.scene.selection
    if (model := network.model) is None:
        graphs, key = task_data(sketch, task)
        model = sketch.cache.remember(
            "random model",
            (key, task, network),
            lambda: random_model(graphs, task, network.spec, network.seed),
        )
    if not model.accepts(graph):
        raise NothingToShow("This data has other features than your graph. Pick one of its graphs.")

    check_effort([graph], model.spec)
    # A trained network keeps the split that it learned from, whatever has been chosen since.
    asked, seed = (model.task, model.seed) if network.model else (task, sketch.settings.recipe.seed)
    split = sketch.cache.remember(
        "split", (graph.fingerprint, asked, seed), lambda: split_if_any(graph, asked, seed)
    )
    sight = sight_of(graph, asked, split, nodes)
    hidden = np.delete(graph.edges, sight.phase.messages(graph), axis=0)
    look.edge_styles = [(u, v, HIDDEN_EDGE) for u, v in hidden.tolist()]
    look.lit = None if sight.phase.nodes is None else sight.phase.nodes.tolist()

    has_threshold = network.model is not None and len(model.classes) == 2
    threshold = sketch.view.training.threshold if has_threshold else USUAL_THRESHOLD
    prediction = trace_prediction(model, graph, nodes, sight.phase, threshold)
    return Reply(model, sight, threshold, prediction)
