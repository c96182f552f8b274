"""DiffPool on planted communities, and against flat pooling on PROTEINS and ENZYMES."""

import statistics
import time
from collections.abc import Iterator

import networkx as nx
import numpy as np
import torch
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import StratifiedKFold

import gnn_core as gnn
from benchmarks.data import has_data, tu_set
from benchmarks.report import print_header, print_row

# Groups, nodes in each, and the chance of an edge inside a group and between two.
PLANTED = [
    (2, 10, 0.7, 0.05),
    (2, 50, 0.25, 0.03),
    (3, 12, 0.6, 0.04),
    (4, 5, 0.9, 0.04),
    (4, 25, 0.4, 0.03),
    (5, 10, 0.7, 0.04),
    (6, 5, 0.9, 0.02),
    (6, 16, 0.5, 0.02),
]
PAPER = {"PROTEINS": 76.25, "ENZYMES": 62.53}
SPEC = gnn.ModelSpec("gcn", depth=2, width=32)
EPOCHS = 60
TASKS = {
    "Flat": gnn.Task("graph", readout="mean"),
    "DiffPool": gnn.Task("graph", readout="mean", clusters=(8,)),
}


def planted() -> None:
    print_header("Groups × nodes", "Inside, between", "Seeds with ARI ≥ 0.9", "Median, s")
    for groups, size, inside, between in PLANTED:
        good, times = 0, []
        for seed in range(10):
            graph = nx.planted_partition_graph(groups, size, inside, between, seed=100 + seed)
            start = time.perf_counter()
            found = gnn.diffpool(graph, [groups], seed).stages[0].membership
            times.append(time.perf_counter() - start)
            good += adjusted_rand_score(np.arange(groups * size) // size, found) >= 0.9
        print_row(
            f"{groups} × {size}",
            f"{inside}, {between}",
            f"{good} of 10",
            f"{statistics.median(times):.2f}",
        )


def fold_indices(graphs: list[gnn.Graph]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each of ten folds is the test set once, with the next fold for validation."""
    labels = [str(graph.graph_label) for graph in graphs]
    folds = [
        fold for _, fold in StratifiedKFold(10, shuffle=True, random_state=0).split(labels, labels)
    ]
    for turn in range(10):
        test, validation, *rest = folds[turn:] + folds[:turn]
        yield np.concatenate(rest), validation, test


def ten_folds(graphs: list[gnn.Graph], task: gnn.Task) -> str:
    scores = []
    for turn, phases in enumerate(fold_indices(graphs)):
        split = gnn.given_split(graphs, *phases)
        best = gnn.best_epoch(
            gnn.train(graphs, task, SPEC, EPOCHS, turn, split, rate=0.005, batch_size=64)
        )
        scores.append(100 * best.metrics["test"]["accuracy"])
    return f"{np.mean(scores):.1f} ± {np.std(scores):.1f}"


def main() -> None:
    torch.set_num_threads(1)
    planted()
    print()
    if not has_data("PROTEINS and ENZYMES"):
        return
    print_header("Data", *TASKS, "DiffPool in its paper")
    for name, figure in PAPER.items():
        graphs = tu_set(name)
        print_row(name, *(ten_folds(graphs, task) for task in TASKS.values()), figure)
