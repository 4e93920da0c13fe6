"""The counter's answers for a pattern in time: the chains of events on each map of its vertices."""

from collections.abc import Iterator

import numpy as np

from gminer.counting.columns import NO_ROLE, Counts, Owners, Question, Sum
from gminer.matching.event_sets import EventSets
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.patterns.pattern import Pattern
from gminer.work import Meter

MAPS_OF_A_PASS = 1 << 16


def count_in_time(
    index: Index, pattern: Pattern, owners: Owners, by_role: bool, meter: Meter
) -> Iterator[tuple[Question, Counts, Counts]]:
    """Yield the images and the embeddings of each orbit's first role, or else of the whole."""
    matcher, sets = Matcher(index, pattern, MAPS_OF_A_PASS, meter), EventSets(index, pattern)
    roles = matcher.orbit.tolist() if by_role else [NO_ROLE]
    images, embeddings = ({role: Sum(owners.size) for role in roles} for _ in range(2))
    for maps in matcher.in_any_order():
        counts = sets.counts(maps, meter)
        # A vertex has its role in an image by any of its maps, but the image counts once in all.
        is_counted = np.ones(len(maps), bool) if by_role else sets.is_first(maps)
        for column, role in enumerate(roles):
            theirs = owners.of_rank[maps[:, column]]
            images[role].add(Counts(theirs[is_counted], counts[is_counted]), 1)
            embeddings[role].add(Counts(theirs, counts), 1 if by_role else sets.automorphisms)
    for role in images:
        yield Question(pattern, role), images[role].counts(), embeddings[role].counts()
