"""DiffPool without labels: learning clusters from the link and entropy losses alone."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from scipy.sparse import csr_array
from torch import Tensor

from gnn_core.errors import InputError, check_whole
from gnn_core.graph import Graph, GraphLike, as_graph
from gnn_core.graph.features import Encoding
from gnn_core.learning.adam import Adam
from gnn_core.learning.history import MAX_KEPT_NUMBERS
from gnn_core.learning.model import Model
from gnn_core.nn.aggregators import pool_all
from gnn_core.nn.batch import Batch
from gnn_core.nn.blocks import seeded
from gnn_core.nn.diffpool import DiffPool, Pooled
from gnn_core.nn.gnn import GNN
from gnn_core.nn.pooling import Hierarchy, Stage, adjacency_of
from gnn_core.nn.rounding import Rounded
from gnn_core.nn.spec import Aggregator, ModelSpec

SPEC = ModelSpec("gcn", depth=2, width=32, activation="tanh")
RATE = 0.01
EPOCHS = 200
MAX_CLUSTERS = 256
# Training is in float32, so two sums of the same numbers agree only this far.
LEARNED_TOLERANCE = 1e-4


class Snapshot(NamedTuple):
    number: int
    levels: list[Pooled]
    last: Tensor  # [graphs, clusters, d]


def hierarchy_of(
    graphs: Sequence[Graph], snapshot: Snapshot, which: int = 0, readout: Aggregator = "sum"
) -> Hierarchy:
    """One graph's stages, in the same record as painted and detected clusters use."""
    start, size = sum(graph.num_nodes for graph in graphs[:which]), graphs[which].num_nodes
    stages: list[Stage] = []
    links = adjacency_of(graphs[which])
    for level in snapshot.levels:
        z, s, x = (
            t.double().numpy()
            for t in (level.z[start : start + size], level.s[start : start + size], level.x[which])
        )
        stages.append(Stage(csr_array(s), links, z, x, x, coarse=bool(stages)))
        links, size = stages[-1].pooled_links, s.shape[1]
        start = which * size
    flat = pool_all(torch.from_numpy(stages[0].input), readout)
    final = pool_all(snapshot.last[which].double(), readout).numpy()
    values = [stages[0].input, *(stage.output for stage in stages), final[None]]
    rounded = [Rounded.mixed(each, LEARNED_TOLERANCE) for each in values]
    return Hierarchy(stages, final, flat.numpy(), rounded)


def model_hierarchy(model: Model, graph: GraphLike) -> Hierarchy:
    """What a network that was trained with a DiffPool readout makes of any graph."""
    if model.pooling is None:
        raise InputError("This network has a flat readout, so it has no hierarchy.")
    batch = model.batch([as_graph(graph)])
    levels, last = model.pooling(model.gnn(batch.x, batch.edges), batch)
    return hierarchy_of(batch.graphs, Snapshot(model.epoch, levels, last), 0, model.task.readout)


class Clustering:
    """A run that can be watched and scrubbed. Several graphs share one network."""

    def __init__(
        self,
        graphs: Sequence[Graph],
        clusters: Sequence[int],
        seed: int = 0,
        epochs: int = EPOCHS,
        spec: ModelSpec = SPEC,
    ) -> None:
        check_whole("number of epochs", epochs)
        if not isinstance(clusters, Sequence) or not clusters:
            raise InputError("Give the number of clusters for each level, such as [4, 2].")
        for count in clusters:
            check_whole("number of clusters", count, least=1)
            if count > MAX_CLUSTERS:
                raise InputError(f"Too many clusters: the limit is {MAX_CLUSTERS} a level.")
        if not all(graph.num_nodes for graph in graphs):
            raise InputError("An empty graph has nothing to cluster.")
        self.graphs, self.epochs = graphs, epochs
        encoding = Encoding.of(graphs)
        self._batch = Batch.of(graphs, encoding)
        width, generator = len(encoding.dimensions), seeded(seed)
        # The losses are about S alone, so only the networks that assign are trained.
        with torch.no_grad():
            self._z = GNN(spec, width, generator, encoding.edges).eval()(
                self._batch.x, self._batch.edges
            )
        self._pooling = pooling = DiffPool(spec, width, clusters, generator, encoding.edges).eval()
        trained = [*pooling.assign.parameters(), *pooling.choose.parameters()]
        self._optimiser = Adam(trained, RATE)
        self._kept: list[Snapshot] = []
        self._stride = 1 + len(self._z) * (spec.width + clusters[0]) * epochs // MAX_KEPT_NUMBERS
        self._forward(0)

    @torch.enable_grad()
    def _forward(self, number: int) -> None:
        levels, last = self._pooling(self._z, self._batch, detach=True)
        # Pressing for firm choices from the start would fix the first, random ones.
        firmness = number / max(self.epochs, 1)
        self._loss = torch.stack([(p.link_loss + firmness * p.entropy).sum() for p in levels]).sum()
        self.latest = self.best = Snapshot(
            number, [Pooled(*(t.detach() for t in p)) for p in levels], last.detach()
        )
        if number % self._stride == 0:
            self._kept.append(self.latest)

    @property
    def finished(self) -> bool:
        return self.latest.number >= self.epochs

    @property
    def kept(self) -> list[int]:
        return sorted({snapshot.number for snapshot in (*self._kept, self.latest)})

    def advance(self, epochs: int, seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        for _ in range(min(epochs, self.epochs - self.latest.number)):
            self._optimiser.zero_grad()
            self._loss.backward()
            self._optimiser.step()
            self._forward(self.latest.number + 1)
            if time.monotonic() > deadline:
                break

    def at(self, number: int) -> Snapshot:
        return min([self.latest, *self._kept], key=lambda kept: abs(kept.number - number))


def with_identities(graph: Graph) -> Graph:
    """With equal inputs, mirror-image communities get equal rows of S and can never be split."""
    return replace(graph, features="identity") if graph.featureless else graph


def diffpool(
    graph: GraphLike,
    clusters: Sequence[int],
    seed: int = 0,
    *,
    epochs: int = EPOCHS,
    spec: ModelSpec = SPEC,
    identities: bool = True,
) -> Hierarchy:
    """Learn a hierarchy with so many clusters at each level.

    A graph without features gets one-hot identities, unless `identities` is False.

    >>> import networkx as nx
    >>> first, *_, last = diffpool(nx.barbell_graph(4, 0), clusters=[2]).stages[0].membership
    >>> bool(first != last)
    True
    """
    graph = with_identities(as_graph(graph)) if identities else as_graph(graph)
    run = Clustering([graph], clusters, seed, epochs, spec)
    run.advance(epochs)
    return hierarchy_of([graph], run.latest)
