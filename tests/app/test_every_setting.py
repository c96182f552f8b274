"""Pages under seeded random settings and graphs: each answers, or rightly refuses."""

import json
import random
import re
from dataclasses import replace
from typing import Literal, get_args, get_origin

import networkx as nx
import pytest
from streamlit.testing.v1 import AppTest

from gnn_core import Graph
from gnn_core.expressiveness.methods import network_kinds
from gnn_core.graph import FEATURE_SOURCES, edits
from gnn_core.graph.derived import DERIVED_INPUTS
from gnn_core.graph.examples import example
from gnn_core.graph.features import PAINTS
from gnn_core.graph.typed import read_typed
from gnn_core.learning.datasets import GENERATED, NAMES
from gnn_core.learning.remedies import REMEDIES
from gnn_core.learning.sight import split_if_any
from gnn_core.nn.layers import LAYERS, all_options
from gnn_core.nn.spec import LAYER_AGGREGATORS
from gnn_core.settings import TASKS, Choices, Settings
from ui import ROOT
from ui.contents import PAGES, page_file
from ui.work.state import Sketch
from ui.work.view import View

AWKWARD_NAMES = ["<b>x</b>", "![a](b)", "</script>", "=1+1", "李雷", "constructor", "a" * 80]


def options(annotation):
    if annotation is bool:
        return [False, True]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    literals = [part for part in get_args(annotation) if get_origin(part) is Literal]
    return [option for part in literals for option in options(part)]


def every_choice(choices, prefix=""):
    for name, field in choices.model_fields.items():
        if isinstance(field.default, Choices):
            yield from every_choice(field.annotation, f"{prefix}{name}.")
        elif values := options(field.annotation):
            yield prefix + name, values


def random_value(rng, option):
    if isinstance(option.default, bool):
        return rng.random() < 0.5
    return (rng.randint if isinstance(option.default, int) else rng.uniform)(*option.limits)


def random_derived(rng):
    return {key: kind.sizes[1] for key, kind in DERIVED_INPUTS.items() if rng.random() < 0.15}


def random_choices(rng):
    paths = [*every_choice(Settings), *every_choice(View)]
    changes = {path: rng.choice(values) for path, values in paths}
    for owner in ("", "network."):
        changes |= {f"{owner}depth": rng.randint(0, 6), f"{owner}width": rng.choice([1, 2, 4, 20])}
    for path in ("task.levels", "pooling.levels", "pooling.paint_level"):
        changes[path] = rng.randint(1, 3)
    for path in ("task.dataset", "splits.dataset"):
        changes[path] = rng.choice([*list(NAMES)[: len(GENERATED)], "collection"])  # no download
    for path in ("splits.level", "splits.kind", "task.features"):
        changes[path] = rng.choice([None, changes[path]])
    opened = [rng.randint(0, 1), *(rng.randint(0, 4) for _ in range(rng.randint(0, 3)))]
    return changes | {
        "trees.opened": opened,
        "task.derived": random_derived(rng),
        "compare.remedies": rng.sample([*REMEDIES], rng.randint(0, 3)),
        "task.name": rng.choice([*TASKS]),
        "verdicts.kind": rng.choice(network_kinds()),
        "network.layer": rng.choice([*LAYERS]),
        "network.aggregators": {layer: rng.choice(LAYER_AGGREGATORS) for layer in LAYERS},
        "network.options": {
            name: random_value(rng, option)
            for name, option in all_options().items()
            if option.label
        },
    }


def random_graph(rng):
    graph = rng.choice(
        [
            Graph(),
            read_typed("a"),
            read_typed("a b c"),
            read_typed("a-a a-b"),
            example("five"),
            example("karate"),
            example("caffeine"),
            Graph.from_networkx(nx.star_graph(30)),
            Graph.from_networkx(nx.gnm_random_graph(12, 20, seed=rng.randrange(99))),
            Graph.from_edges(nx.cycle_graph(AWKWARD_NAMES).edges),
        ]
    )
    for column in ("colour", "cluster", "cluster 2"):
        for name in graph.names[:: rng.randint(1, 4)]:
            graph = edits.paint(graph, [name], rng.choice(PAINTS), column)
    graph = edits.add_column(graph, "x", numeric=True)
    graph = edits.set_cells(graph, "x", {name: rng.randint(-2, 2) for name in graph.names})
    if rng.random() < 0.4:
        values = {"strength": [0.5, 1, 2], "kind": AWKWARD_NAMES[:3]}
        chosen = rng.sample([*values], rng.randint(1, 2))
        graph = graph.with_edge_values(
            **{n: rng.choices(values[n], k=graph.num_edges) for n in chosen}
        )
    features = {"features": rng.choice(FEATURE_SOURCES), "feature_columns": ("x",)}
    return replace(graph, directed=rng.random() < 0.3, derived=random_derived(rng), **features)


def expected_refusal(page, settings, graph):
    """Among these graphs and settings, only what cannot be learned is refused."""
    if page not in ("heads", "training", "compare"):
        return None
    task, spec = settings.task, settings.network.spec()
    if task.name == "edge weight" and graph.num_nodes and "weight" not in graph.edge_columns:
        if graph.num_edges:
            return "No edge has a weight"
        return "at least three labelled edges" if page == "heads" else None
    has_words_for_labels = {
        "node label": graph.label_column,
        "graph label": task.dataset != "collection" and (graph.num_nodes or page != "heads"),
    }
    if task.kind == "regression" and has_words_for_labels.get(task.name):
        return "Regression needs labels that are ordinary numbers"
    by_dot = task.name == "edge links" and task.head in (None, "dot")
    by_dot |= task.name == "edge weight" and task.head == "dot"
    learns = spec.depth and spec.kind.has_weights
    if page == "training" and by_dot and not learns and can_be_split(graph, settings):
        return "nothing to train"
    return None


def can_be_split(graph, settings):
    return split_if_any(graph, settings.task.task(""), settings.recipe.seed) is not None


@pytest.mark.parametrize("page", PAGES)
def test_page_answers_whatever_is_chosen(page):
    rng = random.Random(page)
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).run().switch_page(page_file(page))
    for _ in range(40):
        sketch = app.session_state["sketch"] = Sketch()
        sketch.load(graph=random_graph(rng), other=random_graph(rng))
        sketch.choose(random_choices(rng))
        document = sketch.document
        app.run()
        assert sketch.document is document
        assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
        views = [json.loads(view.proto.json)[0] for view in app.get("bidi_component")]
        html = "".join(view.get("html", "") for view in views)
        assert 'class="answer"' in html or 'class="problem"' in html
        refusals = re.findall(r'role="alert">([^<]*)', html)
        expected = expected_refusal(page, sketch.settings, sketch.graph)
        assert [expected in each if expected else each for each in refusals] == [True] * bool(
            expected
        )
        assert "<b>x</b>" not in html and "</script>" not in html and "nan" not in html.split('"')
