"""Work as the browser keeps it: field by field, so that a small change sends little."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from gnn_core import saving
from gnn_core.experiment import SLOTS, Experiment, TrainedRun
from gnn_core.graph import Graph
from gnn_core.words import plural, shorten
from ui.contents import PAGES
from ui.work.cache import Same
from ui.work.scene import Scene
from ui.work.work import Origin, Work

_LOOKING = ("view", "model")  # fields that change when the user only looks


class Field(NamedTuple):
    digest: str
    text: str  # compressed JSON


class Label(BaseModel):
    """What can be said about a piece of work without unpacking it."""

    version: int = saving.VERSION
    origin: Origin = "new"
    lesson: str | None = None
    changed: bool = True
    handmade: bool = True
    on_examples: bool = False
    title: str = ""
    detail: str = ""
    revision: str = ""  # it changes only when the user has made something


class Packed(BaseModel):
    label: Label
    fields: dict[str, Field]


def pack(work: Work, training: bool = False) -> Packed:
    """While `training`, the run goes without its epochs to scrub through, which are large."""
    saved, fields = work.saved, {}
    if training and saved.run:
        record = saved.run.record
        saved = replace(
            saved, run=saved.run._replace(record=record.keeping([record.best, record.latest]))
        )
    for name in saving.SAVED_FIELDS:
        key = _key(work, name, training)
        fields[name] = work.cache.remember(name + " packed", key, partial(_field, saved, name))
    looking = (*_LOOKING, *SLOTS) if work.on_examples else _LOOKING
    made = [f.digest for n, f in fields.items() if n not in looking or work.origin == "answer"]
    label = Label(
        origin=work.origin,
        lesson=work.lesson,
        changed=work.changed,
        handmade=work.handmade,
        on_examples=work.on_examples,
        title=_title(saved.graph),
        detail=_detail(saved, PAGES[work.scene.view.page]),
        revision=_digest("".join(made)),
    )
    return Packed(label=label, fields=fields)


def unpack(id: str, packed: Packed) -> tuple[Work, Experiment]:
    """The work, and the saved experiment that it came from."""
    label = packed.label
    parts = [(name, saving.unpack(field.text)) for name, field in packed.fields.items()]
    saved = saving.from_json(saving.assemble(parts, label.version))
    work = Work(Scene.of(saved), label.origin, saved.lesson, id, label.changed, label.handmade)
    work.on_examples = label.on_examples
    if saved.missing_layers:  # go on in a copy, so that the device keeps the run for its layer
        return Work(work.scene, label.origin, saved.lesson), saved
    if label.version == saving.VERSION:  # packing it again must not look like a change
        for name, field in packed.fields.items():
            if name in saving.SAVED_FIELDS:
                work.cache.remember(
                    name + " packed", _key(work, name, False), partial(Field, *field)
                )
    return work, saved


def _key(work: Work, name: str, training: bool) -> object:
    """Equal for as long as the field is."""
    if name in ("view", "model", "lesson"):
        view = work.scene.view, work.scene.graph.fingerprint  # an edit may change its colours
        return {"view": view, "model": work.model, "lesson": work.lesson}[name]
    value = getattr(work.scene.document, name)
    return Same(value), training and isinstance(value, TrainedRun)


def _field(saved: Experiment, name: str) -> Field:
    text = saving.pack(saving.field_json(saved, name), level=1)
    return Field(_digest(text), text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _title(graph: Graph) -> str:
    if graph.title or not graph.num_nodes:
        return shorten(graph.title, 40) or "An empty graph"
    names = ", ".join(shorten(name, 12) for name in graph.names[:4])
    return f"Graph of {names}{', …' * (graph.num_nodes > 4)}"


def _detail(saved: Experiment, page: str) -> str:
    parts = [saved.graph.size_text]
    if saved.collection:
        parts.append(f"a collection of {len(saved.collection):,}")
    if saved.run:
        parts.append(f"trained for {plural(saved.run.record.latest, 'epoch')}")
    return " · ".join([*parts, page])
