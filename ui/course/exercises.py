"""Each exercise's check. It accepts any right answer, and explains a wrong one with a picture."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.expressiveness.isomorphism import isomorphic, symmetric
from gnn_core.expressiveness.multiset_pairs import compare_colours
from gnn_core.expressiveness.reasons import explain
from gnn_core.expressiveness.refinement import refine
from gnn_core.expressiveness.trees import Forest, Tree, first_difference
from gnn_core.expressiveness.verdicts import Verdict, compare, compare_nodes
from gnn_core.figures.graphs import graph_picture
from gnn_core.figures.hierarchy import cluster_swatches, hierarchy_picture
from gnn_core.figures.markup import join
from gnn_core.figures.theme import GREY, ClassColours, Swatch, series
from gnn_core.figures.verdicts import focus_picture, focus_swatches
from gnn_core.graph import Graph
from gnn_core.graph.features import UNPAINTED, painted
from gnn_core.graph.homophily import homophily
from gnn_core.learning.ceiling import ceiling
from gnn_core.learning.link_splits import split_edges
from gnn_core.learning.problem import prepare
from gnn_core.nn.averaging import AVERAGING
from gnn_core.nn.clusters import painted_levels
from gnn_core.nn.geometry import spread
from gnn_core.nn.gnn import embed
from gnn_core.nn.pooling import hierarchical_pool
from gnn_core.nn.squashing import influences, steps_to
from gnn_core.words import listing, number, percent, plural, vector
from ui.course import givens
from ui.course.givens import Given, choices, links
from ui.views.labels import shades
from ui.views.multisets import MULTISET_PAINTS, comparison_card
from ui.views.splits import phases_picture, roles
from ui.views.squashing import share_swatches, share_text
from ui.views.trees import live_tree
from ui.work.scene import Scene

MOST_NODES = 100
TWO_NODES = choices("Set Compare to Two nodes.", "verdicts.judging")


class Feedback(NamedTuple):
    solved: bool
    text: str
    picture: Markup | None = None


# A check gets the student's work, and the scene as the exercise began.
Check = Callable[[Scene, Scene], Feedback]


CHECKS: dict[str, tuple[Check, tuple[Given, ...]]] = {}


def exercise(*given: Given) -> Callable[[Check], Check]:
    """The check of the exercise with the function's name. It runs only while all these hold."""

    def add(function: Check) -> Check:
        CHECKS[function.__name__.replace("_", "-")] = function, given
        return function

    return add


def check(name: str, work: Scene, start: Scene) -> Feedback:
    for graph in (work.graph, work.other):
        if not 0 < graph.num_nodes <= MOST_NODES:
            return Feedback(False, f"An answer needs from 1 to {MOST_NODES} nodes in each graph.")
    judge, given = CHECKS[name]
    if broken := next((each for each in given if not each.holds(work, start)), None):
        return Feedback(False, broken.reminder)
    return judge(work, start)


def _drawing(graph: Graph, swatches: Sequence[Swatch] | None = None) -> Markup:
    return graph_picture(graph, swatches, 380, 170)


def _by_class(graph: Graph, rounds: int | None = None) -> Markup:
    colours = ClassColours(refinement := refine(graph, rounds=rounds))
    return _drawing(graph, [colours.at(len(refinement), index) for index in range(graph.num_nodes)])


def _trees(forest: Forest, nodes: Sequence[int]) -> Markup:
    trees = [Tree(forest, node, forest.depth) for node in nodes]
    difference = first_difference(trees[0], trees[-1])
    colours = ClassColours(forest.refinement)
    return join(
        live_tree(t, colours, height=150, marked=[p[n] for p in difference])
        for n, t in enumerate(trees)
    )


def _wrong(verdict: Verdict, lead: str = "") -> Feedback:
    swatch = focus_swatches(verdict)
    picture = focus_picture(verdict, swatch) or join(map(_drawing, verdict.refinement.graphs))
    return Feedback(False, lead + explain(verdict, lambda index: swatch(index).letter), picture)


def _two_selected(work: Scene) -> list[str]:
    return [work.graph.names[index] for index in work.selection]


