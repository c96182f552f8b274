"""What Pooling says, against exact fractions."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from markupsafe import Markup
from scenes import (
    DECIMALS,
    EXACT,
    arrows,
    exact_plain,
    exact_pool,
    figures,
    inputs,
    shuffled,
    small_graph,
    with_numbers,
)
from tab import Tab

from gnn_core import Graph
from gnn_core.graph.examples import GRAPHS, PAIRS, example, example_pair
from gnn_core.graph.typed import read_typed
from gnn_core.learning.clustering import Clustering, with_identities


def staged(clusters, how, activation):
    """The clusters' vectors, and the graph's."""
    level = [exact_pool(cluster, how) for cluster in clusters]
    level = [tuple(max(x, 0) for x in row) for row in level] if activation == "relu" else level
    return level, exact_pool(level, how)


def pooling_choices(rng):
    return {
        "pooling.aggregator": rng.choice([*EXACT]),
        "pooling.activation": rng.choice(["relu", "none"]),
    }


def pooled_as_coloured(tab, rng, **graphs):
    """For each graph: its flat readouts, its clusters' vectors and its final one.

    The clusters are those that the canvas shows.
    """
    choices, how, depth = pooling_choices(rng), rng.choice([*EXACT]), rng.randint(0, 2)
    network = {"network.layer": "plain", "network.aggregators": {"plain": how}, "depth": depth}
    view = {
        "pooling.view": "pair" if len(graphs) == 2 else "graph",
        "pooling.source": rng.choice(["detected", "painted"]),
    }
    for slot, graph in graphs.items():
        paints = np.array(rng.choices(["red", "blue"], k=graph.num_nodes), dtype=object)
        graphs[slot] = replace(graph, columns={**graph.columns, "cluster": paints})
    tab.show("pooling", choices | network | view, **graphs)
    canvases = [view["nodes"] for view in tab.views if view["kind"] == "canvas"]
    for graph, x, nodes in zip(graphs.values(), inputs(*graphs.values()), canvases, strict=True):
        h, clusters = exact_plain(graph, x, how, False, depth), {}
        for row, node in zip(h, nodes, strict=True):
            clusters.setdefault(node["letter"], []).append(row)
        flat = {name: exact_pool(h, name) for name in EXACT}
        yield flat, *staged(clusters.values(), *choices.values())


def check_written(text, value):
    if len(value) == 1:
        assert figures(text) == pytest.approx([float(value[0])], rel=0.006, abs=0)


def test_the_worked_example():
    rng, tab = random.Random(3), Tab()
    cases = [("-0.1 -0.2 | 0.1 0.2", "-1 -2 | 1 2"), ("1000000.1 | -1000000", "0.1")]
    cases += [("100.001", "100.002"), ("100000000.01", "100000000.02")]
    cases = [(*case, {"pooling.aggregator": "sum", "pooling.activation": "relu"}) for case in cases]
    for _ in range(30):
        numbers = rng.choices(DECIMALS, k=4)
        other = rng.sample(numbers, 4) if rng.random() < 0.6 else [*numbers[:3], "100.001"]
        cases.append(
            (*("{} {} | {} {}".format(*x) for x in (numbers, other)), pooling_choices(rng))
        )
    for a, b, choices in cases:
        tab.show("pooling", choices | {"pooling.values_a": a, "pooling.values_b": b})
        how, results = choices["pooling.aggregator"], []
        for text in (a, b):
            groups = [[(Fraction(x),) for x in part.split()] for part in text.split("|")]
            flat = exact_pool([row for group in groups for row in group], how)
            results.append((flat, staged(groups, *choices.values())[1]))
        said = re.findall(r"gives (\S+) (?:for both|and (\S+)), and (\w+)", *tab.answers)
        for (first, second, verb), ours, theirs in zip(said, *results, strict=True):
            assert verb == ("cannot" if ours == theirs else "tells") and first != second
            check_written(first, ours)
            check_written(second or first, theirs)


def test_one_graph_against_its_flat_readout():
    rng, tab = random.Random(4), Tab()
    for graph in [*map(example, GRAPHS), *(small_graph(rng, "columns") for _ in range(20))]:
        ((flat, level, final),) = pooled_as_coloured(tab, rng, graph=graph)
        how = tab.sketch.view.pooling.aggregator
        count, ours, theirs = re.fullmatch(
            r"Pooled through (\d+) clusters?, the graph becomes (.*?)\. "
            rf"(?:So does a flat {how}.*|A flat {how} gives (.*)\.)",
            *tab.answers,
        ).groups()
        assert (int(count), theirs is None) == (len(level), final == flat[how]) and ours != theirs
        check_written(ours, final)
        check_written(theirs or ours, flat[how])


def test_two_graphs_part_where_exact_pooling_does():
    rng, tab, seen = random.Random(5), Tab(), Counter()
    pairs = [*map(example_pair, PAIRS)]
    for _ in range(25):
        graph = small_graph(rng, kind := rng.choice(["columns", "columns", "colours", "constant"]))
        pairs.append(
            (graph, shuffled(rng, graph) if rng.random() < 0.5 else small_graph(rng, kind))
        )
    for a, b in pairs:
        (flat_a, level_a, final_a), (flat_b, level_b, final_b) = pooled_as_coloured(
            tab, rng, graph=a, other=b
        )
        able = [how for how in EXACT if flat_a[how] != flat_b[how]]
        level, final, (said,) = (
            Counter(level_a) != Counter(level_b),
            final_a != final_b,
            tab.answers,
        )
        rows = re.findall(r"</b></td><td>(.*?)</td><td>(.*?)</td><td>(.*?)</td>", tab.html)
        truth = [*(how in able for how in EXACT), level, final]
        assert [(x != y, "differ" in word) for x, y, word in rows] == [(t, t) for t in truth]
        if same := "the same graph" in said:
            shapes = [arrows(graph) for graph in (a, b)]
            for shape, x in zip(shapes, inputs(a, b), strict=True):
                nx.set_node_attributes(shape, dict(enumerate(x)), "x")
            assert nx.vf2pp_is_isomorphic(*shapes, node_label="x") and level
        else:
            named = re.match(r"Flat (.*) can tell", said)
            assert (re.findall("sum|mean|max", named[1]) if named else []) == able
            assert ("ties at every stage" in said, "at level 1" in said) == (not level, level)
            assert ("loses it" in said) == (level and not final)
        seen[same, level] += 1
    assert len(seen) == 3


def learn(tab):
    while tab.sketch.screen.playing:
        tab.send("tick")
    return tab.answers[0]


@pytest.mark.parametrize("features", ["constant", "identity"])
def test_learned_clusters_see_names_only_if_they_are_the_input(features):
    path = replace(read_typed("a-b-c-d-e"), features=features)
    choices = {"pooling.view": "pair", "pooling.source": "learned", "pooling.levels": 2}
    tab = Tab().show("pooling", choices, graph=path, other=shuffled(random.Random(0), path, True))
    tied = "Flat sum, mean and max all tie. The hierarchy ties at every stage."
    assert {"constant": tied, "identity": "differ only by their names"}[features] in learn(tab)


def test_learned_clusters_are_counted_as_the_canvas_colours_them():
    choices = {"pooling.view": "graph", "pooling.source": "learned", "pooling.clusters_1": 12}
    tab = Tab().show("pooling", choices, graph=Graph.from_networkx(nx.caveman_graph(9, 4)))
    said = learn(tab).partition(". The link")[0]
    (nodes,) = (view["nodes"] for view in tab.views if view["kind"] == "canvas")
    sizes = [size for _, size in sorted(Counter(node["letter"] for node in nodes).items())]
    assert len(sizes) > 6 and figures(said) == [200, len(sizes), *sizes]


@pytest.mark.parametrize(("how", "values"), [("sum", [9, -4]), ("mean", [3, -2]), ("max", [6, -1])])
def test_a_stage_shows_what_its_aggregator_gave(how, values):
    graph = with_numbers(read_typed("a-b-c-a d-e"), [1, 2, 6, -1, -3])
    view = {"view": "graph", "detail": "stage_1", "aggregator": how}
    choices = {f"pooling.{name}": value for name, value in view.items()}
    html = Tab().show("pooling", choices | {"depth": 0}, graph=graph).html
    matrix = re.search(f"cluster’s {how}(.*?)</table>", html)[1]
    assert figures(Markup(matrix).striptags()) == values


def film_in(tab):
    return ElementTree.fromstring(re.sub("<input[^>]*>", "", f"<p>{tab.html}</p>"))


def tracks(page, name):
    found = (json.loads(each.get("data-keys")) for each in page.findall(".//*[@data-keys]"))
    return [[value for _, value in each[name]] for each in found if name in each]


def test_each_node_travels_to_its_own_cluster_and_each_cluster_to_the_vector():
    choices = {"pooling.view": "graph", "pooling.levels": 2}
    tab = Tab().show("pooling", choices, graph=(graph := example("karate")))
    page = film_in(tab)
    ends = [figures(route[-1])[:2] for route in tracks(page, "transform")]
    clusters = page.findall(".//*[@role='button']")
    for cluster in (each for each in clusters if "level 1" in each.get("aria-label")):
        at = [float(cluster.find(".//{*}circle").get(axis)) for axis in ("cx", "cy")]
        names = zip(graph.names, ends, strict=False)
        arrived = [name for name, end in names if end == pytest.approx(at, abs=0.1)]
        assert arrived == json.loads(cluster.get("data-light"))["graph"]
    assert len(ends) == graph.num_nodes + len(clusters) and ends[-1] == ends[-2]


def test_diffpools_film_has_the_shares_of_its_own_epochs():
    choices = {"pooling.view": "graph", "pooling.source": "learned", "pooling.clusters_1": 2}
    tab = Tab().show("pooling", choices, graph=(graph := example("karate")))
    learn(tab)
    page = film_in(tab)
    stops = json.loads(page.find(".//*[@data-film]").get("data-film"))["stops"]
    (nodes,) = (view["nodes"] for view in tab.views if view["kind"] == "canvas")
    run = Clustering([with_identities(graph)], [2])
    run.advance(int(stops[3]["name"].removeprefix("Epoch ")))
    shares = run.latest.levels[0].s[:, 0].tolist()
    pies = tracks(page, "stroke-dasharray")[::2]
    assert [figures(pie[3])[2] / 100 for pie in pies] == pytest.approx(shares, abs=0.006)
    assert [node["stops"][3]["pie"][0][1] for node in nodes] == pytest.approx(shares, abs=0.001)


def test_a_negative_weight_between_clusters_is_drawn():
    paints = {"cluster": np.array(["red", "red", "blue"], dtype=object)}
    weights = {"edge_columns": {"weight": np.array([1, -0.02])}, "edge_features": ("weight",)}
    graph = replace(read_typed("a-b-c"), columns=paints, **weights)
    tab = Tab().show("pooling", {"pooling.view": "graph", "pooling.source": "painted"}, graph=graph)
    assert [each.text for each in film_in(tab).findall(".//*[@class='weight']")] == ["−0.02"]


def test_there_may_be_more_learned_clusters_than_nodes():
    choices = {"pooling.view": "graph", "pooling.source": "learned", "pooling.levels": 2}
    tab = Tab().show("pooling", choices, graph=read_typed("a"))
    assert "1 cluster, of 1 node" in learn(tab) and "cannot fill 4 clusters" in tab.html
