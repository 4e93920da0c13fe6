"""GraphML, read with expat so that values stay as they are written and entities are refused."""

import re
from xml.parsers import expat

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.records import Records, named_by, require_distinct
from gminer.graph.listing import Listing, with_directions
from gminer.tables.lines import Source

MAX_DEPTH = 200


def read_graphml(source: Source, options: GraphOptions) -> Listing:
    reader = _Reader(source)
    reader.parse()
    records = reader.records
    listing = with_directions(records.listing(reader.any_directed), np.array(reader.is_arc, bool))
    assert listing.vertices is not None
    require_distinct(listing.vertices, "Give each node its own id, and save one graph in a file.")
    # igraph and yEd number their nodes n0, n1, ... and keep the user's ids in an attribute.
    serial = all(re.fullmatch(r"n\d+", vertex[0]) for vertex in records.vertices)
    names = tuple(name for name in ("name", "label") if name != options.vertex_label)
    return named_by(listing, names, as_ids=serial)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.records = Records(source.origin)
        self.is_arc: list[bool] = []
        self.any_directed = False
        self.key_names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.open: list[tuple[str, dict[str, str]]] = []  # elements, with their XML attributes
        self.owners: list[dict[str, str]] = []  # the data of each open graph, node and edge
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

    def parse(self) -> None:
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
            raise self._error(
                f"the XML is broken ({cause}). Mend it, or give --encoding."
            ) from None
        except (ValueError, LookupError):
            raise self._error("the declared encoding can't be read. Give --encoding.") from None

    @property
    def _line(self) -> int:
        return self.parser.CurrentLineNumber + self.skipped_lines

    def _error(self, problem: str) -> InputError:
        return self.source.error(self._line, problem)

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._error(f"the entity {name!r} is not expanded. Write its text in its place.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self.open and tag != "graphml":
            raise self._error(f"this is <{tag}>, not GraphML. Export the graph as GraphML.")
        if len(self.open) >= MAX_DEPTH:
            raise self._error(f"elements are nested over the limit of {MAX_DEPTH} deep.")
        if self.open and self.open[-1][0] in ("data", "default", ""):
            tag = ""  # another program's markup, whose text belongs to the data around it
        self.open.append((tag, attributes))
        if tag in ("data", "default"):
            self.text.clear()
        elif tag == "key":
            key = self._required(attributes, "id")
            self.key_names[key] = attributes.get("attr.name", key)
        elif tag == "graph":
            self.arcs_by_default.append(attributes.get("edgedefault") == "directed")
            self.any_directed |= self.arcs_by_default[-1]
            self.owners.append({})
        elif tag in ("node", "edge"):
            self._add(tag, attributes)
        elif tag == "hyperedge":
            raise self._error("hyperedges are not read. Make each one a node with edges.")

    def _add(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.arcs_by_default:
            raise self._error(f"the {tag} is outside any <graph>. Move it inside.")
        data = dict(self.defaults[tag])
        self.owners.append(data)
        if tag == "node":
            self.records.vertices.append((self._required(attributes, "id"), data, self._line))
            return
        source, target = (self._required(attributes, end) for end in ("source", "target"))
        if "label" in attributes:  # as TinkerPop and Neo4j write it
            data["label"] = attributes["label"]
        self.records.edges.append((source, target, data, self._line))
        stated = attributes.get("directed")
        self.is_arc.append(self.arcs_by_default[-1] if stated is None else stated in ("true", "1"))

    def _end(self, _: str) -> None:
        tag, attributes = self.open.pop()
        if tag == "data" and self.owners:
            key = self._required(attributes, "key")
            self.owners[-1][self.key_names.get(key, key)] = "".join(self.text).strip()
        elif tag == "default" and self.open[-1][0] == "key":
            key_element = self.open[-1][1]
            for kind, defaults in self.defaults.items():
                if key_element.get("for", "all") in (kind, "all"):
                    defaults[self.key_names[key_element["id"]]] = "".join(self.text).strip()
        elif tag in ("graph", "node", "edge"):
            self.owners.pop()
            if tag == "graph":
                self.arcs_by_default.pop()

    def _required(self, attributes: dict[str, str], name: str) -> str:
        if name not in attributes:
            raise self._error(f"the element has no {name!r}. Add it.")
        return attributes[name]
