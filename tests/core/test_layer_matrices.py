"""The matrix view's numbers, against networkx and plain products."""

import networkx as nx
import numpy as np
import pytest
import torch
from random_graphs import random_graph

import gnn_core as gnn
from gnn_core.nn.layers import LAYERS, layer_class
from gnn_core.nn.matrices import adjacency, as_product, laplacian, largest_change, shuffled

SPECS = [
    gnn.ModelSpec(layer, 2, 3, how)
    for layer in LAYERS
    for how in layer_class(layer).aggregators
    if layer_class(layer).hears
]


@pytest.mark.parametrize("directed", [False, True])
def test_a_d_and_l_are_those_of_networkx(directed):
    for seed in range(10):
        source, rng = nx.gnm_random_graph(7, 11, seed, directed), np.random.default_rng(seed)
        nx.set_edge_attributes(source, {e: rng.integers(1, 5) for e in source.edges}, "weight")
        graph = gnn.Graph.from_networkx(source, edge_features="weight")
        edges, nodes = gnn.embed(graph, gnn.ModelSpec("plain")).edges, rng.permutation(7)[:5]
        a, d, laplace = laplacian(edges.with_weights, nodes)
        listening, block = source.reverse() if directed else source, np.ix_(nodes, nodes)
        np.testing.assert_array_equal(a, nx.to_numpy_array(listening)[block])
        np.testing.assert_array_equal(laplace, nx.laplacian_matrix(listening).toarray()[block])
        np.testing.assert_array_equal(d, laplace + a)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_the_product_that_is_shown_multiplies_out(spec):
    for seed in range(6):
        graph = random_graph(seed, size=6)
        for trace in gnn.embed(graph, spec, seed).traces:
            product = as_product(trace, trace.aggregations[0])
            assert product.is_product == (spec.aggregation in ("sum", "mean"))
            if product.is_product:
                assert (product.w is None) == (spec.id in ("plain", "plain_gcn", "gin"))
                result = adjacency(product.edges, np.arange(graph.num_nodes)) @ product.h
                result = result if product.w is None else result @ product.w
                bias = 0 if product.bias is None else product.bias
                np.testing.assert_allclose(result + bias, product.result, atol=1e-12)


class ByPosition(torch.nn.Module):
    def __init__(self, in_width, out_width):
        super().__init__()
        self.width = out_width

    def forward(self, x, edge_index):
        return torch.arange(len(x), dtype=x.dtype)[:, None].repeat(1, self.width)


@pytest.mark.parametrize("spec", [*SPECS, gnn.ModelSpec(ByPosition)], ids=lambda spec: spec.name)
def test_only_a_layer_that_reads_the_order_is_changed_by_a_shuffle(spec):
    for features in ("constant", "degree", "identity"):
        graph = gnn.Graph.from_networkx(nx.gnm_random_graph(9, 16, 1))
        run = gnn.embed(gnn.Graph(graph.names, graph.edges, features=features), spec)
        order = np.roll(np.arange(9), 2)
        change = largest_change(run, order, shuffled(run, order))
        assert change == (7 if spec.layer is ByPosition else 0)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_a_layer_keeps_its_own_vector_where_an_isolated_node_shows_it(spec):
    lone = gnn.Graph(("a", "b"), columns={"x": [1, 5]}).with_feature_columns("x")
    (trace,) = gnn.embed(lone, gnn.ModelSpec(spec.layer, 1, 8, spec.aggregator, "tanh")).traces
    hears_itself = len(trace.inbox(0).senders) > 0
    assert (trace.keeps_own or hears_itself) == (not torch.equal(*trace.output))
    assert not (trace.keeps_own and hears_itself)
