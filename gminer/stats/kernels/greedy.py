"""Greedy choice of disjoint examples."""

import numpy as np

from gminer.compiled import kernel
from gminer.measures.columns import Columns


@kernel
def take_disjoint(columns: Columns, order: np.ndarray) -> np.ndarray:
    """Return the columns of `order` that share no resource with one taken before them."""
    used = np.zeros(columns.n_resources, np.bool_)
    taken = np.empty(len(order), np.int64)
    n_taken = 0
    for column in order:
        is_free = True
        for at in range(columns.start[column], columns.start[column + 1]):
            is_free &= not used[columns.entries[at]]
        if is_free:
            for at in range(columns.start[column], columns.start[column + 1]):
                used[columns.entries[at]] = True
            taken[n_taken] = column
            n_taken += 1
    return taken[:n_taken]
