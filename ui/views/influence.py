"""What each edge and input feature does to one prediction: on the canvas, and in two tables."""

import math
from itertools import islice
from typing import Any

from markupsafe import Markup

from gnn_core.figures.edge_styles import EdgeStyle
from gnn_core.figures.graphs import line_sample
from gnn_core.figures.markup import el, join, note
from gnn_core.figures.tables import card, table
from gnn_core.figures.theme import NEGATIVE, POSITIVE
from gnn_core.graph import Graph
from gnn_core.graph.molecules import atoms_of
from gnn_core.learning.explanation import Explanation
from gnn_core.learning.removals import DERIVING_COSTS, MAX_EXACT
from gnn_core.words import listing, number, short_names, shorten

MOST_LISTED, MOST_FEATURES = 5, 3
MOST_DECIMALS = 8
NO_INFLUENCE = 1e-12  # less is rounding
IDLE_EDGE = {"opacity": 0.2}
_STYLES = {True: EdgeStyle(1.6, POSITIVE), False: EdgeStyle(1.6, NEGATIVE, (8, 6))}


def fine_chance(chance: float, change: float = 1) -> str:
    """A sure prediction moves only in its last digits, so it gets as many as that takes.

    So does one that has moved by a small `change`.

    >>> [fine_chance(p) for p in (0.5, 0.9123, 0.999987, 0.00042, 1.0)]
    ['50.0%', '91.23%', '99.99870%', '0.0420%', 'over 99.99999999%']
    >>> fine_chance(0.708123, 0.00004)
    '70.812%'
    """
    least = 10.0**-MOST_DECIMALS
    if (doubt := 100 * min(chance, 1 - chance)) < least:
        edge = f"over {100 - least:.8f}" if chance > 0.5 else f"under {least:.8f}"
        return f"{edge}%"
    decimals = max(2 - math.floor(math.log10(doubt)), _first_decimal(100 * change))
    return f"{100 * chance:.{min(decimals, MOST_DECIMALS)}f}%"


def _first_decimal(change: float) -> int:
    return -math.floor(math.log10(abs(change))) if abs(change) > NO_INFLUENCE else 0


def prediction_text(found: Explanation, value: float, change: float) -> str:
    return number(value, 4) if found.about is None else fine_chance(value, change)


def _felt(influences: dict[Any, float]) -> dict[Any, float]:
    return {name: value for name, value in influences.items() if abs(value) > NO_INFLUENCE}


def influence_styles(found: Explanation, graph: Graph) -> dict[tuple[int, int], dict[str, Any]]:
    """Solid for and dashed against, and wider for more. The edges are by their ends in `graph`."""
    felt = _felt(found.edges)
    largest, styles = max(map(abs, felt.values()), default=0), {}
    widest = 2.0 if atoms_of(graph) else 3.4  # a double bond's lines must stay apart
    for (u, v), influence in felt.items():
        share, style = abs(influence) / largest, _STYLES[influence > 0]
        styles[graph.indices[u], graph.indices[v]] = {
            "colour": style.colour,
            "dashes": list(style.dashes),
            "width": round(0.8 + (widest - 0.8) * share, 1),
            "opacity": round(0.3 + 0.7 * share**0.5, 1),
        }
    return styles


def influence_key(found: Explanation) -> Markup:
    words = ["raises it", "lowers it"]
    if found.about is not None:
        words = [f"for “{shorten(found.about, 14)}”", "against"]
    return join(
        el("span", el("svg", line_sample(style), width=26, height=10), text)
        for style, text in zip(_STYLES.values(), words, strict=True)
    )


def influence_card(
    found: Explanation, before: float | None, directed: bool, can_erase: bool
) -> Markup:
    """`before` is the prediction before the graph last changed."""
    edges = dict(islice(_felt(found.edges).items(), MOST_LISTED))
    features = dict(islice(_felt(found.features).items(), MOST_FEATURES))
    short = short_names((name for edge in edges for name in edge), 10)
    largest = max(map(abs, [*edges.values(), *features.values()]), default=0)

    def row(name: Any, influence: float, action: Markup | None = None) -> list[Any]:
        words = ("for", "against") if found.about is not None else ("raises", "lowers")
        look = f"width:{3 * abs(influence) / largest:.2f}rem;"
        look += f"background:{_STYLES[influence > 0].colour}"
        after = el(
            "b", prediction_text(found, found.prediction - influence, influence), class_="after"
        )
        bar = el("span", class_="bar", style=look)
        return [name, [bar, words[influence < 0]], ["→ ", after], action]

    def edge_row(edge: tuple[str, str], influence: float) -> list[Any]:
        name = ("→" if directed else "–").join(short[end] for end in edge)
        cut = {"data_event": {"do": "cut", "edge": [*edge]}, "aria_label": f"Erase the edge {name}"}
        erase = el("button", "Erase", class_="small", **cut) if can_erase else None
        return row(el("span", f"Edge {name}", data_light={"graph": [*edge]}), influence, erase)

    rows = [edge_row(*each) for each in edges.items()]
    rows += [row(f"Input {shorten(name, 22)}", value) for name, value in features.items()]
    what = "The prediction" if found.about is None else f"“{shorten(found.about, 24)}”"
    change = 1 if before is None else before - found.prediction
    now = el("b", prediction_text(found, found.prediction, change), class_="now")
    was = "" if before is None else f" It was at {prediction_text(found, before, change)}."
    return card(
        el("span", what, " is at ", now, ".", was),
        table(["Remove", "Its influence", "And get", ""], rows) if rows else None,
        None if edges else note("Removing any one edge changes it by too little to show."),
        _estimates(found),
        class_="card influence",
    )


def _estimates(found: Explanation) -> Markup | None:
    if not found.estimated:
        return None
    return note(
        f"The {listing(found.estimated)} are ranked by an estimate, integrated gradients: removing "
        f"each in turn would pass {MAX_EXACT:,} nodes and messages in all (for edges under derived "
        f"inputs, {MAX_EXACT // DERIVING_COSTS:,}). The numbers listed here are exact."
    )
