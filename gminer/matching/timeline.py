"""A graph's events, made ready for matching."""

import numpy as np

from gminer.graph.model import Graph
from gminer.matching.kernels.adjacency import group
from gminer.matching.kernels.timing import ANY, Timeline, Timing
from gminer.patterns.pattern import Label, Pattern

ROOM_OF_A_SHORT_LIST = 1 << 14


def timeline_of(graph: Graph) -> Timeline:
    """The graph's events are in order of time, which a stable sort by edge or vertex keeps."""
    assert graph.events is not None
    edges, times = graph.events.edges, graph.events.times
    numbers = np.arange(2 * len(edges), dtype=np.uint32)
    first_event, events = group(edges.astype(np.uint32), numbers[: len(edges)], graph.n_edges)
    if len(graph.edge_labels) > 1:
        pairs = graph.sources.astype(np.int64) << 32 | graph.targets
        of_pair = np.searchsorted(pairs, pairs).astype(np.uint32)[edges]
        events = np.append(events, group(of_pair, numbers[: len(edges)], graph.n_edges)[1])
    ends = np.column_stack((graph.sources, graph.targets)).astype(np.uint32)[edges].ravel()
    first_near, near = group(ends, numbers, graph.n_vertices)
    return Timeline(
        np.searchsorted(graph.sources, np.arange(graph.n_vertices + 1)).astype(np.uint32),
        graph.targets.astype(np.uint32),
        graph.edge_codes.astype(np.uint32),
        first_event,
        times[events],
        events,
        first_near,
        times[near >> 1],
        edges[near >> 1],
        ends[near ^ 1] << 1 | near & graph.directed,
        graph.directed,
        graph.events.within,
    )


def wanted_events(pattern: Pattern, codes: dict[Label, int]) -> np.ndarray:
    """Return rows (tail, head, label). A label that the graph lacks gets a code that none has."""
    rows = [
        (tail, head, ANY if label is None else codes.get(label, len(codes)))
        for tail, head, label in pattern.edges
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def make_timing(
    timeline: Timeline, wanted: np.ndarray, k: int, vertex_of: np.ndarray, number_of: np.ndarray
) -> Timing:
    m = len(wanted)
    depth_of, spans, chain, chosen, short_spans = (
        np.zeros(shape, np.int64) for shape in (k, (m, 2), (m, 2), m, (k, 2))
    )
    short = np.empty((k, ROOM_OF_A_SHORT_LIST), np.int32)
    return Timing(
        timeline, wanted, vertex_of, number_of, depth_of, spans, chain, chosen, short, short_spans
    )


def renumbered(timing: Timing | None, order: np.ndarray) -> Timing | None:
    """Return the timing of a search in which the vertex `order[i]` is numbered i."""
    if timing is None:
        return None
    vertex_of, number_of = timing.vertex_of[order], np.full_like(timing.number_of, -1)
    number_of[vertex_of] = np.arange(len(order))
    return timing._replace(vertex_of=vertex_of, number_of=number_of)
