"""A pattern as SVG. A label is always written out, so its colour is only an aid.

A drawing is a skeleton, which all patterns of one shape have in common, with a hole for each label.
The report stores each piece of markup once, and its script does no more than join them.
"""

import colorsys
import math
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Label, Pattern
from gminer.report.drawing import layout
from gminer.report.drawing.captions import LINE_HEIGHT, captions, escaped, shown, text_width
from gminer.report.drawing.edges import (
    CORNER,
    INK,
    PEN,
    curves,
    edge_markup,
    tag_places,
    widest_opening,
    xy,
)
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
# A large pattern of short labels has them in discs, with the vertices' names outside.
DISC, WIDEST_IN_A_DISC, TO_THE_NAME = 22 + 22j, 18, 19
BOND, ARROW = 11, 14
HOLE = ""


class Drawing(NamedTuple):
    skeleton: tuple[str, ...]  # all that doesn't depend on what the labels say
    fillings: list[str]  # one for each HOLE: the edges' labels if any has one, then the vertices'


class _Sizes(NamedTuple):
    """How large the labels of one pattern are drawn."""

    box: complex
    tag: complex  # or 0
    name_width: int
    fits_discs: bool


class Artist:
    """Draws a set of patterns, with one colour for each vertex label throughout."""

    def __init__(self, patterns: Iterable[Pattern], most_lines: int) -> None:
        vertex_labels: set[Label] = set()
        edge_labels: set[Label] = set()
        for pattern in patterns:
            vertex_labels.update(pattern.labels)
            edge_labels.update(edge_texts(pattern))
        self.vertex_captions = captions(_named(vertex_labels), most_lines)
        self.edge_captions = captions(_named(edge_labels), most_lines)
        self.colours = {label: _colour(at) for at, label in enumerate(self.vertex_captions)}
        both = *self.vertex_captions.values(), *self.edge_captions.values()
        self.cut_labels = {caption.label for caption in both if caption.is_cut}
        self._sizes, self._skeleton = cache(self._make_sizes), cache(self._make_skeleton)
        self._points, self._arrangements = cache(self._make_points), cache(layout.arrangements)
        self._box, self._tag = cache(self._make_box), cache(self._make_tag)

    def drawing(self, pattern: Pattern) -> Drawing:
        names, labels = pattern.names, pattern.labels
        tails, heads, _ = zip(*pattern.edges, strict=True) if pattern.edges else ((), (), ())
        kinds = edge_texts(pattern)
        sizes = self._sizes(frozenset(labels), frozenset(kinds), names)
        is_bare = tuple([label is None for label in labels])
        skeleton, box = self._skeleton(names, is_bare, tails, heads, pattern.directed, sizes)
        tags = map(self._tag, kinds) if sizes.tag else ()
        return Drawing(skeleton, [*tags, *[self._box(t, box, sizes.name_width) for t in labels]])

    def pieces(self, pattern: Pattern) -> list[str]:
        skeleton, fillings = self.drawing(pattern)
        left = iter(fillings)
        return [next(left) if piece == HOLE else piece for piece in skeleton]

    def _make_sizes(
        self, labels: frozenset[Label], kinds: frozenset[Label], names: tuple[str, ...]
    ) -> _Sizes:
        name_width = math.ceil(1.1 * max(map(text_width, names)))
        box, tag = complex(max(2 * CORNER, name_width + 2 * PADDING), 2 * CORNER), 0j
        widest = math.inf
        if texts := [self.vertex_captions[label] for label in _named(labels)]:
            widest, lines = max(t.width for t in texts), max(len(t.lines) for t in texts)
            width = name_width + NAME_GAP + widest + 2 * PADDING
            box = complex(_rounded(width), 2 * CORNER + LINE_HEIGHT * (lines - 1))
        if tags := [self.edge_captions[label] for label in _named(kinds)]:
            width, lines = max(t.width for t in tags) + 6, max(len(t.lines) for t in tags)
            tag = complex(LINE_HEIGHT if width <= LINE_HEIGHT else _rounded(width), 1)
            tag += 1j * LINE_HEIGHT * lines
        fits_discs = widest <= WIDEST_IN_A_DISC and name_width <= DISC.real
        return _Sizes(box, tag, name_width, fits_discs)

    def _make_skeleton(
        self,
        names: tuple[str, ...],
        is_bare: tuple[bool, ...],
        tails: tuple[int, ...],
        heads: tuple[int, ...],
        directed: bool,
        sizes: _Sizes,
    ) -> tuple[tuple[str, ...], complex]:
        """Return it, and the size of a vertex in it."""
        ends = tuple(zip(tails, heads, strict=True))
        bundles = Counter([(a, b) if a < b else (b, a) for a, b in ends])
        pairs, tag = tuple(sorted(bundles)), sizes.tag
        room = Room(sizes.box, tag, max(bundles.values(), default=1))
        if sizes.fits_discs and room.bundle == 1 and layout.is_like_a_molecule(len(names), pairs):
            room = Room(DISC, tag, 1, BOND + ARROW * directed + BOND * (not tag))
        points = self._place(len(names), pairs, room)
        edges = curves(points, ends, room)
        tags = tag_places(edges, points, room) if tag else []
        low, high = extent(points)
        reach = room.box / 2 + (TO_THE_NAME - 8) * (1 + 1j) * bool(room.bond)
        corners = [low - reach, high + reach]
        corners += [edge.at(0.5) for edge in edges if room.bundle > 1]
        low, high = extent(corners + [at + side * tag / 2 for at in tags for side in (-1, 1)])
        pieces = [*_root(low - MARGIN, high + MARGIN), PEN]
        pieces += *[edge_markup(edge, room.box, directed) for edge in edges], "</g>"
        for place in tags:
            pieces += _group_at(place), HOLE
        if room.bond:
            titles = _names_outside(names, points, pairs)
        else:
            x = PADDING + (sizes.name_width - room.box.real) / 2
            titles = [_name(n, 0 if bare else x) for n, bare in zip(names, is_bare, strict=True)]
        for point, title in zip(points, titles, strict=True):
            pieces += _group_at(point), HOLE, title
        return (*pieces, "</svg>"), room.box

    def _place(self, size: int, pairs: Pairs, room: Room) -> Points:
        """A shape looks the same whatever its labels and arrows, and reads from the left."""
        if len(pairs) < size and not room.bond:
            return self._points(size, pairs, room)
        shape, place = canonical(Pattern((None,) * size, tuple([(*p, None) for p in pairs])))
        placed = self._points(size, tuple([edge[:2] for edge in shape.edges]), room)
        points = [placed[at] for at in place]
        is_backwards = points[0].real > points[-1].real and not room.bond  # discs hide their names
        return [-point.conjugate() for point in points] if is_backwards else points

    def _make_points(self, size: int, pairs: Pairs, room: Room) -> Points:
        if room.bond:
            return spread_out(layout.as_a_molecule(size, pairs), pairs, room)
        return best_fit(self._arrangements(size, pairs), pairs, room)

    def _make_box(self, label: Label, box: complex, name_width: float) -> str:
        fill = "#fff" if label is None else self.colours[label]
        x = 0 if box == DISC else (name_width + 4) / 2
        text = "" if label is None else self.vertex_captions[label].markup(x)
        return f'{_rectangle(box, CORNER)} fill="{fill}" stroke="{INK}"/>{text}'

    def _make_tag(self, label: Label) -> str:
        if label is None:
            return "</g>"
        caption = self.edge_captions[label]
        size = complex(round(caption.width + 6), LINE_HEIGHT * len(caption.lines) + 1)
        border = ' stroke="#d5dae0"'
        if size.real <= LINE_HEIGHT:  # a box around one character would hide a short edge
            size, border = size - (4 + 3j), ""
        text = f'<g font-size="11" font-style="italic">{caption.markup(0)}</g>'
        return f'{_rectangle(size, 3)} fill="#fff"{border}/>{text}</g>'


