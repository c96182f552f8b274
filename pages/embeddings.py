"""Embeddings: where each layer puts the nodes."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st
from markupsafe import Markup

from gnn_core.expressiveness.reasons import unread_values
from gnn_core.figures.markup import legend, note
from gnn_core.figures.theme import ClassColours
from gnn_core.formats.writers import embeddings_csv
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.layout import MAX_DRAWN_NODES
from gnn_core.graph.subgraphs import part_around
from gnn_core.nn.averaging import AVERAGING
from gnn_core.nn.geometry import distances, project, tied_groups
from gnn_core.nn.rounding import rounded_embeddings
from gnn_core.nn.smoothing import DEPTH, Smoothing, smoothing, with_places
from gnn_core.nn.spec import rule_of
from gnn_core.words import plural
from ui.page import beside_canvas, open_page
from ui.server.limits import check_effort
from ui.views import embeddings as charts
from ui.views.cloud import Layer, cloud, travellers
from ui.views.film import Stop, by_stop, film, transport
from ui.views.smoothing import MOST_EDGES, MOST_NODES, smoothing_picture, smoothing_sentence
from ui.widgets.browser import show
from ui.widgets.canvas import Look, shown_indices
from ui.widgets.colour_by import colour_by
from ui.widgets.controls import (
    choice,
    control_row,
    depth_control,
    download,
    node_picker,
    setting_widget,
)
from ui.widgets.needs import need_nodes
from ui.widgets.network import ModelChoice, network_controls
from ui.work import results

HEIGHT = 385
VIEWS = {
    "2d": "2-D",
    "3d": "3-D",
    "vectors": "Vectors",
    "distances": "Distances",
    "smoothing": "Over-smoothing",
}

sketch = open_page("Where does each layer put the nodes?")


def after_layer(network: ModelChoice, depth: int) -> tuple[Floats, Indices]:
    """The nodes' vectors, and which of them are equal."""

    def compute() -> tuple[Floats, Indices]:
        rounded = rounded_embeddings(network.run(sketch), depth)
        return rounded.values, tied_groups(rounded.values, slack=rounded.slack)

    key = sketch.graph.fingerprint, network if depth else network.model  # which encodes the input
    return sketch.cache.remember(f"layer {depth}", key, compute)


def projected(network: ModelChoice, dimensions: int) -> list[Layer]:
    def compute() -> list[Layer]:
        found = [after_layer(network, depth) for depth in range(network.spec.depth + 1)]
        # From the last layer back, so that its widest direction is the picture's.
        frames = project([h for h, _ in found[::-1]], dimensions)[::-1]
        return [Layer(*each, frame) for each, frame in zip(found, frames, strict=True)]

    return sketch.cache.remember("frames", (sketch.graph.fingerprint, network, dimensions), compute)


def remark_on(network: ModelChoice, remark: str) -> Markup:
    return legend(f"{network.note} {unread_values(network.spec.rule, [sketch.graph])} {remark}")


def gliding(network: ModelChoice, colours: ClassColours, node: int) -> None:
    layers, spec = projected(network, 2), network.spec
    groups = travellers(layers, colours, node)
    left_out = sum(map(len, groups)) < sketch.graph.num_nodes
    stops = [Stop(f"Layer {k}" if k else "Input", 1.4) for k in range(len(layers))]
    sentences, remarks = [], []
    for k, (h, ties, frame) in enumerate(layers):
        sentences.append(charts.ties_sentence(colours, spec, k, ties, node))
        remarks.append(
            remark_on(network, charts.projection_remark(frame.kept, h.shape[1], left_out))
        )
    parts = (
        transport(stops, "Layer"),
        by_stop(sentences, spec.depth),
        cloud(layers, groups, colours, node),
        by_stop(remarks, spec.depth),
    )
    show("answer", film("embeddings", stops, parts, at=spec.depth, autoplay=True))


