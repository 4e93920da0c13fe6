"""Random rearrangements of links, which the given arrangement is exchangeable with.

The chain walks once from the given links to a centre, and each draw walks on from there (Besag and
Clifford's parallel method). As the chain is reversible, the given links are then just one more
walk from the centre, so a p-value holds even where the chain mixes slowly.
"""

import math

import numpy as np

from gminer.mining.nulls.kernels.swaps import MAY_CYCLE, ONE_WAY, SYMMETRIC, Rules, walk

SWAPS_PER_LINK = 8  # each moves two links, so about one link in e¹⁶ is never moved
MOST_STEPS_PER_LINK = 100  # where nearly every swap is refused
FEWEST_STEPS = 200
TRIAL, TO_THE_CENTRE, DRAW = range(3)  # streams of random numbers


class Chain:
    """`ends` is (links, 2). `kinds` numbers the links that may swap ends among themselves."""

    def __init__(
        self,
        ends: np.ndarray,
        kinds: np.ndarray,
        symmetric: np.ndarray | bool,
        layers: np.ndarray | int,
        ordered: bool,
        seed: int,
    ) -> None:
        self.seed = seed
        order = np.lexsort((ends[:, 0], kinds))
        self._place = np.argsort(order)
        self._centre = ends[order].astype(np.int32)
        _, starts, kinds = np.unique(kinds[order], return_index=True, return_inverse=True)
        n_ends = int(ends.max(initial=0)) + 1
        tails, heads = (kinds * n_ends + end for end in self._centre.T)
        shapes = np.full(len(starts), ONE_WAY)
        shapes[kinds[np.isin(heads, tails)]] = MAY_CYCLE
        shapes[np.broadcast_to(symmetric, len(ends))[order[starts]]] = SYMMETRIC
        self._rules = Rules(
            kinds.astype(np.int32),
            np.append(starts, len(ends)),
            shapes,
            np.broadcast_to(layers, len(ends))[order[starts]].astype(np.int64),
            ordered,
            n_ends,
        )
        self.steps = self._steps_to_mix() if len(ends) else 0
        walk(self._centre, self._rules, self.steps, self._stream(TO_THE_CENTRE))

    def draw(self, number: int) -> np.ndarray:
        """Return new ends for the links, in their given order."""
        ends = self._centre.copy()
        walk(ends, self._rules, self.steps, self._stream(DRAW, number))
        return ends[self._place]

    def _steps_to_mix(self) -> int:
        """Dense graphs and hubs refuse many swaps, and so need more steps."""
        tried = max(len(self._centre), FEWEST_STEPS)
        refused = walk(self._centre.copy(), self._rules, tried, self._stream(TRIAL))
        share = max(1 - refused / tried, SWAPS_PER_LINK / MOST_STEPS_PER_LINK)
        return max(math.ceil(len(self._centre) * SWAPS_PER_LINK / share), FEWEST_STEPS)

    def _stream(self, *name: int) -> int:
        sequence = np.random.SeedSequence(self.seed, spawn_key=name)
        return int(sequence.generate_state(1, np.uint64)[0]) >> 1


def classes(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of some columns, in their sorted order."""
    order = np.lexsort(columns[::-1])
    differs = np.zeros(len(order), bool)
    for column in columns:
        differs[1:] |= column[order[1:]] != column[order[:-1]]
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(differs)
    return numbers
