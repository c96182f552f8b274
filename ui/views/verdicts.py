"""Verdicts as cards that light up their nodes on the canvas."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from gnn_core.experiment import SLOTS
from gnn_core.expressiveness.focus import Subject
from gnn_core.expressiveness.reasons import explain
from gnn_core.expressiveness.verdicts import Verdict
from gnn_core.figures.markup import el
from gnn_core.figures.theme import Swatch
from gnn_core.figures.verdicts import focus_picture, verdict_outcome
from gnn_core.graph import Graph
from gnn_core.words import listing
from ui.views.elements import answer


def summary_sentence(subject: str, separable: Mapping[str, bool], remark: str = "") -> Markup:
    can, cannot = (
        [name for name, able in separable.items() if able == way] for way in (True, False)
    )
    if not can or not cannot:
        who = "Every aggregator" if can else "No aggregator"
        return answer(el("b", who), f" can tell {subject} apart.", remark)
    who = listing(can).capitalize()
    return answer(el("b", who), f" can tell {subject} apart; {listing(cannot)} cannot.", remark)


def readout_remark(subject: Subject) -> str:
    """A readout that loses something is part of the answer."""
    return f" That is with a {subject} readout." if subject in ("mean", "max") else ""


def verdict_card(
    name: str, status: Markup, reason: str, picture: Any = None, more: Any = None, **attributes: Any
) -> Markup:
    title = el("div", el("b", name), status, class_="card-title")
    words = el("div", title, el("p", reason))
    return el("div", words, picture, more, class_="card verdict", data_verdict=name, **attributes)


def reason_card(verdict: Verdict, swatch: Callable[[int], Swatch], more: Any = None) -> Markup:
    """`swatch` gives the canvas's own colours and letters."""
    return verdict_card(
        verdict.refinement.rule.name,
        verdict_outcome(verdict),
        explain(verdict, lambda index: swatch(index).letter),
        focus_picture(verdict, swatch),
        more,
        data_light=_focus_nodes(verdict),
    )


def names_by_slot(graphs: Sequence[Graph], indices: Sequence[int]) -> dict[str, list[str]]:
    """Indices among graphs side by side, as the names that each canvas knows."""
    named: dict[str, list[str]] = {}
    start = 0
    for slot, graph in zip(SLOTS, graphs, strict=False):
        end = start + graph.num_nodes
        named[slot] = [graph.names[index - start] for index in indices if start <= index < end]
        start = end
    return named


def _focus_nodes(verdict: Verdict) -> dict[str, list[str]]:
    refinement = verdict.refinement
    centres = verdict.focus.nodes if verdict.focus else ()
    around = [index for centre in centres for index in refinement.neighbours.of(centre)[:200]]
    return names_by_slot(refinement.graphs, [*centres, *around])
