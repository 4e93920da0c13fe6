"""The census of events: all connected sets of m of them on at most k vertices, by their form.

An image is found from its root, the edge of it that has the fewest events, a session of those at a
time. Only what happens in reach of the session is looked at: ESU (Wernicke, 2006) walks the sets of
vertices there, each order of a set's edges is a word, and `count_chains` counts a word's images.
So a hub costs what it does within the window, and a burst is never listed. Words that differ only
in one event beside a burst are put off, to be counted together in one pass over it.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import count_bits, inner, kernel, signed, unsigned
from gminer.counting.kernels.codes import NO_EDGES, Codes, extended
from gminer.matching.kernels.adjacency import bisect
from gminer.matching.kernels.chains import Window, count_chains, plus, session_end
from gminer.matching.kernels.timing import BEGIN, END, Timeline

ROLE_BITS = 4  # an event is spelled as its label, its tail's role and its head's
ROOT = 1 << 32  # beside the members that a word has met, as bits
BURST = 64  # times the root's events
ROOTS_OF_A_TURN = 64  # threads take turns
# Of a local edge. One member found it, and it is chained to the PREVIOUS one with its FAR end.
EDGE, FINDER, FAR, PREVIOUS, HITS = range(5)
TAIL, HEAD, NUMBER = 2, 3, 4  # of a letter, after its BEGIN and END
LETTER, TIME, MET = range(3)  # of a place of a word
MEMBER, NEXT, N_FRONTIER, N_LOCAL, ROLE = range(5)  # of a size of the set


class Tally(NamedTuple):
    codes: Codes
    counts: np.ndarray  # by code, and by the window's modulus
    ceiling: np.ndarray  # (1,) on the sum of the true counts
    vertex_labels: np.ndarray  # (vertices,), or empty if they are all alike
    stop: np.ndarray
    put_off: np.ndarray  # (room, 2) a root's event: the code of the rest of its word, and its time
    n_put_off: np.ndarray  # (1,)


class Walk(NamedTuple):
    """One thread's scratch. Local edges are numbered from 1, and the first is the root."""

    sizes: np.ndarray  # (k + 1, 5) the set's members, and the state of the walk at each size
    frontier: np.ndarray  # (vertices,) the neighbours that may yet join
    last_local: np.ndarray  # (vertices,) the last local edge whose far end it is, or 0
    local_of: np.ndarray  # (edges,) its number as a local edge, or 0
    local: np.ndarray  # (edges + 1, 5)
    letters: np.ndarray  # (most edges of a set, 5) those of the set
    word: np.ndarray  # (m, 3)


@kernel
def tally_events(
    timeline: Timeline,
    sources: np.ndarray,
    walk: Walk,
    window: Window,
    tally: Tally,
    share: tuple[int, int],
) -> None:
    """Count the images whose roots are in one of a number of shares."""
    for root in range(len(sources)):
        if root // ROOTS_OF_A_TURN % share[1] == share[0]:
            begin, last = signed(timeline.first_event[root]), signed(timeline.first_event[root + 1])
            while begin < last and not tally.stop[0] and tally.codes.room[0] >= 0:
                end = session_end(timeline, begin, last)
                times, within = timeline.times, timeline.within
                reach = times[unsigned(begin)] - within, times[unsigned(end - 1)] + within + 1
                _walk(timeline, sources, walk, window, tally, root, reach)
                begin = end


