"""Each page opens on its own example, until the user has a graph of their own."""

import pytest
from tab import Tab

from gnn_core import saving
from gnn_core.cli import OPEN_VARIABLE
from ui.contents import PAGES, example_for


def title_on(tab, page):
    return tab.go(page).sketch.graph.title


def test_looking_around_shows_each_example_and_makes_nothing():
    tab = Tab(on_examples=True).send("select", node="2").choose({"depth": 3})
    for page in PAGES:
        assert tab.go(page).sketch.graph is example_for(page).graph
        assert tab.answers or page == "course"
    assert (tab.sketch.view.depth, tab.sketch.view.selected[0]) == (3, "2")
    assert not tab.shelf.works and not tab.sketch.work.past
    assert title_on(tab.reload(), "trees") == "Five nodes"
    assert title_on(tab.reload(), "training") == "Karate club"


@pytest.mark.parametrize("comparing", ["nodes", "graphs"])
def test_the_example_for_aggregators_sets_them_apart(comparing):
    tab = Tab(on_examples=True).go("aggregators").choose({"aggregators.comparing": comparing})
    assert tab.answers[0].startswith(f"Sum can tell these {comparing} apart; mean and max cannot")


@pytest.mark.parametrize(
    "act",
    [
        lambda tab: tab.send("cut", edge=["0", "1"]),
        lambda tab: tab.send("paint", nodes=["0"], colour="red", column=None),
        lambda tab: tab.send("example", key="karate"),
        lambda tab: tab.train(2),
    ],
    ids=["edit", "paint", "load", "train"],
)
def test_a_graph_that_the_user_has_worked_on_follows_them(act):
    tab = act(Tab(on_examples=True).go("training"))
    fingerprint = tab.sketch.graph.fingerprint
    assert tab.go("trees").sketch.graph.fingerprint == fingerprint
    assert tab.reload().go("aggregators").sketch.graph.fingerprint == fingerprint


def test_a_choice_is_kept_while_the_examples_change():
    tab = Tab(on_examples=True).go("aggregators").choose({"network.layer": "gat"})
    (label,) = (work["label"] for work in tab.shelf.works.values())
    assert title_on(tab.reload(), "training") == "Karate club"
    assert tab.sketch.settings.network.layer == "gat"
    assert [work["label"]["revision"] for work in tab.shelf.works.values()] == [label["revision"]]


def test_a_link_to_an_example_a_lesson_and_the_commands_file_stay_as_they_are(
    monkeypatch, tmp_path
):
    tab = Tab(on_examples=True).go("training")
    link = saving.to_link(tab.sketch.work.saved, "").removeprefix("?s=")
    assert title_on(Tab(on_examples=True, s=link), "trees") == "Karate club"
    assert title_on(Tab(on_examples=True, lesson="training"), "trees") == "Karate club"

    (file := tmp_path / "five.json").write_bytes(saving.to_json(Tab().sketch.work.saved))
    monkeypatch.setenv(OPEN_VARIABLE, str(file))
    assert title_on(Tab(on_examples=True), "training") == "Five nodes"


def test_undo_after_a_first_training_takes_back_the_run_and_not_the_graph():
    tab = Tab().send("example", key="karate").train(3).send("undo")
    assert tab.sketch.graph.title == "Karate club" and tab.sketch.document.run is None
    assert tab.send("redo").sketch.document.run.record.latest == 3
