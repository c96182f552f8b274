"""A colour for each embedding, so that nodes look alike just as far as their vectors are."""

from collections.abc import Sequence

import numpy as np

from gnn_core.graph.columns import Floats
from gnn_core.nn.geometry import project

VIVID_AT = 0.2  # a unit vector this far from the nodes' mean has three quarters of full colour
_MIDDLE, _REACH = 142, 115
# Two directions across the grey axis, in red, green and blue.
_PLANE = np.array([[2, -1, -1] / np.sqrt(6), [0, 1, -1] / np.sqrt(2)])


def tints(embeddings: Sequence[Floats], like: Sequence[str]) -> list[list[str]]:
    """For each matrix, a colour a node: its unit vector's two main components; grey at the mean.

    The hues are turned to match the colours `like`, which changes no distance.
    """
    wanted = np.array([list(bytes.fromhex(fill[1:])) for fill in like]) @ _PLANE.T
    colours = []
    for h in embeddings:
        units = h / np.linalg.norm(h, axis=1, keepdims=True).clip(min=1e-30)
        points = project([units.astype(np.float64)], like=wanted - wanted.mean(axis=0))[0].points
        lengths = np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-12)
        mixed = _MIDDLE + _REACH * (points * np.tanh(lengths / VIVID_AT) / lengths) @ _PLANE
        colours.append(["#" + bytes(row).hex() for row in mixed.round().astype(np.uint8)])
    return colours
