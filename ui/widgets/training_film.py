"""A training run as a film of its epochs, with the canvas following."""

from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from gnn_core.figures.markup import el
from gnn_core.graph.columns import Floats, Indices
from gnn_core.learning.evaluation import Epoch
from gnn_core.learning.history import History
from gnn_core.learning.inspection import telling_epochs
from gnn_core.learning.metrics import Scores
from ui.views.film import Stop, by_stop, film, transport
from ui.views.training import curves_picture, score_cards, training_sentence
from ui.widgets.canvas import Look
from ui.widgets.player import Watcher
from ui.widgets.predictions import Predictions, drawn_indices, frames_of
from ui.work.state import Sketch

FEWEST_STOPS, MOST_STOPS = 4, 30
MOST_DRAWN = 3000  # nodes, graphs or coloured edges that are sent, over all the stops
MOST_EMBEDDED = 150_000  # nodes and edges that the network runs on, over all the stops
SECONDS = 7  # for a whole film


class TrainingFilm(NamedTuple):
    markup: Markup
    look: Look  # with its stops
    shown: Epoch  # where it rests


def training_film(
    sketch: Sketch, watcher: Watcher, epoch: int, ceiling: Scores, remarks: Markup
) -> TrainingFilm:
    """It rests at `epoch`. While training goes on, it glides there from the frame before.

    The `remarks` go between the pictures and the scores.
    """
    history, cache, threshold = watcher.run, sketch.cache, sketch.view.training.threshold
    drawn, live = drawn_indices(sketch, history.problem), sketch.screen.playing is not None
    run, epochs = (history, drawn.tobytes()), [epoch] if live else _stops(history, epoch, drawn)
    before = cache.recall("last points", run) if live else None
    frames = cache.remember(
        "frames", (run, epochs), lambda: frames_of(sketch, history, epochs, drawn, before)
    )
    cache.forget("last points")
    cache.remember("last points", run, lambda: frames[-1].points)
    plays = len(epochs) > 1 and sketch.offers("epoch", "Playing through the epochs")

    def make() -> TrainingFilm:
        predictions = Predictions(history, frames, sketch.graph, drawn, threshold)
        glide = None if before is None else (before, watcher.frame_seconds)
        return _film(history, predictions, epochs.index(epoch), ceiling, remarks, glide, plays)

    key = run, epochs, epoch, threshold, history.epochs, history.failure, live, plays, remarks
    return cache.remember("film", key, make)


def _stops(history: History, epoch: int, drawn: Indices) -> list[int]:
    """The larger the problem, the fewer. The best epoch and the one on show are among them."""
    problem = history.problem
    sent = problem.graphs[0].num_edges if problem.task.level == "edge" else 0
    embedded = sum(graph.num_nodes + graph.num_edges for graph in problem.graphs)
    room = min(MOST_STOPS, MOST_DRAWN // (len(drawn) + sent), MOST_EMBEDDED // embedded)
    spaced = telling_epochs(history.kept, max(room, FEWEST_STOPS))
    return sorted({*spaced, history.best.number, epoch})


def _film(
    history: History,
    predictions: Predictions,
    at: int,
    ceiling: Scores,
    remarks: Markup,
    glide: tuple[Floats, float] | None,  # from these places, in so many seconds
    plays: bool,
) -> TrainingFilm:
    epochs, threshold = [frame.epoch for frame in predictions.frames], predictions.threshold
    places = [frame.points for frame in predictions.frames]
    stops = [
        Stop(
            f"Epoch {epoch.number}" + ", best" * (epoch.number == history.best.number),
            SECONDS / MOST_STOPS,
            {"epoch": epoch.number, "trained": True},
        )
        for epoch in epochs
    ]
    if glide:
        places, stops = [glide[0], *places], [Stop("", glide[1])] * 2
    rest = 1 if glide else at
    looks, legends = zip(*map(predictions.canvas, range(len(epochs))), strict=True)
    sentences = [training_sentence(history, epoch, ceiling, threshold) for epoch in epochs]
    embeddings = predictions.picture(places, rest)
    markup = film(
        f"training {[epoch.number for epoch in epochs]}",
        stops,
        _steady(sentences, at),
        curves_picture(history, epochs, at, ceiling, threshold, embeddings),
        el("div", transport(stops, "Epoch"), hidden=None if plays else ""),
        by_stop(legends, at) if any(legends) else None,
        remarks,
        by_stop([score_cards(history, epoch, threshold) for epoch in epochs], at),
        at=rest,
        autoplay=bool(glide),
    )
    look = replace(looks[at], stops=looks if len(looks) > 1 else ())
    return TrainingFilm(markup, look, epochs[at])


def _steady(sentences: list[Markup], at: int) -> Markup:
    """With room for the longest, so that the slider under them stays under the hand."""
    longest = max((sentence.striptags() for sentence in sentences), key=len)
    return el("div", by_stop(sentences, at), class_="steady", data_longest=longest)
