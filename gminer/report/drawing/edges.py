"""The edges of a drawing: lines, bows for parallel edges and mutual arcs, arrows, and tags."""

import cmath
import math
from collections import Counter
from functools import lru_cache
from itertools import combinations, pairwise, starmap
from operator import sub
from typing import NamedTuple

from gminer.report.drawing.layout import Points
from gminer.report.drawing.spacing import Room

INK = "#56616f"
PEN = f'<g fill="none" stroke="{INK}" stroke-width="1.5">'  # opens the group of all edges
CORNER = 14  # the radius of a box's corners
ARROW_LENGTH, ARROW_HALF_WIDTH = 9, 3.8
TAG_STOPS = (0.5, 0.38, 0.62, 0.3, 0.7)


class Curve(NamedTuple):
    """A quadratic Bézier curve between the centres of two vertices."""

    start: complex
    control: complex
    end: complex

    def at(self, t: float) -> complex:
        return (1 - t) ** 2 * self.start + 2 * t * (1 - t) * self.control + t * t * self.end


def curves(points: Points, ends: tuple[tuple[int, int], ...], room: Room) -> list[Curve]:
    """The edges between two vertices fan out evenly, whichever way each one points."""
    pairs = [(a, b) if a < b else (b, a) for a, b in ends]
    sizes, drawn = Counter(pairs), dict.fromkeys(pairs, 0)
    found = []
    for (a, b), pair in zip(ends, pairs, strict=True):
        control = (points[a] + points[b]) / 2
        if sizes[pair] > 1:
            line = points[pair[1]] - points[pair[0]]
            normal = 1j * line / (abs(line) or 1)
            control += normal * room.between_parallels(normal) * (2 * drawn[pair] + 1 - sizes[pair])
            drawn[pair] += 1
        found.append(Curve(points[a], control, points[b]))
    return found


@lru_cache(maxsize=1 << 14)
def edge_markup(curve: Curve, box: complex, directed: bool) -> str:
    """The vertices' boxes are drawn later, and cover what lies under them."""
    start, control, end = curve
    arrow = ""
    if directed:
        t = _entry(curve, box)
        tip, control = curve.at(t), start + t * (control - start)
        heading = (tip - control) / (abs(tip - control) or 1)
        end = tip - ARROW_LENGTH * heading
        wing = 1j * ARROW_HALF_WIDTH * heading
        corners = f"{xy(tip)} {xy(end + wing)} {xy(end - wing)}"
        arrow = f'<polygon points="{corners}" fill="{INK}" stroke="none"/>'
    return f'<path d="M{xy(start)}Q{xy(control)} {xy(end)}"/>{arrow}'


def tag_places(edges: list[Curve], vertices: Points, room: Room) -> Points:
    """Put each edge's label at its middle, or else as near to it as there is room."""
    middles = [curve.at(TAG_STOPS[0]) for curve in edges]
    if room.bond and min(map(abs, starmap(sub, combinations(middles, 2)))) > abs(room.tag):
        return middles  # discs are spread until no edge comes near one
    box = room.box * (0.7 if room.bond else 1)  # the square within a disc
    taken = [(point, (box + room.tag) / 2) for point in vertices]
    far = abs(box + 2 * room.tag + 4 + 4j) / 2

    def overlap(place: complex) -> float:
        near = [(place - other, reach) for other, reach in taken if abs(place - other) < far]
        return sum(
            max(reach.real - abs(apart.real), 0) * max(reach.imag - abs(apart.imag), 0)
            for apart, reach in near
        )

    for curve, place in zip(edges, middles, strict=True):
        if overlap(place):
            place = min(map(curve.at, TAG_STOPS), key=overlap)
        taken.append((place, room.tag + 2 + 2j))
    return [place for place, _ in taken[len(vertices) :]]


@lru_cache(maxsize=1 << 12)
def widest_opening(sides: tuple[complex, ...]) -> complex:
    """The unit vector that halves the widest angle between the edges at a vertex."""
    angles = sorted(map(cmath.phase, sides))
    gaps = pairwise([*angles, angles[0] + math.tau])
    return cmath.rect(1, sum(max(gaps, key=lambda gap: round(gap[1] - gap[0], 4))) / 2)


@lru_cache(maxsize=1 << 14)
def xy(point: complex) -> str:
    return f"{round(point.real, 1) + 0:g},{round(point.imag, 1) + 0:g}"


def _entry(curve: Curve, box: complex) -> float:
    """Where the curve meets the box at its end, by bisection."""
    outside, inside, corner = 0.0, 1.0, min(CORNER, box.imag / 2)
    for _ in range(10):
        t = (outside + inside) / 2
        away = curve.at(t) - curve.end
        beyond = complex(
            max(abs(away.real) - box.real / 2 + corner, 0),
            max(abs(away.imag) - box.imag / 2 + corner, 0),
        )
        outside, inside = (t, inside) if abs(beyond) > corner + 1 else (outside, t)
    return outside
