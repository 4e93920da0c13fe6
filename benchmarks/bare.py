"""The bare command on every real graph, which must end within about half a minute."""

import json
from pathlib import Path

from benchmarks.commands import GMINER, check, line, run_once, table
from benchmarks.workloads import dblp, facebook, quoted

GRAPHS = [
    "formats/CA-GrQc.txt",
    "email-eu-core/email-Eu-core.txt",
    "facebook-combined/facebook_combined.txt",
    "college-msg/CollegeMsg.txt.gz",
    "bitcoin-otc/signs.csv --edge-label 3",
    "umls/umls.tsv --format triples",
    "hprd/HPRD.graph",
    "krogan/Krogan-2006.txt",
    "peer-lg/pdb1.lg",
    "peer-lg/citeseer.lg",
    "nci1/nci1.lg.gz",
    "gspan-chemical/Compound_422",
    "MUTAG",
    "formats/out.dimacs10-netscience",
    "celegans/celegans.txt --directed",
]


def bare_command(arguments):
    if not (data := arguments.data):
        return
    graphs = {"Facebook pages": facebook(data), "DBLP": dblp(data)}
    for text in GRAPHS:
        name, _, options = text.partition(" ")
        graphs[Path(name).name] = f"{quoted(data / name)} {options}"
    table("graph", "patterns", "largest", "`--minsup 0.2%`")
    for name, graph in graphs.items():
        timing = run_once(f"{GMINER} mine {graph} --minsup 0.2% --json")
        rows = timing.output.splitlines()
        check(rows, f"{name} has no patterns")
        line(name, f"{len(rows):,}", json.loads(rows[-1])["n_vertices"], timing)
