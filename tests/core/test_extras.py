"""Skip connections, norms, virtual nodes, attention heads and the MLP."""

from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
import torch
import torch_geometric.nn as pyg
from random_graphs import any_pair, random_graph

import gnn_core as gnn
from gnn_core import ModelSpec
from gnn_core.graph.examples import example, sketch
from gnn_core.nn.evidence import distance, node_distance
from gnn_core.nn.layers import LAYERS
from gnn_core.nn.spec import AGGREGATORS, EXTRAS

CHOICES = [{name: True} for name in EXTRAS] + [dict.fromkeys(EXTRAS, True)]
SPECS = [ModelSpec(layer, 2, 4, **extras) for layer in LAYERS for extras in CHOICES]
SPECS += [ModelSpec("gat", 2, 4, heads=3), ModelSpec("sage", 2, 4, "max", virtual_node=True)]
every_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)


def edge_index(run):
    return torch.stack([run.edges.senders, run.edges.receivers])


@pytest.mark.parametrize("norm", [False, True])
def test_a_skip_connection_is_pygs_residual_block(norm):
    run = gnn.embed(example("karate"), ModelSpec("gcn", 2, 5, None, "tanh", skip=True, norm=norm))
    ours, conv = run.network.layers[1], pyg.GCNConv(5, 5).double()
    conv.load_state_dict({"lin.weight": ours.linear.weight, "bias": ours.bias})
    layer = pyg.Sequential("x, edges", [(conv, "x, edges -> x"), torch.nn.Tanh()])
    block = pyg.DeepGCNLayer(
        layer, pyg.LayerNorm(5, affine=False, mode="node") if norm else None, block="res"
    )
    torch.testing.assert_close(run.traces[1].output, block(run.traces[1].input, edge_index(run)))


@pytest.mark.parametrize("heads", [2, 5])
def test_attention_heads_are_pygs_in_outputs_and_gradients(heads):
    source = nx.karate_club_graph()
    graph = replace(gnn.Graph.from_networkx(source, edge_features="weight"), features="degree")
    run = gnn.embed(graph, ModelSpec("gat", 1, 3, None, "none", heads=heads))
    (ours,), conv = run.network.layers, pyg.GATConv(1, 3, heads, concat=False, edge_dim=1).double()
    for name, values in ours.to_pyg()[0].weights.items():
        conv.get_parameter(name).data.copy_(values.reshape(conv.get_parameter(name).shape))
    outputs = ours(run.x, run.edges), conv(run.x, edge_index(run), run.edges.features)
    torch.testing.assert_close(*outputs)
    for output in outputs:
        output.square().sum().backward()
    torch.testing.assert_close(ours.linear.weight.grad, conv.lin.weight.grad)
    torch.testing.assert_close(ours.attention.grad[1], conv.att_src.grad.flatten())


def test_a_virtual_node_gives_each_node_the_mean_of_its_own_graph():
    graphs = [replace(sketch(edges), features="degree") for edges in ("1-2-3", "1-2 3 4")]
    run = gnn.embed(graphs, ModelSpec("plain", 1, virtual_node=True))
    expected = [2 + 4 / 3] * 3 + [1.5, 1.5, 0.5, 0.5]
    np.testing.assert_allclose(run.embeddings[1].ravel(), expected)


def test_an_mlp_ignores_the_edges():
    graph = replace(example("karate"), features="identity")
    runs = [gnn.embed(each, ModelSpec("mlp")) for each in (graph, graph.keep_edges([]))]
    np.testing.assert_array_equal(*(run.embeddings[-1] for run in runs))
    verdict = gnn.compare_nodes(example("five"), "3", "5", layer="mlp")
    assert verdict.separable is False and "ignores the edges" in verdict.reason


@every_spec
def test_the_working_ends_in_what_training_computes(spec):
    run = gnn.embed(random_graph(3, size=7, paints=3), spec)
    with torch.no_grad():
        torch.testing.assert_close(run.traces[-1].output, run.network(run.x, run.edges))
    for trace in run.traces:
        assert "result" not in [getattr(step, "term", "") for step in trace.steps]


@every_spec
def test_no_weights_break_a_tie_and_every_yes_has_weights(spec):
    for seed in range(5):
        pair = any_pair(seed)
        if not all(graph.num_nodes for graph in pair):
            continue
        verdicts = {how: gnn.compare(*pair, readout=how, layer=spec) for how in AGGREGATORS}
        nodes = gnn.refine(pair, layer=spec, rounds=3)
        for depth, activation in product(range(4), ("relu", "tanh")):
            run = gnn.embed(pair, replace(spec, depth=depth, activation=activation), seed)
            for u, v in combinations(range(len(run.x)), 2):
                assert nodes[depth][u] != nodes[depth][v] or not node_distance(run, (u, v))
            for how, verdict in verdicts.items():
                if verdict.separable is False or depth < verdict.earliest:
                    assert not distance(run, pair[0].num_nodes, how)
        for verdict in verdicts.values():
            assert verdict.reason and (not (verdict.separable and verdict.round) or verdict.witness)


def test_each_option_changes_a_verdict():
    edge = sketch("1-2", colours="rb")  # GCN gives both ends the same sum
    assert gnn.refine(edge, layer="gcn", rounds=1).counts[1] == 1
    assert gnn.refine(edge, layer=ModelSpec("gcn", skip=True), rounds=1).counts[1] == 2

    pair = sketch("1-2 3", colours="rrb"), sketch("1-2 3 4", colours="rrbb")
    spec = ModelSpec("sage", aggregator="max")
    assert gnn.compare(*pair, readout="max", layer=spec).separable is False
    verdict = gnn.compare(*pair, readout="max", layer=replace(spec, virtual_node=True))
    assert (verdict.separable, verdict.round) == (True, 1) and "virtual nodes" in verdict.reason
