"""Messages and a line of progress on stderr, so that a long run is never silent."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, TextIO

from gminer.errors import log
from gminer.report.digits import duration
from gminer.results import Summary
from gminer.text import counted, printable

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BETWEEN_LINES = 10  # where stderr is a file or a pipe


class Terminal:
    """Prints plain text: neither markup nor escape codes in a label have any effect."""

    def __init__(self, outlives_reader: bool = False) -> None:
        """With `outlives_reader`, work goes on when stdout closes, as it has a file to write."""
        self._outlives_reader = outlives_reader
        self._live: Live | None = None
        self._said_compiling = False

    @contextmanager
    def _showing_the_log(self) -> Iterator[None]:
        handler = logging.Handler()
        handler.emit = lambda record: self.say(record.getMessage())  # type: ignore[method-assign]
        log.addHandler(handler)
        try:
            yield
        finally:
            log.removeHandler(handler)

    def say(self, *lines: str) -> None:
        """Print a message to stderr."""
        self._print(map(printable, lines), sys.stderr)

    def warn(self, warnings: Iterable[Warning]) -> None:
        self.say(*(f"Warning: {warning}" for warning in warnings))

    def result(self, *lines: str) -> None:
        """Print results to stdout."""
        self._print(lines, sys.stdout)

    def _print(self, lines: Iterable[str], stream: TextIO) -> None:
        text = "\n".join([*lines, ""])
        if self._live and stream.isatty():  # above the line of progress
            self._live.console.out(text, end="", highlight=False)
            return
        try:
            stream.write(text)
            stream.flush()
        except BrokenPipeError:
            if not self._outlives_reader:
                raise
            with open(os.devnull, "w") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())

    @contextmanager
    def working(self, status: Callable[[], str]) -> Iterator[None]:
        """Show `status()` for as long as the block runs."""
        from gminer.compiled import on_compile

        is_screen = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        showing = self._spinning(status) if is_screen else self._ticking(status)
        with on_compile(self._compiling), self._showing_the_log(), showing:
            yield

    @contextmanager
    def _spinning(self, status: Callable[[], str]) -> Iterator[None]:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("line")

        def line() -> Spinner:
            spinner.update(text=Text(printable(status()), no_wrap=True))
            return spinner

        console = Console(stderr=True)
        self._live = Live(
            console=console,
            get_renderable=line,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        try:
            with self._live:
                yield
        finally:
            self._live = None

    @contextmanager
    def _ticking(self, status: Callable[[], str]) -> Iterator[None]:
        done = threading.Event()

        def tick() -> None:
            while not done.wait(SECONDS_BETWEEN_LINES):
                self.say(status())

        threading.Thread(target=tick, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _compiling(self) -> None:
        if not self._said_compiling:
            self._said_compiling = True
            self.say("Compiling the kernels. This takes some seconds, and only on their first use.")


def shown_if(wanted: bool, status: Callable[[], str]) -> AbstractContextManager[None]:
    """The line of progress of a Python function, which is silent unless it is asked."""
    return Terminal().working(status) if wanted else nullcontext()


def mining_status(summary: Summary) -> str:
    if summary.nulls.total:
        return str(summary.nulls)
    if summary.counting.patterns:
        return str(summary.counting)
    if summary.classes:
        return str(summary.classes) if summary.classes.total else "Taking the census"
    wave = summary.wave
    if wave is None:
        return "Preparing the graph"
    done, expected = summary.tally.candidates, wave.expected
    frequent = sum(level["frequent"] for level in summary.levels)
    status = (
        f"Level {wave.n_vertices}, {counted(wave.n_edges, 'edge')}: "
        f"{done:,} of about {expected:,} candidates done, {frequent:,} frequent so far"
    )
    if not done:
        return status
    left = (time.perf_counter() - summary.wave_began) * (expected - done) / done
    return f"{status}, {duration(left)} left for these"
