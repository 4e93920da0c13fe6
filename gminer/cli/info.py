"""`gminer info`: how a graph is read."""

import json
from typing import Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.config.files import configure
from gminer.config.graph import GraphOptions, InfoOptions
from gminer.config.model import narrow


@click.command(cls=OptionsInSections, common="labels vertex_label directed json")
@click.argument("graph", required=False)
@config_flag
@flags(InfoOptions, without=("graph",))
def info(config: str | None, **options: Any) -> None:
    """Show a graph's size and labels, and how its file was read.

    GRAPH is a file, a folder of many graphs, or - for standard input.

    \b
    Examples:
      gminer info graph.edgelist
      gminer info edges.csv --labels nodes.csv --vertex-label type --json
    """
    from gminer.graph.facts import graph_facts
    from gminer.graph.load import load_graph
    from gminer.report.loading import load_summary

    settings = configure(InfoOptions, config, options)
    graph = load_graph(settings.graph, narrow(settings, GraphOptions))
    click.echo("\n".join(load_summary(graph)), err=settings.json)
    if settings.json:
        click.echo(json.dumps(graph_facts(graph)))
