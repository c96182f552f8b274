"""Under seeded random settings, Check never says one thing and the page beside it another."""

import random
import re
from dataclasses import replace

import networkx as nx
import pytest
from exercise_answers import ANSWERS, with_graphs
from films import film_of, value_at, words_at
from markupsafe import Markup
from tab import Tab
from test_every_setting import random_choices

from gnn_core.graph import FEATURE_SOURCES, edits
from ui.course.banner import EXERCISES
from ui.course.exercises import CHECKS

RANDOM_TRIALS = 4


def headline(tab):
    return " ".join(tab.answers)


def plain_text(tab):
    return Markup(tab.html.replace("<", " <")).striptags()


def never(tab, network):
    """Whether that network's card or tile says that it can never tell the two apart."""
    outcome = rf'data-(?:verdict|kind)="{network}".*?class="outcome (\w+)"'
    return re.search(outcome, tab.html)[1] == "tied"


# Each of these reads off the page, and only off the page, whether the exercise is solved.


def one_edge(tab):
    if tab.sketch.graph.num_edges != 6:
        return False
    tab.choose({"selected": ["1"], "depth": 6})
    return bool(re.search(r"no GNN can tell node 1 from nodes? [^:]*4", headline(tab)))


def least_depth(tab):
    def differ():
        return "first differ" in headline(tab)

    if not (differ() and "Node 4 ·" in plain_text(tab) and "Node 5 ·" in plain_text(tab)):
        return False
    depth = tab.sketch.view.depth
    return not (depth and tab.choose({"depth": depth - 1}) and differ())


def nine_leaves(tab):
    return "with 9 leaves" in tab.choose({"depth": 2}).html


def paint_apart(tab):
    paints = tab.sketch.graph.columns.get("colour", [])
    return sum(map(bool, paints)) <= 2 and "6 groups" in plain_text(tab)


def breadth_first(tab):
    """Node 5 is two steps from node 3."""
    results = []
    for node, depth in [("3", 1), ("5", 1), ("5", 2), ("5", 3)]:
        tab.choose({"selected": [node], "depth": depth, "trees.opened": [0]})
        results.append(re.search(r'class="result">(.*?)<', tab.html)[1])
        if results != ["1", "0", "1", "1"][: len(results)]:
            return False
    return True


def mean_not_max(tab):
    return "these multisets" in headline(tab) and never(tab, "max") and not never(tab, "mean")


def fool_mean(tab):
    return "these graphs" in headline(tab) and never(tab, "mean") and not never(tab, "sum")


def fool_wl(tab):
    if "WL tells the graphs apart" in headline(tab.choose({"wl.round": 99})):
        return False
    tab.choose({"verdicts.judging": "graphs"}).go("verdicts")
    return "not isomorphic" in headline(tab) or "features differ" in headline(tab)


def tied_not_symmetric(tab):
    return "nodes are not symmetric" in headline(tab) and never(tab, "sum")


def gcn_is_not_mean(tab):
    return "nodes" in headline(tab) and never(tab, "mean") and not never(tab, "gcn")


def choose_clusters(tab):
    return bool(re.search(r"Final vector [^=≠]*≠", plain_text(tab)))


def find_the_leak(tab):
    def edges(phase, drawn):
        views = tab.choose({"splits.phase": phase}).views
        styles = next(view["edgeStyles"] for view in views if "edgeStyles" in view)
        return {frozenset(ends) for *ends, style in styles if drawn(style)}

    chosen = frozenset(tab.sketch.view.selected)
    tested = edges("test", lambda style: style.get("strong"))
    return chosen in tested - edges("train", lambda style: "dashes" in style)


def lift_the_ceiling(tab):
    return bool(re.search(r"ceiling 0(?![.\d])", plain_text(tab)))


def slow_the_fading(tab):
    spread = value_at(film_of(tab)[0].find(".//*[@class='spread']"), "text", 16)
    return nx.is_connected(tab.sketch.graph.to_networkx()) and float(spread.split()[-1]) >= 0.3


def make_it_heard(tab):
    share = re.search(r"node 12 makes up ([\d.]+)% of node 1’s", headline(tab))
    return tab.sketch.graph.num_edges >= 20 and bool(share) and float(share[1]) >= 0.3


def blind_a_gcn(tab):
    before, after = (words_at(film_of(tab)[0], stop)[0].striptags() for stop in (0, 1))
    return "have the same vector" in after and "have the same vector" not in before


# Controls on each page that change what it answers, but that its exercise is not about.
DETOURS = {
    "least-depth": [{"network.layer": "gcn"}, {"selected": ["1", "5"]}],
    "paint-apart": [{"depth": 1}],
    "mean-not-max": [{"aggregators.multiset_kind": "numbers"}, {"aggregators.comparing": "nodes"}],
    "fool-mean": [{"aggregators.comparing": "nodes"}, {"readout": "max"}],
    "tied-not-symmetric": [{"verdicts.judging": "graphs"}],
    "gcn-is-not-mean": [{"verdicts.judging": "graphs"}],
    "choose-clusters": [{"pooling.activation": "none"}, {"pooling.view": "example"}],
    "find-the-leak": [{"splits.kind": "inductive"}, {"splits.level": "nodes"}, {"splits.seed": 1}],
    "lift-the-ceiling": [{"network.depth": 0}, {"task.name": "node label"}],
    "slow-the-fading": [{"network.layer": "gcn"}, {"embeddings.view": "2d"}],
    "make-it-heard": [{"experiments.layers": 5}, {"selected": ["2"]}],
    "blind-a-gcn": [{"depth": 0}, {"network.layer": "sage"}],
}


def disturbed(scene, rng):
    """With about one choice in five changed, and perhaps other input or one more edge."""
    choices = random_choices(rng) | {"seed": rng.randrange(9), "splits.seed": rng.randrange(9)}
    scene = scene.changed({path: new for path, new in choices.items() if rng.random() < 0.2})
    graph = scene.graph
    others = [
        replace(graph, features=rng.choice(FEATURE_SOURCES)),
        graph.with_derived(cycles=6),
        edits.connect(graph, [rng.sample(graph.names, 2)]),
    ]
    return with_graphs(scene, graph=rng.choice([graph, graph, graph, *others]))


@pytest.fixture(scope="module")
def tab():
    return Tab()


@pytest.mark.parametrize("name", EXERCISES)
def test_check_agrees_with_the_page(name, tab):
    rng, start, (right, wrong) = random.Random(name), EXERCISES[name].scene(), ANSWERS[name]
    solution, page_says = right[0](start), globals()[name.replace("-", "_")]
    scenes = [solution, wrong[0](start), *map(solution.changed, DETOURS.get(name, ()))]
    scenes += [with_graphs(solution, graph=replace(solution.graph, features="degree"))]
    scenes += [disturbed(rng.choice(right + wrong)(start), rng) for _ in range(RANDOM_TRIALS)]
    reminders, judged = [given.reminder for given in CHECKS[name][1]], set()
    for scene in scenes:
        if tab.sketch.work.lesson != name or tab.sketch.view.page != scene.view.page:
            tab.send("lesson", key=name)
        tab.sketch.work.commit(**vars(scene.document) | {"view": scene.view})
        solved = 'class="feedback right"' in tab.press("Check").html
        said = re.search(r'class="feedback.*?</p>', tab.html)[0]
        if not any(reminder in said for reminder in reminders):
            if scene.view.trees.view != start.view.trees.view:  # each view tells only its own part
                tab.choose({"trees.view": start.view.trees.view})
            assert page_says(tab) == solved, (said, headline(tab))
            judged.add(solved)
    assert judged == {True, False}
