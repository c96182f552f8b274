"""One node's update, step by step. Pointing at a term of the formula lights its numbers."""

from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from torch import Tensor

from gnn_core.figures.markup import el, join, note
from gnn_core.figures.tables import card, equation, matrix, row_of, table
from gnn_core.graph import Graph
from gnn_core.graph.indexing import group_indices
from gnn_core.nn.geometry import tied_groups
from gnn_core.nn.gnn import Run
from gnn_core.nn.trace import Aggregation, LayerTrace, MessageStep, PerMessage, Step
from gnn_core.words import number, short_names, shorten, vector
from ui.views.classes import few_names
from ui.views.formulas import layer_formula, maths

MOST_ROWS = 7


class _Card(NamedTuple):
    term: str
    title: str
    body: Markup


def arithmetic(run: Run, graph: Graph, node: int, layer: int) -> Markup:
    """How the node with this index got its value at this layer."""
    result = el("b", vector(run.embeddings[layer][node]), class_="result")
    when = f"layer {layer}" if layer else "the input"
    heading = el(
        "p", f"Node {shorten(graph.names[node], 24)} at {when} = ", result, class_="heading"
    )
    if layer == 0:
        entries = matrix(run.x[node], names=[shorten(d, 16) for d in run.encoding.dimensions[:6]])
        rows = [row_of(heading), row_of(card("Its features", entries))]
    else:
        trace = run.traces[layer - 1]
        cards = _cards(trace, graph, node)
        rows = [
            row_of(heading, layer_formula(trace.formula), kind="spread"),
            row_of(card(title, body, data_term=term) for term, title, body in cards),
        ]
    return el("div", rows, class_="arithmetic", data_reveal="", data_picture="")


def _cards(trace: LayerTrace, graph: Graph, node: int) -> list[_Card]:
    """Two for each aggregation, and one for each other step, or run of them with one term."""
    cards = []
    for term, run in groupby(trace.steps, lambda step: step.term if isinstance(step, Step) else ""):
        steps = list(run)
        for step in steps:
            if isinstance(step, Aggregation):
                cards += _aggregation_cards(trace, step, graph, node)
            elif isinstance(step, MessageStep):
                cards.append(_message_card(trace, step, graph, node))
        if own := [step for step in steps if isinstance(step, Step)]:
            title, shown = trace.titles.get(term, own[0].title), node
            if aggregation := trace.sent_in(own[-1]):  # it is the neighbours who take this step
                shown = next(iter(aggregation.inbox(node).senders.tolist()), node)
                title += f", shown for {shorten(graph.names[shown], 16)}"
            sums = [equation(*map(_part, s.at(shown)), "=", _part(s.output[shown])) for s in own]
            cards.append(_Card(term, title, row_of(sums)))
    return cards


def _part(part: str | Tensor) -> str | Markup:
    if isinstance(part, str):
        return part
    part = part.flatten(1) if part.ndim > 2 else part
    return matrix(part) if part.ndim else number(part.item())


def _message_card(trace: LayerTrace, step: MessageStep, graph: Graph, node: int) -> _Card:
    """A row for each message, named by its sender."""
    senders = step.edges.neighbours.of(node)[:MOST_ROWS].tolist()
    short = short_names((graph.names[sender] for sender in senders), 8)
    names = [f"{short[graph.names[sender]]}:" for sender in senders]
    written = step.at(node)
    if _is_function_of_last(trace, step):  # the card beside it has its input, row for row
        written = written[-1:]
    parts: list[str | Markup] = []
    for part in written:
        if isinstance(part, PerMessage):
            parts.append(matrix(part.values, names=names))
            names = []  # once is enough
        else:
            parts.append(_part(part))
    return _Card(step.term, trace.titles.get(step.term, step.title), equation(*parts))


def _is_function_of_last(trace: LayerTrace, step: MessageStep) -> bool:
    match step.expression:
        case (str(), PerMessage(values)):
            return any(b is step and a.output is values for a, b in pairwise(trace.steps))
    return False


def _aggregation_cards(
    trace: LayerTrace, step: Aggregation, graph: Graph, node: int
) -> list[_Card]:
    heard, which = step.edges.neighbours.degrees[node], shorten(step.edges.title, 16)
    if which and not heard:  # one of many types; its 0 shows in the next step
        return []
    nothing = None if heard else note("No neighbours, so 0.")
    return [
        _Card(
            "messages",
            f"Messages: {which}" if which else "Messages",
            _messages(trace, step, graph, node),
        ),
        _Card("aggregate", step.aggregator.capitalize(), join(matrix(step.output[node]), nothing)),
    ]


def _messages(trace: LayerTrace, step: Aggregation, graph: Graph, node: int) -> Markup:
    """A row for each different message: whose it is, how it is weighted, and what arrives."""
    inbox, symbol = step.inbox(node), step.edges.weight_symbol
    inputs = trace.input[inbox.senders]
    weights = [] if inbox.weights is None else [inbox.weights, *inbox.weight_parts.values()]
    alike = group_indices(tied_groups(np.column_stack([inputs, inbox.messages, *weights])).tolist())
    # A part that the weight's symbol names is written into it. Any other gets a column.
    named = {name: values for name, values in inbox.weight_parts.items() if name in symbol}
    apart = {name: values for name, values in inbox.weight_parts.items() if name not in symbol}
    changed = inbox.weights is not None or step.sent is not trace.input
    headers = ["from u", maths("h_u"), *map(maths, apart)]
    headers += [maths(symbol)] * (inbox.weights is not None) + ["message"] * changed

    rows = []
    for group in alike[:MOST_ROWS]:
        first, names = group[0], [graph.names[sender] for sender in inbox.senders[group].tolist()]
        count = el("b", f"{len(group)} nodes: ") if len(group) > 1 else "node "
        row = [[count, few_names(names, 3)], vector(inputs[first].tolist(), 4)]
        row += [number(values[first].item()) for values in apart.values()]
        if inbox.weights is not None:
            written = symbol
            for name, values in named.items():
                written = written.replace(name, number(values[first].item()))
            row.append(f"{written} = " * bool(named) + number(inbox.weights[first].item()))
        rows.append(row + [vector(inbox.messages[first].tolist(), 4)] * changed)
    hidden = sum(map(len, alike[MOST_ROWS:]))
    return join(table(headers, rows), note(f"and {hidden:,} more") if hidden else None)
