"""The 36 motifs of 3 events beside other counters, and what a burst costs."""

import gzip
import math
import re
import tempfile
from pathlib import Path

from benchmarks.commands import GMINER, check, line, peers_of, race, table
from benchmarks.workloads import quoted

HOUR, DAY = 3600, 86_400
BURST = 100_000
TIMED = "--directed --time 3 --within {within} --json"


def against_motif_counters(arguments):
    """The peers `snap` and `raphtory` take {events} and {within}, and print the 36 counts."""
    races = []
    if arguments.data:
        races.append((arguments.data / "college-msg/distinct-times.txt.gz", HOUR, 3_777_193))
    if arguments.mathoverflow:
        races.append((arguments.mathoverflow, DAY, 2_327_816))
        races.append((arguments.mathoverflow, 30 * DAY, 75_211_549))
    if not races:
        return
    peers = peers_of(arguments, "snap", "raphtory")
    table("events, window", "images", "gminer", *peers)
    with tempfile.TemporaryDirectory() as folder:
        for source, within, total in races:
            events = quoted(written(without_loops_and_ties(source), Path(folder, "events.txt")))
            ours = f"{GMINER} motifs {events} --edges 3 --size 3 {TIMED}"
            commands = [one.format(events=events, within=within) for one in (ours, *peers.values())]
            race(commands[:1], 1)  # which compiles the kernels
            own, *theirs = race(commands, arguments.repeats, folder)
            counts = {row["images"] for row in own.rows}
            check(sum(row["images"] for row in own.rows) == total, f"the sum for {source.name}")
            for peer, timing in zip(peers, theirs, strict=True):
                check(counts <= {*map(int, re.findall(r"\d+", timing.output))}, f"{peer}'s counts")
            cells = [f"{timing}: {timing.seconds / own.seconds:.1f}×" for timing in theirs]
            line(f"{source.name}, {within:,} s", f"{total:,}", own, *cells)


def burst(arguments):
    """Two busy vertices of the messages get 100,000 events more, all within an hour."""
    if not arguments.data:
        return
    plain = without_loops_and_ties(arguments.data / "college-msg/distinct-times.txt.gz")
    start = next(time for source, _, time in plain[len(plain) // 2 :] if source == 9)
    more = [(9, 323, f"{start + at * HOUR / BURST:.3f}") for at in range(BURST)]
    more.append((9, 12, start + HOUR))
    questions = {
        "motifs {events} --edges 3 --size 3": math.comb(BURST, 3),
        "support 'a -> b, a -> b, a -> b' --graph {events} --count": math.comb(BURST, 3),
        "support 'a -> b, a -> b, a -> c' --graph {events} --count": math.comb(BURST, 2),
        "mine {events} --minsup 50 --max-edges 3": math.comb(BURST, 3),
    }
    table("command", "as it is", "with the burst")
    with tempfile.TemporaryDirectory() as folder:
        files = written(plain, Path(folder, "a.txt")), written(plain + more, Path(folder, "b.txt"))
        for question, least in questions.items():
            command = f"{GMINER} {question} {TIMED}"
            commands = [command.format(events=quoted(file), within=HOUR) for file in files]
            race(commands[:1], 1)
            before, after = race(commands, arguments.repeats)
            most = max(row["images"] or 0 for row in after.rows)
            check(most >= least, f"{question} misses the burst")
            line(f"`{question.format(events='EVENTS')}`", before, after)


def without_loops_and_ties(path):
    """The first event of each second, as the peers put events of one time in some order."""
    first = {}
    with gzip.open(path, "rt") as file:
        for source, target, time in (map(int, text.split()) for text in file):
            if source != target:
                first.setdefault(time, (source, target, time))
    return list(first.values())


def written(events, path):
    path.write_text("".join(f"{source} {target} {time}\n" for source, target, time in events))
    return path
