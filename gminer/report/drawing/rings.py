"""A sparse graph drawn as chemists do: each ring a regular polygon, and each chain a zigzag.

It is built outwards from one end, and every choice goes to the least crowded side. So it takes no
iterations, and the thousands of shapes of a large run can all have it.
"""

import cmath
import math
from functools import cache
from itertools import combinations, pairwise, starmap
from operator import sub

from igraph import GraphBase

Points = list[complex]
Placed = dict[int, complex]

NEAREST, LONGEST_EDGE = 0.8, 1.25  # edges within these limits can't cross


def grown(graph: GraphBase) -> Points:
    """Return points for a connected graph, with neighbours 1 apart where the rings allow it."""
    size, reach = graph.vcount(), graph.eccentricity()
    order, _, parents = graph.bfs(reach.index(max(reach)))
    beyond = [{vertex} for vertex in range(size)]
    for vertex in order[:0:-1]:
        beyond[parents[vertex]] |= beyond[vertex]
    rings, placed = _rings(graph), {order[0]: 0j}
    for vertex in order:
        neighbours = graph.neighbors(vertex)
        while ring := next((r for r in rings if vertex in r and not placed.keys() >= {*r}), None):
            _open_ring(ring, vertex, _headings(vertex, neighbours, 1, placed)[0], placed)
            _fuse_rings(rings, placed)
        if branches := [far for far in neighbours if far not in placed]:
            branches.sort(key=lambda far: -len(beyond[far]))
            bends = len(neighbours) == 2  # a chain takes one of two ways, and so zigzags
            headings = _headings(vertex, neighbours, len(branches) + bends, placed)
            for far, heading in zip(branches, headings, strict=False):
                placed[far] = placed[vertex] + heading
    points = [placed[vertex] for vertex in range(size)]
    if not is_tidy(points, graph):
        ends = graph.get_edgelist()
        for a, b in [ends[bridge] for bridge in graph.bridges()] * 2:
            _flip_if_better(points, a, b, beyond[a if parents[a] == b else b])
    return points


def is_tidy(points: Points, graph: GraphBase) -> bool:
    return min(map(abs, starmap(sub, combinations(points, 2)))) > NEAREST and all(
        abs(points[a] - points[b]) < LONGEST_EDGE for a, b in graph.get_edgelist()
    )


def _rings(graph: GraphBase) -> list[list[int]]:
    """The shortest cycles from which all others are made, each as its vertices in turn."""
    if graph.ecount() < graph.vcount():
        return []
    ends = [{*pair} for pair in graph.get_edgelist()]
    cycles = graph.minimum_cycle_basis(use_cycle_order=True)
    rings = [[min(ends[a] & ends[b]) for a, b in pairwise([*c, c[0]])] for c in cycles]
    return sorted(rings, key=len, reverse=True)


def _headings(vertex: int, neighbours: list[int], count: int, placed: Placed) -> Points:
    """Unit vectors that share the emptiest angle at a vertex evenly, the least crowded first."""
    here, others = placed[vertex], [*placed.values()]
    taken = sorted([cmath.phase(placed[far] - here) for far in neighbours if far in placed]) or [0]

    def crowding(angle: float) -> float:
        return _crowding([here + cmath.rect(1, angle)], others)

    gaps = list(pairwise([*taken, taken[0] + math.tau]))
    low, high = min(gaps, key=lambda gap: crowding(sum(gap) / 2)) if gaps[1:] else gaps[0]
    angles = [low + (high - low) * (at + 1) / (count + 1) for at in range(count)]
    return [cmath.rect(1, angle) for angle in sorted(angles, key=crowding)]


def _open_ring(ring: list[int], vertex: int, heading: complex, placed: Placed) -> None:
    radius = heading * 0.5 / math.sin(math.pi / len(ring))
    centre, first = placed[vertex] + radius, ring.index(vertex)
    for at, corner in enumerate(ring):
        placed[corner] = centre - radius * cmath.rect(1, math.tau * (at - first) / len(ring))


def _fuse_rings(rings: list[list[int]], placed: Placed) -> None:
    """Close, by an arc, each ring that has two vertices in place: first those that have most."""
    while begun := [r for r in rings if 2 <= len(placed.keys() & r) < len(r)]:
        ring = max(begun, key=lambda ring: len(placed.keys() & ring))
        start = next(at for at, v in enumerate(ring) if v not in placed and ring[at - 1] in placed)
        ring = ring[start:] + ring[:start]
        length = next(at for at, vertex in enumerate(ring) if vertex in placed)
        arcs = [_arc(placed[ring[-1]], placed[ring[length]], length + 1, side) for side in (1, -1)]
        arc = min(arcs, key=lambda arc: _crowding(arc, [*placed.values()]))
        placed.update(zip(ring, arc, strict=False))


def _arc(start: complex, end: complex, steps: int, side: int) -> Points:
    """The corners between equal steps along a circle, which are 1 long if that is enough."""
    span = abs(end - start)
    bend = side * _bend(round(span, 6), steps)
    step = cmath.rect(max(span / steps, 1), cmath.phase(end - start) + bend * (steps - 1) / 2)
    corners = [start]
    for _ in range(steps - 1):
        corners.append(corners[-1] + step)
        step *= cmath.rect(1, -bend)
    return corners[1:]


@cache
def _bend(span: float, steps: int) -> float:
    """The turn after each step of length 1 with which they reach as far as `span`."""
    low, high = 0.0, math.tau / steps
    for _ in range(30):
        bend = (low + high) / 2
        is_too_far = math.sin(steps * bend / 2) / math.sin(bend / 2) > span
        low, high = (bend, high) if is_too_far else (low, bend)
    return low


def _flip_if_better(points: Points, a: int, b: int, side: set[int]) -> None:
    """Mirror one side of the bridge from a to b in it."""
    origin, axis = points[a], points[b] - points[a]
    rest = [point for vertex, point in enumerate(points) if vertex not in side]
    old = {vertex: points[vertex] for vertex in sorted(side)}
    new = {v: origin + ((point - origin) / axis).conjugate() * axis for v, point in old.items()}
    if _crowding([*new.values()], rest) < _crowding([*old.values()], rest):
        for vertex, point in new.items():
            points[vertex] = point


def _crowding(points: Points, others: Points) -> float:
    """It is rounded so that the last bits of a sine decide no tie."""
    return round(sum([(abs(a - b) + 0.05) ** -3 for a in points for b in others]), 4)
