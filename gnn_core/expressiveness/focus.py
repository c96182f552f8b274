"""Where to look: the two nodes whose neighbours show why a verdict is as it is."""

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from gnn_core.expressiveness.refinement import Refinement, refine_union
from gnn_core.graph.columns import Indices
from gnn_core.graph.edge_values import WEIGHTED
from gnn_core.nn.spec import Aggregator, Rule

Pair = tuple[int, int]  # indices among the nodes of all the graphs, side by side
Subject = Pair | Aggregator  # two nodes, or the readout that two graphs go through


class Focus(NamedTuple):
    """Two nodes, and the colours in which to see their neighbours."""

    nodes: Pair  # for two graphs that differ, the first is of a kind that they do not share evenly
    refinement: Refinement  # the network's own or, where that ties them, the one for whole trees
    round: int
    finding: Literal[
        "inputs differ",
        "neighbours differ",
        "same trees",
        "counts lost",
        "lost earlier",
        "same sum",
    ]
    confused: Pair = (0, 0)  # if it was lost earlier: a neighbour of each, tied but not alike
    origin: Pair = (0, 0)  # and the two nodes further out whose counts were lost
    tied_at: int = 0  # the layer that gives both the same sum

    def seen_by(self, node: int) -> Counter[int]:
        """Its neighbours' colours, each paired with the kind of its edge."""
        return _seen(self.refinement, self.round, node)


def first_difference(refinement: Refinement, subject: Subject) -> int | None:
    if not isinstance(subject, str):
        return refinement.separation(*subject)
    if refinement.read_out(0, subject).any():
        return 0
    return refinement.first_round(lambda c: bool(refinement.union.read_out(c, subject).any()), 1)


def focus_on(refinement: Refinement, subject: Subject) -> Focus | None:
    """None where a graph is empty, the refinement was cut short, or a virtual node decides."""
    if not refinement.union.sizes.all():
        return None
    if refinement.rule.virtual_node:
        without = refine_union(refinement.rule._replace(virtual_node=False), refinement.union)
        same = first_difference(without, subject) == first_difference(refinement, subject)
        return focus_on(without, subject) if same else None
    if (round := first_difference(refinement, subject)) is not None:
        nodes = _telling_pair(refinement, subject, round) if isinstance(subject, str) else subject
        return Focus(
            nodes, refinement, max(round - 1, 0), "neighbours differ" if round else "inputs differ"
        )
    trees = refine_union(refinement.rule.trees, refinement.union)
    if first_difference(trees, subject) is None:
        if isinstance(subject, str):
            size = int(trees.union.sizes[0])
            subject = 0, size + int((trees.final[size:] == trees.final[0]).argmax())
        return Focus(subject, trees, len(trees) - 1, "same trees")
    if not refinement.period:
        return None
    if isinstance(subject, str):
        if (twins := _false_twins(refinement, trees)) is None:
            return None
        subject = twins
    return _loss(refinement, trees, subject)


def needs_transform(refinement: Refinement, subject: Subject) -> bool:
    """Whether the best network's first difference is one that the raw numbers' aggregate hides."""
    rule, union, round = refinement.rule, refinement.union, first_difference(refinement, subject)
    if rule.spec or round not in (0, 1):
        return False
    if round == 0:
        return isinstance(subject, str) and not union.read_out_inputs(subject).any()
    if union.inputs is None and refinement.neighbours.weights is None:
        return False
    if refinement.neighbours.values and refinement.neighbours.values.encoding != WEIGHTED:
        return False
    raw = refine_union(Rule(rule.aggregator, linear=True, reads="weight"), union, rounds=1)
    return first_difference(raw, subject) is None


def as_seen(aggregator: Aggregator, counts: Counter[int]) -> dict[int, Fraction]:
    """What is left of a multiset: its counts, its proportions, or only its set."""
    total = counts.total() if aggregator == "mean" else 1
    return {kind: Fraction(1 if aggregator == "max" else n, total) for kind, n in counts.items()}


def telling_kind(sides: tuple[Counter[int], Counter[int]], how: Aggregator) -> tuple[int, int]:
    """The colour on which two multisets disagree most, and the side that has more of it."""
    (a, b), none = (as_seen(how, side) for side in sides), Fraction(0)
    colour = max(a | b, key=lambda colour: abs(a.get(colour, none) - b.get(colour, none)))
    return colour, int(a.get(colour, 0) < b.get(colour, 0))


def colour_counts(refinement: Refinement, round: int) -> tuple[Counter[int], Counter[int]]:
    """Of each of two graphs."""
    first, second = np.split(refinement.after(round), refinement.union.sizes[:1])
    return Counter(first.tolist()), Counter(second.tolist())


def _seen(refinement: Refinement, round: int, node: int) -> Counter[int]:
    return Counter(refinement.neighbours.heard_by(node, refinement.after(round)).tolist())


def _telling_pair(refinement: Refinement, readout: Aggregator, round: int) -> Pair:
    colours, before = refinement.after(round), refinement.after(max(round - 1, 0))
    colour, side = telling_kind(colour_counts(refinement, round), readout)
    on_side = refinement.union.graph_index == side
    u = int((on_side & (colours == colour)).argmax())
    # The best foil looked just like u until this round.
    likeness = 4 * ~on_side + 2 * (colours != colour) + (before == before[u])
    return u, int(likeness.argmax())


def _false_twins(refinement: Refinement, trees: Refinement) -> Pair | None:
    """A node from each graph. They end up tied, though their trees differ as early as any such."""
    left, right = np.split(np.arange(len(refinement.final)), refinement.union.sizes[:1])
    pair = partial(_tied_but_unlike, left, right, refinement.final)
    round = trees.first_round(lambda shapes: pair(shapes) is not None)
    return None if round is None else pair(trees.after(round))


def _tied_but_unlike(
    left: Indices, right: Indices, colours: Indices, shapes: Indices
) -> Pair | None:
    for ours, theirs in ((left, right), (right, left)):
        twin = np.full(len(colours), -1)  # by colour
        twin[colours[theirs[::-1]]] = theirs[::-1]
        twins = twin[colours[ours]]
        if len(unlike := np.flatnonzero((twins >= 0) & (shapes[ours] != shapes[twins]))):
            found = int(ours[unlike[0]]), int(twins[unlike[0]])
            return found if ours is left else (found[1], found[0])
    return None


def _loss(refinement: Refinement, trees: Refinement, nodes: Pair) -> Focus:
    """What the network threw away, for two nodes that it ties though their trees differ."""
    rule, round = refinement.rule, trees.separation(*nodes) or 0
    focus = Focus(nodes, trees, max(round - 1, 0), "counts lost")
    first, second = (as_seen(rule.aggregator, focus.seen_by(node)) for node in nodes)
    if round and first == second and not rule.normalised:
        return focus
    mixes_edges = rule.spec is not None and refinement.neighbours.kinds is not None
    if rule.own_weight is not None or rule.normalised or mixes_edges:
        ties = (k for k in count(max(round, 1)) if np.ptp(refinement.after(k)[list(nodes)]) == 0)
        return focus._replace(finding="same sum", tied_at=next(ties))
    # Follow neighbours that tie but are not alike, outwards, until the counts themselves are lost.
    path = [nodes]
    for earlier in reversed(range(round)):
        left, right = map(trees.neighbours.of, path[-1])
        if (step := _tied_but_unlike(left, right, refinement.final, trees.after(earlier))) is None:
            break
        path.append(step)
    return focus._replace(finding="lost earlier", confused=path[1], origin=path[-1])
