"""Training's mistakes: the promised numbers, and what lasts through an edit or a reload."""

import json
import re
from dataclasses import replace

import networkx as nx
import pytest
from markupsafe import Markup
from tab import Tab

from gnn_core import Graph
from gnn_core.graph.examples import example
from gnn_core.learning import removals

KARATE = replace(example("karate"), features="degree")


def opened(graph, choices, epochs=3):
    tab = Tab().show("training", {"network.layer": "gcn", **choices}, graph=graph).train(epochs)
    return tab.press("Mistakes" if "Mistakes" in tab.buttons else "Largest errors")


def events(tab, within):
    """Those of the buttons from the element with this class on."""
    html = tab.html[tab.html.index(f'class="{within}"') :]
    found = re.findall(r'<button[^>]* data-event="([^"]*)"', html)
    return [json.loads(Markup(each).unescape()) for each in found]


def numbers(tab, kind):
    return re.findall(f'class="{kind}">([^<]*)', tab.html)


def subject(tab):
    return re.match(r"For (.*?) it predicts", tab.answers[0])[1]


@pytest.mark.parametrize(
    "choices",
    [
        {"task.split": "inductive"},
        {"task.name": "node clustering"},
        {"task.name": "edge links"},
        {"task.name": "edge label"},
        {"task.name": "graph label"},
    ],
    ids=str,
)
def test_erasing_the_strongest_edge_gives_the_promised_number_again_and_again(choices):
    tab = opened(replace(KARATE, edge_columns={"label": [*"xyz"] * 26}), choices)
    if choices.get("task.name") == "graph label":
        tab.send(**next(e for e in events(tab, "card mistakes") if e["do"] == "member"))
    assert "right answer is" in tab.answers[0]
    if tab.sketch.document.task.level == "node":
        tab.send("select", node="33")  # it has edges to spare
    chosen, now = subject(tab), numbers(tab, "now")
    assert (subject(tab.reload()), numbers(tab, "now")) == (chosen, now)
    assert "has changed" not in tab.html
    for _ in range(2):
        (before,), promised = numbers(tab, "now"), numbers(tab, "after")[0]
        tab.send(**events(tab, "card influence")[0])
        assert numbers(tab, "now") == [promised] != [before]
        assert f"It was at {before}." in tab.html
        assert subject(tab) in (chosen, "the graph on the canvas")
    level = tab.sketch.document.task.level
    assert ("no right answer" in tab.answers[0]) == (level == "graph")
    tab.reload()
    if level == "edge":
        assert "split of its edges is no longer known" in tab.answers[0]
    else:
        assert subject(tab).split()[-1] in (chosen.split()[-1], "canvas")


def test_an_edit_is_not_blamed_on_training():
    tab = opened(example("karate"), {"task.split": "none"}, epochs=1)
    assert "Training left it unfitted" in tab.answers[0]
    tab.send(**events(tab, "card influence")[0])
    assert "but the right answer is" in tab.answers[0] and "unfitted" not in tab.answers[0]


def test_past_the_limit_it_says_so_and_the_listed_numbers_stay_exact(monkeypatch):
    assert "integrated gradients" not in opened(KARATE, {}).html
    monkeypatch.setattr(removals, "MAX_EXACT", 0)
    tab = opened(KARATE, {})
    promised = numbers(tab, "after")[0]
    assert "integrated gradients" in tab.html
    assert numbers(tab.send(**events(tab, "card influence")[0]), "now") == [promised]


def test_a_tie_shows_both_trees_and_leads_to_its_remedy():
    labels = {"label": ["", "", "a", "b", "", "", ""]}
    path = replace(Graph.from_networkx(nx.path_graph(7)), columns=labels, label_column="label")
    tab = opened(path, {"network.layer": "gin", "task.split": "none"})
    assert "in every 2-layer GIN; with 3 layers, one can tell them apart" in tab.answers[0]
    assert tab.html.count('class="picture tree"') == 2
    assert "any weights make at least 1" in tab.html and "training left" not in tab.html
    tab.send(**events(tab, "answer")[0])
    view = tab.sketch.view
    assert (view.page, view.compare.contest, view.compare.remedies) == (
        "compare",
        "remedies",
        ("deeper",),
    )


def test_the_list_has_every_mistake_that_the_curves_counted():
    tab = Tab().show("training", graph=example("karate")).train(1)
    count, listed = int(re.search(r">(\d+) mistakes<", tab.html)[1]), []
    tab.press("Mistakes")
    assert count > 10
    for first in range(0, count, 10):
        listed += re.findall(
            r'aria-pressed="\w+"[^>]*>([^<]*)', tab.choose({"training.first": first}).html
        )
    assert len(set(listed)) == len(listed) == count


def test_a_graph_task_keeps_the_users_own_drawing():
    tab = opened(KARATE, {"task.name": "graph label"})
    assert tab.sketch.graph.names == KARATE.names
    tab.send(**next(e for e in events(tab, "card mistakes") if e["do"] == "member"))
    assert tab.sketch.graph.names != KARATE.names and tab.sketch.desk.left
    assert tab.send("undo").sketch.graph.names == KARATE.names


def test_it_survives_other_inputs_erased_nodes_and_the_loss_of_its_run():
    tab = opened(KARATE, {"task.name": "edge links"})
    assert "For " in tab.send("erase", node=tab.sketch.view.selected[0]).answers[0]
    assert "other input features" in tab.show("training", graph=example("karate")).answers[0]
    assert "← Curves" in tab.send("clear").html
    for _ in range(4):
        tab.send("undo")
    assert tab.sketch.document.run is None and "Train" in tab.buttons


def test_heads_leads_to_the_influences_for_any_example():
    tab = opened(KARATE, {}).go("heads").send("select", node="20")
    tab.send(**next(e for e in events(tab, "answer") if e["do"] == "go"))
    assert subject(tab).endswith("node 20") and numbers(tab, "after")
