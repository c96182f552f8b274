"""A film: markup that changes along a timeline. Python sends it once, and the browser plays it.

The timeline has stops, at the positions 0, 1, 2, … An element made with `**keys(…)` has a value
of each attribute at some positions, and assets/web/film.js moves it from one to the next.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from gnn_core.figures.markup import el, join

Track = Mapping[float, Any] | Sequence[Any]  # values by position, or one for each stop

STEADY = {"data_steady": ""}  # inside such an element, motion does not ease at each key

_ICONS = {"back": "M3 2h2v12H3zM14 2v12L6 8z", "step": "M11 2h2v12h-2zM2 2v12l8-6z"}


class Stop(NamedTuple):
    name: str  # beside the slider
    seconds: float = 1.0  # that playing takes to get here from the stop before
    choices: Mapping[str, Any] = {}  # made, by path, if the user leaves the film here


def keys(**tracks: Track) -> dict[str, Any]:
    """Attributes for `el`. Colours glide, and so do numbers, also inside a path or a transform.

    The tracks `text` and `shown` switch instead. Before its first key and after its last, an
    attribute rests.

    >>> keys(fill_opacity={0.5: 0, 1: 1}, text=["a", "b"])
    {'data_keys': {'fill-opacity': [[0.5, 0], [1, 1]], 'text': [[0, 'a'], [1, 'b']]}}
    """
    written = {}
    for name, track in tracks.items():
        pairs = sorted(track.items()) if isinstance(track, Mapping) else enumerate(track)
        written[name.replace("_", "-")] = [[round(at, 3), _short(value)] for at, value in pairs]
    return {"data_keys": written}


def _short(value: Any) -> Any:
    return round(value, 2) if isinstance(value, float) else value


def place(x: float, y: float, scale: float = 1) -> str:
    """A value for the track `transform`."""
    return f"translate({x:.1f} {y:.1f}) scale({scale:.2f})"


def by_stop(contents: Sequence[Any], at: int, lead: float = 0.5) -> Markup:
    """Other words or tables at each stop. Each appears `lead` before its stop is reached."""
    track = {stop - lead: str(join(content)) for stop, content in enumerate(contents)}
    return el("div", contents[at], class_="by-stop", **keys(html=track))


def transport(stops: Sequence[Stop], label: str) -> Markup:
    """Play, step and scrub. `label` names the slider."""

    def button(action: str, name: str) -> Markup:
        icon = el("svg", el("path", d=_ICONS[action]), viewBox="0 0 16 16", aria_hidden="true")
        return el("button", icon, data_do=action, aria_label=name, title=name)

    slider = el("input", type="range", min=0, max=len(stops) - 1, step="any", aria_label=label)
    return el(
        "div",
        el("button", "Play", data_do="play"),
        button("back", "Step back"),
        button("step", "Step on"),
        slider.removesuffix("</input>"),
        el("span", class_="stop"),
        el("button", "Save video", data_do="record", title="For a slide"),
        class_="transport",
    )


def film(
    name: str,
    stops: Sequence[Stop],
    *children: Any,
    at: int,
    autoplay: bool = False,
    lead: float = 0.5,
) -> Markup:
    """One to a `show`, with its `transport` among the children. It rests at the stop `at`.

    With `autoplay` it first plays up to there, unless the user has asked for less motion.
    A film that is sent again under the same name goes on from where it is.
    A stop's name appears `lead` before the stop is reached.
    """
    script: dict[str, Any] = {"name": name, "at": at, "autoplay": autoplay, "lead": lead}
    script["stops"] = [stop._replace(choices=dict(stop.choices))._asdict() for stop in stops]
    return el("div", children, class_="film", data_film=script)
