"""The stages of the thesis are really there, and the known values come out."""

import json
import random
import signal
import threading
from collections import Counter
from itertools import combinations, count, pairwise

import brute
import igraph
import mip
import numpy as np
import pytest
from inputs import as_graph, as_json, clique, cycle, plain

import gminer
from gminer.graph.generate import barabasi
from gminer.lp import packing
from gminer.lp.columns import Columns
from gminer.matching import index
from gminer.matching.matcher import Matcher
from gminer.matching.pricing import Pricing
from gminer.patterns.notation import from_text
from gminer.work import Meter

TRIANGLE = "a -- b -- c -- a"


def matcher(graph, text, tau):
    return Matcher(index.Index(graph), from_text(text).finish(False), tau, Meter())


def stars(sizes):
    """Stars whose centres are labelled x, and whose leaves y."""
    labels, edges = ["x"] * len(sizes), set()
    for centre, size in enumerate(sizes):
        edges |= {(centre, len(labels) + leaf, None) for leaf in range(size)}
        labels += ["y"] * size
    return as_graph((labels, edges, False))


@pytest.mark.parametrize("tau", [1000, 4, 1])
def test_every_productive_root_gives_one_image_before_any_gives_a_second(tau):
    passes = matcher(stars([2, 1, 5, 3, 0, 4]), "a:x -- b:y, a -- c:y", tau).passes()
    turns, seen = [], Counter()
    for root in np.concatenate(list(passes))[:, 0]:
        seen[root] += 1
        turns.append(seen[root])
    assert sorted(seen.values()) == [1, 3, 6, 10]
    assert turns == sorted(turns)


def test_a_pass_stops_at_tau_and_the_next_goes_on():
    passes = list(matcher(clique(6), TRIANGLE, tau=7).passes())
    assert [len(images) for images in passes] == [7, 7, 6]
    assert len({frozenset(image) for image in np.concatenate(passes).tolist()}) == 20


def test_a_default_run_calls_cbc(monkeypatch):
    solved = []
    optimize = mip.Model.optimize

    def spy(model, *arguments, **options):
        solved.append((model.solver_name, model.num_rows))
        return optimize(model, *arguments, **options)

    monkeypatch.setattr(mip.Model, "optimize", spy)
    monkeypatch.setenv("SOLVER_NAME", "GUROBI")
    gminer.mine(barabasi(60, 2, labels=2), minsup=3, max_vertices=3)
    assert {name for name, _ in solved} == {"CBC"}
    assert max(rows for _, rows in solved) > 5


def test_capped_misses_a_pattern_that_the_default_finds_and_says_so():
    graph = cycle(30)
    found = gminer.mine(graph, minsup=14, max_vertices=2, tau=20)
    assert [(row.n_vertices, row.support) for row in found] == [(1, 30), (2, 15)]
    with pytest.warns(gminer.IncompleteWarning, match="tau"):
        capped = gminer.mine(graph, minsup=14, max_vertices=2, tau=20, precision="capped")
    assert [row.n_vertices for row in capped] == [1]
    assert (capped.complete, capped.stopped) == (False, "tau")


def test_known_values():
    triangles = gminer.support(clique(4), TRIANGLE)
    assert (triangles.images, triangles.embeddings, triangles.support) == (4, 24, 4 / 3)
    paths = gminer.support(cycle(5), "a -- b -- c -- d")
    assert (paths.images, paths.support, paths.upper) == (5, 5 / 4, 5 / 4)


@pytest.mark.parametrize("tau", [2, 100_000])
@pytest.mark.parametrize("precision", ["decide", "auto", "exact"])
def test_a_support_that_equals_the_threshold_is_frequent(precision, tau):
    k4s = plain((4 * i + a, 4 * i + b) for i in range(30) for a, b in combinations(range(4), 2))
    options = {"max_vertices": 3, "shape": "cyclic", "precision": precision, "tau": tau}
    assert len(gminer.mine(k4s, minsup=40, **options)) == 1
    assert len(gminer.mine(k4s, minsup=40.00001, **options)) == 0


def test_two_billion_images_around_one_hub_are_never_listed(monkeypatch):
    steps = []
    spend = Meter.spend
    monkeypatch.setattr(Meter, "spend", lambda meter, n: (steps.append(n), spend(meter, n)))
    row = gminer.support(plain((0, leaf) for leaf in range(1, 2347)), "a -- b, a -- c, a -- d")
    assert (row.support, row.exact, row.images) == (pytest.approx(1), True, None)
    assert 0 < sum(steps) < 2_149_201_880 / 100


@pytest.mark.parametrize("precision", ["decide", "auto"])
def test_jobs_and_the_order_of_lines_change_nothing(tmp_path, precision):
    labels, edges, _ = brute.random_graph(1, 300, 900, 2, 2)
    outputs = set()
    for jobs in 1, 2, 5:
        lines = [f"v {v} {label}\n" for v, label in enumerate(labels)]
        ends = [f"e {b} {a} {x}\n" if jobs == 2 else f"e {a} {b} {x}\n" for a, b, x in edges]
        for part in lines, ends:
            np.random.default_rng(jobs).shuffle(part)
        (tmp_path / "g.lg").write_text("".join(lines + ends))
        options = {"jobs": jobs, "tau": 300, "precision": precision}
        result = gminer.mine(tmp_path / "g.lg", minsup=30, max_vertices=4, **options)
        assert len(result) > 50
        assert not all(row.exact for row in result)
        outputs.add(json.dumps([row.to_dict() for row in result]))
    assert len(outputs) == 1


