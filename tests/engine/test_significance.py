from collections import Counter
from itertools import combinations

import brute
import numpy as np
import pytest
from inputs import as_graph, plain
from scipy import stats

import gminer
from gminer.mining.significance import rewired


def edges_of(graph):
    return list(
        zip(*(a.tolist() for a in (graph.sources, graph.targets, graph.edge_codes)), strict=True)
    )


@pytest.mark.parametrize("directed", [False, True])
def test_rewiring_keeps_each_degree_by_label_and_direction(directed):
    def degrees(edges):
        return Counter(end for a, b, x in edges for end in ((a, x, False), (b, x, directed)))

    graph = as_graph(brute.random_graph(0, 30, 120, 2, 3, directed))
    before, after = edges_of(graph), edges_of(rewired(graph, 5))
    assert degrees(after) == degrees(before)
    assert after == sorted(set(after)) == edges_of(rewired(graph, 5))
    assert all(a != b if directed else a < b for a, b, _ in after)
    assert len(set(before) & set(after)) < len(before) / 2


def test_rewiring_is_uniform():
    hexagon = plain((v, (v + 1) % 6) for v in range(6))
    seen = Counter(tuple(edges_of(rewired(hexagon, seed))) for seed in range(3500))
    assert len(seen) == 60 + 10  # the hexagons and the pairs of triangles
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_the_figures_follow_their_definitions():
    graph = brute.random_graph(2, 10, 22)
    loaded = as_graph(graph)
    result = gminer.mine(loaded, minsup=1, max_vertices=4, significance=12, seed=3)
    seeds = np.random.SeedSequence(3).generate_state(12).tolist()
    nulls = [{(a, b, None) for a, b, _ in edges_of(rewired(loaded, seed))} for seed in seeds]
    nulls = [brute.subgraphs_by_form((graph[0], edges, False), 4) for edges in nulls]
    for row in result:
        images = [null.get(brute.form_of_row(row.to_dict(), False), []) for null in nulls]
        values = np.array([brute.nu_star(found) for found in images])
        test = row.significance
        assert test.null_mean == pytest.approx(values.mean())
        assert test.p_value == (1 + np.sum(values > row.support - 1e-7)) / 13
        counts = np.array([len(found) for found in images])
        for z, seen, null in (
            (test.z_score, row.support, values),
            (test.count_z_score, row.images, counts),
        ):
            spread = null.std(ddof=1)
            assert z == (pytest.approx((seen - null.mean()) / spread) if spread > 1e-7 else None)
    q_values = stats.false_discovery_control([row.significance.p_value for row in result])
    assert [row.significance.q_value for row in result] == pytest.approx(q_values)


def test_p_values_are_not_too_small_on_graphs_drawn_from_the_null():
    start = as_graph(brute.random_graph(0, 30, 80))
    options = {"minsup": 1, "max_edges": 3, "shape": "cyclic", "significance": 19}
    p_values = np.array(
        [
            gminer.mine(rewired(start, 1000 + seed), seed=seed, **options)[0].significance.p_value
            for seed in range(60)
        ]
    )
    for level in 0.05, 0.2, 0.5:
        assert stats.binomtest(np.sum(p_values <= level), 60, level, "greater").pvalue > 0.01
    assert p_values.min() < 0.2


def test_planted_triangles_are_significant():
    triangles = [(3 * i + a, 3 * i + b) for i in range(20) for a, b in combinations(range(3), 2)]
    [row] = gminer.mine(plain(triangles), minsup=2, max_edges=3, shape="cyclic", significance=49)
    assert row.to_dict()["p_value"] == 1 / 50
    assert row.significance.z_score > 10


def test_the_feed_forward_loop_of_e_coli(shared):
    path = shared / "data" / "ecoli-alon" / "coliInterFullVec.txt"
    graph = gminer.read_graph(path, directed=True, source=2, target=1)
    result = gminer.mine(graph, minsup=5, max_edges=3, shape="cyclic", significance=500)
    [row] = result
    assert (row.images, row.support) == (40, 7)
    assert row.significance.null_mean == pytest.approx(3.6, abs=0.3)
    assert row.significance.z_score == pytest.approx(2.7, abs=0.4)
    assert row.significance.count_z_score == pytest.approx(10, abs=1.5)


def test_support_gives_the_figures_that_mining_does():
    graph = as_graph(brute.random_graph(2, 10, 22))
    mined = gminer.mine(graph, minsup=1, max_vertices=4, significance=12)
    asked = gminer.iter_support(graph, mined, significance=12)
    for one, other in zip(asked, mined, strict=True):
        assert one.significance == pytest.approx(other.significance)
