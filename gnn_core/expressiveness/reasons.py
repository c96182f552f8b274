"""Verdicts in words: what two nodes see, and what the aggregator keeps or throws away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from gnn_core.expressiveness.focus import Focus, colour_counts, needs_transform, telling_kind
from gnn_core.graph import Graph
from gnn_core.graph.columns import Column, cell_text
from gnn_core.graph.edge_values import WEIGHT, WEIGHTED, EdgeEncoding
from gnn_core.graph.features import COLOUR_COLUMN, PAINTS, joint_columns
from gnn_core.nn.spec import TRIAL_DEPTH, TRIAL_SEEDS, Aggregator, Rule
from gnn_core.words import count_word, listing

if TYPE_CHECKING:
    from gnn_core.expressiveness.verdicts import Verdict

MOST_KINDS = 3  # a sentence that lists more is no longer read

KEPT = {
    "mean": "A mean keeps only the proportions, which are equal, and throws away the counts.",
    "max": "A max keeps only which kinds there are, and throws away how many of each.",
    "min": "A min keeps at most which kinds there are, and throws away how many of each.",
    "std": "A std keeps at most the proportions, which are equal, and throws away the counts.",
}
KEPT_BY_READOUT = {
    "mean": "A mean readout keeps only the proportions, and throws away the number of nodes.",
    "max": "A max readout keeps only which kinds there are, and throws away how many of each.",
}
TRANSFORM = "The raw numbers would tie, so the network must first transform each, as GIN does."
BORNE_OUT = {
    True: "A real network bears this out.",
    False: f"This rests on the refinement that it declares; {TRIAL_SEEDS} real networks agree.",
}
UNDECIDED = "No weights that were tried keep a difference, and nothing proves that none can."
UNDECIDED_WITHOUT_WEIGHTS = "The layers that were run lose this, and nothing proves that all do."


def explain(verdict: Verdict, letter_of: Callable[[int], str] | None = None) -> str:
    """`letter_of` gives a node's letter in a picture whose classes are at least as fine."""
    name, focus = verdict.refinement.rule.name, verdict.focus
    if verdict.refinement.rule.basis == "trials":
        return _after_trials(verdict)
    if not verdict.refinement.rule.hears and verdict.separable is False:
        detail = "it ignores the edges, and the inputs alone give it nothing to go on."
    elif focus is None:
        detail = _without_focus(verdict)
    elif isinstance(verdict.subject, str):
        detail = _about_graphs(verdict, verdict.subject, _Words(focus, letter_of))
    else:
        detail = _about_nodes(verdict.refinement.rule, _Words(focus, letter_of))

    if verdict.separable and needs_transform(verdict.refinement, verdict.subject):
        detail = f"{detail} {TRANSFORM}"
    if unread := unread_values(verdict.refinement.rule, verdict.refinement.graphs):
        detail = f"{detail} {unread}"
    if verdict.refinement.rule.basis == "declared" and verdict.separable is not None:
        detail = f"{detail} {BORNE_OUT[verdict.separable]}"
    if verdict.separable is None:
        spec = verdict.refinement.rule.spec
        tried = UNDECIDED_WITHOUT_WEIGHTS if spec and not spec.kind.has_weights else UNDECIDED
        return f"{name} is undecided: {detail} {tried}"
    if verdict.separable:
        when = "at" if verdict.round == verdict.earliest else "by"
        where = f"layer {verdict.round}" if verdict.round else "the input"
        return f"{name} separates them {when} {where}: {detail}"
    if focus and focus.finding == "neighbours differ":
        return (
            f"{name} fails: {detail} But it learns nothing, and its values always come out equal."
        )
    return f"{name} fails: {detail}"


