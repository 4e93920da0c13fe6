"""The settings of `motifs`."""

from typing import Annotated, Self

import msgspec

from gminer.config.measure import MeasureName
from gminer.config.model import about
from gminer.config.search import RunOptions
from gminer.errors import InputError

LARGEST_SIZE, MOST_EVENTS, USUAL_EVENTS = 16, 8, 3
EDGES_HELP = f"With --time: a motif's events, on at most K vertices.  [default: {USUAL_EVENTS}]"
MEASURE_HELP = "Also measure and test each class's support, such as nu, which one hub can't fool."


class MotifOptions(RunOptions, frozen=True, kw_only=True):
    size: Annotated[int, about("The vertices of a motif.", "K", ge=2, le=LARGEST_SIZE)] = 3
    edges: Annotated[int | None, about(EDGES_HELP, "E", ge=1, le=MOST_EVENTS)] = None
    measure: Annotated[MeasureName | None, about(MEASURE_HELP, "NAME")] = None  # type: ignore[assignment]
    induced: Annotated[
        bool, about("True unless with --time: each set of vertices is of one class.")
    ] = True

    def fitted(self, timed: bool) -> Self:
        if timed:  # further events among a motif's vertices don't matter
            return msgspec.structs.replace(self, edges=self.edges or USUAL_EVENTS, induced=False)
        if self.edges:
            raise InputError("--edges counts events. Add --time and --within, or leave it out.")
        return self

    def __post_init__(self) -> None:
        if not self.induced and not self.edges:
            raise InputError("A census is of induced patterns. For others, use: mine --count")
        if self.measure is None and self.overlap != "vertex":
            raise InputError("--overlap is about supports. Add --measure nu, or leave it out.")
        if self.precision == "capped":
            raise InputError("Motifs need proved supports. Leave out --precision capped.")
        RunOptions.__post_init__(self)
