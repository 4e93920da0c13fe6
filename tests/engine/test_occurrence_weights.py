"""The weights of occurrences are a packing, without a solver's noise."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import igraph
import numpy as np
import pytest

import gminer
from gminer.lp.columns import Columns
from gminer.mining.occurrences import without_noise


@pytest.mark.parametrize("walk", ["ab", "abc", "abca", "abcda"])
@pytest.mark.parametrize("options", [{}, {"tau": 20}, {"overlap": "edge"}])
def test_weights_near_a_simple_fraction_are_that_fraction(walk, options):
    row = gminer.support(igraph.Graph.Famous("Zachary"), " -- ".join(walk), **options)
    lines, loads = row.occurrences().to_pylist(), Counter()
    weights = [line["weight"] for line in lines]
    for weight in weights:
        simple = float(Fraction(weight).limit_denominator(12))
        assert weight == simple or abs(weight - simple) > 1e-9
    for line in lines:
        vertices = [line[name] for name in walk]
        used = map(frozenset, pairwise(vertices)) if "overlap" in options else vertices
        loads.update(dict.fromkeys(used, line["weight"]))
    assert max(loads.values()) <= 1 + 1e-14
    assert sum(weights) == pytest.approx(row.support, rel=1e-9)
    assert weights == sorted(weights, reverse=True)
    assert row.images in (None, len(lines))


def test_other_weights_make_room_for_one_that_is_rounded_up():
    weights = np.array([0.5 - 8e-10, 0.23, 0.27 + 8e-10, 0.123])
    tidy = without_noise(weights, Columns.of_rows(np.array([[0], [0], [0], [1]]), 2))
    assert (tidy[0], tidy[3]) == (0.5, 0.123)
    assert tidy[:3].sum() <= 1 + 1e-15
    assert tidy == pytest.approx(weights, abs=1e-9)
