"""Reads a film's markup, as the browser would show it at each stop."""

import json
import re
from xml.etree import ElementTree

from markupsafe import Markup


def film_of(tab):
    """The film's element, and its script."""
    html = next(view["html"] for view in tab.views if "data-film" in view.get("html", ""))
    closed = re.sub(r"(<input [^>]*)>", r"\1/>", html)  # the slider has no end tag
    root = ElementTree.fromstring(f"<div>{closed}</div>").find(".//*[@data-film]")
    return root, json.loads(root.get("data-film"))


def value_at(element, name, stop):
    """Of an attribute that has a key at or before each stop, or never changes."""
    track = json.loads(element.get("data-keys", "{}")).get(name)
    return [value for at, value in track if at <= stop][-1] if track else element.get(name)


def words_at(root, stop):
    """The markup of each part that changes with the stop."""
    return [
        Markup(value_at(part, "html", stop)) for part in root.iterfind(".//*[@class='by-stop']")
    ]


def canvases(tab):
    return [view["nodes"] for view in tab.views if view["kind"] == "canvas"]
