"""The counter beside other counters, on the same graphs and patterns.

A peer's command may have {name}, the graph's, and {edges}, a file that starts with the numbers of
vertices and edges. `SCOPE` and `ESCAPE` count all the patterns of 5 vertices, `SCOPE-cycles` the
6-cycles and `GraphSet` the 6-cliques. `DAF` gets {graph} and {query}, in its own format.
"""

import csv
import random
import re
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import gminer
from benchmarks.commands import GMINER, beside, check, line, peers_of, race, table
from benchmarks.workloads import quoted

GRAPHS = {
    "facebook-combined": "facebook-combined/facebook_combined.txt",
    "musae-facebook": "musae-facebook/facebook_edges.csv",
    "dblp0305": "dblp0305/dblp0305.txt",
}
CYCLE = " -- ".join("abcdefa")
CLIQUE = ", ".join(map(" -- ".join, combinations("abcdef", 2)))
COUNT = "--count --precision decide --json"
LABELS = 20  # HPRD's are folded into so many: with its own 307, few queries have many embeddings
# vertices, seed, and embeddings as DAF counts them
QUERIES = [
    (16, 0, 33_621_933_314),
    (16, 3, 25_281_831_515),
    (24, 1, 1_499_674_953),
    (24, 3, 9_194_486_115),
    (24, 5, 49_331_068_357),
    (32, 1, 975_546_376),
]


def against_peers(arguments):
    if arguments.data:
        with tempfile.TemporaryDirectory() as folder:
            _small_patterns(arguments, Path(folder))
            _large_queries(arguments, Path(folder))


def _small_patterns(arguments, folder):
    with (arguments.data.parent / "expected/five-vertex-counts.tsv").open() as file:
        five = list(csv.DictReader(file, delimiter="\t"))
    races = [
        (name, "5 vertices", {row["pattern"]: int(row[name]) for row in five}, ("SCOPE", "ESCAPE"))
        for name in GRAPHS
    ]
    races.append(("dblp0305", "6-cycles", {CYCLE: 16_042_530_241}, ("SCOPE-cycles",)))
    races.append(("musae-facebook", "6-cliques", {CLIQUE: 75_552_061}, ("GraphSet",)))
    table("graph", "patterns", "gminer", "peers")
    for name, title, counts, names in races:
        path, edges = arguments.data / GRAPHS[name], folder / "graph.edges"
        graph = gminer.read_graph(path, edge_label="none")
        pairs = "".join(f"{a} {b}\n" for a, b in _edges(graph))
        edges.write_text(f"{graph.n_vertices} {graph.n_edges}\n{pairs}")
        (folder / "patterns.txt").write_text("".join(f"{pattern}\n" for pattern in counts))
        peers = peers_of(arguments, *names)
        commands = [
            f"{GMINER} support patterns.txt --graph {quoted(path)} --edge-label none {COUNT}"
        ]
        commands += [peer.format(name=name, edges=quoted(edges)) for peer in peers.values()]
        ours, *theirs = race(commands, arguments.repeats, folder)
        check([row["images"] for row in ours.rows] == [*counts.values()], f"{title} in {name}")
        if "GraphSet" in peers:
            check(str(counts[CLIQUE]) in theirs[0].output, f"GraphSet on {name}")
        line(name, title, ours, beside(ours, peers, theirs))


def _large_queries(arguments, folder):
    path, peers = arguments.data / "hprd/HPRD.graph", peers_of(arguments, "DAF")
    graph = gminer.read_graph(path)
    labels = [int(graph.vertex_labels[code]) % LABELS for code in graph.vertex_codes]
    _write_for_daf(labels, _edges(graph), folder / "data.graph")
    table(f"query of HPRD, {LABELS} labels", "embeddings", "gminer", "peers")
    for size, seed, embeddings in QUERIES:
        vertices, edges = sparse_query(_edges(graph), size, seed)
        _write_for_daf([labels[v] for v in vertices], edges, folder / "query.graph")
        commands = [f"{GMINER} support query.graph --graph data.graph {COUNT}"]
        commands += [
            peer.format(graph="data.graph", query="query.graph") for peer in peers.values()
        ]
        ours, *theirs = race(commands, arguments.repeats, folder)
        title = f"{size} vertices, {len(edges)} edges"
        check(ours.rows[0]["embeddings"] == embeddings, title)
        for timing in theirs:
            check(re.search(rf"\b{embeddings}\b", timing.output), f"DAF on {title}")
        line(title, f"{embeddings:.1e}", ours, beside(ours, peers, theirs))


def sparse_query(edges, size, seed):
    """The vertices and edges that a random walk passes, as in the literature on matching."""
    rng, neighbours = random.Random(seed), defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    here = rng.choice([vertex for vertex, near in neighbours.items() if len(near) >= size])
    place, chosen = {here: 0}, set()
    while len(place) < size:
        before, here = here, rng.choice(neighbours[here])
        chosen.add(tuple(sorted((place[before], place.setdefault(here, len(place))))))
    return list(place), sorted(chosen)


def _edges(graph):
    return list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))


def _write_for_daf(labels, edges, path):
    lines = [f"t {len(labels)} {len(edges)}"]
    lines += [f"v {vertex} {label}" for vertex, label in enumerate(labels)]
    path.write_text("\n".join(lines + [f"e {a} {b}" for a, b in edges]) + "\n")
