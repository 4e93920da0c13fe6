"""Patterns in time by brute force, straight from the definition. It shares no code with gminer.

An event is (source, target, label, time). A form is (vertex labels, ordered edges).
"""

import random
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.optimize import linprog


class Log(NamedTuple):
    labels: list
    events: list
    directed: bool
    within: int

    def table(self):
        names = "source", "target", "kind", "time"
        return pa.table(dict(zip(names, map(list, zip(*self.events, strict=True)), strict=True)))

    def options(self):
        """The keywords with which gminer reads `table`."""
        options = {"time": "time", "within": self.within, "directed": self.directed}
        if self.events[0][2]:
            options["edge_label"] = "kind"
        if self.labels[0]:
            options["labels"] = dict(enumerate(self.labels))
        return options


def random_log(seed, n=7, m=26, span=24, within=6, hub=False):
    """Few times, so that ties and events at the window's very edge are common.

    The seed's lowest bits choose direction, vertex labels and edge labels.
    """
    rng = random.Random(seed)
    labels = [rng.choice("xy") if seed & 2 else None for _ in range(n)]
    events = []
    for _ in range(m):
        ends = rng.sample(range(n), 2)
        if hub and 0 not in ends and rng.random() < 0.7:
            ends[rng.randrange(2)] = 0
        if events and rng.random() < 0.25:
            ends = rng.sample(rng.choice(events)[:2], 2)
        events.append((*ends, rng.choice("pq") if seed & 4 else None, rng.randrange(span)))
    return Log(labels, events, not seed & 1, within)


def sequences(log, length):
    """Every tuple of events at rising times within the window, as places in the log."""
    times = [event[3] for event in log.events]
    found = [(at,) for at in range(len(times))]
    for _ in range(length - 1):
        found = [
            (*some, at)
            for some in found
            for at, time in enumerate(times)
            if times[some[-1]] < time <= times[some[0]] + log.within
        ]
    return found


def form(labels, edges, directed):
    """The least renaming. `labels` maps vertices to labels, and `edges` are in order."""
    return min(
        (
            tuple(labels[v] or "" for v in order),
            tuple(
                (*(tuple if directed else sorted)(map(order.index, (a, b))), label or "")
                for a, b, label in edges
            ),
        )
        for order in permutations(labels)
    )


def form_of_row(row, directed):
    edges = [(*edge[:2], edge[2] if edge[2:] else None) for edge in row.edges]
    return form(row.vertices, edges, directed)


def images_by_form(log, most_events, most_vertices):
    """Every connected set of events, and every vertex, as its set of vertices under its form."""
    found = {}
    for vertex in {end for event in log.events for end in event[:2]}:
        found.setdefault(((log.labels[vertex] or "",), ()), []).append({vertex})
    for length in range(1, most_events + 1):
        for places in sequences(log, length):
            edges = [log.events[at][:3] for at in places]
            vertices, reached = {end for edge in edges for end in edge[:2]}, {edges[0][0]}
            for edge in edges * length:
                reached |= {*edge[:2]} if reached & {*edge[:2]} else set()
            if reached == vertices and len(vertices) <= most_vertices:
                labels = {vertex: log.labels[vertex] for vertex in vertices}
                found.setdefault(form(labels, edges, log.directed), []).append(vertices)
    return found


def embeddings(log, labels, edges):
    """Every (vertices by role, events) that fits a pattern, whose labels may be wildcards."""
    found = []
    for places in sequences(log, len(edges)):
        maps = [{}]
        for at, (a, b, label) in zip(places, edges, strict=True):
            source, target, kind, _ = log.events[at]
            ways = [(source, target), (target, source)][: 2 - log.directed]
            maps = [
                {**known, a: u, b: v}
                for known in maps
                for u, v in ways
                if label in (None, kind) and known.get(a, u) == u and known.get(b, v) == v
            ]
        for known in maps:
            vertices = tuple(known[role] for role in range(len(labels)))
            fits = all(
                own in (None, log.labels[v]) for own, v in zip(labels, vertices, strict=True)
            )
            if fits and len({*vertices}) == len(vertices):
                found.append((vertices, places))
    return found


def nu_star(vertex_sets):
    sets = list({frozenset(vertices) for vertices in vertex_sets})
    if len(sets) < 2:
        return len(sets)
    uses = [[vertex in one for one in sets] for vertex in frozenset().union(*sets)]
    return -linprog(-np.ones(len(sets)), A_ub=np.array(uses, float), b_ub=np.ones(len(uses))).fun


def random_pattern(rng, log, k, m):
    """A connected pattern of m events in any order, with some wildcards."""
    pairs = [(rng.randrange(vertex), vertex) for vertex in range(1, k)]
    pairs += [rng.sample(range(k), 2) for _ in range(m - len(pairs))]
    rng.shuffle(pairs)
    kinds = [None, None, *{event[2]: None for event in log.events}]
    labels = [rng.choice([None, None, *dict.fromkeys(log.labels)]) for _ in range(k)]
    return labels, [(*rng.sample(pair, 2), rng.choice(kinds)) for pair in pairs]


def as_json(labels, edges):
    return {
        "vertices": {"abcdefgh"[role]: label for role, label in enumerate(labels)},
        "edges": [["abcdefgh"[a], "abcdefgh"[b], label] for a, b, label in edges],
    }
