"""Which format a file has: what its opening says, or else what its name says."""

import os
import re

from gminer.errors import InputError
from gminer.tables.lines import Source
from gminer.tables.packing import plain_name

SUFFIXES = {
    suffix: name
    for name, suffixes in {
        "edgelist": ".edgelist .edges .edge .el .txt .csv .tsv .tab .ncol .elist",
        "lg": ".lg .graph",
        "parquet": ".parquet .pq",
        "graphml": ".graphml",
        "gml": ".gml",
        "pajek": ".net .pajek .paj",
        "mtx": ".mtx .mm",
        "sif": ".sif",
        "dimacs": ".dimacs .col .clq .gr",
        "adjlist": ".adjlist .adj",
        "metis": ".metis",
        "gexf": ".gexf",
        "json": ".cyjs",
        "triples": ".triples",
    }.items()
    for suffix in suffixes.split()
}
GRAPH_SUFFIXES = frozenset(SUFFIXES)

_OPENING_BYTES = 1 << 16
_COMMENTS = r"(?:\s*+[#%][^\n]*+\n)*+\s*+"
_SIGNATURES = {
    "mtx": r"\s*+%%? ?(?i:matrixmarket)",
    "pajek": _COMMENTS + r"\*(?i:network|vertices)\s",
    "gml": _COMMENTS + r'(?:\w+\s+(?:"[^"]*"|[\d.]+)\s+){0,9}graph\s*\[',
    "dimacs": r"(?:\s*+c(?:\s[^\n]*+)?\n|\s*\n)*+\s*p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+\s",
    "json": r'\s*+(?:\{\s*+["}]|\[\s*+[\[{])',
    "lg": _COMMENTS + r"t(?:[ \t]+#|[ \t\d]*\n\s*v[ \t]+\S+[ \t]+\S)",
}
_UNREAD = {
    "Graphviz's DOT": r"(?s:\s*+(?:/\*.*?\*/|(?://|#)[^\n]*+))*+"
    r"\s*+(?:strict\s+)?(?:di)?graph\b[^\n{]*\s*\{(?!\}|')",
    "RDF": _COMMENTS + r"(?:(?i:@?prefix|@base)\s[^\n]*<|(?:<\S+>|_:\S+)\s+<\S+>\s[^\n]*\.\s*\n)",
    "an OBO ontology": r"format-version: ",
    "a molecule file": r"(?:[^\n]*\n){3}[ \d]{20,}V[23]000",
    "graph6": r">>(?:graph|sparse|digraph)6<<",
    "LEDA": _COMMENTS + r"LEDA\.GRAPH",
    "Tulip": r'\s*\(tlp "',
    "GDF": r"\s*nodedef>",
    "UCINET's DL": r"(?i:\s*dl[\s,]+n[rc]?\s*=)",
    "a Git LFS pointer": r"version https://git-lfs",
}
_XML = re.compile(rb"\s*<(\?xml|!--|!doctype|(\w+:)?graphml|gexf|html|rdf:|graph\s)", re.IGNORECASE)


def is_graph_file(path: str | os.PathLike[str]) -> bool:
    """Whether the name ends as a graph file's does, compressed or not."""
    return plain_name(path).suffix.lower() in GRAPH_SUFFIXES


def detect_format(source: Source) -> str:
    ending = plain_name(source.member or source.path or "").suffix.lower()
    by_name = SUFFIXES.get(ending)
    if source.is_parquet or by_name == "parquet":
        return "parquet"
    if source.delimiter:
        return "edgelist"
    opening = source.data[:_OPENING_BYTES].removeprefix(b"\xef\xbb\xbf")
    if by_name not in ("graphml", "gexf") and not _XML.match(opening):
        opening = source.utf8[:_OPENING_BYTES]
    if by_name in ("graphml", "gexf") or _XML.match(opening):
        return "gexf" if by_name == "gexf" or b"<gexf" in opening else "graphml"
    if ending == ".graph" and re.match(_COMMENTS.encode() + rb"\d+[ \t]+\d", opening):
        return "metis"
    for name, signature in _SIGNATURES.items():
        if re.match(signature.encode(), opening):
            return name
    if _is_untitled_lg(opening):
        return "lg"
    for name, signature in _UNREAD.items():
        if re.match(signature.encode(), opening):
            raise InputError(
                f"{source.origin}: this looks like {name}, which is not read as a graph. "
                "Give an edge list or GraphML, or else --format."
            )
    return by_name or "edgelist"


def _is_untitled_lg(opening: bytes) -> bool:
    """Whether these are v and e lines, and not the edges of vertices called v and e."""
    rows = [line.split() for line in opening.split(b"\n")[:-1][:500]]
    rows = [row for row in rows if row and row[0][:1] not in b"#%"]
    if len(rows) < 2 or any(len(row) < 3 or row[0] not in (b"v", b"e", b"u", b"d") for row in rows):
        return False
    declared = {row[1] for row in rows if row[0] == b"v"}
    ends = {end for row in rows if row[0] != b"v" for end in row[1:3]}
    if all(map(bytes.isdigit, declared | ends)):
        return True
    return ends <= declared and (len(ends) > 1 or len(declared) > 100)
