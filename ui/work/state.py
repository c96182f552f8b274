"""One user's session: their desk, and what is going on in their tab. None of it is shared."""

import os
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from gnn_core.cli import OPEN_VARIABLE
from gnn_core.errors import InputError
from gnn_core.experiment import Experiment, Slot
from gnn_core.graph import Graph
from gnn_core.graph.layout import laid_out
from gnn_core.settings import Settings
from ui.server.departures import DEPARTURES
from ui.server.process import first_experiment
from ui.server.sessions import Session
from ui.work.cache import Cache, Same
from ui.work.desk import Desk
from ui.work.device import Device
from ui.work.scene import Scene
from ui.work.view import View
from ui.work.work import Work


class Playing(NamedTuple):
    """An animation that is running."""

    what: object
    pause_ms: int  # between frames
    advance: Callable[[], object]


class Pasted(NamedTuple):
    """What is in a SMILES box, and why it could not be read."""

    text: str = ""
    refusal: str = ""


@dataclass
class Control:
    """What `synced` knows of one widget."""

    version: int = 0
    shown: dict[str, Any] = field(default_factory=dict)  # the value in each recent version
    on_change: Callable[[Any], object] | None = None


@dataclass
class Screen:
    """What one page of one piece of work has going on. It starts afresh when either changes."""

    playing: Playing | None = None
    just_opened: bool = True  # until a page that starts by itself has done so
    train_at_once: bool = False  # without waiting for a press on Train
    dialog: tuple[str, Slot] | None = None
    drafts: dict[Slot, Any] = field(default_factory=dict)  # edges as they were typed
    pasted: dict[Slot, Pasted] = field(default_factory=dict)  # where a SMILES box is open
    on_offer: dict[int, Graph] = field(default_factory=dict)  # graphs that have thumbnails
    controls_seen: dict[str, str] = field(default_factory=dict)  # with their labels
    folded_out: bool = False  # inside "More" or a dialog, every control is shown


@dataclass
class Connection:
    """Where the exchange with the browser stands."""

    session: str = field(default_factory=lambda: secrets.token_hex(4))
    greeted: bool = False  # whether the browser has handed over what it kept
    acknowledged: int = 0  # the number of the last event that was applied
    answered: int = 0  # the number of the last message that was read
    link: dict[str, str] | None = None  # the query that the session began with
    device: Device = field(default_factory=Device)
    sent_on: tuple[str, str] | None = None  # from one page to another, as yet unconfirmed
    stamps: list[str] = field(default_factory=list)  # of the views sent in this run


class Sketch:
    def __init__(self) -> None:
        # Community Cloud starts a user's next run before the last has stopped.
        self.lock = threading.RLock()
        self.session = Session()
        self.desk = Desk(Scene.of(first_experiment()), not os.environ.get(OPEN_VARIABLE))
        self.connection, self.screen, self.cache = Connection(), Screen(), Cache()
        self.controls: dict[str, Control] = {}
        self.problem = ""  # why the last action was refused
        self.notice = ""  # what it did that was not asked for
        self.said = "", ""  # those two, as the last run showed them
        self.heading_for = ""  # a page to switch to
        self.offered_progress: tuple[str, ...] = ()  # solved exercises that a file brought along

    @property
    def work(self) -> Work:
        return self.desk.current

    @property
    def scene(self) -> Scene:
        return self.work.scene

    @property
    def document(self) -> Experiment:
        return self.scene.document

    @property
    def view(self) -> View:
        return self.scene.view

    @property
    def graph(self) -> Graph:
        return self.document.graph

    @property
    def settings(self) -> Settings:
        return self.document.settings

    def graph_in(self, slot: Slot) -> Graph:
        """With any positions that a large graph got by being looked at."""
        graph = getattr(self.document, slot)
        return self.cache.recall(f"drawn {slot}", Same(graph)) or graph

    def keep_positions(self, slot: Slot, drawn: Graph) -> None:
        """They join the document with the next edit, and not by looking."""
        self.cache.forget(name := f"drawn {slot}")
        self.cache.remember(name, Same(getattr(self.document, slot)), lambda: drawn, lasting=True)

    def centre(self, slot: Slot) -> int:
        """The node to show the neighbourhood of, where the whole graph is too large."""
        return self.scene.selection[0] if slot == "graph" else 0

    def offers(self, control: str, label: str) -> bool:
        """Whether a control is to be shown: a projector view keeps only the chosen ones."""
        if self.screen.folded_out:
            return True
        self.screen.controls_seen[control] = label
        return self.view.projector is None or control in self.view.projector

    @contextmanager
    def unfolded(self) -> Iterator[None]:
        screen = self.screen
        screen.folded_out = True
        try:
            yield
        finally:
            screen.folded_out = False

    def choose(self, changes: Mapping[str, Any]) -> None:
        self.work.choose(changes)

    def select(self, name: str) -> None:
        self.graph.index(name)
        earlier = [self.graph.names[index] for index in self.scene.selection]
        selected = name, *[other for other in earlier if other != name][:1]
        self.choose({"selected": selected, "trees.opened": (0,)})

    def edit(self, slot: Slot, graph: Graph) -> None:
        names = getattr(self.document, slot).names
        if names and graph.indices.keys().isdisjoint(names):  # Clear, or typing another graph
            self.desk.keep_drawing()
        self.work.commit(**{slot: laid_out(graph)})
        self.work.handmade = graph.num_nodes > 0

    def load(self, collection: tuple[Graph, ...] | None = None, **graphs: Graph) -> None:
        """Put new graphs in place of the old, in one step, and let go of what was about those."""
        changes: dict[str, Any] = {slot: laid_out(graph) for slot, graph in graphs.items()}
        if collection is not None:
            changes["collection"] = collection
            changes |= dict.fromkeys(("task.dataset", "task.features", "task.derived"))
        if graphs:
            self.desk.keep_drawing()
        self.work.commit(**changes)
        if "graph" in graphs:
            self.work.handmade = False
            self.choose({"selected": (), "trees.opened": (0,)})

    @contextmanager
    def switching(self) -> Iterator[Desk]:
        """For whatever changes which work is open. The tab then goes to that work's page."""
        yield self.desk
        self.start_afresh()
        self.cache, self.offered_progress = Cache(), ()
        self.heading_for = self.view.page

    def open(self, saved: Experiment) -> None:
        with self.switching() as desk:
            desk.open_saved(saved)
        self.offered_progress = saved.solved

    def leave_page(self, for_page: str) -> None:
        self.choose({"page": for_page})
        self.start_afresh()

    def start_afresh(self) -> None:
        self.screen = Screen()
        for control in self.controls.values():
            control.on_change = None  # each holds on to all that its page computed
        self.forget_results()

    def forget_results(self) -> None:
        """Drop what can quickly be worked out again."""
        with self.lock:
            self.cache.keep_only_lasting()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Bad input becomes a message on the page, and the work stays as it was."""
        try:
            with self.lock:
                yield
        except InputError as error:
            self.problem = str(error)


def current_sketch() -> Sketch:
    if "sketch" not in st.session_state:
        st.session_state["sketch"] = sketch = Sketch()
        DEPARTURES.welcome(sketch)
    return st.session_state["sketch"]
