"""What a table's header, and a sample of its rows, show of each column and each pair."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import permutations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.graph import vocabulary as words
from gminer.tables import Table
from gminer.tables.arrays import matches, to_arrow, to_numpy, whole_numbers
from gminer.tables.dates import are_dates
from gminer.tables.header import name_words, shape
from gminer.tables.spelling import is_missing

Pair = tuple[int, int]

MOST_COLUMNS = 60  # that are compared with each other
SAMPLE_CELLS = 300_000
_ROLES = words.ARC_PAIRS | words.TWINS


class Columns:
    def __init__(self, table: Table, options: GraphOptions) -> None:
        self.table, self.options = table, options
        self.free = list(range(min(len(table.names), MOST_COLUMNS)))  # those that may be ends
        if table.widths is not None:  # without the keys of NetworkX's dictionaries
            del self.free[max(2, table.widths.max()) :]
        self.sample = table.sample(SAMPLE_CELLS // len(self.free))
        named = words.chosen(options.edge_label, options.graph_column, options.time)
        self._drop(map(table.position, named))
        self.are_settled = len(self.free) == 2
        is_index = table.names[0].lower() in ("", "unnamed: 0", "#") and all(table.names[1:3])
        self._drop([0] if is_index and self.numbers(0) is not None else [])
        tested = map(table.position, words.tested_columns(options))
        self._drop({*tested} - {*self.free[:2]})  # an end may be tested too
        self.first: Pair = self.free[0], self.free[1]

    def _drop(self, columns: Iterable[int | None]) -> None:
        for column in columns:
            if column in self.free and len(self.free) > 2:
                self.free.remove(column)

    # What the header says

    @cached_property
    def named(self) -> dict[Pair, bool]:
        """The pairs that are named as ends, and whether by a usual pair of words and no more."""
        found, names = {}, self.table.names
        for pair in permutations([i for i in self.free if names[i]], 2):
            if not (roles := self.roles(pair)) or (roles == ("", "") and pair[0] > pair[1]):
                continue
            is_plain = roles in words.END_PAIRS and len(_tokens(names[pair[0]])) == 1
            is_series = re.sub(r"\d", "3", names[pair[0]]) in {*names} - {names[pair[0]]}
            if len(self.free) == 2 or (is_plain and pair == self.first):
                return {pair: is_plain}
            could_be = is_plain or ({*pair} <= {*self.ids} and not is_series)
            # A source after its target may be a database, and from..to may be a period.
            is_cited = pair[0] > pair[1] and len(self.ids) > 2 and not self.share(pair)
            if could_be and not is_cited and not self._is_period(pair, roles):
                found[pair] = is_plain
        return found

    def roles(self, pair: Pair) -> tuple[str, str] | None:
        """Return the two words that tell such names as nameOrig and nameDest apart."""
        one, other = (self.table.names[i] for i in pair)
        if one == other.removesuffix(".1"):
            return "", ""
        differing = [(a, b) for a, b in zip(_tokens(one), _tokens(other), strict=False) if a != b]
        is_parallel = len(differing) == 1 and len(_tokens(one)) == len(_tokens(other))
        return differing[0] if is_parallel and differing[0] in _ROLES else None

    def _is_period(self, pair: Pair, roles: tuple[str, str]) -> bool:
        if roles[0] not in ("from", "start") or pair == self.first:
            return False
        starts, ends = map(self.numbers, pair)
        if starts is None or ends is None:
            return not {*pair} <= {*self.ids}
        return bool(np.all(starts <= ends))

    def is_two_mode(self, pair: Pair) -> bool:
        one, other = ({*name_words(self.table.names[i].lower().replace("id", " id"))} for i in pair)
        orders = (one, other), (other, one)
        is_named_so = any(who & words.PEOPLE and what & words.THINGS for who, what in orders)
        return is_named_so and not self.roles(pair)

    def mixes_two_kinds(self, pair: Pair) -> bool:
        """Whether numbers for users and for movies, say, would be taken for each other."""
        if self.options.bipartite or not self.is_two_mode(pair):
            return False
        return self.numbers(pair[0]) is not None and self.share(pair) > 0

    # What the values say

    @cached_property
    def cells(self) -> dict[int, pa.Array]:
        return {i: self.sample.column(i) for i in range(self.free[-1] + 1)}

    @cached_property
    def codes(self) -> np.ndarray:
        """(columns, rows) a number for each text, the same in every column; -1 if it is missing."""
        encoded = pc.dictionary_encode(pa.concat_arrays(list(self.cells.values())))
        codes = to_numpy(encoded.indices).reshape(len(self.cells), -1)
        return np.where(is_missing(encoded.dictionary)[codes], -1, codes)

    @cached_property
    def values(self) -> list[np.ndarray]:
        return [np.flatnonzero(np.bincount(codes[codes >= 0])) for codes in self.codes]

    @cached_property
    def ids(self) -> list[int]:
        """The columns that could hold ids: not fractions, dates, flags or what is named as such."""

        def could_be(column: int) -> bool:
            cells = self.cells[column].filter(to_arrow(self.codes[column] >= 0))[:1000]
            name = name_words(self.table.names[column])
            return len(cells) > 0 and not (
                (words.ATTRIBUTE_WORDS & {*name} and not words.ID_WORDS & {*name})
                or matches(cells, r"^-?[\d.,]*\d[.,]\d*[1-9]\d*([eE][-+]?\d+)?$|^-\d+$").any()
                or matches(cells, r"^(?i:true|false)$").all()
                or are_dates(cells).all()
            )

        return list(filter(could_be, self.free))

    def n_values(self, column: int) -> int:
        return len(self.values[column])

    def numbers(self, column: int) -> np.ndarray | None:
        return whole_numbers(self.sample.column(column))

    def loops(self, pair: Pair) -> int:
        return int(np.count_nonzero(self.codes[pair[0]] == self.codes[pair[1]]))

    def share(self, pair: Pair) -> float:
        """How much the columns' values overlap, from 0 to 1, less the rows that would be loops."""
        one, other = (self.values[i] for i in pair)
        common = len(np.intersect1d(one, other, assume_unique=True))
        jaccard = common / max(1, len(one) + len(other) - common)
        return jaccard * (1 - self.loops(pair) / len(self.sample))

    def is_key(self, column: int) -> bool:
        """Whether the column only tells the rows apart, as a transaction's id does."""
        if self.n_values(column) < len(self.sample) or len(self.sample) < 3:
            return False
        numbers, name = self.numbers(column), name_words(self.table.names[column])
        rises = numbers is not None and bool((np.diff(numbers) > 0).all())
        return rises or bool({"id", "hash", "no"} & {*name}) or len(self.sample) > 100

    def shape(self, column: int) -> str:
        """The commonest look of a value. Long numbers, such as times, are a kind of their own."""
        cells = filter(None, self.cells[column][:200].to_pylist())
        looks = Counter(shape(cell) + "0" * (cell.isdecimal() and len(cell) > 8) for cell in cells)
        return max(looks, key=looks.__getitem__, default="")

    @cached_property
    def n_widths(self) -> int:
        """How many lengths the rows have, where no header says which is right."""
        if self.table.widths is None or any(self.table.names):
            return 1
        return len(np.flatnonzero(np.bincount(self.table.widths)))

    def could_be_lists(self) -> bool:
        """Whether the rows could be lists of neighbours, which have many widths."""
        if self.n_widths == 1 or 2 not in self.ids:
            return False
        if is_metis(self.table):
            return True
        is_like_ids = self.shape(2) == self.shape(1) or self.share((0, 2)) > 0
        return is_like_ids and (self.n_values(0) == len(self.sample) or self.n_widths > 2)


def is_metis(table: Table) -> bool:
    """Whether the first row counts the lines below it, and half of the numbers on them."""
    top = table.pick(np.arange(1))
    counts = whole_numbers(pa.concat_arrays([top.column(0), top.column(1)]))
    if counts is None or table.widths is None or table.widths[1:].max(initial=0) < 3:
        return False
    return bool(counts[0] >= len(table) - 1 and 2 * counts[1] == table.widths[1:].sum())


def _tokens(name: str) -> list[str]:
    """Return the words and numbers of a name, without such words as id."""
    found = [*name_words(re.sub(r"(?<=[a-z]{2})(node)?id$", "", name)), *re.findall(r"\d+", name)]
    return [word for word in found if word not in words.ID_WORDS]
