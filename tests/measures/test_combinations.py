"""Seeded draws of direction, measure, overlap, selection, resume and cluster, by brute force."""

import os
import random
from contextlib import closing
from itertools import islice

import brute
import pytest
from inputs import as_graph
from test_mining_by_measure import KINDS, OVERLAPS, subgraphs, supports

import gminer
from benchmarks.local_cluster import LocalCluster

DRAWS = int(os.environ.get("GMINER_DRAWS", "40"))
MEASURES = ["nu", "nu", "nu", "mni", "mis", "msc", "mcp", "harmful"]
LABELS = {"labelled": "label:x", "everything": "label:x,p", "parallel": "label:q"}


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker()
        yield cluster.address


def draw(rng):
    kind = rng.choice(list(LABELS))
    overlap = rng.choice(OVERLAPS) if rng.random() < 0.4 else "vertex"
    options = {
        "measure": rng.choice(MEASURES),
        "overlap": LABELS[kind] if overlap == "label" else overlap,
        "induced": rng.random() < 0.25,
        "precision": rng.choice(["decide", "auto", "exact"]),
        "tau": rng.choice([2, 100_000]),
        "shape": rng.choice(["any", "any", "tree", "cyclic"]),
        "min_vertices": rng.choice([1, 2]),
        "max_vertices": KINDS[kind][1],
        "jobs": rng.choice([1, 3]),
    }
    threshold = {"minsup": rng.choice([1, 1.5, 2, 3])}
    choices = [{**threshold, name: True} for name in ("maximal", "closed")]
    return kind, options | rng.choice([threshold, {"top": rng.choice([2, 6])}, *choices])


def is_refused(options):
    takes_no_overlap = options["measure"] in ("mni", "harmful") and options["overlap"] != "vertex"
    may_grow = options["induced"] or not options["overlap"].startswith(("vertex", "distance"))
    return takes_no_overlap or (may_grow and ("maximal" in options or "closed" in options))


def expected_supports(kind, options):
    directed = subgraphs(kind)[0][2]
    values = {
        key: value
        for key, value in supports(
            kind, options["measure"], options["overlap"], options["induced"]
        ).items()
        if value >= options.get("minsup", 1) - 1e-7
        and len(key[0]) >= options["min_vertices"]
        and options["shape"] in ("any", "tree" if len(key[1]) < len(key[0]) else "cyclic")
    }
    if "top" in options:
        cut = min(sorted(values.values(), reverse=True)[: options["top"]], default=0)
        return {key: value for key, value in values.items() if value > cut - 1e-7}
    beaten = set()
    for large in values if "maximal" in options or "closed" in options else ():
        inside = brute.subgraphs_by_form(brute.pattern_of_form(large, directed), len(large[0]))
        for small in inside.keys() & values.keys() - {large}:
            if "maximal" in options or values[large] > values[small] - 1e-7:
                beaten.add(small)
    return {key: value for key, value in values.items() if key not in beaten}


@pytest.mark.parametrize("seed", range(DRAWS))
def test_options_work_together_or_are_refused_at_the_start(seed, scheduler, tmp_path):
    rng = random.Random(seed)
    kind, options = draw(rng)
    graph = subgraphs(kind)[0]
    loaded = as_graph(graph)
    if is_refused(options):
        with pytest.raises(gminer.InputError):
            gminer.iter_mine(loaded, **options)
        return
    plain = gminer.mine(loaded, **options)
    assert plain.complete
    rows = {brute.form_of_row(row.to_dict(), graph[2]): row for row in plain}
    expected = expected_supports(kind, options)
    assert rows.keys() == expected.keys()
    for key, row in rows.items():
        assert row.support - 1e-7 <= expected[key] <= (row.upper or float("inf")) + 1e-7

    with closing(gminer.iter_mine(loaded, out=tmp_path, **options)) as broken:
        list(islice(broken, rng.randrange(1, 6)))
    remote = {"scheduler": scheduler} if seed % 4 == 0 else {}
    assert list(gminer.mine(loaded, out=tmp_path, **remote, **options)) == list(plain)
