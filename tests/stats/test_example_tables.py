import csv
import json
import pickle

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from gminer import stats
from gminer.cli import main
from gminer.errors import InputError

CLEAN = "person,movie,rating\nann,up,1.5\nann,it,2\nbo,it,4\n007,NA,8\n7,NA,3\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding="utf-8", newline="")
        return path

    return save


def result_of(table, **options):
    return stats.estimate(table, "person,movie", "rating", **options).to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "Ratings of May,,\n,,\n" + CLEAN + ",,\n\n",
        "# a remark\n" + CLEAN.replace("bo,", "# another\nbo,"),
        CLEAN.replace("person,movie", "Person,MOVIE"),
        CLEAN.replace("ann,up", "ann\xa0e\u0301,up").replace("ann,it", "ann é,it"),
    ],
)
def test_files_as_people_save_them(saved, text):
    expected = result_of(saved(CLEAN))
    assert (expected["effective_sample_size"], expected["objects"]) == (pytest.approx(3), 7)
    assert expected["mean"] == pytest.approx((1.5 + 4 + 5.5) / 3)
    assert result_of(saved(text)) == expected


def test_tables_in_memory_and_parquet_equal_the_file(saved, tmp_path):
    frame = pd.read_csv(saved(CLEAN), dtype={"person": str}, keep_default_na=False)
    frame.to_parquet(tmp_path / "table.parquet")
    tables = [
        tmp_path / "table.parquet",
        frame,
        frame.astype({"movie": "category", "rating": "float32"}),
        pa.table(frame),
        frame.to_dict("list"),
        frame.to_dict("records"),
    ]
    for table in tables:
        assert result_of(table) == result_of(saved(CLEAN))


@pytest.mark.parametrize(
    ("delimiter", "cells", "options", "total"),
    [
        (",", ["1.234", "2"], {}, 3.234),
        (",", ['"1,234.5"', '"2,000"'], {}, 3234.5),
        (",", ['"1,5"', "2"], {}, 3.5),
        (",", ["−5", "+1E2", ".5"], {}, 95.5),
        (",", ["TRUE", "false", "yes"], {}, 2),
        (";", ["1.234,5", "2.000"], {}, 3234.5),
        (";", ["1\xa0234,5", "1,250"], {}, 1235.75),
        (";", ["1'234.5", "0.125"], {}, 1234.625),
        (";", ["1.234", "2"], {"decimal": "comma"}, 1236),
        (";", ["1.234", "2"], {"decimal": "point"}, 3.234),
    ],
)
def test_numbers_as_people_write_them(saved, delimiter, cells, options, total):
    path = saved(f"id{delimiter}x\n" + "".join(f"a{delimiter}{cell}\n" for cell in cells))
    assert stats.estimate(path, "id", "x", **options).mean * len(cells) == pytest.approx(total)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2", "1.234"], "--decimal"),
        (["2", "1,234"], "--decimal"),
        (["1,5", "1.234"], "--decimal"),
        (["1.5", "2,5", "3.5"], "in one way"),
        (["2", "45%"], "not a number"),
        (["2", "1e200"], "larger unit"),
        (["2", ""], "--drop-missing"),
        (["2", "#N/A"], "--drop-missing"),
    ],
)
def test_a_doubtful_number_stops_at_its_line(saved, cells, message):
    path = saved("id;x\n" + "".join(f"a;{cell}\n" for cell in cells))
    with pytest.raises(InputError, match=rf"table\.csv, line 3: .*{message}"):
        stats.estimate(path, "id", "x")


def test_a_row_is_never_silently_taken_for_a_comment(saved):
    path = saved(CLEAN + "#1,up,5\n")
    with pytest.raises(InputError, match=r"line 7: .*--comments none"):
        result_of(path)
    assert result_of(path, comments="none")["rows"] == 6
    assert result_of(path, comments="#")["rows"] == 5
    assert result_of(saved("person,movie,rating\n#1,up,5\n#2,it,3\n"))["rows"] == 2


def test_ids_that_differ_in_case_stay_apart_with_a_note(saved):
    result = stats.weights(saved(CLEAN + "Ann,jaws,5\n"), "person")
    assert result.objects == 5
    assert "'ann' and 'Ann'" in result.notes[0]


