"""The report writer: the last stage, which saves the rows and then makes their page."""

import gc
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from gminer.errors import log
from gminer.files import REPORT
from gminer.graph.model import Graph
from gminer.results import FROM_OUTSIDE, Rows, Summary
from gminer.store import examples
from gminer.store.folder import Folder
from gminer.store.reading import read_folder
from gminer.store.run import RunFacts
from gminer.text import counted


class Effort(NamedTuple):
    """How many patterns a page holds, and the counted work of the search for their examples."""

    patterns: int
    steps: int  # in all, beside an allowance for each pattern
    steps_of_a_pattern: int


AFTER_A_RUN = Effort(25_000, 60_000_000, 4_000_000)
ON_REQUEST = Effort(25_000, 2_000_000_000, 100_000_000)
IN_HASTE = Effort(1000, 5_000_000, 2_000_000)  # a run that is told to stop must end within 2 s


def written(
    rows: Generator[Rows, None, None], summary: Summary, graph: Graph, folder: Folder
) -> Generator[Rows, None, None]:
    """Pass the rows on. When they end, for whatever reason, the folder gets them and a report."""
    if folder.journal:
        log.warning(
            f"Resuming: {folder.path} holds {counted(len(folder.journal), 'finished task')}."
        )
    with closing(folder):
        try:
            yield from folder.saving(rows, summary)
        finally:
            if folder.kept_earlier:
                log.warning(f"{folder.path} keeps its earlier results, which went further.")
            elif folder.published:
                with folder.writing():
                    write_report(folder.path, graph)


def write_report(folder: Path, graph: Graph | None = None) -> Path:
    """Write the report of a run that has just ended, and return its path."""
    from gminer.mining.examples import can_search_at_once

    table, run = read_folder(folder)
    in_haste = graph is not None and run.stopped in FROM_OUTSIDE
    if in_haste and not can_search_at_once():
        graph = None
    return write_page(table, run, graph, IN_HASTE if in_haste else AFTER_A_RUN, folder)


@contextmanager
def _uncollected() -> Iterator[None]:
    """A page is millions of small objects that all stay in use, so seeking garbage is in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_uncollected()
def write_page(
    table: pa.Table,
    run: RunFacts,
    graph: Graph | None,
    effort: Effort,
    folder: Path | None,
    out: Path | None = None,
) -> Path:
    """The examples are those that the folder keeps and, given the graph, any more found."""
    from gminer.report.gallery import Gallery
    from gminer.report.html import write_html

    gallery, found = Gallery(table, run, effort.patterns), examples.load(folder, run)
    if graph is not None:
        from gminer.mining.examples import ExampleSearch

        induced = bool(run.options.get("induced"))
        search = ExampleSearch(graph, gallery.patterns, gallery.parents, induced)
        more = search.run(gallery.lacking(found), effort.steps, effort.steps_of_a_pattern)
        found |= {gallery.notations[at]: texts for at, texts in more.items()}
        if folder and not out:
            examples.store(folder, run, found)
    out = out or Path(folder or "", REPORT)
    write_html(gallery, found, effort.patterns < ON_REQUEST.patterns, out)
    return out
