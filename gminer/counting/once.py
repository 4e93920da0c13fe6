"""Counts a pattern whose images may have several fits, as their vertices have several labels.

Its terms multiply with the labels that go together, so a listing that keeps one fit of each image
is tried for longer than usual, and to the end if there are too many terms.
"""

from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from gminer.counting.columns import NO_ROLE, Counts, Owners, Sum
from gminer.counting.listing import patience
from gminer.counting.terms import Terms, TooManyTerms, terms_of
from gminer.graph.label_sets import AND
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.patterns.canonical import count_automorphisms, orbits
from gminer.patterns.pattern import Pattern
from gminer.work import UNLIMITED, Meter, OutOfWork

MOST_PLANS_SAVED = 100
IMAGES_OF_A_PASS = 1 << 14


class Listed(NamedTuple):
    images: Counts
    embeddings: Counts


def listed_or_terms(
    index: Index, pattern: Pattern, owners: Owners, by_role: bool, induced: bool, meter: Meter
) -> dict[int, Listed] | dict[int, Terms]:
    """Answer for the first role of each orbit, or else for NO_ROLE."""
    together = None
    if index.graph.has_several_labels and (subgraphs := Subgraphs(index, pattern)).may_repeat:
        together = cache(partial(_together, index))
        if subgraphs.symmetries is not None:  # or else each listed fit costs a search
            turns = len(subgraphs.symmetries) // count_automorphisms(pattern)
            steps = patience(index) * min(turns**2, MOST_PLANS_SAVED)
            with suppress(OutOfWork):
                return _listed(subgraphs, owners, by_role, induced, Meter(meter.stop, steps))
    with suppress(TooManyTerms):
        return terms_of(pattern, by_role, meter, together)
    return _listed(
        Subgraphs(index, pattern), owners, by_role, induced, Meter(meter.stop, UNLIMITED)
    )


def _listed(
    subgraphs: Subgraphs, owners: Owners, by_role: bool, induced: bool, meter: Meter
) -> dict[int, Listed]:
    pattern = subgraphs.pattern
    members: dict[int, list[int]] = {} if by_role else {NO_ROLE: []}
    for role, first in enumerate(orbits(pattern) if by_role else ()):
        members.setdefault(first, []).append(role)
    sums = {first: (Sum(owners.size), Sum(owners.size)) for first in members}
    matcher = Matcher(subgraphs.index, pattern, IMAGES_OF_A_PASS, meter, induced=induced)
    automorphisms = count_automorphisms(pattern)
    for fits in (fits for maps in matcher.in_any_order() for fits in subgraphs.fits(maps, meter)):
        for first, orbit in members.items():
            images, embeddings = sums[first]
            for role in orbit or [0]:
                whose = owners.of_rank[fits[:, role]]
                is_first = subgraphs.are_first(fits, role, orbit)
                images.add(Counts(whose, is_first.astype(np.int64)), 1)
                each = automorphisms // (len(orbit) or 1)
                embeddings.add(Counts(whose, np.ones(len(whose), np.int64)), each)
    return {first: Listed(*map(Sum.counts, both)) for first, both in sums.items()}


def _together(index: Index, one: str, other: str) -> str | None:
    both = AND.join(sorted({*one.split(AND), *other.split(AND)}))
    return both if index.domains(Pattern((both,), ())).any() else None
