"""The census of a graph's events: every pattern of so many of them that occurs, with its images."""

from collections import Counter
from functools import cache, lru_cache
from itertools import product

import numpy as np

from gminer.counting.kernels.codes import Codes, make_codes, spelled
from gminer.counting.kernels.events import ROLE_BITS, Tally, Walk, tally_events
from gminer.counting.threads import on_threads
from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.matching.event_sets import from_remainders
from gminer.matching.kernels.chains import make_window
from gminer.matching.kernels.timing import Timeline
from gminer.matching.timeline import timeline_of
from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter, Stop

FIRST_BITS, MOST_BITS = 12, 24  # of a table of codes
MOST_CLASSES = 2_000_000

Labels = tuple[Label, ...]


def event_census(
    graph: Graph, n_events: int, size: int, stop: Stop, jobs: int = 1
) -> dict[Pattern, int]:
    """Return the images of each pattern of up to `size` vertices, by canonical form."""
    timeline, meter, size = timeline_of(graph), Meter(stop), min(size, n_events + 1)
    labels = graph.vertex_labels or (None,), graph.edge_labels or (None,)
    totals: Counter[Pattern] = Counter()
    members = cache(graph.sets.members)
    for codes, counts in on_threads(
        lambda job: _share(graph, timeline, (size, n_events), meter, (job, jobs)), jobs
    ):
        for code in counts.nonzero()[0].tolist():
            meter.charge(0)
            items = spelled(codes, code)
            choices = product(*map(members, items[n_events:]))  # of a label for each vertex
            for form in dict.fromkeys(
                _form((*items[:n_events], *chosen), n_events, *labels, graph.directed)
                for chosen in choices
            ):
                totals[form] += int(counts[code])
            if len(totals) > MOST_CLASSES:
                raise _too_many(n_events)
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
        tally = Tally(codes, counts, np.zeros(1), labels, meter.stop.flag)
        tally_events(timeline, graph.sources, walk, window, tally, share)
        meter.charge(0)
        return counts, tally.ceiling[0] * (codes.room[0] >= 0)

    for bits in range(FIRST_BITS, MOST_BITS + 1, 3):
        codes = make_codes(bits)
        counts = from_remainders(remainders)
        if codes.room[0] >= 0:
            return codes, counts
    raise _too_many(m)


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
