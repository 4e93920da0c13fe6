"""Random graphs, written by gminer and by other libraries, and read back."""

import json
import random
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.io
from graph_views import build_graph, edge_set, edges_of, labels_of, read, save

from gminer.errors import InputError
from gminer.graph.load import read_graph
from gminer.graph.write import write_graph

ODD = [
    "007",
    "7",
    "NA",
    "New York",
    "a,b",
    'x"y',
    '"q"',
    "#",
    "#a",
    "%b",
    "=1+1",
    "'=1+1",
    "-",
    " p",
]
ODD += ["São", "source", "target", "a\tb", "a;b", "{}", "a # b", "t", "v", "1.0", "->", "a|b", "@x"]


def random_graph(seed):
    rng = random.Random(seed)
    ids = rng.sample(ODD if seed % 3 else [str(i) for i in range(12)], rng.randint(2, 12))
    labels = rng.sample([*ODD, ""], 3)
    pairs = [rng.sample(ids, 2) for _ in range(rng.randint(1, 15))]
    return build_graph(
        *zip(*pairs, strict=True),
        edge_labels=rng.choices(labels, k=len(pairs)) if rng.random() < 0.5 else None,
        vertices=ids,
        vertex_labels=rng.choices(labels, k=len(ids)) if rng.random() < 0.7 else None,
        directed=rng.random() < 0.5,
    )


def view(graph):
    return graph.directed, labels_of(graph), edges_of(graph)


def as_options(flags):
    options = {flag[2:].replace("-", "_"): True for flag in flags if flag.startswith("--")}
    return options | ({"edge_label": 3} if "edge_label" in options else {})


@pytest.mark.parametrize("ending", ["lg", "edgelist", "csv", "tsv", "parquet", "csv.gz", "lg.gz"])
def test_what_is_written_is_read_back(tmp_path, ending):
    for seed in range(40):
        graph, path = random_graph(seed), tmp_path / f"g{seed}.{ending}"
        written = write_graph(graph, path, fill_labels=seed % 2 == 0)
        assert view(read_graph(path, **as_options(written.flags))) == view(graph), seed


def test_lg_has_only_numbers_for_other_miners(tmp_path):
    graph = build_graph(["Oslo"], ["Lima"], vertices=["Oslo", "Lima"], vertex_labels=["x", "y"])
    write_graph(graph, tmp_path / "g.lg", fill_labels=True)
    assert (tmp_path / "g.lg").read_text() == "t # 0\nv 0 1\nv 1 0\ne 0 1 0\n"
    save(tmp_path, "g.lg", "t # 0\nv 0 0\nv 1 0\ne 0 1 0\n")
    with pytest.raises(InputError, match="changed since its key"):
        read_graph(tmp_path / "g.lg")


def test_parts_are_written_as_they_came(tmp_path):
    block = "".join(f"v {i} 5\n" for i in range(12)) + "e 2 3 1\n"
    text = "".join(f"t # {part}\n{block}" for part in range(11))
    written = write_graph(read(tmp_path, text), tmp_path / "g.lg")
    assert [path.read_text() for path in written.paths] == [text]


def test_a_csv_holds_no_formula(tmp_path):
    write_graph(build_graph(["=1+1"], ["@a"], edge_labels=["-"]), tmp_path / "g.csv")
    assert (tmp_path / "g.csv").read_text() == "source,target,label\n'=1+1,'@a,-\n"


def test_inputs_and_other_labels_are_left_alone(tmp_path):
    labels = save(tmp_path, "g.labels", "a x\nb y\nz y\n")
    graph = read(tmp_path, "a b\n", "g.edgelist")
    for name in ("g.edgelist", "g.csv"):
        with pytest.raises(InputError, match="is an input"):
            write_graph(graph, tmp_path / name)
    with pytest.raises(InputError, match="taken for this graph's labels"):
        write_graph(build_graph("a", "b"), tmp_path / "g.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.edgelist", "g.labels"]
    assert labels.read_text() == "a x\nb y\nz y\n"


def networkx_graph(seed):
    rng = random.Random(seed)
    graph = nx.gnm_random_graph(12, 25, seed=seed, directed=seed % 2 == 0)
    graph = nx.relabel_nodes(graph, {i: f"g{i:03}" if seed % 4 < 2 else 20 - i for i in graph})
    nx.set_node_attributes(graph, {node: rng.randrange(3) for node in graph}, "kind")
    nx.set_edge_attributes(graph, {edge: rng.choice("xy") for edge in graph.edges}, "tie")
    return graph


def as_igraph(graph):
    other = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    other.vs["name"] = [str(name) for name in other.vs["name"]]
    return other


