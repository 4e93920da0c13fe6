"""The command line. Each command parses, calls the API and prints.

Command modules import numpy, pyarrow, numba and rich inside their functions, so `--help` is quick.
"""

import sys

import click

from gminer.errors import GminerError, InputError
from gminer.text import printable
from gminer.version import __version__

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="gminer")
def main() -> None:
    """Find the frequent subgraph patterns of one large graph.

    \b
    Examples:
      gminer mine graph.edgelist --minsup 0.2%
      gminer support pattern.json
    """


def run() -> None:
    """Run a command, and turn what it raises into one line and an exit status."""
    try:
        sys.exit(main(prog_name="gminer", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(BAD_INPUT)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except InputError as error:
        _fail(str(error), BAD_INPUT)
    except (GminerError, OSError) as error:
        _fail(str(error), FAILED)
    except MemoryError:
        _fail("Out of memory. Try fewer --jobs, a lower --tau or a size limit.", FAILED)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)


def _fail(message: str, status: int) -> None:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(status)
