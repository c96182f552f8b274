"""Train, pause and step. The server trains a slice at a time, as the browser asks for frames."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from gnn_core.learning.history import History
from ui.server.turns import TURNS
from ui.work.state import Playing, Sketch

_CONTROL = "play", "Train and Step"
SHOW_SECONDS = 5  # even a quick run is spread over this long, so that it can be watched


def train_button(sketch: Sketch, playing: Playing, finished: bool, at_once: bool) -> None:
    """The browser asks for each next frame once it has drawn the last, so leaving stops it."""
    screen = sketch.screen
    goes_on = screen.playing is not None and screen.playing.what == playing.what
    screen.playing = playing if (at_once or goes_on) and not finished else None

    def toggle() -> None:
        sketch.screen.playing = None if sketch.screen.playing else playing

    if sketch.offers(*_CONTROL):
        label, icon = ("Pause", "pause") if screen.playing else ("Train", "trending_up")
        st.button(
            label,
            icon=f":material/{icon}:",
            key="play",
            on_click=toggle,
            type="primary",
            width=92,
            disabled=finished,
        )


@dataclass(eq=False)
class Watcher:
    """A run, and the pace at which it is shown."""

    run: History
    last_frame: float | None = None  # None while it is paused
    frame_seconds: float = 0.1  # how long the frame before was on show


def training_buttons(
    sketch: Sketch, watcher: Watcher, show: Callable[[int], object], reset: Callable[[], None]
) -> None:
    """Train, Step and Reset. `show` is told of each epoch that should come on show."""
    run = watcher.run

    def frame() -> None:
        now = time.monotonic()
        watcher.frame_seconds = now - (watcher.last_frame or now - 0.1)
        watcher.last_frame = now
        # The early epochs, where most happens, get most of the time.
        share = math.sqrt(run.latest.number / run.epochs) + watcher.frame_seconds / SHOW_SECONDS
        due = round(min(share, 1) ** 2 * run.epochs)
        run.advance(max(1, due - run.latest.number), TURNS.slice_seconds)
        if run.finished:
            sketch.screen.playing = None
        show(run.best.number if run.finished else run.latest.number)

    def step() -> None:
        sketch.screen.playing = None
        run.advance(1, 0)
        show(run.latest.number)

    at_once, sketch.screen.train_at_once = sketch.screen.train_at_once, False
    train_button(sketch, Playing(watcher, 60, frame), run.finished, at_once)
    watcher.last_frame = watcher.last_frame if sketch.screen.playing else None
    if sketch.offers(*_CONTROL):
        st.button("Step", on_click=step, disabled=run.finished)
        st.button("Reset", on_click=reset)
        label = f"Epoch ({run.latest.number} of {run.epochs} trained)"
        st.progress(run.latest.number / run.epochs, label)
