"""What goes into the page: examples, kin, and what is left out. No browser is needed."""

import shutil
from itertools import permutations

import pytest
from sample_runs import edit_run, mined, name_of, page_data, page_examples, random_graph

import gminer
from gminer import Result, costs, writer
from gminer.mining import examples
from gminer.store.reading import read_folder
from gminer.writer import Effort, write_page, write_report


def graph_of(out):
    options = {"vertex_label": "type", "edge_label": "kind", "names": "title", "directed": True}
    return gminer.read_graph(out.parent / "edges.csv", labels=out.parent / "nodes.csv", **options)


def assert_occurrences(out, rows, labels, edges, induced=False):
    shown = page_examples(out)
    for row in rows:
        images = set()
        for occurrence in shown[row.id]:
            assert all(name == name_of(id) for id, name in occurrence)
            vertices = [int(id[1:]) for id, _ in occurrence]
            image = {(vertices[a], vertices[b], kind) for a, b, kind in row.pattern.edges}
            among = {edge for edge in edges if {*edge[:2]} <= {*vertices}}
            assert len({*vertices}) == row.n_vertices
            assert tuple(labels[v] for v in vertices) == row.pattern.labels
            assert image == among if induced else image <= among
            images.add((frozenset(vertices), frozenset(image)))
        assert len(images) == min(row.images, 3)


def test_examples_are_distinct_occurrences_with_names(sample):
    assert_occurrences(sample.out, sample.rows, sample.labels, sample.edges)


def test_examples_of_an_induced_run_are_induced(tmp_path):
    graph = random_graph(m=70)
    rows = mined(tmp_path, *graph, induced=True)
    assert_occurrences(tmp_path / "out", rows, *graph, induced=True)


def test_examples_in_many_graphs_are_found_in_a_sample_or_beyond_it(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "VERTICES_OF_A_SAMPLE", 10)
    chains = ["xyx"] * 118 + ["xyz"] * 2  # no sample has both of the last
    lines = [
        f"t # {at}\nv 0 {a}\nv 1 {b}\nv 2 {c}\ne 0 1 -\ne 1 2 -\n"
        for at, (a, b, c) in enumerate(chains)
    ]
    (tmp_path / "many.lg").write_text("".join(lines))
    rows = gminer.mine(tmp_path / "many.lg", measure="graphs", minsup=2, out=tmp_path / "out")
    graph, shown = gminer.read_graph(tmp_path / "many.lg"), page_examples(tmp_path / "out")
    label_of = dict(zip(graph.ids.to_pylist(), graph.vertex_codes, strict=True))
    assert len(rows) == 7
    for row in rows:
        assert len({frozenset(v[0] for v in one) for one in shown[row.id]}) == min(row.images, 3)
        for one in shown[row.id]:
            assert tuple("xyz"[label_of[v[0]]] for v in one) == row.pattern.labels


def test_parents_are_the_subpatterns_with_one_edge_less(sample):
    def holds(child, parent):
        return any(
            tuple(child.labels[v] for v in place) == parent.labels
            and all((place[a], place[b], kind) in child.edges for a, b, kind in parent.edges)
            for place in permutations(range(child.n_vertices), parent.n_vertices)
        )

    patterns = [row.pattern for row in sample.rows]
    assert page_data(sample.out)["columns"]["parents"] == [
        [at for at, p in enumerate(patterns) if p.n_edges == child.n_edges - 1 and holds(child, p)]
        for child in patterns
    ]


def test_the_report_is_the_same_after_the_graph_has_changed_or_gone(tmp_path, command):
    mined(tmp_path, *random_graph(), max_vertices=2)
    page = tmp_path / "out" / "report.html"
    before = page.read_bytes()
    assert str(tmp_path).encode() not in before
    for change in (
        lambda path: path.write_text("source,target,kind\nv00,v01,binds\n"),
        type(page).unlink,
    ):
        change(tmp_path / "edges.csv")
        page.unlink()
        assert command("report", page.parent)[0] == 0
        assert page.read_bytes() == before


def test_lost_examples_come_back_from_the_right_graph_only(tmp_path, command):
    graph, out = random_graph(), tmp_path / "out"
    rows = mined(tmp_path, *graph, max_vertices=2)
    (out / "examples.parquet").write_text("damaged")
    assert command("report", out)[0] == 0
    assert_occurrences(out, rows, *graph)

    (out / "examples.parquet").unlink()
    moved = shutil.copy(tmp_path / "edges.csv", tmp_path / "moved.csv")
    (tmp_path / "edges.csv").write_text("source,target,kind\nv00,v01,binds\n")
    assert "moved or changed" in command("report", out)[2]
    assert not any(page_examples(out).values())
    assert f"{len(rows)} patterns have no example" in (out / "report.html").read_text()
    status, _, err = command("report", out, "--graph", tmp_path / "edges.csv")
    assert status == 2
    assert "not the graph" in err
    assert command("report", out, "--graph", moved)[0] == 0
    assert_occurrences(out, rows, *graph)


@pytest.mark.parametrize("change", ["checksum", "induced"])
def test_examples_of_another_run_are_not_shown(change, copied):
    options = Result.read(copied).run["options"] | {"induced": True}
    edit_run(copied, **({"checksum": "0" * 64} if change == "checksum" else {"options": options}))
    write_report(copied)
    assert not any(page_examples(copied).values())


def test_the_search_for_examples_keeps_to_its_budgets(sample, copied, monkeypatch):
    def patterns_with_examples(effort):
        (copied / "examples.parquet").unlink()
        write_page(*read_folder(copied), graph_of(sample.out), effort, copied)
        return sum(map(bool, page_examples(copied).values()))

    assert patterns_with_examples(Effort(1000, 0, 10**6)) == len(sample.rows)
    assert patterns_with_examples(Effort(1000, 0, 0)) < len(sample.rows) / 2
    monkeypatch.setattr(examples, "STEPS_FOR_A_PATTERN", 0)
    monkeypatch.setattr(costs, "TASK", 10**9)  # beside which the matcher's own steps are nothing
    searches, matcher = [], examples.Matcher
    monkeypatch.setattr(examples, "Matcher", lambda *its: searches.append(its) or matcher(*its))
    with_examples = patterns_with_examples(Effort(1000, 11_500_000_000, 10**6))
    assert len(searches) == 10 < with_examples < len(sample.rows)  # parents need no search


def test_a_stopped_run_gets_a_short_page_of_the_best_of_each_size(sample, copied, monkeypatch):
    monkeypatch.setattr(writer, "IN_HASTE", writer.IN_HASTE._replace(patterns=8))
    edit_run(copied, complete=False, stopped="interrupted")
    page = write_report(copied, graph_of(sample.out)).read_text()
    assert f"holds 8 of the {len(sample.rows)} patterns" in page
    best = sorted(sample.rows, key=lambda row: -row.support)
    assert set(page_data(copied)["columns"]["id"]) == {
        row.id for size in (1, 2, 3) for row in [r for r in best if r.n_vertices == size][:3]
    }
    assert "are left out" not in Result.read(copied).report().read_text()
    assert page_data(copied)["columns"]["id"] == [row.id for row in sample.rows]
