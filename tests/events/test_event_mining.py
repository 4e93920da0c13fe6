"""Whole sets of patterns in time, mined and counted, against brute force."""

import math
import random
from collections import Counter
from itertools import product

import naive_events as naive
import pyarrow as pa
import pytest

import gminer
from gminer.errors import IncompleteWarning


def by_form(rows, log):
    found = {naive.form_of_row(row, log.directed): row for row in rows}
    assert len(found) == len(rows) == len({row.id for row in rows})
    return found


def parents(form, directed):
    labels, edges = form
    for gone in range(len(edges)):
        rest = edges[:gone] + edges[gone + 1 :]
        ends = [{end for edge in rest for end in edge[:2]}] if rest else [{0}, {1}]
        yield from (naive.form({v: labels[v] for v in some}, rest, directed) for some in ends)


def echoed(seed):
    """Most events happen twice more, at other vertices that overlap, so deep patterns recur."""
    log, rng = naive.random_log(seed, n=4, m=11, span=12, within=5), random.Random(seed)
    events = [
        ((a + 3 * echo) % 9, (b + 3 * echo) % 9, kind, time + 12 * echo)
        for echo in range(3)
        for a, b, kind, time in log.events
        if rng.random() < 0.9
    ]
    return log._replace(labels=log.labels[:3] * 3, events=events)


@pytest.mark.parametrize("seed", range(8))
def test_all_frequent_patterns(seed):
    log = echoed(seed)
    most_events, least = 4, 1.5
    images = naive.images_by_form(log, most_events, 4)
    supports = {form: naive.nu_star(sets) for form, sets in images.items()}
    frequent = {form for form, support in supports.items() if support > least - 1e-6}
    options = {"max_edges": most_events, "max_vertices": 4, "minsup": least, **log.options()}
    result = gminer.mine(log.table(), count=True, tau=3 if seed % 3 else 1000, **options)
    rows = by_form(result, log)
    assert result.complete and rows.keys() == frequent
    assert sum(len(edges) == most_events for _, edges in frequent) >= 2
    for form, row in rows.items():
        assert row.support - 1e-6 <= supports[form] <= row.upper + 1e-6
        assert row.images == len(images[form])
    beaten = {parent for form in frequent for parent in parents(form, log.directed)}
    maximal = gminer.mine(log.table(), maximal=True, precision="decide", **options)
    assert by_form(maximal, log).keys() == frequent - beaten


def test_the_top_and_the_closed_patterns():
    log = naive.random_log(0, n=9, m=42, span=30, within=4)
    supports = {f: round(naive.nu_star(s), 6) for f, s in naive.images_by_form(log, 3, 4).items()}
    options = {"max_edges": 3, **log.options()}
    cut = sorted(support for form, support in supports.items() if form[1])[-5]
    best = {form for form, support in supports.items() if form[1] and support >= cut}
    assert by_form(gminer.mine(log.table(), top=5, **options), log).keys() == best
    equalled = {p for f in supports for p in parents(f, True) if supports.get(p) == supports[f]}
    closed = {form for form, support in supports.items() if support >= 2} - equalled
    assert by_form(gminer.mine(log.table(), closed=True, minsup=2, **options), log).keys() == closed


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("edges", "size"), [(1, 3), (2, 2), (3, 3), (3, 4), (4, 4)])
def test_the_motif_table(seed, edges, size):
    log = naive.random_log(seed, n=6, m=26, span=30, within=5)
    images = naive.images_by_form(log, edges, size)
    table = gminer.motifs(log.table(), edges=edges, size=size, jobs=1 + seed % 2, **log.options())
    assert {form: row.images for form, row in by_form(table, log).items()} == {
        form: len(sets) for form, sets in images.items() if len(form[1]) == edges
    }


