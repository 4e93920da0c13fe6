"""The settings of `motifs`."""

from typing import Annotated

from gminer.config.measure import MeasureName
from gminer.config.model import about
from gminer.config.search import RunOptions
from gminer.errors import InputError

LARGEST_SIZE = 16
MEASURE_HELP = "Also measure and test each class's support, such as nu, which one hub can't fool."


class MotifOptions(RunOptions, frozen=True, kw_only=True):
    size: Annotated[int, about("The vertices of a motif.", "K", ge=2, le=LARGEST_SIZE)] = 3
    measure: Annotated[MeasureName | None, about(MEASURE_HELP, "NAME")] = None  # type: ignore[assignment]
    induced: Annotated[bool, about("Always true: each set of vertices is of one class.")] = True

    def __post_init__(self) -> None:
        if not self.induced:
            raise InputError("A census is of induced patterns. For others, use: mine --count")
        if self.measure is None and self.overlap != "vertex":
            raise InputError("--overlap is about supports. Add --measure nu, or leave it out.")
        if self.precision == "capped":
            raise InputError("Motifs need proved supports. Leave out --precision capped.")
        RunOptions.__post_init__(self)
