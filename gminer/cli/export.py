"""`gminer export`: a result folder's patterns, for other tools."""

import click

from gminer.cli.report import tell
from gminer.text import counted


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help="The ending gives the format: .csv, .tsv, .jsonl, .json, .lg, .graphml or .parquet.",
)
def export(folder: str, out: str) -> None:
    """Write a run's patterns as CSV, JSON Lines, .lg or GraphML.

    DIR is the folder that `mine --out` wrote.

    \b
    Examples:
      gminer export results --out patterns.csv
      gminer export results --out patterns.graphml
    """
    from gminer.api.results import Result

    result = Result.read(folder)
    tell(result, f"Wrote {counted(len(result), 'pattern')} to {result.export(out)}.")
