"""Browsing the graphs of a file that held several."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from gnn_core.experiment import Slot
from gnn_core.figures.graphs import thumbnail
from gnn_core.figures.markup import el
from gnn_core.graph import Graph
from gnn_core.graph.columns import cell_text
from gnn_core.graph.molecules import atoms_of
from gnn_core.words import plural, shorten
from ui.widgets.browser import show
from ui.widgets.controls import control_row
from ui.work.state import Sketch, current_sketch

PER_PAGE = 12


def collection_browser(sketch: Sketch, slot: Slot) -> None:
    graphs = sketch.document.collection
    if not graphs:
        return
    shelf = st.container()
    with control_row():
        page = st.pagination(-(-len(graphs) // PER_PAGE), key=f"collection of {len(graphs)}")
        st.button(
            "Close the collection", type="tertiary", on_click=lambda: sketch.load(collection=())
        )
    indices = range(len(graphs))[(page - 1) * PER_PAGE : page * PER_PAGE]
    with shelf:
        title = el("h3", f"Your collection of {plural(len(graphs), 'graph')}: pick one")
        show("collection", title, member_tiles(graphs, indices, slot))


def offer_members(sketch: Sketch, graphs: Sequence[Graph]) -> list[int]:
    """A ticket for each, with which a "member" event puts it on the canvas."""
    tickets = [id(graph) % 2**48 for graph in graphs]
    # Keep a few earlier ones: a click may arrive after the page has moved on.
    earlier = [each for each in sketch.screen.on_offer.items() if each[0] not in tickets]
    sketch.screen.on_offer = dict([*earlier[-2 * PER_PAGE :], *zip(tickets, graphs, strict=True)])
    return tickets


def member_tiles(graphs: Sequence[Graph], indices: Sequence[int], slot: Slot = "graph") -> Markup:
    """Thumbnails that put their graph on the canvas."""
    tickets = offer_members(current_sketch(), [graphs[index] for index in indices])
    tiles = (
        el(
            "button",
            _face(graphs[index], index),
            data_event={"do": "member", "slot": slot, "index": ticket},
        )
        for ticket, index in zip(tickets, indices, strict=True)
    )
    return el("div", tiles, class_="gallery")


def _face(graph: Graph, index: int) -> list[object]:
    label = (
        "" if graph.graph_label is None else f", label {shorten(cell_text(graph.graph_label), 10)}"
    )
    name = shorten(graph.title, 24) if atoms_of(graph) else ""
    return [
        thumbnail([graph]),
        f"No. {index + 1}: {name or plural(graph.num_nodes, 'node')}{label}",
    ]
