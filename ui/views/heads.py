"""A prediction in a sentence, a formula and a diagram."""

from collections.abc import Sequence

from markupsafe import Markup

from gnn_core.figures.markup import el, legend, note, stressed
from gnn_core.figures.scores import PHASE_WORDS
from gnn_core.graph import Graph
from gnn_core.learning.metrics import USUAL_THRESHOLD
from gnn_core.learning.model import Model
from gnn_core.learning.prediction import Prediction
from gnn_core.learning.sight import Sight
from gnn_core.words import number, plural, short_names
from ui.views.elements import answer
from ui.views.formulas import formula
from ui.views.head_diagram import HeadDiagram, quantities
from ui.views.labels import chance_text

_SCORES: dict[str | None, str] = {
    "concat": r"[s|scores] = [W] [\[h_u ‖ h_v\]|concat] [+ b|b]",
    "dot": "[s|scores] = [h_u|h] [·|W] [h_v|h]",
    "bilinear": "[s_k|scores] = [h_uᵀ|h] [W_k|W] [h_v|h]",
}
_SUBJECTS = {"node": "node {}", "edge": "the pair {}, {}", "graph": "this graph"}


def prediction_sentence(model: Model, prediction: Prediction, names: Sequence[str]) -> Markup:
    if prediction.chosen is None:
        said, right = quantities(prediction)
    else:
        chance = chance_text(prediction.predicted[prediction.chosen])
        said, right = f"{model.classes[prediction.chosen]} ({chance})", str(prediction.target)
    if prediction.target is None:
        verdict = "There is no right answer to compare with."
    elif prediction.loss is None:
        verdict = "The right answer is {right}, which it never saw in training."
    else:
        verdict = "The right answer is {right}, so the loss is {loss}."
    return answer(
        stressed(
            "For {subject}, the network predicts *{said}*. " + verdict,
            subject=_SUBJECTS[model.task.level].format(*map(short_names(names, 24).get, names)),
            said=said,
            right=right,
            loss=number(prediction.loss or 0),
        )
    )


def sight_legend(graph: Graph, sight: Sight, threshold: float) -> Markup | None:
    """Its phase, what the network was not shown, and any threshold but the usual one."""
    sentences, seen = [], len(sight.phase.messages(graph))
    if sight.name:
        sentences.append(f"The split puts this example in {PHASE_WORDS[sight.name]}.")
    if seen < graph.num_edges:
        sentences.append(
            f"Messages pass on {seen:,} of {plural(graph.num_edges, 'edge')}, "
            "and the rest are dotted."
        )
    if threshold != USUAL_THRESHOLD:
        sentences.append(f"The threshold, set on Training, is {threshold:g}.")
    return legend(" ".join(sentences)) if sentences else None


def prediction_cards(
    model: Model, prediction: Prediction, graph: Graph, names: Sequence[str]
) -> Markup:
    """The head's formula, over a diagram of its numbers."""
    names = graph.names if model.task.level == "graph" else names
    diagram = HeadDiagram(model, prediction, names, graph.directed).draw()
    scale = None if model.classes else note("μ and σ are the training targets’ mean and spread.")
    return el("div", formula(_formula(model)), diagram, scale, class_="prediction")


def _formula(model: Model) -> str:
    """Its terms are those of the diagram's headings."""
    task, lines = model.task, []
    if task.level == "graph":
        gather = "Σ" if task.readout == "sum" else task.readout
        lines.append(f"[h] = [{gather}_{{0}} h_{{0}}|nodes],".format("c" if task.clusters else "v"))
    lines.append(_SCORES.get(task.head, "[s|scores] = [W] [h] [+ b|b]") + ",")
    if model.classes:
        lines += ["[p = softmax(s)|softmax],", "[loss = −ln p_{right}|loss]"]
    else:
        lines += ["[ŷ = μ + σ s|softmax],", "[loss = (ŷ − y)²|loss]"]
    return "\n".join(lines)
