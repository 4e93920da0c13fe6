"""How many of the fits that a measure counted are a subgraph that another of them is too."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds
from gminer.work import OutOfWork

FITS_OF_A_BATCH = 1 << 16


def search_for_repeats(matcher: Matcher, induced: bool, bounds: Bounds) -> Bounds:
    """A measure keeps no list, so the fits are listed again if they can repeat. They are few."""
    index, pattern, meter = matcher.index, matcher.pattern, matcher.meter
    again = Matcher(index, pattern, matcher.tau, meter, matcher.domains, induced)
    with suppress(OutOfWork):
        return bounds._replace(repeats=Subgraphs(index, pattern).repeats(_fits(again), meter))
    return bounds._replace(repeats=None)


def _fits(matcher: Matcher) -> Iterator[np.ndarray]:
    """The search is not even planned unless its fits are asked for."""
    yield from matcher.listing().batches(FITS_OF_A_BATCH)
