"""Taking work away: a link, a saved experiment, and exports of the graph."""

import streamlit as st

from gnn_core import saving
from gnn_core.errors import InputError
from gnn_core.figures.graphs import canvas_picture
from gnn_core.figures.markup import note
from gnn_core.formats import writers
from ui.views.elements import copyable
from ui.views.standalone import interactive_page
from ui.widgets.browser import show, show_problem
from ui.widgets.canvas import Look, shown_drawing, stop_on_show
from ui.widgets.controls import control_row, download
from ui.widgets.projector import fitting_link, projector_links
from ui.work.state import Sketch


def share(sketch: Sketch, look: Look, pair: bool) -> None:
    # With a key, the open tab outlasts a run of the page, as when a film reports its stop.
    titles = ["Link and file", "Projector", "Export the graph"]
    sharing, presenting, exporting = st.tabs(titles, key="share tabs")
    with sharing:
        _link_and_file(sketch)
    with presenting:
        projector_links(sketch)
    with exporting:
        _exports(sketch, look, pair)


def _exports(sketch: Sketch, look: Look, pair: bool) -> None:
    graph = sketch.graph_in("graph")
    drawing = shown_drawing(sketch, "graph", look, pair, stop_on_show(sketch))
    drawn = len(drawing.nodes)
    with control_row():
        download("GraphML", "graph.graphml", lambda: writers.to_graphml(graph))
        download("Edges, CSV", "edges.csv", lambda: writers.edges_csv(graph))
        download("Nodes, CSV", "nodes.csv", lambda: writers.nodes_csv(graph))
        download("Interactive page", "graph.html", lambda: interactive_page(drawing, look.legend))
    part = f"This picture and the interactive page hold the {drawn} nodes on the canvas. "
    show(
        "export",
        canvas_picture(drawing),
        note(
            part * (drawn < graph.num_nodes),
            "Every picture has its own SVG and PNG buttons.",
        ),
    )


def _link_and_file(sketch: Sketch) -> None:
    saved = sketch.work.saved
    link, shortfall = fitting_link(saved, sketch.view.page)
    about = "This link opens the same page, graphs, settings and selection. " * bool(link)
    show("link", note(about, shortfall), link and copyable(link, "Link"))
    try:
        name, contents = sketch.cache.remember("file", sketch.scene, lambda: saving.to_file(saved))
    except InputError as error:
        show_problem("unsaved", f"{error} Export the graph instead.")
    else:
        download(
            "Save the experiment", name, contents, type="primary", help="Open it again with Upload."
        )
