"""The one place that sets numba's options and decides where compiled kernels are cached."""

import hashlib
import os
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import event, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

from gminer.clock import clock

__all__ = [
    "count_bits",
    "inner",
    "kernel",
    "leading_zeros",
    "on_compile",
    "prefetch",
    "short_kernel",
    "signed",
    "trailing_zeros",
    "unsigned",
]

F = TypeVar("F", bound=Callable[..., Any])

# Casts for kernels. An unsigned index saves the test for a negative one, in the hottest loops,
# and a constant that is cast saves compiling the function that it is passed to once more.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    return _cached(function, _OPTIONS)


def short_kernel(function: F) -> F:
    """Compile a kernel that is over so soon that handing the GIL round would cost more."""
    return _cached(function, {**_OPTIONS, "nogil": False})


def _cached(function: F, options: dict[str, Any]) -> F:
    compiled: Any = numba.njit(**options)(function)
    compiled._cache = _Cache(function)
    return compiled


def inner(function: F) -> F:
    """Compile a function that only kernels call. It can't allocate, so it counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(F, numba.njit(**options)(function))


@intrinsic
def count_bits(context: Any, word: Any) -> Any:
    """The number of set bits of a 64-bit integer, inside a kernel."""
    return numba.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def prefetch(context: Any, array: Any, index: Any) -> Any:
    """Have the CPU fetch an item of a contiguous array, and not wait for it. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        items = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(items, [args[1]]), ir.IntType(8).as_pointer())
        to_read, into_every_cache, as_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[to_read.type] * 3])
        call = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(call, [address, to_read, into_every_cache, as_data])

    return numba.void(array, numba.int64), emit


def on_compile(callback: Callable[[], None]) -> AbstractContextManager[None]:
    """Call `callback` whenever a kernel has to be compiled, and not when the cache has it."""
    return event.install_listener("numba:compile", _Listener(callback, lambda: None))


@dataclass
class _Listener(event.Listener):
    at_start: Callable[[], None]
    at_end: Callable[[], None]

    def on_start(self, _: Any) -> None:
        self.at_start()

    def on_end(self, _: Any) -> None:
        self.at_end()


event.register("numba:compiler_lock", _Listener(clock.pause, clock.resume))


class _Cache(NullCache):
    """One file for each compiled form of a kernel, named by all that the machine code depends on.

    numba's own cache keeps a kernel when a function that it calls changes in another file, fails
    on a damaged file, and has an index that two processes can leave pointing at the wrong code.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        file = Path(function.__code__.co_filename)
        root = file.parents[function.__module__.count(".")]
        self.name = f"{function.__module__}.{function.__name__}"
        self.sources = sorted(map(_digest, _imported(file, root, {Path(__file__)})))

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that a kernel needs: `refresh` would import all of numba
        with suppress(OSError):
            data = self._path(signature, context).read_bytes()
            check, code = data[:32], data[32:]
            if check == hashlib.sha256(code).digest():
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        code = serialize.dumps(result._reduce())
        path = self._path(signature, result.target_context)
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, signature: Any, context: Any) -> Path:
        cpu = context.codegen().magic_tuple()
        tools = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        key = hashlib.sha256(repr((self.sources, signature, cpu, tools)).encode()).hexdigest()
        home = os.path.expanduser("~/.cache")  # noqa: PTH111 (Path.home raises where there is none)
        folder = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or home
        return Path(folder, "gminer", f"{self.name}-{key[:24]}.kernel")


def _imported(file: Path, root: Path, found: set[Path]) -> set[Path]:
    """Add a source file to `found`, with all under `root` that it imports, directly or not."""
    if file not in found:
        found.add(file)
        for other in _imports(file, root):
            _imported(other, root, found)
    return found


@cache
def _imports(file: Path, root: Path) -> list[Path]:
    """A name that is imported from a package may be any of its modules."""
    package = file.relative_to(root).parts[0]
    names = re.findall(rf"^(?:from|import) ({package}\b[\w.]*)", file.read_text("utf-8"), re.M)
    places = [root.joinpath(*name.split(".")) for name in names]
    return [
        source
        for place in places
        for source in (place.glob("*.py") if place.is_dir() else [place.with_suffix(".py")])
    ]


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()
