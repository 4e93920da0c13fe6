"""Two networks by their patterns, from Python."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pyarrow as pa

from gminer.api.arguments import split_objects
from gminer.api.results import Result
from gminer.config.features import CompareOptions
from gminer.config.files import configure
from gminer.config.keywords import keywords
from gminer.config.measure import WITHOUT_OVERLAP, MeasureOptions
from gminer.config.model import build, settings_of
from gminer.config.search import SupportOptions
from gminer.errors import IncompleteWarning, InputError, located, optional
from gminer.files import PathLike
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.mining.query import Query
from gminer.patterns.pattern import Pattern
from gminer.report.progress import shown_if
from gminer.results import Progress, Row
from gminer.store.run import TERMS
from gminer.tables.write import check_out, write_table

if TYPE_CHECKING:
    import pandas

    from gminer.config.typed import CompareKeywords


CLOSE_ENOUGH = 1.01  # upper over lower bound, at --precision auto
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["id", "pattern"], pa.string()),
        **dict.fromkeys(["support_a", "upper_a", "support_b", "upper_b", "ratio"], pa.float64()),
        "found_in": pa.string(),
    }
)


@dataclass(frozen=True)
class Difference:
    """One pattern in both graphs."""

    id: str
    pattern: Pattern
    a: Row
    b: Row
    ratio: float | None  # a's share over b's, or None if b has no image
    found_in: str  # the runs that have it as a row: a, b or both

    support_a = property(lambda self: self.a.support)
    upper_a = property(lambda self: self.a.upper)
    support_b = property(lambda self: self.b.support)
    upper_b = property(lambda self: self.b.upper)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SCHEMA.names} | {"pattern": str(self.pattern)}


class Comparison:
    """The patterns of two runs, those that differ most first."""

    def __init__(self, rows: list[Difference]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Difference]:
        return iter(self.rows)

    def __getitem__(self, at: Any) -> Any:
        return self.rows[at]

    def __repr__(self) -> str:
        return f"<gminer.Comparison of {len(self):,} patterns>"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> pa.Table:
        return pa.Table.from_pylist([row.to_dict() for row in self.rows], SCHEMA)

    def to_pandas(self) -> "pandas.DataFrame":
        optional("pandas")
        return self.to_arrow().to_pandas()


class _Side:
    """A run, and those of its supports that need no measuring again."""

    def __init__(self, letter: str, given: Any) -> None:
        self.letter = letter
        self.result = given if isinstance(given, Result) else Result.read(given)
        self.name = str(self.result.folder or f"Run {letter}")
        self.facts, stored = self.result.facts.graph, self.result.facts.options
        self.terms = {
            term: stored.get(term, settings_of(MeasureOptions)[term].default) for term in TERMS
        }
        self.found = {row.id: row for row in self.result}
        self.known: dict[str, Row] = {}

    def keep_what_holds(self, options: SupportOptions) -> None:
        if all(getattr(options, term) == self.terms[term] for term in TERMS):
            slack = CLOSE_ENOUGH if options.precision == "auto" else 0
            self.known = {
                id: row
                for id, row in self.found.items()
                if row.exact or (row.upper and row.upper <= slack * (row.support or 0))
            }

    def graph(self, moved: Any, labels: Any) -> Graph:
        try:
            return self.result.mined_graph(moved, labels)
        except InputError as error:
            raise InputError(
                f"{self.name}: its graph is needed, to measure the other run's patterns. {error} "
                f"Give --graph-{self.letter} FILE (and --labels-{self.letter}), or mine again."
            ) from None

    def population(self, measure: str) -> int:
        return int(self.facts["parts" if measure == "graphs" else "vertices"])


class CompareRequest:
    """Both runs, and the graphs that are needed, all checked before any pattern is measured."""

    def __init__(self, a: Any, b: Any, config: PathLike | None, values: Mapping[str, Any]) -> None:
        places = [f"{what}_{letter}" for what in ("graph", "labels") for letter in "ab"]
        given, objects = split_objects(values, *places)
        self.options = options = configure(CompareOptions, config, given)
        self.sides = _Side("a", a), _Side("b", b)
        self._check_kinds()
        shared = {name: getattr(options, name) for name in ("precision", "jobs", "time_limit")}
        self.measuring = build(SupportOptions, {term: self._term(term) for term in TERMS} | shared)
        deadline = self.measuring.deadline()
        self.warnings = [
            IncompleteWarning(
                f"{side.name}: {side.result.warning} Patterns that only it would find are missing."
            )
            for side in self.sides
            if side.result.warning
        ]
        self.patterns = {id: r.pattern for side in self.sides for id, r in side.found.items()}
        self._queries: list[tuple[_Side, list[str], Query]] = []
        inputs: list[Any] = [config] if config else []
        for side in self.sides:
            side.keep_what_holds(self.measuring)
            source = side.result.facts.graph_source()
            inputs += [source[name] for name in ("graph", "labels", "names") if name in source]
            inputs += side.result.files
            if missing := [id for id in self.patterns if id not in side.known]:
                names = f"graph_{side.letter}", f"labels_{side.letter}"
                graph = side.graph(*(objects.get(name, getattr(options, name)) for name in names))
                inputs += graph.inputs
                with located(side.name):
                    patterns = [self.patterns[id] for id in missing]
                    query = Query(Index.of(graph), patterns, self.measuring, deadline)
                self._queries.append((side, missing, query))
        self.progress = Progress(0, sum(len(q[1]) for q in self._queries), "Measuring", "patterns")
        if options.out is not None:
            if options.out.lower().endswith(".npz"):
                raise InputError(f"{options.out}: can't write .npz. End it in .csv or .parquet.")
            check_out(Path(options.out), inputs)

    def finish(self) -> Comparison:
        for side, ids, query in self._queries:
            for id, row in zip(ids, query, strict=True):
                side.known[id] = row
                self.progress.done += 1
        found = Comparison(sorted(map(self._difference, self.patterns), key=self._rank))
        if self.options.out is not None:
            write_table(found.to_arrow().to_batches(), SCHEMA, Path(self.options.out))
        return found

    def _check_kinds(self) -> None:
        """A pattern of one graph must mean the same in the other."""
        a, b = self.sides
        kinds = {
            "directed": "is directed",
            "vertex_labels": "has vertex labels",
            "edge_labels": "has edge labels",
            "events": "has times",
        }
        for fact, wording in kinds.items():
            if bool(a.facts.get(fact)) != bool(b.facts.get(fact)):
                raise InputError(
                    f"Only the graph of {(a if a.facts.get(fact) else b).name} {wording}, so the "
                    "runs' patterns are of different kinds. Mine both with the same graph options."
                )
        if len(windows := {str(side.facts.get("within")) for side in self.sides}) > 1:
            raise InputError(
                f"The runs have --within {' and '.join(sorted(windows))}. Mine both with one."
            )

    def _term(self, term: str) -> Any:
        if (given := getattr(self.options, term)) is not None:
            return given
        if term == "overlap" and self._term("measure") in WITHOUT_OVERLAP:
            return None  # what the runs had was for another measure
        a, b = self.sides
        values = {side.terms[term] for side in self.sides} - {None}
        if any(str(value).startswith("function:") for value in values):
            raise InputError("A run's overlap was a Python function. Give it again, as overlap.")
        if len(values) > 1:
            cure = "--induced or --no-induced" if term == "induced" else f"--{term}"
            raise InputError(
                f"The runs differ in {term}: {a.name} has {a.terms[term]}, and {b.name} has "
                f"{b.terms[term]}. Give {cure}, to measure both graphs alike."
            )
        return next(iter(values), None)

    def _shares(self, id: str) -> list[float]:
        measure = self.measuring.measure
        return [(side.known[id].support or 0) / side.population(measure) for side in self.sides]

    def _difference(self, id: str) -> Difference:
        a, b = self._shares(id)
        letters = [side.letter for side in self.sides if id in side.found]
        rows = [side.known[id] for side in self.sides]
        found_in = "both" if letters[1:] else letters[0]
        return Difference(id, self.patterns[id], rows[0], rows[1], a / b if b else None, found_in)

    def _rank(self, row: Difference) -> tuple[float, float, str]:
        low, high = sorted(self._shares(row.id))
        return low / high if high else 1, -high, row.id


@keywords(CompareOptions)
def compare(
    a: Any,
    b: Any,
    *,
    config: PathLike | None = None,
    progress: bool = False,
    **options: "Unpack[CompareKeywords]",
) -> Comparison:
    """Return the patterns of two runs, each measured in both graphs.

    `a` and `b` are results, or their folders. A graph that has moved may be given as an object.
    """
    request = CompareRequest(a, b, config, options)
    for warning in request.warnings:
        warnings.warn(warning, stacklevel=2)
    with shown_if(progress, request.progress.__str__):
        return request.finish()
