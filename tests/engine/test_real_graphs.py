"""Real graphs, against answers from separate implementations."""

import json
from collections import Counter

import brute
import pytest

import gminer

RUNS = {
    "musae-facebook": (
        {"graph": "facebook_edges.csv", "labels": "facebook_target.csv"},
        {"vertex_label": "page_type", "minsup": "0.2%", "max_vertices": 4},
        [4, 10, 55, 385],
    ),
    "dblp0305": (
        {"graph": "dblp0305.txt"},
        {"edge_label": 3, "minsup": "1%", "max_vertices": 5},
        [1, 3, 12, 55, 267],
    ),
}


@pytest.mark.parametrize(
    ("name", "precision"),
    [("musae-facebook", "decide"), ("musae-facebook", "auto"), ("dblp0305", "decide")],
)
def test_mining_agrees_with_the_expected_patterns(shared, name, precision):
    files, options, counts = RUNS[name]
    paths = {key: shared / "data" / name / file for key, file in files.items()}
    result = gminer.mine(**paths, **options, precision=precision)
    assert list(Counter(row.n_vertices for row in result).values()) == counts
    lines = map(json.loads, (shared / "expected" / f"{name}.jsonl").read_text().splitlines())
    expected = {brute.form_of_row(line, False): line for line in lines}
    rows = {brute.form_of_row(row.to_dict(), False): row for row in result if row.n_edges}
    assert set(rows) == set(expected)
    for key, row in rows.items():
        assert row.upper >= expected[key]["at_least"]
        assert row.support <= (expected[key]["at_most"] or float("inf"))


def test_the_published_embedding_counts_of_hprd(shared):
    folder = shared / "data" / "hprd"
    counts = dict(line.split(":") for line in (folder / "expected_output.res").read_text().split())
    queries = [folder / "query_graph" / f"{name}.graph" for name in counts]
    rows = gminer.iter_support(folder / "HPRD.graph", queries, count=True)
    assert [row.embeddings for row in rows] == [int(count) for count in counts.values()]
    assert len(counts) == 200


@pytest.mark.parametrize(
    ("name", "minsup", "size", "count"),
    [
        ("citeseer", 100, 8, 1072),
        ("hprd", 100, 7, 2762),
        ("fbpage", 3000, 6, 294),
        ("pdb1", 200, "all", 1022),
    ],
)
def test_mni_finds_as_many_patterns_as_other_miners(shared, name, minsup, size, count):
    path = shared / "data" / "peer-lg" / f"{name}.lg"
    options = {"measure": "mni", "precision": "decide", "min_vertices": 2}
    assert len(gminer.mine(path, minsup=minsup, max_vertices=size, **options)) == count
