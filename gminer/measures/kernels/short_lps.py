"""The LPs of many short lists in one call, each until it meets its target."""

import numpy as np

from gminer.compiled import kernel, signed, unsigned
from gminer.lp.columns import Columns
from gminer.lp.kernels.ascent import MODEST, Point, Target, converge_compact, is_enough
from gminer.matching.kernels.extension import Packed, rank_at

LOOKS_OF_A_LIST = 2_000_000  # a harder LP is a task, which is saved and may run on a cluster


@kernel
def solve(
    images: Packed,
    start: np.ndarray,
    gaps: np.ndarray,
    threshold: float,
    number: np.ndarray,
    bounds: np.ndarray,
) -> int:
    """Tighten the (2, lists) `bounds` that fall short. `number` is zeros. Return the looks."""
    k, looks = images.low.shape[1], 0
    for at in range(len(start) - 1):
        n = start[at + 1] - start[at]
        is_met = is_enough(bounds[0, at], bounds[1, at], gaps[at], threshold)
        if not is_met and 20 * n * k < LOOKS_OF_A_LIST:
            target = Target(gaps[at], threshold, gaps[at] < np.inf and n * k <= MODEST)
            first, entries = np.zeros(n + 1, np.int64), np.empty(n * k, np.int32)
            vertices, m = np.empty(n * k, np.int32), 0
            for row in range(n):
                first[row + 1] = k * (row + 1)
                for role in range(k):
                    vertex = unsigned(rank_at(images, start[at] + row, role))
                    if not number[vertex]:
                        vertices[m], number[vertex], m = vertex, m + 1, m + 1
                    entries[k * row + role] = number[vertex] - 1
            for used in range(m):
                number[unsigned(vertices[used])] = 0
            point, best = Point(np.zeros(n), np.zeros(m)), Point(np.zeros(n), np.zeros(m))
            known, lp = (bounds[0, at], bounds[1, at]), Columns(first, entries, m, k)
            bounds[0, at], bounds[1, at], _, more = converge_compact(
                lp, point, best, known, target, signed(0), signed(LOOKS_OF_A_LIST)
            )
            looks += more
    return looks
