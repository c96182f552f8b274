"""Weights and types as input: the worked answers, PyG, networkx, and real networks."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from random_graphs import any_graph, any_pair, awkward_graph, verdicts_on, with_values
from slow_reference import partition
from torch.testing import assert_close
from torch_geometric import nn as pyg

import gnn_core as gnn
from gnn_core import Graph, ModelSpec
from gnn_core.expressiveness.remedies import remedies
from gnn_core.expressiveness.trees import Forest, first_difference
from gnn_core.graph.features import Encoding
from gnn_core.graph.repeats import merge_repeats
from gnn_core.nn.batch import Batch
from gnn_core.nn.clusters import detected_levels
from gnn_core.nn.edges import DENSE_UP_TO
from gnn_core.nn.evidence import distance
from gnn_core.nn.geometry import tied_groups
from gnn_core.nn.gnn import random_gnn
from gnn_core.nn.layers import LAYERS, layer_class
from gnn_core.nn.spec import AGGREGATORS

PATH = Graph.from_edges(["ab", "bc"]).with_edge_values(weight=[1, 3])
SPECS = [
    *(
        ModelSpec(layer, aggregator=how)
        for layer in LAYERS
        for how in layer_class(layer).aggregators
    ),
    ModelSpec("plain", include_self=True),
    ModelSpec("gin", eps=0),
    ModelSpec("gin", input_mlp=False),
    ModelSpec("sage", transform_first=True),
]


def ring(*values, column="weight"):
    pairs = [(node, (node + 1) % len(values)) for node in range(len(values))]
    return Graph.from_edges(pairs).with_edge_values(**{column: values})


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (ModelSpec("plain", 1), [1, 4, 3]),
        (ModelSpec("plain", 1, aggregator="mean"), [1, 2, 3]),
        (ModelSpec("plain_gcn", 1), [0.816, 1.187, 0.921]),
    ],
)
def test_the_worked_path(spec, expected):
    assert gnn.embed(PATH, spec).embeddings[1].ravel() == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("make", "plain", "weighted"),
    [(nx.karate_club_graph, 27, 34), (nx.les_miserables_graph, 52, 63)],
)
def test_stable_classes_with_and_without_weights(make, plain, weighted):
    assert gnn.refine(make()).counts[-1] == plain
    assert gnn.refine(Graph.from_networkx(make(), edge_features="weight")).counts[-1] == weighted


def test_a_weighted_sum_cannot_tell_one_and_three_from_two_and_two():
    a, b = ring(1, 3, 1, 3), ring(2, 2, 2, 2)
    answers = {layer: gnn.compare(a, b, layer=layer).separable for layer in LAYERS}
    assert [layer for layer, separable in answers.items() if separable is not False] == ["gin"]
    assert gnn.compare(a, b).reason.startswith(
        "sum separates them at layer 1: node 0 of graph A sees one neighbour along weight 1 and "
        "one neighbour along weight 3."
    )


def test_a_layer_that_cannot_read_the_values_says_so():
    a, b = (ring(*[bond] * 6, column="bond") for bond in ("aromatic", "single"))
    assert gnn.isomorphic(a, b).same is False
    assert [gnn.compare(a, b, layer=layer).round for layer in ("gin", "rgcn")] == [1, 1]
    assert gnn.compare(a, b, layer="gcn").reason.endswith("GCN cannot read the edges’ types.")
    assert gnn.compare(PATH, PATH, layer="rgcn").reason.endswith("cannot read the edges’ weights.")
    assert "cannot read" not in gnn.compare(a, b, layer="gat").reason


def test_an_edge_without_a_weight_has_one():
    assert gnn.isomorphic(ring(1, None, 1), nx.cycle_graph(3)).same
    assert not gnn.isomorphic(ring(1, None, 2), nx.cycle_graph(3)).same


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: gnn.embed(g, ModelSpec("gcn")), "node “1” a degree of −1"),
        (lambda g: gnn.compare(g, g, layer="gcn"), "node “1” a degree of −1"),
        (lambda g: gnn.diffpool(g, [2], spec=ModelSpec("gin")), "negative weights"),
        (lambda g: detected_levels(g, 1), "negative weights"),
        (lambda g: gnn.refine(ring(1, 2, 1e31)), "a value past"),
        (lambda g: gnn.refine(ring(*map(str, range(65)))), "65 different types"),
        (lambda g: g.with_edge_features("length"), "no attribute “length”"),
    ],
)
def test_bad_values_get_a_clear_error(call, message):
    with pytest.raises(gnn.InputError, match=message):
        call(ring(1, -3, 5))


def test_weights_that_cancel_leave_no_distance():
    stars = Graph.from_edges(["au", "bu", "cu"], "uv", directed=True)
    run = gnn.embed(stars.with_edge_values(weight=[0.1, 0.2, -0.3]), ModelSpec("plain", 1))
    assert distance(run, 0, (0, 1)) == 0


def pyg_inputs(graph):
    """Each message's ends, weight, type and vector, without our own encoding."""
    ends, rows = graph.edges, np.arange(graph.num_edges)
    if not graph.directed:
        back = ends[:, 0] != ends[:, 1]
        ends, rows = np.vstack([ends, ends[back, ::-1]]), np.r_[rows, rows[back]]
    weight = torch.tensor(graph.edge_columns["weight"][rows])
    types = torch.tensor(graph.edge_columns["type"][rows] == "b").long()
    vectors = torch.cat([weight[:, None], torch.nn.functional.one_hot(types)], dim=1)
    return torch.tensor(ends.T), weight, types, vectors


