"""The graph options, which every command that reads a graph accepts."""

import re
from typing import Annotated, Literal

from gminer.config.durations import seconds_of
from gminer.config.model import Json, Settings, about
from gminer.errors import InputError

FORMATS = (
    "edgelist",
    "lg",
    "parquet",
    "graphml",
    "gml",
    "pajek",
    "mtx",
    "sif",
    "dimacs",
    "adjlist",
    "triples",
    "matrix",
    "metis",
    "gexf",
    "json",
)


class GraphOptions(Settings, frozen=True, kw_only=True):
    labels: Annotated[
        str | None, about("A table of vertex ids and their labels.", "FILE", path="always")
    ] = None
    vertex_label: Annotated[
        str | None, about("The column or attribute that labels vertices.", "COLUMN|none")
    ] = None
    label_separator: Annotated[
        str | None, about("What stands between the labels of a vertex with several.", "MARK|none")
    ] = None
    edge_label: Annotated[
        str | None, about("The column or attribute that labels edges.", "COLUMN|none")
    ] = None
    directed: Annotated[
        bool | None, about("Whether edges have a direction.", off="--undirected")
    ] = None
    keep_isolated: Annotated[bool, about("Make vertices of ids that only the labels file has.")] = (
        False
    )
    id_column: Annotated[
        str | None, about("The column of the labels file that holds the ids.", "COLUMN")
    ] = None
    names: Annotated[
        str | None,
        about("Names to show beside ids. They are not labels.", "FILE|COLUMN", path="if it exists"),
    ] = None
    source: Annotated[str | None, about("The column where edges start.", "COLUMN")] = None
    target: Annotated[str | None, about("The column where edges end.", "COLUMN")] = None
    bipartite: Annotated[
        bool, about("The two ends' columns have separate ids, such as users' and items'.")
    ] = False
    graph_column: Annotated[
        str | None, about("The column that says which of many graphs a row belongs to.", "COLUMN")
    ] = None
    where: Annotated[
        str | None, about("Keep only the edges that pass, such as 'score>=0.9'.", "TEST")
    ] = None
    bin: Annotated[
        str | tuple[str, ...] | None,
        about("Label by ranges of a column: amount:q4, or amount:100,1000.", "COLUMN:RANGES"),
    ] = None
    time: Annotated[
        str | None, about("Make each row an event, at this column's number or date.", "COLUMN")
    ] = None
    within: Annotated[
        str | None,
        about("The most time from a pattern's first event to its last: 500, 90s, 1h or 7d.", "D"),
    ] = None
    carry: Annotated[
        str | tuple[str | int, ...] | None,
        about("A column to show for each event of an occurrence. May be repeated.", "COLUMN"),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None, about("The decimal mark, if the numbers don't show it.")
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        about("The order of day, month and year, if the dates don't show it."),
    ] = None
    format: Annotated[
        str | None, about(f"The graph file's format: {', '.join(FORMATS)}.", "NAME")
    ] = None
    header: Annotated[
        bool | None, about("Whether an edge list starts with column names.", off="--no-header")
    ] = None
    delimiter: Annotated[
        str | None, about("What separates an edge list's columns.", "CHARACTER|tab|space")
    ] = None
    comments: Annotated[
        str | None, about("The marks that start a comment, if not # and %.", "MARKS|none")
    ] = None
    encoding: Annotated[
        str | None, about("The encoding of the text files, if not UTF-8.", "NAME")
    ] = None
    sheet: Annotated[str | None, about("The workbook's sheet of edges.", "NAME")] = None
    labels_sheet: Annotated[str | None, about("The workbook's sheet of labels.", "NAME")] = None

    @property
    def bins(self) -> dict[str, str]:
        """The rule for each column that --bin names."""
        given = [self.bin] if isinstance(self.bin, str) else self.bin or ()
        return dict(_column_and_rule(each) for each in given)

    @property
    def carried(self) -> list[str]:
        return [self.carry] if isinstance(self.carry, str) else [*map(str, self.carry or ())]

    def __post_init__(self) -> None:
        if self.within is not None and not seconds_of(self.within):
            raise InputError(
                f"--within can't be {self.within[:40]!r}: give a number above 0, or a duration "
                "such as 90s, 1h or 7d."
            )
        if self.carry and self.time is None:
            raise InputError("--carry is about events. Add --time COLUMN, or leave it out.")
        if not all(column and rule for column, rule in self.bins.items()):
            raise InputError("--bin takes a column and its ranges: amount:q4 or amount:100,1000.")
        if self.label_separator == "":
            raise InputError("--label-separator takes a mark, such as ';' in quotes, or none.")
        if self.format is not None and self.format not in FORMATS:
            raise InputError(
                f"--format can't be {self.format!r}: choose from {', '.join(FORMATS)}."
            )


OUT_HELP = "Where to write. The ending gives the format: .lg, .edgelist, .csv, .tsv or .parquet."


class ReadOptions(GraphOptions, frozen=True, kw_only=True):
    """Of a command that only reads a graph."""

    graph: Annotated[str, about("The graph to read.", "FILE", path="always")] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.graph:
            raise InputError("No graph is given. Name its file, or a --config that has `graph`.")


class InfoOptions(ReadOptions, frozen=True, kw_only=True):
    json: Json = False


class ConvertOptions(ReadOptions, frozen=True, kw_only=True):
    out: Annotated[str, about(OUT_HELP, "FILE", path="always")] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.out:
            raise InputError("Name the file to write, as in --out graph.lg.")


def _column_and_rule(text: str) -> tuple[str, str]:
    """A column's name may hold a colon, as Neo4j's do, and so may a time among the cuts."""
    found = re.fullmatch(r"(.+?):\s*([qQ]\d+|[-+.\d].*)", text)
    return (found[1], found[2]) if found else ("", "")
