"""`gminer info`: how a graph is read."""

import json
from typing import Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import flags, json_flag
from gminer.config.graph import GraphOptions


@click.command(cls=OptionsInSections, common="labels vertex_label directed as_json")
@click.argument("path", metavar="GRAPH")
@flags(GraphOptions)
@json_flag
def info(path: str, as_json: bool, **options: Any) -> None:
    """Show a graph's size and labels, and how its file was read.

    GRAPH is a file, a folder of many graphs, or - for standard input.

    \b
    Examples:
      gminer info graph.edgelist
      gminer info edges.csv --labels nodes.csv --vertex-label type --json
    """
    from gminer.graph.facts import graph_facts
    from gminer.graph.load import read_graph
    from gminer.report.loading import load_summary

    graph = read_graph(path, **options)
    click.echo("\n".join(load_summary(graph)), err=as_json)
    if as_json:
        click.echo(json.dumps(graph_facts(graph)))
