"""Real files against their published counts."""

import pytest

from gminer.graph.load import read_graph

FACEBOOK = {"labels": "musae-facebook/facebook_target.csv", "vertex_label": "page_type"}
EMAIL = {"labels": "email-eu-core/email-Eu-core-department-labels.txt", "directed": True}
ECOLI = {"labels": "ecoli-alon/coliInterFullNames.txt", "keep_isolated": True, "names": 2}
ECOLI |= {"source": 2, "target": 1, "edge_label": 3, "directed": True}
QUAKERS = {"labels": "formats/quaker-nodes.csv", "vertex_label": "gender"}


@pytest.mark.parametrize(
    ("name", "options", "counts"),
    [
        ("musae-facebook/facebook_edges.csv", FACEBOOK, (22470, 170823, 4, 0)),
        ("dblp0305/dblp0305.txt", {"edge_label": 3}, (109044, 233961, 0, 3)),
        ("facebook-combined/facebook_combined.txt", {}, (4039, 88234, 0, 0)),
        ("citeseer/citeseer.lg", {"directed": True}, (3312, 4591, 6, 78)),
        ("hprd/HPRD.graph", {}, (9460, 34998, 307, 0)),
        ("email-eu-core/email-Eu-core.txt", EMAIL, (1005, 24929, 42, 0)),
        ("ecoli-alon/coliInterFullVec.txt", ECOLI, (424, 519, 0, 3)),
        ("gspan-chemical/Chemical_340", {}, (9189, 9317, 66, 4)),
        ("gspan-chemical/Compound_422", {}, (16714, 17854, 21, 4)),
        ("MUTAG", {}, (3371, 3721, 7, 4)),
        ("umls/umls.tsv", {"format": "triples", "directed": True}, (135, 6529, 0, 46)),
        ("bitcoin-otc/soc-sign-bitcoinotc.csv.gz", {"directed": True}, (5881, 35592, 0, 0)),
        ("college-msg/CollegeMsg.txt.gz", {}, (1899, 13838, 0, 0)),
        ("peer-lg/pdb1.lg", {}, (20226, 83356, 21, 1)),
        ("formats/quakers-network.graphml", {}, (96, 162, 0, 0)),
        ("formats/quaker-edges.csv", QUAKERS, (96, 162, 2, 0)),
        ("formats/polbooks.gml", {"vertex_label": "value"}, (105, 441, 3, 0)),
        ("formats/USAir97.net", {}, (332, 2126, 0, 0)),
        ("formats/soc-dolphins.mtx", {}, (62, 159, 0, 0)),
        ("formats/out.dimacs10-netscience", {}, (1461, 2742, 0, 0)),
        ("formats/CA-GrQc.txt", {}, (5242, 14484, 0, 0)),
        ("formats/galFiltered.sif", {"edge_label": "none"}, (330, 358, 0, 0)),
        ("formats/galFiltered.sif", {}, (330, 359, 0, 2)),  # one pair is both pp and pd
        ("formats/string_interactions.tsv", {}, (28, 120, 0, 0)),
        ("formats/anna.col", {}, (138, 493, 0, 0)),
    ],
)
def test_counts(shared, monkeypatch, name, options, counts):
    monkeypatch.chdir(shared / "data")
    graph = read_graph(name, **options)
    labels = len(graph.vertex_labels), len(graph.edge_labels)
    assert (graph.n_vertices, graph.n_edges, *labels) == counts
    assert graph.directed == options.get("directed", False)
