"""The first-order pass: coordinate ascent on the augmented Lagrangian of the packing LP.

Few columns have weight in an optimum, so it sifts them. A turn ascends on a working set, and then
makes its prices cover all the columns. Those that were too cheap join the set, and idle ones leave.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, short_kernel, signed, unsigned
from gminer.lp.columns import Columns
from gminer.lp.kernels.proof import cost, make_cover, make_feasible, of_width, span, spread

ROUNDING = 1e-12  # no gap is expected to close further
MODEST = 10_000  # the most entries of an LP that is worth polishing
PENALTY = 0.5
PRICE_STEP = 1.1
IDLE_COST = 1.1  # of a column without weight
WORTH_JOINING = 0.001  # a column's shortfall, as a share of the gap
FIRST_SHORTFALL = 0.02  # the same, outright, before any column has weight
FIRST_ROUNDS, MORE_ROUNDS, MOST_ROUNDS = 4, 2, 100  # of a turn
LOOKS_OF_A_ROUND, LOOKS_OF_A_PROOF = 5, 12  # at each entry of the working set


class Point(NamedTuple):
    weights: np.ndarray  # (columns,)
    prices: np.ndarray  # (resources,)


class Target(NamedTuple):
    """To show that the optimum is below `threshold`, or is not and is known to within `gap`."""

    gap: float
    threshold: float
    polish: bool  # then take half as many turns again, which about doubles the digits


class WorkingSet(NamedTuple):
    members: np.ndarray  # (columns,) in random order: neighbours in a listing are too much alike
    moves: np.ndarray  # (columns,) how often each has joined or left, so odd for a member
    cheap: np.ndarray  # (columns,) those that are to join
    start: np.ndarray  # the members' entries are copied, so that they lie together
    entries: np.ndarray
    weights: np.ndarray
    proved: np.ndarray  # (columns,) the weights, made feasible


@kernel
def converge(
    columns: Columns,
    point: Point,
    best: Point,
    bounds: tuple[float, float],
    target: Target,
    turn: int,
    most_looks: int,
) -> tuple[float, float, int, int]:
    """Move `point` until the target is met, or the looks run out after at least one turn.

    `best` is the packing and the cover that prove `bounds`, and is kept so. Return the new bounds,
    the next turn and the looks.
    """
    columns, resources = _compact(columns)
    prices = np.empty((2, len(resources)))
    for new, old in enumerate(resources):
        prices[0, new], prices[1, new] = point.prices[old], best.prices[old]
    points = Point(point.weights, prices[0]), Point(best.weights, prices[1])
    outcome = converge_compact(columns, points[0], points[1], bounds, target, turn, most_looks)
    for new, old in enumerate(resources):
        point.prices[old], best.prices[old] = prices[0, new], prices[1, new]
    return outcome


@kernel
def converge_compact(
    columns: Columns,
    point: Point,
    best: Point,
    bounds: tuple[float, float],
    target: Target,
    turn: int,
    most_looks: int,
) -> tuple[float, float, int, int]:
    """The same where every resource is in use."""
    (lower, upper), n, m = bounds, len(point.weights), columns.n_resources
    work = WorkingSet(
        np.empty(n, np.int64),
        np.zeros(n, np.int32),
        np.empty(n, np.int64),
        np.zeros(n + 1, np.int64),
        np.empty(len(columns.entries), np.int32),
        np.empty(n),
        np.empty(n),
    )
    prices, cover, pressure = point.prices, point.prices.copy(), np.empty(m)
    size, looks, gap, last_turn = 0, 0, target.gap, -1
    for column in range(n):
        if point.weights[column] > 0:
            size = _join(work, size, column)
    while True:
        shortfall = WORTH_JOINING * (1 - lower / upper) if turn else FIRST_SHORTFALL * (size == 0)
        total, n_cheap = make_cover(columns, cover, work.cheap, shortfall)
        if total <= upper:
            upper = total
            for resource in range(m):
                best.prices[resource] = cover[resource]
        if target.polish and last_turn < 0 and is_enough(lower, upper, gap, target.threshold):
            gap, last_turn = 0.0, turn + turn // 2 + 2
        is_late = looks > most_looks and last_turn < 0
        if is_enough(lower, upper, gap, target.threshold) or turn == last_turn or is_late:
            break
        for at in range(0, n_cheap, n_cheap // (m + 1) + 1):  # a basis has m columns at most
            size = _join(work, size, work.cheap[at])
        _gather(columns, point.weights, work, size)
        part = Columns(work.start[: size + 1], work.entries, m, columns.width)
        rounds = min(FIRST_ROUNDS + MORE_ROUNDS * turn, MOST_ROUNDS)
        _ascend(part, work.weights[:size], prices, pressure, rounds)
        for at in range(size):
            point.weights[work.members[at]] = work.proved[at] = work.weights[at]
        total = make_feasible(part, work.proved[:size])
        if total >= lower:
            lower = total
            _expand(work, size, best.weights)
        looks += (LOOKS_OF_A_ROUND * rounds + LOOKS_OF_A_PROOF) * work.start[size]
        looks += (rounds + LOOKS_OF_A_PROOF) * m // 2 + len(columns.entries) + n
        size = _drop_idle(part, prices, work)
        for resource in range(m):
            cover[resource] = prices[resource]
        make_cover(part, cover, work.cheap, 1.0)  # so that only other columns are found cheap
        turn += 1
    return lower, upper, turn, looks + 4 * len(columns.entries)


@short_kernel
def is_enough(lower: float, upper: float, gap: float, threshold: float) -> bool:
    width = upper - lower
    if upper < threshold or width <= ROUNDING * lower:
        return True
    return lower >= threshold and width <= gap * lower


@kernel
def column_costs(columns: Columns, prices: np.ndarray) -> np.ndarray:
    """The total price of each column."""
    totals = np.empty(len(columns.start) - 1)
    for column in range(len(totals)):
        totals[column] = cost(columns, column, prices)
    return totals


@kernel
def _compact(columns: Columns) -> tuple[Columns, np.ndarray]:
    """Number the resources in use from 0. Return the columns, and each one's old number."""
    number = np.zeros(columns.n_resources, np.int32)
    entries = np.empty(len(columns.entries), np.int32)
    resources = np.empty(min(columns.n_resources, len(entries)), np.int64)
    used = 0
    for at in range(len(entries)):
        resource = np.uint32(columns.entries[at])
        if number[resource] == 0:
            resources[used] = resource
            used += 1
            number[resource] = used
        entries[at] = number[resource] - 1
    return Columns(columns.start, entries, used, columns.width), resources[:used]


