"""`gminer estimate`."""

from typing import Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import flags, json_flag
from gminer.cli.weights import show
from gminer.config.model import settings_of
from gminer.config.stats import EstimateOptions

RANGE = settings_of(EstimateOptions)["range"]


@click.command(cls=OptionsInSections, common="objects shared_objects value range by as_json")
@click.argument("table")
@click.option(RANGE.flag, nargs=2, metavar=RANGE.metavar, help=RANGE.text)
@flags(EstimateOptions, without=("range",))
@json_flag
def estimate(table: str, as_json: bool, **options: Any) -> None:
    """Estimate a mean from rows that share objects.

    TABLE is a CSV or Parquet file with one example a row. The intervals allow for the sharing.

    \b
    Examples:
      gminer estimate ratings.csv --objects person,movie,cinema --value rating --range 1 10
      gminer estimate ratings.csv --objects person,movie --value rating --by sex
    """
    from gminer import stats
    from gminer.report.estimates import describe_estimates, describe_table

    all_schemes = options["scheme"] == "all"
    found = stats.estimate(table, **options)
    results = list(found.values()) if all_schemes else [found]
    variance = options["variance"] and float(options["variance"])
    lines = None if as_json else describe_estimates(results, variance)
    show(describe_table(results, all_schemes), results, lines)
