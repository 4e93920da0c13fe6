"""Grows a sample of partial images by a vertex, to estimate how many a search would meet."""

import numpy as np

from gminer.compiled import kernel, signed
from gminer.counting.kernels.pairs import Pairs
from gminer.matching.kernels.adjacency import bisect, has

GOLDEN = 0.6180339887498949  # its multiples are spread evenly, and never fall into step with a list
MOST_LOOKS = 64  # at one vertex's neighbours. Of more, only some are tried


@kernel
def grow(
    pairs: Pairs, sample: np.ndarray, tied: np.ndarray, fits: np.ndarray, domain: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return the mean number of choices for one more vertex, and a sample with that vertex.

    sample: (images, placed). tied: the places that have a tie to it.
    fits: (ties, kinds). domain: (1, words).
    """
    size, placed = sample.shape
    found, shares = np.empty((size * MOST_LOOKS, 2), np.int64), np.empty(size * MOST_LOOKS)
    count, total = 0, 0.0
    for row in range(size):
        begin, end = pairs.start[sample[row, tied[0]]], pairs.start[sample[row, tied[0]] + 1]
        stride = (end - begin) // MOST_LOOKS + 1
        for at in range(begin + row % stride, end, stride):
            vertex = signed(pairs.neighbours[at])
            is_fit = has(domain, 0, vertex)
            for place in range(placed):
                is_fit = is_fit and sample[row, place] != vertex
            for tie in range(len(tied)):
                if is_fit:
                    tail = sample[row, tied[tie]]
                    arc = bisect(pairs.neighbours, pairs.start[tail], pairs.start[tail + 1], vertex)
                    is_joined = arc < pairs.start[tail + 1] and pairs.neighbours[arc] == vertex
                    is_fit = is_joined and fits[tie, pairs.kinds[arc]]
            if is_fit:
                total += stride
                found[count, 0], found[count, 1], shares[count] = row, vertex, total
                count += 1
    grown, chosen = np.empty((size if count else 0, placed + 1), np.int64), 0
    for row in range(len(grown)):
        while chosen < count - 1 and shares[chosen] < (row + row * GOLDEN % 1) * total / size:
            chosen += 1
        for place in range(placed):
            grown[row, place] = sample[found[chosen, 0], place]
        grown[row, placed] = found[chosen, 1]
    return total / size, grown
