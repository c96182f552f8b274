"""Experiments: too many layers, a bottleneck, and neighbours of another class."""

from dataclasses import replace

import streamlit as st

from gnn_core.errors import InputError
from gnn_core.figures.markup import legend, note
from gnn_core.graph import Graph
from gnn_core.graph.edits import connect
from gnn_core.graph.layout import MAX_DRAWN_NODES
from gnn_core.learning import sweeps
from gnn_core.learning.sweeps import DEPTHS, HOMOPHILIES, Sweep
from gnn_core.nn.squashing import MOST_LAYERS, farthest, influences, steps_to, suggested_edge
from gnn_core.words import shorten
from ui.page import beside_canvas, open_page, without_canvas
from ui.server.limits import check_effort
from ui.server.turns import TURNS
from ui.views.depth import depth_film
from ui.views.film import Stop, by_stop, film, transport
from ui.views.heterophily import hardest, heterophily_film
from ui.views.squashing import SENDER, Hearing, share_bars, share_swatches, squashing_sentence
from ui.views.sweeps import method
from ui.widgets.browser import show
from ui.widgets.canvas import Look
from ui.widgets.controls import choice, control_row, menu, node_picker
from ui.widgets.needs import NothingToShow, need_nodes, need_size
from ui.work.state import Playing

VIEWS = {"depth": "Many layers", "squashing": "Over-squashing", "heterophily": "Heterophily"}
REMEDIES = {"none": "None", "edge": "One edge", "virtual": "Virtual node"}
DATA = {"own": "Your graph", "example": "Example"}
MOST_EDGES = 2000

sketch = open_page("When does message passing go wrong?")
chosen = sketch.view.experiments
sketch.screen.playing = None


@st.cache_resource(show_spinner=False)
def shared_sweep(view: str) -> Sweep:
    """It depends on nothing of a user's, so whoever is watching advances it for all."""
    return sweeps.depth_sweep(sweeps.depth_graph()) if view == "depth" else sweeps.homophily_sweep()


def keep_training(sweep: Sweep) -> None:
    if not sweep.finished:
        sketch.screen.playing = Playing(sweep, 10, lambda: sweep.advance(TURNS.slice_seconds))
        st.progress(sweep.done / sweep.total, width=200)


def own_sweep(graph: Graph) -> Sweep | str:
    """Or why there can be none."""
    if graph.num_nodes > MAX_DRAWN_NODES or graph.num_edges > MOST_EDGES:
        return f"It may have up to {MAX_DRAWN_NODES} nodes and {MOST_EDGES:,} edges."
    graph = replace(graph, features="identity") if graph.featureless else graph
    try:
        check_effort([graph], *(sweeps.depth_spec(name, DEPTHS[-1]) for name in sweeps.BY_DEPTH))
        return sweeps.depth_sweep(graph)
    except InputError as error:
        return str(error)


def depth() -> None:
    graph, own, refusal = sketch.graph, None, ""
    with row:
        if graph.label_column is None:
            refusal = "Give your own graph labels on Training, and it can be used here."
        elif choice("Graph", "experiments.data", DATA, label_visibility="collapsed") == "own":
            found = sketch.cache.remember(
                "sweep", graph.fingerprint, lambda: own_sweep(graph), True
            )
            if isinstance(found, Sweep):
                own = found
            else:
                refusal = f"Your own graph cannot be used here. {found}"
        keep_training(sweep := own or shared_sweep("depth"))
    if own:
        data = "Your graph" + ", with each node’s identity as its input" * graph.featureless
    else:
        data = (
            f"{sweeps.NODES} nodes in {sweeps.GROUPS} groups, each with a noisy hint of its group"
        )
    name = f"{sketch.work.id} depth {bool(own)}"
    show(
        "answer",
        depth_film(name, sweep, not own, DEPTHS.index(chosen.depth)),
        note(f"{data}. {method(sweep)}{refusal}"),
    )


