"""What the browser can ask for, and what each request does to the work."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

import streamlit as st
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gnn_core.errors import InputError, check_choice
from gnn_core.experiment import SLOTS, Slot
from gnn_core.expressiveness.methods import method_with_id, network_kinds
from gnn_core.expressiveness.search import find_pair
from gnn_core.graph import Graph, edits, examples
from gnn_core.graph.edge_text import read_value
from gnn_core.graph.features import COLOUR_COLUMN, PAINTS
from gnn_core.graph.layout import MAX_DRAWN_NODES, on_our_scale, tidy
from ui.contents import PAGES
from ui.course.banner import adopt_answer, start_lesson
from ui.widgets.canvas import note_stop
from ui.widgets.contests import adopt_remedy
from ui.widgets.features import edit_telling
from ui.work.packed import Packed
from ui.work.state import Sketch

MAX_GENERATED_NODES = 5000
# The Gallery's widgets.
SIZE_BOX, SEED_BOX, HOMOPHILY_BOX = "generated size", "generator seed", "generated homophily"
NOT_UNDERSTOOD = "That action was not understood. Reload the page."


class Event(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    do: Literal[
        "add", "connect", "move", "paint", "erase", "cut", "value", "tidy", "clear",
        "undo", "redo", "select", "set", "example", "pair", "generate", "member", "found",
        "cycles", "tick", "lesson", "resume", "dialog", "train_settings", "adopt", "add_progress",
        "stop",
        "go", "identities", "remedy",
    ]  # fmt: skip
    slot: Slot = "graph"
    node: str = ""
    nodes: list[str] = []
    source: str | None = None
    edge: tuple[str, str] = ("", "")
    text: str = ""  # an edge's value, as typed
    at: tuple[float, float] = (0, 0)
    colour: str = ""
    column: str | None = COLOUR_COLUMN  # None for the labels
    changes: dict[str, Any] = {}
    key: str = ""
    index: Annotated[int, Field(ge=0)] = 0  # among the graphs on offer, or a film's stops
    apart: bool = False  # put a pair on two canvases
    size: Annotated[int, Field(ge=3, le=MAX_GENERATED_NODES)] | None = None


def apply_events(
    sketch: Sketch, numbered: list[dict[str, Any]], fetched: Mapping[str, Packed]
) -> None:
    """Apply, in order, the events that are new. The browser repeats them until it hears back."""
    for entry in numbered:
        if entry["number"] > sketch.connection.acknowledged:
            sketch.connection.acknowledged = entry["number"]
            with sketch.attempt():
                try:
                    _apply(sketch, Event.model_validate(entry["event"]), fetched)
                except ValidationError:
                    raise InputError(NOT_UNDERSTOOD) from None


def _apply(sketch: Sketch, event: Event, fetched: Mapping[str, Packed]) -> None:
    match event.do:
        case "undo" | "redo":
            sketch.screen.playing = None
            if sketch.offers("drawing", "Drawing tools"):
                (sketch.work.undo if event.do == "undo" else sketch.work.redo)()
        case "resume":
            if event.key not in {
                *fetched,
                *sketch.desk.left,
                sketch.desk.back and sketch.desk.back.id,
            }:
                raise InputError("That work is no longer on this computer.")
            with sketch.switching() as desk:
                desk.resume(event.key, fetched.get(event.key))
        case "dialog":
            check_choice("dialog", event.key, ("Your work", "Forget", "Table"))
            sketch.screen.dialog = event.key, event.slot
        case "train_settings":
            if run := sketch.document.run:
                sketch.work.commit(settings=run.settings)
        case "adopt":
            adopt_answer(sketch)
        case "add_progress":
            sketch.desk.progress.solved.update(sketch.offered_progress)
            sketch.offered_progress = ()
        case "stop":
            note_stop(sketch, event.index)
        case "select":
            sketch.select(event.node)
        case "set":
            sketch.choose(event.changes)
        case "go":
            check_choice("page", event.key, PAGES)
            sketch.choose(event.changes)
            sketch.heading_for, sketch.work.taking_along = event.key, True
        case "example" | "pair" | "generate":
            sketch.load(None, **_from_gallery(event))
            sketch.screen.dialog = None
        case "lesson":
            start_lesson(sketch, event.key)
        case "tick":
            if sketch.screen.playing:
                sketch.screen.playing.advance()
        case "found":
            _load_found_pair(sketch, "wl" if event.key == "wl" else "verdicts")
        case "cycles":
            graphs = sketch.document.pair if event.apart else [sketch.graph]
            enriched = [graph.with_derived(cycles=event.size or 3) for graph in graphs]
            sketch.work.commit(**dict(zip(SLOTS, enriched, strict=False)))
        case "identities":
            sketch.work.commit(graph=replace(sketch.graph_in("graph"), features="identity"))
            sketch.screen.train_at_once = True
        case "remedy":
            adopt_remedy(sketch, event.key)
        case "member":
            if event.index not in sketch.screen.on_offer:
                raise InputError("That graph is no longer on offer.")
            sketch.load(None, **{event.slot: on_our_scale(sketch.screen.on_offer[event.index])})
            sketch.choose(event.changes)
            sketch.screen.dialog = None
        case _:
            edited = _edited(sketch.graph_in(event.slot), event, sketch.work.palette.labels)
            edit_telling(sketch, event.slot, edited)


def _load_found_pair(sketch: Sketch, page: str) -> None:
    chosen = sketch.view.finder
    stronger, weaker = method_with_id(chosen.separates), method_with_id(chosen.confuses)
    if pair := find_pair(stronger.name, weaker.name, chosen.colours, chosen.connected):
        sketch.load(graph=pair[0], other=pair[1])
        if (
            page == "verdicts"
        ):  # opened at the network that is fooled; what fools 3-WL fools sum too
            kind = weaker.kind if weaker.kind in network_kinds() else "sum"
            opened = {"verdicts.judging": "graphs", "verdicts.kind": kind}
            sketch.choose(opened | {"readout": weaker.readout})
        sketch.heading_for = page


def _edited(graph: Graph, event: Event, label_numbers: Mapping[str, int]) -> Graph:
    match event.do:
        case "add":
            graph = edits.move(edits.add_nodes(graph, [event.node]), {event.node: event.at})
            return edits.connect(graph, [(event.source, event.node)]) if event.source else graph
        case "connect":
            return edits.connect(graph, [event.edge])
        case "move":
            return edits.move(graph, {event.node: event.at})
        case "paint":
            check_choice("colour", event.colour, PAINTS)
            if event.column is None:
                return edits.paint_labels(graph, event.nodes, event.colour, label_numbers)
            return edits.paint(graph, event.nodes, event.colour, event.column)
        case "erase":
            return edits.remove_nodes(graph, [event.node])
        case "cut":
            return edits.remove_edge(graph, *event.edge)
        case "value":
            return edits.set_edge_values(graph, {event.edge: read_value(event.text)})
        case "tidy":
            return graph.with_positions(tidy(graph) if graph.num_nodes <= MAX_DRAWN_NODES else None)
        case _:
            return Graph(directed=graph.directed)


def _from_gallery(event: Event) -> dict[str, Graph]:
    if event.do == "example":
        return {event.slot: examples.example(event.key)}
    if event.do == "generate":
        check_choice("generator", event.key, examples.GENERATORS)
        generator = examples.GENERATORS[event.key]
        # From the boxes and not the click: a number that was just typed arrives with the click.
        size, seed = (st.session_state.get(box) for box in (SIZE_BOX, SEED_BOX))
        size, seed = size or generator.size, seed or 0
        if event.key == "communities":
            share = st.session_state.get(HOMOPHILY_BOX)
            return {event.slot: examples.communities(size, seed, homophily=share)}
        return {event.slot: generator.make(size, seed)}
    first, second = examples.example_pair(event.key)
    if event.apart:
        return {"graph": first, "other": second}
    return {event.slot: examples.side_by_side([first, second])}
