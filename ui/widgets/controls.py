"""Widgets that stay in step with the experiment, whichever side changes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from gnn_core.graph.layout import MAX_DRAWN_NODES
from gnn_core.settings import MAX_CLUSTERS, MAX_DEPTH, MAX_SEED
from ui.views.elements import setting
from ui.views.matches import match_list
from ui.widgets.browser import show
from ui.work.state import Control, current_sketch

RECENT_VERSIONS = 4  # of one widget, whose changes still count


def synced(
    widget: Callable[..., Any],
    label: str,
    *limits: Any,
    key: str,
    value: Any,
    on_change: Callable[[Any], object],
    options: Sequence[Any] | Mapping[Any, str] | None = None,
    **more: Any,
) -> Any:
    """A widget that shows `value`, and reports what the user makes of it.

    A value that changes elsewhere gets a new widget. The old one's value may already be on its
    way back from the browser, and would be taken for the user's wish to return to it.
    """
    sketch = current_sketch()
    if not sketch.offers(key.split()[0], label):
        return value
    control = sketch.controls.setdefault(key, Control())

    def name_of(version: int) -> str:
        return f"{key} {sketch.connection.session} {version}"  # a browser can outlive its session

    if st.session_state.get(name_of(control.version), control) != value:
        control.version += 1
    name, control.on_change = name_of(control.version), on_change
    control.shown = {**dict(list(control.shown.items())[-RECENT_VERSIONS:]), name: value}
    if options is None:
        more["value"] = value
    else:
        more["options"] = list(options)
        if isinstance(options, Mapping):
            more["format_func"] = options.__getitem__
        if widget == st.selectbox:
            more["index"] = more["options"].index(value) if value in options else None
            # A line that has since been reworded or removed arrives as its old text.
            control.on_change = lambda new: new in options and on_change(new)
        else:
            more["default"] = value
    widget(label, *limits, key=name, on_change=_changed, args=(key, name), **more)
    return value


def _changed(key: str, name: str) -> None:
    """A callback outlasts its widget by some runs, so this one holds on to nothing."""
    sketch, value = current_sketch(), st.session_state[name]
    control = sketch.controls.get(key, Control())
    # It is also called when a replaced widget's last value arrives late, unchanged.
    if control.on_change and control.shown.get(name, value) != value:
        control.shown[name] = value
        with sketch.attempt():
            control.on_change(value)


def setting_widget(
    widget: Callable[..., Any],
    label: str,
    path: str,
    *limits: Any,
    shown: Any = None,
    **more: Any,
) -> Any:
    """A widget for the choice at this path of the view or the document.

    `shown` stands in for one that is not yet made.
    """
    sketch = current_sketch()
    return synced(
        widget,
        label,
        *limits,
        key=path,
        value=sketch.scene.at(path) if shown is None else shown,
        on_change=lambda new: sketch.choose({path: new}),
        **more,
    )


def choice(label: str, path: str, options: Any, shown: Any = None, **more: Any) -> Any:
    """A few options in a row."""
    return setting_widget(
        st.segmented_control, label, path, options=options, shown=shown, required=True, **more
    )


def menu(label: str, path: str, options: Any, width: int, shown: Any = None, **more: Any) -> Any:
    """Options in a drop-down list."""
    return setting_widget(
        st.selectbox, label, path, options=options, shown=shown, width=width, **more
    )


def control_row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="small")


def more_settings(fill: Callable[[], object]) -> None:
    """Rare settings, made only while they are open: widgets cost time on every run, seen or not."""
    sketch = current_sketch()
    if not sketch.offers("more", "More settings"):
        return
    more = st.popover("More", icon=":material/tune:", key="more", on_change="rerun")
    if more.open:
        with more, sketch.unfolded():
            fill()


def depth_control(label: str = "Layers") -> int:
    return choice(label, "depth", range(MAX_DEPTH + 1))


def seed_control(label: str, path: str = "seed", **more: Any) -> int:
    return setting_widget(st.number_input, label, path, 0, MAX_SEED, **more)


def cluster_count_menus(owner: str) -> tuple[int, ...]:
    levels, options = current_sketch().scene.at(f"{owner}.levels"), range(1, MAX_CLUSTERS + 1)
    return tuple(
        menu(f"Level {n}", f"{owner}.clusters_{n}", options, 68) for n in range(1, levels + 1)
    )


def node_picker(label: str, which: int = 0) -> None:
    """The keyboard's way to select. A large graph sends only the names that match what is typed."""
    sketch = current_sketch()
    graph, selection = sketch.graph, sketch.scene.selection
    if not selection:
        return
    names = [graph.names[index] for index in selection]

    def choices(name: str) -> dict[str, Any]:
        pair = [names[which] if other == name else other for other in names]
        pair[which] = name
        return {"selected": tuple(pair), "trees.opened": (0,)}

    if graph.num_nodes <= MAX_DRAWN_NODES:
        synced(
            st.selectbox,
            label,
            options=graph.names,
            key=f"node {which} listed",
            value=names[which],
            on_change=lambda name: sketch.choose(choices(name)),
            width=80 if max(map(len, graph.names)) <= 3 else 130,
        )
    elif sketch.offers("node", label):
        _node_search(label, which, names[which], choices)


def _node_search(
    label: str, which: int, chosen: str, choices: Callable[[str], dict[str, Any]]
) -> None:
    """A whole name selects its node. The text stays until another node is selected another way."""
    sketch, key = current_sketch(), f"node {which} typed"
    graph, typed = sketch.graph, sketch.cache.recall(key, chosen)

    def retype(text: str) -> None:
        if known := text in graph.indices:
            sketch.choose(choices(text))
        sketch.cache.forget(key)
        sketch.cache.remember(key, text if known else chosen, lambda: text)

    if typed is None:
        sketch.cache.forget(key)
    with st.container(key=f"find-node-{which}", width=130):
        shown = chosen if typed is None else typed
        synced(st.text_input, label, key=key, value=shown, on_change=retype, live=True)
        show(
            f"matches {which}",
            typed and match_list(graph.names, typed, lambda name: setting(choices(name))),
        )


def download(label: str, name: str, contents: Callable[[], Any] | bytes | str, **more: Any) -> None:
    """A function is called only on a click, so a large export costs nothing until then."""
    icon = ":material/download:"
    st.download_button(label, contents, name, on_click="ignore", icon=icon, key=name, **more)
