"""Pricing a batch of images whose resources the matcher knows nothing of."""

import numpy as np

from gminer.compiled import kernel
from gminer.lp.columns import Columns


@kernel
def raise_prices(columns: Columns, prices: np.ndarray, limit: float, take: bool) -> np.ndarray:
    """Return the columns that cost less than `limit` at their turn, and make each cost that much.

    To `take` a column is to give all its resources the price 1. Empty columns are passed over.
    """
    cheap = np.empty(len(columns.start) - 1, np.int64)
    n_cheap = 0
    for column in range(len(cheap)):
        begin, end = columns.start[column], columns.start[column + 1]
        shortfall = limit
        for at in range(begin, end):
            shortfall -= prices[np.uint32(columns.entries[np.uint64(at)])]
        if shortfall > 0 and begin < end:
            rise = 1.0 if take else (shortfall + 1e-14) / (end - begin)
            for at in range(begin, end):
                prices[columns.entries[at]] += rise
            cheap[n_cheap] = column
            n_cheap += 1
    return cheap[:n_cheap]
