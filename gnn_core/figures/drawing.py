"""How a graph looks, short of pixels. The canvas, its exports and the pictures all draw one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gnn_core.figures.atoms import input_swatches
from gnn_core.figures.bows import APART, bows
from gnn_core.figures.edge_styles import EdgeScale, EdgeStyle
from gnn_core.figures.theme import GREY, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats
from gnn_core.graph.layout import laid_out

RADIUS = 18  # of a node on the canvas, in the units of its position
LONGEST_NAME = 16

Pair = tuple[int, int]
Accents = Mapping[Pair, Mapping[str, Any]]  # colour, opacity, dashes, width, strong and shape


class NodeStyle(NamedTuple):
    swatch: Swatch
    dot: str | None = None  # its fill
    pie: Sequence[tuple[str, float]] = ()  # fills, with their shares
    shape: str = "circle"  # or "small", "square" or "diamond"
    marked: bool = False
    selected: bool = False
    faded: bool = False

    @classmethod
    def over(cls, paint: Swatch, swatch: Swatch) -> "NodeStyle":
        """Where the fill means something else, a dot keeps the paint in sight."""
        return cls(swatch, None if paint in (swatch, GREY) else paint.fill)


class Line(NamedTuple):
    ends: Pair
    style: EdgeStyle
    bow: float
    accent: Mapping[str, Any]


class Drawing(NamedTuple):
    graph: Graph  # laid out
    nodes: Sequence[NodeStyle]
    scale: EdgeScale
    accents: Accents  # a pair that has no edge is drawn too

    @classmethod
    def of(cls, graph: Graph, swatches: Sequence[Swatch] | None = None) -> "Drawing":
        graph = laid_out(graph)
        paints = input_swatches(graph)
        nodes = [NodeStyle.over(*pair) for pair in zip(paints, swatches or paints, strict=True)]
        return cls(graph, nodes, EdgeScale.of([graph]), {})

    @property
    def positions(self) -> Floats:
        assert self.graph.positions is not None
        return self.graph.positions

    def lines(self, points: Floats, radius: float) -> list[Line]:
        return lines_of(points, self.graph, radius, self.scale.styles(self.graph), self.accents)


def lines_of(
    points: Floats,
    graph: Graph,
    radius: float,
    styles: Sequence[EdgeStyle] | None,
    accents: Accents,
) -> list[Line]:
    """The graph's edges in order, and then the other pairs that have an accent."""
    edges = [(u, v) for u, v in graph.edges.tolist()]
    real = set(edges)
    pairs = edges + [pair for pair in accents if pair not in real]
    # Two opposite arrows bow apart, so that each shows its own value.
    valued = graph.directed and styles is not None
    apart = [(u, v) not in real or (valued and u != v and (v, u) in real) for u, v in pairs]
    bent = bows(points, pairs, radius, APART * np.array(apart)).tolist()
    plain = [EdgeStyle()] * (len(pairs) - len(styles or ()))
    return [
        Line(pair, style, 0 if style.strands else bow, accents.get(pair, {}))
        for pair, style, bow in zip(pairs, [*(styles or ()), *plain], bent, strict=True)
    ]
