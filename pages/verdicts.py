"""Verdicts: are they the same, can any network separate them, and which weights do?"""

from dataclasses import replace

import streamlit as st

from gnn_core.errors import CannotRun
from gnn_core.expressiveness.focus import Subject
from gnn_core.expressiveness.isomorphism import Sameness, isomorphic, symmetric
from gnn_core.expressiveness.methods import Method, network_kinds
from gnn_core.expressiveness.remedies import remedies
from gnn_core.expressiveness.verdicts import example_network, judge
from gnn_core.figures.markup import legend
from gnn_core.figures.verdicts import focus_swatches
from gnn_core.graph import Graph
from gnn_core.graph.molecules import atoms_of
from gnn_core.nn.spec import AGGREGATORS
from gnn_core.settings import MAX_SEED, MAX_WIDTH
from ui.page import beside_canvas, open_page
from ui.views.elements import answer
from ui.views.power import evidence, power_sentence, power_tiles, remedy_card, sameness_sentence
from ui.views.remedies import symmetry_warning
from ui.views.verdicts import readout_remark, reason_card
from ui.widgets.browser import show
from ui.widgets.canvas import focus_looks
from ui.widgets.controls import (
    choice,
    control_row,
    menu,
    more_settings,
    node_picker,
    setting_widget,
)
from ui.widgets.needs import need_nodes, need_size
from ui.widgets.network import ModelChoice, extras_controls, option_control
from ui.work import results
from ui.work.view import MAX_WITNESS_DEPTH

SEARCH_SECONDS = 0.5
NO_STEREO = "A molecule’s graph has no geometry: mirror images, and cis and trans, are the same."

sketch = open_page("What can each kind of network tell apart?")
view = sketch.view
pair = view.verdicts.judging == "graphs"
attention = sketch.settings.network.changed({"layer": "gat"}).spec()  # it has every option judged


def sameness_of(graphs: list[Graph], nodes: list[int]) -> Sameness:
    if pair:
        return isomorphic(graphs[0], graphs[1], SEARCH_SECONDS)
    u, v = (graphs[0].names[node] for node in nodes)
    return symmetric(graphs[0], u, v, SEARCH_SECONDS)


def with_and_without_inputs(graphs: list[Graph], nodes: list[int]) -> tuple[Sameness, bool | None]:
    sameness = sameness_of(graphs, nodes)
    if sameness.same is not False or all(g.featureless and not g.edge_features for g in graphs):
        return sameness, sameness.same
    shapes = [Graph(graph.names, graph.edges, graph.directed) for graph in graphs]
    return sameness, sameness_of(shapes, nodes).same


def chosen(name: str) -> int:
    own = getattr(view.verdicts, name)
    return int(getattr(view, name) if own is None else own)


def network_settings() -> None:
    real_layers, weights = st.columns(2)
    with real_layers:
        st.caption("The real layers")
        extras_controls()
        option_control(attention, "heads")
    with weights:
        st.caption("The weights on show")
        weights_settings()


def weights_settings() -> None:
    for label, name, *limits in (
        ("Layers", "depth", 0, MAX_WITNESS_DEPTH),
        ("Numbers in each vector", "width", 1, MAX_WIDTH),
        ("Seed of the random weights", "seed", 0, MAX_SEED),
    ):
        setting_widget(st.number_input, label, f"verdicts.{name}", *limits, shown=chosen(name))
    choice("Activation σ", "verdicts.activation", {"tanh": "tanh", "relu": "ReLU"})


with beside_canvas(sketch, "verdicts", pair) as looks:
    with control_row():
        choice("Compare", "verdicts.judging", {"graphs": "Two graphs", "nodes": "Two nodes"})
        if pair:
            menu("Readout", "readout", AGGREGATORS, 100)
        else:
            node_picker("First node", 0)
            node_picker("Second node", 1)
        more_settings(network_settings)
    need_size(sketch, "This page", 5000, 25_000, pair)
    graphs, nodes = (sketch.document.pair, []) if pair else ([sketch.graph], need_nodes(sketch))
    subject: Subject = view.readout if pair else (nodes[0], nodes[1])
    key = tuple(graph.fingerprint for graph in graphs), tuple(nodes)

    verdicts, refusals = {}, []
    options = {"heads": attention.heads, **dict.fromkeys(attention.extras, True)}
    for kind in network_kinds():
        try:
            verdicts[kind] = results.verdict(
                sketch, Method(kind).rule_with(**options), graphs, subject
            )
        except CannotRun as error:  # the other networks can still answer
            refusals.append(legend(str(error)))
    sameness, same_shape = sketch.cache.remember(
        "sameness", key, lambda: with_and_without_inputs(graphs, nodes)
    )
    offer = None
    # A mean or max readout may tie them too, and then a sum readout is remedy enough.
    by_wl = judge(verdicts["sum"].refinement, "sum") if pair else verdicts["sum"]
    if not by_wl.separable and not sameness.same:
        offer = remedy_card(
            sketch.cache.remember("remedies", key, lambda: remedies(graphs, nodes)), pair
        )

    kind = view.verdicts.kind if view.verdicts.kind in verdicts else "sum"
    opened, seed = verdicts[kind], chosen("seed")
    spec = replace(
        example_network(opened.refinement.rule),
        depth=chosen("depth"),
        width=chosen("width"),
        activation=view.verdicts.activation,
    )
    try:
        shown = evidence(opened, ModelChoice(spec, seed).run(sketch, graphs), seed)
    except CannotRun as error:  # at this width, for one
        shown = legend(str(error))
    swatch = focus_swatches(opened)
    looks.update(focus_looks(opened, swatch))
    same = sameness_sentence(sameness, same_shape, pair)
    show(
        "answer",
        answer(same, " ", power_sentence(verdicts), readout_remark(subject)),
        legend(NO_STEREO) if sameness.same and pair and all(map(atoms_of, graphs)) else None,
        legend(warning) if (warning := symmetry_warning(graphs[0].derived)) else None,
        power_tiles(verdicts, kind),
        reason_card(opened, swatch, shown),
        refusals,
        offer,
    )
