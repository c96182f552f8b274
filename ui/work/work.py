"""One piece of open work: a scene, where it came from, and its undo history."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from gnn_core.experiment import Experiment, TrainedRun
from gnn_core.figures.palette import Palette
from gnn_core.graph import Graph
from gnn_core.learning.model import Model
from ui.contents import example_for
from ui.work.cache import Cache, Same
from ui.work.scene import Scene

MAX_UNDO_STEPS = 100
MAX_UNDO_SIZE = 1_500_000  # nodes, edges, table cells and weights, over all the steps

# "answer" is the user's own attempt at an exercise, and the only work that counts as progress.
Origin = Literal["new", "opened", "step", "answer"]
Change = dict[str, Any]  # fields of the document, paths of its settings, and perhaps the view


@dataclass(eq=False)
class Work:
    scene: Scene
    origin: Origin = "new"
    lesson: str | None = None  # the course step or exercise that it belongs to
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    changed: bool = False  # since it was started or opened; only then is it worth keeping
    handmade: bool = False  # since its graph was last loaded
    on_examples: bool = False  # each page brings its own graph, until an edit or a run
    taking_along: bool = False  # even so, the next page is to have this one
    past: list[Change] = field(default_factory=list)
    future: list[Change] = field(default_factory=list)
    cache: Cache = field(default_factory=Cache)  # its trained model, and its packed copy

    @property
    def model(self) -> Model | None:
        """The trained network, at the epoch on show."""
        if (run := self.scene.document.run) is None:
            return None
        epoch = run.record.nearest(self.scene.view.epoch)
        key = Same(run.record.weights.get(epoch))
        return self.cache.remember("model", key, lambda: run.record.model_at(epoch))

    @property
    def saved(self) -> Experiment:
        return self.saved_with({})

    def saved_with(self, choices: Mapping[str, Any]) -> Experiment:
        return self.scene.changed({**choices, "colours": self.palette.notes}).saved(
            self.model, self.lesson
        )

    @cached_property
    def palette(self) -> Palette:
        """The colours that it has shown, so that a class keeps its own."""
        notes = self.scene.view.colours
        return Palette(notes.groups, notes.labels)

    def choose(self, changes: Mapping[str, Any]) -> None:
        """Change choices of the view or of the document. Neither is a step for Undo."""
        before, self.scene = self.scene, self.scene.changed(changes)
        # An exercise may be answered by a depth or a selection.
        answering = self.origin == "answer" and bool(changes.keys() - {"page", "projector"})
        self.changed |= answering or self.scene.document is not before.document
        if "page" in changes and self.taking_along:
            self.taking_along = False
        elif "page" in changes and self.on_examples:
            self.palette = Palette()
            view, example = self.scene.view, example_for(self.scene.view.page)
            document = replace(self.scene.document, graph=example.graph, other=example.other)
            self.scene = Scene(document, view)

    def commit(self, **changes: Any) -> None:
        """Change the document in one step that can be undone."""
        self.past.append(self._swap(changes))
        self.future.clear()
        while len(self.past) > MAX_UNDO_STEPS or (
            len(self.past) > 1 and sum(map(_size, self.past)) > MAX_UNDO_SIZE
        ):
            del self.past[0]

    def keep_run(self, run: TrainedRun, is_new: bool) -> None:
        """Each frame of training updates the run. Only starting one is a step to undo."""
        if is_new:
            self.commit(run=run)
        else:
            self._swap({"run": run})

    def undo(self) -> None:
        if self.past:
            self.future.append(self._swap(self.past.pop()))

    def redo(self) -> None:
        if self.future:
            self.past.append(self._swap(self.future.pop()))

    def _swap(self, changes: Change) -> Change:
        before = self.scene
        paths = {name: value for name, value in changes.items() if "." in name}
        fields = {name: changes[name] for name in changes.keys() - paths - {"view"}}
        scene = Scene(replace(before.document, **fields), changes.get("view", before.view))
        # The epoch on show was the other run's.
        self.scene = scene.changed(paths | ({"epoch": None} if "run" in fields else {}))
        self.changed, self.handmade, self.on_examples = True, True, False
        return (
            {name: getattr(before.document, name) for name in fields}
            | {path: before.at(path) for path in paths}
            | ({"view": before.view} if "view" in changes else {})
        )


def _size(change: Change) -> int:
    graphs = [value for value in change.values() if isinstance(value, Graph)]
    runs = [change["run"].record] if change.get("run") else []
    return sum(each.num_values for each in (*graphs, *change.get("collection", ()), *runs))
