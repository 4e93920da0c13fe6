"""The page, used in a browser."""

import csv
import json
import shlex
import shutil
from typing import get_args

import pytest
from sample_runs import NASTY, edit_run, mined, page_data, page_examples, random_graph

import gminer
from gminer.config.measure import MeasureName
from gminer.report.terms import MEASURES
from gminer.store.reading import read_folder
from gminer.text import printable
from gminer.writer import Effort, write_page, write_report


def cards(browser, place="#gallery"):
    return browser.texts(f"{place} .card code")


def facts_of(browser):
    return dict(zip(*(browser.texts(f"#detail-facts {tag}") for tag in ("dt", "dd")), strict=True))


def by_support(rows):
    return [row.id for row in sorted(rows, key=lambda row: -row.support)]


def test_the_summary_and_the_gallery_page_by_page(browser, sample):
    browser.open(sample.out / "report.html")
    assert browser.texts("#incomplete") == []
    assert browser.texts(".tiles dd")[:4] == [
        str(len(sample.rows)),
        "1",
        "14",
        str(len(sample.edges)),
    ]
    sizes = [row.n_vertices for row in sample.rows]
    assert browser.texts("#levels .bar + td") == [str(sizes.count(size)) for size in (1, 2, 3)]
    assert cards(browser) == by_support(sample.rows)[:60]
    browser.click("#more-gallery")
    assert cards(browser) == by_support(sample.rows)[:120]
    assert browser.run("return performance.getEntriesByType('resource').length") == 0


def test_filters_search_and_sorting(browser, sample):
    browser.open(sample.out / "report.html")
    browser.choose("#size", "2")
    rows = [row for row in sample.rows if row.n_vertices == 2]
    assert cards(browser) == by_support(rows)
    browser.choose("#label", "drug")
    browser.choose("#edge-label", "blocks")
    browser.choose("#edges", "1")
    wanted = [
        r
        for r in rows
        if "drug" in r.pattern.labels and [e[2] for e in r.pattern.edges] == ["blocks"]
    ]
    assert cards(browser) == by_support(wanted) != []
    assert browser.texts("#count") == [f"{len(wanted)} of {len(sample.rows)} patterns"]
    browser.click("#reset")
    browser.type("#search", "GENE binds")
    browser.choose("#sort", "Most images")
    found = [row for row in sample.rows if all(w in str(row.pattern) for w in ("gene", "binds"))]
    found.sort(key=lambda row: (-row.images, -row.support))
    assert cards(browser) == [row.id for row in found[:60]]
    browser.click("#reset")
    browser.type("#search", found[-1].id)
    assert cards(browser) == [found[-1].id]


def test_a_pattern_has_its_numbers_occurrences_file_and_kin(browser, sample):
    row = next(
        row for row in sample.rows if row.n_vertices == 3 and row.images > 3 and row.support % 1
    )
    browser.open(sample.out / "report.html", fragment=f"#{row.id}")
    facts = facts_of(browser)
    assert float(facts["Lower bound"]) == pytest.approx(row.support, abs=1e-6)
    assert float(facts["Upper bound"]) == pytest.approx(row.upper, abs=1e-6)
    assert (facts["Images"], facts["Embeddings"]) == (str(row.images), str(row.embeddings))
    examples = page_examples(sample.out)[row.id]
    assert browser.texts("#occurrences td") == [
        "".join(v) for role in zip(*examples, strict=True) for v in role
    ]

    browser.click("#copy")
    pasted = json.loads(browser.pasted())
    assert pasted == {key: row.to_dict()[key] for key in ("pattern", "vertices", "edges")}

    parent = cards(browser, "#parents")[0]
    browser.click("#parents .card")
    assert browser.texts("#detail-id") == [parent]
    while browser.run("return !document.getElementById('rest-children').hidden"):
        browser.click("#more-children")
    assert row.id in cards(browser, "#children")
    browser.back()
    assert browser.texts("#detail-id") == [row.id]
    browser.click("#close")
    assert not browser.run("return document.getElementById('detail').open")


def test_labels_ids_and_options_stay_text(browser, nasty, tmp_path):
    out = shutil.copytree(nasty.out, tmp_path / "out")
    options = json.loads((out / "run.json").read_text())["options"]
    edit_run(out, options=options | {"graph": NASTY[1], "where": NASTY[0]}, version=NASTY[1])
    browser.open(write_report(out))
    assert browser.texts("h1 span") == [NASTY[1]]
    assert sorted(browser.texts("#legend button")) == sorted(map(printable, NASTY))
    for row in nasty.rows[: len(NASTY)] + nasty.rows[-1:]:
        browser.run("location.hash = arguments[0]", row.id)
        browser.settle()
        labels = row.pattern.labels
        assert browser.texts("#occurrences td code") == [printable(f"<b>{t}") for t in labels]
        assert browser.texts("#detail-drawing title")[-len(labels) :] == list(
            map(printable, labels)
        )
        assert tuple(json.loads(browser.texts("#detail-json")[0])["vertices"].values()) == labels
    assert browser.texts("img, b") == []
    assert len(browser.texts("script")) == 2
    assert browser.run("return window.hacked") is None


