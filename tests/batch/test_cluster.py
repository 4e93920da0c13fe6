"""A real Dask scheduler and worker processes give the rows of a local run."""

import os
import socket
import subprocess
import sys
import time
from functools import partial
from itertools import islice

import pyarrow as pa
import pytest
from batch_runs import FLAGS, GRAPH, OPTIONS, contents, mine_into, saved_rows, started, unbroken

import gminer
from benchmarks.local_cluster import LocalCluster, wait_for
from gminer.graph.write import write_graph
from gminer.results import to_table
from gminer.runtime import cluster


def held_graphs(client):
    held = client.run(
        lambda dask_worker: [name for name in dask_worker.plugins if "gminer" in name]
    )
    return sum(map(len, held.values()))


def test_a_cluster_through_its_whole_life(tmp_path, monkeypatch):
    """One test, since starting the processes takes most of its time."""
    expected = unbroken()

    def die_on_getting_the_graph(dask_worker):
        if dask_worker.name == "doomed":
            dask_worker.handlers["plugin-add"] = lambda **_: os._exit(9)

    with LocalCluster(tmp_path) as dask:
        first, second = dask.add_worker(), dask.add_worker()
        remote = {"scheduler": dask.address, **OPTIONS}
        with dask.client() as client:
            doomed = dask.add_worker("--name", "doomed")
            client.wait_for_workers(3, timeout=60)
            client.run(die_on_getting_the_graph)

            # Both workers are killed midway, so the one that joins must finish the run.
            mining = gminer.iter_mine(GRAPH, **remote)
            rows = list(islice(mining, 200))
            assert (doomed.poll(), held_graphs(client)) == (9, 2)
            first.kill()
            late = dask.add_worker()
            rows += islice(mining, 50)
            second.kill()
            assert to_table([*rows, *mining]).equals(expected)
            sendings = [dask.log(w).count("Starting Worker plugin gminer") for w in (first, late)]
            assert sendings == [2, 1]

            chosen = {"minsup": None, "top": 5, "max_vertices": 3, "significance": 2}
            assert gminer.mine(GRAPH, **remote | chosen).to_arrow().equals(unbroken(**chosen))
            counted = {"count": True, "tau": 3, "max_vertices": 3}
            assert gminer.mine(GRAPH, **remote | counted).to_arrow().equals(unbroken(**counted))
            census = {"size": 3, "significance": 4, "measure": "nu"}
            here = gminer.motifs(GRAPH, **census)
            assert list(gminer.motifs(GRAPH, scheduler=dask.address, **census)) == list(here)
            log = pa.table({"from": [1, 2, 3, 4, 5, 1], "to": [2, 3, 1, 5, 6, 2], "t": range(6)})
            timed = {"time": "t", "within": 3, "significance": 2}
            for run in partial(gminer.mine, minsup=1, max_edges=3), gminer.motifs:
                assert list(run(log, scheduler=dask.address, **timed)) == list(run(log, **timed))
            wait_for(lambda: not held_graphs(client))

            # A client that is killed leaves nothing on the workers, and its folder is resumed.
            write_graph(GRAPH, tmp_path / "graph.lg")
            flags = *FLAGS, "--tau", 1, "--scheduler", dask.address, "--out", tmp_path / "out"
            with started(tmp_path / "graph.lg", *flags) as process:
                assert len(list(islice(process.stdout, 100))) == 100
                assert held_graphs(client) == 1
                process.kill()
            wait_for(lambda: not held_graphs(client))
            assert mine_into(tmp_path / "out", tau=1).reused >= 100
            assert saved_rows(tmp_path / "out") == unbroken(tau=1).to_pylist()

            check_that_closing_stops_a_running_task(dask, client)

        with monkeypatch.context() as patch:
            patch.setattr(cluster, "engine_fingerprint", lambda: "another")
            with pytest.raises(gminer.InputError, match="has another gminer"):
                gminer.mine(GRAPH, **remote)

        mining = gminer.iter_mine(GRAPH, **remote)
        next(mining)
        dask.scheduler.kill()
        with pytest.raises(gminer.GminerError, match="Lost the scheduler"):
            list(mining)


def check_that_closing_stops_a_running_task(dask, client):
    began = dask.folder / "began"

    def spin(context, _):
        began.touch()
        while not context.stop.is_set():
            time.sleep(0.01)

    options = cluster.RunOptions(scheduler=dask.address)
    executor = cluster.ClusterExecutor(cluster.Index.of(GRAPH), options)
    executor.start()
    executor._submit(spin, [0])
    wait_for(began.exists)
    executor.close()
    assert client.submit(abs, -1).result(timeout=30) == 1  # on the cluster's only thread


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{unused.getsockname()[1]}"


def test_a_scheduler_that_does_not_answer_costs_no_results(closed_port, monkeypatch, tmp_path):
    mine_into(tmp_path, max_vertices=1, minsup=5)
    before = contents(tmp_path)
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with pytest.raises(gminer.InputError, match="No Dask scheduler answers"):
        mine_into(tmp_path, scheduler=closed_port, overwrite=True)
    assert contents(tmp_path) == before


def test_the_time_limit_holds_while_connecting(closed_port, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 2)
    with pytest.warns(gminer.IncompleteWarning, match="time limit"):
        gminer.mine(GRAPH, scheduler=closed_port, time_limit="0.000001s", **OPTIONS)


@pytest.mark.parametrize("address", ["", "localhost", "http://127.0.0.1:1", "tcp://:"])
def test_a_bad_address(address):
    with pytest.raises(gminer.InputError, match="give tcp://HOST:PORT"):
        gminer.mine(GRAPH, scheduler=address, **OPTIONS)


def test_a_local_run_does_not_import_dask():
    script = "import sys, gminer.api.mine; sys.exit('distributed' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
