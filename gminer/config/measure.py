"""The settings that say what a pattern's support is."""

import re
from typing import Annotated, Literal, NamedTuple

from gminer.config.graph import GraphOptions
from gminer.config.model import Function, about
from gminer.errors import InputError, suggest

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
PRECISION_HELP = "Prove only the verdict, bounds within 1%, the exact value, or stop at τ."
MOST = 10**15

PLAIN_OVERLAPS = ("vertex", "edge", "two-vertex", "two-edge")
WITHOUT_OVERLAP = {
    "mni": "counts vertices",
    "graphs": "counts graphs",
    "harmful": "has its own notion of overlap",
}
_LABEL = re.compile(r'\s*(?:"([^"]*)"|([^,]*?))\s*,')


class Notion(NamedTuple):
    """The value of `--overlap`, taken apart."""

    kind: str  # one of PLAIN_OVERLAPS, or label, distance or function
    labels: tuple[str, ...] = ()
    distance: int = 0


class MeasureOptions(GraphOptions, frozen=True, kw_only=True):
    measure: Annotated[MeasureName, about(MEASURE_HELP, "NAME")] = "nu"
    overlap: Annotated[str | Function, about(OVERLAP_HELP, "KIND")] = "vertex"
    induced: Annotated[bool, about("Allow no further edges among the matched vertices.")] = False
    precision: Annotated[Precision, about(PRECISION_HELP)] = "auto"
    tau: Annotated[
        int, about("The most images that one pass of the matcher lists.", "N", ge=1, le=MOST)
    ] = 100_000

    def __post_init__(self) -> None:
        GraphOptions.__post_init__(self)
        by_vertex = self.notion.kind == "vertex"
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
        if isinstance(self.overlap, Function):
            return Notion("function")
        return Notion(self.overlap) if self.overlap in PLAIN_OVERLAPS else _notion(self.overlap)

    @property
    def is_antimonotone_throughout(self) -> bool:
        """Whether every connected subpattern of a frequent pattern is sure to be frequent."""
        return not self.induced and self.notion.kind in ("vertex", "distance")


def _notion(text: str) -> Notion:
    kind, _, rest = text.partition(":")
    if kind == "label":
        if not rest.strip(", "):
            raise InputError("--overlap label needs the labels that count, such as label:L1,L2.")
        found = _LABEL.finditer(rest.rstrip(", ") + ",")
        return Notion(kind, tuple(dict.fromkeys(match[1] or match[2] or "" for match in found)))
    if kind == "distance":
        if not re.fullmatch(r"[0-9]{1,9}", rest.strip()) or not int(rest):
            raise InputError(
                f"--overlap can't be {text[:40]!r}: give a whole distance of at least 1. "
                "With distance:2, images that touch or are neighbours overlap."
            )
        return Notion(kind, distance=int(rest)) if int(rest) > 1 else Notion("vertex")
    raise InputError(
        f"--overlap can't be {text[:40]!r}: give {', '.join(PLAIN_OVERLAPS)}, label:L1,L2 or "
        f"distance:D.{suggest(text, PLAIN_OVERLAPS)}"
    )
