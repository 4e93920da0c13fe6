"""A table is read only on evidence of its ends. Without any, the user is asked.

Every pair of columns is ranked by what speaks for it. The best is read if the header names it, or
if it is the first two and clearly ahead. Otherwise the same ranking gives the suggestions.
"""

import math
from itertools import combinations

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph import vocabulary as words
from gminer.graph.ends.columns import Columns, Pair
from gminer.graph.formats.matrix import NO_EDGE, could_be_matrix, is_plainly_matrix, is_sparse
from gminer.tables import Table
from gminer.tables.arrays import blank, matches, texts, whole_numbers
from gminer.tables.fields import BLANKS
from gminer.tables.header import name_words

# What may speak for a pair, from the least to the most.
_NOTHING, _BOTH_IDS, _SAME_VALUES, _TWO_KINDS, _NAMES = range(5)
_NEAR = 0.7  # a pair with this share of the best one's merit is its rival


def find_ends(table: Table, options: GraphOptions) -> Pair:
    source = None if options.source is None else table.find(options.source, "--source")
    target = None if options.target is None else table.find(options.target, "--target")
    if source is not None and source == target:
        raise InputError("--source and --target name the same column. Give two columns.")
    if source is not None and target is not None:
        return source, target
    columns, given = Columns(table, options), target if source is None else source
    if options.format is None:
        _refuse_other_forms(columns)
    ends = _evident(columns, given)
    if ends is None or _mixes_two_kinds(columns, ends):
        raise table.ask("it is unclear which columns are the edges' ends", _cures(columns, given))
    if options.format is None and options.where is None and columns.free[2:]:
        _refuse_absent_ties(columns, ends)
    return (ends[1], ends[0]) if source == ends[1] or target == ends[0] else ends


def _refuse_other_forms(columns: Columns) -> None:
    table, has_header = columns.table, any(columns.table.names)
    if columns.free[2:] and table.delimiter == BLANKS and blank(columns.cells[2]).any():
        # Among rows of two words, `Oslo New York` has a blank in an id, or else a label.
        columns.sample.refuse(
            2,
            matches(columns.cells[2], r"^\pL") & (not has_header),
            'is a third id. Put "quotes" around ids that hold spaces, '
            "or give --edge-label 3, or --format adjlist.",
        )
    if is_plainly_matrix(table):
        form, cure = "an adjacency matrix", ["matrix"]
    elif _could_be_lists(columns):
        form, cure = "lists of neighbours", ["metis" if is_metis(table) else "adjlist"]
        cure += ["--header"] * has_header
    else:
        return
    cures = [["--format", *cure], _flags(columns, columns.first)][: 1 if has_header else 2]
    raise table.ask(f"this looks like {form}, not a list of edges", cures)


def _evident(columns: Columns, given: int | None) -> Pair | None:
    first = columns.first
    if len(columns.free) == 2 and (columns.are_settled or columns.named or columns.ids[1:]):
        return next(iter(columns.named), first) if given in (None, *first) else None
    plain = [pair for pair in columns.named if columns.is_plain(pair) and given in (None, *pair)]
    if plain:
        return plain[0] if plain[0] == first or first not in columns.named else None
    ranking = _ranking(columns, given)
    if len(ranking) != 1:
        return None
    ((best, (evidence, _)),) = ranking.items()
    leads = best == (first if given in (None, *first) else (first[0], given))
    if evidence >= _TWO_KINDS:
        roles = columns.roles(best)
        is_strong = roles in words.END_PAIRS or (roles in words.TWINS and columns.common(best))
        # From Bank and To Bank only describe the accounts that stand beside them.
        others = [columns.n_values[i] for i in columns.ids if not columns.is_key(i)]
        is_full = 1.5 * max(columns.n_values[i] for i in best) >= max(others, default=0)
        return best if leads or (is_strong and is_full and len(columns.named) == 1) else None
    if not leads or (columns.options.format is None and _loses_most(columns, best)):
        return None
    has_key = columns.is_key(best[0]) != columns.is_key(best[1])
    if evidence == _SAME_VALUES:
        is_row_id = has_key and columns.is_key(best[0]) and any(columns.table.names)
        return None if is_row_id and columns.ids[2:] else best
    # With no values in common, they must be the only columns of ids, or of their look.
    alike = [i for i in columns.ids if columns.shape(i) == columns.shape(best[0])]
    return best if [*best] in (alike, columns.ids) and not has_key else None


def _ranking(columns: Columns, given: int | None) -> dict[Pair, tuple[int, float]]:
    """Return the best pair and its rivals, with the evidence and the merit of each."""
    pairs = list(combinations(columns.ids if columns.ids[1:] else columns.first, 2))
    times = {i for pair in filter(columns.is_period, pairs) for i in pair}
    pairs = [*columns.named, *(pair for pair in pairs if len(times & {*pair}) != 1)]
    merits = {pair: _merit(columns, pair) for pair in pairs if given in (None, *pair)}
    evidence, most = max(merits.values(), default=(_NOTHING, 0))
    ranked = sorted(merits.items(), key=lambda item: item[1], reverse=True)
    return {pair: found for pair, found in ranked if evidence and found >= (evidence, _NEAR * most)}


