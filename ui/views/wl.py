"""The WL test as a film: each round's hash table, with each colour's tree and its counts."""

from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from gnn_core.expressiveness.kernel import Entry, hash_table, round_products
from gnn_core.expressiveness.refinement import Refinement
from gnn_core.expressiveness.verdicts import judge
from gnn_core.figures.markup import el, join, label, note, svg
from gnn_core.figures.tables import chip, table
from gnn_core.figures.theme import INK, ClassColours, Swatch
from gnn_core.words import plural, shorten
from ui.views.elements import answer
from ui.views.film import Stop, by_stop, film, transport
from ui.views.verdicts import names_by_slot

MOST_ENTRIES = 14
MOST_KINDS = 4
MOST_LEAVES = 28
MOST_LIT = 300  # nodes for one row
MOST_ROUNDS = 8  # in one film. A long path has thousands
SECONDS = 1.3  # for each round


def last_round(refinement: Refinement) -> int:
    """One after the last split, to see that nothing splits any more."""
    return max(len(refinement), 2)


def rounds_around(round: int, last: int) -> range:
    """The rounds of the film that has this one. Each film begins where the one before ends.

    >>> rounds_around(2, 3), rounds_around(8, 20), rounds_around(16, 16)
    (range(0, 4), range(8, 17), range(8, 17))
    """
    start = min(round, last - 1) // MOST_ROUNDS * MOST_ROUNDS
    return range(start, min(start + MOST_ROUNDS, last) + 1)


def wl_film(name: str, colours: ClassColours, rounds: range, round: int) -> Markup:
    refinement, at = colours.refinement, rounds.index(round)
    separating, stable = judge(refinement, "sum").round, len(refinement) - 1
    named = any(graph.features == "identity" for graph in refinement.graphs)
    products = round_products(refinement, rounds[-1])
    sentences, kernels, tables = [], [], []
    for k in rounds:
        entries, total = hash_table(refinement, k, MOST_ENTRIES), refinement.counts[min(k, stable)]
        sentences.append(round_sentence(k, separating, stable, named))
        kernels.append(kernel_line(products[: k + 1], entries, len(entries) == total))
        tables.append(hash_rows(colours, k, entries, total))
    stops = [Stop(f"Round {k}", SECONDS, {"wl.round": k}) for k in rounds]
    return film(
        f"{name} from round {rounds[0]}",
        stops,
        transport(stops, "Round"),
        by_stop(sentences, at),
        by_stop(kernels, at),  # above the table, which grows from round to round
        el("div", by_stop(tables, at), data_picture=""),
        at=at,
        autoplay=not rounds[0],
    )


def round_sentence(round: int, separating: int | None, stable: int, named: bool) -> Markup:
    """`named` says that the input is each node's one-hot name."""
    if separating is not None and round >= separating:
        since = f"In round {separating}" if separating else "At the input"
        caveat = " The input is the nodes’ names, so that says nothing of their shapes." * named
        claim = el("b", "WL tells the graphs apart")
        if round > separating:
            start = f"round {separating}" if separating else "the input"
            said = f"In round {round} the colour counts still differ, as they have since {start}: "
            return answer(said, claim, ".", caveat)
        return answer(f"{since} the colour counts differ: ", claim, ".", caveat)
    if separating is None and round > stable:
        said = "No colour splits any more, and the counts still agree: "
        return answer(said, el("b", "WL cannot tell the graphs apart"), ".")
    when = f"After round {round}" if round else "At the input"
    return answer(f"{when} both graphs have ", el("b", "the same colour counts"), ". Step on.")


def hash_rows(colours: ClassColours, round: int, entries: Sequence[Entry], total: int) -> Markup:
    largest = max((count for entry in entries for count in entry.counts), default=1)
    rows = []
    for indices, counts in entries:
        example = int(indices[0])
        swatch = colours.at(round, example)
        cells = [
            _signature(colours, round, example) if round else "its features",
            chip(swatch, swatch.letter or "·"),
            _small_tree(colours, round, example),
            *(_bar(count, largest, swatch) for count in counts),
        ]
        rows.append(
            el(
                "tr",
                (el("td", cell) for cell in cells),
                class_="uneven" if counts[0] != counts[1] else None,
                data_light=names_by_slot(colours.refinement.graphs, indices[:MOST_LIT].tolist()),
                tabindex=0,
            )
        )
    headers = [
        "own colour, {neighbours}" if round else "input",
        "colour",
        "its tree",
        "graph A",
        "graph B",
    ]
    head = el("thead", el("tr", (el("th", text) for text in headers)))
    rest = note(f"and {plural(total - len(rows), 'more colour')}") if total > len(rows) else None
    return join(el("table", head, el("tbody", rows), class_="numbers hashes"), rest)


