"""All the chains of events on given vertices: their number, or their list.

They are counted without being listed, by a window that slides over the events and knows how many
chains each run of places has inside it (Paranjape, Benson and Leskovec, 2017).
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.adjacency import bisect
from gminer.matching.kernels.timing import (
    BEGIN,
    END,
    HEAD,
    LABEL,
    TAIL,
    Timeline,
    complete,
    find_chain,
    span_between,
)

ENTERING, LEAVING, LAST = 0, 1, 2
NEVER = (1 << 63) - 1


class Window(NamedTuple):
    """The scratch of counting chains of m events."""

    spans: np.ndarray  # (m, 2) the events that each place may have
    at: np.ndarray  # (m, 3) the next of them that is ENTERING and LEAVING, and the end of them
    runs: np.ndarray  # (m, m) the chains inside, by their first and last place
    modulus: int  # of all counts: from 2**61 to 2**62


def make_window(m: int, modulus: int) -> Window:
    spans, at, runs = (np.zeros((m, width), np.int64) for width in (2, 3, m))
    return Window(spans, at, runs, modulus)


@kernel
def count_on_maps(
    timeline: Timeline,
    wanted: np.ndarray,
    maps: np.ndarray,
    window: Window,
    counts: np.ndarray,
    ceilings: np.ndarray,
    stop: np.ndarray,
) -> int:
    """Count the chains on each row of vertices, and bound that from above. Return the steps."""
    steps = 0
    for row in range(len(maps)):
        if not stop[0]:
            _look_up(timeline, wanted, maps[row], window.spans)
            counts[row], ceilings[row], looks = count_chains(timeline, window)
            steps += looks
    return steps


@kernel
def count_on_spans(timeline: Timeline, window: Window) -> tuple[int, float, int]:
    return count_chains(timeline, window)


@kernel
def list_on_maps(
    timeline: Timeline,
    wanted: np.ndarray,
    maps: np.ndarray,
    chosen: np.ndarray,
    one_each: bool,
    rows: np.ndarray,
) -> tuple[int, int]:
    """Fill `rows` with each map and a chain of it. Return how many, and the maps that are done.

    `chosen` is the chain that the first map goes on from, or starts with -1.
    """
    k, spans = maps.shape[1], np.empty((len(wanted), 2), np.int64)
    filled = 0
    for row in range(len(maps)):
        _look_up(timeline, wanted, maps[row], spans)
        while not (one_each and chosen[0] >= 0):
            if filled == len(rows):
                return filled, row
            if not _next_chain(timeline, spans, chosen):
                break
            for role in range(k):
                rows[filled, role] = maps[row, role]
            for place in range(len(wanted)):
                rows[filled, k + place] = timeline.events[chosen[place]]
            filled += 1
        chosen[0] = -1
    return filled, len(maps)


@inner
def count_chains(timeline: Timeline, window: Window) -> tuple[int, float, int]:
    """Return the chains of the window's spans by its modulus, a ceiling on them, and the steps.

    Only what happens in reach of the rarest place's events is looked at, a session at a time.
    """
    times, spans, rarest = timeline.times, window.spans, 0
    for place in range(len(spans)):
        if spans[place, END] - spans[place, BEGIN] < spans[rarest, END] - spans[rarest, BEGIN]:
            rarest = place
    total, ceiling, steps, begin = 0, 0.0, 0, spans[rarest, BEGIN]
    while begin < spans[rarest, END]:
        end = session_end(timeline, begin, spans[rarest, END])
        first, last, choices = times[unsigned(begin)], times[unsigned(end - 1)], 1.0
        for place in range(len(spans)):
            low, high = begin, end
            if place != rarest:
                earliest = first + 1 if place > rarest else first - timeline.within
                too_late = last + timeline.within + 1 if place > rarest else last
                low = bisect(times, spans[place, BEGIN], spans[place, END], earliest)
                high = bisect(times, low, spans[place, END], too_late)
            window.at[place, ENTERING] = window.at[place, LEAVING] = low
            window.at[place, LAST] = high
            choices *= high - low
        count, moves = _slide(timeline, window) if choices else (0, 0)
        total = plus(total, count, window.modulus)
        steps += end - begin + (2 * moves + 8) * len(spans)
        ceiling += choices
        begin = end
    return total, ceiling, steps


@inner
def session_end(timeline: Timeline, begin: int, end: int) -> int:
    """Where the first wait is longer than the window, so that no chain has events on both sides."""
    times, at = timeline.times, begin + 1
    while at < end and times[unsigned(at)] - times[unsigned(at - 1)] <= timeline.within:
        at += 1
    return at


@inner
def plus(one: int, other: int, modulus: int) -> int:
    return one + other - (modulus if one + other >= modulus else 0)


@inner
def _slide(timeline: Timeline, window: Window) -> tuple[int, int]:
    """Return the chains, and the moves. A place's events move together until another's is due.

    Of events at one time, those of later places go first, so that none follows another.
    """
    times, at, runs, modulus = timeline.times, window.at, window.runs, window.modulus
    final, total, oldest, moves = len(at) - 1, 0, 0, 0
    for first in range(final):
        for last in range(first, final):
            runs[first, last] = 0
    while at[final, ENTERING] < at[final, LAST]:
        place, now, due = _earliest(times, at, ENTERING, LAST, len(at))
        while place == final and oldest < now - timeline.within:
            first, oldest, next_oldest = _earliest(times, at, LEAVING, ENTERING, final)
            if oldest < now - timeline.within:
                n = _move(
                    times, at[first], LEAVING, ENTERING, min(next_oldest, now - timeline.within)
                )
                for last in range(first, final):
                    lost = _times(n, runs[first + 1, last], modulus) if last > first else n
                    runs[first, last] = plus(runs[first, last], modulus - lost, modulus)
                moves += 1
        oldest, moves = min(oldest, now), moves + 1
        if place == final:
            n = _move(times, at[final], ENTERING, LAST, min(due, oldest + timeline.within + 1))
            total = plus(total, _times(n, runs[0, final - 1], modulus) if final else n, modulus)
        else:
            n = _move(times, at[place], ENTERING, LAST, due)
            for first in range(place + 1):
                gained = _times(n, runs[first, place - 1], modulus) if first < place else n
                runs[first, place] = plus(runs[first, place], gained, modulus)
    return total, moves


@inner
def _earliest(
    times: np.ndarray, at: np.ndarray, begin: int, end: int, n_places: int
) -> tuple[int, int, int]:
    """The last of the places whose range starts earliest, that time, and the earliest other."""
    best, earliest, second = 0, NEVER, NEVER
    for place in range(n_places):
        if at[place, begin] < at[place, end]:
            time = times[unsigned(at[place, begin])]
            best = place if time <= earliest else best
            earliest, second = min(time, earliest), min(second, max(time, earliest))
    return best, earliest, second


@inner
def _move(times: np.ndarray, at: np.ndarray, begin: int, end: int, due: int) -> int:
    """Pass the first event of a range, and all that are before `due`. Return how many."""
    start, stride = at[begin], 1
    while start + stride < at[end] and times[unsigned(start + stride)] < due:
        stride *= 2
    at[begin] = bisect(times, start + stride // 2 + 1, min(start + stride, at[end]), due)
    return at[begin] - start


@inner
def _times(n: int, count: int, modulus: int) -> int:
    """A product, by doubling where it would overflow."""
    if (n | count) >> 30 == 0 or n == 1:
        return n * count
    product = 0
    while n:
        product = plus(product, count * (n & 1), modulus)
        count, n = plus(count, count, modulus), n >> 1
    return product


@inner
def _look_up(
    timeline: Timeline, wanted: np.ndarray, vertices: np.ndarray, spans: np.ndarray
) -> None:
    for place in range(len(wanted)):
        tail, head = signed(vertices[wanted[place, TAIL]]), signed(vertices[wanted[place, HEAD]])
        spans[place, BEGIN], spans[place, END] = span_between(
            timeline, tail, head, wanted[place, LABEL]
        )


@inner
def _next_chain(timeline: Timeline, spans: np.ndarray, chosen: np.ndarray) -> bool:
    """Move the latest place on that can be, with the earliest events after it."""
    if chosen[0] < 0:
        chosen[0] = spans[0, BEGIN] - 1
    else:
        for place in range(len(spans) - 1, 0, -1):
            chosen[place] += 1
            last = complete(timeline.times, spans, chosen, place)
            if last >= 0 and last - timeline.times[chosen[0]] <= timeline.within:
                return True
    chosen[0] += 1
    return find_chain(timeline, spans, chosen)[0]
