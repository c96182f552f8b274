"""Every example of a problem, with its right answer and the graph that its phase sees.

A split is drawn afresh for an edited graph, which would change more than the edit did. An exam
follows the edit: each example stays in its phase, and each phase is denied what it was before.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gnn_core.graph import Graph, edge_codes
from gnn_core.graph.columns import Column, Indices, cell_text, is_numeric, is_present
from gnn_core.learning.labels import as_numbers
from gnn_core.learning.problem import LINK_CLASSES, Problem
from gnn_core.learning.sight import same_pair
from gnn_core.learning.splits import Phase
from gnn_core.learning.task import Task, targets_of

NO_PHASE = ""  # of a question that the split does not ask


@dataclass(frozen=True, eq=False, repr=False)
class Exam:
    """An example is an index into the four arrays."""

    task: Task
    graphs: list[Graph]  # as the phases see them or, in a graph task, the whole set
    phases: np.ndarray  # their names
    seen: Indices  # which of the graphs
    nodes: Indices  # [examples, 1, 2 or 0]: the node or the pair, in that graph
    targets: Column  # a class's name or a quantity; None where there is no right answer

    @classmethod
    def of(cls, problem: Problem, edited: Graph | None = None) -> Exam:
        """`edited` takes the place of the problem's one graph. Nodes are known by their names."""
        task, phases = problem.task, problem.split.phases
        if task.level == "graph":
            graphs, seen = problem.graphs, np.concatenate([p.items for p in phases.values()])
            names = np.repeat(list(phases), [len(phase.items) for phase in phases.values()])
            nodes = np.zeros((len(seen), 0), dtype=np.int64)
            targets = [right_answers(task, graphs[n], graphs[n], nodes[:1]) for n in seen]
            return cls(task, graphs, names, seen, nodes, np.concatenate(targets))

        (old,), graphs, parts = problem.graphs, [], []
        new = old if edited is None else task.without_answers(edited)
        moved = np.array([new.indices.get(name, -1) for name in old.names])
        for name, phase in phases.items():
            asked = old.edges[phase.items] if task.level == "edge" else phase.items[:, None]
            if task.target == "links":
                asked = np.vstack([asked, phase.negatives[: len(asked)]])
            asked = moved[asked][(moved[asked] >= 0).all(axis=1)]
            sight = _carried(phase, old, new, moved)
            view, inside = sight.view(new), sight.inside(asked)
            if not graphs or view is not graphs[-1]:  # phases that see it all share one pass
                graphs.append(view)
            about = (np.full(len(asked), each) for each in (name, len(graphs) - 1))
            parts.append((*about, inside, right_answers(task, new, view, inside)))
        return cls(task, graphs, *map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def items(self) -> Indices:
        """As `Model.score` takes them, with all the graphs side by side."""
        if self.task.level == "graph":
            return self.seen
        starts = np.cumsum([0, *(graph.num_nodes for graph in self.graphs)])
        items = starts[self.seen, None] + self.nodes
        return items if self.task.level == "edge" else items[:, 0]

    @cached_property
    def is_judged(self) -> np.ndarray:
        return (self.phases != NO_PHASE) & np.array([t is not None for t in self.targets], bool)

    @cached_property
    def is_training(self) -> np.ndarray:
        return self.is_judged & (self.phases == "train")

    def graph(self, example: int) -> Graph:
        return self.graphs[self.seen[example]]

    def names(self, example: int) -> tuple[str, ...]:
        return tuple(self.graph(example).names[node] for node in self.nodes[example])

    def find(self, names: Sequence[str]) -> int | None:
        """The example that asks about this node or pair."""
        for index, graph in enumerate(self.graphs):
            if all(name in graph.indices for name in names):
                asked = [graph.indices[name] for name in names]
                same = (self.nodes == asked).all(axis=1)
                if not graph.directed:
                    same |= (self.nodes == asked[::-1]).all(axis=1)
                if len(found := np.flatnonzero(same & (self.seen == index))):
                    return int(found[0])
        return None

    def also_asking(self, graph: Graph, names: Sequence[str] = ()) -> Exam:
        """With one more example, last and in no phase. It sees what `sight_of` would show it."""
        graph = view = self.task.without_answers(graph)
        if self.task.level == "node":
            view = next((each for each in self.graphs if names[0] in each.indices), graph)
        if self.task.target == "links":
            pair = [graph.index(name) for name in names]
            view = graph.keep_edges(~same_pair(graph, graph.edges, pair, directed=False))
        known = [index for index, each in enumerate(self.graphs) if each is view]
        nodes = np.array([[view.index(name) for name in names]], dtype=np.int64)
        right = right_answers(self.task, graph, view, nodes)
        if self.task.level == "graph" and not self.task.from_structure:
            right[:] = None  # a label that it still carries was given to another graph
        return replace(
            self,
            graphs=self.graphs if known else [*self.graphs, view],
            phases=np.append(self.phases, NO_PHASE),
            seen=np.append(self.seen, known[0] if known else len(self.graphs)),
            nodes=np.vstack([self.nodes, nodes]),
            targets=np.append(self.targets, right),
        )


def _carried(phase: Phase, old: Graph, new: Graph, moved: Indices) -> Phase:
    """All of the new graph but what the phase did not see of the old. `moved` is −1 if erased."""
    if phase.edges is None and phase.nodes is None:
        return phase
    hidden = moved[np.delete(old.edges, phase.messages(old), axis=0)]
    edges = np.flatnonzero(_edge_at(new, hidden[(hidden >= 0).all(axis=1)], new.edges) < 0)
    if phase.nodes is None:
        return Phase(phase.items, edges)
    unseen = np.delete(moved, phase.nodes)
    return Phase(phase.items, edges, np.setdiff1d(np.arange(new.num_nodes), unseen))


def _edge_at(graph: Graph, among: Indices, pairs: Indices) -> Indices:
    """Where each of the pairs is among those, or −1."""
    known, wanted = (edge_codes(e, graph.num_nodes, graph.directed) for e in (among, pairs))
    places = {code: index for index, code in enumerate(known.tolist())}
    return np.array([places.get(code, -1) for code in wanted.tolist()], dtype=np.int64)


def right_answers(task: Task, whole: Graph, view: Graph, nodes: Indices) -> Column:
    """For rows of nodes in the view. A hidden link is real, but a degree is the one it sees."""
    at = nodes[:, 0] if task.level == "node" else np.zeros(len(nodes), dtype=np.int64)
    if task.level == "edge":
        outside = np.array([whole.indices[name] for name in view.names], dtype=np.int64)
        at, view = _edge_at(whole, whole.edges, outside[nodes]), whole
        if task.target == "links":
            return np.array(LINK_CLASSES, dtype=object)[(at >= 0).astype(np.int64)]
    values, answers = targets_of(view, task.level, task.target), np.full(len(at), None)
    values = as_numbers(values) if task.kind == "regression" else values
    known = np.append(is_present(values), False)[at]  # the last, for a pair that is no edge
    if task.kind != "regression":
        answers[known] = [cell_text(value) for value in values[at[known]].tolist()]
    elif is_numeric(values):
        answers[known] = values[at[known]].tolist()
    return answers
