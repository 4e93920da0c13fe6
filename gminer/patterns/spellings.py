"""Pattern JSON, in the documented form and in the others that people guess.

An unknown key is an error: to ignore one could turn labels into wildcards.
"""

from collections.abc import Mapping
from typing import Any, NoReturn

from gminer.config.graph import GraphOptions
from gminer.errors import InputError, suggest
from gminer.patterns import notation
from gminer.patterns.draft import Draft, number_order
from gminer.patterns.pattern import Label
from gminer.tables.arrays import as_text

EXAMPLE = '{"vertices": {"a": "red", "b": null}, "edges": [["a", "b"]]}'

RESULT_FIELDS = (
    *("id", "pattern", "name", "n_vertices", "n_edges", "measure"),
    *("support", "upper", "exact", "images", "embeddings", "undecided", "timed", "large_images"),
    *("over_tau", "null_mean", "z_score", "p_value", "p_below", "q_value", "count_z_score"),
    *("count_null_mean", "count_null_deviation", "count_p_value", "count_p_below", "count_q_value"),
)
OPTION_KEYS = ("graph", *GraphOptions.__struct_fields__)
SHAPE_KEYS = ("vertices", "nodes", "edges", "links")


def as_json(source: Any) -> Any:
    """Spell an igraph or NetworkX graph as JSON. Only the attribute `label` is a label.

    NetworkX keeps its edges in no order, unless they have the attribute `order`.
    """
    facts: dict[str, bool] = {}
    if hasattr(source, "get_edgelist"):
        names = source.vs["name"] if "name" in source.vs.attributes() else range(source.vcount())
        vertices = [(names[v.index], v.attributes().get("label")) for v in source.vs]
        edges = [(names[e.source], names[e.target], e.attributes().get("label")) for e in source.es]
        order = [edge.attributes().get("order") for edge in source.es]
    elif hasattr(source, "is_multigraph"):
        vertices, edges = list(source.nodes(data="label")), list(source.edges(data="label"))
        order, facts = [place for *_, place in source.edges(data="order")], {"timed": False}
    else:
        return source
    if edges and {*order} == {*range(1, len(edges) + 1)}:
        edges, facts = [edges[order.index(place)] for place in sorted(order)], {}
    return {
        **facts,
        "vertices": vertices,
        "edges": edges,
        "directed": source.is_directed(),
        "multigraph": True,
    }


def from_json(value: Any) -> list[Draft]:
    """Return the pattern of an object or a list of edges, or the patterns of a list of objects."""
    if not isinstance(value, list | tuple):
        return [_from_object(value)]
    if value and all(isinstance(one, Mapping) and one.keys() & SHAPE_KEYS for one in value):
        return [_from_object(one) for one in value]
    return [_from_object({"edges": value})]


def _from_object(value: Any) -> Draft:
    if not isinstance(value, Mapping):
        _refuse("A pattern is an object or a list of edges.")
    _check_keys(value, (*SHAPE_KEYS, *OPTION_KEYS, *RESULT_FIELDS, "multigraph"), "the pattern")
    vertices, edges = _one_of(value, "vertices", "nodes"), _one_of(value, "edges", "links")
    draft = Draft()
    draft.options = {key: value[key] for key in OPTION_KEYS if value.get(key) is not None}
    if isinstance(value.get("graph"), Mapping):  # NetworkX's attributes of the whole graph
        del draft.options["graph"]
        if value["graph"].keys() & {*SHAPE_KEYS, "labels"}:
            _refuse("The vertices, labels and edges go beside `graph`, not inside it.")
    if "multigraph" in value and edges and isinstance(value.get("directed"), bool):
        # NetworkX says what the pattern is. That must never drop the graph's directions.
        draft.arrows = value["directed"]
        if not draft.arrows:
            del draft.options["directed"]
    if isinstance(value.get("timed"), bool):
        draft.timed = value["timed"]
    if isinstance(value.get("measure"), str):
        draft.measure = value["measure"]
    labels = draft.options.pop("labels") if _is_collection(value.get("labels")) else {}
    for entry in vertices.items() if isinstance(vertices, Mapping) else _listed(vertices):
        draft.add_vertex(*_vertex(entry))
    for entry in _listed(edges):
        draft.add_edge(*_edge(entry))
    for name, label in _by_name(labels, list(draft.vertices), vertices is not None).items():
        draft.add_vertex(_name(name), _label(label))
    if isinstance(text := value.get("pattern"), str):
        _reconcile(draft, text)
    return draft