@pytest.mark.parametrize("seed", [0, 3])
def test_motifs_beside_a_burst(seed):
    """Single events near a burst are counted together, whichever vertex they lead to."""
    log, rng = naive.random_log(seed, n=8, m=24, span=150, within=90), random.Random(seed)
    kind = log.events[0][2]
    log.events.extend((0, 1, kind, rng.randrange(150)) for _ in range(110))
    graph = gminer.read_graph(log.table(), **log.options())
    truth = Counter()
    for places in naive.sequences(log, 3):
        truth[tuple(log.events[at][:3] for at in places)] += 1
    by_class = Counter()
    for edges, count in truth.items():
        if len(ends := {end for edge in edges for end in edge[:2]}) <= 3:
            by_class[naive.form({v: log.labels[v] for v in ends}, edges, log.directed)] += count
    assert {f: row.images for f, row in by_form(gminer.motifs(graph), log).items()} == by_class


@pytest.mark.parametrize("directed", [False, True])
def test_the_commands_agree_where_vertices_have_several_labels(directed):
    log = naive.random_log(0)
    labels = pa.table({"id": [*range(7), 0, 1, 2, 3], "label": [*"xxxxxxyyyyy"]})
    graph = gminer.read_graph(log.table(), **log.options() | {"directed": directed}, labels=labels)
    motifs = {row.id: row for row in gminer.motifs(graph, edges=2, size=3)}
    mined = [row for row in gminer.mine(graph, minsup=1, max_edges=2) if row.n_edges == 2]
    assert {row.id for row in mined} == motifs.keys()
    for row, asked in zip(mined, gminer.iter_support(graph, mined), strict=True):
        assert len({(one.images, one.embeddings) for one in (row, asked, motifs[row.id])}) == 1


def test_motifs_with_supports():
    log = naive.random_log(0, n=8, m=30)
    images = naive.images_by_form(log, 3, 3)
    rows = by_form(gminer.motifs(log.table(), measure="nu", **log.options()), log)
    assert len(rows) > 10
    for form, row in rows.items():
        assert row.support == pytest.approx(naive.nu_star(images[form]), abs=1e-5)


def test_the_36_motifs_of_college_messages(shared):
    path = shared / "data/college-msg/distinct-times.txt.gz"
    table = gminer.motifs(path, edges=3, size=3, time=3, within="1h", directed=True)
    named = {row.name: row for row in table}
    assert named.keys() == {f"M{i},{j}" for i, j in product("123456", repeat=2)}
    assert sum(row.images for row in table) == 3_777_193
    assert (str(named["M2,4"].pattern), named["M2,4"].images) == ("a -> b -> c -> a", 1580)


def test_motifs_of_a_burst_are_exact_past_64_bits():
    n = 100_000
    table = pa.table({"from": ["a"] * n + ["b"], "to": ["b"] * n + ["c"], "t": range(n + 1)})
    rows = gminer.motifs(table, edges=5, time="t", within=n, directed=True)
    assert [row.images for row in rows] == [math.comb(n, 5), math.comb(n, 4)]


def test_a_burst_traps_no_run_and_its_end_is_announced(monkeypatch):
    """Every word in `a -> b` and `b -> a` is frequent, and there is no end of those."""
    monkeypatch.setattr("gminer.mining.limits.BUILT_IN_BUDGET", 30_000_000)
    rng, events = random.Random(0), []
    for a, b, c in "abc", "def":
        events += [(*rng.sample([a, b], 2), None, time) for time in range(200)]
        events += [(b, c, None, 200), (c, a, None, 201)]
    log = naive.Log([None], events, True, 300)
    with pytest.warns(IncompleteWarning, match="max_edges lifts"):
        result = gminer.mine(log.table(), minsup=2, max_vertices=3, **log.options())
    done = result.run["complete_to"]
    assert result.stopped == "budget" and f"up to {done} events" in result.warning
    assert "a -> b -> c -> a" in {str(row.pattern) for row in result}
    assert sum((row.n_vertices, row.n_edges) == (2, done) for row in result) == 2 ** (done - 1)
