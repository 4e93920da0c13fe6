"""Which two columns of a table are the ends of its edges. Without evidence, the user is asked.

The evidence is that the options name them, that only two columns are left, that the header names
both, or that the first two hold the same kind of thing and no other pair does so better.
"""

import re
from collections import Counter
from functools import cached_property
from itertools import combinations, permutations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph import vocabulary as words
from gminer.graph.formats.matrix import could_be_matrix, is_plainly_matrix, is_sparse
from gminer.tables import Table
from gminer.tables.arrays import blank, matches, to_arrow, to_numpy, whole_numbers
from gminer.tables.dates import are_dates
from gminer.tables.fields import BLANKS
from gminer.tables.header import name_words, shape
from gminer.tables.spelling import is_missing

Pair = tuple[int, int]

MOST_COLUMNS = 60  # that are compared with each other
SAMPLE_CELLS = 300_000
_UNIX_TIME = r"^([89]\d{8}|1\d{9}|1\d{12})$"
_INDEX_NAMES = ("", "unnamed: 0", "index", "edge", "edge_id", "row", "#")


def find_ends(table: Table, options: GraphOptions) -> Pair:
    source = None if options.source is None else table.find(options.source, "--source")
    target = None if options.target is None else table.find(options.target, "--target")
    if source is not None and source == target:
        raise InputError("--source and --target name the same column. Give two columns.")
    if source is not None and target is not None:
        return source, target
    columns = _Columns(table, options)
    if options.format is None and is_plainly_matrix(table):
        cures = [["--format", "matrix"], columns.flags((0, 1))][: 1 if any(table.names) else 2]
        raise table.ask("this looks like an adjacency matrix, not a list of edges", cures)
    if options.format is None and len(columns.free) > 2:
        columns.refuse_cut_ids()
    given = target if source is None else source
    ends = columns.evident()
    if given is not None and given not in (ends or ()):
        ends = (columns.free[0], given) if columns.share((columns.free[0], given)) else None
    if ends is None:
        raise table.ask("it is unclear which columns are the edges' ends", columns.cures(given))
    return (ends[1], ends[0]) if source == ends[1] or target == ends[0] else ends


