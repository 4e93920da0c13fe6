"""Which vertices can take each role of a pattern: what MNI counts, and what children inherit."""

import numpy as np

from gminer import costs
from gminer.matching.kernels.reorder import reorder
from gminer.matching.kernels.witness import SweepRule, Tally, sweep
from gminer.matching.matcher import Matcher
from gminer.matching.sets import as_flags, as_sets
from gminer.matching.timeline import renumbered
from gminer.work import UNLIMITED

FIRST_PATIENCE = 200
GROWTH, GROWTH_IF_SHUFFLED = 4, 1.4
SAMPLE = 256
WORTH_NARROWING = 0.1  # the share of a sample that has to fail
STEPS_TO_NARROW_A_VERTEX = 2000


class Roles:
    """Proves vertices in or out of a matcher's domains, which shrink in place."""

    def __init__(self, matcher: Matcher, known: Tally | None = None) -> None:
        self.matcher = matcher
        seen = np.zeros(matcher.domains.shape, np.int64)
        self.tally = known or Tally(
            matcher.orbit, seen, np.zeros(len(seen), np.int64), matcher.sizes
        )
        self._patience, self._sweeps, self._last_steps = float(FIRST_PATIENCE), 0, 0

    @property
    def fewest_proved(self) -> int:
        return min(self.tally.n_seen[self.tally.orbit].tolist())

    @property
    def fewest_possible(self) -> int:
        return min(self.tally.sizes.tolist())

    def seek(self, needed: int, enough: int) -> None:
        """Sweep once more for the least domain's size, with more patience than the last time.

        A search that strays into a dead end may take for ever where most others take no time. So
        once sweeps cost more than a new order of the vertices does, each gets one.
        """
        matcher, began = self.matcher, self.matcher.meter.steps
        arcs, k = len(matcher.adjacency.neighbours), len(matcher.sizes)
        of_shuffling = costs.reorder(matcher.index.n_vertices, arcs, 4 * k)
        rule = SweepRule(needed, enough, True, int(self._patience), 1, matcher.meter.left)
        if self._sweeps < 2 or self._last_steps < of_shuffling:
            self.sweep(rule)
            self._patience *= GROWTH
        else:
            matcher.meter.charge(of_shuffling + self._sweep_shuffled(rule))
            self._patience *= GROWTH_IF_SHUFFLED
        self._sweeps, self._last_steps = self._sweeps + 1, matcher.meter.steps - began

    def sweep(self, rule: SweepRule) -> None:
        matcher = self.matcher
        looks = sweep(matcher.space(matcher.domains), matcher.links, self.tally, rule)
        matcher.meter.charge(costs.sweep(looks, len(matcher.adjacency.neighbours)))

    def _sweep_shuffled(self, rule: SweepRule) -> int:
        matcher, both = self.matcher, (self.matcher.domains, self.tally.seen)
        flags = [as_flags(sets) for sets in both]
        anywhere = np.flatnonzero(flags[0].any(axis=0))
        order = np.random.default_rng(self._sweeps).permutation(anywhere)
        every = np.ones(len(both[0]), bool)
        copies = matcher.index.most_labels_at_once(matcher.pattern)
        adjacency, domains, links = reorder(
            matcher.adjacency, both[0], matcher.links, order, every, copies
        )
        space = matcher.space(domains)._replace(
            adjacency=adjacency,
            induced=matcher.induced._replace(rank=order),
            timing=renumbered(matcher.timing, order),
        )
        seen = as_sets(flags[1][:, order])
        looks = sweep(space, links, self.tally._replace(seen=seen), rule)
        for sets, old, new in zip(both, flags, (domains, seen), strict=True):
            old[:, order] = as_flags(new)[:, : len(order)]
            sets[:] = as_sets(old[:, : matcher.index.n_vertices])
        return costs.sweep(looks, len(adjacency.neighbours))


def narrow(matcher: Matcher) -> None:
    """Take out of the domains the vertices that a short search shows to be in no image."""
    roles = Roles(matcher)

    def sweep_every(stride: int) -> None:
        steps = matcher.meter.left
        roles.sweep(SweepRule(0, UNLIMITED, False, STEPS_TO_NARROW_A_VERTEX, stride, steps))

    before = int(matcher.sizes.sum())
    if before > 8 * SAMPLE * len(matcher.sizes):
        sweep_every(matcher.index.n_vertices // SAMPLE)
        if before - matcher.sizes.sum() < WORTH_NARROWING * SAMPLE * len(matcher.sizes):
            return
    sweep_every(1)
