"""A trained run belongs to the document, and the controls agree with it."""

import re

import numpy as np
import pytest
from films import film_of
from tab import Tab

from gnn_core import saving
from gnn_core.learning.datasets import dataset


def karate(epochs=12, **changes):
    return Tab().send("example", key="karate").choose(changes).train(epochs)


def scores(tab):
    return re.findall(r"<table.*?</table>", tab.html, re.S)


def losses(record):
    """Files keep five digits of them."""
    return [*record.curves["loss"]["train"], *record.curves["loss"]["validation"]]


def opened_elsewhere(saved):
    tab = Tab()
    tab.sketch.open(saved)
    return tab.run()


def test_a_run_survives_a_reload_a_file_and_a_step():
    tab = karate()
    shown, record = scores(tab), tab.sketch.document.run.record
    file = saving.from_file(saving.to_file(tab.sketch.work.saved)[1])
    assert shown and "12 of 12 trained" in tab.app.get("progress")[0].proto.text
    for again in (tab.reload(), opened_elsewhere(file)):
        assert scores(again) == shown
        assert losses(again.sketch.document.run.record) == pytest.approx(losses(record), rel=5e-5)
        again.choose({"recipe.epochs": 20, "epoch": 12}).press("Step")
        longer = again.sketch.document.run.record
        assert longer.latest == 13
        assert longer.weights[record.best].equal(record.weights[record.best])


@pytest.mark.parametrize("dropout", [0.0, 0.5])
def test_training_goes_on_after_a_reload_as_if_it_had_never_stopped(dropout):
    whole = karate(12, **{"recipe.dropout": dropout})
    resumed = karate(6, **{"recipe.dropout": dropout}).reload().train(12)
    expected, found = (tab.sketch.document.run.record for tab in (whole, resumed))
    np.testing.assert_allclose(found.weights[12], expected.weights[12], atol=1e-6)
    assert losses(found) == pytest.approx(losses(expected), rel=5e-5)


def test_a_link_keeps_as_much_as_fits_and_says_what_does_not():
    for width, left_out in {2: "other epochs", 32: "the trained weights;"}.items():
        saved = karate(40, **{"network.width": width}).sketch.work.saved
        link, shortfall = next(
            (link, said)
            for shorter, said in saving.shortened(saved)
            if (link := saving.to_link(shorter, ""))
        )
        assert left_out in f"{shortfall};"
        tab = Tab(s=link.removeprefix("?s="))
        assert tab.sketch.document.run.record.best == saved.run.record.best
        assert (tab.sketch.work.model is not None) == (width == 2)
        assert f"{100 * saved.run.record.best_scores['test']:.3g}%" in tab.html


def test_looking_on_other_pages_leaves_the_run_alone():
    tab = karate()
    shown, document = scores(tab), tab.sketch.document
    tab.go("embeddings").set("Layers", 1)
    tab.go("splits").set("Kind", "inductive").set("Split the", "graphs")
    assert "Training uses another split" in tab.html
    assert scores(tab.go("training")) == shown and tab.sketch.document is document


@pytest.mark.parametrize(
    "change",
    [
        {"do": "add", "node": "new"},
        {"do": "set", "changes": {"network.depth": 3}},
        {"do": "set", "changes": {"task.split": "none"}},
        {"do": "example", "key": "five"},
        {"do": "clear"},
    ],
)
def test_a_stale_run_is_kept_and_can_come_back(change):
    tab = karate()
    shown, run = scores(tab), tab.sketch.document.run
    tab.send(**change)
    assert tab.sketch.document.run is run and "Your trained run" in tab.html
    tab.send("train_settings" if change["do"] == "set" else "undo")
    assert scores(tab) == shown and "Your trained run" not in tab.html


def test_undo_brings_back_a_run_that_was_reset_or_trained_over():
    tab = karate()
    shown = scores(tab)
    assert tab.press("Reset").sketch.document.run is None
    assert scores(tab.send("undo")) == shown
    assert "Your trained run" not in tab.choose({"network.depth": 1}).press("Reset").html
    tab.send("undo").press("Step").send("undo").send("train_settings")
    assert scores(tab) == shown


def test_the_epoch_slider_offers_only_epochs_that_can_be_shown(monkeypatch):
    monkeypatch.setattr("gnn_core.learning.history.MAX_KEPT_NUMBERS", 8000)
    tab = karate(30)
    offered = film_of(tab)[1]["stops"]
    assert 2 < len(offered) < 12
    for stop in reversed(offered):
        epoch = int(re.search(r"\d+", stop["name"])[0])
        assert f"Train, epoch {epoch}<" in tab.choose(stop["choices"]).html
        assert tab.sketch.work.model.epoch == epoch
    assert "epoch 0" in tab.go("heads").html and tab.sketch.work.model.epoch == 0


def test_each_layer_keeps_its_own_aggregator():
    tab = Tab().go("trees").set("Network", "sage")
    tab.choose({"network.aggregators": {"sage": "mean"}}).set("Network", "gin")
    assert "GIN, with" in tab.html and "GIN mean" not in tab.html
    assert "GraphSAGE mean" in tab.set("Network", "sage").html


def test_a_new_collection_becomes_the_data_and_takes_the_chosen_features():
    tab = Tab().choose({"task.name": "graph label", "task.dataset": "motifs"}).go("training")
    graphs = tuple(dataset("Communities")[::4])
    tab.sketch.load(graphs, graph=graphs[0])
    assert tab.run().controls["Data"].value == "collection"
    tab.set("Input features of the data", "degree").press("Step")
    assert "degree" in str(tab.sketch.work.model.encoding)
    assert "trained weights from epoch 1" in tab.go("heads").html and 'role="alert"' not in tab.html


@pytest.mark.parametrize("task", ["node label", "edge links"])
@pytest.mark.parametrize("split", ["transductive", "inductive", "none"])
def test_splits_shows_the_split_that_training_uses(task, split):
    tab = karate(1, **{"task.name": task, "task.split": split, "recipe.seed": 3})
    examples = tab.sketch.cache._entries["training"].result.run.problem.examples
    html = tab.go("splits").html
    assert ("nothing is held out" if split == "none" else "the split that Training uses") in html
    counts = [int(count) for count in re.findall(r"(\d+) predicted<", html)]
    per_edge = 2 if task == "edge links" else 1  # each edge comes with a pair that has none
    assert [count * per_edge for count in counts] == [len(e.targets) for e in examples.values()]


def test_undoing_a_collection_leaves_later_choices_alone():
    tab = Tab().choose({"task.dataset": "communities"})
    tab.sketch.load(tuple(dataset("Motifs")[:4]))
    document = tab.choose({"network.layer": "gcn"}).send("undo").sketch.document
    assert (document.collection, document.dataset) == ((), "communities")
    assert document.settings.network.layer == "gcn"


def test_returning_to_the_trained_network_makes_its_run_current_again():
    tab = karate()
    shown = scores(tab)
    tab.go("trees").set("Network", "plain").set("Network", "trained")
    assert scores(tab.go("training")) == shown
