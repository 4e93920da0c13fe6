import math

import naive_statistics as naive
import numpy as np
import pytest

from gminer import stats
from gminer.errors import InputError

RATED = [(*row, rating) for row, rating in zip(naive.FIVE_RATINGS, [1, 9, 4, 2, 7], strict=True)]
# A hundred separate copies of Example 4.21. The values go round, so no place has higher ones.
MANY = [
    (*(f"{copy}-{name}" for name in row[:3]), RATED[(at + copy) % 5][3])
    for copy in range(100)
    for at, row in enumerate(RATED)
]


def estimate(rows=MANY, **options):
    return stats.estimate(rows, "1,2,3", 4, **options)


def test_the_interval_is_hoeffdings_at_the_vertex_bounded_size():
    matrix = naive.incidence(naive.object_sets([row[:3] for row in MANY]))
    values = [row[3] for row in MANY]
    weights = stats.weights(MANY, "1,2,3", scheme="all")
    for scheme, result in estimate(range=(1, 10), confidence=0.9, scheme="all").items():
        w = weights[scheme].weights
        mean, size = np.average(values, weights=w), w.sum() / (matrix @ w).max()
        half = 9 * math.sqrt(math.log(20) / (2 * size))
        assert (result.mean, result.low, result.high) == pytest.approx(
            (mean, max(1, mean - half), mean + half)
        )
        assert result.standard_error_bound == pytest.approx(4.5 / math.sqrt(w.sum()))
        assert (result.guaranteed, result.inequality) == (True, "hoeffding")


def test_minvars_interval_does_not_use_its_effective_size():
    result = estimate(range=(1, 10), scheme="minvar")
    assert result.effective_sample_size == pytest.approx(800 / 3)
    assert result.interval_sample_size <= 200 + 1e-6


def test_minvars_standard_error_allows_for_rows_that_lack_an_object():
    """Half the rows may be wholly their person's, and the others wholly their movie's."""
    rows = [("ann", "", 0)] * 50 + [("", "up", 1)] * 50
    result = stats.estimate(rows, "1,2", 3, variance=1, scheme="minvar")
    assert result.standard_error_bound == pytest.approx(math.sqrt(1 / 2))


def test_a_small_stated_variance_brings_in_bennett():
    result = estimate(range=(0, 100), variance=10)
    ratio = 100 * (result.high - result.mean) / 10
    exponent = 200 * 10 / 100**2 * ((1 + ratio) * math.log(1 + ratio) - ratio)
    assert (result.inequality, math.exp(-exponent)) == ("bennett", pytest.approx(0.025))
    assert result.standard_error_bound == pytest.approx(math.sqrt(10 / 200))
    assert estimate(range=(1, 10), variance=50).to_dict() == estimate(range=(1, 10)).to_dict()


def test_the_samples_own_range_and_variance_prove_nothing():
    result = estimate()
    assert not result.guaranteed
    assert (result.low, result.high, result.standard_error_bound) == (None, None, None)
    constant = estimate([(*row[:3], 5) for row in MANY], range=(1, 10))
    varied = estimate(range=(1, 10))
    assert constant.high - constant.low == pytest.approx(varied.high - varied.low)


def test_the_naive_interval_is_the_textbook_one():
    values = [row[3] for row in MANY]
    half = 1.959964 * np.std(values, ddof=1) / math.sqrt(500)
    result = estimate()
    assert (result.naive_low, result.naive_high) == pytest.approx((4.6 - half, 4.6 + half))


def test_one_row_gives_the_whole_range():
    result = estimate(RATED[:1], range=np.array([1, 10]))
    assert (result.mean, result.low, result.high) == (1, 1, 10)
    assert (result.naive_low, result.approximate_low) == (None, None)


def test_the_order_of_rows_changes_no_digit():
    rows = [(*row[:3], value) for row, value in zip(MANY, np.linspace(1, 10, 500), strict=True)]
    forwards, backwards = (
        estimate(each, range=(1, 10), scheme="all") for each in (rows, rows[::-1])
    )
    assert [r.to_dict() for r in forwards.values()] == [r.to_dict() for r in backwards.values()]


def test_rows_without_a_value_are_dropped_before_they_are_weighed():
    rows = [("ann", 1.0), ("ann", np.nan), ("bo", 3.0), ("cy", None)]
    with pytest.raises(InputError, match=r"row 2: .*missing.*--drop-missing"):
        stats.estimate(rows, 1, 2)
    result = stats.estimate(rows, 1, 2, drop_missing=True)
    assert (result.mean, result.effective_sample_size, result.dropped_rows) == (2, 2, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"range": (10, 1)}, "the lower first"),
        ({"range": (1, math.inf)}, "finite"),
        ({"range": 10}, "two finite numbers"),
        ({"range": (0, 1e200)}, "up to 1e100"),
        ({"range": (1, 8)}, "row 2: '9' in '4' is outside --range 1 8"),
        ({"confidence": 95}, "--confidence"),
        ({"variance": 0}, "--variance"),
        ({"scheme": "best"}, "fmn.*minvar"),
        ({"schem": "fmn"}, "Did you mean 'scheme'"),
    ],
)
def test_bad_options_name_the_cure(options, message):
    with pytest.raises(InputError, match=message):
        estimate(RATED, **options)
