"""The nodes whose names match what has been typed, as a list to choose from."""

from collections.abc import Callable, Sequence
from heapq import nsmallest
from typing import Any

from markupsafe import Markup

from gnn_core.figures.markup import el, note
from gnn_core.words import short_names

MOST_MATCHES = 8


def match_list(names: Sequence[str], typed: str, event: Callable[[str], Any]) -> Markup:
    """Names that begin with the text come first, and of those the shortest."""
    wanted = typed.strip().casefold()
    found = [name for name in names if wanted in name.casefold()]
    best = nsmallest(
        MOST_MATCHES, found, key=lambda name: (not name.casefold().startswith(wanted), len(name))
    )
    buttons = (
        el("button", short, title=name, data_event=event(name))
        for name, short in short_names(best, 28).items()
    )
    rest = len(found) - len(best)
    remark = note(f"and {rest:,} more") if rest else None if found else note("No name has that.")
    return el("div", buttons, remark, class_="matches", role="group", aria_label="Matches")
