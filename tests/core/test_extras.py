"""Skip connections, norms, virtual nodes, attention heads and the MLP."""

from dataclasses import replace
from itertools import combinations, product
from urllib.parse import parse_qsl, urlsplit

import networkx as nx
import numpy as np
import pytest
import torch
import torch_geometric.nn as pyg
from random_graphs import any_pair, random_graph

import gnn_core as gnn
from gnn_core import ModelSpec
from gnn_core.experiment import Experiment
from gnn_core.graph.examples import communities, example, sketch
from gnn_core.nn.batch import Batch
from gnn_core.nn.evidence import distance, node_distance
from gnn_core.nn.geometry import spread
from gnn_core.nn.layers import LAYERS
from gnn_core.nn.smoothing import smoothing, with_places
from gnn_core.nn.spec import AGGREGATORS, EXTRAS
from gnn_core.saving import from_json, from_link, to_json, to_link
from gnn_core.settings import Settings
from ui.server.limits import check_effort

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


@pytest.mark.parametrize("layer", LAYERS)
def test_in_one_graph_a_virtual_node_breaks_none_of_the_layers_ties(layer):
    spec = ModelSpec(layer, 3, 4, None, "tanh", virtual_node=True)
    for graph in sketch("1-2 3-4-5-3 6", colours="rbrrbb"), *map(random_graph, range(12)):
        ties, run = gnn.refine(graph, layer=layer, rounds=3)[3], gnn.embed(graph, spec)
        assert gnn.refine(graph, layer=spec, rounds=3)[3].tolist() == ties.tolist()
        for u, v in combinations(range(graph.num_nodes), 2):
            assert ties[u] != ties[v] or not node_distance(run, (u, v))


def test_each_option_changes_a_verdict():
    edge = sketch("1-2", colours="rb")  # GCN gives both ends the same sum
    assert gnn.refine(edge, layer="gcn", rounds=1).counts[1] == 1
    assert gnn.refine(edge, layer=ModelSpec("gcn", skip=True), rounds=1).counts[1] == 2

    pair = sketch("1-2 3", colours="rrb"), sketch("1-2 3 4", colours="rrbb")
    spec = ModelSpec("sage", aggregator="max")
    assert gnn.compare(*pair, readout="max", layer=spec).separable is False
    verdict = gnn.compare(*pair, readout="max", layer=replace(spec, virtual_node=True))
    assert (verdict.separable, verdict.round) == (True, 1) and "virtual nodes" in verdict.reason


ALL = dict.fromkeys(EXTRAS, True)


@pytest.mark.parametrize("layer", [*LAYERS, pyg.GATv2Conv])
def test_a_sparse_input_gives_what_a_dense_one_does(layer):
    graphs = [replace(communities(200, seed), features="identity") for seed in (0, 1)]
    run = gnn.embed(graphs, ModelSpec(layer, 2, 4, **ALL))
    batch = Batch.of(graphs, run.encoding, torch.float64)
    assert not isinstance(batch.x, torch.Tensor)
    torch.testing.assert_close(run.network(batch.x, batch.edges), run.traces[-1].output)


@pytest.mark.parametrize("clusters", [(), (3,)])
def test_a_trained_network_keeps_them_in_a_file_a_link_and_a_notebook(clusters):
    graphs = [graph.with_derived(random_walk=3) for graph in gnn.dataset("Motifs")[:15]]
    spec = ModelSpec("gat", 2, 3, heads=2, **ALL)
    *_, epoch = gnn.train(graphs, gnn.Task("graph", clusters=clusters), spec, epochs=2)
    model = epoch.model
    saved = Experiment(graphs[0], settings=Settings().matching(model), model=model)
    link = to_link(saved, "http://127.0.0.1")
    for opened in from_json(to_json(saved)), from_link(parse_qsl(urlsplit(link).query)[0][1]):
        assert opened.settings.network.spec() == replace(spec, aggregator="mean")
        np.testing.assert_allclose(
            opened.model.predict(opened.graph), model.predict(graphs[0]), 1e-5
        )
    weights = sum(each.numel() for each in model.parameters())
    assert f"{spec.name}</b>" in model._repr_html_() and f"{weights} weights" in model._repr_html_()
    assert spec.name in model.run(graphs[0])._repr_html_()


def test_dropout_leaves_the_skip_connection_whole():
    run = gnn.embed(with_places(example("karate")), ModelSpec("plain", 5, skip=True))
    torch.testing.assert_close(run.network(run.x, run.edges, torch.zeros_like), run.x)


def test_over_smoothing_follows_the_network_with_its_extras():
    graph, ends = with_places(example("karate")), []
    for extras in {}, {"skip": True}:
        run = gnn.embed(graph, ModelSpec("gcn", 32, 8, **extras))
        curve = smoothing(run.network, graph, run.encoding, np.arange(3)).curve
        np.testing.assert_allclose(curve, [*map(spread, run.embeddings)], atol=1e-9)
        ends.append(curve[-1])
    assert ends[0] != ends[1]


def test_the_memory_limit_counts_them():
    graph, spec = replace(communities(2500), features="identity"), ModelSpec("gcn", 2, 16)
    check_effort([graph], spec, ModelSpec("plain", 2))
    for extras in [{name: True} for name in EXTRAS]:
        with pytest.raises(gnn.InputError, match="would hold about"):
            check_effort([graph], ModelSpec("plain", 2, **extras))


def test_the_receptive_field_is_the_nodes_whose_input_matters():
    def output(values, spec):
        graph = gnn.Graph.from_edges(["ab", "bc", "cd"], columns={"x": values})
        return gnn.embed(graph.with_feature_columns(["x"]), spec).embeddings[-1][0]

    path, sizes = gnn.Graph.from_edges(["ab", "bc", "cd"]), set()
    for layer, depth, virtual in product(("sage", "mlp"), (0, 1), (False, True)):
        spec = ModelSpec(layer, depth, 4, None, "tanh", virtual_node=virtual)
        changed = [(output(x, spec) != output(np.zeros(4), spec)).any() for x in np.eye(4)]
        field = gnn.computation_tree(path, "a", depth, layer=spec).receptive_field
        assert field == [name for name, matters in zip("abcd", changed, strict=True) if matters]
        sizes.add(len(field))
    assert sizes == {1, 2, 4}


def test_the_audit_gives_each_graph_a_virtual_node_of_its_own():
    report = gnn.audit(ModelSpec("gin", 6, 16, None, "tanh", virtual_node=True), seeds=1)
    assert (report.faults, report.confused) == ((), report.peers["WL"]) and report.reach > 6