class _Columns:
    """The columns that the options leave, as a sample of the rows shows them."""

    def __init__(self, table: Table, options: GraphOptions) -> None:
        self.table, self.options = table, options
        self.free = list(range(min(len(table.names), MOST_COLUMNS)))
        if table.widths is not None:  # without the keys of NetworkX's dictionaries
            del self.free[max(2, table.widths.max()) :]
        self.sample = table.sample(SAMPLE_CELLS // len(self.free))
        is_index = table.names[0].lower() in _INDEX_NAMES and all(table.names[1:3])
        taken: list[int | None] = [0] if is_index and self._numbers(0) is not None else []
        taken += map(table.position, words.chosen(options.edge_label, options.graph_column))
        self.tested = set(map(table.position, words.tested_columns(options)))  # an end may be too
        for column in [*taken, *(each for each in self.free[2:] if each in self.tested)]:
            if column in self.free and len(self.free) > 2:
                self.free.remove(column)
        self.first: Pair = self.free[0], self.free[1]

    def evident(self) -> Pair | None:
        plain = [pair for pair, is_plain in self.named.items() if is_plain]
        if len(self.free) == 2:
            pair = next(iter(self.named), self.first)
            is_amount = any(i in self.tested and i not in self.ids for i in pair)
            return None if (is_amount and not self.named) or self._mixes_two_kinds(pair) else pair
        if plain or self.first in self.named:
            pair = min(plain or [self.first], key=min)
            return None if min(pair) > self.first[1] and self.first in self.named else pair
        if len(self.named) == 1:
            (pair,) = self.named
            repeating = [self._n_values(i) for i in self.ids if not self._is_key(i)]
            is_fullest = 1.5 * max(map(self._n_values, pair)) >= max(repeating, default=0)
            roles = self._roles(pair)
            is_strong = roles in words.END_PAIRS or (roles in words.TWINS and self.share(pair))
            return pair if is_fullest and is_strong else None
        is_evident = not self.named and self._first_are_alike() and not self._loses_most()
        return self.first if is_evident and not self._mixes_two_kinds(self.first) else None

    # What the header says

    @cached_property
    def named(self) -> dict[Pair, bool]:
        """The pairs that are named as ends, and whether by a usual pair of words and no more."""
        found, names = {}, self.table.names
        for pair in permutations([i for i in self.free if names[i]], 2):
            if not (roles := self._roles(pair)) or (roles == ("", "") and pair[0] > pair[1]):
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

    def _roles(self, pair: Pair) -> tuple[str, str] | None:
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
        starts, ends = map(self._numbers, pair)
        if starts is None or ends is None:
            return not {*pair} <= {*self.ids}
        return bool(np.all(starts <= ends))

    def _is_two_mode(self, pair: Pair) -> bool:
        one, other = ({*name_words(self.table.names[i].lower().replace("id", " id"))} for i in pair)
        orders = (one, other), (other, one)
        is_named_so = any(who & words.PEOPLE and what & words.THINGS for who, what in orders)
        return is_named_so and not self._roles(pair)

    def _mixes_two_kinds(self, pair: Pair) -> bool:
        """Whether numbers for users and for movies, say, would be taken for each other."""
        if self.options.bipartite or not self._is_two_mode(pair):
            return False
        return self._numbers(pair[0]) is not None and self.share(pair) > 0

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

    def _n_values(self, column: int) -> int:
        return len(self.values[column])

    def _numbers(self, column: int) -> np.ndarray | None:
        return whole_numbers(self.sample.column(column))

    def _loops(self, pair: Pair) -> int:
        return int(np.count_nonzero(self.codes[pair[0]] == self.codes[pair[1]]))

    def share(self, pair: Pair) -> float:
        """How much the columns' values overlap, from 0 to 1, less the rows that would be loops."""
        one, other = (self.values[i] for i in pair)
        common = len(np.intersect1d(one, other, assume_unique=True))
        jaccard = common / max(1, len(one) + len(other) - common)
        return jaccard * (1 - self._loops(pair) / len(self.sample))

    def _is_key(self, column: int) -> bool:
        """Whether the column only tells the rows apart, as a transaction's id does."""
        if self._n_values(column) < len(self.sample) or len(self.sample) < 3:
            return False
        numbers, name = self._numbers(column), name_words(self.table.names[column])
        rises = numbers is not None and bool((np.diff(numbers) > 0).all())
        return rises or bool({"id", "hash", "no"} & {*name}) or len(self.sample) > 100

    def _shape(self, column: int) -> str:
        """The commonest look of a value. Long numbers, such as times, are a kind of their own."""
        cells = filter(None, self.cells[column][:200].to_pylist())
        looks = Counter(shape(cell) + "0" * (cell.isdecimal() and len(cell) > 8) for cell in cells)
        return max(looks, key=looks.__getitem__, default="")

    def _first_are_alike(self) -> bool:
        first, second = self.first
        share, fewest = self.share(self.first), min(map(self._n_values, self.first))
        if not {first, second} <= {*self.ids}:  # as ids, fractions must prove themselves
            return share >= 0.2 and len(self.ids) < 2
        has_key = self._is_key(first) != self._is_key(second)
        is_numeric = self._numbers(first) is not None
        # Small numbers overlap by chance, so they must do so widely.
        if share <= (0.1 if is_numeric and fewest < 100 else 0):
            return self._first_stand_apart(has_key and self._is_key(first))
        bar = share * (0.25 if has_key else 1.25 if share * fewest >= 20 else 1)

        def is_better(pair: Pair) -> bool:
            if is_numeric and self._numbers(pair[0]) is None:
                return self.share(pair) > 0  # texts don't overlap by chance
            loops = 0 if self._loops(pair) else self._loops(self.first)  # and chance makes loops
            return self.share(pair) > bar * 0.8**loops

        # Two columns of ratings overlap fully, but have too few values to be the ends.
        enough = fewest / 2 if share > 0.1 else min(fewest / 2, 10)
        rivals = [i for i in self.ids if self._n_values(i) >= enough]
        return not any(is_better(pair) for pair in combinations(rivals, 2) if pair != self.first)

    def _first_stand_apart(self, has_key: bool) -> bool:
        """With no value in common, they must be the only columns of ids, or of their look."""
        rest = self.ids[2:]
        if not rest:
            return not has_key or all(self._shape(i)[:1] in "0-" for i in self.free[2:])
        shapes = list(map(self._shape, self.ids))
        is_varied = 4 * self._n_values(self.first[1]) >= self._n_values(self.first[0])
        is_series = shapes[0] == shapes[1] and len({*shapes}) == len(shapes) - 1
        return is_series and is_varied and not has_key

    def _loses_most(self) -> bool:
        """Judge the outcome: a reading that keeps little of the table was the wrong one."""
        if self.options.format is not None:
            return False
        n_rows = len(self.sample)
        one, other = np.sort(self.codes[list(self.first)].astype(np.int64), axis=0)
        n_edges = len(set((one << 32 | other)[one != other].tolist()))
        n_loops = self._loops(self.first)
        if (len(self.table.names) > 6 or n_loops > 1 + n_rows / 7) and could_be_matrix(self.table):
            return True
        return self._could_be_lists() or 2 * n_loops > n_rows or 200 * n_edges < n_rows

    def refuse_cut_ids(self) -> None:
        """Among rows of two words, `Oslo New York` has a blank in an id, or else a label."""
        if self.n_widths > 1 and self.table.delimiter == BLANKS:
            is_word = matches(self.cells[2], r"^\pL")
            if is_word.any() and blank(self.cells[2]).any():
                raise self.sample.error(
                    int(is_word.argmax()),
                    'the row has more than two ids. Put "quotes" around ids that hold spaces, '
                    "or give --edge-label 3, or --format adjlist.",
                )

    @cached_property
    def n_widths(self) -> int:
        """How many lengths the rows have, where no header says which is right."""
        widths = self.table.widths
        return (
            1
            if widths is None or any(self.table.names)
            else len(np.flatnonzero(np.bincount(widths)))
        )

    def _could_be_lists(self) -> bool:
        """Whether the rows could be lists of neighbours, which have many widths."""
        if self.n_widths == 1 or 2 not in self.ids:
            return False
        if is_metis(self.table):
            return True
        is_like_ids = self._shape(2) == self._shape(1) or self.share((0, 2)) > 0
        return is_like_ids and (self._n_values(0) == len(self.sample) or self.n_widths > 2)

    # What to suggest

    def cures(self, given: int | None) -> list[list[str]]:
        """Return the options of the one or two likeliest readings."""
        table = self.table
        if self._mixes_two_kinds(self.first):
            return [["--bipartite"], self.flags(self.first)]
        if self._could_be_lists():
            name = "metis" if is_metis(table) else "adjlist"
            return [["--format", name], self.flags(self.first)]
        pairs = self._likeliest(given)
        cures = [self.flags(p) + ["--bipartite"] * self._mixes_two_kinds(p) for p in pairs]
        if len(self.free) == 3 and pairs[:1] == [(0, 2)] and matches(self.cells[1], r"\pL").all():
            cures = [["--format", "triples"], [*cures[0], "--edge-label", table.title(1)]]
        is_wide = len(table.names) > 6
        if could_be_matrix(table) and (is_wide or not matches(self.cells[0], r"^[-.\d]").all()):
            is_likelier = is_sparse(table) or len(table) <= 2 * len(table.names)
            cures.insert(0 if is_likelier else 1, ["--format", "matrix"])
        return cures[:2]

    def _likeliest(self, given: int | None) -> list[Pair]:
        """Return the pairs of the best sort: named, or overlapping, or with the most values."""
        fullest = max((self._n_values(i) for i in self.ids if not self._is_key(i)), default=1)

        def merit(pair: Pair) -> tuple[int, float]:
            fewest, most = sorted(map(self._n_values, pair))
            if pair in self.named:
                return 3, fewest
            if self._is_two_mode(pair):
                return 2, 1
            share = self.share(pair) * min(1, fewest / fullest)  # shared ratings count for little
            is_real = share > (0.002 if self._numbers(pair[0]) is None else 0.05)
            if self._is_key(pair[0]) != self._is_key(pair[1]) and len(self.ids) > 2:
                if is_real:
                    return 2, share / 4
                return (0, 0) if self._is_key(pair[0]) else (1, fewest * fewest)
            is_lone_key = self._is_key(pair[0]) and len(self.free) > 3
            return (2, share) if is_real else (0, 0) if is_lone_key else (1, fewest * most)

        ids = [i for i in self.ids if i < 2 or not matches(self.cells[i], _UNIX_TIME).all()]
        ids = ids if len(ids) > 1 else self.ids
        pairs = [*self.named, *(p for p in combinations(ids, 2) if p[::-1] not in self.named)]
        merits = {
            pair: merit(pair)
            for pair in pairs
            if given in (None, *pair) and 2 * self._loops(pair) <= len(self.sample)
        }
        sort, best = max(merits.values(), default=(0, 0))
        good = [pair for pair, found in merits.items() if sort and found > (sort, best * 0.6)]
        return sorted(good, key=merits.__getitem__, reverse=True)

    def flags(self, pair: Pair) -> list[str]:
        source, target = map(self.table.title, pair)
        flags = ["--source", source, "--target", target]
        header = {word for name in self.table.names for word in name_words(name)}
        is_flow = self._roles(pair) in words.ARC_PAIRS or header & words.MONEY_WORDS
        return flags + ["--directed"] * bool(is_flow and self.options.directed is None)


def is_metis(table: Table) -> bool:
    """Whether the first row counts the lines below it, and half of the numbers on them."""
    top = table.pick(np.arange(1))
    counts = whole_numbers(pa.concat_arrays([top.column(0), top.column(1)]))
    if counts is None or table.widths is None or table.widths[1:].max(initial=0) < 3:
        return False
    return bool(counts[0] >= len(table) - 1 and 2 * counts[1] == table.widths[1:].sum())


_ROLES = words.ARC_PAIRS | words.TWINS


def _tokens(name: str) -> list[str]:
    """Return the words and numbers of a name, without such words as id."""
    found = [*name_words(re.sub(r"(?<=[a-z]{2})(node)?id$", "", name)), *re.findall(r"\d+", name)]
    return [word for word in found if word not in words.ID_WORDS]
