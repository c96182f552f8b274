"""From format version 1, which stored weights by position and choices by their English labels.

This file is a record of that format. It asks today's layers nothing, so they are free to change.
"""

import base64
import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from gnn_core.errors import InputError
from gnn_core.words import shorten

_KINDS = {"GCN": "gcn", "GraphSAGE": "sage", "GAT": "gat", "GIN": "gin"}
_METHODS = {
    **{
        name + label: kind + readout
        for name, kind in (_KINDS | {"sum": "sum", "mean": "mean", "max": "max"}).items()
        for label, readout in [("", ""), (", mean readout", ":mean"), (", max readout", ":max")]
    },
    "cycle counts": "cycles",
    "marked root": "marked_root",
    "3-WL": "3wl",
}
_COMPARED = {"Two nodes": "nodes", "Two graphs": "graphs", "Two multisets": "multisets"}
_IDS = {
    "embedding_view": {
        "2-D": "2d", "3-D": "3d", "Vectors": "vectors", "Distances": "distances",
        "Over-smoothing": "smoothing",
    },
    "comparing": _COMPARED,
    "multiset_kind": {"Colours": "colours", "Numbers": "numbers"},
    "gin_view": {"Injective functions": "injective", "GIN beside WL": "beside_wl"},
    "judging": _COMPARED,
    "witness_kind": _KINDS,
    "finder_view": {"Smallest pair": "pair", "Census": "census"},
    "separates": _METHODS,
    "confuses": _METHODS,
    "census_of": {"The atlas": "atlas", "Your collection": "collection"},
    "pooling_view": {"Worked example": "example", "Your graph": "graph", "Two graphs": "pair"},
    "clusters_from": {
        "Detected": "detected", "Painted": "painted", "Learned": "learned",
        "Trained head": "trained",
    },
    "pool_detail": {
        "Clusters": "clusters", "Stage 1": "stage_1", "Stage 2": "stage_2", "Stage 3": "stage_3",
        "Compare": "compare",
    },
    "dataset": {
        "Motifs": "motifs", "Communities": "communities", "Skip-link circles": "skip_links",
        "MUTAG": "mutag", "PROTEINS": "proteins", "ENZYMES": "enzymes",
        "Your collection": "collection",
    },
    "split_level": {"Nodes": "nodes", "Links": "links", "Graphs": "graphs"},
    "contest": {"Aggregators": "aggregators", "Layers": "layers"},
}  # fmt: skip
_MUTAG_ATOMS = ["C", "N", "O", "F", "I", "Cl", "Br"]  # they were 0 to 6, and bonds were no input
_OPTIONS = {"include_self", "transform_first", "eps", "learn_eps", "input_mlp"}
# Version 1 had one bag of settings. Many served both the document and the pages' views of it.
_SETTINGS = {
    "layer": "network.layer", "aggregator": "network.aggregators", "options": "network.options",
    "activation": "network.activation", "depth": "network.depth", "train_width": "network.width",
    "task": "task.name", "task_kind": "task.kind",
    **{name: f"task.{name}" for name in ("split", "head", "dataset", "readout", "diffpool")},
    **{name: f"task.{name}" for name in ("levels", "clusters_1", "clusters_2", "clusters_3")},
    **{name: f"recipe.{name}" for name in ("epochs", "rate", "dropout", "seed")},
}  # fmt: skip
_VIEW = {
    **{name: name for name in ("selected", "projector", "trained", "depth", "width", "seed")},
    "readout": "readout",
    "fold": "trees.fold", "opened": "trees.opened", "embedding_view": "embeddings.view",
    **{name: f"aggregators.{name}" for name in ("comparing", "multiset_kind", "multisets")},
    "numbers_a": "aggregators.numbers_a", "numbers_b": "aggregators.numbers_b",
    "round": "wl.round", "gin_view": "gin.view", "gin_steps": "gin.steps", "eps": "gin.eps",
    "judging": "verdicts.judging", "witness_kind": "verdicts.kind",
    **{name: f"finder.{name}" for name in ("separates", "confuses", "connected", "census_of")},
    "finder_view": "finder.view", "finder_colours": "finder.colours",
    **{f"pool_{n}": f"pooling.{n}" for n in ("values_a", "values_b", "aggregator", "activation")},
    **{n: f"pooling.{n}" for n in ("levels", "clusters_1", "clusters_2", "clusters_3", "cluster")},
    "pooling_view": "pooling.view", "clusters_from": "pooling.source",
    "pool_detail": "pooling.detail", "paint_level": "pooling.paint_level",
    "identities": "pooling.identities",
    **{name: f"splits.{name}" for name in ("phase", "leak", "planted_leak")},
    "split_level": "splits.level", "threshold": "training.threshold",
    "contest": "compare.contest", "seeds": "compare.seeds",
}  # fmt: skip
# A projector view names its controls by their settings. Splits now has its own for these.
_ON_SPLITS = {"split": "splits.kind", "seed": "splits.seed", "dataset": "splits.dataset"}

