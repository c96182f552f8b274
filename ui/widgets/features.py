"""The Input features menu, and a word when an edit changes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from gnn_core.experiment import SLOTS, Slot
from gnn_core.graph import FeatureSource, Graph
from gnn_core.graph.derived import DERIVED_INPUTS, symmetry_breakers
from gnn_core.graph.features import COLOUR_COLUMN
from gnn_core.graph.molecules import ELEMENT, atoms_of
from ui.views.remedies import symmetry_warning
from ui.widgets.controls import synced
from ui.widgets.edge_input import edge_input_name
from ui.work.state import Sketch

FEATURE_NAMES: dict[FeatureSource, str] = {
    "constant": "Constant 1",
    "colours": "Painted colours",
    "degree": "Degree",
    "identity": "One-hot identity",
    "columns": "Table columns",
}


def _name(source: FeatureSource, graph: Graph) -> str:
    is_atoms = source == "columns" and graph.feature_columns == (ELEMENT,) and atoms_of(graph)
    return "Atoms" if is_atoms else FEATURE_NAMES[source]


def edit_telling(sketch: Sketch, slot: Slot, graph: Graph) -> None:
    """An edit that may change the network's input on the way, as painting does."""
    before, changes = sketch.graph_in(slot), []
    sketch.edit(slot, graph)
    if graph.features != before.features and graph.num_nodes:
        was, now = _name(before.features, before), _name(graph.features, graph)
        changes.append(f"Input features changed from {was} to {now}.")
    if graph.edge_features != before.edge_features and graph.num_edges:
        was, now = edge_input_name(before.edge_features), edge_input_name(graph.edge_features)
        changes.append(f"Edge input changed from {was} to {now}.")
    sketch.notice = " ".join(changes) or sketch.notice


class _Input(NamedTuple):
    """One line of the menu."""

    source: FeatureSource
    derived: Mapping[str, int]

    @property
    def id(self) -> str:
        return "+".join([self.source, *sorted(self.derived)])

    def name(self, graph: Graph) -> str:
        added = [DERIVED_INPUTS[key].name for key in self.derived]
        # What was added comes first, so that a narrow menu cannot cut it off.
        name = " + ".join([*added, _name(self.source, graph)])
        return name + " (breaks symmetry)" * bool(symmetry_breakers(self.derived))


def _input_menu(
    sketch: Sketch,
    label: str,
    key: str,
    graph: Graph,
    sources: Iterable[FeatureSource],
    choose: Callable[[_Input], object],
) -> None:
    """Each source alone, the present one with each derived input, and what is chosen now."""
    lines = [_Input(source, {}) for source in sources] + [
        _Input(graph.features, {key: graph.derived.get(key, kind.usual_size)})
        for key, kind in DERIVED_INPUTS.items()
    ]
    lines.append(_Input(graph.features, graph.derived))  # remedies may have added several
    inputs = {line.id: line for line in lines}

    synced(
        st.selectbox,
        label,
        options={id: line.name(graph) for id, line in inputs.items()},
        key=key,
        value=_Input(graph.features, graph.derived).id,
        on_change=lambda id: choose(inputs[id]),
        help=symmetry_warning(DERIVED_INPUTS),
    )


def features_menu(sketch: Sketch, pair: bool) -> None:
    def choose(chosen: _Input) -> None:
        slots = SLOTS if pair else SLOTS[:1]  # two graphs can only be compared on one kind of input
        sketch.work.commit(**{slot: _with_input(sketch.graph_in(slot), chosen) for slot in slots})
        if chosen.source == "columns" and not sketch.graph.feature_columns:
            sketch.screen.dialog = "Table", "graph"

    graph = sketch.document.pair_input if pair else sketch.graph
    _input_menu(sketch, "Input features", "features", graph, FEATURE_NAMES, choose)


def _with_input(graph: Graph, chosen: _Input) -> Graph:
    others = tuple(name for name in graph.columns if name != graph.label_column)
    columns = graph.feature_columns or (others if chosen.source == "columns" else ())
    return replace(graph, features=chosen.source, feature_columns=columns, derived=chosen.derived)


def sources_of(graphs: Sequence[Graph]) -> list[FeatureSource]:
    """The input features that a data set can have."""
    has = {"columns": graphs[0].feature_columns, "colours": COLOUR_COLUMN in graphs[0].columns}
    return [s for s in FEATURE_NAMES if has.get(s, True) or s == graphs[0].features]


def data_features_menu(sketch: Sketch, graphs: Sequence[Graph]) -> None:
    """A graph task learns from its data set, so the menu is then about that."""

    def choose(chosen: _Input) -> None:
        sketch.choose({"task.features": chosen.source, "task.derived": dict(chosen.derived)})

    label, key = "Input features of the data", "features of the data"
    _input_menu(sketch, label, key, graphs[0], sources_of(graphs), choose)
