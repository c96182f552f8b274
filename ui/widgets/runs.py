"""The document's trained run on the Training page: going on with it, or saying that it is stale."""

from dataclasses import replace

from markupsafe import Markup

from gnn_core.experiment import Experiment, TrainedRun
from gnn_core.learning.history import History, is_about
from gnn_core.learning.problem import Problem
from gnn_core.settings import MAX_EPOCHS, Settings
from ui.server.limits import check_effort
from ui.views.training import kept_run_card
from ui.widgets.player import Watcher, training_buttons
from ui.work.state import Sketch


def _how(settings: Settings) -> tuple[object, ...]:
    """More or fewer epochs are still the same run."""
    return settings.network.spec(), settings.recipe.recipe(), settings.recipe.seed


def _data(document: Experiment) -> tuple[object, ...]:
    task = document.settings.task
    return document.dataset, task.features, task.derived, task.edge_input, task.numbered_atoms


def _is_current(sketch: Sketch, run: TrainedRun, problem: Problem) -> bool:
    record, spec = run.record, sketch.settings.network.spec()
    same_way = _how(run.settings) == _how(sketch.settings) and record.latest <= MAX_EPOCHS
    key = record.blank, record.data, problem, spec
    return same_way and sketch.cache.remember("fits", key, lambda: is_about(record, problem, spec))


def watch_training(sketch: Sketch, problem: Problem) -> tuple[Watcher, int]:
    """The buttons for the document's run, or for a new one. Returns it, and the epoch on show."""
    settings, run = sketch.settings, sketch.document.run
    spec, recipe = settings.network.spec(), settings.recipe
    record = run.record if run and _is_current(sketch, run, problem) else None

    def start() -> Watcher:
        check_effort(problem.graphs, spec)
        return Watcher(History(problem, spec, recipe.recipe(), recipe.seed, recipe.epochs, record))

    key = problem, _how(settings)
    live = sketch.cache.recall("training", key)
    if live and (live.run.record if live.run.started else None) is not record:
        sketch.cache.forget("training")  # Undo, Reset or Restart has changed the document's run
    watcher = sketch.cache.remember("training", key, start, lasting=True)
    history = watcher.run
    history.epochs = max(recipe.epochs, history.latest.number)

    def show(epoch: int) -> None:
        nonlocal record
        kept = sketch.document.run
        if history.started and history.record is not record:
            is_new = kept is None or kept.record is not record
            sketch.work.keep_run(TrainedRun(record := history.record, settings), is_new)
        sketch.choose({"epoch": epoch, "trained": True})

    def reset() -> None:
        if sketch.document.run:
            sketch.work.commit(run=None)

    training_buttons(sketch, watcher, show, reset)
    wanted = history.best.number if sketch.view.epoch is None else sketch.view.epoch
    return watcher, min(history.kept, key=lambda kept: abs(kept - wanted))


def stale_run(sketch: Sketch, problem: Problem | None) -> Markup | None:
    """The document's run, where the page cannot go on with it."""
    run, now = sketch.document.run, sketch.settings
    if run is None or (problem and _is_current(sketch, run, problem)):
        return None
    then = run.settings
    trained_for = replace(sketch.document, settings=then)
    changed = {
        "network": then.network.spec() != now.network.spec(),
        "task": trained_for.task != sketch.document.task
        or (run.record.task.level == "graph" and _data(trained_for) != _data(sketch.document)),
        "training settings": _how(then)[1:] != _how(now)[1:],
    }
    causes = [name for name, differs in changed.items() if differs]
    same_data = problem is not None and problem.fingerprint == run.record.data
    return kept_run_card(run, causes, data_changed=not (causes or same_data))