def test_a_narrow_window_needs_no_sideways_scrolling(browser, nasty):
    browser.open(nasty.out / "report.html", width=340, height=700)
    overflow = (
        "const e = document.querySelector(arguments[0]); return e.scrollWidth - e.clientWidth"
    )
    assert browser.run(overflow, "html") == 0
    browser.click("#gallery .card:last-child")
    assert browser.run("return document.getElementById('detail').open")
    assert browser.run(overflow, "#detail") == 0


def test_an_incomplete_run_says_so_at_the_top(browser, copied):
    edit_run(copied, complete=False, stopped="time limit", complete_to=2)
    browser.open(write_report(copied))
    [banner] = browser.texts("#incomplete")
    assert "incomplete" in banner
    assert "time limit. Patterns of up to 2 vertices" in banner
    assert browser.run("return document.elementFromPoint(5, 5).id") == "incomplete"
    assert browser.texts("#complete") == []
    assert browser.texts("#levels tbody th") == ["1", "2", "3 partial"]


def test_a_cut_page_says_so_wherever_it_counts(browser, sample, copied):
    edit_run(copied, complete=False, stopped="interrupted", complete_to=2)
    page = write_page(*read_folder(copied), None, Effort(8, 0, 0), copied)
    left_out = next(r.id for r in sample.rows if r.id not in page_data(copied)["columns"]["id"])
    browser.open(page, fragment=f"#{left_out}")
    total = len(sample.rows)
    assert (
        f"Of the {total} that were found, this page holds only 8" in browser.texts("#incomplete")[0]
    )
    assert browser.texts("#count") == [f"8 patterns on this page, of the run’s {total}"]
    assert browser.texts("#levels thead th")[1:3] == ["Frequent", "On this page"]
    assert browser.texts("#levels .bar + td + td") == ["2", "3", "3"]
    assert f"among the {total - 8} left out" in browser.texts("#absent")[0]


@pytest.mark.parametrize("selection", [{"maximal": True}, {"min_vertices": 3}, {"shape": "cyclic"}])
def test_the_levels_say_why_fewer_are_reported_than_are_frequent(browser, tmp_path, selection):
    rows = mined(tmp_path, *random_graph(), minsup=2, **selection)
    browser.open(tmp_path / "out" / "report.html")
    sizes = [row.n_vertices for row in rows]
    assert browser.texts("#levels thead th")[1:3] == ["Frequent", "Reported"]
    assert browser.texts("#levels .bar + td + td") == [str(sizes.count(n)) for n in (1, 2, 3)]
    assert f"--{min(selection).replace('_', '-')} " in browser.texts("#levels-notes")[0]


def test_a_run_without_patterns(browser, tmp_path):
    mined(tmp_path, *random_graph(), minsup=100)
    browser.open(tmp_path / "out" / "report.html")
    assert "--minsup" in browser.texts("#nothing")[0]
    assert cards(browser) == []
    assert "The nearest was this one: ν* 7." in browser.texts("#nothing")[0]
    assert browser.texts("#nothing svg text")[0] in ("drug", "gene")


def test_significance_is_shown_and_sorted_by(browser, tmp_path):
    rows = mined(tmp_path, *random_graph(), max_edges=2, minsup=2, significance=5)
    browser.open(tmp_path / "out" / "report.html")
    browser.choose("#sort", "Support: z, highest first")
    scores = {row.id: row.significance.z_score for row in rows}
    assert None in scores.values()
    order = sorted(by_support(rows), key=lambda id: (scores[id] is None, -(scores[id] or 0)))
    assert cards(browser) == order[:60]
    browser.click("#gallery .card")
    facts = facts_of(browser)
    assert float(facts["Support: z"]) == pytest.approx(scores[order[0]], abs=0.01)
    assert {"Image", "z", "p", "q"} < {*browser.texts("#terms dt")}
    assert "1 in 6" in browser.texts("#terms")[0]


def test_a_support_in_graphs_says_of_how_many(browser, molecules):
    browser.open(molecules.out / "report.html")
    assert browser.texts(".tiles div")[1] == "graphs must hold a pattern2 of 3"
    assert {*browser.texts("#gallery strong")} == {"in 2 of 3 graphs", "in 3 of 3 graphs"}
    browser.click("#gallery .card")
    assert facts_of(browser)["Support"] == "in 3 of 3 graphs (exact)"


