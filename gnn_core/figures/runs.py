"""A pass of a network: the graph after each layer, with equal embeddings in one colour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from gnn_core.figures.excerpts import excerpts
from gnn_core.figures.markup import el, join, note
from gnn_core.figures.tables import card, chip, row_of, table
from gnn_core.figures.theme import series
from gnn_core.graph.columns import Floats, Indices
from gnn_core.words import digits_apart, listing, number, plural, short_names, shorten

if TYPE_CHECKING:
    from gnn_core.nn.gnn import Run

MOST_PANELS = 7
MOST_GROUPS = 8
MOST_COLUMNS = 3


def run_picture(run: Run) -> Markup:
    parts, left_out = excerpts(run.graphs)
    drawn = np.array([index for part in parts for index in part.indices], dtype=np.int64)
    if not len(drawn):
        return note(repr(run))
    short = short_names((name for part in parts for name in part.graph.names), 10)
    names = [short[name] + "′" * n for n, part in enumerate(parts) for name in part.graph.names]
    primes = " Primes mark the later graphs’ nodes." * (len(parts) > 1)
    last = len(run.traces)
    depths = sorted({*range(min(last, MOST_PANELS - 1)), last})
    if skipped := last + 1 - len(depths):
        left_out += f" Not shown: {plural(skipped, 'layer')} before the last."
    panels, colours = [], np.zeros(len(drawn), dtype=np.int64)
    for depth in depths:
        ties = run.ties(depth)
        colours = _inherited(ties[drawn], colours)
        swatches = dict(zip(drawn.tolist(), map(series, colours.tolist()), strict=True))
        h = run.embeddings[depth]
        kinds = plural(
            len(np.unique(ties)), "distinct value" if h.shape[1] == 1 else "distinct vector"
        )
        size = f" of {h.shape[1]:,} numbers" * (h.shape[1] > 1)
        headers = run.encoding.dimensions if depth == 0 else [f"h[{n}]" for n in range(h.shape[1])]
        panels.append(
            card(
                [el("b", f"Layer {depth}" if depth else "Input"), f": {kinds}{size}"],
                (part.picture(swatches.__getitem__, (250, 160), (400, 300)) for part in parts),
                _values(h[drawn], colours, names, headers),
            )
        )
    return join(
        note(
            el("b", run.spec.name),
            ". Nodes with equal embeddings share a colour.",
            primes,
            left_out,
        ),
        row_of(panels),
        (part.remark for part in parts),
    )


def _inherited(groups: Indices, before: Indices) -> Indices:
    """A colour for each node. A group keeps its first node's, unless an earlier group has it.

    >>> _inherited(np.array([7, 3, 7, 5]), np.array([0, 0, 0, 1])).tolist()
    [0, 2, 0, 1]
    """
    firsts = np.sort(np.unique(groups, return_index=True)[1])
    heirs = {before[first]: groups[first] for first in firsts[::-1]}
    colours = {group: colour for colour, group in heirs.items()}
    unused = (colour for colour in range(len(firsts)) if colour not in heirs)
    colours |= {group: next(unused) for group in groups[firsts] if group not in colours}
    return np.array([colours[group] for group in groups])


def _values(h: Floats, colours: Indices, names: Sequence[str], headers: Sequence[str]) -> Markup:
    """A row for each colour."""
    kinds, firsts = np.unique(colours, return_index=True)
    head, cells = _cells(h[firsts[:MOST_GROUPS]], [shorten(header, 10) for header in headers])
    rows = []
    for kind, row in zip(kinds.tolist(), cells, strict=False):
        members = [names[index] for index in np.flatnonzero(colours == kind).tolist()]
        rows.append([chip(series(kind)), listing(members, 5, ", "), *row])
    rest = len(kinds) - len(rows)
    return join(table(["", "nodes", *head], rows), note(f"and {rest:,} more") if rest else None)


def _cells(vectors: Floats, headers: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """The table's head and its numbers. Of long one-hot vectors, it says where the 1 is."""
    width = vectors.shape[1]
    if width > MOST_COLUMNS and np.isin(vectors, (0, 1)).all() and (vectors.sum(axis=1) == 1).all():
        return ["one-hot at"], [[headers[n]] for n in vectors.argmax(axis=1).tolist()]
    columns = _telling_columns(vectors)
    values = vectors[:, columns].tolist()
    digits, more = digits_apart(values), ["…"] * (len(columns) < width)
    rows = [[number(value, digits) for value in row] + more for row in values]
    return [headers[n] for n in columns] + more, rows


def _telling_columns(vectors: Floats) -> list[int]:
    """The few coordinates that best tell the rows apart. After ReLU, the first may all be 0.

    >>> _telling_columns(np.array([[0, 0, 0, 0, 1], [0, 0, 0, 0, 2]]))
    [0, 1, 4]
    """
    sizes = np.abs(vectors).max(axis=0)
    rounded = (vectors / (sizes.max() or 1)).round(9)
    candidates = np.lexsort((-sizes, -np.ptp(rounded, axis=0)))[:64].tolist()
    chosen: list[int] = []
    while candidates and len(chosen) < MOST_COLUMNS:
        best = max(candidates, key=lambda n: len({*map(tuple, rounded[:, [*chosen, n]].tolist())}))
        candidates.remove(best)
        chosen.append(best)
    return sorted(chosen)
