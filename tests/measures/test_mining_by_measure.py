"""Mining under each measure and overlap finds just what testing every pattern finds."""

from functools import cache

import brute
import naive_measures as naive
import pytest
from inputs import as_graph, clique, plain

import gminer
from gminer.measures import effort
from gminer.measures.hard import pursuit

# vertices, edges drawn, vertex labels, edge labels, directed; and the largest pattern
KINDS = {
    "plain": ((11, 14, 1, 1, False), 4),
    "labelled": ((14, 22, 2, 1, False), 4),
    "everything": ((12, 26, 2, 2, True), 3),
    "parallel": ((9, 17, 1, 2, False), 3),
}
OVERLAPS = ["vertex", "edge", "two-vertex", "two-edge", "label", "distance:2", "distance:3"]


@cache
def subgraphs(kind):
    graph = brute.random_graph(5, *KINDS[kind][0])
    return graph, brute.subgraphs_by_form(graph, KINDS[kind][1])


def supports(kind, measure, overlap, induced, size=4):
    graph, found = subgraphs(kind)
    found = {key: images for key, images in found.items() if len(key[0]) <= size}
    if measure in naive.OF_MAPS:
        patterns = {key: brute.pattern_of_form(key, graph[2]) for key in found}
        return {key: naive.support(graph, patterns[key], measure, induced=induced) for key in found}
    values = {}
    for key, images in found.items():
        images = [image for image in images if not induced or naive.is_induced(graph, image)]
        values[key] = naive.OF_SETS[measure](naive.resources(graph, images, overlap))
    return values


def check(kind, measure, overlap, induced):
    if overlap == "label":
        overlap = {"labelled": "label:x", "everything": "label:x,p", "parallel": "label:q"}[kind]
    graph, expected = subgraphs(kind)[0], supports(kind, measure, overlap, induced)
    options = {"measure": measure, "overlap": overlap, "induced": induced}
    telling = 0
    high = max(4, round(sorted(expected.values())[-3]))
    for minsup, precision, tau in (2, "auto", 100_000), (2.4, "decide", 2), (high, "exact", 3):
        size = KINDS[kind][1]
        result = gminer.mine(
            as_graph(graph),
            minsup=minsup,
            max_vertices=size,
            precision=precision,
            tau=tau,
            **options,
        )
        assert result.complete
        rows = {brute.form_of_row(row.to_dict(), graph[2]): row for row in result}
        assert set(rows) == {key for key, value in expected.items() if value >= minsup - 1e-4}
        telling += 0 < len(rows) < len(expected)
        for key, row in rows.items():
            assert minsup - 1e-6 <= row.support <= expected[key] + 1e-4
            assert row.upper is None or row.upper >= expected[key] - 1e-4
            assert row.exact or precision != "exact"
    assert telling


@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("kind", ["labelled", "everything", "parallel"])
def test_nu_under_each_overlap(kind, overlap, induced):
    check(kind, "nu", overlap, induced)


@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("measure", ["mis", "msc", "mcp", "theta", "schrijver"])
def test_each_hard_measure_under_each_overlap(measure, overlap):
    turn = OVERLAPS.index(overlap) + len(measure) + ord(measure[1])
    check(["labelled", "everything", "parallel"][turn % 3], measure, overlap, turn % 2 == 0)


@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize("measure", ["harmful", "mni"])
@pytest.mark.parametrize("kind", ["plain", "everything"])
def test_the_measures_of_embeddings(kind, measure, induced):
    check(kind, measure, "vertex", induced)


def sizes(result):
    return {(row.n_vertices, row.n_edges): row.support for row in result}


def test_an_infrequent_small_pattern_does_not_prune():
    found = gminer.mine(clique(5), minsup=6, max_vertices=3, overlap="edge")
    assert sizes(found) == {(2, 1): 10}
    found = gminer.mine(clique(5), minsup=11, max_vertices=3, overlap="two-edge")
    assert sizes(found) == {(3, 2): 30}


def test_induced_triangles_are_found_without_an_induced_path():
    graph = plain((3 * c + a, 3 * c + b) for c in range(3) for a, b in [(0, 1), (1, 2), (0, 2)])
    found = gminer.mine(graph, minsup=3, max_vertices="all", induced=True)
    assert sizes(found) == {(1, 0): 9, (2, 1): 4.5, (3, 3): 3}


