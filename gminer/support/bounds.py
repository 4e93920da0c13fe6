"""What a measure is asked to prove, and what it has proved so far."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

SLACK = 1e-6  # a support this far below the threshold still reaches it
EXACT = 1e-6  # bounds this close, relatively, are exact
NEAR = 0.01  # how close `auto` brings the bounds of a pattern with more than τ images


class Packing(NamedTuple):
    """The proof of a lower bound: weights that put at most 1 on each vertex."""

    images: np.ndarray  # (images, k) vertex ranks
    weights: np.ndarray


class Bounds(NamedTuple):
    """`lower` ≤ the support ≤ `upper`."""

    lower: float
    upper: float
    images: int | None = None  # how many the matcher lists, if that is known
    packing: Packing | None = None
    cover: Callable[[], np.ndarray] | None = None  # prices by rank that put 1 on each image

    def within(self, gap: float) -> bool:
        return self.upper - self.lower <= gap * self.lower

    def stated(self) -> tuple[float, float | None, bool]:
        """A row's `support`, `upper` and `exact`, without the last digits' rounding noise."""
        lower, upper = (float(f"{bound:.13g}") for bound in (self.lower, self.upper))
        return lower, max(lower, upper) if upper < np.inf else None, self.within(EXACT)


class Goal(NamedTuple):
    threshold: float
    precision: str

    @property
    def needed(self) -> float:
        """The support that makes a pattern frequent. One image gives 1, in every measure."""
        return max(self.threshold, 1) - SLACK

    def frequent(self, bounds: Bounds) -> bool:
        return bounds.lower >= self.needed

    def decided(self, bounds: Bounds) -> bool:
        return not bounds.lower < self.needed <= bounds.upper
