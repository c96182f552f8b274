"""What the film is about, and when each thing happens. All its numbers come from the run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch

from gnn_core.expressiveness.trees import Tree
from gnn_core.figures.atoms import input_swatches
from gnn_core.figures.theme import Swatch
from gnn_core.graph import Graph
from gnn_core.graph.columns import Floats, Indices
from gnn_core.learning.model import Model
from gnn_core.learning.prediction import Prediction
from gnn_core.nn.gnn import Run
from gnn_core.nn.trace import Aggregation, LayerTrace, Step
from gnn_core.words import short_names, shorten
from ui.views.film import Stop
from ui.views.tiles import furthest, largest, tint

MOST_NODES, MOST_EDGES = 120, 300  # of a larger graph, the selected node's neighbourhood is shown
MOST_TILED = 12, 20  # nodes and edges; past these, a value is a dot of colour
OWN_WAY: Any = "layer"  # in place of the aggregator, where a layer does not show its messages


class Times(NamedTuple):
    """One layer's positions on the timeline."""

    start: int
    sent: int
    aggregated: int
    updated: int


class Passing(NamedTuple):
    """The messages of one aggregation between drawn nodes, with their ends' places in `drawn`."""

    senders: Indices
    receivers: Indices
    weights: Floats | None
    messages: Floats


