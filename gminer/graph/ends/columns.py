"""What a table's header, and a sample of its rows, show of each column and each pair."""

import re
from collections import Counter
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
SAMPLE_CELLS = 200_000
_FRACTION = r"^-?(\d*|[\d,]+)\.\d*[1-9]\d*([eE][-+]?\d+)?$|^-?[\d.]+,\d*[1-9]\d*$|^-\d+$"
_UNIX_TIME = r"^([89]\d{8}|1\d{9}|1\d{12})(\.0*)?$"


class Columns:
    def __init__(self, table: Table, options: GraphOptions) -> None:
        self.table, self.options = table, options
        # The keys of NetworkX's dictionaries lie past the lines' fields, and are never ends.
        width = len(table.names) if table.widths is None else max(2, table.widths.max())
        self.free = list(range(min(width, len(table.names), MOST_COLUMNS)))
        self.sample = table.sample(SAMPLE_CELLS // len(self.free))
        self.cells = list(map(self.sample.column, self.free))
        given = words.chosen(options.edge_label, options.graph_column, options.time)
        self._drop(*map(table.position, given))
        self.are_settled = len(self.free) == 2
        if table.has_index and self.is_numeric(0):
            self._drop(0)
        tested = {*map(table.position, words.value_columns(options))}
        self._drop(*(i for i in self.free[2:] if i in tested and not self._has_partner(i)))
        self.first: Pair = self.free[0], self.free[1]

    def _drop(self, *columns: int | None) -> None:
        for column in columns:
            if column in self.free and len(self.free) > 2:
                self.free.remove(column)

    def _has_partner(self, column: int) -> bool:
        """Whether a column that is tested may be an end too."""
        pairs = [pair for pair in permutations(self.free, 2) if column in pair]
        return any(self.roles(p) or (self.common(p) and not self.is_numeric(column)) for p in pairs)

    # What the header says

    @cached_property
    def named(self) -> list[Pair]:
        """The pairs whose names are those of a source and a target, from left to right."""
        titled = [i for i in self.free if self.table.names[i]]
        return sorted(filter(self._is_named, permutations(titled, 2)), key=min)

    def _is_named(self, pair: Pair) -> bool:
        roles, name, is_backward = self.roles(pair), self.table.names[pair[0]], pair[0] > pair[1]
        if not roles or (roles == ("", "") and is_backward):
            return False
        if len(self.free) == 2 or (self.is_plain(pair) and pair == self.first):
            return True
        is_series = re.sub(r"\d", "3", name) in {*self.table.names} - {name}
        is_cited = is_backward and len(self.ids) > 2 and not self.common(pair)  # a database
        could_be = self.is_plain(pair) or ({*pair} <= {*self.ids} and not is_series)
        return could_be and not is_cited and not self.is_period(pair)

    def roles(self, pair: Pair) -> tuple[str, str] | None:
        """Return the two words that tell such names as nameOrig and nameDest apart."""
        one, other = (self.table.names[i] for i in pair)
        if one and one == other.removesuffix(".1"):
            return "", ""
        differing = [(a, b) for a, b in zip(_tokens(one), _tokens(other), strict=False) if a != b]
        is_parallel = len(differing) == 1 and len(_tokens(one)) == len(_tokens(other))
        return differing[0] if is_parallel and differing[0] in words.ROLES else None

    def is_plain(self, pair: Pair) -> bool:
        """Whether the names are a usual pair of words, such as source and target, and no more."""
        return self.roles(pair) in words.END_PAIRS and len(_tokens(self.table.names[pair[0]])) == 1

    def is_period(self, pair: Pair) -> bool:
        if pair == self.first or self.roles(pair) not in (("from", "to"), ("start", "end")):
            return False
        starts, ends = (whole_numbers(self.cells[i]) for i in pair)
        if starts is None or ends is None:
            return not {*pair} <= {*self.ids}
        return bool(np.all(starts <= ends))

    def is_two_mode(self, pair: Pair) -> bool:
        one, other = ({*_tokens(self.table.names[i])} for i in pair)
        orders = (one, other), (other, one)
        is_named_so = any(who & words.PEOPLE and what & words.THINGS for who, what in orders)
        return is_named_so and not self.roles(pair)

    # What the values say

    @cached_property
    def codes(self) -> np.ndarray:
        """(columns, rows) a number for each text, the same in every column; -1 if it is missing."""
        encoded = pc.dictionary_encode(pa.concat_arrays(self.cells))
        codes = to_numpy(encoded.indices).reshape(len(self.cells), -1).astype(np.int64)
        return np.where(is_missing(encoded.dictionary)[codes], -1, codes)

    @cached_property
    def has_value(self) -> np.ndarray:
        """(columns, texts) whether the column holds the text."""
        n_texts = self.codes.max() + 1
        return np.array([np.bincount(row[row >= 0], minlength=n_texts) > 0 for row in self.codes])

    @cached_property
    def n_values(self) -> list[int]:
        return list(map(int, self.has_value.sum(axis=1)))

    @cached_property
    def ids(self) -> list[int]:
        """The columns that could hold ids: no fractions, times, flags or what is named as such."""

        def could_be(column: int) -> bool:
            cells = self.cells[column].filter(to_arrow(self.codes[column] >= 0))[:1000]
            name = {*name_words(self.table.names[column])}
            return len(cells) > 0 and not (
                (words.ATTRIBUTE_WORDS & name and not words.ID_WORDS & name)
                or matches(cells, _FRACTION).any()
                or matches(cells, r"^(?i:true|false)$").all()
                or (column > 1 and not name & words.ID_WORDS and matches(cells, _UNIX_TIME).all())
                or are_dates(cells).all()
            )

        return list(filter(could_be, self.free))

    def is_numeric(self, column: int) -> bool:
        return whole_numbers(self.cells[column][:1000]) is not None

    def is_key(self, column: int) -> bool:
        """Whether the column only tells the rows apart, as a transaction's id does."""
        if self.n_values[column] < len(self.sample) or len(self.sample) < 3:
            return False
        numbers, name = whole_numbers(self.cells[column]), name_words(self.table.names[column])
        rises = numbers is not None and bool((np.diff(numbers) > 0).all())
        return rises or bool({"id", "hash", "no"} & {*name}) or len(self.sample) > 20

    def shape(self, column: int) -> str:
        """The commonest look of a value. Long numbers, such as times, are a kind of their own."""
        cells = filter(None, self.cells[column][:200].to_pylist())
        looks = Counter(shape(cell) + "0" * (cell.isdecimal() and len(cell) > 8) for cell in cells)
        return max(looks, key=looks.__getitem__, default="")

    def common(self, pair: Pair) -> int:
        return int(np.count_nonzero(self.has_value[pair[0]] & self.has_value[pair[1]]))

    def arcs(self, pair: Pair) -> np.ndarray:
        """A number for the ids of each row that has two different ones."""
        one, other = self.codes[list(pair)]
        return np.asarray(one << 32 | other)[(one != other) & (one >= 0) & (other >= 0)]

    def n_edges(self, pair: Pair) -> int:
        return len(to_arrow(self.arcs(pair)).unique())


def _tokens(name: str) -> list[str]:
    """Return the words and numbers of a name, without such words as id."""
    found = [*name_words(re.sub(r"(?<=[a-z]{2})(node)?id$", "", name)), *re.findall(r"\d+", name)]
    return [word for word in found if word not in words.ID_WORDS]
