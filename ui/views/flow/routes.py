"""Where things are on the stage, and the ways between them. Points are complex numbers."""

import numpy as np

from gnn_core.figures.bows import point_along
from gnn_core.figures.drawing import lines_of
from gnn_core.figures.edge_styles import EdgeScale
from gnn_core.figures.graphs import Box, fit, node_radius
from ui.views.flow.story import Story

STAGE = Box(0, 0, 570, 330)
_ROOMY = 46  # half the distance between nodes at which tiles have their full size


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
        self._edges, self._bows = drawn.edges, {}
        self.styles = EdgeScale.of([drawn]).styles(drawn)
        for (u, v), _, bow, _ in lines_of(points, drawn, self.radius, self.styles, {}):
            self._bows[u, v] = bow
            self._bows.setdefault((v, u), -bow)

    def along(self, u: int, v: int, share: float, aside: float = 0) -> complex:
        """On the edge from u to v, or this many units to its right."""
        start, end = self.spots[u], self.spots[v]
        bow = self._bows.get((u, v), 0) + 2 * aside / (abs(end - start) or 1)
        return complex(point_along(start, end, bow, share))

    def free_side(self, node: int) -> complex:
        """The middle of the widest gap between its edges."""
        others = set(self._edges[(self._edges == node).any(axis=1)].ravel().tolist()) - {node}
        if not others:
            return 1j
        angles = np.sort(np.angle([self.spots[other] - self.spots[node] for other in others]))
        gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
        return complex(np.exp(1j * (angles + gaps / 2)[gaps.argmax()]))

    def _clearing(self, side: complex) -> complex:
        """From a node's centre to where a message can rest beside it."""
        if not self.tiled:
            return max(1.9 * self.radius, 9) * side
        return side * self.size / max(abs(side.real) / 47, abs(side.imag) / 35)

    def gathering(self, node: int) -> complex:
        """Where a node's messages meet."""
        return self.spots[node] + 1.15 * self._clearing(self.free_side(node))

    def journey(self, u: int, v: int, count: int) -> list[complex]:
        """Points at even times, from the sender to just short of the receiver."""
        times, length = np.linspace(0, 1, count), abs(self.spots[v] - self.spots[u])
        eased = (times**2 * (3 - 2 * times)).tolist()
        if not length:  # a node hears itself
            return [self.spots[u] + s * self._clearing(self.free_side(v)) for s in eased]
        clear = abs(self._clearing((self.spots[u] - self.spots[v]) / length))
        end = max(1 - clear / length, 0.64)
        # The two messages of an edge pass each other, as traffic does.
        aside = 15 * self.size * self.tiled
        return [self.along(u, v, end * s, aside * (1 - s**4)) for s in eased]
