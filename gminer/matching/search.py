"""A search that can be taken up again: a queue of roots for each of its plans."""

from collections.abc import Iterator

import numpy as np

from gminer import costs
from gminer.matching.kernels.adjacency import set_sizes
from gminer.matching.kernels.backtrack import Space
from gminer.matching.kernels.cycle import (
    EXHAUST,
    PUT_OFF,
    ROUND_END,
    TURN,
    WAITING,
    Roots,
    Rule,
    cycle,
    make_roots,
)
from gminer.matching.kernels.plan import END, Plan
from gminer.work import UNLIMITED, Meter

STEPS_OF_A_TURN = 2000  # at first
GROWTH_OF_A_TURN = 4  # a pause forgets its conflict sets, so there must be few of them
LARGEST_BATCH = 1 << 20  # a pass stops here if τ is higher, and the next one goes on


class Queue:
    """One plan's roots. Those that were put off come back, with more patience, after the rest."""

    def __init__(
        self, space: Space, plan: Plan, action: int, end: int = UNLIMITED, overshoot: float = 1.0
    ) -> None:
        """The roots are those below the rank `end`."""
        root, wedge_end = plan.role[0], plan.wedge[END]
        self.plan, self.action, self.patience = plan, action, STEPS_OF_A_TURN
        self.overshoot = overshoot
        self.roots = make_roots(space.domains, root, set_sizes(space.domains)[root], end)
        self.space, self.wedge_ends = space, space.domains[:0]
        if action == EXHAUST:  # hubs first, as they have the most images for their steps
            self.roots.cursors[:, 0] = self.roots.cursors[::-1, 0]
        if action == EXHAUST and wedge_end >= 0:
            self.wedge_ends = space.domains[wedge_end : wedge_end + 1]
            self.space = space._replace(domains=space.domains.copy())
            self.space.domains[wedge_end] = 0

    def run(self, images: np.ndarray, orbit: int, most: int, steps: int) -> tuple[int, int]:
        rule = Rule(self.action, orbit, self.patience, most, steps, self.overshoot)
        outcome = cycle(self.space, self.plan, self.roots, rule, self.wedge_ends, images)
        cursors, put_off, queue = self.roots
        if queue[PUT_OFF] and not queue[ROUND_END]:
            queue[ROUND_END], queue[PUT_OFF] = queue[PUT_OFF], 0
            self.roots = Roots(put_off, cursors, queue)
            self.patience = min(self.patience * GROWTH_OF_A_TURN, UNLIMITED)
        return outcome

    def unfinished(self) -> np.ndarray:
        """The roots that may have more images."""
        cursors, put_off, queue = self.roots
        ready = cursors[: queue[WAITING]], cursors[queue[TURN] : queue[ROUND_END]]
        return np.concatenate((*ready, put_off[: queue[PUT_OFF]]))[:, 0]


class Search:
    """What a call finds is never lost: a limit that it has met ends the next one."""

    def __init__(self, queues: list[Queue], meter: Meter, orbit: int = 0) -> None:
        self.queues, self.meter, self.orbit = queues, meter, orbit
        self.k, self.arcs = len(queues[0].plan.role), len(queues[0].space.adjacency.neighbours)
        self.found = 0
        meter.spend(sum(costs.queue(len(queue.roots.cursors)) for queue in queues))

    @property
    def is_done(self) -> bool:
        return not self.queues

    def count(self, most: int, steps: int = UNLIMITED, images: np.ndarray | None = None) -> int:
        """Find up to `most` more images in about `steps`, and write those that fit."""
        meter, found, look = self.meter, 0, costs.look(self.arcs)
        meter.check()
        images = np.empty((0, self.k), np.int32) if images is None else images
        end = min(meter.steps + steps, meter.limit)
        while self.queues and found < most and meter.steps <= end and not meter.stop.is_set():
            queue = min(self.queues, key=lambda queue: queue.patience)
            share = min(most // len(self.queues) + 1, most - found)
            its_steps = min(steps // len(self.queues), end - meter.steps)
            more, looks = queue.run(images[found:], self.orbit, share, int(its_steps / look))
            meter.spend(costs.cyclic_pass(looks, self.arcs, more, self.k))
            found += more
            self.queues.remove(queue)
            if queue.roots.queue[ROUND_END]:
                self.queues.append(queue)
        self.found += found
        return found

    def take(self, most: int, steps: int = UNLIMITED) -> np.ndarray:
        """Return up to `most` more images, or a batch of them, after about `steps` at most."""
        images = np.empty((min(most, LARGEST_BATCH), self.k), np.int32)
        return images[: self.count(len(images), steps, images)]

    def batches(self, size: int, most: int = UNLIMITED) -> Iterator[np.ndarray]:
        """Yield images, `size` to a pass, until there are no more or `most` have been found."""
        while not self.is_done and self.found < most:
            if len(images := self.take(min(size, most - self.found))):
                yield images


def joined(batches: list[np.ndarray], k: int) -> np.ndarray:
    if len(batches) == 1:
        return batches[0]
    return np.concatenate([np.empty((0, k), np.int32), *batches])
