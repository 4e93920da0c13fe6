"""Shapes with too many symmetries to list, whose images may each have several fits."""

import random
from collections import Counter as Tally
from itertools import combinations
from math import comb

import naive_labels as naive
import pytest
from inputs import as_json
from label_inputs import as_graph
from naive_labels import KINDS, graph_of
from test_several_labels import random_pattern

import gminer
from gminer.counting.counter import Counter
from gminer.matching.index import Index
from gminer.patterns.pattern import Pattern


def star(leaves):
    return ["hub", *leaves], {(0, v + 1, None) for v in range(len(leaves))}, False


def graph_of_a_star(leaves):
    labels, edges, _ = star(leaves)
    return as_graph(([{"hub"}, *map(set, labels[1:])], edges, False))


def test_a_run_counts_stars_of_nine_leaves():
    leaves = ["xy"] * 2 + ["x"] * 6 + ["y"] * 2
    rows = gminer.mine(
        graph_of_a_star(leaves), minsup=1, min_vertices=10, max_vertices=10, count=True
    )
    found = {row.pattern.labels.count("y"): row.images for row in rows}
    assert found == Tally(
        ys
        for chosen in combinations(leaves, 9)
        for ys in range(chosen.count("y"), 10 - chosen.count("x"))
    )


def test_a_large_star_is_counted_without_listing():
    graph = graph_of_a_star(["xy"] * 30 + ["x"] * 30)
    for last, images in ("y", comb(60, 9) - comb(30, 9)), (None, comb(60, 9)):
        pattern = Pattern(("hub", *"x" * 8, last), tuple((0, v, None) for v in range(1, 10)))
        assert Counter(Index(graph)).images([pattern]) == [images]


def test_leaves_that_all_differ_are_counted_and_listed():
    graph = graph_of_a_star(["ab", "ab", "bc", *"defghi", "i"])
    row = gminer.support(graph, as_json(star("abcdefghi")), count=True)
    assert (row.images, row.embeddings, len(row.occurrences())) == (2, 4, 2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_search_for_each_image_s_fit_agrees_with_brute_force(kind, monkeypatch):
    monkeypatch.setattr("gminer.matching.wildcards._symmetries", lambda *_: None)
    monkeypatch.setattr("gminer.counting.terms.MOST_LABELLINGS", 0)
    rng, graph = random.Random(kind), graph_of(kind)
    patterns = [random_pattern(rng, graph, KINDS[kind][-1]) for _ in range(60)]
    given = [Pattern(tuple(x), tuple(sorted(edges, key=repr)), d) for x, edges, d in patterns]
    counter = Counter(Index(as_graph(graph)))
    assert counter.images(given) == [len(naive.images(graph, p)) for p in patterns]
    for at, role, owners, counts in counter.by_vertex(given):
        orbit = naive.orbit(patterns[at], role)
        held = {
            (m[r], frozenset(m), frozenset(used))
            for m, used in naive.embeddings(graph, patterns[at])
            for r in orbit
        }
        assert dict(zip(owners, counts, strict=True)) == Tally(vertex for vertex, *_ in held)
    for pattern in patterns[:10]:
        table = gminer.support(as_graph(graph), as_json(pattern)).occurrences()
        assert len(table) == len(naive.images(graph, pattern))
