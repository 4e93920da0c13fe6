"""Primal-dual steps for the packing LP with a penalty on Σw².

These are Chambolle and Pock's steps, reflected and drawn back to their start as Halpern's are.
All weights move at once, and then all prices, so no edge gains by its place in the order.
"""

import numpy as np

from gminer.compiled import kernel, unsigned
from gminer.lp.columns import Columns


@kernel
def approach(
    edges: Columns,
    weights: np.ndarray,
    prices: np.ndarray,
    strides: np.ndarray,
    shrinks: np.ndarray,
    price_strides: np.ndarray,
    rounds: int,
) -> None:
    """Move `weights` and `prices` towards the saddle point, in place.

    A weight moves by its stride times 1 − cost, and the penalty then shrinks it by a factor.
    A price moves by its stride times load − 1.
    """
    first_weights, first_prices = weights.copy(), prices.copy()
    loads = np.zeros(len(prices))
    for done in range(rounds):
        is_last, pull = done == rounds - 1, 1 / (done + 2)
        for edge in range(len(weights)):
            begin, end = unsigned(edges.start[edge]), unsigned(edges.start[edge + 1])
            gain = 1.0
            for at in range(begin, end):
                gain -= prices[np.uint32(edges.entries[at])]
            moved = max(weights[edge] + strides[edge] * gain, 0.0) * shrinks[edge]
            beyond = 2 * moved - weights[edge]
            for at in range(begin, end):
                loads[np.uint32(edges.entries[at])] += beyond
            weights[edge] = moved if is_last else beyond + pull * (first_weights[edge] - beyond)
        for each in range(len(prices)):
            moved = max(prices[each] + price_strides[each] * (loads[each] - 1), 0.0)
            beyond = 2 * moved - prices[each]
            prices[each] = moved if is_last else beyond + pull * (first_prices[each] - beyond)
            loads[each] = 0.0
