"""Where the rows of a table start: below a title, a header, both or neither.

A row is data if its ids are numbers or come again, and a header if its words say so. A first row
that shows neither is asked about.
"""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import zip_longest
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
    certain: Collection[tuple[str, ...]] = ()  # first names that are a header even if they recur
    is_data: Callable[[list[str]], bool] | None = None  # by default: its first cells recur below

    def names_any(self, cells: list[str]) -> bool:
        asked = {name.casefold() for name in self.named if not name.isdecimal()}
        return any(cell.casefold() in asked for cell in cells)

    def count_usual(self, cells: list[str]) -> int:
        found = (set(name_words(cell)) - _FILLER for cell in cells[:100])
        return sum(bool(words) and all(word in self.usual for word in words) for words in found)

    def recognises(self, cells: list[str]) -> bool:
        filled = sum(map(bool, cells))
        return self.names_any(cells) or self.count_usual(cells) >= max(1, min(2, filled))


def name_words(name: str) -> list[str]:
    """Return the words of a column's name: from, node and id for FromNodeId or from_node_id1."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-~]+", name)]


def shape(cell: str) -> str:
    """Return what the ids of a series have in common: a0 for node17, and Aa for Oslo."""
    return re.sub(r"\d+", "0", re.sub(r"[A-Z]+", "A", re.sub(r"[^\W\dA-Z_]+", "a", cell)))


def find_top(rows: Rows, header: bool | None, hints: Hints) -> Top:
    if not len(rows) or header is False:
        return Top(None, 0)
    opening = _Opening(rows, hints)
    for row in range(min(len(rows), MAX_TITLE_ROWS + 1)):
        if reason := opening.by_its_names(row):
            return Top(row, row + 1, reason)
        if opening.is_data(row):
            break
    start, last = 0, min(MAX_TITLE_ROWS, len(rows) - 1)
    while start < last and opening.is_title(start):
        start += 1
    reason = "" if header else opening.by_its_look(start)
    return Top(start, start + 1, reason) if header or reason else Top(None, start)


class _Opening:
    """The first rows of a table, judged against the rest."""

    def __init__(self, rows: Rows, hints: Hints) -> None:
        self.rows, self.hints = rows, hints
        self.sample = [rows.row(row, 100) for row in range(min(len(rows), SAMPLE_ROWS))]

    def below(self, row: int) -> list[list[str]]:
        """The later rows, without the copies of this one that joined files have."""
        return [cells for cells in self.sample[row + 1 :] if cells != self.sample[row]]

    def by_its_names(self, row: int) -> str:
        cells, below = self.sample[row], self.below(row)
        width, n_filled = max(map(len, below), default=len(cells)), sum(map(bool, cells))
        is_sentence = n_filled > width and (
            not self.hints.recognises(cells[:2]) or self.hints.recognises(below[0])
        )
        if is_sentence or n_filled < min(2, width):
            return ""
        asked = [i for i, cell in enumerate(cells) if self.hints.names_any([cell])]
        if any(all(other[i : i + 1] != [cells[i]] for other in below) for i in asked):
            return "it has a column that you named"
        first = tuple(cell.lower() for cell in cells[:3])
        is_certain = first in self.hints.certain or first[:2] in self.hints.certain
        is_usual = self.hints.recognises(cells) and not self._is_of_a_series(row)
        if is_certain or (is_usual and not self.is_data(row, 2)):
            return "it has the usual column names"
        return ""

    def is_title(self, row: int) -> bool:
        cells, below = self.sample[row], self.below(row)
        words, widths = " ".join(cells).split(), [len(other) for other in below[-10:]] or [0]
        if max(widths) < 2 or not words or NUMBER.fullmatch(words[0]) or self.is_data(row):
            return False
        n_filled = sum(map(bool, cells))
        above_numbers = all(NUMBER.fullmatch(other[0]) for other in below[-10:][1:])
        if n_filled == 1:
            return len(words) > 2 or above_numbers or not self._recurs(row, words, 2)
        gaps = np.diff(self.rows.lines[row : row + 3])
        is_set_off = gaps[0] > gaps[-1] and n_filled > 2  # by an empty line
        if is_set_off and (len(cells) not in widths or not self.is_data(row + 1)):
            return True
        # A header may lack one name, that of an index. Text ids may have a blank or two in them.
        return n_filled > max(widths) + (not above_numbers) or n_filled < min(widths) - 1

    def by_its_look(self, row: int) -> str:
        cells, below = self.sample[row], self.below(row)
        if below and not cells[0] and len({*cells}) == len(cells) and all(o[0] for o in below):
            return "its first column has no name, like an index"
        widths = self.rows.widths[row:]
        is_square = widths[0] == len(widths) - 1 > 2 and (widths[1:] == widths[0] + 1).all()
        if is_square and cells[0] == below[0][0]:
            return "it names the rows below, as in a matrix"
        if not below or self.is_data(row):
            return ""
        shapes = {shape(cell) for other in below for cell in other[:2]}
        stands_out = not shapes & set(map(shape, cells[:2]))
        columns = zip_longest(*below, fillvalue="")
        above = [i for i, column in enumerate(columns) if _are_numbers(filter(_is_there, column))]
        words = [i for i, cell in enumerate(cells) if _is_there(cell) and not _are_numbers([cell])]
        named = [i for i in above if i in words]
        is_name = len(named) > 1 or self.hints.count_usual([cells[i] for i in named])
        if named and (named[0] < 2 or stands_out or is_name or self.hints.is_data):
            return "it is text above numbers"
        if self.hints.is_data:
            return "it is unlike the rows below" if stands_out and len(below) > 2 else ""
        if named or not (above or self._is_of_a_series(row)):
            ids = [cell for other in below for cell in other[:2]]
            # Alone among rows that are connected. Above two rows, that may be chance.
            is_alone = 4 * len({*ids}) <= 3 * len(ids) and (len(below) > 2 or not named)
            is_likely = stands_out or is_alone or self.hints.count_usual(cells)
            cures = [["--header"], ["--no-header"]][:: 1 if is_likely else -1]
            problem = f"{' '.join(cells)[:60]!r} could be a header or data"
            raise self.rows.table(*[""] * len(cells)).ask(problem, cures, row)
        return ""

    def is_data(self, row: int, n_ids: int = 3) -> bool:
        cells = self.sample[row]
        if self.hints.is_data:
            return self.hints.is_data(cells)
        if len(cells) > 1 and _are_numbers(cells[:2]):
            return True
        return self._recurs(row, [cell for cell in cells[:n_ids] if _is_there(cell)], n_ids)

    def _recurs(self, row: int, values: list[str], n_ids: int) -> bool:
        """Whether a value is in the first columns of a later row, other than a copy of this one."""
        if any({*other[:n_ids]} & {*values} for other in self.below(row)):
            return True
        rest, cells = self.rows.pick(slice(len(self.sample), None)), [*self.sample[row], ""]
        found = np.logical_or.reduce([among(rest.column(i), values) for i in range(n_ids)])
        rest = rest.pick(found)
        return not (among(rest.column(0), cells[:1]) & among(rest.column(1), cells[1:2])).all()

    def _is_of_a_series(self, row: int) -> bool:
        """Whether the row is like those below: node1 above node3, or u above w."""
        cells, below = self.sample[row], self.below(row)
        if not below:
            return any(re.search(r"[03-9]|^.\d*$", cell) for cell in cells)
        series = {_series(cell) for other in below for cell in other[:2]}
        return any(_series(cell) in series - {"0", ""} for cell in cells[:2])


def _is_there(cell: str) -> bool:
    return cell.lower() not in MISSING


def _are_numbers(cells: Iterable[str]) -> bool:
    return {bool(NUMBER.fullmatch(cell)) or cell.endswith("inf") for cell in cells} == {True}


def _series(cell: str) -> str:
    lettered = re.sub(r"(?<![A-Za-z\d])[A-Za-z]$|(?<=[a-z])[A-Z]$", "a", cell)
    return re.sub(r"\d+", "0", lettered)
