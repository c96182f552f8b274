"""What a session holds stops growing, and none of it outlasts the session."""

import gc
import sys
import weakref
from types import FunctionType, ModuleType

import networkx as nx
import pytest
from streamlit.runtime.state.common import TESTING_KEY
from streamlit.testing.v1 import AppTest

from gnn_core import Graph
from gnn_core.learning.history import History
from tests.app.tab import Tab
from ui.server import sessions
from ui.server.departures import Departures
from ui.work import state, work


def held_by(app):
    """The bytes that a session's state leads to, without going into code."""
    held = app.session_state["sketch"].session._context.session_state._state
    waiting, total = [held], 0
    seen = {id(held._old_state.get(TESTING_KEY))}  # AppTest's own notes on every widget
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, type | ModuleType | sessions.Session):
            continue
        seen.add(id(thing))
        total += sys.getsizeof(thing)
        is_code = isinstance(thing, FunctionType)
        waiting += (thing.__closure__ or ()) if is_code else gc.get_referents(thing)
    return total


def test_a_session_stops_growing_with_edits_and_changes_of_page(monkeypatch):
    monkeypatch.setattr(sessions, "GRACE_RUNS", 2)
    monkeypatch.setattr(work, "MAX_UNDO_STEPS", 2)
    tab = Tab(on_examples=True)

    def held_after(rounds):
        for _ in range(rounds):
            for size, page in enumerate(("trees", "wl", "embeddings"), 6):
                tab.show(page, graph=Graph.from_networkx(nx.path_graph(size)))
        return held_by(tab.app)

    settled = held_after(7)
    assert held_after(4) - settled < 4000  # one widget takes about 1,500


def test_large_views_are_sent_and_not_kept():
    def page():
        from ui.widgets.browser import end_run, show

        show("film", "frame " * 200_000)
        end_run("end")

    app = AppTest.from_function(page).run()
    assert not app.exception and held_by(app) < 200_000


@pytest.mark.parametrize(("runs", "heard"), [(sessions.GRACE_RUNS, 1), (40, 0)])
def test_a_late_click_on_a_button_that_has_gone_counts_for_a_while(runs, heard):
    def page():
        import streamlit as st

        from ui.widgets.browser import end_run

        if "clicks" not in st.session_state:
            st.session_state["clicks"] = clicks = []
            st.button("Once", on_click=clicks.append, args=("click",))
        end_run("end")

    app = AppTest.from_function(page).run()
    click = app.button[0].click().root.get_widget_states()
    for _ in range(runs):
        app._run()
    app._run(click)
    assert len(app.session_state["clicks"]) == heard


def test_an_uploaded_file_goes_with_its_uploader():
    def page():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx
        from streamlit.runtime.uploaded_file_manager import UploadedFileRec

        from ui.widgets.browser import end_run

        context = get_script_run_ctx()
        files = st.session_state.setdefault("files", context.uploaded_file_mgr)
        if st.toggle("Open", value=True):
            st.file_uploader("A graph")
            files.add_file(context.session_id, UploadedFileRec("id", "a.csv", "text/csv", b"a,b"))
        end_run("end")
        st.text(len(files.get_files(context.session_id, ["id"])))

    app = AppTest.from_function(page).run().run()
    assert app.text[0].value == "1"
    assert app.toggle[0].set_value(False).run().run().text[0].value == "0"


def test_a_user_who_has_left_is_let_go_in_two_steps():
    departures, (present, absent) = Departures(), (state.Sketch() for _ in range(2))
    for name, sketch in {"present": present, "absent": absent}.items():
        sketch.session.id = name
        departures.welcome(sketch)
        sketch.work.commit(graph=Graph(("mine",)))
        sketch.cache.remember("run", 0, lambda: "result")

    closed = []
    departures.sweep("present".__eq__, closed.append, grace_seconds=3600)
    assert (absent.cache.recall("run", 0), absent.graph.names, closed) == (None, ("mine",), [])
    departures.sweep("present".__eq__, closed.append, grace_seconds=0)
    assert closed == ["absent"]
    assert (present.cache.recall("run", 0), present.graph.names) == ("result", ("mine",))


def test_nothing_of_a_user_is_left_in_a_closed_session_that_something_still_holds():
    tab = Tab(on_examples=True).show("trees", graph=Graph(("mine",))).press("Table")
    pinned = tab.sketch.session._context
    theirs = [weakref.ref(tab.sketch), weakref.ref(tab.sketch.graph)]
    departures = Departures()
    departures.welcome(tab.sketch)
    departures.sweep(lambda id: False, lambda id: None, grace_seconds=0)
    gc.collect()
    assert pinned and [each() for each in theirs] == [None, None]


def test_edits_leave_no_earlier_training_run_behind():
    tab = Tab().go("training")
    before = count_histories()
    for size in range(6, 16):
        tab.sketch.edit("graph", Graph.from_networkx(nx.path_graph(size)))
        tab.run()
    assert count_histories() <= before + 1


def count_histories():
    gc.collect()
    return sum(type(thing) is History for thing in gc.get_objects())
