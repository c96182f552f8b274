"""Training's second view: the kept model's mistakes on the graph as it now is, and why."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.errors import InputError
from gnn_core.experiment import with_input_of
from gnn_core.figures.markup import el, join, legend
from gnn_core.graph import Graph
from gnn_core.learning.causes import Cause, Outvoted, Tie, Unfitted, UnseenClass, cause_of
from gnn_core.learning.exam import Exam
from gnn_core.learning.explanation import Explanation, explain
from gnn_core.learning.metrics import USUAL_THRESHOLD
from gnn_core.learning.mistakes import Mistakes
from gnn_core.learning.model import Model
from gnn_core.learning.problem import Problem, prepare
from gnn_core.learning.record import Record
from gnn_core.learning.remedies import remedies_for
from ui.server.limits import check_effort
from ui.views import influence
from ui.views import mistakes as views
from ui.views.elements import answer, setting
from ui.views.remedies import try_button
from ui.views.splits import HIDDEN_EDGE, NO_PHASE_SHAPE, PHASE_SHAPES
from ui.widgets.browser import show
from ui.widgets.canvas import Look
from ui.widgets.collection import offer_members
from ui.widgets.needs import NothingToShow
from ui.widgets.tasks import label_look, task_data
from ui.work.cache import Same
from ui.work.state import Sketch

MOST_LIT_EDGES = 30  # the strongest; their ends and the example's neighbours stand out
_BACK = el("button", "← Curves", class_="small", data_event=setting({"training.view": "curves"}))


class _Watched(NamedTuple):
    """An example's prediction, and what it was before the graph last changed."""

    graph: str  # its fingerprint
    found: Explanation
    before: float | None


def keep_problem(sketch: Sketch, problem: Problem) -> None:
    """The split that the run learned from has to outlast an edit, which would draw another."""
    if (run := sketch.document.run) and run.record.data == problem.fingerprint:
        sketch.cache.forget("trained on")
        sketch.cache.remember("trained on", _key(run.record), lambda: problem, lasting=True)


def _key(record: Record) -> object:
    return record.data, record.task


def mistakes_view(sketch: Sketch, model: Model, record: Record) -> Look:
    sketch.screen.playing = None
    try:
        problem, mistakes = _examined(sketch, model, record)
    except (NothingToShow, InputError):
        show("back", el("div", _BACK))
        raise
    example, focus = _chosen(sketch, mistakes)
    choose, look = partial(_choosing, sketch, mistakes.exam), _marked(sketch, mistakes)
    is_edited = model.task.level != "graph" and problem.graphs[0].fingerprint != (
        model.task.without_answers(sketch.graph).fingerprint
    )
    knows_split = record.data in (None, problem.fingerprint)
    if model.task.level == "edge" and not knows_split:  # another split would hide other edges
        show("back", el("div", _BACK))
        raise NothingToShow(
            "The graph has changed since training, and the split of its edges is no longer known. "
            "Put the graph back as it was, or train again."
        )
    top = el("div", _BACK, views.tally(mistakes), class_="row above-mistakes")
    first = sketch.view.training.first
    listed = views.mistake_list(mistakes, first, example, choose) if len(mistakes.ranked) else None
    weights = _weights_note(model, is_edited, knows_split, look)
    if example is None:
        words = "Choose a graph to put it on the canvas. Undo brings yours back."
        tiles = views.mistake_tiles(mistakes, choose)
        show("answer", top, answer(words) if listed else None, _columns(listed, tiles), weights)
        return look

    flawless = _flawless_epoch(record, focus) if record.data else None
    key = Same(focus), example, flawless
    cause = sketch.cache.remember("cause", key, lambda: cause_of(focus, example, flawless))
    if isinstance(cause, Unfitted) and (is_edited or not knows_split):
        cause = None  # training never met this graph
    watched = _watch(sketch, focus, example)
    found, seen = watched.found, focus.exam.graph(example)
    twins = None
    if isinstance(cause, Tie):
        draw = partial(views.tie_picture, focus, example, cause.twin)
        twins = sketch.cache.remember("twins", key, draw)
    can_erase = sketch.offers("drawing", "Drawing tools")
    show(
        "answer",
        top,
        answer(
            views.outcome_sentence(focus, example),
            " ",
            views.cause_sentence(focus, example, cause),
            _remedies(sketch, record, focus, example, cause),
        ),
        _columns(
            listed,
            influence.influence_card(found, watched.before, seen.directed, can_erase),
            views.nearest_examples(focus, example, choose),
        ),
        twins,
        weights,
    )
    return _with_influences(look, sketch.graph, seen, focus.exam.names(example), found)


