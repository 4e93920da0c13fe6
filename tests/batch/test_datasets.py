"""Datasets come from a local server or folder here, never from their publishers."""

import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import msgspec
import pytest

import gminer
from gminer.cli import exit_status
from gminer.datasets.catalogue import File, catalogue
from gminer.datasets.get import get_dataset
from gminer.tables.lines import PACKED_SUFFIXES
from gminer.tables.packing import writing

EDGES = b"0 1 1\n1 2 3\n2 0 3\n"
SOCIAL = "10 1 11 12 99\n11 3 10 98\n12 1\n13 2 97 96\n11 3 10 98\n"
PROPERTIES = "10#1#3#1111#a\n11#3#2#1011#b\n12#1#0#1111#a\n99#1#1#0000#c\n"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            kind = self.path.split("/")[1]
            body = gzip.compress(b"0 1 2\n" if kind == "other" else EDGES)
            self.send_response(404 if kind == "gone" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:10] if kind == "cut" else body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def small_set(address):
    file = File("edges.txt", f"{address}/edges.txt.gz", hashlib.sha256(EDGES).hexdigest())
    return msgspec.structs.replace(catalogue()["dblp-0305"], files={"graph": file})


def edges_of(graph):
    ids = graph.ids.to_pylist()
    return [(ids[a], ids[b]) for a, b in zip(graph.sources, graph.targets, strict=True)]


def labels_of(graph):
    labels = [graph.vertex_labels[code] for code in graph.vertex_codes]
    return dict(zip(graph.ids.to_pylist(), labels, strict=True))


def test_the_catalogue_is_listed_with_its_credits(capsys):
    assert exit_status(["datasets", "list", "--json"]) == 0
    entries = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert {entry["name"]: entry["way"] for entry in entries} == {
        **dict.fromkeys(["facebook-pages", "facebook-ego", "citeseer"], "download"),
        **dict.fromkeys(["dblp-0305", "dblp-0507"], "download"),
        **dict.fromkeys(["facebook-uniform", "facebook-mhrw"], "import"),
        **{f"barabasi-{n}": "generated" for n in range(2, 7)},
    }
    assert all(entry[key] for entry in entries for key in ("publisher", "credit", "terms"))


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_download_gives_a_graph_that_needs_no_options(server, tmp_path, capsys, mirrored):
    dataset = small_set(f"{server}/{'gone' if mirrored else 'good'}")
    get_dataset(dataset, tmp_path, f"{server}/good/" if mirrored else None)
    graph = gminer.read_graph(tmp_path / "graph.lg")
    assert edges_of(graph) == [("0", "1"), ("0", "2"), ("1", "2")]
    assert [graph.edge_labels[code] for code in graph.edge_codes] == ["1", "3", "3"]
    assert "Berlingerio" in (tmp_path / "SOURCE.txt").read_text()
    assert "edges.txt.gz" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("cut", "ended early.*--from"), ("gone", "Not Found.*--from"), ("other", "checksum differs")],
)
def test_a_failed_download_writes_nothing(server, tmp_path, kind, cause):
    with pytest.raises(gminer.GminerError, match=cause):
        get_dataset(small_set(f"{server}/{kind}"), tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("origin", ["copies", "copies/dblp0305", "copies/dblp0305/edges.txt"])
def test_a_copy_is_found_by_its_tree_folder_or_file(tmp_path, origin):
    (tmp_path / "copies/dblp0305").mkdir(parents=True)
    (tmp_path / "copies/dblp0305/edges.txt").write_bytes(EDGES)
    graph = get_dataset(small_set("unused"), tmp_path / "set", str(tmp_path / origin))
    assert (graph.n_edges, graph.edge_labels) == (3, ("1", "3"))


def import_sample(folder, *flags, social=SOCIAL, properties=PROPERTIES):
    (folder / "mhrw-socialgraph-anonymized.txt.gz").write_bytes(gzip.compress(social.encode()))
    (folder / "mhrw-nodeproperties-anonymized.txt").write_text(properties)
    places = "--from", str(folder), "--to", str(folder / "set")
    return exit_status(["datasets", "get", "facebook-mhrw", *places, *flags])


def test_a_sample_keeps_every_sampled_user_and_only_their_edges(tmp_path):
    assert import_sample(tmp_path) == 0
    graph = gminer.read_graph(tmp_path / "set/graph.lg")
    assert edges_of(graph) == [("10", "11"), ("10", "12")]
    assert labels_of(graph) == {"10": "1111", "11": "1011", "12": "1111", "13": ""}
    assert import_sample(tmp_path, "--label-column", "5") == 0
    graph = gminer.read_graph(tmp_path / "set/graph.lg")
    assert labels_of(graph) == {"10": "a", "11": "b", "12": "a", "13": ""}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"social": SOCIAL + "14,1,10\n"}, "line 6: this is not"),
        ({"social": SOCIAL, "properties": PROPERTIES[:-6]}, "middle of line 4"),
        ({"social": "\n"}, "lists no user"),
        ({"properties": "10#1#3\n"}, "line 1: there are 3 columns"),
        ({"properties": PROPERTIES + "10#1#3#0000\n"}, "line 5: user 10 gets a second label"),
        ({"properties": "99#1#1#0000\n"}, "none of the sampled users"),
    ],
)
def test_a_bad_sample_is_refused(tmp_path, capsys, files, cause):
    assert import_sample(tmp_path, **files) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "set").exists()


