"""How many of the fits that a measure counted are a subgraph that another of them is too."""

from contextlib import suppress

from gminer.matching.event_sets import FIRST_MODULUS, EventSets
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds
from gminer.work import OutOfWork


def search_for_repeats(matcher: Matcher, induced: bool, bounds: Bounds) -> Bounds:
    """A measure keeps no list, so the fits are listed again if they can repeat. They are few."""
    index, pattern, meter = matcher.index, matcher.pattern, matcher.meter
    again = Matcher(index, pattern, matcher.tau, meter, matcher.domains, induced)
    with suppress(OutOfWork):
        if not pattern.timed:
            return bounds._replace(repeats=Subgraphs(index, pattern).repeats(again.passes(), meter))
        if not (sets := EventSets(index, pattern)).may_repeat:
            return bounds
        images, fits = sets.totals(again)
        if fits < FIRST_MODULUS:
            return bounds._replace(images=fits, repeats=fits - images)
    return bounds._replace(repeats=None)