@dataclass(frozen=True, eq=False)
class Story:
    run: Run
    drawn: Graph  # all of the run's graph or a part of it, laid out
    swatch_of: Callable[[Sequence[int]], Swatch]  # nodes that are drawn as one, as on the canvas
    tree: Tree  # of the node to follow
    asked: Sequence[int] = ()  # the nodes whose embeddings the head gets; none for a readout
    model: Model | None = None
    prediction: Prediction | None = None
    trained: bool = False
    obstacle: str = ""  # why there is no prediction

    @property
    def graph(self) -> Graph:
        return self.run.graphs[0]

    @property
    def depth(self) -> int:
        return len(self.run.traces)

    @property
    def node(self) -> int:
        return self.tree.index

    @cached_property
    def values(self) -> list[Floats]:
        return self.run.embeddings

    @cached_property
    def rows(self) -> Indices:
        """Each drawn node's index in the run."""
        return np.array([self.graph.index(name) for name in self.drawn.names])

    @cached_property
    def places(self) -> Indices:
        """Each node's index among the drawn ones, or −1."""
        places = np.full(self.graph.num_nodes, -1)
        places[self.rows] = np.arange(len(self.rows))
        return places

    @property
    def followed(self) -> int:
        return int(self.places[self.node])

    @cached_property
    def _short_names(self) -> dict[int, dict[str, str]]:
        return {}

    def name(self, node: int, most: int) -> str:
        """Short, but not like any other drawn node's."""
        if most not in self._short_names:
            self._short_names[most] = short_names(self.drawn.names, most)
        name = self.graph.names[node]
        return self._short_names[most].get(name) or shorten(name, most)

    @property
    def tiled(self) -> bool:
        return self.drawn.num_nodes <= MOST_TILED[0] and self.drawn.num_edges <= MOST_TILED[1]

    @cached_property
    def scales(self) -> list[float]:
        """At the input and after each layer."""
        return [self.scale_of(values[self.rows]) for values in self.values]

    def scale_of(self, values: Any) -> float:
        """The size of number that gets the full colour. Written numbers keep their colours."""
        return self._largest if self._all_written else largest(values)

    @cached_property
    def colours(self) -> list[list[str]]:
        """For each layer and drawn node, where a value has room for only one."""
        colours = [
            [tint(value, scale) for value in furthest(values[self.rows]).tolist()]
            for values, scale in zip(self.values, self.scales, strict=True)
        ]
        # Every one-hot vector has a 1, so paints and elements keep their own colours.
        inputs = input_swatches(self.drawn)
        if self.values[0].shape[1] > 1 and len(set(inputs)) > 1:
            colours[0] = [swatch.fill for swatch in inputs]
        return colours

    @cached_property
    def _all_written(self) -> bool:
        return self.tiled and all(values.shape[1] == 1 for values in self.values)

    @cached_property
    def _largest(self) -> float:
        return max(largest(values[self.rows]) for values in self.values)

    def aggregations(self, layer: int) -> list[Aggregation]:
        trace = self.run.traces[layer - 1]
        heard = Aggregation(trace.input, self.run.edges, OWN_WAY, trace.output)
        return trace.aggregations or [heard] * self.run.spec.kind.hears

    @cached_property
    def passings(self) -> dict[int, list[Passing]]:
        return {k: [*map(self._passing, self.aggregations(k))] for k in self.layers}

    def _passing(self, step: Aggregation) -> Passing:
        every = step.edges.neighbours
        senders, receivers = self.places[every.senders], self.places[every.receivers]
        kept = np.flatnonzero((senders >= 0) & (receivers >= 0))
        inbox = step.messages(torch.from_numpy(kept))
        weights = None if inbox.weights is None else inbox.weights.numpy()
        return Passing(senders[kept], receivers[kept], weights, inbox.messages.numpy())

    def value_of(self, layer: int, node: int) -> dict[str, Any]:
        """Attributes that make an element this node's value after this layer, for pointing."""
        ids = f"h{layer}.{node}" + f" all{layer}" * self.run.spec.virtual_node
        return {"data_is": ids, "data_light": {"graph": [self.graph.names[node]]}}

    def message_of(self, layer: int, sender: int, receiver: int) -> dict[str, Any]:
        return {"data_is": f"m{layer}.{sender}.{receiver}", "data_from": f"h{layer - 1}.{sender}"}

    def sources(self, layer: int) -> list[str]:
        """For each drawn node, the ids of the values that its own after this layer is made from."""
        own = layer and self.run.traces[layer - 1].keeps_own
        heard = [{row} if own else set() for row in self.rows.tolist()]
        for passing in self.passings.get(layer, []):
            for u, v in zip(self.rows[passing.senders], passing.receivers, strict=True):
                heard[v].add(u)
        everyone = [f"all{layer - 1}"] * bool(layer and self.run.spec.virtual_node)
        return [
            " ".join([*(f"h{layer - 1}.{u}" for u in sorted(each)), *everyone]) for each in heard
        ]

    @property
    def training(self) -> dict[str, Any]:
        """An event that opens Training on this very network."""
        same = {"network.layer": self.run.spec.id, "network.depth": self.depth}
        return {"do": "go", "key": "training", "changes": {} if self.trained else same}

    # The timeline

    @property
    def layers(self) -> range:
        return range(1, self.depth + 1)

    def times(self, layer: int) -> Times:
        return Times(*range(3 * layer - 3, 3 * layer + 1))

    @property
    def unrolled(self) -> int:
        return 3 * self.depth + 1

    @property
    def embedded(self) -> int:
        return self.unrolled + 1

    @property
    def predicted(self) -> int:
        return self.unrolled + 2

    @property
    def judged(self) -> int:
        return self.unrolled + 3

    @property
    def stops(self) -> list[Stop]:
        stops = [Stop("Input")]
        for layer in self.layers:
            pace = 1 if layer == 1 else 0.7 if layer == 2 else 0.4  # it is the same idea again
            steps = {"send": 3.0, "aggregate": 2.4, "update": 1.8}
            stops += [Stop(f"Layer {layer}: {name}", pace * s) for name, s in steps.items()]
        stops += [Stop("Unrolled", 4.0), Stop("Embeddings", 2.2)]
        return stops + [Stop("Prediction", 2.2), Stop("Loss", 1.5)] * bool(self.prediction)


def step_names(trace: LayerTrace, before_sending: bool) -> list[str]:
    """Of what a node does to its vector before it sends it, or of all else that it does."""
    steps = (step for step in trace.steps if isinstance(step, Step))
    titles: dict[str, str] = {}
    for step in steps:
        if bool(trace.sent_in(step)) == before_sending:
            titles.setdefault(step.term, trace.titles.get(step.term, step.title))
    return list(titles.values())
