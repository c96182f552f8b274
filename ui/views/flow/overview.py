"""The whole model in one row: the graph after each layer, the embeddings, the head, the loss."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box, edge_paths, fit, node_radius
from gnn_core.figures.markup import el, join, label, svg
from gnn_core.figures.theme import ACCENT, INK
from gnn_core.learning.model import Model
from gnn_core.learning.prediction import Prediction
from gnn_core.words import number, shorten
from ui.views.film import keys
from ui.views.flow.story import Story
from ui.views.labels import class_swatches
from ui.views.tiles import BORDER, at, largest, pointer, tile

WIDTH, HEIGHT, TOP, GAP = 900, 136, 22, 16
MOST_ROWS = 8  # of embeddings
MOST_BARS = 4
_HEADS = {
    None: "W h + b",
    "none": "h itself",
    "dot": "hᵤ · hᵥ",
    "concat": "W [hᵤ ‖ hᵥ] + b",
    "bilinear": "hᵤᵀ W hᵥ",
}


class Panel(NamedTuple):
    title: str
    event: dict[str, Any]  # of a click on its title
    width: float  # a share of the row
    stops: tuple[int, int]  # it is worked out between these
    draw: Callable[[Box], Any]


def _page(name: str, **changes: Any) -> dict[str, Any]:
    return {"do": "go", "key": name, "changes": changes}


def overview(story: Story) -> Markup:
    panels = _panels(story)
    unit = (WIDTH - 2 - GAP * (len(panels) - 1)) / sum(panel.width for panel in panels)
    unit = min(unit, 1.3)
    x = (WIDTH - unit * sum(panel.width for panel in panels) - GAP * (len(panels) - 1)) / 2
    parts: list[Any] = []
    lefts, widths = {}, {}
    for panel in panels:
        box, (begins, ends) = Box(x, TOP, unit * panel.width, HEIGHT - TOP - 2), panel.stops
        middle = box.y + box.height / 2
        parts += [
            pointer((x - GAP + 2, middle), (x - 2, middle)) if parts else None,
            el("rect", **box._asdict(), rx=9, fill=INK, fill_opacity=0.045),
            el("g", panel.draw(box), **keys(opacity={ends - 0.6: 0.13, ends - 0.2: 1})),
            _title(panel, box),
        ]
        for position in (
            min(begins + 0.25, ends),
            max(ends, story.unrolled * (ends == story.unrolled - 1)),
        ):
            lefts[position], widths[position] = box.x, box.width
        x += box.width + GAP
    ring = {"y": TOP, "height": HEIGHT - TOP - 2, "rx": 9, "fill": "none", "stroke": ACCENT}
    current = el("rect", **ring, stroke_width=2, data_follow="", **keys(x=lefts, width=widths))
    said = "The whole network: " + ", ".join(panel.title for panel in panels)
    return svg(
        WIDTH,
        HEIGHT,
        said,
        parts,
        current,
        role="group",
        class_="picture overview",
        data_ripples="",
    )


def _title(panel: Panel, box: Box) -> Markup:
    size = min(13.5, (box.width + GAP - 4) / (0.5 * (len(panel.title) + 2)))
    reach = el("rect", x=box.x, y=0, width=box.width, height=TOP, fill="none", pointer_events="all")
    link = el("tspan", " ›", fill=ACCENT)
    text = label(box.x + box.width / 2, 10, [panel.title, link], size, font_weight=650)
    action = {"data_event": panel.event, "role": "link", "tabindex": 0}
    return el("g", reach, text, aria_label=f"More about: {panel.title}", **action)


def _panels(story: Story) -> list[Panel]:
    def graph_after(layer: int) -> Callable[[Box], Markup]:
        return lambda box: _graph(story, layer, box)

    trees = _page("trees", **{"trees.view": "pair"})
    panels = [Panel("Input", {"do": "dialog", "key": "Table"}, 150, (-1, 0), graph_after(0))]
    for layer in story.layers:
        times = story.times(layer)
        stops = times.start, times.updated
        panels.append(Panel(f"Layer {layer}", trees, 150, stops, graph_after(layer)))
    narrow = max(1, story.depth / 3)  # the graphs give way first
    stops = story.unrolled, story.embedded
    panels.append(
        Panel(
            "Embeddings", _page("embeddings"), 98 * narrow, stops, lambda b: _embeddings(story, b)
        )
    )
    if (model := story.model) is None or (prediction := story.prediction) is None:
        return panels
    stops = story.embedded, story.predicted
    ending = [
        ("Head", "heads", 80, stops, _head),
        ("Prediction", "heads", 104, stops, _prediction),
        ("Loss", "training", 62, (story.predicted, story.judged), _loss),
    ]
    if model.task.level == "graph":
        ending.insert(0, ("Readout", "pooling", 70, stops, _readout))

    def drawing(draw: Callable[..., Markup]) -> Callable[[Box], Markup]:
        return lambda box: draw(story, model, prediction, box)

    return panels + [
        Panel(
            title,
            story.training if page == "training" else _page(page),
            width * narrow,
            when,
            drawing(draw),
        )
        for title, page, width, when, draw in ending
    ]


def _graph(story: Story, layer: int, box: Box) -> Markup:
    assert story.drawn.positions is not None
    points = fit(story.drawn.positions, box, margin=min(17, box.width / 8) if story.tiled else 7)
    radius, scale = node_radius(points, 11), story.scales[layer]
    values = []
    for (x, y), row, sources in zip(
        points.tolist(), story.rows.tolist(), story.sources(layer), strict=True
    ):
        h, identity = story.values[layer][row], story.value_of(layer, row)
        identity["data_from"] = sources or None
        if story.tiled and radius >= 7:
            values.append(at(x, y, tile(h, scale, 2.3 * radius, 1.7 * radius), **identity))
        else:
            fill = story.colours[layer][story.places[row]]
            dot = {"cx": x, "cy": y, "r": min(1.15 * radius, 6.0), "fill": fill}
            values.append(el("circle", **dot, **identity))
    edges = edge_paths(points, story.drawn.edges, radius, story.drawn.directed, stroke_opacity=0.3)
    return join(edges, el("g", values, stroke_width=0.6, stroke=None if story.tiled else BORDER))


def _embeddings(story: Story, box: Box) -> Markup:
    """The first few rows, and always those that the head gets."""
    wanted = list(dict.fromkeys([story.node, *story.asked, *story.rows.tolist()]))
    cut = len(wanted) > MOST_ROWS
    nodes = sorted(wanted[: MOST_ROWS - cut])
    step, width = min(20.0, (box.height - 8) / (len(nodes) + cut)), 0.56 * box.width
    top = box.y + (box.height - step * (len(nodes) + cut - 1)) / 2
    parts = [label(box.x + 0.63 * box.width, top + step * len(nodes), "⋮", 11)] * cut
    for row, node in enumerate(nodes):
        h, name = story.values[-1][node], story.name(node, 5)
        size = min(11.5, step - 2, 0.36 * box.width / (0.55 * len(name)))
        named = label(-width / 2 - 3, 0, name, size, text_anchor="end")
        value = tile(h, story.scales[-1], width, step - 2.5)
        identity = story.value_of(story.depth, node)
        parts.append(at(box.x + 0.66 * box.width, top + step * row, named, value, **identity))
    return join(parts)


def _fed_by(story: Story, nodes: Any) -> str:
    return " ".join(f"h{story.depth}.{node}" for node in nodes)


def _step(box: Box, words: str, values: Any, **identity: str) -> Markup:
    size = min(13.0, (box.width - 6) / (0.5 * len(words)))
    parts = label(0, -16, words, size), at(0, 12, tile(values, largest(values), box.width - 14, 22))
    return at(box.x + box.width / 2, box.y + box.height / 2, parts, **identity)


def _readout(story: Story, model: Model, prediction: Prediction, box: Box) -> Markup:
    words = "DiffPool" if model.task.clusters else model.task.readout
    sources = _fed_by(story, story.rows)
    return _step(box, words, prediction.inputs[0], data_is="pooled", data_from=sources)


def _head(story: Story, model: Model, prediction: Prediction, box: Box) -> Markup:
    sources = _fed_by(story, story.asked) or "pooled"
    scores = prediction.scores[int(model.one_score) :]
    return _step(box, _HEADS[model.task.head], scores, data_is="scores", data_from=sources)


def _prediction(story: Story, model: Model, prediction: Prediction, box: Box) -> Markup:
    x, y = box.x + box.width / 2, box.y + box.height / 2
    identity = {"data_is": "prediction", "data_from": "scores"}
    if not model.classes:
        return at(x, y, _figure(float(prediction.predicted), box), **identity)
    swatches, chances = class_swatches(model.classes), prediction.predicted
    likeliest = np.sort(np.argsort(-chances, kind="stable")[:MOST_BARS]).tolist()
    room, bars = box.width - 14, []
    for row, k in enumerate(likeliest):
        name, top = model.classes[k], 25.0 * (row - len(likeliest) / 2)
        bar = {"x": -room / 2, "y": top + 15, "height": 7, "rx": 2}
        weight = 700 if k == prediction.chosen else None
        bars += [
            label(
                -room / 2,
                top + 7,
                shorten(name, int(room / 6)),
                11,
                text_anchor="start",
                font_weight=weight,
            ),
            el("rect", **bar, width=room, fill=INK, fill_opacity=0.1),
            el("rect", **bar, width=room * float(chances[k]), fill=swatches[name].fill),
        ]
    return at(x, y, bars, **identity)


def _loss(story: Story, model: Model, prediction: Prediction, box: Box) -> Markup:
    figure = _figure(prediction.loss, box)
    x, y = box.x + box.width / 2, box.y + box.height / 2
    return at(x, y, figure, data_is="loss", data_from="prediction")


def _figure(value: float | None, box: Box) -> Markup:
    text = "none" if value is None else number(value)
    return label(0, 0, text, min(21.0, (box.width - 8) / (0.55 * len(text))), font_weight=700)
