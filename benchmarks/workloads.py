"""The graphs and thresholds of the races."""

import shlex
from pathlib import Path
from typing import NamedTuple

from benchmarks.commands import GMINER, run_once

GENERATED = Path("results/benchmark")
CYCLES = "--minsup 0.1% --max-edges 5 --shape cyclic"


class Workload(NamedTuple):
    name: str
    graph: str  # the file and the graph options
    search: str
    patterns: int | None = None  # as a separate implementation counts them

    def command(self, options=""):
        return f"{GMINER} mine {self.graph} {self.search} --json {options}"


def barabasi(exponent, ending="lg"):
    path = (GENERATED / f"barabasi-{exponent}.{ending}").resolve()
    if not path.exists():
        run_once(f"{GMINER} generate barabasi --vertices {10**exponent} --out {quoted(path)}")
    return quoted(path)


def quoted(path):
    return shlex.quote(str(path))


def facebook(data):
    edges, labels = (
        data / "musae-facebook" / f"facebook_{name}.csv" for name in ("edges", "target")
    )
    return f"{quoted(edges)} --labels {quoted(labels)} --vertex-label page_type"


def dblp(data):
    return f"{quoted(data / 'dblp0305/dblp0305.txt')} --edge-label 3"


def nu_workloads(data):
    if data:
        yield Workload("Facebook pages", facebook(data), "--minsup 0.2% --max-vertices 4", 454)
        yield Workload("DBLP 2003–05", dblp(data), "--minsup 1% --max-vertices 5", 338)
    yield Workload("Barabási 10⁴", barabasi(4), CYCLES)
    yield Workload("Barabási 10⁵", barabasi(5), CYCLES)


def large_workloads(data):
    yield Workload("Barabási 10⁶, 5 edges", barabasi(6), CYCLES)
    if data:
        yield Workload("DBLP, 6 vertices", dblp(data), "--minsup 1% --max-vertices 6")


def wide_workloads(data):
    email = f"{quoted(data / 'email-eu-core/email-Eu-core.txt')} --directed"
    ego = quoted(data / "facebook-combined/facebook_combined.txt")
    molecules = quoted(data / "gspan-chemical/Compound_422")
    yield Workload("directed: email-Eu-core", email, "--minsup 5% --max-vertices 4")
    yield Workload("edge labels: Compound_422", molecules, "--minsup 1% --max-vertices 9")
    yield Workload(
        "307 labels: HPRD", quoted(data / "hprd/HPRD.graph"), "--minsup 0.2% --max-vertices 5"
    )
    proteins, terms = (
        quoted(data / "krogan" / name) for name in ("Krogan-2006.txt", "go_slim.tsv")
    )
    krogan = f"{proteins} --labels {terms} --label-separator ';'"
    yield Workload("several labels: Krogan", krogan, "--minsup 20 --max-vertices 4")
    yield Workload("dense: Facebook ego networks", ego, "--minsup 1% --max-vertices 5")
