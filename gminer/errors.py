"""The exceptions that gminer raises. Each message is one line: the cause, then the cure."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

log = logging.getLogger("gminer")  # for news from within a run, which the library doesn't print
log.addHandler(logging.NullHandler())


class GminerError(Exception):
    """Base of every error that gminer raises on purpose."""


class InputError(GminerError, ValueError):
    """A file, a pattern or an option that can't be used as it is."""


class UnclearInput(InputError):
    """A table that could be read in several ways. Its first rows are the exception's notes."""

    def __init__(
        self, message: str, rows: Iterable[str] = (), cures: Iterable[list[str]] = ()
    ) -> None:
        super().__init__(message)
        self.__notes__ = list(rows)
        self.cures = list(cures)  # the flags of each likely reading, the likeliest first


class MissingLibrary(GminerError, ImportError):
    """A library that only some features need is not installed."""


class OutOfTime(GminerError):
    """The time limit was reached."""


class IncompleteWarning(UserWarning):
    """A run ended before it had found every frequent pattern."""


class LabelWarning(UserWarning):
    """A pattern has a label that the graph lacks."""


def optional(library: str) -> Any:
    """Import a library that gminer doesn't install."""
    try:
        return import_module(library)
    except ImportError as error:
        raise MissingLibrary(f"This needs {library}. Type: pip install {library}") from error


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the choice nearest to `word`, or "" if none is near."""
    nearest = difflib.get_close_matches(word, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


@contextmanager
def plain_interrupts() -> Iterator[None]:
    """A Ctrl-C that lands inside BLISS or a kernel's call comes out as a SystemError's cause."""
    try:
        yield
    except SystemError as error:
        cause = error.__cause__
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the file and line in front of what goes wrong."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
