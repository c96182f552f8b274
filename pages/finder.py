"""The finder: the smallest pair between any two methods, and a census of what each confuses."""

import streamlit as st

from gnn_core.auditing.networks import stack_of
from gnn_core.expressiveness.methods import ISOMORPHISM, census_of, method_with_id, methods
from gnn_core.expressiveness.search import atlas_census, find_pair
from gnn_core.figures.markup import note
from gnn_core.nn.spec import AGGREGATORS
from ui.page import open_page, without_canvas
from ui.views.finder import census_sentence, census_table, finding
from ui.views.own_layers import audit_view
from ui.widgets.browser import show
from ui.widgets.controls import choice, control_row, menu, more_settings, setting_widget
from ui.widgets.dialogs import dialog_button
from ui.widgets.needs import NothingToShow
from ui.widgets.network import layer_menu, layer_options
from ui.work.cache import Same
from ui.work.results import audit_of

sketch = open_page("What is the smallest pair that fools a network?")


def finder() -> None:
    names = {method.id: method.label for method in methods()}
    with controls:
        everything = {ISOMORPHISM.id: ISOMORPHISM.name} | names
        separates = method_with_id(menu("Told apart by", "finder.separates", everything, 250))
        confuses = method_with_id(menu("But not by", "finder.confuses", names, 250))
        colours = choice("Feature colours", "finder.colours", (1, 2))
        connected = setting_widget(st.toggle, "Connected graphs only", "finder.connected")
    with st.spinner("Searching every graph of up to 7 nodes"):
        pair = find_pair(separates.name, confuses.name, colours, connected)
    show("answer", finding(pair, separates, confuses, colours, connected))


def census() -> None:
    with controls:
        source = choice(
            "Graphs", "finder.census_of", {"atlas": "The atlas", "collection": "Your collection"}
        )
        readout = menu("Readout", "readout", AGGREGATORS, 100)
        if source == "collection" and sketch.offers("graphs", "Upload"):
            dialog_button(sketch, "Upload", ":material/upload:")
    collection = sketch.document.collection
    if source == "atlas":
        parts, counts = atlas_census(readout)
        remark = "Every graph of up to 7 nodes, once, with equal features."
    elif collection:
        with st.spinner("Counting"):
            found = sketch.cache.remember(
                "census", (Same(collection), readout), lambda: census_of(collection, readout)
            )
        parts, counts = (
            {"the collection": len(collection)},
            {name: [n] for name, n in found.items()},
        )
        remark = "Two copies of one graph count as a confused pair."
    else:
        raise NothingToShow(
            "Upload a collection first: a TU zip, or a graph6 file with several graphs."
        )
    show(
        "answer",
        census_sentence(counts, max(parts.values()), readout),
        census_table(counts, parts),
        note(f"{remark} The last three use a sum readout."),
    )


def audited() -> None:
    spec = stack_of(sketch.settings.network.spec())
    with controls:
        layer_menu(sketch, spec.id)
        more_settings(lambda: layer_options(spec))
    with st.spinner("Running it on every small graph"):
        report = audit_of(spec)
    remark = f"The network is {spec.depth} layers of {spec.name}"
    remark += f", {spec.width} wide, with tanh." if spec.kind.has_weights else "."
    show("answer", audit_view(report, remark))


with without_canvas(sketch, "finder"):
    views = {"pair": "Smallest pair", "census": "Census", "audit": "Audit a network"}
    with (controls := control_row()):
        chosen = choice("View", "finder.view", views)
    {"pair": finder, "census": census, "audit": audited}[chosen]()
