"""Layers as a student might write them: the working must stay true, and mistakes be named."""

import re
import sys
from types import SimpleNamespace

import networkx as nx
import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

import gnn_core as gnn
from gnn_core import ModelSpec
from gnn_core.graph import as_graph
from gnn_core.nn import layers
from gnn_core.nn.aggregators import aggregate
from gnn_core.nn.blocks import seeded
from gnn_core.nn.edges import Edges
from gnn_core.nn.gnn import Run
from gnn_core.nn.layers.base import Layer, Option
from gnn_core.nn.layers.gin import GIN
from gnn_core.nn.trace import Step
from ui.views.arithmetic import arithmetic

# As many nodes as messages and as numbers in a vector, so that no shape gives the rows away.
GRAPH = as_graph(nx.cycle_graph(4, nx.DiGraph))
EDGES = Edges(GRAPH.neighbours)
H = torch.randn(4, 4, dtype=torch.float64, generator=seeded(0))


def traced(function, **attributes):
    members = {"forward": lambda self, h, edges: function(h), "refinement": None, **attributes}
    layer, h = type("Own", (Layer,), members)(ModelSpec("plain"), 0, 4, seeded(0)), H.clone()
    trace = layer.trace(h, EDGES)
    assert torch.equal(trace.input, H) and torch.equal(trace.output, function(H.clone()))
    assert trace.steps[-1].output is trace.output
    return trace


def total(h):
    return aggregate(h, EDGES, "sum")


def terms(trace):
    return [step.term if isinstance(step, Step) else step.aggregator for step in trace.steps]


def shown(trace):
    run = Run(None, None, trace.input, EDGES, [trace])
    return re.sub("<[^>]*>", "", arithmetic(run, GRAPH, 0, 1))


def adds_to_an_alias(h):
    out = alias = total(h)
    alias += 0.1 * h
    return functional.relu(out, inplace=True)


def overwrites_what_it_sent(h):
    h *= 2
    out = total(h)
    h -= 1
    return out.mul_(h)


def starts_from_zeros(h):
    out = torch.zeros(4, 4, dtype=h.dtype)
    out += total(h)
    return out.relu_()


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize(
    ("in_place", "plain"),
    [
        (adds_to_an_alias, lambda h: torch.relu(total(h) + 0.1 * h)),
        (overwrites_what_it_sent, lambda h: total(z := h * 2) * (z - 1)),
        (starts_from_zeros, lambda h: torch.relu(torch.zeros(4, 4, dtype=h.dtype) + total(h))),
    ],
)
def test_arithmetic_in_place_has_the_same_working(in_place, plain, mode):
    with mode():
        assert shown(traced(in_place)) == shown(traced(plain))


def test_only_steps_before_the_sending_make_the_messages():
    trace = traced(overwrites_what_it_sent)
    double, aggregation, *later = trace.steps
    assert trace.sent_in(double) is aggregation
    assert [trace.sent_in(step) for step in later] == [None, None]


def test_a_write_through_a_view_reaches_the_messages():
    def forward(h):
        z = h + 1
        z[:, :2].mul_(3)
        return total(z)

    trace = traced(forward)
    assert terms(trace) == ["+", "getitem", "·", "in place", "sum"]
    assert_close(trace.steps[0].output, H + 1)
    assert all(trace.sent_in(step) is trace.steps[-1] for step in trace.steps[:-1])


def clears_a_column(h):
    out = total(h)
    out[:, 0] = 0
    return out


@pytest.mark.parametrize(
    ("forward", "expected"),
    [
        (lambda h: functional.normalize(total(h), dim=1), "sum normalize"),
        (lambda h: total(h).clamp(max=4) * 10, "sum clamp ·"),
        (lambda h: h / h.norm(dim=1).unsqueeze(1), "norm unsqueeze /"),
        (lambda h: torch.stack([h, total(h)], dim=1).amax(1), "sum stack amax"),
        (lambda h: torch.where(h > 0, h, total(h)), "gt sum where"),
        (lambda h: torch.mul(*h.chunk(2, dim=1)), "chunk chunk ·"),
        (lambda h: torch.add(h, total(h), alpha=2), "sum add"),
        (lambda h: h.view(4, 2, 2, 1).flatten(1), "view flatten"),
        (lambda h: total(h.to(h.dtype)), "sum"),
        (clears_a_column, "sum setitem"),
        (lambda h: EDGES.total(2 * EDGES.at_senders(h)), "result"),
        (lambda h: (H @ h.T).T, "result"),
    ],
)
def test_every_operation_on_the_nodes_vectors_is_a_step(forward, expected):
    trace = traced(forward)
    assert terms(trace) == expected.split()
    assert expected.split()[-1].capitalize().replace("·", "Scale") in shown(trace)


def test_a_step_shows_its_settings_and_the_whole_of_its_weights():
    assert "max=4" in shown(traced(lambda h: h.clamp(max=4)))
    assert_close(traced(lambda h: h @ H).steps[0].at(0)[1:], [H[0], H])


def test_a_docstring_keeps_its_brackets():
    written = "W [x ‖ mean ‖ α max] + b[0] / |N| + [[y|z]]"
    assert re.sub("[ /]", "", written) in shown(traced(total, __doc__=f"h_v' = {written}"))


def test_a_marked_formula_can_have_brackets_too():
    assert "=W[x]Messages" in shown(traced(total, formula=r"[W \[x\]|aggregate]"))


@pytest.fixture
def register(monkeypatch):
    def add(kind):
        monkeypatch.setitem(sys.modules, f"{layers.__name__}.own", SimpleNamespace(Own=kind))
        monkeypatch.setitem(layers.LAYERS, "own", "Own")
        layers._imported.cache_clear()

    yield add
    layers._imported.cache_clear()


def test_a_second_option_of_the_same_name_is_refused_at_once(register):
    register(type("Own", (Layer,), {"options": {"eps": Option(0.1)}}))
    with pytest.raises(TypeError, match="GIN and Own both have an option called 'eps'"):
        ModelSpec("gcn")


def test_a_layer_may_inherit_its_options(register):
    register(type("Own", (GIN,), {}))
    assert ModelSpec("own", eps=2).eps == 2


def test_a_misspelt_keyword_is_told_the_right_ones():
    with pytest.raises(gnn.InputError, match=r"no 'dept'.* depth, .* eps"):
        ModelSpec("gin", dept=1)
