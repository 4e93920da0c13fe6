"""What a glance at its list of images proves of a pattern's support, for a batch at once."""

import numpy as np

from gminer import costs
from gminer.config.measure import MeasureOptions
from gminer.lp.packing import SMALL
from gminer.matching.index import Index
from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import Lists
from gminer.measures.bounds import GAP_OF_ALL_IMAGES
from gminer.measures.kernels.lists import fewest_takers, pack_and_cover
from gminer.measures.kernels.short_lps import solve
from gminer.work import Meter

Bracket = tuple[np.ndarray, np.ndarray]  # lower and upper bounds

# A list pays while it costs less than the search that it saves. MNI needs a witness for each vertex
# up to the threshold, ν* near it needs the list anyway, and `graphs` searches many graphs in vain.
# These are the images that always pay, and those for each unit of the threshold.
FEW, FEW_OTHERWISE = {"nu": (16_384, 4), "graphs": (16_384, 256)}, (2048, 4)
NEVER_FEW = 1 << 20


def longest_list(options: MeasureOptions, threshold: float) -> int:
    always, by_threshold = FEW.get(options.measure, FEW_OTHERWISE)
    return min(max(always, by_threshold * int(threshold)), NEVER_FEW, options.tau)


def bound(
    lists: Lists,
    orbits: np.ndarray,
    needed: float,
    valued: np.ndarray,
    index: Index,
    options: MeasureOptions,
) -> Bracket:
    """Bound each support. One that is sure to reach `needed` need be close only if it is `valued`.

    Only what is rare without `induced` may prune, so that is what the upper bound is of.
    """
    # The LP gives a long list's value sooner than a whole greedy packing and cover do.
    enough = np.where(valued & (np.diff(lists.start) <= SMALL), np.inf, needed)
    nothing = np.zeros(len(lists.chosen))
    if not options.by_vertex:
        return nothing, np.where(np.diff(lists.start), np.inf, 0)
    # No measure passes MNI, as the vertices that take one role meet every image.
    lower, upper = GLANCES.get(options.measure, _by_takers)(lists, orbits, enough, index)
    return lower if options.measure in GLANCES and not options.induced else nothing, upper


def takes_lists(options: MeasureOptions) -> bool:
    """Whether its list is all that a pattern needs, where a glance at it is not enough."""
    return options.measure == "nu" and options.by_vertex and not options.induced


def solve_briefly(
    lists: Lists, bounds: Bracket, needed: float, valued: np.ndarray, index: Index, meter: Meter
) -> Bracket:
    """Give a little of the LP to the lists whose verdict is open or, if `valued`, whose value is.

    The values of the smallest are left to CBC.
    """
    lower, upper = both = np.array(bounds)
    gaps = np.where(valued & (np.diff(lists.start) > SMALL), GAP_OF_ALL_IMAGES, np.inf)
    if ((needed <= upper) & ((lower < needed) | (gaps < np.inf))).any():
        with meter.solving():
            number = np.zeros(index.n_vertices, np.int32)
            meter.spend(costs.ascent(solve(lists.images, lists.start, gaps, needed, number, both)))
    return lower, upper


def _by_packing(lists: Lists, orbits: np.ndarray, enough: np.ndarray, index: Index) -> Bracket:
    counts, seen = np.empty((2, len(orbits))), np.zeros((2, index.n_vertices), np.int32)
    pack_and_cover(lists.images, lists.start, enough, seen, counts)
    packed, covering = counts
    upper = np.where(covering < 0, np.diff(lists.start), covering)
    return packed, np.minimum(upper, index.n_vertices / orbits.shape[1])


def _by_takers(lists: Lists, orbits: np.ndarray, enough: np.ndarray, index: Index) -> Bracket:
    fewest = _takers(lists.images, lists.start, orbits, index.n_vertices)
    return fewest, fewest


def _by_graphs(lists: Lists, orbits: np.ndarray, enough: np.ndarray, index: Index) -> Bracket:
    parts = index.part_of[lists.images.first[: lists.start[-1]]]
    of_parts = Packed(parts, parts.astype(lists.images.low.dtype)[:, None].copy())
    found = _takers(of_parts, lists.start, orbits[:, :1].copy(), index.graph.n_parts)
    return found, found


def _takers(images: Packed, start: np.ndarray, orbits: np.ndarray, n: int) -> np.ndarray:
    fewest = np.full(len(orbits), float(n))
    fewest_takers(images, start, orbits, np.zeros(n, np.int32), fewest)
    return fewest


GLANCES = {"nu": _by_packing, "mni": _by_takers, "graphs": _by_graphs}