def unread_values(rule: Rule, graphs: Sequence[Graph]) -> str:
    """A sentence, where the edges have values that the layer cannot read."""
    given = EdgeEncoding.of(graphs)
    read = given.as_read(rule.reads)
    missed = {
        "weights" if name == WEIGHT else "vectors" for name in {*given.numbers} - {*read.numbers}
    }
    missed |= {"types"} if given.types != read.types else set()
    return f"{rule.name} cannot read the edges’ {listing(sorted(missed), last=' or ')}." * bool(
        missed
    )


def _after_trials(verdict: Verdict) -> str:
    name, spec = verdict.refinement.rule.name, verdict.refinement.rule.spec
    if not verdict.separable:
        return (
            f"{name} does not separate them in these trials: {TRIAL_SEEDS} random networks of up "
            f"to {TRIAL_DEPTH} layers gave both the same. It declares no refinement, so that is no "
            "proof."
        )
    if not verdict.round:
        return f"{name} separates them at the input: they differ before any layer."
    when = "at" if verdict.round == verdict.earliest else "by"
    said = f"{name} separates them {when} layer {verdict.round}: a real network does."
    declares = spec is not None and spec.rule.basis == "declared"
    return said + " The refinement that it declares forbids that, and so is wrong." * declares


def _without_focus(verdict: Verdict) -> str:
    sizes = verdict.refinement.union.sizes
    if not sizes.all():
        return "one graph is empty." if sizes.any() else "both graphs are empty."
    if verdict.refinement.rule.virtual_node:
        return (
            "the graphs have other proportions of nodes, so their virtual nodes hear other means."
        )
    if verdict.separable is None:
        return f"the two tie in each of the first {len(verdict.refinement) - 1:,} layers."
    return "their trees differ, but every layer gives the readout the same total."


def _about_nodes(rule: Rule, words: _Words) -> str:
    focus, (u, v) = words.focus, words.focus.nodes
    match focus.finding:
        case "inputs differ":
            return f"{words.inputs_of(u, v)}."
        case "neighbours differ":
            return f"{words.contrast(u, v)}."
        case "same trees" if u == v:
            return "they are the same node."
        case "same trees":
            return "their trees are the same at every depth, so there is no difference to keep."
        case "counts lost" if len(focus.seen_by(u)) == 1:
            lost = f"A {rule.real_aggregator} of equal values throws away how many there are."
            return f"{words.contrast(u, v)}. {lost}"
        case "counts lost":
            return f"{words.contrast(u, v)}. {KEPT[rule.real_aggregator]}"
        case "lost earlier":
            return f"{words.contrast(u, v)}. {_lost_earlier(rule, words)}"
        case "same sum":
            alike = words.inputs[u] == words.inputs[v]
            difference = words.contrast(u, v) if alike else words.inputs_of(u, v)
            return f"{difference}. {_same_sum(rule, focus.tied_at)}"


def _lost_earlier(rule: Rule, words: _Words) -> str:
    focus = words.focus
    a, b = (words.node(node) + words.letter_note(node) for node in focus.confused)
    x, y = map(words.node, focus.origin)
    many, other = (int(focus.refinement.neighbours.degrees[node]) for node in focus.origin)
    if many != other:
        lost = f"that {x} sees {words.neighbours(many)} and {y} sees {count_word(other)}"
    else:
        lost = f"how many of each kind {x} and {y} see"
    how = rule.real_aggregator
    return f"But {a} and {b} look the same to a {how}, which threw away {lost}."


def _same_sum(rule: Rule, layer: int) -> str:
    if rule.normalised:
        return f"Scaled down by the degrees, their messages add up to the same at layer {layer}."
    if rule.reads == "scores":
        return "Attention only weighs the neighbours, and cannot part what is already equal."
    if rule.reads == "type":
        return "It keeps only a mean for each type of edge, and those are the same for both."
    if rule.own_weight:
        return f"Their own vectors are only added in, and at layer {layer} the totals are the same."
    return f"Only the {rule.real_aggregator} is kept, and at layer {layer} it is the same for both."