def _signature(colours: ClassColours, round: int, index: int) -> Markup:
    neighbours = colours.refinement.neighbours
    senders = Counter(
        (colours.at(round - 1, u), neighbours.edge_text(kind))
        for u, kind in zip(neighbours.of(index), neighbours.kinds_at(index), strict=True)
    )
    kinds = sorted(senders, key=lambda kind: (len(kind[0].letter), kind[0].letter, kind[1]))
    if senders.total() <= MOST_KINDS:
        members = [_dot(*kind) for kind in kinds for _ in range(senders[kind])]
    else:
        members = [
            join(_dot(*s), f"×{senders[s]} " * (senders[s] > 1)) for s in kinds[: MOST_KINDS - 1]
        ]
    more = "…" * (senders.total() > MOST_KINDS and len(kinds) >= MOST_KINDS)
    return join(_dot(colours.at(round - 1, index)), ", {", members, more, "} →")


def _dot(swatch: Swatch, edge: str = "") -> Markup:
    along = el("sub", shorten(edge, 6), title=f"Along an edge of {edge}") if edge else None
    return join(chip(swatch, swatch.letter or "·"), along)


def _bar(count: int, largest: int, swatch: Swatch) -> Markup:
    style = f"width:{2.2 * count / largest:.2f}rem;background:{swatch.fill}"
    return join(el("span", class_="bar", style=style), el("span", count, class_="count"))


def _small_tree(colours: ClassColours, round: int, index: int) -> Markup:
    """As many levels as have room. The colours of the last level stand for what lies below."""
    neighbours, width, height = colours.refinement.neighbours, 112, 40
    levels, parents = [[index]], [[0]]
    while len(levels) <= min(round, 3):
        below = [
            (n, u) for n, v in enumerate(levels[-1]) for u in neighbours.of(v)[: MOST_LEAVES + 1]
        ]
        if not below or len(below) > MOST_LEAVES:
            break
        below.sort(key=lambda pair: (pair[0], colours.at(round - len(levels), pair[1]).letter))
        parents.append([n for n, _ in below])
        levels.append([int(u) for _, u in below])
    spots = [
        [
            (
                width / 2 + min(16, width / len(level)) * (n - (len(level) - 1) / 2),
                5 + 30 * depth / max(len(levels) - 1, 1.3),
            )
            for n in range(len(level))
        ]
        for depth, level in enumerate(levels)
    ]
    lines, dots = [], []
    for depth, level in enumerate(levels):
        for node, parent, spot in zip(level, parents[depth], spots[depth], strict=True):
            if depth:
                lines.append(
                    "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*spots[depth - 1][parent], *spot)
                )
            fill, radius = colours.at(round - depth, node).fill, min(4.5, 0.45 * width / len(level))
            dots.append(el("circle", cx=spot[0], cy=spot[1], r=radius, fill=fill))
    edges = el("path", d="".join(lines), stroke=INK, stroke_opacity=0.35, stroke_width=0.8)
    cut = len(levels) <= round and neighbours.degrees[levels[-1]].any()
    more = label(width - 4, 8, "⋮", 12) if cut else None
    return svg(width, height, f"Its tree of depth {round}", edges, dots, more, class_="thumbnail")


def kernel_line(products: Sequence[int], entries: Sequence[Entry], complete: bool) -> Markup:
    """The dot product of the two histograms, added up over the rounds so far."""
    round = len(products) - 1
    terms = " + ".join(f"{a}·{b}" for _, (a, b) in entries) + ("" if complete else " + …")
    shown = [f"{product:,}" for product in products]
    shown = shown if len(shown) <= 7 else [*shown[:3], "…", *shown[-2:]]
    rows: list[list[object]] = [
        ["This round’s counts, A · B", f"{terms or 0} = {products[-1]:,}"],
        [
            f"WL kernel, rounds 0 to {round}",
            [
                f"{' + '.join(shown)} = " * (round > 0),
                el("b", f"{sum(products):,}", class_="kernel"),
            ],
        ],
    ]
    return table([], rows)
