"""Compiled kernels are reused exactly when they are still right, and a bad cache is only a miss."""

import sys
import time
from importlib import import_module

import numba
import pytest
from numba.core.codegen import JITCPUCodegen

from gminer.clock import clock
from gminer.compiled import _digest, _imports, on_compile

SOURCES = {
    "sizes": "STEP = 1\n",
    "low.kernels.step": "from gminer.compiled import inner\nfrom toy.sizes import STEP\n"
    "@inner\ndef step(x):\n    return x + STEP\n",
    "high.kernels.walk": "from gminer.compiled import kernel\nfrom toy.low.kernels import step\n"
    "@kernel\ndef run(x):\n    return step.step(x)\n",
    "high.kernels.alone": "from gminer.compiled import kernel\n"
    "@kernel\ndef run(x):\n    return -x\n",
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def write(name, text):
        path = tmp_path.joinpath("toy", *name.split(".")).with_suffix(".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    for name, text in SOURCES.items():
        write(name, text)
    return write


def fresh(name):
    """What a new process gets from the kernel, and whether it had to compile."""
    for module in [module for module in sys.modules if module.partition(".")[0] == "toy"]:
        del sys.modules[module]
    _digest.cache_clear()
    _imports.cache_clear()
    compiles = []
    with on_compile(lambda: compiles.append(1)):
        return import_module(f"toy.high.kernels.{name}").run(10), bool(compiles)


def test_an_edit_recompiles_the_kernels_that_depend_on_it_and_no_others(write):
    assert (fresh("walk"), fresh("alone")) == ((11, True), (-10, True))
    assert fresh("walk") == (11, False)
    write("low.kernels.step", SOURCES["low.kernels.step"].replace("+", "-"))
    assert fresh("walk") == (9, True)
    write("sizes", "STEP = 3\n")
    assert (fresh("walk"), fresh("alone")) == ((7, True), (-10, False))


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-99], lambda b: b[:999] + b"\7" * 9 + b[1008:]]
)
def test_a_damaged_file_is_compiled_and_written_again(write, tmp_path, damage):
    fresh("alone")
    [file] = (tmp_path / "cache/gminer").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert (fresh("alone"), fresh("alone")) == ((-10, True), (-10, False))


def test_a_cache_that_cannot_be_written_is_done_without(write, tmp_path):
    (tmp_path / "cache").touch()
    assert fresh("alone") == fresh("alone") == (-10, True)


def test_code_for_another_cpu_is_not_loaded(write, monkeypatch):
    fresh("alone")
    monkeypatch.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("x86_64", "another", ""))
    assert fresh("alone") == (-10, True)


def test_compiling_is_not_booked_as_work(write, monkeypatch):
    seconds = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: sum(seconds))
    monkeypatch.setattr(clock, "_skipped", 0)
    with on_compile(lambda: seconds.append(20)):
        fresh("alone")
    seconds.append(1)
    assert (sum(seconds) > 20, clock.now()) == (True, 1)
