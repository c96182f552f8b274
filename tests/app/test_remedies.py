"""Remedies on Compare: trying one, ticking others, adopting one, and what the page then says."""

import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from tab import Tab

import gnn_core as gnn
from gnn_core import ModelSpec, Task
from gnn_core.graph.derived import DERIVED_INPUTS
from gnn_core.graph.examples import communities, example
from gnn_core.learning.remedies import REMEDIES, remedies_for
from gnn_core.nn.sparse import as_dense
from gnn_core.settings import NetworkSettings
from ui.views.remedies import try_button

KARATE = example("karate")
SKIP_LINKS = {"task.name": "graph label", "task.dataset": "skip_links"}


def events_in(html):
    return [json.loads(unescape(each)) for each in re.findall(r'data-event="([^"]*)"', html)]


def tried(id, choices, graph=KARATE):
    """One click on Training."""
    tab = Tab().show("training", choices, graph=graph)
    return tab.send(**events_in(try_button(id))[0])


def race_of(tab):
    race = tab.sketch.screen.playing.what
    race.advance(np.inf)
    tab.run()
    return race


def percents(text):
    return [float(each) / 100 for each in re.findall(r"([\d.]+)%", text)]


def test_only_remedies_that_change_something_are_offered():
    def missing(graph=KARATE, **settings):
        return REMEDIES.keys() - remedies_for(NetworkSettings(**settings), graph)

    assert missing(layer="gat") == set()
    assert missing(layer="gat", options={"heads": 2}, skip=True) == {"heads", "skip"}
    assert missing(layer="mlp", depth=6) == {"mlp", "deeper", "heads"}
    assert missing(KARATE.with_derived(cycles=3)) == {"heads", "cycles"}
    assert missing(depth=0) == {"mlp", "skip", "norm", "heads", "virtual_node"}


def test_each_remedy_has_the_scores_and_the_ceiling_of_that_network_trained_alone():
    choices = {"network.layer": "gat", "recipe.epochs": 3, "compare.contest": "remedies"}
    race, gat = race_of(Tab().show("compare", choices, graph=KARATE)), ModelSpec("gat")
    alone = {
        "Your network": (KARATE, gat),
        "MLP": (KARATE, ModelSpec("mlp", aggregator="sum")),
        "One more layer": (KARATE, replace(gat, depth=3)),
        "Skip connections": (KARATE, replace(gat, skip=True)),
        "Layer norm": (KARATE, replace(gat, norm=True)),
        "4 heads": (KARATE, ModelSpec("gat", heads=4)),
        "Virtual node": (KARATE, replace(gat, virtual_node=True)),
        "Cycle counts": (KARATE.with_derived(cycles=6), gat),
        "Random walks": (KARATE.with_derived(random_walk=8), gat),
        "Laplacian eigenvectors": (KARATE.with_derived(laplacian=4), gat),
        "Random numbers": (KARATE.with_derived(random=2), gat),
    }
    assert race.specs == {name: spec for name, (_, spec) in alone.items()}
    for name, (graph, spec) in alone.items():
        problem = gnn.prepare(graph, Task("node"))
        assert race.problems[name].fingerprint == problem.fingerprint
        assert race.ceilings[name] == gnn.ceiling(problem, spec)["accuracy"]
        best = gnn.best_epoch(gnn.train(graph, Task("node"), spec, 3, 2, problem.split))
        assert race.scores[name]["test"][2] == best.metrics["test"]["accuracy"]
    assert race.ceilings["Your network"] < race.ceilings["Random numbers"] == 1


@pytest.mark.parametrize("id", DERIVED_INPUTS)
@pytest.mark.parametrize("task", [Task("edge", "links"), Task("node", split="inductive")])
def test_a_derived_input_never_sees_a_held_out_edge(id, task):
    remedy, plain = remedies_for(NetworkSettings(), KARATE)[id], gnn.prepare(KARATE, task)
    posed = remedy.posed(plain)
    for phase, examples in posed.examples.items():
        (seen,) = plain.examples[phase].batch.graphs
        assert seen.num_edges < KARATE.num_edges
        afresh = gnn.Graph(seen.names, seen.edges, derived=remedy.derived)
        expected = np.column_stack([*afresh.derived_columns.values()])
        np.testing.assert_allclose(as_dense(examples.batch.x)[:, 1:], expected, rtol=1e-6)
        assert examples.items.equal(plain.examples[phase].items)


