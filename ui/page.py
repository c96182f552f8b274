"""The frame that pages share: a question, the canvas on the left, and the answer beside it."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gnn_core.errors import InputError
from gnn_core.experiment import SLOTS, Slot
from ui import ASSETS
from ui.course.banner import (
    current_lesson,
    feedback_markup,
    lesson_buttons,
    lesson_text,
    lesson_title,
)
from ui.course.lessons import Lesson
from ui.navigation import ensure_navigation
from ui.views.elements import answer
from ui.views.own_layers import missing_layers
from ui.widgets.browser import end_run, show, show_problem
from ui.widgets.canvas import Look, canvas
from ui.widgets.dialogs import dialog_button, open_dialog
from ui.widgets.editor import editor, problem_or_notice
from ui.widgets.needs import NothingToShow
from ui.widgets.recent import offers
from ui.work.state import Sketch, current_sketch


def open_page(question: str) -> Sketch:
    """The page's question or, on a lesson's page, the lesson's title."""
    ensure_navigation()
    sketch = current_sketch()
    lesson, shown = current_lesson(sketch), _lesson_here(sketch)
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(lesson_title(shown) if shown else question, anchor=False)
        if lesson:
            lesson_buttons(sketch, lesson)
        elif sketch.desk.back and sketch.desk.back.changed:
            st.button("Back to your work", icon=":material/arrow_back:", on_click=_go_back)
        if sketch.view.projector is None:
            if not lesson and not st.context.is_embedded:  # an embed keeps nothing
                dialog_button(sketch, "Your work", ":material/history:")
            dialog_button(sketch, "Share", ":material/share:")
        elif not st.context.is_embedded:
            st.button(
                "Full view", type="tertiary", on_click=lambda: sketch.choose({"projector": None})
            )
    return sketch


def _lesson_here(sketch: Sketch) -> Lesson | None:
    lesson = current_lesson(sketch)
    return lesson if lesson and lesson.page == sketch.view.page else None


def _lesson_words(sketch: Sketch) -> None:
    lesson = _lesson_here(sketch)
    with st.container(key="lesson" if lesson else "no-lesson"):
        if lesson:
            st.markdown(lesson_text(lesson.name))


def _go_back() -> None:
    with current_sketch().switching() as desk:
        desk.go_back()


def close_page(sketch: Sketch, pair: bool = False, look: Look | None = None) -> None:
    open_dialog(sketch, pair, look or Look())
    sketch.said, sketch.problem, sketch.notice = (sketch.problem, sketch.notice), "", ""
    end_run("end", sketch.screen.playing)


@contextmanager
def beside_canvas(
    sketch: Sketch, topic: str, pair: bool = False, share: float | None = None
) -> Iterator[dict[Slot, Look]]:
    """Write the answer inside this block, and say there how each canvas should look.

    The canvases are drawn afterwards, even if there is no answer, so that the graph can be mended.
    Together they take `share` per cent of the width.
    """
    slots = SLOTS if pair else SLOTS[:1]
    share = share or (59 if pair else 40)
    if presenting := sketch.view.projector is not None:
        share = max(0.82 * share, min(share, 31))  # so that the answer widens as its type grows
    # With no editor under it, one canvas has room for the lesson, and the answer gains the height.
    if not (aside := presenting and not pair):
        _lesson_words(sketch)
    *left, right = st.container(key="beside").columns(
        [*(share / len(slots) for _ in slots), 100 - share], gap="small" if pair else "medium"
    )
    if aside:
        with left[0]:
            _lesson_words(sketch)
    looks = {slot: Look() for slot in slots}
    # Feedback is beside the canvas and not above it, so that the canvas never moves under the hand.
    with right, _answering(sketch):
        yield looks
    for slot, column in zip(slots, left, strict=True):
        with column:
            canvas(sketch, slot, looks[slot], pair)
            with st.container(key=f"editor-{slot}"):
                editor(sketch, slot, pair, looks[slot].data)
    with right:
        _explanation(sketch, topic)
    close_page(sketch, pair, looks["graph"])


@contextmanager
def without_canvas(sketch: Sketch, topic: str) -> Iterator[None]:
    """For an answer that no drawing bears on. It takes the whole width."""
    _lesson_words(sketch)
    with st.container():
        problem_or_notice(sketch, "graph")
    with _answering(sketch):
        yield
    _explanation(sketch, topic)
    close_page(sketch)


@contextmanager
def _answering(sketch: Sketch) -> Iterator[None]:
    """Feedback first, and a sentence in place of an answer that cannot be given."""
    with st.container(key="room"):
        with st.container(key="checked"):
            missing = missing_layers(sketch.document)
            if (feedback := feedback_markup(sketch) or offers(sketch)) or missing:
                show("feedback", feedback, missing)
        try:
            yield
        except NothingToShow as waiting:
            sketch.screen.playing = None
            show("waiting", answer(str(waiting)))
        except InputError as error:
            sketch.screen.playing = None
            show_problem("no-answer", str(error))


def _explanation(sketch: Sketch, topic: str) -> None:
    if sketch.offers("explanation", "How it works"):
        folded = st.expander("How it works", key=f"explanation {topic}", on_change="rerun")
        if folded.open:
            folded.markdown((ASSETS / "explanations" / f"{topic}.md").read_text("utf-8"))
