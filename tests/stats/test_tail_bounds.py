import doctest
import math
from fractions import Fraction as F
from itertools import combinations, product

import naive_statistics as naive
import numpy as np
import pytest

from gminer import stats
from gminer.errors import InputError
from gminer.stats import api, bounds, decomposition

TABLE_4_1 = [[[1, 0, 1], [1, 1, 1]], [[0, 1, 1], [1, 1, 0]]]


def over(denominator, numerators):
    return (np.array(numerators, object) * F(1, denominator)).tolist()


def test_tables_4_2_and_4_3():
    parts = stats.hoeffding_decomposition(TABLE_4_1, exact=True)
    assert parts.mean == F(3, 4)
    assert {axes: term.tolist() for axes, term in parts.terms.items()} == {
        (0,): over(12, [1, -1]),
        (1,): over(12, [-1, 1]),
        (2,): [0, 0, 0],
        (0, 1): over(12, [[-1, 1], [1, -1]]),
        (0, 2): over(6, [[1, -2, 1], [-1, 2, -1]]),
        (1, 2): over(6, [[-1, -1, 2], [1, 1, -2]]),
        (0, 1, 2): over(6, [[[2, -1, -1], [-2, 1, 1]], [[-2, 1, 1], [2, -1, -1]]]),
    }
    assert list(parts.variances.values()) == over(144, [1, 1, 0, 1, 8, 8, 8])
    assert parts.variance == F(3, 16)


def test_variance_components_give_the_covariance_of_overlapping_examples():
    table = np.random.default_rng(0).random((2, 3, 2))
    chances = [[0.3, 0.7], [0.5, 0.1, 0.4], [0.9, 0.1]]
    parts = stats.hoeffding_decomposition(table, chances)
    points = list(np.ndindex(table.shape))
    for shared in [(0,), (1,), (0, 2), (0, 1, 2)]:
        moment = sum(
            table[x]
            * table[y]
            * math.prod(
                chances[i][x[i]] * (1 if i in shared else chances[i][y[i]]) for i in range(3)
            )
            for x, y in product(points, points)
            if all(x[i] == y[i] for i in shared)
        )
        components = [v for axes, v in parts.variances.items() if set(axes) <= set(shared)]
        assert moment - parts.mean**2 == pytest.approx(sum(components))


@pytest.mark.parametrize(
    ("values", "chances"),
    [([[1, 2], [3]], None), ([1, np.nan], None), ([1, 2], [[0.5, 0.6]]), ([1, 2], [[1.0]])],
)
def test_a_broken_table_is_refused(values, chances):
    with pytest.raises(InputError):
        stats.hoeffding_decomposition(values, chances)


def test_bounds_at_a_point_worked_out_by_hand():
    """With ε = 1/2, M = 2 and σ² = 1/4, Mε/σ² is 4."""
    assert bounds.hoeffding(0.5, 64, 2) == pytest.approx(math.exp(-2))
    assert bounds.bernstein(0.5, 14, 2, 0.25) == pytest.approx(math.exp(-3))
    assert bounds.weak_bennett(0.5, 16, 2, 0.25) == pytest.approx(5**-2)
    assert bounds.bennett(0.5, 16, 2, 0.25) == pytest.approx(math.exp(4) / 5**5)
    assert bounds.janson(0.5, 192, 3, 2) == pytest.approx(math.exp(-2))
    assert bounds.janson(0.5, 175, 8, 2, 0.25) == pytest.approx(math.exp(-3))
    assert bounds.u_statistic(0.5, 16, 3, 2) == pytest.approx(math.exp(-1 / 6))
    assert bounds.u_statistic(0.5, 7, 2, 2, 0.25) == pytest.approx(math.exp(-3 / 4))


def test_sample_error_has_the_units_of_a_squared_residual():
    def bound(unit, size=192_000):
        return bounds.sample_error(0.5 * unit**2, size, 2 * unit, lambda r: math.log(unit / r))

    assert bound(1) == pytest.approx(48 * math.exp(-10))
    assert bound(100) == pytest.approx(bound(1))
    assert bound(1, size=10) == 1


@pytest.mark.parametrize(
    "rows", [naive.FIVE_RATINGS, naive.PLANE, list(combinations(range(7), 2))], ids=len
)
@pytest.mark.parametrize("chance", [0.1, 0.5, 0.8])
def test_bounds_hold_for_the_exact_distribution(rows, chance):
    """Objects are coins, and a row is 1 if all its coins are: every outcome is listed."""
    shared = len(rows[0]) == 2
    matrix = naive.incidence(naive.object_sets(rows, shared))[: -len(rows)]
    coins = np.array(list(product([0, 1], repeat=len(matrix))))
    probability = np.where(coins, chance, 1 - chance).prod(axis=1)
    mean = chance ** len(rows[0])
    errors = (coins @ matrix == len(rows[0])) - mean
    deviation, variance = max(mean, 1 - mean), mean * (1 - mean)
    options = {"objects": naive.columns(rows), "shared_objects": shared}
    chromatic = stats.fractional_chromatic_number(rows, **options)
    for scheme, result in stats.weights(rows, scheme="all", **options).items():
        error, size = errors @ result.weights / result.weights.sum(), result.interval_sample_size
        assert probability @ error**2 <= variance / result.effective_sample_size + 1e-12
        for epsilon in np.linspace(0.05, 1, 20):
            limits = [bounds.hoeffding(epsilon, size, 0.5)] + [
                bound(epsilon, size, deviation, variance)
                for bound in (bounds.bennett, bounds.bernstein, bounds.weak_bennett)
            ]
            assert limits[1] <= min(limits[2:])
            for stated in (None, variance) if scheme == "eqw" else ():
                limits.append(bounds.janson(epsilon, len(rows), chromatic, deviation, stated))
                if shared:
                    limits.append(bounds.u_statistic(epsilon, 7, 2, deviation, stated))
            tail = max(probability @ (error >= epsilon), probability @ (error <= -epsilon))
            assert tail <= min(limits)


@pytest.mark.parametrize("arguments", [(0, 1, 1), (1, -1, 1), (1, 1, math.nan)])
def test_a_bound_needs_positive_numbers(arguments):
    with pytest.raises(InputError, match="above 0"):
        bounds.hoeffding(*arguments)


@pytest.mark.parametrize("module", [api, bounds, decomposition])
def test_the_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
