"""The tables that `features` and `compare` print."""

import math
from heapq import nlargest
from operator import itemgetter
from typing import Any

import numpy as np

from gminer.report.digits import figure, support_text
from gminer.report.terminal import aligned, measure_name
from gminer.results import Row
from gminer.tables.sparse import CountTable

LEADERS = 3
MOST_CLASSES = 4  # that get a column each


def leader_table(table: CountTable, patterns: list[str], members: str) -> list[str]:
    """For the first columns, whose `patterns` these are, who has the most images."""
    holders = [0] * len(patterns)
    leaders: list[list[tuple[int, int]]] = [[] for _ in patterns]
    for rows, block in table.blocks():
        for at, counts in enumerate(block[:, : len(patterns)].toarray().T):
            counts = table.large[at][rows] if at in table.large else counts
            holders[at] += int(np.count_nonzero(counts))
            best = np.argsort(-counts, kind="stable")[:LEADERS]
            leaders[at] += [(rows.start + row, counts[row]) for row in best if counts[row]]
    lines = [[members, "column", "most images", "pattern"]]
    for at, pattern in enumerate(patterns):
        best_of_all = nlargest(LEADERS, leaders[at], key=itemgetter(1))
        most = ", ".join(f"{table.ids[row].as_py()} ({count:,})" for row, count in best_of_all)
        lines.append([f"{holders[at]:,}", table.names[at], most, pattern])
    return aligned(lines, numbers=1)


def class_table(records: list[dict[str, Any]]) -> list[str]:
    """With many classes, a row shows only the share of the one in which it is commonest."""
    names = list(records[0]["classes"])
    has_room = len(names) <= MOST_CLASSES
    heads = [f"class {name}" for name in names] if has_room else ["share"]
    lines = [[*heads, "lift", "p", "q", "most in", "column", "pattern"]]
    for row in records:
        shown = names if has_room else [row["enriched"] or names[0]]
        shares = [f"{row['classes'][name]:,} ({100 * row['shares'][name]:.3g}%)" for name in shown]
        figures = map(figure, itemgetter("lift", "p_value", "q_value")(row))
        lines.append([*shares, *figures, row["enriched"] or "", row["column"], row["pattern"]])
    return aligned(lines, numbers=len(heads) + 3)


def difference_table(rows: list[tuple[Row, Row, float | None, str]]) -> list[str]:
    """Each has a pattern's row in either graph, their ratio, and the runs that found it."""
    measure = measure_name([rows[0][0]])
    lines = [[f"{measure} in a", f"{measure} in b", "ratio", "found in", "id", "pattern"]]
    for a, b, ratio, found_in in rows:
        ratio = math.inf if ratio is None and a.support else ratio
        lines.append([*map(support_text, (a, b)), figure(ratio), found_in, a.id, str(a.pattern)])
    return aligned(lines, numbers=3)
