"""Help pages in sections, so that a reader meets the common commands and options first."""

from collections.abc import Iterable
from typing import Any

import click

from gminer.config.graph import GraphOptions

COMMANDS = {
    "Find patterns": "mine support motifs features compare",
    "Look at results": "show report export draw runs",
    "Prepare graphs": "info convert generate datasets",
    "Estimate from overlapping observations": "estimate weights",
}
# An option stands in the first section that names it, after the command's own common ones.
OPTIONS = {
    "Which patterns": "min_vertices max_edges shape maximal closed include_label exclude_label "
    "max_label_repeats",
    "What is measured": "measure overlap induced precision count tau max_occurrences",
    "Significance": "significance null seed",
    "Weights and intervals": "scheme gap variance confidence",
    "Labels and directions": "labels vertex_label edge_label directed bin label_separator "
    "id_column keep_isolated names",
    "Events in time": "time within edges carry",
    "Files that have moved": "graph_a graph_b labels_a labels_b",
    "Reading the file": "source target bipartite graph_column where list_separator drop_missing "
    + " ".join(GraphOptions.__struct_fields__),
    "Running": "config jobs time_limit overwrite scheduler",
}


class CommandsInSections(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in COMMANDS.items():
            rows = [(name, self.commands[name].get_short_help_str(100)) for name in names.split()]
            _section(formatter, title, rows)


class OptionsInSections(click.Command):
    """A command with many options. `common` names those that most calls need."""

    def __init__(self, *arguments: Any, common: str, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.common = common

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [one for one in self.get_params(ctx) if isinstance(one, click.Option)]
        left = {one.name: row for one in options if (row := one.get_help_record(ctx))}
        for title, names in ({"Common options": self.common} | OPTIONS).items():
            _section(formatter, title, (left.pop(name) for name in names.split() if name in left))
        _section(formatter, "Other options", left.values())


def _section(formatter: click.HelpFormatter, title: str, rows: Iterable[tuple[str, str]]) -> None:
    if rows := list(rows):
        with formatter.section(title):
            formatter.write_dl(rows)