def _reconcile(draft: Draft, text: str) -> None:
    """A result row has the pattern twice, and a user may have edited or kept only one."""
    try:
        written = notation.from_text(text)
    except InputError:
        if not draft.edges:
            raise
        return  # a title
    if notation.is_bare_word(text):
        return
    if not draft.edges and draft.vertices.keys() <= written.vertices.keys():
        draft.edges = written.edges
        for name, label in written.vertices.items():
            draft.add_vertex(name, label)
        draft.arrows = written.arrows
        draft.timed = draft.timed if written.timed is None else written.timed
    elif written.vertices == draft.vertices and _same_edges(written, draft):
        draft.arrows = written.arrows or draft.arrows
        if _listed_edges(written, written) != _listed_edges(draft, written):
            if draft.timed:
                raise InputError("`pattern` and `edges` differ in order. Keep one of the two.")
            draft.timed = False
    else:
        raise InputError("`pattern` differs from `vertices` and `edges`. Keep one of the two.")


def _same_edges(written: Draft, listed: Draft) -> bool:
    return {*_listed_edges(written, written)} == {*_listed_edges(listed, written)}


def _listed_edges(draft: Draft, written: Draft) -> list[Any]:
    order = tuple if written.arrows else frozenset
    return [(order(edge[:2]), edge[2]) for edge in draft.edges]


def _vertex(entry: Any) -> tuple[str, Label]:
    if isinstance(entry, Mapping):
        _check_keys(entry, ("id", "name", "label"), "a vertex")
        return _name(_one_of(entry, "id", "name")), _label(entry.get("label"))
    if not isinstance(entry, list | tuple):
        return _name(entry), None
    if len(entry) != 2:
        _refuse("A vertex is a name, or a name and a label.")
    return _name(entry[0]), _label(entry[1])


def _edge(entry: Any) -> tuple[str, str, Label]:
    if isinstance(entry, Mapping):
        _check_keys(entry, ("source", "target", "label", "from", "to", "key"), "an edge")
        entry = _one_of(entry, "source", "from"), _one_of(entry, "target", "to"), entry.get("label")
    if not isinstance(entry, list | tuple) or len(entry) not in (2, 3):
        _refuse("An edge is a list of two vertices and perhaps a label.")
    return _name(entry[0]), _name(entry[1]), _label(entry[2]) if len(entry) == 3 else None


def _by_name(labels: Any, names: list[str], in_given_order: bool) -> Mapping[Any, Any]:
    if isinstance(labels, Mapping):
        return labels
    if names and len(labels) != len(names):
        _refuse(f"There are {len(labels)} labels for {len(names)} vertices.")
    if not in_given_order:
        if all(name.isdecimal() for name in names):
            names = sorted(names, key=number_order)
        elif names != sorted(names):
            _refuse("A list of labels needs a list of vertices, to say which is whose.")
    return dict(zip(names or range(len(labels)), labels, strict=True))


def _name(value: Any) -> str:
    if value is None or _is_collection(value):
        _refuse("A vertex's name is a text or a number.")
    return as_text(value)


def _label(value: Any) -> Label:
    if isinstance(value, Mapping):
        _check_keys(value, ("label",), "the attributes")
        value = value.get("label")
    if _is_collection(value):
        _refuse("A label is a text, a number or null.")
    return None if value is None else as_text(value)


def _listed(value: Any) -> Any:
    if not isinstance(value, list | tuple | None):
        _refuse("The edges are a list, and the vertices a list or an object.")
    return value or ()


def _is_collection(value: Any) -> bool:
    return isinstance(value, Mapping | list | tuple)


def _one_of(value: Mapping[str, Any], key: str, alias: str) -> Any:
    if key in value and alias in value:
        _refuse(f"The pattern has both {key!r} and {alias!r}.")
    return value.get(key, value.get(alias))


def _check_keys(value: Mapping[str, Any], known: tuple[str, ...], where: str) -> None:
    for key in value:
        if key not in known:
            _refuse(f"Unknown key {str(key)[:40]!r} in {where}.{suggest(str(key), known)}")


def _refuse(cause: str) -> NoReturn:
    raise InputError(f"{cause} Write it like {EXAMPLE}")