@pytest.mark.parametrize("ending", PACKED_SUFFIXES)
def test_a_sample_may_be_packed_in_any_way(tmp_path, ending):
    with writing(tmp_path / f"mhrw-socialgraph-anonymized.txt{ending}") as file:
        file.write(SOCIAL.rstrip().encode())
    (tmp_path / "mhrw-nodeproperties-anonymized.txt").write_text(PROPERTIES)
    graph = get_dataset(catalogue()["facebook-mhrw"], tmp_path / "set", str(tmp_path))
    assert edges_of(graph) == [("10", "11"), ("10", "12")]


@pytest.mark.parametrize("ending", [".part", ".crdownload"])
def test_a_download_that_has_not_finished_is_not_taken_for_a_sample(tmp_path, capsys, ending):
    partial = tmp_path / f"mhrw-socialgraph-anonymized.txt{ending}"
    partial.write_text("10 1 11\n")
    (tmp_path / "mhrw-nodeproperties-anonymized.txt").write_text(PROPERTIES)
    for origin in tmp_path, partial:
        places = "--from", str(origin), "--to", str(tmp_path / "set")
        assert exit_status(["datasets", "get", "facebook-mhrw", *places]) == 2
        assert "has not finished" in capsys.readouterr().err
    assert import_sample(tmp_path) == 0
    assert gminer.read_graph(tmp_path / "set/graph.lg").n_vertices == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["barabasi2"], "Did you mean 'barabasi-2'"),
        (["facebook-uniform"], "can't be downloaded"),
        (["barabasi-2", "--from", "."], "is generated"),
        (["barabasi-2", "--label-column", "3"], "no choice of labels"),
        (["citeseer", "--from", "nowhere"], "no such file or folder"),
        (["citeseer", "--from", "."], "has no citeseer.lg"),
        (["barabasi-2", "--to", "."], "graph.lg is not from barabasi-2"),
    ],
)
def test_bad_requests_lose_nothing(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "graph.lg").write_text("mine")
    assert exit_status(["datasets", "get", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("facebook-pages", (22_470, 170_823, 4, 0)),
        ("facebook-ego", (4_039, 88_234, 0, 0)),
        ("dblp-0305", (109_044, 233_961, 0, 3)),
        ("citeseer", (3_312, 4_591, 6, 0)),
    ],
)
def test_the_real_files_match_the_catalogue(shared, tmp_path, name, counts):
    get_dataset(catalogue()[name], tmp_path, str(shared / "data"))
    graph = gminer.read_graph(tmp_path / "graph.lg")
    labels = len(graph.vertex_labels), len(graph.edge_labels)
    assert (graph.n_vertices, graph.n_edges, *labels) == counts
