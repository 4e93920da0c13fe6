import bz2
import gzip
import lzma

import pytest
from graph_views import edge_set, edges_of, read, refusal

from gminer.tables import lines

NUMBERS = edge_set(["12", "23", "13"])
PLACES = edge_set([("New York", "Oslo"), ("Oslo", "São Paulo"), ("New York", "São Paulo")])
PLAIN = "1 2\n2 3\n3 1\n"

TRIANGLES = {
    "runs of blanks": "  1   2 \n2\t3\n3 \t 1",
    "windows": "\ufeff1 2\r\n2 3\r\n\r\n3 1\r\n\x1a",
    "old mac": "1,2\r2,3\r3,1\r",
    "padded commas": "1, 2\n2 , 3\n3,1,\n,\n",
    "semicolons and decimal commas": "1;2;0,5\n2;3;1,5\n3;1;2,5\n",
    "spaces and decimal commas": "1 2 0,5\n2 3 1,5\n3 1 2,5\n",
    "a tab before the weight": "1 2\t7\n2 3\t7\n3 1\t8\n",
    "pipes": "1|2\n2|3\n3|1\n",
    "excel's hint": "sep=:\n1:2\n2:3\n3:1\n",
    "snap": "# Undirected graph\n# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t1\n",
    "konect": "% sym positive\n% 3 3 3\n1 2 1 99\n2 3 1 98\n3 1 4 97\n",
    "remarks": '1 2 # first\n# an odd " here\n#2 9\n2 3\n  % more\n3 1 # a, b\n',
    "remarks with commas": "1,2 # first, of all\n2,3\n3,1\n",
    "unusual header": "Payer Payee\n" + PLAIN,
    "title": "Three friends, 2004\n\n" + PLAIN,
    "title and header": "Table 1,,\nExported in May,,\n,,\nsource,target,w\n1,2,1\n2,3,1\n3,1,1\n",
    "joined files": "from,to\n1,2\n2,3\n\ufefffrom,to\n3,1\n",
    "pandas index": ",a,b\n0,1,2\n1,2,3\n2,3,1\n",
    "pandas without names": ",0,1\n0,1,2\n1,2,3\n2,3,1\n",
    "r": '"V1" "V2"\n"7" 1 2\n"8" 2 3\n"9" 3 1\n',
    "ends by name": "Id,Weight,Target,Source\n7,1,2,1\n8,1,3,2\n9,1,1,3\n",
    "numbered ends": "score,node1,node2\n7,1,2\n8,2,3\n9,3,1\n",
    "a period": "person1,person2,from,to\n1,2,1999,2001\n2,3,1998,2001\n3,1,1990,1991\n",
    "networkx": "1 2 {}\n2 3 {'weight': 4, 'note': 'a, b'}\n3 1 {}\n",
    "ragged weights": "1 2\n2 3 0.5\n3 1\n",
    "size line": "3 3 3\n" + PLAIN,
    "count line": "3\n" + PLAIN,
    "printed pairs": "(1, 2)\n(2, 3)\n(3, 1)\n",
    "printed lists": "['1', '2'],\n['2', '3'],\n['3', '1']\n",
    "dashes": "1 -- 2\n2 -- 3\n3 -- 1\n",
    "gzip": gzip.compress(PLAIN.encode()),
    "bzip2": bz2.compress(PLAIN.encode()),
    "xz": lzma.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("form", TRIANGLES)
def test_every_form_gives_the_triangle(tmp_path, form):
    graph = read(tmp_path, TRIANGLES[form])
    assert (edges_of(graph), graph.n_vertices) == (NUMBERS, 3)
    assert (graph.directed, graph.self_loops, graph.duplicates) == (False, 0, 0)


@pytest.mark.parametrize(
    "content",
    [
        "New York,Oslo\nOslo,São Paulo\nSão Paulo,New York\n",
        "New York\tOslo\nOslo\tSão Paulo\nSão Paulo\tNew York\n",
        '"New York" Oslo\nOslo\t"São Paulo"\n"São Paulo"  "New York"\n',
        'Source;Target\n"New York" ; Oslo\xa0\nOslo;São Paulo\n"São Paulo";"New York"\n',
        "Flights of one airline\nNew York,Oslo\nOslo,São Paulo\nSão Paulo,New York\n",
        "#node1\tnode2\nNew York\tOslo\nOslo\tSão Paulo\nSão Paulo\tNew York\n",
        "Here,There,Hours\nNew York,Oslo,8\nOslo,São Paulo,14\nSão Paulo,New York,NA\n",
        'from,to,note\nNew York,Oslo,"a\n\n# b,""c"""\nOslo,São Paulo,5" x\nSão Paulo,New York,\n',
    ],
)
def test_ids_may_hold_spaces(tmp_path, content):
    assert edges_of(read(tmp_path, content)) == PLACES


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ("007,7\n7,NA\nnull,7.0\n", [("007", "7"), ("7", "NA"), ("null", "7.0")]),
        ("node1 node2\nnode3 node4\n", [("node1", "node2"), ("node3", "node4")]),
        ("drugA geneB\ndrugC geneD\n", [("drugA", "geneB"), ("drugC", "geneD")]),
        ("drug gene\ngene a\n", [("drug", "gene"), ("gene", "a")]),
        ("from to\nto be\nfrom be\n", [("to", "be"), ("from", "be")]),
        ("Two words\t\n\t\nATM\tTP53\nTP53\tMDM2\n", [("ATM", "TP53"), ("TP53", "MDM2")]),
        ("v1,v0,1\n", [("v1", "v0")]),
        ("from,to\nto,be\nfrom,to\n", [("to", "be"), ("from", "to")]),
        ("'New York' 'Oslo'\n'Oslo' 'Lima'\n", [("New York", "Oslo"), ("Oslo", "Lima")]),
        ("v a 7\ne a 8\n", ["va", "ea"]),
        ("u v\nw x\n", ["uv", "wx"]),
        ("t u\nv w\ne v\n", ["tu", "vw", "ev"]),
        ("a b\n1 2\n2 3\n" + "3 1\n" * 300 + "a 1\n", ["ab", "12", "23", "13", "a1"]),
        ("#a,#b\n#b,#c\n", [("#a", "#b"), ("#b", "#c")]),
        ("source,target\nx,#a\n#a,y\n", [("x", "#a"), ("#a", "y")]),
        ("a b\n#b c\nc a\n", ["ab", "ca"]),
        ("a,Room # 5\nb,a\n", [("a", "Room # 5"), "ab"]),
        ('"a,1";"b""2"\nc;"a,1"\n', [("a,1", 'b"2'), ("c", "a,1")]),
        (
            "Oslo, NO;Lima, PE\nLima, PE;Rome, IT\n",
            [("Oslo, NO", "Lima, PE"), ("Lima, PE", "Rome, IT")],
        ),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", [("(0, 0)", "(0, 1)"), ("(0, 1)", "(1, 1)")]),
        ("% bip unweighted\n1 1\n2 1\n", [("L1", "R1"), ("L2", "R1")]),
        ("3 5\n1 2\n2 3\n1 3\n3 1\n2 1\n", ["12", "23", "13"]),
        ("actor,film,from,to\na,x,1990,1991\n", ["ax"]),
        ("id,parent,kind\n2,1,x\n3,1,y\n", ["12", "13"]),
    ],
)
def test_lookalikes_are_told_apart(tmp_path, content, edges):
    assert edges_of(read(tmp_path, content)) == edge_set(edges)


