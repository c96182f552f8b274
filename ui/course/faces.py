"""The small picture on a lesson's tile: its idea, drawn from its own scene.

A lesson names one of the functions in `FACES` as its `picture`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from markupsafe import Markup

from gnn_core.expressiveness.refinement import refine
from gnn_core.figures.graphs import Box, arrow, disc, edge_paths, fit, node_radius
from gnn_core.figures.markup import el, label, line, svg
from gnn_core.figures.theme import (
    ACCENT,
    ALERT,
    GREY,
    INK,
    PAINT_COLOURS,
    Swatch,
    heat,
    paint_swatches,
    series,
)
from gnn_core.formats.typed_numbers import read_number_groups
from gnn_core.graph import Graph, examples
from gnn_core.graph.columns import Floats
from gnn_core.learning.injective import MULTISETS
from gnn_core.learning.link_splits import split_edges
from gnn_core.nn.averaging import AVERAGING
from gnn_core.nn.clusters import detected_levels
from gnn_core.nn.geometry import project
from gnn_core.nn.gnn import embed
from gnn_core.nn.pooling import adjacency_of
from gnn_core.nn.spec import ModelSpec
from gnn_core.nn.squashing import influences
from gnn_core.words import number
from ui.views.multisets import MULTISET_PAINTS
from ui.views.squashing import share_swatches
from ui.work.scene import Scene

WHOLE = Box(0, 0, 130, 100)

Face = Callable[[Scene], Sequence[Any]]
FACES: dict[str, Face] = {}


def face(draw: Face) -> Face:
    FACES[draw.__name__] = draw
    return draw


def face_picture(name: str, scene: Scene) -> Markup:
    parts = FACES[name](scene)
    return svg(WHOLE.width, WHOLE.height, "", parts, class_="face", role=None, aria_hidden="true")


# Graphs


@face
def groups(scene: Scene) -> list[Any]:
    """Nodes with the same tree in the same colour, and a ring round the two selected."""
    rings = [
        _dot(point, 12, "none", **_stroke(ACCENT))
        for point in _points(scene.graph)[scene.selection]
    ]
    return [_graph(scene.graph, _classes(scene.graph)), rings]


@face
def messages(scene: Scene) -> list[Any]:
    graph, points = scene.graph, _points(scene.graph)
    centre, fills = int(graph.neighbours.degrees.argmax()), _classes(graph)
    senders = graph.neighbours.of(centre)
    inwards = [(sender, centre) for sender in senders]
    return [
        _graph(graph, fills),
        edge_paths(points, inwards, 12, True, stroke=ACCENT, stroke_opacity=1, stroke_width=2.4),
        [_dot(points[sender], 8, fills[sender]) for sender in senders],
    ]


@face
def wave(scene: Scene) -> list[Any]:
    """Fainter with each step from the selected node."""
    graph, start = scene.graph, scene.selection[0]
    steps = nx.shortest_path_length(nx.Graph(graph.edges.tolist()), start)
    points = _points(graph)
    glow = [_dot(points[v], 14, ACCENT, opacity=0.5**n) for v, n in steps.items()]
    return [glow, _graph(graph, [GREY.fill] * graph.num_nodes)]


@face
def paints(scene: Scene) -> list[Any]:
    pots = [_dot((116, 28 + 22 * n), 8, PAINT_COLOURS[p]) for n, p in enumerate(MULTISET_PAINTS)]
    return [_graph(scene.graph, [GREY.fill] * scene.graph.num_nodes, Box(0, 0, 104, 100)), pots]


@face
def values(scene: Scene) -> list[Any]:
    """A bar for each node's input."""
    x = np.asarray(scene.graph.column("x"), dtype=float)
    lefts, heights = np.linspace(8, 104, len(x)), 42 * x / np.abs(x).max()
    bars = [
        el("rect", x=left, y=50 - max(h, 0), width=18, height=abs(h), fill=heat(h, 1)[0], rx=2)
        for left, h in zip(lefts, heights, strict=True)
    ]
    return [bars, line(17, 50, 113, 50), [_dot((left + 9, 50), 6, GREY.fill) for left in lefts]]


