"""Computation trees: two nodes side by side, with the arithmetic behind any tree node."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from gnn_core.errors import CannotRun
from gnn_core.expressiveness.reasons import unread_values
from gnn_core.expressiveness.trees import Tree, first_difference
from gnn_core.figures.markup import el, legend, note
from gnn_core.figures.tables import row_of
from gnn_core.figures.theme import ClassColours
from gnn_core.figures.tree_layout import Shown, follow
from gnn_core.nn.spec import rule_of
from gnn_core.words import plural, shorten
from ui.page import beside_canvas, open_page
from ui.views.arithmetic import arithmetic
from ui.views.classes import class_buttons, tie_sentence
from ui.views.differences import beyond_the_tree, difference_sentence
from ui.views.elements import setting
from ui.views.remedies import symmetry_warning
from ui.views.trees import live_tree
from ui.widgets.browser import show
from ui.widgets.canvas import Look
from ui.widgets.colour_by import colour_by
from ui.widgets.controls import choice, control_row, depth_control, node_picker, setting_widget
from ui.widgets.needs import need_nodes
from ui.widgets.network import network_controls
from ui.work import results

VIRTUAL_NODE = " A virtual node adds only the graph’s mean. All get the same, so it breaks no tie."


def open_node(side: int, shown: Shown) -> dict[str, Any]:
    return setting({"trees.opened": [side, *shown.path]})


sketch = open_page("What does each node compute?")


def ties(node: int) -> Look:
    with controls:
        node_picker("Node")
        depth = depth_control()
    forest = results.forest(sketch, depth)
    colours, tree = colour_by(sketch, forest.refinement), Tree(forest, node, depth)
    for_gcn = forest.refinement
    with suppress(CannotRun):  # then there is no GCN to make an exception for
        for_gcn = results.refinement(sketch, rule_of(layer="gcn"), rounds=depth)
    show(
        "answer",
        tie_sentence(colours, depth, node, for_gcn.final),
        live_tree(
            tree,
            colours,
            width=740,
            height=340,
            fold=tree.num_leaves > 16,
            on_click=lambda shown: {"do": "select", "node": shown.tree.node},
        ),
        note(
            "This tree is all that the network learns about the node: in each layer, every node "
            "hears from its neighbours. Names are for you; the network never sees them.",
            VIRTUAL_NODE if sketch.settings.network.virtual_node else None,
        ),
        legend(warning) if (warning := symmetry_warning(sketch.graph.derived)) else None,
        class_buttons(ClassColours(forest.refinement), depth, node),
    )
    return Look(partial(colours.at, depth), selected=[node], key=colours.key)


def two_trees(nodes: list[int]) -> Look:
    with controls:
        node_picker("Left node", 0)
        node_picker("Right node", 1)
        depth_control()
        network = network_controls(sketch, "plain")
        fold = setting_widget(st.toggle, "Fold", "trees.fold")

    spec, depth = network.spec, network.spec.depth
    forest, run = results.forest(sketch, depth, spec), network.run(sketch)
    refinement = results.refinement(sketch, spec.rule, rounds=depth)
    colours = colour_by(sketch, refinement, network.model)
    trees = [Tree(forest, node, depth) for node in nodes]
    difference = first_difference(*trees)
    opened_side, *path = sketch.view.trees.opened or (0,)
    opened = follow(trees[bool(opened_side)], path)
    fields = [forest.field(node, depth) for node in nodes]

    look = Look(
        partial(colours.at, depth),
        selected=nodes,
        key=colours.key,
        lit=[index for field in fields for index in field.tolist()],
    )
    panels = [
        el(
            "div",
            note(
                el("b", f"Node {shorten(tree.node, 24)}"),
                f" · {plural(tree.num_leaves, 'leaf', 'leaves')}",
                f" · receptive field of {plural(len(field), 'node')}",
            ),
            live_tree(
                tree,
                colours,
                run.embeddings,
                height=290 if run.embeddings[-1].shape[1] == 1 else 225,
                fold=fold,
                opened=opened if side == bool(opened_side) else (),
                marked=[pair[side] for pair in difference],
                on_click=partial(open_node, side),
            ),
            class_="tree-panel",
            data_light={"graph": [sketch.graph.names[index] for index in field[:500]]},
        )
        for side, (tree, field) in enumerate(zip(trees, fields, strict=True))
    ]
    remarks = [unread_values(spec.rule, [sketch.graph]), beyond_the_tree(spec)]
    remarks.append(symmetry_warning(sketch.graph.derived))
    show(
        "answer",
        difference_sentence(trees[0], trees[1], difference, run, refinement),
        map(legend, filter(None, remarks)),
        row_of(panels, kind="even"),
        arithmetic(run, sketch.graph, opened[-1].index, opened[-1].depth),
        note(f"Click any tree node for its arithmetic. {network.note}"),
    )
    return look


with beside_canvas(sketch, "trees", share=34) as looks:
    nodes = need_nodes(sketch)
    with (controls := control_row()):
        view = choice("View", "trees.view", {"pair": "Two trees", "ties": "Ties"})
    looks["graph"] = ties(nodes[0]) if view == "ties" else two_trees(nodes)
