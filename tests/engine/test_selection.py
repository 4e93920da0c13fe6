"""Each way of choosing patterns, against choosing from every pattern by brute force."""

from collections import Counter
from functools import cache

import brute
import pytest
from inputs import as_graph, cycle
from test_against_brute_force import KINDS, mined, truth

import gminer

CASES = [(kind, seed) for kind in ("plain", "labelled", "parallel", "directed") for seed in (0, 1)]
EFFORTS = [{}, {"tau": 3}, {"tau": 3, "precision": "decide"}]


@cache
def subpatterns(key, directed):
    pattern = brute.pattern_of_form(key, directed)
    return set(brute.subgraphs_by_form(pattern, len(key[0]))) - {key}


@pytest.mark.parametrize(("kind", "seed"), CASES)
@pytest.mark.parametrize("max_edges", [3, None])
def test_maximal_and_closed(kind, seed, max_edges):
    graph, expected = truth(kind, seed)
    minsup, size = KINDS[kind][5:]
    values = {
        key: value
        for key, (value, _) in expected.items()
        if value >= minsup - 1e-6 and len(key[1]) <= (max_edges or 99)
    }
    below = [(small, large) for large in values for small in subpatterns(large, graph[2])]
    maximal = set(values) - {small for small, _ in below}
    closed = set(values) - {small for small, large in below if values[large] > values[small] - 1e-7}
    assert maximal < closed
    for effort in EFFORTS:
        options = {"minsup": minsup, "max_vertices": size, "max_edges": max_edges, **effort}
        assert set(mined(graph, maximal=True, **options)) == maximal
        assert set(mined(graph, closed=True, **options)) == closed


@pytest.mark.parametrize(("kind", "seed"), CASES)
@pytest.mark.parametrize(("wanted", "least"), [(1, None), (4, None), (7, 3), (10_000, 4)])
def test_top_keeps_ties(kind, seed, wanted, least):
    graph, expected = truth(kind, seed)
    values = {key: value for key, (value, _) in expected.items() if len(key[0]) >= (least or 2)}
    cut = sorted(values.values(), reverse=True)[:wanted][-1]
    for effort in EFFORTS[: 1 if wanted > 100 else 3]:
        rows = mined(graph, top=wanted, min_vertices=least, max_vertices=KINDS[kind][6], **effort)
        assert set(rows) == {key for key, value in values.items() if value > cut - 1e-7}
        supports = [row.support for row in rows.values()]
        assert supports == sorted(supports, reverse=True)


def test_top_needs_no_size_limit():
    result = gminer.mine(cycle(60), top=3)
    assert result.complete
    assert [row.support for row in result] == pytest.approx([30, 20, 15])


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"include_label": "x"}, lambda vertices, edges: vertices["x"]),
        ({"include_label": ["y", "q"]}, lambda vertices, edges: vertices["y"] and edges["q"]),
        ({"include_label": "x,y"}, lambda vertices, edges: vertices["x"] and vertices["y"]),
        ({"exclude_label": "edge:p"}, lambda vertices, edges: not edges["p"]),
        ({"exclude_label": "y"}, lambda vertices, edges: not vertices["y"]),
        ({"max_label_repeats": 2}, lambda vertices, edges: max(vertices.values()) <= 2),
    ],
)
def test_label_filters(options, wanted):
    graph, expected = truth("everything", 0)
    chosen = {
        key
        for key in expected
        if len(key[1]) <= 3 and wanted(Counter(key[0]), Counter(edge[2] for edge in key[1]))
    }
    assert 0 < len(chosen) < len(expected)
    assert set(mined(graph, minsup=1, max_vertices=3, max_edges=3, **options)) == chosen


def test_label_filters_prune_the_search():
    graph = as_graph(brute.random_graph(0, 40, 150, 3))

    def candidates(**options):
        return gminer.mine(graph, minsup=1, max_vertices=3, **options).levels[-1]["candidates"]

    assert candidates() == 18 + 10
    assert candidates(exclude_label="z") == 6 + 4
    assert candidates(include_label="x,y,z") == candidates(max_label_repeats=1) == 3 + 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"include_label": "xx"}, "no label 'xx'. Did you mean 'x'"),
        ({"include_label": "x", "exclude_label": "x"}, "both included and excluded"),
        ({"top": 3, "closed": True}, "two ways"),
        ({"maximal": True, "induced": True}, "never grows"),
        ({"closed": True, "precision": "capped"}, "needs proved supports"),
    ],
)
def test_what_cannot_be_chosen_is_refused(options, cause):
    with pytest.raises(gminer.InputError, match=cause):
        gminer.mine(as_graph(truth("labelled", 0)[0]), minsup=2, **options)
