"""Colours and words for labels and predictions."""

from collections.abc import Callable, Sequence

import numpy as np
from markupsafe import Markup

from gnn_core.figures.markup import el
from gnn_core.figures.palette import Palette
from gnn_core.figures.tables import chip
from gnn_core.figures.theme import GREY, PAINT_COLOURS, Swatch, paint_swatch, series
from gnn_core.graph.columns import Floats
from gnn_core.graph.features import PAINTS
from gnn_core.graph.molecules import atoms_of
from gnn_core.words import number, shorten

_LOW, _HIGH = np.array([0xB9, 0xCD, 0xF2]), np.array([0x2B, 0x33, 0x94])


def class_swatches(classes: Sequence[str]) -> dict[str, Swatch]:
    """Each class in the paint that gives a node that label, as far as the paints go."""
    palette, paints, swatches = Palette.current(), PAINTS[1:], {"": GREY}
    atoms = bool(palette.graph and atoms_of(palette.graph))
    for name, n in palette.label_numbers(classes).items():
        fill = PAINT_COLOURS[paints[n]] if n < len(paints) else series(n - len(paints), True).fill
        letter = series(n, beside_atoms=atoms).letter
        swatches[name] = paint_swatch(name) if name in paints else Swatch(fill, letter)
    return swatches


def shades(values: Floats) -> Callable[[float], Swatch]:
    """Light for the least of these values and dark for the greatest, with the number beside."""
    low, span = float(values.min()), float(np.ptp(values)) or 1.0

    def swatch(value: float) -> Swatch:
        mixed = _LOW + (_HIGH - _LOW) * np.clip((value - low) / span, 0, 1)
        return Swatch("#" + bytes(mixed.astype(np.uint8)).hex(), number(value, 2))

    return swatch


def class_chip(swatches: dict[str, Swatch], name: str) -> Markup:
    swatch = swatches.get(name, GREY)
    return el("span", chip(swatch, swatch.letter or "·"), " ", shorten(name, 18), class_="class")


def chance_text(chance: float) -> str:
    """Softmax never gives certainty, however near it comes.

    >>> [chance_text(p) for p in (0.9999, 0.504, 0.5, 1e-9)]
    ['over 99.9%', '50.4%', '50%', 'under 0.1%']
    """
    if 0.001 <= chance <= 0.999:
        return f"{number(100 * chance)}%"
    return "over 99.9%" if chance > 0.5 else "under 0.1%"
