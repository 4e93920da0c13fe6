"""Line charts side by side, as SVG, with no plotting library."""

import math
from html import escape
from typing import NamedTuple

WIDTH, HEIGHT = 460, 350  # of one panel
LEFT, RIGHT, TOP, BOTTOM = 56, 436, 70, 296
COLOURS = {"naive": "#d55e00", "EQW": "#d55e00", "IND": "#e69f00", "MinVar": "#009e73"}
BLUE, GREY = "#0072b2", "#666"


class Panel(NamedTuple):
    title: str
    ticks: dict[float, str]
    lines: dict[str, list[float]]
    rule: tuple[str, float]  # a dashed level, and its name
    logarithmic: bool = False


def draw(panels, xs, x_title):
    """Return the SVG. `xs` runs from 0 to 1."""
    width = WIDTH * len(panels)
    groups = [
        f'<g transform="translate({WIDTH * at} 0)">\n'
        + "\n".join(_shapes(panel, xs, x_title))
        + "\n</g>"
        for at, panel in enumerate(panels)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" '
        f'viewBox="0 0 {width} {HEIGHT}" font-family="sans-serif" font-size="12" fill="#222">\n'
        f'<rect width="{width}" height="{HEIGHT}" fill="white"/>\n'
        + "\n".join(groups)
        + "\n</svg>\n"
    )


def _shapes(panel, xs, x_title):
    scale = math.log if panel.logarithmic else float
    levels = [scale(y) for line in (panel.ticks, *panel.lines.values()) for y in line]

    def across(x):
        return LEFT + x * (RIGHT - LEFT)

    def up(y):
        return BOTTOM - (scale(y) - min(levels)) / (max(levels) - min(levels)) * (BOTTOM - TOP)

    yield _text(LEFT, 24, panel.title, 'font-size="13" font-weight="bold"')
    yield _text(across(0.5), BOTTOM + 40, x_title, 'text-anchor="middle"')
    for x in (0, 0.25, 0.5, 0.75, 1):
        yield _text(across(x), BOTTOM + 20, f"{x:.0%}", 'text-anchor="middle"')
    for y, label in panel.ticks.items():
        yield _line([(LEFT, up(y)), (RIGHT, up(y))], "#ddd", "")
        yield _text(LEFT - 8, up(y) + 4, label, 'text-anchor="end"')

    drawn = [(name, ys, COLOURS.get(name, BLUE), "") for name, ys in panel.lines.items()]
    drawn.append((panel.rule[0], [panel.rule[1]] * len(xs), GREY, 'stroke-dasharray="5 3"'))
    key = LEFT
    for name, ys, colour, dashes in drawn:
        points = [(across(x), up(y)) for x, y in zip(xs, ys, strict=True)]
        yield _line(points, colour, dashes or 'stroke-width="2"')
        for x, y in () if dashes else points:
            yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>'
        yield _line([(key, 44), (key + 16, 44)], colour, dashes or 'stroke-width="3"')
        yield _text(key + 21, 48, name, "")
        key += 40 + 7 * len(name)


def _text(x, y, words, style):
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def _line(points, colour, style):
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>'
