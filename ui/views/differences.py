"""Where two trees differ, and whether the network's values show it, in a sentence."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from gnn_core.expressiveness.refinement import Refinement
from gnn_core.expressiveness.trees import Tree
from gnn_core.expressiveness.verdicts import example_network, separable_at
from gnn_core.figures.markup import el
from gnn_core.nn.evidence import node_distance
from gnn_core.nn.gnn import Run
from gnn_core.nn.spec import ModelSpec
from gnn_core.words import count_word, listing, plural, shorten, vector, vectors_apart
from ui.views.elements import answer


def difference_sentence(
    a: Tree, b: Tree, path: Sequence[tuple[Tree, Tree]], run: Run, refinement: Refinement
) -> Markup:
    """`refinement` is the layer's own."""
    first, second = run.embeddings[a.depth][[a.index, b.index]].tolist()
    apart = node_distance(replace(run, traces=run.traces[: a.depth]), [a.index, b.index])
    if not path:
        effect = f", so both nodes get {vector(first, 4)}."
        if apart:  # only a layer of the user's can do that
            values = " and ".join(vectors_apart(first, second))
            effect = f", yet the nodes get {values}: this layer uses more than their trees."
        return answer("The two trees are ", el("b", "the same"), effect)
    where = _where(*path[-1])
    if apart:
        effect = "The roots get {} and {}.".format(*vectors_apart(first, second))
    else:
        effect = f"Yet both roots get {vector(first, 4)}. {_why_lost(refinement, a, b)}"
    return answer("The trees ", el("b", "first differ"), f" at the red rings: {where}. {effect}")


def beyond_the_tree(spec: ModelSpec) -> str:
    """A sentence, where the trees are not what the edges would suggest, or not all that counts."""
    said = [f"{spec.kind.name} ignores the edges, so a tree is only its root."] * (
        not spec.kind.hears
    )
    said += [
        "Every node also hears a virtual node, which hears them all and is not drawn."
    ] * spec.virtual_node
    return " ".join(said) if spec.depth else ""


def _where(u: Tree, v: Tree) -> str:
    forest, (first, second) = u.forest, (f"node {shorten(tree.node, 24)}" for tree in (u, v))
    if forest.shapes[0][u.index] != forest.shapes[0][v.index]:
        return f"{first} and {second} have different inputs"
    a, b = (forest.neighbours.kinds_at(tree.index) for tree in (u, v))
    if len(a) != len(b):
        added = forest.refinement.rule.self_loops
        many, other = (count_word(len(kinds)) if len(kinds) else "none" for kinds in (a, b))
        return f"{first} hears {many} and {second} hears {other}" + ", counting itself" * added
    ours, theirs = (
        listing([forest.neighbours.edge_text(kind) or "no value" for kind in sorted(kinds)])
        for kinds in (a, b)
    )
    return f"the edges into {first} have {ours}, and those into {second} have {theirs}"


def _why_lost(refinement: Refinement, a: Tree, b: Tree) -> str:
    spec, layers = example_network(refinement.rule), plural(a.depth, "layer")
    if not spec.kind.has_weights:
        return f"{spec.name} loses the difference, and has nothing to learn that could keep it."
    match separable_at(refinement, (a.index, b.index), a.depth):
        case True:
            return "These weights lose the difference; others, in wide enough layers, keep it."
        case False:
            return f"No weights could keep the difference in {layers} of {spec.name}."
        case None:
            return "These weights lose the difference. Whether others keep it is undecided."
