"""Which of the frequent patterns are reported: all, the maximal ones or the closed ones.

A superpattern contains one with just one edge more, whose support is no lower than its own. So a
pattern is compared with its children only, and waits until the next level is finished.
"""

from collections.abc import Iterator
from itertools import chain, groupby

from gminer.measures.bounds import EXACT, Bounds
from gminer.mining.found import Found, Judged, one_by_one
from gminer.mining.levelwise import Levels, LevelWise

Pair = tuple[int, int]  # the serial numbers of a parent and its child


def every(levels: Levels, search: LevelWise) -> Iterator[Judged]:
    for size, level in enumerate(levels, 1):
        yield from level
        search.finish(size)


def unbeaten(levels: Levels, search: LevelWise, by_value: bool) -> Iterator[Judged]:
    """Yield the patterns with no frequent child or, `by_value`, none with the same support."""
    waiting: dict[int, Found] = {}
    beaten: set[int] = set()
    for size, level in enumerate(levels, 1):
        fresh = {found.candidate.serial: found for found in one_by_one(level)}
        waiting |= fresh
        pairs = [
            (parent, child)
            for child, found in fresh.items()
            for parent in found.candidate.parents
            if parent in waiting and not found.verdict.undecided
        ]
        beaten |= _equalled(search, waiting, pairs) if by_value else {parent for parent, _ in pairs}
        done = [waiting.pop(serial) for serial in list(waiting) if serial not in fresh]
        yield from _by_batch(found for found in done if found.candidate.serial not in beaten)
        beaten &= waiting.keys()
        search.finish(size - 1)
    yield from _by_batch(found for serial, found in waiting.items() if serial not in beaten)
    search.finish(size)


def _by_batch(found: Iterator[Found]) -> Iterator[Judged]:
    return (Judged.of([*its]) for _, its in groupby(found, lambda one: id(one.candidate.batch)))


def _equalled(search: LevelWise, found: dict[int, Found], pairs: list[Pair]) -> set[int]:
    """Return the parents whose support a child equals, tightening `found` where that is open."""
    equalled = set()
    for precision in "auto", "exact", None:
        answers = [is_same(*(found[one].verdict.bounds for one in pair)) for pair in pairs]
        equalled |= {parent for (parent, _), same in zip(pairs, answers, strict=True) if same}
        pairs = [
            pair
            for pair, same in zip(pairs, answers, strict=True)
            if same is None and pair[0] not in equalled
        ]
        if precision == "exact" or (precision and search.goal.precision == "decide"):
            involved = (found[serial] for serial in dict.fromkeys(chain.from_iterable(pairs)))
            loose = [one for one in involved if not one.verdict.bounds.within(EXACT)]
            found |= {one.candidate.serial: one for one in search.tighten(loose, precision)}
    for parent in {parent for parent, _ in pairs}:  # a hard measure met its solver's limit
        search.summary.undecided += not found[parent].verdict.undecided
        found[parent] = found[parent]._replace(
            verdict=found[parent].verdict._replace(undecided=True)
        )
    return equalled


def is_same(higher: Bounds, lower: Bounds) -> bool | None:
    """Whether a support that is known to be no higher than another is the same; None if open."""
    if lower.upper < higher.lower * (1 - EXACT):
        return False
    if lower.lower >= higher.upper * (1 - EXACT) or (higher.within(EXACT) and lower.within(EXACT)):
        return True
    return None
