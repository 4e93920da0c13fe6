"""Runs on events from end to end: null models, folders, resuming, exports and drawings."""

import json
import random
import re
from collections import Counter

import igraph
import naive_events as naive
import pytest

import gminer
from gminer.errors import InputError
from gminer.matching.index import Index
from gminer.mining.nulls.models import rewiring

LOG = naive.random_log(6, n=12, m=90, span=60, within=6)


def as_log(graph, like):
    """A rewiring's events, with the times and ids of the log that it was made of."""
    ids, first = [int(id) for id in graph.ids.to_pylist()], min(e[3] for e in like.events)
    labels = dict(zip(ids, (graph.vertex_labels[code] for code in graph.vertex_codes), strict=True))
    events = [
        (ids[graph.sources[e]], ids[graph.targets[e]], graph.edge_labels[graph.edge_codes[e]], time)
        for e, time in zip(graph.events.edges, (graph.events.times + first).tolist(), strict=True)
    ]
    return like._replace(labels=labels, events=events)


def sequences_of_edges(log):
    return Counter(
        tuple(sorted(event[2:] for event in log.events if event[:3] == edge))
        for edge in {event[:3] for event in log.events}
    )


@pytest.mark.parametrize(
    ("model", "kept"),
    [
        (None, lambda log: [Counter(e[part] for e in log.events) for part in (slice(3), 3)]),
        ("edge-labels", lambda log: Counter((a, b, time) for a, b, _, time in log.events)),
        ("vertex-labels", lambda log: Counter(log.events)),
        ("kinds", sequences_of_edges),
        ("degrees", sequences_of_edges),
    ],
)
def test_null_models_keep_what_they_say_and_are_measured_rightly(model, kept):
    graph, pattern = gminer.read_graph(LOG.table(), **LOG.options()), ["x", None, None]
    edges = [(0, 1, "p"), (1, 2, None)]
    own = as_log(graph, LOG)
    nulls = [as_log(rewiring(Index(graph), model, 0, number), LOG) for number in range(4)]
    assert all(kept(null) == kept(LOG) and null != own for null in nulls)
    found = [naive.embeddings(null, pattern, edges) for null in nulls]
    row = gminer.support(graph, naive.as_json(pattern, edges), significance=4, null=model)
    assert row.count_null_mean == pytest.approx(sum(map(len, found)) / 4)
    supports = [naive.nu_star(vertices for vertices, _ in its) for its in found]
    assert row.null_mean == pytest.approx(sum(supports) / 4, abs=1e-5)


def test_mined_rows_and_motifs_are_tested_against_the_same_shuffles():
    options = {"significance": 3, **LOG.options()}
    mined = gminer.mine(LOG.table(), minsup=2, max_edges=2, **options)
    motifs = {row.id: row for row in gminer.motifs(LOG.table(), edges=2, size=3, **options)}
    pairs = [(row, motifs[row.id]) for row in mined if row.n_edges == 2]
    assert pairs and mined.run["options"]["null"] == "times"
    assert all(
        (row.images, row.count_null_mean) == (motif.images, motif.count_null_mean)
        for row, motif in pairs
    )


def test_a_folder_keeps_the_order_and_resumes(tmp_path):
    options = {"minsup": 2, "out": tmp_path / "found", **LOG.options()}
    gminer.mine(LOG.table(), max_edges=2, **options)
    shuffled = LOG._replace(events=random.Random(0).sample(LOG.events, len(LOG.events)))
    resumed = gminer.iter_mine(shuffled.table(), max_edges=3, **options)
    rows = list(resumed)
    assert resumed.reused and rows == list(
        gminer.mine(LOG.table(), max_edges=3, **options | {"out": None})
    )
    with pytest.raises(InputError, match="other times or window"):
        gminer.mine(LOG.table(), max_edges=3, **options | {"within": 7})
    saved = gminer.read_result(tmp_path / "found")
    assert list(saved) == rows and saved.run["format"] == 2 and rows[-1].pattern.timed

    saved.export(tmp_path / "rows.jsonl")
    again = gminer.iter_support(LOG.table(), tmp_path / "rows.jsonl", **LOG.options())
    assert [(row.id, row.images) for row in again] == [(row.id, row.images) for row in rows]
    saved.export(tmp_path / "rows.graphml")
    orders = igraph.Graph.Read_GraphML(str(tmp_path / "rows.graphml")).es["order"]
    assert orders == [place + 1 for row in rows for place in range(row.n_edges)]
    with pytest.raises(InputError, match="in order"):
        saved.export(tmp_path / "rows.lg")

    page = (tmp_path / "found/report.html").read_text()
    data = json.loads(re.search(r"<script[^>]*application/json[^>]*>(.*?)</script>", page)[1])
    assert data["timed"] and "at most 6 after the first" in page
    for row, found in zip(rows, data["columns"]["occurrences"], strict=True):
        example = tuple(int(data["vertices"][at][0]) for at in found[: row.n_vertices])
        if row.n_edges:
            fitting = naive.embeddings(LOG, row.pattern.labels, row.pattern.edges)
            assert example in {vertices for vertices, _ in fitting}


@pytest.mark.parametrize("seed", [2, 3])
def test_features_count_sets_of_events(seed):
    log = naive.random_log(seed)
    for labels, edges in [
        ([None, None], [(0, 1, None), (1, 0, None)]),
        (["x", None], [(0, 1, None), (0, 1, None)]),
        ([None] * 3, [(0, 1, None), (2, 1, None)]),
    ]:
        table = gminer.features(log.table(), [naive.as_json(labels, edges)], **log.options())
        found, columns = naive.embeddings(log, labels, edges), table.to_arrow().to_pydict()
        ids = columns.pop("id")
        assert found and columns
        for name, counts in columns.items():
            role = "abc".index(name[-1])
            truth = Counter(vertices[role] for vertices, _ in found)
            assert counts == [truth[int(id)] for id in ids]


def test_drawings_number_the_events():
    svg = gminer.draw("b -[wire]-> c, a -> b, a -> b", timed=True)
    texts = re.findall(r"<text[^>]*>([^<]*)", svg)
    assert [text for text in texts if text[0].isdecimal()] == ["1: wire", "2", "3"]
