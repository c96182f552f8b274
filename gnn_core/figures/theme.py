"""One set of colours for the canvas, the trees and the plots.

The hues are Okabe and Ito's, which colour-blind readers can tell apart. A letter goes with each.
"""

import colorsys
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from gnn_core.expressiveness.refinement import Refinement
from gnn_core.figures.palette import OWN, Palette
from gnn_core.graph import Graph
from gnn_core.graph.columns import Indices
from gnn_core.graph.features import COLOUR_COLUMN, UNPAINTED, painted
from gnn_core.graph.molecules import atoms_of

FONT = "'Source Sans', 'Source Sans 3', 'Segoe UI', Helvetica, Arial, sans-serif"
INK = "currentColor"
PAPER = "var(--st-background-color, #fff)"
ACCENT = "#6470e0"
ALERT = "#d9442e"
POSITIVE, NEGATIVE = "#e08214", "#3b7fc4"

PAINT_COLOURS = {
    UNPAINTED: "#c3c8d2",
    "red": "#cf4a28",
    "blue": "#0072b2",
    "green": "#009e73",
    "yellow": "#f0d442",
    "purple": "#cc79a7",
}
_SERIES = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0d442", "#0072b2", "#cf4a28", "#8a6bd1")
# For a file's own colours and for labels: none of these can be taken for a paint.
_BESIDE_PAINTS = ("#56b4e9", "#e69f00", "#8c6239", "#a9d86e", "#5b3f99", "#ffb3a7", "#1c5d5a")
_GREEK = "αβγδεζηθλμξπρστφχψω"  # without those that look Latin
EARLY_ROUNDS = 16  # are coloured together. A long path has thousands, which are coloured on demand


class Swatch(NamedTuple):
    fill: str
    letter: str = ""  # carries the same meaning as the fill


GREY = Swatch(PAINT_COLOURS[UNPAINTED])


@lru_cache(maxsize=2048)
def series(number: int, beside_paints: bool = False, beside_atoms: bool = False) -> Swatch:
    """The colour and letter of group 0, 1, 2, …: A to Z, then AA, AB, …

    Beside an atom B or C would read as an element, so there the letters are Greek.
    """
    fixed = _BESIDE_PAINTS if beside_paints else _SERIES
    if number < len(fixed):
        fill = fixed[number]
    else:
        shade = colorsys.hls_to_rgb(number * 0.381966 % 1, (0.78, 0.45, 0.62)[number % 3], 0.55)
        fill = "#" + bytes(round(255 * part) for part in shade).hex()
    alphabet = _GREEK if beside_atoms else ascii_uppercase
    rest, last = divmod(number, len(alphabet))
    letter = series(rest - 1, False, beside_atoms).letter if rest else ""
    return Swatch(fill, letter + alphabet[last])


def paint_swatch(paint: str) -> Swatch:
    return Swatch(PAINT_COLOURS[paint], "" if paint == UNPAINTED else paint[0])


def paint_swatches(graph: Graph, column: str = COLOUR_COLUMN) -> list[Swatch]:
    """Each node's paint. Other words than ours, as a file may hold, get colours of their own."""
    paints = painted(graph, column).tolist()
    kinds = dict.fromkeys(paints)
    foreign = Palette.current().label_numbers(kinds.keys() - PAINT_COLOURS.keys())
    known = {k: series(foreign[k], True) if k in foreign else paint_swatch(k) for k in kinds}
    return [known[paint] for paint in paints]


def ink_on(fill: str) -> str:
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(fill[1:]))
    return "#10131c" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 else "#ffffff"


def heat(value: float, largest: float) -> tuple[str, float]:
    """A colour for the sign, and an opacity for the size."""
    return POSITIVE if value >= 0 else NEGATIVE, abs(value) / largest if largest else 0.0


class ClassColours:
    """A swatch for each class of a refinement.

    The same nodes have the same swatch in every round, and when they split the largest part keeps
    it. While a `Palette` is in use, that holds across rules, pages and edits too.
    """

    def __init__(self, refinement: Refinement) -> None:
        self.refinement = refinement
        self._rounds: dict[int, Indices] = {}
        graphs = refinement.graphs
        self._palette = Palette.of(graphs[0])
        self._atoms = any(map(atoms_of, graphs))
        self._paints: list[Swatch] = []
        if all(graph.only_painted for graph in graphs):
            self._paints = [swatch for graph in graphs for swatch in paint_swatches(graph)]

    def at(self, round: int, index: int) -> Swatch:
        if round not in self._rounds:
            self._rounds[round] = self._numbers(round)[self.refinement.after(round)]
        number = int(self._rounds[round][index])
        if number == OWN:
            return self._paints[index] if self._paints else GREY
        return series(number, False, self._atoms)

    def shared(self, round: int, indices: Iterable[int]) -> Swatch:
        """For several nodes that are drawn as one: grey, unless they all look alike."""
        first, *others = {self.at(round, index) for index in indices}
        return GREY if others else first

    def _numbers(self, round: int) -> Indices:
        round = self.refinement.like(round)
        if round < len(self._early):
            return self._early[round]
        return self._assign([*range(len(self._early)), round])[-1]

    @cached_property
    def _early(self) -> list[Indices]:
        return self._assign(range(min(len(self.refinement), EARLY_ROUNDS)))

    def _assign(self, rounds: Sequence[int]) -> list[Indices]:
        """An input keeps its paint, or its grey, until it splits. No group may look like one."""
        plain = bool(self._paints) or self.refinement.counts[0] == 1
        shown = {part for swatch in set(self._paints) for part in swatch}
        near = range(len(_SERIES) + len(shown))
        reserved = [number for number in near if shown.intersection(series(number))]
        return self._palette.numbers(self.refinement, rounds, plain, reserved)
