"""The candidate generator for patterns in time: a new event may come at any place in the order.

Two vertices may share any number of events, so a level of vertices might never end. Here a level
has one event more than the last, and its waves have ever more vertices.
"""

from collections.abc import Iterator

import numpy as np

from gminer.patterns.candidates import CandidateGenerator, Size, Wave
from gminer.patterns.kernels.additions import Patterns


class TimedGenerator(CandidateGenerator):
    """The edges of its patterns are in order of time."""

    def sizes(self, level: int) -> Iterator[Size]:
        n_events = level - 1
        if not n_events:
            yield 1, 0
        for n_vertices in range(2, level + 1):
            if any((k, n_events - 1) in self.kept for k in (n_vertices - 1, n_vertices)):
                yield n_vertices, n_events

    def wave(self, size: Size) -> Wave:
        return TimedWave(self, size, self.parents_of(size))

    def finish_level(self, level: int) -> bool:
        self.kept = {size: kept for size, kept in self.kept.items() if size[1] == level - 1}
        return bool(self.kept)


class TimedWave(Wave):
    """While its candidates are compared, an event's place is part of its label."""

    def _added(self, tries: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        m = self.n_edges
        tries, labels, edges = super()._added(np.repeat(tries, m, axis=0))
        new_place, old_places = np.arange(len(tries))[:, None] % m, np.arange(m - 1)
        places = np.hstack((old_places + (old_places >= new_place), new_place))
        edges[:, :, 2] = edges[:, :, 2] * m + places
        return tries, labels, edges

    def _children(self, tries: np.ndarray) -> Patterns:
        batch = super()._children(tries)
        batch.edges[:, :, 2], places = np.divmod(batch.edges[:, :, 2], self.n_edges)
        child_of = np.repeat(np.arange(len(places)), np.diff(batch.first_link))
        in_order = np.take_along_axis(batch.edges, np.argsort(places)[:, :, None], axis=1)
        return batch._replace(edges=in_order, added=places[child_of, batch.added])
