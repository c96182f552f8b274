"""What a node's colour can stand for, other than its group: its input, label or prediction."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from markupsafe import Markup

from gnn_core.figures.atoms import input_swatches
from gnn_core.figures.markup import el, join
from gnn_core.figures.theme import GREY, ClassColours, Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Column, Floats, cell_text, is_numeric, is_present
from gnn_core.graph.features import input_columns
from gnn_core.graph.molecules import ELEMENT, atoms_of, symbol_of
from gnn_core.learning.labels import are_classes, classes_of
from gnn_core.learning.model import Model
from gnn_core.learning.problem import MAX_CLASSES
from gnn_core.learning.task import targets_of
from gnn_core.words import number, short_names
from ui.views.labels import class_chip, class_swatches, shades

MOST_INPUTS = 26  # more different ones than letters, and their colours say nothing
MOST_IN_KEY = 8


class Colouring(NamedTuple):
    swatch: Callable[[int], Swatch]  # by the node's index
    key: Markup


def by_input(groups: ClassColours) -> Colouring | None:
    """None where all the nodes have one input, or nearly each its own long vector."""
    graph, kinds = groups.refinement.graphs[0], groups.refinement.counts[0]
    if kinds < 2:
        return None
    columns = input_columns(graph)
    if graph.only_painted or (ELEMENT in columns and atoms_of(graph) and len(columns) == 1):
        (column,) = columns.values()
        names = [text if graph.only_painted else symbol_of(text) or "?" for text in column.tolist()]
        swatches = input_swatches(graph)
        return Colouring(swatches.__getitem__, _key(dict(zip(names, swatches, strict=True))))
    if len(columns) == 1 and is_numeric(column := next(iter(columns.values()))):
        return _by_quantity(column, column)
    if kinds > MOST_INPUTS:
        return None
    examples = np.sort(np.unique(groups.refinement.after(0), return_index=True)[1]).tolist()
    named = {_input_text(columns.values(), index): groups.at(0, index) for index in examples}
    return Colouring(lambda index: groups.at(0, index), _key(named))


def _input_text(columns: Iterable[Column], index: int) -> str:
    return ", ".join(number(c[index]) if is_numeric(c) else c[index] for c in columns)


def by_label(graph: Graph, kind: str | None) -> Colouring | None:
    """`kind` is the task's, where the user has said whether numbers are classes."""
    labels = targets_of(graph, "node", "label")
    if not is_present(labels).any():
        return None
    classes = classes_of(labels.tolist())
    as_classes = are_classes(labels) if kind is None else kind == "classification"
    if is_numeric(labels) and not (as_classes and len(classes) <= MAX_CLASSES):
        return _by_quantity(labels, labels)
    if len(classes) > MAX_CLASSES:
        return None
    return _by_class([*map(cell_text, labels.tolist())], classes)


def predicts_nodes(model: Model | None, graph: Graph) -> bool:
    return model is not None and model.task.level == "node" and model.accepts(graph)


def by_prediction(model: Model, graph: Graph, threshold: float) -> Colouring:
    outputs = model(model.batch([graph]), torch.arange(graph.num_nodes))
    answers = model.judge(outputs, np.zeros(0), threshold).answers
    if model.classes:
        return _by_class([model.classes[answer] for answer in answers.tolist()], model.classes)
    targets = targets_of(graph, "node", model.task.target)
    known = is_numeric(targets) and is_present(targets).any()
    return _by_quantity(answers, targets if known else answers)


def _by_class(names: Sequence[str], classes: Sequence[str]) -> Colouring:
    swatches = class_swatches(classes)
    named = {name: swatches[name] for name in classes} | ({"none": GREY} if "" in names else {})
    return Colouring(lambda index: swatches[names[index]], _key(named))


def _by_quantity(values: Floats, scale: Column) -> Colouring:
    """The shades run from the least of `scale` to the greatest, as on Training."""
    known = scale[np.isfinite(scale)]
    known = known if len(known) else np.zeros(1)
    shade, ends = shades(known), (known.min(), known.max())
    ramp = f"background:linear-gradient(to right,{','.join(shade(end).fill for end in ends)})"
    key = el("span", number(ends[0]), el("span", class_="ramp", style=ramp), number(ends[1]))
    return Colouring(lambda n: shade(values[n]) if np.isfinite(values[n]) else GREY, key)


def _key(named: dict[str, Swatch]) -> Markup:
    names = [*named][:MOST_IN_KEY]
    short = short_names(names, 18 if len(names) <= 4 else 11)
    rest = el("span", f"and {len(named) - len(names)} more") if len(named) > len(names) else None
    chips = (el("span", class_chip({short[n]: named[n]}, short[n]), title=n) for n in names)
    return join(chips, rest)
