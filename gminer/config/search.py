"""The settings of `mine` and `support`."""

import math
from fractions import Fraction
from typing import Annotated, Literal

from gminer.config.graph import GraphOptions
from gminer.config.model import about
from gminer.errors import InputError

Precision = Literal["decide", "auto", "exact", "capped"]
PRECISION_HELP = "Prove only the verdict, bounds within 1%, the exact value, or stop at τ."
MOST = 10**15


class SearchOptions(GraphOptions, frozen=True, kw_only=True):
    graph: Annotated[str | None, about("The graph to search.", "FILE")] = None
    minsup: Annotated[
        str | None, about("The threshold: 50, or a share of the vertices such as 0.2%.", "S")
    ] = None
    measure: Annotated[Literal["nu", "mni"], about("The support measure.")] = "nu"
    precision: Annotated[Precision, about(PRECISION_HELP)] = "auto"
    tau: Annotated[
        int, about("The most images that one pass of the matcher lists.", "N", ge=1, le=MOST)
    ] = 100_000
    jobs: Annotated[
        int | None, about("Threads to use.  [default: all cores]", "N", ge=1, le=4096)
    ] = None
    json: Annotated[bool, about("Print one JSON object a line, as results are found.")] = False

    def __post_init__(self) -> None:
        if hasattr(GraphOptions, "__post_init__"):
            GraphOptions.__post_init__(self)
        self.threshold(1)
        if self.precision == "capped" and self.measure != "nu":
            raise InputError("--precision capped is the thesis's ν* miner. Use --measure nu.")

    def threshold(self, population: int) -> float:
        """The absolute threshold, where a share is of `population`; 0 if there is none."""
        if self.minsup is None:
            return 0.0
        text = self.minsup.strip()
        number = text.removesuffix("%").strip()
        try:
            if not math.isfinite(rough := float(number)):
                raise ValueError
            value = Fraction(number) if rough else Fraction(0)
        except ValueError:
            raise InputError(
                f"--minsup can't be {text[:40]!r}: give a count such as 50 or a share such as 0.2%."
            ) from None
        if value <= 0:
            raise InputError("--minsup must be above 0: give a count such as 50 or a share such as 0.2%.")
        if text.endswith("%"):
            if value > 100:
                raise InputError(f"--minsup can't be {text}: a share is at most 100%.")
            return float(value * population / 100)
        return float(value * population if value < 1 else value)


class MineOptions(SearchOptions, frozen=True, kw_only=True):
    min_vertices: Annotated[int, about("Report no smaller patterns.", "N", ge=1)] = 1
    max_vertices: Annotated[
        int | Literal["all"] | None,
        about("Stop at this size. With no limit, a budget of about 30 s applies.", "N|all"),
    ] = None
    max_edges: Annotated[int | None, about("Stop at this many edges.", "N", ge=0)] = None
    shape: Annotated[
        Literal["any", "tree", "path", "cyclic"], about("Report only patterns of this shape.")
    ] = "any"
    out: Annotated[str | None, about("A folder for the results.", "DIR")] = None

    def __post_init__(self) -> None:
        SearchOptions.__post_init__(self)
        if self.minsup is None:
            raise InputError("No threshold is given. Add one, such as --minsup 0.2%.")
        least = max(self.min_vertices, 2 if self.shape == "cyclic" else 1)
        cause = f"--min-vertices {least}" if least == self.min_vertices else "--shape cyclic"
        if isinstance(self.max_vertices, int) and self.max_vertices < 1:
            raise InputError("--max-vertices must be at least 1, or all.")
        if isinstance(self.max_vertices, int) and self.max_vertices < least:
            raise InputError(f"{cause} contradicts --max-vertices {self.max_vertices}. Raise it.")
        edges = least - 1 + (self.shape == "cyclic")
        if self.max_edges is not None and self.max_edges < edges:
            raise InputError(
                f"{cause} needs {edges} edges, which contradicts --max-edges {self.max_edges}."
            )

    @property
    def has_size_limit(self) -> bool:
        return self.max_vertices is not None or self.max_edges is not None


class SupportOptions(SearchOptions, frozen=True, kw_only=True):
    precision: Annotated[Precision, about(PRECISION_HELP)] = "exact"
    count: Annotated[bool, about("Count all the images, however many there are.")] = False
    occurrences: Annotated[
        str | None, about("Write the images to a .csv or .parquet file.", "FILE")
    ] = None
    max_occurrences: Annotated[
        int, about("The most images to write, if fewer have weight.", "N", ge=0, le=MOST)
    ] = 1_000_000
