"""Where the rows of a table start: below a title, a header, both or neither."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gminer.tables.arrays import among
from gminer.tables.delimiter import NUMBER
from gminer.tables.fields import Rows
from gminer.tables.spelling import MISSING

MAX_TITLE_ROWS = 20
SAMPLE_ROWS = 200
_FILLER = frozenset({"a", "b", "x", "y", "of", "no"})


class Top(NamedTuple):
    """What stands above the data. Rows before `start` that are not the header are a title."""

    header: int | None
    start: int
    reason: str = ""


@dataclass(frozen=True)
class Hints:
    """What the caller knows about the table that it expects."""

    named: Collection[str] = ()  # the columns that the user asked for
    usual: Collection[str] = ()  # lower-case words that such tables' column names are made of
    certain: Collection[tuple[str, str]] = ()  # first names that are a header even if they recur
    is_data: Callable[[list[str]], bool] | None = None  # by default: its first cells recur below

    def names_any(self, cells: list[str]) -> bool:
        asked = {name.casefold() for name in self.named if not name.isdecimal()}
        return any(cell.casefold() in asked for cell in cells)

    def count_usual(self, cells: list[str]) -> int:
        found = (set(name_words(cell)) - _FILLER for cell in cells)
        return sum(bool(words) and all(word in self.usual for word in words) for words in found)

    def recognises(self, cells: list[str]) -> bool:
        filled = sum(map(bool, cells))
        return self.names_any(cells) or self.count_usual(cells) >= max(1, min(2, filled))


def name_words(name: str) -> list[str]:
    """Return the words of a column's name: from, node and id for FromNodeId or from_node_id1."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-~]+", name)]


def find_top(rows: Rows, header: bool | None, hints: Hints) -> Top:
    if not len(rows) or header is False:
        return Top(None, 0)
    return _Opening(rows, hints).top(forced=bool(header))


