"""Which vertices can take each role of a pattern: what MNI counts, and what children inherit."""

import numpy as np

from gminer import costs
from gminer.matching.kernels.witness import SweepRule, Tally, sweep
from gminer.matching.matcher import Matcher
from gminer.work import UNLIMITED

SAMPLE = 256
WORTH_NARROWING = 0.1  # the share of a sample that has to fail
STEPS_TO_NARROW_A_VERTEX = 2000


class Roles:
    """Proves vertices in or out of a matcher's domains, which shrink in place."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        seen = np.zeros(matcher.domains.shape, np.int64)
        self.tally = Tally(matcher.orbit, seen, np.zeros(len(seen), np.int64), matcher.sizes)

    @property
    def fewest_proved(self) -> int:
        return min(self.tally.n_seen[self.tally.orbit].tolist())

    @property
    def fewest_possible(self) -> int:
        return min(self.tally.sizes.tolist())

    def sweep(self, needed: int, enough: int, least: bool, patience: int, stride: int = 1) -> None:
        matcher = self.matcher
        rule = SweepRule(needed, enough, least, patience, stride, matcher.meter.left)
        looks = sweep(matcher.space(matcher.domains), matcher.links, self.tally, rule)
        matcher.meter.charge(costs.sweep(looks))


def narrow(matcher: Matcher) -> None:
    """Take out of the domains the vertices that a short search shows to be in no image."""
    roles = Roles(matcher)
    before = int(matcher.sizes.sum())
    if before > 8 * SAMPLE * len(matcher.sizes):
        stride = matcher.index.n_vertices // SAMPLE
        roles.sweep(0, UNLIMITED, False, STEPS_TO_NARROW_A_VERTEX, stride)
        if before - matcher.sizes.sum() < WORTH_NARROWING * SAMPLE * len(matcher.sizes):
            return
    roles.sweep(0, UNLIMITED, False, STEPS_TO_NARROW_A_VERTEX)
