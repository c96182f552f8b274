"""A model's mistakes: their tally, their list, and one of them with its cause."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from markupsafe import Markup

from gnn_core.expressiveness.refinement import Refinement, refine_under
from gnn_core.expressiveness.trees import Forest, Tree
from gnn_core.figures.graphs import thumbnail
from gnn_core.figures.markup import el, join, note, stressed
from gnn_core.figures.scores import PHASE_WORDS, score_texts
from gnn_core.figures.tables import card, row_of
from gnn_core.figures.theme import ClassColours, Swatch
from gnn_core.learning.causes import (
    Cause,
    Outvoted,
    Tie,
    Unfitted,
    UnseenClass,
    side_by_side,
    twin_of,
)
from gnn_core.learning.exam import NO_PHASE, Exam
from gnn_core.learning.mistakes import Mistakes
from gnn_core.nn.spec import ModelSpec
from gnn_core.words import listing, number, plural, short_names, shorten
from ui.views.elements import setting
from ui.views.influence import fine_chance
from ui.views.labels import chance_text, class_chip, class_swatches
from ui.views.trees import live_tree

PER_PAGE = 10
OPEN_MISTAKES = {"training.view": "mistakes", "training.chosen": False, "training.first": 0}
Choose = Callable[[int], dict[str, Any]]  # the event that chooses an example
_NOUNS = {"node": "node", "edge": "pair", "graph": "graph"}


def mistakes_button(text: str) -> Markup:
    return el("button", text, class_="small", data_event=setting(OPEN_MISTAKES))


def why_button() -> Markup:
    """From another page, about the nodes that are selected there, or the canvas's graph."""
    event = {"do": "go", "key": "training", "changes": OPEN_MISTAKES | {"training.chosen": True}}
    return el("button", "Why this prediction?", class_="small", data_event=event)


def _names(exam: Exam, examples: Sequence[int], most: int) -> list[str]:
    if exam.task.level == "graph":
        return [f"No. {exam.seen[each] + 1}" for each in examples]
    short = short_names((name for each in examples for name in exam.names(each)), most)
    joint = "→" if exam.graphs[0].directed else "–"
    return [joint.join(short[name] for name in exam.names(each)) for each in examples]


def _subjects(exam: Exam, examples: Sequence[int]) -> list[str]:
    """As in "test node 5"."""
    noun, subjects = _NOUNS[exam.task.level], []
    for example, name in zip(examples, _names(exam, examples, 24), strict=True):
        if (phase := exam.phases[example]) != NO_PHASE:
            subjects.append(f"{PHASE_WORDS[phase]} {noun} {name}")
        else:
            subjects.append("the graph on the canvas" if noun == "graph" else f"{noun} {name}")
    return subjects


def _text(answer: str | float) -> str:
    return f"“{shorten(answer, 24)}”" if isinstance(answer, str) else number(answer, 4)


def _chips(mistakes: Mistakes) -> Callable[[str | float], Any]:
    if not mistakes.model.classes:
        return _text
    known = {*mistakes.model.classes, *mistakes.exam.targets} - {None}
    swatches = class_swatches(sorted(known))
    return lambda name: class_chip(swatches, str(name))


def tally(mistakes: Mistakes) -> Markup:
    """What ties force is a bound: some weights may or may not get down to it."""
    (made, least), exam = mistakes.tally, mistakes.exam
    total, bar = plural(int(exam.is_judged.sum()), _NOUNS[exam.task.level]), None
    if mistakes.model.classes:
        counts = Counter(exam.phases[mistakes.ranked].tolist())
        parts = [f"{counts[key]:,} in {word}" for key, word in PHASE_WORDS.items() if counts[key]]
        values = {"made": plural(int(made), "mistake"), "phases": listing(parts)}
        words = "*{made}* on {total}: {phases}." if made else "*No mistakes* on {total}."
        shares = {"any weights make at least {:,}": least, "training left {:,}": made - least}
        spans = (el("span", text.format(n), style=f"flex:{n}") for text, n in shares.items() if n)
        bar = el("div", spans, class_="forced") if least else None
    else:
        values = dict(zip(("made", "least"), score_texts("rmse", made, least), strict=True))
        words = "*RMSE is {made}* over all {total}."
        words += " Examples tie, so no weights get below *{least}*." * bool(least)
    if len(mistakes.ranked) and not least:
        is_known = mistakes.model.spec.rule.basis != "trials"
        words += (
            " No tie was found to force any." if is_known else " Your layer’s ties are unknown."
        )
    return el("div", el("p", stressed(words, total=total, **values)), bar, class_="tally")


