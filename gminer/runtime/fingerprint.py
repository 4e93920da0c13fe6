"""Tells engines apart. Two engines may prove different bounds, so their results are never mixed."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from gminer.version import __version__

ENGINE = ("counting", "lp", "matching", "measures", "mining", "patterns", "runtime")
LIBRARIES = ("igraph", "mip", "numba", "numpy")


@cache
def engine_fingerprint() -> str:
    """A digest of the version, the engine's sources and the libraries that it computes with."""
    root = Path(__file__).parents[1]
    sources = [*root.glob("*.py"), *(p for name in ENGINE for p in (root / name).rglob("*.py"))]
    digest = hashlib.sha256(" ".join([__version__, *map(version, LIBRARIES)]).encode())
    for path in sorted(sources):
        digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()
