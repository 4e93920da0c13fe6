import csv
import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gminer.errors import InputError
from gminer.tables.write import write_table

FORMULAS = ["=1+1", "'=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"]
PLAIN = ["-5", "+1.5e3", "-", "007", "NA", 'a,"b"\nc', "it's", "é"]


def batch(texts):
    ids = pa.array(texts)
    weights = pa.array([-0.5] * len(texts))
    return pa.record_batch([ids, ids.dictionary_encode(), weights], names=["=a", "b", "weight"])


def test_a_csv_runs_no_formula_and_keeps_all_else(tmp_path):
    batches = [batch(FORMULAS), batch(PLAIN)]
    assert write_table(iter(batches), batches[0].schema, tmp_path / "t.csv") == 15
    with (tmp_path / "t.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=a", "b", "weight"]
    assert rows == [[text, text, "-0.5"] for text in ["'" + f for f in FORMULAS] + PLAIN]


def test_parquet_holds_the_exact_text(tmp_path):
    rows = batch(FORMULAS + PLAIN)
    write_table([rows], rows.schema, tmp_path / "t.parquet")
    assert pq.read_table(tmp_path / "t.parquet").to_pydict() == rows.to_pydict()


def test_the_ending_chooses_tabs_and_compression(tmp_path):
    assert write_table([], batch(["x"]).schema, tmp_path / "t.tsv.gz") == 0
    assert gzip.decompress((tmp_path / "t.tsv.gz").read_bytes()).count(b"\t") == 2


def test_a_failure_leaves_the_old_file(tmp_path):
    def failing():
        yield batch(PLAIN)
        raise KeyboardInterrupt

    path = tmp_path / "t.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(failing(), batch(PLAIN).schema, path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_what_a_file_cannot_hold_is_refused(tmp_path, name):
    rows = pa.record_batch({"members": [["a", "b"]]})
    with pytest.raises(InputError, match=r"\.parquet"):
        write_table([rows], rows.schema, tmp_path / name)
