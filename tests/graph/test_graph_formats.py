import random

import pytest
from graph_views import edge_set, edges_of, labels_of, read, refusal, save

import gminer
from gminer.errors import InputError
from gminer.graph.formats.detect import is_graph_file
from gminer.graph.formats.lg import Part, read_lg_parts

GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="type" attr.type="int"><default>1</default></key>
<key id="d1" for="edge" attr.name="tie" attr.type="string"/>
<graph edgedefault="directed">
<node id="007"><data key="d0">7</data></node><node id="a &amp; b"/><node id="c"/>
<edge source="007" target="c"><data key="d1">x</data></edge>
<edge source="c" target="a &amp; b" directed="false"/>
</graph></graphml>
"""
GML = """Creator "a [test]"
graph [ directed 1 # a remark
  node [ id 0 label "S&#227;o" value 7 graphics [ id 9 ] ]
  node [ id 1 label "R&D" value 1 ]
  node [ id 2 label "c" ]
  edge [ source 1 target 0 tie "x" ]
]
"""
PAJEK = '% a remark\n*Vertices 3\n1 "New York" 0.1 0.2 box ic Red\n2 Oslo\n3 "Lima"\n'
MATRIX = "%%MatrixMarket matrix coordinate real {}\n% a remark\n4 4 2\n2 1 0.5\n3 2 7\n"
GEXF = """<gexf xmlns="http://gexf.net/1.3"><graph defaultedgetype="directed">
<attributes class="node"><attribute id="0" title="kind">
<default>x</default></attribute></attributes>
<attributes class="edge"><attribute id="0" title="tie" type="boolean"/></attributes>
<nodes><node id="1" label="Ann"><attvalues><attvalue for="0" value="y"/></attvalues></node>
<node id="2" label="Bo"/><node id="3" label="Cy"/></nodes>
<edges><edge source="2" target="1"><attvalues><attvalue for="0" value="True"/></attvalues></edge>
<edge source="2" target="3" type="mutual"/></edges></graph></gexf>
"""
METIS = "% a remark\n4 2 1\n2 7\n1 7 4 9\n\n% another\n2 9\n"
SAMPLES = {
    "g.graphml": GRAPHML,
    "g.gml": GML,
    "g.net": PAJEK + '*Arcs :1 "air"\n1 2 1 l x\n*Edgeslist\n2 1 3\n*Matrix\n0 1 0\n0 0 0\n1 0 0\n',
    "g.mtx": MATRIX.format("general"),
    "g.col": "c a remark\np edge 4 2\nn 1 5\ne 1 2\ne 2 3\n",
    "g.lg": "t # 0\nv 0 a\nv 1 b\ne 0 1 x\nt 2 1\nv 0 1 1\nv 1 1 1\ne 0 1\n",
    "g.sif": "a\tpp\tb\tc\nd\n",
    "g.adjlist": "a: b, c\nd\n",
    "g.csv": '# remark\nTitle\nsource,target,type\n"a,1",b,Directed\n#b,"c\nd",Directed\n',
    "g.gexf": GEXF,
    "g.json": '{"nodes": [{"id": 1}, {"id": 2, "k": [1]}], "links": [{"source": 1, "target": 2}]}',
    "g.metis": METIS,
    "g.txt": "id,from,to,t\n1,5,6,0.5\n2,6,7,1\n3,7,5,2\n",
    "g.tsv": "1\t2\t7\t9\n2\t3\t8\t9\n3\t1\t7\t9\n1\t3\t7\t9\n",
    "g.edgelist": "3 2\n1 2 {'w': 1}\n2 3 {} # remark\n",
}


@pytest.mark.parametrize(
    "content",
    [
        "t # 0\nv 0 A\nv 1 B\nv 2 A\ne 0 1 x\ne 2 1 x\nt # -1\n",
        "t 3 2\nv 0 A 1\nv 1 B 2\nv 2 A 1\ne 0 1 x\ne 2 1 x\n",
        "t 1 3\nv 0 A\nv 1 B\nv 2 A\ne 0 1 x 0.5\ne 2 1 x 0.5\n",
        '# t 1\nv 0 A\nv 1 "B"\r\n\r\nv\t2\tA\nu 0 1 x # remark\nu 2 1 x\n',
        "t # 0 * 5\nv 0 A\nv 1 B\ne 0 1 x\nv 2 A\ne 2 1 x\nx 0 4 9\n",
    ],
)
def test_lg_dialects_are_known_by_their_content(tmp_path, content):
    graph = read(tmp_path, content)
    assert labels_of(graph) == {"0": "A", "1": "B", "2": "A"}
    assert (edges_of(graph), graph.n_parts) == (edge_set(["01x", "12x"]), 1)


def test_lg_needs_neither_a_t_line_nor_numbers(tmp_path):
    assert labels_of(read(tmp_path, "v p A\nv q B\ne p q\n")) == {"p": "A", "q": "B"}
    assert edges_of(read(tmp_path, "e 1 2\ne 2 3\n")) == edge_set(["12", "23"])


def test_lg_labels_can_be_turned_off(tmp_path):
    graph = read(
        tmp_path, "v 0 A\nv 1 B\ne 0 1 x\ne 0 1 y\n", vertex_label="none", edge_label="none"
    )
    assert (graph.vertex_labels, graph.edge_labels, graph.duplicates) == ((), (), 1)


def test_many_graphs_are_parts_of_one(tmp_path):
    graph = read(tmp_path, SAMPLES["g.lg"], "g.lg")
    assert labels_of(graph) == {"0:0": "a", "0:1": "b", "1:0": "1", "1:1": "1"}
    assert edges_of(graph) == {("0:0", "0:1", "x"), ("1:0", "1:1", "")}
    assert (graph.parts.tolist(), graph.n_parts) == ([0, 0, 1, 1], 2)


def test_small_graphs_keep_their_order_and_loops(tmp_path):
    parts = [
        Part([("1", "New York"), ("0", "")], [("1", "1", "#"), ("1", "0", "")], 1),
        Part([("a", 'x"y'), ("b", "1")], [("b", "a", "x")], 6, True),
    ]
    text = 't # 0\nv 1 "New York"\nv 0\ne 1 1 "#"\ne 1 0\nt # 1\nv a "x""y"\nv b 1\nd b a x\n'
    assert read_lg_parts(save(tmp_path, "p.lg", text)) == parts


def test_graphml_keeps_text_defaults_and_directions(tmp_path):
    graph = read(tmp_path, GRAPHML, vertex_label="type", edge_label="tie")
    assert labels_of(graph) == {"007": "7", "a & b": "1", "c": "1"}
    assert edges_of(graph) == {("007", "c", "x"), ("c", "a & b", ""), ("a & b", "c", "")}
    bare = read(tmp_path, GRAPHML, directed=False)
    assert (bare.n_edges, bare.vertex_labels, bare.edge_labels) == (2, (), ())


def test_gml_keeps_whole_numbers_and_uses_names(tmp_path):
    graph = read(tmp_path, GML, vertex_label="value", edge_label="tie")
    assert labels_of(graph) == {"São": "7", "R&D": "1", "c": ""}
    assert edges_of(graph) == {("R&D", "São", "x")}
    assert labels_of(read(tmp_path, GML, vertex_label="label"))["0"] == "São"
    by_number = read(tmp_path, GML, labels={0: "x", 1: "y", "c": "z"})
    assert labels_of(by_number) == {"São": "x", "R&D": "y", "c": ""}


def test_latin_1_in_gml_is_an_error_and_no_abort(tmp_path):
    content = GML.replace("&#227;", "ã").encode("latin-1")
    assert "line 3" in refusal(tmp_path, content, "g.gml")
    assert "São" in labels_of(read(tmp_path, content, "g.gml", encoding="latin-1"))


@pytest.mark.parametrize(
    ("sections", "arcs"),
    [
        ("*Arcs\n1 2\n*Edges\n2 3 0.5\n", ["NO", "OL", "LO"]),
        ("*Edges\n2 3 0.5\n*Arcs\n1 2\n", ["NO", "OL", "LO"]),
        ("*arcslist\n1 2 3\n", ["NO", "NL"]),
        ("*Matrix\n0 1 0\n0.0 0 0\n0 2 0\n", ["NO", "LO"]),
    ],
)
def test_any_pajek_arc_makes_the_graph_directed(tmp_path, sections, arcs):
    graph = read(tmp_path, PAJEK + sections)
    assert {source[0] + target[0] for source, target, _ in edges_of(graph)} == set(arcs)
    assert graph.directed


def test_pajek_with_no_arcs_is_undirected_and_takes_a_partition(tmp_path):
    partition = save(tmp_path, "g.clu", "*Vertices 3\r\n 5\r\n 5\r\n 6\r\n")
    graph = read(tmp_path, PAJEK + "*Edges\n2 1\n*Arcs\n", labels=partition)
    assert (graph.directed, edges_of(graph)) == (False, {("New York", "Oslo", "")})
    assert labels_of(graph) == {"New York": "5", "Oslo": "5", "Lima": "6"}
    assert "has 4" in refusal(tmp_path, "*Vertices 4\n*Edges\n1 2\n", labels=partition)


def test_pajek_names_that_repeat_are_not_ids(tmp_path):
    graph = read(tmp_path, '*Vertices 3\n1 "a"\n2 "a"\n*Edges\n1 2\n')
    assert (graph.ids.to_pylist(), graph.names.to_pylist()) == (["1", "2", "3"], ["a", "a", ""])


def test_matrix_market(tmp_path):
    symmetric = read(tmp_path, MATRIX.format("symmetric"))
    assert (edges_of(symmetric), symmetric.n_vertices) == (edge_set(["12", "23"]), 4)
    assert read(tmp_path, MATRIX.format("symmetric"), directed=True).n_edges == 4
    general = read(tmp_path, MATRIX.format("general"), edge_label="value")
    assert edges_of(general) == {("2", "1", "0.5"), ("3", "2", "7")}
    oblong = read(tmp_path, "%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n")
    assert (edges_of(oblong), oblong.n_vertices) == ({("C1", "R1", "")}, 3)


def test_dimacs(tmp_path):
    graph = read(tmp_path, SAMPLES["g.col"], vertex_label="value")
    assert edges_of(graph) == edge_set(["12", "23"])
    assert labels_of(graph) == {"1": "5", "2": "", "3": "", "4": ""}
    assert edges_of(read(tmp_path, "p sp 2 1\na 2 1 9\n", edge_label="weight")) == {("2", "1", "9")}


@pytest.mark.parametrize("content", ["a pp b c\nb pd a\nd\n", "a\tpp\tb\tc\t\nb\tpd\ta\nd\t\t\n"])
def test_sif(tmp_path, content):
    graph = read(tmp_path, content, "g.sif")
    assert edges_of(graph) == {("a", "b", "pp"), ("a", "c", "pp"), ("a", "b", "pd")}
    assert graph.n_vertices == 4


SIF = "a pp b\nb pp c\nc pd d\nd pp a\n"
TAB_SIF = SIF.replace(" ", "\t")


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Yeast network\n", TAB_SIF),
        ("Yeast network\t\t\nSaved in 2004\t\t\n", TAB_SIF),
        ("Yeast\n\n", SIF),
        ("Yeast network of 2004\n", SIF),
        ("Yeast\nAs it was saved\n", SIF),
    ],
)
def test_what_may_be_the_title_of_a_sif_file_is_asked_about(tmp_path, title, body):
    assert "could be a title" in refusal(tmp_path, title + body, "g.sif")
    assert read(tmp_path, title + body, "g.sif", header=False).n_vertices > 4
    struck_out = "".join(f"# {line}\n" for line in title.splitlines())
    assert read(tmp_path, struck_out + body, "g.sif").n_vertices == 4


@pytest.mark.parametrize("header", [None, True])
def test_a_title_above_a_sif_header_is_skipped(tmp_path, header):
    graph = read(tmp_path, "Yeast\nsource\ttype\ttarget\n" + TAB_SIF, "g.sif", header=header)
    assert (graph.n_vertices, graph.n_edges) == (4, 4)


@pytest.mark.parametrize(
    ("content", "n_vertices"),
    [
        ("e\n" + SIF, 5),
        ("e pp f\n" + SIF, 6),
        ("e binds a\n" + SIF, 5),
        ("e 0.1 f\na 0.2 b\nb 0.3 c\n", 5),
        ("heat shock\n" + TAB_SIF.replace("a", "cold shock"), 5),
    ],
)
def test_a_first_line_like_the_rest_of_a_sif_file_is_data(tmp_path, content, n_vertices):
    assert read(tmp_path, content, "g.sif").n_vertices == n_vertices


@pytest.mark.parametrize(
    "content",
    ["# x, y\n1 2 3\n2 3\n4\n", "1: 2, 3\n2: 3\n4:\n", "1\t2,3\n2\t3\n4\n", "1: 2 3\n2: 3\n4:"],
)
def test_adjacency_lists(tmp_path, content):
    graph = read(tmp_path, content, format="adjlist")
    assert (edges_of(graph), graph.n_vertices) == (edge_set(["12", "13", "23"]), 4)


def test_gexf_keeps_attributes_names_and_directions(tmp_path):
    graph = read(tmp_path, GEXF, vertex_label="kind", edge_label="tie")
    assert labels_of(graph) == {"1": "y", "2": "x", "3": "x"}
    assert edges_of(graph) == {("2", "1", "true"), ("2", "3", ""), ("3", "2", "")}
    assert graph.names.to_pylist() == ["Ann", "Bo", "Cy"]


def test_metis_counts_empty_lines_but_no_comments(tmp_path):
    graph = read(tmp_path, METIS, "g.graph", edge_label="weight")
    assert (edges_of(graph), graph.n_vertices) == (edge_set(["127", "249"]), 4)
    weighted = read(tmp_path, "2 1 10\n5 2\n6 1\n", "g.metis", vertex_label="weight1")
    assert (labels_of(weighted), weighted.n_edges) == ({"1": "5", "2": "6"}, 1)
    assert "declares 2 edges" in refusal(tmp_path, METIS[:-4], "g.metis")


@pytest.mark.parametrize(
    "content",
    [
        '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1}]}',
        '{"elements": [{"data": {"id": "a"}}, {"data": {"source": "a", "target": "b"}}]}',
        '{"graph": {"nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b"}]}}',
        '{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"from": "a", "to": "b"}]}',
        '[{"w": 1, "source": "a", "target": "b"}]',
        '{"source": "a", "target": "b"}\n{"source": "b", "target": "a"}\n',
        '[["a", "b"]]',
    ],
)
def test_json_dialects(tmp_path, content):
    graph = read(tmp_path, content)
    assert (edges_of(graph), graph.n_vertices) == (edge_set(["ab"]), 2)


def test_graphml_of_other_programs(tmp_path):
    def labels(keys, nodes, **options):
        text = f'<graphml>{keys}<graph edgedefault="undirected">{nodes}</graph></graphml>'
        return labels_of(read(tmp_path, text, **options))

    port = (
        '<node id="a"><data key="k">hub</data><port name="p"><data key="k">usb</data></port></node>'
    )
    assert labels('<key id="k"/>', port, vertex_label="k") == {"a": "hub"}
    flag = '<key id="k" attr.type="boolean"><default>false</default></key>'
    flags = '<node id="a"><data key="k">False</data></node><node id="b"/>'
    assert labels(flag, flags, vertex_label="k") == {"a": "false", "b": "false"}
    drawn = (
        '<node id="n0"><data key="d"><y:A><y:NodeLabel>Ann<y:B/></y:NodeLabel></y:A></data></node>'
    )
    graphics = '<key id="d" yfiles.type="nodegraphics"/>'
    assert labels(graphics, drawn) == {"Ann": ""}
    assert labels(graphics, drawn, vertex_label="label") == {"n0": "Ann"}


@pytest.mark.parametrize(
    "sections",
    [
        "*Matrix\n0.0e+00 1.0e+00 2.0e+00\n" + "0.000e+00 0.000e+00 0.000e+00\n" * 2,
        "*Arcs\n1 2\n1 3\n\n*Partition p.clu\n*Vertices 3\n1\n1\n2\n",
        "*Arcslist\n1 -2 3\n",
    ],
)
def test_pajek_as_other_programs_write_it(tmp_path, sections):
    edges = edges_of(read(tmp_path, PAJEK + sections))
    assert edges == {("New York", "Oslo", ""), ("New York", "Lima", "")}


def test_a_skew_matrix_negates_its_mirror(tmp_path):
    text = MATRIX.format("skew-symmetric").replace("0.5", "-0.5")
    assert edges_of(read(tmp_path, text, directed=True, edge_label="value")) == {
        *(("2", "1", "-0.5"), ("1", "2", "0.5"), ("3", "2", "7"), ("2", "3", "-7"))
    }


def test_sif_may_have_a_header(tmp_path):
    assert edges_of(read(tmp_path, "source\tmetaedge\ttarget\na\tx\tb\n", "g.sif")) == {
        tuple("abx")
    }


def test_lg_graphs_keep_their_ids_and_classes(tmp_path):
    graph = read(tmp_path, "t # 4 1\nv 0 A\nt # 2 -1\nv 0 A\nv 1 C\ne 0 1 x\nt # -1\n")
    assert (graph.ids.to_pylist(), graph.parts.tolist()) == (["2:0", "2:1", "4:0"], [1, 1, 0])
    assert (graph.part_ids, graph.classes) == (("4", "2"), ("1", "-1"))


def test_what_follows_a_label_is_mentioned_unless_it_is_the_degree(tmp_path):
    assert "such as line 1" in read(tmp_path, "v 0 1 5\nv 1 1\ne 0 1\n").notes[0]
    assert read(tmp_path, "v 0 1 1\nv 1 1 1\ne 0 1\n").notes == ()


def test_a_query_may_have_the_label_0_for_none(tmp_path):
    graph = read(tmp_path, "v 0 1\nv 1 1\nv 2 2\ne 0 1\ne 1 2\ne 0 2\n")
    query = save(tmp_path, "q.graph", "t 2 1\nv 0 1 1\nv 1 2 1\ne 0 1 0\n")
    assert gminer.support(graph, query).images == 2


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("/***\nmy graph\n***/\n\n// more\ndigraph G {\n 0 -> 1;\n}\n", "DOT"),
        ("<urn:a> <urn:knows> <urn:b> .\n", "RDF"),
        ("@prefix a: <urn:a> .\n", "RDF"),
        ("format-version: 1.2\n", "OBO"),
        (b"\x93NUMPY\x01\x00", "NumPy"),
        (b"\x80\x04\x95", "pickle"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, content, name):
    assert name in refusal(tmp_path, content)


ENTITIES = '<?xml version="1.0"?>\n<!DOCTYPE g [<!ENTITY a {}>]>\n<graphml>&a;</graphml>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.lg", "v 0 a\nv 1 a\ne 0\n", "line 3: the edge lacks an end"),
        ("g.lg", "v 0 a\nv 0 b\n", "two labels"),
        ("g.lg", "v 0 New York\n", "line 1: more follows the label"),
        ("g.lg", "v 0 Type 2\nv 1 Other\n", "line 1: more follows the label"),
        ("g.graph", "t 2 5\nv 0 1 1\nv 1 1 1\ne 0 1\n", "line 1: this declares 5 edges"),
        ("g.lg", "3 2\n2\n1 3\n2\n", "line 1: a line of this format starts with t"),
        ("g.lg", "t # 0\nv 0 a\nt # 1\nv 1 a\ne 0 1\n", "line 5: an end of this edge is not"),
        ("g.graphml", ENTITIES.format('"aaaa"'), "line 2: the entity 'a' is not expanded"),
        ("g.graphml", ENTITIES.format('SYSTEM "g.graphml"'), "not expanded"),
        ("g.graphml", GRAPHML[:-30], "line 8: the XML is broken"),
        ("g.graphml", "<graphml>" + "<a>" * 999, "nested over the limit"),
        ("g.graphml", GRAPHML.replace('"c"/>', '"007"/>'), "has the id '007' too"),
        ("g.xml", '<graph label="x"/>', "XGMML, not GraphML"),
        ("g.gml", GML[:-3], "line 2: this [ is never closed"),
        ("g.gml", "graph [" + " a [" * 999, "nested over the limit"),
        ("g.gml", "graph [ edge [ source 1 ] ]", "no 'target'"),
        ("g.net", "*Vertices 99999999999\n", "over the limit of 50,000,000"),
        ("g.net", PAJEK + "*Edges\n1 4\n", "line 7: '4' is not a vertex from 1 to 3"),
        ("g.mtx", MATRIX.format("general")[:-6], "line 3: this declares 2 edges"),
        ("g.mtx", "9" * 40 + " 1 1\n1 1\n", "over the limit"),
        ("g.col", "p edge 99999999999 1\ne 1 2\n", "over the limit"),
        ("g.col", "p edge 3 1\ne 0 2\n", "line 2: '0' is not a vertex"),
        ("g.sif", "a pp b\nb\xa0pp\xa0c\n", "line 2: this line has no-break spaces"),
        ("g.sif", "a pp b\nb c\n", "line 2: the interaction has no target"),
        ("g.parquet", b"PAR1\x15\x00", "not a whole Parquet file"),
    ],
)
def test_broken_files_are_refused(tmp_path, name, content, cause):
    message = refusal(tmp_path, content, name)
    assert message.startswith(name)
    assert cause in message


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_graph_or_an_input_error(tmp_path, name):
    rng, outcomes = random.Random(name), set()
    for _ in range(120):
        data = bytearray(SAMPLES[name].encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 4, 30])] = rng.choices(
                b' \t\n\n",#%*[]<>{-019ave\xff', k=rng.randint(0, 2)
            )
        try:
            outcomes.add(type(read(tmp_path, bytes(data), name)).__name__)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"Graph", "refused"}


def test_graph_files_are_known_by_name():
    names = [
        "graph.lg",
        "graph.CSV",
        "graph.edgelist.gz",
        "graph.labels",
        "graph.json",
        "graph.lg.key",
    ]
    assert [name for name in names if is_graph_file(name)] == names[:3]
