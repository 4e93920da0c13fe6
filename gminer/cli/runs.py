"""`gminer runs`: one table across result folders."""

from pathlib import Path

import click

from gminer.cli.options import PATH
from gminer.errors import GminerError
from gminer.files import RUN
from gminer.text import listed, printable

HEAD = "run vertices edges threshold candidates frequent patterns matching solving state"


@click.command()
@click.argument("folders", type=PATH, metavar="DIR...", nargs=-1, required=True)
@click.option("--check", is_flag=True, help="Fail unless every run is complete.")
def runs(folders: tuple[str, ...], check: bool) -> None:
    """Set the runs in result folders side by side.

    The times are summed over all threads, and over all the sittings of a resumed run.

    \b
    Example:
      gminer runs results/experiments/*/
    """
    from gminer.report.terminal import aligned

    table = [HEAD.split(), *(_cells(Path(folder)) for folder in folders)]
    width = max(len(cells[0]) for cells in table)
    lines = aligned([[cells[0].ljust(width), *cells[1:]] for cells in table], len(table[0]) - 1)
    click.echo("\n".join(lines))
    if check and (unfinished := [cells[0] for cells in table[1:] if cells[-1] != "complete"]):
        raise GminerError(f"Not complete: {listed(unfinished)}.")


def _cells(folder: Path) -> list[str]:
    from gminer.report.digits import number
    from gminer.store.run import damage_in, read_run

    name = printable(folder.resolve().name)
    if not folder.exists():
        return [name, *[""] * 8, "not run"]
    run = read_run(folder)

    def total(field: str) -> float:
        return sum(getattr(level, field) for level in run.levels)

    with damage_in(folder / RUN):
        return [
            name,
            *(number(run.graph.get(size, 0)) for size in ("vertices", "edges")),
            *map(number, (run.threshold, total("candidates"), total("frequent"))),
            number(run.patterns or 0),
            *(f"{total(stage + '_seconds'):,.1f} s" for stage in ("matching", "solving")),
            "complete" if run.complete else printable(f"not complete: {run.stopped}"),
        ]
