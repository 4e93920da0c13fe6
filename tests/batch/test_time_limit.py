"""--time-limit ends work that would not end by itself, and claims nothing that isn't proved."""

import json
import time
from itertools import combinations
from types import SimpleNamespace

import pytest
from batch_runs import GRAPH, OPTIONS, mine_into, saved_rows, saved_run, unbroken

import gminer
from gminer.cli import exit_status
from gminer.results import Summary
from gminer.runtime import executor
from gminer.runtime.executor import Executor


@pytest.fixture
def clique_file(tmp_path):
    (tmp_path / "clique.txt").write_text(
        "".join(f"{a} {b}\n" for a, b in combinations(range(90), 2))
    )
    return str(tmp_path / "clique.txt")


def test_support_stops_inside_one_pattern_with_its_bounds(clique_file, capsys):
    path = " -- ".join("abcdefghijklmn")  # 10^26 images, and too many quotients
    assert gminer.support(clique_file, "a -- b -- c").support == 30  # which loads the kernels
    flags = "--count", "--json", "--time-limit", "1s"
    assert exit_status(["support", path, "--graph", clique_file, *flags]) == 3
    row = json.loads(capsys.readouterr().out)
    assert row["support"] <= 90 / 14 <= row["upper"] and row["images"] is None


def test_mine_stops_with_status_3_and_an_incomplete_folder(clique_file, tmp_path, monkeypatch):
    begin = Summary.begin

    def begin_and_let_the_time_pass(summary, wave):
        begin(summary, wave)
        if wave.n_vertices == 4:
            monkeypatch.setattr(executor, "time", SimpleNamespace(**vars(time) | an_hour_later))

    an_hour_later = {"monotonic": lambda: time.monotonic() + 3600}
    monkeypatch.setattr(Summary, "begin", begin_and_let_the_time_pass)
    flags = "--minsup", "2", "--max-vertices", "all", "--time-limit", "30m"
    assert exit_status(["mine", clique_file, *flags, "--out", str(tmp_path / "out")]) == 3
    run = saved_run(tmp_path / "out")
    assert (run["complete"], run["stopped"], run["complete_to"]) == (False, "time limit", 3)
    # Every pattern is frequent here, so none that was cut off has been counted as infrequent.
    levels = [(level["candidates"], level["frequent"]) for level in run["levels"]]
    assert levels == [(1, 1), (1, 1), (2, 2)]
    assert [row["support"] for row in saved_rows(tmp_path / "out")] == pytest.approx(
        [90, 45, 30, 30], rel=0.01
    )


def test_a_run_in_many_short_sittings_gives_the_unbroken_rows(tmp_path, monkeypatch):
    expected, submit = unbroken().to_pylist(), Executor._submit
    sent = 0

    def run_out_of_time(executor, function, tasks):
        nonlocal sent
        sent += len(tasks)
        if sent > 100:
            executor.deadline = 0
        return submit(executor, function, tasks)

    monkeypatch.setattr(Executor, "_submit", run_out_of_time)
    sittings = 0
    while (summary := mine_into(tmp_path).summary).stopped == "time limit":
        sittings, sent = sittings + 1, 0
        rows = saved_rows(tmp_path)
        assert rows == expected[: len(rows)] and sittings < 100
        assert len(rows) >= sum(row["n_vertices"] <= summary.complete_to for row in expected)
    assert sittings and summary.complete and saved_rows(tmp_path) == expected


def test_the_api_warns_of_the_time_limit():
    with pytest.warns(gminer.IncompleteWarning, match=r"\(time limit\)\.$"):
        assert not gminer.mine(GRAPH, time_limit="0.000001s", **OPTIONS).complete
