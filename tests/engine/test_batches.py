"""Candidates that are made in batches, and the lists that parents hand down."""

import math
import random
import threading
from collections import Counter

import brute
import numpy as np
import pytest
from inputs import as_graph, as_json, clique, plain

import gminer
from gminer.matching.matcher import Matcher
from gminer.mining import tasks
from gminer.mining.budget import Budget
from gminer.work import Meter


@pytest.fixture
def searched(monkeypatch):
    """The patterns that the matcher is asked for."""
    patterns, matcher = [], tasks._matcher

    def spy(context, task, *rest):
        patterns.append(task.pattern)
        return matcher(context, task, *rest)

    monkeypatch.setattr(tasks, "_matcher", spy)
    return patterns


def test_every_connected_graph_is_made_once_with_its_symmetries(searched, monkeypatch):
    """Colour refinement can't tell the regular ones apart, such as K3,3 and the prism."""
    monkeypatch.setattr("gminer.measures.lists.FEW_OTHERWISE", (100_000, 0))
    rows = gminer.mine(clique(7), minsup=1, max_vertices=7, measure="mni")
    assert list(Counter(row.n_vertices for row in rows).values()) == [1, 1, 2, 6, 21, 112, 853]
    assert len({row.id for row in rows}) == len(rows)
    assert all(row.embeddings == math.perm(7, row.n_vertices) for row in rows)
    assert sum(row.images for row in rows if row.n_vertices == 7) == 1_866_256  # labelled ones
    assert not searched


def test_automorphisms_past_a_machine_word_are_counted():
    star = plain((0, leaf) for leaf in range(1, 24))
    row = gminer.mine(star, minsup=1, min_vertices=24, max_vertices=24)[0]
    assert (row.images, row.embeddings) == (1, math.factorial(23))


SHORTAGES = {
    "none": {},
    "short lists": {"measures.lists.NEVER_FEW": 2},
    "little memory": {"mining.heritage.BYTES_OF_LISTS": 900},
    "small calls": {
        "matching.lists.IMAGES_OF_A_CALL": 5,
        "mining.listing.ROWS_OF_A_CALL": 64,
        "mining.verdicts.IMAGES_HELD": 20,
        "patterns.candidates.TRIES_OF_A_CALL": 16,
        "patterns.candidates.TESTS_OF_A_CALL": 100,
    },
    "waves in parts": {
        "patterns.candidates.TRIES_OF_A_WHOLE": 30,
        "patterns.candidates.TRIES_OF_A_PART": 20,
        "mining.heritage.BYTES_OF_LISTS": 1800,
    },
}


@pytest.mark.parametrize("shortage", SHORTAGES)
@pytest.mark.parametrize("kind", [(12, 20, 2, 1, False), (7, 13, 1, 2, False), (8, 13, 2, 2, True)])
def test_no_shortage_changes_an_answer(kind, shortage, monkeypatch, searched):
    for name, value in SHORTAGES[shortage].items():
        monkeypatch.setattr(f"gminer.{name}", value)
    graph = brute.random_graph(5, *kind)
    found = brute.subgraphs_by_form(graph, 4)
    rows = gminer.mine(as_graph(graph), minsup=1, max_vertices=4)
    assert len(rows) == len(found) > 30
    for row in rows:
        images = found[brute.form_of_row(row.to_dict(), graph[2])]
        assert row.images == len(images)
        if row.images > 4:
            assert row.support == pytest.approx(brute.nu_star(images), rel=1e-6)
    assert bool(searched) == (shortage in ("short lists", "little memory", "waves in parts"))


@pytest.mark.parametrize("largest", [9, 127, 128, 300])
def test_lists_of_many_graphs_keep_only_the_low_bits(tmp_path, largest, searched):
    rng, lines, found = random.Random(largest), [], {}
    for number in range(40):
        n = largest if number == 17 else rng.randint(4, 9)
        labels, edges, _ = graph = brute.random_graph(number, n, min(n, 60), 2, 2)
        lines += [f"t # {number}", *(f"v {v} {label}" for v, label in enumerate(labels))]
        lines += [f"e {a} {b} {label}" for a, b, label in sorted(edges)]
        for form, images in brute.subgraphs_by_form(graph, 4).items():
            found.setdefault(form, []).append(len(images))
    (tmp_path / "many.lg").write_text("\n".join(lines))
    rows = gminer.mine(tmp_path / "many.lg", minsup=3, max_vertices=4, measure="graphs")
    assert {brute.form_of_row(row.to_dict(), False): (row.support, row.images) for row in rows} == {
        form: (len(counts), sum(counts)) for form, counts in found.items() if len(counts) >= 3
    }
    assert not searched


def test_rare_labels_and_kinds_of_edge_are_counted_and_never_matched(searched):
    labels = [f"v{at}" for at in range(5000)] + ["common"] * 5000
    edges = {(at, 5000 + at, "x") for at in range(5000)}
    edges |= {(5000 + at, 5001 + at, f"e{at}") for at in range(4999)}
    result = gminer.mine(as_graph((labels, edges, False)), minsup=2)
    assert [(level["candidates"], level["frequent"]) for level in result.levels] == [
        (5001, 1),
        (4999, 0),
    ]
    assert not searched


