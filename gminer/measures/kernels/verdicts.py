"""The LPs of many short lists in one call, each until it is on one side of the threshold."""

import numpy as np

from gminer.compiled import kernel, signed, unsigned
from gminer.lp.columns import Columns
from gminer.lp.kernels.ascent import Point, Target, converge
from gminer.matching.kernels.extension import Packed, rank_at

LOOKS_OF_A_LIST = 2_000_000  # a harder LP is a task, which is saved and may run on a cluster


@kernel
def decide(
    images: Packed, start: np.ndarray, target: Target, number: np.ndarray, bounds: np.ndarray
) -> int:
    """Tighten the (2, lists) `bounds` that leave it open. `number` is zeros. Return the looks."""
    k, looks = images.low.shape[1], 0
    for at in range(len(start) - 1):
        n = start[at + 1] - start[at]
        if bounds[0, at] < target.threshold <= bounds[1, at] and 20 * n * k < LOOKS_OF_A_LIST:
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
            known, lp = (bounds[0, at], bounds[1, at]), Columns(first, entries, m)
            bounds[0, at], bounds[1, at], _, more = converge(
                lp, point, best, known, target, signed(0), signed(LOOKS_OF_A_LIST)
            )
            looks += more
    return looks
