"""One prediction from left to right: embeddings, head, scores, prediction, loss.

Each value has an id in `data-is`, and the ids of those that feed it in `data-from`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.graphs import disc
from gnn_core.figures.markup import el, join, label, legend, svg
from gnn_core.figures.theme import ACCENT, INK, PAPER
from gnn_core.graph.columns import Floats
from gnn_core.learning.model import Model
from gnn_core.learning.prediction import Prediction
from gnn_core.words import number, numbers_apart, plural, short_names, shorten
from ui.views.cells import WIDE, Cells, carrying, wire
from ui.views.labels import class_swatches

WIDTH, TOP, TALLEST = 780, 48, 372
GAP, FAN, BAR, LOSS = 30, 64, 132, 112  # widths
MOST_ROWS = 32
MOST_POOLED = 40  # nodes, side by side
MOST_CLASSES = 10
MOST_WEIGHTS = 1300  # in all the bilinear forms together


def quantities(prediction: Prediction) -> tuple[str, str]:
    """The predicted one and the right one."""
    predicted = float(prediction.predicted)
    right = predicted if prediction.target is None else float(prediction.target)
    return numbers_apart(predicted, right)


def _value(ids: str, sources: str | None = None, **more: Any) -> dict[str, Any]:
    return {"data_is": ids, "data_from": sources, **more}


class HeadDiagram:
    """Each stage is drawn at `x`, and moves it on. The line y = 0 runs through the middle."""

    def __init__(
        self, model: Model, prediction: Prediction, names: Sequence[str], directed: bool
    ) -> None:
        """`names` are those of the embeddings' nodes."""
        self.model, self.prediction, self.names, self.directed = model, prediction, names, directed
        self.short = [*map(short_names(names[:2], 10).get, names[:2])]
        self.x, self.top, self.bottom = 8.0, -40.0, 40.0
        self.wires: list[Markup] = []
        self.shapes: list[Markup] = []
        self.titles: list[tuple[float, str, str]] = []
        self.left_out: list[str] = []

        self.shown = self._shown_scores()
        self.outputs = self.shown[1:] if model.one_score else self.shown  # that the head computes
        self.pitch = min(150.0, max(TALLEST / len(self.shown), 30))  # between two scores
        width, stacked = prediction.inputs.shape[1], model.task.head in ("concat", "bilinear")
        self.size = min(width, MOST_ROWS // (1 + stacked))  # of a vector, as it is drawn
        self.height = min(68.0, TALLEST / (self.size * (1 + stacked) + 1))  # of a cell
        if self.size < width:
            self.left_out.append(f"the first {self.size} of a vector’s {width:,} numbers")

    def draw(self) -> Markup:
        task, head = self.model.task, self.model.head
        if task.head == "dot":
            self._dot()
        elif task.head == "bilinear":
            self._bilinear(head.get_parameter("weight").numpy())
        elif task.head == "concat":
            self._linear(*self._concat(), head.get_submodule("linear"))
        else:
            vector = self._readout() if task.level == "graph" else self._embedding(0, 0)
            self._title(vector.middle, "Readout" if task.level == "graph" else "Embedding", "h")
            self._linear(vector, [*range(self.size)], head)
        scores = self._scores()
        self._loss(*(self._softmax(scores) if self.model.classes else self._quantity(scores)))

        top = self.top - TOP
        titles = [
            label(x, top + 10, text, 13.5, font_weight=700, data_term=term)
            for x, text, term in self.titles
        ]
        drawing = el("g", self.wires, self.shapes, titles, transform=f"translate(0 {-top:.0f})")
        said = "From the embeddings through the head to the scores, the prediction and the loss"
        picture = svg(self.x, self.bottom - top + 8, said, drawing)
        parts = " and ".join(self.left_out)
        return join(picture, legend(f"Drawn are {parts}. The scores use all.") if parts else None)

    def _shown_scores(self) -> list[int]:
        """Of many classes, the predicted one, the right one and the likeliest others."""
        classes, found = self.model.classes, self.prediction
        if len(classes) <= MOST_CLASSES or self.model.task.head == "bilinear":
            return [*range(len(found.scores))]
        ranked = sorted(
            range(len(classes)),
            key=lambda k: (k != found.chosen, classes[k] != found.target, -found.predicted[k]),
        )
        return sorted(ranked[:MOST_CLASSES])

    def _title(self, x: float, text: str, term: str) -> None:
        self.titles.append((x, text, term))

    def _add(self, cells: Cells, caption: str, attributes: Any) -> Cells:
        self.shapes.append(cells.draw(attributes))
        if caption:
            self.shapes.append(label(cells.middle, cells.top - 10, caption, 12, fill_opacity=0.8))
        self.x = cells.right
        self._cover(cells.top, cells.bottom)
        return cells

    def _cover(self, top: float, bottom: float) -> None:
        self.top, self.bottom = min(self.top, top), max(self.bottom, bottom)

    def _y(self, score: int) -> float:
        return self.pitch * (self.shown.index(score) - (len(self.shown) - 1) / 2)

    # What the head receives

    def _embedding(self, which: int, y: float, left: float = 14, letter: str = "h") -> Cells:
        values = self.prediction.embeddings[which, : self.size]
        light = {"graph": [self.names[which]]}
        return self._add(
            Cells.around(values, left, y, WIDE, self.height),
            f"{'node' if letter == 'h' else letter + ' ='} {self.short[which]}",
            lambda row, _: _value(f"{letter}{row} {letter}", data_light=light),
        )

    def _ends(self) -> tuple[Cells, Cells]:
        """One above the other."""
        apart = self.size * self.height / 2 + 13
        u, v = self._embedding(0, -apart, letter="u"), self._embedding(1, apart, letter="v")
        self._title(u.middle, "Embeddings", "h")
        return u, v

    def _concat(self) -> tuple[Cells, list[int]]:
        """The joined vector, and which of the head's inputs its rows are."""
        ends, size = self._ends(), self.size
        values = np.concatenate([end.values for end in ends])
        sources = [f"{letter}{row}" for letter in "uv" for row in range(size)]
        joined = Cells.around(values, self.x + 1.4 * GAP, 0, WIDE, self.height)
        self._add(joined, "", lambda row, _: _value(f"h{row} h", sources[row]))
        for row, source in enumerate(sources):
            end = ends[row // size]
            link = _value(f"h{row}", source)
            self.wires.append(
                wire(end.right, end.y(row % size), joined.left, joined.y(row), **link)
            )
        self._title(joined.middle, "Concat", "concat")
        width = self.prediction.inputs.shape[1]
        return joined, [*range(size), *range(width, width + size)]

    def _readout(self) -> Cells:
        """The nodes side by side, DiffPool's last clusters if there are any, and their readout."""
        found, lights = self.prediction, [{"graph": [name]} for name in self.names[:MOST_POOLED]]
        if len(self.names) > MOST_POOLED:
            self.left_out.append(f"{MOST_POOLED} of the {len(self.names):,} nodes")
        last = self._add(
            self._side_by_side(found.embeddings, self.x, 110),
            plural(len(self.names), "node"),
            lambda row, column: _value(f"n{row}.{column} n{row} n", data_light=lights[column]),
        )
        self._title(max(last.middle, 40), "Embeddings", "nodes")
        letter = "n"
        if found.clusters is not None:
            nodes, letter = last, "c"
            last = self._add(
                self._side_by_side(found.clusters, self.x + 1.2 * GAP, 60),
                plural(len(found.clusters), "cluster"),
                lambda row, column: _value(f"c{row}.{column} c{row}", "n"),
            )
            self.wires.append(wire(nodes.right, 0, last.left, 0, stroke_width=5, **_value("n")))
            self._title(last.middle, "DiffPool", "nodes")
        vector = Cells.around(found.inputs[0, : self.size], self.x + GAP, 0, WIDE, self.height)
        for row in range(self.size):
            y, link = vector.y(row), _value(f"h{row}", f"{letter}{row}")
            self.wires.append(wire(last.right, y, vector.left, y, **link))
        return self._add(
            vector, self.model.task.readout, lambda row, _: _value(f"h{row} h", f"{letter}{row}")
        )

    def _side_by_side(self, vectors: Floats, left: float, room: float) -> Cells:
        values = vectors[:MOST_POOLED, : self.size].T
        return Cells.around(values, left, 0, min(WIDE, room / values.shape[1]), self.height)

    # The heads. Each leads to the points at which `_scores` begins.

    def _linear(self, vector: Cells, inputs: list[int], linear: Any) -> None:
        """A column of weights for each score, with its bias underneath."""
        outputs, first, count = self.outputs, int(self.model.one_score), len(inputs)
        rows = np.array(outputs) - first
        weights, bias = linear.weight.numpy()[rows][:, inputs].T, linear.bias.numpy()[rows]
        left = self.x + GAP
        width = WIDE if left + WIDE * len(outputs) < 340 else min(24.0, 130 / len(outputs))
        block = Cells(weights, left, vector.top, width, self.height)
        self._add(block, "", lambda row, k: _value(f"w{outputs[k]}.{row}"))
        biases = Cells(bias[None], left, block.bottom + 6, width, self.height)
        self._add(biases, "", lambda _, k: _value(f"b{outputs[k]}"))
        self._title(block.middle, "Weights", "W")
        for k, output in enumerate(outputs):
            self.shapes.append(
                self._class_disc(block.x(k), block.top - 11, output, min(8, width / 2))
            )
        self.shapes.append(label(left - 14, biases.y(0), "+ b", 13, data_term="b"))
        for row in range(count):
            self.shapes.append(label(left - GAP / 2, vector.y(row), "×", 12, **_value(f"h{row}")))

        terms = np.vstack([vector.values * weights, bias])
        self._leave_room()
        for k, output in enumerate(outputs):
            sources = [*(f"h{row} w{output}.{row}" for row in range(count)), f"b{output}"]
            starts = [*map(block.y, range(count)), biases.y(0)]
            self._fan(block.right, starts, terms[:, k], np.abs(terms).max(), sources, output)

    def _dot(self) -> None:
        u = self._embedding(0, 0, letter="u")
        v = self._embedding(1, 0, self.x + GAP, "v")
        products = Cells.around(u.values * v.values, self.x + GAP, 0, WIDE, self.height)
        self._add(products, "", lambda row, _: _value(f"h{row}", f"u{row} v{row}"))
        for row in range(self.size):
            for x, sign in ((v.left, "×"), (products.left, "=")):
                self.shapes.append(label(x - GAP / 2, u.y(row), sign, 12, **_value(f"h{row}")))
        self._title((u.left + v.right) / 2, "Embeddings", "h")
        self._title(products.middle, "Products", "W")
        self._leave_room()
        rows, terms = range(self.size), products.values[:, 0]
        starts, sources = [*map(products.y, rows)], [f"h{row}" for row in rows]
        self._fan(products.right, starts, terms, np.abs(terms).max(), sources, self.outputs[0])

    def _bilinear(self, weights: Floats) -> None:
        """A matrix for each score, with h_u beside its rows and h_v over its columns."""
        u, v = self._ends()
        count = len(self.outputs)
        size = max(1, min(self.size, math.isqrt(MOST_WEIGHTS // count)))
        if size < self.size:
            self.left_out.append(f"a corner of {size} × {size} weights from each matrix")
        room = min(270.0, max(TALLEST / count, 44))
        if count > 1:
            self.pitch = room
        height = min(40.0, (room - 12) / (size + 1))
        width = WIDE if size <= 4 and height >= 11 else min(24.0, 200 / (size + 1))
        left, apart, forms = self.x + GAP, min(7.0, height / 5), []
        for output, matrix in zip(self.outputs, weights, strict=True):
            y = self._y(output) if count > 1 else 0
            form = Cells.around(
                matrix[:size, :size], left + width + 7, y + height / 2, width, height
            )
            rows = form._replace(values=u.values[:size], left=left)
            columns = form._replace(values=v.values[:size].T, top=form.top - height - apart)
            self._add(rows, "", lambda row, _: _value(f"u{row} u"))
            self._add(columns, "", lambda _, column: _value(f"v{column} v"))
            self._add(form, "", None)
            self.shapes[-1] = el("g", self.shapes[-1], form.outline(), **_value(f"w{output}"))
            corner = rows.middle, columns.y(0)
            self.shapes.append(self._class_disc(*corner, output, min(8, height / 2 + 3)))
            for end, letter, to in ((u, "u", y + height / 2), (v, "v", columns.y(0))):
                start = (end.top + end.bottom) / 2
                self.wires.append(wire(end.right, start, left, to, **_value(f"t{output}", letter)))
            forms.append(form)
        self._title((left + self.x) / 2, plural(count, "bilinear form"), "W")
        self._leave_room(GAP)
        for output, form in zip(self.outputs, forms, strict=True):
            y, link = (form.top + form.bottom) / 2, _value(f"t{output}", f"u v w{output}")
            self.wires.append(wire(form.right, y, self.x, self._y(output), stroke_width=2, **link))

    def _leave_room(self, least: float = FAN) -> None:
        """The wires into the scores take the width that the other stages leave."""
        after = WIDE + 1.5 * GAP + BAR + GAP + LOSS + (2 * WIDE + GAP) * self._has_orders
        self.x = max(self.x + least, WIDTH - after - 2)

    def _fan(
        self,
        left: float,
        starts: Sequence[float],
        terms: Floats,
        largest: float,
        sources: Sequence[str],
        output: int,
    ) -> None:
        """The terms of one score's sum."""
        for row, (y, term, source) in enumerate(zip(starts, terms.tolist(), sources, strict=True)):
            look = carrying(term, largest) | _value(f"t{output}.{row} t{output}", source)
            self.wires.append(wire(left, y, self.x, self._y(output), **look))

    def _class_disc(self, x: float, y: float, score: int, radius: float) -> Markup:
        if not (classes := self.model.classes):
            return join()
        swatch = class_swatches(classes)[classes[score]]
        return disc(x, y, radius, swatch, swatch.letter)

    # From the scores on

    @property
    def _has_orders(self) -> bool:
        return self.model.task.head in ("concat", "bilinear")

    def _box(self, left: float, score: int, text: str, **attributes: Any) -> None:
        y, size = self._y(score), min(13.5, 1.8 * WIDE / len(text))
        box = {"x": left + 1, "y": y - 12, "width": WIDE - 2, "height": 24, "rx": 6}
        frame = el("rect", **box, stroke=INK, stroke_opacity=0.45, style=f"fill:{PAPER}")
        self.shapes.append(el("g", frame, label(left + WIDE / 2, y, text, size), **attributes))
        self._cover(y - 12, y + 30)

    def _orders(self) -> None:
        """The head's output with each end first."""
        left, start = self.x, int(self.model.one_score)
        for output in self.outputs:
            a, b = (float(order[output - start]) for order in self.prediction.orders)
            same = math.isclose(a, b, rel_tol=1e-12)
            first, second = (number(a),) * 2 if same else numbers_apart(a, b)
            rows = range(2 * self.size)
            weights = " ".join(f"w{output}.{row}" for row in rows) + f" w{output} b{output}"
            self._box(left, output, first, **_value(f"first{output}", f"t{output}"), class_="order")
            swapped = _value(
                f"second{output}", f"u v {weights}", opacity=0.5 if self.directed else 1
            )
            self._box(left + WIDE, output, second, **swapped, class_="order")
            y = self._y(output)
            self.wires.append(wire(left, y, left + 2 * WIDE + GAP, y, **_value(f"s{output}")))
        top = self._y(self.outputs[0]) - 23
        captions = {0.5 * WIDE: "u, v", 1.5 * WIDE: "v, u"}
        captions[2.5 * WIDE + GAP] = "the first" if self.directed else "their mean"
        if self.model.one_score:  # the score above is in the way
            top += 47
        self.shapes += [label(left + x, top, t, 12, fill_opacity=0.8) for x, t in captions.items()]
        self._title(left + WIDE, "Both orders", "scores")
        self.x += 2 * WIDE + GAP

    def _scores(self) -> float:
        """Returns where they end."""
        if self._has_orders:
            self._orders()
        texts = _top_two_apart(self.prediction.scores.numpy())
        for score in self.shown:
            sources = f"first{score}" + f" second{score}" * (not self.directed)
            link = _value(f"s{score} s", sources if self._has_orders else f"t{score}")
            self._box(self.x, score, texts[score], **link, class_="score")
        if self.model.one_score:
            fixed = label(self.x + WIDE / 2, self._y(0) - 23, "fixed", 12, fill_opacity=0.8)
            self.shapes.append(fixed)
        self._title(self.x + WIDE / 2, "Scores" if self.model.classes else "Score", "scores")
        self.x += WIDE + 1.5 * GAP
        return self.x - 1.5 * GAP

    def _softmax(self, start: float) -> tuple[float, str]:
        """Returns the height and the id of what the loss is taken from."""
        classes, found, left = self.model.classes, self.prediction, self.x
        swatches, names = class_swatches(classes), short_names(classes, 13)
        texts = _top_two_apart(found.predicted)
        texts = ["≈ 1" if text == "1" and len(classes) > 1 else text for text in texts]
        for k in self.shown:
            y, weight = self._y(k), 700 if k == found.chosen else None
            # Every score has a part in every probability.
            for other in self.shown if len(self.shown) <= MOST_CLASSES else [k]:
                look = _value(f"p{k}", "s", stroke_opacity=0.4 if other == k else 0.12)
                self.wires.append(wire(start, self._y(other), left, y, **look))
            bar = {"x": left + 20, "y": y + 2, "height": 9, "rx": 3}
            row = [
                self._class_disc(left + 8, y, k, 9),
                label(
                    left + 20, y - 7, names[classes[k]], 12, text_anchor="start", font_weight=weight
                ),
                label(left + BAR, y - 7, texts[k], 12.5, text_anchor="end", font_weight=weight),
                el("rect", **bar, width=BAR - 20, fill=INK, fill_opacity=0.08),
                el(
                    "rect",
                    **bar,
                    width=(BAR - 20) * found.predicted[k],
                    fill=swatches[classes[k]].fill,
                ),
            ]
            self.shapes.append(el("g", row, **_value(f"p{k}", "s"), class_="chance"))
        if rest := [k for k in range(len(classes)) if k not in self.shown]:
            others = f"{len(rest)} more: {number(found.predicted[rest].sum())}"
            self.shapes.append(
                label(left + BAR, self._y(self.shown[-1]) + 26, others, 12, text_anchor="end")
            )
        self._title(left + BAR / 2, "Softmax", "softmax")
        self.x += BAR
        right = classes.index(str(found.target)) if found.target in classes else 0
        return self._y(right) + 6 if right in self.shown else 0, f"p{right}"

    def _quantity(self, start: float) -> tuple[float, str]:
        mean, spread = map(number, self.model.scale)
        sums = f"{mean} + {spread} × {number(self.prediction.scores.item())}"
        self.wires.append(wire(start, 0, self.x, 0, **_value("p", "s")))
        self._title(self.x + BAR / 2, "Prediction", "softmax")
        self._result(BAR, sums, quantities(self.prediction)[0], **_value("p", "s"))
        return 0, "p"

    def _loss(self, y: float, source: str) -> None:
        found, start = self.prediction, self.x
        self.x += GAP
        self._title(self.x + LOSS / 2, "Loss", "loss")
        if found.loss is None:
            self._result(LOSS, "no right answer", "?", opacity=0.6)
        else:
            link = _value("loss", source)
            self.wires.append(wire(start, y, self.x, 0, stroke=ACCENT, stroke_opacity=1, **link))
            right = f"right: {shorten(str(found.target), 12)}" if self.model.classes else None
            self.shapes.append(label(self.x + LOSS / 2, -40, right, 12, fill_opacity=0.8))
            self._result(LOSS, self._loss_working(), number(found.loss), **link, class_="loss")
        self.x += 2

    def _loss_working(self) -> str:
        classes, found = self.model.classes, self.prediction
        if not classes:
            return "({} − {})²".format(*quantities(found))
        right = classes.index(str(found.target))
        chance, others = found.predicted[right], np.delete(found.predicted, right).sum()
        if 0 < others < 0.01:  # its own digits would be all nines
            return f"−ln (1 − {number(others)})"
        return f"−ln {number(chance) if chance else '(almost 0)'}"

    def _result(self, width: float, working: str, value: str, **attributes: Any) -> None:
        middle, box = self.x + width / 2, {"x": self.x, "y": -28, "width": width, "height": 56}
        parts = [
            el("rect", **box, rx=8, stroke=ACCENT, stroke_width=1.6, style=f"fill:{PAPER}"),
            label(middle, -13, working, min(12.5, 1.9 * width / len(working))),
            label(middle, 10, value, min(19, 1.7 * width / len(value)), font_weight=700),
        ]
        self.shapes.append(el("g", parts, **attributes))
        self.x += width


def _top_two_apart(values: Floats) -> list[str]:
    """With the digits that show which is the largest."""
    texts = [number(value) for value in values]
    if len(values) > 1:
        second, first = values.argsort()[-2:]
        texts[first], texts[second] = numbers_apart(values[first], values[second])
    return texts
