"""What parents hand down: their images if those are few, and else who may take each role."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import numpy as np

from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import Lister, unpacked
from gminer.measures.bounds import Goal
from gminer.measures.lists import longest_list
from gminer.mining import tasks
from gminer.patterns.batches import Candidate
from gminer.patterns.candidates import Size, Wave
from gminer.patterns.kernels.additions import Patterns
from gminer.runtime.executor import Executor

# Past these, parents hand down nothing, which only costs time.
BYTES_OF_LISTS, BYTES_OF_DOMAINS, BYTES_OF_AN_ENTRY = 256 << 20, 1 << 30, 400
STEPS_TO_HAND_DOWN = 1_000_000_000

T = TypeVar("T")


class Shelf(dict[int, T], Generic[T]):
    """Values by serial number, within a budget of memory."""

    def __init__(self, room: int) -> None:
        self.room, self._half = room, room // 2
        self.spare: deque[int] = deque()  # those that make way, once half the room is taken
        self._held: dict[int, tuple[Size, int]] = {}

    def put(self, size: Size, serial: int, value: T, n_bytes: int) -> None:
        n_bytes += BYTES_OF_AN_ENTRY
        while n_bytes > self.room - self._half and self.spare:
            self.drop(self.spare.popleft())
        if n_bytes <= self.room:
            self[serial], self._held[serial] = value, (size, n_bytes)
            self.room -= n_bytes

    def drop(self, serial: int) -> None:
        if self.pop(serial, None) is not None:
            self.room += self._held.pop(serial)[1]

    def drop_below(self, least: Size) -> None:
        for serial in [serial for serial, (size, _) in self._held.items() if size < least]:
            self.drop(serial)


class Heritage:
    """The lists and the narrowed domains of the patterns that may yet have children."""

    def __init__(self, executor: Executor, spend: Callable[[tasks.Cost], None]) -> None:
        self.executor, self.spend, self.index = executor, spend, executor.context.index
        self.lister = Lister(self.index)
        self.lists: Shelf[Packed] = Shelf(BYTES_OF_LISTS)
        self.domains: Shelf[np.ndarray] = Shelf(BYTES_OF_DOMAINS)
        self.have_many: set[int] = set()  # more images than a list may hold

    def begin(self, wave: Wave, goal: Goal, has_children: bool) -> None:
        """Forget what neither this wave's parents nor theirs can hand down."""
        self.wave, self.has_children = wave, has_children
        self.few = longest_list(self.executor.context.options, goal.threshold)
        self.lists.drop_below((wave.n_vertices - 1, wave.n_edges - 1))
        self.lists.spare.clear()
        self.domains.drop_below((wave.n_vertices - 2, 0))

    def keep_list(self, size: Size, serial: int, images: Packed) -> None:
        own = Packed(images.first.copy(), images.low.copy())
        self.lists.put(size, serial, own, own.first.nbytes + own.low.nbytes)

    def shortest_lists(self, batch: Patterns) -> tuple[np.ndarray, np.ndarray]:
        """For each pattern, the link to the parent with the fewest listed images, and how many.

        That number is negative where no parent has a list.
        """
        parents, of_link = np.unique(batch.parents, return_inverse=True)
        lists = map(self.lists.get, parents.tolist())
        lengths = np.array([-1 if its is None else len(its.first) for its in lists])[of_link]
        ranked = lengths.astype(np.uint64) << 32 | np.arange(len(lengths), dtype=np.uint64)
        links = np.minimum.reduceat(ranked, batch.first_link[:-1]).astype(np.uint32)
        return links.astype(np.int64), lengths[links]

    def prepare(self, batch: Patterns, flags: np.ndarray) -> None:
        """Have the parents of the flagged patterns list their images, or else narrow domains."""

        def task_of(parent: Candidate) -> tasks.Bequest:
            task = self.task(parent, Goal(0, "decide"), STEPS_TO_HAND_DOWN)
            return tasks.Bequest(task, 0 if parent.serial in self.have_many else self.few)

        if self.domains.room < BYTES_OF_DOMAINS // 10:
            return
        wanted = (
            parent
            for parent in self._parents(batch, flags)
            if parent.serial not in self.lists and parent.serial not in self.domains
        )
        for parent, (images, domains, cost) in self.executor.map(
            tasks.hand_down, list(wanted), task_of
        ):
            self.spend(cost)
            if images is not None:
                self.keep_list(parent.size, parent.serial, self.lister.packed(images))
            self.domains.put(parent.size, parent.serial, domains, domains.nbytes)

    def read_domains_off_lists(self, batch: Patterns, flags: np.ndarray) -> None:
        """Give domains to the listed parents of patterns that the matcher has to search for."""
        for parent in self._parents(batch, flags):
            if parent.serial in self.lists and parent.serial not in self.domains:
                images = unpacked(self.lists[parent.serial])
                domains = self.index.takers(images, parent.batch.orbits[parent.at])
                self.domains.put(parent.size, parent.serial, domains, domains.nbytes)

    def task(
        self, candidate: Candidate, goal: Goal, most_steps: int, images: Packed | None = None
    ) -> tasks.Task:
        if images is not None:
            return tasks.Task(candidate.pattern, [], goal, most_steps, images)
        inherited = [
            (self.domains[parent], place.tolist())
            for parent, place in candidate.parents.items()
            if parent in self.domains
        ]
        return tasks.Task(candidate.pattern, inherited, goal, most_steps, None, candidate.orbit)

    def _parents(self, batch: Patterns, flags: np.ndarray) -> Iterator[Candidate]:
        """A single vertex has nothing to hand down that its label doesn't say."""
        if self.wave.n_edges > 1 and flags.any():
            parents, graph = self.wave.parents, self.index.graph
            serials = batch.parents[np.repeat(flags, np.diff(batch.first_link))]
            for at in np.flatnonzero(np.isin(parents.serials, serials)).tolist():
                yield Candidate(parents, at, graph)
