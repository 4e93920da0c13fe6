"""`gminer motifs` beside gtrieScanner, on the same arcs and with as many rewirings.

Give the peer as: --peer 'gtrieScanner=PATH/gtrieScanner'. Its own null model keeps degrees only.
"""

import tempfile
from pathlib import Path

import igraph

import gminer
from benchmarks.commands import GMINER, check, line, race, table

SIZE = 4
# graph, how to read it, rewirings
RACES = [
    ("celegans/celegans.txt", {}, 100),
    ("ecoli-alon/coliInterFullVec.txt", {"source": 2, "target": 1}, 1000),
]


def against_gtrie_scanner(arguments):
    if not arguments.data:
        return
    peer = dict(peer.split("=", 1) for peer in arguments.peer).get("gtrieScanner")
    table("graph, rewirings", "classes", "gminer", "gtrieScanner")
    for name, options, rewirings in RACES:
        graph = gminer.read_graph(arguments.data / name, directed=True, **options)
        arcs = list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))
        commands = [
            f"{GMINER} motifs arcs.txt --directed --size {SIZE} --significance {rewirings} --json"
        ]
        if peer:
            flags = f"-s {SIZE} -m esu -g arcs.txt -f simple -d -r {rewirings} -re 20 -rt 1"
            commands.append(f"{peer} {flags} -o out.txt")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "arcs.txt").write_text("".join(f"{a + 1} {b + 1}\n" for a, b in arcs))
            ours, *theirs = race(commands, arguments.repeats, folder)
        expected = [n for n in igraph.Graph(arcs, directed=True).motifs_randesu(SIZE) if n > 0]
        found = [row["images"] for row in ours.rows if row["images"]]
        check(sorted(found) == sorted(expected), f"the census of {name} is not igraph's")
        cell = "".join(f"{one}: {one.seconds / ours.seconds:.1f}×" for one in theirs)
        line(f"{Path(name).parent}, {rewirings:,}", len(found), ours, cell)