def test_every_measure_overlap_and_induced_is_explained(browser, copied):
    assert {*MEASURES} == {*get_args(MeasureName)} - {"all"}
    options = json.loads((copied / "run.json").read_text())["options"]
    edit_run(copied, options=options | {"measure": "mis", "overlap": "label:gene", "induced": True})
    browser.open(write_report(copied))
    assert browser.texts("#terms dt") == ["Support (MIS)", "Overlap", "Image", "Induced"]
    assert "with one of the labels gene" in browser.texts("#terms dd")[1]


def test_rows_without_a_count_say_so_and_have_the_most_images(browser, tmp_path):
    rows = mined(tmp_path, *random_graph(), max_edges=2, tau=5)
    uncounted = {row.id for row in rows if row.images is None}
    browser.open(tmp_path / "out" / "report.html", fragment="#-?sort=images")
    assert {*cards(browser)[: len(uncounted)]} == uncounted != set()
    assert browser.texts("#gallery strong + span").count("images over τ") == len(uncounted)
    assert "τ" in browser.texts("#terms dt")


@pytest.mark.parametrize("run", ["sample", "nasty", "molecules"])
def test_the_command_on_the_page_lists_the_occurrences(
    browser, run, request, command, tmp_path, monkeypatch
):
    run = request.getfixturevalue(run)
    for row in run.rows[0], next(row for row in run.rows[::-1] if "\x1b" not in str(row.pattern)):
        browser.open(run.out / "report.html", fragment=f"#{row.id}")
        browser.click("#copy-command")
        monkeypatch.chdir(shutil.copytree(run.out.parent, tmp_path / row.id))
        status, out, err = command(*shlex.split(browser.pasted())[1:], "--json")
        assert status == 0, err
        assert json.loads(out)["support"] == pytest.approx(row.support, rel=0.01)
        with (tmp_path / row.id / "found.csv").open(encoding="utf-8") as file:
            assert len(list(csv.DictReader(file))) == row.images


@pytest.mark.parametrize("width", [1280, 340])
def test_no_text_of_a_drawing_is_small(browser, molecules, nasty, width):
    smallest = """return Math.min(...[...document.querySelectorAll(arguments[0] + " svg text")]
        .map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
    for run in molecules, nasty:
        browser.open(run.out / "report.html", width, fragment="#-?sort=largest")
        assert 9 < browser.run(smallest, "#gallery") <= 12
        assert browser.run("return document.documentElement.scrollWidth") <= width
        browser.click("#gallery .card")
        assert 9 < browser.run(smallest, "#detail") <= 12


def test_an_opened_pattern_has_its_labels_whole(browser, tmp_path):
    labels = [
        f"regulation of the transcription of {kind} by RNA polymerase II in the nucleus"
        for kind in ("genes", "operons")
    ]
    [*_, row] = mined(tmp_path, labels, [(0, 1, "binds")])
    browser.open(tmp_path / "out" / "report.html", fragment=f"#{row.id}")
    on_cards = " ".join(browser.texts("#gallery svg text"))
    assert all(part in on_cards for part in ("…", "genes", "operons"))
    genes, operons = browser.texts("#legend button")
    assert ("genes" in genes, "operons" in operons) == (True, True)
    assert all(label in " ".join(browser.texts("#detail-drawing text")) for label in labels)


def test_a_notebook_shrinks_no_drawing_and_says_of_how_many_graphs(browser, molecules, tmp_path):
    result = gminer.read_result(molecules.out)
    style = "<style>svg { max-width: 100%; height: auto }</style>"  # as Jupyter's
    (tmp_path / "cell.html").write_text(
        f"<meta charset=utf-8>{style}{result._repr_html_()}", "utf-8"
    )
    browser.open(tmp_path / "cell.html", width=300)
    [text] = browser.texts("body")
    assert "patterns in at least 2 of 3 graphs." in text
    assert "in 3 of 3 graphs" in text
    shown = [row for row in molecules.rows if row.id in text]
    assert (shown[0].n_vertices, shown[-1].n_vertices, shown[-1].n_edges) == (1, 22, 22)
    scales = "return [...document.querySelectorAll('svg')].map(svg => svg.getScreenCTM().a)"
    assert browser.run(scales) == [1] * 12


def test_a_pattern_in_time_reads_as_a_sequence(browser, tmp_path):
    (path := tmp_path / "paid.csv").write_text(
        "from,to,t,how\nu,v,2,wire\nv,w,1,cash\nu,v,3,cash\n"
    )
    reading = {"directed": True, "time": "t", "within": 2, "edge_label": "how"}
    row = gminer.mine(path, minsup=1, out=tmp_path / "out", **reading)[-1]
    browser.open(tmp_path / "out/report.html", fragment=f"#{row.id}")
    assert browser.texts("#detail-events li") == ["a → b cash", "c → a wire", "c → a cash"]
    assert facts_of(browser)["Size"] == "3 vertices, 3 events"
    [copied] = browser.texts("#detail-json")
    assert gminer.support(path, copied, **reading).id == row.id
    [command] = browser.texts("#detail-command")
    assert "--time t --within 2" in command
