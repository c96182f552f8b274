"""Edge influences against PyG's GNNExplainer, with one model, on BA-Shapes (Ying et al. 2019)."""

import runpy
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch_geometric import seed_everything
from torch_geometric.data import Data
from torch_geometric.datasets import ExplainerDataset
from torch_geometric.datasets.graph_generator import BAGraph
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.utils import k_hop_subgraph

import gnn_core as gnn
from benchmarks.report import print_header, print_row
from gnn_core.learning.problem import Problem
from gnn_core.pyg.script import pyg_script

SPEC, EPOCHS = gnn.ModelSpec("gin", depth=3, width=20), 500
SEEDS, NODES = range(10), 20  # each seed has its own graph, model and nodes

Scores = dict[tuple[int, int], float]  # by an edge's ends, the lower first


class Twin(nn.Module):
    """The exported script's model, made of PyG's layers, as `Explainer` calls one."""

    def __init__(self, problem: Problem, model: gnn.Model) -> None:
        super().__init__()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.py")
            path.write_text(pyg_script(problem, model), "utf-8")
            self.model = runpy.run_path(str(path))["make_model"]().requires_grad_(False)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        return self.model(Data(x=x, edge_index=edge_index), slice(None))


def ba_shapes() -> tuple[Data, gnn.Graph]:
    """A base of 300 nodes with 80 houses on it. A node's class is its place in a house."""
    data = ExplainerDataset(BAGraph(num_nodes=300, num_edges=5), "house", num_motifs=80)[0]
    graph = gnn.Graph.from_edges(
        [(u, v) for u, v in data.edge_index.T.tolist() if u < v],
        range(len(data.y)),
        columns={"label": [f"class {y}" for y in data.y.tolist()]},
        label_column="label",
    )
    return data, graph


def by_edge(edge_index: Tensor, values: Tensor, merge: Callable[[list[float]], float]) -> Scores:
    both: dict[tuple[int, int], list[float]] = {}
    for (u, v), value in zip(edge_index.T.tolist(), values.tolist(), strict=True):
        both.setdefault((min(u, v), max(u, v)), []).append(value)
    return {edge: merge(each) for edge, each in both.items()}


def trial(seed: int, aucs: dict[str, list[list[float]]], times: dict[str, list[float]]) -> float:
    """The methods take turns on each node. Returns the model's test accuracy."""
    seed_everything(seed)
    data, graph = ba_shapes()
    task, edge_index, x = gnn.Task("node"), data.edge_index, torch.ones(len(data.y), 1)
    best = gnn.best_epoch(gnn.train(graph, task, SPEC, EPOCHS, seed))
    model, twin = best.model, Twin(gnn.prepare(graph, task, seed), best.model).eval()
    np.testing.assert_allclose(twin(x, edge_index).softmax(1), model.predict(graph), atol=5e-3)
    config = {"mode": "multiclass_classification", "task_level": "node", "return_type": "raw"}
    explainer = Explainer(twin, GNNExplainer(), "model", config, edge_mask_type="object")

    def ours(node: int) -> list[Scores]:
        edges = gnn.explain(model, graph, node=node).edges
        return [{(int(u), int(v)): abs(value) for (u, v), value in edges.items()}]

    def whole(node: int) -> tuple[Tensor, Tensor]:
        return edge_index, explainer(x, edge_index, index=node).edge_mask

    def near(node: int) -> tuple[Tensor, Tensor]:
        nodes, part, place, kept = k_hop_subgraph(node, SPEC.depth, edge_index, relabel_nodes=True)
        return edge_index[:, kept], explainer(x[nodes], part, index=int(place)).edge_mask

    methods = {"gnn.explain": ours, "GNNExplainer": whole, "GNNExplainer, on three hops only": near}
    for node in np.random.default_rng(seed).choice(np.flatnonzero(data.y), NODES, False).tolist():
        # Only edges that can reach the node are ranked: any method gives the others nothing.
        reach = k_hop_subgraph(node, SPEC.depth, edge_index, directed=True)[3]
        in_house = by_edge(edge_index[:, reach], data.edge_mask[reach], max)
        for name, method in methods.items():
            start = time.perf_counter()
            found = method(node)
            times.setdefault(name, []).append(1000 * (time.perf_counter() - start))
            # A mask has a value for each direction. The better way to merge the two is reported.
            ways = found if method is ours else [by_edge(*found, way) for way in (max, sum)]
            ranked = ([scores[edge] for edge in in_house] for scores in ways)
            aucs.setdefault(name, []).append(
                [roc_auc_score([*in_house.values()], each) for each in ranked]
            )
    return best.metrics["test"]["accuracy"]


def main() -> None:
    torch.set_num_threads(1)
    aucs: dict[str, list[list[float]]] = {}
    times: dict[str, list[float]] = {}
    least = min(trial(seed, aucs, times) for seed in SEEDS)
    print(f"{len(SEEDS)} graphs, {NODES} house nodes of each. Least test accuracy: {least:.1%}.\n")
    print_header("Method", "Mean AUC", "Worst and best graph", "Mean ms a node", "Median")
    for name, taken in times.items():
        by_graph = np.array(aucs[name]).reshape(len(SEEDS), NODES, -1).mean(axis=1)
        best = by_graph[:, by_graph.mean(axis=0).argmax()]
        print_row(
            name,
            f"{best.mean():.3f}",
            f"{best.min():.3f}, {best.max():.3f}",
            f"{statistics.mean(taken):.1f}",
            f"{statistics.median(taken):.1f}",
        )