def edge_texts(pattern: Pattern) -> list[Label]:
    """What each edge says: its label and, before that, its number if it is an event."""
    labels = [edge[2] for edge in pattern.edges]
    if not pattern.timed:
        return labels
    return [f"{n}" if text is None else f"{n}: {shown(text)}" for n, text in enumerate(labels, 1)]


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


def _rectangle(size: complex, corner: float) -> str:
    return (
        f'<rect x="{-size.real / 2:g}" y="{-size.imag / 2:g}" '
        f'width="{size.real:g}" height="{size.imag:g}" rx="{corner}"'
    )


def _group_at(point: complex) -> str:
    return f'<g transform="translate({xy(point)})">'


@lru_cache(maxsize=1 << 12)
def _name(name: str, x: float) -> str:
    return f'<text x="{x:g}" y="4.2" font-weight="bold">{escaped(name)}</text></g>'


def _names_outside(names: tuple[str, ...], points: Points, pairs: Pairs) -> list[str]:
    sides: list[Points] = [[] for _ in points]
    for a, b in pairs:
        sides[a].append(points[b] - points[a])
        sides[b].append(points[a] - points[b])
    return list(map(_name_outside, names, map(widest_opening, map(tuple, sides))))


@lru_cache(maxsize=1 << 12)
def _name_outside(name: str, way: complex) -> str:
    x, y = round(TO_THE_NAME * way.real), round(TO_THE_NAME * way.imag) + 4
    return (
        f'<text class="outside" x="{x}" y="{y}" font-size="11" font-weight="bold" fill="{INK}">'
        f"{escaped(name)}</text></g>"
    )


def _named(labels: Iterable[Label]) -> list[str]:
    return [label for label in labels if label is not None]


def _rounded(width: float) -> int:
    return SIZE_STEP * math.ceil(width / SIZE_STEP)
