"""The course's steps and the exercises, each with a link of its own."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from gnn_core.figures.markup import el, note
from gnn_core.figures.tables import row_of
from ui.course.banner import EXERCISES, STEPS, lesson_face
from ui.course.lessons import Lesson
from ui.page import close_page, open_page
from ui.server.address import address_of
from ui.views.elements import answer
from ui.widgets.browser import show
from ui.widgets.recent import offers

sketch = open_page("Where do I start?")
solved = sketch.desk.progress.solved


def tiles(lessons: Mapping[str, Lesson]) -> Iterator[Markup]:
    for number, (name, lesson) in enumerate(lessons.items(), start=1):
        title = el(
            "b", el("span", number, class_="place"), " ", lesson.title, " ✓" * (name in solved)
        )
        yield el(
            "a",
            lesson_face(name),
            el("span", title, " ", el("span", lesson.teaches, class_="teaches")),
            href=f"{address_of('home')}?lesson={name}",
            class_="solved" if name in solved else None,
            data_event={"do": "lesson", "key": name},
        )


begin = el(
    "button",
    "Start the course",
    class_="primary",
    data_event={"do": "lesson", "key": next(iter(STEPS))},
)
show(
    "answer",
    el("p", sketch.problem, class_="problem", role="alert") if sketch.problem else None,
    offers(sketch),
    row_of(
        begin,
        answer(
            f"With the course: {len(STEPS)} short steps through the pages. "
            "They open beside your own work, which comes back when you leave."
        ),
        kind="invitation",
    ),
    el("nav", tiles(STEPS), class_="tiles", aria_label="The course"),
    el("h2", f"Exercises, {len(set(solved) & set(EXERCISES))} of {len(EXERCISES)} solved"),
    el(
        "nav",
        tiles(EXERCISES),
        note("Each tile is a link that you can copy and hand out."),
        class_="tiles exercises",
        aria_label="Exercises",
    ),
)
close_page(sketch)
