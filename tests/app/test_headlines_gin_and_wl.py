"""What the pages on GIN and the WL test say, against the definition of WL and PyTorch Geometric."""

import random
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import networkx as nx
from films import canvases, film_of, words_at
from scenes import classes, figures, inputs, pyg_layers, shuffled, small_graph, wl_colours
from tab import Tab

import gnn_core as gnn
from gnn_core.graph.examples import GRAPHS, PAIRS, example, example_pair
from gnn_core.graph.typed import read_typed

FEATURES = ["constant", "constant", "colours", "columns", "identity"]


def tied_pairs(groups):
    return sum(a == b for a, b in combinations(groups, 2))


def test_gin_beside_wl():
    rng, tab, merges = random.Random(6), Tab(), 0
    drawn = (small_graph(rng, rng.choice(FEATURES), rng.random() < 0.3) for _ in range(20))
    for graph in [*drawn, *map(example, GRAPHS)]:
        depth, eps = rng.randint(0, 4), rng.choice([-1, -1, 0, 0, 0.5, 1])
        tab.show("gin", {"gin.view": "beside_wl", "gin.eps": eps, "depth": depth}, graph=graph)
        network = gnn.embed(graph, gnn.ModelSpec("gin", depth, 32, eps=eps)).network
        gin = classes(pyg_layers(network, graph, *inputs(graph))[-1])
        wl, (said,) = wl_colours([graph], depth)[0][-1], tab.answers
        merged = tied_pairs(gin) - tied_pairs(wl)
        counts = [len(set(gin)), len(set(wl)), merged] if merged else [len(set(wl))]
        assert figures(said) == [depth, eps, *counts] and ("matches WL" in said) == (not merged)
        assert (">collision<" in tab.html) == (eps == 0)
        merges += bool(merged)
    assert merges >= 3


def test_collisions_are_those_of_the_tiles():
    tab = Tab()
    for steps in (0, 10, 50, 100, 200, 300):
        tab.show("gin", {"gin.steps": steps})
        tiles = [figures(tip) for tip in re.findall(r"<title[^>]*>(\{.*?)</title>", tab.html)[-19:]]
        values = [sum(tile[:-1]) if steps == 0 else tile[-1] for tile in tiles]
        gaps = [abs(a - b) for a, b in combinations(values, 2)]
        (said,) = tab.answers
        claimed = 0 if "is injective" in said else int(re.search(r"(\d+) collision", said)[1])
        # The tips have two decimals, which leaves a pair near the limit of 0.1 open.
        assert sum(gap < 0.089 for gap in gaps) <= claimed <= sum(gap < 0.111 for gap in gaps)
    assert claimed == 0


def test_wl_round_by_round():
    rng, tab, seen = random.Random(7), Tab(), set()
    pairs = [*map(example_pair, PAIRS)] * 2
    for _ in range(25):
        kind = rng.choice(FEATURES), rng.random() < 0.3
        graph = small_graph(rng, *kind)
        pairs.append(
            (graph, shuffled(rng, graph) if rng.random() < 0.4 else small_graph(rng, *kind))
        )
    for a, b in pairs:
        tab.show("wl", {"wl.round": (asked := rng.randint(0, 4))}, graph=a, other=b)
        root, script = film_of(tab)
        assert script["at"] == min(asked, len(script["stops"]) - 1)
        assert tab.answers == [words_at(root, script["at"])[0].striptags()]
        colours = wl_colours([a, b], 35)
        ours, theirs = ([*map(Counter, side)] for side in colours)
        first = next((k for k in range(35) if ours[k] != theirs[k]), None)
        for round, stop in enumerate(script["stops"]):
            sentence, kernel_line, _ = words_at(root, round)
            if first is not None and first <= round:
                claim = "WL tells the graphs apart"
                assert figures(sentence.striptags()) == [round] * (round > first) + [first] * (
                    first > 0
                )
            elif first is None and round and len(ours[round]) == len(ours[round - 1]):
                claim = "No colour splits any more, and the counts still agree: WL cannot tell"
            else:
                claim = "the same colour counts"
            assert claim in sentence.striptags() and stop["choices"] == {"wl.round": round}
            seen.add(claim)
            kernel = sum(n * theirs[k][c] for k in range(round + 1) for c, n in ours[k].items())
            assert f'class="kernel">{kernel:,}<' in kernel_line
            drawn = [node["stops"][round]["letter"] for nodes in canvases(tab) for node in nodes]
            true = [*colours[0][round], *colours[1][round]]
            assert len({*zip(drawn, true, strict=True)}) == len({*drawn}) == len({*true})
    assert len(seen) == 3


def test_wl_says_so_when_it_reads_names():
    a, b = (replace(read_typed(text), features="identity") for text in ("a-b-c", "x-y-z"))
    assert "says nothing of their shapes" in Tab().show("wl", graph=a, other=b).answers[0]


def test_a_long_path_sends_few_rounds_at_a_time_and_reaches_them_all():
    path = gnn.Graph.from_networkx(nx.path_graph(61))
    tab, reached = Tab().show("wl", {"wl.round": 0}, graph=path, other=path), set()
    for _ in range(4):
        rounds = [stop["choices"]["wl.round"] for stop in film_of(tab)[1]["stops"]]
        assert len(rounds) <= 9 and tab.sketch.view.wl.round == rounds[0]
        reached.update(rounds)
        tab.app.number_input[0].increment()
        tab.run() if rounds[-1] < 31 else tab.choose({"wl.round": 31})
    assert reached == set(range(32)) and "WL cannot tell" in tab.answers[0]