@pytest.mark.parametrize(
    ("content", "start", "cure"),
    [
        ("1 2\n\n3\n", "graph.txt, line 3", "two ids"),
        ("1\n2 3\n3 4\n", "graph.txt, line 1", "two ids"),
        ("a,b\n,c\n", "graph.txt, line 2", "two ids"),
        ("a\nb\n", "graph.txt, line 1", "--delimiter"),
        ("", "graph.txt", "empty"),
        ("# nothing\n", "graph.txt", "empty"),
        ("source,target\n", "graph.txt", "empty"),
        ('a,b\n"b,c\nc,d\n"d,a\n', "graph.txt, line 2", "not closed"),
        ("source,target\nOslo,Lima\nLima, PE,Rome\n", "graph.txt, line 3", "quotes"),
        ("Oslo Lima\nOslo New York\n", "graph.txt, line 2", "quotes"),
        ("Oslo Lima\nNew York Oslo\n", "graph.txt, line 2", "quotes"),
        ("New York Oslo {}\nNew York Lima {}\n", "graph.txt, line 1", "quotes"),
        ("1 2 3 4\n2 3\n3 4 5\n", "graph.txt", "--format adjlist"),
        ("0,1,1\n1,0,1\n1,1,0\n", "graph.txt", "adjacency matrix"),
        ("a pp b\nb pp c\nc pd d\n", "graph.txt", "--target 3"),
        ("1,2.0\n2,3.0\n3,1.0\n", "graph.txt, line 1", "whole numbers"),
        ("a,b,x;y\nb,c,y;z\n", "graph.txt", "--delimiter"),
        ("TP53|1 ATM|2\nATM|2 MDM2|3\n", "graph.txt", "--delimiter"),
        (
            "Köder,Beute\n" + "".join(f"Y{i},Y{i + 1}\n" for i in range(9)),
            "graph.txt, line 1",
            "--header",
        ),
        ("4 3\n1 2\n2 3\n3 4\n", "graph.txt, line 1", "--no-header"),
        ("a,b\n#tag,b\n", "graph.txt, line 2", "--comments none"),
        (b"a b\nS\xe3o b\n", "graph.txt, line 2", "--encoding"),
        ("a b\n".encode("utf-16-le"), "graph.txt, line 1", "--encoding"),
        (gzip.compress(PLAIN.encode())[:-9], "graph.txt", "cut short"),
        (b"PK\x03\x04", "graph.txt", "damaged"),
        ('{"rows": 3}', "graph.txt", "JSON is no graph"),
        ("digraph G {\n a -> b\n}\n", "graph.txt", "DOT"),
    ],
)
def test_doubtful_and_broken_files_are_refused(tmp_path, content, start, cure):
    message = refusal(tmp_path, content)
    assert message.startswith(start + ":")
    assert cure in message


