"""A pattern's parents, as the report links them."""

from collections.abc import Iterator

from igraph import GraphBase

from gminer.patterns.pattern import Pattern


def subpatterns(pattern: Pattern) -> Iterator[Pattern]:
    """Yield each connected subpattern with one edge less."""
    labels, edges, directed, _ = pattern
    degrees = pattern.degrees()
    bridges = GraphBase(len(labels), [edge[:2] for edge in edges]).bridges()
    for at, (a, b, _) in enumerate(edges):
        rest = edges[:at] + edges[at + 1 :]
        if at not in bridges:
            yield Pattern(labels, rest, directed)
        for leaf in a, b:
            if degrees[leaf] == 1:
                moved = [(u - (u > leaf), v - (v > leaf), text) for u, v, text in rest]
                yield Pattern(labels[:leaf] + labels[leaf + 1 :], tuple(moved), directed)