@exercise()
def one_edge(work: Scene, start: Scene) -> Feedback:
    graph, before = work.graph, links(start.graph)
    if (
        set(graph.names) != set(start.graph.names)
        or not before < links(graph)
        or graph.num_edges != len(before) + 1
    ):
        return Feedback(
            False, "Keep this graph, and add exactly one edge to it.", _drawing(start.graph)
        )
    verdict = compare_nodes(graph, 1, 4)
    return (
        _wrong(verdict)
        if verdict.separable
        else Feedback(True, "Nodes 1 and 4 now have the same tree with any number of layers.")
    )


@exercise(givens.EDGES, givens.INPUT, givens.SELECTION, givens.UNTRAINED)
def least_depth(work: Scene, start: Scene) -> Feedback:
    # The trees are the chosen network's: GCN's messages carry degrees, so its trees differ sooner.
    forest = Forest(work.graph, depth := work.view.depth, work.preview())
    least = forest.refinement.separation(*work.selection)
    after = f"After {plural(depth, 'layer')}"
    if least == depth:
        return Feedback(True, f"{after}, news of an end has reached only one of the two.")
    text = (
        f"{after} they still have the same tree."
        if least is None
        else f"{after} they differ, but fewer layers are enough."
    )
    return Feedback(False, text, _trees(forest, work.selection))


@exercise()
def nine_leaves(work: Scene, start: Scene) -> Feedback:
    tree = Tree(Forest(work.graph, 2), work.selection[0], 2)
    leaves = plural(tree.num_leaves, "leaf", "leaves")
    text = f"With 2 layers, the tree of node {tree.node} has {leaves}."
    return Feedback(tree.num_leaves == 9, text, _trees(tree.forest, [tree.index]))


@exercise(givens.EDGES, givens.ONLY_PAINT)
def paint_apart(work: Scene, start: Scene) -> Feedback:
    graph, depth = work.graph, work.view.depth
    count = int((painted(graph) != UNPAINTED).sum())
    if count > 2:
        return Feedback(False, f"You painted {count} nodes. Two are enough.", _drawing(graph))
    groups = refine(graph, rounds=depth).counts[-1]
    text = (
        f"With {plural(depth, 'layer')}, a GNN sees {plural(groups, 'group')} "
        f"among the {graph.num_nodes} nodes."
    )
    if groups < refine(graph).counts[-1] == graph.num_nodes:
        text += " Your painting is good, but it needs more layers."
    return Feedback(groups == graph.num_nodes, text, _by_class(graph, depth))


@exercise(givens.EDGES, givens.INPUT, givens.UNTRAINED)
def breadth_first(work: Scene, start: Scene) -> Feedback:
    graph = work.graph
    layers = embed(graph, replace(work.preview(), depth=3), work.view.seed).embeddings
    for depth, h in enumerate(layers):
        reached = np.isin(
            np.arange(graph.num_nodes), graph.neighbours.within(graph.index(3), depth)
        )
        wrong = (h.shape[1] != 1) | ~np.isclose(h[:, 0], reached)
        if wrong.any():
            node = int(wrong.argmax())
            text = (
                f"After layer {depth}, the nodes within {plural(depth, 'step')} of node 3 should "
                f"be 1 and the rest 0. But node {graph.names[node]} is {vector(h[node])}."
            )
            return Feedback(False, text, _drawing(graph, list(map(shades(h[:, 0]), h[:, 0]))))
    return Feedback(True, "Each layer spreads the 1 by one step, and a node that has it keeps it.")


@exercise(
    choices("Set Compare to Two multisets.", "aggregators.comparing"),
    choices("This exercise is about colours. Set Of to Colours.", "aggregators.multiset_kind"),
)
def mean_not_max(work: Scene, start: Scene) -> Feedback:
    a, b = (
        dict(zip(MULTISET_PAINTS, counts, strict=True))
        for counts in work.view.aggregators.multisets
    )
    by_max, by_mean = compare_colours(a, b, "max"), compare_colours(a, b, "mean")
    if by_max.separable:
        return Feedback(False, "Max still tells them apart.", comparison_card(by_max))
    if not by_mean.separable:
        return Feedback(False, "Mean cannot tell them apart either.", comparison_card(by_mean))
    return Feedback(True, "They hold the same colours, in different proportions.")


@exercise(choices("Set Compare to Two graphs.", "aggregators.comparing"))
def fool_mean(work: Scene, start: Scene) -> Feedback:
    by_mean, by_sum = (
        compare(work.pair[0], work.pair[1], how, work.view.readout) for how in ("mean", "sum")
    )
    if by_mean.separable is not False:
        return _wrong(by_mean)
    return (
        Feedback(True, "Mean keeps only proportions, and sum also keeps the counts.")
        if by_sum.separable
        else _wrong(by_sum, "Mean is fooled, but so is sum. ")
    )


