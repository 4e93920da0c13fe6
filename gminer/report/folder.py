"""A result folder: `patterns.parquet` holds the rows, and `run.json` says how they were found."""

import hashlib
import json
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec

from gminer.config.search import MineOptions
from gminer.errors import InputError
from gminer.files import PARTIAL, replacing
from gminer.graph.arrays import contents
from gminer.graph.model import Graph
from gminer.report.rows import Row, to_table
from gminer.report.summary import Summary
from gminer.version import __version__

FORMAT = 1
PATTERNS, RUN = "patterns.parquet", "run.json"
ROWS_OF_A_GROUP = 10_000


def check_folder(folder: Path) -> None:
    """Refuse a folder that holds anything but gminer's own results."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"--out {folder} is a file. Name a new or empty folder.")
    names = {path.name for path in folder.iterdir() if not path.name.startswith(PARTIAL)}
    ours = {PATTERNS, RUN} if _is_a_run(folder / RUN) else set()
    if foreign := sorted(names - ours):
        raise InputError(
            f"--out {folder} holds {foreign[0]}, which is no result of gminer. "
            "Name a new or empty folder."
        )


def saving(
    rows: Generator[Row, None, None],
    folder: Path,
    graph: Graph,
    options: MineOptions,
    summary: Summary,
) -> Generator[Row, None, None]:
    """Pass the rows on, and write the folder when they end, for whatever reason they do."""

    import pyarrow.parquet as pq

    waiting: list[Row] = []
    with ExitStack() as files:
        run = files.enter_context(replacing(folder / RUN))
        patterns = files.enter_context(replacing(folder / PATTERNS))
        writer = files.enter_context(pq.ParquetWriter(patterns, to_table([]).schema))
        stop: BaseException | None = None
        try:
            for row in rows:
                waiting.append(row)
                if len(waiting) == ROWS_OF_A_GROUP:
                    writer.write_table(to_table(waiting))
                    waiting = []
                yield row
        except (KeyboardInterrupt, GeneratorExit) as interruption:
            stop = interruption
            rows.close()
        writer.write_table(to_table(waiting))
        run.write_text(json.dumps(_describe(graph, options, summary), indent=2) + "\n")
    if stop:
        raise stop


def checksum(graph: Graph) -> str:
    """The SHA-256 of the graph as it was read: the same for any format and order of lines."""
    digest = hashlib.sha256(
        json.dumps([graph.vertex_labels, graph.edge_labels, graph.directed]).encode()
    )
    digest.update(contents(graph.ids))
    for array in graph.vertex_codes, graph.sources, graph.targets, graph.edge_codes:
        digest.update(array.astype("<i4", copy=False).tobytes())
    return digest.hexdigest()


def _describe(graph: Graph, options: MineOptions, summary: Summary) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "tool": "gminer",
        "version": __version__,
        "options": msgspec.structs.asdict(options),
        "checksum": checksum(graph),
        "threshold": summary.threshold,
        "complete": summary.complete,
        "stopped": summary.stopped,
        "complete_to": summary.complete_to,
        "seconds": round(summary.seconds, 3),
        "levels": summary.levels,
    }


def _is_a_run(path: Path) -> bool:
    try:
        return json.loads(path.read_bytes())["tool"] == "gminer"
    except (OSError, ValueError, LookupError, TypeError):
        return False
