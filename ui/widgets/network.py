"""Which network a page shows: one with random weights, or the one that the user trained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from gnn_core.graph import Graph
from gnn_core.graph.features import Encoding
from gnn_core.learning.model import Model
from gnn_core.nn.gnn import GNN, Run, embed, random_gnn
from gnn_core.nn.layers import LAYERS, layer_class
from gnn_core.nn.spec import ACTIVATIONS, LAYER_AGGREGATORS, ModelSpec
from gnn_core.settings import MAX_WIDTH
from ui.server.limits import check_effort
from ui.widgets.controls import choice, more_settings, seed_control, setting_widget, synced
from ui.work.scene import Scene
from ui.work.state import Sketch, current_sketch

_TRAINED = "trained"
_EXTRAS = {
    "skip": ("Skip connections", "Each layer’s input is added to its output"),
    "norm": (
        "Layer norm",
        "Each node’s numbers are moved to a mean of 0 and a variance of 1, so a lone number is 0",
    ),
    "virtual_node": ("Virtual node", "In each layer, every node also gets its graph’s mean"),
}


@dataclass(frozen=True)
class ModelChoice:
    spec: ModelSpec
    seed: int = 0
    model: Model | None = None
    caveat: str = ""

    def run(self, sketch: Sketch, graphs: Sequence[Graph] = ()) -> Run:
        graphs, model = graphs or [sketch.graph], self.model

        def compute() -> Run:
            check_effort(graphs, model.spec if model else self.spec)
            return model.run(graphs) if model else embed(graphs, self.spec, self.seed)

        return sketch.cache.remember(
            "run", (tuple(graph.fingerprint for graph in graphs), self), compute
        )

    def build(self, graphs: Sequence[Graph]) -> tuple[GNN, Encoding]:
        """The layers themselves, and how these graphs' features become their input."""
        if self.model:
            return self.model.gnn, self.model.encoding
        encoding = Encoding.of(graphs)
        return random_gnn(self.spec, encoding, self.seed), encoding

    @property
    def note(self) -> str:
        """Every page says which weights it shows."""
        if self.model:
            weights = f"your trained weights from epoch {self.model.epoch}"
        else:
            random = f"random weights from seed {self.seed}"
            weights = random if self.spec.kind.has_weights else "no learned weights"
        return f"{self.spec.name}, with {weights}. {self.caveat}".strip()


def network_controls(
    sketch: Sketch,
    default: str | ModelSpec,
    offer_trained: bool = True,
    depth: int | None = None,
    graph: Graph | None = None,
) -> ModelChoice:
    """The kind of layer, and its rarer settings. `depth` and `graph` override the scene's.

    `default` is the page's layer, with any settings of its own, until the user chooses others.
    """
    view, model = sketch.view, sketch.work.model if offer_trained else None
    usable = model if model and model.accepts(sketch.graph if graph is None else graph) else None
    spec, trained = _preview(sketch.scene, default), usable if view.trained else None
    layer_menu(sketch, _TRAINED if trained else spec.id, usable)
    if trained:
        shown = min(view.depth, trained.spec.depth) if depth is None else trained.spec.depth
        short = f"It ends at layer {shown}." * (depth is None and shown < view.depth)
        return ModelChoice(replace(trained.spec, depth=shown), model=trained, caveat=short)
    more_settings(lambda: layer_settings(spec, "width", "seed"))
    unfit = "Your trained network takes other input features." * bool(view.trained and model)
    return ModelChoice(
        spec if depth is None else replace(spec, depth=depth), view.seed, caveat=unfit
    )


def _preview(scene: Scene, default: str | ModelSpec) -> ModelSpec:
    if isinstance(default, str):
        return scene.preview(default)
    chosen = scene.document.settings.network
    filled = {
        "network.aggregators": {default.id: default.aggregation} | chosen.aggregators,
        "network.options": dict(default.options) | chosen.options,
    }
    return scene.changed(filled).preview(default.id)


def layer_menu(sketch: Sketch, shown: str, model: Model | None = None) -> None:
    trained_layer = model.spec.id if model else None

    def choose(name: str) -> None:
        layer = trained_layer if name == _TRAINED else name
        sketch.choose({"trained": name == _TRAINED, "network.layer": layer})

    options = {_TRAINED: "Your trained one"} if model else {}
    options |= {layer: layer_class(layer).name for layer in LAYERS}
    width = 150 if model else 130
    synced(
        st.selectbox,
        "Network",
        options=options,
        key="network.layer",
        value=shown,
        on_change=choose,
        width=width,
    )


def layer_options(spec: ModelSpec) -> None:
    """Its aggregator, if it has a choice, its own options, and what goes around it."""
    kind = spec.kind
    if len(kind.aggregators) > 1:
        synced(
            st.segmented_control,
            "Aggregator",
            options=[how for how in LAYER_AGGREGATORS if how in kind.aggregators],
            key="network.aggregators",
            value=spec.aggregation,
            on_change=lambda how: _put("network.aggregators", spec.id, how),
            required=True,
        )
    for name, option in kind.options.items():
        if option.label:
            option_control(spec, name)
    extras_controls()


def extras_controls() -> None:
    for name, (label, about) in _EXTRAS.items():
        setting_widget(st.toggle, label, f"network.{name}", help=about)


def layer_settings(spec: ModelSpec, width_path: str, seed_path: str) -> None:
    layer_options(spec)
    if spec.kind.has_weights:
        choice("Activation σ", "network.activation", ACTIVATIONS)
        setting_widget(st.number_input, "Numbers in each vector", width_path, 1, MAX_WIDTH)
        seed_control("Seed of the random weights", seed_path)
    else:
        st.caption("These layers learn nothing, so you can check them by hand.")


def option_control(spec: ModelSpec, name: str) -> None:
    """A switch, a count or a slider for one of the layer's own options."""
    option, value = spec.kind.options[name], getattr(spec, name)
    tie: dict[str, Any] = {
        "key": f"option {name}",
        "value": value,
        "on_change": partial(_put, "network.options", name),
    }
    if isinstance(value, bool):
        synced(st.toggle, option.label, **tie)
    elif isinstance(value, int):
        synced(st.number_input, option.label, *map(int, option.limits), **tie)
    else:
        synced(st.slider, option.label, *map(float, option.limits), step=0.05, **tie)


def _put(path: str, key: str, value: Any) -> None:
    sketch = current_sketch()
    sketch.choose({path: {**sketch.scene.at(path), key: value}})
