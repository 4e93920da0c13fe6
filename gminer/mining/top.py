"""The K best-supported patterns, with ties kept.

The search goes best first. A floor sinks to the best pattern that the last search refused, a few
percent at a time, and each search seeks verdicts only. Once K patterns reach the floor, their
values are found side by side. If many more than K do, a last search finds the values, and its
threshold rises with the K-th best proved lower bound so far.
"""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heappush, heappushpop
from itertools import chain, islice

from gminer.errors import OutOfTime, plain_interrupts
from gminer.measures.bounds import EXACT, Goal
from gminer.measures.registry import population
from gminer.mining.found import Found, one_by_one
from gminer.mining.levelwise import LevelWise
from gminer.mining.limits import Limits
from gminer.results import Halt, Reason, Summary
from gminer.runtime.executor import Executor
from gminer.work import STEPS_PER_SECOND

SURPLUS = 2  # times K
SLOWEST_FALL, FASTEST_FALL = 0.93, 0.5
STEPS_OF_A_CHEAP_SEARCH = STEPS_PER_SECOND // 10


def top(
    wanted: int, executor: Executor, limits: Limits, goal: Goal, summary: Summary
) -> Iterator[list[Found]]:
    """Yield one list, the best first. `goal.threshold` is the least that the user accepts."""
    lowest = max(goal.threshold, 1)
    pool: list[Found] = []
    earlier: list[Found] = []

    def search_to(floor: float, precision: str) -> LevelWise:
        nonlocal earlier, pool
        earlier, pool = max(earlier, pool, key=len), []
        summary.restart(floor)
        search = LevelWise(executor, limits, Goal(floor, precision), summary)
        search.judge.seconds_of_a_bunch = 0  # it may be left at any verdict, with no work ahead
        return search

    try:
        floor: float = max(population(executor.context.index.graph, limits.options)[0], lowest)
        fall, steps, has_all = SLOWEST_FALL, 0, False
        while floor > lowest:
            search, began = search_to(floor, "decide"), summary.steps
            is_whole = _gather(search, wanted, pool, SURPLUS * wanted)
            if len(pool) >= wanted or not is_whole:
                has_all = len(pool) < SURPLUS * wanted
                break
            # Searches that are dear and get no dearer would add up, so the floor falls faster.
            steps, before = summary.steps - began, steps
            is_stuck = STEPS_OF_A_CHEAP_SEARCH < steps < 1.5 * before
            fall = max(fall * fall, FASTEST_FALL) if is_stuck else SLOWEST_FALL
            floor = max(min(floor * fall, search.best_refused), lowest)
        if has_all and goal.precision != "capped":
            _find_values(search, wanted, pool, goal.precision)
        else:
            search = search_to(floor, goal.precision)
            is_whole = _gather(search, wanted, pool)
        _settle(search, wanted, pool)
    except (Halt, OutOfTime, KeyboardInterrupt):
        yield _best(max(pool, earlier, key=len), wanted)
        raise
    summary.reach(max((summary.size_of(*size) for size in summary.sizes), default=0))
    summary.threshold = _cut(pool, wanted) or floor
    yield _best(pool, wanted)
    if not is_whole:
        raise Halt(Reason.PATTERN_SIZE)


@plain_interrupts()
def _gather(search: LevelWise, wanted: int, pool: list[Found], most: int | None = None) -> bool:
    """Return whether the search ended below the largest size that a pattern may have."""
    best: list[float] = []
    try:
        for found in islice(one_by_one(chain.from_iterable(search.levels())), most):
            pool.append(found)
            (heappush if len(best) < wanted else heappushpop)(best, found.verdict.bounds.lower)
            if len(best) == wanted and best[0] * (1 - 2 * EXACT) > search.goal.threshold:
                search.goal = search.goal._replace(threshold=best[0] * (1 - 2 * EXACT))
                search.summary.threshold = best[0]
    except Halt as halt:
        if halt.reason != Reason.PATTERN_SIZE:
            raise
        return False
    return True


def _find_values(search: LevelWise, wanted: int, pool: list[Found], precision: str) -> None:
    pool[:] = _best(pool, wanted)
    bounds = (found.verdict.bounds for found in pool)
    loose = [at for at, its in enumerate(bounds) if not (its.images and its.within(EXACT))]
    for at, found in zip(loose, search.tighten([pool[at] for at in loose], precision), strict=True):
        pool[at] = found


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
