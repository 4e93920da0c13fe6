"""The census against brute force, and against igraph's on real graphs."""

from collections import Counter as Tally
from dataclasses import replace
from itertools import combinations
from math import isnan

import brute
import igraph
import pytest
from inputs import as_graph

import gminer
from gminer.counting import census
from gminer.counting.census import Census
from gminer.errors import InputError
from gminer.patterns.canonical import canonical
from gminer.work import Stop, Stopped


def by_brute_force(graph, size):
    labels, edges, directed = graph
    found = Tally()
    for chosen in combinations(range(len(labels)), size):
        inside = {(chosen.index(a), chosen.index(b), x) for a, b, x in edges if {a, b} <= {*chosen}}
        reached = {0}
        for _ in chosen:
            reached |= {v for edge in inside if reached & {*edge[:2]} for v in edge[:2]}
        if len(reached) == size:
            found[brute.form([labels[v] for v in chosen], inside, directed)] += 1
    return found


def as_forms(counts):
    assert all(canonical(pattern)[0] == pattern for pattern in counts)
    forms = {brute.form(p.labels, p.edges, p.directed): count for p, count in counts.items()}
    assert len(forms) == len(counts)
    return forms


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize(
    "kind", [(1, 1, False), (3, 1, False), (1, 1, True), (2, 3, True)], ids=str
)
def test_one_census_of_several_graphs(size, kind, monkeypatch):
    monkeypatch.setattr(census, "FIRST_BITS", 4)
    taker = Census(size)
    for jobs in 1, 3:
        graph = brute.random_graph(jobs, 10, 24, *kind)
        made = as_graph(graph)
        unsorted = {
            name: getattr(made, name)[::-1] for name in ("sources", "targets", "edge_codes")
        }
        counts = taker.of(replace(made, **unsorted), Stop(), jobs)
        assert as_forms(counts) == by_brute_force(graph, size)


def test_a_plain_graph_with_many_sets_is_counted(monkeypatch):
    monkeypatch.setattr(Census, "_is_better_counted", lambda *_: True)
    graph = brute.random_graph(0, 10, 24)
    assert as_forms(Census(5).of(as_graph(graph), Stop())) == by_brute_force(graph, 5)


def test_too_many_classes_are_refused_before_the_table_has_grown_to_hold_them(monkeypatch):
    sizes, make_codes = [], census.make_codes
    monkeypatch.setattr(census, "make_codes", lambda bits: sizes.append(bits) or make_codes(bits))
    monkeypatch.setattr(census, "MOST_CLASSES", 100)
    with pytest.raises(InputError, match="100 classes"):
        Census(5).of(as_graph(brute.random_graph(0, 40, 200, 3, 3)), Stop())
    assert sizes == [census.FIRST_BITS]


def test_too_many_classes_and_a_stop(monkeypatch):
    graph, stop = as_graph(brute.random_graph(0, 12, 40, 3, 3)), Stop()
    monkeypatch.setattr(census, "FIRST_BITS", 4)
    monkeypatch.setattr(census, "MOST_BITS", 8)
    with pytest.raises(InputError, match="smaller --size"):
        Census(5).of(graph, stop)
    stop.set()
    with pytest.raises(Stopped):
        Census(3).of(graph, stop)


@pytest.mark.parametrize(("size", "classes"), [(3, 13), (4, 197)])
def test_the_worm_as_igraph_counts_it(shared, size, classes):
    graph = gminer.read_graph(shared / "data/celegans/celegans.txt", directed=True)
    arcs = list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))
    theirs = igraph.Graph(arcs, directed=True).motifs_randesu(size)
    ours = {p.to_igraph().isoclass(): n for p, n in Census(size).of(graph, Stop(), 2).items()}
    assert ours == {at: n for at, n in enumerate(theirs) if n and not isnan(n)}
    assert len(ours) == classes