def mistake_list(mistakes: Mistakes, first: int, chosen: int | None, choose: Choose) -> Markup:
    exam, ranked, classes = mistakes.exam, mistakes.ranked, mistakes.model.classes
    first = max(min(first, len(ranked) - 1), 0) // PER_PAGE * PER_PAGE
    shown, chip, rows = ranked[first : first + PER_PAGE].tolist(), _chips(mistakes), []
    for example, name in zip(shown, _names(exam, shown, 9), strict=True):
        answer, right = mistakes.answer(example), exam.targets[example]
        size = chance_text(mistakes.sureness(example)) if classes else number(abs(answer - right))
        event, pressed = choose(example), str(example == chosen).lower()
        button = el("button", name, aria_pressed=pressed, data_event=event)
        cells = (
            button,
            str(exam.phases[example]) + ", ties" * (twin_of(mistakes, example) is not None),
            chip(answer),
            size.replace("over ", ">"),
            chip(right),
        )
        rows.append(el("tr", (el("td", cell) for cell in cells), data_event=event))
    titles = _NOUNS[exam.task.level].capitalize(), "Phase", "Says", "Sure" if classes else "Off by"
    head = el("thead", el("tr", (el("th", title) for title in (*titles, "Right"))))

    def turn(text: str, name: str, to: int) -> Markup:
        off = None if 0 <= to < len(ranked) else ""
        event = setting({"training.first": max(to, 0)})
        return el("button", text, class_="small", aria_label=name, disabled=off, data_event=event)

    pager = el(
        "span",
        turn("‹", "Previous mistakes", first - PER_PAGE),
        f" {first + 1:,}–{first + len(shown):,} of {len(ranked):,} ",
        turn("›", "Next mistakes", first + PER_PAGE),
    )
    return card(
        ["Surest first" if classes else "Largest first", pager if len(ranked) > PER_PAGE else None],
        el("table", head, el("tbody", rows), class_="numbers"),
        class_="card mistakes",
    )


def mistake_tiles(mistakes: Mistakes, choose: Choose) -> Markup:
    """Until a graph is chosen, pictures of the first few."""
    exam, shown = mistakes.exam, mistakes.ranked[:6].tolist()
    tiles = (
        el("button", thumbnail([exam.graph(each)]), name, data_event=choose(each))
        for each, name in zip(shown, _names(exam, shown, 9), strict=True)
    )
    return el("div", tiles, class_="gallery")


def outcome_sentence(mistakes: Mistakes, example: int) -> Markup:
    right, sentence = mistakes.exam.targets[example], "For {subject} it predicts *{answer}*"
    if mistakes.model.classes:
        sentence += " at {sure}"
    if right is None:
        sentence += ". There is no right answer to compare with."
    elif mistakes.is_wrong(example):
        sentence += ", but the right answer is *{right}*."
    else:
        sentence += ", which is right."
    return stressed(
        sentence,
        subject=_subjects(mistakes.exam, [example])[0],
        answer=_text(mistakes.answer(example)),
        sure=fine_chance(mistakes.sureness(example)) if mistakes.model.classes else "",
        right="" if right is None else _text(right),
    )


