"""Which number in the series of colours each group has, so that it keeps that number.

A refinement numbers its classes as they come, so those numbers say nothing about another round,
rule or graph. Here a group is known by its nodes or, if an edit has changed those, by their tree.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, count, islice
from typing import Any, NamedTuple
from weakref import ref
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gnn_core.expressiveness.multisets import scramble
from gnn_core.expressiveness.refinement import Refinement
from gnn_core.graph import Graph
from gnn_core.graph.columns import Indices
from gnn_core.graph.edits import class_numbers
from gnn_core.graph.features import joint_columns

OWN = -1  # in place of a number, for a group that has its input's own colour
MOST_REMEMBERED = 8000
MOST_TREES = 300  # remembered from each refinement
MOST_NOTED = 64  # groups, and labels
SHORT = 2**24  # a memory only suggests a number, so two may share a name
HASHED_COLUMNS = 8  # a tree only suggests a number, so its hash need not be exact

Hashes = NDArray[np.uint64]


class _Memory(NamedTuple):
    time: int
    number: int


class _Group(NamedTuple):
    """Nodes that form a class in one round or more."""

    classes: Indices  # each node's class in the first of those rounds
    example: int
    in_first: bool  # whether it has nodes in the first graph
    tree: int  # a hash of the tree that brought them together
    follows: int | None  # the key of the group that this one is the largest part of

    def meets(self, other: _Group) -> bool:
        """Whether they share a node that they are known by. Then no round has both."""
        u, v = self.example, other.example
        shared = self.classes[u] == self.classes[v] or other.classes[u] == other.classes[v]
        return bool(shared) and self.in_first == other.in_first


class Palette:
    """What one piece of work remembers. Without one in use, each picture starts afresh."""

    def __init__(self, groups: Iterable[tuple[int, int]] = (), labels: Mapping[str, int] = {}):
        """It may go on from another's `notes`."""
        self.graph: Graph | None = None
        self.labels = dict(labels)
        # By the short hash of a group's nodes, or of its tree.
        self._memory = {name: _Memory(0, number) for name, number in groups}
        self._time = 0
        self._last: tuple[object, list[Indices]] = None, []

    @property
    def notes(self) -> dict[str, Any]:
        """Enough for a link to open in the colours that were last shown."""
        last = ((name, m.number) for name, m in self._memory.items() if m.time == self._time)
        labels = islice(self.labels.items(), MOST_NOTED)
        return {"groups": tuple(islice(last, MOST_NOTED)), "labels": dict(labels)}

    @staticmethod
    def current() -> Palette:
        return _IN_USE.get() or Palette()

    @staticmethod
    def of(graph: Graph) -> Palette:
        """The one in use, unless that is about another graph."""
        palette = Palette.current()
        ours = palette.graph
        same = ours and ours.names == graph.names and np.array_equal(ours.edges, graph.edges)
        return palette if same else Palette()

    @contextmanager
    def in_use(self, graph: Graph) -> Iterator[None]:
        """For all that is drawn inside. An edit keeps the memory, and another graph clears it."""
        if self.graph and self.graph is not graph and not _is_edit(self.graph, graph):
            self.labels, self._memory = {}, {}
        self.graph, token = graph, _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)

    def label_numbers(self, classes: Collection[str]) -> dict[str, int]:
        numbers = class_numbers(classes, self.labels)
        self.labels = dict(islice((numbers | self.labels | numbers).items(), MOST_REMEMBERED))
        return numbers

    def numbers(
        self, refinement: Refinement, rounds: Sequence[int], plain: bool, reserved: Collection[int]
    ) -> list[Indices]:
        """For each of these rounds, which begin with 0, the number of each of its classes.

        If the input is `plain`, it has colours of its own. No group gets a `reserved` number.
        """
        asked = ref(refinement), rounds, plain, reserved
        if asked != self._last[0]:
            groups, keys = _groups(refinement, rounds)
            numbers = dict.fromkeys(keys[0] if plain else (), OWN)
            self._assign(groups, numbers, {OWN, *reserved})
            self._remember(groups, numbers)
            self._last = asked, [np.array([numbers[key] for key in row], np.int64) for row in keys]
        return self._last[1]

    def _assign(self, groups: dict[int, _Group], numbers: dict[int, int], barred: set[int]) -> None:
        """Groups that were seen lately choose first, and then heirs. The rest get new numbers."""
        holders: dict[int, list[_Group]] = {}

        def claim(key: int, number: int) -> None:
            if key in numbers or number in barred:
                return
            if all(map(groups[key].meets, holders.setdefault(number, []))):
                numbers[key] = number
                holders[number].append(groups[key])

        claims = [
            (-memory.time, by_tree, order, key, memory.number)
            for order, (key, group) in enumerate(groups.items())
            for by_tree, memory in enumerate(
                map(self._memory.get, (key % SHORT, group.tree % SHORT))
            )
            if memory
        ]
        for *_, key, number in sorted(claims):
            claim(key, number)
        unused = (number for number in count() if number not in holders and number not in barred)
        for key, group in groups.items():
            if group.follows is not None:
                claim(key, numbers.get(group.follows, OWN))
            if key not in numbers:
                claim(key, next(unused))

    def _remember(self, groups: dict[int, _Group], numbers: dict[int, int]) -> None:
        self._time += 1
        kept = {
            name % SHORT: _Memory(self._time, numbers[key])
            for name, key in chain(
                ((key, key) for key in islice(groups, MOST_REMEMBERED - MOST_TREES)),
                ((group.tree, key) for key, group in islice(groups.items(), MOST_TREES)),
            )
        }
        self._memory = dict(islice((kept | self._memory | kept).items(), MOST_REMEMBERED))


