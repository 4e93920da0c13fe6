"""How a run went: the thesis's table of levels, and whether anything is missing."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gminer.patterns.candidates import Wave
from gminer.report.rows import Row
from gminer.work import UNLIMITED

if TYPE_CHECKING:
    from gminer.measures.registry import Verdict


@dataclass
class Tally:
    """The work on the patterns of one size."""

    candidates: int = 0
    frequent: int = 0
    steps: int = 0
    matching_seconds: float = 0.0
    solving_seconds: float = 0.0

    @classmethod
    def sum(cls, tallies: list["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*(vars(tally).values() for tally in tallies), strict=True)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "candidates": self.candidates,
            "frequent": self.frequent,
            "matching_seconds": round(self.matching_seconds, 4),
            "solving_seconds": round(self.solving_seconds, 4),
        }


@dataclass
class Progress:
    done: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"Significance: {self.done:,} of {self.total:,} rewirings done"


@dataclass
class Summary:
    threshold: float
    stopped: str | None = "not started"  # why patterns may be missing, or None
    complete_to: int = 0  # the levels that have been finished
    rows: int = 0
    undecided: int = 0  # candidates whose bounds stayed on both sides of the threshold
    last_decided: int = UNLIMITED  # the level before the first of those
    steps: int = 0
    seconds: float = 0.0
    nearest: Row | None = None  # the best candidate, if there is no row
    sizes: dict[tuple[int, int], Tally] = field(default_factory=dict)  # by (vertices, edges)
    wave: Wave | None = None
    wave_began: float = 0.0
    tally: Tally = field(default_factory=Tally)  # of the current wave
    nulls: Progress = field(default_factory=Progress)  # the rewirings of a significance test

    @property
    def complete(self) -> bool:
        return self.stopped is None

    @property
    def levels(self) -> list[dict[str, Any]]:
        """For each number of vertices, its totals and the same `by_edges`."""
        levels: dict[int, dict[int, Tally]] = {}
        for (n_vertices, n_edges), tally in list(self.sizes.items()):
            if tally.candidates:
                levels.setdefault(n_vertices, {})[n_edges] = tally
        return [
            {
                "level": level,
                **Tally.sum(list(waves.values())).to_dict(),
                "by_edges": [{"edges": edges, **tally.to_dict()} for edges, tally in waves.items()],
            }
            for level, waves in levels.items()
        ]

    def restart(self, threshold: float) -> None:
        """The search begins again. Its steps go on counting."""
        self.threshold, self.sizes, self.undecided = threshold, {}, 0
        self.last_decided = UNLIMITED

    def begin(self, wave: Wave) -> None:
        self.tally = self.sizes[wave.n_vertices, wave.n_edges] = Tally()
        self.wave, self.wave_began = wave, time.perf_counter()

    def spend(self, steps: int, matching_seconds: float, solving_seconds: float) -> None:
        self.steps += steps
        self.tally.steps += steps
        self.tally.matching_seconds += matching_seconds
        self.tally.solving_seconds += solving_seconds

    def count(self, verdict: "Verdict") -> None:
        self.tally.candidates += 1
        self.tally.frequent += verdict.report and not verdict.undecided
        self.undecided += verdict.undecided
        if verdict.undecided and self.wave:
            self.last_decided = min(self.last_decided, self.wave.n_vertices - 1)

    def reach(self, level: int) -> None:
        self.complete_to = min(level, self.last_decided)

    def finish(self, why_undecided: str) -> None:
        self.stopped = why_undecided if self.undecided else None

    def steps_of_a_tree(self, level: int) -> float:
        trees = self.sizes.get((level, level - 1), Tally())
        return trees.steps / max(trees.candidates, 1)
