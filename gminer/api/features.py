"""Tables of vertices or graphs against patterns, from Python."""

import os
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import msgspec
import numpy as np
import pyarrow as pa

from gminer.api.arguments import split_objects
from gminer.api.results import Result
from gminer.api.support import fitted
from gminer.config.features import FeatureOptions
from gminer.config.files import configure, overruled
from gminer.config.graph import GraphOptions
from gminer.config.keywords import keywords
from gminer.config.model import build, narrow, settings_of
from gminer.config.search import SearchOptions
from gminer.errors import IncompleteWarning, InputError, LabelWarning, located, optional
from gminer.files import PathLike, expanded, refuse_to_overwrite
from gminer.graph.classes import ClassReader, is_column
from gminer.graph.load import load_graph
from gminer.graph.model import Graph
from gminer.mining.classes import ClassRow, ClassTest, Feature
from gminer.mining.features import Tabulation
from gminer.patterns.draft import Draft
from gminer.patterns.files import read_patterns
from gminer.patterns.fit import label_warnings
from gminer.patterns.naming import ids_of
from gminer.patterns.pattern import Pattern
from gminer.report.progress import shown_if
from gminer.store.description import checksum
from gminer.tables.sparse import CountTable
from gminer.tables.write import check_out
from gminer.tables.write_counts import write_counts
from gminer.text import counted, listed

if TYPE_CHECKING:
    import pandas
    from scipy.sparse import csr_array

    from gminer.config.typed import FeatureKeywords


NO_COUNTS = "its counts are 0"
CIRCULAR = (
    "The classes are the vertex labels, so patterns with those would only find themselves, and "
    "have p = 1. Mine with --vertex-label none, or with another column."
)


class Features:
    """Exact counts of images: a row for each of the `ids`, and a column for each of the `columns`.

    `features` says which pattern and role each column is. With classes, `tests` has a row for each
    column, the most telling first. `notes` say what was assumed or left out.
    """

    def __init__(
        self, table: CountTable, features: list[Feature], tests: list[ClassRow], inputs: list[Any]
    ) -> None:
        self.table, self.features, self.tests, self._inputs = table, features, tests, inputs
        self.notes: list[str] = []
        self.columns, self.shape = table.names, (len(table.ids), len(table.names))

    @property
    def ids(self) -> list[str]:
        return self.table.ids.to_pylist()

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.table.records()

    def __repr__(self) -> str:
        rows, columns = counted(len(self), "row"), counted(len(self.columns), "column")
        return f"<gminer.Features of {rows} and {columns}>"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        reader = pa.RecordBatchReader.from_batches(self.table.schema, self.table.batches())
        return reader.__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> pa.Table:
        return pa.Table.from_batches(self.table.batches(), self.table.schema)

    def to_pandas(self) -> "pandas.DataFrame":
        optional("pandas")
        return self.to_arrow().to_pandas()

    def to_sparse(self, dtype: Any = np.int64) -> "csr_array":
        """Return the counts alone, as SciPy's CSR array."""
        return self.table.to_sparse(dtype)

    def write(self, out: PathLike) -> Path:
        """Stream the table to a .csv, .tsv, .parquet or .npz file."""
        refuse_to_overwrite(path := Path(expanded(out)), self._inputs)
        write_counts(self.table, path)
        return path


