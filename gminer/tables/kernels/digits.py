"""Sparse rows of counts as CSV. Arrow's writer is ten times slower where most cells are 0."""

import numpy as np

from gminer.compiled import kernel, unsigned

ZERO = ord("0")


@kernel
def spell_row(
    columns: np.ndarray, counts: np.ndarray, mark: int, width: int, out: np.ndarray
) -> int:
    """Fill `out` from its end with `width` cells, each after a `mark`, and return where they start.

    `columns` are the places of the `counts`, rising.
    """
    at, entry = len(out), len(columns) - 1
    for column in range(width - 1, -1, -1):
        count = 0
        if entry >= 0 and columns[unsigned(entry)] == column:
            count = counts[unsigned(entry)]
            entry -= 1
        while count > 9:
            at -= 1
            out[unsigned(at)] = ZERO + count % 10
            count //= 10
        at -= 2
        out[unsigned(at)], out[unsigned(at + 1)] = mark, ZERO + count
    return at
