"""Times whole commands beside their baselines, checks the answers, and prints Markdown tables."""

import argparse
from pathlib import Path

from benchmarks import (
    bare,
    cheap,
    classes,
    counting,
    events,
    features,
    mni,
    motifs,
    nu,
    start,
    vectors,
)

SUITES = {
    "start": start.start_up,
    "bare": bare.bare_command,
    "mni": mni.against_peers,
    "molecules": cheap.molecules,
    "top": cheap.top,
    "earlier": cheap.against_an_earlier_version,
    "nu": nu.against_the_baseline,
    "wide": nu.wide,
    "large": nu.large,
    "counting": counting.against_peers,
    "motifs": motifs.against_gtrie_scanner,
    "events": events.against_motif_counters,
    "burst": events.burst,
    "orbits": vectors.orbits,
    "matrices": vectors.molecules,
    "classes": classes.simulation,
    "features": features.every_feature,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}")
    parser.add_argument("--data", type=lambda path: Path(path).resolve(), help="the real graphs")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="another miner's command line, with {graph}, {minsup} and {max_vertices}",
    )
    parser.add_argument("--mathoverflow", type=Path, help="SNAP's sx-mathoverflow.txt.gz")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each short command")
    parser.add_argument("--sample", type=int, default=20, help="patterns of each baseline sample")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite is called {min(unknown)}")
    if not arguments.data:
        print("With no --data, the races on real graphs are left out.")
    start.warm_the_cache()
    for suite in arguments.suites or SUITES:
        SUITES[suite](arguments)


if __name__ == "__main__":
    main()
