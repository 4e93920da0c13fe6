"""Runs that are stopped, killed or extended end with the rows of an unbroken one."""

import json
import random
import resource
import signal
import threading
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from batch_runs import (
    FLAGS,
    GRAPH,
    OPTIONS,
    contents,
    mine_into,
    saved_rows,
    saved_run,
    started,
    unbroken,
)

import gminer
from gminer.config.search import MineOptions
from gminer.graph.generate import barabasi
from gminer.graph.write import write_graph
from gminer.matching.index import Index
from gminer.mining import limits
from gminer.runtime.executor import Executor, run_batch
from gminer.store import journal
from gminer.store.run import FORMAT

ROWS_OF_A_PIPE = 400


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def graph_file(tmp_path):
    write_graph(GRAPH, tmp_path / "graph.lg")
    return tmp_path / "graph.lg"


def journal_size(folder):
    return (folder / "gminer.journal").stat().st_size


def test_killed_runs_carry_on(out, graph_file):
    expected = unbroken(tau=1).to_pylist()  # no list is short enough, so each row is a task
    moments = sorted(random.Random(5).sample(range(1, len(expected) - ROWS_OF_A_PIPE), 4))
    ends = [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
    for moment, (signal_number, status) in zip(moments, ends, strict=True):
        with started(graph_file, *FLAGS, "--tau", 1, "--out", out) as process:
            seen = [json.loads(line)["id"] for line in islice(process.stdout, moment)]
            process.send_signal(signal_number)
            errors = process.communicate()[1]
        assert process.returncode == status and b"Traceback" not in errors, errors.decode()
        assert seen == [row["id"] for row in expected[:moment]]
        assert saved_run(out)["complete"] is False
        if status == 130:
            kept = saved_rows(out)
            assert len(kept) >= moment - 1 and kept == expected[: len(kept)]
    assert mine_into(out, tau=1).reused >= moments[-1]
    assert saved_rows(out) == expected
    assert saved_run(out)["complete"] is True
    assert not list(out.glob(".*"))


def test_a_full_disk_loses_nothing(out, graph_file, gminer_command):
    expected = unbroken(tau=1).to_pylist()  # first, so that no kernel is cached under the limit
    done = gminer_command(
        *("mine", graph_file, *FLAGS, "--tau", 1, "--out", out),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith(f"Error: Can't write to {out}: File too large")
    assert (journal_size(out), saved_run(out)["complete"]) == (40_000, False)
    assert mine_into(out, tau=1).reused > 100
    assert saved_rows(out) == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_torn_or_damaged_journal_is_used_as_far_as_it_is_sound(out, seed):
    mine_into(out, max_vertices=3)
    everything = mine_into(out, max_vertices=3).reused
    data = bytearray((out / "gminer.journal").read_bytes())
    at = random.Random(seed).randrange(len(data) // 4, len(data) * 3 // 4)
    data[at] ^= 1
    (out / "gminer.journal").write_bytes(data[:at] if seed % 2 else data)
    assert 0 < mine_into(out, max_vertices=3).reused < everything
    assert saved_rows(out) == unbroken(max_vertices=3).to_pylist()
    assert mine_into(out, max_vertices=3).reused == everything


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"measure": "mni"},
        {"precision": "decide"},
        {"precision": "capped"},
        {"closed": True},
        {"overlap": "edge"},
        {"induced": True},
        {"minsup": None, "top": 7},
        {"minsup": 8, "significance": 3},
        {"include_label": ("1", "2")},
    ],
    ids=str,
)
def test_a_replay_does_no_task_again(out, options, monkeypatch):
    options = {"max_vertices": 3, **options}
    mine_into(out, **options)
    monkeypatch.setattr(Executor, "_submit", None)
    mine_into(out, jobs=1, **options)
    monkeypatch.undo()
    assert saved_rows(out) == unbroken(**options).to_pylist() != []


@pytest.mark.parametrize("lower", [{"max_vertices": 3}, {"max_edges": 2}], ids=str)
def test_raising_a_limit_reuses_all_that_is_finished(out, lower):
    mine_into(out, **lower)
    finished = mine_into(out, **lower).reused
    assert mine_into(out).reused == finished > 0
    assert saved_rows(out) == unbroken().to_pylist()


def test_lifting_the_budget_reuses_work_but_no_verdict_that_it_cut_short(out, monkeypatch):
    graph, options = barabasi(3000, 5, 1), {"minsup": 700, "precision": "exact", "tau": 1000}
    monkeypatch.setattr(limits, "BUILT_IN_BUDGET", 3_000_000)
    assert mine_into(out, graph, max_vertices=None, **options).summary.stopped == "budget"
    assert mine_into(out, graph, max_vertices=3, **options).reused > 0
    assert saved_rows(out) == gminer.mine(graph, max_vertices=3, **options).to_arrow().to_pylist()


def test_the_journal_of_another_engine_is_discarded(out, monkeypatch):
    mine_into(out, max_vertices=3)
    monkeypatch.setattr(journal, "engine_fingerprint", lambda: "another")
    assert mine_into(out, max_vertices=3).reused == 0
    assert saved_rows(out) == unbroken(max_vertices=3).to_pylist()


def square(context, number: int) -> int:
    if number == 0:
        assert others_recorded.wait(30)
    return number * number


others_recorded = threading.Event()


