"""`gminer weights`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import PATH, flags, json_flag
from gminer.config.stats import WeightOptions
from gminer.files import expanded
from gminer.text import printable


@click.command(cls=OptionsInSections, common="objects shared_objects scheme out as_json")
@click.argument("table")
@flags(WeightOptions)
@click.option(
    "--out", type=PATH, metavar="FILE", help="Write the table with a weight column: CSV or Parquet."
)
@json_flag
def weights(table: str, out: str | None, as_json: bool, **options: Any) -> None:
    """Weigh rows that share objects, such as people and movies.

    TABLE is a CSV or Parquet file with one example a row. The weights add up to the number of
    independent rows that the table is worth.

    \b
    Examples:
      gminer weights ratings.csv --objects person,movie,cinema --out weighted.csv
      gminer weights friends.csv --objects a,b --shared-objects --scheme all
    """
    from gminer import stats
    from gminer.report.estimates import describe_table, describe_weights, write_weights

    all_schemes = options["scheme"] == "all"
    found = stats.weights(table, **options)
    results = list(found.values()) if all_schemes else [found]
    notes = describe_table(results, all_schemes)
    if out:
        notes += write_weights(results, Path(expanded(out)), all_schemes)
    else:
        notes.append("Add --out FILE to write the table with its weights.")
    show(notes, results, None if as_json else describe_weights(results))


def show(notes: Iterable[str], results: Iterable[Any], lines: Iterable[str] | None) -> None:
    """Print notes to stderr, and then `lines`, or without them the results as JSON."""
    for note in notes:
        click.echo(printable(note), err=True)
    for line in lines or (json.dumps(result.to_dict()) for result in results):
        click.echo(line)
