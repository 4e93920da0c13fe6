"""The catalogue: who publishes each set, on which terms, and how its files are read."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from gminer.errors import InputError, suggest

# A wheel carries the file beside this module. A checkout has it in its top folder.
_HERE = Path(__file__).parent
_PLACES = (_HERE / "catalogue.toml", _HERE.parents[1] / "datasets" / "catalogue.toml")


class File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # a glob
    address: str | None = None
    sha256: str | None = None  # of the unpacked bytes


class Dataset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    about: str
    publisher: str
    credit: str
    terms: str
    folder: str = ""
    files: dict[str, File] = {}  # "graph", and perhaps "labels"
    options: dict[str, Any] = {}  # of the graph
    label_column: int | None = None  # only for a sample of users
    barabasi: dict[str, int] | None = None

    @property
    def way(self) -> str:
        if self.barabasi is not None:
            return "generated"
        return "download" if all(file.address for file in self.files.values()) else "import"


def catalogue() -> dict[str, Dataset]:
    entries = tomllib.loads(next(filter(Path.exists, _PLACES)).read_text("utf-8"))
    return {
        name: msgspec.convert({"name": name, **entry}, Dataset) for name, entry in entries.items()
    }


def dataset_named(name: str) -> Dataset:
    known = catalogue()
    if name not in known:
        raise InputError(
            f"There is no dataset {name[:60]!r}.{suggest(name, known)} "
            "`gminer datasets list` shows them all."
        )
    return known[name]
