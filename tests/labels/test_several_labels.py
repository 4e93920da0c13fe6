"""Several labels on a vertex, against brute force: a subgraph counts once, however it fits."""

import os
import random
from collections import Counter as Tally
from contextlib import closing
from itertools import combinations, permutations

import naive_labels as naive
import numpy as np
import pytest
from inputs import as_json
from label_inputs import as_graph, as_naive, by_form, labels_of
from measures.naive_measures import is_induced
from naive_labels import KINDS, graph_of

import gminer
from benchmarks.local_cluster import LocalCluster
from gminer.counting.counter import Counter
from gminer.matching.index import Index
from gminer.mining.nulls.models import MODELS
from gminer.patterns.canonical import count_automorphisms
from gminer.patterns.pattern import Pattern

DRAWS = int(os.environ.get("GMINER_DRAWS", "16"))
OVERLAPS = ["edge", "two-vertex", "two-edge", "label:z", "label:y", "distance:2"]


def patterns_of(graph, size):
    return {form: naive.pattern_of(form, graph[2]) for form in naive.subgraphs_by_form(graph, size)}


def supports(graph, size, **options):
    return {
        form: naive.support(graph, p, **options) for form, p in patterns_of(graph, size).items()
    }


def check_rows(graph, rows, expected, induced=False):
    assert rows.keys() == expected.keys()
    for form, row in rows.items():
        pattern = naive.pattern_of(form, graph[2])
        assert row.support - 1e-4 <= expected[form] <= (row.upper or np.inf) + 1e-4
        if row.images is not None:
            assert row.images == len(naive.images(graph, pattern, induced))
            assert row.embeddings == len(naive.embeddings(graph, pattern, induced))


def random_pattern(rng, graph, size):
    """A pattern that occurs, with some of its labels left open."""
    labels, edges, directed = rng.choice(sorted(patterns_of(graph, size).values(), key=form_order))
    chance = rng.choice([0, 0, 0.3])
    edges = {(a, b, None if rng.random() < chance else x) for a, b, x in sorted(edges, key=repr)}
    return [None if rng.random() < chance else x for x in labels], edges, directed


