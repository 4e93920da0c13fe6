"""Columns that are not plain text, and files that are not plain bytes."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from graph_views import build_graph, edge_set, edges_of

from gminer import stats
from gminer.errors import InputError
from gminer.graph.load import read_graph
from gminer.graph.write import write_graph
from gminer.tables.write import write_table

ROWS = pa.record_batch({"source": ["a"], "target": ["b"]})
MAGIC = {"gz": b"\x1f\x8b", "GZ": b"\x1f\x8b", "bz2": b"BZh", "xz": b"\xfd7z", "zst": b"\x28\xb5"}


@pytest.mark.parametrize("plain", ["csv", "parquet"])
@pytest.mark.parametrize("packing", MAGIC)
def test_what_is_named_packed_is_packed(tmp_path, plain, packing):
    table, graph = (tmp_path / f"{stem}.{plain}.{packing}" for stem in "tg")
    write_table([ROWS], ROWS.schema, table)
    write_graph(build_graph("a", "b"), graph)
    for path in (table, graph):
        assert path.read_bytes().startswith(MAGIC[packing])
        assert edges_of(read_graph(path)) == edge_set(["ab"])


@pytest.mark.parametrize("name", ["t.csv.zip", "t.tar.gz", "t.jsonl.gz"])
def test_other_packings_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="can't write"):
        write_table([ROWS], ROWS.schema, tmp_path / name)


@pytest.mark.parametrize("name", ["run-10:30.parquet", "a:b/t.csv", "~/t.parquet", "~/t.csv"])
def test_a_path_is_only_a_path(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write_table([ROWS], ROWS.schema, Path(name))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / name]
    assert read_graph(f"./{name}").n_edges == 1


def test_categories_of_string_views_as_polars_has_them():
    names = pa.array(["a", "b", "c"], pa.string_view())
    source, target = (
        pa.DictionaryArray.from_arrays(pa.array(codes, pa.uint32()), names)
        for codes in ([0, 1], [1, 2])
    )
    table = pa.table({"source": source, "target": target})
    assert edges_of(read_graph(table)) == edge_set(["ab", "bc"])
    assert stats.weights(table, "source,target", shared_objects=True).objects == 3
    lists = pa.table({"ids": pa.array([["a", "b"], None], pa.large_list(pa.string_view()))})
    assert stats.weights(lists, "ids").objects == 2


def test_categories_in_many_chunks(tmp_path):
    frames = [
        pd.DataFrame(
            {"source": [f"{part}{i}" for i in range(100)], "target": part}, dtype="category"
        )
        for part in "abc"
    ]
    table = pa.concat_tables(map(pa.Table.from_pandas, frames))
    pq.write_table(table, tmp_path / "t.parquet", row_group_size=100)
    for given in (table, tmp_path / "t.parquet"):
        assert read_graph(given).n_edges == 300
        assert stats.weights(given, "source,target").objects == 303


def test_intervals_and_periods_are_labels_as_pandas_prints_them(tmp_path):
    frame = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, 4]})
    frame["size"] = pd.cut([1, 50, 500], [0, 10, 100])
    frame["month"] = pd.PeriodIndex(["2024-01", "2024-02", None], freq="M")
    assert read_graph(frame, edge_label="size").edge_labels == ("", "(0, 10]", "(10, 100]")
    assert read_graph(frame, edge_label="month").edge_labels == ("", "2024-01", "2024-02")
    frame.assign(size=pd.arrays.IntervalArray.from_breaks([0, 1, 2, 3])).to_parquet(tmp_path / "t")
    script = (  # in a process that has not met pandas
        "from gminer.graph.load import read_graph; "
        "print(*(read_graph('t', edge_label=c).edge_labels[1] for c in ('size', 'month')))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == (
        b"(1, 2] 2024-01"
    )
