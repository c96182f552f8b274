"""Skips, norm, a virtual node, heads and the derived inputs, on Computation trees and Verdicts."""

import networkx as nx
from markupsafe import Markup
from tab import Tab

from gnn_core import Graph
from gnn_core.graph.examples import sketch

PATH = Graph.from_networkx(nx.path_graph(7))


def text_of(tab):
    return Markup(tab.html.replace("<", " <")).striptags()


def test_trees_give_each_option_its_card_and_its_receptive_field():
    tab = Tab().show("trees", {"network.layer": "gat", "selected": ["0", "3"]}, graph=PATH)
    assert "field of 3 nodes" in text_of(tab) and "irtual node" not in tab.html
    extras = {f"network.{name}": True for name in ("skip", "norm", "virtual_node")}
    text = text_of(tab.choose(extras | {"network.options": {"heads": 2}}))
    assert text.count("receptive field of 7 nodes") == 2 and "also hears a virtual node" in text
    for title in "Skip connection", "Layer norm", "Virtual node", "Part for head 2":
        assert title in text
    text = text_of(tab.choose({"network.layer": "mlp", "network.virtual_node": False}))
    assert text.count("1 leaf · receptive field of 1 node") == 2 and "only its root" in text


def test_verdicts_judge_the_real_layers_with_the_chosen_options():
    a, b = sketch("1 2 3", colours="rrb"), sketch("1 2 3 4", colours="rrbb")
    tab = Tab().show("verdicts", {"readout": "max"}, graph=a, other=b)
    assert "None of these networks" in tab.answers[0]
    (said,) = tab.choose({"network.virtual_node": True, "network.options": {"heads": 3}}).answers
    assert "GCN, GraphSAGE mean, GAT of 3 heads, GIN and R-GCN can tell them apart" in said
    assert "sum, mean and max never can. The real layers have a virtual node." in said
    assert "Real layers, with a virtual node" in tab.html


def test_an_input_that_parts_symmetric_nodes_says_so():
    tab = Tab().show("verdicts", {"verdicts.judging": "nodes", "selected": ["0", "6"]}, graph=PATH)
    for id in "cycles", "random_walk", "laplacian", "random":
        (said,) = (
            tab.set("Input features", "constant").set("Input features", f"constant+{id}").answers
        )
        breaks = id in ("laplacian", "random")
        assert ("symmetric in shape, but the inputs differ" in said) == breaks
        assert ("None of these networks" not in said) == breaks == ("break symmetry" in tab.html)
    assert "Random numbers break symmetry" in tab.go("trees").html
