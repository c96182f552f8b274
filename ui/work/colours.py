"""The colours that the open work has been shown in, which its groups and labels keep."""

from gnn_core.figures.palette import Palette
from ui.work.state import Sketch


def palette_of(sketch: Sketch) -> Palette:
    return sketch.cache.remember("palette", None, Palette, lasting=True)
