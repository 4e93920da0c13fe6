"""The page of a census, used in a browser."""

import igraph
from test_report_page import cards

import gminer


def test_the_profile_leads_to_each_class(browser, tmp_path):
    rows = gminer.motifs(igraph.Graph.Famous("Zachary"), size=4, significance=20, out=tmp_path)
    browser.open(tmp_path / "report.html")
    assert cards(browser) == [row.id for row in rows]
    by_z = rows.ranked("count_z_score")
    assert browser.texts("#profile small") == [row.name for row in by_z]
    browser.click("#profile a")
    assert browser.texts("#detail-id") == [by_z[0].id]
    assert not any("Support" in text for text in browser.texts("#detail-facts dt"))
