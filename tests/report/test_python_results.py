"""What `mine` returns is what a folder gives back. It goes to files, processes, notebooks."""

import pickle
import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from sample_runs import NASTY, page_examples, random_graph, write_graph

import gminer

OPTIONS = {"minsup": 1, "max_vertices": 3, "max_edges": 3, "directed": True}


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    return gminer.mine(**write_graph(tmp_path_factory.mktemp("graph"), *random_graph()), **OPTIONS)


def test_a_mined_result_is_ranked_exported_and_reported_like_a_saved_one(mined, sample, tmp_path):
    saved = gminer.read_result(sample.out)
    assert type(mined) is type(saved) is gminer.Result
    assert mined.ranked("images", 9) == saved.ranked("images", 9) != mined.ranked(limit=9)
    assert mined.ranked(limit=9) == saved.ranked(limit=9) == mined[:9]
    assert mined[saved[5].id] == saved[5]
    assert gminer.support(None, mined.pattern_file(saved[-1].id)).images == saved[-1].images
    for ending in "csv", "lg", "graphml", "jsonl":
        ours, theirs = (one.export(tmp_path / f"{id(one)}.{ending}") for one in (mined, saved))
        assert ours.read_text() == theirs.read_text()
    mined.report(out=tmp_path / "report.html")
    assert page_examples(tmp_path) == page_examples(sample.out)
    with pytest.raises(gminer.InputError, match="has no folder"):
        mined.report()
    with pytest.raises(gminer.InputError, match="was mined"):
        mined.report(out=mined.run["options"]["graph"])


def test_a_result_with_a_folder_knows_it(tmp_path):
    result = gminer.mine(**write_graph(tmp_path, *random_graph()), minsup=4, out=tmp_path / "out")
    assert result.report() == tmp_path / "out/report.html"
    assert result.run == gminer.read_result(result.folder).run


def test_every_result_can_be_pickled(mined, sample):
    def copy(value):
        return pickle.loads(pickle.dumps(value))

    for result in mined, gminer.read_result(sample.out):
        assert (list(copy(result)), copy(result).run) == (sample.rows, result.run)
        assert copy(result).to_arrow() == result.to_arrow()
    graph = gminer.read_graph(pa.table({"source": [*"aab"], "target": [*"bcc"]}))
    found = gminer.support(copy(graph), "a -- b", overlap="edge", significance=2)
    assert (copy(found), found.images) == (found, 3)
    assert copy(found).occurrences() == found.occurrences()
    table = {"person": [*"aab"], "movie": [*"xyy"], "rating": [1, 2, 4]}
    weights = gminer.weights(table, ["person", "movie"])
    assert copy(weights).table == weights.table
    estimate = gminer.estimate(table, ["person", "movie"], "rating")
    assert copy(estimate).to_dict() == estimate.to_dict()


def test_a_result_is_an_arrow_stream(mined):
    assert pa.RecordBatchReader.from_stream(mined).read_all() == mined.to_arrow()
    assert not isinstance(mined, Sequence)  # or Polars would take the rows apart by itself
    assert (mined.index(mined[3]), mined[3] in mined, next(reversed(mined))) == (3, True, mined[-1])


def test_every_documented_field_is_an_attribute_of_a_row(mined):
    reference = (Path(__file__).parents[2] / "docs/reference/results.md").read_text()
    cells = re.findall(
        r"^\| (`.*?) \|", reference.partition("## Rows")[2].partition("\n## ")[0], re.M
    )
    fields = {*re.findall(r"\w+", " ".join(cells)), *mined.to_arrow().column_names}
    tested = gminer.support(mined.run["options"]["graph"], "a -- b -- c", significance=3)
    assert tested.p_value > 0 and mined[-1].p_value is None
    for row in tested, mined[-1]:
        record = row.to_dict() | {"pattern": row.pattern}
        assert {name: getattr(row, name) for name in fields} == dict.fromkeys(fields) | record
        assert fields <= {*dir(row)}
    assert not hasattr(tested, "p_values")


def parsed(markup):
    return ElementTree.fromstring(f"<all>{markup.replace('<br>', '<br/> ')}</all>")


def test_a_notebook_shows_drawings_a_gallery_and_a_summary(mined):
    def shown(markup):
        return len(parsed(markup).findall(".//{*}svg")), "".join(parsed(markup).itertext())

    row = mined[-1]
    assert shown(row.pattern._repr_svg_())[0] == shown(row._repr_html_())[0] == 1
    assert row.id in shown(row._repr_html_())[1]
    drawings, text = shown(mined._repr_html_())
    assert (drawings, f"{len(mined)} patterns" in text) == (12, True)
    assert mined.ranked("support")[0].id in text
    path = mined.run["options"]["graph"]
    assert "14 vertices" in shown(gminer.read_graph(path)._repr_html_())[1]
    assert shown(gminer.mine(path, minsup=99)._repr_html_()) == (
        0,
        "0 patterns at a threshold of 99.",
    )


def test_labels_stay_text_in_a_notebook(nasty):
    result = gminer.read_result(nasty.out)
    graph = gminer.read_graph(pa.table({"source": [1], "target": [2]}), labels={1: NASTY[1]})
    markup = result._repr_html_() + graph._repr_html_()
    markup += "".join(row._repr_html_() + row.pattern._repr_svg_() for row in result[:5])
    tags = {element.tag.rpartition("}")[2] for element in parsed(markup).iter()}
    assert not tags & {"script", "img"} and "<img" in "".join(parsed(markup).itertext())