def test_cells_of_many_objects(saved):
    """Three clubs that overlap in pairs, and two with no member and no theme."""
    members = [["ann", "bo"], ["bo", "cy", "bo"], ["di"], [], None]
    themes = ["chess", "go", "chess; go", "", None]
    path = saved("club,members,themes\n1,ann;bo,chess\n2,bo; cy;bo;,go\n3,di,chess; go\n4,,\n5,,\n")
    for table in (path, {"members": members, "themes": themes}):
        result = stats.weights(table, "members,themes", list_separator=";")
        assert result.weights == pytest.approx([0.5, 0.5, 0.5, 1, 1])
        assert result.objects == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (CLEAN + "Total,,18.5\n", "line 7: 'Total' looks like a row of totals"),
        ("person,movie,rating\n", "no rows"),
        (CLEAN.replace("movie", "movies"), "'movies'"),
    ],
)
def test_an_unusable_table_names_the_cure(saved, text, message):
    with pytest.raises(InputError, match=message):
        result_of(saved(text))


def test_weights_survive_pickling(saved):
    for table in (saved(CLEAN), {"person": ["ann", "ann", "bo"]}):
        result = stats.weights(table, "person")
        assert pickle.loads(pickle.dumps(result)).table.equals(result.table)


def invoke(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.stdout, result.stderr


def test_weights_keeps_every_column_of_the_table(saved, tmp_path):
    path = saved("a,b,weight\n007,=x,70\n=x,z,80\nz,007,90\n")
    out = tmp_path / "out.csv"
    printed, notes = invoke(
        "weights", path, "--objects", "a,b", "--shared-objects", "--out", out, "--json"
    )
    assert json.loads(printed)["effective_sample_size"] == pytest.approx(1.5)
    assert "input_weight" in notes
    assert list(csv.reader(out.read_text().splitlines())) == [
        ["a", "b", "input_weight", "weight"],
        ["007", "'=x", "70", "0.5"],
        ["'=x", "z", "80", "0.5"],
        ["z", "007", "90", "0.5"],
    ]


def test_parquet_keeps_its_types_and_all_skips_what_does_not_apply(tmp_path):
    table = pa.table({"members": [[1, 2], [2, 3]], "fee": pa.array([5, None], pa.int8())})
    source, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(table, source)
    _, notes = invoke("weights", source, "--objects", "members", "--scheme", "all", "--out", out)
    written = pq.read_table(out)
    assert written.select(["members", "fee"]).equals(pq.read_table(source))
    assert written.column_names[2:] == ["weight_fmn", "weight_ind", "weight_eqw"]
    assert "MinVar is left out" in notes


def test_estimate_prints_what_the_library_returns(saved):
    path = saved(CLEAN)
    command = ["estimate", path, "--objects", "person,movie", "--value", "rating"]
    printed, _ = invoke(*command, "--range", -10, 10, "--json")
    assert json.loads(printed) == result_of(path, range=(-10, 10))
    printed, _ = invoke(*command, "--variance", 1, "--scheme", "all")
    assert all(word in printed for word in ("--range LOW HIGH", "above --variance", "Assumed: "))


def test_a_spreadsheet_error_is_neither_a_comment_nor_an_object(saved):
    lines = zip(["ratio", "1", "#DIV/0!", "2", "3", "4"], CLEAN.splitlines(), strict=True)
    text, expected = "".join(f"{cell},{line}\n" for cell, line in lines), result_of(saved(CLEAN))
    assert result_of(saved(text)) == result_of(saved(text), comments="#") == expected
    with pytest.raises(InputError, match=r"line 4: '#REF!' in 'person' is a spreadsheet's error"):
        result_of(saved(CLEAN.replace("bo", "#REF!")))


def test_the_commands_take_a_config(saved, tmp_path):
    path, config = saved(CLEAN), tmp_path / "run.yaml"
    config.write_text("objects: [person, movie]\nscheme: all\njson: true\nout: weighted.csv\n")
    result = CliRunner().invoke(main, ["weights", str(path), "--config", str(config)])
    assert json.loads(result.stdout.splitlines()[0])["rows"] == 5
    assert "weight_eqw" in (tmp_path / "weighted.csv").read_text()
    config.write_text("objects: person,movie\nvalue: movie\nrange: [1, 10]\njson: true\n")
    command = ["estimate", str(path), "--config", str(config), "--value", "rating"]
    assert json.loads(CliRunner().invoke(main, command).stdout) == result_of(path, range=(1, 10))
