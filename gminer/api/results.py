"""Results from Python: a folder read back, its report and exports, and a pattern's drawing."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.config.model import build
from gminer.errors import IncompleteWarning, InputError, suggest
from gminer.files import replacing
from gminer.graph.model import Graph
from gminer.patterns.files import located, read_patterns
from gminer.report.overview import why_incomplete
from gminer.results import Row
from gminer.store.saved import Saved

if TYPE_CHECKING:
    import pandas

PathLike = str | os.PathLike[str]
ORDERS = ("support", "images", "n_vertices", "n_edges")


class SavedResult(Sequence[Row]):
    """The rows of a result folder. `run` is its `run.json`."""

    def __init__(self, folder: PathLike) -> None:
        self._saved = saved = Saved(folder)
        self.folder, self.run = saved.folder, saved.run
        self.threshold, self.levels = saved.facts.threshold, saved.run["levels"]
        self.complete, self.stopped = saved.facts.complete, saved.facts.stopped
        self.notes: list[str] = []  # what the user should know about the last call
        self.warning = (
            "" if self.complete else f"The run is not complete. {why_incomplete(saved.facts)}"
        )

    @cached_property
    def _rows(self) -> list[Row]:
        return list(self._saved.rows())

    def __len__(self) -> int:
        return self._saved.table.num_rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __getitem__(self, at: Any) -> Any:
        """A row by its position or its id, or a slice of the rows."""
        return self._saved.row(self._saved.find(at)) if isinstance(at, str) else self._rows[at]

    def __repr__(self) -> str:
        state = "complete" if self.complete else f"not complete: {self.stopped}"
        return f"<gminer.SavedResult of {len(self):,} patterns, {state}>"

    def to_arrow(self) -> pa.Table:
        return self._saved.table

    def to_pandas(self) -> "pandas.DataFrame":
        return self.to_arrow().to_pandas(maps_as_pydicts="strict")

    def ranked(self, by: str | None = None, limit: int | None = None) -> list[Row]:
        """Return the rows as they were found or, `by` a column, the most notable first."""
        table, orders = self._saved.table, (*ORDERS, *self._saved.significance)
        if by is not None and by not in orders:
            raise InputError(
                f"These results can't be sorted by {by[:40]!r}: choose from {', '.join(orders)}."
                f"{suggest(by, orders)}"
            )
        if by is not None:
            way = "ascending" if by.endswith(("p_value", "p_below", "q_value")) else "descending"
            table = table.take(pc.sort_indices(table, [(by, way), ("support", "descending")]))
        return list(self._saved.rows(table.slice(0, limit)))

    def pattern_file(self, id: str) -> dict[str, Any]:
        """Return a row as a pattern file, which names the run's graph if it is still there."""
        saved = self._saved
        row = saved.row(saved.find(id)).to_dict()
        options, inputs = saved.graph_options(), saved.inputs()
        flags = saved.measure_flags()
        if "graph" in inputs and ("labels" in inputs or "labels" not in options):
            row |= {"graph": str(inputs["graph"]), **options}
        else:
            flags.insert(0, "--graph GRAPH and its options")
        self.notes = [f"To measure it as the run did, add: {', '.join(flags)}"] if flags else []
        return row

    def export(self, out: PathLike) -> Path:
        """Write all the rows as .csv, .tsv, .jsonl, .json, .lg, .graphml or .parquet."""
        from gminer.report.export import export

        export(self._saved, Path(out))
        return Path(out)

    def report(self, graph: Any = None, *, labels: Any = None) -> Path:
        """Write the folder's `report.html` again, and return its path.

        The folder keeps its example occurrences. The graph is needed only to find those that it
        lacks: name it and its labels file if they have moved, or give a Graph.
        """
        from gminer.report.html import ON_REQUEST, write_page
        from gminer.store import examples

        saved, self.notes = self._saved, []
        if graph is not None:
            return write_page(saved, self._read_graph(graph, labels), ON_REQUEST)
        if labels is not None:
            raise InputError("--labels goes with --graph. Give both.")
        if len(examples.load(saved)) < min(len(self), ON_REQUEST.patterns):
            if (original := self._original_graph()) is not None:
                return write_page(saved, original, ON_REQUEST)
            self.notes.append(
                "Some patterns have no example occurrences, and the graph has moved or changed. "
                "To add them, give it with --graph FILE."
            )
        return write_page(saved, None, ON_REQUEST)

    def _original_graph(self) -> Graph | None:
        from gminer.store.folder import checksum

        if (path := self._saved.inputs().get("graph")) is None:
            return None
        try:
            graph = self._read_graph(path, None)
        except InputError:
            return None
        return graph if checksum(graph) == self._saved.facts.checksum else None

    def _read_graph(self, graph: Any, labels: Any) -> Graph:
        from gminer.graph.load import load_graph

        if isinstance(graph, Graph):
            return graph
        options = self._saved.graph_options()
        if labels is None and options.get("labels") == "-":
            raise InputError("The run read its labels from standard input. Give --labels FILE.")
        return load_graph(graph, build(GraphOptions, options), labels)


def read_result(folder: PathLike) -> SavedResult:
    """Read the folder that `mine` wrote with `out`. A warning says if its run is not complete."""
    result = SavedResult(folder)
    if result.warning:
        warnings.warn(result.warning, IncompleteWarning, stacklevel=2)
    return result


def draw(pattern: Any, out: PathLike | None = None, *, directed: bool | None = None) -> str:
    """Return a pattern's drawing as SVG, and write it to `out` if that is given.

    `pattern` is anything that `support` takes. `directed` matters only where it has no arrows of
    its own, as in a list of edges.
    """
    from gminer.report.drawing.svg import to_svg

    if out is not None and Path(out).suffix.lower() != ".svg":
        raise InputError(f"{out}: a drawing is SVG. End the name in .svg.")
    drafts = read_patterns(pattern)
    if len(drafts) != 1:
        raise InputError(f"There are {len(drafts):,} patterns, and a drawing holds one. Pick it.")
    [draft] = drafts
    with located(draft.source):
        if directed is None:
            stated = build(GraphOptions, {"directed": draft.options.get("directed")}).directed
            directed = bool(stated if draft.arrows is None else draft.arrows)
        svg = to_svg(draft.finish(directed))
    if out is not None:
        with replacing(Path(out)) as draft_file:
            draft_file.write_bytes(svg.encode())
    return svg
