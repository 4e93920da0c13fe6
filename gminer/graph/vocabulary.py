"""The words that people name the columns of edge lists and labels files with."""

from gminer.config.graph import GraphOptions
from gminer.tables.where import parse_where


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> frozenset[tuple[str, str]]:
    groups = (group.split(">") for group in text.split())
    return frozenset((start, end) for start, ends in groups for end in ends.split(","))


# These name an edge's ends wherever they stand.
END_PAIRS = _pairs("""
    source>target,destination,dest origin>destination,dest src>dst,dest,tgt,trg from>to start>end
    sender>receiver,recipient head>tail subject>object payer>payee
""")
# These do so in the first two columns. Elsewhere they are only worth suggesting.
ARC_PAIRS = END_PAIRS | _pairs("""
    orig>dest,bene originator>beneficiary input>output follower>followee,followed citing>cited
    caller>callee regulator>target tf>target parent>child pre>post rater>ratee winner>loser
""")
TWINS = _pairs("""
    1>2 0>1 a>b x>y u>v i>j row>col,column left>right first>second ego>alter bait>prey user>friend
""")
ROLES = ARC_PAIRS | TWINS

ID_WORDS = _words("id ids node vertex name nodeid key identifier")
# A column called so says something about an edge, and is not one of its ends.
ATTRIBUTE_WORDS = _words("""
    weight score value label type kind class category sign rating count amount balance price
    relation relationship predicate interaction role time timestamp date year month day hours
    step duration distance lat lng lon latitude longitude port currency confidence
    age quantity size degree
""")
MONEY_WORDS = _words("amount amt txn tx transaction payment transfer")  # which has a direction
PEOPLE = _words("user customer author actor person member reviewer student account")
THINGS = _words("item movie film product book song track artist paper event course merchant")
USUAL_WORDS = ID_WORDS.union(
    *(ATTRIBUTE_WORDS, MONEY_WORDS, PEOPLE, THINGS, *ROLES),
    _words("""
        group community cluster color colour department interactor index number neighbor neighbour
        gene protein drug disease symbol official page site domain entity shared combined address
        description metaedge edge graph fromnodeid tonodeid userid itemid sourceid targetid
    """),
)


def edge_columns_named(options: GraphOptions) -> list[str]:
    """Return the columns that the options expect of the table of edges."""
    ends = chosen(options.source, options.target)
    return [*ends, *chosen(options.edge_label, options.graph_column), *value_columns(options)]


def value_columns(options: GraphOptions) -> list[str]:
    """The columns whose values the options use: in a test, for ranges, or of events."""
    tested = parse_where(options.where) if options.where else []
    timed = [] if options.time is None else [options.time, *options.carried]
    return [*(each.column for each in tested), *options.bins, *timed]


def chosen(*columns: str | None) -> list[str]:
    return [column for column in columns if column is not None and not is_none(column)]


def is_none(column: str | None) -> bool:
    return column is not None and column.lower() == "none"