class _Opening:
    """The first rows of a table, judged against the rest."""

    def __init__(self, rows: Rows, hints: Hints) -> None:
        self.rows, self.hints = rows, hints
        self.sample = [rows.row(row) for row in range(min(len(rows), SAMPLE_ROWS))]
        self.filled = [[cell for cell in cells if cell] for cells in self.sample]

    def top(self, forced: bool) -> Top:
        for row, cells in enumerate(self.sample[: MAX_TITLE_ROWS + 1]):
            if all(map(NUMBER.fullmatch, self.filled[row][:2])):
                if not cells[0] and cells[1:] == [str(i) for i in range(len(cells) - 1)]:
                    return Top(row, row + 1, "it numbers the columns as pandas does")
                if len(self.filled[row]) > 1:
                    break
            elif reason := self._why_header(row):
                if all(self._is_title(above, row) for above in range(row)):
                    return Top(row, row + 1, reason)
                break
        start = self._title_rows()
        if forced:
            return Top(start, start + 1)
        if self.hints.is_data and self._is_unlike_the_rest(start) and not self._is_data(start):
            return Top(start, start + 1, "it is unlike the rows below")
        self._refuse_doubt(start)
        return Top(None, start)

    def _why_header(self, row: int) -> str:
        cells, below = self.sample[row], self.sample[row + 1 :]
        if below and (len(self.filled[row]) < min(2, self._width) or self._is_wordy(row)):
            return ""
        asked = [i for i, cell in enumerate(cells) if self.hints.names_any([cell])]
        others = [other for other in below if other != cells]
        if any(all(other[i : i + 1] != [cells[i]] for other in others) for i in asked):
            return "it has a column that you named"
        if tuple(cell.lower() for cell in cells[:2]) in self.hints.certain:
            return "it has the usual column names"
        if not others and (row or any(re.search(r"[03-9]|^.\d*$", cell) for cell in cells)):
            return ""  # with nothing below, v1 and node7 are ids sooner than names
        if self.hints.recognises(cells):
            plain = self._is_data(row) or self._resembles_data(row)
            return "" if plain else "it has the usual column names"
        if any(map(NUMBER.fullmatch, cells[:2])) or not below:
            return ""
        if any(self._is_text_above_numbers(row, i) for i in range(min(len(cells), 100))):
            return "" if self._is_data(row) else "it is text above numbers"
        if not cells[0] and all(cells[1:]) and all(other[0] for other in below):
            return "its first column has no name, like an index"
        return ""

    @cached_property
    def _width(self) -> int:
        """The usual number of filled cells in a row."""
        return int(np.median([len(cells) for cells in self.filled[len(self.filled) // 2 :]]))

    def _is_wordy(self, row: int) -> bool:
        """Whether this is a sentence above a narrower table, and no row of names."""
        return len(self.filled[row]) > max(map(len, self.sample[row + 1 :])) and (
            not self.hints.recognises(self.sample[row][:2])
            or self.hints.recognises(self.sample[row + 1])
        )

    def _is_text_above_numbers(self, row: int, column: int) -> bool:
        name = self.sample[row][column]
        below = [cells[column] for cells in self.sample[row + 1 :] if len(cells) > column]
        values = [cell for cell in below if cell != name and cell.lower() not in MISSING]
        if not values or not all(map(NUMBER.fullmatch, values)):
            return False
        return name.lower() not in MISSING and not NUMBER.fullmatch(name)

    def _is_data(self, row: int) -> bool:
        if self.hints.is_data:
            return self.hints.is_data(self.sample[row])
        return self._recurs(row, self.filled[row][:2])

    def _recurs(self, row: int, values: list[str]) -> bool:
        """Whether a value leads a later row, other than a copy of this one."""
        cells = self.sample[row]
        if any(other != cells and {*other[:2]} & {*values} for other in self.sample[row + 1 :]):
            return True
        rest = self.rows.pick(slice(len(self.sample), None))
        first, second = rest.column(0), rest.column(1)
        copies = among(first, cells[:1]) & among(second, cells[1:2] or [""])
        return bool(((among(first, values) | among(second, values)) & ~copies).any())

    def _resembles_data(self, row: int) -> bool:
        """Whether the row is of a series with those below: node1 above node3, or u above w."""
        cells = self.sample[row]
        below = {
            _series(cell)
            for other in self.sample[row + 1 :]
            if other != cells
            for cell in other[:2]
        }
        return any(_series(cell) in below - {"0"} for cell in cells[:2])

    def _is_title(self, row: int, header: int) -> bool:
        if len(self.filled[row]) != len(self.filled[header]) and not self.hints.is_data:
            return True
        return not self._is_data(row)

    def _title_rows(self) -> int:
        """Count the leading rows that can only be a title, though no header follows them."""
        limit = min(MAX_TITLE_ROWS, len(self.sample) - 1)
        for row in range(limit):
            words = " ".join(self.filled[row]).split()
            if self._width < 2 or len(self.filled[row]) == self._width or not words:
                return row
            if NUMBER.fullmatch(words[0]) or self._is_data(row):
                return row
            above_numbers = all(NUMBER.fullmatch(cells[0]) for cells in self.sample[limit:])
            is_phrase = len(self.filled[row]) == 1 and len(words) > 1
            if not (is_phrase or above_numbers) or (len(words) < 3 and self._recurs(row, words)):
                return row
        return limit

    def _is_unlike_the_rest(self, row: int) -> bool:
        """Whether each of the first two cells differs in case or digits from all below it."""
        cells, below = self.filled[row], self.filled[row + 1 :]
        styles = {_style(cell) for other in below for cell in other[:2]}
        return len(below) > 2 and len(cells) > 1 and not styles & set(map(_style, cells[:2]))

    def _refuse_doubt(self, row: int) -> None:
        """Stop at a first row that is unlike all others, yet not clearly a header."""
        cells, below = self.filled[row], self.filled[row + 1 :]
        if self.hints.is_data or len(below) < 3 or len(cells) < 2:
            return
        if any(map(NUMBER.fullmatch, cells[:2])) or self._resembles_data(row):
            return
        stands_out = (
            all(len(other) < len(cells) for other in below)
            or (len(below) >= 5 and self._is_unlike_the_rest(row))
            or self.hints.count_usual([cell for cell in cells if len(cell) > 1]) > 0
        )
        if stands_out and not self._is_data(row):
            raise self.rows.error(
                row,
                f"{' '.join(cells)[:60]!r} could be a header or data. "
                "Give --header or --no-header.",
            )


def _series(cell: str) -> str:
    lettered = re.sub(r"(?<![A-Za-z\d])[A-Za-z]$|(?<=[a-z])[A-Z]$", "a", cell)
    return re.sub(r"\d+", "0", lettered)


def _style(cell: str) -> tuple[bool, bool, bool]:
    return any(map(str.isdigit, cell)), cell.isupper(), cell.islower()
