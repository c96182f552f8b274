"""A trained model inside a saved experiment: its choices as JSON, and its weights by name."""

import base64
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field

from gnn_core.errors import InputError
from gnn_core.graph.edge_values import MAX_EDGE_TYPES, NO_EDGE_INPUT, EdgeEncoding
from gnn_core.graph.features import Encoding
from gnn_core.learning.model import Model
from gnn_core.learning.problem import MAX_CLASSES
from gnn_core.learning.task import TARGETS, Task
from gnn_core.nn.heads import EDGE_HEADS
from gnn_core.nn.spec import ActivationKind, LayerAggregator, ModelSpec
from gnn_core.settings import MAX_CLUSTERS, MAX_DEPTH, MAX_LEVELS, MAX_SEED, MAX_WIDTH


class Finite(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _SavedSpec(Finite):
    layer: str
    depth: int
    width: int
    aggregator: LayerAggregator | None
    activation: ActivationKind
    batch_norm: bool | None
    last_activation: bool
    skip: bool = False
    norm: bool = False
    virtual_node: bool = False
    options: dict[str, Any]


class SavedTensor(Finite):
    shape: tuple[int, ...]
    values: str  # little-endian float32, in base64

    @classmethod
    def of(cls, tensor: torch.Tensor) -> "SavedTensor":
        values = base64.b64encode(tensor.numpy().astype("<f4").tobytes()).decode()
        return cls(shape=tuple(tensor.shape), values=values)

    def opened(self) -> torch.Tensor:
        try:
            values = np.frombuffer(base64.b64decode(self.values), "<f4").reshape(self.shape)
        except ValueError:
            values = np.array(np.nan)
        if not np.isfinite(values).all():
            raise InputError("The saved weights are damaged.")
        return torch.from_numpy(values.astype(np.float32))


class SavedModel(Finite):
    spec: _SavedSpec
    task: Task
    encoding: Annotated[dict[str, tuple[str, ...] | None], Field(min_length=1)]
    edge_encoding: EdgeEncoding = NO_EDGE_INPUT
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)]
    scale: tuple[float, float]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    epoch: Annotated[int, Field(ge=0)]
    weights: dict[str, SavedTensor]

    @classmethod
    def of(cls, model: Model) -> "SavedModel":
        spec = model.spec
        named = {"layer": spec.id, "options": dict(spec.options)}
        return cls(
            spec=_SavedSpec.model_validate(vars(spec) | named),
            task=model.task,
            encoding=model.encoding.categories,
            edge_encoding=model.encoding.edges,
            classes=model.classes,
            scale=model.scale,
            seed=model.seed,
            epoch=model.epoch,
            weights={name: SavedTensor.of(tensor) for name, tensor in model.state_dict().items()},
        )

    def opened(self) -> Model:
        spec, task = ModelSpec(**dict(self.spec)), self.task
        encoding = Encoding(self.encoding, self.edge_encoding)
        too_deep = spec.depth > MAX_DEPTH or len(task.clusters) > MAX_LEVELS
        if too_deep or spec.width > MAX_WIDTH or max(task.clusters, default=0) > MAX_CLUSTERS:
            raise InputError(
                f"The saved network is too large: the limit is {MAX_DEPTH} layers of {MAX_WIDTH}."
            )
        head_fits = (task.head in EDGE_HEADS) == (task.level == "edge")
        classes_fit = len(self.classes) == 2 or task.target != "links"
        if len(encoding.edges.types) > MAX_EDGE_TYPES or not (
            task.target in TARGETS[task.level] and head_fits and classes_fit and encoding.dimensions
        ):
            raise InputError("The saved network is damaged.")
        model = Model(spec, task, encoding, self.classes, self.scale, self.seed)
        check_fit(self.weights, model)
        model.load_state_dict({name: tensor.opened() for name, tensor in self.weights.items()})
        return model.freeze(self.epoch)


def check_fit(weights: Mapping[str, SavedTensor], model: Model, *stacked: int) -> None:
    shapes = {name: (*stacked, *tensor.shape) for name, tensor in model.state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in weights.items()}:
        raise InputError("The saved weights do not fit their network.")
