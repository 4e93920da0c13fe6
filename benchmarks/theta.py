"""The time of ν* against that of Lovász's ϑ on random hypergraphs: the thesis's Figure 3.6.

    python -m benchmarks.theta [--seeds 1] [--out docs/measures-theta.svg]

Each of V images is in each of E hyperedges with probability 0.05. Neither side is reduced first,
and both run until their checked bounds agree to 0.1%. Times are CPU seconds on one thread, after
loading and compiling, and the median over the seeds is plotted.
"""

import argparse
import math
import time
from pathlib import Path
from statistics import median

import numpy as np

from gminer.lp.columns import Columns
from gminer.lp.packing import solve_packing
from gminer.measures.hard.reductions import overlap_graph
from gminer.measures.hard.semidefinite import iterate
from gminer.measures.hard.theta import ITERATIONS
from gminer.runtime import isolated
from gminer.work import Meter

IMAGES, HYPEREDGES = range(20, 201, 20), range(20, 101, 20)
MEMBERSHIP, GAP = 0.05, 1e-3
COLOURS = "#0072b2", "#009e73", "#e69f00", "#d55e00", "#cc79a7"
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 700, 400, 70, 560, 44, 346
TICKS = {
    1e-5: "10 µs",
    1e-4: "0.1 ms",
    1e-3: "1 ms",
    0.01: "10 ms",
    0.1: "0.1 s",
    1: "1 s",
    10: "10 s",
}


def race(n_images, n_hyperedges, seed):
    """Return the seconds of ν* and of ϑ."""
    random = np.random.default_rng([n_images, n_hyperedges, seed])
    is_in = random.random((n_images, n_hyperedges)) < MEMBERSHIP
    columns = Columns.of_lengths(is_in.sum(axis=1), np.nonzero(is_in)[1], n_hyperedges)
    began = time.process_time()
    nu = solve_packing(columns, GAP, Meter())
    between = time.process_time()
    overlaps = overlap_graph(columns)
    theta = None
    for iterations in ITERATIONS:
        theta = iterate(overlaps, False, iterations, theta)
        if theta.upper <= theta.lower * (1 + GAP):
            break
    else:
        raise AssertionError(f"ϑ stayed between {theta.lower} and {theta.upper}")
    ended = time.process_time()
    if not nu.within(GAP) or theta.lower > nu.upper * (1 + 1e-9):
        raise AssertionError(f"ϑ ≥ {theta.lower} contradicts ν* ≤ {nu.upper}")
    return between - began, ended - between


def plot(seconds):
    """`seconds[hyperedges]` has a pair of times for each number of images."""
    low, high = math.log(min(TICKS)), math.log(max(TICKS))

    def across(n_images):
        return LEFT + (n_images - IMAGES[0]) / (IMAGES[-1] - IMAGES[0]) * (RIGHT - LEFT)

    def up(value):
        return BOTTOM - (math.log(value) - low) / (high - low) * (BOTTOM - TOP)

    def text(x, y, words, anchor="start", style=""):
        return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{words}</text>'

    def line(points, colour, style='stroke-width="2"'):
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        return f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>'

    bold = 'font-size="14" font-weight="bold"'
    shapes = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(LEFT, 24, "CPU time of one value, on random hypergraphs", style=bold),
        text((LEFT + RIGHT) / 2, BOTTOM + 42, "images", "middle"),
        text(RIGHT + 56, TOP + 4, "hyperedges"),
        *(text(across(n), BOTTOM + 20, n, "middle") for n in IMAGES),
    ]
    for value, label in TICKS.items():
        shapes.append(line([(LEFT, up(value)), (RIGHT, up(value))], "#ddd", ""))
        shapes.append(text(LEFT - 8, up(value) + 4, label, "end"))
    for side, name in enumerate(("ν*", "ϑ")):
        for colour, pairs in zip(COLOURS, seconds.values(), strict=True):
            points = [(across(n), up(pair[side])) for n, pair in zip(IMAGES, pairs, strict=True)]
            shapes.append(line(points, colour))
        middle = median(pairs[-1][side] for pairs in seconds.values())
        shapes.append(text(RIGHT + 10, up(middle) + 5, name, style=bold))
    for at, (colour, n_hyperedges) in enumerate(zip(COLOURS, seconds, strict=True), 1):
        y = TOP + 20 * at
        shapes += (
            line([(RIGHT + 56, y), (RIGHT + 80, y)], colour),
            text(RIGHT + 86, y + 4, n_hyperedges),
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" font-family="sans-serif" font-size="12" fill="#222">\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def main():
    from benchmarks.theta import race  # by a name that the solver's process can import

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("docs/measures-theta.svg"))
    arguments = parser.parse_args()
    isolated.call(race, 100, 60, 0, meter=Meter())
    seconds = {}
    print("hyperedges  images     ν* (ms)      ϑ (ms)    ratio")
    for n_hyperedges in HYPEREDGES:
        for n_images in IMAGES:
            runs = [
                isolated.call(race, n_images, n_hyperedges, seed, meter=Meter())
                for seed in range(arguments.seeds)
            ]
            nu, theta = map(median, zip(*runs, strict=True))
            seconds.setdefault(n_hyperedges, []).append((nu, theta))
            cells = f"{1e3 * nu:11.2f} {1e3 * theta:11.1f} {theta / nu:8,.0f}"
            print(f"{n_hyperedges:10} {n_images:7} {cells}", flush=True)
    arguments.out.write_text(plot(seconds), encoding="utf-8")


if __name__ == "__main__":
    main()
