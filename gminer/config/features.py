"""The settings of `features` and `compare`."""

from typing import Annotated, Any, Literal

from gminer.config.graph import GraphOptions
from gminer.config.measure import OVERLAP_HELP, MeasureName
from gminer.config.model import Function, Json, Settings, about, settings_of
from gminer.config.search import SearchOptions
from gminer.errors import InputError

PER_HELP = "What a row is.  [default: graph if there are many, and else vertex]"
INDUCED_HELP = "Allow no further edges among the matched vertices.  [default: as in the run]"
CLASSES_HELP = "Test which features tell these classes apart. `class` is a data set's own."
MOVED_HELP = "Where the {} run's {} is now, if it has moved."

Jobs = settings_of(SearchOptions)["jobs"].annotation
TimeLimit = settings_of(SearchOptions)["time_limit"].annotation
Induced = Annotated[bool | None, about(INDUCED_HELP, off="--no-induced")]


def _moved(run: str, what: str) -> Any:
    return about(MOVED_HELP.format(run, what), "FILE", path="always")


class FeatureOptions(GraphOptions, frozen=True, kw_only=True):
    graph: Annotated[
        str | None, about("The graph to count in.  [default: the run's]", "FILE", path="always")
    ] = None
    per: Annotated[Literal["vertex", "graph"] | None, about(PER_HELP)] = None
    induced: Induced = None
    classes: Annotated[str | None, about(CLASSES_HELP, "FILE|COLUMN", path="if it exists")] = None
    out: Annotated[
        str | None,
        about("Write the table to a .csv, .parquet or .npz file.", "FILE", path="always"),
    ] = None
    json: Json = False
    jobs: Jobs = None  # type: ignore[valid-type]
    time_limit: TimeLimit = None  # type: ignore[valid-type]


class CompareOptions(Settings, frozen=True, kw_only=True):
    out: Annotated[
        str | None, about("Write the rows to a .csv or .parquet file.", "FILE", path="always")
    ] = None
    json: Json = False
    graph_a: Annotated[str | None, _moved("first", "graph")] = None
    graph_b: Annotated[str | None, _moved("second", "graph")] = None
    labels_a: Annotated[str | None, _moved("first", "labels file")] = None
    labels_b: Annotated[str | None, _moved("second", "labels file")] = None
    measure: Annotated[
        MeasureName | None, about("The measure for both graphs.  [default: the runs']", "NAME")
    ] = None
    overlap: Annotated[
        str | Function | None, about(f"{OVERLAP_HELP}  [default: the runs']", "KIND")
    ] = None
    induced: Induced = None
    precision: Annotated[
        Literal["auto", "exact"],
        about("Prove bounds within 1% if a budget allows, or the exact values."),
    ] = "auto"
    jobs: Jobs = None  # type: ignore[valid-type]
    time_limit: TimeLimit = None  # type: ignore[valid-type]

    def __post_init__(self) -> None:
        if self.measure == "all":
            raise InputError("A comparison is by one measure. Name one, as in --measure nu.")