def _columns(listed: Markup | None, *details: Markup | None) -> Markup:
    return el("div", listed, el("div", details, class_="stack"), class_="row beside-mistakes")


def _examined(sketch: Sketch, model: Model, record: Record) -> tuple[Problem, Mistakes]:
    """The problem that the model was trained on or, if that is lost, the one that it meets now."""
    task, cache = model.task, sketch.cache

    def prepared() -> Problem:
        return prepare(task_data(sketch, task)[0], task, model.seed)

    def check(graphs: Sequence[Graph]) -> None:
        if not model.accepts(graphs[0]):
            raise NothingToShow(
                "Your trained network takes other input features. Go back to those, or train again."
            )
        check_effort(graphs, model.spec)

    problem = cache.remember("trained on", _key(record), prepared, lasting=True)
    edited = None if task.level == "graph" else task_data(sketch, task)[0][0]
    threshold = sketch.view.training.threshold if len(model.classes) == 2 else USUAL_THRESHOLD

    def examine() -> Mistakes:
        check(problem.graphs if edited is None else [edited])
        return Mistakes(model, Exam.of(problem, edited), threshold)

    key = Same(model), problem, edited and edited.fingerprint, threshold
    return problem, cache.remember("mistakes", key, examine)


def _chosen(sketch: Sketch, mistakes: Mistakes) -> tuple[int | None, Mistakes]:
    """The selected nodes, or the canvas's graph. One outside the split joins an exam of its own."""
    exam, graph, names = mistakes.exam, sketch.graph, tuple[str, ...]()
    if exam.task.level == "graph":
        if not sketch.view.training.chosen:
            return None, mistakes
        if not mistakes.model.accepts(graph) and exam.graphs[0].features != "columns":
            graph = with_input_of(exam.graphs[0], graph)
        if not (graph.num_nodes and mistakes.model.accepts(graph)):
            return None, mistakes
        members = np.flatnonzero(exam.seen == sketch.view.training.member).tolist()
        example = next((n for n in members if exam.graph(n).fingerprint == graph.fingerprint), None)
    else:
        if not sketch.view.training.chosen:
            surest = {"selected": exam.names(mistakes.ranked[0])} if len(mistakes.ranked) else {}
            sketch.choose({"training.chosen": True, **surest})
        count, names = exam.nodes.shape[1], sketch.view.selected  # a loop's two ends are one node
        if len(names := names[:count]) < count or not graph.indices.keys() >= {*names}:
            names = tuple(graph.names[index] for index in sketch.scene.selection[:count])
        example = exam.find(names)
    if example is not None:
        return example, mistakes

    def examine() -> Mistakes:
        check_effort([graph], mistakes.model.spec)
        return Mistakes(mistakes.model, exam.also_asking(graph, names), mistakes.scores.threshold)

    key = Same(mistakes), graph.fingerprint, names
    return len(exam.seen), sketch.cache.remember("one more example", key, examine)


def _choosing(sketch: Sketch, exam: Exam, example: int) -> dict[str, Any]:
    if exam.task.level != "graph":
        return setting({"selected": exam.names(example)})
    (ticket,) = offer_members(sketch, [exam.graph(example)])
    changes = {"training.member": int(exam.seen[example]), "training.chosen": True}
    return {"do": "member", "index": ticket, "changes": changes}


def _watch(sketch: Sketch, mistakes: Mistakes, example: int) -> _Watched:
    """The class that was predicted when it was chosen stays the one explained, through edits."""
    exam, model = mistakes.exam, mistakes.model
    graph, names = exam.graph(example), exam.names(example)
    key = Same(model), names or (sketch.view.training.member, graph.title)
    last: _Watched | None = sketch.cache.recall("watched", key)
    if last and last.graph == graph.fingerprint:
        return last
    about = str(mistakes.answer(example)) if model.classes else None
    found = explain(
        model,
        graph,
        names[0] if len(names) == 1 else None,
        names if len(names) == 2 else None,
        last.found.about if last else about,
        confirm=influence.MOST_LISTED,
    )
    watched = _Watched(graph.fingerprint, found, last.found.prediction if last else None)
    sketch.cache.forget("watched")
    return sketch.cache.remember("watched", key, lambda: watched)


