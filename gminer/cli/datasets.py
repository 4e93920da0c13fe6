"""`gminer datasets`: the graphs of the experiments."""

import json
from pathlib import Path

import click
import msgspec

from gminer.cli.options import PATH, json_flag


@click.group()
def datasets() -> None:
    """List and get the graphs of the experiments.

    \b
    Examples:
      gminer datasets list
      gminer datasets get facebook-pages
    """


@datasets.command("list")
@json_flag
def list_datasets(as_json: bool) -> None:
    """Show each set with its publisher, credit and terms.

    \b
    Example:
      gminer datasets list --json
    """
    from gminer.datasets.catalogue import catalogue

    for dataset in catalogue().values():
        if as_json:
            click.echo(json.dumps({**msgspec.to_builtins(dataset), "way": dataset.way}))
        else:
            click.echo(f"{dataset.name:<18}{dataset.about} ({dataset.way})")
            click.echo(f"{'':<18}{dataset.credit}; {dataset.publisher}\n{'':<18}{dataset.terms}")


@datasets.command()
@click.argument("name")
@click.option(
    "--from",
    "origin",
    type=PATH,
    metavar="PATH|URL",
    help="Use a copy: its file, its folder, a folder of such folders, or a mirror's address.",
)
@click.option("--to", type=PATH, metavar="DIR", help="The folder to write.  [default: data/NAME]")
@click.option(
    "--label-column",
    type=click.IntRange(min=2),
    metavar="N",
    help="The label's column in a Facebook sample's properties, where the id is 1.  [default: 4]",
)
def get(name: str, origin: str | None, to: str | None, label_column: int | None) -> None:
    """Download, import or generate a set, as a graph.lg that needs no options.

    \b
    Examples:
      gminer datasets get dblp-0305
      gminer datasets get facebook-uniform --from ~/Downloads --label-column 4
    """
    from gminer.datasets.catalogue import dataset_named
    from gminer.datasets.get import get_dataset
    from gminer.report.loading import load_summary
    from gminer.report.progress import Terminal

    dataset = dataset_named(name)
    graph = get_dataset(dataset, Path(to or f"data/{name}"), origin, label_column)
    terminal = Terminal()
    terminal.say(*load_summary(graph), f"Credit: {dataset.credit}. {dataset.terms}")
    terminal.result(graph.source)
