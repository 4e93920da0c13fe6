"""The edges of a drawing: lines, bows for parallel edges and mutual arcs, arrows, and tags."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from gminer.report.drawing.layout import Points
from gminer.report.drawing.spacing import Room

INK = "#56616f"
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
        arrow = f'<polygon points="{xy(tip)} {xy(end + wing)} {xy(end - wing)}" fill="{INK}"/>'
    return (
        f'<path d="M{xy(start)}Q{xy(control)} {xy(end)}" fill="none" stroke="{INK}" '
        f'stroke-width="1.5"/>{arrow}'
    )


def tag_places(edges: list[Curve], vertices: Points, room: Room) -> Points:
    """Put each edge's label at its middle, or else as near to it as there is room."""
    taken = [(point, (room.box + room.tag) / 2) for point in vertices]

    def overlap(place: complex) -> float:
        return sum(
            max(reach.real - abs((place - other).real), 0)
            * max(reach.imag - abs((place - other).imag), 0)
            for other, reach in taken
        )

    for curve in edges:
        place = curve.at(TAG_STOPS[0])
        if overlap(place):
            place = min(map(curve.at, TAG_STOPS), key=overlap)
        taken.append((place, room.tag + 2 + 2j))
    return [place for place, _ in taken[len(vertices) :]]


def xy(point: complex) -> str:
    return f"{round(point.real, 1) + 0:g},{round(point.imag, 1) + 0:g}"


def _entry(curve: Curve, box: complex) -> float:
    """Where the curve meets the box at its end, by bisection."""
    outside, inside = 0.0, 1.0
    for _ in range(10):
        t = (outside + inside) / 2
        away = curve.at(t) - curve.end
        beyond = complex(
            max(abs(away.real) - box.real / 2 + CORNER, 0),
            max(abs(away.imag) - box.imag / 2 + CORNER, 0),
        )
        outside, inside = (t, inside) if abs(beyond) > CORNER + 1 else (outside, t)
    return outside
