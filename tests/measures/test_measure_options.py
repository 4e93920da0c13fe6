"""What is refused, what is printed, and what happens at limits."""

import json
import subprocess
import sys

import brute
import naive_measures as naive
import pytest
from inputs import as_graph, as_json, clique, cycle

import gminer
from gminer.cli import exit_status
from gminer.measures import effort, master, registry
from gminer.measures.hard import harmful
from gminer.measures.overlap import stream_pricer

LABELLED = (["drug", "gene", "gene"], {(0, 1, None), (1, 2, None)}, False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"measure": "mni", "overlap": "edge"}, "mni counts vertices"),
        ({"measure": "graphs", "overlap": "distance:2"}, "graphs counts graphs"),
        ({"measure": "harmful", "overlap": "edge"}, "own notion"),
        ({"precision": "capped", "measure": "mis"}, "thesis's ν\\* miner"),
        ({"precision": "capped", "overlap": "edge"}, "thesis's ν\\* miner"),
        ({"precision": "capped", "induced": True}, "thesis's ν\\* miner"),
        ({"overlap": "egde"}, "Did you mean 'edge'"),
        ({"overlap": "distance:0"}, "at least 1"),
        ({"overlap": "distance:far"}, "whole distance"),
        ({"overlap": "label:"}, "needs the labels"),
        ({"overlap": "label:drug,gen"}, "'gen', which no vertex or edge has. Did you mean 'gene'"),
        ({"overlap": lambda image: 3}, "returned 3"),
        ({"overlap": lambda image: [[]]}, "hashable"),
    ],
)
def test_senseless_options_are_refused(options, words):
    with pytest.raises(gminer.InputError, match=words):
        gminer.mine(as_graph(LABELLED), minsup=1, **options)
    with pytest.raises(gminer.InputError, match=words):
        gminer.support(as_graph(LABELLED), "a -- b", **options)


def test_what_only_some_commands_or_graphs_refuse(tmp_path):
    with pytest.raises(gminer.InputError, match="all is for `gminer support`"):
        gminer.iter_mine(cycle(5), minsup=1, measure="all")
    with pytest.raises(gminer.InputError, match="weights of one measure"):
        gminer.support(cycle(5), "a", measure="all", occurrences=tmp_path / "found.csv")
    with pytest.raises(gminer.InputError, match="the graph has none"):
        gminer.iter_mine(cycle(5), minsup=1, overlap="label:x")


def test_without_scs_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    with pytest.raises(gminer.InputError, match=r"gminer\[scs\]"):
        gminer.support(cycle(5), "a -- b", measure="schrijver")
    with pytest.warns(gminer.IncompleteWarning, match=r"gminer\[scs\]"):
        rows = gminer.support(cycle(5), "a -- b", measure="all")
    assert set(rows) == set(registry.MEASURES) - {"theta", "schrijver"}


@pytest.fixture
def pentagon(tmp_path):
    (path := tmp_path / "graph.edgelist").write_text("0 1\n1 2\n2 3\n3 4\n4 0\n")
    return str(path)


def test_the_command_prints_a_row_for_each_measure(pentagon, capsys):
    command = ["support", "a -- b", "--graph", pentagon, "--measure", "all"]
    assert exit_status([*command, "--json"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["measure"], row["images"]) for row in rows] == [(m, 5) for m in registry.MEASURES]
    assert exit_status(command) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines() if line]
    assert [line[0] for line in lines].count("pattern") == 1
    assert ["schrijver", "2.236", "(exact)"] in lines
    assert lines[-1][:2] == ["images", "5"]


@pytest.mark.parametrize("options", [{"measure": "mis"}, {"overlap": lambda image: image.edges}])
def test_a_run_can_be_saved(tmp_path, options):
    result = gminer.mine(cycle(7), minsup=2, max_vertices=3, out=tmp_path / "run", **options)
    assert len(result) == 3
    assert json.loads((tmp_path / "run" / "run.json").read_text())["complete"]


def test_a_value_beyond_the_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(effort, "STEPS_OF_A_HARD_VALUE", 0)
    row = gminer.support(cycle(5), "a -- b", measure="theta")
    assert (row.undecided, row.exact) == (True, False)
    assert row.support < 5**0.5 < row.upper


def test_a_time_limit_gives_the_bounds_so_far(monkeypatch):
    """Counting these images would take days. The first row is begun, and the last is not."""
    monkeypatch.setattr("gminer.mining.counts.ROWS_OF_A_BATCH", 1)
    path = " -- ".join("abcdefghijklmno")
    gminer.support(clique(60), path)  # so that the second is not spent on compiling
    with pytest.warns(gminer.IncompleteWarning, match="time limit"):
        rows = list(
            gminer.iter_support(clique(60), [path] * 50, count=True, time_limit="1s", jobs=1)
        )
    assert [row.images for row in rows] == [None] * 50
    assert [(row.support, row.upper) for row in (rows[0], rows[-1])] == [(4, 4), (0, None)]


@pytest.mark.parametrize("overlap", ["edge", "two-vertex", "two-edge", "label:x", "distance:2"])
@pytest.mark.parametrize("seed", range(3))
def test_nu_with_little_room_and_short_passes(seed, overlap, monkeypatch):
    monkeypatch.setattr(master, "IMAGES_ALWAYS_AFFORDABLE", 1)
    monkeypatch.setattr(stream_pricer, "STEPS_OF_A_PASS", 2000)
    graph = brute.random_graph(seed, 13, 22 if "distance" in overlap else 40, 2, 1, seed == 2)
    edges = [(0, 1, None), (1, 2, None), [(1, 3, None), (2, 3, None), (3, 1, None)][seed]]
    pattern = [None, "x", None, "y"], set(edges), seed == 2
    expected = naive.support(graph, pattern, "nu", overlap)
    row = gminer.support(as_graph(graph), as_json(pattern), overlap=overlap, tau=1)
    assert row.exact
    assert row.support - 1e-9 <= expected <= row.upper + 1e-9


def test_images_that_use_nothing_count_once_however_often_they_are_sampled(monkeypatch):
    monkeypatch.setattr(stream_pricer, "STEPS_OF_A_PASS", 1)
    graph = brute.random_graph(0, 13, 40, 2)
    pattern = [None] * 3, {(0, 1, None), (1, 2, None)}, False
    row = gminer.support(as_graph(graph), as_json(pattern), overlap="label:x", tau=1)
    expected = naive.support(graph, pattern, "nu", "label:x")
    assert (row.support, row.upper) == pytest.approx((expected, expected))


def test_harmful_is_bounded_where_the_embeddings_are_too_many(monkeypatch):
    monkeypatch.setattr(harmful, "MOST_IMAGES", 6)
    row = gminer.support(cycle(7), "a -- b -- c", measure="harmful", tau=1)
    assert 2 <= row.support <= 7 == row.upper


def test_the_default_measure_loads_none_of_the_others(pentagon):
    script = (
        f"import gminer, sys; gminer.mine({pentagon!r}, minsup=2)\n"
        f"gminer.support({pentagon!r}, 'a -- b', measure='mni').occurrences(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "gminer.measures.nu" in loaded
    assert not [
        name for name in loaded if ".hard" in name or "measures.overlap" in name or name == "scs"
    ]
