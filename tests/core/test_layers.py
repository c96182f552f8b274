"""Layers against torch_geometric, and their working against itself."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from random_graphs import awkward_graph, random_graph
from slow_reference import adjacency_lists
from torch import nn
from torch.testing import assert_close
from torch_geometric import nn as pyg

import gnn_core as gnn
from gnn_core import ModelSpec
from gnn_core.graph.features import Encoding
from gnn_core.nn.aggregators import aggregate, pool
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import seeded
from gnn_core.nn.edges import DENSE_UP_TO, Edges
from gnn_core.nn.gnn import GNN
from gnn_core.nn.layers import LAYERS
from gnn_core.nn.layers.base import Layer
from gnn_core.nn.spec import LAYER_AGGREGATORS
from gnn_core.nn.trace import Aggregation, Step

IN, OUT = 3, 5
SPECS = [
    *(
        ModelSpec("plain", aggregator=a, include_self=s)
        for a in LAYER_AGGREGATORS
        for s in (False, True)
    ),
    *(
        ModelSpec("sage", aggregator=a, transform_first=t)
        for a in LAYER_AGGREGATORS
        for t in (False, True)
    ),
    *(ModelSpec(layer) for layer in ("plain_gcn", "gcn", "gat")),
    *(ModelSpec("gin", aggregator=aggregator) for aggregator in LAYER_AGGREGATORS),
    ModelSpec("gin", eps=-0.25, learn_eps=True),
    ModelSpec("gin", eps=0.0, input_mlp=False),
    ModelSpec("gcn", activation="tanh"),
    ModelSpec("sage", activation="none"),
]
ACTIVATIONS = {"relu": nn.ReLU(), "tanh": nn.Tanh(), "none": nn.Identity()}

every_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)


@pytest.fixture(
    scope="module",
    params=[(size, directed) for size in (12, DENSE_UP_TO + 10) for directed in (False, True)],
    ids=["dense", "dense directed", "sparse", "sparse directed"],
)
def graph(request):
    return awkward_graph(*request.param)


def one_layer(spec, dtype=torch.float64):
    return GNN(replace(spec, depth=1, width=OUT), IN, seeded(1)).to(dtype).layers[0]


def noise(*shape, seed=2):
    return torch.randn(*shape, dtype=torch.float64, generator=seeded(seed))


def edge_index(graph, self_loops=False):
    adjacency = adjacency_lists([graph], self_loops)
    return torch.tensor([(u, v) for v, senders in enumerate(adjacency) for u in senders]).T


def torch_mlp(mlp, activation):
    first, second = (nn.Linear(*part.weight.shape[::-1]) for part in (mlp.first, mlp.second))
    return nn.Sequential(first, activation, second)


def oracle(spec, layer, graph):
    """PyG's layer as a function of h, and its parameters as a function of our own."""
    activation, index = (
        ACTIVATIONS[spec.activation],
        edge_index(graph, dict(spec.options).get("include_self")),
    )
    ours = dict(layer.named_parameters())
    before, after = nn.Identity(), activation
    match spec.layer:
        case "plain":
            conv, weights, after = pyg.SimpleConv(spec.aggregation), {}, nn.Identity()
        case "plain_gcn":
            conv, after = pyg.GCNConv(IN, IN, bias=False), nn.Identity()
            weights = {"lin.weight": torch.eye(IN, dtype=torch.float64)}
        case "sage":
            conv = pyg.SAGEConv(IN, OUT, spec.aggregation, project=spec.transform_first)
            weights = {
                "lin_l.weight": ours["w_neigh.weight"],
                "lin_l.bias": ours["w_neigh.bias"],
                "lin_r.weight": ours["w_self.weight"],
            }
            if spec.transform_first:
                weights |= {"lin.weight": ours["w_pool.weight"], "lin.bias": ours["w_pool.bias"]}
        case "gcn":
            conv = pyg.GCNConv(IN, OUT)
            weights = {"lin.weight": ours["linear.weight"], "bias": ours["bias"]}
        case "gat":
            conv = pyg.GATConv(IN, OUT)
            weights = {"lin.weight": ours["linear.weight"], "bias": ours["bias"]}
            weights["att_dst"], weights["att_src"] = ours["attention"].view(2, 1, 1, OUT)
        case "gin":
            mlp, after = torch_mlp(layer.phi, activation), nn.Identity()
            conv = pyg.GINConv(mlp, spec.eps, spec.learn_eps, aggr=spec.aggregation)
            weights = mlp_weights(layer.phi, "nn.") | (
                {"eps": ours["eps"]} if spec.learn_eps else {}
            )
            if spec.input_mlp:
                before = with_weights(torch_mlp(layer.f, activation), mlp_weights(layer.f))
    assert set(weights) == set(dict(conv.named_parameters()))
    return lambda h: after(with_weights(conv, weights)(before(h), index))