def _about_graphs(verdict: Verdict, readout: Aggregator, words: _Words) -> str:
    focus, refinement = words.focus, verdict.refinement
    if focus.finding in ("inputs differ", "neighbours differ"):
        round, u = focus.round + (focus.finding == "neighbours differ"), focus.nodes[0]
        colour = int(refinement.after(round)[u])
        a, b = (_amount(side, colour, readout) for side in colour_counts(refinement, round))
        if round:
            return f"{words.portrait(u)}. Nodes like it: {a} in graph A, and {b} in graph B."
        if words.featureless:
            return f"a sum readout counts the nodes. Graph A has {a}, and graph B has {b}."
        if len(words.features) > 1 and words.inputs[u] != words.inputs[focus.nodes[1]]:
            starts = f"Nodes that start like the first: {a} in graph A, and {b} in graph B."
            return f"{words.inputs_of(*focus.nodes)}. {starts}"
        return f"of {words.kind(colour).all}, graph A has {a}, and graph B has {b}."

    tying = focus.refinement if focus.finding == "same trees" else refinement
    first, second = colour_counts(tying, len(tying) - 1)
    kinds = count_word(len(first))
    if focus.finding != "same trees":
        twins = "After each layer, every node ties with one in the other graph."
        said = f"{_about_nodes(refinement.rule, words)} {twins}"
    elif len(first) == 1:
        said = "every node of both graphs has the same tree, at every depth."
    elif first == second:
        said = f"at every depth, both graphs have the same {kinds} trees, and as many of each."
    else:
        said = f"both graphs have the same {kinds} kinds of tree."
    return said if first == second else f"{said} {KEPT_BY_READOUT[readout]}"


def _amount(counts: Counter[int], colour: int, how: Aggregator) -> str:
    if how == "mean" and counts[colour]:
        return f"{counts[colour]:,} out of {counts.total():,}"
    return count_word(counts[colour]) if counts[colour] else "none"


class _Kind(NamedTuple):
    """One colour's name, as each place in a sentence needs it."""

    one: str  # after "one"
    several: str  # after "two"
    all: str  # on its own
    being: str = ""  # after a node's name


