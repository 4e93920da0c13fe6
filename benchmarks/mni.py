"""MNI beside other miners, on the same files, thresholds and limits.

Give a peer as: --peer 'T-FSM=run -file {graph} -freq {minsup} -maxNodes {max_vertices} -thread 2'
"""

import re
import statistics
import tempfile

from benchmarks.commands import GMINER, check, line, race, table
from benchmarks.workloads import quoted

# graph, threshold, most vertices, patterns
RACES = [
    ("citeseer", 100, 8, 1072),
    ("hprd", 100, 7, 2762),
    ("fbpage", 3000, 6, 294),
    ("pdb1", 200, None, 1022),
]
NO_LIMIT = 30  # for a peer that needs a number; the largest pattern is far smaller


def against_peers(arguments):
    """A peer with no {max_vertices} in its command runs only where there is no limit."""
    if not arguments.data:
        return
    peers = dict(
        peer.split("=", 1) for peer in arguments.peer if "{graph}" in peer and "{minsup}" in peer
    )
    table("graph, threshold, limit", "patterns", "decide", "exact", *peers)
    gains = {name: [] for name in peers}
    for name, minsup, size, patterns in RACES:
        graph = quoted(arguments.data / "peer-lg" / f"{name}.lg")
        ours = f"{GMINER} mine {graph} --measure mni --minsup {minsup} --min-vertices 2 --json"
        commands = [
            f"{ours} --max-vertices {size or 'all'} --precision {p}" for p in ("decide", "exact")
        ]
        running = [peer for peer in peers if "{max_vertices}" in peers[peer] or not size]
        for peer in running:
            commands.append(
                peers[peer].format(graph=graph, minsup=minsup, max_vertices=size or NO_LIMIT)
            )
        with tempfile.TemporaryDirectory() as folder:  # peers leave files where they run
            decide, exact, *theirs = race(commands, arguments.repeats, folder)
        check(len(decide.rows) == len(exact.rows) == patterns, f"{name} has other patterns")
        cells = dict.fromkeys(peers, "")
        for peer, timing in zip(running, theirs, strict=True):
            check(
                re.search(rf"(?i)(frequent|pattern|graph).*\b{patterns}\b", timing.output),
                f"{peer} on {name}",
            )
            gains[peer].append(timing.seconds / decide.seconds)
            cells[peer] = (
                f"{timing}: {gains[peer][-1]:.1f}× ({timing.seconds / exact.seconds:.1f}×)"
            )
        line(f"{name}, {minsup}, {size or 'none'}", f"{patterns:,}", decide, exact, *cells.values())
    if peers:
        line(
            "geometric mean",
            "",
            "",
            "",
            *(f"{statistics.geometric_mean(x):.1f}×" for x in gains.values()),
        )
