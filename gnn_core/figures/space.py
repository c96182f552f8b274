"""Finding room for words in a drawing. Points and half-sizes are complex numbers."""

from collections.abc import Iterable

import numpy as np


def half_size(text: str, size: float) -> complex:
    """Half the width and height of a text. The font is the reader's, so this errs on the wide."""
    ems = sum(1 if ord(letter) > 0x2000 else 0.76 if letter.isupper() else 0.56 for letter in text)
    return complex(0.5 * size * ems + 1, 0.55 * size)


class Space:
    def __init__(self, corner: complex, size: complex) -> None:
        self._frame = corner + size / 2, size / 2
        self._boxes: list[tuple[complex, complex, float]] = []

    def take(self, middle: complex, half: complex, by_words: bool = True) -> None:
        self._boxes.append((middle, half, np.inf if by_words else 1))

    def find(self, spots: Iterable[complex], half: complex) -> complex | None:
        """Take the first spot that covers the least of the nodes, and no words at all."""
        tried = np.array(list(spots))
        middles, halves, weights = np.array(self._boxes, dtype=complex).reshape(-1, 3).T
        apart, reach = tried[:, None] - middles, halves + half
        across, down = reach.real - abs(apart.real), reach.imag - abs(apart.imag)
        covered = np.where((across > 0) & (down > 0), weights.real, 0) * (across * down).clip(min=1)
        off, room = tried - self._frame[0], self._frame[1] - half
        inside = (abs(off.real) <= room.real) & (abs(off.imag) <= room.imag)
        costs = np.where(inside, covered.sum(axis=1), np.inf)
        if np.isinf(costs.min()):
            return None
        self.take(spot := complex(tried[costs.argmin()]), half)
        return spot
