"""Training's film, its marks and its advice; and what Compare and Splits open on."""

import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from films import canvases, film_of, value_at, words_at
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from tab import Tab

import gnn_core as gnn
from gnn_core import Graph, Task
from gnn_core.graph.examples import communities, example
from gnn_core.learning.comparison import Comparison
from gnn_core.learning.problem import split_for

KARATE = replace(example("karate"), features="identity")


def trained(graph, epochs, **choices):
    return Tab().show("training", {"network.layer": "gcn", **choices}, graph=graph).train(epochs)


def places(root, stop):
    moves = (value_at(point, "transform", stop) for point in root.iterfind(".//*[@class='point']"))
    return np.array([re.findall(r"[\d.]+", move) for move in moves], dtype=float)


def test_each_stop_shows_what_that_epochs_weights_give():
    tab = trained(KARATE, 60)
    record, (root, script), (nodes,) = tab.sketch.document.run.record, film_of(tab), canvases(tab)
    epochs = [stop["choices"]["epoch"] for stop in script["stops"]]
    assert (epochs[0], epochs[script["at"]], epochs[-1]) == (0, record.best, 60)
    marker = next(line for line in root.iterfind(".//{*}line[@data-keys]"))
    left, right = (value_at(marker, "x1", stop) for stop in (0, len(epochs)))
    for stop, epoch in enumerate(epochs):
        model = record.model_at(epoch)
        predicted = model.predict(KARATE).argmax(axis=1).tolist()
        assert ["AB".index(node["stops"][stop]["letter"]) for node in nodes] == predicted
        drawn = pdist(places(root, stop))
        true = pdist(PCA(2).fit_transform(model.run(KARATE).embeddings[-1]))
        np.testing.assert_allclose(drawn / drawn.max(), true / true.max(), atol=0.003)
        along = (value_at(marker, "x1", stop) - left) / (right - left)
        assert along == pytest.approx(epoch / 60, abs=0.001)
        sentence, _, scores = words_at(root, stop)
        assert f"Train, epoch {epoch}<" in scores
        assert (f"At epoch {epoch}," in sentence) == (epoch != record.best)


def test_while_it_trains_the_points_set_off_from_where_they_were():
    tab = Tab().show("training", graph=KARATE).press("Train")
    for _ in range(3):
        before = places(film_of(tab)[0], 1)
        root, script = film_of(tab.send("tick"))
        assert script["autoplay"] and script["at"] == 1
        assert (places(root, 0) == before).all() and (places(root, 1) != before).any()


def test_the_predicted_links_follow_the_film():
    tab = trained(KARATE, 10, **{"task.name": "edge links"})

    def canvas():
        return next(view for view in tab.views if view["kind"] == "canvas")

    stops, choices = canvas()["edgeStops"], [stop["choices"] for stop in film_of(tab)[1]["stops"]]
    assert stops[0] != stops[-1]
    for stop in (0, -1):
        tab.choose(choices[stop])
        assert canvas()["edgeStyles"] == stops[stop]["edgeStyles"]
    diamonds = {(u, v) for u, v, style in canvas()["edgeStyles"] if style.get("shape") == "diamond"}
    assert diamonds == set(gnn.split_edges(KARATE).test)


def test_a_larger_graph_has_fewer_stops():
    tab = trained(communities(400), 40)
    assert 4 <= len(film_of(tab)[1]["stops"]) <= 8 and len(tab.html) < 500_000


def test_a_nodes_shape_is_its_phase():
    labels = [club if n % 5 else "" for n, club in enumerate(KARATE.columns["club"])]
    graph = replace(KARATE, columns={"club": labels})
    tab, split = Tab().show("training", graph=graph), split_for([graph], Task(), 0)
    expected = dict.fromkeys(graph.names, "small") | dict.fromkeys(split.train, None)
    expected |= dict.fromkeys(split.validation, "square") | dict.fromkeys(split.test, "diamond")
    assert {node["name"]: node.get("shape") for node in canvases(tab)[0]} == expected
    key = next(view["key"] for view in tab.views if view["kind"] == "canvas")
    assert f"{len(split.test)} test" in key and "7 unused" in key


def test_a_run_that_ends_at_the_baseline_says_why_and_one_click_mends_it():
    tab = trained(graph := example("karate"), 60)
    h = tab.sketch.work.model.run(graph).embeddings[-1]
    degrees = [[degree] for _, degree in nx.karate_club_graph().degree]
    fitted = LinearRegression().fit(degrees, h).predict(degrees)
    share = r2_score(h, fitted, multioutput="variance_weighted")
    assert "starts with the same input" in tab.html and f"explains {share:.0%} of" in tab.html
    assert "Give each node an identity" in tab.html

    tab.send("identities")
    while tab.sketch.screen.playing:
        tab.send("tick")
    assert tab.sketch.document.run.record.best_scores["test"] > 0.8
    assert "No better than" not in tab.html


def test_identities_are_offered_only_where_they_can_help_and_give_no_exercise_away():
    unseen = trained(example("karate"), 5, **{"network.layer": "gat", "task.split": "inductive"})
    for tab, offered in (
        (unseen, False),
        (Tab(lesson="ceiling").train(5), True),
        (Tab(lesson="lift-the-ceiling").train(5), False),
    ):
        assert "however long it trains" in tab.html
        assert ("Give each node an identity" in tab.html) == offered


@pytest.mark.parametrize("task", ["node label", "node pagerank", "edge links", "graph edges"])
def test_self_supervised_is_said_of_tasks_without_labels(task):
    tab = Tab().show("training", {"task.name": task}, graph=KARATE)
    assert ("Self-supervised" in tab.html) == (task != "node label")


def test_compare_opens_answered_and_a_second_visitor_trains_nothing(monkeypatch):
    (first,) = Tab(on_examples=True).go("compare").answers
    assert first.startswith("GIN sum has the best mean test accuracy")
    monkeypatch.delattr(Comparison, "advance")
    second = Tab(on_examples=True).go("compare")
    assert second.answers == [first] and not second.shelf.works
    assert "Press Train" in second.choose({"recipe.epochs": 5}).answers[0]


def test_compare_sets_off_by_itself_on_a_small_graph_only():
    assert Tab().go("compare").sketch.screen.playing
    assert not Tab().show("compare", graph=communities(600)).sketch.screen.playing


def test_splits_pictures_show_the_edges_values():
    graph = Graph.from_edges(nx.path_graph(6).edges).with_edge_values(weight=[11, 12, 13, 14, 15])
    html = Tab().show("splits", graph=graph).html
    assert [html.count(f">{weight}</text>") for weight in range(11, 16)] == [3] * 5


def test_a_run_that_had_room_to_learn_does_not_blame_ties():
    tab = trained(KARATE, 1, **{"recipe.rate": 0.0001, "task.name": "node clustering"})
    assert "Ties are not the cause" in tab.html and "an identity" not in tab.html
