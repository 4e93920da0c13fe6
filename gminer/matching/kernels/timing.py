"""Time as a further constraint of the search: the events placed so far must form a chain.

A chain has one event for each of some edges, at strictly rising times and within the window. The
search places vertices, not events, so one chain stands for all those on the same vertices, and a
burst costs it nothing. Without time, `timing` is None and numba compiles the hooks away.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, signed, unsigned
from gminer.matching.kernels.adjacency import bisect

ANY = -1  # an event's label
TAIL, HEAD, LABEL = 0, 1, 2
BEGIN, END = 0, 1  # of a span of `Timeline.times`
STEPS_OF_A_LOOK_UP, STEPS_OF_A_LINK = 12, 3  # counted in looks at one neighbour
FEWEST_ARCS_TO_SHORTEN = 8
ALL = -1  # in place of the length of a short list


class Timeline(NamedTuple):
    """A graph's events by edge and by vertex, in the graph's own numbers."""

    first_edge: np.ndarray  # (vertices + 1,) the edges by source
    targets: np.ndarray  # (edges,)
    labels: np.ndarray  # (edges,)
    first_event: np.ndarray  # (edges + 1,) the spans of `times`
    times: np.ndarray  # by edge and time and then, if edges have labels, again by pair and time
    events: np.ndarray  # which event each of those is
    first_near: np.ndarray  # (vertices + 1,) the spans of the following, each in order of time
    near_times: np.ndarray
    near_edges: np.ndarray
    near_ends: np.ndarray  # twice the far end, and 1 more if the edge is directed from there
    directed: bool
    within: int


class Timing(NamedTuple):
    """A pattern's events, and the scratch of one search for them."""

    timeline: Timeline
    wanted: np.ndarray  # (m, 3) rows (TAIL, HEAD, LABEL) of roles, in order
    vertex_of: np.ndarray  # by the search's number for a vertex, the graph's
    number_of: np.ndarray  # the reverse, or -1
    depth_of: np.ndarray  # (k,) by role
    spans: np.ndarray  # (m, 2) the events that each placed edge may be
    chain: np.ndarray  # (m, 2) the spans of just the placed edges
    chosen: np.ndarray  # (m,) a position in each of those
    short: np.ndarray  # (k, room) by depth, the sorted vertices that have an event in reach
    short_spans: np.ndarray  # (k, 2) what is left of each, where END may be ALL


@inner
def span_between(timeline: Timeline, tail: int, head: int, label: int) -> tuple[int, int]:
    """The times of the events between two vertices that have a label."""
    if not timeline.directed and tail > head:
        tail, head = head, tail
    last = signed(timeline.first_edge[unsigned(tail + 1)])
    low = bisect(timeline.targets, signed(timeline.first_edge[unsigned(tail)]), last, head)
    n_events = signed(timeline.first_event[len(timeline.targets)])
    if len(timeline.times) == n_events:
        high, offset = low + (low < last and timeline.targets[unsigned(low)] == head), 0
    else:
        high, offset = bisect(timeline.targets, low, last, head + 1), n_events
    if label != ANY:
        low, offset = bisect(timeline.labels, low, high, label), 0
        high = low + (low < high and timeline.labels[unsigned(low)] == label)
    begin, end = timeline.first_event[unsigned(low)], timeline.first_event[unsigned(high)]
    return offset + signed(begin), offset + signed(end)


@inner
def complete(times: np.ndarray, spans: np.ndarray, chosen: np.ndarray, place: int) -> int:
    """Choose the earliest events that follow the one at `place`. Return the last time, or -1."""
    if chosen[unsigned(place)] >= spans[unsigned(place), END]:
        return -1
    time = times[unsigned(chosen[unsigned(place)])]
    for later in range(unsigned(place + 1), unsigned(len(spans))):
        chosen[later] = bisect(times, spans[later, BEGIN], spans[later, END], time + 1)
        if chosen[later] == spans[later, END]:
            return -1
        time = times[unsigned(chosen[later])]
    return time


@inner
def find_chain(timeline: Timeline, spans: np.ndarray, chosen: np.ndarray) -> tuple[bool, int]:
    """Choose the first chain that starts at `chosen[0]` or later. Return if any, and the steps.

    A later start never ends earlier, so a chain that is too long moves the start to within reach.
    """
    times, steps = timeline.times, 0
    while True:
        last = complete(times, spans, chosen, 0)
        steps += STEPS_OF_A_LINK * len(spans)
        if last < 0 or last - times[unsigned(chosen[0])] <= timeline.within:
            return last >= 0, steps
        chosen[0] = bisect(times, chosen[0], spans[0, END], last - timeline.within)