@inner
def _walk(
    timeline: Timeline,
    sources: np.ndarray,
    walk: Walk,
    window: Window,
    tally: Tally,
    root: int,
    reach: tuple[int, int],
) -> None:
    """Visit each connected set of vertices that has the root's ends, in reach of a session."""
    sizes, most = walk.sizes, len(walk.sizes) - 1
    sizes[0, MEMBER], sizes[1, MEMBER] = sources[root], timeline.targets[root]
    sizes[1, N_FRONTIER] = sizes[1, N_LOCAL] = sizes[1, NEXT] = 0
    _add_local(walk, 1, root, 0, sizes[1, MEMBER])
    _scan(timeline, walk, 1, 0, root, reach)
    size, is_new = signed(1), True
    while True:
        if is_new:
            size += 1
            for field in NEXT, N_FRONTIER, N_LOCAL:
                sizes[size, field] = sizes[size - 1, field]
            if size < most or size == 2:
                _scan(timeline, walk, size, size - 1, root, reach)
            n_letters = _spell(timeline, sources, walk, size, reach)
            if n_letters:
                _count_words(timeline, walk, window, tally, size, n_letters)
        is_new = size < most and sizes[size, NEXT] < sizes[size, N_FRONTIER] and not tally.stop[0]
        if is_new:
            sizes[size, MEMBER] = walk.frontier[unsigned(sizes[size, NEXT])]
            sizes[size, NEXT] += 1
        else:
            size -= 1
            for local in range(sizes[size + 1, N_LOCAL], sizes[size, N_LOCAL] * (size > 1), -1):
                its = walk.local[unsigned(local)]
                walk.local_of[unsigned(its[EDGE])] = 0
                walk.last_local[unsigned(its[FAR])] = its[PREVIOUS]
            if size == 1:
                return


@inner
def _scan(
    timeline: Timeline, walk: Walk, size: int, finder: int, root: int, reach: tuple[int, int]
) -> None:
    """Take note of the edges that have an event in reach at a member, and outweigh the root."""
    vertex, lightest = walk.sizes[finder, MEMBER], _weight(timeline, root)
    end = signed(timeline.first_near[vertex + 1])
    at = bisect(timeline.near_times, signed(timeline.first_near[vertex]), end, reach[0])
    while at < end and timeline.near_times[unsigned(at)] < reach[1]:
        edge = timeline.near_edges[unsigned(at)]
        local = signed(walk.local_of[unsigned(edge)])
        if not local and _weight(timeline, edge) > lightest:
            far = signed(timeline.near_ends[unsigned(at)] >> 1)
            if not walk.last_local[unsigned(far)]:
                walk.frontier[unsigned(walk.sizes[size, N_FRONTIER])] = far
                walk.sizes[size, N_FRONTIER] += 1
            local = _add_local(walk, size, edge, finder, far)
        walk.local[unsigned(local), HITS] += walk.local[unsigned(local), FINDER] == finder
        at += 1


@inner
def _weight(timeline: Timeline, edge: int) -> int:
    first = timeline.first_event
    return (signed(first[unsigned(edge + 1)]) - signed(first[unsigned(edge)])) << 32 | edge


@inner
def _add_local(walk: Walk, size: int, edge: int, finder: int, far: int) -> int:
    local = walk.sizes[size, N_LOCAL] = walk.sizes[size, N_LOCAL] + 1
    its = walk.local[unsigned(local)]
    its[EDGE], its[FINDER], its[FAR], its[HITS] = edge, finder, far, 0
    its[PREVIOUS] = walk.last_local[unsigned(far)]
    walk.local_of[unsigned(edge)] = walk.last_local[unsigned(far)] = local
    return local


@inner
def _spell(
    timeline: Timeline, sources: np.ndarray, walk: Walk, size: int, reach: tuple[int, int]
) -> int:
    """Make letters of the set's edges, the root first. Return 0 if they have too few events."""
    hits = 0
    for member in range(1, size):
        local = walk.last_local[unsigned(walk.sizes[member, MEMBER])]
        while local:
            hits += walk.local[unsigned(local), HITS]
            local = walk.local[unsigned(local), PREVIOUS]
    if hits < len(walk.word):
        return 0
    count = 0
    for member in range(1, size):
        local = walk.last_local[unsigned(walk.sizes[member, MEMBER])]
        while local:
            its = walk.local[unsigned(local)]
            count += local > 1
            letter, edge = walk.letters[unsigned(count * (local > 1))], unsigned(its[EDGE])
            first, last = timeline.first_event[edge], timeline.first_event[edge + unsigned(1)]
            letter[BEGIN] = bisect(timeline.times, signed(first), signed(last), reach[0])
            letter[END], letter[NUMBER] = letter[BEGIN] + its[HITS], its[EDGE]
            letter[TAIL], letter[HEAD] = its[FINDER], member
            if sources[edge] == its[FAR]:
                letter[TAIL], letter[HEAD] = member, its[FINDER]
            local = its[PREVIOUS]
    return count + 1


