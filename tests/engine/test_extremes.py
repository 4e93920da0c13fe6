"""Inputs on which a plain method takes exponential time or quadratic memory.

Each test bounds counted work or allocated memory, never time.
"""

import math
import tracemalloc
from contextlib import contextmanager
from itertools import combinations

import pytest
from inputs import as_graph, clique, plain

import gminer
from gminer.matching import index, wildcards
from gminer.matching.matcher import Matcher
from gminer.patterns.pattern import Pattern
from gminer.work import Meter


@contextmanager
def at_most_megabytes(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit << 20
    finally:
        tracemalloc.stop()


def matcher_of(graph, pairs):
    edges = tuple((a, b, None) for a, b in pairs)
    pattern = Pattern((None,) * (1 + max(b for _, b, _ in edges)), edges, False)
    return Matcher(index.Index.of(graph), pattern, 100_000, Meter(limit=50_000_000))


def star(leaves):
    return [(0, leaf) for leaf in range(1, leaves + 1)]


@pytest.mark.parametrize("leaves", [39, 40, 41, 43])
def test_the_leaves_of_a_star_are_not_tried_in_every_subset(leaves):
    matcher = matcher_of(plain(star(leaves)), star(40))
    assert matcher.count() == math.comb(leaves, 40)
    assert len(matcher.pack()) == (leaves >= 40)


@pytest.mark.parametrize("size", [39, 40, 42])
def test_nor_are_the_vertices_of_a_clique(size):
    matcher = matcher_of(clique(size), combinations(range(40), 2))
    assert matcher.count() == math.comb(size, 40)
    assert len(matcher.pack()) == (size >= 40)


def test_many_edge_labels_give_no_parallel_candidates_in_a_simple_graph():
    edges = {(2 * at, 2 * at + 1, f"e{at // 2}") for at in range(2000)}
    result = gminer.mine(as_graph(([None] * 4000, edges, False)), minsup=2, max_vertices=2)
    assert [level["candidates"] for level in result.levels] == [1, 1000]


def test_the_open_additions_of_many_edge_labels_are_small(monkeypatch):
    monkeypatch.setattr("gminer.mining.limits.BUILT_IN_BUDGET", 400_000_000)
    edges = {(2 * at, 2 * at + 1, f"e{at // 2}") for at in range(4000)}
    graph = as_graph(([None] * 8000, edges, False))
    gminer.mine(graph, minsup=2, max_vertices=2)
    with at_most_megabytes(50), pytest.warns(gminer.IncompleteWarning):
        result = gminer.mine(graph, minsup=2, precision="decide")
    assert (len(result), result.summary.complete_to) == (2001, 2)


def test_the_sets_of_many_vertex_labels_are_not_all_kept(monkeypatch):
    monkeypatch.setattr(index, "BYTES_OF_MEMBERS", 1 << 16)
    labels = [f"v{at}" for at in range(8000)]
    ranks = index.Index(as_graph((labels, {(0, 1, None)}, False)))
    with at_most_megabytes(1):
        for label in labels:
            assert ranks.domains(Pattern((label,), (), False)).any()


def thick_triangle(parallel):
    edges = {(a, b, f"e{at}") for a, b in combinations(range(3), 2) for at in range(parallel)}
    return as_graph(([None] * 3, edges, False))


def test_wildcards_on_parallel_edges_are_not_all_held():
    graph = thick_triangle(1000)
    gminer.support(graph, "a -- b").occurrences(1)
    with at_most_megabytes(100):
        found = gminer.support(graph, "a -- b -- c -- a")
        table = found.occurrences(10)
    assert (found.support, found.images, len(table)) == (1, None, 10)


def test_wildcards_on_parallel_edges_are_counted_in_batches(monkeypatch):
    monkeypatch.setattr(wildcards, "ENTRIES_OF_A_BATCH", 30)
    found = gminer.support(thick_triangle(7), "a -- b -- c -- a", count=True, tau=10)
    assert found.images == len(found.occurrences()) == 7**3


def test_making_large_candidates_counts_against_the_budget(monkeypatch):
    def candidates_within_the_budget():
        with pytest.warns(gminer.IncompleteWarning):
            result = gminer.mine(clique(24), minsup=2, precision="decide")
        return sum(level["candidates"] for level in result.levels)

    monkeypatch.setattr("gminer.mining.limits.BUILT_IN_BUDGET", 200_000_000)
    charged = candidates_within_the_budget()
    monkeypatch.setattr("gminer.costs.tries", lambda *size: 0)
    assert charged < candidates_within_the_budget()


def test_mni_where_a_parent_leaves_one_orbit_two_domains():
    graph = gminer.read_graph([(6, 1), (6, 2), (1, 2), (2, 1)], directed=True)
    rows = gminer.mine(graph, minsup=2, min_vertices=2, max_vertices=2, measure="mni", induced=True)
    assert [(str(row.pattern), row.support) for row in rows] == [("a -> b -> a", 2)]
