"""The selected node's own numbers, set out like a sum on paper: for each layer, then the head."""

from typing import Any

from markupsafe import Markup

from gnn_core.figures.markup import el, join, label, line, svg
from gnn_core.figures.theme import INK
from gnn_core.learning.model import Model
from gnn_core.learning.prediction import Prediction
from gnn_core.words import number, shorten
from ui.views.film import keys, place
from ui.views.flow.glyphs import aggregator_box, during, name_chip
from ui.views.flow.story import Story, step_names
from ui.views.labels import chance_text
from ui.views.tiles import CELL, at, largest, pointer, tile

WIDTH, HEIGHT = 320, 330
LEFT = 124  # of the values; what they are is said before that
ROW = 28
MOST_ROWS = 6  # of messages


class Sheet:
    """Rows, written from the top down."""

    def __init__(self, title: str) -> None:
        self.y = 50.0
        self.parts: list[Any] = [label(12, 20, title, 14, text_anchor="start", font_weight=700)]

    def row(self, appears: float, name: Any, *body: Any, height: float = ROW) -> None:
        if not isinstance(name, Markup | None):
            name = _words(LEFT - 8, name, text_anchor="end")
        self.parts.append(
            el("g", at(0, self.y, name, body), **keys(opacity={appears: 0.13, appears + 0.2: 1}))
        )
        self.y += height

    def rule(self, appears: float) -> None:
        self.y -= 9
        self.row(appears, None, line(12, 0, WIDTH - 12, 0, stroke_opacity=0.6), height=20)

    def step(self, appears: float, words: str) -> None:
        self.y += 3
        size = min(12.5, max(9.5, (WIDTH - 64) / (0.47 * len(words))))
        arrow = pointer((26, -11), (26, 11))
        self.row(
            appears,
            None,
            arrow,
            label(40, 0, shorten(words, 58), size, text_anchor="start"),
            height=ROW + 3,
        )


def _words(x: float, text: Any, **style: Any) -> Markup:
    return label(x, 0, text, 13, **{"text_anchor": "start", **style})


def _value(values: Any, scale: float | None = None, **identity: Any) -> Markup:
    width = min(WIDTH - LEFT - 12, max(CELL * len(values), 54))
    scale = largest(values) if scale is None else scale
    return at(LEFT + width / 2, 0, tile(values, scale, width, ROW - 4), **identity)


def _node_row(
    sheet: Sheet, story: Story, appears: float, layer: int, node: int, words: str
) -> None:
    name = join(_words(12, words), at(LEFT - 24, 0, name_chip(story, [node], 7, leftwards=True)))
    value = _value(story.values[layer][node], story.scales[layer], **story.value_of(layer, node))
    sheet.row(appears, name, value)


