"""GraphML and GEXF, read with expat so that values stay as written and entities are refused."""

import re
from xml.parsers import expat

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.records import Records, named_by
from gminer.graph.listing import Listing, with_directions
from gminer.tables.lines import Source

MAX_DEPTH = 200
Attributes = dict[str, str]
_TRUTH = {"1": "true", "0": "false"}


def read_graphml(source: Source, options: GraphOptions) -> Listing:
    return _GraphML(source).listing(options)


def read_gexf(source: Source, options: GraphOptions) -> Listing:
    return _Gexf(source).listing(options)


class _Reader:
    """What the formats share: nodes and edges, with values for keys that were declared above."""

    format: str
    direction: str  # the graph's attribute that says whether edges are arcs

    def __init__(self, source: Source) -> None:
        self.source = source
        self.records = Records(source.origin)
        self.is_arc: list[bool] = []
        self.any_directed = False
        self.keys: dict[tuple[str, str], tuple[str, str]] = {}  # owner and id: name and type
        self.defaults: dict[str, Attributes] = {"node": {}, "edge": {}}
        self.open: list[tuple[str, Attributes]] = []  # elements, with their XML attributes
        self.owners: list[tuple[str, Attributes]] = []  # each open node, edge or other, with data
        self.arcs_by_default: list[bool] = []
        self.text: list[str] = []
        # XML declares its own encoding, unless the user gave one.
        self.parser = expat.ParserCreate("utf-8" if source.encoding else None)
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = self._refuse_entity
        self.parser.SkippedEntityHandler = self._refuse_entity

    def listing(self, options: GraphOptions) -> Listing:
        self._parse()
        records = self.records
        listing = with_directions(records.listing(self.any_directed), np.array(self.is_arc, bool))
        # igraph and yEd number their nodes n0, n1, ... and keep the user's ids in an attribute.
        serial = all(re.fullmatch(r"n\d+", vertex[0]) for vertex in records.vertices)
        return named_by(listing, ("name", "label"), options, as_ids=serial)

    def opened(self, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def closed(self, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def _parse(self) -> None:
        data = self.source.utf8 if self.source.encoding else self.source.data
        # Blank lines above the declaration are against XML's rules, but harmless.
        body = data.lstrip() if data.lstrip().startswith(b"<?x") else data
        self.skipped_lines = data.count(b"\n", 0, len(data) - len(body))
        try:
            self.parser.Parse(body, True)
        except InputError:
            raise
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise self.error(f"the XML is broken ({cause}). Mend it, or give --encoding.") from None
        except (ValueError, LookupError):
            raise self.error("the declared encoding can't be read. Give --encoding.") from None

    @property
    def _line(self) -> int:
        return self.parser.CurrentLineNumber + self.skipped_lines

    def error(self, problem: str) -> InputError:
        return self.source.error(self._line, problem)

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self.error(f"the entity {name!r} is not expanded. Write its text in its place.")

    def _start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.rpartition(":")[2]
        if not self.open and tag != self.format.lower():
            name = {"graph": "XGMML", "RDF": "RDF/XML", "html": "a web page"}.get(tag, f"<{tag}>")
            raise self.error(f"this is {name}, not {self.format}. Export the graph as GraphML.")
        if len(self.open) >= MAX_DEPTH:
            raise self.error(f"elements are nested over the limit of {MAX_DEPTH} deep.")
        if self.open and self.open[-1][0] in ("data", "default", "", "label"):
            # Another program's markup, whose text belongs to the data around it.
            tag = "label" if tag in ("NodeLabel", "EdgeLabel") else ""
        self.open.append((tag, attributes))
        if tag in ("data", "default", "label"):
            self.text.clear()
        elif tag == "graph":
            self.arcs_by_default.append(attributes.get(self.direction) == "directed")
            self.any_directed |= self.arcs_by_default[-1]
        if tag in ("node", "edge"):
            self._add(tag, attributes)
        elif tag in ("graph", "port"):
            self.owners.append((tag, {}))
        self.opened(tag, attributes)

    def _add(self, tag: str, attributes: Attributes) -> None:
        if not self.arcs_by_default:
            raise self.error(f"the {tag} is outside any <graph>. Move it inside.")
        data = dict(self.defaults[tag])
        self.owners.append((tag, data))
        if tag == "node":
            self.records.vertices.append((self.required(attributes, "id"), data, self._line))
            return
        source, target = (self.required(attributes, end) for end in ("source", "target"))
        self.records.edges.append((source, target, data, self._line))
        self.is_arc.append(self.arcs_by_default[-1])

    def _end(self, _: str) -> None:
        tag, attributes = self.open.pop()
        self.closed(tag, attributes)
        if tag in ("graph", "port", "node", "edge"):
            self.owners.pop()
        if tag == "graph":
            self.arcs_by_default.pop()

    def put(self, owner: tuple[str, Attributes], key: str, value: str) -> None:
        kind, data = owner
        name, type_ = self.keys.get((kind, key), (key, ""))
        value = value.strip()
        data[name] = _TRUTH.get(value, value.lower()) if type_ == "boolean" else value

    def required(self, attributes: Attributes, name: str) -> str:
        if name not in attributes:
            raise self.error(f"the element has no {name!r}. Add it.")
        return attributes[name]


class _GraphML(_Reader):
    format, direction = "GraphML", "edgedefault"

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "key":
            key = self.required(attributes, "id")
            name = "" if "yfiles.type" in attributes else attributes.get("attr.name", key)
            for kind in self.defaults:
                self.keys[kind, key] = name, attributes.get("attr.type", "")
        elif tag == "edge":
            if "label" in attributes:  # as TinkerPop and Neo4j write it
                self.owners[-1][1]["label"] = attributes["label"]
            if "directed" in attributes:
                self.is_arc[-1] = attributes["directed"] in ("true", "1")
        elif tag == "hyperedge":
            raise self.error("hyperedges are not read. Make each one a node with edges.")

    def closed(self, tag: str, attributes: Attributes) -> None:
        if tag == "label" and self.owners and (text := "".join(self.text).strip()):
            self.owners[-1][1].setdefault("label", text)  # what yEd draws
        elif tag == "data" and self.owners:
            self.put(self.owners[-1], self.required(attributes, "key"), "".join(self.text))
            self.owners[-1][1].pop("", None)  # yEd's graphics
        elif tag == "default" and self.open[-1][0] == "key":
            key = self.open[-1][1]
            for owner in self.defaults.items():
                if key.get("for", "all") in (owner[0], "all"):
                    self.put(owner, key["id"], "".join(self.text))


class _Gexf(_Reader):
    format, direction = "GEXF", "defaultedgetype"

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "attribute":
            key, kind = self.required(attributes, "id"), self.open[-2][1].get("class", "node")
            self.keys[kind, key] = attributes.get("title", key), attributes.get("type", "")
        elif tag == "attvalue" and self.owners:
            key = attributes.get("for") or self.required(attributes, "id")
            self.put(self.owners[-1], key, self.required(attributes, "value"))
        elif tag in ("node", "edge"):
            own = {"label", "weight", "kind", "start", "end"}
            self.owners[-1][1].update((name, v) for name, v in attributes.items() if name in own)
            if tag == "edge" and "type" in attributes:
                self.is_arc[-1] = attributes["type"] == "directed"

    def closed(self, tag: str, attributes: Attributes) -> None:
        if tag == "default" and self.open[-1][0] == "attribute":
            kind = self.open[-2][1].get("class", "node")
            self.put(
                (kind, self.defaults.get(kind, {})), self.open[-1][1]["id"], "".join(self.text)
            )
