"""Random-walk and Laplacian encodings against PyG, and what each does to symmetry."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data
from torch_geometric.transforms import AddLaplacianEigenvectorPE, AddRandomWalkPE

import gnn_core as gnn
from gnn_core.graph.derived import DERIVED_INPUTS
from gnn_core.graph.examples import example


def both(source, **derived):
    graph = gnn.Graph.from_networkx(source).with_derived(**derived)
    ends = np.stack([graph.neighbours.senders, graph.neighbours.receivers])
    data = Data(edge_index=torch.from_numpy(ends), num_nodes=graph.num_nodes)
    return np.column_stack(list(graph.derived_columns.values())), data


@pytest.mark.parametrize("directed", [False, True])
def test_random_walks_are_pygs(directed):
    for seed in range(10):
        ours, data = both(nx.gnm_random_graph(12, 18, seed, directed), random_walk=7)
        np.testing.assert_allclose(ours, AddRandomWalkPE(7)(data).random_walk_pe, atol=1e-6)


def test_eigenvectors_are_pygs_up_to_their_signs():
    for seed in range(10):
        ours, data = both(nx.connected_watts_strogatz_graph(15, 4, 0.6, seed=seed), laplacian=4)
        theirs = AddLaplacianEigenvectorPE(4, is_undirected=True)(data).laplacian_eigenvector_pe
        theirs = theirs.numpy() * np.sign((ours * theirs.numpy()).sum(axis=0))
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("key", DERIVED_INPUTS)
def test_only_those_that_say_so_part_symmetric_nodes(key):
    kind, parted = DERIVED_INPUTS[key], False
    for source in (nx.petersen_graph(), nx.cycle_graph(9), nx.circulant_graph(13, [1, 5])):
        graph = gnn.Graph.from_networkx(source).with_derived(**{key: kind.usual_size})
        parted |= gnn.refine(graph).counts[-1] > 1
    assert parted == kind.breaks_symmetry


@pytest.mark.parametrize("key", DERIVED_INPUTS)
def test_tiny_graphs_have_them_and_each_phase_has_its_own(key):
    sizes = {key: DERIVED_INPUTS[key].usual_size}
    for source in (nx.empty_graph(0), nx.empty_graph(1), nx.empty_graph(3), nx.Graph([(0, 0)])):
        assert np.isfinite(both(source, **sizes)[0]).all()
    graph = example("karate").with_derived(**sizes)
    problem = gnn.prepare(graph, gnn.Task("edge", "links"))
    seen = problem.split.phases["train"].view(example("karate"))
    afresh = gnn.Graph(seen.names, seen.edges).with_derived(**sizes)
    expected = problem.encoding.encode([afresh])
    np.testing.assert_allclose(problem.examples["train"].batch.x, expected, atol=1e-5)


def test_random_walks_take_skip_link_circles_from_chance_to_right():
    def accuracy(graphs):
        epochs = gnn.train(graphs, gnn.Task("graph"), gnn.ModelSpec("gin"), epochs=60)
        return gnn.best_epoch(epochs).metrics["test"]["accuracy"]

    circles = gnn.dataset("Skip-link circles")
    assert accuracy(circles) == pytest.approx(1 / 3)
    assert accuracy([each.with_derived(random_walk=8) for each in circles]) >= 0.95
