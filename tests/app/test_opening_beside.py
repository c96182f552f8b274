"""Links, lessons and files open beside the user's own work, and progress stays their own."""

import pytest
from tab import Tab

from gnn_core import saving
from gnn_core.experiment import Experiment
from gnn_core.graph.examples import example
from gnn_core.learning.datasets import dataset
from ui.contents import page_file


def link_to(saved):
    return saving.to_link(saved, "").removeprefix("?s=")


def solved_one_edge():
    tab = Tab(lesson="one-edge").send("connect", edge=["3", "5"]).press("Check")
    assert tab.shelf.solved == {"one-edge"}
    return tab


def has_the_answer(tab):
    return ("3", "5") in tab.sketch.graph.named_edges()


def test_own_work_waits_behind_any_number_of_lessons_and_links():
    tab = Tab().send("add", node="mine").send("lesson", key="trees").press("Next")
    tab.follow(s=link_to(Experiment(example("frucht")))).follow(lesson="fool-wl").reload()
    assert "mine" in tab.press("Leave").sketch.graph.names


def test_an_answer_comes_back_however_its_exercise_is_reopened():
    tab = solved_one_edge().press("Leave").reload()
    assert has_the_answer(tab.send("lesson", key="one-edge"))
    assert has_the_answer(tab.follow(lesson="fool-wl").follow(lesson="one-edge"))
    assert has_the_answer(tab.follow(lesson="one-edge"))
    assert has_the_answer(Tab(tab.shelf, lesson="one-edge"))


def test_a_link_takes_no_progress_away():
    tab = solved_one_edge().follow(s=link_to(Experiment())).go("course")
    assert tab.sketch.desk.progress.solved == {"one-edge"} and "1 of 16" in tab.html


def test_checking_a_students_link_is_not_the_teachers_progress():
    teacher = Tab(s=link_to(solved_one_edge().sketch.work.saved)).press("Check")
    assert "Right. " in teacher.html and not teacher.shelf.solved
    assert not has_the_answer(Tab(teacher.shelf, lesson="one-edge"))
    assert teacher.send("adopt").shelf.solved == {"one-edge"}


@pytest.mark.parametrize("projector", [None, ["drawing"], []])
def test_undo_starts_empty_in_a_link(projector):
    link = link_to(Experiment(example("frucht"), view={"projector": projector}))
    tab = Tab().send("add", node="mine").follow(s=link)
    scene = tab.sketch.scene
    assert tab.send("undo").sketch.scene is scene


def test_a_lessons_title_stays_on_its_own_page():
    tab = Tab(lesson="trees")
    assert tab.app.title[0].value.startswith("Step 2")
    assert not tab.go("wl").app.title[0].value.startswith("Step")
    tab.press(next(label for label in tab.buttons if label.startswith("Return to Step 2")))
    assert tab.app.title[0].value.startswith("Step 2")


def test_lessons_start_untrained_and_restart_untrains():
    tab = Tab(lesson="ceiling").press("Step")
    assert tab.sketch.document.run and tab.press("Restart").sketch.document.run is None
    assert tab.press("Step").send("lesson", key="lift-the-ceiling").sketch.document.run is None


@pytest.mark.parametrize(
    "replace",
    [
        lambda tab: tab.send("example", key="karate"),
        lambda tab: tab.send("clear"),
        lambda tab: tab.set("Edges", "x-y"),
    ],
)
def test_a_drawing_that_was_replaced_outlasts_a_reload(replace):
    tab = replace(Tab().send("add", node="mine")).reload()
    names = [tab.send("resume", key=key).sketch.graph.names for key in [*tab.shelf.works]]
    assert sum("mine" in each for each in names) == 1


def test_a_link_made_in_python_needs_no_positions():
    view = {"page": "pooling", "pooling": {"view": "graph"}}
    tab = Tab(s=link_to(Experiment(dataset("Motifs")[0], view=view)))
    assert 'class="answer"' in tab.html and tab.sketch.graph.positions is not None


def test_a_link_with_an_unknown_view_is_refused_and_the_work_stays():
    tab = Tab().send("add", node="mine").follow(s=link_to(Experiment(view={"depth": 99})))
    assert "cannot be shown (depth)" in tab.html and "mine" in tab.sketch.graph.names


def test_painting_says_that_it_changed_the_input():
    tab = Tab().send("paint", nodes=["1"], colour="red")
    assert "from Constant 1 to Painted colours" in tab.html
    assert "Input features changed" not in tab.send("paint", nodes=["2"], colour="red").html


def test_refused_edges_keep_their_refusal_for_as_long_as_they_stand():
    tab = Tab().set("Edges", "a-b b-").choose({"depth": 3})
    assert tab.controls["Edges"].value == "a-b b-" and "no other end" in tab.html
    tab.send("add", node="new")
    assert "new" in tab.controls["Edges"].value and "no other end" not in tab.html


def test_directed_off_and_on_keeps_both_arrows():
    tab = Tab().set("Directed", True).set("Edges", "a-b b-a b-c")
    tab.set("Directed", False).reload()
    assert tab.sketch.graph.num_edges == 2
    edges = tab.set("Directed", True).sketch.graph.named_edges()
    assert sorted(edges) == [("a", "b"), ("b", "a"), ("b", "c")]


def test_trying_an_edit_on_one_link_after_another_keeps_the_way_back():
    tab, link = Tab().send("add", node="mine"), link_to(Experiment(example("frucht")))
    tab.follow(s=link).send("add", node="tried").follow(s=link).press("Back to your work")
    assert "mine" in tab.sketch.graph.names
    assert "(from a link or file)" in tab.press("Your work").html


def test_an_answer_that_restart_replaced_outlasts_a_reload():
    tab = solved_one_edge().press("Restart").reload()
    assert not has_the_answer(tab)
    assert any(has_the_answer(tab.send("resume", key=key)) for key in [*tab.shelf.works])


def test_continue_opens_the_full_view():
    tab = Tab(s=link_to(Experiment(view={"projector": ["drawing"]}))).send("add", node="mine")
    later = Tab(tab.shelf).send("resume", key=tab.sketch.work.id)
    assert "mine" in later.sketch.graph.names and "Gallery" in later.buttons


def test_a_late_tick_from_the_old_page_does_not_undo_the_move_to_a_lesson():
    tab = Tab().go("pooling").send("lesson", key="splits")
    tab.app.switch_page(page_file("pooling"))
    assert tab.send("tick").sketch.view.page == "splits"
    assert tab.go("pooling").sketch.view.page == "pooling"
