"""Brute force for a graph with any mix of directions, labels, times and parts. No code is gminer's.

An edge is (source, target, label, time). A form is (labels, edges), in order if there are times.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations, product

from measures import naive_measures


@dataclass(eq=False)
class World:
    labels: dict  # of each vertex: a set, which holds None if the graph has no labels
    parts: dict
    edges: list
    directed: bool
    within: int | None

    def __post_init__(self):
        for name in "embeddings", "support", "forms":
            setattr(self, name, cache(getattr(self, name)))

    def form(self, labels, edges):
        return _form(tuple(labels.items()), tuple(edges), self.directed, bool(self.within))

    def form_of(self, row):
        return self.form(row.vertices, [(*edge, None)[:3] for edge in row.edges])

    def are_timely(self, places):
        times = [self.edges[at][3] for at in places]
        return not self.within or (
            times == sorted({*times}) and times[-1] - times[0] <= self.within
        )

    def forms(self, most_vertices, most_edges):
        found = {((label,), ()) for its in self.labels.values() for label in its}
        for size in range(1, most_edges + 1):
            for places in combinations(range(len(self.edges)), size):
                if len(_ends(self.edges[at] for at in places)) <= most_vertices:
                    found |= self._forms_of(sorted(places, key=lambda at: self.edges[at][3]))
        return found

    def induced_forms(self, size):
        found = set()
        for vertices in combinations(self.labels, size):
            places = self._among(vertices)
            if len(_ends(self.edges[at] for at in places)) == size:
                found |= self._forms_of(places)
        return found

    def _among(self, vertices):
        return [at for at, edge in enumerate(self.edges) if {*edge[:2]} <= {*vertices}]

    def _forms_of(self, places):
        edges = [self.edges[at][:3] for at in places]
        if not (is_connected(edges) and self.are_timely(places)):
            return set()
        ends = [*_ends(edges)]
        choices = product(*(self.labels[vertex] for vertex in ends))
        return {self.form(dict(zip(ends, chosen, strict=True)), edges) for chosen in choices}

    def embeddings(self, form, induced=False):
        """Each (vertices by role, places of edges). None in the form is a wildcard."""
        labels, links = form
        found = [({}, ())] if links else [({0: vertex}, ()) for vertex in self.labels]
        for a, b, label in links:
            found = [
                ({**known, a: u, b: v}, (*places, at))
                for known, places in found
                for at, (source, target, kind, _) in enumerate(self.edges)
                if label in (None, kind) and at not in places
                for u, v in [(source, target), (target, source)][: 2 - self.directed]
                if known.get(a, u) == u and known.get(b, v) == v and self.are_timely((*places, at))
            ]
        maps = [(tuple(map(known.get, range(len(labels)))), places) for known, places in found]
        return [
            (vertices, places)
            for vertices, places in maps
            if len({*vertices}) == len(labels)
            and all(x is None or x in self.labels[v] for x, v in zip(labels, vertices, strict=True))
            and not (induced and len(self._among(vertices)) > len(places))
        ]

    def images(self, form, induced=False):
        return {(frozenset(m), frozenset(at)) for m, at in self.embeddings(form, induced)}

    def support(self, form, measure="nu", overlap="vertex", induced=False):
        maps = [vertices for vertices, _ in self.embeddings(form, induced)]
        if measure == "graphs":
            return len({self.parts[vertices[0]] for vertices in maps})
        if measure in naive_measures.OF_MAPS:
            return naive_measures.OF_MAPS[measure](maps)
        found = [(vs, {self.edges[at] for at in es}) for vs, es in self.images(form, induced)]
        if overlap.startswith("label:"):
            used = [
                {v for v in vs if overlap[6:] in self.labels[v]}
                | {edge for edge in es if edge[2] == overlap[6:]}
                for vs, es in found
            ]
        else:
            used = naive_measures.resources(((), self.edges), found, overlap)
        used = [*{frozenset(its) or frozenset([at]) for at, its in enumerate(used)}]
        if all(one.isdisjoint(other) for one, other in combinations(used, 2)):
            return len(used)
        return naive_measures.OF_SETS[measure](used)

    def parents(self, form):
        """The connected patterns with one edge less."""
        labels, links = form
        if len(links) <= 1:
            return {((label,), ()) for label in labels if links}
        rests = [links[:at] + links[at + 1 :] for at in range(len(links))]
        return {
            self.form({v: labels[v] for v in _ends(rest)}, rest)
            for rest in rests
            if is_connected(rest)
        }

    def orbit(self, form, role):
        labels, links = form
        kind = self.directed, bool(self.within)
        orders = permutations(range(len(labels)))
        same = _renamed(labels, links, range(len(labels)), *kind)
        return {order[role] for order in orders if _renamed(labels, links, order, *kind) == same}


def is_connected(edges):
    reached = {edges[0][0]}
    for edge in edges * len(edges):
        reached |= {*edge[:2]} if reached & {*edge[:2]} else set()
    return reached == _ends(edges)


def _ends(edges):
    return {end for edge in edges for end in edge[:2]}


def _renamed(labels, edges, order, directed, timed):
    moved = [
        (*(tuple if directed else sorted)(map(order.index, (a, b))), label) for a, b, label in edges
    ]
    return tuple(labels[v] for v in order), tuple(moved if timed else sorted(moved, key=repr))


@cache
def _form(labels, edges, directed, timed):
    labels = dict(labels)
    return min(
        (_renamed(labels, edges, o, directed, timed) for o in permutations(labels)), key=repr
    )