@pytest.mark.parametrize(
    ("content", "options", "edges"),
    [
        ("x y\na b\n", {"header": True}, ["ab"]),
        ("#p q\na b\n", {"header": True, "source": "q"}, ["ab"]),
        ("from to\n1 2\n", {"header": False}, [("from", "to"), "12"]),
        ("a,b c,d\n", {"delimiter": "space"}, [("a,b", "c,d")]),
        ("a:b\n", {"delimiter": ":"}, ["ab"]),
        ("a,b\n#tag,b\n", {"comments": "none"}, ["ab", ("#tag", "b")]),
        ("a,b\n#tag,b\n", {"comments": "#"}, ["ab"]),
        ("São,b\n".encode("cp1252"), {"encoding": "cp1252"}, [("São", "b")]),
        ("São\tb\r\n".encode("utf-16"), {"encoding": "utf-16"}, [("São", "b")]),
        ("a pp b\nb pd c\n", {"target": 3, "edge_label": 2}, [("a", "b", "pp"), ("b", "c", "pd")]),
        ("p,q,Tie\na,b,x\nb,c,\n", {"edge_label": "tie"}, ["abx", "bc"]),
        ("a b x\nb c\n", {"edge_label": 3}, ["abx", "bc"]),
        (
            "a b {'w': np.float64(0.5), 'k': 1}\nb c {'p': (1, {'w': 2}), 'w': \"it's\"}\nc d {}\n",
            {"edge_label": "w"},
            [("a", "b", "0.5"), ("b", "c", "it's"), "cd"],
        ),
    ],
)
def test_options_settle_what_is_open(tmp_path, content, options, edges):
    assert edges_of(read(tmp_path, content, **options)) == edge_set(edges)


def test_the_summary_says_what_was_assumed(tmp_path):
    assert read(tmp_path, "a b x\nb c x\n").notes == (
        "No header was assumed: line 1 is data.",
        "Edges are from column 1 to column 2.",
        "Unused edge column: 3. For labels, give --edge-label 3.",
    )
    assert read(tmp_path, "\nsource,target,tie kind\na,b,x\n").notes == (
        "Line 2 was read as a header, since it has the usual column names.",
        "Edges are from column source to column target.",
        "Unused edge column: tie kind. For labels, give --edge-label 'tie kind'.",
    )


def test_direction_comes_from_a_flag_or_from_gephi(tmp_path):
    assert edges_of(read(tmp_path, "1 2\n", source=2, directed=True)) == {("2", "1", "")}
    gephi = "Source,Target,Type\nb,a,Directed\nb,c,Undirected\n"
    assert edges_of(read(tmp_path, gephi)) == edge_set(["ba", "bc", "cb"], directed=True)
    assert edges_of(read(tmp_path, gephi, directed=False)) == edge_set(["ab", "bc"])


