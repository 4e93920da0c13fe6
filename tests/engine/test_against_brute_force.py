"""Whole answers on seeded random graphs, against the definitions."""

import random
from functools import cache

import brute
import numpy as np
import pytest
from inputs import as_graph, as_json

import gminer

# vertices, edges drawn, vertex labels, edge labels, directed, threshold, largest pattern
KINDS = {
    "plain": (9, 15, 1, 1, False, 1.5, 5),
    "plain to 7": (10, 13, 1, 1, False, 1.1, 7),
    "labelled": (14, 26, 2, 1, False, 2, 4),
    "labelled to 7": (15, 17, 2, 1, False, 1.2, 7),
    "parallel": (9, 20, 1, 2, False, 1.5, 4),
    "directed": (9, 20, 1, 1, True, 1.5, 4),
    "directed to 7": (11, 13, 1, 1, True, 1.1, 7),
    "everything": (7, 16, 2, 2, True, 1, 3),
    "everything, pruned": (14, 44, 2, 2, True, 2, 3),
}
CASES = [(kind, seed) for kind in KINDS for seed in range(3)]


@cache
def truth(kind, seed):
    graph = brute.random_graph(seed, *KINDS[kind][:5])
    found = brute.subgraphs_by_form(graph, KINDS[kind][6])
    return graph, {key: (brute.nu_star(images), len(images)) for key, images in found.items()}


def mined(graph, **options):
    result = gminer.mine(as_graph(graph), **options)
    assert result.complete
    rows = {brute.form_of_row(row.to_dict(), graph[2]): row for row in result}
    assert len(rows) == len(result) == len({row.id for row in result})
    return rows


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_mining_finds_the_frequent_patterns_with_true_bounds(kind, seed):
    graph, expected = truth(kind, seed)
    minsup, size = KINDS[kind][5:]
    frequent = {key for key, (value, _) in expected.items() if value >= minsup - 1e-6}
    assert len(frequent) > 3
    for precision, tau in (
        ("auto", 100_000),
        ("auto", 3),
        ("exact", 3),
        ("decide", 3),
        ("capped", 10**6),
    ):
        rows = mined(graph, minsup=minsup, max_vertices=size, precision=precision, tau=tau)
        assert set(rows) == frequent
        for key, row in rows.items():
            value, images = expected[key]
            assert minsup - 1e-6 <= row.support <= value + 1e-9
            assert row.upper >= value - 1e-9
            if precision != "decide":
                assert row.images == (images if images <= tau else None)
                assert row.exact or (precision == "auto" and images > tau)
                assert row.upper <= row.support * (1 + (1e-6 if row.exact else 0.01))


@pytest.mark.parametrize("kind", ["plain", "parallel", "directed"])
@pytest.mark.parametrize(
    ("limits", "wanted"),
    [
        ({"shape": "tree"}, lambda k, edges: len(edges) < k),
        ({"shape": "cyclic"}, lambda k, edges: len(edges) >= k),
        ({"shape": "cyclic", "max_edges": 4}, lambda k, edges: k <= len(edges) <= 4),
        ({"min_vertices": 3, "max_edges": 3}, lambda k, edges: k >= 3 and len(edges) <= 3),
        (
            {"shape": "path"},
            lambda k, edges: (
                len(edges) < k and all(sum(v in e[:2] for e in edges) < 3 for v in range(k))
            ),
        ),
    ],
)
def test_limits_choose_exactly_their_patterns(kind, limits, wanted):
    graph, expected = truth(kind, 0)
    rows = mined(graph, minsup=1, max_vertices=KINDS[kind][6], precision="decide", **limits)
    assert set(rows) == {key for key in expected if wanted(len(key[0]), key[1])}


@pytest.mark.parametrize("kind", ["plain", "labelled", "parallel", "directed", "everything"])
def test_mining_by_mni(kind):
    graph, expected = truth(kind, 1)
    size = min(KINDS[kind][6], 4 if len(graph[0]) < 10 else 3)
    values = {
        key: brute.mni(graph, brute.pattern_of_form(key, graph[2]))
        for key in expected
        if len(key[0]) <= size
    }
    minsup = max(2, sorted(values.values())[len(values) // 2])
    for precision in "decide", "auto", "exact":
        rows = mined(graph, minsup=minsup, max_vertices=size, measure="mni", precision=precision)
        assert set(rows) == {key for key, value in values.items() if value >= minsup}
        for key, row in rows.items():
            assert minsup <= row.support <= values[key] <= row.upper
            assert precision == "decide" or (row.exact and row.images == expected[key][1])


def random_query(seed):
    """A graph, and a piece of it in which some labels have become wildcards."""
    rng = random.Random(seed)
    graph = brute.random_graph(seed, 7, 22, rng.randint(1, 3), rng.randint(1, 3), seed % 3 == 0)
    labels, edges, directed = graph
    edges = sorted(edges, key=repr)
    used = [rng.choice(edges)]
    for _ in range(rng.randint(0, 5)):
        vertices = {v for edge in used for v in edge[:2]}
        used.append(
            rng.choice(
                [e for e in edges if vertices & set(e[:2]) and len(vertices | set(e[:2])) <= 5]
            )
        )
    order = sorted({v for edge in used for v in edge[:2]})
    wild = rng.choice([0, 0.4, 0.7, 1])
    wanted = [None if rng.random() < wild else labels[v] for v in order]
    links = {
        (order.index(a), order.index(b), None if rng.random() < wild else x) for a, b, x in used
    }
    return graph, (wanted, links, directed)


@pytest.mark.parametrize("seed", range(120))
def test_support_counts_occurrences_and_proofs(seed):
    graph, pattern = random_query(seed)
    images = brute.images(graph, pattern)
    loaded = as_graph(graph)
    for tau in 3, 100_000:
        row = gminer.support(loaded, as_json(pattern), tau=tau, count=True)
        assert row.exact
        assert row.support == pytest.approx(brute.nu_star(images), rel=1e-6)
        assert (row.images, row.embeddings) == (len(images), len(brute.embeddings(graph, pattern)))

        table = row.occurrences().to_pylist()
        maps = [tuple(int(line[f"v{v}"]) for v in range(len(pattern[0]))) for line in table]
        assert set(maps) <= {image for image, _ in brute.embeddings(graph, pattern)}
        assert sorted(map(sorted, maps)) == sorted(sorted(vertices) for vertices, _ in images)
        weights = np.array([line["weight"] for line in table])
        assert (weights >= 0).all()
        assert weights.sum() == pytest.approx(row.support, abs=1e-9)
        for v in range(len(graph[0])):
            assert weights[[v in image for image in maps]].sum() <= 1 + 1e-9

        ids = np.array(loaded.ids.to_pylist(), int)[row.query.index.vertex_of]
        cover = dict(zip(ids, row.bounds.cover(), strict=True))
        assert min(cover.values()) >= 0
        assert sum(cover.values()) == pytest.approx(row.upper, abs=1e-9)
        assert all(sum(cover[v] for v in vertices) >= 1 - 1e-9 for vertices, _ in images)
    assert gminer.support(loaded, as_json(pattern), measure="mni").support == brute.mni(
        graph, pattern
    )
