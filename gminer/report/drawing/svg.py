"""A pattern as SVG. A label is always written out, so its colour is only an aid.

A drawing is a list of pieces of markup that many drawings have in common. The report stores each
piece once, and its script does no more than join them.
"""

import colorsys
import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Label, Pattern
from gminer.report.drawing import layout
from gminer.report.drawing.captions import LINE_HEIGHT, captions, escaped, text_width
from gminer.report.drawing.edges import CORNER, INK, curves, edge_markup, tag_places, xy
from gminer.report.drawing.layout import Pairs, Points
from gminer.report.drawing.spacing import Room, best_fit, extent, spread_out

# Light enough for dark text.
COLOURS = (
    *("#a9d3f5", "#ffcf87", "#a3e0c6", "#f5bbd7", "#f4ee9a", "#c9c2f2"),
    *("#f7b39b", "#d5dae0", "#c8e39b", "#9be3ea", "#dfc4a5", "#e9cff5"),
)
MARGIN = 6 + 6j
PADDING, NAME_GAP = 9, 5
SIZE_STEP = 10  # sizes are rounded up, so that more drawings have the same pieces
LINES_OF_A_FILE = 12


class Skeleton(NamedTuple):
    """All of a drawing that doesn't depend on what its labels say."""

    opening: list[str]  # the root element and the edges
    tags: list[str]  # a group opened at each edge's label
    vertices: list[str]  # and at each vertex


class Artist:
    """Draws a set of patterns, with one colour for each vertex label throughout.

    After `effort` layouts, further shapes are put on a ring, which costs next to nothing.
    """

    def __init__(
        self, patterns: Iterable[Pattern], most_lines: int, effort: float = math.inf
    ) -> None:
        vertex_labels: set[Label] = set()
        edge_labels: set[Label] = set()
        for pattern in patterns:
            vertex_labels.update(pattern.labels)
            edge_labels.update([edge[2] for edge in pattern.edges])
        self.vertex_captions = captions(_named(vertex_labels), most_lines)
        self.edge_captions = captions(_named(edge_labels), most_lines)
        self.colours = {label: _colour(at) for at, label in enumerate(self.vertex_captions)}
        self._effort = effort
        self._skeleton, self._points = cache(self._make_skeleton), cache(self._make_points)
        self._arrangements, self._ring = cache(layout.arrangements), cache(_ring)
        self._box, self._tag = cache(self._make_box), cache(self._make_tag)
        self._name, self._name_width = cache(_name), cache(_name_width)

    def pieces(self, pattern: Pattern) -> list[str]:
        names, labels = pattern.names, pattern.labels
        name_width = self._name_width(names)
        texts = [self.vertex_captions[label] for label in labels if label is not None]
        tags = [self.edge_captions[label] for _, _, label in pattern.edges if label is not None]
        box, tag = complex(max(2 * CORNER, name_width + 2 * PADDING), 2 * CORNER), 0j
        if texts:
            width = name_width + NAME_GAP + max([text.width for text in texts]) + 2 * PADDING
            lines = max([len(text.lines) for text in texts])
            box = complex(_rounded(width), 2 * CORNER + LINE_HEIGHT * (lines - 1))
        if tags:
            width, lines = max([t.width for t in tags]), max([len(t.lines) for t in tags])
            tag = complex(_rounded(width + 6), LINE_HEIGHT * lines + 1)
        ends = tuple([edge[:2] for edge in pattern.edges])
        skeleton = self._skeleton(len(labels), ends, pattern.directed, box, tag)
        pieces = skeleton.opening.copy()
        for place, (_, _, label) in zip(skeleton.tags, pattern.edges, strict=False):
            if label is not None:
                pieces += place, self._tag(label)
        for place, name, label in zip(skeleton.vertices, names, labels, strict=True):
            x = 0 if label is None else PADDING + (name_width - box.real) / 2
            pieces += place, self._box(label, box, name_width), self._name(name, x)
        return [*pieces, "</svg>"]

    def _make_skeleton(
        self, size: int, ends: Pairs, directed: bool, box: complex, tag: complex
    ) -> Skeleton:
        bundles = Counter([(a, b) if a < b else (b, a) for a, b in ends])
        room = Room(box, tag, max(bundles.values(), default=1))
        points = self._place(size, tuple(sorted(bundles)), room)
        edges = curves(points, ends, room)
        tags = tag_places(edges, points, room) if tag else []
        low, high = extent(points)
        corners = [low - box / 2, high + box / 2]
        corners += [edge.at(0.5) for edge in edges if room.bundle > 1]
        low, high = extent(corners + [at + side * tag / 2 for at in tags for side in (-1, 1)])
        return Skeleton(
            [*_root(low - MARGIN, high + MARGIN), *[edge_markup(e, box, directed) for e in edges]],
            [*map(_group_at, tags)],
            [*map(_group_at, points)],
        )

    def _place(self, size: int, pairs: Pairs, room: Room) -> Points:
        """A shape looks the same whatever its labels and arrows, and reads from the left."""
        if len(pairs) < size:
            return self._points(size, pairs, room)
        shape, place = canonical(Pattern((None,) * size, tuple([(*p, None) for p in pairs])))
        placed = self._points(size, tuple([edge[:2] for edge in shape.edges]), room)
        points = [placed[at] for at in place]
        return points if points[0].real <= points[-1].real else [-p.conjugate() for p in points]

    def _make_points(self, size: int, pairs: Pairs, room: Room) -> Points:
        self._effort -= 1
        if self._effort >= 0:
            return best_fit(self._arrangements(size, pairs), pairs, room)
        corners = dict(zip(layout.polygon(size), self._ring(size, room), strict=True))
        return [corners[point] for point in layout.ring(size, pairs)]

    def _make_box(self, label: Label, box: complex, name_width: float) -> str:
        fill = "#fff" if label is None else self.colours[label]
        text = "" if label is None else self.vertex_captions[label].markup((name_width + 4) / 2)
        return f'{_rectangle(box, CORNER)} fill="{fill}" stroke="{INK}"/>{text}'

    def _make_tag(self, label: str) -> str:
        caption = self.edge_captions[label]
        size = complex(round(caption.width + 6), LINE_HEIGHT * len(caption.lines) + 1)
        text = f'<g font-size="11" font-style="italic">{caption.markup(0)}</g>'
        return f'{_rectangle(size, 3)} fill="#fff" stroke="#d5dae0"/>{text}</g>'