def test_ids_are_the_same_in_every_graph_and_release():
    ids = {
        "a": "p2xa3tyqmrpa",
        TRIANGLE: "p2zabobt2wcn",
        "a:x -[p]- b:y -[q]- c:x -[p]- d:x": "prqag6xsaqlg",
        "c:x -[q]- b:y -[p]- a:x, d:x -[p]- c": "prqag6xsaqlg",
    }
    for seed, kinds in (0, 2), (1, 3):
        graph = as_graph(brute.random_graph(seed, 9, 30, kinds, kinds))
        assert {text: gminer.support(graph, text).id for text in ids} == ids


def test_keys_that_share_a_slot_give_the_same_answers(monkeypatch):
    graph = brute.random_graph(3, 8, 40, 3, 3, True)
    options = {"minsup": 1, "max_edges": 3}
    roomy = gminer.mine(as_graph(graph), **options)
    monkeypatch.setattr(index, "SLOTS_ALWAYS_AFFORDABLE", 24)
    monkeypatch.setattr(index, "SLOTS_PER_ARC", 0)
    crowded = as_graph(graph)
    assert index.Index.of(crowded).links(roomy[-1].pattern)[0].shift > 0
    assert list(gminer.mine(crowded, **options)) == list(roomy)


@pytest.mark.parametrize("seed", range(12))
def test_searches_that_are_cut_short_still_give_true_bounds(monkeypatch, seed):
    monkeypatch.setattr("gminer.matching.search.STEPS_OF_A_TURN", 1)
    monkeypatch.setattr("gminer.measures.gathering.FIRST_STEPS", 1)
    monkeypatch.setattr("gminer.measures.gathering.STEPS_OF_A_ROOT", 0)
    graph = brute.random_graph(seed, 9, 24)
    pattern = (
        [None] * 5,
        {(0, 1, None), (1, 2, None), (2, 3, None), (3, 4, None), (1, 4, None)},
        False,
    )
    images = brute.images(graph, pattern)
    row = gminer.support(as_graph(graph), as_json(pattern), tau=2)
    assert row.support == pytest.approx(brute.nu_star(images), rel=1e-6)

    search = Matcher(row.query.index, row.pattern, 2, Meter())
    prices = np.random.default_rng(seed).uniform(0, 0.25, 9)
    pricing = Pricing(search).run(prices, 0.9, room=1, steps=40, overshoot=1.0 + seed % 2)
    assert pricing.surcharge > 0
    raised = pricing.prices[search.index.rank_of]
    assert min(raised[list(vertices)].sum() for vertices, _ in images) >= 0.9 - 1e-12


@pytest.mark.parametrize("stalls", [False, True])
def test_the_lp_takes_columns_of_any_length_and_cbc_finishes_a_stalled_pass(monkeypatch, stalls):
    rng = np.random.default_rng(0)
    sets = [rng.choice(60, rng.integers(2, 7), replace=False) for _ in range(400)]
    start = np.cumsum([0, *map(len, sets), 0])
    columns = Columns(start, np.concatenate(sets).astype(np.int32), 60)
    if stalls:
        converge = packing.ascent.converge

        def stalling(columns, point, best, bounds, target, turn, most_looks):
            bounds = bounds if turn else converge(columns, point, best, bounds, target, 0, 0)[:2]
            return *bounds, 1, 10**6

        monkeypatch.setattr(packing.ascent, "converge", stalling)
    solution = packing.solve_packing(columns, 1e-7, Meter())
    value = 1 + brute.nu_star([(frozenset(used.tolist()), None) for used in sets])
    assert value * (1 - 1e-7) <= solution.lower <= value + 1e-9
    assert value - 1e-9 <= solution.upper <= value * (1 + 1e-7)


def test_ctrl_c_still_works_after_solves_on_several_threads():
    columns = Columns.of_rows(np.array(list(combinations(range(9), 3))), 9)

    def solve():
        for _ in range(20):
            packing.solve_whole(columns, Meter())

    threads = [threading.Thread(target=solve) for _ in range(4)]
    for step in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            step(thread)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_narrowing_by_sample_keeps_every_pattern(monkeypatch):
    graph = gminer.read_graph(igraph.Graph.Lattice([12, 12], circular=False))
    options = {"minsup": 20, "max_vertices": 6, "precision": "decide", "tau": 10}
    expected = [row.id for row in gminer.mine(graph, **options)]
    monkeypatch.setattr("gminer.matching.roles.SAMPLE", 4)
    assert [row.id for row in gminer.mine(graph, **options)] == expected
    monkeypatch.setattr("gminer.mining.heritage.BYTES_OF_DOMAINS", 5000)
    assert [row.id for row in gminer.mine(graph, **options)] == expected


@pytest.mark.parametrize("seed", range(24))
def test_a_cycle_that_is_closed_from_either_end_lists_each_image_once(seed):
    rng = random.Random(seed)
    directed, length = seed % 2 == 1, 5 + seed % 3 // 2
    graph = labels, edges, _ = brute.random_graph(seed, 8, 70 if directed else 30, 2, 1, directed)
    walks = (rng.sample(range(8), length) for _ in count())
    between = {frozenset(edge[:2]): edge[:2] for edge in sorted(edges)}
    for walk in walks:
        pairs = list(map(frozenset, pairwise([*walk, walk[0]])))
        if all(pair in between for pair in pairs):
            break
    links = [(*map(walk.index, between[pair]), None) for pair in pairs]
    pattern = [labels[vertex] for vertex in walk], links, directed
    expected = brute.images(graph, pattern)
    row = gminer.support(as_graph(graph), as_json(pattern))
    assert row.images == len(expected)
    assert row.support == pytest.approx(brute.nu_star(expected))
    assert gminer.support(as_graph(graph), as_json(pattern), tau=len(expected)).images == row.images
    assert gminer.support(as_graph(graph), as_json(pattern), tau=1, count=True).images == row.images
