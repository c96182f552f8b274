"""A hierarchy in words and numbers: its clusters, a stage's matrices, and comparisons."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.hierarchy import Attributes, Chosen, Swatches
from gnn_core.figures.markup import el, note
from gnn_core.figures.tables import card, chip, matrix, row_of, table
from gnn_core.graph import Graph
from gnn_core.learning.clustering import Clustering
from gnn_core.nn.parting import match
from gnn_core.nn.pooling import Hierarchy, pool_rows
from gnn_core.words import listing, number, plural, short_names, vector
from ui.views.classes import few_names
from ui.views.elements import answer, setting
from ui.views.parting import written

MOST_ROWS = 6
POOLED = {
    "sum": "SᵀZ: each cluster’s sum",
    "mean": "Each cluster’s mean",
    "max": "Each cluster’s max",
}


def hierarchy_sentence(hierarchy: Hierarchy) -> Markup:
    sizes = " and then ".join(plural(len(stage.output), "cluster") for stage in hierarchy.stages)
    how = hierarchy.stages[0].aggregator
    found = match(hierarchy.rounded[-1], pool_rows(hierarchy.rounded[0], how))
    staged, flat = written(found, most=4)
    # A sum of sums is the sum, and a max of maxima the max. A mean of means need not be the mean.
    idle = all(np.array_equal(stage.pooled, stage.output) for stage in hierarchy.stages)
    if found.differ:
        beside = f"A flat {how} gives {flat}."
    elif idle and how != "mean":
        beside = f"So does a flat {how}: the activation changed no cluster."
    else:
        beside = f"So does a flat {how}."
    return answer(f"Pooled through {sizes}, the graph becomes ", el("b", staged), ". ", beside)


def learned_sentence(hierarchy: Hierarchy, epoch: int) -> Markup:
    stage = hierarchy.stages[0]
    sizes = [str(size) for size in np.bincount(stage.membership) if size]
    nodes = listing(sizes, most=len(sizes)) + (" node" if sizes == ["1"] else " nodes")
    return answer(
        f"After {plural(epoch, 'epoch')}, DiffPool has ",
        el("b", f"{plural(len(sizes), 'cluster')}, of {nodes}"),
        f". The link loss is {number(stage.link_loss)}, and the entropy {number(stage.entropy)}.",
    )


def training_sentence(run: Clustering) -> Markup:
    return answer(f"DiffPool is training: epoch {run.latest.number} of {run.epochs}.")


def detail_buttons(levels: int, current: str, epoch: int | None) -> Markup:
    """`epoch` is the one that the details are of, wherever the film is."""
    stages = {f"stage_{level}": f"Stage {level}" for level in range(1, levels + 1)}
    names = {"clusters": "Clusters", **stages, "compare": "Compare"}
    buttons = (
        el(
            "button",
            name,
            class_="small",
            aria_pressed=str(detail == current).lower(),
            data_event=setting({"pooling.detail": detail}),
        )
        for detail, name in names.items()
    )
    return row_of(buttons, None if epoch is None else note(f"at epoch {epoch}"), kind="centred")


def cluster_table(graph: Graph, hierarchy: Hierarchy, swatches: Swatches) -> Markup:
    """What went into each cluster, and what came out."""
    tables = []
    for level, stage in enumerate(hierarchy.stages):
        results = {"pooled": stage.pooled} | (
            {} if stage.output is stage.pooled else {"activated": stage.output}
        )
        rows, homes = [], stage.membership
        for cluster, swatch in enumerate(swatches[level][:MOST_ROWS]):
            inside = np.flatnonzero(homes == cluster).tolist()
            members: Any
            if not level:
                members = few_names([graph.names[index] for index in inside], 5)
            else:
                members = [
                    *(chip(swatches[level - 1][index]) for index in inside[:5]),
                    "…" * (len(inside) > 5),
                ]
            rows.append(
                [
                    chip(swatch),
                    members,
                    *(vector(values[cluster], 2) for values in results.values()),
                ]
            )
        rest = len(stage.output) - len(rows)
        more = note(f"and {rest} more") if rest else None
        tables.append(card(f"Level {level + 1}", table(["", "holds", *results], rows), more))
    return row_of(tables)


def stage_numbers(graph: Graph, hierarchy: Hierarchy, swatches: Swatches, level: int) -> Markup:
    stage, clusters = hierarchy.stages[level], [chip(swatch) for swatch in swatches[level]]
    inputs = (
        [chip(s) for s in swatches[level - 1]]
        if level
        else [*short_names(graph.names[:40], 10).values()]
    )
    losses = [
        ["link loss ‖A − SSᵀ‖", number(stage.link_loss)],
        ["entropy of S’s rows", number(stage.entropy)],
    ]
    scaled = note("Above level 1, the link loss uses GCN’s normalised weights.") if level else None
    return el(
        "div",
        row_of(
            card(
                "S: shares of each cluster",
                el(
                    "div",
                    matrix(stage.assignment.round(2), 40, inputs, 8),
                    class_="scrolls",
                    tabindex=0,
                ),
            ),
            card(POOLED[stage.aggregator], matrix(stage.pooled, 8, clusters, 3)),
            card("SᵀAS: their edges", matrix(stage.adjacency.round(1), 8, clusters)),
            card("Losses", table([], losses, class_="numbers losses"), scaled),
        ),
        data_picture="",
        data_reveal="",
    )


def sources_table(hierarchies: Mapping[str, Hierarchy]) -> Markup:
    """The first level of each kind of clusters, on the same two measures."""
    rows = [
        [
            el("b", name),
            listing([str(n) for n in np.bincount(s.membership) if n], 7, ", "),
            number(s.link_loss),
            number(s.entropy),
        ]
        for name, s in ((name, hierarchy.stages[0]) for name, hierarchy in hierarchies.items())
    ]
    missing = (
        note("Choose Learned once, to add DiffPool’s clusters.")
        if "Learned" not in hierarchies
        else None
    )
    return card(
        "Level 1",
        table(["clusters", "sizes", "link loss", "entropy"], rows, class_="numbers sources"),
        missing,
    )


def cluster_buttons(
    graph: Graph, hierarchy: Hierarchy, swatches: Swatches, chosen: Chosen
) -> Attributes:
    """Pointing at a cluster lights up its nodes, and a click chooses it."""

    def attributes(level: int, cluster: int) -> dict[str, Any]:
        members = np.flatnonzero(hierarchy.homes[level] == cluster)
        name, pressed = swatches[level][cluster].letter or "grey", chosen == (level, cluster)
        return {
            "role": "button",
            "tabindex": 0,
            "aria_label": f"Cluster {name} of level {level + 1}, {plural(len(members), 'node')}",
            "aria_pressed": str(pressed).lower(),
            "data_light": {"graph": [graph.names[index] for index in members]},
            "data_event": setting({"pooling.cluster": None if pressed else [level, cluster]}),
        }

    return attributes
