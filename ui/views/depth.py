"""The experiment on depth: two networks' embeddings as colours, beside their accuracy."""

from statistics import fmean

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import Box, fit, node_radius
from gnn_core.figures.markup import el, join, legend, stressed, svg
from gnn_core.figures.theme import INK
from gnn_core.figures.tints import tints
from gnn_core.graph.columns import Floats, cell_text
from gnn_core.graph.layout import laid_out
from gnn_core.learning.sweeps import Sweep, is_ahead
from gnn_core.words import number, plural
from ui.views import sweeps
from ui.views.elements import answer
from ui.views.film import Stop, by_stop, film, transport
from ui.views.labels import class_swatches
from ui.views.sweeps import HEIGHT, WIDTH, mean_score


def depth_sentence(sweep: Sweep, depth: float) -> Markup:
    """Against the best of the shallower GCNs, and against the one with skips."""
    plain, skips = sweep.networks
    ours, theirs = sweep.scores(plain, depth), sweep.scores(skips, depth)
    if not (ours and theirs):
        return answer(f"With {plural(int(depth), 'layer')}, a network diverged from every seed.")
    fewer = [value for value in sweep.values if value < depth and sweep.scores(plain, value)]
    best = max(fewer, key=lambda value: fmean(sweep.scores(plain, value)), default=depth)
    before = sweep.scores(plain, best)
    if not fewer:
        change = "."
    elif is_ahead(before, ours):
        change = ", down from {before} with {best}: *more layers have made it worse*."
    elif is_ahead(ours, before):
        change = ", up from {before} with {best}: *more layers have helped*."
    else:
        change = ", against {before} with {best}: *no clear change*."
    if is_ahead(theirs, ours):
        remedy = " *Skip connections lift it* to {theirs}."
    elif is_ahead(ours, theirs):
        remedy = " Skip connections lower it to {theirs}."
    else:
        remedy = " With skip connections it gets {theirs}, which is no clear difference."
    return answer(
        stressed(
            "With {layers}, GCN gets {ours} right" + change + remedy,
            layers=plural(int(depth), "layer"),
            ours=mean_score(sweep, plain, depth),
            theirs=mean_score(sweep, skips, depth),
            before=mean_score(sweep, plain, best),
            best=int(best),
        )
    )


def depth_film(name: str, sweep: Sweep, generated: bool, at: int) -> Markup:
    """While the runs go on, the nodes have their classes' colours."""
    graph = sweep.graphs[sweep.values[0]]
    labels = [cell_text(each) for each in graph.column(graph.label_column or "").tolist()]
    swatches = class_swatches(sorted(set(labels) - {""}))
    classes = [swatches[each].fill for each in labels]
    if generated:
        points = sweeps.in_a_triangle(labels)
    else:
        places = laid_out(graph).positions
        assert places is not None
        points = fit(places, Box(0, 26, WIDTH, HEIGHT - 26), margin=14)
    pictures = sweeps.three(
        *(_picture(sweep, network, points, classes, at) for network in sweep.networks),
        sweeps.accuracy_chart(sweep, "Layers", number, at),
    )
    if not sweep.finished:
        return join(sweeps.on_its_way(sweep), pictures)
    stops = [Stop(plural(int(n), "layer"), 1.3, {"experiments.depth": n}) for n in sweep.values]
    sentences = by_stop([depth_sentence(sweep, depth) for depth in sweep.values], at)
    return join(
        film(name, stops, transport(stops, "Layers"), sentences, pictures, at=at, autoplay=True),
        legend(
            "A node’s colour is the direction of its last embedding, in the run with the middle "
            "score. The nearer to the nodes’ mean, the greyer."
        ),
    )


def _picture(sweep: Sweep, network: str, points: Floats, classes: list[str], at: int) -> Markup:
    graph, fills, titles = sweep.graphs[sweep.values[0]], [classes], [network]
    if sweep.finished:
        runs = (sweep.typical(network, depth) for depth in sweep.values)
        fills = tints([run.embeddings if run else np.ones_like(points) for run in runs], classes)
        titles = [f"{network}: {mean_score(sweep, network, depth)}" for depth in sweep.values]
    at, opacity = min(at, len(fills) - 1), 0.12 if graph.num_edges > 150 else 0.3
    return svg(
        WIDTH,
        HEIGHT,
        f"The nodes, coloured by their embeddings in {network}",
        sweeps.title(titles, at),
        el("path", d=sweeps.strokes(points, graph.edges), stroke=INK, stroke_opacity=opacity),
        sweeps.dots(points, max(node_radius(points, 12), 4.0), fills, at),
    )
