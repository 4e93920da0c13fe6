"""Which sets lie inside others: the one test behind all the reductions."""

import numpy as np

from gminer.compiled import inner, kernel
from gminer.lp.columns import Columns


@kernel
def dominated(
    sets: Columns, holders: Columns, drop_larger: bool, most_holders: int
) -> tuple[np.ndarray, int]:
    """Flag the larger, or else the smaller, of two sets of which one contains the other.

    `holders` is the transpose of `sets`. Of equal sets one stays. A set of several members is
    passed over if each of them has over `most_holders`. The steps are returned too.
    """
    n_sets = len(sets.start) - 1
    sketch = np.zeros(n_sets, np.int64)  # a bit for each member, which rules out most pairs
    for small in range(n_sets):
        for at in range(sets.start[small], sets.start[small + 1]):
            sketch[small] |= 1 << (sets.entries[at] * 0x9E3779B1 >> 20 & 63)
    is_dropped = np.zeros(n_sets, np.bool_)
    marks = np.full(sets.n_resources, -1, np.int32)
    steps = len(sets.entries)
    for small in range(n_sets):
        size = sets.start[small + 1] - sets.start[small]
        if is_dropped[small] or not size:
            continue
        begin, end = 0, n_sets + 1
        for member in sets.entries[sets.start[small] : sets.start[small + 1]]:
            marks[member] = small
            if holders.start[member + 1] - holders.start[member] < end - begin:
                begin, end = holders.start[member], holders.start[member + 1]
        if size > 1 and end - begin > most_holders:
            continue
        for large in holders.entries[begin:end]:
            steps += 1
            if sketch[small] & ~sketch[large] or large == small or is_dropped[large]:
                continue
            steps += (sets.start[large + 1] - sets.start[large]) // 4
            if _marked(sets, large, marks, small) == size:
                is_dropped[large if drop_larger else small] = True
                if not drop_larger:
                    break
    return is_dropped, steps


@inner
def _marked(sets: Columns, column: int, marks: np.ndarray, mark: int) -> int:
    count = 0
    for at in range(sets.start[column], sets.start[column + 1]):
        count += marks[np.uint32(sets.entries[np.uint64(at)])] == mark
    return count
