"""The groups of nodes that tie, in words and as buttons."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, note
from gnn_core.figures.tables import chip, row_of
from gnn_core.figures.theme import ClassColours
from gnn_core.graph.columns import Indices
from gnn_core.words import listing, plural, short_names, shorten
from ui.views.elements import answer

MOST_BUTTONS = 12


def few_names(names: Sequence[str], most: int) -> str:
    """A few names, for a tight spot.

    >>> few_names("abcde", 3)
    'a, b +3'
    """
    shown = names if len(names) <= most else names[: most - 1]
    rest = f" +{len(names) - len(shown):,}" if len(names) > most else ""
    return ", ".join(map(short_names(shown, 11).__getitem__, shown)) + rest


def node_chip(colours: ClassColours, round: int, index: int) -> Markup:
    return chip(colours.at(round, index), shorten(colours.refinement.graphs[0].names[index], 24))


def tie_sentence(colours: ClassColours, depth: int, node: int, with_degrees: Indices) -> Markup:
    """`with_degrees` has the classes for GCN, which hears its neighbours' degrees a layer early."""
    names, classes = colours.refinement.graphs[0].names, colours.refinement.after(depth)
    twins = [shorten(names[p], 24) for p in np.flatnonzero(classes == classes[node]) if p != node]
    start = f"With {plural(depth, 'layer')}, " if depth else "Before any layer, "
    subject = node_chip(colours, depth, node)
    if not twins:
        claim = el("b", "can be told from every other node")
        return answer(start, "node ", subject, " ", claim, ": no other has this tree.")
    others = f"{'node' if len(twins) == 1 else 'nodes'} {listing(twins)}"
    claim = el("b", "no GNN can tell")
    early = (with_degrees[classes == classes[node]] != with_degrees[node]).any()
    unless = ", unless it is also told degrees, as GCN is" if early else ""
    return answer(
        start, claim, " node ", subject, f" from {others}{unless}: they have the same tree."
    )


def class_buttons(colours: ClassColours, depth: int, node: int) -> Markup:
    """The largest groups first. A click selects a member, and another click the next one."""
    names, classes = colours.refinement.graphs[0].names, colours.refinement.after(depth)
    _, firsts, sizes = np.unique(classes, return_index=True, return_counts=True)
    buttons = []
    for first in firsts[np.lexsort((firsts, -sizes))][:MOST_BUTTONS].tolist():
        indices = np.flatnonzero(classes == classes[first])
        members = [names[index] for index in indices.tolist()]
        following = indices[np.searchsorted(indices, node, "right") % len(indices)]
        chosen = classes[first] == classes[node]
        buttons.append(
            el(
                "button",
                chip(colours.at(depth, first), colours.at(depth, first).letter or "·"),
                " " + few_names(members, 3),
                class_="small",
                aria_pressed=str(bool(chosen)).lower(),
                data_event={"do": "select", "node": names[following if chosen else first]},
                data_light={"graph": members[:500]},
            )
        )
    rest = note(f"and {len(sizes) - MOST_BUTTONS:,} more") if len(sizes) > MOST_BUTTONS else None
    return row_of(
        el("b", plural(len(sizes), "group"), class_="groups"), buttons, rest, kind="centred"
    )
