"""The command line. Each command parses, calls the API and prints.

Command modules import numpy, pyarrow, numba and rich inside their functions, so `--help` is quick.
"""

import gc
import io
import os
import shlex
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path

import click

from gminer.cli.help import COMMANDS, CommandsInSections
from gminer.errors import GminerError, InputError, OutOfTime, UnclearInput, plain_interrupts
from gminer.text import printable
from gminer.version import __version__

FAILED, BAD_INPUT, OUT_OF_TIME, INTERRUPTED = 1, 2, 3, 130


@click.group(
    cls=CommandsInSections,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="gminer")
def main() -> None:
    """Find the frequent subgraph patterns of one large graph.

    A pattern's support, ν*, is the number of its independent occurrences: those that share a vertex
    share a weight of 1. `gminer COMMAND --help` gives a command's options.

    \b
    Examples:
      gminer info graph.edgelist
      gminer mine graph.edgelist --minsup 0.2% --max-vertices 4 --out found
      gminer support 'a -- b -- c -- a' --graph graph.edgelist
    """


# Each command is in the module of its own name.
for command in " ".join(COMMANDS.values()).split():
    main.add_command(getattr(import_module(f"{__name__}.{command}"), command))


def run() -> None:
    """Run a command as the whole of this process."""
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # ν* and labels, on any terminal
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # save what is finished, as on Ctrl-C
    if sys.platform != "win32" and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # later threads inherit this
        threading.Thread(target=_relay_ctrl_c, daemon=True).start()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on our cores
    gc.set_threshold(400_000)  # importing numba makes many objects, and none is garbage
    sys.setswitchinterval(2e-4)  # a thread that needs the GIL between two kernels gets it soon
    status = exit_status(sys.argv[1:])
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            status = status or FAILED
    # A normal exit would wait for any thread that is still in CBC or the compiler, and then spend
    # a tenth of a second on taking numba apart. Every file has been closed by now.
    os._exit(status)


def _relay_ctrl_c() -> None:
    """CBC swallows a SIGINT that comes as a solve begins, but it leaves SIGTERM alone."""
    while signal.sigwait([signal.SIGINT]):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def exit_status(arguments: list[str]) -> int:
    """Run a command, and turn what it raises into one line and an exit status."""
    try:
        with plain_interrupts():
            return main(arguments, prog_name="gminer", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except OutOfTime:
        return OUT_OF_TIME
    except UnclearInput as error:
        commands = [shlex.join(["gminer", *arguments, *cure]) for cure in error.cures]
        return _fail(str(error), BAD_INPUT, *error.__notes__, *commands)
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except (GminerError, OSError) as error:
        return _fail(str(error), FAILED)
    except MemoryError:
        return _fail("Out of memory. Try fewer --jobs, a lower --tau or a size limit.", FAILED)
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED


def _fail(message: str, status: int, *details: str) -> int:
    click.echo("\n  ".join(map(printable, [f"Error: {message}", *details])), err=True)
    return status