def test_a_function_never_prunes():
    """Here only the largest images are free of each other."""

    def one_resource_if_small(image):
        return ["small"] * (len(image.edges) < 3)

    found = gminer.mine(clique(4), minsup=2, max_vertices=3, overlap=one_resource_if_small)
    assert sizes(found) == {(3, 3): 4}


@pytest.mark.parametrize("measure", ["mis", "msc", "mcp", "theta", "schrijver"])
@pytest.mark.parametrize("overlap", ["vertex", "edge", "label:x", "distance:2"])
def test_a_limit_never_drops_a_pattern_in_silence(measure, overlap, monkeypatch, recwarn):
    monkeypatch.setattr(pursuit, "MOST_IMAGES", 1)
    graph, expected = subgraphs("labelled")[0], supports("labelled", measure, overlap, False, 3)
    options = {"measure": measure, "overlap": overlap, "precision": "exact", "tau": 2}
    result = gminer.mine(as_graph(graph), minsup=3, max_vertices=3, **options)
    rows = {brute.form_of_row(row.to_dict(), False): row for row in result}
    assert set(rows) >= {key for key, x in expected.items() if x > 2.9999}
    for key, row in rows.items():
        assert row.support - 1e-4 <= expected[key] <= (row.upper or 1e9) + 1e-4
        assert row.undecided == (row.support < 3 - 1e-6)
    assert result.complete == (not any(row.undecided for row in result)) == (not recwarn)


def test_an_undecided_pattern_is_reported_and_extended(monkeypatch):
    """Two 5-cycles hold 4 disjoint edges, but the cheap bounds say only 4 to 5."""
    graph = plain((5 * c + v, 5 * c + (v + 1) % 5) for c in range(2) for v in range(5))
    decided = gminer.mine(graph, minsup=5, max_vertices=3, measure="mis")
    assert (sizes(decided), len(decided.levels)) == ({(1, 0): 10}, 2)
    monkeypatch.setattr(effort, "STEPS_OF_A_HARD_VERDICT", 0)
    with pytest.warns(gminer.IncompleteWarning):
        result = gminer.mine(graph, minsup=5, max_vertices=3, measure="mis")
    assert [(row.support, row.upper, row.undecided) for row in result][1:] == [(4, 5, True)]
    assert (result.complete, result.stopped, len(result.levels)) == (False, "undecided", 3)


@pytest.mark.parametrize("induced", [False, True])
def test_counting_graphs(tmp_path, induced):
    graphs = [brute.random_graph(seed, 4 + seed % 9, 3 + seed, 2, 2) for seed in range(12)]
    lines, counts = [], {}
    for number, graph in enumerate(graphs):
        lines += [f"t # {number}", *(f"v {v} {label}" for v, label in enumerate(graph[0]))]
        lines += [f"e {a} {b} {label}" for a, b, label in sorted(graph[1])]
        for key, images in brute.subgraphs_by_form(graph, 4).items():
            has = not induced or any(naive.is_induced(graph, image) for image in images)
            counts[key] = counts.get(key, 0) + has
    (path := tmp_path / "many.lg").write_text("\n".join(lines))
    for precision in "decide", "auto":
        options = {"measure": "graphs", "induced": induced, "precision": precision}
        result = gminer.mine(path, minsup="25%", max_vertices=4, **options)
        rows = {brute.form_of_row(row.to_dict(), False): row for row in result}
        assert result.threshold == 3
        assert set(rows) == {key for key, count in counts.items() if count >= 3}
        for key, row in rows.items():
            assert row.support <= counts[key] <= row.upper
            assert row.exact or precision == "decide"


@pytest.mark.parametrize(("minsup", "count"), [(211, 32), (169, 60), (126, 124)])
def test_the_counts_that_gbolt_publishes(shared, minsup, count):
    path = shared / "data" / "gspan-chemical" / "Compound_422"
    result = gminer.mine(path, minsup=minsup, measure="graphs")
    assert (len(result), result.complete) == (count, True)


def test_an_induced_pattern_that_is_rare_has_no_children():
    """Paths are frequent in triangles and paths together, but neither is as an induced pattern."""
    triangles = [(3 * c + a, 3 * c + b) for c in range(2) for a, b in [(0, 1), (1, 2), (0, 2)]]
    paths = [(3 * c + a, 3 * c + a + 1) for c in range(2, 4) for a in range(2)]
    found = gminer.mine(plain(triangles + paths), minsup=3, max_vertices="all", induced=True)
    assert set(sizes(found)) == {(1, 0), (2, 1)}
    assert [level["level"] for level in found.levels] == [1, 2, 3]
