"""The scikit-learn transformer keeps that library's conventions, and sees no test graph in fit."""

import pickle
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import gminer


def molecule(atoms, is_ring=False):
    graph = (nx.cycle_graph if is_ring else nx.path_graph)(len(atoms))
    nx.set_node_attributes(graph, dict(enumerate(atoms)), "atom")
    nx.set_edge_attributes(graph, "single", "bond")
    return graph


def transformer(**options):
    return gminer.PatternFeatures(
        2, max_vertices=3, vertex_label="atom", edge_label="bond", **options
    )


@pytest.mark.parametrize(
    "check",
    [
        "estimator_cloneable",
        "estimator_repr",
        "no_attributes_set_in_init",
        "get_params_invariance",
        "set_params",
        "parameters_default_constructible",
        "do_not_raise_errors_in_init_or_set_params",
        "mixin_order",
        "valid_tag_types",
    ],
)
def test_the_checks_of_scikit_learn_that_need_no_table(check):
    getattr(estimator_checks, f"check_{check}")("PatternFeatures", gminer.PatternFeatures())


def test_the_columns_come_from_the_training_graphs_alone():
    with pytest.raises(NotFittedError):
        transformer().transform([molecule("CC")])
    fitted = transformer().fit([molecule("CCO"), molecule("CCC")])
    assert [*map(str, fitted.patterns_.values())] == ["a:C", "a:C -[single]- b:C"]
    tests = [molecule("NN"), molecule("CCC", is_ring=True), molecule("C"), molecule("")]
    expected = [[0, 0], [3, 3], [1, 0], [0, 0]]
    assert pickle.loads(pickle.dumps(fitted)).transform(tests).toarray().tolist() == expected
    for graph, row in zip(tests[:3], expected, strict=False):
        assert fitted.transform([graph]).toarray().tolist() == [row]
    assert not hasattr(clone(fitted), "patterns_")
    frame = transformer(binary=True, sparse_output=False).set_output(transform="pandas")
    frame = frame.fit([molecule("CCO"), molecule("CCC")]).transform(tests)
    assert [*frame] == [*fitted.patterns_] and (frame == np.sign(expected)).all(axis=None)
    with pytest.raises(gminer.InputError, match="directed"):
        fitted.transform([molecule("CC").to_directed()])


@pytest.mark.parametrize("ring", ["OCCN", ["O", ["C", "N"], "C", ["N", "O"]]])
def test_split_graphs_give_the_table_of_the_whole(ring):
    graphs = [molecule("CCO"), molecule("N"), molecule(ring, is_ring=True)] * 4
    whole = gminer.read_graph(graphs, vertex_label="atom", edge_label="bond")
    fitted, parts = transformer().fit(whole), gminer.split_graph(whole)
    expected = gminer.features(whole, fitted.patterns_.values()).to_sparse().toarray()
    assert whole.has_several_labels == (ring != "OCCN")
    assert expected[0].sum() == 6 and parts[1].vertex_labels == ("N",)
    assert (fitted.transform(parts[::-1]).toarray() == expected[::-1]).all()
    assert (fitted.transform(graphs).toarray() == expected).all()
    assert (fitted.transform([parts[1], graphs[0]]).toarray() == expected[[1, 0]]).all()


def test_a_grid_search_finds_that_rings_need_three_vertices():
    graphs = [molecule("CCC", is_ring=True), molecule("CCCC")] * 6
    pipeline = make_pipeline(transformer(binary=True), LogisticRegression())
    grid = GridSearchCV(pipeline, {"patternfeatures__max_vertices": [2, 3]}, cv=3)
    grid.fit(graphs, [1, 0] * 6)
    assert grid.cv_results_["mean_test_score"].tolist() == [0.5, 1]


def test_the_how_to_gets_the_published_accuracy(shared, monkeypatch, capsys):
    page = (Path(__file__).resolve().parents[2] / "docs/how-to/molecules.md").read_text()
    monkeypatch.chdir(shared / "data")
    exec(re.findall(r"```python\n(.*?)```", page, re.S)[0], {})
    assert capsys.readouterr().out == "85% ± 8%\n"
