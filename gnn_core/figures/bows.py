"""Which edges curve, and how far: decided here for the canvas and for every picture.

A straight edge through a third node would look like two edges to that node. A bow is a share of
an edge's length, to its right as it is seen going from its first end to its second. The middle of
the edge moves half that far.
"""

from typing import Any

import numpy as np

from gnn_core.graph.columns import Floats

APART = -0.22  # for an edge that must not lie on another
MOST_CHECKED = 40  # nodes; in a larger drawing some crossings cannot be helped
_CROSSES, _CLEARS = 0.8, 1.45  # from a node's centre, in radii
_TRIED = np.outer([0.08, 0.14, 0.22, 0.34, 0.48, 0.64], [-1, 1]).ravel()


def ends_of(points: Floats, edges: Any) -> Any:
    """A row for each edge, with its two ends as complex numbers."""
    return (points @ np.array([1, 1j]))[np.reshape(edges, (-1, 2)).astype(int)]


def bows(points: Floats, edges: Any, radius: float, least: Any = 0) -> Floats:
    """The smallest bow that takes each edge round the nodes in its way.

    An edge with a `least` bow keeps to that side.

    >>> bows(np.array([[0, 0], [80, 0], [160, 0]]), [(0, 1), (0, 2)], 18).tolist()
    [0.0, -0.34]
    """
    start, end = ends_of(points, edges).T
    result = np.zeros(len(start)) + least
    if len(points) > MOST_CHECKED or not (real := np.flatnonzero(start != end)).size:
        return result
    step = (end - start)[real, None]
    seen = (points @ np.array([1, 1j]) - start[real, None]) / step  # the edge runs from 0 to 1
    between = (seen.real > 0.01) & (seen.real < 0.99)

    def room(rows: Any, bow: Floats) -> Floats:
        along, aside = seen.real[rows], seen.imag[rows]
        gaps = np.abs(aside - 2 * bow[..., None] * along * (1 - along)) * np.abs(step[rows])
        return np.where(between[rows], gaps / radius, _CLEARS).min(axis=-1).clip(max=_CLEARS)

    blocked = np.flatnonzero(room(slice(None), result[real]) < _CROSSES)
    given = result[real[blocked]]
    further = np.sign(given) * np.maximum(np.abs(given), np.abs(_TRIED)[:, None])
    tried = np.vstack([given, np.where(given, further, _TRIED[:, None])])
    # Where no bow clears every node, a wide one has to be worth its detour.
    best = (room(blocked, tried) - 0.5 * np.abs(tried)).argmax(axis=0)
    result[real[blocked]] = tried[best, np.arange(len(blocked))]
    return result


def point_along(start: Any, end: Any, bow: Any, share: Any = 0.5) -> Any:
    """The point this far along an edge. Points are complex numbers."""
    return start + (end - start) * (share + 2j * bow * share * (1 - share))
