"""The words that people name the columns of edge lists and labels files with."""

from gminer.config.graph import GraphOptions
from gminer.tables.where import parse_where

END_PAIRS = (
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("from", "to"),
    ("start", "end"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("head", "tail"),
    ("subject", "object"),
)
ID_WORDS = frozenset({"id", "node", "vertex", "name", "nodeid", "key", "identifier"})
_OTHERS = """
    u v edge weight score value label type class kind category group community cluster color colour
    department role relation relationship predicate interaction interactor sign time timestamp date
    year index number count parent child left right first second ego alter follower followee friend
    neighbor neighbour citing cited user item person author actor gene protein drug disease tf
    regulator symbol official page site domain entity shared combined description fromnodeid
    tonodeid userid itemid sourceid targetid
"""
USUAL_WORDS = ID_WORDS.union(_OTHERS.split(), *END_PAIRS)


def edge_columns_named(options: GraphOptions) -> list[str]:
    """Return the columns that the options expect of the table of edges."""
    tested = [each.column for each in parse_where(options.where)] if options.where else []
    return chosen(options.source, options.target, options.edge_label, *tested)


def chosen(*columns: str | None) -> list[str]:
    return [column for column in columns if column is not None and not is_none(column)]


def is_none(column: str | None) -> bool:
    return column is not None and column.lower() == "none"
