"""What a network predicts at some epochs: on the canvas, and as a picture of the embeddings."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, legend
from gnn_core.figures.theme import ACCENT, ALERT, GREY, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices
from gnn_core.learning.evaluation import Epoch
from gnn_core.learning.history import History
from gnn_core.learning.inspection import Inspector, Outcome, node_predictions, outcomes
from gnn_core.learning.links import likely_links
from gnn_core.learning.metrics import Scores
from gnn_core.learning.problem import Problem
from gnn_core.nn.geometry import project
from gnn_core.words import plural, short_names
from ui.views.labels import chance_text, class_swatches, shades
from ui.views.mistakes import mistakes_button
from ui.views.plots import Point, scatter
from ui.views.splits import NO_PHASE_SHAPE, PHASE_SHAPES
from ui.views.training import SCATTER_BOX
from ui.widgets.canvas import Look, shown_indices
from ui.work.state import Sketch

MOST_GRAPHS = 200  # in the picture of the embeddings
_TITLES = {
    "node": "Node embeddings, by right answer",
    "edge": "Node embeddings",
    "graph": "Graph embeddings, by right answer",
}


class Frame(NamedTuple):
    """One epoch, for the nodes or graphs that are drawn."""

    epoch: Epoch
    points: Floats  # their embeddings, in a plane
    predictions: Scores | None  # in a task on nodes
    likely: list[tuple[int, int, float]]  # new links, in a task on those


def drawn_indices(sketch: Sketch, problem: Problem) -> Indices:
    if problem.task.level != "graph":
        return shown_indices(sketch)
    members = np.sort(np.concatenate([phase.items for phase in problem.split.phases.values()]))
    return members[:: -(-len(members) // MOST_GRAPHS)]


def frames_of(
    sketch: Sketch, history: History, epochs: Sequence[int], drawn: Indices, like: Floats | None
) -> list[Frame]:
    """Each is turned to match the one before it, and the first to match `like`."""
    problem, task, frames = history.problem, history.problem.task, []
    inspector = sketch.cache.remember("inspector", problem, lambda: Inspector(problem, drawn))
    for epoch in map(history.at, epochs):
        h = inspector.embed(model := epoch.restore())
        h = h if task.level == "graph" else h[drawn]
        like = project([h], like=like)[0].points
        predictions = node_predictions(model, h) if task.level == "node" else None
        suggests = task.target == "links" and history.started
        likely = likely_links(model, sketch.graph, drawn) if suggests else []
        frames.append(Frame(epoch, like, predictions, likely))
    return frames


def _swatches(problem: Problem) -> Callable[[Any], Swatch]:
    """The swatch for a class's number, or for a quantity."""
    if problem.classes:
        by_name = class_swatches(problem.classes)
        return lambda index: by_name[problem.classes[index]]
    return shades(np.concatenate([each.targets for each in problem.examples.values()]))


