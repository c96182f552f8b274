"""A runnable PyTorch Geometric script with the graph, the model and the split."""

import json
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import numpy as np

from gnn_core.errors import InputError
from gnn_core.graph.edge_values import message_edges
from gnn_core.learning.model import Model
from gnn_core.learning.problem import Problem
from gnn_core.learning.rounding import ROUNDING
from gnn_core.learning.training import Recipe
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import Source
from gnn_core.nn.layers.base import Layer
from gnn_core.nn.sparse import as_dense


def has_script(model: Model) -> bool:
    return not model.task.clusters and all(layer.to_pyg() for layer in model.gnn.layers)


def pyg_script(
    problem: Problem, model: Model, recipe: Recipe | None = None, epochs: int = 200
) -> str:
    """The data goes in as one JSON string, so nothing that a user typed can become code."""
    if not has_script(model):
        raise InputError("The script covers flat readouts, and layers that PyG has too.")
    layers = [*map(_modules, model.gnn.layers)]
    batches = list(dict.fromkeys(examples.batch for examples in problem.examples.values()))
    contents = {
        "self_loops": model.spec.rule.self_loops,
        "edge_width": model.encoding.edges.width
        if model.spec.rule.reads in ("all", "scores")
        else 0,
        "edge_types": model.spec.rule.reads == "type",
        "widths": model.spec.widths(len(model.encoding.dimensions)),
        "task": asdict(model.task),
        "metric": problem.task.metric,
        "rounding": ROUNDING,
        "epoch": model.epoch,
        "recipe": {**asdict(recipe or Recipe()), "epochs": epochs},
        "classes": model.classes,
        "scale": model.scale,
        "graphs": [_batch(batch, model) for batch in batches],
        "phases": {
            phase: {
                "graph": batches.index(e.batch),
                "items": e.items.tolist(),
                "y": e.targets.tolist(),
            }
            for phase, e in problem.examples.items()
        },
        "weights": _weights(model, layers),
    }
    text = json.dumps(contents, separators=(",", ":"))
    lines = "".join(f"    {text[start : start + 90]!r}\n" for start in range(0, len(text), 90))
    template = (files(__package__) / "script.txt").read_text("utf-8")
    template = template.replace("@EPOCH@", str(model.epoch))
    code = "".join(
        "        [\n"
        + "".join(f"            {module.code},\n" for module in layer)
        + "        ],\n"
        for layer in layers
    )
    return template.replace("        @LAYERS@\n", code).replace("    @DATA@\n", lines)


def _modules(layer: Layer) -> list[Source]:
    return [*(layer.to_pyg() or []), *([layer.extras.source()] if layer.extras else [])]


def _edge_input(batch: Batch, model: Model) -> list[Any] | None:
    """For each message, what the layers take after `edge_index`."""
    reads = model.spec.rule.reads
    table = model.encoding.edges.encode(batch.graphs).as_read(reads)
    if reads == "type":
        values = table.types.clip(min=0)
    elif table.encoding.width:
        values = table.vectors[:, 0] if reads == "weight" else table.vectors
    else:
        return None
    return list(values[message_edges(batch.graphs)].tolist())


def _batch(batch: Batch, model: Model) -> dict[str, Any]:
    x = as_dense(batch.x).numpy()
    return {
        "names": [name for graph in batch.graphs for name in graph.names],
        "shape": x.shape,
        "nonzero": np.flatnonzero(x).tolist(),
        "values": x[x != 0].tolist(),
        "edge_index": [batch.edges.senders.tolist(), batch.edges.receivers.tolist()],
        "edge_input": _edge_input(batch, model),
        "sizes": [graph.num_nodes for graph in batch.graphs],
        "directed": batch.directed,
    }


def _weights(model: Model, layers: list[list[Source]]) -> dict[str, list[float]]:
    """By the names that the script's model has for them."""
    weights = {
        f"layers.{k}.{index}.{name}": tensor
        for k, layer in enumerate(layers)
        for index, module in enumerate(layer)
        for name, tensor in module.weights.items()
    }
    weights |= {f"head.{name.split('.')[-1]}": w for name, w in model.head.named_parameters()}
    return {name: tensor.flatten().tolist() for name, tensor in weights.items()}
