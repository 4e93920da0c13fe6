"""`gminer convert`: the same graph in a format that other miners read."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.config.files import configure
from gminer.config.graph import ConvertOptions, GraphOptions
from gminer.config.model import narrow
from gminer.text import listed, printable

if TYPE_CHECKING:
    from gminer.graph.model import Graph


@click.command(cls=OptionsInSections, common="out labels vertex_label directed")
@click.argument("graph", required=False)
@config_flag
@flags(ConvertOptions, without=("graph",))
def convert(config: str | None, **options: Any) -> None:
    """Write a graph as .lg, an edge list or Parquet.

    A .lg file has numbers for ids and labels, as other miners want. A key beside it says what
    they stand for.

    \b
    Example:
      gminer convert edges.csv --labels nodes.csv --vertex-label type --out graph.lg
    """
    from gminer.graph.load import load_graph
    from gminer.graph.write import check_output

    settings = configure(ConvertOptions, config, options)
    check_output(Path(settings.out))
    save(load_graph(settings.graph, narrow(settings, GraphOptions)), settings.out, fill_labels=True)


def save(graph: "Graph", out: str, fill_labels: bool = False) -> None:
    """Write the graph, and say what it is and where it went."""
    from gminer.graph.write import write_graph
    from gminer.report.loading import load_summary

    written = write_graph(graph, out, fill_labels)
    lines = [*load_summary(graph), f"Wrote {listed(list(map(str, written.paths)))}."]
    if written.flags:
        lines.append(f"Read it with: gminer info {shlex.join([out, *written.flags])}")
    click.echo("\n".join(map(printable, lines)), err=True)
