"""Picks one of the embeddings that wildcards let cover the same subgraph."""

import numpy as np

from gminer.compiled import inner, kernel


@kernel
def is_first_of_its_image(
    rows: np.ndarray, codes: np.ndarray, wanted: np.ndarray, symmetries: np.ndarray
) -> np.ndarray:
    """Whether an automorphism of the pattern gives the lowest embedding onto each row's image.

    rows, codes: (rows, places) the vertex or edge in each place of the pattern, and its label.
    wanted: (places,) the pattern's labels, negative for a wildcard.
    symmetries: (symmetries, places) those of the pattern without its labels, the identity first.
    """
    first = np.ones(len(rows), np.bool_)
    for at in range(len(rows)):
        lowest = symmetries[0]
        for moved in symmetries:
            if _is_lower(rows[at], moved, lowest) and _fits(codes[at], moved, wanted):
                lowest = moved
        for place in range(len(wanted)):
            first[at] &= wanted[lowest[place]] == wanted[place]
    return first


@inner
def _is_lower(row: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    for place in range(len(one)):
        if one[place] != other[place]:
            return row[one[place]] < row[other[place]]
    return False


@inner
def _fits(codes: np.ndarray, moved: np.ndarray, wanted: np.ndarray) -> bool:
    place = 0
    while place < len(wanted) and (wanted[place] < 0 or wanted[place] == codes[moved[place]]):
        place += 1
    return place == len(wanted)
