"""Measuring the support of given patterns from Python."""

import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from gminer.api.arguments import split_objects
from gminer.config.files import configured, overruled
from gminer.config.graph import GraphOptions
from gminer.config.keywords import keywords
from gminer.config.model import build, check, narrow
from gminer.config.search import SupportOptions
from gminer.errors import IncompleteWarning, InputError, LabelWarning, OutOfTime, located
from gminer.files import PathLike
from gminer.graph.formats.detect import is_graph_file
from gminer.graph.load import load_graph
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.measures.registry import NO_SCS, has_scs
from gminer.mining.query import Query, Support
from gminer.patterns.draft import Draft
from gminer.patterns.files import read_patterns
from gminer.patterns.fit import label_warnings
from gminer.patterns.pattern import Pattern

if TYPE_CHECKING:
    from gminer.config.typed import SupportKeywords


class Request:
    """Patterns, each with its graph, all read and checked before any is measured."""

    def __init__(
        self, graph: Any, patterns: list[Any], config: PathLike | None, options: dict[str, Any]
    ) -> None:
        given, objects = split_objects({**options, "graph": graph}, "graph", "labels")
        self._graph, self._labels = objects.get("graph"), objects.get("labels")
        given = configured(SupportOptions, config, given)
        self.options = build(SupportOptions, given)
        deadline = self.options.deadline()
        self.notes: list[str] = []
        self._warnings: dict[str, type[Warning]] = {}
        self.queries: list[Query] = []
        self._indexes: dict[tuple[str | None, GraphOptions], Index] = {}
        drafts = [draft for source in patterns for draft in read_patterns(source)]
        if self.options.occurrences is not None and len(drafts) != 1:
            raise InputError(
                f"--occurrences writes one pattern's images, not {len(drafts):,} patterns'."
            )
        if self.options.measure == "all":
            self._check_all()
        mined_by = {draft.measure for draft in drafts} - {None, self.options.measure}
        if mined_by and given.get("measure") is None:
            self.notes.append(
                f"The measure is nu. For the rows' own, add --measure {mined_by.pop()}."
            )
        for index, group in groupby(drafts, lambda draft: self._index_for(draft, given)):
            in_one_graph = [self._fit(draft, index.graph) for draft in group]
            self.queries.append(Query(index, in_one_graph, self.options, deadline))
        if self.options.occurrences is not None:
            from gminer.tables.write import check_out

            files = [draft.file for draft in drafts if draft.file]
            check_out(Path(self.options.occurrences), [*self.graphs[0].inputs, *files])

    @property
    def graphs(self) -> list[Graph]:
        return [index.graph for index in self._indexes.values()]

    @property
    def warnings(self) -> list[Warning]:
        return [kind(text) for text, kind in self._warnings.items()]

    def __iter__(self) -> Iterator[Support]:
        for query in self.queries:
            yield from query

    def _check_all(self) -> None:
        if self.options.occurrences is not None:
            raise InputError(
                "--occurrences writes the weights of one measure. Name it in place of all."
            )
        if self.options.significance:
            raise InputError("--significance tests one measure. Name it in place of all.")
        if not self.options.by_vertex:
            self.notes.append("harmful, mni and graphs are left out, as they take no --overlap.")
        if not has_scs():
            self._warnings[f"theta and schrijver are left out. They need {NO_SCS}"] = (
                IncompleteWarning
            )

    def _index_for(self, draft: Draft, given: dict[str, Any]) -> Index:
        """A graph that is already read needs none of the options that a pattern file has for it."""
        with located(draft.source):
            check(SupportOptions, draft.options)
            own = draft.options if self._graph is None else {}
            options = build(SupportOptions, overruled(own, given)) if own else self.options
        path = (options.graph or self._graph_beside(draft)) if self._graph is None else None
        key = path, narrow(options, GraphOptions)
        if key not in self._indexes:
            self._indexes[key] = Index.of(load_graph(path or self._graph, key[1], self._labels))
        return self._indexes[key]

    def _graph_beside(self, draft: Draft) -> str:
        for folder in (draft.file or Path()).parent, Path():
            found = sorted(
                path
                for path in folder.glob("graph.*")
                if is_graph_file(path) and not draft.source.startswith(f"{path}:")
            )
            if len(found) == 1:
                if (note := f"No graph was named, so {found[0]} is used.") not in self.notes:
                    self.notes.append(note)
                return str(found[0])
            if found:
                break
        cause = (
            f"there are {len(found)} files called graph.*"
            if found
            else "there is no file called graph.*"
        )
        pattern = draft.source.rpartition(":")[0] or "PATTERN"
        raise InputError(
            f"No graph is named, and {cause}. "
            f"Type: gminer support {pattern} --graph {found[0] if found else 'FILE'}"
        )

    def _fit(self, draft: Draft, graph: Graph) -> Pattern:
        is_overruled = self._graph is None or self.options.directed is not None
        with located(draft.source):
            pattern = fitted(draft, graph, is_overruled)
            self._warnings |= dict.fromkeys(
                label_warnings(pattern, graph, "the support is 0"), LabelWarning
            )
        return pattern


