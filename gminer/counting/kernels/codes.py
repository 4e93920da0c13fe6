"""Numbers for sequences: a trie in one hash table, whose slots are the numbers."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, signed, unsigned

# Reserved slots. The sequences that start from one of them never meet those of another.
FULL, NO_EDGES, NO_LABEL, NO_VERTICES, RESERVED = 0, 1, 2, 3, 4
PREFIX, LAST = 0, 1


class Codes(NamedTuple):
    steps: np.ndarray  # (2**bits, 2) a sequence's PREFIX and LAST item, or zeros in a free slot
    room: np.ndarray  # (1,) how many more may be added. Below 0, some code was given as FULL


def make_codes(bits: int) -> Codes:
    steps = np.zeros((1 << bits, 2), np.int64)
    steps[:RESERVED] = -1
    return Codes(steps, np.array([(1 << bits) // 3]))


@inner
def extended(codes: Codes, prefix: int, last: int) -> int:
    """The code of a sequence with one more item."""
    steps = codes.steps
    mixed = unsigned((prefix << 32) + prefix + last) * unsigned(0x9E3779B97F4A7C15)
    slot = signed(mixed >> unsigned(33))
    while True:
        here = unsigned(slot & (len(steps) - 1))
        if steps[here, PREFIX] == prefix and steps[here, LAST] == last:
            return signed(here)
        if steps[here, PREFIX] == 0:
            codes.room[0] -= 1
            if codes.room[0] < 0:
                return FULL
            steps[here, PREFIX], steps[here, LAST] = prefix, last
            return signed(here)
        slot += 1


def spelled(codes: Codes, code: int) -> tuple[int, ...]:
    """The sequence that has a code."""
    items = []
    while code >= RESERVED:
        code, last = codes.steps[code].tolist()
        items.append(last)
    return tuple(reversed(items))
