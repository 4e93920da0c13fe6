"""`gminer weights`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.config.files import configure
from gminer.config.model import narrow
from gminer.config.stats import WeightCommand, WeightOptions
from gminer.text import printable


@click.command(cls=OptionsInSections, common="objects shared_objects scheme out json")
@click.argument("table")
@config_flag
@flags(WeightCommand)
def weights(table: str, config: str | None, **options: Any) -> None:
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

    settings = configure(WeightCommand, config, options)
    all_schemes = settings.scheme == "all"
    found = stats.weights(table, **asdict(narrow(settings, WeightOptions)))
    results = list(found.values()) if all_schemes else [found]
    notes = describe_table(results, all_schemes)
    if settings.out:
        notes += write_weights(results, Path(settings.out), all_schemes)
    else:
        notes.append("Add --out FILE to write the table with its weights.")
    show(notes, results, None if settings.json else describe_weights(results))


def show(notes: Iterable[str], results: Iterable[Any], lines: Iterable[str] | None) -> None:
    """Print notes to stderr, and then `lines`, or without them the results as JSON."""
    for note in notes:
        click.echo(printable(note), err=True)
    for line in lines or (json.dumps(result.to_dict()) for result in results):
        click.echo(line)
