"""A pattern's images, as a sum of embeddings.

Without wildcards, images = embeddings / automorphisms. Where wildcards meet labels, or a vertex has
two of the labels, a subgraph may fit the pattern in several turns of its shape, and still counts
once: inclusion and exclusion over those turns gives the embeddings of the shape that fit any.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from gminer.counting.columns import NO_ROLE, Question
from gminer.matching.wildcards import subdivided
from gminer.patterns.canonical import canonical, count_automorphisms, orbits, symmetries
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter

MOST_LABELLINGS = 3000  # turns of a shape, and the terms that several labels make of them

Labelling = tuple[Label, ...]  # of the vertices, and then of the edges
Together = Callable[[str, str], str | None]  # the label that asks for two, if a vertex has both


class TooManyTerms(Exception):
    pass


class Terms(NamedTuple):
    """images = Σ coefficient × embeddings / divisor"""

    coefficients: dict[Question, int]
    divisor: int


def terms_of(
    pattern: Pattern, by_role: bool, meter: Meter, together: Together | None = None
) -> dict[int, Terms]:
    """Return the terms for the first role of each orbit, or else for NO_ROLE.

    `together` is for a pattern whose images may have several fits through their vertices' labels.
    """
    orbit = orbits(pattern) if by_role else [NO_ROLE]
    edge_labels = tuple(edge[2] for edge in pattern.edges)
    mixed = any(None in labels and len(set(labels)) > 1 for labels in (pattern.labels, edge_labels))
    if not mixed and not together:
        automorphisms = count_automorphisms(pattern)
        return {
            role: Terms({Question(pattern, role): 1}, automorphisms // orbit.count(role))
            for role in sorted(set(orbit))
        }
    shape = subdivided(pattern)
    n_symmetries, orbit_in_shape = count_automorphisms(shape), orbits(shape)
    labelling, terms = pattern.labels + edge_labels, {}
    for role in sorted(set(orbit)):
        fixed = () if role == NO_ROLE else (role,)
        turns = _turns(labelling, symmetries(shape, fixed))
        divisor = n_symmetries // (orbit_in_shape.count(orbit_in_shape[role]) if fixed else 1)
        coefficients: dict[Question, int] = defaultdict(int)
        for labels, sign in _any_of(turns, pattern.n_vertices, together, meter).items():
            meter.charge(0)
            edges = zip(pattern.edges, labels[pattern.n_vertices :], strict=True)
            links = tuple((a, b, label) for (a, b, _), label in edges)
            if len(set(links)) == len(links):  # parallel edges differ in their labels
                form, place = canonical(
                    Pattern(labels[: pattern.n_vertices], links, pattern.directed)
                )
                coefficients[Question(form, role if role == NO_ROLE else place[role])] += sign
        terms[role] = Terms({term: c for term, c in coefficients.items() if c}, divisor)
    return terms


def _turns(labelling: Labelling, generators: list[list[int]]) -> list[Labelling]:
    """The labellings that the shape's symmetries make of one. They may be far fewer than those."""
    turns, known = [labelling], {labelling}
    for turn in turns:
        for moved in generators:
            if (other := tuple(turn[place] for place in moved)) not in known:
                known.add(other)
                turns.append(other)
        if len(turns) > MOST_LABELLINGS:
            raise TooManyTerms
    return turns


def _any_of(
    turns: list[Labelling], k: int, together: Together | None, meter: Meter
) -> dict[Labelling, int]:
    """Signs such that whatever fits one of the turns or more adds up to 1."""
    signs: dict[Labelling, int] = {}
    for turn in turns:
        meter.charge(0)
        for other, sign in list(signs.items()):
            if sign and (common := _both(turn, other, k, together)) is not None:
                signs[common] = signs.get(common, 0) - sign
        signs[turn] = signs.get(turn, 0) + 1
        if together and len(signs) > MOST_LABELLINGS:
            raise TooManyTerms
    return {labels: sign for labels, sign in signs.items() if sign}


def _both(one: Labelling, other: Labelling, k: int, together: Together | None) -> Labelling | None:
    common: list[Label] = []
    for place, (mine, theirs) in enumerate(zip(one, other, strict=True)):
        if mine is None or theirs is None or mine == theirs:
            common.append(theirs if mine is None else mine)
        elif together and place < k and (both := together(mine, theirs)) is not None:
            common.append(both)
        else:
            return None
    return tuple(common)