class _Words:
    """Names for the nodes, and for the colours that a focus is seen in."""

    def __init__(self, focus: Focus, letter_of: Callable[[int], str] | None) -> None:
        self.focus, self.letter_of, self.refinement = focus, letter_of, focus.refinement
        self.colours, self.inputs = self.refinement.after(focus.round), self.refinement[0]
        self.featureless = self.refinement.counts[0] == 1 and COLOUR_COLUMN not in self.features
        self.self_note = " (counting itself)" * self.refinement.rule.self_loops

    @cached_property
    def features(self) -> dict[str, Column]:
        return joint_columns(self.refinement.graphs)

    def node(self, index: int) -> str:
        first, *others = self.refinement.graphs
        if not others:
            return f"node {first.names[index]}"
        if index < first.num_nodes:
            return f"node {first.names[index]} of graph A"
        return f"node {others[0].names[index - first.num_nodes]} of graph B"

    def letter_note(self, index: int) -> str:
        letter = self.letter_of and self.letter_of(index)
        return f" (kind {letter})" if letter else ""

    def neighbours(self, count: int) -> str:
        word = "node" if self.refinement.rule.self_loops else "neighbour"
        return f"{count_word(count)} {word}{'s' * (count != 1)}{self.self_note}"

    def kind(self, colour: int) -> _Kind:
        # The nodes that the sentence is about, so that the name points at one of them.
        around = (self.refinement.neighbours.of(node).tolist() for node in self.focus.nodes)
        near = [
            u for some in (*around, self.focus.nodes) for u in some if self.colours[u] == colour
        ]
        # An input can name a colour only while the two have the same nodes.
        by_input = ((self.colours == colour) == (self.inputs == self.inputs[near[0]])).all()
        if self.featureless and by_input:
            word = "node" if self.refinement.rule.self_loops else "neighbour"
            return _Kind(word, f"{word}s", f"{word}s")
        letters = {self.letter_of(u) for u in near} if self.letter_of else set()
        # A paint's own letter says nothing new.
        letters -= {"", *(paint[0] for paint in PAINTS)}
        of_kind = f"kind {listing(sorted(letters, key=lambda text: (len(text), text)), 4, ' or ')}"
        also = f" ({of_kind})" * bool(letters)
        value, *others = (column[near[0]] for column in self.features.values())
        if by_input and not others and value in PAINTS:
            return _Kind(value + also, value + also, f"{value} nodes{also}", f"is {value}")
        if by_input and not others:
            phrase, being = f"with input {_cell(value)}{also}", f"has input {_cell(value)}"
        elif letters:
            phrase, being = f"of {of_kind}", f"is of {of_kind}"
        else:
            phrase, being = f"like {self.node(near[0])}", ""
        return _Kind(phrase, phrase, f"nodes {phrase}", being)

    def message(self, message: int) -> _Kind:
        """The name of a neighbour's colour, with the edge that it comes along."""
        neighbours = self.refinement.neighbours
        colour, edge = divmod(message, neighbours.num_kinds)
        if neighbours.values is None:
            return self.kind(colour)
        text, only_weight = neighbours.edge_text(edge), neighbours.values.encoding == WEIGHTED
        way = (
            f" along weight {text}"
            if only_weight
            else f" along “{text}”"
            if text
            else " along a plain edge"
        )
        return _Kind(*(words + way for words in self.kind(colour)[:3]))

    def counted(self, seen: Counter[int]) -> str:
        parts = []
        for message, count in sorted(seen.items()):
            kind = self.message(message)
            parts.append(f"{count_word(count)} {kind.one if count == 1 else kind.several}")
        return listing(parts) or "no neighbours"

    def inputs_of(self, u: int, v: int) -> str:
        name, column = next(item for item in self.features.items() if item[1][u] != item[1][v])
        first, second = _cell(column[u]), _cell(column[v])
        which = f"in the feature “{name}”, " if len(self.features) > 1 else ""
        return f"{which}{self.node(u)} starts as {first}, and {self.node(v)} as {second}"

    def portrait(self, u: int) -> str:
        """What decides a node's next colour."""
        seen, rule = self.focus.seen_by(u), self.refinement.rule
        sees = self.counted(seen)
        if len(seen) > MOST_KINDS:
            sees = f"{count_word(seen.total())} nodes of {count_word(len(seen))} kinds"
        sees += self.self_note
        neighbours = self.refinement.neighbours
        if rule.trees.sends_degree and neighbours.kinds is None:
            degrees = [*map(str, sorted(set(neighbours.degrees[neighbours.of(u)])))]
            sees += f", whose degrees with their self-loops are {listing(degrees, 4)}"
        if rule.own_weight != 0 and (being := self.kind(self.colours[u]).being):
            return f"{self.node(u)} {being} and sees {sees}"
        return f"{self.node(u)} sees {sees}"

    def contrast(self, u: int, v: int) -> str:
        sides, rule = (self.focus.seen_by(u), self.focus.seen_by(v)), self.refinement.rule
        if sides[0] == sides[1]:
            return (
                f"{self.node(u)} and {self.node(v)} hear from nodes of different degrees, "
                "and a message is scaled by its sender’s degree"
            )
        if max(map(len, sides)) <= MOST_KINDS:
            among, (first, second) = "", map(self.counted, sides)
        else:
            colour, _ = telling_kind(sides, rule.aggregator)
            among = f"of {self.message(colour).all}, "
            first, second = (_amount(side, colour, rule.aggregator) for side in sides)
        note = " (each counts itself)" * rule.self_loops
        return f"{among}{self.node(u)} sees {first}, and {self.node(v)} sees {second}{note}"


def _cell(value: float | str) -> str:
    """An input as a sentence shows it: numbers and paints bare, other text in quotes."""
    return f"“{value}”" if isinstance(value, str) and value not in PAINTS else cell_text(value)