@inner
def is_in_time(
    timing: Timing | None, placed: np.ndarray, depth: int, vertex: int
) -> tuple[bool, int]:
    """Whether the edges placed so far, with those of this vertex, have a chain. And the steps."""
    if timing is None:
        return True, 0
    placed[unsigned(depth)] = vertex
    length = steps = 0
    for event in range(len(timing.wanted)):
        tail, head = _depths(timing, event)
        if max(tail, head) == depth:
            timing.spans[event, BEGIN], timing.spans[event, END] = span_between(
                timing.timeline,
                signed(timing.vertex_of[unsigned(placed[unsigned(tail)])]),
                signed(timing.vertex_of[unsigned(placed[unsigned(head)])]),
                timing.wanted[event, LABEL],
            )
            steps += STEPS_OF_A_LOOK_UP
        if max(tail, head) <= depth:
            timing.chain[length, BEGIN] = timing.spans[event, BEGIN]
            timing.chain[length, END] = timing.spans[event, END]
            length += 1
    timing.chosen[0] = timing.chain[0, BEGIN]
    is_found, looks = find_chain(timing.timeline, timing.chain[:length], timing.chosen)
    return is_found, steps + looks


@inner
def shorten(timing: Timing, roles: np.ndarray, placed: np.ndarray, depth: int, n_arcs: int) -> int:
    """List who has an event in reach of those placed, if they are fewer than the `n_arcs` to try.

    So a hub costs what happened at it within the window, and not its degree. Return the steps.
    """
    timing.short_spans[depth, BEGIN], timing.short_spans[depth, END] = 0, ALL
    if depth == 1:
        for at in range(len(roles)):
            timing.depth_of[roles[at]] = at
    if depth == 1 or n_arcs < FEWEST_ARCS_TO_SHORTEN:
        return 0
    rarest = own = anchor = -1
    fewest = least = 1 << 62
    for event in range(len(timing.wanted)):
        tail, head = _depths(timing, event)
        if max(tail, head) < depth:
            if timing.spans[event, END] - timing.spans[event, BEGIN] < fewest:
                rarest, fewest = event, timing.spans[event, END] - timing.spans[event, BEGIN]
        elif max(tail, head) == depth:
            vertex = signed(timing.vertex_of[unsigned(placed[unsigned(min(tail, head))])])
            first_near = timing.timeline.first_near
            if signed(first_near[vertex + 1]) - signed(first_near[vertex]) < least:
                least = signed(first_near[vertex + 1]) - signed(first_near[vertex])
                own, anchor = event, vertex
    if fewest > n_arcs:
        return 0
    length, steps = _in_reach(timing, depth, rarest, own, anchor, 4 * n_arcs)
    if length != ALL:
        _sort(timing.short[depth], length)
    timing.short_spans[depth, END] = length
    return steps + 2 * STEPS_OF_A_LINK * max(length, 0)


@inner
def next_in_reach(
    timing: Timing | None, neighbours: np.ndarray, at: int, end: int, depth: int
) -> int:
    """The first arc from `at` on that leads to a vertex of the short list, or `end`."""
    if timing is None:
        return at
    left = timing.short_spans[unsigned(depth)]
    while left[BEGIN] < left[END] and at < end:
        vertex = timing.short[unsigned(depth), unsigned(left[BEGIN])]
        left[BEGIN] += 1
        at = bisect(neighbours, at, end, signed(vertex))
        if at < end and neighbours[unsigned(at)] == vertex:
            return at
    return at if left[END] == ALL else end


@inner
def _depths(timing: Timing, event: int) -> tuple[int, int]:
    wanted = timing.wanted[unsigned(event)]
    return timing.depth_of[unsigned(wanted[TAIL])], timing.depth_of[unsigned(wanted[HEAD])]


@inner
def _in_reach(
    timing: Timing, depth: int, known: int, own: int, anchor: int, most_looks: int
) -> tuple[int, int]:
    """List the far ends that the event `own` may have, by the times of the event `known`."""
    timeline, short = timing.timeline, timing.short[unsigned(depth)]
    is_incoming = timeline.directed and _depths(timing, own)[0] == depth
    at, end = signed(timeline.first_near[anchor]), signed(timeline.first_near[anchor + 1])
    length = looks = 0
    for position in range(timing.spans[known, BEGIN], timing.spans[known, END]):
        time = timeline.times[unsigned(position)]
        earliest = time + 1 if own > known else time - timeline.within
        at = bisect(timeline.near_times, at, end, earliest)
        looks += STEPS_OF_A_LINK
        while at < end and timeline.near_times[unsigned(at)] < earliest + timeline.within:
            far = timeline.near_ends[unsigned(at)]
            at += 1
            looks += 1
            if looks > most_looks or length == len(short):
                return ALL, looks
            short[unsigned(length)] = timing.number_of[unsigned(far >> 1)]
            length += (far & 1) == is_incoming
    return length, looks


@inner
def _sort(values: np.ndarray, length: int) -> None:
    """Shell's sort, which unlike numba's own allocates nothing."""
    gap = length
    while gap > 1:
        gap = gap // 3 + 1 if gap > 8 else 1
        for at in range(gap, length):
            value, hole = values[unsigned(at)], at
            while hole >= gap and values[unsigned(hole - gap)] > value:
                values[unsigned(hole)] = values[unsigned(hole - gap)]
                hole -= gap
            values[unsigned(hole)] = value
