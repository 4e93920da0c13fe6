"""Messages and a line of progress on stderr, so that a long run is never silent."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from gminer.report.summary import Summary
from gminer.text import counted, printable

SECONDS_BETWEEN_LINES = 10  # where stderr is a file or a pipe

log = logging.getLogger("gminer")  # for news from within a run, which the library doesn't print
log.addHandler(logging.NullHandler())


class Terminal:
    """Prints plain text: neither markup nor escape codes in a label have any effect."""

    def __init__(self) -> None:
        self.errors = Console(stderr=True, markup=False, emoji=False, highlight=False)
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
        for line in lines:
            self.errors.print(printable(line), soft_wrap=True)

    def result(self, *lines: str) -> None:
        """Print results to stdout, above the line of progress if both share a screen."""
        if self._live and sys.stdout.isatty():
            self.errors.print("\n".join(lines), soft_wrap=True)
        else:
            print(*lines, sep="\n", flush=True)

    @contextmanager
    def working(self, status: Callable[[], str]) -> Iterator[None]:
        """Show `status()` for as long as the block runs."""
        from gminer.compiled import on_compile

        with ExitStack() as stack:
            stack.enter_context(on_compile(self._compiling))
            stack.enter_context(self._showing_the_log())
            if self.errors.is_interactive:
                spinner = Spinner("line")

                def line() -> Spinner:
                    spinner.update(text=Text(printable(status()), no_wrap=True))
                    return spinner

                self._live = stack.enter_context(
                    Live(
                        console=self.errors,
                        get_renderable=line,
                        transient=True,
                        redirect_stdout=False,
                    )
                )
                stack.callback(setattr, self, "_live", None)
            else:
                done = threading.Event()
                stack.callback(done.set)
                threading.Thread(target=self._tick, args=(status, done), daemon=True).start()
            yield

    def _tick(self, status: Callable[[], str], done: threading.Event) -> None:
        while not done.wait(SECONDS_BETWEEN_LINES):
            self.say(status())

    def _compiling(self) -> None:
        if not self._said_compiling:
            self._said_compiling = True
            self.say("Compiling the kernels. This takes some seconds, and only on their first use.")


def mining_status(summary: Summary) -> str:
    if summary.nulls.total:
        return str(summary.nulls)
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


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