def _layer(story: Story, layer: int) -> Sheet:
    times, trace, steps = story.times(layer), story.run.traces[layer - 1], story.aggregations(layer)
    sheet = Sheet(f"Node {shorten(story.tree.node, 20)} in layer {layer}")
    if before := step_names(trace, before_sending=True):
        sheet.y -= 8
        sheet.step(times.start, "Each sender first: " + ", ".join(before))
    heard = [step for step in steps if step.edges.neighbours.degrees[story.node]] or steps[:1]
    room = MOST_ROWS - bool(before) - trace.keeps_own
    groups = heard[: max(1, room // 2)]
    for group, step in enumerate(groups):
        inbox, top = step.inbox(story.node), sheet.y
        most = max(1, (room + 1) // len(groups) - 2 * (len(groups) > 1) - (len(groups) == 1))
        count, scale = len(inbox.senders), story.scale_of(inbox.messages)
        shown = count if count <= most else most - (most > 1)
        for n, sender in enumerate(inbox.senders[:shown].tolist()):
            weight = "from" if inbox.weights is None else f"{number(inbox.weights[n].item(), 2)} ×"
            chip = name_chip(story, [sender], 7, leftwards=True)
            identity = story.message_of(layer, sender, story.node)
            equals = None if inbox.weights is None else _words(LEFT - 11, "=")
            name = join(_words(12, weight), at(LEFT - 24, 0, chip), equals)
            sheet.row(times.sent - 0.4, name, _value(inbox.messages[n], scale, **identity))
        if shown < count or not count:
            rest = f"and {count - shown:,} more" if count else "no messages"
            sheet.y -= 4
            sheet.row(times.sent - 0.4, None, _words(LEFT, rest), height=ROW - 4)
        sheet.rule(times.sent + 0.1)
        if count:  # a copy of the first message slides down to meet the others
            route = {times.sent + 0.1: place(0, top), times.sent + 0.5: place(0, sheet.y)}
            fading = {times.sent + 0.1: 0.6, times.sent + 0.6: 0}
            shown_track = {0: False, times.sent + 0.1: True, times.sent + 0.6: False}
            ghost = keys(transform=route, opacity=fading, shown=shown_track)
            sheet.parts.append(el("g", _value(inbox.messages[0], scale), **ghost))
        sources = " ".join(f"m{layer}.{u}.{story.node}" for u in inbox.senders[:60].tolist())
        name = join(
            _words(12, shorten(step.edges.title, 9)), at(LEFT - 28, 0, aggregator_box([step]))
        )
        total = _value(
            step.output[story.node],
            story.scale_of(step.output[story.rows]),
            data_is=f"a{layer}.{group}",
            data_from=sources,
        )
        sheet.row(times.sent + 0.4, name, total)
    if len(groups) < len(heard):
        sheet.row(
            times.sent + 0.4,
            None,
            _words(LEFT, f"and {len(heard) - len(groups)} more kinds"),
            height=18,
        )
    if trace.keeps_own:
        _node_row(sheet, story, times.aggregated + 0.05, layer - 1, story.node, "own")
    sheet.step(
        times.aggregated + 0.1, ", ".join(step_names(trace, False)) or "It becomes the new value"
    )
    _node_row(sheet, story, times.aggregated + 0.4, layer, story.node, "new")
    return sheet


def _ending(story: Story) -> Sheet:
    model, prediction, start = story.model, story.prediction, story.unrolled
    sheet = Sheet("From embedding to answer" if prediction else "The embedding")
    pooled = model is not None and model.task.level == "graph"
    nodes = story.rows[:2].tolist() if pooled else story.asked or [story.node]
    for node in nodes:
        _node_row(sheet, story, start + 0.1, story.depth, node, "node")
    if model is None or prediction is None:
        return sheet
    if pooled:
        rest = story.graph.num_nodes - len(nodes)
        sheet.y -= 4
        sheet.row(
            start + 0.1, None, _words(LEFT, f"and {rest:,} more" * bool(rest)), height=ROW - 4
        )
        readout = "DiffPool" if model.task.clusters else model.task.readout
        sheet.row(start + 1.05, readout, _value(prediction.inputs[0], data_is="pooled"))
    sheet.step(start + 1.1, "The head" if story.trained else "The head, with random weights")
    scores = prediction.scores[int(model.one_score) :]
    sheet.row(start + 1.25, "score" + "s" * (len(scores) > 1), _value(scores, data_is="scores"))
    sheet.step(start + 1.4, "Softmax" if model.classes else _units(model))
    said, right = _said_and_right(model, prediction)
    sheet.row(
        start + 1.55,
        "prediction" if story.trained else "guess",
        _words(LEFT, said, font_weight=700, data_is="prediction"),
        height=22,
    )
    sheet.row(start + 2.1, "right answer", _words(LEFT, right, font_weight=700), height=22)
    if prediction.loss is not None:
        sheet.rule(start + 2.3)
        kind = "cross-entropy" if model.classes else "squared error"
        loss = [el("tspan", number(prediction.loss), font_weight=700), f"  ({kind})"]
        sheet.row(start + 2.4, "loss", _words(LEFT, loss, data_is="loss"))
    return sheet


def _units(model: Model) -> str:
    mean, spread = map(number, model.scale)
    return f"× {spread} + {mean}, the answers’ spread and mean"


def _said_and_right(model: Model, prediction: Prediction) -> tuple[str, str]:
    target = prediction.target
    right = (
        "none"
        if target is None
        else shorten(target, 22)
        if isinstance(target, str)
        else number(target)
    )
    if prediction.chosen is None:
        return number(float(prediction.predicted)), right
    chance = chance_text(prediction.predicted[prediction.chosen])
    return f"{shorten(model.classes[prediction.chosen], 14)} ({chance})", right


def close_up(story: Story) -> Markup:
    first = Sheet(f"Node {shorten(story.tree.node, 20)} at the start")
    _node_row(first, story, -1, 0, story.node, "input")
    starts = [-1.0, *(story.times(k).start + 0.03 for k in story.layers), story.unrolled + 0.03]
    sheets = [first, *(_layer(story, layer) for layer in story.layers), _ending(story)]
    pages = (
        el("g", sheet.parts, **during(start, end))
        for sheet, start, end in zip(sheets, starts, [*starts[1:], None], strict=True)
    )
    paper = el("rect", width=WIDTH, height=HEIGHT, rx=10, fill=INK, fill_opacity=0.045)
    said = f"The arithmetic of node {story.tree.node}"
    return svg(WIDTH, HEIGHT, said, paper, pages, class_="picture close-up")
