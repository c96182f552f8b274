"""Every reading of a table, or of the tables in a workbook or zip, and the one that stands."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from gnn_core.errors import check_choice
from gnn_core.formats.candidates import Candidate, best, settle
from gnn_core.formats.edge_layout import edge_columns, edge_rows
from gnn_core.formats.headers import has_smiles_header, named_ends
from gnn_core.formats.matrix import matrices
from gnn_core.formats.molecule_table import molecule_rows
from gnn_core.formats.neighbour_lists import adjacency_lists, interaction_lists
from gnn_core.formats.node_layout import described_by, node_rows
from gnn_core.formats.reading import AmbiguousTable, Reading, TableChoices
from gnn_core.formats.sheets import chosen_sheets, first_rows, read_tables
from gnn_core.formats.spellings import respellings
from gnn_core.formats.table import Table
from gnn_core.formats.text import listed, quoted

Layout = Callable[[Table, TableChoices], Iterator[Candidate]]
_GRAPH_TITLES = re.compile("edge|link|matrix", re.IGNORECASE)
_NO_EDGES = "No edges found. Write two names a line, with a comma, semicolon, tab or space between."


# In the order in which their doubts are most telling.
LAYOUTS: dict[str, Layout] = {
    "matrix": matrices,
    "edges": edge_rows,
    "pairs": edge_rows,
    "transposed edges": edge_columns,
    "adjacency list": adjacency_lists,
    "sif": interaction_lists,
    "molecules": molecule_rows,
    "nodes": node_rows,
}
LAYOUT_EXTENSIONS = {
    "adjlist": "adjacency list",
    "sif": "sif",
    "smi": "molecules",
    "smiles": "molecules",
}


def read(data: bytes, choices: TableChoices, with_nodes: bool = True) -> Reading:
    """`with_nodes`: whether another sheet may describe the nodes."""
    if choices.smiles:
        choices = choices.over(TableChoices(layout="molecules"))
    if choices.layout is not None:
        check_choice("layout", choices.layout, LAYOUTS)
    sheets = read_tables(
        data, choices.encoding, lambda row: bool(named_ends(row)) or has_smiles_header(row)
    )
    reading = _settled(sheets, choices)
    if choices.merge_spellings is None and reading.choices.source:
        _ask_about_spellings(sheets, reading, choices, with_nodes)
    return _with_other_sheets(reading, sheets, choices, with_nodes)


def _settled(sheets: Mapping[str, Table], choices: TableChoices) -> Reading:
    found = {
        title: best(_candidates(title, sheets, choices))
        for title in chosen_sheets(sheets, choices.sheet)
    }
    # A sheet's title counts only between sheets that fit equally well.
    ranks = {
        title: max(((c.fit, not c.doubt) for c in each), default=())
        for title, each in found.items()
    }
    top = max(ranks.values())
    tied = [title for title, rank in ranks.items() if rank == top]
    titles = list(filter(_GRAPH_TITLES.search, tied)) or tied
    chosen = bool(choices.layout or choices.source or choices.target)
    nothing = (
        f"The table cannot be read as {quoted(choices.layout)}." if choices.layout else _NO_EDGES
    )
    reading = settle([each for title in titles for each in found[title]], chosen, nothing)
    if reading.choices.skip_invalid and not choices.skip_invalid:
        raise AmbiguousTable(f"{reading.notes[-1]} Open the rest?", readings=[reading])
    return reading


def _with_other_sheets(
    reading: Reading, sheets: Mapping[str, Table], choices: TableChoices, with_nodes: bool
) -> Reading:
    others = {title: table for title, table in sheets.items() if title != reading.choices.sheet}
    if len(sheets) > 1 and with_nodes and len(reading.graphs) == 1:
        reading = described_by(reading, others, choices)
    if unread := [title for title in others if title and title != reading.choices.node_sheet]:
        note = f"The graph is in {quoted(reading.choices.sheet or '')}. Not read: {listed(unread)}."
        reading = replace(reading, notes=[*reading.notes, note])
    return reading


def _ask_about_spellings(
    sheets: Mapping[str, Table], apart: Reading, choices: TableChoices, with_nodes: bool
) -> None:
    if not (twins := respellings(apart.graphs[0].names)):
        return
    readings = []
    for merge, words in ((True, "They are one node"), (False, "They are different nodes")):
        chosen = replace(choices.over(apart.choices), merge_spellings=merge)
        reading = _settled(sheets, chosen) if merge else apart
        reading = _with_other_sheets(reading, sheets, chosen, with_nodes)
        readings.append(reading.described(words, merge_spellings=merge))
    slip, usual = map(quoted, next(iter(twins.items())))
    question = f"Are names such as {usual} and {slip} the same node?"
    raise AmbiguousTable(question, "spellings", readings)


def _candidates(
    title: str, sheets: Mapping[str, Table], choices: TableChoices
) -> Iterator[Candidate]:
    def labelled(build: Callable[[], Reading]) -> Reading:
        reading = replace(build(), rows=first_rows(sheets[title]))
        if len(sheets) == 1:
            return reading
        description = f"{quoted(title)}: {reading.description}"
        return replace(reading, sheets=tuple(sheets)).described(description, sheet=title)

    layout = choices.layout or ("edges" if choices.source or choices.target else None)
    for propose in [LAYOUTS[layout]] if layout else dict.fromkeys(LAYOUTS.values()):
        for candidate in propose(sheets[title], choices):
            yield candidate._replace(build=candidate.build and partial(labelled, candidate.build))
