"""`gminer features` beside ORCA and SCOPE for vertices, and beside `mine` for molecules.

Give the peers as: --peer ORCA=PATH/orca --peer SCOPE=PATH, the folder of its programs.
"""

import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

import gminer
from benchmarks.commands import GMINER, check, line, race, run_once, table

GRAPHLETS = Path(__file__).resolve().parents[1] / "examples/graphlets.txt"
# graph, and the largest graphlets' vertices
RACES = [
    ("krogan/Krogan-2006.txt", 4),
    ("musae-facebook/facebook_edges.csv", 4),
    ("krogan/Krogan-2006.txt", 5),
    ("facebook-combined/facebook_combined.txt", 5),
]
GRAPHLETS_UP_TO = {4: 9, 5: 30}


def orbits(arguments):
    """ORCA checks every count, outside the race where SCOPE is the rival."""
    if not arguments.data:
        return
    peers = dict(peer.split("=", 1) for peer in arguments.peer)
    table("graph", "orbits", "gminer", "peer")
    for name, size in RACES:
        graph = gminer.read_graph(arguments.data / name)
        edges = np.column_stack([graph.sources, graph.targets])
        graphlets = [text for text in GRAPHLETS.read_text().splitlines() if text.startswith("a")]
        ours = f"{GMINER} features graphlets.txt --graph g.txt --induced --out ours.npz"
        orca = [f"{peers['ORCA']} node {size} g.edges orca.txt"] if "ORCA" in peers else []
        rival, commands = "ORCA", orca
        if size == 5 and "SCOPE" in peers:
            steps = "preprocess.out g.edges g.scope g.tri", "5voc.out -d g.scope -t g.tri"
            rival, commands = "SCOPE", [f"{peers['SCOPE']}/{step}" for step in steps]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "graphlets.txt").write_text("\n".join(graphlets[: GRAPHLETS_UP_TO[size]]))
            np.savetxt(Path(folder, "g.txt"), edges, "%d")
            head = f"{graph.n_vertices} {graph.n_edges}"
            np.savetxt(Path(folder, "g.edges"), edges, "%d", header=head, comments="")
            mine, *theirs = race([ours, *commands], arguments.repeats, folder)
            found = sparse.load_npz(Path(folder, "ours.npz")).toarray()
            if orca:
                if rival != "ORCA":
                    run_once(orca[0], folder)
                expected = np.loadtxt(Path(folder, "orca.txt"), np.int64)
                with np.load(Path(folder, "ours.npz")) as arrays:
                    expected = expected[arrays["id"].astype(int)]
                check((found == expected).all(), f"the orbits of {name} are not ORCA's")
        seconds = sum(one.seconds for one in theirs)
        cell = f"{rival} {seconds:.2f} s: {seconds / mine.seconds:.1f}×" if theirs else ""
        line(Path(name).parent, found.shape[1], mine, cell)


def molecules(arguments):
    if not arguments.data:
        return
    search = "--measure graphs --minsup 206 --min-vertices 2 --max-vertices all"
    mining = f"{GMINER} mine {arguments.data / 'nci1/nci1.lg.gz'} {search} --json"
    endings = "npz", "csv", "parquet"
    table("NCI1", "mine", *(f"features to .{ending}" for ending in endings))
    with tempfile.TemporaryDirectory() as folder:
        run_once(f"{mining} --out found", folder)
        commands = [f"{GMINER} features found --out table.{ending}" for ending in endings]
        timings = race([mining, *commands], arguments.repeats, folder)
        counts = sparse.load_npz(Path(folder, "table.npz"))
    rows = timings[0].rows
    supports = counts.sign().sum(axis=0).tolist()
    check(supports == [row["support"] for row in rows], "the columns are not the supports")
    line(f"{len(rows):,} patterns", *timings)
