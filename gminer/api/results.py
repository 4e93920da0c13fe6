"""Results from Python: their order, report and exports."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.config.measure import MeasureOptions
from gminer.config.model import build
from gminer.errors import IncompleteWarning, InputError, optional
from gminer.files import FOLDER_FILES, PathLike, expanded, refuse_to_overwrite
from gminer.graph.model import Graph
from gminer.patterns.pattern import Pattern
from gminer.report.digits import number
from gminer.report.endings import why_incomplete
from gminer.report.flags import flags_of
from gminer.report.ranking import most_notable_first
from gminer.report.terminal import census_size
from gminer.report.terms import graphs_needed, n_graphs
from gminer.results import Row, Summary, records, tested_columns, to_table
from gminer.store.description import checksum
from gminer.store.reading import read_folder
from gminer.store.run import TERMS, RunFacts
from gminer.tables.arrays import to_arrow, to_numpy
from gminer.text import counted

if TYPE_CHECKING:
    import pandas

ROWS_IN_A_NOTEBOOK = 12


class Result:
    """The rows of a run, in the order in which they were found. `run` is its `run.json`.

    It is no subclass of Sequence, since Polars would then pass over its Arrow stream.
    """

    index, count = Sequence.index, Sequence.count

    def __init__(
        self,
        rows: list[Row] | pa.Table,
        facts: RunFacts,
        folder: Path | None = None,
        graph: Graph | None = None,
        summary: Summary | None = None,
    ) -> None:
        self._given, self.facts, self._graph = rows, facts, graph
        self.folder, self.run, self.summary = folder, facts.record, summary
        self.threshold, self.levels = facts.threshold, facts.record["levels"]
        self.complete, self.stopped = facts.complete, facts.stopped
        self.notes: list[str] = []  # what the user should know about the last call
        self.warning = "" if self.complete else f"The run is not complete. {why_incomplete(facts)}"

    @classmethod
    def read(cls, folder: PathLike) -> "Result":
        path = Path(expanded(folder))
        return cls(*read_folder(path), path)

    @cached_property
    def _rows(self) -> list[Row]:
        return self._given if isinstance(self._given, list) else self._rows_of(self._given)

    @cached_property
    def _table(self) -> pa.Table:
        given = self._given
        return to_table(given, self.facts.timed) if isinstance(given, list) else given

    def _rows_of(self, table: pa.Table) -> list[Row]:
        directed, tested = self.facts.directed, bool(tested_columns(self._table))
        return [Row.of_record(record, directed, tested) for record in records(table)]

    def _take(self, places: pa.Array) -> list[Row]:
        """A few rows of a large folder are had without making all of them."""
        if isinstance(self._given, list):
            return [self._given[at] for at in to_numpy(places)]
        return self._rows_of(self._table.take(places))

    def __len__(self) -> int:
        return len(self._given)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __getitem__(self, at: Any) -> Any:
        """A row by its position or by the start of its id, or a slice of the rows."""
        if not isinstance(at, str):
            return self._rows[at]
        starts = pc.starts_with(self._table["id"].combine_chunks(), at.encode(errors="replace"))
        if len(places := pc.indices_nonzero(starts)) != 1:
            cause = f"{len(places):,} ids start with" if len(places) else "no id starts with"
            cure = f" Take an id from: gminer show {self.folder}" if self.folder else ""
            raise InputError(f"{self.folder or 'The result'}: {cause} {at[:40]!r}.{cure}")
        return self._take(places)[0]

    def __getstate__(self) -> dict[str, Any]:
        """The graph stays behind, and so does whichever form of the rows can be made again."""
        left = ("_rows", "_table")
        return {name: v for name, v in vars(self).items() if name not in left} | {"_graph": None}

    def __repr__(self) -> str:
        state = "complete" if self.complete else f"not complete: {self.stopped}"
        return f"<gminer.Result of {len(self):,} patterns, {state}>"

    @property
    def heading(self) -> str:
        if self.facts.is_census:
            size = census_size(self.facts.options)
            return f"{counted(len(self), 'class', 'classes')} of {size}."
        if self.facts.options.get("measure") == "graphs":
            return (
                f"{counted(len(self), 'pattern')} in at least {graphs_needed(self.facts)} graphs."
            )
        return f"{counted(len(self), 'pattern')} at a threshold of {number(self.threshold)}."

    def _repr_html_(self) -> str:
        from gminer.report.gallery import cross_section
        from gminer.report.notebook import gallery

        best = cross_section(self._table, self.facts, ROWS_IN_A_NOTEBOOK)
        rows = sorted(self._take(to_arrow(best)), key=lambda row: (row.n_vertices, row.n_edges))
        heading = self.heading
        if len(rows) < len(self):
            which = "first" if self.facts.is_census else "best of their sizes"
            heading += f" Here are {len(rows)}, the {which}; report() shows more."
        return gallery(rows, heading, self.warning, n_graphs=n_graphs(self.facts))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> pa.Table:
        return self._table

    def to_pandas(self) -> "pandas.DataFrame":
        optional("pandas")
        return self._table.to_pandas(maps_as_pydicts="strict")

    def ranked(self, by: str | None = None, limit: int | None = None) -> list[Row]:
        """Return the rows as they were found or, `by` a column, the most notable first."""
        if by is None:
            return self._take(pc.indices_nonzero(self._table["id"].is_valid())[:limit])
        return self._take(most_notable_first(self._table, by)[:limit])

    def pattern_file(self, id: str) -> dict[str, Any]:
        """Return a row as a pattern file, which names the run's graph if it is still there."""
        row, facts = self[id].to_dict(), self.facts
        options, inputs = facts.graph_options(), facts.inputs()
        flags = flags_of({term: facts.options.get(term) for term in TERMS}, MeasureOptions)
        if "graph" in inputs and ("labels" in inputs or "labels" not in options):
            row |= {"graph": str(inputs["graph"]), **options}
        else:
            flags.insert(0, "--graph GRAPH and its options")
        self.notes = [f"To measure it as the run did, add: {', '.join(flags)}"] if flags else []
        return row

    def patterns(self) -> dict[str, Pattern]:
        """Return the rows' patterns by their ids."""
        return {row.id: row.pattern for row in self}

    @property
    def graph(self) -> Graph | None:
        """The graph that was mined, unless the result was read from a folder."""
        return self._graph

    @property
    def files(self) -> list[Path]:
        """Those that its folder has, or may get."""
        return [self.folder / name for name in FOLDER_FILES] if self.folder else []

    def mined_graph(self, moved: Any = None, labels: Any = None) -> Graph:
        """Return the graph that was mined. Name it, or its labels, if they have moved."""
        if moved is None and labels is None and self._graph:
            return self._graph
        if moved is None and (moved := self.facts.graph_source().get("graph")) is None:
            raise InputError("The run read it from no file.")
        return self._read_graph(moved, labels)

    def export(self, out: PathLike) -> Path:
        """Write all the rows as .csv, .tsv, .jsonl, .json, .lg, .graphml or .parquet."""
        from gminer.report.export import export

        export(self._table, self.facts.directed, path := self._free_path(out))
        return path

    def report(self, graph: Any = None, *, labels: Any = None, out: PathLike | None = None) -> Path:
        """Write the report to `out`, or else to the folder's `report.html`, and return its path.

        The graph is needed only to find the example occurrences that no folder keeps: name it and
        its labels file if they have moved, or give a Graph.
        """
        from gminer.writer import ON_REQUEST, write_page

        if out is None and self.folder is None:
            raise InputError('This result has no folder. Name a file: report(out="report.html")')
        if graph is None and labels is not None:
            raise InputError("--labels goes with --graph. Give both.")
        path, self.notes = None if out is None else self._free_path(out), []
        if graph is None:
            graph = self._graph or self._graph_if_needed(ON_REQUEST.patterns)
        else:
            graph = self._read_graph(graph, labels)
        return write_page(self._table, self.facts, graph, ON_REQUEST, self.folder, path)

    def _free_path(self, out: PathLike) -> Path:
        path = Path(expanded(out))
        refuse_to_overwrite(path, self.files, "belongs to the results")
        read = self._graph.inputs if self._graph else ()
        refuse_to_overwrite(path, [*self.facts.inputs().values(), *read], "was mined")
        return path

    def _graph_if_needed(self, most: int) -> Graph | None:
        from gminer.store import examples

        absent = self._table["images"].slice(0, most).to_pylist().count(0)
        if len(examples.load(self.folder, self.facts)) < min(len(self), most) - absent:
            if path := self.facts.inputs().get("graph"):
                with suppress(InputError):
                    return self._read_graph(path, None)
            self.notes.append(
                "Some patterns have no example occurrences, and the graph has moved or changed. "
                "To add them, give it with --graph FILE."
            )
        return None

    def _read_graph(self, graph: Any, labels: Any) -> Graph:
        from gminer.graph.load import load_graph

        if not isinstance(graph, Graph):
            options = self.facts.graph_options()
            if labels is None and options.get("labels") == "-":
                raise InputError("The run read its labels from standard input. Give --labels FILE.")
            graph = load_graph(graph, build(GraphOptions, options), labels)
        if checksum(graph) != self.facts.checksum:
            raise InputError(
                f"This is not the graph that {self.folder or 'the result'} was mined from. "
                "Give that graph, with the same labels and options."
            )
        return graph


def read_result(folder: PathLike) -> Result:
    """Read the folder that a run wrote with `out`. A warning says if the run is not complete."""
    result = Result.read(folder)
    if result.warning:
        warnings.warn(result.warning, IncompleteWarning, stacklevel=2)
    return result