SCORED = (
    "source;target;score;kind;day\na;b;0,9;x y;2004-01-31\nb;c;10;z;2005-06-01 10:00\nc;d;NA;z;\n"
)


@pytest.mark.parametrize(
    ("test", "edges"),
    [
        ("score>=0.9", ["ab", "bc"]),
        ("score > 9", ["bc"]),
        ("3<1", ["ab"]),
        ("score==10.0", ["bc"]),
        ("score!=10", ["ab", "cd"]),
        ("kind=x y", ["ab"]),
        ("kind != 'x y' and score<20", ["bc"]),
        ("day<=2005-06-01 and day>2004-01-31", ["bc"]),
    ],
)
def test_where_keeps_the_rows_that_pass(tmp_path, test, edges):
    graph = read(tmp_path, SCORED, where=test)
    assert edges_of(graph) == edge_set(edges)
    assert graph.n_vertices == len(set("".join(edges)))


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("__import__('os').getcwd()", "compare a column"),
        ("score>1 or score<0", "compare a column"),
        ("score>", "compare a column"),
        ("scor>1", "Did you mean 'score'?"),
        ("kind>1", "line 2: 'x y' in 'kind' is not a number"),
        ("score>0,5", "give a number"),
        ("score>99", "no edge passes"),
    ],
)
def test_where_refuses_anything_else(tmp_path, test, cause):
    assert cause in refusal(tmp_path, SCORED, where=test)


def test_limits_are_enforced(tmp_path, monkeypatch):
    assert "columns" in refusal(tmp_path, "1," * 200_000)
    assert "16 MiB" in refusal(tmp_path, gzip.compress(b"a" * (17 << 20), 1))
    monkeypatch.setattr(lines, "MAX_BYTES", 1000)
    assert "over the limit" in refusal(tmp_path, gzip.compress(b"1 2\n" * 999))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("1 2\n2 3\n3 4\nTotal: 3\n", 4),
        ("a,b\nb,c\nc,d\nTotal,3\n", 4),
        ("a b\n// note\nb c\n", 2),
        ("1,2\n2,3\nSource,Target\n3,4\n", 3),
    ],
)
def test_a_remark_among_the_edges_is_not_taken_for_one(tmp_path, text, line):
    assert f"graph.txt, line {line}: " in refusal(tmp_path, text)
    assert read(tmp_path, text, format="edgelist").n_edges == text.count("\n")


def test_a_word_that_is_an_id_elsewhere_is_no_footer(tmp_path):
    assert read(tmp_path, "add sum\nadd part\nsum total\ntotal whole\n").n_edges == 4


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "#REF!", "#¡VALOR!", "#NV"])
@pytest.mark.parametrize("mark", [",", ";", "\t", " "])
def test_a_spreadsheet_error_is_neither_a_comment_nor_an_id(tmp_path, error, mark):
    text = f"ratio,source,target\n5,1,2\n{error},2,3\n7,3,1\n".replace(",", mark)
    for comments in None, "#":
        assert edges_of(read(tmp_path, text, comments=comments)) == NUMBERS
    for row, column in (f"{error},3", "source"), (f"3,{error}", "target"):
        text = f"source,target\n1,2\n{row}\n2,3\n3,1\n".replace(",", mark)
        assert f"line 3: an edge needs two ids, but {error} is a spreadsheet's error" in refusal(
            tmp_path, text
        )
        assert edges_of(read(tmp_path, text, where=f'{column}!="{error}"')) == NUMBERS


def test_spreadsheet_errors_in_other_files(tmp_path):
    assert "line 2" in refusal(tmp_path, "a pp b\n#REF! pp c\n", "g.sif")
    assert "line 2" in refusal(tmp_path, "a b c\n#REF! c\n", format="adjlist")
    (labels := tmp_path / "labels.csv").write_text("id,label\n1,x\n#REF!,y\n3,x\n")
    assert "labels.csv, line 3: '#REF!'" in refusal(tmp_path, PLAIN, labels=labels)


def test_hashtags_and_loud_comments_are_no_spreadsheet_errors(tmp_path):
    assert edges_of(read(tmp_path, "#NOTE! by hand\n#NUMBERS\n" + PLAIN)) == NUMBERS
    assert read(tmp_path, "source,target\n#NV,#CA\n#CA,#OR\n").n_vertices == 3
