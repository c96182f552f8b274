"""A graph, and one layer's pass over it, as matrices. Row v belongs to the node that listens."""

from typing import NamedTuple

import numpy as np

from gnn_core.graph.columns import Floats, Indices
from gnn_core.nn.edges import Edges
from gnn_core.nn.gnn import Run
from gnn_core.nn.rounding import rounded_embeddings
from gnn_core.nn.trace import Aggregation, LayerTrace, PerMessage, Shared, Step


def adjacency(edges: Edges, nodes: Indices) -> Floats:
    """A[v, u] is the weight from u to v, or 0. Only these nodes' rows and columns are built."""
    places = np.full(edges.num_nodes, -1)
    places[nodes] = np.arange(len(nodes))
    rows, columns = places[edges.neighbours.receivers], places[edges.neighbours.senders]
    kept, block = (rows >= 0) & (columns >= 0), np.zeros((len(nodes), len(nodes)))
    np.add.at(block, (rows[kept], columns[kept]), edges.strengths.numpy()[kept])
    return block


def laplacian(edges: Edges, nodes: Indices) -> tuple[Floats, Floats, Floats]:
    """A, D and L = D − A. D has each node's degree on its diagonal: the weights that arrive."""
    a, d = adjacency(edges, nodes), np.diag(edges.degrees.numpy()[nodes])
    return a, d, d - a


class Product(NamedTuple):
    """result = Â · h · w + bias, where the aggregation is a product at all."""

    edges: Edges  # Â
    h: Floats  # [nodes, in]
    made_by: str  # the term that made h from the layer's input, if one did
    w: Floats | None  # [in, out]
    bias: Floats | None  # [out]
    result: Floats  # [nodes, out]
    is_product: bool  # a max is not, and nor are messages that depend on their edges


def as_product(trace: LayerTrace, aggregation: Aggregation) -> Product:
    """With the matrix of weights that comes just before the aggregation or just after it."""
    sent, edges, result = aggregation.sent, aggregation.edges, aggregation.output
    steps = [step for step in trace.steps if isinstance(step, Step)]
    if isinstance(sent, PerMessage):
        return Product(edges, trace.input.numpy(), "", None, None, result.numpy(), False)
    maker = next((step for step in steps if step.output is sent), None)
    product = Product(
        edges.averaged if aggregation.aggregator == "mean" else edges,
        sent.numpy(),
        maker.term if maker else "",
        None,
        None,
        result.numpy(),
        aggregation.aggregator in ("sum", "mean"),
    )
    if not product.is_product:
        return product
    for step in steps:
        match step.expression:
            case (Shared(w), "·", h) if w.ndim == 2 and h is trace.input and step is maker:
                return product._replace(h=trace.input.numpy(), made_by="", w=w.detach().numpy().T)
            case (Shared(w), "·", h, *rest) if w.ndim == 2 and h is result:
                bias = next(
                    (b.values.detach().numpy() for b in rest if isinstance(b, Shared)), None
                )
                weights = w.detach().numpy().T
                return product._replace(w=weights, bias=bias, result=step.output.numpy())
    return product


def shuffled(run: Run, order: Indices) -> Run:
    """The same network, on the same graph with its nodes listed in this order."""
    return run.network.run([run.graphs[0].subgraph(order)], run.encoding)


def largest_change(run: Run, order: Indices, again: Run) -> float:
    """In any node's embedding, beyond rounding. It is 0 if the network is equivariant."""
    before, after = (rounded_embeddings(each, len(run.traces)) for each in (run, again))
    changes = np.abs(before.values[order] - after.values)
    room = before.slack[order] + after.slack + 1e-9 * np.abs(after.values).max(initial=0)
    return float(changes[changes > room].max(initial=0))
