"""Counts embeddings by listing, for as long as that costs less than making a plan would."""

from collections import defaultdict

import numpy as np

from gminer import costs
from gminer.counting.columns import NO_ROLE, Counts, Owners, Question
from gminer.counting.trie import PatternTrie
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.patterns.canonical import count_automorphisms, orbits
from gminer.patterns.pattern import Pattern
from gminer.work import Meter, OutOfWork

TOGETHER_FROM = 100  # questions


def listed(
    index: Index,
    questions: list[Question],
    owners: Owners,
    induced: bool,
    meter: Meter,
    threads: int,
) -> dict[Question, Counts]:
    """Return the embeddings of those questions whose listing is soon done."""
    found: dict[Question, Counts] = {}
    if len(questions) >= TOGETHER_FROM:
        for trie in _tries(index, questions, meter):
            found |= trie.embeddings(owners, induced, patience(index), meter, threads)
        return found
    roles = defaultdict(list)
    for pattern, role in questions:
        roles[pattern].append(role)
    for pattern, wanted in roles.items():
        if (images := _images(index, pattern, induced, meter)) is not None:
            found |= {Question(pattern, r): _credited(pattern, r, images, owners) for r in wanted}
    return found


def patience(index: Index) -> int:
    return costs.plan(index.n_vertices, index.graph.n_edges)


def _tries(index: Index, questions: list[Question], meter: Meter) -> list[PatternTrie]:
    tries: dict[int, PatternTrie] = {}
    for question in questions:
        meter.charge(0)
        adjacency, links = index.links(question.pattern)
        if id(adjacency) not in tries:
            tries[id(adjacency)] = PatternTrie(index, adjacency)
        tries[id(adjacency)].add(question, links.tolist())
    return list(tries.values())


def _images(index: Index, pattern: Pattern, induced: bool, meter: Meter) -> np.ndarray | None:
    steps = patience(index)
    most = max(steps // costs.CREDITED_IMAGE, index.n_vertices)
    try:
        return Matcher(index, pattern, most, Meter(meter.stop, steps), induced=induced).all_images()
    except OutOfWork:
        return None


def _credited(pattern: Pattern, role: int, images: np.ndarray, owners: Owners) -> Counts:
    if role == NO_ROLE:
        columns = images[:, :1]
    else:
        orbit = np.array(orbits(pattern))
        columns = images[:, orbit == orbit[role]]
    counts = Counts(*np.unique(owners.of_rank[columns], return_counts=True))
    return counts.times(count_automorphisms(pattern) // columns.shape[1])