Shapes = Iterator[tuple[str, tuple[int, ...]]]  # tensors' names in version 2, in version 1's order


class _Spec(BaseModel, extra="forbid"):
    layer: Literal["plain", "plain_gcn", "sage", "gcn", "gat", "gin"] = "gcn"
    depth: Annotated[int, Field(ge=0, le=6)] = 2
    width: Annotated[int, Field(ge=1)] = 16
    aggregator: str | None = None
    activation: str = "relu"
    include_self: bool = False
    transform_first: bool = False
    eps: float = 0.5
    learn_eps: bool = False
    input_mlp: bool = True
    batch_norm: bool | None = None
    last_activation: bool = True


class _Task(BaseModel, extra="allow"):
    level: str = "node"
    head: str | None = None
    all_layers: bool = False
    clusters: Annotated[list[int], Field(max_length=3)] = []


class _Model(BaseModel, extra="allow"):
    spec: _Spec
    task: _Task
    features: str  # the encoding says the same
    encoding: dict[str, list[str] | None]
    classes: list[str]
    weights: str  # all the tensors end to end, as float32 in base64


def upgraded(document: Any) -> Any:
    """A version-1 document as version 2. Anything else is left for the validator to judge."""
    if not isinstance(document, dict) or document.get("version") != 1:
        return document
    result = {**document, "version": 2}
    if isinstance(settings := document.get("settings", {}), dict):
        result["settings"], result["view"] = _settings_and_view(
            settings, result.pop("page", "home")
        )
    if document.get("model") is not None:
        result["model"] = _model(_Model.model_validate(document["model"]))
    if "set_aside" in document:
        result["set_aside"] = upgraded(document["set_aside"])
    return result


