"""Canonical forms and symmetries of single patterns, from igraph's BLISS."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from igraph import GraphBase

from gminer.patterns.pattern import Label, Pattern, label_order


def canonical(pattern: Pattern) -> tuple[Pattern, list[int]]:
    """Return the form that all isomorphic patterns share, and each vertex's place in it."""
    graph, colours = _coloured(pattern)
    size = len(pattern.labels)
    place = [0] * size
    new = 0
    for old in graph.canonical_permutation(color=colours):
        if old < size:
            place[old] = new
            new += 1
    return pattern.moved(place), place


@lru_cache(maxsize=1 << 12)
def symmetries(pattern: Pattern, fixed: tuple[int, ...]) -> list[list[int]]:
    """Return generators of the automorphisms that leave the vertices `fixed` in place."""
    graph, colours = _coloured(pattern)
    for own_colour, vertex in enumerate(fixed, len(colours)):
        colours[vertex] = own_colour
    return [images[: len(pattern.labels)] for images in graph.automorphism_group(color=colours)]


def count_automorphisms(pattern: Pattern) -> int:
    graph, colours = _coloured(pattern)
    return graph.count_automorphisms(color=colours)


def orbits(pattern: Pattern, fixed: Sequence[int] = ()) -> list[int]:
    """Return, for each vertex, the lowest vertex that an automorphism maps it to."""
    lowest = list(range(len(pattern.labels)))
    for images in symmetries(pattern, tuple(fixed)):
        for vertex, image in enumerate(images):
            if lowest[vertex] != lowest[image]:
                keep, drop = sorted((lowest[vertex], lowest[image]))
                lowest = [keep if orbit == drop else orbit for orbit in lowest]
    return lowest


def symmetry_order(pattern: Pattern, first: int) -> list[tuple[int, int]]:
    """Return pairs (low, high) such that just one embedding of each image has every low < high.

    Each vertex in turn, from `first`, is made the highest of its orbit and then held fixed.
    """
    pairs = []
    fixed: list[int] = []
    orbit = orbits(pattern)
    for high in [first, *range(len(pattern.labels))]:
        mates = [low for low in range(len(orbit)) if orbit[low] == orbit[high] and low != high]
        if mates:
            pairs += [(low, high) for low in mates]
            fixed.append(high)
            orbit = orbits(pattern, fixed)
    return pairs


def shape_symmetries(pattern: Pattern, most: int) -> list[list[int]] | None:
    """List the automorphisms of a pattern without its labels, or None if there are over `most`.

    Each moves the vertices and then the edges, which are numbered on from them.
    """
    size, n_edges = pattern.n_vertices, pattern.n_edges
    graph = GraphBase(size + n_edges, halved_edges(pattern), pattern.directed)
    colours = [0] * size + [1] * n_edges
    if graph.count_automorphisms(color=colours) > most:
        return None
    return generated(graph.automorphism_group(color=colours), size + n_edges, most)


def generated(generators: list[list[int]], size: int, most: int) -> list[list[int]]:
    """List up to `most` members of a group of permutations, the identity first."""
    group = [list(range(size))]
    known = {tuple(group[0])}
    for member in group:
        for generator in generators:
            product = [generator[place] for place in member]
            if tuple(product) not in known and len(group) < most:
                known.add(tuple(product))
                group.append(product)
    return group


def halved_edges(pattern: Pattern) -> list[tuple[int, int]]:
    """Each edge as two, through a vertex of its own. Those are numbered on from the pattern's."""
    halves: list[tuple[int, int]] = []
    for middle, (a, b, _) in enumerate(pattern.edges, len(pattern.labels)):
        halves += (a, middle), (middle, b)
    return halves


def _coloured(pattern: Pattern) -> tuple[GraphBase, list[int]]:
    """BLISS knows vertex colours only, so edges that differ get a coloured vertex in the middle."""
    colours = _ranks(pattern.labels, 0)
    edge_labels = [edge[2] for edge in pattern.edges]
    if pattern.timed:  # an event's place in the order tells it from all others
        pairs = halved_edges(pattern)
        colours += range(len(colours), len(colours) + len(edge_labels))
    elif len(set(edge_labels)) <= 1:
        pairs = [edge[:2] for edge in pattern.edges]
    else:
        pairs = halved_edges(pattern)
        colours += _ranks(edge_labels, len(colours))
    return GraphBase(len(colours), pairs, pattern.directed), colours


def _ranks(labels: Sequence[Label], first: int) -> list[int]:
    """Colours come from the pattern's own label text, so forms hold across graphs."""
    return list(map(_rank_of(frozenset(labels), first), labels))


@lru_cache(maxsize=1 << 14)
def _rank_of(labels: frozenset[Label], first: int) -> Callable[[Label], int]:
    ordered = sorted(labels, key=label_order)
    return {label: rank for rank, label in enumerate(ordered, first)}.__getitem__
