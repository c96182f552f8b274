import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import gnn_core as gnn
from gnn_core import ModelSpec, Task
from gnn_core.graph import edits
from gnn_core.graph.examples import example
from gnn_core.nn.layers import LAYERS, layer_class
from gnn_core.nn.spec import EXTRAS
from gnn_core.pyg.script import pyg_script

KARATE = replace(example("karate"), features="identity")
HOSTILE = edits.rename(KARATE, {"0": "'''\"\"\"\\\nraise SystemExit(3)#", "1": "@DATA@ 李雷"})
LOOPED = edits.connect(replace(HOSTILE, directed=True, features="degree"), [("5", "5")])
TYPED = LOOPED.with_edge_values(
    weight=1 + np.arange(LOOPED.num_edges) % 5, type=np.resize([*"abc"], LOOPED.num_edges)
)
FEW = [replace(graph, features="degree") for graph in gnn.dataset("Motifs")[:15]]
WEIGHTED = [
    replace(graph, directed=True).with_edge_values(
        weight=(1 + np.arange(graph.num_edges) % 3) / 4, type=np.resize([*"ab"], graph.num_edges)
    )
    for graph in FEW
]
POOLED, ALL_EXTRAS = Task("graph", clusters=(3, 2)), dict.fromkeys(EXTRAS, True)
CASES = [
    *((TYPED, Task("node"), ModelSpec(layer)) for layer in LAYERS),
    (KARATE, Task("node"), ModelSpec("rgcn")),
    (KARATE, Task("node"), ModelSpec("gcn")),
    (LOOPED, Task("node", "pagerank", split="inductive"), ModelSpec("gat", activation="tanh")),
    (KARATE, Task("edge"), ModelSpec("gin", learn_eps=True)),
    (
        LOOPED,
        Task("edge", head="bilinear"),
        ModelSpec("sage", aggregator="max", transform_first=True),
    ),
    (KARATE, Task("edge", "weight"), ModelSpec("gin", batch_norm=False, input_mlp=False)),
    (LOOPED, Task("node"), ModelSpec("plain_gcn")),
    (LOOPED, Task("node"), ModelSpec("plain", aggregator="mean", include_self=True)),
    (gnn.dataset("Motifs"), Task("graph", readout="max", all_layers=True), ModelSpec("gin")),
    *((TYPED, Task("node"), ModelSpec(layer, **ALL_EXTRAS)) for layer in LAYERS),
    *((KARATE, Task("edge"), ModelSpec("gcn", **{name: True})) for name in EXTRAS),
    (TYPED, Task("node"), ModelSpec("gat", heads=3)),
    (KARATE.with_derived(random_walk=4, laplacian=2), Task("edge"), ModelSpec("gat", heads=2)),
    (FEW, Task("graph"), ModelSpec("sage", **ALL_EXTRAS)),
    *((WEIGHTED, POOLED, ModelSpec(layer, width=4, activation="tanh")) for layer in LAYERS),
    *(
        (FEW, POOLED, ModelSpec(layer, 1, 4, how, "tanh", transform_first=True, include_self=True))
        for layer in ("plain", "sage", "gin")
        for how in ("mean", "max", "std")
    ),
    (FEW, replace(POOLED, clusters=(3,), readout="max"), ModelSpec("gat", heads=2, **ALL_EXTRAS)),
    (FEW, POOLED, ModelSpec("gcn", depth=0)),
]


def export(tmp_path, data, task, spec):
    *_, epoch = gnn.train(data, task, spec, epochs=5)
    path = tmp_path / "model.py"
    path.write_text(pyg_script(gnn.prepare(data, task), epoch.model, epochs=30), "utf-8")
    return path, epoch


@pytest.mark.parametrize(("data", "task", "spec"), CASES)
def test_same_weights_give_the_same_outputs(tmp_path, data, task, spec):
    path, epoch = export(tmp_path, data, task, spec)
    script = runpy.run_path(str(path))
    for phase, scores in epoch.metrics.items():
        theirs = script["predict"](script["make_model"](), phase)
        np.testing.assert_allclose(theirs, scores.predictions, rtol=1e-3, atol=1e-4)
        ours = scores[epoch.task.metric]
        assert script["score"](script["make_model"](), phase) == pytest.approx(ours, rel=1e-3)
    if task.clusters:
        theirs, (data_in, items, _) = script["make_model"]().eval(), script["PHASES"]["train"]
        theirs(data_in, items)
        batch = epoch.model.batch(gnn.prepare(data, task).examples["train"].batch.graphs)
        ours = epoch.model.embed(batch).pooling_loss
        assert theirs.pooling_loss.item() == pytest.approx(ours.item(), rel=1e-3)


def test_the_diffpool_script_trains_its_assignments(tmp_path):
    script = runpy.run_path(str(export(tmp_path, FEW, POOLED, ModelSpec("gin"))[0]))
    model = script["make_model"]()
    before = model.pooling.choose[0].weight.clone()
    script["train"](model)
    assert model.pooling.choose[0].weight.isfinite().all()
    assert not model.pooling.choose[0].weight.equal(before)


def test_a_layer_without_a_match_is_refused_by_name(tmp_path):
    class Mine(layer_class("gcn")):
        pass

    export(tmp_path, FEW, Task("graph"), ModelSpec(Mine))
    with pytest.raises(gnn.InputError, match="cannot run Mine on DiffPool"):
        export(tmp_path, FEW, POOLED, ModelSpec(Mine))
    with pytest.raises(gnn.InputError, match="none like this GraphSAGE mean"):
        export(tmp_path, WEIGHTED, POOLED, ModelSpec("sage", transform_first=True))


def test_the_link_script_prints_its_epoch_and_the_auc(tmp_path, capsys, monkeypatch):
    path, epoch = export(tmp_path, KARATE, Task("edge", "links"), ModelSpec("gcn"))
    monkeypatch.setattr(sys, "argv", [str(path)])
    assert "from epoch 5" in runpy.run_path(str(path), run_name="__main__")["__doc__"]
    aucs = [f"{phase} ROC AUC: {scores['auc']:.4f}" for phase, scores in epoch.metrics.items()]
    assert capsys.readouterr().out.splitlines() == ["epoch: 5", *aucs]


def test_the_script_trains_on_its_own(tmp_path):
    path, _ = export(tmp_path, HOSTILE, Task("node"), ModelSpec("gcn"))
    done = subprocess.run(
        [sys.executable, path, "--train"], capture_output=True, text=True, check=True
    )
    epoch, *lines = done.stdout.splitlines()
    assert 1 <= int(epoch.removeprefix("epoch: ")) <= 30
    scores = dict(line.split(" accuracy: ") for line in lines)
    assert list(scores) == ["train", "validation", "test"] and float(scores["train"]) > 0.9
