"""`gminer report`: a result folder's page, written again."""

from typing import TYPE_CHECKING

import click

from gminer.text import printable

if TYPE_CHECKING:
    from gminer.api.results import Result


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--graph", metavar="FILE", help="The run's graph, if it has moved.")
@click.option("--labels", metavar="FILE", help="Its labels file, if that has moved too.")
def report(folder: str, graph: str | None, labels: str | None) -> None:
    """Write a run's report.html again, a page that works offline.

    DIR is the folder that `mine --out` wrote. It keeps the example occurrences, so the graph is
    read only to find those that it lacks.

    \b
    Example:
      gminer report results
    """
    from gminer.api.results import Result

    result = Result.read(folder)
    tell(result, f"Wrote {result.report(graph, labels=labels)}.")


def tell(result: "Result", *lines: str) -> None:
    """Print messages to stderr, and last of all whether patterns may be missing."""
    for line in filter(None, (*lines, *result.notes, result.warning)):
        click.echo(printable(line), err=True)
