"""What a measure is asked to prove, and what it has proved so far."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gminer.patterns.pattern import Label, Pattern

SLACK = 1e-6  # a support this far below the threshold still reaches it
MARGIN = 1e-9  # so that a support of just the threshold less the slack reaches it too
EXACT = 1e-6  # bounds this close, relatively, are exact
GAP_OF_ALL_IMAGES = 0.9 * EXACT  # to which the LP of a whole list is solved
NEAR = 0.01  # how close `auto` brings the bounds of a pattern with more than τ images
NOISE = 1e-11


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
    repeats: int | None = 0  # of the listed, those that have another's subgraph; None if not known
    over_tau: bool = False  # a listing passed τ. Without `images`, it may also have been cut short

    def __reduce__(self) -> tuple[type, tuple]:
        """The way to a cover holds a whole search, and stays in its process."""
        return Bounds, tuple(self._replace(cover=None))

    @property
    def subgraphs(self) -> int | None:
        """The listed images, each once, however many ways the labels of its vertices fit."""
        return None if self.images is None or self.repeats is None else self.images - self.repeats

    def within(self, gap: float) -> bool:
        return self.upper - self.lower <= gap * self.lower

    def stated(self) -> tuple[float, float | None, bool]:
        """A row's `support`, `upper` and `exact`. Rounding noise is taken off 7, or 4/3."""
        lower, upper = float(self.lower), float(max(self.lower, self.upper))
        if self.within(NOISE) and not lower == upper == int(lower):
            simple = float(round(lower))
            if abs(simple - lower) > NOISE * lower:
                simple = float(Fraction(lower).limit_denominator(1000))
            if abs(simple - lower) <= NOISE * lower:
                lower = upper = simple
        return lower, upper if upper < np.inf else None, bool(self.within(EXACT))


class Goal(NamedTuple):
    threshold: float  # 0 asks for the support of any pattern
    precision: str

    @property
    def needed(self) -> float:
        """The support that makes a pattern frequent. One image gives 1, in every measure."""
        return max(self.threshold, 1) - SLACK - MARGIN

    def verdict_only(self) -> "Goal":
        """The goal for a pattern that is not reported."""
        return self if self.precision == "capped" else self._replace(precision="decide")

    def frequent(self, bounds: Bounds) -> bool:
        return bounds.lower >= self.needed

    def decided(self, bounds: Bounds) -> bool:
        return not bounds.lower < self.needed <= bounds.upper

    def wants_value(self, bounds: Bounds) -> bool:
        """Whether a decided pattern's bounds are to be tightened, and its images counted."""
        return self.precision != "decide" and (self.frequent(bounds) or not self.threshold)


def labels_of(pattern: Pattern) -> tuple[Label, ...]:
    """The labels of a pattern's vertices and edges, which a notion of overlap may ask about."""
    return *pattern.labels, *(label for _, _, label in pattern.edges)
