"""What release 0.1.0 wrote opens whole. Never make the files in version-1/ again."""

import json
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from gnn_core import InputError, saving
from gnn_core.nn.layers.sage import GraphSAGE
from ui import ROOT

FOLDER = Path(__file__).parent / "version-1"
PREDICTIONS = json.loads((FOLDER / "predictions.json").read_text())
LINKS = {
    name: address.partition("?s=")[2]
    for name, address in (line.split() for line in (FOLDER / "links.tsv").read_text().splitlines())
}
# Each setting that version 1 stored as the very label on its control.
LABELS = {
    "trees": {"Network": "GraphSAGE"},
    "trees-plain": {"Network": "Plain"},
    "trees-trained": {"Network": "Your trained one"},
    "embeddings-2d": {"View": "2-D", "Network": "GIN"},
    "embeddings-3d": {"View": "3-D"},
    "embeddings-vectors": {"View": "Vectors"},
    "embeddings-distances": {"View": "Distances"},
    "embeddings-smoothing": {"View": "Over-smoothing"},
    "aggregators-nodes": {"Compare": "Two nodes", "First node": "2"},
    "aggregators-graphs": {"Compare": "Two graphs", "Readout": "mean"},
    "aggregators-colours": {"Compare": "Two multisets", "Of": "Colours"},
    "aggregators-numbers": {"Compare": "Two multisets", "Of": "Numbers"},
    "gin-injective": {"View": "Injective functions"},
    "gin-beside-wl": {"View": "GIN beside WL"},
    "verdicts-graphs": {"Compare": "Two graphs"},
    "verdicts-nodes": {"Compare": "Two nodes"},
    "finder-pair": {"Told apart by": "GIN with a mean readout", "But not by": "GAT"},
    "finder-past-wl": {"Told apart by": "cycle counts", "But not by": "sum with a max readout"},
    "finder-census": {"View": "Census", "Graphs": "Your collection"},
    "heads": {"Predict": "Hidden links", "Head": "bilinear", "Network": "GAT"},
    "pooling-example": {"Pool": "Worked example", "With": "max", "Then apply": "tanh"},
    "pooling-detected": {"Pool": "Your graph", "Clusters": "Detected"},
    "pooling-painted": {"Pool": "Two graphs", "Clusters": "Painted"},
    "pooling-learned": {"Clusters": "Learned"},
    "pooling-trained": {"Clusters": "Trained head"},
    "splits-links": {"Split the": "Links", "Phase": "Test"},
    "splits-nodes": {"Split the": "Nodes", "Kind": "Inductive"},
    "splits-graphs": {"Split the": "Graphs", "Data": "Skip-link circles"},
    "training": {"Predict": "Node labels", "Network": "GCN"},
    "training-diffpool": {"Predict": "Graph labels", "Data": "Communities"},
    "compare": {"Compare": "Layers", "Data": "Motifs", "Seeds": "5"},
}
MOVED = {"home": "trees"}  # where a page’s view is now
# What those pages showed that only the other settings explain.
SHOWN = {
    "home": ["With 3 layers", "groups"],
    "home-projector": ["have the same tree"],
    "trees": ["GraphSAGE max, with random weights from seed 7", "Transform", "σ: tanh"],
    "trees-plain": ["Plain mean", ">∪</mo>"],
    "trees-trained": ["GAT, with your trained weights from epoch 12"],
    "aggregators-numbers": ["different multisets both give 6"],
    "wl": ["After round 1"],
    "gin-injective": ["After 120 training steps"],
    "gin-beside-wl": ["ε = 0,"],
    "verdicts-graphs": ['data-verdict="GraphSAGE mean"'],
    "verdicts-nodes": ['data-verdict="GCN"'],
    "pooling-detected": ["Above level 1, the link loss"],
    "pooling-learned": ["numbers sources"],
}


def predictions(experiment):
    graphs = experiment.collection or [experiment.graph]
    return np.concatenate([experiment.model.predict(graph) for graph in graphs])


def trained(name):
    return (FOLDER / "trained" / f"{name}.json").read_bytes()


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_trained_network_predicts_what_it_did(name):
    opened = saving.from_file(trained(name))
    np.testing.assert_allclose(predictions(opened), PREDICTIONS[name], atol=1e-9)
    saved_again = saving.from_json(saving.to_json(opened))
    np.testing.assert_array_equal(predictions(saved_again), predictions(opened))
    assert (saved_again.model.spec, saved_again.model.epoch) == (opened.model.spec, 12)


def test_the_order_of_a_layers_modules_does_not_matter(monkeypatch):
    version_2 = saving.to_json(saving.from_file(trained("sage")))
    create = GraphSAGE.create_weights

    def swapped(layer, *arguments):
        create(layer, *arguments)
        layer._modules["w_self"] = layer._modules.pop("w_self")

    monkeypatch.setattr(GraphSAGE, "create_weights", swapped)
    for data in (trained("sage"), version_2):
        opened = saving.from_file(data)
        assert "w_neigh" in next(iter(opened.model.state_dict()))
        np.testing.assert_allclose(predictions(opened), PREDICTIONS["sage"], atol=1e-9)


@pytest.mark.parametrize("change", [{"width": 5}, {"depth": 1}, {"transform_first": True}])
def test_weights_that_do_not_fit_are_refused(change):
    saved = json.loads(trained("sage"))
    saved["model"]["spec"] |= change
    with pytest.raises(InputError, match="do not fit"):
        saving.from_json(json.dumps(saved).encode())


def test_work_that_a_lesson_set_aside_is_upgraded_too():
    opened = saving.from_file((FOLDER / "in-a-lesson.json").read_bytes())
    assert (opened.lesson, opened.solved) == ("fool-mean", ("one-edge", "fool-wl"))
    assert opened.set_aside.view["embeddings"]["view"] == "vectors"
    np.testing.assert_allclose(predictions(opened.set_aside), PREDICTIONS["gat"], atol=1e-9)


@pytest.mark.parametrize("name", LINKS)
def test_a_link_shows_what_it_showed(name):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    app.query_params["s"] = LINKS[name]
    assert not app.run().exception
    written = json.loads(saving.unpack(LINKS[name]))
    assert app.session_state["sketch"].view.page == MOVED.get(written["page"], written["page"])
    views = [json.loads(view.proto.json)[0] for view in app.get("bidi_component")]
    html = "".join(view.get("html", "") for view in views)
    assert 'class="answer"' in html and 'role="alert"' not in html
    controls = [*app.selectbox, *app.get("button_group")]
    chosen = {each.label: str(each.format_func(each.value)) for each in controls}
    assert LABELS.get(name, {}).items() <= chosen.items()
    assert [text for text in SHOWN.get(name, []) if text not in html] == []
    for canvas in (view for view in views if view["kind"] == "canvas"):
        assert [node["name"] for node in canvas["nodes"]] == written[canvas["slot"]]["names"]