def test_results_behind_a_slow_task_are_saved_before_their_turn(tmp_path):
    class Watched(journal.Journal):
        count = 0

        def record(self, finished):
            super().record(finished := list(finished))
            self.count += len(finished)
            if self.count == 999:
                others_recorded.set()

    with (tmp_path / "journal").open("a+b", buffering=0) as file:
        options = MineOptions(minsup="2", jobs=2)
        executor = Executor(Index.of(GRAPH), options)
        executor.memory = Watched(file, "squares")
        assert list(executor.map(square, range(1000), int)) == [(n, n * n) for n in range(1000)]
        assert len(journal.Journal(file, "squares")) == 1000


def test_a_batch_that_overruns_hands_back_what_it_has():
    assert run_batch(square, None, [2, 3], seconds=-1)[0] == [4]
    assert run_batch(square, None, [2, 3], seconds=1000)[0] == [4, 9]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"minsup": 3}, "--minsup 2, not --minsup 3"),
        ({"measure": "mni"}, "--measure nu, not --measure mni"),
        ({"maximal": True}, "without --maximal"),
        ({"max_vertices": 2}, "up to --max-vertices 3"),
        ({"max_edges": 1}, "up to --max-edges"),
        ({"graph": barabasi(120, 2, 6, seed=2)}, "another graph"),
        ({"graph": replace(GRAPH, parts=np.zeros(120, np.int32))}, "another graph"),
    ],
)
def test_other_results_are_replaced_only_with_overwrite(out, change, cause):
    mine_into(out, max_vertices=3)
    before, change = contents(out), {"max_vertices": 3, **change}
    with pytest.raises(gminer.InputError, match=f"{cause}.*--overwrite"):
        mine_into(out, **change)
    assert contents(out) == before
    mine_into(out, overwrite=True, **change)
    fresh = gminer.mine(**{"graph": GRAPH, **OPTIONS, **change})
    assert saved_rows(out) == fresh.to_arrow().to_pylist()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda run: run["options"].update(later_option=1), "--later-option 1"),
        (lambda run: run.update(format=FORMAT + 1), "newer gminer"),
        (lambda run: run.update(options=7), "damaged"),
    ],
)
def test_a_run_that_is_not_understood_is_left_alone(out, edit, cause):
    mine_into(out, max_vertices=2)
    edit(run := saved_run(out))
    (out / "run.json").write_text(json.dumps(run))
    with pytest.raises(gminer.InputError, match=cause):
        mine_into(out, max_vertices=2)


def test_a_run_with_a_python_function_is_never_resumed(out):
    options = {"minsup": 1, "max_vertices": 1, "overlap": lambda *image: [0]}
    mining = gminer.iter_mine(GRAPH, out=out, **OPTIONS | options)
    next(mining)
    mining.close()
    with pytest.raises(gminer.InputError, match="Python function"):
        mine_into(out, **options)
    assert journal_size(out) == 0


def test_paths_may_be_spelled_otherwise_and_are_stored_whole(out, graph_file, monkeypatch):
    mine_into(out, max_vertices=2)
    monkeypatch.chdir(graph_file.parent)
    assert mine_into("out", "./graph.lg", max_vertices=2).reused > 0
    run = saved_run(out)
    assert (run["options"]["graph"], run["options"]["out"]) == (str(graph_file), str(out))
    assert (run["graph"]["vertices"], run["graph"]["edges"]) == (120, 237)


def test_a_run_that_stops_early_leaves_fuller_results_in_place(out):
    mine_into(out, max_vertices=3)
    before = contents(out)
    mining = gminer.iter_mine(GRAPH, out=out, **OPTIONS)
    next(mining)
    mining.close()
    assert contents(out) == before


def test_no_stale_report_stays_beside_newer_rows(out, monkeypatch):
    mine_into(out, max_vertices=1)
    first = (out / "report.html").read_bytes()
    mine_into(out, max_vertices=2)
    assert (out / "report.html").read_bytes() != first

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gminer.writer.write_report", interrupted)
    with pytest.raises(KeyboardInterrupt):
        mine_into(out, max_vertices=3)
    assert set(contents(out)) == {"gminer.journal", "patterns.parquet", "run.json"}


def test_two_runs_cannot_write_one_folder(out, graph_file, gminer_command):
    first = gminer.iter_mine(GRAPH, out=out, **OPTIONS)
    second = gminer_command("mine", graph_file, *FLAGS, "--out", out, "--overwrite")
    assert second.returncode == 2 and "Another run is writing" in second.stderr
    first.close()
    assert mine_into(out, max_vertices=4).summary.complete


@pytest.mark.parametrize("name", ["notes.txt", "report.html", "run.json", ".partial-notes"])
def test_a_folder_with_other_files_is_never_written(out, name):
    out.mkdir()
    (out / name).write_text("{}")
    with pytest.raises(gminer.InputError, match="no result of gminer"):
        mine_into(out, overwrite=True)
    assert contents(out) == {name: b"{}"}


def test_a_linked_journal_is_not_followed(out, graph_file):
    out.mkdir()
    (out / "gminer.journal").symlink_to(graph_file)
    before = graph_file.read_bytes()
    with pytest.raises(gminer.InputError, match="no result of gminer"):
        mine_into(out, overwrite=True)
    assert graph_file.read_bytes() == before