def mlp_weights(mlp, prefix=""):
    parts = {0: mlp.first, 2: mlp.second}
    return {f"{prefix}{k}.{name}": p for k in parts for name, p in parts[k].named_parameters()}


def with_weights(module, weights):
    return lambda *inputs: torch.func.functional_call(module, weights, inputs)


@every_spec
def test_outputs_and_gradients_match_pyg(spec, graph):
    layer = one_layer(spec)
    h = noise(graph.num_nodes, IN).requires_grad_()
    ours, theirs = layer(h, Edges(graph.neighbours)), oracle(spec, layer, graph)(h)
    assert_close(ours, theirs)
    upstream, sources = noise(*ours.shape, seed=3), [h, *layer.parameters()]
    gradients = [torch.autograd.grad(output, sources, upstream) for output in (ours, theirs)]
    assert_close(*gradients)
    assert all(gradient.any() for gradient in gradients[0])


@every_spec
def test_float32_and_inference_agree_with_float64_training(spec, graph):
    h, edges = noise(graph.num_nodes, IN), Edges(graph.neighbours)
    expected = one_layer(spec)(h, edges)
    assert_close(one_layer(spec, torch.float32)(h.float(), edges), expected.float())
    with torch.no_grad():
        assert_close(one_layer(spec)(h, edges), expected)


@every_spec
def test_each_inbox_aggregates_to_what_was_gathered(spec, graph):
    trace = one_layer(spec).trace(noise(graph.num_nodes, IN), Edges(graph.neighbours))
    # GAT's mean is in its weights.
    how = "sum" if spec.layer == "gat" else spec.aggregation
    combine = {"sum": torch.sum, "mean": torch.mean, "max": torch.amax, "min": torch.amin}.get(
        how, lambda messages, dim: torch.threshold(messages.std(dim, correction=0), 1e-5**0.5, 0)
    )
    inboxes = [trace.inbox(node) for node in range(graph.num_nodes)]
    assert [i.senders.tolist() for i in inboxes] == adjacency_lists([graph], spec.rule.self_loops)
    combined = [(combine if len(i.senders) else torch.sum)(i.messages, dim=0) for i in inboxes]
    assert_close(torch.stack(combined), trace.aggregations[0].output)


def evaluate(parts):
    """A step's expression for one node, worked out as a reader of the page would."""
    functions = {"ReLU": torch.relu, "tanh": torch.tanh, "sigmoid": torch.sigmoid}
    if isinstance(parts[0], str):
        return functions.get(parts[0], lambda value: value)(evaluate(parts[1:]))
    value, *rest = parts
    for symbol, operand in zip(rest[::2], rest[1::2], strict=True):
        times = torch.matmul if value.ndim == 2 else torch.mul
        operators = {"·": times, "⊙": torch.mul, "+": torch.add, "−": torch.sub, "/": torch.div}
        value = operators[symbol](value, operand)
    return value


