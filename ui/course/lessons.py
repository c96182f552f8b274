"""A lesson is a Markdown file: a prepared scene in TOML at the top, and then its text."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gnn_core.experiment import Experiment
from gnn_core.graph import Graph, examples
from gnn_core.graph.edits import move
from gnn_core.graph.layout import laid_out
from ui.course.facts import Facts
from ui.work.scene import Scene


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: str
    page: str
    template: str  # Markdown, with {facts} to fill in
    setup: dict[str, Any]
    hint: str = ""  # only an exercise has one

    @property
    def controls(self) -> tuple[str, ...]:
        """What a projector view of this lesson offers."""
        return tuple(self.setup.get("controls", ()))

    @property
    def teaches(self) -> str:
        """A line for its tile."""
        return str(self.setup.get("teaches", ""))

    @property
    def picture(self) -> str:
        """Which of the faces its tile has."""
        return str(self.setup.get("picture", "groups"))

    def scene(self) -> Scene:
        graphs: dict[str, Any] = {
            slot: _graph(self.setup[slot]) for slot in ("graph", "other") if slot in self.setup
        }
        if "pair" in self.setup:
            graphs = dict(
                zip(("graph", "other"), examples.example_pair(self.setup["pair"]), strict=True)
            )
        return Scene(Experiment(**graphs)).changed(
            {"page": self.page, **dict(_by_path(self.setup.get("settings", {})))}
        )

    def text(self) -> str:
        return self.template.format_map(Facts(self.scene()))


def _by_path(settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads `task.split = …` as a table inside a table."""
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{inner}", each) for inner, each in value.items())
        else:
            yield name, value


def _graph(setup: dict[str, Any]) -> Graph:
    """From `example`, `both` (a pair, as one graph), `grid` or `edges`; features are optional."""
    if "example" in setup:
        graph = examples.example(setup["example"])
    elif "both" in setup:
        graph = examples.side_by_side(examples.example_pair(setup["both"]))
    elif "grid" in setup:
        graph = examples.grid(setup["grid"])
    else:
        graph = examples.sketch(setup["edges"], colours=setup.get("colours", ""))
    if "positions" in setup:
        graph = move(graph, dict(zip(graph.names, setup["positions"], strict=True)))
    if "x" in setup:
        graph = replace(graph, columns={"x": setup["x"]}).with_feature_columns("x")
    return laid_out(replace(graph, features=setup.get("features", graph.features)))


def read_lessons(folder: Path) -> dict[str, Lesson]:
    """In the order of their files, which are named like 03-trees.md."""
    lessons = {}
    for path in sorted(folder.glob("*.md")):
        _, head, body = path.read_text("utf-8").split("+++", 2)
        setup, name = tomllib.loads(head), path.stem.partition("-")[2]
        text, _, hint = body.partition("\nHint:")
        lessons[name] = Lesson(
            name, setup["title"], setup["page"], text.strip(), setup, hint.strip()
        )
    return lessons
