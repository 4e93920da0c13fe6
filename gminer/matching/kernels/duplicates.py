"""Picks one of the embeddings that wildcards, or several labels, let cover the same subgraph."""

import numpy as np

from gminer.compiled import inner, kernel
from gminer.matching.kernels.adjacency import has


@kernel
def is_first_of_its_image(
    rows: np.ndarray, domains: np.ndarray, wanted: np.ndarray, symmetries: np.ndarray
) -> np.ndarray:
    """Whether an automorphism of the pattern gives the lowest embedding onto each row's image.

    rows: (rows, places) the rank of the vertex, or the label of the edge, in each place.
    domains: (k, words) the vertices that have each role's label.
    wanted: (places,) the pattern's labels, negative for a wildcard.
    symmetries: (symmetries, places) those of the pattern without its labels, the identity first.
    """
    first = np.ones(len(rows), np.bool_)
    for at in range(len(rows)):
        lowest = symmetries[0]
        for moved in symmetries:
            if _is_lower(rows[at], moved, lowest) and _fits(rows[at], moved, domains, wanted):
                lowest = moved
        for place in range(len(lowest)):
            first[at] &= wanted[lowest[place]] == wanted[place]
    return first


@inner
def _is_lower(row: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    for place in range(len(one)):
        if one[place] != other[place]:
            return row[one[place]] < row[other[place]]
    return False


@inner
def _fits(row: np.ndarray, moved: np.ndarray, domains: np.ndarray, wanted: np.ndarray) -> bool:
    fits = True
    for role in range(len(domains)):
        fits &= has(domains, role, row[moved[role]])
    for edge in range(len(domains), len(moved)):
        fits &= wanted[edge] < 0 or wanted[edge] == row[moved[edge]]
    return fits