@exercise(TWO_NODES)
def gcn_is_not_mean(work: Scene, start: Scene) -> Feedback:
    graph, (u, v) = work.graph, _two_selected(work)
    if (by_mean := compare_nodes(graph, u, v, "mean")).separable is not False:
        return _wrong(by_mean)
    if (by_gcn := compare_nodes(graph, u, v, layer="gcn")).separable:
        return Feedback(True, "GCN divides by degrees, and so sees what a mean cannot.")
    return _wrong(by_gcn, "A mean cannot tell them apart. ")


@exercise()
def fool_wl(work: Scene, start: Scene) -> Feedback:
    a, b = work.pair
    if (verdict := compare(a, b)).separable:
        return _wrong(verdict)
    if (sameness := isomorphic(a, b)).same is None:
        return Feedback(
            False,
            "It took too long to decide whether these are the same. Try smaller graphs.",
            _drawing(a),
        )
    if mapping := sameness.mapping:
        twin = {name: series(a.index(source)) for source, name in mapping.items()}
        drawings = (
            _drawing(a, [*map(series, range(a.num_nodes))]),
            _drawing(b, [twin[name] for name in b.names]),
        )
        return Feedback(
            False, "WL ties them, but they are the same graph: match the colours.", join(drawings)
        )
    return Feedback(True, "The graphs differ, and no message-passing network can see it.")


@exercise(TWO_NODES)
def tied_not_symmetric(work: Scene, start: Scene) -> Feedback:
    graph, (u, v) = work.graph, _two_selected(work)
    if (verdict := compare_nodes(graph, u, v)).separable:
        return _wrong(verdict)
    if (same := symmetric(graph, u, v).same) is False:
        return Feedback(True, "They have the same tree, though no symmetry takes one to the other.")
    text = (
        f"Nodes {u} and {v} tie, but they are symmetric."
        if same
        else "It took too long to decide whether they are symmetric. Try a smaller graph."
    )
    return Feedback(
        False, text, _drawing(graph, [series(0) if n in (u, v) else GREY for n in graph.names])
    )


@exercise(
    givens.PAIR,
    choices("Set Pool to Two graphs, and Clusters to Painted.", "pooling.view", "pooling.source"),
    choices("Set Levels to 1, and Layers first to 0.", "pooling.levels", "depth"),
    choices("Pool with sum, and then apply ReLU.", "pooling.aggregator", "pooling.activation"),
)
def choose_clusters(work: Scene, start: Scene) -> Feedback:
    hierarchies, pictures = [], []
    for graph in work.pair:
        clusters = [
            [graph.names[index] for index in cluster] for cluster in painted_levels(graph, 1)[0]
        ]
        hierarchies.append(hierarchy := hierarchical_pool(graph, clusters))
        swatches = cluster_swatches(graph, hierarchy, painted=True)
        pictures.append(hierarchy_picture(graph, hierarchy, swatches, ["sum, ReLU", "sum"]))
    first, second = (number(hierarchy.value) for hierarchy in hierarchies)
    if first == second:
        return Feedback(False, f"Both graphs still pool to {first}.", join(pictures))
    return Feedback(True, f"They pool to {first} and {second}: ReLU cut off a negative cluster.")


@exercise(givens.EDGES, givens.PLANTED_LEAK)
def find_the_leak(work: Scene, start: Scene) -> Feedback:
    graph, seed = work.graph, work.view.splits.seed
    split = split_edges(graph, work.at("recipe.seed") if seed is None else seed).leaking(1)
    chosen = frozenset(_two_selected(work))
    carries, tested = (chosen in map(frozenset, edges) for edges in (split.message, split.test))
    if carries and tested:
        return Feedback(
            True, "That test edge carries messages in training, which gives its answer away."
        )
    why = "is a test edge, but training never sees it" if tested else "is not a test edge"
    picture = phases_picture(
        graph, {name: roles(graph, split, name) for name in split.phases}, "test"
    )
    return Feedback(False, f"The pair {' and '.join(sorted(chosen))} {why}.", picture)