def heterophily() -> None:
    with row:
        keep_training(sweep := shared_sweep("heterophily"))
    if (share := chosen.homophily) is None:
        share = hardest(sweep) if sweep.finished else 0
    at = min(range(len(HOMOPHILIES)), key=lambda stop: abs(HOMOPHILIES[stop] - share))
    show(
        "answer",
        heterophily_film(f"{sketch.work.id} heterophily", sweep, at),
        note(
            f"{sweeps.NODES} nodes, each with a noisy hint of its group; only the edges change. "
            f"Every network has two layers. {method(sweep)}"
        ),
    )


def before_last_edit(graph: Graph) -> Graph | None:
    """If that edit changed only edges. Moving a node is no edit here."""
    for change in reversed(sketch.work.past):
        if (earlier := change.get("graph")) and earlier.fingerprint != graph.fingerprint:
            rewired = earlier.named_edges() != graph.named_edges()
            return earlier if rewired and earlier.names == graph.names else None
    return None


def squashing() -> Look:
    listener, _ = need_nodes(sketch)
    need_size(sketch, "Over-squashing", MAX_DRAWN_NODES, MOST_EDGES)
    if (graph := sketch.graph).num_nodes < 2:
        raise NothingToShow("One node has nobody to hear. Click the canvas to add another.")
    earlier, names = before_last_edit(graph), graph.names
    sender = graph.indices.get(chosen.sender, listener)
    if is_farthest := sender == listener:  # as it was, or a new edge would change the subject
        sender = farthest(earlier or graph, listener)
    with control_row():
        node_picker("Listener")
        others = {"": "The farthest"} | {n: n for n in names if n != names[listener]}
        menu("Sender", "experiments.sender", others, 130, "" if is_farthest else None)
        remedy = choice("Remedy", "experiments.remedy", REMEDIES)

    heard = Hearing(graph, listener, sender, steps_to(graph, listener), influences(graph, listener))
    look, remark = Look(selected=[listener], marked=[sender]), ""
    if remedy == "virtual":
        shares = influences(graph, listener, virtual_node=True)
        heard = heard._replace(shares=shares, before=heard.shares, change="the virtual node")
        remark = "A virtual node hears every node, and every node hears it."
    elif remedy == "edge" and (pair := suggested_edge(graph, listener)):
        u, v = (names[end] for end in pair)
        wider = connect(graph, [(u, v)])
        steps, shares = steps_to(wider, listener), influences(wider, listener)
        heard = Hearing(wider, listener, sender, steps, shares, heard.shares, "the new edge")
        look.edge_styles = [
            (*pair, {"strong": True, "dashes": True, "colour": SENDER, "opacity": 1})
        ]
        remark = (
            f"The dashed edge, {shorten(u, 20)} to {shorten(v, 20)}, is the one that most lowers "
            "the graph’s total resistance."
        )
    elif remedy == "edge":
        remark = "Every two nodes are joined already."
    elif earlier:
        heard = heard._replace(before=influences(earlier, listener), change="your last edit")
    else:
        remark = "Draw or erase an edge to see what it changes."

    layers, at = range(MOST_LAYERS + 1), chosen.layers
    stops = [Stop(f"Layer {k}" if k else "Input", 0.7, {"experiments.layers": k}) for k in layers]
    sentences = by_stop([squashing_sentence(heard, k) for k in layers], at)
    parts = transport(stops, "Layer"), sentences, share_bars(heard, at)
    show(
        "answer",
        film(f"{sketch.work.id} squashing", stops, parts, at=at, autoplay=True),
        legend(
            "A share is of the exact Jacobian ∂h/∂x, through layers that average each node with "
            f"its neighbours{' and ignore edge values' * bool(graph.edge_features)}. {remark}"
        ),
    )
    look.stops = [Look(share_swatches(each).__getitem__, marked=[sender]) for each in heard.shares]
    look.swatch = look.stops[at].swatch
    return look


with (row := control_row()):
    choice("Experiment", "experiments.view", VIEWS, label_visibility="collapsed")
if chosen.view == "squashing":
    with beside_canvas(sketch, "experiments") as looks:
        looks["graph"] = squashing()
else:
    with without_canvas(sketch, "experiments"):
        depth() if chosen.view == "depth" else heterophily()
