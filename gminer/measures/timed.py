"""What has a sound meaning on events, and how many images a measure's list stands for."""

from gminer.config.measure import MeasureOptions
from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.graph.window import require_window
from gminer.matching.event_sets import EventSets
from gminer.matching.matcher import Matcher
from gminer.matching.remainders import FIRST_MODULUS
from gminer.measures.bounds import Bounds


def check_timed(graph: Graph, options: MeasureOptions) -> None:
    require_window(graph)
    if options.induced:
        raise InputError(
            "--induced has no meaning with --time: vertices that meet again at another time would "
            "undo an image. Leave it out."
        )
    if not options.by_vertex:
        raise InputError(
            "With --time, images overlap if they share a vertex: a search sees only one of all "
            "the images on the same vertices. Leave out --overlap."
        )


def with_event_sets(matcher: Matcher, bounds: Bounds) -> Bounds:
    """A measure counts maps of vertices. Count their images instead, if 64 bits hold that."""
    if not bounds.images or not matcher.pattern.timed:
        return bounds
    sets = EventSets(matcher.index, matcher.pattern)
    images, embeddings = sets.totals(matcher)
    if (fits := embeddings // sets.automorphisms) >= FIRST_MODULUS:
        return bounds._replace(images=None)
    return bounds._replace(images=fits, repeats=fits - images)
