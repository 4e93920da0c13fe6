"""Picks one of the embeddings that wildcards, or several labels, let cover the same subgraph."""

import numpy as np

from gminer.compiled import inner, kernel, unsigned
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
    first, keeps_labels = np.ones(len(rows), np.bool_), np.ones(len(symmetries), np.bool_)
    for turn in range(len(symmetries)):
        for place in range(symmetries.shape[1]):
            keeps_labels[turn] &= wanted[symmetries[turn, place]] == wanted[place]
    _flag(rows, domains, wanted, symmetries, keeps_labels, first)
    return first


@inner
def _flag(
    rows: np.ndarray,
    domains: np.ndarray,
    wanted: np.ndarray,
    symmetries: np.ndarray,
    keeps_labels: np.ndarray,
    first: np.ndarray,
) -> None:
    """Most rows fit in no other way, and then nothing has to be compared."""
    for at in range(len(rows)):
        row, rival = rows[at], -1
        for turn in range(len(symmetries)):
            is_rival = not keeps_labels[turn] and _fits(row, symmetries[turn], domains, wanted)
            if is_rival and (rival < 0 or _is_lower(row, symmetries[turn], symmetries[rival])):
                rival = turn
        if rival >= 0:
            first[at] = False
            for turn in range(len(symmetries)):
                if keeps_labels[turn] and _is_lower(row, symmetries[turn], symmetries[rival]):
                    first[at] = True
                    break


@inner
def _is_lower(row: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    for place in range(len(one)):
        if one[place] != other[place]:
            return row[one[place]] < row[other[place]]
    return False


@inner
def _fits(row: np.ndarray, moved: np.ndarray, domains: np.ndarray, wanted: np.ndarray) -> bool:
    role, edge = 0, len(domains)
    while role < len(domains) and has(domains, role, row[unsigned(moved[role])]):
        role += 1
    while edge < len(moved) and (wanted[edge] < 0 or wanted[edge] == row[moved[edge]]):
        edge += 1
    return role == len(domains) and edge == len(moved)