def cause_sentence(mistakes: Mistakes, example: int, cause: Cause | None) -> Markup | None:
    spec, exam = mistakes.model.spec, mistakes.exam
    match cause:
        case UnseenClass():
            return stressed("*Training had no example of that class*, so it is never predicted.")
        case Tie():
            return _tie_sentence(mistakes, cause)
        case Outvoted(1, _, _):
            return stressed("*Its only labelled neighbour has another class.*")
        case Outvoted(labelled, other, predicted):
            return stressed(
                "*Its neighbours mostly have another class:* {other} of the {labelled} that have "
                "a label, and {predicted} the predicted one.",
                labelled=labelled,
                other=other,
                predicted=f"{predicted or 'none'} {'have' if predicted > 1 else 'has'}",
            )
        case Unfitted(None):
            return stressed(
                "*Training left it unfitted:* it ties with no training example of another answer, "
                "though that does not prove that this {network} can fit them all.",
                network=spec.name,
            )
        case Unfitted(epoch):
            return stressed(
                "*The network could fit it:* at epoch {epoch} it got every training example right.",
                epoch=epoch,
            )
    if not mistakes.is_wrong(example):
        return None
    unseen = "" if exam.is_training[example] else "it was not trained on, and "
    return join(f"No cause can be shown: {unseen}no tie was found that explains it.")


def _tie_sentence(mistakes: Mistakes, tie: Tie) -> Markup:
    spec, exam = mistakes.model.spec, mistakes.exam
    sentence = "*It ties with {twin}*, whose answer is {right}, in every {depth}-layer {network}"
    if spec.rule.basis == "declared":
        sentence += " that keeps to its declared rule"
    sentence += {
        True: "; with {layers}, one can tell {them} apart.",
        False: ", and no number of layers would separate them.",
        None: "; whether more layers would separate them is undecided.",
    }[tie.separable]
    if tie.outnumbers:
        sentence += " Even so, the right answer would suit more of the tied training examples."
    return stressed(
        sentence,
        twin=_subjects(exam, [tie.twin])[0],
        right=_text(exam.targets[tie.twin]),
        depth=spec.depth,
        network=spec.name,
        layers=plural(tie.layers or 0, "layer"),
        them="their ends" if exam.task.level == "edge" else "them",
    )


def nearest_examples(mistakes: Mistakes, example: int, choose: Choose) -> Markup | None:
    exam, nearest = mistakes.exam, mistakes.nearest(example)
    chip, names = _chips(mistakes), _names(exam, [*nearest], 12)
    buttons = [
        el(
            "button",
            [name, ": ", chip(exam.targets[other])],
            class_="small",
            title=f"At a distance of {number(round(distance, 9))}",
            data_event=choose(other),
        )
        for (other, distance), name in zip(nearest.items(), names, strict=True)
    ]
    title = "The nearest training examples, by embedding"
    return card(title, row_of(buttons), class_="card nearest") if buttons else None


class _OneGraph(ClassColours):
    """The colours of the graph that begins at `start`, among several."""

    def __init__(self, refinement: Refinement, start: int) -> None:
        super().__init__(refinement)
        self.start = start

    def shared(self, round: int, indices: Iterable[int]) -> Swatch:
        return super().shared(round, (self.start + index for index in indices))


def tie_picture(mistakes: Mistakes, example: int, twin: int) -> Markup:
    """Both trees, each in the graph that its phase sees. Whole graphs are shown as they are."""
    exam, both = mistakes.exam, [example, twin]
    pictures: Iterable[Any] = (thumbnail([exam.graph(each)], 220, 120) for each in both)
    if exam.task.level != "graph":
        pictures = _trees(exam, mistakes.model.spec, both)
    panels = (
        el("div", note(subject[0].upper(), subject[1:]), el("div", picture))
        for subject, picture in zip(_subjects(exam, both), pictures, strict=True)
    )
    return row_of(panels, kind="even twins")


def _trees(exam: Exam, spec: ModelSpec, examples: Sequence[int]) -> Iterator[list[Markup]]:
    """One for a node and two for a pair, in colours that are equal where embeddings must be."""
    graphs, places = side_by_side(exam, examples)
    refinement = refine_under(spec.rule, graphs, spec.depth)
    forests = {id(graph): Forest(graph, spec.depth, spec) for graph in graphs}
    for example, place in zip(examples, places, strict=True):
        nodes, forest = exam.nodes[example].tolist(), forests[id(exam.graph(example))]
        colours, width = _OneGraph(refinement, place[0] - nodes[0]), 520 // len(nodes)
        yield [
            live_tree(Tree(forest, n, spec.depth), colours, width=width, height=150) for n in nodes
        ]