@face
def pair(scene: Scene) -> list[Any]:
    return _pair(scene, "=", (0, 0))


@face
def riddle(scene: Scene) -> list[Any]:
    return _pair(scene, "?", (0, 1))


@face
def clusters(scene: Scene) -> list[Any]:
    graph, points = scene.graph, _points(scene.graph)
    fills, blobs = [GREY.fill] * graph.num_nodes, []
    for n, members in enumerate(detected_levels(graph, 2)[0]):
        for member in members:
            fills[member] = series(n).fill
        blob = [_dot(points[member], 11, series(n).fill) for member in members]
        blobs.append(el("g", blob, opacity=0.25))
    return [blobs, _graph(graph, fills)]


@face
def split(scene: Scene) -> list[Any]:
    """The edges that are held back, in colour."""
    graph, points = scene.graph, _points(scene.graph)
    phases = split_edges(graph).phases
    held = [
        edge_paths(points, graph.edges[phases[name].items], 2, **_stroke(series(n).fill))
        for n, name in ((1, "validation"), (2, "test"))
    ]
    return [_graph(graph, [series(0).fill] * graph.num_nodes), held]


# Trees and multisets


@face
def tree(scene: Scene) -> list[Any]:
    return _tree(scene.graph, scene.selection[0], WHOLE, 2, _classes(scene.graph))


@face
def two_trees(scene: Scene) -> list[Any]:
    fills = _classes(scene.graph)
    return [
        _tree(scene.graph, node, Box(66 * side, 0, 64, 100), 2, fills)
        for side, node in enumerate(scene.selection)
    ]


@face
def neighbours(scene: Scene) -> list[Any]:
    fills = [swatch.fill for swatch in paint_swatches(scene.graph)]
    boxes = Box(0, 14, 44, 72), Box(50, 14, 80, 72)
    return [
        _tree(scene.graph, node, box, 1, fills)
        for node, box in zip(scene.selection, boxes, strict=True)
    ]


@face
def multisets(scene: Scene) -> list[Any]:
    parts: list[Any] = []
    for y, counts in zip((26, 74), scene.view.aggregators.multisets, strict=True):
        bag = np.repeat([PAINT_COLOURS[paint] for paint in MULTISET_PAINTS], counts).tolist()
        parts += [label(14, y - 3, "{", 36), label(116, y - 3, "}", 36)]
        parts += [_dot((38 + 26 * n, y), 11, fill) for n, fill in enumerate(bag)]
        parts.append(label(38 + 26 * len(bag) + 10, y, "+ ?", 22, fill=ACCENT, font_weight=700))
    return parts


@face
def rounds(scene: Scene) -> list[Any]:
    """A row of the nodes for each round, with those of one colour together."""
    refinement = refine(scene.graph)
    rows = np.array([refinement.after(round) for round in range(3)])
    xs, parts = np.linspace(15, 115, rows.shape[1]), []
    for round, row in enumerate(rows[:, np.lexsort(rows[::-1])]):
        y = 16 + 34 * round
        for colour in np.unique(row).tolist():
            ends, fill = xs[row == colour], series(colour).fill
            band = {"stroke": fill, "stroke_width": 23, "stroke_linecap": "round"}
            parts += [line(ends[0], y, ends[-1], y, **band), *(_dot((x, y), 8, fill) for x in ends)]
    return parts


@face
def collisions(_: Scene) -> list[Any]:
    """The multisets of GIN's page, stacked by their sums, and then each in a place of its own."""
    sums, seen, parts = sorted(map(sum, MULTISETS)), Counter[int](), []
    for place, total in zip(np.linspace(6, 124, len(sums)), sums, strict=True):
        x, fill = 10 + 110 * (total - sums[0]) / (sums[-1] - sums[0]), series(seen[total]).fill
        parts += [line(x, 52, place, 86), _dot((x, 46 - 12 * seen[total]), 5.5, fill)]
        parts.append(_dot((place, 88), 3.2, fill))
        seen[total] += 1
    return parts


