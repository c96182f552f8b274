"""Pooling: how a whole graph becomes one vector, at once or stage by stage."""

import streamlit as st
from markupsafe import Markup

from gnn_core.errors import InputError
from gnn_core.experiment import SLOTS
from gnn_core.figures.hierarchy import Chosen, Swatches, cluster_swatches, panels
from gnn_core.figures.markup import el, note
from gnn_core.formats.typed_numbers import read_number_groups
from gnn_core.graph.examples import example
from gnn_core.nn.parting import parting
from gnn_core.nn.pooling import Hierarchy, pool_groups
from gnn_core.nn.spec import ACTIVATIONS, AGGREGATORS
from gnn_core.settings import MAX_LEVELS
from ui.page import beside_canvas, open_page, without_canvas
from ui.views import stages
from ui.views.diffpool import diffpool_picture
from ui.views.film import Stop, by_stop, film, transport
from ui.views.gathering import moving_hierarchy, pooling_stops
from ui.views.parting import parting_sentence, parting_table
from ui.views.pooling import example_film
from ui.widgets import hierarchies
from ui.widgets.browser import show
from ui.widgets.controls import choice, control_row, menu, setting_widget
from ui.widgets.hierarchies import Pooling
from ui.widgets.needs import NothingToShow, need_size

MAX_NODES, MAX_EDGES = 500, 5000
VIEWS = {"example": "Worked example", "graph": "Your graph", "pair": "Two graphs"}
SOURCES = {
    "detected": "Detected",
    "painted": "Painted",
    "learned": "Learned",
    "trained": "Trained head",
}

sketch = open_page("How does a whole graph become one vector?")
view = sketch.view.pooling
untouched = sketch.graph.fingerprint == example("five").fingerprint
showing = view.view or ("example" if untouched else "graph")
if showing != "example":
    sketch.choose({"pooling.view": showing})  # so that it stays, whatever the graph becomes
pair = showing == "pair"


def worked_example() -> None:
    with controls:
        aggregator = choice("With", "pooling.aggregator", AGGREGATORS)
        activation = choice("Then apply", "pooling.activation", ACTIVATIONS)
        texts = [
            setting_widget(
                st.text_input,
                f"Values {side.upper()}, with | between clusters",
                f"pooling.values_{side}",
                max_chars=200,
                width=245,
            )
            for side in "ab"
        ]
    groups = [read_number_groups(text) for text in texts]
    if not all(groups):
        raise InputError("Type some numbers for each graph, such as -1 -2 | 0 1 2.")
    pair = [pool_groups(each, aggregator=aggregator, activation=activation) for each in groups]
    show(
        "answer",
        example_film(pair, activation),
        note("The clusters matter: try -1 1 | -2 0 2 and -10 10 | -20 0 20."),
    )


def details(hierarchy: Hierarchy, swatches: Swatches, epoch: int | None) -> list[object]:
    graph, opened = sketch.graph, str(view.detail)
    if opened == "compare":
        rivals = {
            name: hierarchies.given_hierarchy(
                sketch, graph, hierarchy.rounded[0], name == "Painted"
            )
            for name in ("Painted", "Detected")
        }
        learned = sketch.cache.recall("learned", graph.fingerprint)
        body = stages.sources_table(rivals | ({"Learned": learned} if learned else {}))
    elif opened == "clusters":
        body = stages.cluster_table(graph, hierarchy, swatches)
    else:
        level = min(int(opened[-1]), len(swatches))
        opened, body = f"stage_{level}", stages.stage_numbers(graph, hierarchy, swatches, level - 1)
    return [stages.detail_buttons(len(swatches), opened, epoch), body]


def hierarchy_film(pooling: Pooling, swatches: Swatches, chosen: Chosen) -> Markup:
    graph, hierarchy = sketch.graph, pooling.hierarchies[0]
    buttons = stages.cluster_buttons(graph, hierarchy, swatches, chosen)
    looks = swatches, pooling.steps, chosen, buttons
    if pooling.epochs:
        stops = [Stop(f"Epoch {epoch}", 0.4) for epoch in pooling.epochs]
        said = [stages.learned_sentence(each, epoch) for epoch, each in pooling.epochs.items()]
        sentence = by_stop(said, len(said) - 1)
        picture = diffpool_picture(graph, [*pooling.epochs.values()], *looks)
    else:
        stops, sentence = [Stop("The graph")], stages.hierarchy_sentence(hierarchy)
        picture = moving_hierarchy(panels(graph, hierarchy, *looks), hierarchy)
    stops += pooling_stops(len(swatches))
    run = pooling.training
    return film(
        f"{view.source} in {len(stops)} stops",
        stops,
        transport(stops, "Stage"),
        stages.training_sentence(run) if run else sentence,
        picture,
        at=0 if run else len(stops) - 1,
        autoplay=not run,
    )


def own_graphs() -> None:
    need_size(sketch, "Pooling", MAX_NODES, MAX_EDGES, pair)
    graphs = sketch.document.pair if pair else [sketch.graph]
    if not all(graph.num_nodes for graph in graphs):
        raise NothingToShow("There is nothing to pool. Click the canvas to add a node.")
    with controls:
        source = menu("Clusters", "pooling.source", SOURCES, 125)
        painted = source == "painted"
        if source == "trained":
            pooling = hierarchies.trained_head(sketch, graphs)
        else:
            choice("Levels", "pooling.levels", range(1, MAX_LEVELS + 1))
            if source == "learned":
                pooling = hierarchies.learned(sketch, graphs)
            else:
                pooling = hierarchies.given(sketch, graphs, painted)

    hierarchy, chosen, run = pooling.hierarchies[0], view.cluster, pooling.training
    swatches = [
        cluster_swatches(*each, painted) for each in zip(graphs, pooling.hierarchies, strict=True)
    ]
    if pair or not (
        chosen and chosen[0] < len(swatches[0]) and chosen[1] < len(swatches[0][chosen[0]])
    ):
        chosen = None
    for slot, each, colours in zip(SLOTS, pooling.hierarchies, swatches, strict=False):
        looks[slot] = hierarchies.cluster_look(sketch, each, colours, chosen, painted)
    if pair:
        found = parting(*pooling.hierarchies)
        sentence = parting_sentence(found, hierarchies.likeness(sketch, graphs))
        body = [stages.training_sentence(run)] if run else [sentence, parting_table(found)]
        show("answer", body, note(pooling.note))
        return
    looks["graph"].stops = [
        hierarchies.cluster_look(sketch, each, swatches[0], chosen, painted)
        for each in pooling.epochs.values()
    ]
    warnings = hierarchies.faults(pooling, swatches[0]) if pooling.epochs and not run else []
    show(
        "answer",
        hierarchy_film(pooling, swatches[0], chosen),
        (el("p", warning, class_="warning") for warning in warnings),
        details(hierarchy, swatches[0], max(pooling.epochs, default=None)),
        note(
            pooling.note,
            " Click a cluster to light up its nodes. A line weighs the edges between two.",
        ),
    )


sketch.screen.playing = None  # DiffPool asks again, while it has epochs to go
with (controls := control_row()):  # above the canvas too, so that it stays put in every view
    choice("Pool", "pooling.view", VIEWS, showing)
if showing == "example":
    with without_canvas(sketch, "pooling"):
        worked_example()
else:
    with beside_canvas(sketch, "pooling", pair) as looks:
        own_graphs()
