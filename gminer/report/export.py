"""A run's rows in the formats of other tools. The file's ending chooses."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pyarrow as pa

from gminer.errors import InputError
from gminer.files import replacing
from gminer.results import ROWS_OF_A_BATCH, Row, records
from gminer.tables.arrays import texts
from gminer.tables.fields import BLANKS, quoted
from gminer.tables.write import write_table
from gminer.text import listed, printable

SHAPE = ("vertices", "edges")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export(table: pa.Table, directed: bool, path: Path) -> None:
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"{path}: end the name in {listed(list(ENDINGS), len(ENDINGS), 'or')}.")
    if ending in TEXT_FORMATS:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(TEXT_FORMATS[ending](table, directed))
    else:
        table = table if ending == ".parquet" else _flattened(table)
        write_table(table.to_batches(ROWS_OF_A_BATCH), table.schema, path)


def _flattened(table: pa.Table) -> pa.Table:
    """The table with its vertices and edges as JSON text."""
    shapes = table.select(SHAPE)
    for name in SHAPE:
        column = texts(json.dumps(shape[name], ensure_ascii=False) for shape in records(shapes))
        table = table.set_column(table.column_names.index(name), name, column)
    return table


def _json_lines(table: pa.Table, directed: bool) -> Iterator[str]:
    return (json.dumps(record) + "\n" for record in records(table))


def _json(table: pa.Table, directed: bool) -> Iterator[str]:
    yield "["
    for at, record in enumerate(records(table)):
        yield f"{',' if at else ''}\n{json.dumps(record)}"
    yield "\n]\n"


def _lg(table: pa.Table, directed: bool) -> Iterator[str]:
    """Titles follow gSpan's results, `t # NUMBER * SUPPORT`, and the id comes after."""

    @cache
    def word(label: str | None) -> str:
        if label is None:
            return ""
        if not label or re.search("[\r\n]", label):
            raise InputError(
                f"A .lg file can't hold the label {label[:40]!r}: it would be read as another "
                "pattern. Export .jsonl or .graphml."
            )
        return " " + quoted(texts([label]), BLANKS)[0].as_py()

    if "timed" in table.column_names:
        raise InputError("A .lg file can't say that edges are in order. Export .jsonl or .graphml.")
    edge = "d" if directed else "e"
    for number, record in enumerate(records(table)):
        row = Row.of_record(record, directed, tested=False)
        value = row.images if row.support is None else row.support
        yield f"t # {number} * {str(value).removesuffix('.0')} {row.id}\n"
        yield from (f"v {v}{word(label)}\n" for v, label in enumerate(row.pattern.labels))
        yield from (f"{edge} {a} {b}{word(label)}\n" for a, b, label in row.pattern.edges)


def _graphml(table: pa.Table, directed: bool) -> Iterator[str]:
    """One graph with a component for each pattern, since most tools read only a file's first.

    Each vertex carries its pattern's row, in which `id` is called `pattern_id`.
    """
    keys = {
        field.name: ("pattern_id" if field.name == "id" else field.name, _graphml_type(field.type))
        for field in table.schema
        if not pa.types.is_nested(field.type) and field.name != "large_images"
    }
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield '<key id="edge_label" for="edge" attr.name="label" attr.type="string"/>\n'
    if "timed" in keys:
        yield '<key id="order" for="edge" attr.name="order" attr.type="long"/>\n'
    for name, kind in ("label", "string"), *keys.values():
        yield f'<key id={_attribute(name)} for="node" attr.name={_attribute(name)} '
        yield f'attr.type="{kind}"/>\n'
    yield f'<graph id="patterns" edgedefault="{"directed" if directed else "undirected"}">\n'
    for record in records(table):
        pattern = Row.of_record(record, directed, tested=False).pattern
        ids = [_attribute(f"{record['id']}.{name}") for name in pattern.names]
        row = _data((name, record[column]) for column, (name, _) in keys.items())
        for vertex, label in zip(ids, pattern.labels, strict=True):
            yield f"<node id={vertex}>{_data([('label', label)])}{row}</node>\n"
        for order, (a, b, label) in enumerate(pattern.edges, 1):
            data = _data([("edge_label", label), ("order", order if pattern.timed else None)])
            yield f"<edge source={ids[a]} target={ids[b]}>{data}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _graphml_type(kind: pa.DataType) -> str:
    if pa.types.is_boolean(kind):
        return "boolean"
    if pa.types.is_integer(kind):
        return "long"
    return "double" if pa.types.is_floating(kind) else "string"


def _data(values: Iterable[tuple[str, object]]) -> str:
    return "".join(
        f"<data key={_key(key)}>{_content(value)}</data>"
        for key, value in values
        if value is not None
    )


def _content(value: object) -> str:
    if isinstance(value, str):
        return escape(_in_xml(value), {"\r": "&#13;"})
    return str(value).lower()


def _attribute(text: str) -> str:
    return quoteattr(_in_xml(text))


def _in_xml(text: str) -> str:
    """XML has no way to hold most control characters, so they are spelt out."""
    return _NOT_IN_XML.sub(lambda match: printable(match[0]), text)


_key = cache(_attribute)

TEXT_FORMATS = {".jsonl": _json_lines, ".json": _json, ".lg": _lg, ".graphml": _graphml}
ENDINGS = (".csv", ".tsv", *TEXT_FORMATS, ".parquet")
