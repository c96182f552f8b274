"""Home's last layer as Â · H · W, under the graph's own matrices A, D and L."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el, join, label, legend, stressed, svg
from gnn_core.figures.tables import row_of
from gnn_core.graph.columns import Indices
from gnn_core.graph.subgraphs import neighbourhood
from gnn_core.nn.gnn import Run
from gnn_core.nn.matrices import Product, adjacency, as_product, laplacian, largest_change, shuffled
from gnn_core.nn.trace import Aggregation
from gnn_core.words import number, shorten
from ui.views.elements import answer, setting
from ui.views.film import Stop, film, transport
from ui.views.flow.story import step_names
from ui.views.formulas import layer_formula, maths
from ui.views.grids import Grid, Order
from ui.views.tiles import pointer
from ui.work.view import HomeView

WIDTH, MARGIN = 900, 24.0
MOST_NODES = 40  # of a larger graph, those nearest to the selected node have their rows shown


def node_order(size: int, shuffles: int) -> Indices:
    """Each shuffle gives an order of its own, and never the first one where there is another."""
    order = np.random.default_rng(shuffles).permutation(size) if shuffles else np.arange(size)
    return order[::-1] if shuffles and (order == np.arange(size)).all() else order


class Board:
    """The matrices of one run, and the ids by which their cells feed each other."""

    def __init__(self, run: Run, nodes: Indices, order: Order) -> None:
        self.run, self.nodes, self.order = run, nodes, order

    def lit(self, *rows: int) -> dict[str, Any]:
        return {"data_light": {"graph": [self.order.names[row] for row in rows]}}

    def square(self, title: Any, values: Any, cell: Any) -> Grid:
        return Grid(title, values, cell, self.order, columns_are_nodes=True, named=True)

    def of_graph(self, editable: bool) -> list[Grid | str]:
        a, d, laplace = laplacian(self.run.edges.with_weights, self.nodes)

        def of_a(v: int, u: int) -> dict[str, Any]:
            edge = [self.order.names[u], self.order.names[v]]
            toggle = {"do": "cut" if a[v, u] else "connect", "edge": edge} if editable else None
            return {"data_is": f"A{v}.{u} A{v}", "data_event": toggle, **self.lit(v, u)}

        def of_d(v: int, u: int) -> dict[str, Any]:
            edges = " ".join(f"A{v}.{each}" for each in np.flatnonzero(a[v]))
            return {"data_is": f"D{v}.{u}", "data_from": edges, **self.lit(v)} if u == v else {}

        def of_l(v: int, u: int) -> dict[str, Any]:
            return {"data_is": f"L{v}.{u}", "data_from": f"A{v}.{u} D{v}.{u}", **self.lit(v, u)}

        return [
            self.square(_titled("D", "degrees"), d, of_d),
            "−",
            self.square(_titled("A", "adjacency"), a, of_a),
            "=",
            self.square(_titled("L", "Laplacian"), laplace, of_l),
        ]

    def features(self, title: Any, values: Any, name: str, sources: Any = None) -> Grid:
        def cell(v: int, column: int) -> dict[str, Any]:
            identity = {"data_is": f"{name}{v}.{column} {name}{v}", **self.lit(v)}
            return identity | {"data_from": sources and sources(v, column)}

        return Grid(title, values[self.nodes], cell, self.order)

    def weights(self, name: str, values: Any) -> Grid:
        def cell(row: int, column: int) -> dict[str, Any]:
            return {"data_is": f"{name}{column}.{row} {name}{column}"}

        return Grid(_titled(name), values, cell, self.order, rows_are_nodes=False)

    def of_layer(self, product: Product, operator: str) -> list[Grid | str]:
        trace, hat = self.run.traces[-1], adjacency(product.edges, self.nodes)
        mixes_columns = product.w is not None or product.h.shape[1] != product.result.shape[1]

        def of_hat(v: int, u: int) -> dict[str, Any]:
            return {"data_is": f"N{v}.{u}", "data_from": f"A{v}.{u}", **self.lit(v, u)}

        def sources(v: int, column: int) -> str:
            within = "" if mixes_columns else f".{column}"
            heard = (f"N{v}.{u} H{u}{within}" for u in np.flatnonzero(hat[v]))
            return " ".join([*heard, f"W{column} b{column}"])

        name = f"{product.made_by.partition('_')[0]}(H)" if product.made_by else "H"
        parts: list[Grid | str] = [
            self.square(_titled("Â", "who hears whom"), hat, of_hat),
            operator,
            self.features(_titled(name), product.h, "H"),
        ]
        if product.w is not None:
            parts += ["·", self.weights("W", product.w)]
        if product.bias is not None:
            parts += ["+", self.weights("b", product.bias[None])]
        if not step_names(trace, before_sending=False):
            return [*parts, "=", self.features(_titled("H′"), product.result, "P", sources)]

        def finished(v: int, column: int) -> str:
            return f"P{v}" + f" H{v}" * trace.keeps_own

        symbols = f"Â {name}" + " W" * (product.w is not None) + " + b" * (product.bias is not None)
        result = self.features(symbols * product.is_product, product.result, "P", sources)
        output = self.features(_titled("H′"), trace.output.numpy(), "Z", finished)
        return [*parts, "=", result, "→", output]


def _titled(symbol: str, meaning: str = "") -> Markup:
    return join(el("tspan", symbol, font_weight=700), el("tspan", f" {meaning}", font_size=13))


def _line_up(parts: Sequence[Grid | str], height: float, said: str) -> Markup:
    def room(part: Grid | str) -> float:
        if isinstance(part, str):
            return 16 + 8 * len(part)
        return part.width + part.named * (16 + 6.5 * min(6, max(map(len, part.order.names))))

    width, x, middle, shapes = sum(map(room, parts)) + 2 * MARGIN, MARGIN, 40 + height / 2, []
    for part in parts:
        x += room(part)
        if isinstance(part, Grid):
            shapes.append(part.draw(x - part.width, middle))
        elif part == "→":
            shapes.append(pointer((x - 20, middle), (x - 4, middle)))
        else:
            shapes.append(label(x - room(part) / 2, middle, part, 20 if len(part) == 1 else 14))
    share = f"--share:{min(100 * width / WIDTH, 100):.0f}%"  # so that both rows have one scale
    return svg(width, height + 60, said, shapes, class_="picture matrices", style=share)


def matrix_view(run: Run, node: int, view: HomeView, editable: bool, about: str) -> Markup:
    """A shuffle really runs the network again, and the cells are then that run's."""
    (graph,), shuffles = run.graphs, view.shuffles
    order, earlier = (node_order(graph.num_nodes, n) for n in (shuffles, max(shuffles - 1, 0)))
    again = shuffled(run, order) if shuffles else run
    whole = graph.num_nodes <= MOST_NODES
    rows = np.flatnonzero(
        np.isin(order, order if whole else neighbourhood(graph, node, MOST_NODES))
    )
    before = np.argsort(np.argsort(np.argsort(earlier)[order[rows]]))
    names = [graph.names[index] for index in order[rows]]
    board = Board(again, rows, Order(names, before.tolist(), names.index(graph.names[node])))

    steps = again.traces[-1].aggregations if again.traces else []
    chosen = min(view.aggregation, len(steps) - 1)
    if steps:
        step, trace = steps[chosen], again.traces[-1]
        product = as_product(trace, step)
        layer = board.of_layer(product, "·" if product.is_product else step.aggregator)
        sentence, remark = _sentence(again, step, product), _meaning(again, step, product)
    else:
        layer = [board.features(_titled("H"), again.embeddings[-1], "H")]
        hidden = "does not show its messages" if run.spec.kind.hears else "ignores the edges"
        cause = f"This layer {hidden}" if again.traces else "There is no layer"
        sentence, remark = join(f"{cause}, so there is no Â. H has a row for each node."), None
    if shuffles:
        sentence = _equivariance(largest_change(run, order, again))
    height = board.order.step * len(rows)
    tallest = max(height, *(part.height for part in layer if isinstance(part, Grid)))
    pictures = [
        _line_up(layer, tallest, "The last layer as matrices"),
        _line_up(board.of_graph(editable), height, "The graph’s matrices: D − A = L"),
    ]
    stops = [Stop("Before"), Stop("Shuffled", 2.0)]
    player = transport(stops, "Shuffle") if shuffles else None
    controls = _buttons(steps, chosen, shuffles, player)
    hint = " Click a cell of A to add or erase its edge." * editable
    part = f" Only the {len(rows)} nodes nearest the selected one are shown." * (not whole)
    written = layer_formula(again.traces[-1].formula) if again.traces else None
    under = row_of(legend(remark, hint, part, f" {about}"), written, kind="spread explained")
    shown = controls, answer(sentence), pictures, under
    return (
        film(f"shuffle {shuffles}", stops, shown, at=1, autoplay=True) if shuffles else join(shown)
    )


