"""`run.json`, read back and checked."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.config.model import settings_of
from gminer.errors import InputError
from gminer.files import RUN, read_text

# A reader of format 1 would take the rows of a run with --time for patterns without it.
FORMAT, FORMAT_WITHOUT_TIME = 2, 1
MAX_BYTES = 256 << 20
TERMS = "measure", "overlap", "induced"  # the options that say what a support means


class Level(msgspec.Struct):
    level: int
    candidates: int
    frequent: int
    matching_seconds: float
    solving_seconds: float


class RunFacts(msgspec.Struct):
    """The part of run.json that readers rely on. `record` is all of it."""

    version: str
    options: dict[str, Any]
    checksum: str
    threshold: float
    complete: bool
    stopped: str | None
    complete_to: int
    seconds: float
    levels: list[Level]
    graph: dict[str, Any] = {}
    patterns: int | None = None
    record: dict[str, Any] = {}

    @classmethod
    def of(cls, record: dict[str, Any]) -> "RunFacts":
        return msgspec.convert(record | {"record": record}, cls)

    @property
    def directed(self) -> bool:
        return bool(self.graph.get("directed"))

    @property
    def is_census(self) -> bool:
        """Whether it is a run of `motifs`, which has no threshold and no levels."""
        return "size" in self.options

    @property
    def timed(self) -> bool:
        return "events" in self.graph

    def graph_options(self) -> dict[str, Any]:
        """The options with which the graph was read, defaults aside."""
        given = self.options
        options = {
            name: given[name]
            for name, setting in settings_of(GraphOptions).items()
            if given.get(name) not in (None, setting.default)
        }
        if Path(str(options.get("names"))).is_absolute() and "names" not in self.inputs():
            del options["names"]  # their file is gone, and the graph is the same without them
        return options

    def graph_source(self) -> dict[str, Any]:
        """The graph's path and its options, or nothing if it came from no file."""
        path = self.options.get("graph")
        return {} if path in (None, "-") else {"graph": path, **self.graph_options()}

    def inputs(self) -> dict[str, Path]:
        """The options that named a file, or a folder of graphs, which is still there."""
        named = {name: self.options.get(name) for name in ("graph", "labels", "names")}
        return {
            name: Path(path)
            for name, path in named.items()
            if isinstance(path, str) and Path(path).is_absolute() and _can_be_read_again(path)
        }


def _can_be_read_again(path: str) -> bool:
    """A pipe can't. `Path`'s own tests raise for a name that is too long."""
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113


def read_record(folder: Path) -> dict[str, Any]:
    """Return the contents of a `run.json` that gminer wrote, in whichever format."""
    if not (folder / RUN).is_file():
        raise InputError(f"{folder} has no {RUN}. Name the folder that gminer mine --out wrote.")
    text = read_text(folder / RUN, MAX_BYTES)
    with damage_in(folder / RUN):
        record = json.loads(text)
        if not isinstance(record, dict) or record.get("tool") != "gminer":
            raise ValueError("it is no result of gminer")
        if not isinstance(record.get("format"), int):
            raise ValueError("it names no format")
    return record


def read_run(folder: Path) -> RunFacts:
    if (record := read_record(folder))["format"] > FORMAT:
        raise InputError(
            f"{folder} has format {record['format']}, and this gminer reads up to {FORMAT}. "
            "Upgrade gminer."
        )
    with damage_in(folder / RUN):
        return RunFacts.of(record)


@contextmanager
def damage_in(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError, RecursionError, pa.ArrowException) as error:
        cause = str(error).partition("\n")[0][:100] if path.exists() else "it is missing"
        raise InputError(f"{path} is damaged ({cause}). Mine again, into a new folder.") from None