@exercise(
    givens.EDGES,
    choices("Set Predict to Node clustering.", "task.name"),
    choices("Under More, set Split to None.", "task.split"),
)
def lift_the_ceiling(work: Scene, start: Scene) -> Feedback:
    graph, spec = work.graph, work.document.settings.network.spec()
    best = ceiling(prepare(graph, work.document.task), spec)["rmse"]
    if best < 1e-9:
        return Feedback(
            True, "No ring node ties with a triangle node any more. Press Train to try for it."
        )
    text = f"The best RMSE is still {number(best)}: a ring node and a triangle node tie."
    colours = ClassColours(refine(graph, layer=spec, rounds=spec.depth))
    return Feedback(
        False, text, _drawing(graph, [colours.at(spec.depth, p) for p in range(graph.num_nodes)])
    )


@exercise(
    givens.ONLY_ERASED,
    givens.INPUT,
    givens.SAME_NETWORK,
    givens.UNTRAINED,
    choices("Set View to Over-smoothing.", "embeddings.view"),
)
def slow_the_fading(work: Scene, start: Scene) -> Feedback:
    graph = work.graph
    if np.isinf(steps_to(graph, 0)).any():
        return Feedback(False, "The graph is no longer in one piece.", _drawing(graph))
    h = embed(graph, replace(AVERAGING, depth=16)).embeddings[-1]
    text = f"After 16 layers the spread is {number(spread(h))}."
    if spread(h) >= 0.3:
        return Feedback(True, f"{text} Long, thin graphs smooth slowly, but they squash the most.")
    across = max(int(steps_to(graph, node).max()) for node in range(graph.num_nodes))
    text += (
        f" No two nodes are more than {plural(across, 'edge')} apart. This is how much red each "
        "has by then; the sooner a walk can cross over, the more they have mixed."
    )
    return Feedback(False, text, _drawing(graph, [*map(shades(np.array([0, 1])), h[:, 0])]))


@exercise(
    givens.ONLY_ERASED,
    givens.LISTENER,
    choices("Set Sender to 12, and Remedy to None.", "experiments.sender", "experiments.remedy"),
    choices("Show Over-squashing, at layer 6.", "experiments.view", "experiments.layers"),
)
def make_it_heard(work: Scene, start: Scene) -> Feedback:
    graph, listener, sender = work.graph, work.selection[0], work.graph.index(12)
    shares = influences(graph, listener, work.view.experiments.layers)[-1]
    picture = _drawing(graph, share_swatches(shares, numbered=True))
    if (erased := start.graph.num_edges - graph.num_edges) > 3:
        return Feedback(False, f"You erased {erased} edges. Three are enough.", picture)
    text = f"Node 12 makes up {share_text(shares[sender])} of node 1’s vector."
    if shares[sender] >= 0.003:
        return Feedback(True, f"{text} It is no nearer, but fewer rivals dilute its message.")
    if steps_to(graph, listener)[sender] > steps_to(start.graph, 0)[start.graph.index(12)]:
        return Feedback(False, f"{text} You erased an edge of its shortest way there.", picture)
    rivals = share_text(shares[[graph.index(name) for name in "234"]].sum())
    return Feedback(False, f"{text} Nodes 2, 3 and 4 still take {rivals} of it.", picture)


@exercise(
    givens.EDGES,
    givens.ONLY_PAINT,
    givens.SAME_NETWORK,
    givens.UNTRAINED,
    choices("Set Layers to 1, and View to 2-D.", "depth", "embeddings.view"),
    choices("Keep the random weights that the exercise began with.", "seed", "width"),
)
def blind_a_gcn(work: Scene, start: Scene) -> Feedback:
    graph = work.graph
    refinement = refine(graph, layer="gcn", rounds=1)
    if refinement.counts[0] == 1:
        return Feedback(False, "All the nodes start alike. Paint some of them.", _drawing(graph))
    paints, classes = painted(graph), refinement.after(1)
    share = f"The homophily is {percent(homophily(graph, paints))}"
    if (classes == classes[0]).all():
        return Feedback(True, f"{share}, and each node’s neighbours just cancel its own colour.")

    def averaged(node: int) -> str:
        counts = Counter(paints[[node, *graph.neighbours.of(node)]].tolist())
        return listing([f"{count} {paint}" for paint, count in sorted(counts.items())])

    other = int((classes != classes[0]).argmax())
    text = (
        f"{share}. Counting itself, node {graph.names[0]} averages {averaged(0)}, "
        f"but node {graph.names[other]} averages {averaged(other)}."
    )
    return Feedback(False, text, _drawing(graph))
