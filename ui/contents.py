"""The pages, in teaching order, and the example that each opens on."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from gnn_core.experiment import Experiment
from gnn_core.graph import FeatureSource
from gnn_core.graph.examples import example, example_pair, side_by_side, sketch
from gnn_core.graph.layout import laid_out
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
        "experiments": "Experiments",
    },
}
PAGES = {name: title for section in SECTIONS.values() for name, title in section.items()}


def _karate(features: FeatureSource) -> Experiment:
    return Experiment(replace(example("karate"), features=features))


def _stars() -> Experiment:
    """Only a sum tells the two centres apart, or the two graphs."""
    shared = sketch("1-2 1-3 1-5 1-6 4-5 4-6 4-7 4-8", "Shared leaves", ".rb.rbrb")
    return Experiment(side_by_side(example_pair("proportions")), laid_out(shared))


# Until the user has a graph of their own. Any other page has the five nodes.
_EXAMPLES: dict[str, Callable[[], Experiment]] = {
    "embeddings": lambda: _karate("constant"),
    "aggregators": _stars,
    "heads": lambda: _karate("identity"),
    "splits": lambda: _karate("identity"),
    "training": lambda: _karate("identity"),
    "compare": lambda: _karate("constant"),
    "experiments": lambda: Experiment(example("barbell")),
}


@cache
def example_for(page: str) -> Experiment:
    """Only its two graphs count."""
    return _EXAMPLES.get(page, Experiment)()


def page_file(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"
