"""Each null model against its definition: what it keeps, and that it is uniform over the rest."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations, product

import brute
import numpy as np
import pytest
from inputs import as_graph, plain
from scipy import stats

import gminer
from gminer.mining.nulls.models import MODELS


def edges_of(graph):
    columns = graph.sources, graph.targets, graph.edge_codes
    return tuple(zip(*(column.tolist() for column in columns), strict=True))


def arcs(pairs):
    return as_graph(([None] * (1 + max(map(max, pairs))), {(*pair, None) for pair in pairs}, True))


def kinds_of(edges, labels, directed):
    """For each vertex, what it sees of each pair that it is in."""
    seen = {}
    for a, b, label in edges:
        seen.setdefault((a, b), set()).add((label, directed))
        seen.setdefault((b, a), set()).add((label, False))
    return Counter((a, labels[b], frozenset(bundle)) for (a, b), bundle in seen.items())


def degrees_of(edges, labels, directed):
    return Counter(end for a, b, x in edges for end in ((a, x, False), (b, x, directed)))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("model", "kept"), [("kinds", kinds_of), ("degrees", degrees_of)])
def test_a_rewiring_keeps_what_its_model_says(model, kept, directed):
    graph = as_graph(brute.random_graph(0, 30, 200, 2, 2, directed))
    before, after = edges_of(graph), edges_of(MODELS[model](graph, 5)(0))
    assert kept(after, graph.vertex_codes, directed) == kept(before, graph.vertex_codes, directed)
    assert list(after) == sorted(set(after))
    assert after == edges_of(MODELS[model](graph, 5)(0)) != edges_of(MODELS[model](graph, 6)(0))
    assert all(a != b if directed else a < b for a, b, _ in after)
    assert len(set(before) & set(after)) < len(before) / 2


def all_graphs_like(graph, kept):
    """Every graph on the same vertices that the model can't tell from this one."""
    pairs = (permutations if graph.directed else combinations)(range(graph.n_vertices), 2)
    possible = [(*pair, x) for pair in pairs for x in range(len(graph.edge_labels) or 1)]
    facts = graph.vertex_codes, graph.directed
    wanted = kept(edges_of(graph), *facts)
    return {
        edges for edges in combinations(possible, graph.n_edges) if kept(edges, *facts) == wanted
    }


def assert_uniform(draw, expected):
    seen = Counter(map(draw, range(40 * len(expected))))
    assert set(seen) == set(expected)
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


