"""The census of a graph's events: every pattern of so many of them that occurs, with its images."""

from collections import Counter
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from gminer.counting.kernels.codes import Codes, make_codes, spelled
from gminer.counting.kernels.events import ROLE_BITS, Tally, Walk, tally_events
from gminer.counting.threads import on_threads
from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.matching.kernels.chains import Window, count_on_spans, make_window
from gminer.matching.kernels.timing import Timeline
from gminer.matching.remainders import from_remainders
from gminer.matching.timeline import timeline_of
from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter, Stop

FIRST_BITS, MOST_BITS = 12, 24  # of a table of codes
MOST_CLASSES = 2_000_000
MOST_PUT_OFF = 1 << 21

Labels = tuple[Label, ...]


class EventCensus(NamedTuple):
    """Like `Census`, for the patterns of so many events on up to `size` vertices."""

    n_events: int
    size: int

    def of(self, graph: Graph, stop: Stop, jobs: int = 1) -> dict[Pattern, int]:
        return {form: images for form, (images, _) in self.with_fits(graph, stop, jobs).items()}

    def with_fits(self, graph: Graph, stop: Stop, jobs: int = 1) -> dict[Pattern, tuple[int, int]]:
        """Return each canonical form's images, and the ways in which its labels fit those."""
        timeline, meter, m = timeline_of(graph), Meter(stop), self.n_events
        labels = graph.vertex_labels or (None,), graph.edge_labels or (None,)
        members, size = cache(graph.sets.members), (min(self.size, m + 1), m)
        totals: dict[Pattern, tuple[int, int]] = {}
        shares = on_threads(lambda job: _share(graph, timeline, size, meter, (job, jobs)), jobs)
        for codes, counts in shares:
            for code in counts.nonzero()[0].tolist():
                meter.charge(0)
                items, count = spelled(codes, code), int(counts[code])
                choices = product(*map(members, items[m:]))  # of a label for each vertex
                forms = (_form((*items[:m], *one), m, *labels, graph.directed) for one in choices)
                for form, ways in Counter(forms).items():
                    images, fits = totals.get(form, (0, 0))
                    totals[form] = images + count, fits + ways * count
                if len(totals) > MOST_CLASSES:
                    raise _too_many(m)
        return totals


def _share(
    graph: Graph, timeline: Timeline, size: tuple[int, int], meter: Meter, share: tuple[int, int]
) -> tuple[Codes, np.ndarray]:
    (k, m), n = size, graph.n_vertices
    walk = Walk(
        np.zeros((k + 1, 5), np.int64),
        np.zeros(n, np.int32),
        np.zeros(n, np.int32),
        np.zeros(graph.n_edges, np.int32),
        np.zeros((graph.n_edges + 1, 5), np.int32),
        np.zeros((min(k * k * (len(graph.edge_labels) or 1), graph.n_edges), 5), np.int64),
        np.zeros((m, 3), np.int64),
    )
    labels = graph.vertex_codes[: n if len(graph.vertex_labels) > 1 else 0]

    def remainders(modulus: int) -> tuple[np.ndarray, float]:
        counts, window = np.zeros(len(codes.steps), np.int64), make_window(m, modulus)
        put_off = np.empty((MOST_PUT_OFF, 2), np.int64), np.zeros(1, np.int64)
        tally = Tally(codes, counts, np.zeros(1), labels, meter.stop.flag, *put_off)
        tally_events(timeline, graph.sources, walk, window, tally, share)
        meter.charge(0)
        if codes.room[0] < 0:
            return counts, 0
        _count_those_put_off(timeline, window, tally, meter)
        return counts, tally.ceiling[0]

    for bits in range(FIRST_BITS, MOST_BITS + 1, 3):
        codes = make_codes(bits)
        counts = from_remainders(remainders)
        if codes.room[0] >= 0:
            return codes, counts
    raise _too_many(m)


def _count_those_put_off(timeline: Timeline, window: Window, tally: Tally, meter: Meter) -> None:
    """The roots' events of words that are otherwise the same stand in for one edge."""
    rows = tally.put_off[: tally.n_put_off[0]]
    if not len(rows):
        return
    words, times = rows[np.lexsort(rows.T[::-1])].T
    words, starts = np.unique(words, return_index=True)
    ends = (len(timeline.times) + np.append(starts, len(times))).tolist()
    longer = timeline._replace(times=np.append(timeline.times, times))
    for code, own in zip(words.tolist(), pairwise(ends), strict=True):
        meter.charge(0)
        for span in window.spans[::-1]:
            code, edge = tally.codes.steps[code].tolist()
            span[:] = own if edge < 0 else timeline.first_event[edge : edge + 2]
        count, ceiling, _ = count_on_spans(longer, window)
        tally.counts[code] = (tally.counts[code] + count) % window.modulus
        tally.ceiling[0] += ceiling


def _too_many(m: int) -> InputError:
    return InputError(
        f"Sets of {m} events occur in millions of forms. Choose fewer --edges, or fewer labels."
    )


@lru_cache(maxsize=1 << 16)  # each thread and each rewiring meets the same ones
def _form(
    items: tuple[int, ...], m: int, vertex_labels: Labels, edge_labels: Labels, directed: bool
) -> Pattern:
    role = (1 << ROLE_BITS) - 1
    edges = [
        (item >> ROLE_BITS & role, item & role, edge_labels[item >> 2 * ROLE_BITS])
        for item in items[:m]
    ]
    codes = items[m:] or [0] * (1 + max(max(edge[:2]) for edge in edges))
    labels = tuple(vertex_labels[code] for code in codes)
    return canonical(Pattern(labels, tuple(edges), directed, timed=True))[0]