@inner
def _join(work: WorkingSet, size: int, column: int) -> int:
    """Put a column in a pseudo-random place among the members. Return how many they now are."""
    if work.moves[column] & 1:
        return size
    mixed = (column + 1) * 0x2545F4914F6CDD1D
    place = ((mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D >> 32 & 0x7FFFFFFF) * (size + 1) >> 31
    work.members[size] = work.members[place]
    work.members[place] = column
    work.moves[column] += 1
    return size + 1


@inner
def _gather(columns: Columns, weights: np.ndarray, work: WorkingSet, size: int) -> None:
    filled = 0
    for at in range(size):
        column = work.members[at]
        for entry in range(*span(columns, column)):
            work.entries[unsigned(filled)] = columns.entries[entry]
            filled += 1
        work.start[at + 1], work.weights[at] = filled, weights[column]


@inner
def _expand(work: WorkingSet, size: int, weights: np.ndarray) -> None:
    for column in range(len(weights)):
        weights[column] = 0.0
    for at in range(size):
        weights[work.members[at]] = work.proved[at]


@inner
def _drop_idle(part: Columns, prices: np.ndarray, work: WorkingSet) -> int:
    size = 0
    for at in range(len(part.start) - 1):
        column = work.members[at]
        stays = (work.weights[at] > 0) | (cost(part, at, prices) < IDLE_COST)
        stays |= work.moves[column] > 1  # or two could push each other out for ever
        work.members[size] = column
        work.moves[column] += not stays
        size += stays
    return size


@inner
def _ascend(
    columns: Columns, weights: np.ndarray, prices: np.ndarray, pressure: np.ndarray, rounds: int
) -> None:
    """Improve `weights` and `prices` in place. `pressure` is price + PENALTY · (load − 1).

    A round sweeps forwards and then backwards. Sweeps in one direction diverge where many columns
    share few resources, as in a clique.
    """
    for resource in range(len(prices)):
        pressure[resource] = prices[resource] - PENALTY
    for column in range(len(weights)):
        spread(columns, column, PENALTY * weights[column], pressure)
    for _ in range(rounds):
        if columns.width == 4:
            _sweep(of_width(columns, signed(4)), weights, pressure)
        elif columns.width == 5:
            _sweep(of_width(columns, signed(5)), weights, pressure)
        else:
            _sweep(columns, weights, pressure)
        for resource in range(len(prices)):
            change = PRICE_STEP * (max(pressure[resource], 0.0) - prices[resource])
            pressure[resource] += change
            prices[resource] += change


@inner
def _sweep(columns: Columns, weights: np.ndarray, pressure: np.ndarray) -> None:
    for at in range(2 * len(weights)):
        column = min(at, 2 * len(weights) - 1 - at)
        (begin, end), weight = span(columns, column), weights[unsigned(column)]
        rate = 1 / (PENALTY * max(signed(end - begin), 1))
        step = max((1 - cost(columns, column, pressure)) * rate, -weight)
        weights[unsigned(column)] = weight + step
        spread(columns, column, PENALTY * step, pressure)
