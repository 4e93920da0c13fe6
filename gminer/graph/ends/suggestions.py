"""The likeliest readings of a table whose ends are unclear. They are shown, and never taken."""

from itertools import combinations

from gminer.graph import vocabulary as words
from gminer.graph.ends.columns import Columns, Pair, is_metis
from gminer.graph.formats.matrix import could_be_matrix, is_sparse
from gminer.tables.arrays import matches
from gminer.tables.header import name_words

_UNIX_TIME = r"^([89]\d{8}|1\d{9}|1\d{12})$"


def suggestions(columns: Columns, given: int | None) -> list[list[str]]:
    """Return the options of the one or two likeliest readings."""
    table = columns.table
    if columns.mixes_two_kinds(columns.first):
        return [["--bipartite"], flags(columns, columns.first)]
    if columns.could_be_lists():
        name = "metis" if is_metis(table) else "adjlist"
        return [["--format", name], flags(columns, columns.first)]
    pairs = _likeliest(columns, given)
    if columns.first not in pairs and given is None and columns.share(columns.first) > 0.2:
        pairs.insert(1, columns.first)
    cures = [flags(columns, p) + ["--bipartite"] * columns.mixes_two_kinds(p) for p in pairs]
    if len(columns.free) == 3 and pairs[:1] == [(0, 2)] and matches(columns.cells[1], r"\pL").all():
        cures = [["--format", "triples"], [*cures[0], "--edge-label", table.title(1)]]
    is_wide = len(table.names) > 6
    if could_be_matrix(table) and (is_wide or not matches(columns.cells[0], r"^[-.\d]").all()):
        is_likelier = is_sparse(table) or len(table) <= 2 * len(table.names)
        cures.insert(0 if is_likelier else 1, ["--format", "matrix"])
    return cures[:2]


def _likeliest(columns: Columns, given: int | None) -> list[Pair]:
    """Return the pairs of the best sort: named, or overlapping, or with the most values."""
    fullest = max((columns.n_values(i) for i in columns.ids if not columns.is_key(i)), default=1)

    def merit(pair: Pair) -> tuple[int, float]:
        fewest, most = sorted(map(columns.n_values, pair))
        if pair in columns.named:
            return 3, fewest
        if columns.is_two_mode(pair):
            return 2, 1
        share = columns.share(pair) * min(1, fewest / fullest)  # shared ratings count for little
        is_real = share > (0.002 if columns.numbers(pair[0]) is None else 0.05)
        if columns.is_key(pair[0]) != columns.is_key(pair[1]) and len(columns.ids) > 2:
            if is_real:
                return 2, share / 4
            return (0, 0) if columns.is_key(pair[0]) else (1, fewest * fewest)
        is_lone_key = columns.is_key(pair[0]) and len(columns.free) > 3
        return (2, share) if is_real else (0, 0) if is_lone_key else (1, fewest * most)

    ids = [i for i in columns.ids if i < 2 or not matches(columns.cells[i], _UNIX_TIME).all()]
    ids = ids if len(ids) > 1 else columns.ids
    pairs = [*columns.named, *(p for p in combinations(ids, 2) if p[::-1] not in columns.named)]
    merits = {
        pair: merit(pair)
        for pair in pairs
        if given in (None, *pair) and 2 * columns.loops(pair) <= len(columns.sample)
    }
    sort, best = max(merits.values(), default=(0, 0))
    good = [pair for pair, found in merits.items() if sort and found > (sort, best * 0.6)]
    return sorted(good, key=merits.__getitem__, reverse=True)


def flags(columns: Columns, pair: Pair) -> list[str]:
    source, target = map(columns.table.title, pair)
    flags = ["--source", source, "--target", target]
    header = {word for name in columns.table.names for word in name_words(name)}
    is_flow = columns.roles(pair) in words.ARC_PAIRS or header & words.MONEY_WORDS
    return flags + ["--directed"] * bool(is_flow and columns.options.directed is None)
