"""The link to the code in assets/web: views go out to it, and events come back."""

import hashlib
import json
import secrets
import zlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st
import streamlit.components.v1 as components

from gnn_core.figures.markup import el, join
from ui import ASSETS
from ui.server.turns import TURNS
from ui.views.standalone import VIS_FOLDER, package_folder
from ui.work.state import Playing, current_sketch


def _serve(name: str, folder: Path) -> str:
    """Have Streamlit serve a folder, so that browsers fetch and cache it like any other script.

    Sent inline instead, the libraries would go through the websocket for every new user.
    """
    return components.declare_component(name, path=folder).name


# A version in each address keeps a browser from using its copy of an older release.
_SCRIPTS = b"".join(path.read_bytes() for path in sorted((ASSETS / "web").glob("*.js")))
_OURS = _serve(f"web-{hashlib.sha256(_SCRIPTS).hexdigest()[:10]}", ASSETS / "web")
_VIS = _serve(f"pyvis-{version('pyvis')}", package_folder("pyvis", VIS_FOLDER))
_PLOTLY = _serve(f"plotly-{version('plotly')}", package_folder("plotly", "package_data"))

_component = st.components.v2.component(
    "sketchpad",
    js=f"""
    // Streamlit's own script shows where the server is, behind a proxy path too.
    const base = document.querySelector('script[src*="static/js/"]').src.split("static/js/")[0];
    const {{ render }} = await import(`${{base}}component/{_OURS}/main.js`);
    export default (component) => void render(component);
    """,
    isolate_styles=False,
)


def mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    # In a list, because Streamlit would load pandas to search a dict for data frames.
    _component(key=key, data=[data], **callbacks)


def _show_view(key: str, data: dict[str, Any]) -> None:
    """The stamp lets the browser tell when it has drawn everything that a run sent."""
    stamp = f"{key} {zlib.crc32(json.dumps(data).encode()):x}"
    current_sketch().connection.stamps.append(stamp)
    mount(key, {**data, "stamp": stamp})


def end_run(key: str, playing: Playing | None = None) -> None:
    """Call it last: the browser's request for the next frame then follows the whole page."""
    sketch = current_sketch()
    stamps, sketch.connection.stamps = sketch.connection.stamps, []
    pause = playing and TURNS.pause_ms(playing.pause_ms)
    mount(key, {"kind": "end", "run": secrets.token_hex(4), "stamps": stamps, "pause": pause})
    with sketch.lock:
        sketch.session.forget_old_widgets()


def show_canvas(key: str, data: dict[str, Any]) -> None:
    _show_view(key, {"kind": "canvas", "library": f"{_VIS}/vis-network.min.js", **data})


def show(key: str, *markup: Any, chart: go.Figure | None = None, after: Any = None) -> None:
    """Show words and pictures, and a chart under them. Plain strings are shown as text.

    Users' text goes through here and never through Markdown, which would fetch its images.
    """
    data: dict[str, Any] = {"kind": "picture", "html": str(join(markup))}
    data["plotly"] = f"{_PLOTLY}/plotly.min.js"
    if "data-film=" in data["html"]:
        work = current_sketch().work
        data["place"] = {"work": work.id, "paused": work.scene.view.paused}
    figure = None if chart is None else chart.to_json(validate=False)
    _show_view(key, {**data, "chart": figure, "after": str(join(after))})


def show_problem(key: str, message: str) -> None:
    show(key, el("p", message, class_="problem", role="alert"))
