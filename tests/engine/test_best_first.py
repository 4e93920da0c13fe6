"""`--top` stays near its answer, and MNI's searches for witnesses get out of dead ends."""

import brute
import pytest
from inputs import as_graph, as_json

import gminer
from gminer.graph.generate import barabasi
from gminer.matching import roles
from gminer.mining import top


@pytest.mark.parametrize("wanted", [3, 40, 400])
def test_no_search_goes_far_below_the_answer(monkeypatch, wanted):
    floors, search = [], top.LevelWise
    monkeypatch.setattr(
        top, "LevelWise", lambda *given: (floors.append(given[2].threshold), search(*given))[1]
    )
    graph = barabasi(600, 2, labels=6, seed=2)
    best = gminer.mine(graph, top=wanted, measure="mni", max_vertices=4)
    every = gminer.mine(graph, minsup=best.threshold, measure="mni", min_vertices=2, max_vertices=4)
    assert {row.id for row in best} == {row.id for row in every}
    assert sum(row.support > best.threshold for row in best) < wanted <= len(best)
    assert 0.93 * best.threshold <= min(floors) <= best.threshold


@pytest.mark.parametrize("seed", range(12))
def test_witnesses_in_shuffled_orders_give_the_same_mni(monkeypatch, seed):
    shuffles, shuffled = [], roles.Roles._sweep_shuffled
    monkeypatch.setattr(roles, "FIRST_PATIENCE", 1)
    monkeypatch.setattr(roles, "GROWTH", 1)
    monkeypatch.setattr("gminer.costs.reorder", lambda *size: 0)
    monkeypatch.setattr(
        roles.Roles, "_sweep_shuffled", lambda *given: (shuffles.append(1), shuffled(*given))[1]
    )
    graph = brute.random_graph(seed, 8, 12 + 8 * (seed % 2), directed=seed % 2 == 1)
    pattern = [None] * 5, {(0, 1, None), (1, 2, None), (2, 3, None), (2, 4, None)}, graph[2]
    row = gminer.support(as_graph(graph), as_json(pattern), measure="mni")
    assert (row.support, row.upper) == (brute.mni(graph, pattern),) * 2
    assert shuffles


def test_the_long_paths_of_citeseer_take_little_work(shared):
    """Minting too finds two of each size. With one order of vertices, this never ends."""
    options = {"measure": "mni", "min_vertices": 2, "max_vertices": 40, "precision": "decide"}
    result = gminer.mine(shared / "data/peer-lg/citeseer.lg", minsup=251, **options)
    assert [level["frequent"] for level in result.levels][18:] == [2] * 22
    assert result.summary.steps < 400_000_000
