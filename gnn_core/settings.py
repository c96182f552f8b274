"""The choices that belong to an experiment: its network, its task, and how it is trained.

They are stored as ids, which stay the same when a page words them differently.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from gnn_core.errors import InputError, check_choice
from gnn_core.graph import FeatureSource, Graph
from gnn_core.graph.derived import checked_sizes
from gnn_core.learning.datasets import NAMES, with_numbered_atoms
from gnn_core.learning.model import Model
from gnn_core.learning.problem import MAX_CLASSES
from gnn_core.learning.task import TARGETS, Kind, SplitKind, Task
from gnn_core.learning.training import Recipe
from gnn_core.nn.heads import EdgeHead
from gnn_core.nn.layers import LAYERS, all_options, layer_class
from gnn_core.nn.spec import EXTRAS, ActivationKind, Aggregator, LayerAggregator, ModelSpec

MAX_DEPTH = 6
MAX_WIDTH = 64
MAX_SEED = 2**31 - 1
MAX_LEVELS = 3
MAX_CLUSTERS = 16
MAX_EPOCHS = 2000

TASKS = {f"{level} {target}": (level, target) for level in TARGETS for target in TARGETS[level]}


def one_of(what: str, ids: Callable[[], Collection[str]]) -> AfterValidator:
    def check(value: str) -> str:
        check_choice(what, value, ids())
        return value

    return AfterValidator(check)


def _checked_options(options: dict[str, Any]) -> dict[str, bool | float]:
    known, checked = all_options(), {}
    for name, value in options.items():
        check_choice("layer’s option", name, known)
        checked[name], (low, high) = known[name].checked(name, value), known[name].limits
        if not low <= checked[name] <= high:
            raise InputError(f"The option {name} must be from {low} to {high}.")
    return checked


LayerId = Annotated[str, one_of("layer", lambda: LAYERS)]
DatasetId = Annotated[str, one_of("data set", lambda: [*NAMES, "collection"])]
Depth = Annotated[int, Field(ge=0, le=MAX_DEPTH)]
Width = Annotated[int, Field(ge=1, le=MAX_WIDTH)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
ClusterCount = Annotated[int, Field(ge=1, le=MAX_CLUSTERS)]


class Choices(BaseModel):
    """Frozen and validated. A path such as "network.depth" names a choice inside another."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def at(self, path: str) -> Any:
        name, _, rest = path.partition(".")
        return getattr(self, name).at(rest) if rest else getattr(self, name)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        fields = dict(self)
        for path, value in changes.items():
            name, _, rest = path.partition(".")
            if rest and isinstance(fields.get(name), Choices):
                fields[name] = fields[name].changed({rest: value})
            else:
                fields[path] = value
        return self.model_validate(fields)


class ClusterChoices(Choices):
    levels: Annotated[int, Field(ge=1, le=MAX_LEVELS)] = 1
    clusters_1: ClusterCount = 4
    clusters_2: ClusterCount = 2
    clusters_3: ClusterCount = 1

    @property
    def cluster_counts(self) -> tuple[int, ...]:
        return (self.clusters_1, self.clusters_2, self.clusters_3)[: self.levels]


class NetworkSettings(Choices):
    layer: LayerId | None = None  # until one is chosen, each page uses what shows its idea best
    aggregators: dict[LayerId, LayerAggregator] = {}  # each layer keeps its own; sum until chosen
    options: Annotated[dict[str, Any], AfterValidator(_checked_options)] = {}  # of single layers
    activation: ActivationKind = "relu"
    depth: Depth = 2
    width: Width = 16
    skip: bool = False
    norm: bool = False
    virtual_node: bool = False

    @property
    def can_deepen(self) -> bool:
        return self.depth < MAX_DEPTH

    def spec(self, default_layer: str = "gin") -> ModelSpec:
        layer = self.layer or default_layer
        chosen = self.aggregators.get(layer, "sum")
        aggregator = chosen if chosen in layer_class(layer).aggregators else None
        shape = layer, self.depth, self.width, aggregator, self.activation
        return ModelSpec(*shape, options=self.options, **{name: self.at(name) for name in EXTRAS})


class TaskSettings(ClusterChoices):
    """Until a task or data is chosen, it is whatever suits the experiment's graph or collection."""

    name: Annotated[str, one_of("task", lambda: TASKS)] | None = None
    kind: Kind | None = None
    split: SplitKind = "transductive"
    stratified: bool = True
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)] = ()  # an order for them
    head: EdgeHead | None = None
    dataset: DatasetId | None = None
    features: FeatureSource | None = None  # of the data set's graphs; None for their own
    derived: Annotated[dict[str, int], AfterValidator(checked_sizes)] | None = None  # likewise
    edge_input: bool = True  # whether a built-in data set's edge values are input
    numbered_atoms: Annotated[tuple[str, ...], Field(max_length=200)] = ()  # in a built-in set
    readout: Aggregator = "sum"
    diffpool: bool = False

    def as_input(self, member: Graph) -> Graph:
        """A graph of a built-in data set, which an experiment names but does not hold."""
        member = with_numbered_atoms(member, self.numbered_atoms)
        return member if self.edge_input else member.with_edge_features(None)

    def task(self, default_name: str) -> Task:
        """Choices that the task has no use for stay out of it."""
        level, target = TASKS[self.name or default_name]
        task = Task(level, target, split=self.split, head=self.head if level == "edge" else None)
        if target == "label":
            task = replace(task, kind=self.kind, classes=self.classes)
        if not task.from_structure:
            task = replace(task, stratified=self.stratified)
        if level != "graph":
            return task
        split: SplitKind = "none" if self.split == "none" else "transductive"
        clusters = self.cluster_counts if self.diffpool else ()
        return replace(task, split=split, readout=self.readout, clusters=clusters)


class RecipeSettings(Choices):
    epochs: Annotated[int, Field(ge=1, le=MAX_EPOCHS)] = 200
    rate: Annotated[float, Field(ge=0.0001, le=1000)] = 0.01
    dropout: Annotated[float, Field(ge=0, le=0.9)] = 0.0
    weight_decay: Annotated[float, Field(ge=0, le=1)] = 0.0
    seed: Seed = 0  # of the split and the first weights

    def recipe(self) -> Recipe:
        return Recipe(self.rate, self.dropout, self.weight_decay)


class Settings(Choices):
    network: NetworkSettings = NetworkSettings()
    task: TaskSettings = TaskSettings()
    recipe: RecipeSettings = RecipeSettings()

    def matching(self, model: Model) -> "Settings":
        """With the model's network, task and seed, as far as settings can say them."""
        spec, task, result = model.spec, model.task, self
        for path, value in {
            "network.layer": spec.id,
            "network.aggregators": {**self.network.aggregators, spec.id: spec.aggregation},
            "network.options": {**self.network.options, **dict(spec.options)},
            **{f"network.{name}": getattr(spec, name) for name in ("activation", "depth", "width")},
            **{f"network.{name}": getattr(spec, name) for name in EXTRAS},
            "task.name": f"{task.level} {task.target}",
            **{f"task.{name}": getattr(task, name) for name in ("split", "head", "readout")},
            "task.stratified": self.task.stratified if task.from_structure else task.stratified,
            "task.diffpool": bool(task.clusters),
            "task.levels": len(task.clusters) or self.task.levels,
            **{f"task.clusters_{level}": n for level, n in enumerate(task.clusters, start=1)},
            "recipe.seed": model.seed,
        }.items():
            with suppress(ValidationError):
                result = result.changed({path: value})
        return result
