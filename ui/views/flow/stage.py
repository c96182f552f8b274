"""The graph in motion: messages travel, meet and update the nodes, and then it unrolls."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.drawing import Drawing
from gnn_core.figures.graphs import strokes
from gnn_core.figures.markup import el, join, label, svg
from gnn_core.figures.theme import ACCENT, INK
from gnn_core.graph.indexing import group_indices
from gnn_core.words import number, shorten
from ui.views.film import STEADY, keys, place
from ui.views.flow.glyphs import TILE, aggregator_box, during, halo, node_badge
from ui.views.flow.routes import STAGE, Routes
from ui.views.flow.story import Passing, Story, Times
from ui.views.flow.unrolling import unrolling
from ui.views.tiles import BORDER, at, furthest, largest, tile, tint

SHADES = 4  # of each sign, among dots
MOST_WEIGHTS = 4  # that are written among dots
SWAP = 0.45  # a node has its new value this long before the stop


def stage(story: Story) -> Markup:
    routes, drawn, leaves = Routes(story), story.drawn, story.unrolled - 1
    draw = _tiled_node if story.tiled else _dot_node
    order = sorted(range(drawn.num_nodes), key=lambda node: node == story.followed)
    nodes = Drawing.of(drawn).nodes
    graph = el(
        "g",
        strokes(routes.points, routes.lines, routes.radius, drawn.directed, nodes),
        (
            _sending(story, k, (_weights(routes, p) for p in story.passings[k]))
            for k in story.layers
        ),
        (draw(story, routes, node) for node in order),
        (_layer(story, routes, layer) for layer in story.layers),
        **keys(opacity={leaves + 0.05: 1, leaves + 0.45: 0}, shown={0: True, leaves + 0.45: False}),
    )
    said = f"Messages on the graph, and then the computation tree of node {story.tree.node}"
    tree = unrolling(story, routes.spots)
    return svg(STAGE.width, STAGE.height, said, graph, tree, class_="picture stage")


def _placed(point: complex, scale: float = 1) -> str:
    return place(point.real, point.imag, scale)


def _sending(story: Story, layer: int, *children: Any, **attributes: Any) -> Markup:
    times = story.times(layer)
    return el("g", children, **during(times.start + 0.01, times.sent + 0.55), **attributes)


def _layer(story: Story, routes: Routes, layer: int) -> Markup:
    passings, draw = story.passings[layer], _tiled_messages if story.tiled else _dot_messages
    labels = [_weight_labels(story, routes, passing) for passing in passings]
    messages = (draw(story, routes, layer, passing) for passing in passings)
    return join(
        _sending(story, layer, messages, labels, data_layer=layer, **STEADY),
        _aggregates(story, routes, layer),
    )


# Nodes


def _tiled_node(story: Story, routes: Routes, node: int) -> Markup:
    row, faces, sizes = int(story.rows[node]), [], {0.0: 1.0}
    swaps = [story.times(layer).updated - SWAP for layer in story.layers]
    for layer, (arrives, leaves) in enumerate(zip([-1, *swaps], [*swaps, None], strict=True)):
        value = story.values[layer][row]
        face = tile(value, story.scales[layer], *TILE, **story.value_of(layer, row))
        faces.append(el("g", face, **during(arrives, leaves)))
    for swap in swaps:
        sizes |= {swap - 0.08: 1, swap + 0.08: 1.25, swap + 0.3: 1}
    pulse = {t: _placed(routes.spots[node], routes.size * size) for t, size in sizes.items()}
    ring = halo(4) if node == story.followed else None
    return el("g", ring, faces, node_badge(story, [row]), **keys(transform=pulse))


def _dot_node(story: Story, routes: Routes, node: int) -> Markup:
    spot, name = routes.spots[node], story.drawn.names[node]
    fills = [colours[node] for colours in story.colours]
    track = {0.0: fills[0]}
    for layer in story.layers:
        swap = story.times(layer).updated - SWAP
        track |= {swap - 0.2: fills[layer - 1], swap + 0.2: fills[layer]}
    circle = {"cx": spot.real, "cy": spot.imag, "r": routes.radius, "stroke": BORDER}
    named = None
    if node == story.followed:
        radius = max(routes.radius, 8.0)
        circle |= {"r": radius, "stroke": ACCENT, "stroke_width": 3.5}
        named = label(
            spot.real, spot.imag - radius - 10, shorten(name, 24), 13, True, font_weight=700
        )
    disc = el("circle", el("title", name), **circle, **keys(fill=track))
    return el("g", disc, named, data_light={"graph": [name]})


# Messages


def _ends(passing: Passing) -> list[tuple[int, int]]:
    return list(zip(passing.senders.tolist(), passing.receivers.tolist(), strict=True))


def _timed(times: Times, journey: list[str], meeting: str) -> dict[float, str]:
    """A message travels, waits to be looked at, and goes to meet the others."""
    moments = np.linspace(times.start + 0.1, times.sent - 0.15, len(journey)).tolist()
    route = dict(zip(moments, journey, strict=True))
    return route | {times.sent + 0.1: journey[-1], times.sent + 0.45: meeting}


def _tiled_messages(story: Story, routes: Routes, layer: int, passing: Passing) -> Iterator[Markup]:
    scale, size, ends = story.scale_of(passing.messages), 0.68 * routes.size, _ends(passing)
    for index in np.argsort(passing.receivers == story.followed, kind="stable").tolist():
        u, v = ends[index]
        journey = [_placed(point, size) for point in routes.journey(u, v)]
        route = _timed(story.times(layer), journey, _placed(routes.gathering(v), size))
        identity = story.message_of(layer, story.rows[u], story.rows[v])
        face = tile(passing.messages[index], scale, *TILE, class_="message", **identity)
        yield el("g", halo(3.5) if v == story.followed else None, face, **keys(transform=route))


def _dot_messages(story: Story, routes: Routes, layer: int, passing: Passing) -> Iterator[Markup]:
    """Dots of one shade are one path, so that hundreds of them move smoothly."""

    def dots(points: Iterable[complex]) -> str:
        return "".join(f"M{point.real:.0f} {point.imag:.0f}h0" for point in points)

    ends, scale = _ends(passing), largest(passing.messages) or 1
    strongest = furthest(passing.messages)
    shades = np.sign(strongest) * np.ceil(SHADES * np.abs(strongest) / scale)
    kinds = [
        (v == story.followed, shade) for (_, v), shade in zip(ends, shades.tolist(), strict=True)
    ]
    for same in sorted(group_indices(kinds), key=lambda same: kinds[same[0]]):
        (followed, shade), pairs = kinds[same[0]], [ends[index] for index in same]
        journey = [*map(dots, zip(*(routes.journey(u, v) for u, v in pairs), strict=True))]
        route = _timed(story.times(layer), journey, dots(routes.spots[v] for _, v in pairs))
        width, moving = max(routes.radius, 5) * (0.95 if followed else 0.7), keys(d=route)
        colour = tint(shade + 2 * np.sign(shade), SHADES + 2) if shade else BORDER
        if followed:
            yield el("path", stroke=INK, stroke_width=width + 3, stroke_linecap="round", **moving)
        yield el("path", stroke=colour, stroke_width=width, stroke_linecap="round", **moving)


def _weights(routes: Routes, passing: Passing) -> Markup | None:
    """The half of an edge that is next to a node is as wide as the weight of the message to it."""
    if passing.weights is None:
        return None

    def half(u: int, v: int) -> str:
        return "M" + "L".join(f"{p.real:.0f} {p.imag:.0f}" for p in routes.last_half(u, v))

    shares, ends = np.abs(passing.weights) / (largest(passing.weights) or 1), _ends(passing)
    widths = (np.ceil(8 * shares) * (1.1 * routes.size if routes.tiled else 0.55)).tolist()
    paths = (
        el("path", d="".join(half(*ends[i]) for i in same), stroke_width=widths[same[0]])
        for same in group_indices(widths)
    )
    return el("g", paths, fill="none", stroke=ACCENT, stroke_opacity=0.4, class_="weights")


def _weight_labels(story: Story, routes: Routes, passing: Passing) -> Iterator[Markup]:
    """On the way to the selected node: the heaviest first, as far as they have room."""
    if passing.weights is None:
        return
    v, into = story.followed, np.flatnonzero(passing.receivers == story.followed)
    taken = [routes.spots[v]]
    for index in into[np.argsort(-np.abs(passing.weights[into]), kind="stable")]:
        u = int(passing.senders[index])
        spot = routes.along(u, v, 0.42)
        if u == v:
            rest = routes.journey(v, v)[-1]
            spot = rest + (38 * routes.size if routes.tiled else 26) * (
                1 if rest.real < 50 or rest.real >= routes.spots[v].real else -1
            )
        has_room = all(abs((spot - p).real) > 44 or abs((spot - p).imag) > 18 for p in taken)
        if has_room and (story.tiled or len(taken) <= MOST_WEIGHTS):
            taken.append(spot)
            text = f"×{number(passing.weights[index], 2)}"
            yield label(spot.real, spot.imag, text, 12.5, True, font_weight=650, class_="weight")


def _aggregates(story: Story, routes: Routes, layer: int) -> Markup:
    """A box beside each node that has a tile, or the selected one. It then goes into the node."""
    times, steps, boxes = story.times(layer), story.aggregations(layer), []
    if not steps:
        return join()
    scale, size = story.scale_of(steps[0].output[story.rows]), 0.85 * routes.size
    for node in range(story.drawn.num_nodes) if story.tiled else [story.followed]:
        spot, shown = routes.gathering(node), aggregator_box(steps)
        if story.tiled and len(steps) == 1:
            row = story.rows[node]
            total = tile(steps[0].output[row], scale, *TILE, class_="aggregate", data_node=int(row))
            shown = join(total, at(TILE[0] / 2 - 4, -TILE[1] / 2 - 3, shown))
        full = size if story.tiled else 1
        route = {
            times.sent + 0.35: _placed(spot, 0),
            times.sent + 0.55: _placed(spot, full),
            times.aggregated + 0.15: _placed(spot, full),
            times.updated - SWAP: _placed(routes.spots[node], 0.7 * full),
        }
        boxes.append(el("g", shown, **keys(transform=route)))
    return el("g", boxes, **during(times.sent + 0.35, times.updated - SWAP))
