"""Arrangements spread out in pixels, until boxes touch neither each other nor others' edges."""

import math
from typing import NamedTuple

import numpy as np

from gminer.report.drawing.layout import Pairs, Points, distances_to_edges

EDGE_LENGTH = 30  # what shows of a level edge that has no label
EDGE_HEIGHT = 26
SHORTEST_EDGE = 22  # enough for an arrow and some of its shaft
CLEARANCE = 5
FRAME = complex(250, 170)  # the proportions of a card in the gallery
LOYALTY = 1.04  # a later arrangement must fit this much better than the one before
MOST_SPREAD = 12


class Room(NamedTuple):
    """What must fit. A size is a complex number: width + height·i."""

    box: complex  # of a vertex
    tag: complex  # of an edge's label, or 0
    bundle: int  # the most edges between two vertices
    bond: int = 0  # where vertices are small discs, what shows of each edge

    def between_parallels(self, normal: complex) -> float:
        """How far apart the middles of parallel edges lie, along the unit vector `normal`."""
        wide = self.tag.real / max(abs(normal.real), 1e-9)
        tall = self.tag.imag / max(abs(normal.imag), 1e-9)
        return max(min(wide, tall) + 4, 16)


def best_fit(arrangements: list[Points], pairs: Pairs, room: Room) -> Points:
    """Return the arrangement that needs the least shrinking to fit a card, in pixels."""

    def shrinking(choice: tuple[int, Points]) -> float:
        low, high = extent(choice[1])
        size = high - low + room.box
        return max(size.real / FRAME.real, size.imag / FRAME.imag, 1) * LOYALTY ** choice[0]

    spread = [spread_out(points, pairs, room) for points in arrangements]
    return min(enumerate(spread), key=shrinking)[1]


def spread_out(points: Points, pairs: Pairs, room: Room) -> Points:
    box, tag, bundle, bond = room
    across = box.real + EDGE_LENGTH + tag.real + (bundle - 1) * max(tag.real / 2, 8)
    down = box.imag + EDGE_HEIGHT + 1.4 * tag.imag + (bundle - 1) * max(tag.imag, 8)
    down = max(down, 0.42 * across) if box.real > box.imag else max(across, down)
    if bond:
        across = down = box.real + bond + max(tag.real, tag.imag)
    points = [complex(point.real * across, point.imag * down) for point in points]
    factor = min(_crowding(points, pairs, room), MOST_SPREAD)
    return [complex(round(p.real * factor), round(p.imag * factor)) for p in points]


def extent(points: Points) -> tuple[complex, complex]:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _crowding(points: Points, pairs: Pairs, room: Room) -> float:
    """The factor, at least 1, by which the points must move apart."""
    box, reach = room.box, room.box + room.tag + (room.bond or SHORTEST_EDGE) * (1 + 1j)
    sides = [points[a] - points[b] for a, b in pairs]
    norm = max if room.tag and not room.bond else math.hypot  # a tag's corners need room too
    gaps = [norm(abs(side.real) / reach.real, abs(side.imag) / reach.imag) for side in sides]
    # In these units a box and its clearance is a square of side 1.
    width, height = box.real + 2 * CLEARANCE, box.imag + 2 * CLEARANCE
    points = [complex(point.real / width, point.imag / height) for point in points]
    apart = np.subtract.outer(points, points)
    gaps.append((np.maximum(abs(apart.real), abs(apart.imag)) + np.eye(len(points))).min())
    gaps.append(distances_to_edges(points, pairs).min(initial=1) / 0.6)
    return 1 / max(float(min(gaps)), 1e-9)
