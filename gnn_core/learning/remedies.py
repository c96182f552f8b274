"""Changes to a network, or to its input, that may mend its mistakes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from gnn_core.graph import Graph
from gnn_core.graph.derived import DERIVED_INPUTS
from gnn_core.learning.problem import Problem, prepare
from gnn_core.nn.spec import EXTRAS, EXTRAS_IN_WORDS

if TYPE_CHECKING:
    from gnn_core.settings import NetworkSettings

HEADS = 4

# By the ids that saved experiments hold: a name, and the same inside a sentence.
REMEDIES = {
    "mlp": ("MLP", "an MLP"),
    "deeper": ("One more layer", "one more layer"),
    "skip": ("Skip connections", EXTRAS_IN_WORDS["skip"]),
    "norm": ("Layer norm", EXTRAS_IN_WORDS["norm"]),
    "heads": (f"{HEADS} heads", f"{HEADS} attention heads"),
    "virtual_node": ("Virtual node", EXTRAS_IN_WORDS["virtual_node"]),
    **{id: (kind.name, kind.phrase) for id, kind in DERIVED_INPUTS.items()},
}


class Remedy(NamedTuple):
    id: str
    network: Mapping[str, Any] = {}  # new values for the network's settings
    derived: Mapping[str, int] = {}  # inputs to add, with their sizes

    @property
    def name(self) -> str:
        return REMEDIES[self.id][0]

    @property
    def phrase(self) -> str:
        return REMEDIES[self.id][1]

    def posed(self, problem: Problem) -> Problem:
        """The same questions and split. Each phase derives its inputs from the edges it may see."""
        if not self.derived:
            return problem
        graphs = [graph.with_derived(**self.derived) for graph in problem.graphs]
        classes = problem.classes if problem.task.target == "label" else ()
        return prepare(graphs, replace(problem.task, classes=classes), split=problem.split)


def remedies_for(network: NetworkSettings, graph: Graph) -> dict[str, Remedy]:
    """Those that would change this network, or the input that it gets from this graph."""
    spec = network.spec()
    changes: dict[str, dict[str, Any]] = {}
    if network.can_deepen:
        changes["deeper"] = {"depth": spec.depth + 1}
    if spec.depth:
        changes |= {name: {name: True} for name in EXTRAS if name not in spec.extras}
        if spec.kind.hears:
            changes["mlp"] = {"layer": "mlp"}
        if dict(spec.options).get("heads") == 1:
            changes["heads"] = {"options": {**network.options, "heads": HEADS}}
    return {id: Remedy(id, changes[id]) for id in REMEDIES if id in changes} | {
        id: Remedy(id, derived={id: kind.usual_size})
        for id, kind in DERIVED_INPUTS.items()
        if id not in graph.derived
    }