def _buttons(steps: Sequence[Aggregation], chosen: int, shuffles: int, player: Any) -> Markup:
    def button(text: str, changes: dict[str, int], **more: Any) -> Markup:
        return el("button", text, data_event=setting(changes), **{"class_": "small", **more})

    kinds = (
        button(
            shorten(step.edges.title or step.aggregator, 14),
            {"home.aggregation": index},
            aria_pressed=str(index == chosen).lower(),
        )
        for index, step in enumerate(steps[:8] if len(steps) > 1 else ())
    )
    return row_of(
        button("Shuffle the nodes", {"home.shuffles": shuffles + 1}, class_="primary"),
        button("Put them back", {"home.shuffles": 0}) if shuffles else None,
        kinds,
        player,
        kind="centred shuffling",
    )


def _sentence(run: Run, step: Aggregation, product: Product) -> Markup:
    if not product.is_product:
        sentence = "Layer {k} is *no matrix product*: Â only says which rows of H each node hears."
    elif product.w is None:
        sentence = "In layer {k}, *one product* passes every message: Â mixes the rows of H."
    else:
        sentence = "In layer {k}, *Â mixes the rows* of H, its nodes, and *W mixes its columns*."
    return stressed(sentence, k=len(run.traces))


def _meaning(run: Run, step: Aggregation, product: Product) -> Markup:
    edges = step.edges
    changes = [
        f"only the edges of type {shorten(edges.title, 20)}" if edges.title else None,
        "self-loops" if len(edges.senders) > len(run.edges.senders) else None,
        None if edges.weights is None else join("the weights ", maths(edges.weight_symbol)),
        "each row divided by its number of messages" if product.edges is not edges else None,
    ]
    made = [join(" and " if n else " with ", each) for n, each in enumerate(filter(None, changes))]
    more = " The rest of the formula gives H′." * bool(step_names(run.traces[-1], False))
    gcn = el("button", "Try GCN", class_="small", data_event=setting({"network.layer": "gcn"}))
    no_weights = None if run.spec.kind.has_weights else join(" This layer has no W. ", gcn)
    return join("Here Â is A", made, ".", more, no_weights)


def _equivariance(change: float) -> Markup:
    if change:
        return stressed(
            "In another order, the nodes get *other values*, by up to {change}. "
            "This network is not equivariant.",
            change=number(change),
        )
    return stressed(
        "Run again in this order, *every node gets the same values*; only its row has moved. "
        "That is equivariance."
    )
