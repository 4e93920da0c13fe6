"""Folders of many graphs, archives and workbooks."""

import gzip
import io
import tarfile
import zipfile

import pytest
from graph_views import edge_set, edges_of, labels_of, read, refusal, save

import gminer
from gminer.errors import InputError
from gminer.graph.load import read_graph
from gminer.graph.write import write_graph

TU = {
    "T_A.txt": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n",
    "T_graph_indicator.txt": "1\n1\n1\n2\n2\n",
    "T_node_labels.txt": "0\n1\n0\n0\n1\n",
    "T_edge_labels.txt": "7\n7\n8\n8\n7\n7\n",
    "T_graph_labels.txt": "1\n-1\n",
}
OGB = {
    "edge.csv.gz": "0,1\n1,2\n0,1\n0,2\n",
    "num-node-list.csv.gz": "3\n3\n",
    "num-edge-list.csv.gz": "2\n2\n",
    "node-feat.csv.gz": "5,0\n5,0\n7,1\n6,0\n5,0\n5,1\n",
    "graph-label.csv.gz": "0\n1\n",
}


def folder_of(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        save(folder, name, gzip.compress(text.encode()) if name.endswith(".gz") else text)
    return folder


def test_a_tudataset_has_labels_and_classes(tmp_path):
    folder = folder_of(tmp_path / "T", TU)
    write_graph(read_graph(folder), tmp_path / "T.lg")
    for path in folder, folder / "T_A.txt", tmp_path / "T.lg":
        graph = read_graph(path)
        assert (graph.directed, edges_of(graph)) == (False, edge_set(["127", "238", "457"]))
        assert labels_of(graph) == dict(zip("12345", "01001", strict=True))
        assert graph.parts.tolist() == [0, 0, 0, 1, 1]
        assert (graph.part_ids, graph.classes) == (("1", "2"), ("1", "-1"))
    assert not read_graph(folder, where="source<2").directed


def test_ogb_graphs_are_not_overlaid(tmp_path):
    raw = folder_of(tmp_path / "raw", OGB)
    for path in tmp_path, raw, raw / "edge.csv.gz":
        graph = read_graph(path, vertex_label="attribute1")
        pairs = ["0:0 0:1", "0:1 0:2", "1:0 1:1", "1:0 1:2"]
        assert edges_of(graph) == edge_set(map(str.split, pairs))
        assert ("".join(labels_of(graph).values()), graph.classes) == ("557655", ("0", "1"))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (TU | {"T_node_labels.txt": "0\n1\n"}, "has 2 rows, not 5"),
        (TU | {"T_A.txt": "1, 4\n"}, "is in another graph"),
        (TU | {"T_A.txt": "1, 6\n"}, "is not a vertex from 1 to 5"),
        (OGB | {"num-node-list.csv.gz": "2\n4\n"}, "is no vertex of its graph"),
        (OGB | {"num-node-list.csv.gz": "3\n" + "9" * 15}, "at most"),
        ({"edges.csv": "1,2\n"}, "Name a file in it"),
    ],
)
def test_broken_folders_are_refused(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read_graph(folder_of(tmp_path, files))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_an_archive_of_one_table(tmp_path):
    files = {"net/README.txt": "Read me", "__MACOSX/._g.sif": "", "net/g.sif": "a x b\n"}
    assert edges_of(read(tmp_path, zipped(files), "g.zip")) == edge_set(["abx"])
    with tarfile.open(tmp_path / "g.tar.bz2", "w:bz2") as tar:
        tar.add(folder_of(tmp_path / "k", {"out.k": "% asym\n2 1\n", "meta.k": "name: k"}), "./k")
    assert edges_of(read_graph(tmp_path / "g.tar.bz2")) == {("2", "1", "")}
    assert "holds a.csv and b.csv" in refusal(tmp_path, zipped({"a.csv": "", "b.csv": ""}))
    assert "cut short" in refusal(tmp_path, zipped(files)[:-30])


def workbook(**sheets):
    def cell(value):
        is_text = isinstance(value, str)
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>' if is_text else f"<c><v>{value}</v></c>"
        )

    files = {
        "_rels/.rels": '<Relationships><Relationship Id="w" Target="xl/workbook.xml" '
        'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/'
        'officeDocument"/>'
        "</Relationships>"
    }
    listed = links = ""
    for name, rows in sheets.items():
        cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        files[f"xl/worksheets/{name}.xml"] = (
            f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
        )
        listed += f'<sheet name="{name}" r:id="{name}"/>'
        links += f'<Relationship Id="{name}" Target="worksheets/{name}.xml" Type="/worksheet"/>'
    files["xl/workbook.xml"] = f"<workbook><sheets>{listed}</sheets></workbook>"
    files["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped(files)


EDGES = [["Payments in May"], [], ["from", "to", "sum"], [1, "Oslo, NO", 1.234], [1, 2, 20]]
NODES = [["id", "kind"], [1, "x"], [2, "y"], ["Oslo, NO", "y"]]


def test_a_workbook_is_read_like_its_csv(tmp_path):
    graph = read(tmp_path, workbook(May=EDGES, Empty=[]), "g.xlsx", where="sum<2")
    assert edges_of(graph) == {("1", "Oslo, NO", "")}


def test_sheets_are_chosen_by_name_and_never_by_guess(tmp_path):
    usual = save(tmp_path, "usual.xlsx", workbook(Nodes=NODES, Edges=EDGES))
    odd = save(tmp_path, "odd.xlsx", workbook(Who=NODES, May=EDGES))
    expected = {"1": "x", "2": "y", "Oslo, NO": "y"}
    assert labels_of(read_graph(usual, labels=usual)) == expected
    assert labels_of(read_graph(odd, sheet="May", labels=odd, labels_sheet="who")) == expected
    with pytest.raises(InputError, match="Give --sheet with 'Who' or 'May'"):
        read_graph(odd)


def test_a_table_of_examples_may_be_any_sheet(tmp_path):
    pairs = [["who", "film"], ["ann", "up"], ["bo", "up"]]
    path = save(tmp_path, "book.xlsx", workbook(Who=NODES, May=pairs))
    assert gminer.weights(path, objects="who,film", sheet="may").rows == 2
    with pytest.raises(InputError, match="Give --sheet with 'Who' or 'May'"):
        gminer.weights(path, objects="who,film")
