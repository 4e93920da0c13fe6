"""What a pattern asks of vertices and of pairs, in terms of one graph.

A *domain* is a set of vertices. A *tie* says, for each kind of pair, in how many ways it fits:
parallel edges give a wildcard several. Both are numbered by their contents, so conditions that
this graph can't tell apart are one, and their counts are shared. Where a pattern's vertices
coincide, their domains intersect and their ties multiply.
"""

from functools import cache
from math import perm
from typing import NamedTuple

import numpy as np

from gminer.counting.kernels.codes import make_codes, spelled
from gminer.counting.kernels.pairs import count_arcs, select_arcs
from gminer.counting.pairs import Kind, from_the_other_end, pairs_of
from gminer.matching.index import Index
from gminer.matching.kernels.adjacency import Adjacency, set_sizes
from gminer.matching.sets import as_flags, as_sets
from gminer.patterns.pattern import Label, Pattern

IMPOSSIBLE = -1  # the domain or the tie that nothing fits
NO_TIE = 0
REMEMBERED = (
    "labelled",
    "intersection",
    "with_an_arc",
    "edges",
    "both",
    "back",
    "sloped",
    "fits",
    "fan",
)


class Tie(NamedTuple):
    ways: tuple[int, ...]  # by kind
    slope: int = 0  # 1 if the far end must have the higher rank, -1 the lower


class Channel(NamedTuple):
    """The arcs that fit a tie and end in a domain."""

    tie: int
    domain: int


class Fan(NamedTuple):
    """How many arcs of a channel the vertices of a domain have."""

    total: int
    mean: float
    met: float  # the mean for a vertex that an arc has led to, as those have more
    most: int


class Conditions:
    def __init__(self, index: Index) -> None:
        self.index = index
        codes = make_codes(bits := 10)
        while (pairs := pairs_of(index, codes)) and codes.room[0] < 0:
            codes = make_codes(bits := bits + 3)
        occurs = np.bincount(pairs.kinds) > 0
        self.pairs = pairs._replace(kinds=(occurs.cumsum(dtype=np.int32) - 1)[pairs.kinds])
        self.kinds = [spelled(codes, code) for code in occurs.nonzero()[0].tolist()]
        number = {kind: at for at, kind in enumerate(self.kinds)}
        self._mirror = [number[from_the_other_end(k, index.graph.directed)] for k in self.kinds]
        self.ties, self._tie_numbers = [Tie(())], {Tie(()): NO_TIE}
        self.domains: list[np.ndarray] = []
        self.sizes: list[int] = []
        self._domain_numbers: dict[bytes, int] = {}
        # Plans ask the same again and again. The caches go when this object does.
        for name in REMEMBERED:
            setattr(self, name, cache(getattr(self, name)))
        self.anywhere = self.labelled(None)
        self.joined = self._tie(Tie((1,) * len(self.kinds)))
        self.usual = self.fan(self.anywhere, Channel(self.joined, self.anywhere))
        upwards = self._degrees(self.anywhere, Channel(self.sloped(self.joined, 1), self.anywhere))
        # The mean degree of a pair's lower end, which bounds the neighbours that its ends share.
        self.lower_degree = float(upwards @ np.diff(self.pairs.start) / upwards.sum())

    def labelled(self, label: Label) -> int:
        return self._domain(self.index.domains(Pattern((label,), ()))[0])

    def intersection(self, one: int, other: int) -> int:
        return self._domain(self.domains[one] & self.domains[other])

    def members(self, domain: int) -> np.ndarray:
        return as_flags(self.domains[domain]).nonzero()[0]

    def with_an_arc(self, domain: int, channel: Channel) -> int:
        """The part of a domain that has arcs of a channel."""
        return self._domain(as_sets(self._degrees(domain, channel) > 0))

    def edges(self, there: tuple[Label, ...], back: tuple[Label, ...], no_more: bool) -> int:
        """The tie of the labels of a pattern's edges, in each direction, between two vertices."""
        return self._tie(Tie(tuple(self._ways(kind, there, back, no_more) for kind in self.kinds)))

    def both(self, one: int, other: int) -> int:
        if NO_TIE in (one, other):
            return one + other
        mine, theirs = self.ties[one], self.ties[other]
        if mine.slope * theirs.slope < 0:
            return IMPOSSIBLE
        ways = tuple(a * b for a, b in zip(mine.ways, theirs.ways, strict=True))
        return self._tie(Tie(ways, mine.slope or theirs.slope))

    def back(self, tie: int) -> int:
        """The same tie from its other end."""
        ways, slope = self.ties[tie]
        return tie and self._tie(Tie(tuple(ways[kind] for kind in self._mirror), -slope))

    def sloped(self, tie: int, slope: int) -> int:
        return self._tie(self.ties[tie]._replace(slope=slope))

    def fits(self, tie: int) -> np.ndarray:
        return np.array([ways > 0 for ways in self.ties[tie].ways])

    def is_weighted(self, tie: int) -> bool:
        return max(self.ties[tie].ways) > 1

    def fan(self, domain: int, channel: Channel) -> Fan:
        degrees = self._degrees(domain, channel)
        total, all_arcs = int(degrees.sum()), np.diff(self.pairs.start) * (degrees > 0)
        met = (degrees * all_arcs).sum(dtype=float) / max(int(all_arcs.sum()), 1)
        return Fan(total, total / self.sizes[domain], float(met), int(degrees.max()))

    def adjacency(self, channels: list[Channel]) -> tuple[Adjacency, np.ndarray]:
        """Return lists with a slot for each channel, and each arc's kind."""
        channels = channels or [Channel(self.joined, self.anywhere)]
        start, arcs = select_arcs(
            self.pairs,
            np.array([self.fits(channel.tie) for channel in channels]),
            np.array([self.ties[channel.tie].slope for channel in channels]),
            np.array([self.domains[channel.domain] for channel in channels]),
            sum(self.fan(self.anywhere, channel).total for channel in channels),
        )
        heads, kinds = self.pairs.neighbours[arcs], self.pairs.kinds[arcs]
        return Adjacency(start, heads, np.zeros(0, np.int64), len(channels), 0), kinds

    def _degrees(self, domain: int, channel: Channel) -> np.ndarray:
        ends = np.array([self.domains[domain], self.domains[channel.domain]])
        return count_arcs(self.pairs, self.fits(channel.tie), self.ties[channel.tie].slope, ends)

    def _ways(
        self, kind: Kind, there: tuple[Label, ...], back: tuple[Label, ...], no_more: bool
    ) -> int:
        if no_more and len(kind) != len(there) + len(back):
            return 0
        ways, code_of = 1, self.index.edge_code
        for is_back, labels in enumerate((there, back)):
            present = {arc >> 1 for arc in kind if arc & 1 == is_back}
            named = [code_of.get(label) for label in labels if label is not None]
            if not present.issuperset(named):
                return 0
            ways *= perm(len(present) - len(named), len(labels) - len(named))
        return ways

    def _tie(self, tie: Tie) -> int:
        if not any(tie.ways):
            return IMPOSSIBLE
        number = self._tie_numbers.setdefault(tie, len(self.ties))
        if number == len(self.ties):
            self.ties.append(tie)
        return number

    def _domain(self, members: np.ndarray) -> int:
        if not members.any():
            return IMPOSSIBLE
        number = self._domain_numbers.setdefault(members.tobytes(), len(self.domains))
        if number == len(self.domains):
            self.domains.append(members)
            self.sizes.append(int(set_sizes(members[None])[0]))
        return number
