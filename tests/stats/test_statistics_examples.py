"""The claims that docs/performance.md draws from the examples, on fewer trials."""

import importlib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gminer import stats


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "examples")
    return importlib.import_module


def test_the_naive_interval_fails_where_the_guarantee_holds(example):
    simulation = example("interval_coverage")
    network = stats.heavy_tailed_rows(simulation.ROWS, simulation.POPULATIONS)
    schemes = stats.weights(network, list(network), scheme="all")
    apart, shared = (simulation.simulate(network, schemes, sharing, 600) for sharing in (0, 1))

    assert shared[0]["naive"] < 0.3 and apart[0]["naive"] > 0.92
    for covered, variance in (apart, shared):
        assert min(covered[scheme] for scheme in schemes) >= 0.95
        assert variance["fmn"] <= 0.25 / schemes["fmn"].effective_sample_size
    assert apart[1]["eqw"] < apart[1]["fmn"] and shared[1]["fmn"] < shared[1]["eqw"]
    worst = {
        name: stats.worst_case_variance(w, network, list(network)) for name, w in schemes.items()
    }
    assert min(worst, key=worst.get) == "minvar"

    picture = ElementTree.fromstring(simulation.plot(schemes, [apart] + [shared] * 6))
    assert len(picture.findall(".//{*}circle")) == 6 * len(simulation.SHARING)


def test_the_test_keeps_its_size_and_finds_popularity(example):
    simulation = example("interval_coverage")
    designs = simulation.designs()
    for name in ("Zipf, share 100%", "only 6 movies", "pairs of 500 people"):
        found = simulation.simulate_design(designs[name], 250)
        assert found["rejected"] <= 0.07, name
        assert min(found["clustered"], found["difference"]) >= 0.9, name
    found = simulation.simulate_design(designs["Zipf, popularity adds 0.4"], 50)
    assert found["rejected"] > 0.95 and found["clustered"] > 0.9 and found["FMN's bounds"] < 0.1


def test_weights_help_a_learner_only_where_objects_carry_the_noise(example):
    _, errors = example("learn_ratings").compare(repeats=15)
    assert max(errors["objects"], key=errors["objects"].get) == "eqw"
    assert min(errors["rows"], key=errors["rows"].get) == "eqw"
