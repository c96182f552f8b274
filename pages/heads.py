"""Prediction heads: from embeddings to a prediction and its loss."""

from gnn_core.figures.markup import legend
from ui.page import beside_canvas, open_page
from ui.views.heads import prediction_cards, prediction_sentence, sight_legend
from ui.views.mistakes import why_button
from ui.widgets.asking import ASKED_NODES, question_controls, reply_to
from ui.widgets.browser import show
from ui.widgets.collection import member_tiles
from ui.widgets.controls import control_row, node_picker
from ui.widgets.needs import NothingToShow, need_nodes
from ui.widgets.tasks import head_controls, label_look, task_data, task_menu, unlabelled_offer

sketch = open_page("How does an embedding become a prediction?")

with beside_canvas(sketch, "heads") as looks:
    with (row := control_row()):
        task = task_menu(sketch)
        look = looks["graph"] = label_look(sketch, task)
        question = question_controls(sketch, task, look, "gcn", sketch.settings.network.depth)
    nodes, count, network = need_nodes(sketch), ASKED_NODES[task.level], question.network
    look.selected = nodes[:count]
    with row:
        for which, label in enumerate(["Node"] if count == 1 else ["Node u", "Node v"][:count]):
            node_picker(label, which)
        if not network.model:
            head_controls(task)

    tiles = None
    if task.level == "graph":
        graphs, _ = task_data(sketch, task)
        tiles = member_tiles(graphs, range(len(graphs))[:: max(len(graphs) // 5, 1) | 1][:5])
    try:
        model, sight, threshold, prediction = reply_to(sketch, question, look)
    except NothingToShow:
        show("members", tiles)
        raise

    names = [question.graph.names[index] for index in nodes]
    show(
        "answer",
        prediction_sentence(model, prediction, names),
        sight_legend(question.graph, sight, threshold),
        prediction_cards(model, prediction, question.graph, names),
        unlabelled_offer(sketch, task),
        legend(
            network.note,
            [" ", why_button()]
            if network.model
            else " The head is untrained, so its answer is a guess.",
        ),
        tiles,
    )
