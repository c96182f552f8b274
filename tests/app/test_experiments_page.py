"""The Experiments page says what was computed."""

import math
import re
from dataclasses import replace
from statistics import fmean

import pytest
from films import canvases, film_of, words_at
from tab import Tab

from gnn_core.graph.examples import example, sketch
from gnn_core.graph.homophily import homophily
from gnn_core.learning import sweeps
from ui.views.depth import depth_sentence
from ui.views.heterophily import heterophily_sentence
from ui.widgets.events import HOMOPHILY_BOX


def finish(tab):
    """The sweep, unless another test has finished that shared one."""
    if playing := tab.sketch.screen.playing:
        assert "runs are done" in tab.send("tick").answers[0]
        playing.what.advance(math.inf)
    assert tab.run().sketch.screen.playing is None
    return playing and playing.what


def said(tab, stop):
    return words_at(film_of(tab)[0], stop)[0].striptags()


def test_heterophily_opens_where_the_edges_hurt_and_holds_every_stop():
    tab = Tab().show("experiments", {"experiments.view": "heterophily"})
    finish(tab)
    script = film_of(tab)[1]
    assert 0 < script["at"] < 5  # as its lesson says, GCN's worst is not at 0
    assert "hurt GCN" in tab.answers[0] and "does better than GCN" in tab.answers[0]
    assert "With 100% of the edges inside a group, the edges help GCN" in said(tab, 8)
    assert len(set(re.findall(r"MLP: \d+%", tab.html))) == 1
    assert film_of(tab.choose(script["stops"][7]["choices"]))[1]["at"] == 7


def test_depth_takes_the_users_graph_or_says_why_not():
    tab = Tab().show("experiments", graph=example("karate"))
    sweep = finish(tab)
    for stop, depth in enumerate(sweeps.DEPTHS):
        assert f"GCN gets {fmean(sweep.scores('GCN', depth)):.0%} right" in said(tab, stop)
        assert (
            depth
            == tab.choose(film_of(tab)[1]["stops"][stop]["choices"]).sketch.view.experiments.depth
        )
    assert "Your graph, with each node’s identity" in tab.html
    one_class = replace(sketch("1-2-3-4"), columns={"y": ["a"] * 4}, label_column="y")
    assert "cannot be used here" in tab.show("experiments", graph=one_class).html


class Scores(sweeps.Sweep):
    def __init__(self, values, **scores):
        self.values, self.networks, self.known = values, list(scores), scores

    def scores(self, network, value):
        return self.known[network][self.values.index(value)]


@pytest.mark.parametrize(
    ("deep", "skips", "words"),
    [
        (
            [0.3],
            [0.9],
            "down from 70% with 2: more layers have made it worse. Skip connections lift",
        ),
        ([0.9], [0.5], "up from 70% with 2: more layers have helped. Skip connections lower"),
        ([0.72], [0.7], "no clear change. With skip connections it gets 70%, which is no clear"),
        ([0.1, 0.9], [0.7], "no clear change"),
        ([], [0.7], "diverged"),
    ],
)
def test_the_sentence_on_depth_follows_the_scores(deep, skips, words):
    sweep = Scores([1, 2, 4], plain=[[0.5], [0.7], deep], skips=[[0.5], [0.5], skips])
    assert words in depth_sentence(sweep, 4).striptags()


@pytest.mark.parametrize(
    ("gcn", "words"),
    [(0.4, "hurt.*does better"), (0.9, "help.*does worse"), (0.7, "no clear.*not clearly")],
)
def test_the_sentence_on_homophily_follows_the_scores(gcn, words):
    sweep = Scores([0.5], MLP=[[0.7]], GCN=[[gcn]], GraphSAGE=[[0.7]])
    assert re.search(words, heterophily_sentence(sweep, 0.5))


def test_squashing_measures_a_drawn_edge_and_each_remedy():
    tab = Tab(on_examples=True).show("experiments", {"experiments.view": "squashing"})
    tab.show("experiments", {"selected": ["1"]}, graph=example("barbell"))
    share = re.search(r"node 12 makes up (\S+) of node 1’s vector: it is squashed", tab.answers[0])[
        1
    ]
    assert "has not reached node 1: it is 5 edges away" in said(tab, 4)
    fills = [node["stops"][1]["fill"] for node in canvases(tab)[0]]
    assert len({*fills[:5]}) == len({*fills[5:]}) == 1 and fills[0] != fills[5]  # one layer's reach
    assert f"Without the virtual node it is {share}" in tab.set("Remedy", "virtual").answers[0]
    suggested = tab.set("Remedy", "edge").answers[0]
    edge = re.search(r"dashed edge, (\d+) to (\d+)", tab.html).groups()
    tab.set("Remedy", "none").send("connect", edge=edge).send("move", node="1", at=[0, 99])
    assert tab.answers[0] == suggested.replace("the new edge", "your last edit")
    assert (
        "No path leads from node 12"
        in tab.send("undo").send("undo").send("cut", edge=["6", "7"]).answers[0]
    )


def test_the_gallerys_communities_take_a_homophily():
    tab = Tab()
    tab.app.session_state[HOMOPHILY_BOX] = 0.0
    graph = tab.send("generate", key="communities").sketch.graph
    assert graph.num_edges and homophily(graph, graph.column("group")) == 0