def to_svg(pattern: Pattern) -> str:
    """Return a whole SVG file, whose title is the pattern's notation."""
    root, size, *rest = Artist([pattern], LINES_OF_A_FILE).pieces(pattern)
    return "".join([root, size, f"<title>{escaped(str(pattern))}</title>", *rest, "\n"])


def _colour(number: int) -> str:
    """Beyond the chosen colours, hues go round by the golden angle."""
    if number < len(COLOURS):
        return COLOURS[number]
    shades = colorsys.hls_to_rgb(number * 0.381966 % 1, 0.74 + 0.06 * (number % 3), 0.62)
    return "#" + bytes(round(255 * shade) for shade in shades).hex()


def _root(low: complex, high: complex) -> tuple[str, str]:
    width, height = math.ceil((high - low).real), math.ceil((high - low).imag)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" fill="#17202b" font-size="12" '
        'font-family="Helvetica, Arial, Liberation Sans, sans-serif" text-anchor="middle"',
        f' viewBox="{low.real:.0f} {low.imag:.0f} {width} {height}" '
        f'width="{width}" height="{height}">',
    )


def _ring(size: int, room: Room) -> Points:
    """A polygon with room for any edges: those that skip one corner come nearest to a vertex."""
    chords = tuple((corner, (corner + 2) % size) for corner in range(size) if size > 3)
    return spread_out(layout.polygon(size), chords, room)


def _rectangle(size: complex, corner: float) -> str:
    return (
        f'<rect x="{-size.real / 2:g}" y="{-size.imag / 2:g}" '
        f'width="{size.real:g}" height="{size.imag:g}" rx="{corner}"'
    )


def _group_at(point: complex) -> str:
    return f'<g transform="translate({xy(point)})">'


def _name(name: str, x: float) -> str:
    return f'<text x="{x:g}" y="4.2" font-weight="bold">{escaped(name)}</text></g>'


def _name_width(names: tuple[str, ...]) -> int:
    return math.ceil(1.1 * max(map(text_width, names)))


def _named(labels: set[Label]) -> list[str]:
    return [label for label in labels if label is not None]


def _rounded(width: float) -> int:
    return SIZE_STEP * math.ceil(width / SIZE_STEP)
