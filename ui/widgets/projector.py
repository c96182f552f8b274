"""The projector view: large type, and only the controls that the teacher chose."""

import streamlit as st

from gnn_core import saving
from gnn_core.experiment import Experiment
from gnn_core.figures.markup import el, note
from ui.server.address import address_of
from ui.views.elements import copyable
from ui.widgets.browser import show
from ui.work.state import Sketch

STYLE = """<style>
html:root { font-size: max(17px, 3px + min(1.098vw, 1.953vh)); }
[data-testid="stHeader"], [data-testid="stSidebar"] { display: none; }
[data-testid="stMainBlockContainer"] { padding: 0.6rem 1.2rem 0; max-width: none; }
.view .picture:not(.matrices) text { font-size-adjust: 0.54; } /* a ninth larger */
.st-key-beside .st-key-lesson { margin-top: 0; }
.view .note:not(.legend) { display: none; }
</style>"""


def fitting_link(saved: Experiment, page: str) -> tuple[str | None, str]:
    """A link with as much as fits, and a sentence about what does not."""
    for shorter, left_out in saving.shortened(saved):
        if link := saving.to_link(shorter, address_of(page)):
            return link, f"It has no room for {left_out}; the file has everything." * bool(left_out)
    limit = f"{saving.MAX_LINK_LENGTH:,} characters"
    return None, f"This work is too large for a link of {limit}. Share the file instead."


def projector_links(sketch: Sketch) -> None:
    options = {key: label.partition(" (")[0] for key, label in sketch.screen.controls_seen.items()}
    chosen = st.multiselect(
        "Controls to keep",
        list(options),
        [key for key in ("drawing", "play", "depth") if key in options],
        options.__getitem__,
    )
    saved = sketch.work.saved_with({"projector": chosen})
    link, shortfall = fitting_link(saved, sketch.view.page)
    if link is None:
        show("projector", note(shortfall))
        return
    frame = el("iframe", src=f"{link}&embed=true", width="100%", height=760, title="GNN Sketchpad")
    show(
        "projector",
        note(f"A link to this scene in large type, with only those controls. {shortfall}"),
        copyable(link, "Projector link"),
        note("To embed it in a course page:"),
        copyable(str(frame), "Code to embed"),
    )
