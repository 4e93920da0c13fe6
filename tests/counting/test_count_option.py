"""`--count`, and what a row without a count says."""

import json
from math import comb

import pytest
from inputs import plain

import gminer
from gminer.cli import exit_status
from gminer.graph.generate import barabasi
from gminer.mining import counts

GRAPH = barabasi(60, 3, 2, seed=1)
OPTIONS = {"minsup": 3, "max_vertices": 4}


def counts_of(rows):
    return sorted((row.id, row.images, row.embeddings) for row in rows)


@pytest.mark.parametrize(
    "options", [{}, {"precision": "decide"}, {"induced": True}, {"measure": "mni"}], ids=str
)
def test_mining_counts_what_tau_left_out(options):
    listed = gminer.mine(GRAPH, **OPTIONS | options | {"precision": "exact"})
    assert max(row.images for row in listed) > 20
    counted = gminer.mine(GRAPH, **OPTIONS | options, tau=20, count=True)
    assert counts_of(counted) == counts_of(listed)


def test_a_resumed_run_counts_nothing_again(tmp_path, monkeypatch):
    first = gminer.mine(GRAPH, **OPTIONS, tau=20, count=True, out=tmp_path)
    monkeypatch.setattr(counts, "Counter", None)
    again = gminer.mine(GRAPH, **OPTIONS, tau=20, count=True, out=tmp_path)
    assert counts_of(again) == counts_of(first)


def test_a_run_that_is_stopped_while_counting_keeps_its_rows(monkeypatch):
    def wait_for_the_stop(context, patterns):
        while not context.stop.is_set():
            context.stop.flag.sum()

    gminer.mine(GRAPH, minsup=3, max_vertices=2)  # which loads the kernels
    monkeypatch.setattr(counts, "count", wait_for_the_stop)
    with pytest.warns(gminer.IncompleteWarning):
        rows = gminer.mine(GRAPH, minsup=3, max_vertices=2, tau=40, count=True, time_limit="0.5s")
    assert [row.id for row in rows] == [
        row.id for row in gminer.mine(GRAPH, minsup=3, max_vertices=2)
    ]
    assert None in [row.images for row in rows]


def test_a_folder_keeps_counts_past_64_bits(tmp_path):
    hub = plain((0, leaf) for leaf in range(1, 3001))
    options = {"minsup": 1, "max_vertices": 10, "precision": "decide", "measure": "mni"}
    gminer.mine(hub, **options, count=True, out=tmp_path / "out")
    saved = gminer.read_result(tmp_path / "out")
    stars = [3001, 3000, *(comb(3000, leaves) for leaves in range(2, 10))]
    assert [row.images for row in saved] == stars
    assert [row.images for row in saved.ranked("images")] == sorted(stars, reverse=True)
    saved.export(tmp_path / "rows.jsonl")
    lines = (tmp_path / "rows.jsonl").read_text().splitlines()
    assert [json.loads(line)["images"] for line in lines] == stars
    for ending in "csv", "graphml":
        assert str(stars[-1]) in saved.export(tmp_path / f"rows.{ending}").read_text()


@pytest.mark.parametrize("measure", ["nu", "mni", "graphs", "mis"])
def test_a_listing_that_its_budget_cuts_short_is_not_said_to_be_over_tau(
    measure, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("gminer.measures.effort.STEPS_OF_AUTO", 0)
    monkeypatch.setattr("gminer.measures.gathering.FIRST_STEPS", 1)  # ν* begins with a listing
    options = {"minsup": 1, "max_vertices": 3, "measure": measure, "induced": True}
    rows = gminer.mine(GRAPH, **options, out=tmp_path)
    assert None in [row.images for row in rows] and not any(row.over_tau for row in rows)
    assert exit_status(["show", str(tmp_path)]) == 0
    shown = capsys.readouterr().out
    assert "not counted" in shown and "over τ" not in shown


@pytest.mark.parametrize(("precision", "text"), [("auto", "over τ"), ("decide", "not counted")])
def test_rows_without_a_count_say_why_and_come_first(precision, text, tmp_path, capsys):
    gminer.mine(GRAPH, **OPTIONS, tau=100, precision=precision, out=tmp_path)
    images = [row.images for row in gminer.read_result(tmp_path).ranked("images")]
    known = sorted(filter(None, images), reverse=True)
    assert images == [None] * (len(images) - len(known)) + known
    assert exit_status(["show", str(tmp_path), "--sort", "images"]) == 0
    lines = capsys.readouterr().out.splitlines()[1 : len(images) + 1]
    assert [text in line for line in lines] == [count is None for count in images]
    assert text in lines[0]