def check_steps(trace):
    known = {id(trace.input)}
    for step in trace.steps:
        assert {id(each) for each in step.inputs} <= known
        known.add(id(step.output))
        for node in range(len(trace.input)) if isinstance(step, Step) else ():
            assert_close(evaluate(step.at(node)), step.output[node])
    assert trace.steps[-1].output is trace.output


@pytest.mark.parametrize("spec", [*SPECS, ModelSpec("gin", batch_norm=True)], ids=lambda s: s.name)
@pytest.mark.parametrize("size", [2, OUT, 12])  # a square matrix must not pass for the nodes' rows
def test_the_steps_lead_from_the_input_to_the_output(spec, size):
    edges, h, layer = Edges(random_graph(0, size).neighbours), noise(size, IN), one_layer(spec)
    layer(3 * noise(12, IN), Edges(random_graph(1, 12).neighbours))  # gives batch norm statistics
    trace = layer.eval().trace(h, edges)
    check_steps(trace)
    assert_close(trace.output, layer(h, edges))
    marked = {m[2] or m[1] for m in re.finditer(r"\[([^]|]+)\|?([^]]*)]", trace.formula)}
    terms = {step.term for step in trace.steps if not isinstance(step, Aggregation)}
    assert marked == terms | {"messages", "aggregate"}


def test_plain_torch_arithmetic_is_recorded():
    class Gated(Layer):
        refinement = None

        def forward(self, h, edges):
            gate = torch.sigmoid(aggregate(h, edges, "max") - h)
            return (1 - gate) * aggregate(h, edges, aggregator="mean") / 2

    layer = Gated(ModelSpec("plain"), 0, IN, seeded(0))
    trace = layer.trace(noise(6, IN), Edges(random_graph(0, 6).neighbours))
    check_steps(trace)
    names = [step.term if isinstance(step, Step) else step.aggregator for step in trace.steps]
    assert names == ["max", "−", "sigmoid", "−", "mean", "·", "/"]


def test_users_who_trace_at_once_each_get_their_own_working():
    def steps(layer):
        return [len(t.steps) for t in gnn.embed(nx.path_graph(9), ModelSpec(layer, 6)).traces]

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(steps, [*LAYERS] * 8)) == [*map(steps, LAYERS)] * 8


def test_each_message_knows_its_edge_and_added_loops_are_marked():
    graphs = [awkward_graph(8, directed=True), gnn.Graph(), awkward_graph(9, directed=False)]
    edges = Batch.of(graphs, Encoding.of(graphs)).edges
    drawn = np.vstack([graphs[0].edges, graphs[2].edges + 8]).tolist()
    looped = edges.weighted(edges.ids + 2.0).with_loops
    assert set(looped.ids.tolist()) == {-1, *range(len(drawn))}
    for u, v, edge, weight in zip(
        looped.senders, looped.receivers, looped.ids, looped.weights, strict=True
    ):
        if edge < 0:
            assert u == v and [u, v] not in drawn and weight == 1
        else:
            assert drawn[edge] in [[u, v], [v, u]][: 1 + (u >= 8)] and weight == edge + 2
    assert looped.neighbours.has_loop.all() and not looped.neighbours.has_repeats


def test_a_max_of_exactly_zero_passes_on_its_whole_gradient():
    h = torch.tensor([[0.0], [-1.0]], requires_grad=True)
    pool(h, torch.tensor([0, 0]), 2, "max").sum().backward()
    assert h.grad.flatten().tolist() == [1, 0]


@pytest.mark.parametrize("how", ["min", "std"])
def test_ties_tiny_spreads_and_empty_groups_match_pyg(how):
    bags = [[2, 2, 2], [], [-7], [1, 1.006], [1, 1.007], [3, 3, 5], []]
    groups = torch.tensor([group for group, bag in enumerate(bags) for _ in bag])
    h = torch.tensor([[x] for bag in bags for x in bag], dtype=torch.float64, requires_grad=True)
    theirs = pyg.resolver.aggregation_resolver(how)(h, groups, dim_size=len(bags))
    ours = pool(h, groups, len(bags), how)
    assert_close(ours, theirs)
    assert_close(*(torch.autograd.grad(output.sum(), h) for output in (ours, theirs)))


