"""What the literature calls small shapes. Triads have the codes of Holland and Leinhardt."""

from collections.abc import Set
from functools import cache, lru_cache

from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import LETTERS, Pattern

# Each word is an edge. The triads are in the order of the published significance profiles.
TRIADS = {
    "021D fan-out": "ab ac",
    "021U fan-in": "ba ca",
    "021C cascade": "ab bc",
    "111D mutual in": "ab ba ca",
    "111U mutual out": "ab ba ac",
    "201 mutual path": "ab ba ac ca",
    "030T feed-forward loop": "ab bc ac",
    "030C feedback loop": "ab bc ca",
    "120D regulated mutual": "ab ba ca cb",
    "120U regulating mutual": "ab ba ac bc",
    "120C mutual cascade": "ab ba ac cb",
    "210 semi-clique": "ab ba ac ca bc",
    "300 clique": "ab ba ac ca bc cb",
}
DIRECTED = TRIADS | {
    "arc": "ab",
    "mutual arcs": "ab ba",
    "bi-fan": "ac ad bc bd",
    "bi-parallel": "ab ac bd cd",
    "4-cascade": "ab bc cd",
    "4-feedback loop": "ab bc cd da",
    "single-input module": "ab ac ad",
    "3-input fan-in": "ba ca da",
    "2-output feed-forward loop": "ab ac bc ad bd",
    "2-input feed-forward loop": "ac bc ad bd cd",
    "2-path feed-forward loop": "ab ac ad bd cd",
    "5-cascade": "ab bc cd de",
    "5-feedback loop": "ab bc cd de ea",
    "4-output single-input module": "ab ac ad ae",
    "3-output bi-fan": "ac ad ae bc bd be",
    "3-output feed-forward loop": "ab ac bc ad bd ae be",
}
SECOND_EVENTS = "cb", "bc", "ca", "ac", "ba", "ab"  # after ab
THIRD_EVENTS = "ab", "ba", "ac", "ca", "bc", "cb"
UNDIRECTED = {
    "edge": "ab",
    "3-path": "ab bc",
    "triangle": "ab bc ca",
    "4-path": "ab bc cd",
    "claw": "ab ac ad",
    "4-cycle": "ab bc cd da",
    "tailed triangle": "ab bc ca ad",
    "diamond": "ab bc cd da ac",
    "4-clique": "ab ac ad bc bd cd",
    "5-path": "ab bc cd de",
    "fork": "ab ac ad de",
    "4-leaf star": "ab ac ad ae",
    "bull": "ab bc ca ad be",
    "long-tailed triangle": "ab bc ca ad de",
    "cricket": "ab bc ca ad ae",
    "5-cycle": "ab bc cd de ea",
    "banner": "ab bc cd da ae",
    "dart": "ab bc cd da ac ae",
    "bowtie": "ab bc ca ad de ea",
    "kite": "ab bc cd da ac be",
    "K2,3": "ac ad ae bc bd be",
    "house": "ab bc cd da ae be",
    "3-page book": "ab ac ad ae bc bd be",
    "tailed 4-clique": "ab ac ad bc bd cd ae",
    "gem": "ab bc cd ea eb ec ed",
    "wheel less a spoke": "ab bc cd da ea eb ec",
    "hatted 4-clique": "ab ac ad bc bd cd ae be",
    "wheel": "ab bc cd da ea eb ec ed",
    "5-clique less an edge": "ab ac ad ae bc bd be cd ce",
    "5-clique": "ab ac ad ae bc bd be cd ce de",
}


def shape_name(pattern: Pattern) -> str | None:
    """The name of a pattern's shape, in which labels and parallel edges are left out."""
    if pattern.timed:
        return _place_in_the_grid(pattern)
    return _name_of(frozenset(edge[:2] for edge in pattern.edges), pattern.directed)


def _place_in_the_grid(pattern: Pattern) -> str | None:
    """Paranjape, Benson and Leskovec (2017) lay out the 36 directed motifs of 3 events."""
    if not pattern.directed or pattern.n_edges != 3 or pattern.n_vertices > 3:
        return None
    letter = {vertex: LETTERS[at] for at, vertex in enumerate(pattern.edges[0][:2])}
    _, second, third = (letter.get(a, "c") + letter.get(b, "c") for a, b, _ in pattern.edges)
    return f"M{SECOND_EVENTS.index(second) + 1},{THIRD_EVENTS.index(third) + 1}"


@lru_cache(maxsize=1 << 12)  # a labelled census has many classes of one shape
def _name_of(pairs: frozenset[tuple[int, int]], directed: bool) -> str | None:
    return _named(directed).get(_shape(pairs, directed))


@cache
def _named(directed: bool) -> dict[Pattern, str]:
    return {
        _shape({(LETTERS.index(e[0]), LETTERS.index(e[1])) for e in text.split()}, directed): name
        for name, text in (DIRECTED if directed else UNDIRECTED).items()
    }


def _shape(pairs: Set[tuple[int, int]], directed: bool) -> Pattern:
    size = 1 + max(map(max, pairs), default=0)
    return canonical(Pattern((None,) * size, tuple((*pair, None) for pair in pairs), directed))[0]
