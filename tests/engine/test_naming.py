"""Ids, notations and JSON, which are made for whole batches of patterns."""

import hashlib
import json
import random

import brute
import pytest
from inputs import as_graph

import gminer
from gminer.patterns.naming import named
from gminer.patterns.pattern import Pattern

ODD_LABELS = ['say "x"', "é\u202e", "100%s", "a\nb", "back\\slash", "-1", "1"]


def random_patterns(count, timed=False):
    rng = random.Random(1)
    for _ in range(count):
        k, directed = rng.choice([1, 2, 3, 5, 8, 12, 12 if timed else 60]), rng.random() < 0.5
        of_vertices = rng.choice([[None], ["a"], ["a", "b c", None], ["é", "1", "10"]])
        of_edges = rng.choice([[None], ["x"], ["x", "-1", None]])
        pairs = [(rng.randrange(vertex), vertex) for vertex in range(1, k)]
        pairs += [sorted(rng.sample(range(k), 2)) for _ in range(rng.randrange(6) * (k > 1))]
        edges = [(*pair, rng.choice(of_edges)) for pair in pairs]
        edges = rng.sample(edges, len(edges)) if timed else dict.fromkeys(edges)
        edges = [(b, a, c) if directed and rng.random() < 0.5 else (a, b, c) for a, b, c in edges]
        labels = tuple(rng.choice(of_vertices) for _ in range(k))
        yield Pattern(labels, tuple(edges), directed, timed=timed)


def test_ids_and_notations_are_those_of_the_release():
    """The digest is of what b3b2b8d gives for the same patterns."""
    text = "".join(f"{id} {pattern}\n" for id, pattern in named([*random_patterns(3000)]))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "40003ccaed2836ca"


@pytest.mark.parametrize("timed", [False, True])
def test_a_name_depends_on_neither_the_numbering_nor_the_batch(timed):
    patterns, rng = [*random_patterns(300, timed)], random.Random(0)
    moved = [one.moved(rng.sample(range(one.n_vertices), one.n_vertices)) for one in patterns]
    assert named(patterns) == [named([one])[0] for one in moved]


def assert_json_is_that_of_the_rows(graph, **options):
    rows = []
    for batch in gminer.iter_mine(graph, **options).batches:
        assert batch.json_lines() == [json.dumps(row.to_dict()) for row in batch]
        rows += batch
    assert len(rows) > 20
    return rows


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("tau", [2, 1000])
def test_the_json_of_a_batch_is_that_of_its_rows(directed, tau):
    labels, edges, _ = brute.random_graph(2, 11, 26, 3, 3, directed)
    odd = {}
    for label in [*labels, *(edge[2] for edge in sorted(edges))]:
        odd.setdefault(label, ODD_LABELS[(len(odd) + 3 * directed) % len(ODD_LABELS)])
    edges = {(a, b, odd[label]) for a, b, label in edges}
    graph = as_graph(([odd[label] for label in labels], edges, directed))
    rows = assert_json_is_that_of_the_rows(graph, minsup=1, max_edges=4, tau=tau)
    assert any(row.over_tau for row in rows) == (tau == 2)


@pytest.mark.parametrize("directed", [False, True])
def test_the_json_of_patterns_in_time_is_that_of_their_rows(tmp_path, directed):
    rng = random.Random(0)
    events = [f"{a},{b},{time}" for time in range(40) for a, b in [rng.sample("uvwxyz", 2)]]
    (tmp_path / "events.csv").write_text("\n".join(["source,target,time", *events]))
    options = {"time": "time", "within": 6, "directed": directed, "minsup": 1, "max_edges": 4}
    assert all(
        row.timed for row in assert_json_is_that_of_the_rows(tmp_path / "events.csv", **options)
    )
