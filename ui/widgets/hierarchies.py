"""Painted, detected and learned clusters, each as the same record of stages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

import numpy as np
import streamlit as st

from gnn_core.expressiveness.isomorphism import isomorphic
from gnn_core.expressiveness.refinement import refine_union
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.figures.hierarchy import Chosen, Swatches, slices
from gnn_core.graph import Graph
from gnn_core.learning.clustering import (
    SPEC,
    Clustering,
    Snapshot,
    hierarchy_of,
    model_hierarchy,
    with_identities,
)
from gnn_core.nn.clusters import cluster_column, detected_levels, painted_levels
from gnn_core.nn.pooling import Hierarchy, hierarchical_pool
from gnn_core.nn.rounding import Rounded, rounded_embeddings
from gnn_core.nn.spec import ACTIVATIONS, AGGREGATORS, ModelSpec
from gnn_core.settings import MAX_DEPTH
from ui.contents import page_file
from ui.server.turns import TURNS
from ui.views.cluster_faults import cluster_faults
from ui.views.parting import Likeness
from ui.widgets.canvas import Look
from ui.widgets.controls import (
    choice,
    cluster_count_menus,
    menu,
    seed_control,
    setting_widget,
)
from ui.widgets.needs import NothingToShow
from ui.widgets.network import ModelChoice, network_controls
from ui.work.state import Playing, Sketch

MOST_EPOCHS, MOST_SHARES = 13, 4000  # in one film


@dataclass
class Pooling:
    hierarchies: list[Hierarchy]  # one for each graph
    steps: list[str]  # the words on the arrows
    note: str
    epochs: Mapping[int, Hierarchy] = field(default_factory=dict)  # the first graph's, if learned
    graphs: Sequence[Graph] = field(default_factory=list)  # as the network saw them
    spec: ModelSpec = SPEC
    training: Clustering | None = None  # until it has finished


def given_hierarchy(sketch: Sketch, graph: Graph, values: Rounded, painted: bool) -> Hierarchy:
    view = sketch.view.pooling
    if painted:
        levels = painted_levels(graph, view.levels)
    else:
        slot = "clusters" if graph.names is sketch.graph.names else "other clusters"
        levels = sketch.cache.remember(
            slot,
            (graph.fingerprint, view.levels),
            lambda: detected_levels(graph, view.levels),
        )
    first = [[graph.names[index] for index in cluster] for cluster in levels[0]]
    aggregator, activation = view.aggregator, view.activation
    return hierarchical_pool(
        values, first, *levels[1:], aggregator=aggregator, activation=activation, graph=graph
    )


def given(sketch: Sketch, graphs: Sequence[Graph], painted: bool) -> Pooling:
    view = sketch.view.pooling
    aggregator = menu("Pool with", "pooling.aggregator", AGGREGATORS, 88)
    activation = menu("Then apply", "pooling.activation", ACTIVATIONS, 88)
    if painted and view.levels > 1:
        choice(
            "Paint level",
            "pooling.paint_level",
            range(1, view.levels + 1),
            min(view.paint_level, view.levels),
        )
    menu("Layers first", "depth", range(MAX_DEPTH + 1), 78)
    network = network_controls(sketch, "plain")
    h = rounded_embeddings(network.run(sketch, graphs), network.spec.depth)
    spans = pairwise(accumulate((graph.num_nodes for graph in graphs), initial=0))
    step = aggregator if activation == "none" else f"{aggregator}, {ACTIVATIONS[activation]}"
    return Pooling(
        [
            given_hierarchy(sketch, g, h[start:end], painted)
            for g, (start, end) in zip(graphs, spans, strict=True)
        ],
        [step] * view.levels + [aggregator],
        f"Node values are the embeddings after layer {network.spec.depth}. {network.note}",
    )


def learned(sketch: Sketch, graphs: Sequence[Graph]) -> Pooling:
    """It trains as fast as its turns allow. The film then shows the epochs at a pace for people."""
    seed, counts = sketch.view.seed, cluster_count_menus("pooling")
    seed_control("Seed", width=120)
    note = "Two GCNs a level. Only the assigning ones train, on the link and entropy losses."
    # Two graphs get no identities: those would tell equal graphs apart, by their names.
    if len(graphs) == 1 and graphs[0].featureless:
        why = "The graph has no features, and nodes with equal embeddings get equal shares."
        if setting_widget(st.toggle, "One-hot identities", "pooling.identities", help=why):
            graphs = [with_identities(graphs[0])]

    key = tuple(graph.fingerprint for graph in graphs), counts, seed
    run = sketch.cache.remember(
        "clustering", key, lambda: Clustering(graphs, counts, seed), lasting=True
    )
    if not run.finished:
        sketch.screen.playing = Playing(
            run, 20, lambda: run.advance(run.epochs, TURNS.slice_seconds)
        )
    snapshots = _on_show(run, graphs[0].num_nodes * counts[0])
    epochs = {each.number: hierarchy_of(graphs, each) for each in snapshots}
    others = (hierarchy_of(graphs, snapshots[-1], which) for which in range(1, len(graphs)))
    hierarchies = [epochs[snapshots[-1].number], *others]
    sketch.cache.forget("learned")
    sketch.cache.remember("learned", sketch.graph.fingerprint, lambda: hierarchies[0], lasting=True)
    steps = ["SᵀZ"] * len(counts) + ["GNN, sum"]
    return Pooling(hierarchies, steps, note, epochs, graphs, training=None if run.finished else run)


def _on_show(run: Clustering, shares: int) -> list[Snapshot]:
    """Closer together early on, when most changes, and fewer where each has many shares."""
    count = min(MOST_EPOCHS, max(3, MOST_SHARES // shares)) if run.finished else 1
    return [run.at(round(run.epochs * way**2)) for way in np.linspace(0, 1, count).tolist()]


def trained_head(sketch: Sketch, graphs: Sequence[Graph]) -> Pooling:
    model = sketch.work.model
    if model is None or not model.task.clusters:
        st.page_link(page_file("training"), label="Go to Training", icon=":material/arrow_forward:")
        raise NothingToShow(
            "First train one. On the Training page, predict Graph labels with DiffPool, under More."
        )
    hierarchies = [model_hierarchy(model, graph) for graph in graphs]
    return Pooling(
        hierarchies,
        ["SᵀZ"] * len(model.task.clusters) + [f"GNN, {model.task.readout}"],
        ModelChoice(model.spec, model=model).note,
        {model.epoch: hierarchies[0]},
        graphs,
        model.spec,
    )


def likeness(sketch: Sketch, graphs: Sequence[Graph]) -> Likeness | None:
    """Whether the two are one graph drawn twice. None if they are not, or if it takes too long."""

    def compute() -> Likeness | None:
        a, b = graphs
        if isomorphic(a, b, seconds=0.2).same:
            return "same"
        if all(graph.features == "identity" for graph in graphs):
            a, b = (replace(graph, features="constant") for graph in graphs)
            return "renamed" if isomorphic(a, b, seconds=0.2).same else None
        return None

    return sketch.cache.remember("likeness", [graph.fingerprint for graph in graphs], compute)


def faults(pooling: Pooling, swatches: Swatches) -> list[str]:
    graph, found = pooling.graphs[0], []
    spec = pooling.spec
    ties = refine_union(spec.rule, DisjointUnion.of([graph]), spec.depth).after(spec.depth)
    for level, stage in enumerate(pooling.hierarchies[0].stages):
        letters = [swatch.letter for swatch in swatches[level]]
        found += cluster_faults(stage, letters, graph.names, None if level else ties)
    return found


def cluster_look(
    sketch: Sketch, hierarchy: Hierarchy, swatches: Swatches, chosen: Chosen, painted: bool
) -> Look:
    """Each node in its cluster's colour: at the level that is selected, or is being painted."""
    level = (
        chosen[0]
        if chosen
        else min(sketch.view.pooling.paint_level, len(swatches)) - 1
        if painted
        else 0
    )
    homes, shares = hierarchy.homes, hierarchy.shares[level].toarray()
    look = Look(lambda index: swatches[level][homes[level][index]])
    look.pie = lambda index: slices(shares[index], swatches[level])
    if chosen:
        look.lit = (homes[level] == chosen[1]).nonzero()[0].tolist()
    if painted:
        look.tool, look.paint_column = "paint", cluster_column(level + 1)
        look.paint_groups = homes[level - 1] if level else None
        look.paint_hint = "Nodes with one colour form a cluster. Pick a colour and paint."
    return look
