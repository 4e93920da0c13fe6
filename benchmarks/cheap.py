"""Races in which candidates are many and cheap: molecules, many labels, and the top K.

A peer is given by its program alone: --peer Gaston=PATH, --peer gBolt=PATH, --peer Minting=PATH.
--peer earlier=PATH is another version of gminer.
"""

import gzip
import re
import tempfile
from pathlib import Path

from benchmarks.commands import GMINER, beside, check, line, peers_of, race, table
from benchmarks.workloads import Workload, nu_workloads, quoted

# file, graphs, threshold, patterns, peers
MOLECULES = [
    ("nci1/nci1.lg.gz", 4110, 206, 17_552, "Gaston"),
    ("nci1/nci1.lg.gz", 4110, 124, 77_022, "Gaston"),
    ("gspan-chemical/Chemical_340", 340, 7, 136_949, "Gaston", "gBolt"),
]


def molecules(arguments):
    if not arguments.data:
        return
    table("molecules, threshold", "patterns", "gminer", "peers")
    for name, graphs, minsup, patterns, *names in MOLECULES:
        peers = peers_of(arguments, *names)
        with tempfile.TemporaryDirectory() as folder:
            data = (arguments.data / name).read_bytes()
            Path(folder, "in.lg").write_bytes(gzip.decompress(data) if ".gz" in name else data)
            flags = {
                "Gaston": f"{minsup} in.lg out.txt",
                "gBolt": f"-i in.lg -s {(minsup + 0.01) / graphs} -o out -d",
            }
            search = f"--measure graphs --minsup {minsup} --min-vertices 2 --max-vertices all"
            commands = [f"{program} {flags[peer]}" for peer, program in peers.items()]
            ours, *theirs = race(
                [f"{GMINER} mine in.lg {search} --json", *commands], arguments.repeats, folder
            )
            check(ours.output.count("\n") == patterns, f"{name} has other patterns")
            for peer in peers:
                found = sum(
                    path.read_text().count("t #") for path in Path(folder).glob("out.t[0-9]*")
                )
                if peer == "Gaston":
                    found = len(re.findall(r"(?m)^t ", Path(folder, "out.txt").read_text()))
                check(found == patterns, f"{peer} finds {found} in {name}")
        title = f"{Path(name).name.partition('.')[0]}, {minsup}"
        line(title, f"{patterns:,}", ours, beside(ours, peers, theirs))


def top(arguments):
    """Minting leaves out the patterns that tie with its last, and we give them all."""
    if not arguments.data:
        return
    graph, peers = arguments.data / "peer-lg/citeseer.lg", peers_of(arguments, "Minting")
    cells = [line.split() for line in graph.read_text().splitlines()]
    labels = [its[2] for its in cells if its[0] == "v"]
    edges = [" ".join(its[1:]) for its in cells if its[0] == "e"]
    table("citeseer by MNI", "rows", "gminer", "peers")
    for wanted, least in (20, 255), (100, 251):
        with tempfile.TemporaryDirectory() as folder:
            text = "\n".join(map(str, ["#0", len(labels), *labels, len(edges), *edges, ""]))
            Path(folder, "in.gfu").write_text(text)
            search = f"--measure mni --top {wanted} --max-vertices all --json"
            commands = [f"{program} -d in.gfu -k {wanted}" for program in peers.values()]
            ours, *theirs = race(
                [f"{GMINER} mine {quoted(graph)} {search}", *commands], arguments.repeats, folder
            )
        check(ours.rows[wanted - 1]["support"] == least, f"the top {wanted} end elsewhere")
        check(all(f"Minimum MNI {least}" in its.output for its in theirs), "Minting differs")
        line(f"top {wanted}", len(ours.rows), ours, beside(ours, peers, theirs))


def many_labels(data, folder):
    triples = (row.split("\t") for row in (data / "umls/umls.tsv").read_text().splitlines())
    arcs = Path(folder, "umls.tsv")  # as an edge list, which every version reads
    arcs.write_text("".join(f"{head}\t{tail}\t{relation}\n" for head, relation, tail in triples))
    hprd, umls = quoted(data / "hprd/HPRD.graph"), f"{quoted(arcs)} --directed --edge-label 3"
    yield Workload("HPRD, 307 labels", hprd, "--minsup 0.2% --max-vertices 5", 19_283)
    yield Workload("UMLS, 46 relations", f"{umls} --no-header", "--minsup 6 --max-edges 3", 6615)


def against_an_earlier_version(arguments):
    """Both versions must find the same patterns, with bounds that agree."""
    peers = peers_of(arguments, "earlier")
    table("workload", "precision", "gminer", "widest gap", *peers)
    with tempfile.TemporaryDirectory() as folder:
        cheap = list(many_labels(arguments.data, folder)) if arguments.data else []
        races = [(one, "decide") for one in cheap]
        races += [(one, "auto") for one in (*cheap, *nu_workloads(arguments.data))]
        for workload, precision in races:
            command = workload.command(f"--precision {precision}")
            others = [command.replace(GMINER, program, 1) for program in peers.values()]
            ours, *theirs = race([command, *others], arguments.repeats)
            rows = {row["id"]: row for row in ours.rows}
            check(workload.patterns in (None, len(rows)), f"{workload.name} has {len(rows)} rows")
            for timing in theirs:
                check(_agree(rows, timing.rows), f"the versions differ on {workload.name}")
            cells = [
                f"{timing}, {_widest(timing.rows)}: {timing.seconds / ours.seconds:.1f}×"
                for timing in theirs
            ]
            line(workload.name, precision, ours, _widest(rows.values()), *cells)


def _agree(rows, others):
    return len(rows) == len(others) and all(
        (row := rows.get(other["id"]))
        and max(row["support"], other["support"]) <= min(row["upper"], other["upper"]) * (1 + 1e-9)
        for other in others
    )


def _widest(rows):
    return f"{max(row['upper'] / row['support'] - 1 for row in rows):.2%}"
