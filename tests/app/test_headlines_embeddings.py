"""What Embeddings says, against exact fractions and PyTorch Geometric."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from films import film_of, value_at, words_at
from scenes import (
    classes,
    exact_plain,
    figures,
    inputs,
    network_choices,
    pyg_layers,
    small_graph,
    with_numbers,
)
from scipy.spatial.distance import pdist
from tab import Tab

import gnn_core as gnn
from gnn_core.formats.writers import embeddings_csv
from gnn_core.graph.examples import GRAPHS, example
from gnn_core.graph.typed import read_typed

SMOOTHING = {"embeddings.view": "smoothing"}


def graphs(rng, count):
    yield from map(example, GRAPHS)
    for _ in range(count):
        features = rng.choice(["constant", "colours", "columns", "columns", "identity"])
        yield small_graph(rng, features, directed=rng.random() < 0.3)


def by_pyg(tab, graph, depth):
    spec = replace(tab.sketch.scene.preview(), depth=depth)
    network = gnn.embed(graph, spec, tab.sketch.view.seed).network
    return pyg_layers(network, graph, *inputs(graph))


def spreads(layers):
    curve = [np.linalg.norm(h - h.mean(axis=0)) / (np.linalg.norm(h) or 1) for h in layers]
    return np.array([value * (value > 1e-12) for value in curve])


def plotted(tab):
    """The spread that the picture gives at each position of its slider."""
    root, script = film_of(tab)
    reading = root.find(".//*[@class='spread']")
    return [figures(value_at(reading, "text", stop))[0] for stop in range(len(script["stops"]))]


def chart(tab):
    return next(json.loads(view["chart"]) for view in tab.views if view.get("chart"))["data"][0]


def test_the_count_of_different_vectors_and_the_nodes_twins():
    rng, tab = random.Random(1), Tab()
    for graph in graphs(rng, 25):
        choices, node = network_choices(rng), rng.randrange(graph.num_nodes)
        tab.show("embeddings", choices | {"selected": [graph.names[node]]}, graph=graph)
        spec, (said,) = tab.sketch.scene.preview(), tab.answers
        if spec.layer == "plain":
            h = exact_plain(graph, *inputs(graph), spec.aggregation, spec.include_self, spec.depth)
            groups = [h.index(row) for row in h]
        else:
            groups = classes(by_pyg(tab, graph, spec.depth)[-1])
        if len(set(groups)) == 1:
            assert f"all {graph.num_nodes} nodes have the same vector" in said
            continue
        assert f"{graph.num_nodes} nodes have {len(set(groups))} different vectors" in said
        twins = [graph.names[v] for v, g in enumerate(groups) if g == groups[node] and v != node]
        assert (f"with {', '.join(twins[:4][:-1] or twins)}" if twins else "one to itself") in said


def test_the_points_lie_as_the_vectors_do_at_every_layer():
    rng, tab = random.Random(3), Tab()
    for _ in range(12):
        graph = small_graph(rng, rng.choice(["constant", "colours", "columns"]))
        choices = {"network.layer": rng.choice(["gcn", "sage", "gin"]), "width": 2, "depth": 3}
        root, script = film_of(tab.show("embeddings", choices, graph=graph))
        assert (script["at"], len(script["stops"])) == (3, 4)
        points = {
            name: point
            for point in root.find(".//*[@class='points']")
            for name in json.loads(point.get("data-light"))["graph"]
        }
        for layer, h in enumerate(by_pyg(tab, graph, 3)):
            spots = [figures(value_at(points[n], "transform", layer))[:2] for n in graph.names]
            drawn, true, distinct = pdist(spots), pdist(h), len(set(classes(h)))
            assert (drawn.max() > 300) == (distinct > 1)
            if distinct > 1:
                assert drawn == pytest.approx(true * drawn.max() / true.max(), abs=0.3)
                assert f"have {distinct} different" in words_at(root, layer)[0].striptags()


def check_claim(said, curve):
    """Returns the words that it checked the curve against."""
    numbers, top = figures(said), curve.max()

    def near(*values):
        return pytest.approx(values, rel=0.006, abs=1e-10)

    if (claim := "nothing to smooth") in said:
        assert top == 0
    elif (claim := "nearly alike at every layer") in said:
        assert 0 < top < numbers[0]
    elif (claim := "That last step is sudden") in said:
        since = int(numbers[2])
        assert numbers[:2] == near(curve[since - 1], 0) and not curve[since:].any()
    elif (claim := "depth has made the nodes nearly alike") in said:
        assert [numbers[0]] * 2 == near(top, curve[int(numbers[1])])
        assert curve[int(numbers[2]) :].max() < top / 10
    elif (claim := "grown more alike, but still differ") in said:
        assert numbers[::2] == near(top, curve[-1]) and 0 < curve[-1] < 0.75 * top
        assert np.diff(curve[int(numbers[1]) :]).max() < 0.021 * top
    elif (claim := "do not smooth the differences away") in said:
        assert numbers == near(top, curve[-1])
        assert all(value >= 0.75 * curve[: k + 1].max() for k, value in enumerate(curve))
    else:
        claim = "no steady smoothing"
        assert numbers == near(np.trim_zeros(curve, "f").min(), top, curve[-1])
        assert np.diff(curve).min() < 0 < np.diff(curve).max()
    assert claim in said
    return claim


def test_over_smoothing_claims_only_what_its_curve_shows():
    rng, tab, claims = random.Random(2), Tab(), set()
    for graph in graphs(rng, 20):
        choices = network_choices(rng) | SMOOTHING | {"embeddings.places": False}
        curve = spreads(by_pyg(tab.show("embeddings", choices, graph=graph), graph, 32))
        assert plotted(tab) == pytest.approx(curve, rel=0.006, abs=1e-10)
        claims.add(check_claim(*tab.answers, curve))
    assert len(claims) >= 5


@pytest.mark.parametrize("name", ["five", "karate"])
def test_over_smoothing_opens_on_averaging_that_shows_it(name):
    tab = Tab().show("embeddings", SMOOTHING, graph=(graph := example(name)))
    links = np.eye(graph.num_nodes)
    links[tuple(graph.edges.T)] = links[tuple(graph.edges.T[::-1])] = 1
    mean, start = links / links.sum(axis=1)[:, None], graph.positions - graph.positions.min(axis=0)
    curve = spreads(np.linalg.matrix_power(mean, layer) @ start for layer in range(33))
    assert plotted(tab) == pytest.approx(curve, rel=0.006)
    assert check_claim(*tab.answers, curve) == "depth has made the nodes nearly alike"
    assert tab.sketch.settings == Tab().sketch.settings and tab.sketch.graph.featureless


def test_over_smoothing_of_a_trained_network_has_its_weights_and_its_depth():
    graph = example("karate")
    tab = Tab().show("training", {"network.depth": 3}, graph=graph).train(5)
    tab.choose(SMOOTHING | {"trained": True}).go("embeddings")
    model = tab.sketch.work.model
    curve = spreads(pyg_layers(model.gnn, graph, model.encoding.encode([graph])))
    assert len(curve) == 4 and plotted(tab) == pytest.approx(curve, rel=0.006)
    assert "your trained weights" in tab.html
    check_claim(*tab.answers, curve)


def test_what_cancels_is_zero_and_what_differs_is_printed_so():
    numbers = ["0", "1000000.1", "-999999.9", "-0.2", "0", "100.001", "100.002"]
    graph = with_numbers(read_typed("a-b a-c a-d e f-g"), numbers)
    choices = {"network.layer": "plain", "depth": 1, "embeddings.view": "vectors"}
    tab = Tab().show("embeddings", choices, graph=graph)
    assert "7 nodes have 3 different vectors" in tab.answers[0]
    assert chart(tab)["text"] == [["0"]] * 5 + [["100.002"], ["100.001"]]


def test_points_that_differ_in_late_coordinates_have_different_tips():
    graph = replace(example("karate"), features="identity")
    root, _ = film_of(Tab().show("embeddings", {"depth": 0}, graph=graph))
    tips = [value_at(title, "text", 0) for title in root.iterfind(".//{*}title")]
    assert len({tip.partition("\n")[2] for tip in tips}) == 34


def test_the_screen_and_the_csv_name_each_coordinate_alike():
    tab = Tab().show("embeddings", {"embeddings.view": "vectors", "width": 3})
    header = embeddings_csv(["a"], np.ones((1, 3))).decode("utf-8-sig").splitlines()[0]
    assert ["id", *chart(tab)["x"]] == header.split(",")
