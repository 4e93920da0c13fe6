"""The one place that sets numba's options and decides where compiled kernels are cached."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

__all__ = [
    "brief",
    "count_bits",
    "inner",
    "kernel",
    "leading_zeros",
    "on_compile",
    "signed",
    "trailing_zeros",
    "unsigned",
]

F = TypeVar("F", bound=Callable[..., Any])

# Casts for kernels. An unsigned index saves the test for a negative one, in the hottest loops.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk.

    Kernels belong in a `kernels` package, whose sources together name the cache folder: numba
    alone would keep a stale kernel when a function that it calls changes in another file.
    """
    return _cached(function, _OPTIONS)


def brief(function: F) -> F:
    """Compile a kernel that is over so soon that handing the GIL round would cost more."""
    return _cached(function, {**_OPTIONS, "nogil": False})


def _cached(function: F, options: dict[str, Any]) -> F:
    theirs = numba.config.CACHE_DIR
    package = Path(function.__code__.co_filename).parent
    numba.config.CACHE_DIR = str(_cache_root(theirs) / _digest(package))
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder is writable, so every run compiles
        return cast(F, numba.njit(**options)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inner(function: F) -> F:
    """Compile a function that only kernels call. It can't allocate, so it counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(F, numba.njit(**options)(function))


@intrinsic
def count_bits(context: Any, word: Any) -> Any:
    """The number of set bits of a 64-bit integer, inside a kernel."""
    return numba.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@contextmanager
def on_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Call `callback` whenever a kernel has to be compiled, and not when the cache has it."""

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            callback()

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


def _cache_root(numba_cache: str) -> Path:
    home = os.path.expanduser("~/.cache")  # noqa: PTH111 (Path.home raises where there is none)
    return Path(numba_cache or os.environ.get("XDG_CACHE_HOME") or home) / "gminer"


@cache
def _digest(package: Path) -> str:
    sources = [Path(__file__), *sorted(package.glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
