"""The numbers in a lesson's text. Each is computed from its scene, so the text cannot go stale."""

from dataclasses import replace

from gnn_core.expressiveness.kernel import wl_kernel
from gnn_core.expressiveness.methods import tied_pairs
from gnn_core.expressiveness.refinement import refine
from gnn_core.expressiveness.trees import computation_tree
from gnn_core.expressiveness.verdicts import compare
from gnn_core.formats.typed_numbers import read_number_groups
from gnn_core.learning.ceiling import ceiling
from gnn_core.learning.injective import MULTISETS, learn_injection
from gnn_core.learning.link_splits import split_edges
from gnn_core.learning.problem import prepare
from gnn_core.nn.averaging import AVERAGING
from gnn_core.nn.geometry import spread, tied_groups
from gnn_core.nn.gnn import embed
from gnn_core.nn.pooling import pool_groups
from gnn_core.nn.squashing import influences
from gnn_core.words import number, vector
from ui.views.squashing import share_text
from ui.work.scene import Scene


class Facts:
    """`{leaves:5}` in a text gives `leaves("5")`, and `{groups}` gives `groups()`."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.graph, self.view = scene, scene.graph, scene.view

    def __getitem__(self, name: str) -> "_Fact":
        return _Fact(getattr(self, name))

    def nodes(self) -> int:
        return self.graph.num_nodes

    def edges(self) -> int:
        return self.graph.num_edges

    def degree(self, node: str) -> int:
        return int(self.graph.neighbours.degrees[self.graph.index(node)])

    def groups(self) -> int:
        return refine(self.graph, rounds=self.view.depth).counts[-1]

    def leaves(self, node: str) -> int:
        return computation_tree(self.graph, node, self.view.depth).num_leaves

    def value(self, node: str) -> str:
        run = embed(self.graph, self.scene.preview(), self.view.seed)
        return vector(run.embeddings[-1][self.graph.index(node)])

    def depth(self) -> int:
        return self.view.depth

    def graph_round(self) -> int | None:
        a, b = self.scene.pair
        return compare(a, b).round

    def kernel(self) -> int:
        a, b = self.scene.pair
        return wl_kernel(a, b, self.view.wl.round)

    def multisets(self) -> int:
        return len(MULTISETS)

    def collisions(self, aggregator: str) -> int:
        return tied_pairs(tied_groups(learn_injection().fixed[aggregator][:, None]))

    def pooled(self, side: str, how: str) -> str:
        groups = read_number_groups(self.scene.at(f"pooling.values_{side}"))
        view = self.view.pooling
        pooled = pool_groups(groups, aggregator=view.aggregator, activation=view.activation)
        return number(getattr(pooled, how))

    def split(self, part: str) -> int:
        return len(getattr(split_edges(self.graph, self.scene.at("recipe.seed")), part))

    def share(self, node: str) -> str:
        """Of the selected node's vector."""
        shares = influences(self.graph, self.scene.selection[0], self.view.experiments.layers)
        return share_text(shares[-1, self.graph.index(node)])

    def spread(self, layers: str) -> str:
        spec = replace(AVERAGING, depth=int(layers))
        return number(spread(embed(self.graph, spec).embeddings[-1]))

    def best_rmse(self) -> str:
        problem = prepare(self.graph, self.scene.document.task, self.scene.at("recipe.seed"))
        return number(ceiling(problem, self.scene.document.settings.network.spec())["rmse"])


class _Fact:
    def __init__(self, compute: object) -> None:
        self.compute = compute

    def __format__(self, arguments: str) -> str:
        assert callable(self.compute)
        return str(self.compute(*arguments.split()))
