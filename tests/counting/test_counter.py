"""The counter against brute force, by each of its routes."""

import random
from collections import Counter as Tally
from dataclasses import replace
from itertools import combinations
from math import comb, factorial, perm

import brute
import igraph
import numpy as np
import pytest
from inputs import as_graph, clique, plain

from gminer.counting import blocks, chooser, cores, counter, listing, tables
from gminer.counting.counter import Counter
from gminer.matching.index import Index
from gminer.patterns.pattern import Pattern
from gminer.work import Stop, Stopped

ROUTES = ["alone", "together", "maps", "fringe", "remainders"]
# vertex labels, edge labels, directed
KINDS = [(1, 1, False), (3, 1, False), (1, 1, True), (1, 2, False), (2, 3, False), (2, 2, True)]


@pytest.fixture
def route(request, monkeypatch):
    """Small cases would all be listed, so the chooser is overruled."""
    name = request.param
    if name == "together":
        monkeypatch.setattr(listing, "TOGETHER_FROM", 0)
    elif name != "alone":
        monkeypatch.setattr(counter, "listed", lambda *_: {})
        monkeypatch.setattr(cores, "IMAGES_OF_A_BATCH", 50)
        monkeypatch.setattr(chooser, "NARROWED_FROM", 5)
        planned = chooser.plan_fringe
        cost = 0 if name == "fringe" else float("inf")
        monkeypatch.setattr(chooser, "plan_fringe", lambda *given: (*planned(*given)[:2], cost))
    if name == "remainders":
        monkeypatch.setattr(blocks, "STEPS_OF_A_TOP", 0)
        monkeypatch.setattr(tables, "TOO_LARGE", 0)
        monkeypatch.setattr(tables, "_primes", lambda: iter([5, 7, 11, 13, *primes(17, 999)]))
    return name


def primes(low, high):
    return [n for n in range(low, high) if all(n % d for d in range(2, n))]


def random_pattern(rng, graph, size, induced):
    """A part of the graph, so that it has images, with some labels made wildcards."""
    labels, edges, directed = graph
    edges = sorted(edges, key=repr)
    chosen, used = [rng.choice(edges)[0]], []
    while len(chosen) < size:
        leaving = [e for e in edges if (e[0] in chosen) != (e[1] in chosen)]
        if not leaving:
            break
        used.append(rng.choice(leaving))
        chosen += {*used[-1][:2]} - {*chosen}
    density = 1 if induced else rng.random()
    used += [e for e in edges if {*e[:2]} <= {*chosen} and rng.random() < density]
    hidden = rng.choice([0, 0, 0.4, 1])
    seen = lambda label: None if rng.random() < hidden else label  # noqa: E731
    links = set()
    for a, b, label in dict.fromkeys(used):
        a, b = chosen.index(a), chosen.index(b)
        links.add((*((a, b) if directed or a < b else (b, a)), seen(label)))
    return [seen(labels[v]) for v in chosen], links, directed


def as_pattern(pattern):
    labels, edges, directed = pattern
    return Pattern(tuple(labels), tuple(sorted(edges, key=repr)), directed)


def expected(graph, pattern, induced):
    """Return images, embeddings, and for each orbit's first role the images of each vertex."""
    found = brute.embeddings(graph, pattern)
    if induced:
        inside = lambda image: sum({*e[:2]} <= {*image} for e in graph[1])  # noqa: E731
        found = [(image, used) for image, used in found if inside(image) == len(used)]
    itself = [label or "*" for label in pattern[0]], {(a, b, x or "*") for a, b, x in pattern[1]}
    symmetries = [image for image, _ in brute.embeddings(*[(*itself, pattern[2])] * 2)]
    roles = {min(image[role] for image in symmetries) for role in range(len(pattern[0]))}
    by_role = {
        role: Tally(v for v, _ in {(image[role], frozenset(used)) for image, used in found})
        for role in roles
    }
    return len({(frozenset(i), frozenset(used)) for i, used in found}), len(found), by_role


CASES = {}


def case(kind, induced):
    if (kind, induced) not in CASES:
        rng = random.Random(repr((kind, induced)))
        graph = brute.random_graph(rng.random(), 7, 16 if induced else 26, *kind)
        patterns = [
            random_pattern(rng, graph, size, induced) for size in (1, 2, 3, 4, 4, 4, 5, 5, 6)
        ]
        CASES[kind, induced] = graph, patterns, [expected(graph, p, induced) for p in patterns]
    return CASES[kind, induced]


@pytest.mark.parametrize("route", ROUTES, indirect=True)
@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_totals_and_vertices_agree_with_brute_force(route, induced, kind):
    graph, patterns, answers = case(kind, induced)
    if route in ("maps", "remainders") and (induced or route == "remainders"):
        patterns, answers = patterns[:-2], answers[:-2]  # these have thousands of terms
    made = as_graph(graph)
    counting, given = Counter(Index(made)), list(map(as_pattern, patterns))
    assert list(counting.totals(given, induced)) == [answer[:2] for answer in answers]
    ids, found = [int(text) for text in made.ids.to_pylist()], [{} for _ in patterns]
    for at, role, owners, images in counting.by_vertex(given, induced):
        assert sorted(owners) == list(owners)
        found[at][role] = {ids[v]: count for v, count in zip(owners, images, strict=True)}
    assert found == [answer[2] for answer in answers]


def unlabelled(pairs):
    pairs = sorted((min(pair), max(pair), None) for pair in pairs)
    return Pattern((None,) * (1 + max(pair[1] for pair in pairs)), tuple(pairs))


