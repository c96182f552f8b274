"""Over-smoothing: the nodes drawing together beside the curve of their spread."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.curves import ticks
from gnn_core.figures.graphs import Box, disc, node_radius
from gnn_core.figures.markup import el, join, label, line, svg
from gnn_core.figures.theme import ACCENT, INK, Swatch
from gnn_core.graph import Graph
from gnn_core.nn.geometry import Projection
from gnn_core.nn.smoothing import FAINT, Smoothing, trend
from gnn_core.words import number, percent
from ui.views.elements import answer
from ui.views.film import keys

MOST_NODES, MOST_EDGES = 100, 300
WIDTH, HEIGHT = 770, 350
CLOUD, PLOT = Box(0, 24, 380, 324), Box(440, 34, 318, 276)


def smoothing_sentence(curve: Sequence[float], averaging: bool) -> Markup:
    """`averaging` says that the layers do nothing but take means."""
    shape, peak, since = trend(curve)
    top, end, last = number(curve[peak]), number(curve[-1]), len(curve) - 1
    low = number(min(curve[since:]))
    before, claim, after = {
        "none": ("", "All nodes have one vector at every layer", ": there is nothing to smooth."),
        "faint": (
            f"The spread never reaches {FAINT}: ",
            "the nodes are nearly alike at every layer",
            ".",
        ),
        "collapses": (
            f"The spread drops from {number(curve[since - 1])} to 0 at layer {since}: ",
            "all nodes have one vector",
            ". That last step is sudden, and no gradual fading.",
        ),
        "vanishes": (
            f"The spread is {top} at layer {peak}, and under a tenth of it from layer {since} on: ",
            "depth has made the nodes nearly alike",
            ".",
        ),
        "falls": (
            f"The spread falls from {top} at layer {peak} to {end} at layer {last}: ",
            "the nodes have grown more alike",
            ", but still differ.",
        ),
        "holds": (
            f"The spread peaks at {top} and ends at {end}, with no deep fall on the way: ",
            "these layers do not smooth the differences away",
            ".",
        ),
        "wavers": (
            f"The spread goes up and down between {low} and {top}, and ends at {end}: ",
            "these layers show no steady smoothing",
            ".",
        ),
    }[shape]
    hint = (
        ""
        if shape in ("none", "vanishes") or averaging
        else " Plain with a mean shows smoothing best."
    )
    return answer(before, el("b", claim), after, hint)


def smoothing_picture(
    found: Smoothing, graph: Graph, swatches: Sequence[Swatch], trails: bool
) -> Markup:
    """For a film with a stop at each layer. `graph` has the nodes of the frames.

    `trails` draws each node's whole way, which means something where no weights move the axes.
    """
    said = f"The nodes, and their spread after 0 to {len(found.curve) - 1} layers"
    cloud = _cloud(found.frames, graph, swatches, trails)
    return svg(WIDTH, HEIGHT, said, cloud, _plot(found.curve))


def _nearest(texts: Sequence[str]) -> dict[str, Any]:
    """The text of the layer that the slider names."""
    return keys(text={layer - 0.5: text for layer, text in enumerate(texts)})


def _cloud(
    frames: Sequence[Projection], graph: Graph, swatches: Sequence[Swatch], trails: bool
) -> Markup:
    """One scale for all the layers, so that drawing together looks like it."""
    points = np.stack([frame.points for frame in frames])  # [layers, nodes, 2]
    room = np.array([CLOUD.width, CLOUD.height]) / 2 - 16
    zoom = (room / np.abs(points).max(axis=(0, 1)).clip(min=FAINT)).min()
    pixels = (zoom * points + (CLOUD.x + CLOUD.width / 2, CLOUD.y + CLOUD.height / 2)).round()
    radius = max(node_radius(pixels[0], 13), 7)
    spots = [[f"{x:.0f} {y:.0f}" for x, y in frame] for frame in pixels.tolist()]
    paths = ["".join(f"M{at[u]}L{at[v]}" for u, v in graph.edges.tolist()) for at in spots]
    nodes = [
        disc(
            0,
            0,
            radius,
            swatch,
            name if len(name) <= 3 else swatch.letter,
            data_light={"graph": [name]},
            **keys(transform=[f"translate({at[index]})" for at in spots]),
        )
        for index, (name, swatch) in enumerate(zip(graph.names, swatches, strict=True))
    ]
    dotted = {"fill": "none", "stroke_width": 2, "stroke_dasharray": "2 3", "opacity": 0.6}
    ways = (
        el("path", d="M" + "L".join(way), stroke=swatch.fill, **dotted)
        for way, swatch in zip(zip(*spots, strict=True), swatches, strict=True)
    )
    titles = [
        "The nodes’ vectors" + f" ({percent(kept)} of their variance)" * (kept < 1 - 1e-9)
        for _, kept in frames
    ]
    return join(
        label(CLOUD.x + CLOUD.width / 2, 10, "", 13, font_weight=650, **_nearest(titles)),
        el("rect", **CLOUD._asdict(), rx=9, fill=INK, fill_opacity=0.03),
        ways if trails else None,
        el("path", fill="none", stroke=INK, stroke_opacity=0.3, **keys(d=paths)),
        nodes,
    )


def _plot(curve: Sequence[float]) -> Markup:
    top, last, floor = 1.08 * max(*curve, FAINT), max(len(curve) - 1, 1), PLOT.y + PLOT.height
    xs = [PLOT.x + PLOT.width * layer / last for layer in range(len(curve))]
    ys = [floor - PLOT.height * value / top for value in curve]
    spots = [f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True)]
    grid = []
    for value in ticks(0, top, 6):
        y = floor - PLOT.height * value / top
        grid.append(line(PLOT.x, y, PLOT.x + PLOT.width, y, stroke_opacity=0.12 if value else 0.4))
        grid.append(label(PLOT.x - 10, y, number(value), text_anchor="end", opacity=0.75))
    for layer in range(0, len(curve), max(last // 8, 1)):
        grid.append(label(xs[layer], floor + 14, layer, opacity=0.75))
    middle, readings = PLOT.x + PLOT.width / 2, [f"Spread: {number(value)}" for value in curve]
    return join(
        label(middle, 10, "", 13, font_weight=650, class_="spread", **_nearest(readings)),
        grid,
        label(middle, floor + 32, "Layers", opacity=0.75),
        el("polyline", points=" ".join(spots), fill="none", stroke=ACCENT, stroke_width=2.5),
        el("circle", r=6, fill=ACCENT, **keys(transform=[f"translate({at})" for at in spots])),
    )
