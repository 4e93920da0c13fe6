"""The page's filters, its address, the keyboard and printing, in a browser."""

from urllib.parse import urlencode

import networkx as nx
import pytest
from sample_runs import mined
from test_report_page import by_support, cards

ENTER, ESCAPE, DOWN = "\ue007", "\ue00c", "\ue015"
SHAPES = {
    "path": lambda g: nx.is_isomorphic(g, nx.path_graph(len(g))),
    "star": lambda g: len(g) > 3 and nx.is_isomorphic(g, nx.star_graph(len(g) - 1)),
    "tree": nx.is_tree,
    "cyclic": lambda g: not nx.is_tree(g),
    "ring": lambda g: len(g) > 2 and nx.is_isomorphic(g, nx.cycle_graph(len(g))),
    "clique": lambda g: len(g) > 2 and nx.is_isomorphic(g, nx.complete_graph(len(g))),
}


def values(browser):
    return browser.run("return [...new FormData(document.forms[0])].filter(([, v]) => v)")


def has_focus(browser, selector):
    return browser.run("return document.activeElement.matches(arguments[0])", selector)


def follow(browser, **view):
    browser.run("location.hash = arguments[0]", "-?" + urlencode(view, doseq=True))
    browser.settle()


def test_the_filter_of_shapes(browser, tmp_path):
    edges = [(a, b, "x") for a, b in nx.complete_graph(5).edges]
    rows = mined(tmp_path, ["x"] * 5, edges, directed=False, max_vertices=5, max_edges=10)
    browser.open(tmp_path / "out" / "report.html")
    for shape, fits in SHAPES.items():
        browser.choose("#shape", shape)
        assert cards(browser) == by_support([r for r in rows if fits(r.pattern.to_networkx())])


def test_several_labels_at_once(browser, sample):
    def having(*labels):
        fits = [
            r
            for r in sample.rows
            if all(r.pattern.labels.count(x) >= labels.count(x) for x in labels)
        ]
        return by_support(fits)[:60]

    browser.open(sample.out / "report.html")
    browser.click("#legend button:first-child")
    browser.click("#legend button:last-child")
    assert cards(browser) == having("drug", "gene") != having("gene")
    browser.choose("label:nth-of-type(7) [name=label]", "gene")
    assert cards(browser) == having("drug", "gene", "gene")
    browser.choose("#label", "Any")
    assert values(browser) == [["label", "gene"], ["label", "gene"], ["sort", "support"]]
    assert cards(browser) == having("gene", "gene")


@pytest.mark.parametrize(
    ("text", "labels"), [("1", {"1"}), ("c", {"C"}), ("12 CL", {"12", "Cl"}), ("l", {"Cl"})]
)
def test_a_search_for_a_label_finds_no_longer_one(browser, molecules, text, labels):
    browser.open(molecules.out / "report.html", fragment="#-?vertices=4")
    browser.type("#search", text)
    rows = [row for row in molecules.rows if row.n_vertices == 4]
    wanted = [row for row in rows if labels <= {*row.pattern.labels}]
    assert cards(browser) == by_support(wanted)
    assert 0 < len(wanted) < len(rows)


def test_a_search_in_notation_finds_no_longer_label(browser, molecules):
    browser.open(molecules.out / "report.html")
    for label in "1", "C":
        follow(browser, search=f"a:{label}", vertices=1)
        assert cards(browser) == [r.id for r in molecules.rows if r.pattern.labels == (label,)]


def test_controls_cards_and_address_agree_after_back_and_reloading(browser, sample):
    browser.open(sample.out / "report.html")
    states = [(values(browser), cards(browser))]
    for act in (
        lambda: browser.choose("#size", "3"),
        lambda: browser.type("#search", "drug blocks"),
        lambda: browser.choose("#label", "gene"),
        lambda: browser.choose("#sort", "Lowest support"),
    ):
        act()
        states.append((values(browser), cards(browser)))
        assert states[-1][1] != states[-2][1]
    browser.call("/refresh", {})
    assert (values(browser), cards(browser)) == states[-1]
    browser.call("/url", {"url": (sample.out / "run.json").as_uri()})
    for state in reversed(states):
        browser.back()
        assert (values(browser), cards(browser)) == state


def test_a_copied_link_has_the_filters_and_the_open_pattern(browser, sample):
    browser.open(sample.out / "report.html", fragment="#-?vertices=2&label=drug")
    shown = cards(browser)
    browser.click("#copy-view")
    assert browser.pasted().endswith("report.html#-?vertices=2&label=drug")
    browser.click("#gallery .card")
    browser.click("#copy-link")
    browser.open(sample.out / "report.html", fragment="#" + browser.pasted().partition("#")[2])
    assert browser.texts("#detail-id") == shown[:1]
    browser.press(ESCAPE)
    assert cards(browser) == shown
    assert has_focus(browser, "main *")


def test_a_link_to_what_is_absent_says_so(browser, sample):
    browser.open(sample.out / "report.html", fragment="#pnosuchthing?label=virus")
    assert (
        "pnosuchthing, which this run did not report" in browser.texts("#absent:not([hidden])")[0]
    )
    assert (cards(browser), values(browser)[0]) == ([], ["label", "virus"])
    browser.click("#reset")
    assert browser.texts("#absent:not([hidden])") == []
    assert len(cards(browser)) == 60


def test_the_focus_is_never_lost(browser, sample):
    def enter(selector):
        browser.run("document.querySelector(arguments[0]).focus()", selector)
        browser.press(ENTER)

    browser.open(sample.out / "report.html")
    enter("#more-gallery")
    assert has_focus(browser, "#gallery .card:nth-child(61)")
    browser.press(ENTER)
    for kin in "#parents", "#children":
        wanted = cards(browser, kin)[:1]
        enter(f"{kin} .card")
        assert browser.texts("#detail-id") == wanted
        assert has_focus(browser, "#detail-title")
    browser.press(ESCAPE)
    assert has_focus(browser, "#gallery .card:nth-child(61)")
    browser.run("document.getElementById('label').focus()")
    for _ in range(2):
        browser.press(DOWN)
    assert values(browser)[:-1] == [["label", "gene"]]
    assert has_focus(browser, "#label")
    enter("#reset")
    assert has_focus(browser, "#search")


def test_an_open_pattern_is_printed_once_and_whole(browser, sample):
    row = next(row for row in sample.rows if row.n_vertices == 2)
    browser.open(sample.out / "report.html", fragment=f"#{row.id}")
    sheets = browser.sheets()
    printed = "".join(sheets)
    assert len({*sheets}) == len(sheets) <= 4
    assert printed.count(f"Pattern{row.id}ofedges.csv") == 1
    assert all(kin in printed for kin in cards(browser, "#detail"))
    assert "Whatthenumbersmean" in printed
    assert "Levels" not in printed


def test_a_printed_gallery_names_its_filters_and_what_it_leaves_out(browser, sample):
    browser.open(sample.out / "report.html", fragment="#-?vertices=3&label=gene")
    found = [row for row in sample.rows if row.n_vertices == 3 and "gene" in row.pattern.labels]
    printed = "".join(browser.sheets())
    assert [row.id in printed for row in found].count(True) == 60
    assert "Onlythefirst60areprinted" in printed
    assert "Vertices:3·Vertexlabel:gene·Sortby:Highestsupport" in printed
    assert f"first60of{len(found)}" in printed
    browser.click("#all-gallery")
    assert cards(browser) == by_support(found)
    assert browser.texts("#rest-gallery:not([hidden])") == []
