"""A GNN with its readout and its head: all that is needed to predict."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gnn_core.errors import InputError
from gnn_core.graph import Graph, GraphLike, as_graph, as_graphs
from gnn_core.graph.columns import Floats, is_numeric
from gnn_core.graph.edge_values import EdgeEncoding
from gnn_core.graph.features import Encoding, input_columns
from gnn_core.learning.metrics import USUAL_THRESHOLD, Scores
from gnn_core.learning.task import Task
from gnn_core.nn import heads
from gnn_core.nn.aggregators import pool
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import seeded
from gnn_core.nn.diffpool import DiffPool
from gnn_core.nn.dropout import Dropout
from gnn_core.nn.gnn import GNN, Run
from gnn_core.nn.sparse import as_dense
from gnn_core.nn.spec import ModelSpec

MAX_WEIGHTS = 4_000_000  # in one matrix
POOLING_LOSS_WEIGHT = 0.1


class Embedded(NamedTuple):
    h: Tensor  # [nodes, d] or, for a graph task, [graphs, d]
    pooling_loss: Tensor | None = None  # DiffPool's own


class Model(nn.Module):
    """`embed` gives a vector for each node or graph, and `score` turns those into outputs.

    Its weights start as the seed's. `train` hands out frozen models, ready to `predict`.
    """

    def __init__(
        self,
        spec: ModelSpec,
        task: Task,
        encoding: Encoding,
        classes: tuple[str, ...],  # none for regression
        scale: tuple[float, float] = (0.0, 1.0),  # a quantity is mean + spread × the head's output
        seed: int = 0,
        generator: torch.Generator | None = None,  # the seed's, for a caller who draws on from it
    ) -> None:
        super().__init__()
        self.spec, self.task, self.encoding = spec, task, encoding
        self.classes, self.scale, self.seed, self.epoch = classes, scale, seed, 0
        # Two classes of edge need one score: how much likelier the second is than the first.
        self.one_score = task.level == "edge" and len(classes) == 2
        outputs = 1 if self.one_score else max(len(classes), 1)
        if task.head == "dot":
            if outputs > 1:
                raise InputError(f"A dot product gives one number, too few for {outputs} classes.")
            spec = replace(spec, last_activation=False)  # after ReLU no product could be negative
        widths = spec.widths(len(encoding.dimensions))
        _check_size(spec, task, encoding, outputs)

        generator = generator or seeded(seed)
        self.gnn = GNN(spec, widths[0], generator, encoding.edges)
        self.pooling = (
            DiffPool(spec, widths[0], task.clusters, generator, encoding.edges)
            if task.clusters
            else None
        )
        width = sum(widths) if task.all_layers and task.level == "graph" else widths[-1]
        self.head = heads.make_head(task.head, width, outputs, generator)

    def embed(self, batch: Batch, dropout: Dropout | None = None) -> Embedded:
        if self.task.level != "graph":
            return Embedded(self.gnn(batch.x, batch.edges, dropout))
        embeddings = self.gnn.embeddings(batch.x, batch.edges)
        h, graph_index, pooling_loss = as_dense(embeddings[-1]), batch.graph_index, None
        if self.task.all_layers:
            h = torch.cat([as_dense(each) for each in embeddings], dim=1)
        if self.pooling is not None:
            levels, clusters = self.pooling(h, batch)
            h = clusters.flatten(0, 1)
            graph_index = torch.arange(len(clusters)).repeat_interleave(clusters.shape[1])
            # The link loss grows with the graph, and would drown the labels' loss in a large one.
            losses = [p.link_loss / batch.sizes.clamp(min=1).sqrt() + p.entropy for p in levels]
            pooling_loss = POOLING_LOSS_WEIGHT * torch.stack(losses).mean()
        h = pool(h, graph_index, len(batch.graphs), self.task.readout)
        return Embedded(dropout(h) if dropout else h, pooling_loss)

    def score(self, h: Tensor, items: Tensor, directed: bool = False) -> Tensor:
        """[examples, classes] of logits, or [examples, 1] of quantities on the training scale."""
        if self.task.level != "edge":
            return self.head(h.index_select(0, items))
        scores = heads.score_pairs(self.head, h, items, directed)
        return nn.functional.pad(scores, (1, 0)) if self.one_score else scores

    def forward(self, batch: Batch, items: Tensor) -> Tensor:
        return self.score(self.embed(batch).h, items, batch.directed)

    def interpret(self, outputs: Tensor) -> Floats:
        """The head's outputs as probabilities, or as quantities in the targets' own units."""
        return self.judge(outputs, np.zeros(0)).predictions

    def judge(
        self, outputs: Tensor, targets: np.ndarray, threshold: float = USUAL_THRESHOLD
    ) -> Scores:
        """The head's outputs beside the right answers."""
        if not self.classes:
            mean, spread = self.scale
            return Scores(mean + spread * outputs.detach()[:, 0].double().numpy(), targets)
        # torch's softmax is much quicker down columns than along short rows.
        logs = outputs.detach().T.double().contiguous().log_softmax(dim=0).numpy().T
        return Scores(np.exp(logs), targets, threshold, logs)

    @property
    def blank(self) -> Callable[[], Model]:
        """Makes a new model of the same shape, without holding on to this one."""
        return partial(
            Model, self.spec, self.task, self.encoding, self.classes, self.scale, self.seed
        )

    def numbers(self) -> list[Tensor]:
        """A flat view of each tensor that training changes. End to end, they are its `weights`."""
        return [torch.zeros(0), *(tensor.view(-1) for tensor in self.state_dict().values())]

    def load(self, weights: Tensor) -> Model:
        numbers = self.numbers()
        for tensor, values in zip(numbers, weights.split([*map(len, numbers)]), strict=True):
            tensor.copy_(values)
        return self

    def freeze(self, epoch: int = 0) -> Model:
        """End its training, and put it in float64, like everything that a page explains."""
        self.epoch = epoch
        return self.double().eval().requires_grad_(False)

    def predict(
        self, graph: GraphLike, pairs: Sequence[Sequence[Hashable]] | None = None
    ) -> Floats:
        """A row for each node, for the graph, or for each pair (by default, each edge).

        A row holds the probability of each of `classes`, or is one quantity.
        """
        batch = self.batch([graph := as_graph(graph)])
        items = np.arange(graph.num_nodes if self.task.level == "node" else 1)
        if self.task.level == "edge":
            named = [[graph.index(u), graph.index(v)] for u, v in (() if pairs is None else pairs)]
            items = graph.edges if pairs is None else np.array(named, np.int64).reshape(-1, 2)
        return self.interpret(self(batch, torch.tensor(items)))

    def run(self, graphs: GraphLike | Sequence[GraphLike]) -> Run:
        """Each layer's working."""
        return self.gnn.run(self._accepted(graphs), self.encoding)

    def batch(self, graphs: Sequence[Graph]) -> Batch:
        return Batch.of(self._accepted(graphs), self.encoding, torch.float64)

    def accepts(self, graph: Graph) -> bool:
        """Whether the graph has the kind of input that the network was made for."""
        ours = [(name, kinds is None) for name, kinds in self.encoding.categories.items()]
        theirs = [(name, is_numeric(column)) for name, column in input_columns(graph).items()]
        edges = EdgeEncoding.of([self.task.without_answers(graph)]).as_read(self.spec.rule.reads)
        known = self.encoding.edges
        # An edge that has no values is a plain one, but values that it does have must be known.
        return (
            ours == theirs
            and {*edges.numbers} <= {*known.numbers}
            and (bool(known.types) or not edges.types)
        )

    def _accepted(self, graphs: GraphLike | Sequence[GraphLike]) -> list[Graph]:
        if not all(map(self.accepts, result := as_graphs(graphs))):
            wanted, edges = ", ".join(list(self.encoding.categories)[:5]), self.encoding.edges
            on_edges = ", ".join([*edges.numbers[:5], *["type"] * bool(edges.types)]) or "nothing"
            raise InputError(
                f"This network takes other input features: {wanted}. On edges it takes {on_edges}."
            )
        return [*map(self.task.without_answers, result)]

    def __repr__(self) -> str:
        return f"Model({self.spec.name}, {self.task.level} {self.task.kind}, epoch {self.epoch})"

    def _repr_html_(self) -> str:
        from gnn_core.figures.notebook import model_html

        return model_html(self)


def _check_size(spec: ModelSpec, task: Task, encoding: Encoding, outputs: int) -> None:
    widths = spec.widths(len(encoding.dimensions))
    cost = spec.kind.cost_with_extras
    in_layers = [cost(spec, width, encoding.edges).weights for width in widths[:-1]]
    in_head = outputs * widths[-1] * (widths[-1] if task.head == "bilinear" else 1)
    if max([in_head, *in_layers]) > MAX_WEIGHTS:
        raise InputError(
            f"This network would need over {MAX_WEIGHTS:,} weights. Use fewer features."
        )
