"""The built-in budget counts the time of two cores, and its advice goes further."""

import json
from pathlib import Path

import pytest

from gminer.graph.generate import barabasi
from gminer.graph.write import write_graph
from gminer.mining import limits
from gminer.mining.budget import Budget
from gminer.mining.tasks import Cost
from gminer.results import Summary


@pytest.mark.parametrize(
    ("tasks", "charged"),
    [([100], 200), ([100, 100], 200), ([100, 10, 20], 200), ([10, 10, 90], 200)],
)
def test_a_core_that_waits_is_charged_too(tasks, charged):
    budget = Budget(1000, Summary(1))
    for steps in tasks:
        budget.spend(Cost(steps))
    budget.wait_for_both_cores()
    assert budget.left == 1000 - charged


@pytest.mark.parametrize("choice", ["", "--maximal", "--closed", "--min-vertices 4"])
def test_the_command_to_go_further_finishes_a_size_that_was_not(run, monkeypatch, choice):
    monkeypatch.setattr(limits, "BUILT_IN_BUDGET", 6_000_000)
    write_graph(barabasi(100, 2, labels=2), Path("g.lg"))
    _, _, err = run(f"mine g.lg --minsup 3 --precision decide {choice} --out first")
    run(err.splitlines()[-1].removeprefix("To go further: gminer ").replace("first", "second"))
    first, second = (json.loads(Path(name, "run.json").read_text()) for name in ("first", "second"))
    assert (first["stopped"], second["complete"]) == ("budget", True)
    done = [sum(level["candidates"] for level in its["levels"]) for its in (first, second)]
    assert done[0] < done[1]
