"""The images of a pattern in time, which are sets of events. The matcher lists only their vertices.

One map of vertices may carry very many images. That changes no support, only counts and listings.
"""

from collections.abc import Iterator

import numpy as np

from gminer import costs
from gminer.matching.index import Index
from gminer.matching.kernels.chains import count_on_maps, list_on_maps, make_window
from gminer.matching.matcher import Matcher
from gminer.matching.remainders import from_remainders
from gminer.matching.timeline import wanted_events
from gminer.patterns.canonical import count_automorphisms
from gminer.patterns.pattern import Pattern
from gminer.work import Meter

ENTRIES_OF_A_BATCH = 1 << 19


class EventSets:
    """Turns listed maps into rows of the graph's k vertex numbers and then its event numbers."""

    def __init__(self, index: Index, pattern: Pattern) -> None:
        self.index, self.pattern = index, pattern
        self.wanted = wanted_events(pattern, index.edge_code)
        # The order of its events fixes every role of an image, but the two of an undirected pair.
        is_pair = pattern.n_vertices == 2 and not pattern.directed
        self.automorphisms = count_automorphisms(pattern) if is_pair else 1
        self.may_repeat = is_pair and self.automorphisms == 1

    def counts(self, maps: np.ndarray, meter: Meter) -> np.ndarray:
        """The images on each map: int64, or Python's integers if their sum may need that."""
        vertices, m = self.index.vertex_of[maps], len(self.wanted)
        if not m:
            return np.ones(len(maps), np.int64)

        def remainders(modulus: int) -> tuple[np.ndarray, float]:
            counts, ceilings = np.zeros(len(maps), np.int64), np.zeros(len(maps))
            window, timeline = make_window(m, modulus), self.index.timeline
            looks = count_on_maps(
                timeline, self.wanted, vertices, window, counts, ceilings, meter.stop.flag
            )
            meter.charge(costs.sweep(looks, self.index.graph.n_edges))
            return counts, float(ceilings.sum())

        return from_remainders(remainders)

    def totals(self, matcher: Matcher) -> tuple[int, int]:
        """Return all the images and embeddings."""
        images = maps = 0
        for batch in matcher.in_any_order():
            counts = self.counts(batch, matcher.meter)
            maps += int(counts.sum())
            images += int(counts[self.is_first(batch)].sum())
        return images, maps * self.automorphisms

    def rows(self, maps: np.ndarray, meter: Meter, one_each: bool = False) -> Iterator[np.ndarray]:
        """Yield a row for each image on each map, or for only the earliest, in bounded batches."""
        vertices, m = self.index.vertex_of[maps], len(self.wanted)
        width, chosen = self.pattern.n_vertices + m, np.full(m, -1)
        while m and len(vertices):
            rows = np.empty((ENTRIES_OF_A_BATCH // width, width), np.int64)
            filled, done = list_on_maps(
                self.index.timeline, self.wanted, vertices, chosen, one_each, rows
            )
            meter.charge(costs.subgraphs(filled * width))
            vertices = vertices[done:]
            yield rows[:filled]
        if not m or not len(maps):
            yield vertices.reshape(-1, width)

    def is_first(self, maps: np.ndarray) -> np.ndarray:
        """Flag one of the maps that have the same images."""
        if not self.may_repeat:
            return np.ones(len(maps), bool)
        turned, domains = maps[:, ::-1], self.index.domains(self.pattern)
        fits_turned = (domains[[0, 1], turned >> 6] >> (turned & 63) & 1).all(axis=1)
        return (maps[:, 0] < maps[:, 1]) | ~fits_turned

    def once_each(self, rows: np.ndarray) -> np.ndarray:
        return rows[self.is_first(self.index.rank_of[rows[:, :2]])] if self.may_repeat else rows

    def keys(self, rows: np.ndarray) -> list[bytes]:
        """Equal for the rows of one image, and only for those."""
        events = np.ascontiguousarray(rows[:, -len(self.wanted) :])
        return events.view(f"V{events.shape[1] * 8}").ravel().tolist()
