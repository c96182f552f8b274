"""Remedies in words, and the buttons that try and adopt them."""

from collections.abc import Iterable, Sequence
from statistics import fmean, pstdev

from markupsafe import Markup

from gnn_core.figures.markup import el, stressed
from gnn_core.figures.scores import METRIC_WORDS, PHASE_WORDS, score_texts
from gnn_core.graph.derived import symmetry_breakers
from gnn_core.learning.comparison import Comparison
from gnn_core.learning.metrics import best_of
from gnn_core.learning.remedies import REMEDIES, Remedy
from gnn_core.learning.rounding import are_level
from gnn_core.words import listing
from ui.views.comparison import comparison_sentence, warnings
from ui.views.elements import answer

PRESENT = "Your network"


def try_button(id: str, style: str = "small remedy") -> Markup:
    """It goes to Compare, where this one remedy runs beside the present network."""
    changes = {"compare.contest": "remedies", "compare.remedies": [id]}
    event = {"do": "go", "key": "compare", "changes": changes}
    return el("button", f"Try {REMEDIES[id][1]}", class_=style, data_event=event)


def symmetry_warning(derived: Iterable[str]) -> str:
    """Empty, unless one of these inputs breaks symmetry."""
    if not (names := listing(symmetry_breakers(derived))):
        return ""
    return (
        f"{names[0].upper()}{names[1:]} break symmetry: they depend on the nodes’ order, so they "
        "can tell apart even symmetric nodes and isomorphic graphs."
    )


def remedies_sentence(race: Comparison, remedies: Sequence[Remedy]) -> Markup:
    """What the best remedy does to the present network's score, and to its ceiling."""
    if not remedies:
        return answer(el("b", "Tick a remedy"), " to train it beside your network.")
    if [*race.specs] == [PRESENT]:
        return answer(el("b", "No ticked remedy can run here."), " The note below says why.")
    phase = race.problem.reported_phase
    runs = {name: scores[phase] for name, scores in race.scores.items() if scores[phase]}
    scored = [remedy for remedy in remedies if remedy.name in runs]
    if not (race.finished and scored and PRESENT in runs):
        return comparison_sentence(race)

    better, before = best_of(race.metric), fmean(runs[PRESENT])
    after = better(fmean(runs[remedy.name]) for remedy in scored)
    best = [remedy for remedy in scored if are_level(fmean(runs[remedy.name]), after)]
    spread = max(pstdev(runs[name]) for name in (PRESENT, *(remedy.name for remedy in best)))
    helps = not are_level(before, after) and better(before, after) == after

    sentences = []
    if len(scored) > 1 and not helps:
        sentences.append("*None of these beats your network’s mean {score}, {before}*.")
    elif are_level(before, after):
        sentences.append("*With {best}, the mean {score} stays at {before}*.")
    else:
        sentences.append("*With {best}, the mean {score} {moves} from {before} to {after}*.")
        sentences += ["No other does as well."] * (len(scored) > len(best))
        sentences += ["The change is within the spread."] * (abs(after - before) <= spread)
    ceilings = race.ceilings[PRESENT], race.ceilings[best[0].name]
    if len(best) == 1 and (helps or len(scored) == 1):
        moves = "stays at {low}" if are_level(*ceilings) else "goes from {low} to {high}"
        sentences.append(f"The ceiling {moves}.")
    words = dict(zip(("before", "after"), score_texts(race.metric, before, after), strict=True))
    words |= zip(("low", "high"), score_texts(race.metric, *ceilings), strict=True)
    said = stressed(
        " ".join(sentences),
        best=listing([remedy.phrase for remedy in best], 10, " or "),
        score=f"{PHASE_WORDS[phase]} {METRIC_WORDS[race.metric]}",
        moves="rises" if after > before else "falls",
        **words,
    )
    return answer(said, warnings(race))
