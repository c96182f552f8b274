"""Run by test_layer_recipe.py, where the recipe's layer exists. NumPy works out what is right."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import gnn_core as gnn
from gnn_core import saving
from gnn_core.graph.examples import example
from gnn_core.words import number, vector
from ui.contents import PAGES, page_file

GRAPH = replace(example("five"), features="degree")
ALPHA, WIDTH = 0.6, 3
SPEC = gnn.ModelSpec("walk", 2, WIDTH, activation="tanh", alpha=ALPHA)


def by_hand(network):
    looped = np.eye(5)
    looped[tuple(GRAPH.edges.T)] = looped[tuple(GRAPH.edges.T[::-1])] = 1
    h = looped.sum(axis=1, keepdims=True) - 1
    for layer in network.layers:
        weight, bias = layer.linear.weight.detach().numpy(), layer.linear.bias.detach().numpy()
        h = np.tanh((ALPHA * h + looped / looped.sum(axis=0) @ h) @ weight.T + bias)
    return h


class Page:
    def __init__(self, name, choices=None):
        self.app = AppTest.from_file(Path.cwd() / "app.py", default_timeout=60).run()
        self.sketch = self.app.session_state["sketch"]
        self.sketch.edit("graph", GRAPH)
        self.sketch.choose({"network.activation": "tanh", "network.options": {"alpha": ALPHA}})
        self.sketch.choose({"width": WIDTH, "network.width": WIDTH, **(choices or {})})
        self.app.switch_page(page_file(name)).run()

    def menu(self, label):
        return next((box for box in self.app.selectbox if box.label == label), None)

    def with_walk(self):
        assert "Random walk" in self.menu("Network").options
        assert not self.menu("Network").set_value("walk").run().exception
        return self

    @property
    def views(self):
        return [json.loads(view.proto.json)[0] for view in self.app.get("bidi_component")]

    @property
    def text(self):
        html = "".join(view.get("html", "") for view in self.views)
        return re.sub("<[^>]*>", "", html)


@pytest.fixture(scope="module")
def h():
    return by_hand(gnn.embed(GRAPH, SPEC).network)


def test_these_are_all_the_pages_with_a_network_menu():
    assert {name for name in PAGES if Page(name).menu("Network")} == {
        "home", "trees", "embeddings", "heads", "pooling", "training",
    }  # fmt: skip


def test_trees(h):
    text = Page("trees").with_walk().text
    assert f"Node 1 at layer 2 = {vector(h[0])}" in text
    assert "σ(W(αhv+∑u∈N(v)∪{v}hudu)+b)" in text
    assert "1/3 = 0.333" in text and "1/4 = 0.25" in text and "√" not in text
    assert re.findall(r"Messages|Sum|Scale|Add|Weights W|σ: tanh", text) == [
        "Messages", "Sum", "Scale", "Add", "Weights W", "σ: tanh",
    ]  # fmt: skip


def test_its_option_has_a_slider():
    page = Page("trees").with_walk()
    page.app.session_state["more"] = True
    (slider,) = page.app.run().slider
    assert (slider.label, slider.value, slider.max) == ("α, the weight of a restart", ALPHA, 1)


def test_embeddings(h):
    views = Page("embeddings", {"embeddings.view": "vectors"}).with_walk().views
    (chart,) = (json.loads(view["chart"]) for view in views if view.get("chart"))
    assert chart["data"][0]["text"] == [[number(value) for value in row] for row in h]


def test_heads(h):
    assert "".join(map(number, h[0])) + "node 1" in Page("heads").with_walk().text


def test_pooling(h):
    page = Page("pooling", {"pooling.activation": "none"}).with_walk()
    assert f"the graph becomes {vector(h.sum(axis=0))}" in page.text


def test_training_and_saving():
    page = Page("training", {"task.split": "none"}).with_walk()
    for _ in range(3):
        next(button for button in page.app.button if button.label == "Step").click().run()
    model = saving.from_json(saving.to_json(page.sketch.document)).model
    assert (model.spec.alpha, model.epoch) == (ALPHA, 3)
    scores = by_hand(model.gnn) @ model.head.weight.numpy()[0] + model.head.bias.item()
    errors = model.scale[0] + model.scale[1] * scores - GRAPH.neighbours.degrees
    assert f"Train, epoch 3{number(np.sqrt(np.mean(errors**2)))}" in page.text
    assert not page.app.get("download_button")  # it has no `to_pyg`


def test_it_is_ranked_with_the_others():
    assert "Random walk" in Page("verdicts").text
    assert "Random walk" in Page("compare", {"compare.contest": "layers"}).text
    assert "Random walk with a mean readout" in Page("finder").menu("But not by").options
