"""The experiment on homophily: edges swing between the groups, and three networks are scored."""

from statistics import fmean

from markupsafe import Markup

from gnn_core.figures.markup import el, join, legend, stressed, svg
from gnn_core.figures.theme import GREY, INK
from gnn_core.learning.sweeps import GROUPS, Sweep, is_ahead
from gnn_core.words import percent
from ui.views import sweeps
from ui.views.elements import answer
from ui.views.film import Stop, by_stop, film, keys, transport
from ui.views.labels import class_swatches
from ui.views.sweeps import HEIGHT, WIDTH, mean_score


def heterophily_sentence(sweep: Sweep, share: float) -> Markup:
    """GCN against the network that ignores the edges, and GraphSAGE against GCN."""
    mlp, gcn, sage = (sweep.scores(network, share) for network in sweep.networks)
    if is_ahead(mlp, gcn):
        edges = "*the edges hurt GCN*: it gets {gcn}, and an MLP that ignores them {mlp}."
    elif is_ahead(gcn, mlp):
        edges = "*the edges help GCN*: it gets {gcn}, and an MLP that ignores them {mlp}."
    else:
        edges = "*the edges make no clear difference to GCN*: {gcn}, against an MLP’s {mlp}."
    if is_ahead(sage, gcn):
        apart = "does better than GCN"
    else:
        apart = "does worse than GCN" if is_ahead(gcn, sage) else "is not clearly apart from GCN"
    scores = {network.lower(): mean_score(sweep, network, share) for network in sweep.networks}
    words = (
        f"With {{share}} of the edges inside a group, {edges} GraphSAGE, which keeps a node’s own "
        f"vector separate, {apart}: {{graphsage}}."
    )
    return answer(stressed(words, share=percent(share), **scores))


def hardest(sweep: Sweep) -> float:
    """The homophily at which GCN does worst."""
    return min(sweep.values, key=lambda share: fmean(sweep.scores("GCN", share) or [1]))


def heterophily_film(name: str, sweep: Sweep, at: int) -> Markup:
    """While the runs go on, it is sent often, and so only its stop `at` is drawn."""
    shares, stop = (sweep.values, at) if sweep.finished else ([sweep.values[at]], 0)
    graphs = [sweep.graphs[share] for share in shares]
    labels = graphs[0].column("group").tolist()
    fills = {name: swatch.fill for name, swatch in class_swatches(sorted({*labels})).items()}
    points = sweeps.in_a_triangle(labels)
    paths = [sweeps.strokes(points, graph.edges) for graph in graphs]
    graph_picture = svg(
        WIDTH,
        HEIGHT,
        "The groups, and their edges",
        sweeps.title([f"The graph: homophily {percent(share)}" for share in shares], stop),
        el("path", d=paths[stop], stroke=INK, stroke_opacity=0.2, **keys(d=paths)),
        sweeps.dots(points, 5.0, [[fills[each] for each in labels]], 0),
    )
    pictures = sweeps.three(
        graph_picture,
        _predictions(sweep, shares, labels, fills, stop),
        sweeps.accuracy_chart(sweep, "Homophily, %", lambda share: f"{100 * share:.0f}", at),
    )
    if not sweep.finished:
        return join(sweeps.on_its_way(sweep), pictures)
    stops = [
        Stop(f"Homophily {percent(share)}", 1.1, {"experiments.homophily": share})
        for share in sweep.values
    ]
    sentences = by_stop([heterophily_sentence(sweep, share) for share in sweep.values], at)
    return join(
        film(name, stops, transport(stops, "Homophily"), sentences, pictures, at=at),
        legend(
            "In the middle, each disc is one true group, coloured as the run with the middle score "
            f"predicts it. Edges placed at random would give a homophily of {percent(1 / GROUPS)}."
        ),
    )


def _predictions(
    sweep: Sweep, shares: list[float], labels: list[str], fills: dict[str, str], at: int
) -> Markup:
    parts, tall = [], HEIGHT / len(sweep.networks)
    for row, network in enumerate(sweep.networks):
        runs = [sweep.typical(network, share) for share in shares]
        colours = [
            [fills[each] for each in run.predicted] if run else [GREY.fill] * len(labels)
            for run in runs
        ]
        titles = [
            f"{network}: {mean_score(sweep, network, share)}" if run else network
            for share, run in zip(shares, runs, strict=True)
        ]
        centres = [(WIDTH / 2 + 104 * (n - 1), row * tall + 69) for n in range(GROUPS)]
        points = sweeps.in_discs(labels, centres, 41)
        parts += [sweeps.title(titles, at, row * tall + 12), sweeps.dots(points, 4.9, colours, at)]
    return svg(WIDTH, HEIGHT, "Each network’s predictions for the nodes of each group", parts)
