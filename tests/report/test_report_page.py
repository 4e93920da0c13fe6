"""The page, used in a browser."""

import json
import shutil

import browser as chromium
import pytest
from sample_runs import NASTY, edit_run, mined, page_examples, random_graph

from gminer.text import printable
from gminer.writer import write_report

pytestmark = pytest.mark.skipif(
    not (chromium.CHROMIUM and chromium.DRIVER), reason="chromium and chromedriver are not on PATH"
)


@pytest.fixture(scope="module")
def one_browser(tmp_path_factory):
    with chromium.started(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def browser(one_browser):
    yield one_browser
    assert one_browser.errors() == []


def cards(browser, place="#gallery"):
    return browser.texts(f"{place} .card code")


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
    browser.click("#more")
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
    row = next(row for row in sample.rows if row.n_vertices == 3 and row.images > 3)
    browser.open(sample.out / "report.html", fragment=f"#{row.id}")
    facts = dict(zip(*(browser.texts(f"#detail-facts {tag}") for tag in ("dt", "dd")), strict=True))
    assert float(facts["Lower bound"]) == pytest.approx(row.support, abs=1e-6)
    assert float(facts["Upper bound"]) == pytest.approx(row.upper, abs=1e-6)
    assert (facts["Images"], facts["Embeddings"]) == (str(row.images), str(row.embeddings))
    examples = page_examples(sample.out)[row.id]
    assert browser.texts("#occurrences td") == ["".join(v) for found in examples for v in found]

    browser.click("#copy")
    browser.run("document.getElementById('copy').after(document.createElement('textarea'))")
    browser.type("textarea", "\ue009v")  # Ctrl-V
    pasted = json.loads(browser.run("return document.querySelector('textarea').value"))
    assert pasted == {key: row.to_dict()[key] for key in ("pattern", "vertices", "edges")}

    parent = cards(browser, "#parents")[0]
    browser.click("#parents .card")
    assert browser.texts("#detail-id") == [parent]
    while browser.run("return !document.getElementById('more-children').hidden"):
        browser.click("#more-children")
    assert row.id in cards(browser, "#children")
    browser.call("/back", {})
    browser.settle()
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


def test_a_run_without_patterns(browser, tmp_path):
    mined(tmp_path, *random_graph(), minsup=100)
    browser.open(tmp_path / "out" / "report.html")
    assert "--minsup" in browser.texts("#nothing")[0]
    assert cards(browser) == []


def test_significance_is_shown_and_sorted_by(browser, tmp_path):
    rows = mined(tmp_path, *random_graph(), max_edges=2, minsup=2, significance=5)
    browser.open(tmp_path / "out" / "report.html")
    browser.choose("#sort", "Support: z, highest first")
    scores = {row.id: row.significance.z_score for row in rows}
    assert None in scores.values()
    order = sorted(by_support(rows), key=lambda id: (scores[id] is None, -(scores[id] or 0)))
    assert cards(browser) == order[:60]
    browser.click("#gallery .card")
    facts = dict(zip(*(browser.texts(f"#detail-facts {tag}") for tag in ("dt", "dd")), strict=True))
    assert float(facts["Support: z"]) == pytest.approx(scores[order[0]], abs=0.01)
