"""Coordinate ascent on the augmented Lagrangian of MinVar's program."""

import numpy as np

from gminer.compiled import kernel


@kernel
def sweep(
    tuples: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    pressure: np.ndarray,
    penalty: float,
    squares: np.ndarray,
) -> None:
    """Step once on each row in `order`, updating `weights`, `pressure` and `squares` in place.

    `pressure` is price + penalty · load for each object, and `squares` its squared length within
    each part. The price that a row feels is what sticks out of the ball of radius `penalty`.
    """
    n_parts = tuples.shape[1]
    for row in order:
        cost = 0.0
        for part in range(n_parts):
            if squares[part] > penalty * penalty:
                cost += pressure[tuples[row, part]] * (1 - penalty / np.sqrt(squares[part]))
        push = max((1 - cost) / n_parts, -penalty * weights[row])
        weights[row] = max(weights[row] + push / penalty, 0.0)
        for part in range(n_parts):
            squares[part] += push * (2 * pressure[tuples[row, part]] + push)
            pressure[tuples[row, part]] += push
