"""The core's results for the current work, remembered until what they depend on changes."""

from collections.abc import Sequence
from functools import lru_cache

from gnn_core.auditing.audit import audit
from gnn_core.auditing.report import Report
from gnn_core.expressiveness.focus import Subject
from gnn_core.expressiveness.refinement import Refinement, refine_union
from gnn_core.expressiveness.trees import Forest
from gnn_core.expressiveness.union import DisjointUnion
from gnn_core.expressiveness.verdicts import Verdict, judge
from gnn_core.graph import Graph
from gnn_core.nn.spec import ModelSpec, Rule
from ui.work.cache import Same
from ui.work.state import Sketch


def refinement(
    sketch: Sketch, rule: Rule, graphs: Sequence[Graph] = (), rounds: int | None = None
) -> Refinement:
    graphs = graphs or [sketch.graph]
    fingerprints = tuple(graph.fingerprint for graph in graphs)
    union = sketch.cache.remember("union", fingerprints, lambda: DisjointUnion.of(graphs))
    key = fingerprints, rule, rounds
    name = f"refinement {rule.name}" if rounds is None else "refinement"
    return sketch.cache.remember(name, key, lambda: refine_union(rule, union, rounds))


def verdict(sketch: Sketch, rule: Rule, graphs: Sequence[Graph], subject: Subject) -> Verdict:
    refined = refinement(sketch, rule, graphs)
    key = Same(refined), subject
    return sketch.cache.remember(f"verdict {rule.name}", key, lambda: judge(refined, subject))


def forest(
    sketch: Sketch, depth: int, spec: ModelSpec | None = None, graph: Graph | None = None
) -> Forest:
    graph = sketch.graph if graph is None else graph
    key = graph.fingerprint, depth, spec and spec.rule.trees
    return sketch.cache.remember("forest", key, lambda: Forest(graph, depth, spec))


@lru_cache(maxsize=32)
def audit_of(spec: ModelSpec) -> Report:
    """It depends on nothing of a user's, so all share it."""
    return audit(spec)
