"""A pattern's images, as a sum of embeddings.

Without wildcards, images = embeddings / automorphisms. Where wildcards meet labels, a subgraph may
fit the pattern in several turns of its shape, and still counts once: inclusion and exclusion over
those turns gives the embeddings of the shape that fit at least one.
"""

from collections import defaultdict
from typing import NamedTuple

from gminer.counting.columns import NO_ROLE, Question
from gminer.matching.wildcards import MOST_SYMMETRIES, too_symmetric
from gminer.patterns.canonical import canonical, count_automorphisms, orbits, shape_symmetries
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter

Labelling = tuple[Label, ...]  # of the vertices, and then of the edges


class Terms(NamedTuple):
    """images = Σ coefficient × embeddings / divisor"""

    coefficients: dict[Question, int]
    divisor: int


def terms_of(pattern: Pattern, by_role: bool, meter: Meter) -> dict[int, Terms]:
    """Return the terms for the first role of each orbit, or else for NO_ROLE."""
    orbit = orbits(pattern) if by_role else [NO_ROLE]
    edge_labels = tuple(edge[2] for edge in pattern.edges)
    if not any(None in labels and len(set(labels)) > 1 for labels in (pattern.labels, edge_labels)):
        automorphisms = count_automorphisms(pattern)
        return {
            role: Terms({Question(pattern, role): 1}, automorphisms // orbit.count(role))
            for role in sorted(set(orbit))
        }
    symmetries = shape_symmetries(pattern, MOST_SYMMETRIES)
    if symmetries is None:
        raise too_symmetric()
    labelling, terms = pattern.labels + edge_labels, {}
    for role in sorted(set(orbit)):
        group = [moved for moved in symmetries if role == NO_ROLE or moved[role] == role]
        turns = dict.fromkeys(tuple(labelling[place] for place in moved) for moved in group)
        coefficients: dict[Question, int] = defaultdict(int)
        for labels, sign in _any_of(list(turns), meter).items():
            meter.charge(0)
            edges = zip(pattern.edges, labels[pattern.n_vertices :], strict=True)
            links = tuple((a, b, label) for (a, b, _), label in edges)
            if len(set(links)) == len(links):  # parallel edges differ in their labels
                form, place = canonical(
                    Pattern(labels[: pattern.n_vertices], links, pattern.directed)
                )
                coefficients[Question(form, role if role == NO_ROLE else place[role])] += sign
        terms[role] = Terms({term: c for term, c in coefficients.items() if c}, len(group))
    return terms


def _any_of(turns: list[Labelling], meter: Meter) -> dict[Labelling, int]:
    """Signs such that whatever fits one of the turns or more adds up to 1."""
    signs: dict[Labelling, int] = {}
    for turn in turns:
        meter.charge(0)
        for other, sign in list(signs.items()):
            if sign and (common := _both(turn, other)) is not None:
                signs[common] = signs.get(common, 0) - sign
        signs[turn] = signs.get(turn, 0) + 1
    return {labels: sign for labels, sign in signs.items() if sign}


def _both(one: Labelling, other: Labelling) -> Labelling | None:
    common = []
    for mine, theirs in zip(one, other, strict=True):
        if None not in (mine, theirs) and mine != theirs:
            return None
        common.append(theirs if mine is None else mine)
    return tuple(common)