def _merit(columns: Columns, pair: Pair) -> tuple[int, float]:
    fewest, most = sorted(columns.n_values[i] for i in pair)
    is_first = pair == columns.first
    if pair in columns.named:
        return _NAMES, fewest * (2 if is_first else 1)
    kept, common = len(columns.arcs(pair)) / len(columns.sample), columns.common(pair)
    keys = list(map(columns.is_key, pair))
    if kept < 0.5 or (columns.codes[list(pair)] < 0).mean() > 0.1:
        return _NOTHING, 0
    if columns.is_two_mode(pair):
        return _TWO_KINDS, fewest
    # Small numbers overlap by chance, so they must do so widely. Rows' numbers take them all in.
    is_numeric = columns.is_numeric(pair[0])
    if common > min(50, most * (0.1 if is_numeric else 0.002)):
        weight = 1 / 4 if sum(keys) == 1 else 1 / _NEAR if is_first else 1  # the first wins ties
        return _SAME_VALUES, common / (fewest + most - common) * fewest * kept * weight
    n_edges = columns.n_edges(pair)
    is_alike = columns.shape(pair[0]) == columns.shape(pair[1])
    is_row_id = keys[0] and "0" in columns.shape(pair[0]) and not (keys[1] and is_alike)
    is_synonym = n_edges == fewest < len(columns.sample)  # as an id and a name are
    if not {*pair} <= {*columns.ids} or (columns.ids[2:] and (is_row_id or is_synonym)):
        return _NOTHING, 0
    lateness = sum(map(columns.ids.index, pair))
    return _BOTH_IDS, n_edges * math.log1p(fewest) * (
        1 + (is_alike and not is_numeric)
    ) * 0.8**lateness


def _mixes_two_kinds(columns: Columns, pair: Pair) -> bool:
    """Whether numbers for users and for movies, say, would be taken for each other."""
    is_open = not columns.options.bipartite and columns.is_two_mode(pair)
    return is_open and columns.is_numeric(pair[0]) and columns.common(pair) > 0


def _loses_most(columns: Columns, pair: Pair) -> bool:
    """Judge the outcome: a reading that keeps little of the table was the wrong one."""
    n_rows = len(columns.sample)
    leaves_cells = len(columns.table.names) > 6 or len(columns.arcs(pair)) < n_rows * 6 / 7 - 1
    return (leaves_cells and could_be_matrix(columns.table)) or 100 * columns.n_edges(pair) < n_rows


def _refuse_absent_ties(columns: Columns, ends: Pair) -> None:
    """A table with a row for every pair is a matrix in long form, where a zero is no edge."""
    table, (one, other) = columns.table, (columns.n_values[i] for i in ends)
    is_complete = len(table) in (one * other, one * other - one, one * (other + 1) // 2)
    if len(table) < 10 or not is_complete or columns.n_edges(ends) < len(columns.arcs(ends)):
        return
    is_arc = columns.codes[ends[0]] != columns.codes[ends[1]]
    for column in sorted({*columns.free} - {*ends}):
        absent = matches(columns.cells[column], NO_EDGE) & is_arc & (columns.codes[column] >= 0)
        if absent.any():
            test = f"{table.title(column)}!={columns.cells[column][int(absent.argmax())]}"
            cures = [[*_flags(columns, ends), "--where", test], _flags(columns, ends)]
            raise table.ask("every pair has a row, even those that seem to have no edge", cures)


def _cures(columns: Columns, given: int | None) -> list[list[str]]:
    """Return the options of the one or two likeliest readings."""
    table, first = columns.table, columns.first
    if _mixes_two_kinds(columns, first):
        return [["--bipartite"], _flags(columns, first)]
    pairs = list(_ranking(columns, given))
    if first not in pairs and given is None and _merit(columns, first)[0] >= _SAME_VALUES:
        pairs.insert(1, first)
    cures = [_flags(columns, p) + ["--bipartite"] * _mixes_two_kinds(columns, p) for p in pairs]
    if len(columns.free) == 3 and pairs[:1] == [(0, 2)] and matches(columns.cells[1], r"\pL").all():
        cures = [["--format", "triples"], [*cures[0], "--edge-label", table.title(1)]]
    if could_be_matrix(table) and (len(table.names) > 6 or columns.shape(0)[:1] not in "-0"):
        is_likelier = not columns.named and (is_sparse(table) or len(table) <= 2 * len(table.names))
        cures.insert(0 if is_likelier else 1, ["--format", "matrix"])
    return cures[:2]


def _flags(columns: Columns, pair: Pair) -> list[str]:
    source, target = map(columns.table.title, pair)
    header = {word for name in columns.table.names for word in name_words(name)}
    is_flow = columns.roles(pair) in words.ARC_PAIRS or header & words.MONEY_WORDS
    direction = ["--directed"] * bool(is_flow and columns.options.directed is None)
    return ["--source", source, "--target", target, *direction]


def _could_be_lists(columns: Columns) -> bool:
    """Whether the rows could be lists of neighbours, which have many lengths."""
    if len(columns.free) == 2:
        return False
    is_filled = columns.codes >= 0
    n_lengths = int(np.count_nonzero(np.bincount(is_filled.sum(axis=0))))
    if n_lengths == 1 or 2 not in columns.ids or (is_filled[1:] > is_filled[:-1]).any():
        return False
    is_one_each = columns.n_values[0] == len(columns.sample)
    is_like_ids = all(columns.common((0, i)) for i in columns.ids[1:3])
    if any(columns.table.names):
        return is_one_each and is_like_ids and not columns.named
    is_like_ids |= columns.shape(2) == columns.shape(1)
    return is_metis(columns.table) or (is_like_ids and (is_one_each or n_lengths > 2))


def is_metis(table: Table) -> bool:
    """Whether the first row counts the lines below it, and half of the numbers on them."""
    counts = whole_numbers(texts(table.row(0, 2)))
    if counts is None or table.widths is None or table.widths[1:].max(initial=0) < 3:
        return False
    return bool(counts[0] >= len(table) - 1 and 2 * counts[1] == table.widths[1:].sum())
