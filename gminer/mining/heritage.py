"""What parents hand down: their images if those are few, and else who may take each role."""

from collections.abc import Callable, Iterator

import numpy as np

from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import Lister, Lists, unpacked
from gminer.measures.bounds import Goal
from gminer.measures.lists import longest_list
from gminer.mining import tasks
from gminer.mining.limits import Limits
from gminer.mining.shelves import BEGIN, BLOCK, END, NOT_LISTED, ListShelf, Shelf
from gminer.patterns.batches import Candidate
from gminer.patterns.candidates import Wave
from gminer.patterns.kernels.additions import Patterns
from gminer.runtime.executor import Executor

# Past these, parents hand down nothing, which only costs time.
BYTES_OF_LISTS, BYTES_OF_DOMAINS = 256 << 20, 1 << 30
STEPS_TO_HAND_DOWN = 1_000_000_000


class Heritage:
    """The lists and the narrowed domains of the patterns that may yet have children."""

    def __init__(self, executor: Executor, spend: Callable[[tasks.Cost], None]) -> None:
        self.executor, self.spend, self.index = executor, spend, executor.context.index
        self.lister = Lister(self.index)
        self.lists = ListShelf(BYTES_OF_LISTS)
        self.domains: Shelf[np.ndarray] = Shelf(BYTES_OF_DOMAINS)
        self.have_many: set[int] = set()  # more images than a list may hold

    def begin(self, wave: Wave, goal: Goal, limits: Limits) -> None:
        """Forget what neither this wave's parents nor theirs can hand down."""
        self.wave, (k, m) = wave, wave.size
        self._may_grow = limits.admits_size(k + 1, m + 1)
        self.has_children = self._may_grow or limits.admits_size(k, m + 1)
        self.few = longest_list(self.executor.context.options, goal.threshold)
        self.lists.close_blocks()
        self.lists.drop_below((wave.n_vertices - 1, wave.n_edges - 1))
        self.lists.spare.clear()
        self.domains.drop_below((wave.n_vertices - 2, 0))

    def may_be_extended(self, batch: Patterns) -> np.ndarray:
        """Flag the patterns whose lists are worth keeping.

        A child with a leaf has a smaller parent too. So where no vertex may be added, a list is
        needed only by children without one, and an edge takes away two leaves at most.
        """
        n, k = batch.labels.shape
        if self._may_grow or not self.has_children:
            return np.full(n, self.has_children)
        ends = batch.edges[:, :, :2] + k * np.arange(n)[:, None, None]
        degrees = np.bincount(ends.ravel(), minlength=n * k).reshape(n, k)
        return np.count_nonzero(degrees == 1, axis=1) <= 2

    def shortest_lists(self, batch: Patterns) -> tuple[np.ndarray, np.ndarray]:
        """For each pattern, the link to the parent with the fewest listed images, and their place.

        That is a row (BLOCK, BEGIN, END), whose block is NOT_LISTED where no parent has a list.
        """
        places = self.lists.find(batch.parents)
        lengths = np.where(
            places[:, BLOCK] == NOT_LISTED, 1 << 30, places[:, END] - places[:, BEGIN]
        )
        ranked = lengths << 32 | np.arange(len(lengths))
        links = np.minimum.reduceat(ranked, batch.first_link[:-1]) & 0xFFFFFFFF
        return links, places[links]

    def prepare(self, batch: Patterns, flags: np.ndarray) -> None:
        """Have the parents of the flagged patterns list their images, or else narrow domains."""

        def task_of(parent: Candidate) -> tasks.Bequest:
            task = self.task(parent, Goal(0, "decide"), STEPS_TO_HAND_DOWN)
            return tasks.Bequest(task, 0 if parent.serial in self.have_many else self.few)

        if self.domains.room < BYTES_OF_DOMAINS // 10:
            return
        wanted = (
            parent for parent, place in self._parents(batch, flags) if place[BLOCK] == NOT_LISTED
        )
        for parent, (images, domains, cost) in self.executor.map(
            tasks.hand_down, list(wanted), task_of
        ):
            self.spend(cost)
            if images is not None:
                serials, start = np.array([parent.serial]), np.array([0, len(images)])
                self.lists.add(parent.size, Lists(serials, start, self.lister.packed(images)))
            self.domains.put(parent.size, parent.serial, domains, domains.nbytes)
        self.lists.close_blocks()

    def read_domains_off_lists(self, batch: Patterns, flags: np.ndarray) -> None:
        """Give domains to the listed parents of patterns that the matcher has to search for."""
        for parent, place in self._parents(batch, flags):
            if place[BLOCK] != NOT_LISTED:
                images = unpacked(self.lists.images(place))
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

    def _parents(
        self, batch: Patterns, flags: np.ndarray
    ) -> Iterator[tuple[Candidate, np.ndarray]]:
        """Those that have no domains yet, with the places of their lists.

        A single vertex has nothing to hand down that its label doesn't say.
        """
        if self.wave.n_edges > 1 and flags.any():
            parents, graph = self.wave.parents, self.index.graph
            serials = batch.parents[np.repeat(flags, np.diff(batch.first_link))]
            chosen = np.flatnonzero(np.isin(parents.serials, serials))
            for at, place in zip(
                chosen.tolist(), self.lists.find(parents.serials[chosen]), strict=True
            ):
                if parents.serials.item(at) not in self.domains:
                    yield Candidate(parents, at, graph), place
