"""Rows of cells, and where among them the titles end and the table begins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Literal

from gnn_core.errors import InputError
from gnn_core.formats.limits import check_limit
from gnn_core.formats.numbers import all_numbers, is_number, present, whole_spelling
from gnn_core.formats.reading import Row
from gnn_core.formats.text import listed, plain, quoted
from gnn_core.words import plural

HEAD_ROWS = 30  # how far down a header may be
WIDEST_UNHEADED = 4  # of an edge list: source, target, weight and time
COLUMNS_COMPARED = 12
Kind = Literal["whole", "fraction", "mixed", "text"]


@dataclass(frozen=True)
class Table:
    """Rows of stripped cells. No row is empty, and none ends in an empty cell."""

    rows: list[Row]
    lines: Sequence[int]  # where each row is in the file
    notes: list[str]
    comments: str = ""
    headers: tuple[str, ...] = ()
    separator: str = ""  # of a text file
    _values: dict[int, set[str]] = field(default_factory=dict, init=False, compare=False)
    _kinds: dict[int, Kind] = field(default_factory=dict, init=False, compare=False)
    _names: dict[int, set[str]] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def titles(self) -> int:
        """How many rows at the top are plainly not of the table, by their shape or kind."""
        rows = self.rows
        width = usual_width(rows[len(rows) // 3 :])
        numeric = all_numbers(cell for row in rows[len(rows) // 2 :][:100] for cell in row[:2])
        spaced = len(rows) > 2 and self.lines[-1] > self.lines[-2] + 1  # a gap after every row
        count = 0
        for at, row in enumerate(rows[: min(HEAD_ROWS, len(rows) - 1)]):
            lone = sum(map(bool, row)) == 1 and not len(row) == width == 2  # that is pandas' ",x"
            apart = self.lines[at + 1] > self.lines[at] + 1
            unlike = list(map(is_number, row)) != list(map(is_number, rows[-1]))
            caption = apart and unlike and " " in row[0] and not spaced
            odd = lone or (bool(row[0]) and (len(row) != width or caption))
            words = (cell for cell in row if not is_number(cell))
            if not odd or is_number(row[0]) or self.recurs(words, at):
                break
            if (lone and count == at) or numeric or apart:
                count = at + 1
        return count

    def recurs(self, cells: Iterable[str], own: int) -> bool:
        """Whether another row has one of these cells, as it would if they were names of nodes."""
        wanted = set(cells) - {""}
        return any(not wanted.isdisjoint(row) for at, row in enumerate(self.rows) if at != own)

    def below(self, start: int) -> "Table":
        """The table without its first rows, and with a note on them."""
        if not start:
            return self
        titles = [" ".join(row).strip() for row in self.rows[:start]]
        notes = [*self.notes, f"Skipped {plural(start, 'title row')}: {listed(titles)}."]
        return replace(self, rows=self.rows[start:], lines=self.lines[start:], notes=notes)

    def headed(self, header: bool) -> "Table":
        """The table with its columns named, and only data as rows."""
        given = self.rows[0] if header else ()
        headers: dict[str, None] = {}
        for index in range(len(given) or self.width):
            name = given[index] if header and given[index] else f"column {index + 1}"
            while name in headers:
                name += f" ({index + 1})"
            headers[name] = None
        rows, lines = self.rows[header:], self.lines[header:]
        return replace(self, rows=rows, lines=lines, headers=tuple(headers))

    def transposed(self) -> "Table":
        rows: list[Row] = list(zip_longest(*self.rows, fillvalue=""))
        return replace(self, rows=rows, lines=[self.lines[0]] * len(rows))

    def check_cells(self) -> None:
        """That every cell has a header, and that there are not too many."""
        width = len(self.headers)
        check_limit("columns", width)
        check_limit("table cells", width * len(self.rows))
        if self.width > width:
            at = next(at for at, row in enumerate(self.rows) if len(row) > width)
            raise InputError(
                f"Line {self.lines[at]} has {len(self.rows[at])} cells, but the header has "
                f"{width}. Give every column a header, and put quotes round a value that holds "
                "the separator."
            )

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]

    def values(self, index: int) -> set[str]:
        """A column's distinct cells, without the empty one."""
        if index not in self._values:
            self._values[index] = set(self.column(index)) - {""}
        return self._values[index]

    def kind(self, index: int) -> Kind:
        """What a column holds. "mixed" is numbers among text."""
        if index not in self._kinds:
            self._kinds[index] = _kind(present(self.values(index)))
        return self._kinds[index]

    def names(self, index: int) -> set[str]:
        """A column's values as names of nodes, among which 1.0 is 1."""
        if self.kind(index) != "whole":
            return self.values(index)
        if index not in self._names:
            self._names[index] = {whole_spelling(v) or v for v in self.values(index)}
        return self._names[index]

    def linked(self, one: int, other: int) -> bool:
        return not self.names(one).isdisjoint(self.names(other))

    def is_distinct(self, index: int) -> bool:
        return len(self.values(index)) == len(self.rows)

    def find(self, name: str) -> int | None:
        """The index of the column with this header, or of "column 3"."""
        by_index = [f"column{index + 1}" for index in range(len(self.headers))]
        for wanted, names in (
            (name, list(self.headers)),
            (plain(name), [plain(header) for header in self.headers]),
            (plain(name), by_index),
        ):
            if wanted in names:
                return names.index(wanted)
        return None

    def no_column(self, name: str) -> str:
        return f"There is no column {quoted(name)}. The columns are {listed(self.headers)}."


def _kind(values: list[str]) -> Kind:
    if all(map(whole_spelling, values)):
        return "whole"
    numbers = sum(map(is_number, values))
    return "fraction" if numbers == len(values) else "mixed" if numbers else "text"


def usual_width(rows: Iterable[Row]) -> int:
    """The most common number of cells among the rows that have several."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(reversed(widths), key=widths.__getitem__, default=1)
