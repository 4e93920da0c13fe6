"""The support of given patterns under every measure and overlap, against the definitions."""

import math
import random
from itertools import combinations, pairwise

import brute
import naive_measures as naive
import numpy as np
import pytest
from inputs import as_graph, as_json, clique, cycle, plain

import gminer

OVERLAPS = ["vertex", "edge", "two-vertex", "two-edge", "label:x", "label:y,p"]
OVERLAPS += ["distance:2", "distance:3", "distance:4"]


def values(graph, pattern, **options):
    rows = gminer.support(graph, pattern, measure="all", **options)
    assert all(row.exact and not row.undecided for row in rows.values())
    return {name: row.support for name, row in rows.items()}


def test_an_edge_in_a_5_cycle():
    root = math.sqrt(5)
    expected = dict(mis=2, schrijver=root, theta=root, nu=2.5, mcp=3, msc=3, mni=5, harmful=5)  # noqa: C408
    assert values(cycle(5), "a -- b") == pytest.approx({**expected, "graphs": 1}, rel=1e-6)


def test_a_triangle_in_a_4_clique():
    found = values(clique(4), "a -- b -- c -- a")
    expected = {"mis": 1, "theta": 1, "mcp": 1, "nu": 4 / 3, "msc": 2, "mni": 4}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-6)
    by_edge = values(clique(4), "a -- b -- c -- a", overlap="edge")
    assert by_edge["nu"] == 2
    assert set(by_edge) == set(naive.OF_SETS)


def test_schrijver_is_below_theta_on_words_of_6_bits():
    words = plain(
        pair for pair in combinations(range(64), 2) if (pair[0] ^ pair[1]).bit_count() < 4
    )
    for measure, expected in ("theta", 16 / 3), ("schrijver", 4):
        row = gminer.support(words, "a", measure=measure, overlap="distance:2")
        assert row.exact
        assert row.support - 1e-9 <= expected <= row.upper + 1e-9


def test_mni_counts_two_stars_as_many():
    labels = ["a", *"bbb", "b", *"aaa"]
    edges = {(0, leaf, None) for leaf in (1, 2, 3)} | {(4, leaf, None) for leaf in (5, 6, 7)}
    found = values(as_graph((labels, edges, False)), "u:a -- v:b")
    assert (found.pop("mni"), found.pop("graphs"), set(found.values())) == (4, 1, {2})


def piece(graph, rng, n_edges, wild):
    """A random connected piece of a graph, as a pattern with a share of wildcards."""
    edges = sorted(graph[1], key=repr)
    vertices, used = {rng.choice(edges)[0]}, set()
    for _ in range(n_edges):
        near = [e for e in edges if vertices & set(e[:2]) and len(vertices | set(e[:2])) <= 4]
        used.add(edge := rng.choice(near))
        vertices |= set(edge[:2])
    order = sorted(vertices)
    labels = [None if rng.random() < wild else graph[0][v] for v in order]
    links = {
        (order.index(a), order.index(b), None if rng.random() < wild else x) for a, b, x in used
    }
    return labels, links, graph[2]


def random_query(seed, overlap, induced, most_images):
    """Parallel edges, arcs and wildcards come by chance."""
    rng = random.Random(f"{seed} {overlap} {induced}")
    while True:
        n, m = (12, 14) if overlap.startswith("distance") else (8, rng.randint(12, 22))
        n_labels = [2, 2] if "label" in overlap else [rng.randint(1, 2), rng.randint(1, 2)]
        graph = brute.random_graph(rng.random(), n, m, *n_labels, seed % 3 == 0)
        if "label" in overlap and len({*graph[0], *(edge[2] for edge in graph[1])}) < 4:
            continue
        pattern = piece(graph, rng, rng.choice([0, 1, 2, 2, 3, 3, 4]), rng.choice([0, 0.5, 1]))
        if 5 <= len(found := naive.images(graph, pattern, induced)) <= most_images:
            return graph, pattern, found


@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("seed", range(6))
def test_each_measure_agrees_with_its_definition(seed, overlap):
    induced = seed % 2 == 1
    graph, pattern, _ = random_query(seed, overlap, induced, 24)
    found = values(as_graph(graph), as_json(pattern), overlap=overlap, induced=induced, tau=7)
    found.pop("graphs", None)
    expected = {name: naive.support(graph, pattern, name, overlap, induced) for name in found}
    assert found == pytest.approx(expected, rel=1e-4)
    for chain in ["mis", "schrijver", "theta", "mcp", "msc"], ["mis", "theta", "nu", "msc"]:
        assert all(found[low] <= found[high] + 1e-5 for low, high in pairwise(chain))


