"""Supports, counts and occurrences of patterns in time, against brute force."""

import math
import random
from collections import Counter
from itertools import combinations

import naive_events as naive
import pyarrow as pa
import pytest

import gminer


def cases(seed, how_many, **shape):
    log, rng = naive.random_log(seed, **shape), random.Random(seed)
    graph = gminer.read_graph(log.table(), **log.options())
    for _ in range(how_many):
        k = rng.choice([2, 3, 3, 4])
        labels, edges = naive.random_pattern(rng, log, k, rng.randint(k - 1, 4))
        yield log, graph, naive.as_json(labels, edges), naive.embeddings(log, labels, edges)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("tau", [2, 1000])
def test_supports_and_counts(seed, tau):
    """At a τ of 2 the images come from pricing, and a hub's neighbours from its short list."""
    n_with_images = 0
    for _, graph, pattern, found in cases(seed, 12, n=16, m=70, span=40, within=5, hub=True):
        row = gminer.support(graph, pattern, tau=tau, count=True, jobs=1)
        assert row.support == pytest.approx(naive.nu_star(v for v, _ in found), abs=1e-5)
        assert row.exact and row.embeddings == len(found)
        assert row.images == len({events for _, events in found})
        n_with_images += bool(found)
    assert n_with_images >= 3


@pytest.mark.parametrize("seed", range(8))
def test_occurrences_lead_back_to_the_rows(seed):
    for log, graph, pattern, found in cases(seed, 6, n=5, m=30):
        row = gminer.support(graph, pattern, jobs=1)
        lines, load = row.occurrences().to_pylist(), Counter()
        images = []
        for line in lines:
            places = tuple(line[f"row_{at + 1}"] - 1 for at in range(row.n_edges))
            vertices = tuple(int(line[name]) for name in pattern["vertices"])
            assert (vertices, places) in found
            for at, place in enumerate(places, 1):
                assert line[f"time_{at}"] == log.events[place][3]
            load.update(dict.fromkeys(vertices, line["weight"]))
            images.append(places)
        assert sorted(images) == sorted({places for _, places in found})
        assert sum(line["weight"] for line in lines) == pytest.approx(row.support, abs=1e-5)
        assert max(load.values(), default=0) <= 1 + 1e-6


@pytest.mark.parametrize("seed", [0, 3, 5])
def test_the_other_measures(seed):
    for _, graph, pattern, found in cases(seed, 4, n=8, m=30):
        rows = gminer.support(graph, pattern, measure="all", jobs=1)
        sets = {frozenset(vertices) for vertices, _ in found}
        most = max(
            size
            for size in range(5)
            for some in combinations(sets, size)
            if len(frozenset().union(*some)) == sum(map(len, some))
        )
        assert rows["mis"].support == most <= rows["mcp"].support <= rows["msc"].support
        takers = [
            {vertices[role] for vertices, _ in found} for role in range(rows["mni"].n_vertices)
        ]
        assert most <= rows["harmful"].support <= rows["mni"].support == min(map(len, takers))
        assert rows["graphs"].support == bool(found)
        assert {row.images for row in rows.values()} <= {None, len({e for _, e in found})}


def test_a_burst_is_counted_exactly_past_64_bits():
    n = 100_000
    table = pa.table({"from": ["a"] * n + ["b"], "to": ["b"] * n + ["c"], "t": range(n + 1)})
    graph = gminer.read_graph(table, time="t", within=n, directed=True)
    row = gminer.support(graph, "a -> b, " * 9)
    assert (row.support, row.images) == (1, math.comb(n, 9))
    assert gminer.support(graph, "a -> b, a -> b, a -> b -> c").images == math.comb(n, 3)
    assert gminer.support(graph, "a -> b, a -> b, a -> b -> c, a -> b").support == 0
    assert gminer.support(graph, "a -> b, a -> b, a -> b", within=10).images == sum(
        math.comb(min(10, later), 2) for later in range(n)
    )
    assert row.occurrences(5).num_rows == 5


@pytest.mark.parametrize("kind", [pa.timestamp("ns"), pa.timestamp("ns", "UTC"), pa.string()])
def test_events_within_one_microsecond_are_in_order(kind):
    times = pa.array([0, 10, 11, 10**9 + 11, 2 * 10**9 + 12], pa.timestamp("ns")).cast(kind)
    table = pa.table({"from": [*"uvwxy"], "to": [*"vwxyz"], "t": times})
    row = gminer.support(table, "a -> b -> c", time="t", within="1s", directed=True)
    assert sorted(row.occurrences()["a"].to_pylist()) == ["u", "v", "w"]


def test_order_is_part_of_a_pattern():
    table = pa.table({"from": ["u", "v"], "to": ["v", "w"], "t": [1, 2]})
    options = {"time": "t", "within": 1, "directed": True}
    texts = "a -> b -> c", "x -> z, z -> y", "b -> c, a -> b"
    chain, renamed, backwards = (gminer.support(table, text, **options) for text in texts)
    static = gminer.support(table, texts[0], directed=True)
    assert (chain.support, backwards.support) == (1, 0)
    assert chain.id == renamed.id and len({chain.id, backwards.id, static.id}) == 3
    assert backwards.edges == [["b", "c"], ["a", "b"]] and str(backwards.pattern) == texts[2]
    pattern = backwards.pattern
    for again in backwards, backwards.to_dict(), pattern.to_igraph(), pattern.to_networkx():
        assert gminer.support(table, again, **options).id == backwards.id


def test_rings_of_college_messages(shared):
    path = shared / "data/college-msg/distinct-times.txt.gz"
    row = gminer.support(path, "a -> b -> c -> a", time=3, within="1h", directed=True)
    assert (row.images, row.support) == (1580, pytest.approx(26))
    assert len({frozenset(map(line.get, "abc")) for line in row.occurrences().to_pylist()}) == 45