@face
def pooled(scene: Scene) -> list[Any]:
    bags = read_number_groups(scene.view.pooling.values_a)
    xs, parts = iter(np.linspace(14, 116, sum(map(len, bags)))), []
    for n, bag in enumerate(bags):
        own = [next(xs) for _ in bag]
        middle = float(np.mean(own))
        parts += [line(middle, 50, 65, 86), *(line(x, 14, middle, 50) for x in own)]
        for x, value in zip(own, bag, strict=True):
            parts.append(disc(x, 14, 10, series(n), number(float(value))))
        parts.append(disc(middle, 50, 11, series(n), number(float(sum(bag)))))
    return [parts, disc(65, 86, 12, Swatch(ACCENT), "Σ")]


# Vectors and learning


@face
def vectors(scene: Scene) -> list[Any]:
    """Each node beside its vector, before a layer and after it."""
    spec = ModelSpec("gcn", depth=1, width=3, activation="tanh")
    before, after = (h[:5] for h in embed(scene.graph, spec, scene.view.seed).embeddings)
    fills = _classes(scene.graph)
    nodes = [_dot((11, 16 + 17 * n), 6.5, fill) for n, fill in enumerate(fills[:5])]
    weights = [arrow(44, 72, 54), label(57, 40, "W", 15, font_weight=600)]
    return [nodes, _grid(before[:, :1], 22, 8, 17), weights, _grid(after, 76, 8, 17)]


@face
def shuffle(scene: Scene) -> list[Any]:
    """The adjacency matrix, with the nodes in two orders."""
    adjacency, fills = adjacency_of(scene.graph).toarray(), _classes(scene.graph)
    size, parts = 48 / len(adjacency), [label(28, 80, "⇄", 24, fill=ACCENT)]
    order = np.arange(len(adjacency))
    for x, y, nodes in ((14, 4, order), (80, 48, np.roll(order[::-1], 2))):
        parts += [_dot((x - 7, y + size * (n + 0.5)), 4.2, fills[v]) for n, v in enumerate(nodes)]
        parts += _grid(adjacency[np.ix_(nodes, nodes)], x, y, size)
    return parts


@face
def scatter(scene: Scene) -> list[Any]:
    (projection,) = project([_embedding(scene.graph)])
    spots = projection.points - projection.points.min(axis=0)
    spots = (16, 8) + spots / spots.max(axis=0) * (106, 78)
    labels = np.unique(scene.graph.column(scene.graph.label_column or ""), return_inverse=True)[1]
    return [
        _axes(),
        [_dot(spot, 4, series(n).fill) for spot, n in zip(spots, labels.tolist(), strict=True)],
    ]


@face
def head(scene: Scene) -> list[Any]:
    """A node's vector, and a softmax of its first numbers."""
    h = _embedding(scene.graph)[scene.selection[0]]
    scores = np.exp(h[:2] / np.abs(h).max())
    bars = [
        el("rect", x=76 + 26 * n, y=86 - tall, width=20, height=tall, rx=2, fill=series(n).fill)
        for n, tall in enumerate((90 * scores / scores.sum()).tolist())
    ]
    return [_grid(h[:, None], 12, 14, 18), arrow(38, 66, 50), bars, line(70, 87, 128, 87)]


@face
def curve(_: Scene) -> list[Any]:
    """A sign for training, since a real run would hold up the page."""
    return [_axes(), _falling(72, series(1).fill), _falling(88, series(0).fill)]


@face
def floor(_: Scene) -> list[Any]:
    limit = line(8, 62, 126, 62, stroke_dasharray="1 6", **_stroke(ALERT))
    return [_axes(), _falling(57, series(0).fill), limit]


@face
def fading(_: Scene) -> list[Any]:
    """A path's colours from left to right, as layer after layer averages them."""
    path = replace(examples.sketch("1-2-3-4"), features="identity")
    layers = embed(path, replace(AVERAGING, depth=8)).embeddings
    inks = np.array([list(bytes.fromhex(series(n).fill[1:])) for n in (0, 2, 3, 1)])
    parts = []
    for x, depth in zip(np.linspace(17, 113, 4), (0, 1, 3, 8), strict=True):
        fills = ("#" + bytes(row).hex() for row in (layers[depth] @ inks).astype(np.uint8))
        parts += [line(x, 14, x, 86), [_dot((x, 14 + 24 * n), 9, f) for n, f in enumerate(fills)]]
    return parts


