"""How much of the shared server's memory one network may take."""

from collections.abc import Sequence

from gnn_core.errors import InputError
from gnn_core.graph import Graph
from gnn_core.graph.features import Encoding
from gnn_core.nn.spec import ModelSpec

MAX_NUMBERS = 20_000_000


def check_effort(graphs: Sequence[Graph], *specs: ModelSpec) -> None:
    nodes = sum(graph.num_nodes for graph in graphs)
    messages = nodes + sum(len(graph.neighbours.senders) for graph in graphs)
    encoding = Encoding.of(graphs)
    for spec in specs:
        if (numbers := _numbers(spec, nodes, messages, encoding)) > MAX_NUMBERS:
            raise InputError(
                f"{spec.name} would hold about {numbers:,} numbers here; the limit is "
                f"{MAX_NUMBERS:,}. Choose fewer layers, shorter vectors or fewer input features."
            )


def _numbers(spec: ModelSpec, nodes: int, messages: int, encoding: Encoding) -> int:
    features = len(encoding.dimensions)
    widths = spec.widths(features)[:-1]
    costs = [spec.kind.cost_with_extras(spec, width, encoding.edges) for width in widths]
    # Every layer's working is kept, but only one layer's messages exist at a time.
    per_message = max((cost.per_message for cost in costs), default=0)
    return nodes * (features + sum(cost.per_node for cost in costs)) + messages * per_message
