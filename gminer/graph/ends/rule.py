"""A table is read only on evidence of its ends. Without any, the user is asked.

The evidence is that the options name them, that only two columns are left, that the header names
both, or that the first two hold the same kind of thing and no other pair does so better.
"""

from itertools import combinations

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph import vocabulary as words
from gminer.graph.ends.columns import Columns, Pair
from gminer.graph.ends.suggestions import flags, suggestions
from gminer.graph.formats.matrix import could_be_matrix, is_plainly_matrix
from gminer.tables import Table
from gminer.tables.arrays import blank, matches
from gminer.tables.fields import BLANKS


def find_ends(table: Table, options: GraphOptions) -> Pair:
    source = None if options.source is None else table.find(options.source, "--source")
    target = None if options.target is None else table.find(options.target, "--target")
    if source is not None and source == target:
        raise InputError("--source and --target name the same column. Give two columns.")
    if source is not None and target is not None:
        return source, target
    columns = Columns(table, options)
    if options.format is None and is_plainly_matrix(table):
        cures = [["--format", "matrix"], flags(columns, (0, 1))][: 1 if any(table.names) else 2]
        raise table.ask("this looks like an adjacency matrix, not a list of edges", cures)
    if options.format is None and len(columns.free) > 2:
        _refuse_cut_ids(columns)
    given = target if source is None else source
    ends = _evident(columns)
    if given is not None and given not in (ends or ()):
        pair = columns.first[0], given
        ends = pair if given in columns.free and columns.share(pair) else None
    if ends is None:
        raise table.ask(
            "it is unclear which columns are the edges' ends", suggestions(columns, given)
        )
    return (ends[1], ends[0]) if source == ends[1] or target == ends[0] else ends


def _evident(columns: Columns) -> Pair | None:
    if columns.named:
        return _by_header(columns)
    is_evident = (
        columns.are_settled
        or columns.free == columns.ids == [*columns.first]
        or (_first_are_alike(columns) and not _loses_most(columns))
    )
    return columns.first if is_evident and not columns.mixes_two_kinds(columns.first) else None


def _by_header(columns: Columns) -> Pair | None:
    """Take source and target, or else a pair that leads the table or is the only one."""
    named, first = columns.named, columns.first
    plain = min((pair for pair in named if named[pair]), key=min, default=None)
    if plain or len(columns.free) == 2:
        return None if first in named and plain not in (first, None) else plain or next(iter(named))
    if first in named:
        pair, rivals = first, [i for other in named for i in other]
    else:
        pair, rivals = next(iter(named)), [i for i in columns.ids if not columns.is_key(i)]
        roles = columns.roles(pair)
        is_strong = roles in words.END_PAIRS or (roles in words.TWINS and columns.share(pair))
        if len(named) > 1 or not is_strong:
            return None
    # From Bank and To Bank only describe the accounts that stand beside them.
    fullest = max(map(columns.n_values, rivals), default=0)
    return pair if 1.5 * max(map(columns.n_values, pair)) >= fullest else None


def _first_are_alike(columns: Columns) -> bool:
    first, second = columns.first
    share, fewest = columns.share(columns.first), min(map(columns.n_values, columns.first))
    if not {first, second} <= {*columns.ids}:  # as ids, fractions must prove themselves
        return share >= 0.2 and len(columns.ids) < 2
    has_key = columns.is_key(first) != columns.is_key(second)
    is_numeric = columns.numbers(first) is not None
    # Small numbers overlap by chance, so they must do so widely.
    if share <= (0.1 if is_numeric and fewest < 100 else 0):
        return _first_stand_apart(columns, has_key and columns.is_key(first))
    bar = share * (0.25 if has_key else 1.25 if share * fewest >= 20 else 1)

    def is_better(pair: Pair) -> bool:
        if is_numeric and columns.numbers(pair[0]) is None:
            return columns.share(pair) > 0  # texts don't overlap by chance
        loops = 0 if columns.loops(pair) else columns.loops(columns.first)  # and chance makes loops
        return columns.share(pair) > bar * 0.8**loops

    # Two columns of ratings overlap fully, but have too few values to be the ends.
    enough = fewest / 2 if share > 0.1 else min(fewest / 2, 10)
    rivals = [i for i in columns.ids if columns.n_values(i) >= enough]
    return not any(is_better(pair) for pair in combinations(rivals, 2) if pair != columns.first)


def _first_stand_apart(columns: Columns, has_key: bool) -> bool:
    """With no value in common, they must be the only columns of ids, or of their look."""
    rest = columns.ids[2:]
    if not rest:
        return not has_key or all(columns.shape(i)[:1] in "0-" for i in columns.free[2:])
    shapes = list(map(columns.shape, columns.ids))
    is_varied = 4 * columns.n_values(columns.first[1]) >= columns.n_values(columns.first[0])
    is_series = shapes[0] == shapes[1] and len({*shapes}) == len(shapes) - 1
    return is_series and is_varied and not has_key


def _loses_most(columns: Columns) -> bool:
    """Judge the outcome: a reading that keeps little of the table was the wrong one."""
    if columns.options.format is not None:
        return False
    n_rows = len(columns.sample)
    one, other = np.sort(columns.codes[list(columns.first)].astype(np.int64), axis=0)
    n_edges = len(set((one << 32 | other)[one != other].tolist()))
    n_loops = columns.loops(columns.first)
    if (len(columns.table.names) > 6 or n_loops > 1 + n_rows / 7) and could_be_matrix(
        columns.table
    ):
        return True
    return columns.could_be_lists() or 2 * n_loops > n_rows or 200 * n_edges < n_rows


def _refuse_cut_ids(columns: Columns) -> None:
    """Among rows of two words, `Oslo New York` has a blank in an id, or else a label."""
    if columns.n_widths > 1 and columns.table.delimiter == BLANKS:
        is_word = matches(columns.cells[2], r"^\pL")
        if is_word.any() and blank(columns.cells[2]).any():
            raise columns.sample.error(
                int(is_word.argmax()),
                'the row has more than two ids. Put "quotes" around ids that hold spaces, '
                "or give --edge-label 3, or --format adjlist.",
            )
