"""What the summary suggests: labels that lie unused, and signs that another graph was meant."""

import shlex

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.graph.model import Graph
from gminer.tables import Table
from gminer.tables.arrays import blank, matches, whole_numbers
from gminer.tables.dates import are_dates
from gminer.tables.numbers import are_numbers
from gminer.tables.spelling import is_missing
from gminer.text import counted, listed

NEARLY_UNIQUE = 0.9  # labels for each vertex or edge
MIN_TO_JUDGE = 20  # a toy graph may well have a label for each vertex
MOST_NUMBERS = 100  # different ones, in a column that still passes for labels
SAMPLE_ROWS = 1000
_CATEGORY, _CODE, _AMOUNT, _OTHER = range(4)  # what a column holds, the best for labels first


def label_choices(table: Table, columns: list[int]) -> dict[int, int]:
    """Return the columns with what each holds, the likeliest labels first."""
    sample = table.sample(SAMPLE_ROWS)
    judged = {*columns[:30], *columns[-10:]}  # a table of features has its class at one end

    def kind(column: int) -> int:
        if column not in judged:
            return _OTHER
        values = sample.column(column).unique()
        if blank(values).all():
            return _OTHER
        if (are_numbers(values) | are_dates(values)).all():
            is_whole = not matches(values, r"[.,]\d*[1-9]").any()
            return _CODE if len(values) <= (MOST_NUMBERS if is_whole else MIN_TO_JUDGE) else _AMOUNT
        return _OTHER if len(values) > max(MIN_TO_JUDGE, len(sample) / 2) else _CATEGORY

    return dict(sorted(((column, kind(column)) for column in columns), key=lambda pair: pair[1]))


def offer(table: Table, unused: list[int], owner: str) -> list[str]:
    """Name the unused columns of the vertices or edges, and the options for labels of them."""
    if not unused:
        return []
    kinds = label_choices(table, unused)
    titles = [table.title(i) for i in kinds]
    amounts = [table.title(i) for i, kind in kinds.items() if kind == _AMOUNT]
    cures = [f"--bin {shlex.quote(amount + ':q4')}" for amount in amounts[:1]]
    if len(amounts) < len(titles):
        is_alone = len(titles) - len(amounts) == 1
        title = next(title for title in titles if title not in amounts)
        cures.insert(0, f"--{owner}-label {shlex.quote(title) if is_alone else 'COLUMN'}")
    return [
        f"Unused {owner} column{'s' * (len(titles) > 1)}: {listed(titles, most=12)}. "
        f"For labels, give {' or '.join(cures)}."
    ]


def on_labels(graph: Graph) -> list[str]:
    sizes = [
        ("vertex", "vertices", graph.vertex_labels, graph.n_vertices, "--names shows text"),
        ("edge", "edges", graph.edge_labels, graph.n_edges, "--where filters"),
    ]
    return [
        f"Warning: nearly every {one} label is unique ({len(labels):,} for {total:,} {many}), so "
        f"few patterns can be frequent. Give another --{one}-label, or none; {cure}, "
        "and --bin makes ranges of numbers."
        for one, many, labels, total, cure in sizes
        if total >= MIN_TO_JUDGE and len(labels) >= NEARLY_UNIQUE * total
    ]


def on_fillers(graph: Graph) -> list[str]:
    """NA may be an id, but where it only stands for none it joins rows that are unrelated."""
    return [
        f"Warning: {graph.ids[vertex].as_py()!r} was read as a vertex, with {degree:,} edges. "
        f"If it means that there is none, leave its rows out with --where."
        for vertex in np.flatnonzero(is_missing(graph.ids)).tolist()
        if (degree := np.count_nonzero((graph.sources == vertex) | (graph.targets == vertex))) > 1
    ]


def on_direction(graph: Graph, options: GraphOptions) -> list[str]:
    """Where every edge is listed both ways, that is just how the file writes it."""
    if options.directed is None and graph.timed and graph.opposed:
        return ["Events run both ways, but have no direction. If it matters, give --directed."]
    if options.directed is not None or not 0 < graph.opposed < graph.n_edges:
        return []
    return [
        f"Rows in opposite directions were merged for {counted(graph.opposed, 'edge')}. "
        "If direction matters, give --directed."
    ]


def on_sides(graph: Graph, sources: np.ndarray, targets: np.ndarray) -> list[str]:
    """Two populations that are both numbered from 1 meet in loops by chance, or differ in size."""
    is_mutual = graph.opposed == graph.n_edges >= MIN_TO_JUDGE
    if not len(sources) or is_mutual or whole_numbers(graph.ids) is None:
        return []
    counts = [np.bincount(ends, minlength=graph.n_vertices) for ends in (sources, targets)]
    by_chance = float(counts[0] @ counts[1]) / len(sources)
    smaller = min(map(np.count_nonzero, counts))
    is_nested = all(np.count_nonzero(each[:smaller]) >= 0.9 * smaller for each in counts)
    has_loops = 0 < graph.self_loops <= 3 * by_chance + 1 and max(sources.min(), targets.min()) < 2
    if not (has_loops or (is_nested and MIN_TO_JUDGE <= smaller < 0.8 * graph.n_vertices)):
        return []
    return [
        "Equal ids in the two columns were taken for one vertex. "
        "If they number different things, such as users and items, give --bipartite."
    ]
