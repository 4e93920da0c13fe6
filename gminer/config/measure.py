"""The settings that say what a pattern's support is."""

from typing import Annotated, Literal

from gminer.config.graph import GraphOptions
from gminer.config.model import about
from gminer.errors import InputError

Precision = Literal["decide", "auto", "exact", "capped"]
PRECISION_HELP = "Prove only the verdict, bounds within 1%, the exact value, or stop at τ."
MOST = 10**15


class MeasureOptions(GraphOptions, frozen=True, kw_only=True):
    measure: Annotated[Literal["nu", "mni"], about("The support measure.")] = "nu"
    induced: Annotated[bool, about("Allow no further edges among the matched vertices.")] = False
    precision: Annotated[Precision, about(PRECISION_HELP)] = "auto"
    tau: Annotated[
        int, about("The most images that one pass of the matcher lists.", "N", ge=1, le=MOST)
    ] = 100_000

    def __post_init__(self) -> None:
        GraphOptions.__post_init__(self)
        if self.precision == "capped" and self.measure != "nu":
            raise InputError("--precision capped is the thesis's ν* miner. Use --measure nu.")