SMALL = {
    "a directed triangle": lambda: arcs([(0, 1), (1, 2), (2, 0)]),
    "a directed 5-cycle": lambda: arcs([(v, (v + 1) % 5) for v in range(5)]),
    "mutual arcs": lambda: arcs([(0, 1), (1, 2), (2, 0), (3, 4), (4, 3)]),
    "two triangles": lambda: plain([(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]),
    "labels": lambda: as_graph(
        (list("xxxyy"), {(0, 1, "p"), (1, 3, "p"), (0, 3, "p"), (2, 4, "p"), (3, 4, "q")}, False)
    ),
}


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize(("model", "kept"), [("kinds", kinds_of), ("degrees", degrees_of)])
def test_rewirings_are_uniform_over_all_the_graphs_of_the_model(model, kept, name):
    graph = SMALL[name]()
    draw, expected = MODELS[model](graph, 0), all_graphs_like(graph, kept)
    assert len(expected) > 1
    assert_uniform(lambda number: edges_of(draw(number)), expected)


def test_a_tournament_reaches_every_tournament_with_its_scores():
    draw = MODELS["kinds"](arcs([(v, (v + step) % 5) for v in range(5) for step in (1, 2)]), 0)
    turnings = product(*([(a, b, 0), (b, a, 0)] for a, b in combinations(range(5), 2)))
    regular = [e for e in turnings if set(Counter(a for a, _, _ in e).values()) == {2}]
    assert_uniform(lambda number: edges_of(draw(number)), [tuple(sorted(e)) for e in regular])


def test_vertex_labels_are_shuffled_uniformly():
    graph = as_graph((list("xxyz"), {(0, 1, None), (1, 2, None), (2, 3, None)}, False))
    draw = MODELS["vertex-labels"](graph, 0)
    assert edges_of(draw(0)) == edges_of(graph)
    assert_uniform(lambda n: tuple(draw(n).vertex_codes.tolist()), set(permutations((0, 0, 1, 2))))


def test_edge_labels_are_shuffled_uniformly_and_no_edge_is_repeated():
    edges = {(0, 1, "p"), (0, 1, "q"), (1, 2, "p"), (2, 3, "r")}
    draw = MODELS["edge-labels"](as_graph(([None] * 4, edges, False)), 0)
    expected = {
        ((0, 1, w), (0, 1, x), (1, 2, y), (2, 3, z))
        for w, x, y, z in permutations((0, 0, 1, 2))
        if w < x
    }
    assert_uniform(lambda number: edges_of(draw(number)), expected)


def users_and_items(seed, users, items, m):
    """Users have few edges and items many. Their numbers don't tell them apart."""
    random = np.random.default_rng(seed)
    number = random.permutation(users + items)
    ends = number[random.integers(users, size=m)], number[users + random.integers(items, size=m)]
    return list(zip(*(end.tolist() for end in ends), strict=True)), set(map(str, number[:users]))


def share_within_a_side(graph, users):
    is_user = np.array([name in users for name in graph.ids.to_pylist()])
    return np.mean(is_user[graph.sources] == is_user[graph.targets])


def test_the_sides_of_a_bipartite_graph_are_kept_beside_an_odd_component():
    pairs, users = users_and_items(0, 30, 20, 200)
    for graph in plain(pairs), plain([*pairs, (50, 51), (51, 52), (50, 52)]):
        rewired = MODELS["kinds"](graph, 0)(0)
        assert share_within_a_side(rewired, users) == share_within_a_side(graph, users)
        assert len(set(edges_of(graph)) & set(edges_of(rewired))) < graph.n_edges * 0.6


def test_the_components_of_a_bipartite_graph_lie_the_same_way_round():
    pairs, users = users_and_items(0, 20_000, 300, 1800)  # hundreds of small trees
    assert share_within_a_side(MODELS["kinds"](plain(pairs), 0)(0), users) < 0.02


def test_small_trees_beside_odd_cycles_are_rewired_with_them():
    graph = plain([(0, 1), (1, 2), (0, 2), (3, 4)])
    draw = MODELS["kinds"](graph, 0)
    assert_uniform(lambda number: edges_of(draw(number)), all_graphs_like(graph, kinds_of))


@pytest.mark.parametrize("model", MODELS)
def test_each_graph_of_many_keeps_its_own_edges_and_labels(model):
    graphs = [brute.random_graph(seed, 5, 7, 2, 2) for seed in (1, 2)]
    edges = {(5 * at + a, 5 * at + b, x) for at in (0, 1) for a, b, x in graphs[at][1]}
    graph = as_graph((graphs[0][0] + graphs[1][0], edges, False))
    parts = np.array([int(name) // 5 for name in graph.ids.to_pylist()], np.int32)

    def contents(graph):
        of_edges = zip(parts[graph.sources], parts[graph.targets], graph.edge_codes, strict=True)
        return Counter(of_edges), Counter(zip(parts, graph.vertex_codes, strict=True))

    draw = MODELS[model](replace(graph, parts=parts, n_parts=2), 0)
    assert all(contents(draw(number)) == contents(graph) for number in range(20))


def test_each_graph_of_many_keeps_its_own_sides():
    ring = [(v, (v + 1) % 6) for v in range(6)]
    graph = plain([*ring, *((6 + a, 6 + b) for a, b in combinations(range(4), 2))])
    number = np.array(graph.ids.to_pylist(), int)
    draw = MODELS["kinds"](replace(graph, parts=(number > 5).astype(np.int32), n_parts=2), 0)
    rings = {tuple(e for e in edges_of(draw(n)) if number[e[0]] < 6) for n in range(100)}
    assert len(rings) == 6
    assert all((number[a] + number[b]) % 2 for edges in rings for a, b, _ in edges)


def test_molecules_gain_no_double_edges(shared):
    graph = gminer.read_graph(shared / "data" / "gspan-chemical" / "Chemical_340")
    before, after = edges_of(graph), edges_of(MODELS["kinds"](graph, 0)(0))
    assert len({edge[:2] for edge in after}) == len(before)
    assert after != before


@pytest.mark.parametrize("model", ["vertex-labels", "edge-labels"])
def test_labels_that_are_not_there_are_not_shuffled(model):
    with pytest.raises(gminer.InputError, match="no two that differ"):
        gminer.support(plain([(0, 1)]), "a -- b", significance=9, null=model)


@pytest.mark.parametrize("model", ["kinds", "degrees"])
def test_a_graph_without_edges_is_its_own_rewiring(model):
    graph = replace(
        plain([(0, 1)]),
        **dict.fromkeys(["sources", "targets", "edge_codes"], np.zeros(0, np.int32)),
    )
    assert MODELS[model](graph, 0)(0).n_edges == 0
