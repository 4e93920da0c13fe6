"""No root holds up the others, no hub is quadratic, and no stop loses what was proved.

Each test bounds counted work or allocated memory, never time.
"""

import math
import random
import tracemalloc
from contextlib import suppress
from itertools import combinations, pairwise, product

import brute
import igraph
import numpy as np
import pytest
from inputs import as_graph, as_json, clique, plain

import gminer
from gminer.config.measure import MeasureOptions
from gminer.lp.columns import Columns
from gminer.lp.kernels.ascent import Point, Target, converge
from gminer.matching import search
from gminer.matching.index import Index
from gminer.matching.kernels import scout
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Goal
from gminer.measures.registry import measure
from gminer.patterns.notation import from_text
from gminer.work import Meter, OutOfWork

STAR = "a -- b, a -- c, a -- d, a -- e"


def path(size):
    return " -- ".join(f"v{at}" for at in range(size))


def ring(size):
    return f"{path(size)} -- v0"


def matcher(graph, text, steps, tau=100_000):
    return Matcher(Index.of(graph), from_text(text).finish(False), tau, Meter(limit=steps))


def last_bounds(graph, text, steps, precision="exact", threshold=0, **options):
    """The bounds when the goal is met or the steps run out."""
    its_matcher, options = matcher(graph, text, steps), MeasureOptions(**options)
    with suppress(OutOfWork):
        for bounds in measure(its_matcher, options, Goal(threshold, precision)):  # noqa: B007
            pass
    return bounds


def biclique(few, many):
    return plain(product(range(few), range(few, few + many)))


@pytest.mark.parametrize(
    ("graph", "text", "value"),
    [
        (lambda: clique(30), path(10), 3),
        (lambda: biclique(30, 300), path(8), 7.5),
        (lambda: biclique(31, 300), path(8), 7.75),
        (lambda: clique(39), path(20), 1.95),
        (lambda: clique(35), ring(12), 35 / 12),
    ],
)
def test_roots_without_an_image_hold_up_no_listing_and_no_packing(graph, text, value):
    graph = graph()
    assert matcher(graph, text, 10_000_000).all_images() is None
    assert sum(map(len, matcher(graph, text, 10_000_000).passes(20_000))) == 20_000
    assert last_bounds(graph, text, 100_000_000, "decide", value - 0.01).lower >= value - 0.011
    for precision, gap in ("auto", 0.01), ("exact", 1e-6):
        bounds = last_bounds(graph, text, 200_000_000, precision)
        assert bounds.within(gap)
        assert bounds.lower - 1e-9 <= value <= bounds.upper + 1e-9


def test_a_long_path_in_a_real_graph_gets_more_than_a_greedy_bound(shared):
    graph = gminer.read_graph(shared / "data/peer-lg/citeseer.lg")
    bounds = last_bounds(graph, path(14), 20_000_000, "auto")
    assert bounds.lower > len(matcher(graph, path(14), 10**9).pack()) > 60


@pytest.fixture(scope="module")
def grid():
    return gminer.read_graph(igraph.Graph.Lattice([100, 100], circular=False))


def test_an_lp_that_is_stopped_keeps_what_it_proved(grid):
    greedy = len(matcher(grid, STAR, 10**9).pack())
    found = [last_bounds(grid, STAR, steps, "auto", 500) for steps in (300_000, 3_000_000, 10**8)]
    assert [bounds.images for bounds in found] == [9604] * 3
    assert greedy <= found[0].lower <= found[1].lower < found[2].lower
    assert found[2].within(0.01)
    images, weights = found[1].packing
    assert weights.sum() == pytest.approx(found[1].lower)
    assert np.bincount(images.ravel(), np.repeat(weights, 5)).max() <= 1 + 1e-9


def test_so_does_one_of_another_overlap(grid):
    bounds = last_bounds(grid, "a -- b -- c -- d -- a", 30_000_000, "auto", 500, overlap="edge")
    assert bounds.within(0.01)


def wheel(spokes, labels=None):
    rim = [(at, at % spokes + 1, None) for at in range(1, spokes + 1)]
    edges = {*rim, *((0, at, None) for at in range(1, spokes + 1))}
    return as_graph((labels or [None] * (spokes + 1), edges, False))