@pytest.mark.parametrize("room", [20_000, 40_000, 80_000])
def test_which_lists_make_way_depends_on_no_thread(monkeypatch, room):
    monkeypatch.setattr("gminer.mining.heritage.BYTES_OF_LISTS", room)
    monkeypatch.setattr("gminer.mining.listing.ROWS_OF_A_CALL", 256)
    graph = as_graph(brute.random_graph(1, 60, 110, 3))
    options = {"minsup": 3, "max_vertices": 5, "precision": "decide"}
    one, many = (gminer.mine(graph, jobs=jobs, **options).to_arrow() for jobs in (1, 16))
    assert len(one) > 100
    assert one.equals(many)


@pytest.mark.parametrize("n_vertices", [100, 1000, 40_000])
def test_long_images_are_extended_in_ranks_of_any_width(n_vertices, searched):
    """A row of 20 ranks is more than one vector, and a ring's paths have two ways to grow."""
    labels = ["ring"] * 20 + [f"alone {at}" for at in range(n_vertices - 20)]
    ring = as_graph((labels, {(at, (at + 1) % 20, None) for at in range(20)}, False))
    rows = gminer.mine(ring, minsup=1, min_vertices=2, max_vertices="all", measure="mni")
    paths = [(k, k - 1, 20) for k in range(2, 21)]
    assert [(row.n_vertices, row.n_edges, row.images) for row in rows] == [*paths, (20, 20, 1)]
    assert not searched


@pytest.mark.parametrize("tau", [17, 40, 10_000])
@pytest.mark.parametrize("seed", range(4))
def test_leaves_that_are_listed_in_runs_skip_the_placed_vertices(seed, tau):
    graph = brute.random_graph(seed, 11, 70)
    pattern = (
        [None] * 5,
        {(0, 1, None), (1, 2, None), (0, 2, None), (0, 3, None), (1, 4, None)},
        False,
    )
    row = gminer.support(as_graph(graph), as_json(pattern), precision="decide")
    matcher = Matcher(row.query.index, row.pattern, tau, Meter())
    listed = matcher.index.vertex_of[np.concatenate([*matcher.listing().batches(tau)])]
    expected = Counter(frozenset(vertices) for vertices, _ in brute.images(graph, pattern))
    assert Counter(map(frozenset, listed.tolist())) == expected
    assert matcher.count() == len({*map(tuple, listed.tolist())}) == expected.total() > 500


@pytest.mark.parametrize("budget", [3_000_000, 9_000_000, 1 << 40])
def test_where_a_bunch_of_verdicts_ends_changes_nothing(monkeypatch, budget, recwarn):
    monkeypatch.setattr("gminer.mining.limits.BUILT_IN_BUDGET", budget)
    monkeypatch.setattr("gminer.mining.verdicts.IMAGES_HELD", 20)
    graph, results = as_graph(brute.random_graph(1, 30, 50, 2)), []
    for seconds in 0, 1000:
        monkeypatch.setattr("gminer.mining.verdicts.Judge.seconds_of_a_bunch", seconds)
        results.append(gminer.mine(graph, minsup=3, tau=60))
    first, second = results
    assert len(first) > 10
    assert (first.stopped is None) == (budget == 1 << 40)
    assert first.to_arrow().equals(second.to_arrow())
    assert first.summary.steps == second.summary.steps


def test_no_row_waits_for_a_slow_task(monkeypatch):
    measure, has_a_row, slow = tasks.match_and_measure, threading.Event(), []

    def slow_from_the_second(context, task):
        if task.pattern.n_edges:
            slow.append(len(slow) == 1 and not has_a_row.wait(60))
        return measure(context, task)

    monkeypatch.setattr(tasks, "match_and_measure", slow_from_the_second)
    monkeypatch.setattr("gminer.runtime.executor.LARGEST_BATCH", 1)
    graph = as_graph(brute.random_graph(1, 30, 50, 2))
    for row in gminer.iter_mine(graph, minsup=2, max_vertices=2, tau=1, jobs=1):
        if row.n_edges:
            has_a_row.set()
    assert slow == [False] * 3


def test_ctrl_c_at_any_verdict_ends_a_search_for_the_top(monkeypatch):
    spend, graph, left = Budget.spend, as_graph(brute.random_graph(1, 14, 20, 2)), [0]

    def interrupted(budget, *cost):
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt
        spend(budget, *cost)

    monkeypatch.setattr(Budget, "spend", interrupted)
    options = {"top": 1, "min_vertices": 2, "max_vertices": 2, "tau": 1}
    gminer.mine(graph, **options)
    for nth in range(1, 1 - left[0]):
        left[0] = nth
        with pytest.raises(KeyboardInterrupt):
            gminer.mine(graph, **options)


@pytest.mark.parametrize("kind", [(24, 40, 2, 1, False), (14, 40, 1, 2, True), (16, 50, 1)])
@pytest.mark.parametrize("minsup", [2, 3.5])
def test_a_verdict_that_a_packing_of_extensions_proves_is_true(kind, minsup, searched):
    graph = brute.random_graph(3, *kind)
    values = {form: brute.nu_star(its) for form, its in brute.subgraphs_by_form(graph, 4).items()}
    rows = gminer.mine(as_graph(graph), minsup=minsup, max_vertices=4, precision="decide")
    found = {brute.form_of_row(row.to_dict(), graph[2]): row for row in rows}
    assert found.keys() == {form for form, value in values.items() if value > minsup - 1e-6}
    assert all(row.support - 1e-6 <= values[at] <= row.upper + 1e-6 for at, row in found.items())
    assert not searched
    assert minsup > 2 or None in [row.images for row in rows]
