"""JSON: the node-link form of NetworkX and D3, Cytoscape's elements, and rows of edges."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.edgelist import table_listing
from gminer.graph.formats.records import Records, named_by
from gminer.graph.listing import Listing
from gminer.tables.arrays import as_text
from gminer.tables.lines import Source
from gminer.tables.typed import table_from_rows


def read_json(source: Source, options: GraphOptions) -> Listing:
    try:
        return _listing(source.origin, _parsed(source), options)
    except RecursionError:
        raise InputError(f"{source.origin}: the JSON is nested too deeply for a graph.") from None
    except (TypeError, KeyError, AttributeError, IndexError):
        raise InputError(
            f"{source.origin}: this JSON is no graph. "
            'Give "nodes" with an id each, and "edges" with a source and a target.'
        ) from None


def _parsed(source: Source) -> Any:
    """Return the one value, or a list if each line has its own. Numbers stay as they are typed."""
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode
    text = source.utf8.decode()
    try:
        return decode(text)
    except json.JSONDecodeError as error:
        problem = source.error(error.lineno, f"the JSON is broken ({error.msg}). Mend it.")
    try:
        return [decode(line) for line in text.split("\n") if line.strip()]
    except json.JSONDecodeError:
        raise problem from None


def _listing(origin: str, value: Any, options: GraphOptions) -> Listing:
    if isinstance(value, list) and not any("data" in item for item in value[:1]):
        return table_listing(replace(table_from_rows(value), origin=origin), options)
    if options.source or options.target:
        raise InputError(f"{origin} names its edges' ends itself. Leave out --source and --target.")
    top = {"elements": value} if isinstance(value, list) else value
    body = top.get("elements", top if "nodes" in top else top.get("graph", top))
    if isinstance(body, list):
        items = list(map(_flat, body))
        nodes, edges = ([i for i in items if ("target" in i) == is_edge] for is_edge in (0, 1))
    else:
        nodes = body.get("nodes", [])
        if isinstance(nodes, dict):
            nodes = [{"id": key, **node} for key, node in nodes.items()]
        nodes = list(map(_flat, nodes))
        edges = list(map(_flat, body["links" if "links" in body else "edges"]))
    stated: Any = {**top, **body} if isinstance(body, dict) else top
    directed = stated.get("directed") is True or stated.get("options", {}).get("type") == "directed"

    keys = ("source", "target") if not edges or "source" in edges[0] else ("from", "to")
    ends = [[as_text(edge.pop(key)) for key in keys] for edge in edges]
    key = next((k for k in ("id", "key", "name") if all(k in node for node in nodes)), None)
    ids = [str(at) if key is None else as_text(node.pop(key)) for at, node in enumerate(nodes)]
    mentioned = {end for pair in ends for end in pair}
    places = dict(zip(map(str, range(len(ids))), ids, strict=True))
    if not mentioned <= set(ids) and mentioned <= places.keys():  # older D3 counts its nodes
        ends = [[places[end] for end in pair] for pair in ends]
    records = Records(origin, unit="")
    records.vertices += zip(ids, nodes, np.arange(1, len(ids) + 1), strict=True)
    records.edges += [(ends[at][0], ends[at][1], edge, at + 1) for at, edge in enumerate(edges)]
    listing = replace(records.listing(directed), is_open="directed" not in stated)
    return named_by(listing, ("name", "label"), options, as_ids=False)


def _flat(item: Any) -> dict[str, Any]:
    """Cytoscape and others keep an element's attributes one level down."""
    if isinstance(item, str):
        return {"id": item}
    if isinstance(item, list):
        return {"source": item[0], "target": item[1]}
    inner = [key for key in ("data", "attributes", "metadata") if isinstance(item.get(key), dict)]
    flat = {name: value for name, value in item.items() if name not in inner}
    return {name: value for key in inner for name, value in item[key].items()} | flat
