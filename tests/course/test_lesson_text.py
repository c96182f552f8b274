"""What the course says is what its pages show."""

import random
import re

import networkx as nx
import pytest
from exercise_answers import with_graphs
from markupsafe import Markup
from tab import Tab

import gnn_core as gnn
from gnn_core import Graph
from gnn_core.nn.layers import LAYERS, layer_class
from gnn_core.words import vector
from ui import ASSETS
from ui.course.banner import EXERCISES, LESSONS, STEPS
from ui.course.facts import Facts

# A lesson's words, and what its page must then show. \1 is the first number in those words.
CLAIMS = {
    "messages": (r"node 5 gets (\d) and node 3 gets (\d)", r"Embeddings.* 3 \2 \2 4 .* 5 \1 \1"),
    "shuffle": (r"node 5 still gets \((.*?), (.*?)\)", r"same values.* H′ \1 \2 "),
    "trees": (
        r"with (\d) layers, node 1's has (\d) leaves.* (\d) groups",
        r"depth-\1 tree of node 1, with \2 leaves.* \3 groups",
    ),
    "layers": (r"node 5 the vector \((.*?)\)", r"Node 5 at layer 1 = \(\1\)"),
    "embeddings": (r"All (\d+) members", r"\1 nodes have \d+ different vectors"),
    "aggregators": (
        r"has 2 neighbours and node 4 has 4",
        r"one red and one blue.*two red and two blue",
    ),
    "wl": (r"graphs in round (\d)", r"In round \1 the colour counts differ"),
    "limits": (r"each of the 6 nodes has 2 neighbours", r"not isomorphic.*None of these networks"),
    "gin": (
        r"these 19 multisets, max confuses (\d+) pairs and even a sum (\d+)",
        r"all 19 multisets have a number of their own.*max \1 collisions.*sum \2 collisions",
    ),
    "heads": (r"each of the (\d+) members", r"\1 nodes"),
    "pooling": (r"gives (0) for both .* gives (3) and (30)", r"gives \1 for both.* \2 and \3"),
    "diffpool": (r"each of the (\d+) nodes", r"\1 nodes"),
    "splits": (
        r"these (\d+) edges, (\d+) carry .* predict (\d+) others; (\d+) are .* and (\d+) for",
        r"\2 of \1 edges.*Training \2 message edges, \3 predicted.* \4 predicted.* \5 predicted",
    ),
    "training": (r"watch the (\d+) points", r"\1 nodes"),
    "ceiling": (r"all (\d+) nodes tie.* below (0\.5)", r"ceiling \2 .*\1 nodes"),
    "squashing": (r"only (\S+) of its vector, against (\S+) for", r"node 12 makes up \1 of node 1"),
    "slow-the-fading": (r"down to (0\.\d+)", r"(?:Spread: \S+ ){16}Spread: \1 "),
    "make-it-heard": (
        r"After (\d) layers, node 12 makes up (\S+)",
        r"After \1 layers, node 12 makes up \2",
    ),
    "paint-apart": (r"all (\d) nodes", r"\1 nodes"),
    "lift-the-ceiling": (r"error below (0\.5)", r"ceiling \1 "),
}


@pytest.fixture(scope="module")
def tab():
    return Tab()


def screen(tab):
    """The page's text, its pictures' descriptions, and the size of the graph on the canvas."""
    described = re.sub(r'<svg[^>]*aria-label="([^"]*)"', r"\1 <svg", tab.html)
    readings = re.findall(r"Spread: [\d.]+", tab.html)  # a film's, at each stop
    sizes = [f"{len(view['nodes'])} nodes" for view in tab.views if "edgeStyles" in view]
    return " ".join([Markup(described.replace("<", " <")).striptags(), *readings, *sizes])


def test_every_lesson_with_a_number_has_a_claim():
    assert set(CLAIMS) == {name for name, lesson in LESSONS.items() if "{" in lesson.template}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_lessons_numbers_are_on_its_screen(name, tab):
    words, shown = CLAIMS[name]
    numbers = re.search(words, " ".join(LESSONS[name].text().split())).groups()
    tab.send("lesson", key=name)
    if name == "wl":
        assert "differ" not in tab.choose({"wl.round": int(numbers[0]) - 1}).answers[0]
        tab.choose({"wl.round": int(numbers[0])})
    expected = re.sub(r"\\(\d)", lambda group: re.escape(numbers[int(group[1]) - 1]), shown)
    assert re.search(expected, screen(tab)), screen(tab)


@pytest.mark.parametrize("layer", [key for key in LAYERS if layer_class(key).has_weights])
def test_the_step_on_layers_shows_different_nodes_different_vectors(layer):
    scene = STEPS["layers"].scene().changed({"network.layer": layer, "depth": 6})
    for h in gnn.embed(scene.graph, scene.preview(), scene.view.seed).embeddings[1:]:
        # Only nodes 1 and 2 have the same tree. An MLP sees no more than the three degrees.
        assert len({vector(row) for row in h}) == (3 if layer == "mlp" else 4)


def test_facts_follow_the_scene():
    for seed in range(20):
        rng = random.Random(seed)
        source, depth = nx.gnm_random_graph(7, rng.randint(7, 12), seed), rng.randint(1, 3)
        source.add_edges_from(nx.path_graph(7).edges)  # every walk can go on
        scene = with_graphs(STEPS["messages"].scene(), graph=Graph.from_networkx(source))
        facts = Facts(scene.changed({"depth": depth}))
        walks = dict.fromkeys(source, 1)
        for _ in range(depth):
            walks = {v: sum(walks[u] for u in source[v]) for v in source}
        assert (facts.leaves("5"), facts.value("5")) == (walks[5], str(walks[5]))
        assert (facts.edges(), facts.degree("5")) == (len(source.edges), source.degree[5])
        nx.set_node_attributes(source, "a", "same")
        hashes = nx.weisfeiler_lehman_subgraph_hashes(source, node_attr="same", iterations=depth)
        assert facts.groups() == len({each[-1] for each in hashes.values()})


def test_the_course_page_counts_its_steps_and_the_solved_exercises(tab):
    rng, steps = random.Random(0), len([*(ASSETS / "course").glob("*.md")])
    for count in (0, rng.randint(1, 15), 16):
        solved = rng.sample([*EXERCISES], count)
        tab.sketch.desk.progress.solved = {*solved, "an exercise of another release"}
        assert f"{steps} short steps" in tab.go("course").answers[0]
        assert f"Exercises, {count} of 16 solved" in tab.html and tab.html.count("✓") == count
        assert tab.html.count("?lesson=") == steps + 16