def form_order(pattern):
    return pattern[0], sorted(map(repr, pattern[1]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options", [{}, {"tau": 3, "count": True, "precision": "exact"}, {"precision": "capped"}]
)
def test_mining_finds_every_pattern_and_counts_each_image_once(kind, options):
    graph, size = graph_of(kind), KINDS[kind][-1]
    result = gminer.mine(as_graph(graph), minsup=1.3, max_vertices=size, **options)
    rows = by_form(result, graph[2])
    check_rows(graph, rows, {f: v for f, v in supports(graph, size).items() if v >= 1.3})
    assert result.complete and all(row.exact and row.images for row in result)
    fits = sum(row.embeddings // count_automorphisms(row.pattern) for row in result)
    assert kind != "plain" or fits > sum(row.images for row in result)


@pytest.mark.parametrize("seed", range(DRAWS))
def test_measures_and_overlaps(seed):
    rng = random.Random(seed)
    kind = rng.choice(list(KINDS))
    graph, measure = graph_of(kind, seed % 2), rng.choice(["nu", "nu", "mis", "msc", "mcp"])
    overlap = [*OVERLAPS, "vertex", "vertex"][seed % 8]
    if overlap == "vertex":
        measure = ["mni", "harmful", "mis", "nu"][seed % 2 + seed // 8 % 2 * 2]
    options = {"measure": measure, "overlap": overlap, "induced": rng.random() < 0.25}
    tau, precision = rng.choice([2, 100_000, 100_000]), rng.choice(["exact", "decide"])
    result = gminer.mine(
        as_graph(graph), minsup=2, max_vertices=3, tau=tau, precision=precision, **options
    )
    expected = {form: v for form, v in supports(graph, 3, **options).items() if v >= 2 - 1e-7}
    check_rows(graph, by_form(result, graph[2]), expected, options["induced"])


@pytest.mark.parametrize("seed", range(DRAWS))
def test_supports_and_occurrences(seed):
    rng = random.Random(seed)
    kind = rng.choice(list(KINDS))
    graph, overlap = graph_of(kind), rng.choice(["vertex", *OVERLAPS])
    for _ in range(4):
        pattern = random_pattern(rng, graph, KINDS[kind][-1])
        images, tau = naive.images(graph, pattern), rng.choice([2, 100_000])
        row = gminer.support(
            as_graph(graph), as_json(pattern), overlap=overlap, tau=tau, count=True
        )
        assert row.support == pytest.approx(naive.support(graph, pattern, overlap=overlap))
        assert (row.images, row.embeddings) == (len(images), len(naive.embeddings(graph, pattern)))
        table = row.occurrences().to_pylist()
        found = [[int(line[f"v{v}"]) for v in range(len(pattern[0]))] for line in table]
        assert Tally(map(frozenset, found)) == Tally(vertices for vertices, _ in images)
        assert {*map(tuple, found)} <= {m for m, _ in naive.embeddings(graph, pattern)}
        assert sum(line["weight"] for line in table) == pytest.approx(row.support, rel=1e-5)


@pytest.mark.parametrize("measure", ["theta", "schrijver"])
def test_the_semidefinite_measures(measure):
    pytest.importorskip("scs")
    graph, pattern = graph_of("plain"), (["x", "y"], {(0, 1, None)}, False)
    row = gminer.support(as_graph(graph), as_json(pattern), measure=measure)
    assert row.support == pytest.approx(naive.support(graph, pattern, measure), abs=1e-3)


def test_an_overlap_function_sees_all_of_a_vertex_s_labels():
    graph, seen = graph_of("plain"), {}

    def resources(image):
        seen.update(image.vertices)
        return [vertex for vertex, labels in image.vertices.items() if "z" in labels]

    pattern = ["x", "y"], {(0, 1, None)}, False
    row = gminer.support(as_graph(graph), as_json(pattern), overlap=resources)
    assert row.support == pytest.approx(naive.support(graph, pattern, overlap="label:z"))
    assert seen and all(its == tuple(sorted(graph[0][int(v)])) for v, its in seen.items())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("way", ["listed", "terms", "too many terms"])
def test_the_counter_by_vertex_and_in_all(kind, way, monkeypatch):
    if way != "listed":
        monkeypatch.setattr("gminer.counting.once.patience", lambda index: 0)
        monkeypatch.setattr("gminer.counting.listing.patience", lambda index: 0)
    if way == "too many terms":
        monkeypatch.setattr("gminer.counting.terms.MOST_LABELLINGS", 0)
    rng, graph = random.Random(kind), graph_of(kind)
    patterns = [random_pattern(rng, graph, KINDS[kind][-1]) for _ in range(DRAWS)]
    given = [Pattern(tuple(x), tuple(sorted(edges, key=repr)), d) for x, edges, d in patterns]
    counter, induced = Counter(Index(as_graph(graph))), kind == "directed"
    assert list(counter.totals(given, induced)) == [
        (len(naive.images(graph, p, induced)), len(naive.embeddings(graph, p, induced)))
        for p in patterns
    ]
    for at, role, owners, counts in counter.by_vertex(given, induced):
        orbit = naive.orbit(patterns[at], role)
        held = {
            (m[r], frozenset(m), frozenset(used))
            for m, used in naive.embeddings(graph, patterns[at], induced)
            for r in orbit
        }
        assert dict(zip(owners, counts, strict=True)) == Tally(vertex for vertex, *_ in held)


def census(graph, size):
    found = naive.subgraphs_by_form(graph, size).items()
    counts = {
        f: sum(is_induced(graph, one) for one in its) for f, its in found if len(f[0]) == size
    }
    return {form: count for form, count in counts.items() if count}


@pytest.mark.parametrize("kind", KINDS)
def test_motifs(kind, monkeypatch):
    monkeypatch.setattr("gminer.counting.label_choices.CHOICES_OF_A_BATCH", 50)
    graph, size = graph_of(kind), KINDS[kind][-1]
    rows = by_form(gminer.motifs(as_graph(graph), size=size, jobs=2), graph[2])
    assert {form: row.images for form, row in rows.items()} == census(graph, size)
    for form, row in rows.items():
        assert row.embeddings == len(
            naive.embeddings(graph, naive.pattern_of(form, graph[2]), True)
        )
    monkeypatch.setattr("gminer.counting.census.MOST_CLASSES", len(rows) - 1)
    with pytest.raises(gminer.InputError, match="smaller --size"):
        gminer.motifs(as_graph(graph), size=size)


@pytest.mark.parametrize("null", ["kinds", "degrees", "vertex-labels"])
def test_significance_counts_once_in_the_rewirings(null):
    graph, options = as_graph(graph_of("plain")), {"significance": 4, "null": null, "seed": 1}
    rewirings = [as_naive(MODELS[null](graph, 1)(number)) for number in range(4)]
    mined = by_form(gminer.mine(graph, minsup=2, max_vertices=3, **options), False)
    for form, row in mined.items():
        counts = [len(naive.images(one, naive.pattern_of(form, False))) for one in rewirings]
        assert row.count_null_mean == pytest.approx(np.mean(counts))
    for form, row in by_form(gminer.motifs(graph, **options), False).items():
        counts = [census(one, 3).get(form, 0) for one in rewirings]
        assert row.count_null_mean == pytest.approx(np.mean(counts))


def test_null_models_keep_whole_sets_of_labels():
    rng = random.Random(0)
    edges = {(*sorted(rng.sample(range(60), 2)), None) for _ in range(200)}
    graph = as_graph(([rng.choice(["x", "xy", "xz", "y"]) for _ in range(60)], edges, False))

    def pairs_by_kind(one):
        labels, edges, _ = as_naive(one)
        return Tally((v, labels[a + b - v]) for a, b, _ in edges for v in (a, b))

    rewired, shuffled = (MODELS[null](graph, 0)(0) for null in ("kinds", "vertex-labels"))
    assert as_naive(rewired)[1] != edges and pairs_by_kind(rewired) == pairs_by_kind(graph)
    assert labels_of(shuffled) != labels_of(graph)
    assert Tally(as_naive(shuffled)[0]) == Tally(as_naive(graph)[0])


def test_a_shuffle_of_equal_sets_is_refused():
    graph = as_graph((["xy"] * 3, {(0, 1, None), (1, 2, None)}, False))
    with pytest.raises(gminer.InputError, match="no two that differ"):
        gminer.mine(graph, minsup=1, significance=5, null="vertex-labels")


@pytest.mark.parametrize(
    "options",
    [
        {"closed": True},
        {"maximal": True},
        {"top": 12},
        {"include_label": "z"},
        {"exclude_label": "x"},
        {"max_label_repeats": 1},
    ],
)
def test_selections_and_filters(options):
    graph = graph_of("plain")
    values = {form: v for form, v in supports(graph, 3).items() if v >= 1.3}

    def is_kept(form):
        around = [
            other
            for other in values
            if other != form
            and naive.embeddings(
                (tuple({x} for x in other[0]), *naive.pattern_of(other, False)[1:]),
                naive.pattern_of(form, False),
            )
        ]
        return {
            "closed": all(values[other] < values[form] - 1e-6 for other in around),
            "maximal": not around,
            "top": values[form] >= sorted(values.values())[-12] - 1e-6,
            "include_label": "z" in form[0],
            "exclude_label": "x" not in form[0],
            "max_label_repeats": len(set(form[0])) == len(form[0]),
        }[next(iter(options))]

    result = gminer.mine(as_graph(graph), minsup=1.3, min_vertices=1, max_vertices=3, **options)
    expected = {form: value for form, value in values.items() if is_kept(form)}
    assert 0 < len(expected) < len(values)
    check_rows(graph, by_form(result, False), expected)


def test_rare_labels_get_no_arcs_and_change_no_row():
    sets, edges, _ = graph_of("plain")
    own = [{*its, *(f"rare {v} {i}" for i in range(300))} - {""} for v, its in enumerate(sets)]
    graph, options = as_graph((own, edges, False)), {"minsup": 2, "max_vertices": 3}
    rows = gminer.mine(graph, **options)
    assert list(rows) == list(gminer.mine(as_graph(graph_of("plain")), **options))
    arcs = [len(its.neighbours) for its in Index.of(graph)._adjacency.values()]
    assert 0 < max(arcs) <= 4 * 2 * len(edges)


def test_edges_with_too_many_fits_are_searched_for(monkeypatch):
    graph, options = as_graph(graph_of("plain")), {"minsup": 2, "max_vertices": 3}
    listed = {
        row.id: (row.images, pytest.approx(row.support)) for row in gminer.mine(graph, **options)
    }
    monkeypatch.setattr("gminer.matching.lists.MOST_FITS_OF_EDGES", 0)
    assert {row.id: (row.images, row.support) for row in gminer.mine(graph, **options)} == listed


@pytest.mark.parametrize("directed", [False, True])
def test_events(directed):
    rng, sets = random.Random(3), graph_of("plain")[0][:5]
    events = [(*rng.sample(range(5), 2), time) for time in range(14)]
    table = [{"source": a, "target": b, "time": time} for a, b, time in events]
    labels = {v: list(its) for v, its in enumerate(sets)}
    graph = gminer.read_graph(table, labels=labels, time="time", within=4, directed=directed)

    def counts(pattern):
        found = [
            (m, chosen)
            for chosen in combinations(events, pattern.n_edges)
            if chosen[-1][2] - chosen[0][2] <= 4
            for m in permutations({v for event in chosen for v in event[:2]}, pattern.n_vertices)
            if all(x in sets[v] for x, v in zip(pattern.labels, m, strict=True))
            and all(
                event[:2] in [(m[a], m[b]), (m[b], m[a])][: 2 - directed]
                for (a, b, _), event in zip(pattern.edges, chosen, strict=True)
            )
        ]
        return len({chosen for _, chosen in found}), len(found)

    mined = gminer.mine(graph, minsup=1, min_vertices=2, max_edges=2)
    motifs = gminer.motifs(graph, edges=2, size=3)
    assert {row.id for row in motifs} == {row.id for row in mined if row.n_edges == 2} != set()
    for row in *mined, *motifs:
        assert (row.images, row.embeddings) == counts(row.pattern)


def test_a_cluster_and_a_resumed_run_give_the_same_rows(tmp_path):
    graph, options = as_graph(graph_of("plain")), {"minsup": 2, "max_vertices": 3}
    options |= {"significance": 2, "null": "vertex-labels"}
    expected = list(gminer.mine(graph, **options))
    with closing(gminer.iter_mine(graph, out=tmp_path / "found", **options)) as rows:
        next(rows)
    assert list(gminer.mine(graph, out=tmp_path / "found", **options)) == expected
    with LocalCluster(tmp_path) as cluster:
        cluster.add_worker()
        assert list(gminer.mine(graph, scheduler=cluster.address, **options)) == expected


def test_krogan(shared):
    folder = shared / "data" / "krogan"
    files = {"graph": folder / "Krogan-2006.txt", "labels": folder / "go_slim.tsv"}
    with pytest.raises(gminer.InputError, match="--label-separator ';'"):
        gminer.read_graph(files["graph"], labels=files["labels"])
    graph = gminer.read_graph(files["graph"], labels=files["labels"], label_separator=";")
    assert any("--null kinds can't move" in note for note in graph.notes)
    row = gminer.support(graph, 'a:"GO:0006364" -- b:"GO:0006364" -- c:"GO:0006364" -- a')
    assert (row.images, row.support) == (290, pytest.approx(64 / 3))