@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("seed", range(10, 22))
def test_nu_its_counts_and_its_weights(seed, overlap):
    induced = seed % 2 == 1
    graph, pattern, images = random_query(seed, overlap, induced, 400)
    expected, loaded = naive.nu(naive.resources(graph, images, overlap)), as_graph(graph)
    embeddings = naive.embeddings(graph, pattern, induced)
    for tau in 2, 100_000:
        options = {"overlap": overlap, "induced": induced, "tau": tau, "count": True}
        row = gminer.support(loaded, as_json(pattern), **options)
        assert row.exact
        assert row.support - 1e-9 <= expected <= row.upper + 1e-9
        assert (row.images, row.embeddings) == (len(images), len(embeddings))
        table = row.occurrences().to_pylist()
        sets = [frozenset(int(line[f"v{v}"]) for v in range(len(pattern[0]))) for line in table]
        assert sorted(map(sorted, sets)) == sorted(sorted(vertices) for vertices, _ in images)
        assert sum(line["weight"] for line in table) == pytest.approx(row.support)
        weighted = sum(line["weight"] > 0 for line in table)
        assert row.occurrences(0).num_rows == weighted
    mni = gminer.support(loaded, as_json(pattern), measure="mni", induced=induced)
    assert mni.support == naive.mni([vertices for vertices, _ in embeddings])


@pytest.mark.parametrize("distance", range(1, 7))
def test_images_overlap_just_if_they_are_nearer_than_the_distance(distance):
    graph = brute.random_graph(distance, 22, 23, directed=True)
    pattern = [None, None], {(0, 1, None)}, True
    far = naive.distances(graph)
    near = naive.overlap_graph(
        [vertices for vertices, _ in naive.images(graph, pattern)],
        lambda one, other: any(far[x].get(y, 99) < distance for x in one for y in other),
    )
    row = gminer.support(as_graph(graph), "a -> b", measure="mis", overlap=f"distance:{distance}")
    assert (row.support, row.exact) == (naive.independence(near), True)


@pytest.mark.parametrize("seed", range(6))
def test_no_measure_rises_when_a_pattern_grows(seed):
    overlap = ["vertex", "edge", "two-vertex", "distance:2", "vertex", "label:x"][seed]
    loaded = as_graph(brute.random_graph(seed, 11, 16, 2))
    growing = ["a:x -- b", "a:x -- b -- c", "a:x -- b -- c -- d", "a:x -- b -- c -- d -- a"]
    found = [values(loaded, pattern, overlap=overlap) for pattern in growing]
    for smaller, larger in pairwise(found):
        assert all(smaller[name] >= larger[name] - 1e-5 for name in larger)
    assert all(found[0][name] > found[-1][name] for name in naive.OF_SETS)


@pytest.mark.parametrize("copies", [1, 4, 7])
def test_images_that_share_nothing_count_1_each(copies):
    triangles = plain(
        (3 * c + a, 3 * c + b) for c in range(copies) for a, b in [(0, 1), (1, 2), (0, 2)]
    )
    for overlap in "vertex", "edge", "two-vertex", "two-edge", "distance:3":
        found = values(triangles, "a -- b -- c -- a", overlap=overlap)
        assert {found[name] for name in [*naive.OF_SETS, "harmful"] if name in found} == {copies}
    assert values(triangles, "a -- b -- c -- a")["mni"] == 3 * copies  # it is not normalised


@pytest.mark.parametrize("seed", range(4))
def test_a_function_gives_the_overlap(seed):
    graph, pattern, images = random_query(seed, "label:x", False, 30)
    seen = set()

    def odd_vertices_and_p_edges(image):
        edges = {(int(a), int(b), label) for a, b, label in image.edges}
        assert image.vertices == {v: graph[0][int(v)] for v in image.vertices}
        seen.add((frozenset(map(int, image.vertices)), frozenset(edges)))
        return [v for v in image.vertices if int(v) % 2] + [e for e in edges if e[2] == "p"]

    sets = [{v for v in vs if v % 2} | {e for e in es if e[2] == "p"} for vs, es in images]
    for tau in 2, 1000:
        found = values(as_graph(graph), as_json(pattern), overlap=odd_vertices_and_p_edges, tau=tau)
        assert found == pytest.approx({name: naive.OF_SETS[name](sets) for name in found}, rel=1e-4)
    assert seen == set(images)


def test_mis_weights_are_a_largest_disjoint_set():
    graph = brute.random_graph(3, 13, 30)
    pattern = [None] * 3, {(0, 1, None), (1, 2, None), (0, 2, None)}, False
    table = gminer.support(as_graph(graph), as_json(pattern), measure="mis").occurrences()
    weights = np.array(table["weight"])
    used = [line[f"v{v}"] for line in table.to_pylist() if line["weight"] for v in range(3)]
    assert set(weights) == {0, 1}
    assert len(set(used)) == len(used) == 3 * naive.support(graph, pattern, "mis")