def as_text_attributes(graph):
    graph = graph.copy()
    nx.set_node_attributes(graph, {n: str(kind) for n, kind in graph.nodes(data="kind")}, "kind")
    return graph


BOTH = {"vertex_label": "kind", "edge_label": "tie"}
WRITERS = {
    "nx.graphml": (nx.write_graphml, BOTH),
    "nx.gexf": (nx.write_gexf, BOTH),
    "nx.json": (lambda g, path: Path(path).write_text(json.dumps(nx.node_link_data(g))), BOTH),
    "nx.cyjs": (lambda g, path: Path(path).write_text(json.dumps(nx.cytoscape_data(g))), BOTH),
    "nx.gml": (nx.write_gml, BOTH),
    "nx.net": (lambda g, path: nx.write_pajek(as_text_attributes(g), path), BOTH),
    "nx.edgelist": (nx.write_edgelist, {"edge_label": "tie"}),
    "nx.adjlist": (nx.write_adjlist, {}),
    "ig.graphml": (lambda g, path: as_igraph(g).write_graphml(path), BOTH),
    "ig.gml": (lambda g, path: as_igraph(g).write_gml(path), BOTH),
    "pd.csv": (lambda g, path: nx.to_pandas_edgelist(g).to_csv(path), {"edge_label": "tie"}),
    "pd.parquet": (
        lambda g, path: nx.to_pandas_edgelist(g).to_parquet(path),
        {"edge_label": "tie"},
    ),
}


def check(found, graph, options):
    edges = [
        (str(s), str(t), tie * ("edge_label" in options)) for s, t, tie in graph.edges(data="tie")
    ]
    assert (found.directed, edges_of(found)) == (
        graph.is_directed(),
        edge_set(edges, found.directed),
    )
    if "vertex_label" in options:
        assert labels_of(found) == {str(node): str(kind) for node, kind in graph.nodes(data="kind")}


@pytest.mark.parametrize("name", WRITERS)
def test_other_libraries_files_are_read(tmp_path, name):
    write, options = WRITERS[name]
    for seed in range(4):
        graph = networkx_graph(seed)
        write(graph, str(tmp_path / name))
        directed = None if options is BOTH else graph.is_directed()
        check(read_graph(tmp_path / name, directed=directed, **options), graph, options)


@pytest.mark.parametrize("seed", range(4))
def test_numbered_formats_and_sif_are_read(tmp_path, seed):
    graph = nx.gnm_random_graph(15, 12, seed=seed, directed=seed % 2 == 0)
    edges = [(str(s + 1), str(t + 1)) for s, t in graph.edges]
    scipy.io.mmwrite(tmp_path / "g.mtx", nx.to_scipy_sparse_array(graph), symmetry=None)
    igraph.Graph.from_networkx(graph).write_pajek(str(tmp_path / "g.net"))
    letter = "a" if graph.is_directed() else "e"
    save(tmp_path, "g.col", "p edge 15 12\n" + "".join(f"{letter} {s} {t}\n" for s, t in edges))
    lone = "".join(f"{node + 1}\n" for node in nx.isolates(graph))
    save(tmp_path, "g.sif", "".join(f"{s} pp {t}\n" for s, t in edges) + lone)
    for name in ("g.mtx", "g.net", "g.col", "g.sif"):
        options = {"directed": graph.is_directed(), "edge_label": "none"} if name == "g.sif" else {}
        found = read_graph(tmp_path / name, **options)
        assert (found.n_vertices, edges_of(found)) == (15, edge_set(edges, graph.is_directed())), (
            name
        )


@pytest.mark.parametrize("seed", range(4))
def test_python_graphs_keep_ids_and_direction(seed):
    graph = networkx_graph(seed)
    for value in (graph, as_igraph(graph), igraph.Graph.from_networkx(graph)):
        check(read_graph(value, **BOTH), graph, BOTH)
    frame, kinds = nx.to_pandas_edgelist(graph), dict(graph.nodes(data="kind"))
    nodes = pd.DataFrame({"id": list(kinds), "kind": list(kinds.values())})
    tables = [kinds, pd.Series(kinds), nodes, nodes.set_index("id"), pa.Table.from_pandas(nodes)]
    for labels in tables:
        for edges in (frame, pa.Table.from_pandas(frame)):
            found = read_graph(edges, labels=labels, edge_label="tie", directed=graph.is_directed())
            check(found, graph, BOTH)


