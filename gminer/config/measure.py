"""The settings that say what a pattern's support is."""

from typing import Annotated, Literal

from gminer.config.graph import GraphOptions
from gminer.config.model import Function, about
from gminer.config.overlap import BY_VERTEX, Notion, notion_of
from gminer.errors import InputError

MeasureName = Literal[
    "nu", "mni", "mis", "msc", "mcp", "theta", "schrijver", "harmful", "graphs", "all"
]
Precision = Literal["decide", "auto", "exact", "capped"]
MEASURE_HELP = (
    "The support measure: nu, mni, mis, msc, mcp, theta, schrijver, harmful or graphs. "
    "`support` also takes all."
)
OVERLAP_HELP = (
    "What two images share when they overlap: vertex, edge, two-vertex, two-edge, "
    "label:L1,L2 or distance:D."
)
PRECISION_HELP = (
    "How far supports are proved: decide (frequent or not), auto (within 1%, if a budget allows) "
    "or exact. capped is the thesis's miner, which stops at τ and can miss patterns."
)
MOST = 10**15

WITHOUT_OVERLAP = {
    "mni": "counts vertices",
    "graphs": "counts graphs",
    "harmful": "has its own notion of overlap",
}


class MeasureOptions(GraphOptions, frozen=True, kw_only=True):
    measure: Annotated[MeasureName, about(MEASURE_HELP, "NAME")] = "nu"
    overlap: Annotated[str | Function, about(OVERLAP_HELP, "KIND")] = "vertex"
    induced: Annotated[bool, about("Allow no further edges among the matched vertices.")] = False
    precision: Annotated[Precision, about(PRECISION_HELP, "NAME")] = "auto"
    tau: Annotated[
        int, about("The cap τ: the most images that the matcher lists at once.", "N", ge=1, le=MOST)
    ] = 100_000

    def __post_init__(self) -> None:
        GraphOptions.__post_init__(self)
        by_vertex = self.by_vertex
        if self.measure in WITHOUT_OVERLAP and not by_vertex:
            raise InputError(
                f"--measure {self.measure} {WITHOUT_OVERLAP[self.measure]}, so --overlap means "
                "nothing to it. Leave --overlap out, or use --measure nu."
            )
        if self.precision == "capped" and (self.measure != "nu" or not by_vertex or self.induced):
            raise InputError(
                "--precision capped is the thesis's ν* miner. Use --measure nu, with neither "
                "--overlap nor --induced."
            )

    @property
    def notion(self) -> Notion:
        return notion_of(self.overlap)

    @property
    def by_vertex(self) -> bool:
        return self.notion is BY_VERTEX

    @property
    def is_antimonotone_throughout(self) -> bool:
        """Whether every connected subpattern of a frequent pattern is sure to be frequent."""
        return not self.induced and self.notion.always_prunes
