"""What keeps one user from taking the server from the others."""

import threading
from dataclasses import replace

import networkx as nx
import pytest

from gnn_core import Graph, InputError, ModelSpec
from ui.server.limits import check_effort
from ui.server.turns import Turns
from ui.work import state, work


def test_a_long_run_does_not_hold_up_the_queue_and_slows_animations():
    turns, served = Turns(), threading.Event()

    def other_user():
        with turns.take():
            served.set()

    assert turns.pause_ms(60) == 60
    with turns.take():
        threading.Thread(target=other_user).start()
        assert served.wait(30)
    assert turns.pause_ms(60) > 300


def test_a_network_too_large_for_the_server_is_refused_by_name():
    graph = Graph.from_networkx(nx.path_graph(2500))
    check_effort([graph], ModelSpec("plain", depth=6))
    with pytest.raises(InputError, match="limit is 20,000,000"):
        check_effort([replace(graph, features="identity")], ModelSpec("plain", depth=6))


def test_undo_history_is_bounded_in_steps_and_in_size(monkeypatch):
    sketch, graph = state.Sketch(), Graph.from_networkx(nx.path_graph(10))
    for _ in range(150):
        sketch.work.commit(graph=graph)
    assert len(sketch.work.past) == work.MAX_UNDO_STEPS
    monkeypatch.setattr(work, "MAX_UNDO_SIZE", 3 * (graph.num_nodes + graph.num_edges))
    sketch.work.commit(graph=graph)
    assert len(sketch.work.past) == 3
