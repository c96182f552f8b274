"""The pages, in teaching order, and the example that each opens on."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from gnn_core.graph import Graph
from gnn_core.graph.examples import example, example_pair, side_by_side
from ui import ROOT

# Each address equals its file's name, which is all that a cold server knows of a deep link.
SECTIONS = {
    "": {"home": "Home", "course": "Course"},
    "1. Message passing": {
        "trees": "Computation trees",
        "embeddings": "Embeddings",
        "aggregators": "Aggregators",
    },
    "2. Expressive power": {
        "wl": "The WL test",
        "gin": "GIN",
        "verdicts": "Verdicts",
        "finder": "Counterexample finder",
    },
    "3. Learning": {
        "heads": "Prediction heads",
        "pooling": "Pooling",
        "splits": "Splits",
        "training": "Training",
        "compare": "Compare networks",
    },
}
PAGES = {name: title for section in SECTIONS.values() for name, title in section.items()}

# Until the user has a graph of their own. Any other page has the five nodes.
_EXAMPLES: dict[str, Callable[[], Graph]] = {
    **dict.fromkeys(("embeddings", "compare"), lambda: example("karate")),
    "aggregators": lambda: side_by_side(example_pair("proportions")),
    **dict.fromkeys(
        ("heads", "splits", "training"),
        lambda: replace(example("karate"), features="identity"),
    ),
}


@cache
def example_for(page: str) -> Graph:
    return _EXAMPLES[page]() if page in _EXAMPLES else example("five")


def page_file(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"
