"""The work that this device has kept: going on with it, and forgetting it."""

import time

import streamlit as st
from markupsafe import Markup

from gnn_core.figures.markup import el, join, note
from gnn_core.figures.tables import row_of
from gnn_core.words import plural
from ui.course.banner import LESSONS, lesson_title
from ui.widgets.browser import show
from ui.widgets.controls import control_row
from ui.work.desk import Desk
from ui.work.packed import Label, pack
from ui.work.state import Sketch

FORGET = "Forget my work on this computer"


def _ago(then: float) -> str:
    seconds = time.time() - then
    for unit, size in {"day": 86_400, "hour": 3600, "minute": 60}.items():
        if seconds >= size:
            return f"{plural(int(seconds // size), unit)} ago"
    return "just now"


def _title(label: Label) -> str:
    title = lesson_title(LESSONS[label.lesson]) if label.lesson in LESSONS else label.title
    whose = {"answer": " (your answer)", "opened": " (from a link or file)"}
    return title + whose.get(label.origin, "")


def _earlier_work(desk: Desk) -> dict[str, tuple[Label, float]]:
    """The device's, and what this tab has left that the device may not have."""
    held = {**desk.left, **({desk.back.id: pack(desk.back)} if desk.back else {})}
    fresh = {id: (w.label, time.time()) for id, w in reversed(held.items()) if w.label.changed}
    earlier = {id: each for id, each in fresh.items() if id not in desk.recent} | desk.recent
    return {id: each for id, each in earlier.items() if id != desk.current.id}


def _button(text: str, event: dict[str, str], kind: str = "small") -> Markup:
    return el("button", text, class_=kind, data_event=event)


def offers(sketch: Sketch) -> Markup | None:
    """What a new tab, or a file from an earlier release, has to offer."""
    desk = sketch.desk
    if unknown := set(sketch.offered_progress) - desk.progress.solved:
        said = f"This file lists {plural(len(unknown), 'exercise')} as solved."
        parts = [el("span", said), _button("Add to my progress", {"do": "add_progress"})]
    elif desk.untouched and (earlier := _earlier_work(desk)):
        id, (label, then) = next(iter(earlier.items()))
        parts = [
            _button("Continue", {"do": "resume", "key": id}, "primary"),
            el("span", el("b", _title(label)), f" · {_ago(then)}"),
            _button(f"All {len(earlier)}", {"do": "dialog", "key": "Your work"})
            if len(earlier) > 1
            else join(),
            _button(FORGET, {"do": "dialog", "key": "Forget"}),
        ]
    else:
        return None
    return row_of(parts, kind="centred offer")


def your_work(sketch: Sketch) -> None:
    tiles = [
        el(
            "button",
            el("b", _title(label)),
            el("span", f"{label.detail} · {_ago(then)}", class_="note"),
            data_event={"do": "resume", "key": id},
        )
        for id, (label, then) in _earlier_work(sketch.desk).items()
    ]
    about = "Whatever you change is kept in this browser, on this computer only."
    more = " Choose one to go on with it." if tiles else " There is nothing else yet."
    show("recent", note(about + more), el("div", tiles, class_="recent"))
    with control_row():
        if st.button("Start a new graph", icon=":material/add:"):
            with sketch.switching() as desk:
                desk.open(desk.new_work(sketch.view.page))
        if st.button(FORGET, type="tertiary"):
            sketch.screen.dialog = "Forget", "graph"


def forget_work(sketch: Sketch) -> None:
    st.write(
        "This deletes your graphs, trained networks, answers and ticks from this browser, "
        "with what is open in this tab. It cannot be undone. "
        "Files and links that you have saved stay. Close your other tabs too."
    )
    with control_row():
        if st.button("Forget everything", type="primary"):
            with sketch.switching() as desk:
                sketch.desk = Desk(desk.start, desk.on_examples, forgets=True)
        if st.button("Keep it"):
            sketch.screen.dialog = None