@pytest.mark.parametrize("route", ["maps", "fringe"], indirect=True)
def test_cores_that_are_no_cliques(route):
    prism = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (0, 3), (1, 4), (2, 5)]
    two_sided = [(a, b) for a in range(3) for b in range(3, 6)]
    octahedron = [(a, b) for a, b in combinations(range(6), 2) if b - a != 3]
    patterns = list(map(unlabelled, [prism, two_sided, octahedron]))
    counts = Counter(Index(clique(9)), jobs=2).images(patterns)
    assert counts == [perm(9, 6) // symmetries for symmetries in (12, 72, 48)]


@pytest.mark.parametrize("route", ["maps"], indirect=True)
@pytest.mark.parametrize("from_the_top", [False, True])
def test_blocks_at_a_hub_agree_with_igraph(route, from_the_top, monkeypatch):
    """A hub's lists are searched and not read, and cycles may start from their highest vertex."""
    monkeypatch.setattr(blocks, "STEPS_OF_A_TOP", 0 if from_the_top else 1 << 60)
    pairs = {edge[:2] for edge in brute.random_graph(0, 12, 45)[1]}
    pairs |= {(0, leaf) for leaf in range(1, 150)} | {(v, v + 1) for v in range(11, 30)}
    made, theirs = plain(pairs), igraph.Graph(sorted(pairs))
    ids = [int(text) for text in made.ids.to_pylist()]
    shapes = [igraph.Graph.Isoclass(5, number) for number in range(34)]
    shapes = [shape for shape in shapes if shape.is_biconnected()]
    shapes += [igraph.Graph.Ring(4), igraph.Graph.Ring(6)]
    patterns = [unlabelled(shape.get_edgelist()) for shape in shapes]
    maps = [theirs.get_subisomorphisms_lad(shape) for shape in shapes]
    counting = Counter(Index(made), jobs=2)
    assert [count.embeddings for count in counting.totals(patterns)] == list(map(len, maps))
    for at, role, owners, images in counting.by_vertex(patterns):
        keeping = sum(moved[role] == role for moved in shapes[at].get_automorphisms_vf2())
        found = {ids[v]: keeping * count for v, count in zip(owners, images, strict=True)}
        assert found == Tally(image[role] for image in maps[at])


@pytest.mark.parametrize("route", ROUTES[:4], indirect=True)
@pytest.mark.parametrize("induced", [False, True])
def test_each_graph_of_many(route, induced):
    parts = [brute.random_graph(seed, 6, 10, 2, 2) for seed in range(4)]
    labels = [label for part in parts for label in part[0]]
    edges = {(a + 6 * at, b + 6 * at, x) for at, part in enumerate(parts) for a, b, x in part[1]}
    made = as_graph((labels, edges, False))
    part_of = np.array([int(text) // 6 for text in made.ids.to_pylist()], np.int32)
    made, rng = replace(made, parts=part_of, n_parts=4), random.Random(1)
    patterns = [
        random_pattern(rng, rng.choice(parts), size, induced) for size in (1, 2, 3, 3, 4, 4)
    ]
    columns = Counter(Index(made), jobs=3).by_graph(map(as_pattern, patterns), induced)
    for pattern, column in zip(patterns, columns, strict=True):
        images = [expected(part, pattern, induced)[0] for part in parts]
        assert list(column.owners) == [at for at in range(4) if images[at]]
        assert list(column.images) == [count for count in images if count]


def star(leaves):
    return unlabelled((0, leaf) for leaf in range(1, leaves + 1))


def test_counts_past_64_bits_are_exact():
    hub = plain((0, leaf) for leaf in range(1, 3001))
    counting = Counter(Index(hub), jobs=2)
    for leaves, count in zip((6, 7, 25), counting.totals(map(star, (6, 7, 25))), strict=True):
        assert count == (comb(3000, leaves), perm(3000, leaves))
    centre, leaf = counting.by_vertex([star(9)])
    assert list(centre.images) == [comb(3000, 9)]
    assert list(leaf.images) == [comb(2999, 8)] * 3000


@pytest.mark.parametrize("route", ["maps"], indirect=True)
def test_maps_past_64_bits_cancel_exactly(route):
    spine = [(0, 1), (0, 2), (0, 3), (0, 4), (4, 5), (4, 6), (4, 7)]
    two_hubs = plain([(0, 1)] + [(hub, leaf) for hub in (0, 1) for leaf in range(2, 4002)])
    [count] = Counter(Index(two_hubs)).totals([unlabelled(spine)])
    assert count.embeddings == 2 * perm(4000, 6) > 1 << 64
    assert count.images == count.embeddings // (2 * factorial(3) ** 2)


def test_a_trie_hands_on_the_patterns_that_it_gives_up(monkeypatch):
    monkeypatch.setattr(listing, "TOGETHER_FROM", 0)
    monkeypatch.setattr(listing, "patience", lambda index: 3000)
    paths = [unlabelled((v, v + 1) for v in range(length)) for length in range(1, 6)]
    assert Counter(Index(clique(12)), jobs=2).images(paths) == [
        perm(12, k) // 2 for k in range(2, 7)
    ]


@pytest.mark.parametrize("route", ["maps", "fringe"], indirect=True)
def test_a_clique_with_little_room(route):
    counting, pattern = Counter(Index(clique(11))), unlabelled(combinations(range(9), 2))
    assert counting.images([pattern]) == [comb(11, 9)]
    [column] = counting.by_vertex([pattern])
    assert list(column.images) == [comb(10, 8)] * 11


def test_a_stop_ends_a_count():
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        Counter(Index(clique(40)), stop).images([star(5)])