def test_rounding_gives_equal_values_no_std():
    groups = torch.arange(1, 30).repeat_interleave(torch.arange(1, 30))
    assert not pool(torch.full((len(groups), 1), 1e6 / 3), groups, 30, "std").any()


def test_attention_survives_huge_scores():
    graph = awkward_graph(12, directed=False)
    layer, h = one_layer(ModelSpec("gat")), 1e6 * noise(12, IN)
    assert_close(layer(h, Edges(graph.neighbours)), oracle(ModelSpec("gat"), layer, graph)(h))


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("size", [0, 1, 3, DENSE_UP_TO + 1])
def test_graphs_without_edges_embed(layer, size):
    embeddings = gnn.embed(nx.empty_graph(size), ModelSpec(layer)).embeddings
    assert [len(h) for h in embeddings] == [size] * 3
    assert np.isfinite(embeddings[-1]).all()


@pytest.mark.parametrize("layer", LAYERS)
def test_graphs_side_by_side_exchange_no_messages(layer):
    a, b = awkward_graph(8, directed=True), awkward_graph(9, directed=False)
    apart = [gnn.embed(graph, ModelSpec(layer)).embeddings[-1] for graph in (a, b)]
    together = gnn.embed([a, b], ModelSpec(layer)).embeddings[-1]
    np.testing.assert_allclose(together, np.vstack(apart), atol=1e-12)


@pytest.mark.parametrize("layer", ["sage", "gcn", "gat", "gin"])
def test_a_seed_gives_the_same_weights_in_every_thread(layer):
    def weights(seed):
        network = GNN(ModelSpec(layer, depth=4, transform_first=True), IN, seeded(seed))
        return tuple(nn.utils.parameters_to_vector(network.parameters()).tolist())

    global_state = torch.get_rng_state()
    alone = [weights(seed) for seed in range(3)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(weights, [0, 1, 2] * 10)) == alone * 10
    assert len(set(alone)) == 3
    assert torch.equal(torch.get_rng_state(), global_state)


def test_a_deeper_network_starts_as_the_shallower_one_does():
    shallow, deep = (gnn.embed(random_graph(0, 9), ModelSpec("gin", depth), 5) for depth in (2, 4))
    np.testing.assert_array_equal(shallow.embeddings[2], deep.embeddings[2])


def test_a_numpy_integer_is_a_seed():
    a, b = (gnn.embed(nx.path_graph(3), ModelSpec(), seed) for seed in (7, np.int64(7)))
    np.testing.assert_array_equal(a.embeddings[-1], b.embeddings[-1])


@pytest.mark.parametrize(("graphs", "seed"), [([], 0), ("a-b", 0), (nx.path_graph(2), 0.5)])
def test_embed_refuses_bad_input(graphs, seed):
    with pytest.raises(gnn.InputError):
        gnn.embed(graphs, ModelSpec(), seed)


@pytest.mark.parametrize(
    "fields",
    [
        {"layer": "lstm"},
        {"layer": "gat", "heads": 0},
        {"layer": "gat", "heads": 1.5},
        {"depth": -1},
        {"depth": 1.5},
        {"width": 0},
        {"activation": "gelu"},
        {"layer": "sage", "aggregator": "median"},
        {"layer": "gat", "aggregator": "std"},
        {"layer": "gcn", "aggregator": "max"},
        {"layer": "gin", "eps": float("nan")},
        {"layer": "gin", "eps": "half"},
        {"layer": "gin", "learn_eps": "yes"},
        {"layer": "gin", "epsilon": 1},
        {"batch_norm": True},
    ],
    ids=str,
)
def test_a_bad_spec_is_refused(fields):
    with pytest.raises(gnn.InputError):
        ModelSpec(**fields)