_IN_USE: ContextVar[Palette | None] = ContextVar("palette", default=None)


def _input(graph: Graph) -> object:
    """Painting the first node turns a constant input into colours, and is still only an edit."""
    return graph.features in ("constant", "colours") or (graph.features, graph.feature_columns)


def _is_edit(old: Graph, new: Graph) -> bool:
    """Whether the kind of input and about half of the edges are as they were."""
    if old.names == new.names and np.array_equal(old.edges, new.edges):
        return _input(old) == _input(new)
    before, after = (_hashes(graph.names)[graph.edges].sum(axis=1) for graph in (old, new))
    kept = int(np.isin(after, before).sum())
    return _input(old) == _input(new) and 2 * kept + 2 >= max(len(before), len(after))


def _hashes(values: Any, salt: int = 1) -> Hashes:
    """Not Python's own `hash`, which is another in each process."""
    return _mixed(np.fromiter((crc32(ascii(each).encode()) for each in values), np.int64), salt)


def _mixed(hashes: NDArray[np.integer], salt: int) -> Hashes:
    return scramble(hashes.view(np.int64) & (2**63 - 1), salt)  # it takes no negative numbers


def _groups(
    refinement: Refinement, rounds: Sequence[int]
) -> tuple[dict[int, _Group], list[list[int]]]:
    """The groups by key, and for each round the key of each class.

    A key is a hash of the group's names in the first graph or, if it has none there, in the others.
    The first graph's groups come first, so that its colours are the same beside any other.
    """
    names = np.concatenate([_hashes(g.names, n + 1) for n, g in enumerate(refinement.graphs)])
    size = refinement.graphs[0].num_nodes
    first = np.arange(len(names)) < size
    groups: dict[int, _Group] = {}
    keys: list[list[int]] = []
    before = np.zeros_like(refinement.final)
    for round, trees in zip(rounds, _trees(refinement), strict=False):
        classes = refinement.after(round)
        examples = np.sort(np.unique(classes, return_index=True)[1])
        counted = first | ~np.isin(classes, classes[first])
        hashes = np.zeros(len(examples), dtype=np.uint64)
        np.add.at(hashes, classes[counted], names[counted])
        trees = trees if round == len(keys) else hashes[classes]  # none is hashed past a gap

        sizes = np.bincount(classes[counted])[classes[examples]]
        by_size = examples[np.lexsort((-sizes, ~first[examples]))]
        heirs = set(by_size[np.unique(before[by_size], return_index=True)[1]].tolist())
        for example, key in zip(examples.tolist(), hashes[classes[examples]].tolist(), strict=True):
            if key not in groups:
                follows = keys[-1][before[example]] if keys and example in heirs else None
                groups[key] = _Group(classes, example, example < size, int(trees[example]), follows)
        keys.append(hashes.tolist())
        before = classes
    return dict(sorted(groups.items(), key=lambda item: not item[1].in_first)), keys


def _trees(refinement: Refinement) -> Iterator[Hashes]:
    """Round after round, a hash of each node's tree that is the same in any graph."""
    columns = islice(joint_columns(refinement.graphs).values(), HASHED_COLUMNS)
    rule, neighbours = refinement.rule.name, refinement.neighbours
    trees = _hashes((rule, *row) for row in zip(*(c.tolist() for c in columns), strict=True))
    while True:
        yield trees
        own, sent = _mixed(trees, 1), _mixed(trees, 2)
        np.add.at(own, neighbours.receivers, sent[neighbours.senders])
        trees = own