def fitted(draft: Draft, graph: Graph, is_overruled: bool = False) -> Pattern:
    """The pattern as it is sought in a graph. Unless overruled, its file says if it has arrows."""
    stated = check(SupportOptions, draft.options)
    if draft.arrows is None and draft.edges and not is_overruled:
        draft.arrows = stated.get("directed")
    draft.drop_fillers(not graph.vertex_labels, not graph.edge_labels)
    return draft.finish(graph.directed, graph.timed)


@keywords(SupportOptions)
def iter_support(
    graph: Any,
    patterns: Any,
    *,
    measure: str | None = None,
    config: PathLike | None = None,
    **options: "Unpack[SupportKeywords]",
) -> Iterator[Support]:
    """Like `support`, for a list of patterns, or of files that hold many.

    With `measure="all"`, each pattern has a row for each measure.
    """
    patterns = [patterns] if isinstance(patterns, str | Path) else list(patterns)
    request = Request(graph, patterns, config, {**options, "measure": measure})
    for warning in request.warnings:
        warnings.warn(warning, stacklevel=2)
    rows: list[Support] = []
    try:
        for row in request:
            rows = [row]
            row.write_asked_occurrences()
            yield rows.pop()
    except OutOfTime:
        rows += [row for query in request.queries for row in query.unfinished(begun_only=False)]
        unwritten = ", and no occurrences are written" if request.options.occurrences else ""
        warnings.warn(
            f"Stopped at the time limit. The rows hold the bounds so far{unwritten}.",
            IncompleteWarning,
            stacklevel=2,
        )
        yield from rows


@overload
def support(
    graph: Any,
    pattern: Any,
    *,
    measure: Literal["all"],
    config: PathLike | None = None,
    **options: "Unpack[SupportKeywords]",
) -> dict[str, Support]: ...
@overload
def support(
    graph: Any,
    pattern: Any,
    *,
    measure: str | None = None,
    config: PathLike | None = None,
    **options: "Unpack[SupportKeywords]",
) -> Support: ...
@keywords(SupportOptions)
def support(
    graph: Any,
    pattern: Any,
    *,
    measure: str | None = None,
    config: PathLike | None = None,
    **options: "Unpack[SupportKeywords]",
) -> Support | dict[str, Support]:
    """Return the support of one pattern, which is exact unless `precision` says otherwise.

    `graph` is anything that `read_graph` takes or returns, or None if the pattern file names it.
    `pattern` is the text notation, a path, a dict or list as in a pattern file, a Pattern, a row
    of a result, or an igraph or NetworkX graph with `label` attributes.

    With `measure="all"`, the result maps each measure's name to its row. `overlap` may be a
    function that takes an image, which has `vertices` and `edges`, and returns the resources that
    it uses. At a `time_limit`, the row has the bounds so far, and a warning says so.
    """
    drafts = read_patterns(pattern)
    if len(drafts) != 1:
        raise InputError(f"There are {len(drafts):,} patterns. Use iter_support for many.")
    rows = list(iter_support(graph, drafts, measure=measure, config=config, **options))
    return {row.measure: row for row in rows} if measure == "all" else rows[0]
