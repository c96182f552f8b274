"""The course and the exercises: starting one, its banner above the page, and leaving."""

from functools import cache
from typing import Any

import streamlit as st
from markupsafe import Markup

from gnn_core.errors import InputError
from gnn_core.figures.markup import el
from ui import ASSETS
from ui.course.exercises import Feedback, check
from ui.course.faces import face_picture
from ui.course.lessons import Lesson, read_lessons
from ui.work.state import Sketch
from ui.work.work import Work

STEPS = read_lessons(ASSETS / "course")
EXERCISES = read_lessons(ASSETS / "exercises")
LESSONS = STEPS | EXERCISES


def start_lesson(sketch: Sketch, name: str, projector: bool = False) -> None:
    """A step opens as it was written, and an exercise with the user's last answer."""
    if name not in LESSONS:
        raise InputError("There is no such lesson. The Course page lists them all.")
    lesson = LESSONS[name]
    presenting = projector or (sketch.work.lesson and sketch.view.projector is not None)
    with sketch.switching() as desk:
        work = desk.answer_to(name) or Work(
            lesson.scene(), "answer" if lesson.hint else "step", name
        )
        work.choose({"page": lesson.page, "projector": lesson.controls if presenting else None})
        desk.open(work)


def _restart(sketch: Sketch, lesson: Lesson) -> None:
    scene = lesson.scene().changed({"projector": sketch.view.projector})
    with sketch.switching() as desk:
        desk.keep_drawing()
        sketch.work.commit(**vars(scene.document) | {"view": scene.view})
        sketch.work.handmade = False


def leave_lesson(sketch: Sketch) -> None:
    with sketch.switching() as desk:
        desk.go_back()
    sketch.heading_for = "course"


def adopt_answer(sketch: Sketch) -> None:
    """Make an exercise that came in a link or a file the user's own answer."""
    if (lesson := current_lesson(sketch)) and lesson.hint:
        sketch.work.origin, sketch.work.changed = "answer", True
        _check(sketch, lesson)


@cache
def lesson_text(name: str) -> str:
    return LESSONS[name].text()


@cache
def lesson_face(name: str) -> Markup:
    return face_picture(LESSONS[name].picture, LESSONS[name].scene())


def current_lesson(sketch: Sketch) -> Lesson | None:
    return LESSONS.get(sketch.work.lesson or "")


def lesson_buttons(sketch: Sketch, lesson: Lesson) -> None:
    names = list(STEPS if lesson.name in STEPS else EXERCISES)
    index = names.index(lesson.name)

    def go(label: str, to: int, **more: Any) -> None:
        st.button(label, on_click=start_lesson, args=(sketch, names[to % len(names)]), **more)

    if sketch.view.page != lesson.page:
        heading = sketch, "heading_for", lesson.page
        st.button(
            f"Return to {lesson_title(lesson)}", type="primary", on_click=setattr, args=heading
        )
        st.button("Leave", type="tertiary", on_click=leave_lesson, args=(sketch,))
        return
    if lesson.hint:
        st.popover("Hint").markdown(lesson.hint)
        st.button("Check", type="primary", on_click=_check, args=(sketch, lesson))
    go("Back", index - 1, disabled=index == 0)
    if index + 1 < len(names):
        go("Next", index + 1, type="secondary" if lesson.hint else "primary")
    st.button("Restart", type="tertiary", on_click=_restart, args=(sketch, lesson))
    last = index + 1 == len(names) and not lesson.hint
    st.button(
        "Finish" if last else "Leave",
        type="primary" if last else "tertiary",
        on_click=leave_lesson,
        args=(sketch,),
    )


def lesson_title(lesson: Lesson) -> str:
    kind, names = ("Step", list(STEPS)) if lesson.name in STEPS else ("Exercise", list(EXERCISES))
    return f"{kind} {names.index(lesson.name) + 1} of {len(names)}: {lesson.title}"


def _check(sketch: Sketch, lesson: Lesson) -> None:
    try:
        feedback = check(lesson.name, sketch.scene, lesson.scene())
    except InputError as error:
        feedback = Feedback(False, str(error))
    if feedback.solved and sketch.work.origin == "answer":
        sketch.desk.progress.solved.add(lesson.name)
    sketch.cache.forget("feedback")
    sketch.cache.remember("feedback", _answer(sketch), lambda: feedback)


def _answer(sketch: Sketch) -> tuple[object, ...]:
    return sketch.graph.fingerprint, sketch.document.other.fingerprint, sketch.settings, sketch.view


def feedback_markup(sketch: Sketch) -> object:
    """What Check said, for as long as the answer that it judged stands."""
    if (feedback := sketch.cache.recall("feedback", _answer(sketch))) is None:
        return None
    words = el("p", el("b", "Right. " if feedback.solved else "Not yet. "), feedback.text)
    picture = None if feedback.solved else feedback.picture
    if feedback.solved and sketch.work.origin != "answer":
        adopt = el("button", "Count it as mine", class_="small", data_event={"do": "adopt"})
        picture = el("p", "It came in a link or a file, so your own progress is unchanged. ", adopt)
    return el(
        "div",
        words,
        picture,
        class_=f"feedback {'right' if feedback.solved else 'wrong'}",
        role="status",
    )