@pytest.mark.parametrize("size", [4, 5, 6])
def test_a_cycle_is_not_quadratic_in_the_degree_of_a_hub(size):
    graph, steps = wheel(10_000), 500 * 10_000
    assert matcher(graph, ring(size), steps).count() == 10_000
    assert sum(map(len, matcher(graph, ring(size), steps).passes())) == 10_000
    bounds = last_bounds(graph, ring(size), 3 * steps)
    assert (bounds.lower, bounds.upper) == pytest.approx((1, 1))
    assert last_bounds(graph, ring(size), steps, measure="mni").lower == 10_001


def test_a_graph_that_is_larger_than_the_cache_is_listed_alike():
    grid = gminer.read_graph(igraph.Graph.Lattice([400, 400], circular=False))
    assert 2 * grid.n_edges > scout.ARCS_WORTH_SCOUTING
    counts = [matcher(grid, ring(size), 10**9).count() for size in (4, 5, 6)]
    assert counts == [399**2, 0, 2 * 399 * 398]


@pytest.mark.parametrize("order", ["hxyz", "xhyz", "xyzh"])
def test_nor_is_one_whose_labels_leave_it_no_symmetry(order):
    graph = wheel(9000, ["h", *"xyz" * 3000])
    text = " -- ".join(f"{label}:{label}" for label in order) + f" -- {order[0]}"
    assert last_bounds(graph, text, 1000 * 9000).images == 3000


@pytest.mark.parametrize("seed", range(40))
def test_short_turns_and_ranked_roots_list_each_image_once(seed, monkeypatch):
    monkeypatch.setattr(search, "STEPS_OF_A_TURN", 1 + seed % 3 * 20)
    rng, size, directed = random.Random(seed), 4 + seed % 3, seed % 4 == 0
    graph = brute.random_graph(seed, 7, 45 if directed else 26, 2, 1, directed)
    pairs = [*pairwise([*range(size), 0])]
    pairs += [[], [(0, size)], [(0, 2)], [(0, size), (2, size)]][seed % 5 % 4 if size < 6 else 0]
    labels = [rng.choice("xy") if seed % 2 else None for _ in range(1 + max(map(max, pairs)))]
    pattern = labels, {(a, b, None) for a, b in pairs}, directed
    expected = brute.images(graph, pattern)
    row = gminer.support(as_graph(graph), as_json(pattern))
    assert row.images == len(row.occurrences()) == len(expected)
    assert row.support == pytest.approx(brute.nu_star(expected))


@pytest.mark.parametrize(("text", "of_a_triple"), [(path(3), 3), (ring(3), 1)])
def test_images_that_two_edges_determine_are_not_held(text, of_a_triple):
    graph = clique(150)
    gminer.support(clique(5), text, overlap="two-edge")
    tracemalloc.start()
    row = gminer.support(graph, text, overlap="two-edge")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (row.support, row.exact) == (of_a_triple * math.comb(150, 3), True)
    assert peak < 10 << 20


def test_parallel_edges_let_triangles_share_two_edges_but_not_paths():
    edges = {(a, b, label) for a, b in combinations(range(3), 2) for label in "pq"}
    graph = as_graph(([None] * 3, edges, False))
    for text, value in (path(3), 12), (ring(3), 4):
        row = gminer.support(graph, text, overlap="two-edge", measure="msc")
        assert (row.support, row.upper) == (value, value)


def test_two_columns_do_not_push_each_other_out_of_the_working_set_for_ever():
    """Each is idle at the prices that the other leaves."""
    entries = """
        26 28 35 25  2 10 30 24  10 17 30 13  4 20 32 31  21 27 37 22  23 29 33 12
        5 11 16 3  15 16 17 18  8 15 19 14  1 7 28 6  2 10 17 24  1 7 11 6
        0 9 26 36  26 34 35 25  16 17 19 18  2 17 30 13  28 34 35 25
    """
    columns = Columns.of_rows(np.array(entries.split(), int).reshape(-1, 4), 38)
    points = (Point(np.zeros(17), np.zeros(38)) for _ in range(2))
    target = Target(1e-6, 0.0, False)
    lower, upper, *_ = converge(columns, *points, (0.0, np.inf), target, 0, 1_000_000)
    assert upper - lower <= 1e-6 * lower
