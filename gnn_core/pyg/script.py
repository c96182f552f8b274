"""A runnable PyTorch Geometric script with the graph, the model and the split."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from importlib.resources import files
from textwrap import indent
from typing import Any

import numpy as np
from torch import Tensor

from gnn_core.errors import InputError
from gnn_core.graph.edge_values import message_edges
from gnn_core.learning.model import POOLING_LOSS_WEIGHT, Model
from gnn_core.learning.problem import Problem
from gnn_core.learning.rounding import ROUNDING
from gnn_core.learning.training import Recipe
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import Source
from gnn_core.nn.diffpool import DiffPool
from gnn_core.nn.gnn import GNN
from gnn_core.nn.layers import OWN
from gnn_core.nn.sparse import as_dense


def has_script(model: Model) -> bool:
    return not _refusal(model)


def _refusal(model: Model) -> str:
    name = model.spec.kind.full_name(model.spec)
    if not all(layer.to_pyg() for layer in model.gnn.layers):
        return f"The script covers layers that PyG has too, and it has none like this {name}."
    if model.pooling and model.spec.id.startswith(OWN):
        return f"The script cannot run {name} on DiffPool’s weighted graphs of clusters."
    return ""


def pyg_script(
    problem: Problem, model: Model, recipe: Recipe | None = None, epochs: int = 200
) -> str:
    """The data goes in as one JSON string, so nothing that a user typed can become code."""
    if refusal := _refusal(model):
        raise InputError(refusal)
    pooling = model.pooling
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
        "weights": _weights(model),
        **({"pooling_loss_weight": POOLING_LOSS_WEIGHT} if pooling else {}),
    }
    text = json.dumps(contents, separators=(",", ":"))
    lines = "".join(f"    {text[start : start + 90]!r}\n" for start in range(0, len(text), 90))
    utils = "add_remaining_self_loops, scatter" + ", to_dense_batch" * bool(pooling)
    blanks = {
        "@EPOCH@": str(model.epoch),
        "@UTILS@": utils,
        "        @LAYERS@\n": indent(_code(model.gnn), " " * 8),
        "@DIFFPOOL@\n": _diffpool_code(pooling) if pooling else "",
        "@POOLING@": "DiffPool()" if pooling else "None",
        "    @DATA@\n": lines,  # last, for it may hold any text
    }
    script = _template("script.txt")
    for blank, filling in blanks.items():
        script = script.replace(blank, filling)
    return script


def _template(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _listed(items: str, brackets: str = "[]") -> str:
    return f"{brackets[0]}\n{indent(items, ' ' * 4)}{brackets[1]},\n"


def _code(network: GNN) -> str:
    """A list of modules for each layer."""
    layers = ("".join(f"{module.code},\n" for module in modules) for modules in _modules(network))
    return "".join(map(_listed, layers))


def _diffpool_code(pooling: DiffPool) -> str:
    levels = (
        f"{_listed(_code(assign))}{choose.source().code},\n{_listed(_code(embed))}"
        for assign, choose, embed in pooling.levels
    )
    code = indent("".join(_listed(level, "()") for level in levels), " " * 8)
    return _template("diffpool.txt").replace("        @LEVELS@\n", code)


def _modules(network: GNN) -> Iterator[list[Source]]:
    for layer in network.layers:
        yield [*(layer.to_pyg() or []), *([layer.extras.source()] if layer.extras else [])]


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
        **({"edge_weight": batch.edges.with_weights.strengths.tolist()} if model.pooling else {}),
    }


def _weights(model: Model) -> dict[str, list[float]]:
    """By the names that the script's model has for them."""
    networks = {"layers": model.gnn}
    weights: dict[str, Tensor] = {
        f"head.{name.split('.')[-1]}": w for name, w in model.head.named_parameters()
    }
    for level, (assign, choose, embed) in enumerate(model.pooling.levels if model.pooling else ()):
        networks |= {f"pooling.assign.{level}": assign, f"pooling.embed.{level}": embed}
        weights[f"pooling.choose.{level}.weight"] = choose.weight
    weights |= {
        f"{prefix}.{k}.{index}.{name}": tensor
        for prefix, network in networks.items()
        for k, modules in enumerate(_modules(network))
        for index, module in enumerate(modules)
        for name, tensor in module.weights.items()
    }
    return {name: tensor.flatten().tolist() for name, tensor in weights.items()}