def oracle(spec, layer, graph):
    index, weight, types, vectors = pyg_inputs(graph)
    ours, how, before, after = dict(layer.named_parameters()), spec.aggregation, None, torch.relu
    match spec.layer:
        case "mlp":
            return lambda h: torch.relu(h @ ours["linear.weight"].T + ours["linear.bias"])
        case "plain":
            conv, values, weights, after = pyg.SimpleConv(how), weight, {}, None
        case "plain_gcn":
            conv, values, after = pyg.GCNConv(3, 3, bias=False), weight, None
            weights = {"lin.weight": torch.eye(3).double()}
        case "gcn":
            conv, values = pyg.GCNConv(3, 5), weight
            weights = {"lin.weight": ours["linear.weight"], "bias": ours["bias"]}
        case "sage":
            conv, values = pyg.GraphConv(3, 5, how), weight
            weights = {f"lin_rel.{n}": ours[f"w_neigh.{n}"] for n in ("weight", "bias")}
            weights["lin_root.weight"] = ours["w_self.weight"]
        case "gat":
            conv, values = pyg.GATConv(3, 5, edge_dim=3), vectors
            weights = {"lin.weight": ours["linear.weight"], "bias": ours["bias"]}
            weights["att_dst"], weights["att_src"] = ours["attention"].view(2, 1, 1, 5)
            weights |= {"lin_edge.weight": ours["w_edge"], "att_edge": ours["edge_attention"][None]}
        case "gin":
            conv, values = pyg.GINEConv(torch.nn.Linear(5, 5), 0.5, edge_dim=3, aggr=how), vectors
            conv.nn, before, after = torch.nn.Identity(), layer.f, layer.phi
            weights = {f"lin.{n}": ours[f"w_edge.{n}"] for n in ("weight", "bias")}
        case "rgcn":
            conv, values = pyg.RGCNConv(3, 5, 2), types
            weights = {"root": ours["w_self.weight"].T, "bias": ours["w_self.bias"]}
            weights["weight"] = torch.stack([ours[f"w_types.{r}.weight"].T for r in (0, 1)])
    assert set(weights) == set(dict(conv.named_parameters()))

    def forward(h):
        h = torch.func.functional_call(conv, weights, (before(h) if before else h, index, values))
        return after(h) if after else h

    return forward


@pytest.mark.parametrize("spec", SPECS[:-4], ids=lambda spec: spec.name)
@pytest.mark.parametrize("size", [12, DENSE_UP_TO + 10])
@pytest.mark.parametrize("directed", [False, True])
def test_outputs_and_gradients_match_pyg(spec, size, directed):
    rng, graph = np.random.default_rng(size), awkward_graph(size, directed)
    graph = graph.with_edge_values(
        weight=rng.uniform(0.1, 3, graph.num_edges), type=rng.choice(["a", "b"], graph.num_edges)
    )
    encoding = replace(Encoding.of([graph]), categories=dict.fromkeys("xyz"))
    (layer,) = random_gnn(replace(spec, depth=1, width=5), encoding, 1).layers
    edges, h = (
        Batch.of([graph], Encoding.of([graph])).edges,
        torch.tensor(rng.normal(size=(size, 3))),
    )
    inputs = [h.requires_grad_(), *layer.parameters()]
    ours, theirs = layer(h, edges), oracle(spec, layer, graph)(h)
    assert_close(ours, theirs)
    assert_close(layer.trace(h.detach(), edges).output, ours)
    pull = torch.tensor(rng.normal(size=ours.shape))
    assert_close(*(torch.autograd.grad(output, inputs, pull) for output in (ours, theirs)))