def test_one_click_runs_one_remedy_at_once_and_a_tick_trains_only_what_is_new():
    tab = tried("skip", {"recipe.epochs": 2}, communities(600))
    assert [*race_of(tab).specs] == ["Your network", "Skip connections"]
    assert tab.answers[0].startswith("With skip connections, the mean test accuracy")
    race = tab.set("Remedies", ["mlp", "skip"]).sketch.screen.playing.what
    assert [len(scores["test"]) for scores in race.scores.values()] == [3, 0, 3]
    assert tab.reload().controls["Remedies"].value == ["mlp", "skip"]
    assert tab.set("Remedies", []).answers[0].startswith("Tick a remedy")


def test_the_headline_follows_the_scores():
    choices, said = {"recipe.epochs": 8, "network.layer": "gin"}, set()
    tab = Tab().show("compare", choices | {"compare.contest": "remedies"}, graph=KARATE)
    race = race_of(tab)
    means = {name: np.mean(scores["test"]) for name, scores in race.scores.items()}
    before = means.pop("Your network")
    assert percents(tab.answers[0])[:2] == pytest.approx([before, max(means.values())], abs=0.005)
    for id, remedy in remedies_for(tab.sketch.settings.network, KARATE).items():
        (text,), after = tab.choose({"compare.remedies": [id]}).answers, means[remedy.name]
        ceilings = race.ceilings["Your network"], race.ceilings[remedy.name]
        expected = [*dict.fromkeys([before.round(9), after.round(9)]), *dict.fromkeys(ceilings)]
        assert percents(text) == pytest.approx(expected, abs=0.005)
        way = "stays at" if np.isclose(before, after) else "rises" if after > before else "falls"
        assert f"accuracy {way}" in text
        said.add(way)
    assert len(said) > 1


@pytest.mark.parametrize("id", ["deeper", "heads", "virtual_node", "random_walk"])
def test_adopting_a_remedy_makes_it_the_present_network_until_undo(id):
    tab = tried(id, {"recipe.epochs": 2, "network.layer": "gat"})
    race, name = race_of(tab), REMEDIES[id][0]
    before = tab.sketch.settings, tab.sketch.graph.fingerprint
    (adopt,) = (event for event in events_in(tab.html) if event["do"] == "remedy")
    assert tab.send(**adopt).sketch.settings.network.spec() == race.specs[name]
    problem = gnn.prepare(tab.sketch.graph, Task("node"))
    assert problem.fingerprint == race.problems[name].fingerprint
    assert (tab.send("undo").sketch.settings, tab.sketch.graph.fingerprint) == before
    assert "no longer on offer" in tab.send("remedy", key="luck").html


def test_a_remedy_that_is_too_costly_is_left_out_by_name():
    choices = {"compare.contest": "remedies", "compare.remedies": ["norm", "laplacian"]}
    tab = Tab().show("compare", choices, graph=communities(3100))
    assert "Left out: Laplacian eigenvectors. " in tab.html and "Adopt: Layer norm" in tab.html
    assert "No ticked remedy can run" in tab.set("Remedies", ["laplacian"]).answers[0]


def test_skip_link_circles_go_from_chance_to_solved_with_random_walks():
    tab = Tab().choose(SKIP_LINKS).train(40)
    (offer,) = (event for event in events_in(tab.html) if event["do"] == "go")
    race_of(tab.send(**offer))
    before, after, low, high = percents(tab.answers[0])
    assert before < 0.35 and after >= 0.95 and low < 0.35 and high == 1

    tab.send("remedy", key="random_walk").reload()
    assert tab.controls["Input features of the data"].value == "constant+random_walk"
    assert tab.train(40).sketch.document.run.record.best_scores["test"] >= 0.95
    tab.set("Input features of the data", "constant")
    assert tab.sketch.settings.task.derived == {} and "is from before the task changed" in tab.html


def test_a_network_with_nothing_to_train_is_left_out_and_its_remedy_still_runs():
    tab = tried("mlp", {"network.layer": "plain", "task.name": "edge links", "recipe.epochs": 2})
    assert [*race_of(tab).specs] == ["MLP"] and "nothing to train" in tab.html
    assert tab.answers[0].startswith("MLP has the best mean")
