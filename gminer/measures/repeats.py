"""How many of the fits that a measure counted are a subgraph that another of them is too."""

from contextlib import suppress

from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds
from gminer.work import OutOfWork


def search_for_repeats(matcher: Matcher, induced: bool, bounds: Bounds) -> Bounds:
    """The fits are looked at only if they can repeat. They are few."""
    index, pattern, meter = matcher.index, matcher.pattern, matcher.meter
    if induced:
        matcher = Matcher(index, pattern, matcher.tau, meter, matcher.domains, induced)
    fits = matcher.in_any_order()
    with suppress(OutOfWork):
        return bounds._replace(repeats=Subgraphs(index, pattern).repeats(fits, meter))
    return bounds._replace(repeats=None)
