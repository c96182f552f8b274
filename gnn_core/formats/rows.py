"""Delimited text to rows of cells, whatever the separator."""

import csv
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gnn_core.errors import InputError
from gnn_core.formats.escapes import Exact, restore, tidied
from gnn_core.formats.limits import check_limit
from gnn_core.formats.notations import as_cells
from gnn_core.formats.reading import Row
from gnn_core.formats.table import HEAD_ROWS, Table, usual_width
from gnn_core.formats.text import decode, quoted
from gnn_core.graph import check_size
from gnn_core.words import plural

SEPARATORS = "\t;|, "  # the least likely to be part of a name or number comes first
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 2000
# "#tag,#other" is an edge between hashtags. Fences come with text pasted from Markdown.
_COMMENT = re.compile(r"[#%]++(?: .*|[^\t;|,#]*+)|```\w*")
_SPACED_DECIMAL_COMMA = re.compile(r"[^\s,]+ +[^\s,]+ +-?\d+(,\d+)?")


def read_table(data: bytes, encoding: str | None, is_header: Callable[[Row], bool]) -> Table:
    text, notes = decode(data, encoding)
    text = tidied(text)
    check_limit("lines", text.count("\n"))
    texts = text.split("\n")
    check_limit("characters on a line", max(map(len, texts)))
    comments = []
    for at, line in enumerate(texts):
        if line.startswith(("#", "%", "`")) and _COMMENT.fullmatch(line):
            comments.append(line)
            texts[at] = ""
    if comments:
        notes.append(f"Skipped {plural(len(comments), 'comment line')}.")
    texts = as_cells(texts, notes, comments)
    separator = _separator(list(islice(filter(str.strip, texts), _SAMPLE_LINES)), is_header)
    # Quick refusals. The exact counts are checked once titles and headers are set aside.
    check_size(edges=sum(1 for line in texts if line.strip(SEPARATORS + '"')) - 2 * HEAD_ROWS)
    rows, lines, cells = [], array("q"), 0
    for number, row in _split(texts, separator, strict=True):
        rows.append(row)
        lines.append(number)
        cells += len(row)
        check_limit("table cells", cells)
    return replace(make_table(rows, lines, notes, comments), separator=separator)


def make_table(
    rows: list[Row], lines: Sequence[int], notes: list[str], comments: Sequence[str] = ()
) -> Table:
    """The rows without any empty columns on their left."""
    if not rows:
        raise InputError("The file has no rows of data.")
    if any("'" in "".join(row) for row in rows):
        rows = _restored(rows)
    # A title may stand further left than its table.
    titles = next((at for at, row in enumerate(rows[:HEAD_ROWS]) if sum(map(bool, row)) > 1), 0)
    margin = min(next((at for at, cell in enumerate(row) if cell), 0) for row in rows[titles:])
    if margin:
        rows = [row[-1:] for row in rows[:titles]] + [row[margin:] for row in rows[titles:]]
    return Table(rows, lines, notes, "\n".join(comments[:HEAD_ROWS]))


def _restored(rows: list[Row]) -> list[Row]:
    """The rows without the apostrophes that an export adds, unless two names would merge."""
    texts = {cell: restore(cell) for cell in {cell for row in rows for cell in row}}
    loose = [text for text in texts.values() if not isinstance(text, Exact)]
    if len(set(loose)) < len(loose):
        return rows
    return [tuple(texts[cell] for cell in row) for row in rows]


def trimmed(cells: Iterable[str]) -> Row:
    row = list(map(str.strip, cells))
    while row and not row[-1]:
        row.pop()
    return tuple(row)


def _separator(sample: list[str], is_header: Callable[[Row], bool]) -> str:
    """The one that reveals a known header, or else the first that splits most lines."""
    lines = [line[:_SAMPLE_CHARACTERS] for line in sample]
    if all(map(_SPACED_DECIMAL_COMMA.fullmatch, lines)):
        return " "

    def fit(separator: str) -> tuple[bool, float]:
        rows = [row for _, row in _split(lines, separator, strict=False)]
        known = any(len(row) > 1 and is_header(row) for row in rows[:HEAD_ROWS])
        share = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
        if separator == " ":  # spaces also occur in names and titles, so they must split evenly
            width = usual_width(rows)
            even = sum(len(row) == width > 1 for row in rows) / max(len(rows), 1)
            return known and even > 0.5, min(even, 0.5)
        return known, min(share, 0.6)

    return max(SEPARATORS, key=fit)


def _split(lines: Iterable[str], separator: str, strict: bool) -> Iterator[tuple[int, Row]]:
    tab = " " if separator == " " else "\t"
    lines = (line.replace("\t", tab) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if row := trimmed(cells):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"Line {line} has a misplaced quote or an overlong cell ({quoted(str(error))})."
            ) from None
