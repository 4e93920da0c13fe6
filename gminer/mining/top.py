"""The K best-supported patterns, with ties kept.

The threshold is the K-th best proved lower bound so far. Until there are K patterns that would
prune nothing, so the search has a floor, and begins again with a lower one if it finds too few.
"""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heappush, heappushpop
from itertools import chain

from gminer.errors import OutOfTime, plain_interrupts
from gminer.measures.bounds import EXACT, Goal
from gminer.measures.registry import population
from gminer.mining.levelwise import Found, LevelWise
from gminer.mining.limits import Limits
from gminer.results import Halt, Summary
from gminer.runtime.executor import Executor

FLOOR_FALLS_BY = 2


def top(
    wanted: int, executor: Executor, limits: Limits, goal: Goal, summary: Summary
) -> Iterator[Found]:
    """Yield the best first. `goal.threshold` is the lowest support that the user accepts."""
    floor = float(population(executor.context.index.graph, limits.options)[0])
    lowest = max(goal.threshold, 1)
    pool: list[Found] = []
    earlier: list[Found] = []
    try:
        while True:
            floor = max(floor / FLOOR_FALLS_BY, lowest)
            summary.restart(floor)
            search = LevelWise(executor, limits, goal._replace(threshold=floor), summary)
            earlier, pool = pool, []
            _gather(search, wanted, pool)
            if len(pool) >= wanted or floor == lowest:
                break
        _settle(search, wanted, pool)
    except (Halt, OutOfTime, KeyboardInterrupt):
        yield from _best(max(earlier, pool, key=len), wanted)
        raise
    summary.reach(max((size for size, _ in summary.sizes), default=0))
    summary.threshold = _cut(pool, wanted) or floor
    yield from _best(pool, wanted)


@plain_interrupts()
def _gather(search: LevelWise, wanted: int, pool: list[Found]) -> None:
    best: list[float] = []
    for found in chain.from_iterable(search.levels()):
        pool.append(found)
        (heappush if len(best) < wanted else heappushpop)(best, found.verdict.bounds.lower)
        if len(best) == wanted and best[0] * (1 - 2 * EXACT) > search.goal.threshold:
            search.goal = search.goal._replace(threshold=best[0] * (1 - 2 * EXACT))
            search.summary.threshold = best[0]


def _settle(search: LevelWise, wanted: int, pool: list[Found]) -> None:
    """Make exact the supports on which it depends who is in."""
    pool[:] = _best(pool, wanted)
    if len(pool) <= wanted:
        return
    uppers = sorted(found.verdict.bounds.upper for found in pool)

    def in_doubt(found: Found) -> bool:
        bounds = found.verdict.bounds
        rivals = len(pool) - bisect_right(uppers, bounds.lower * (1 - 2 * EXACT)) - 1
        return rivals >= wanted and not bounds.within(EXACT)

    doubtful = [at for at, found in enumerate(pool) if in_doubt(found)]
    tightened = search.tighten([pool[at] for at in doubtful], "exact")
    for at, found in zip(doubtful, tightened, strict=True):
        is_open = not found.verdict.bounds.within(EXACT)  # a hard measure met its solver's limit
        search.summary.undecided += is_open and not found.verdict.undecided
        pool[at] = found._replace(verdict=found.verdict._replace(undecided=is_open))


def _cut(pool: list[Found], wanted: int) -> float:
    lowers = sorted((found.verdict.bounds.lower for found in pool), reverse=True)
    return lowers[wanted - 1] if len(lowers) >= wanted else 0


def _best(pool: list[Found], wanted: int) -> list[Found]:
    cut = _cut(pool, wanted) * (1 - EXACT)
    best = [found for found in pool if found.verdict.bounds.upper >= cut]
    return sorted(best, key=lambda found: -found.verdict.bounds.stated()[0])