class FeatureRequest:
    """The graph, the patterns and the classes, all read and checked before any is counted."""

    def __init__(
        self, graph: Any, patterns: list[Any], config: PathLike | None, values: Mapping[str, Any]
    ) -> None:
        given, objects = split_objects({**values, "graph": graph}, "graph", "labels", "classes")
        graph, labels = objects.get("graph"), objects.get("labels")
        self.notes: list[str] = []
        self.warnings: list[Warning] = []
        self.sources = [source for one in patterns for source in _sources(one)]
        self.runs = [source for source in self.sources if isinstance(source, Result)]
        self.drafts = [source for source in self.sources if isinstance(source, Draft)]
        options = configure(FeatureOptions, config, given)
        has_own_graph = graph is not None or options.graph is not None
        if not has_own_graph and self.runs and not is_column(options.classes):
            graph = self.runs[0].graph  # only a column of classes needs the files again
        self.options = options = self._completed(options, has_graph=graph is not None)
        shared = {name: getattr(options, name) for name in ("induced", "jobs", "time_limit")}
        search = build(SearchOptions, shared)
        self._deadline = search.deadline()
        source = self._path(has_own_graph) if graph is None else graph
        reading = narrow(options, GraphOptions)
        if is_column(options.classes) and self._needs_no_labels(source):
            reading = msgspec.structs.replace(reading, vertex_label="none")
        self.graph = load_graph(source, reading, labels)
        if graph is None and not has_own_graph:
            self._note_a_change()
        self.per_vertex = options.per == "vertex" if options.per else self.graph.n_parts == 1
        self.tabulation = Tabulation(self.graph, self._patterns(), self.per_vertex, search)
        self.test = None
        if (classes := objects.get("classes", options.classes)) is not None:
            found = ClassReader(self.graph, self.per_vertex, source, reading, labels).read(classes)
            self.test = ClassTest(self.graph, found, self.per_vertex)
            self.notes += found.notes
        files = [draft.file for draft in self.drafts] + [options.classes, config]
        files += [file for run in self.runs for file in run.files]
        self._inputs = [*self.graph.inputs, *dict.fromkeys(filter(None, files))]
        if options.out is not None:
            check_out(Path(options.out), self._inputs)

    def finish(self) -> Features:
        self.tabulation.fill(self._deadline, self.test)
        tests = self.test.rows() if self.test else []
        if self.test and self.test.circular:
            self.warnings.append(LabelWarning(CIRCULAR))
        found = Features(self.tabulation.table, self.tabulation.features, tests, self._inputs)
        found.notes = self.notes
        if self.options.out is not None:
            self.tabulation.progress.stage = "Writing"
            found.write(self.options.out)
        return found

    def _completed(self, options: FeatureOptions, has_graph: bool) -> FeatureOptions:
        """Fill in what the runs and pattern files say: `induced`, and how to read their graph.

        Another graph takes none of their graph options, or it would get their labels.
        """
        settings = settings_of(FeatureOptions)
        given = {
            k: v for k, v in msgspec.structs.asdict(options).items() if v != settings[k].default
        }
        stated = [run.facts.graph_source() for run in self.runs]
        stated += [draft.options for draft in self.drafts]
        if has_graph:
            stated = []
        elif options.graph is not None:
            real = os.path.realpath(options.graph)
            named = {name for one in stated for name in one} - {"graph"}
            stated = [one for one in stated if os.path.realpath(one.get("graph") or real) == real]
            unused = named.intersection(settings).difference(given, *stated)
            if flags := [settings[name].flag for name in sorted(unused)]:
                self.notes.append(f"This is another graph, so it is read without {listed(flags)}.")
        elif len({one["graph"] for one in stated if one.get("graph")}) > 1:
            raise InputError("The patterns name several graphs. Choose one with --graph FILE.")
        inherited = {k: v for one in stated[::-1] for k, v in one.items() if k in settings}
        induced = {bool(run.facts.options.get("induced")) for run in self.runs}
        if options.induced is None and len(induced) > 1:
            raise InputError("Only some of the runs are induced. Give --induced or --no-induced.")
        if options.induced is None and any(induced):
            inherited["induced"] = True
            self.notes.append("The images are induced, as in the run. --no-induced counts all.")
        return build(FeatureOptions, overruled(inherited, given))

    def _needs_no_labels(self, source: Any) -> bool:
        """Then a table of many columns, given for its classes, need not say which are labels."""
        options = self.options
        is_asked = options.vertex_label or options.bin or options.label_separator
        if isinstance(source, Graph) or is_asked or options.bipartite:
            return False
        is_labelled = any(run.facts.graph.get("vertex_labels") for run in self.runs)
        labels = {label for draft in self.drafts for label in draft.vertices.values()}
        return not is_labelled and labels <= {None}

    def _path(self, is_named: bool) -> str:
        if (path := self.options.graph) is None:
            raise InputError("No graph is named. Give --graph FILE, and its options.")
        if not is_named and not Path(path).exists():
            raise InputError(f"The graph {path} is gone. Give --graph FILE, and its options.")
        return path

    def _note_a_change(self) -> None:
        if self.runs and checksum(self.graph) != self.runs[0].facts.checksum:
            self.notes.append(
                "The graph is not as it was mined. The counts are of it as it is now."
            )

    def _patterns(self) -> dict[str, Pattern]:
        """By their ids, in the order given. A pattern that is given twice stands once."""
        texts: list[str] = []
        given: list[tuple[str | None, Pattern]] = []  # a run's patterns have their ids already
        for source in self.sources:
            if isinstance(source, Draft):
                with located(source.source):
                    pattern = fitted(source, self.graph)
                    texts += label_warnings(pattern, self.graph, NO_COUNTS)
                given.append((None, pattern))
                continue
            if source.warning:
                self.warnings.append(IncompleteWarning(source.warning))
            mined = source.patterns()
            texts += _misfits(list(mined.values()), self.graph)
            given += mined.items()
        new_ids = iter(ids_of([pattern for id, pattern in given if id is None]))
        patterns: dict[str, Pattern] = {}
        for id, pattern in given:
            patterns.setdefault(next(new_ids) if id is None else id, pattern)
        self.warnings += map(LabelWarning, dict.fromkeys(texts))
        return patterns


def _sources(given: Any) -> list[Result] | list[Draft]:
    if isinstance(given, str | os.PathLike) and os.path.isdir(expanded(given)):  # noqa: PTH112
        return [Result.read(given)]
    return [given] if isinstance(given, Result) else read_patterns(given)


def _misfits(patterns: list[Pattern], graph: Graph) -> list[str]:
    """Check a run's patterns all at once, by one pattern with every label that they have."""
    for pattern in [pattern for pattern in patterns if pattern.edges][:1]:
        Draft.of(pattern).finish(graph.directed, graph.timed)
        if graph.timed and not pattern.timed:
            raise InputError("The run's patterns have no order in time. Leave out --time.")
    labels = dict.fromkeys(label for pattern in patterns for label in pattern.labels)
    edges = dict.fromkeys(edge for pattern in patterns for edge in pattern.edges)
    return label_warnings(Pattern(tuple(labels), tuple(edges)), graph, NO_COUNTS)


@keywords(FeatureOptions)
def features(
    graph: Any,
    patterns: Any,
    *,
    config: PathLike | None = None,
    progress: bool = False,
    **options: "Unpack[FeatureKeywords]",
) -> Features:
    """Return how many images of each pattern each vertex, by its role, or each graph has.

    `graph` is anything that `read_graph` takes or returns, or None for that of the run. `patterns`
    is a result, its folder, anything that `support` takes, or a list of these. `classes` may also
    be a table or a mapping from ids, a set of ids, or a list with an item for each graph.
    """
    is_one = isinstance(patterns, str | os.PathLike | Mapping | Pattern | Result)
    is_one |= hasattr(patterns, "pattern") or hasattr(patterns, "is_directed")
    request = FeatureRequest(graph, [patterns] if is_one else list(patterns), config, options)
    with shown_if(progress, request.tabulation.progress.__str__):
        found = request.finish()
    for warning in request.warnings:
        warnings.warn(warning, stacklevel=2)
    return found
