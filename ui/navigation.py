"""The list of pages, and what every run does before its page."""

from functools import cache
from typing import Any

import streamlit as st

from ui import ASSETS
from ui.contents import PAGES, SECTIONS, page_file
from ui.server.process import tune
from ui.server.turns import TURNS
from ui.widgets import channel, projector
from ui.work.state import Sketch, current_sketch

_NAVIGATED = "navigated"


def _navigation() -> Any:
    st.session_state[_NAVIGATED] = True
    pages = {
        section: [
            st.Page(page_file(name), title=title, url_path=name, default=name == "home")
            for name, title in titles.items()
        ]
        for section, titles in SECTIONS.items()
    }
    return st.navigation(pages, position="top")


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def _style(presenting: bool) -> str:
    """On one line, which Streamlit has much less work with on every run."""
    sheets = "".join(path.read_text("utf-8") for path in sorted(ASSETS.glob("style/*.css")))
    return " ".join(f"<style>{sheets}</style>{projector.STYLE * presenting}".split())


def run_current_page() -> None:
    tune()
    page = _navigation()
    logo = _asset("logo.svg")
    st.set_page_config(f"{page.title} · GNN Sketchpad", page_icon=logo, layout="wide")
    st.logo(_asset("wordmark.svg"))
    sketch = current_sketch()
    with sketch.lock, TURNS.take():
        _run(sketch, page)


def _run(sketch: Sketch, page: Any) -> None:
    name = page.url_path or "home"
    channel.follow_link(sketch)
    connection, answered = sketch.connection, sketch.connection.answered
    channel.receive(sketch)
    target, sketch.heading_for = sketch.heading_for, ""
    if connection.sent_on:
        (origin, goal), has_message = connection.sent_on, connection.answered != answered
        # A message that left the old page too late, such as an animation's tick, still asks for it.
        if has_message and name == origin:
            target = target or goal
        elif has_message or name != goal:
            connection.sent_on = None
    if target in PAGES and target != name:
        connection.sent_on = name, target
        st.switch_page(page_file(target))
    if name != sketch.view.page:
        sketch.leave_page(name)
    sketch.screen.controls_seen, sketch.connection.stamps = {}, []
    st.html(_style(presenting=sketch.view.projector is not None))
    channel.answer(sketch)
    with sketch.work.palette.in_use(sketch.graph):
        page.run()


def ensure_navigation() -> None:
    """A cold server runs a deep link's page directly, without app.py. Go round again through it."""
    if _NAVIGATED not in st.session_state:
        _navigation()
        st.rerun()