@pytest.mark.parametrize("seed", range(4))
def test_matrices_in_python(seed):
    graph = nx.gnm_random_graph(9, 12, seed=seed, directed=seed % 2 == 0)
    edges = edge_set([(str(s), str(t)) for s, t in graph.edges], graph.is_directed())
    sparse = nx.to_scipy_sparse_array(graph)
    frame = nx.to_pandas_adjacency(graph, nodelist=sorted(graph, reverse=True))
    for matrix in sparse, scipy.sparse.csc_matrix(sparse), sparse.toarray() > 0, frame:
        found = read_graph(matrix)
        assert (found.directed, found.n_vertices) == (graph.is_directed(), 9)
        assert edges_of(found) == edges
    for rows in list(graph.edges), np.array(graph.edges):
        assert edges_of(read_graph(rows, directed=graph.is_directed())) == edges


def test_an_oblong_matrix_has_two_modes():
    graph = read_graph(np.array([[1, 0, 0], [0, 0, 2.5]]), format="matrix", edge_label="value")
    assert edges_of(graph) == {("column:0", "row:0", "1"), ("column:2", "row:1", "2.5")}
    assert (graph.n_vertices, graph.vertex_labels) == (5, ("column", "row"))
    assert read_graph(np.eye(2), bipartite=True).n_edges == 2


def test_a_list_of_graphs():
    one, other = nx.Graph([("a", "b", {"tie": "x"})]), igraph.Graph([(0, 1)])
    one.nodes["a"]["kind"] = "k"
    graph = read_graph([one, nx.Graph(), other], vertex_label="kind", edge_label="tie")
    assert labels_of(graph) == {"0:a": "k", "0:b": "", "2:0": "", "2:1": ""}
    assert edges_of(graph) == {("0:a", "0:b", "x"), ("2:0", "2:1", "")}
    assert (graph.parts.tolist(), graph.n_parts) == ([0, 0, 2, 2], 3)


def test_typed_columns_become_plain_text():
    frame = pd.DataFrame({"a": [7, 8, 9], "b": [8.0, 9.0, 7.0], "c": [1.0, None, 0.25]})
    assert edges_of(read_graph(frame, edge_label="c")) == edge_set(
        ["781", "89", ("7", "9", "0.25")]
    )
    mixed = pd.DataFrame([[1, "x"], ["x", 2.0]])
    assert edges_of(read_graph(mixed)) == edge_set(["1x", "2x"])
    with pytest.raises(InputError, match="row 2: an edge needs two ids"):
        read_graph(pd.DataFrame({"a": [1, None], "b": [2, 3]}))


def test_a_frame_of_labels_may_be_keyed_by_its_index():
    nodes = pd.DataFrame({"kind": ["x", "y", "y"], "size": [2, 0, 1]})
    with pytest.raises(InputError, match="no id in column kind"):  # row numbers are not guessed at
        read_graph(nx.path_graph(3), labels=nodes, vertex_label="kind")
    graph = read_graph(nx.path_graph(3), labels=nodes.rename_axis("id"), vertex_label="kind")
    assert labels_of(graph) == {"0": "x", "1": "y", "2": "y"}


def test_objects_that_cannot_be_read_are_refused():
    with pytest.raises(InputError, match="has the id '1' too"):
        read_graph(nx.Graph([(1, "1")]))
    with pytest.raises(InputError, match="is no graph"):
        read_graph(3)
    with pytest.raises(InputError, match="transpose"):
        read_graph(np.array([[0, 1, 2, 3], [1, 2, 3, 0]]))
    graph = build_graph("a", "b")
    assert read_graph(graph, directed=False) is graph
    with pytest.raises(InputError, match="edge_label can't apply"):
        read_graph(graph, edge_label="none")


@pytest.mark.parametrize("name", ["out.edgelist", "out.csv", "out.parquet"])
def test_a_table_keeps_many_graphs_apart(tmp_path, name):
    two = "t # 4\nv 0 C\nv 1 N\ne 0 1 s\nt # 9\nv 0 O\nv 1 C\ne 0 1 d\n"
    graph = read(tmp_path, two, "in.lg")
    assert write_graph(graph, tmp_path / name).flags[-2:] == ["--graph-column", "4"]
    again = read_graph(tmp_path / name, edge_label=3, graph_column=4)
    assert (edges_of(again), labels_of(again)) == (edges_of(graph), labels_of(graph))
    assert (again.part_ids, again.parts.tolist()) == (("4", "9"), [0, 0, 1, 1])
    for lossy in two + "v 2 H\n", two.replace("# 4", "# 4 a").replace("# 9", "# 9 b"):
        with pytest.raises(InputError, match=r"Write \.lg"):
            write_graph(read(tmp_path, lossy, "in.lg"), tmp_path / name)
