"""GCN on Cora by its number of layers, with and without skip connections."""

import numpy as np
import torch

import gnn_core as gnn
from benchmarks.data import cora, has_data
from benchmarks.report import print_header, print_row

LAYERS = (1, 2, 4, 8, 16)
SEEDS = range(3)


def accuracy(graph: gnn.Graph, split: gnn.Split, spec: gnn.ModelSpec) -> str:
    """On test, at the best validation epoch."""
    runs = (
        gnn.train(graph, gnn.Task("node"), spec, 200, seed, split, dropout=0.5, weight_decay=5e-4)
        for seed in SEEDS
    )
    scores = [100 * gnn.best_epoch(epochs).metrics["test"]["accuracy"] for epochs in runs]
    return f"{np.mean(scores):.1f} ± {np.std(scores):.1f}"


def main() -> None:
    if not has_data("Cora by depth"):
        return
    torch.set_num_threads(1)
    graph, split = cora(normalised=False)
    print_header("Layers", "GCN", "GCN with skips")
    for depth in LAYERS:
        specs = (gnn.ModelSpec("gcn", depth, width=32, skip=skip) for skip in (False, True))
        print_row(depth, *(accuracy(graph, split, spec) for spec in specs))
