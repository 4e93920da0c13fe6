"""`gminer convert`: the same graph in a format that other miners read."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import PATH, flags
from gminer.config.graph import GraphOptions
from gminer.text import listed, printable

if TYPE_CHECKING:
    from gminer.graph.model import Graph

out_flag = click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="FILE",
    help="Where to write. The ending gives the format: .lg, .edgelist, .csv, .tsv or .parquet.",
)


@click.command(cls=OptionsInSections, common="out labels vertex_label directed")
@click.argument("path", metavar="GRAPH")
@out_flag
@flags(GraphOptions)
def convert(path: str, out: str, **options: Any) -> None:
    """Write a graph as .lg, an edge list or Parquet.

    A .lg file has numbers for ids and labels, as other miners want. A key beside it says what
    they stand for.

    \b
    Example:
      gminer convert edges.csv --labels nodes.csv --vertex-label type --out graph.lg
    """
    from gminer.graph.load import read_graph
    from gminer.graph.write import check_output

    check_output(Path(out))
    save(read_graph(path, **options), out, fill_labels=True)


def save(graph: "Graph", out: str, fill_labels: bool = False) -> None:
    """Write the graph, and say what it is and where it went."""
    from gminer.graph.write import write_graph
    from gminer.report.loading import load_summary

    written = write_graph(graph, out, fill_labels)
    lines = [*load_summary(graph), f"Wrote {listed(list(map(str, written.paths)))}."]
    if written.flags:
        lines.append(f"Read it with: gminer info {shlex.join([out, *written.flags])}")
    click.echo("\n".join(map(printable, lines)), err=True)
