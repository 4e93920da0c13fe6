"""What `mine` prints makes a first run an answer: every shape, and the labels that are shut out."""

import json
import random
import re
import shlex

import networkx as nx
import pytest
from sample_runs import write_graph

import gminer


def flags(reading):
    words = [(f"--{name.replace('_', '-')}", value) for name, value in reading.items()]
    return [reading["graph"], *(word for pair in words[1:] for word in pair)]


def shown_ids(out):
    return re.findall(r"\bp[a-z2-7]{11}\b", out)


def by_shape(rows):
    groups = []
    for row in rows:
        graph = row.pattern.to_networkx()
        same = [group for shape, group in groups if nx.is_isomorphic(shape, graph)]
        same[0].append(row) if same else groups.append((graph, [row]))
    return [group for _, group in groups]


def social(folder, n_labels):
    rng, graph = random.Random(1), nx.powerlaw_cluster_graph(40, 4, 0.8, seed=1)
    edges = [(a, b, "knows") for a, b in graph.edges]
    return write_graph(folder, [str(rng.randrange(n_labels)) for _ in graph], edges)


def test_a_level_shows_the_best_of_each_shape(tmp_path, command):
    reading = social(tmp_path, 2)
    rows = gminer.mine(**reading, minsup=2, min_vertices=4, max_vertices=4)
    _, out, _ = command(
        "mine", *flags(reading), *["--minsup", "2", "--min-vertices", "4", "--max-vertices", "4"]
    )
    shapes, shown = by_shape(rows), shown_ids(out)
    assert f"{len(rows)} patterns of 4 vertices, the best of each of their 6 shapes" in out
    assert len(shown) == 10
    for group in shapes:
        assert max(row.support for row in group if row.id in shown) == max(r.support for r in group)
    assert len(by_shape(rows.ranked("support", 10))) < len(shapes) == 6
    assert "4-clique" in out


def test_among_many_shapes_every_number_of_edges_is_shown(tmp_path, command):
    edges = [(a, b, "knows") for a, b in nx.complete_graph(6).edges]
    reading = write_graph(tmp_path, ["x"] * 6, edges)
    _, out, _ = command(
        "mine", *flags(reading), *["--minsup", "1", "--min-vertices", "6", "--max-vertices", "6"]
    )
    assert "112 patterns of 6 vertices, the best of 11 of their 112 shapes" in out
    assert sorted(line.count("[knows]") for line in out.splitlines() if shown_ids(line)) == [
        *range(5, 16)
    ]


def shop(folder, stray_labels=0, order="order"):
    """Three employees take 60 orders, and a few orders have a note with a label of its own."""
    labels = [order] * 60 + ["employee"] * 3 + [f"note {at}" for at in range(stray_labels)]
    edges = [(60 + at % 3, at, "takes") for at in range(60)]
    edges += [(63 + at, at % 60, "is on") for at in range(stray_labels)]
    return flags(write_graph(folder, labels, edges))


@pytest.mark.parametrize(
    ("stray_labels", "order", "more"),
    [(0, "order", ""), (300, "it's an order, paid", "--directed --maximal --measure mni")],
)
def test_a_rare_label_is_named_with_a_command_that_finds_it(
    tmp_path, command, stray_labels, order, more
):
    graph = shop(tmp_path, stray_labels, order)
    _, _, err = command("mine", *graph, "--minsup", 20, "--max-vertices", 2, *more.split())
    advice = err[err.index("The label employee (3 vertices) is in no pattern") :]
    assert "note" not in advice
    [line] = [line for line in advice.splitlines() if "--overlap" in line]
    status, out, err = command(*shlex.split(line)[1:], "--json")
    first = json.loads(out.splitlines()[0])
    assert (status, {*first["vertices"].values()}, first["support"]) == (0, {order, "employee"}, 60)
    assert "in no pattern" not in err


def test_a_rare_label_that_no_overlap_would_admit_gets_its_threshold(tmp_path, command):
    graph = shop(tmp_path, 1)
    _, _, err = command("mine", *graph, "--minsup", 2, "--max-vertices", 2)
    assert "The label note 0 (1 vertex) is in no pattern" in err
    assert "--minsup of at most 1" in err
    assert "--overlap" not in err


@pytest.mark.parametrize(
    "more",
    [
        "--minsup 3",
        "--minsup 20 --exclude-label employee",
        "--minsup 20 --overlap edge",
        "--top 2",
        "--minsup 61",
    ],
)
def test_nothing_is_said_of_rare_labels_that_are_many_unwanted_or_admitted(tmp_path, command, more):
    status, _, err = command("mine", *shop(tmp_path, 300), "--max-vertices", 2, *more.split())
    assert status == 0
    assert "in no pattern" not in err
