import random
from collections import Counter

import numpy as np
import pytest
from graph_views import build_graph, edge_set, edges_of, labels_of

from gminer.errors import InputError
from gminer.graph.generate import barabasi


def test_repeats_are_merged_and_loops_dropped():
    graph = build_graph("abacd", "babcd", edge_labels=["x", "x", "y", "z", "z"], vertices=["e"])
    assert edges_of(graph) == edge_set(["abx", "aby"])
    assert (graph.duplicates, graph.self_loops, graph.edge_labels) == (1, 2, ("x", "y"))
    assert graph.ids.to_pylist() == list("abcde")


def test_opposite_arcs_are_two_edges():
    graph = build_graph("aba", "bab", directed=True)
    assert (graph.n_edges, graph.duplicates) == (2, 1)


@pytest.mark.parametrize(
    "odd", ["007", "+7", "7.0", "NA", "0x7", "\u0667", "-0", "7" * 19, "7" * 30]
)
def test_ids_are_text(odd):
    graph = build_graph(["7", odd], [odd, "8"])
    assert set(graph.ids.to_pylist()) == {"7", "8", odd}
    assert graph.n_edges == 2


@pytest.mark.parametrize("spell", [str, "v{}".format, lambda i: str(i * 10**14)])
def test_order_of_lines_leaves_no_trace(spell):
    rng = random.Random(1)
    edges = [
        (spell(rng.randrange(30)), spell(rng.randrange(30)), rng.choice("xy")) for _ in range(99)
    ]
    arrays = []
    for _ in range(2):
        rng.shuffle(edges)
        sources, targets, labels = zip(*edges, strict=True)
        graph = build_graph(sources, targets, edge_labels=labels)
        assert edges_of(graph) == edge_set(edge for edge in edges if edge[0] != edge[1])
        rows = np.column_stack([graph.sources, graph.targets, graph.edge_codes]).tolist()
        assert rows == sorted(rows)
        arrays.append((graph.ids.to_pylist(), rows))
    assert arrays[0] == arrays[1]


def test_what_has_no_label_has_the_empty_one():
    graph = build_graph("a", "b", vertices=["b", "b"], vertex_labels=["x", "x"])
    assert labels_of(graph) == {"a": "", "b": "x"}
    assert build_graph("a", "b", vertices="a", vertex_labels=[""]).vertex_labels == ()


def test_a_vertex_keeps_two_labels():
    graph = build_graph("a", "b", vertices="aa", vertex_labels="xy")
    assert graph.vertex_labels == ("", "x", "y")
    assert [graph.sets.members(code) for code in graph.vertex_codes] == [[1, 2], [0]]


def test_barabasi_grows_from_a_clique():
    graph = barabasi(2000, 5, 4, seed=3)
    assert np.bincount(graph.targets).tolist() == [0, 1, 2, 3, 4] + [5] * 1995
    assert (graph.duplicates, graph.self_loops) == (0, 0)
    assert graph.vertex_labels == ("0", "1", "2", "3")
    assert all(420 < count < 580 for count in Counter(labels_of(graph).values()).values())


def test_barabasi_attaches_in_proportion_to_degree():
    # A share 2 / (m + 2) of the vertices keeps degree m. Adding 1 to each degree gives 0.268.
    graph = barabasi(40_000, 5, 0, seed=1)
    degrees = np.bincount(np.append(graph.sources, graph.targets))
    assert (degrees == 5).mean() == pytest.approx(2 / 7, abs=0.007)


def test_barabasi_is_repeatable_and_leaves_global_generators_alone():
    state = random.getstate()  # igraph draws from this one too
    first, again, other = (barabasi(50, 2, seed=seed) for seed in (1, 1, 2))
    assert (edges_of(first), labels_of(first)) == (edges_of(again), labels_of(again))
    assert edges_of(first) != edges_of(other)
    assert random.getstate() == state


def test_barabasi_with_one_edge_a_vertex_is_a_tree():
    assert barabasi(30, 1).n_edges == 29


@pytest.mark.parametrize("arguments", [(4, 5), (9, 0), (9, 2, -1), (9, 2, 2, -1), (10**12, 5)])
def test_barabasi_refuses_impossible_shapes(arguments):
    with pytest.raises(InputError):
        barabasi(*arguments)
