"""How far ENZYMES' continuous attributes and the network's options take DiffPool."""

from dataclasses import replace

import numpy as np
import torch

import gnn_core as gnn
from benchmarks.data import has_data, tu_set
from benchmarks.pooling import EPOCHS, SPEC, TASKS, fold_indices
from benchmarks.report import print_header, print_row

_WIDE = gnn.ModelSpec("sage", depth=2, width=64, skip=True, norm=True)
# Each has a network and its derived inputs.
CANDIDATES: dict[str, tuple[gnn.ModelSpec, dict[str, int]]] = {
    "GCN": (SPEC, {}),
    "GraphSAGE, skips, norm": (_WIDE, {}),
    "The same, virtual node, random walks": (replace(_WIDE, virtual_node=True), {"random_walk": 8}),
}


def with_attributes(graphs: list[gnn.Graph], train: np.ndarray) -> list[gnn.Graph]:
    """Each attribute gets a mean of 0 and a deviation of 1 over the training graphs' nodes."""
    names = [name for name in graphs[0].columns if name.startswith("attribute")]
    seen = {name: np.concatenate([graphs[i].columns[name] for i in train]) for name in names}
    scales = {name: (values.mean(), values.std()) for name, values in seen.items()}

    def scaled(graph: gnn.Graph) -> gnn.Graph:
        columns = {name: (graph.columns[name] - m) / s for name, (m, s) in scales.items()}
        inputs = (*graph.feature_columns, *names)
        return replace(graph, columns={**graph.columns, **columns}, feature_columns=inputs)

    return [*map(scaled, graphs)]


def main() -> None:
    if not has_data("ENZYMES"):
        return
    torch.set_num_threads(1)
    enzymes = tu_set("ENZYMES")
    scores = np.zeros((len(CANDIDATES), 10, 2))  # on validation and on test

    def report(name: str, folds: np.ndarray) -> None:
        print_row(name, *(f"{each.mean():.1f} ± {each.std():.1f}" for each in folds.T))

    print_header("DiffPool with the attributes", "Validation", "Test")
    for row, (name, (spec, derived)) in zip(scores, CANDIDATES.items(), strict=True):
        for turn, phases in enumerate(fold_indices(enzymes)):
            graphs = [each.with_derived(**derived) for each in with_attributes(enzymes, phases[0])]
            split = gnn.given_split(graphs, *phases)
            epochs = gnn.train(
                graphs, TASKS["DiffPool"], spec, EPOCHS, turn, split, rate=0.005, batch_size=64
            )
            best = gnn.best_epoch(epochs).metrics
            row[turn] = [100 * best[phase]["accuracy"] for phase in ("validation", "test")]
        report(name, row)
    report("In each fold, the best on validation", scores[scores[..., 0].argmax(axis=0), range(10)])
