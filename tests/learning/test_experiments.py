"""The maths of the three experiments."""

import itertools
import math
import threading
from dataclasses import replace
from statistics import fmean

import networkx as nx
import numpy as np
import pytest
import torch

import gnn_core as gnn
from gnn_core.errors import InputError
from gnn_core.figures.tints import tints
from gnn_core.graph.examples import communities, example, sketch
from gnn_core.graph.features import Encoding
from gnn_core.graph.homophily import homophily
from gnn_core.learning import sweeps
from gnn_core.nn.averaging import AVERAGING
from gnn_core.nn.batch import Batch
from gnn_core.nn.gnn import random_gnn
from gnn_core.nn.squashing import farthest, influences, steps_to, suggested_edge


@pytest.mark.parametrize("size", [21, 150])
def test_only_the_edges_follow_the_homophily(size):
    first = communities(size, homophily=0)
    for share in (0, 0.2, 0.55, 1):
        graph = communities(size, homophily=share)
        assert abs(homophily(graph, graph.column("group")) - share) <= 0.5 / graph.num_edges + 1e-9
        assert graph.num_edges == first.num_edges > 2 * size
        assert graph.keep_edges(slice(0)) == first.keep_edges(slice(0))


def test_the_generator_takes_any_size_but_only_a_share():
    assert [communities(size, homophily=0.5).num_nodes for size in range(3, 9)] == [*range(3, 9)]
    for share in (-0.1, 1.1, math.nan):
        with pytest.raises(InputError, match="from 0 to 1"):
            communities(30, homophily=share)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("virtual_node", [False, True])
def test_influences_are_the_whole_networks_jacobian(directed, virtual_node):
    graph = gnn.Graph.from_networkx(nx.gnm_random_graph(9, 13, 1, directed))
    encoding, found = Encoding.of([graph]), influences(graph, 2, 5, virtual_node)
    edges, x = Batch.of([graph], encoding, torch.float64).edges, torch.arange(9.0).double()[:, None]
    for depth in range(1, 6):
        network = random_gnn(
            replace(AVERAGING, depth=depth, virtual_node=virtual_node), encoding, 0
        )
        row = torch.autograd.functional.jacobian(lambda x, f=network: f(x, edges), x)[2].flatten()
        assert found[depth] == pytest.approx((row / row.sum()).numpy())
        assert ((found[depth] > 0) == ((steps_to(graph, 2) <= depth) | virtual_node)).all()


@pytest.mark.parametrize("seed", range(4))
def test_no_other_edge_lowers_the_resistance_more(seed):
    source = nx.connected_watts_strogatz_graph(9, 2, 0.5, seed=seed)
    totals = {
        frozenset(pair): nx.effective_graph_resistance(nx.Graph([*source.edges, pair]))
        for pair in nx.non_edges(source)
    }
    pair = suggested_edge(gnn.Graph.from_networkx(source), 0)
    assert totals[frozenset(pair)] == pytest.approx(min(totals.values()))


def test_the_suggestion_joins_pieces_and_has_nothing_to_add_to_a_clique():
    far, near = suggested_edge(sketch("1-2-3-4 5-6"), 0)
    assert near < 4 <= far and suggested_edge(sketch("1-2-3-1"), 0) is None
    assert farthest(sketch("1-2-3-4 5-6"), 0) == 3


def test_a_sweep_scores_as_train_does_however_many_advance_it():
    graph = replace(example("karate"), features="identity")
    sweep = sweeps.depth_sweep(graph, seeds=2, epochs=5)

    def watch():
        while not sweep.finished:
            sweep.advance(0.01)

    for thread in (threads := [threading.Thread(target=watch) for _ in range(2)]):
        thread.start()
    for thread in threads:
        thread.join()
    for name, depth in itertools.product(sweep.networks, (1, 4)):
        spec = gnn.ModelSpec("gcn", depth, skip="skips" in name)
        best = gnn.best_epoch(gnn.train(graph, gnn.Task("node"), spec, 5, seed=1))
        outcome = sweep.outcomes(name, depth)[1]
        assert outcome.accuracy == best.metrics["test"]["accuracy"]
        assert np.allclose(outcome.embeddings, best.model.run(graph).embeddings[-1], atol=1e-6)


def test_deep_nodes_fade_and_fail_unless_they_skip():
    graph = sweeps.depth_graph()
    sweep = sweeps.Sweep({2: graph, 16: graph}, [*sweeps.BY_DEPTH], sweeps.depth_spec)
    sweep.advance(math.inf)
    runs = ("GCN", 2), ("GCN with skips", 16), ("GCN", 16)
    shallow, skipping, deep = (fmean(sweep.scores(*run)) for run in runs)
    assert min(shallow, skipping) > deep + 0.3
    colours = tints([sweep.typical(*run).embeddings for run in runs], ["#cf4a28"] * graph.num_nodes)
    shallow, skipping, deep = (
        np.std([list(bytes.fromhex(fill[1:])) for fill in fills], axis=0).mean()
        for fills in colours
    )
    assert deep < 0.6 * min(shallow, skipping)


def test_a_tint_depends_on_a_vectors_direction_alone():
    one, two = tints([np.array([[1.0, 2], [2, 4], [3, 6]]), np.eye(2)[[0, 0, 1]]], ["#000000"] * 3)
    assert len(set(one)) == 1 and two[0] == two[1] != two[2]