class Predictions:
    """Frames, judged at a threshold. The canvas's `graph` names their nodes and edges."""

    def __init__(
        self,
        history: History,
        frames: Sequence[Frame],
        graph: Graph,
        drawn: Indices,
        threshold: float,
    ) -> None:
        problem = self.problem = history.problem
        self.frames, self.graph, self.drawn, self.threshold = frames, graph, drawn, threshold
        self.started, self.level = history.started, problem.task.level
        self.swatch = _swatches(problem)
        self.outcomes = [outcomes(problem, frame.epoch, threshold) for frame in frames]
        phases = problem.split.phases
        self.shapes = {
            n: PHASE_SHAPES[name] for name in phases for n in phases[name].items.tolist()
        }

    def shape(self, index: int) -> str:
        """The phase of a node or a graph, where those are what is split."""
        return "circle" if self.level == "edge" else self.shapes.get(index, NO_PHASE_SHAPE)

    def _marked_edges(self, styles: dict[int, dict[str, Any]]) -> list[tuple[Any, ...]]:
        """Styles by an edge's index, with a shape added on those that are held out."""
        held_out = {n: {"shape": shape} for n, shape in self.shapes.items() if shape != "circle"}
        merged = {n: styles.get(n, {}) | held_out.get(n, {}) for n in (*styles, *held_out)}
        return [(*self.graph.edges[index].tolist(), style) for index, style in merged.items()]

    def picture(self, places: Sequence[Floats], at: int) -> Markup:
        """There may be more `places` than frames: earlier ones, for the points to come from."""
        right = self._right()
        wrong = [
            _mistakes(each) if self.started and self.level != "edge" else set()
            for each in self.outcomes
        ]
        wrong = wrong[:1] * (len(places) - len(wrong)) + wrong
        points = [
            Point(right.get(index, GREY), self.shape(index), [index in each for each in wrong])
            for index in self.drawn.tolist()
        ]
        return scatter(SCATTER_BOX, _TITLES[self.level], points, places, at)

    def _right(self) -> dict[int, Swatch]:
        known = {} if self.level == "edge" else self.outcomes[0]
        return {n: self.swatch(known[n].target) for n in self.drawn.tolist() if n in known}

    def canvas(self, stop: int) -> tuple[Look, Markup | None]:
        """How the canvas looks in one frame, and the words that explain it."""
        if self.level == "graph":
            wrong = _mistakes(self.outcomes[stop]) if self.started else ()
            among = f"Among the {len(self.outcomes[stop]):,} graphs it makes "
            return Look(), legend(among, _see(wrong)) if wrong else None
        if self.level == "edge" and not self.started:
            return Look(edge_styles=self._marked_edges({})), None
        if self.level == "edge":
            return (self._links if self.problem.task.target == "links" else self._edges)(stop)
        right, known = self._right(), self.outcomes[stop]
        if not self.started:
            look = Look(lambda index: right.get(index, GREY), shape=self.shape)
            return look, legend("The canvas shows the right answers.")
        predictions = self.frames[stop].predictions
        assert predictions is not None
        answers = replace(predictions, threshold=self.threshold).answers
        fills = {
            index: self.swatch(known[index].predicted if index in known else answer)
            for index, answer in zip(self.drawn.tolist(), answers, strict=True)
        }
        wrong = _mistakes(known)
        mistakes = [" Red rings mark ", _see(wrong)] if wrong else None
        return Look(fills.__getitem__, dot=right.get, marked=wrong, shape=self.shape), legend(
            "On the canvas a node’s fill is the prediction, and its dot the right answer.", mistakes
        )

    def _edges(self, stop: int) -> tuple[Look, Markup]:
        known, bold = self.outcomes[stop], {"strong": True, "opacity": 1}
        styles = self._marked_edges(
            {
                index: {"colour": self.swatch(answer).fill, "dashes": wrong, **bold}
                for index, (_, answer, wrong) in known.items()
            }
        )
        mistakes = [" Dashes mark ", _see(wrong)] if (wrong := _mistakes(known)) else None
        return Look(edge_styles=styles), legend("An edge’s colour is its prediction.", mistakes)

    def _links(self, stop: int) -> tuple[Look, Markup]:
        graph, likely, missed = self.graph, self.frames[stop].likely, _mistakes(self.outcomes[stop])
        styles = self._marked_edges({index: {"colour": ALERT, "opacity": 1} for index in missed})
        suggested = {"colour": ACCENT, "strong": True, "opacity": 1, "dashes": True}
        styles += [(u, v, suggested) for u, v, _ in likely]
        short = short_names((graph.names[n] for u, v, _ in likely for n in (u, v)), 12)
        chips = (
            el(
                "span",
                ("→" if graph.directed else "–").join(short[graph.names[n]] for n in (u, v)),
                f" ({chance_text(chance)})",
                class_="mapped",
                data_light={"graph": [graph.names[u], graph.names[v]]},
            )
            for u, v, chance in likely
        )
        new = ["Given the whole graph, the likeliest new edges are dashed: ", chips]
        return Look(edge_styles=styles), legend(
            f"Red edges were missed, {len(missed):,} in all. "
            if missed
            else "No edge was missed. ",
            new if likely else None,
        )


def _mistakes(known: dict[int, Outcome]) -> set[int]:
    return {index for index, outcome in known.items() if outcome.wrong}


def _see(wrong: Collection[int]) -> Markup:
    return mistakes_button(plural(len(wrong), "mistake"))
