"""What the finder found, and the census."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

from markupsafe import Markup

from gnn_core.expressiveness.atlas import LARGEST
from gnn_core.expressiveness.methods import Count, Method
from gnn_core.figures.graphs import Box, draw_graph
from gnn_core.figures.markup import el, join, label, note, svg
from gnn_core.figures.tables import row_of, table
from gnn_core.figures.theme import ACCENT, NEGATIVE, POSITIVE
from gnn_core.graph import Graph
from gnn_core.words import plural
from ui.views.elements import answer

WIDTH, HEIGHT, PANEL = 820, 272, 345


def finding(
    pair: Sequence[Graph] | None, stronger: Method, weaker: Method, colours: int, connected: bool
) -> Markup:
    fails = "does not in trials" if weaker.rule.basis == "trials" else "never does"
    claim = f"that {stronger.label} can separate and {weaker.label} {fails}"
    searched = "{}graphs of up to {} nodes in {}".format(
        "connected " * connected, LARGEST, "one colour" if colours == 1 else "one or two colours"
    )
    if pair is None:
        return answer(f"Among {searched}, ", el("b", "there is no pair"), f" {claim}.")
    return join(
        answer(f"Among {searched}, this is ", el("b", "the smallest pair"), f" {claim}."),
        _pair_picture(pair, stronger, weaker, f"The smallest pair {claim}"),
        row_of(
            el("button", "See why, on Verdicts", class_="primary", data_event=_take("verdicts")),
            el("button", "Run the WL test on them", class_="secondary", data_event=_take("wl")),
            note("Either puts the pair on your canvases, where you can edit it."),
            kind="centred",
        ),
    )


def _take(page: str) -> dict[str, str]:
    return {"do": "found", "key": page}


def _pair_picture(pair: Sequence[Graph], stronger: Method, weaker: Method, said: str) -> Markup:
    """The two graphs, and between them what each method makes of them."""
    parts = []
    for name, left, graph in zip("AB", (0, WIDTH - PANEL), pair, strict=True):
        size = {"width": PANEL, "height": HEIGHT, "rx": 8}
        parts += [
            el("rect", x=left, **size, fill=ACCENT, fill_opacity=0.06),
            draw_graph(graph, Box(left + 8, 2, PANEL - 16, HEIGHT - 24), largest=16),
            label(left + PANEL / 2, HEIGHT - 14, f"Graph {name} · {graph.size_text}", 11),
        ]
    for y, mark, fill, method in ((70, "≠", NEGATIVE, stronger), (175, "=", POSITIVE, weaker)):
        parts.append(el("circle", cx=WIDTH / 2, cy=y, r=20, fill=fill, fill_opacity=0.25))
        parts.append(label(WIDTH / 2, y - 1, mark, 28))
        lines = enumerate(wrap(f"to {method.label}", 20))
        parts += [label(WIDTH / 2, y + 33 + 15 * n, text, 12, font_weight=600) for n, text in lines]
    return svg(WIDTH, HEIGHT, said, parts, class_="picture found")


def census_table(counts: Mapping[str, Sequence[Count | None]], parts: Mapping[str, int]) -> Markup:
    """`parts` has the number of graphs behind each column."""
    pairs = [n * (n - 1) // 2 for n in parts.values()]
    rows: list[list[Any]] = [["all pairs", *(f"{n:,}" for n in pairs), None]]
    rows += [
        [el("b", Method(kind).label), *map(_count_text, row), _share(row[-1], pairs[-1])]
        for kind, row in counts.items()
    ]
    headers = ["Pairs confused", *parts, f"share of all {pairs[-1]:,}"]
    return table(headers, rows, class_="numbers census", data_picture="")


def _share(count: Count | None, pairs: int) -> Markup | None:
    if count is None or not count.pairs:
        return None
    per_cent = 100 * count.pairs / pairs
    bar = el("span", class_="bar", style=f"width:{0.85 * per_cent:.1f}%;background:{POSITIVE}")
    return join(bar, f"{per_cent:.3g}%")


def _count_text(count: Count | None) -> str:
    if count is None:
        return "cannot run"
    if count.tried:
        return f"{count.pairs:,} in trials"
    return f"{count.pairs:,}" if count.exact else f"at least {count.pairs:,}"


def census_sentence(
    counts: Mapping[str, Sequence[Count | None]], graphs: int, readout: str
) -> Markup:
    """About the last column, which has all the graphs."""
    by_sum, by_mean = counts["sum"][-1], counts["mean"][-1]
    assert by_sum and by_mean
    return answer(
        f"Among {plural(graphs, 'graph')}, with a {readout} readout, ",
        el("b", f"sum confuses {plural(by_sum.pairs, 'pair')}"),
        f" and mean {by_mean.pairs:,}.",
    )