def _settings_and_view(old: dict[str, Any], page: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    flat = {name: _id(name, value) for name, value in old.items()}
    if "aggregator" in flat:
        flat["aggregator"] = dict.fromkeys(("plain", "sage", "gin"), flat["aggregator"])
    if isinstance(controls := flat.get("projector"), list):
        tables = _SETTINGS, _VIEW, _ON_SPLITS
        paths = [table[c] for c in map(str, controls) for table in tables if c in table]
        flat["projector"] = list(dict.fromkeys([*map(str, controls), *paths]))
    if page != "splits" and flat.get("split_level") == "links":
        del flat["split_level"]  # the default then; now the page follows the task
    elif page == "splits":
        flat.setdefault("split_level", "links")
    # Home showed which nodes tie, and that is now a view of Computation trees.
    place = {"page": "trees", "trees.view": "ties"} if page == "home" else {"page": page}
    view = _nested(place | {_VIEW[name]: flat[name] for name in flat.keys() & _VIEW})
    if page == "splits" and flat.get("split") == "none":
        view["splits"]["kind"] = "transductive"  # which is what it showed
    flat = _with_options_apart(flat)
    if unknown := flat.keys() - _SETTINGS - _VIEW.keys():
        raise InputError(f"The experiment has an unknown setting: “{shorten(min(unknown), 40)}”.")
    settings = {_SETTINGS[name]: flat[name] for name in flat.keys() & _SETTINGS}
    if flat.get("dataset") == "mutag":
        settings |= {"task.edge_input": False, "task.numbered_atoms": _MUTAG_ATOMS}
    return _nested(settings | {"task.stratified": False}), view  # no split was, then


def _nested(by_path: dict[str, Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for path, value in by_path.items():
        group, dot, name = path.partition(".")
        (result.setdefault(group, {}) if dot else result)[name or group] = value
    return result


def _id(setting: str, value: Any) -> Any:
    return _IDS.get(setting, {}).get(value, value) if isinstance(value, str) else value


def _with_options_apart(fields: dict[str, Any]) -> dict[str, Any]:
    options = {name: value for name, value in fields.items() if name in _OPTIONS}
    return {name: fields[name] for name in fields.keys() - _OPTIONS} | {"options": options}


def _model(model: _Model) -> dict[str, Any]:
    try:
        data = base64.b64decode(model.weights)
    except ValueError:
        raise InputError("The saved weights are damaged.") from None
    weights, start = {}, 0
    for name, shape in _model_shapes(model):
        end = start + 4 * math.prod(shape)
        weights[name] = {"shape": shape, "values": base64.b64encode(data[start:end]).decode()}
        start = end
    if start != len(data):
        raise InputError("The saved weights do not fit their network.")
    spec = _with_options_apart(model.spec.model_dump())
    task = model.task.model_dump()
    task["stratified"] = task.get("target") not in ("label", "weight")  # the rest have no classes
    changes = {"spec": spec, "task": task, "weights": weights}
    return model.model_dump(exclude={"features"}) | changes


def _model_shapes(model: _Model) -> Shapes:
    spec, task = model.spec, model.task
    inputs = sum(1 if kinds is None else len(kinds) for kinds in model.encoding.values())
    width = spec.width if spec.depth and not spec.layer.startswith("plain") else inputs
    yield from _gnn("gnn", spec, inputs)
    for level in range(len(task.clusters)):
        yield from _gnn(f"pooling.embed.{level}", spec, width)
    for level in range(len(task.clusters)):
        yield from _gnn(f"pooling.assign.{level}", spec, width if level else inputs)
    for level, count in enumerate(task.clusters):
        yield f"pooling.choose.{level}.weight", (count, width)

    if task.all_layers and task.level == "graph":
        width = inputs + spec.depth * width
    one_score = task.level == "edge" and len(model.classes) == 2
    outputs = 1 if one_score else max(len(model.classes), 1)
    if task.head == "bilinear":
        yield "head.weight", (outputs, width, width)
    elif task.head == "concat":
        yield from _linear("head.linear", 2 * width, outputs)
    elif task.head != "dot":
        yield from _linear("head", width, outputs)


def _gnn(prefix: str, spec: _Spec, inputs: int) -> Shapes:
    for index in range(spec.depth):
        for name, shape in _layer(spec, spec.width if index else inputs, first=index == 0):
            yield f"{prefix}.layers.{index}.{name}", shape


def _layer(spec: _Spec, inputs: int, first: bool) -> Shapes:
    width = spec.width
    if spec.layer == "sage":
        yield "w_self.weight", (width, inputs)
        yield from _linear("w_neigh", inputs, width)
        if spec.transform_first:
            yield from _linear("w_pool", inputs, inputs)
    elif spec.layer in ("gcn", "gat"):
        if spec.layer == "gat":
            yield "attention", (2, width)
        yield "bias", (width,)
        yield "linear.weight", (width, inputs)
    elif spec.layer == "gin":
        if spec.learn_eps:
            yield "eps", ()
        for mlp in ("f", "phi") if first and spec.input_mlp else ("phi",):
            yield from _linear(f"{mlp}.first", inputs, width)
            yield from _linear(f"{mlp}.second", width, width)
            inputs = width
        for norm in ("first_norm", "second_norm") if spec.batch_norm else ():
            for name in ("gamma", "beta", "mean", "variance"):
                yield f"phi.{norm}.{name}", (width,)


def _linear(prefix: str, inputs: int, outputs: int) -> Shapes:
    yield f"{prefix}.weight", (outputs, inputs)
    yield f"{prefix}.bias", (outputs,)