def last_layer(view: str, network: ModelChoice, colours: ClassColours, node: int) -> None:
    graph, depth = sketch.graph, network.spec.depth
    (h, ties), shown = after_layer(network, depth), shown_indices(sketch)
    names, row = [graph.names[index] for index in shown], int(shown.searchsorted(node))
    remark = "" if len(shown) == graph.num_nodes else f"Only the {len(shown)} nodes on the canvas."

    if view == "3d":
        frame = projected(network, 3)[-1].frame
        groups = charts.point_groups(colours, depth, ties, node)
        chart = charts.space_chart(frame.points, h, groups, HEIGHT)
        remark = charts.projection_remark(frame.kept, h.shape[1], len(groups) <= int(ties.max()))
    elif view == "vectors":
        dimensions = charts.dimension_names(network.run(sketch), depth)
        chart = charts.vectors_chart(h[shown, : len(dimensions)], names, dimensions, row, HEIGHT)
        if len(dimensions) < h.shape[1]:
            remark += f" The first {len(dimensions)} of {h.shape[1]:,} numbers."
    else:
        chart = charts.distances_chart(distances(h[shown], ties[shown]), names, row, HEIGHT)
        remark = f"Euclidean distances between the whole vectors. {remark}"

    sentence = charts.ties_sentence(colours, network.spec, depth, ties, node)
    show("answer", sentence, chart=chart, after=remark_on(network, remark))


def embeddings(view: str, network: ModelChoice, node: int) -> Look:
    depth = network.spec.depth
    refinement = results.refinement(sketch, network.spec.rule, rounds=depth)
    colours = colour_by(sketch, refinement, network.model)
    look = Look(partial(colours.at, depth), selected=[node], key=colours.key)
    if view == "2d":
        gliding(network, colours, node)
        look.stops = [Look(partial(colours.at, k)) for k in range(depth + 1)]
    else:
        last_layer(view, network, colours, node)
    export = partial(embeddings_csv, sketch.graph.names, after_layer(network, depth)[0])
    if sketch.offers("csv", "CSV"):
        with views_row:
            download("CSV", "embeddings.csv", export, help="Every node’s vector at the last layer")
    return look


def over_smoothing(network: ModelChoice, node: int) -> Look:
    graph = sketch.graph
    # A trained network takes the input that it was trained on.
    if graph.featureless and graph.num_nodes <= MAX_DRAWN_NODES and not network.model:
        label = "No features, so start each node at its place on the canvas"
        if setting_widget(st.toggle, label, "embeddings.places"):
            graph = with_places(graph)
    check_effort([graph], replace(network.spec, depth=1))  # it holds one layer at a time
    fits = graph.num_nodes <= MOST_NODES and graph.num_edges <= MOST_EDGES
    part = graph if fits else part_around(graph, node, MOST_NODES, MOST_EDGES)
    shown = np.array([graph.index(name) for name in part.names])

    def compute() -> Smoothing:
        gnn, encoding = network.build([graph])
        return smoothing(gnn, graph, encoding, shown)

    found = sketch.cache.remember("smoothing", (graph.fingerprint, network, part.names), compute)
    inputs = results.refinement(sketch, rule_of("sum"), [graph], rounds=0)
    colours = colour_by(sketch, inputs, network.model)
    swatches = [colours.at(0, index) for index in shown.tolist()]
    trails = not network.spec.kind.has_weights
    remarks = [
        network.note,
        f"It has only {plural(network.spec.depth, 'layer')}." * bool(network.model),
        "Spread is ‖H − mean‖ / ‖H‖: 0 when all nodes have one vector.",
        "Dotted lines are the nodes’ paths." * trails,
        f"Only {len(shown)} nodes are drawn." * (len(shown) < graph.num_nodes),
    ]
    last, left_at = len(found.curve) - 1, sketch.view.embeddings.layer
    stops = [
        Stop(f"Layer {k}" if k else "Input", 0.7 if k <= 4 else 0.25, {"embeddings.layer": k})
        for k in range(last + 1)
    ]
    parts = (
        transport(stops, "Layer"),
        smoothing_sentence(found.curve, trails and network.spec.aggregation == "mean"),
        smoothing_picture(found, part, swatches, trails),
    )
    at = min(sketch.view.depth if left_at is None else left_at, last)
    show(
        "answer",
        film("smoothing", stops, parts, at=at, autoplay=True),
        note(" ".join(filter(None, remarks))),
    )
    return Look(partial(colours.at, 0), key=colours.key)


with beside_canvas(sketch, "embeddings") as looks:
    node, _ = need_nodes(sketch)
    with (views_row := control_row()):
        view = choice("View", "embeddings.view", VIEWS)
    if view == "smoothing":
        with views_row:
            network = network_controls(sketch, AVERAGING, depth=DEPTH)
        looks["graph"] = over_smoothing(network, node)
    else:
        with control_row():
            node_picker("Node")
            depth_control()
            network = network_controls(sketch, "sage")
        looks["graph"] = embeddings(view, network, node)
