"""`gminer estimate`."""

from typing import Any

import click
from msgspec.structs import asdict

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.cli.weights import show
from gminer.config.files import configure
from gminer.config.model import narrow, settings_of
from gminer.config.stats import EstimateCommand, EstimateOptions, as_range

RANGE = settings_of(EstimateOptions)["range"]


@click.command(cls=OptionsInSections, common="objects shared_objects value range by json")
@click.argument("table")
@click.option(RANGE.flag, nargs=2, metavar=RANGE.metavar, help=RANGE.text)
@config_flag
@flags(EstimateCommand, without=("range",))
def estimate(table: str, config: str | None, **options: Any) -> None:
    """Estimate a mean from rows that share objects.

    TABLE is a CSV or Parquet file with one example a row. The intervals allow for the sharing.

    \b
    Examples:
      gminer estimate ratings.csv --objects person,movie,cinema --value rating --range 1 10
      gminer estimate ratings.csv --objects person,movie --value rating --by sex
    """
    from gminer import stats
    from gminer.report.estimates import describe_estimates, describe_table

    if options["range"]:
        options["range"] = as_range(options["range"])
    settings = configure(EstimateCommand, config, options)
    all_schemes = settings.scheme == "all"
    found = stats.estimate(table, **asdict(narrow(settings, EstimateOptions)))
    results = list(found.values()) if all_schemes else [found]
    lines = None if settings.json else describe_estimates(results, settings.variance)
    show(describe_table(results, all_schemes), results, lines)
