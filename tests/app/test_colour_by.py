"""What the nodes are coloured by, and that a page or an edit does not change a group's colour."""

import json
import re
from dataclasses import replace

import networkx as nx
import pytest
from films import canvases, film_of, value_at
from tab import Tab

from gnn_core.graph import Graph
from gnn_core.graph.examples import example
from gnn_core.graph.typed import read_typed


def offered(tab):
    """Each option, and whether it is chosen."""
    found = re.findall(r'aria-pressed="(\w+)" data-event="[^"]*colour_by[^"]*">(\w+)<', tab.html)
    return {name: pressed == "true" for pressed, name in found}


def swatches(tab):
    return {node["name"]: (node["fill"], node["letter"]) for node in canvases(tab)[0]}


def assert_coloured_by(tab, values):
    """On the canvas and in the picture alike."""
    fills = {name: fill for name, (fill, _) in swatches(tab).items()}
    pairs = set(zip(fills.values(), values, strict=True))
    assert len(pairs) == len({*fills.values()}) == len({*values}) > 1
    root, script = film_of(tab)
    for point in root.find(".//*[@class='points']"):
        fill = value_at(point.find("{*}circle"), "fill", script["at"])
        assert {fills[name] for name in json.loads(point.get("data-light"))["graph"]} == {fill}


def test_a_trained_network_opens_on_its_labels_as_training_coloured_them():
    graph = replace(example("karate"), features="degree")
    tab = Tab().show("embeddings", graph=graph)
    assert offered(tab) == {"Group": True, "Input": False, "Label": False}
    assert_coloured_by(tab.choose({"colour_by": "input"}), graph.neighbours.degrees.tolist())

    on_training = swatches(tab.choose({"colour_by": None}).go("training"))
    tab.train(30).go("embeddings")
    assert offered(tab) == {"Group": False, "Input": False, "Label": True, "Prediction": False}
    assert_coloured_by(tab, graph.columns[graph.label_column].tolist())
    assert swatches(tab) == on_training
    predicted = tab.sketch.work.model.predict(graph).argmax(axis=1).tolist()
    assert_coloured_by(tab.choose({"colour_by": "prediction"}), predicted)
    assert swatches(tab) != on_training


def test_a_choice_that_does_not_apply_waits_and_is_not_offered():
    tab = Tab().show("embeddings", {"colour_by": "label"}, graph=example("five"))
    assert not offered(tab) and "Coloured by group" in tab.html
    assert offered(tab.show("embeddings", graph=example("caffeine")))["Group"]
    assert offered(tab.show("embeddings", graph=example("karate")))["Label"]


@pytest.mark.parametrize("page", ["trees", "embeddings", "wl"])
def test_an_edit_far_away_leaves_the_colours_alone_on_every_page(page):
    path = Graph.from_networkx(nx.path_graph("abcdefghij"))
    tab = Tab().show("trees", {"depth": 2, "wl.round": 2}, graph=path, other=read_typed("1-2-3"))
    before = swatches(tab)
    assert len({*before.values()}) == 3 and swatches(tab.go(page)) == before
    after = swatches(tab.send("connect", edge=["a", "c"]))
    assert [after[name] == before[name] for name in "abfghij"] == [False] * 2 + [True] * 5
    assert swatches(tab.go("trees")) == after
