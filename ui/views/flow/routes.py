"""Where things are on the stage, and the ways between them. Points are complex numbers."""

from cmath import phase, rect, tau
from functools import cache
from itertools import pairwise

import numpy as np

from gnn_core.figures.bows import point_along
from gnn_core.figures.drawing import lines_of
from gnn_core.figures.edge_styles import EdgeScale
from gnn_core.figures.graphs import Box, fit, node_radius
from ui.views.flow.story import Story

STAGE = Box(0, 0, 570, 330)
_ROOMY = 46  # half the distance between nodes at which tiles have their full size
_EASED = [(n / 7) ** 2 * (3 - 2 * n / 7) for n in range(8)]  # slow, quick, and slow again


class Routes:
    """Nodes are given by their places among the drawn ones."""

    def __init__(self, story: Story) -> None:
        drawn, self.tiled, margin = story.drawn, story.tiled, 60 if story.tiled else 20
        assert drawn.positions is not None
        self.points = points = fit(drawn.positions, STAGE, margin, most_zoom=2)
        # The stage is wider than the canvas, and tiles are wide too.
        spare = (STAGE.width - 2 * margin - 50) / max(float(np.ptp(points[:, 0])), 1)
        points[:, 0] += (points[:, 0] - STAGE.width / 2) * (np.clip(spare, 1, 1.35) - 1)
        self.spots: list[complex] = (points @ np.array([1, 1j])).tolist()
        self.size = max(node_radius(points, _ROOMY) / _ROOMY, 0.55)  # of tiles
        tile_radius = (27 if drawn.directed else 17) * self.size  # an arrowhead must show
        self.radius = tile_radius if self.tiled else node_radius(points, 10)
        self._bows: dict[tuple[int, int], float] = {}
        self._linked: list[set[int]] = [set() for _ in self.spots]
        reach = 34 * self.size if self.tiled else self.radius  # an edge must clear a tile's corners
        self.lines = lines_of(points, drawn, reach, EdgeScale.of([drawn]).styles(drawn), {})
        for (u, v), _, bow, _ in self.lines:
            self._bows[u, v] = bow
            self._bows.setdefault((v, u), -bow)
            self._linked[u].add(v)
            self._linked[v].add(u)
        self.journey = cache(self._journey)  # every layer takes the same ones

    def along(self, u: int, v: int, share: float, aside: float = 0) -> complex:
        """On the edge from u to v, or this many units to its right."""
        start, end = self.spots[u], self.spots[v]
        bow = self._bows.get((u, v), 0) + 2 * aside / (abs(end - start) or 1)
        return complex(point_along(start, end, bow, share))

    def _free_side(self, node: int) -> complex:
        """The middle of the widest gap between its edges."""
        here = self.spots[node]
        angles = sorted(phase(self.spots[other] - here) for other in self._linked[node] - {node})
        if not angles:
            return 1j
        start, end = max(pairwise([*angles, angles[0] + tau]), key=lambda gap: gap[1] - gap[0])
        return rect(1, (start + end) / 2)

    def _clearing(self, side: complex) -> complex:
        """From a node's centre to where a message can rest beside it."""
        if not self.tiled:
            return max(1.9 * self.radius, 9) * side
        return side * self.size / max(abs(side.real) / 47, abs(side.imag) / 35)

    def gathering(self, node: int) -> complex:
        """Where a node's messages meet."""
        return self.spots[node] + 1.15 * self._clearing(self._free_side(node))

    def _journey(self, u: int, v: int) -> list[complex]:
        """Points at even times, from the sender to just short of the receiver."""
        shares, length = _EASED if self.tiled else (0, 0.5, 1), abs(self.spots[v] - self.spots[u])
        if not length:  # a node hears itself
            clearing = self._clearing(self._free_side(v))
            return [self.spots[u] + share * clearing for share in shares]
        clear = abs(self._clearing((self.spots[u] - self.spots[v]) / length))
        end = max(1 - clear / length, 0.64)
        # The two messages of an edge pass each other, as traffic does.
        aside = 15 * self.size * self.tiled
        return [self.along(u, v, end * share, aside * (1 - share**4)) for share in shares]

    def last_half(self, u: int, v: int) -> list[complex]:
        shares = (0.5, 0.7, 0.85, 1) if self._bows.get((u, v)) else (0.5, 1)
        return [self.along(u, v, share) for share in shares]