def _flawless_epoch(record: Record, mistakes: Mistakes) -> int | None:
    """The curves were measured at the usual threshold."""
    curve = list(record.curves.get("accuracy", {}).get("train", ()))
    return curve.index(1) if 1 in curve and mistakes.scores.threshold == USUAL_THRESHOLD else None


def _remedies(
    sketch: Sketch, record: Record, mistakes: Mistakes, example: int, cause: Cause | None
) -> Markup:
    """Buttons that race one against the present network. Compare shows whether it helps."""
    depth, wanted = mistakes.model.spec.depth, ["skip", "norm"]
    if isinstance(cause, Tie):
        wanted = ["random_walk", "random"]
        if cause.layers is not None and cause.layers <= depth + 1:
            wanted = ["deeper" if cause.layers > depth else "skip"]
    elif isinstance(cause, UnseenClass) or not mistakes.is_wrong(example):
        wanted = []
    elif cause is None or isinstance(cause, Outvoted):
        # On equal inputs, a network that ignores the edges could tell nothing apart.
        wanted = ["skip"] if mistakes.exam.graph(example).featureless else ["mlp", "skip"]
    elif isinstance(cause, Unfitted) and cause.flawless_epoch in record.weights:
        epoch = setting({"epoch": cause.flawless_epoch})
        return join(" ", el("button", "Show that epoch", class_="small", data_event=epoch))
    offered = remedies_for(sketch.settings.network, mistakes.exam.graph(example))
    return join([" ", try_button(id)] for id in wanted if id in offered)


def _weights_note(model: Model, is_edited: bool, knows_split: bool, look: Look) -> Markup:
    words = f"{model.spec.name}, with your trained weights from epoch {model.epoch}"
    if not knows_split:
        words += ". The data has changed since, and the phases may not be those of its training"
    elif is_edited:
        words += ", on the edited graph and the split that it learned from"
    canvas = ""
    if model.task.level != "graph":
        canvas = f" Select any {'node' if model.task.level == 'node' else 'two nodes'} to ask why."
    fills = " Fills are the right answers." * bool(look.swatch)
    return legend(words, ".", fills, " Red rings mark mistakes." * bool(look.marked), canvas)


def _marked(sketch: Sketch, mistakes: Mistakes) -> Look:
    exam, look = mistakes.exam, label_look(sketch, mistakes.exam.task)
    if exam.task.level != "node":
        return look
    places = [sketch.graph.indices[exam.names(each)[0]] for each in range(len(exam.seen))]
    shapes = dict(zip(places, map(PHASE_SHAPES.__getitem__, exam.phases), strict=True))
    wrong = {places[each] for each in mistakes.ranked} if mistakes.model.classes else ()
    return replace(look, marked=wrong, shape=lambda index: shapes.get(index, NO_PHASE_SHAPE))


def _with_influences(
    look: Look, graph: Graph, seen: Graph, names: Sequence[str], found: Explanation
) -> Look:
    """Edges that the example's phase does not see are dotted."""
    felt, asked = influence.influence_styles(found, graph), [graph.indices[n] for n in names]
    shown = {(graph.indices[u], graph.indices[v]) for u, v in seen.named_edges()}
    styles = {
        (u, v): felt.get((u, v), influence.IDLE_EDGE) if (u, v) in shown else HIDDEN_EDGE
        for u, v in graph.edges.tolist()
    }
    ends = [end for edge in islice(felt, MOST_LIT_EDGES) for end in edge]
    heard = [sender for node in asked for sender in graph.neighbours.of(node).tolist()]
    near = [*dict.fromkeys([*asked, *ends, *heard])] if asked else []
    return replace(
        look,
        selected=asked,
        lit=near or None,
        part=near,
        legend=influence.influence_key(found) if felt else None,
        edge_styles=[(u, v, style) for (u, v), style in styles.items()],
    )
