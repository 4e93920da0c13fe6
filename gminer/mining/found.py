"""Measured patterns: many of one batch as the stages pass them on, or one at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gminer.graph.model import Graph
from gminer.measures.bounds import Bounds
from gminer.measures.registry import Verdict
from gminer.patterns.batches import Candidate
from gminer.patterns.kernels.additions import Patterns

# The fields of a Verdict and its Bounds. The counts are Python's integers, or None.
VERDICT = np.dtype(
    [("lower", float), ("upper", float), ("images", object), ("repeats", object)]
    + [(flag, bool) for flag in ("over_tau", "report", "extend", "undecided")]
)


class Found(NamedTuple):
    candidate: Candidate
    verdict: Verdict


class Judged(NamedTuple):
    batch: Patterns
    places: np.ndarray
    verdicts: np.ndarray  # of the type VERDICT
    graph: Graph

    @classmethod
    def of(cls, found: Sequence[Found]) -> "Judged":
        """They are all of one batch."""
        records = [
            (bounds.lower, bounds.upper, bounds.images, bounds.repeats, bounds.over_tau, *flags)
            for _, (bounds, *flags) in found
        ]
        first, places = found[0].candidate, np.array([one.candidate.at for one in found])
        return cls(first.batch, places, np.array(records, VERDICT), first.graph)

    @classmethod
    def joined(cls, parts: Sequence["Judged | Found"]) -> "Judged":
        """They are all of one batch too."""
        wholes: list[Judged] = []
        for are_single, its in groupby(parts, lambda part: isinstance(part, Found)):
            alike: list = [*its]
            wholes += [cls.of(alike)] if are_single else alike
        batches, places, verdicts, graphs = zip(*wholes, strict=True)
        return cls(batches[0], np.concatenate(places), np.concatenate(verdicts), graphs[0])

    def only(self, chosen: np.ndarray) -> "Judged":
        return self._replace(places=self.places[chosen], verdicts=self.verdicts[chosen])

    def each(self) -> Iterator[Found]:
        for at, record in zip(self.places.tolist(), self.verdicts.tolist(), strict=True):
            lower, upper, images, repeats, over_tau, *flags = record
            bounds = Bounds(lower, upper, images, repeats=repeats, over_tau=over_tau)
            yield Found(Candidate(self.batch, at, self.graph), Verdict(bounds, *flags))


def one_by_one(level: Iterator[Judged]) -> Iterator[Found]:
    return (found for judged in level for found in judged.each())
