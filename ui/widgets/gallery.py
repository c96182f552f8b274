"""The gallery: named graphs, pairs and generators, each with a thumbnail."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import streamlit as st
from markupsafe import Markup

from gnn_core.experiment import Slot
from gnn_core.figures.graphs import thumbnail
from gnn_core.figures.markup import el, join
from gnn_core.graph import Graph
from gnn_core.graph.examples import GENERATORS, GRAPHS, PAIRS, example, example_pair
from gnn_core.settings import MAX_SEED
from ui.widgets.browser import show
from ui.widgets.collection import collection_browser
from ui.widgets.controls import control_row
from ui.widgets.events import HOMOPHILY_BOX, MAX_GENERATED_NODES, SEED_BOX, SIZE_BOX
from ui.work.state import Sketch


def _face(graphs: Sequence[Graph]) -> Markup:
    return join(thumbnail(graphs), " and ".join(graph.title for graph in graphs))


@cache
def _faces() -> dict[str, dict[str, Markup]]:
    return {
        "example": {key: _face([example(key)]) for key in GRAPHS},
        "pair": {key: _face(example_pair(key)) for key in PAIRS},
        "generate": {key: _face([make(size, 0)]) for key, (make, size) in GENERATORS.items()},
    }


def _shelf(title: str, do: str, **details: Any) -> Markup:
    tiles = (
        el("button", face, data_event={"do": do, "key": key, **details})
        for key, face in _faces()[do].items()
    )
    return join(el("h3", title), el("div", tiles, class_="gallery"))


def gallery(sketch: Sketch, slot: Slot, pair: bool) -> None:
    collection_browser(sketch, slot)
    shelves = st.container()
    with control_row():
        limits = 3, MAX_GENERATED_NODES, None
        st.number_input("Nodes to generate", *limits, key=SIZE_BOX, placeholder="A few", width=170)
        st.number_input("Seed", 0, MAX_SEED, key=SEED_BOX, width=170)
        st.number_input(
            "Communities’ homophily",
            *(0.0, 1.0, None, 0.1),
            key=HOMOPHILY_BOX,
            placeholder="High",
            help="The share of edges inside a group. Each node also gets a hint of its group.",
            width=190,
        )
    with shelves:
        show(
            "gallery",
            _shelf("Graphs and molecules", "example", slot=slot),
            _shelf("Pairs to compare", "pair", slot=slot, apart=pair),
            _shelf("Generators", "generate", slot=slot),
        )
