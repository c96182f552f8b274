"""Home's film and matrices, read from what is sent to the browser."""

import json
import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from markupsafe import Markup
from tab import Tab

import gnn_core as gnn
from gnn_core import Graph
from gnn_core.graph.examples import example
from gnn_core.graph.typed import read_typed
from gnn_core.nn.layers import LAYERS
from gnn_core.settings import TASKS
from gnn_core.words import vector


@pytest.fixture
def tab():
    return Tab()


def picture(tab, name):
    found = re.search(
        rf'<svg (?:(?!<svg ).)*?class="picture {name}[ "].*?</svg>', tab.html, flags=re.DOTALL
    )
    return ElementTree.fromstring(found[0])


def values(root):
    """By id, what each value's tooltip says and what feeds it."""
    return {
        each.get("data-is").split()[0]: (
            each.findtext(".//{*}title"),
            each.get("data-from", "").split(),
        )
        for each in root.iterfind(".//*[@data-is]")
    }


def captions(tab):
    keys = re.search(r'class="by-stop" data-keys="([^"]*)"', tab.html)[1]
    return [Markup(text).striptags() for _, text in json.loads(Markup(keys).unescape())["html"]]


def test_the_five_nodes_from_input_to_loss(tab):
    said = captions(tab.show("home", {"selected": ["5"]}))
    assert "gets 3 messages" in said[1] and "1 + 1 + 1 = 3" in said[2]
    assert "2 + 2 + 2 = 6" in said[5] and said[6].endswith("Node 5 now has 6.")
    predicted, loss = map(float, re.findall(r"predicts (\S+)\. .* 3, .* is (\S+)\.", said[-1])[0])
    assert loss == pytest.approx((predicted - 3) ** 2, rel=0.03)
    shown = values(picture(tab, "overview"))
    assert [shown[f"h2.{node}"][0] for node in range(5)] == ["5", "5", "2", "4", "6"]


@pytest.mark.parametrize("layer", LAYERS)
def test_every_value_is_the_networks_and_is_fed_by_what_changes_it(tab, layer):
    shape = read_typed("a->b b->c c->a c->d d->d e")
    x = np.array([1.0, -2, 3, 0.5, 4])

    def with_input(x):
        graph = Graph(shape.names, shape.edges, directed=True, columns={"x": x})
        return graph.with_feature_columns("x")

    chosen = {"network.layer": layer, "network.activation": "tanh", "depth": 1, "width": 3}
    tab.show("home", chosen, graph=with_input(x))
    h = gnn.embed(with_input(x), spec := tab.sketch.scene.preview()).embeddings[1]
    moved = [gnn.embed(with_input(x + 0.3 * u), spec).embeddings[1] for u in np.eye(5)]
    fed = picture(tab, "overview").findall(".//*[@data-is]")[5:10]
    for v, element in enumerate(fed):
        assert element.findtext(".//{*}title") == vector(h[v], 16)
        changes = [f"h0.{u}" for u in range(5) if (moved[u][v] != h[v]).any()]
        assert element.get("data-from", "").split() == changes


@pytest.mark.parametrize("task", [name for name in TASKS if name != "edge label"])
def test_every_task_ends_in_the_prediction_that_heads_gives(tab, task):
    graph = Graph.from_networkx(nx.karate_club_graph(), edge_features="weight")
    graph = example("karate") if task != "edge weight" else graph
    chosen = {"task.name": task, "network.layer": "gat"}
    home = tab.show("home", chosen, graph=graph).answers[0]
    assert "predicts" in home and home == tab.go("heads").answers[0]


def test_without_a_head_the_layers_still_run_and_the_cause_is_named(tab):
    said = captions(tab.show("home", {"task.name": "node label"}))
    assert "Node 1’s is 5. There is no prediction. No node has a label yet" in said[-1]


def test_a_link_that_is_asked_about_carries_no_message(tab):
    tab.show("home", {"task.name": "edge links", "selected": ["1", "2"]})
    sent = values(picture(tab, "stage"))
    assert "m1.0.1" not in sent and "m1.1.0" not in sent and any(id[0] == "m" for id in sent)


def test_each_stage_leads_to_its_page(tab):
    tab.show("home", {"task.name": "graph edges"})
    links = picture(tab, "overview").iterfind(".//*[@data-event]")
    events = [json.loads(each.get("data-event")) for each in links]
    pages = ["Table", "trees", "trees", "embeddings", "pooling", "heads", "heads", "training"]
    assert [event["key"] for event in events] == pages
    assert tab.send(**events[0]).sketch.screen.dialog == ("Table", "graph")
    assert tab.send(**events[3]).sketch.view.page == "embeddings"


def test_what_is_sent_stops_growing_with_the_graph(tab):
    sizes = []
    for nodes in (1000, 8000):
        graph = Graph.from_networkx(nx.barabasi_albert_graph(nodes, 4, seed=0))
        sizes.append(len(tab.show("home", {"network.layer": "gcn"}, graph=graph).html))
        assert "the maths uses them all" in tab.html
    assert sizes[1] < 1.3 * sizes[0] < 400_000


def test_a_cell_of_a_is_its_edge_and_a_shuffle_moves_only_rows(tab):
    def cells():
        found = re.findall(r'<g [^>]*data-is="[AP]\d.*?</g>', tab.html)
        return [ElementTree.fromstring(each) for each in found]

    def outputs():
        rows = (each for each in cells() if each.get("data-is")[0] == "P")
        return [(json.loads(e.get("data-light"))["graph"][0], e.findtext("text")) for e in rows]

    tab.show("home", {"home.view": "matrices"})
    assert (before := outputs()) == [*zip("12345", "55246", strict=True)]
    tab.choose({"home.shuffles": 1})
    assert outputs() != before and sorted(outputs()) == before
    assert "every node gets the same values" in tab.answers[0]

    for pair in (["1", "3"], ["1", "2"]):
        cell = next(e for e in cells() if json.loads(e.get("data-light"))["graph"] == pair)
        tab.send(**json.loads(cell.get("data-event")))
    assert tab.controls["Edges"].value == "1-5 2-5 4-5 3-4 3-1"


def test_train_it_trains_what_was_on_show_and_looking_around_changes_no_colour():
    tab = Tab(on_examples=True).go("home")
    canvas = lambda: next(view["nodes"] for view in tab.views if view["kind"] == "canvas")  # noqa: E731
    before = canvas()
    for page in ("embeddings", "aggregators", "home"):
        tab.go(page)
    assert canvas() == before
    train = re.search(r'data-event="([^"]*)">Train it', tab.html)[1]
    tab.send(**json.loads(Markup(train).unescape()))
    assert tab.sketch.view.page == "training" and len(canvas()) == 5
    assert [tab.controls[name].value for name in ("Network", "Predict")] == ["plain", "node degree"]
