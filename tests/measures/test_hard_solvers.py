"""The pieces behind the hard measures, on hypergraphs that no small pattern would give."""

import os
import signal
import subprocess
import sys
import time

import naive_measures as naive
import networkx as nx
import numpy as np
import pytest

from gminer.errors import GminerError
from gminer.lp.columns import Columns
from gminer.measures.hard import mcp, reductions
from gminer.measures.hard.components import Components, search
from gminer.measures.hard.mis import most_disjoint
from gminer.measures.hard.msc import fewest_resources
from gminer.measures.hard.packer import Packer
from gminer.measures.hard.theta import theta_of_columns
from gminer.runtime import isolated
from gminer.work import Meter, Stopped


def random_sets(seed, n_sets, n_resources, sizes):
    random = np.random.default_rng(seed)
    draw = random.choice
    return [set(draw(n_resources, draw(sizes), replace=False).tolist()) for _ in range(n_sets)]


def as_columns(sets):
    entries = np.array([resource for one in sets for resource in sorted(one)])
    return Columns.of_lengths(np.array([len(one) for one in sets]), entries, entries.max() + 1)


def as_sets(columns):
    parts = np.split(columns.entries, columns.start[1:-1])
    return [set(part.tolist()) for part in parts[: columns.n_columns]]


def test_the_reductions_change_no_value():
    cores = dropped = 0
    for seed in range(12):
        sets = random_sets(seed, 17, 15, [0, 1] + [2] * 14 + [3] * 10 + [4] * 4)
        reduced = reductions.reduce(as_columns(sets), Meter())
        core = as_sets(reduced.core)
        cores += 0 < len(core) < len(sets)
        for name, measure in naive.OF_SETS.items():
            assert len(reduced.alone) + measure(core) == pytest.approx(measure(sets), rel=1e-4), (
                name
            )

        alone, graphs = reductions.reduce_graph(reductions.overlap_graph(as_columns(sets)), Meter())
        dropped += len(sets) - alone - sum(map(len, graphs))
        edges = [
            [{frozenset((v, w)) for w in np.flatnonzero(row)} for v, row in enumerate(graph)]
            for graph in graphs
        ]
        for measure in naive.mis, naive.mcp, naive.theta, naive.schrijver:
            assert alone + sum(map(measure, edges)) == pytest.approx(measure(sets), rel=1e-4)
    assert cores > 4
    assert dropped > 40


@pytest.mark.parametrize("seed", range(6))
def test_every_bound_on_the_way_is_true_and_the_last_is_exact(seed):
    sets = random_sets(seed, 32, 24, [2, 3, 3, 4, 4]) + [
        {30 + v, 30 + (v + 1) % 7} for v in range(7)
    ]
    columns, best = as_columns(sets), naive.mis(sets)
    for chosen, upper in most_disjoint(columns, Meter()):
        used = [resource for at in chosen for resource in sets[at]]
        assert len(used) == len(set(used))
        assert len(chosen) <= best <= upper
    assert len(chosen) == upper

    best = naive.msc(sets)
    for lower, cover in fewest_resources(columns, Meter()):
        assert all(one & set(cover.tolist()) for one in sets)
        assert lower <= best <= len(cover)
    assert lower == len(cover)

    fewer = random_sets(seed, 24, 17, [2, 3, 3])  # the naive ϑ is slow
    for steps, best in (
        (mcp.fewest_cliques(columns, Meter()), naive.mcp(sets)),
        (theta_of_columns(as_columns(fewer), False, Meter()), naive.theta(fewer)),
        (theta_of_columns(as_columns(fewer), True, Meter()), naive.schrijver(fewer)),
    ):
        for bounds in steps:
            assert bounds.lower - 1e-3 <= best <= bounds.upper + 1e-3
        assert bounds.within(1e-6)


def test_a_cut_list_of_cliques_proves_no_lower_bound(monkeypatch):
    sets = random_sets(1, 32, 24, [3, 4])
    monkeypatch.setattr(mcp, "MOST_CLIQUES", 8)
    *_, bounds = mcp.fewest_cliques(as_columns(sets), Meter())
    assert bounds.lower < naive.mcp(sets) <= bounds.upper


def test_pairs_are_matched_exactly_from_any_start():
    for seed in range(150):
        n = 6 + seed % 50
        graph = nx.gnm_random_graph(n, n * (3 + seed % 5) // 4, seed)
        packer = Packer(Components(as_columns([set(edge) for edge in graph.edges]), Meter()))
        list(packer.match_pairs())
        best = len(nx.max_weight_matching(graph))
        assert packer.is_chosen.sum() == packer.upper.sum() == best


def test_a_search_that_is_cut_short_repeats_whatever_came_before():
    hard, other = (as_columns(random_sets(seed, 90, 45, [4])) for seed in (0, 1))
    first = search(hard, False, Meter())
    search(other, True, Meter())
    second = search(hard, False, Meter())
    assert (first.chosen.tolist(), *first[1:]) == (second.chosen.tolist(), *second[1:])


def test_a_stop_ends_the_solvers_process():
    process = isolated.call(os.getpid, meter=Meter())
    meter = Meter()
    meter.stop.set()
    with pytest.raises(Stopped):
        isolated.call(time.sleep, 3600, meter=meter)
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_a_solver_that_fails_is_an_error_of_one_line():
    with pytest.raises(GminerError, match=r"^A solver failed: ZeroDivisionError.*zero\.$"):
        isolated.call(divmod, 1, 0, meter=Meter())
    assert isolated.call(divmod, 7, 2, meter=Meter()) == (3, 1)


def test_ctrl_c_ends_a_solve_that_would_not_end(tmp_path):
    script = (
        "import time; from gminer.runtime import isolated; from gminer.work import Meter\n"
        "isolated.call(abs, 1, meter=Meter()); print(flush=True)\n"
        "isolated.call(time.sleep, 3600, meter=Meter())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