@inner
def _count_words(
    timeline: Timeline, walk: Walk, window: Window, tally: Tally, size: int, n_letters: int
) -> None:
    """Try each word whose events can rise, and that meets the root and every member."""
    word, last, place = walk.word, len(walk.word) - 1, signed(0)
    word[0, LETTER] = -1
    while place >= 0 and not tally.stop[0]:
        word[place, LETTER] += 1
        if word[place, LETTER] == n_letters:
            place -= 1
            continue
        letter = walk.letters[unsigned(word[place, LETTER])]
        met = 1 << letter[TAIL] | 1 << letter[HEAD] | ROOT * (word[place, LETTER] == 0)
        met |= word[place - 1, MET] if place else 0
        if size + 1 - count_bits(met) > 3 * (last - place):
            continue
        after = word[place - 1, TIME] if place else -1
        at = bisect(timeline.times, letter[BEGIN], letter[END], after + 1)
        if at < letter[END]:
            word[place, TIME], word[place, MET] = timeline.times[unsigned(at)], met
            window.spans[place, BEGIN], window.spans[place, END] = at, letter[END]
            if place < last:
                place += 1
                word[place, LETTER] = -1
            elif size < 4 or _is_connected(walk, size):
                _count_word(timeline, walk, window, tally, size)


@inner
def _count_word(timeline: Timeline, walk: Walk, window: Window, tally: Tally, size: int) -> None:
    begin, end, m = walk.letters[0, BEGIN], walk.letters[0, END], len(walk.word)
    bursts = choices = 0
    for place in range(m):
        length = window.spans[place, END] - window.spans[place, BEGIN]
        bursts += length >= BURST * (end - begin)
        choices += length > 1
    is_put_off = bursts == m - 1 > 1 and tally.n_put_off[0] + end - begin <= len(tally.put_off)
    count, ceiling = 0, 0.0
    if not choices:  # most words have just the chain that was found with them
        count = signed(walk.word[m - 1, TIME] - walk.word[0, TIME] <= timeline.within)
        ceiling = float(count)
    elif not is_put_off:
        count, ceiling, _ = count_chains(timeline, window)
    if ceiling or is_put_off:
        code = _code(timeline, walk, tally, size)
        tally.counts[code] = plus(tally.counts[code], count, window.modulus)
        tally.ceiling[0] += ceiling
        if is_put_off:  # its code goes on with each place's edge, and -1 for the root
            for place in range(m):
                letter = walk.word[place, LETTER]
                code = extended(tally.codes, code, walk.letters[letter, NUMBER] if letter else -1)
            for at in range(begin, end):
                row = tally.put_off[tally.n_put_off[0]]
                row[0], row[1] = code, timeline.times[at]
                tally.n_put_off[0] += 1


@inner
def _is_connected(walk: Walk, size: int) -> bool:
    reached, before = 1, 0
    while reached != before:
        before = reached
        for place in range(len(walk.word)):
            letter = walk.letters[unsigned(walk.word[place, LETTER])]
            ends = 1 << letter[TAIL] | 1 << letter[HEAD]
            reached |= ends if reached & ends else 0
    return count_bits(reached) == size


@inner
def _code(timeline: Timeline, walk: Walk, tally: Tally, size: int) -> int:
    """Spell the word's events with roles in order of appearance, then those roles' labels."""
    sizes, code, n_roles = walk.sizes, signed(NO_EDGES), 0
    for member in range(size):
        sizes[member, ROLE] = -1
    for place in range(len(walk.word)):
        letter = walk.letters[unsigned(walk.word[place, LETTER])]
        item = signed(timeline.labels[unsigned(letter[NUMBER])])
        for member in letter[TAIL], letter[HEAD]:
            if sizes[member, ROLE] < 0:
                sizes[member, ROLE] = n_roles
                n_roles += 1
            item = item << ROLE_BITS | sizes[member, ROLE]
        code = extended(tally.codes, code, item)
    for role in range(size if len(tally.vertex_labels) else 0):
        for member in range(size):
            if sizes[member, ROLE] == role:
                label = signed(tally.vertex_labels[sizes[member, MEMBER]])
                code = extended(tally.codes, code, label)
    return code
