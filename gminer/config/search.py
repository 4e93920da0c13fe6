"""The settings of `mine` and `support`."""

import math
import time
from fractions import Fraction
from typing import Annotated, Literal, Self

from gminer.config.durations import seconds_of
from gminer.config.measure import MOST, PRECISION_HELP, MeasureOptions, Precision
from gminer.config.model import about
from gminer.errors import InputError

LabelList = str | tuple[str | int, ...] | None
NullModel = Literal["kinds", "degrees", "vertex-labels", "edge-labels", "times"]
NULL_HELP = (
    "What the random graphs keep: kinds (mutual arcs, sides and how labels mix), only degrees, or "
    "the structure with vertex-labels or edge-labels shuffled, or all but the times of events.  "
    "[default: kinds, or times with --time]"
)
COUNT_HELP = "Count all the images (occurrences), however many there are."
OCCURRENCES_OF_A_COMMAND = 1_000_000  # which announces the cut. Python's calls have no such default
MOST_HELP = (
    "The most images to write; those with weight always are.  "
    f"[default: {OCCURRENCES_OF_A_COMMAND} for the command, all in Python]"
)


def null_or_default(model: str | None, has_time: bool) -> str:
    return model or ("times" if has_time else "kinds")


class SearchOptions(MeasureOptions, frozen=True, kw_only=True):
    graph: Annotated[str | None, about("The graph to search.", "FILE", path="always")] = None
    jobs: Annotated[
        int | None, about("Threads to use.  [default: all cores]", "N", ge=1, le=4096)
    ] = None
    time_limit: Annotated[
        str | None, about("Stop after this long, such as 90s, 10m or 1h30m.", "TIME")
    ] = None
    significance: Annotated[
        int | None,
        about("Test each pattern against N random graphs, such as 999.", "N", ge=1, le=10**7),
    ] = None
    null: Annotated[NullModel | None, about(NULL_HELP, "MODEL")] = None
    seed: Annotated[int, about("The seed of the random graphs.", "N", ge=0)] = 0
    json: Annotated[bool, about("Print one JSON object a line, as results are found.")] = False

    def __post_init__(self) -> None:
        MeasureOptions.__post_init__(self)
        self.deadline()
        if self.significance and self.precision == "capped":
            raise InputError("--significance needs proved supports. Leave out --precision capped.")

    def deadline(self) -> float:
        """When the time limit ends if it starts now, on the monotonic clock."""
        if self.time_limit is None:
            return math.inf
        text = self.time_limit.strip().lower()[:100]
        if not (seconds := seconds_of(text)):
            raise InputError(f"--time-limit can't be {text!r}: give a time such as 90s or 10m.")
        return time.monotonic() + seconds


class RunOptions(SearchOptions, frozen=True, kw_only=True):
    """Of a command that writes a result folder, and may run on a cluster."""

    out: Annotated[
        str | None,
        about(
            "A folder for the rows and a report. The run can resume from it.", "DIR", path="always"
        ),
    ] = None
    overwrite: Annotated[
        bool, about("Replace the results of another graph or other options in --out.")
    ] = False
    scheduler: Annotated[
        str | None, about("Run on the Dask cluster that has this scheduler.", "tcp://HOST:PORT")
    ] = None

    def fitted(self, timed: bool) -> Self:
        """Return the options with the defaults that depend on whether the graph has events."""
        return self

    def __post_init__(self) -> None:
        SearchOptions.__post_init__(self)
        if self.measure == "all":
            raise InputError("--measure all is for `gminer support`. Name one measure.")


class MineOptions(RunOptions, frozen=True, kw_only=True):
    minsup: Annotated[
        str | None, about("The least support: 50, or a share of the vertices such as 0.2%.", "S")
    ] = None
    top: Annotated[
        int | None, about("In place of a threshold: the K best patterns, and ties.", "K", ge=1)
    ] = None
    min_vertices: Annotated[
        int | None, about("Report no smaller patterns.  [default: 1, or 2 with --top]", "N", ge=1)
    ] = None
    max_vertices: Annotated[
        int | Literal["all"] | None,
        about("Stop at this size. With no limit, a budget of about 30 s applies.", "N|all"),
    ] = None
    max_edges: Annotated[int | None, about("Stop at this many edges.", "N", ge=0)] = None
    shape: Annotated[
        Literal["any", "tree", "path", "cyclic"], about("Report only patterns of this shape.")
    ] = "any"
    maximal: Annotated[bool, about("Report patterns with no frequent superpattern.")] = False
    closed: Annotated[bool, about("Report patterns with no superpattern of equal support.")] = False
    count: Annotated[bool, about(COUNT_HELP)] = False
    include_label: Annotated[
        LabelList, about("Report only patterns with this label. May be repeated.", "LABEL")
    ] = None
    exclude_label: Annotated[
        LabelList, about("Leave out patterns with this label. May be repeated.", "LABEL")
    ] = None
    max_label_repeats: Annotated[
        int | None, about("The most vertices of a pattern that share a label.", "N", ge=1)
    ] = None

    def __post_init__(self) -> None:
        RunOptions.__post_init__(self)
        self.threshold(1)
        self._check_sizes()
        self._check_selection()

    def _check_selection(self) -> None:
        chosen = [f"--{name}" for name in ("top", "maximal", "closed") if getattr(self, name)]
        if self.top and len(chosen) > 1:
            raise InputError(f"--top and {chosen[1]} are two ways to choose patterns. Keep one.")
        if chosen and self.precision == "capped":
            raise InputError(f"{chosen[0]} needs proved supports. Leave out --precision capped.")
        if chosen and not self.top and not self.is_antimonotone_throughout:
            raise InputError(
                f"{chosen[0]} needs a support that never grows with the pattern, which "
                f"{'--induced' if self.induced else 'this --overlap'} doesn't give. Use --top."
            )

    def _check_sizes(self) -> None:
        least = max(self.fewest_vertices, 2 if self.shape == "cyclic" else 1)
        cause = f"--min-vertices {least}" if least == self.fewest_vertices else "--shape cyclic"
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
        if self.minsup is None and self.top:
            return 0.0
        if self.minsup is None:
            raise InputError("No threshold is given. Add one, such as --minsup 0.2%, or --top 20.")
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
    def fewest_vertices(self) -> int:
        return self.min_vertices or (2 if self.top else 1)

    def has_limit(self, timed: bool) -> bool:
        """Whether the user's own limits take the place of the built-in ones.

        Two vertices may have any number of events, so with time only a tree's vertices are a limit.
        """
        by_vertices = self.max_vertices if not timed or self.shape in ("tree", "path") else None
        return (by_vertices, self.max_edges, self.time_limit) != (None, None, None)


class SupportOptions(SearchOptions, frozen=True, kw_only=True):
    precision: Annotated[Precision, about(PRECISION_HELP, "NAME")] = "exact"
    count: Annotated[bool, about(COUNT_HELP)] = False
    occurrences: Annotated[
        str | None, about("Write the images to a .csv or .parquet file.", "FILE", path="always")
    ] = None
    max_occurrences: Annotated[int | None, about(MOST_HELP, "N", ge=0, le=MOST)] = None