@face
def bottleneck(scene: Scene) -> list[Any]:
    shares = influences(scene.graph, scene.selection[0], scene.view.experiments.layers)[-1]
    return _graph(scene.graph, [swatch.fill for swatch in share_swatches(shares)])


@face
def unlike(_: Scene) -> list[Any]:
    """A grid on which every neighbour has the other colour."""
    graph = examples.grid(12)
    sides = nx.bipartite.color(nx.Graph(graph.edges.tolist()))
    return _graph(graph, [series(sides[node]).fill for node in range(graph.num_nodes)])


def _classes(graph: Graph) -> list[str]:
    return [series(colour).fill for colour in refine(graph)[-1].tolist()]


def _embedding(graph: Graph) -> Floats:
    spec = ModelSpec("gcn", depth=3, width=4, activation="tanh")
    return embed(replace(graph, features="identity"), spec).embeddings[-1]


def _points(graph: Graph, box: Box = WHOLE) -> Floats:
    assert graph.positions is not None
    return fit(graph.positions, box, margin=box.height * (0.14 if graph.num_nodes < 10 else 0.08))


def _graph(graph: Graph, fills: Sequence[str], box: Box = WHOLE) -> list[Any]:
    points = _points(graph, box)
    radius = max(node_radius(points, 0.08 * box.height), 2.8)
    dots = [_dot(point, radius, fill) for point, fill in zip(points, fills, strict=True)]
    return [edge_paths(points, graph.edges, radius), dots]


def _pair(scene: Scene, mark: str, colours: Sequence[int]) -> list[Any]:
    boxes = Box(0, 0, 66, 56), Box(42, 52, 88, 48)
    drawn = [
        _graph(graph, [series(colour).fill] * graph.num_nodes, box)
        for graph, colour, box in zip(scene.pair, colours, boxes, strict=True)
    ]
    return [drawn, label(96, 24, mark, 34, fill=ACCENT, font_weight=700)]


def _tree(graph: Graph, root: int, box: Box, depth: int, fills: Sequence[str]) -> list[Any]:
    def leaves(node: int, below: int) -> int:
        return sum(leaves(u, below - 1) for u in graph.neighbours.of(node)) if below else 1

    step, rise = box.width / leaves(root, depth), (box.height - 26) / depth

    def draw(node: int, below: int, left: float) -> list[Any]:
        x, y = left + step * leaves(node, below) / 2, box.y + 13 + rise * (depth - below)
        parts = []
        for child in graph.neighbours.of(node) if below else ():
            width = step * leaves(child, below - 1)
            parts += [line(x, y, left + width / 2, y + rise), draw(child, below - 1, left)]
            left += width
        return [parts, _dot((x, y), min(8.5, 0.46 * step) + below, fills[node])]

    return draw(root, depth, box.x)


def _grid(matrix: Floats, x: float, y: float, size: float) -> list[Markup]:
    largest, cells = float(np.abs(matrix).max()), []
    for (row, column), value in np.ndenumerate(matrix):
        fill, strength = heat(value, largest)
        place = {"x": x + size * column, "y": y + size * row, "width": size - 1, "height": size - 1}
        cells.append(el("rect", **place, rx=2, fill=fill, opacity=0.15 + 0.85 * strength))
    return cells


def _dot(at: Iterable[float], radius: float, fill: str, **more: Any) -> Markup:
    x, y = map(float, at)
    return el("circle", cx=x, cy=y, r=float(radius), fill=fill, **more)


def _stroke(colour: str) -> dict[str, Any]:
    return {"stroke": colour, "stroke_opacity": 1, "stroke_width": 2.6, "stroke_linecap": "round"}


def _axes() -> Markup:
    return el("path", d="M8 5V93H126", fill="none", stroke=INK, stroke_opacity=0.35)


def _falling(to: float, colour: str) -> Markup:
    return el("path", d=f"M13 10C26 {to} 44 {to} 124 {to}", fill="none", **_stroke(colour))