@pytest.mark.filterwarnings("ignore:The hashes produced")
def test_wl_and_sameness_match_networkx():
    answers = Counter()
    for seed in range(60):
        pair = any_pair(4 * seed + seed % 2, valued=True)
        shapes = [graph.to_networkx() for graph in pair]
        same = nx.is_isomorphic(
            *shapes, node_match=lambda a, b: a["colour"] == b["colour"], edge_match=dict.__eq__
        )
        assert gnn.isomorphic(*pair).same == same, seed
        if same:
            assert not any(remedy.separates for remedy in remedies(pair)), seed
        answers[same] += 1
        if not pair[0].directed:
            for *_, values in shapes[0].edges(data=True):
                values["all"] = f"<{sorted(values.items())}>"
            hashes = nx.weisfeiler_lehman_subgraph_hashes(shapes[0], "all", "colour", iterations=3)
            expected = partition(hashes[name][-1] for name in pair[0].names)
            assert partition(gnn.refine(pair[0], rounds=3).final.tolist()) == expected, seed
    assert min(answers.values()) >= 10


def test_3wl_sees_edge_values_that_wl_cannot():
    # In K6, the marked edges are a hexagon or two triangles.
    clique = Graph.from_networkx(nx.complete_graph(6))
    marks = nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2)
    pair = [
        clique.with_edge_values(weight=[1 + m.has_edge(*e) for e in clique.edges]) for m in marks
    ]
    assert [gnn.census(pair, method) for method in ("sum", "3-WL", "marked root")] == [1, 0, 0]
    assert gnn.isomorphic(*pair).same is False


# Min and std are often undecided. test_evidence.py holds them to their rules, on valued edges too.
@pytest.mark.parametrize(
    "spec", [spec for spec in SPECS if spec.aggregation in AGGREGATORS], ids=lambda spec: spec.name
)
def test_no_network_contradicts_a_never_and_every_yes_has_weights(spec):
    answers = Counter()
    for seed in range(18):
        for graphs, verdicts in verdicts_on(seed, spec, valued=True):
            run = gnn.embed(graphs, replace(spec, depth=3, width=24, activation="tanh"), seed)
            for colours, h in zip(
                gnn.refine(graphs, None, 3, layer=spec), run.embeddings, strict=True
            ):
                assert len(set(zip(colours, tied_groups(h), strict=True))) == len(set(colours)), (
                    seed
                )
            for verdict in verdicts:
                answers[verdict.separable] += 1
                for depth in range(4)[: verdict.earliest]:
                    early = replace(run, traces=run.traces[:depth])
                    assert not distance(early, graphs[0].num_nodes, verdict.subject), seed
                if verdict.separable:
                    assert verdict.witness.spec.depth == verdict.round, seed
                assert verdict.reason.startswith(spec.name)
    assert min(answers[True], answers[False]) >= 5
    assert answers[None] <= 0.05 * answers.total()


@pytest.mark.parametrize("layer", [None, "plain", "gcn", "gat", "rgcn"])
def test_trees_first_differ_in_an_input_or_in_their_edges(layer):
    for seed in range(30):
        forest = Forest(with_values(any_graph(seed), seed), 3, layer)
        a, b = (forest.tree(name) for name in forest.graph.names[:2])
        path = first_difference(a, b)
        assert bool(path) == (a.shape != b.shape)
        for u, v in path[-1:]:
            own = [
                (forest.shapes[0][t.index], sorted(replace(t, depth=1).edge_values)) for t in (u, v)
            ]
            assert own[0] != own[1], seed


def test_a_fold_keeps_edges_of_different_values_apart():
    tree = gnn.computation_tree(PATH, "b", 1)
    assert (tree.edge_values, [fold.times for fold in tree.folds]) == (["1", "3"], [1, 1])


def test_weights_count_in_pooling():
    (stage,) = gnn.hierarchical_pool(PATH, [["a", "b"], ["c"]]).stages
    assert stage.adjacency.tolist() == [[2, 3], [3, 0]]
    a = nx.to_numpy_array(PATH.to_networkx())
    assert stage.link_loss == pytest.approx(
        np.linalg.norm(a - stage.assignment @ stage.assignment.T)
    )
    for weights, clusters in [((9, 1, 9, 1), [[0, 1], [2, 3]]), ((1, 9, 1, 9), [[0, 3], [1, 2]])]:
        assert detected_levels(ring(*weights), 1) == [clusters]


def test_repeated_edges_add_their_weights_and_join_their_types():
    edges = np.array([[0, 1], [1, 2], [1, 0], [0, 1]])
    columns = {"w": np.array([0.1, 5, 0.2, np.nan]), "t": np.array([*"baab"], dtype=object)}
    merged = merge_repeats(edges, 3, False, columns, "w")
    assert (merged.edges.tolist(), merged.counts.tolist()) == ([[0, 1], [1, 2]], [3, 1])
    assert [column.tolist() for column in merged.columns.values()] == [[1.3, 5], ["a + b", "a"]]
