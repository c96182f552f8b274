"""Inputs that are worked out from the edges, and added to a graph's other features.

A graph holds only their ids and sizes, as in `derived={"cycles": 6}`, and never their values.
So an edited graph, a subgraph and each phase of a split all get values of their own.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gnn_core.errors import InputError, check_choice
from gnn_core.graph.columns import Column, Floats, make_column
from gnn_core.graph.cycles import LONGEST_CYCLE, TooLarge, cycle_counts
from gnn_core.graph.neighbours import Neighbours
from gnn_core.graph.positional import laplacian_eigenvectors, random_numbers, return_chances


class DerivedInput(NamedTuple):
    name: str
    size_name: str  # what its one setting means
    sizes: range
    usual_size: int
    # From the neighbours, whether the graph is directed, and the size.
    columns: Callable[[Neighbours, bool, int], Mapping[str, Column]]
    breaks_symmetry: bool = False  # it can give symmetric nodes different values

    @property
    def phrase(self) -> str:
        """Its name inside a sentence."""
        return self.name if self.name.startswith("Laplacian") else self.name.lower()


def _cycles(neighbours: Neighbours, directed: bool, longest: int) -> dict[str, Column]:
    return {f"{length}-cycles": n for length, n in cycle_counts(neighbours, directed, longest)}


def _numbered(name: str, values: Floats) -> dict[str, Column]:
    return {f"{name} {index}": column for index, column in enumerate(values.T, start=1)}


DERIVED_INPUTS = {
    "cycles": DerivedInput(
        "Cycle counts", "Longest cycle to count", range(3, LONGEST_CYCLE + 1), 6, _cycles
    ),
    "random_walk": DerivedInput(
        "Random walks",
        "Longest walk",
        range(1, 17),
        8,
        lambda neighbours, _, size: _numbered("back after", return_chances(neighbours, size)),
    ),
    "laplacian": DerivedInput(
        "Laplacian eigenvectors",
        "Number of eigenvectors",
        range(1, 17),
        4,
        lambda neighbours, _, size: _numbered(
            "eigenvector", laplacian_eigenvectors(neighbours, size)
        ),
        breaks_symmetry=True,
    ),
    "random": DerivedInput(
        "Random numbers",
        "Number of random numbers",
        range(1, 17),
        2,
        lambda neighbours, _, size: _numbered("random", random_numbers(neighbours.num_nodes, size)),
        breaks_symmetry=True,
    ),
}


def checked_sizes(derived: Mapping[str, int]) -> dict[str, int]:
    """In the order of the list, so that one choice always gives one input vector."""
    for key, size in derived.items():
        check_choice("derived input", key, DERIVED_INPUTS)
        if size not in (sizes := DERIVED_INPUTS[key].sizes):
            raise InputError(f"The size of “{key}” must be from {sizes[0]} to {sizes[-1]}.")
    return {key: int(derived[key]) for key in DERIVED_INPUTS if key in derived}


def derive(derived: Mapping[str, int], neighbours: Neighbours, directed: bool) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for key, size in derived.items():
        kind = DERIVED_INPUTS[key]
        try:
            columns |= kind.columns(neighbours, directed, size)
        except TooLarge as error:
            raise TooLarge(
                f"This graph is too large for the input “{kind.name}”. {error} "
                f"Lower “{kind.size_name}” in the node table, or choose other input features."
            ) from None
    return {name: make_column(values.astype(np.float64)) for name, values in columns.items()}


def symmetry_breakers(derived: Iterable[str]) -> list[str]:
    """Those of these inputs that can differ between symmetric nodes, as a sentence names them."""
    return [DERIVED_INPUTS[key].phrase for key in derived if DERIVED_INPUTS[key].breaks_symmetry]
