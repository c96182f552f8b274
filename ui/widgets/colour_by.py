"""“Colour by”: one choice for the canvas and the pictures beside it, with its key."""

from markupsafe import Markup

from gnn_core.expressiveness.refinement import Refinement
from gnn_core.figures.markup import el
from gnn_core.figures.theme import ClassColours, Swatch
from gnn_core.learning.model import Model
from ui.views import colourings
from ui.views.colourings import Colouring
from ui.views.elements import setting
from ui.work.state import Sketch
from ui.work.view import ColourBy

_MEANINGS: dict[ColourBy, str] = {
    "group": "Nodes that this network cannot tell apart share a colour and a letter",
    "input": "What each node starts with",
    "label": "Each node’s right answer",
    "prediction": "What your trained network answers for each node",
}


class ChosenColours(ClassColours):
    """Each node's swatch by the user's choice. Only a group's depends on the round."""

    def __init__(
        self, refinement: Refinement, by: ColourBy, colouring: Colouring | None, key: Markup
    ) -> None:
        super().__init__(refinement)
        self.by, self.key, self._colouring = by, key, colouring

    def at(self, round: int, index: int) -> Swatch:
        return self._colouring.swatch(index) if self._colouring else super().at(round, index)


def colour_by(
    sketch: Sketch, refinement: Refinement, shown: Model | None = None, about_ties: bool = True
) -> ChosenColours:
    """For the refinement of one graph. `shown` is the trained network, if the page shows that."""
    graph, model, view = sketch.graph, sketch.work.model, sketch.view
    threshold, task = view.training.threshold, sketch.document.task
    kind = task.kind if (task.level, task.target) == ("node", "label") else None

    def find() -> dict[ColourBy, Colouring | None]:
        found: dict[ColourBy, Colouring | None] = {
            "group": None,
            "input": colourings.by_input(ClassColours(refinement)),
            "label": colourings.by_label(graph, kind),
        }
        if model and colourings.predicts_nodes(model, graph):
            found["prediction"] = colourings.by_prediction(model, graph, threshold)
        return {by: each for by, each in found.items() if each or by == "group"}

    key = graph.fingerprint, refinement.graphs[0].fingerprint, model, threshold, kind
    offered = sketch.cache.remember("colourings", key, find)
    by = next(
        by for by in (view.colour_by, *_suitable(refinement, shown, about_ties)) if by in offered
    )
    assert by
    colouring = offered[by]
    buttons = [
        el(
            "button",
            each.capitalize(),
            title=_MEANINGS[each],
            aria_pressed=str(each == by).lower(),
            data_event=setting({"colour_by": each}),
        )
        for each in offered
    ]
    if len(buttons) > 1 and sketch.offers("colour_by", "Colour by"):
        lead = el("span", "Colour by", buttons, role="group", aria_label="Colour by")
    else:
        lead = el("span", f"Coloured by {by}:")
    alike = "must tie" if len(refinement) > 1 else "start alike"
    meaning = colouring.key if colouring else el("span", f"nodes that {alike} share a letter")
    return ChosenColours(refinement, by, colouring, el("div", lead, meaning, class_="colour-by"))


def _suitable(refinement: Refinement, shown: Model | None, about_ties: bool) -> list[ColourBy]:
    """The best first. A trained network is about its task, and many inputs make groups confetti."""
    task = shown.task if shown and shown.task.level == "node" else None
    if task and task.target != "label":
        return ["prediction", "group"]
    if task or refinement.counts[0] > colourings.MOST_INPUTS:
        return ["label", "prediction", "input", "group"]
    return ["group"] if about_ties else ["input", "label", "group"]
