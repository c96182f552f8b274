"""The dialogs, and the buttons that open them."""

from typing import Any

import streamlit as st

from gnn_core.experiment import Slot
from ui.widgets.browser import end_run
from ui.widgets.canvas import Look
from ui.widgets.channel import send_work
from ui.widgets.gallery import gallery
from ui.widgets.node_table import node_table
from ui.widgets.recent import forget_work, your_work
from ui.widgets.share import share
from ui.widgets.upload import upload
from ui.work.state import Sketch, current_sketch

_TITLES = {
    "Table": "Node table",
    "Upload": "Open a graph",
    "Share": "Share, save and export",
    "Forget": "Forget your work?",
}


def dialog_button(sketch: Sketch, name: str, icon: str, slot: Slot = "graph", **more: Any) -> None:
    st.button(name, icon=icon, key=f"{name} {slot}", on_click=_ask, args=((name, slot),), **more)


def _ask(dialog: tuple[str, Slot] | None = None) -> None:
    current_sketch().screen.dialog = dialog


def open_dialog(sketch: Sketch, pair: bool, look: Look) -> None:
    if (dialog := sketch.screen.dialog) is None:
        return
    (name, slot), shown_behind = dialog, sketch.scene
    contents = {
        "Gallery": lambda: gallery(sketch, slot, pair),
        "Upload": lambda: upload(sketch, slot),
        "Table": lambda: node_table(sketch, slot),
        "Share": lambda: share(sketch, look, pair),
        "Your work": lambda: your_work(sketch),
        "Forget": lambda: forget_work(sketch),
    }

    wide = name in ("Gallery", "Upload")

    @st.dialog(_TITLES.get(name, name), width="large" if wide else "medium", on_dismiss=_ask)
    def body() -> None:
        with sketch.lock, sketch.unfolded():
            if sketch.screen.dialog == dialog:
                contents[name]()
        # A dialog reruns alone, and a run of the page would take the keyboard's focus from it.
        # So the page follows an edit only once the dialog closes, but the device does at once.
        if sketch.screen.dialog != dialog:
            st.rerun()
        if sketch.scene is not shown_behind:
            send_work(sketch)
        end_run("end-of-dialog", sketch.screen.playing)

    body()
