"""The diagram of a prediction, recomputed from nothing but the numbers that it shows."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from scenes import figures

from gnn_core import ModelSpec
from gnn_core.graph.examples import example
from gnn_core.learning.prediction import random_model, trace_prediction
from gnn_core.learning.sight import sight_of
from gnn_core.learning.task import Task
from ui.views.heads import prediction_cards

KINDS = np.array([f"kind {n % 5}" for n in range(78)], dtype=object)
KARATE = replace(example("karate"), features="degree", edge_columns={"label": KINDS})
SPEC = ModelSpec("gcn", 2, 3, activation="tanh")


class Diagram:
    def __init__(self, task, graph=KARATE):
        graphs = [graph]
        if task.level == "graph":
            graphs = [replace(graph, graph_label=label) for label in "aabb"]
        task, nodes = task.decided(graphs), [0, 1]
        model, phase = random_model(graphs, task, SPEC, 1), sight_of(graph, task, None, nodes).phase
        prediction = trace_prediction(model, graphs[0], nodes, phase, 0.5)
        page = ElementTree.fromstring(prediction_cards(model, prediction, graphs[0], ["0", "1"]))
        self.values = page.findall(".//*[@data-is]")

    def __getitem__(self, name):
        """The numbers written in the elements that have this id."""
        named = [each for each in self.values if name in each.get("data-is").split()]
        return np.array([n for each in named for n in figures(" ".join(each.itertext()))])

    def feeding(self, name):
        named = [each for each in self.values if name in each.get("data-is").split()]
        sources = {source for each in named for source in each.get("data-from", "").split()}
        return sources.union(*map(self.feeding, sources))


def close(value):
    return pytest.approx(value, abs=0.02 * max(0.5, np.abs(value).max()))


def linear(shown, k, width):
    return shown["h"] @ [shown[f"w{k}.{row}"][0] for row in range(width)] + shown[f"b{k}"]


def test_a_node_leads_to_its_loss_and_a_score_is_fed_by_its_own_weights():
    shown = Diagram(Task("node"))
    assert shown["s"] == close(np.concatenate([linear(shown, k, 3) for k in (0, 1)]))
    chances = np.exp(shown["s"]) / np.exp(shown["s"]).sum()
    assert [shown["p0"][-1], shown["p1"][-1]] == close(chances)
    assert shown["loss"][-1] == close(-np.log(chances[0]))
    assert {"h2", "w0.2", "b0"} <= shown.feeding("s0") and "w1.2" not in shown.feeding("s0")
    assert {"w0.2", "w1.2"} <= shown.feeding("loss")


def test_a_dot_product_adds_its_products():
    shown = Diagram(Task("edge", "links", head="dot"))
    assert shown["s"] == close([0, shown["u"] @ shown["v"]])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("head", ["concat", "bilinear"])
def test_every_class_of_edge_has_its_weights_and_both_orders(head, directed):
    shown = Diagram(Task("edge", head=head), replace(KARATE, directed=directed))
    u, v = shown["u"][:3], shown["v"][:3]
    for k in range(5):
        if head == "concat":
            w = np.array([shown[f"w{k}.{row}"][0] for row in range(6)])
            orders = [w @ np.concatenate(ends) + shown[f"b{k}"][0] for ends in ((u, v), (v, u))]
        else:
            orders = [a @ shown[f"w{k}"].reshape(3, 3) @ b for a, b in ((u, v), (v, u))]
        assert [*shown[f"first{k}"], *shown[f"second{k}"]] == close(orders)
        assert shown[f"s{k}"] == close([orders[0] if directed else np.mean(orders)])
        assert (f"second{k}" in shown.feeding(f"s{k}")) != directed


@pytest.mark.parametrize("more", [{}, {"all_layers": True}, {"clusters": (4,)}])
def test_a_readout_pools_what_stands_before_it(more):
    shown = Diagram(Task("graph", readout="mean", **more))
    letter, width = "c" if "clusters" in more else "n", len(shown["h"])
    assert width == (7 if "all_layers" in more else 3)
    assert shown["h"] == close([shown[f"{letter}{row}"].mean() for row in range(width)])
    assert shown["s0"] == close(linear(shown, 0, width))
