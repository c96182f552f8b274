"""The colour classes during refinement, kept so that a round costs only as much as it changes."""

from typing import NamedTuple

import numpy as np

from gnn_core.expressiveness.multisets import Groups
from gnn_core.graph.columns import Indices
from gnn_core.graph.indexing import run_starts
from gnn_core.graph.neighbours import Neighbours


class Lineage(NamedTuple):
    """Rounds in which classes only split. The last colours and a family tree hold them all."""

    final: Indices
    parents: Indices  # the colour that each colour split from
    counts: tuple[int, ...]  # how many colours there are after each round

    def at(self, round: int) -> Indices:
        if self.counts[round] == self.counts[-1]:
            return self.final
        colours = np.arange(len(self.parents))
        ancestors = np.where(colours < self.counts[round], colours, self.parents)
        while ancestors.max() >= self.counts[round]:
            ancestors = ancestors[ancestors]
        return ancestors[self.final]


class Partition:
    """When a class splits, one part keeps its colour and the others get new ones."""

    def __init__(self, colours: Indices, neighbours: Neighbours, directed: bool) -> None:
        self.colours = colours.copy()
        self._neighbours = neighbours
        self._reversed = neighbours.reversed if directed else neighbours
        self._sizes = np.bincount(colours, minlength=len(colours))  # by colour
        self._parents = np.arange(len(colours))  # the colour that each colour split from
        self._counts = [int(np.count_nonzero(self._sizes))]  # of colours, after each round
        self._changed = self._everyone = np.arange(len(colours))

    def nodes_that_can_split(self, everyone: bool = False) -> tuple[Indices, Indices, Indices]:
        """Those nodes, their degrees, and their neighbours, one list after another."""
        size, neighbours, nodes = len(self.colours), self._neighbours, self._everyone
        if 4 * len(self._changed) <= size and not everyone:  # only a few messages are new
            nodes = self._receivers_of(self._changed)
        if 4 * self._counts[-1] > size:  # a class of one cannot split, and now there are many
            nodes = nodes[self._sizes[self.colours[nodes]] > 1]
        senders = neighbours.senders if nodes is self._everyone else neighbours.of_each(nodes)
        return nodes, neighbours.degrees[nodes], senders

    def split(self, nodes: Indices, groups: Groups) -> bool:
        """Give each group of these nodes a colour of its own. False if no class split."""
        before = self.colours[nodes]
        colours = self._colours_for(before[groups.examples], np.bincount(groups.labels))
        self.colours[nodes] = after = colours[groups.labels]
        self._changed = nodes[after != before]
        if len(self._changed):
            self._counts.append(int(colours.max()) + 1)
        return bool(len(self._changed))

    def is_split_by(self, groups: Groups) -> bool:
        """Whether these groups of all the nodes merge no classes."""
        return bool((self.colours[groups.examples][groups.labels] == self.colours).all())

    def hold(self) -> None:
        """Count a round in which nothing split."""
        self._counts.append(self._counts[-1])

    def lineage(self, rounds: int = 0) -> Lineage:
        """The rounds so far, and then stable ones until there are this many."""
        counts, stable_rounds = self._counts, rounds + 1 - len(self._counts)
        self.colours.flags.writeable = False
        parents = self._parents[: counts[-1]]
        return Lineage(self.colours, parents, (*counts, *counts[-1:] * stable_rounds))

    def _colours_for(self, old: Indices, members: Indices) -> Indices:
        """The old colour stays with the skipped nodes or, failing any, the largest group."""
        sizes, used = self._sizes, self._counts[-1]
        np.subtract.at(sizes, old, members)
        ranks = members * len(old) + np.arange(len(old))  # by size, and no two alike
        best = np.empty_like(sizes)
        best[old] = 0  # not all of it: a long path has many rounds, with few groups in each
        np.maximum.at(best, old, ranks)
        leaving = ((ranks < best[old]) | (sizes[old] > 0)).nonzero()[0]
        new = old.copy()
        new[leaving] = np.arange(used, used + len(leaving))
        self._parents[used : used + len(leaving)] = old[leaving]
        sizes[new] = members
        return new

    def _receivers_of(self, senders: Indices) -> Indices:
        nodes = self._reversed.of_each(senders)
        if len(nodes) * 8 > len(self.colours):
            return np.flatnonzero(np.bincount(nodes))
        nodes.sort()
        return nodes[run_starts(nodes)]
