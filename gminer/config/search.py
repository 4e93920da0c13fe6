"""The settings of `mine` and `support`."""

import math
import re
import time
from fractions import Fraction
from typing import Annotated, Literal

from gminer.config.measure import MOST, PRECISION_HELP, MeasureOptions, Precision
from gminer.config.model import about
from gminer.errors import InputError

SECONDS_OF = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_DURATION = re.compile(r"(\d+\.?\d*|\.\d+)\s*(min|[smhd]|$)\s*")


class SearchOptions(MeasureOptions, frozen=True, kw_only=True):
    graph: Annotated[str | None, about("The graph to search.", "FILE")] = None
    jobs: Annotated[
        int | None, about("Threads to use.  [default: all cores]", "N", ge=1, le=4096)
    ] = None
    time_limit: Annotated[
        str | None, about("Stop after this long, such as 90s, 10m or 1h30m.", "TIME")
    ] = None
    json: Annotated[bool, about("Print one JSON object a line, as results are found.")] = False

    def __post_init__(self) -> None:
        MeasureOptions.__post_init__(self)
        self.deadline()

    def deadline(self) -> float:
        """When the time limit ends if it starts now, on the monotonic clock."""
        if self.time_limit is None:
            return math.inf
        text = self.time_limit.strip().lower()[:100]
        seconds = sum(float(size) * SECONDS_OF[unit] for size, unit in _DURATION.findall(text))
        if _DURATION.sub("", text) or not seconds:
            raise InputError(f"--time-limit can't be {text!r}: give a time such as 90s or 10m.")
        return time.monotonic() + seconds


class MineOptions(SearchOptions, frozen=True, kw_only=True):
    minsup: Annotated[
        str | None, about("The threshold: 50, or a share of the vertices such as 0.2%.", "S")
    ] = None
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
    overwrite: Annotated[
        bool, about("Replace the results of another graph or other options in --out.")
    ] = False
    scheduler: Annotated[
        str | None, about("Run on the Dask cluster that has this scheduler.", "tcp://HOST:PORT")
    ] = None

    def __post_init__(self) -> None:
        SearchOptions.__post_init__(self)
        self.threshold(1)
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

    def threshold(self, population: int) -> float:
        """The absolute threshold, where a share is of `population`."""
        if self.minsup is None:
            raise InputError("No threshold is given. Add one, such as --minsup 0.2%.")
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
            raise InputError(
                "--minsup must be above 0: give a count such as 50 or a share such as 0.2%."
            )
        if text.endswith("%"):
            if value > 100:
                raise InputError(f"--minsup can't be {text}: a share is at most 100%.")
            return float(value * population / 100)
        return float(value * population if value < 1 else value)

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
