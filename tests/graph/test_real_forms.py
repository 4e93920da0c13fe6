"""Tables in the forms that people have, with made-up values: each is read rightly, or asked about.

When one is asked about, the first command that is suggested must give the right graph.
"""

import shlex

import pytest
from graph_views import edge_set, edges_of, followed, labels_of, read, refusal, save

from gminer.cli import exit_status
from gminer.errors import UnclearInput
from gminer.graph.load import read_graph
from gminer.report.loading import load_summary

RING, PAW = ["ab", "bc", "ca"], ["ab", "ac", "bc", "cd"]
ROWS_OF_PAW = ["0,1,1,0", "1,0,1,0", "1,1,0,1", "0,0,1,0"]


def tsv(*rows):
    return "".join(row.replace("|", "\t") + "\n" for row in rows)


def matrix(header, names):
    return "\n".join([header, *map(str.__add__, names, ROWS_OF_PAW)])


def case(content, edges, directed=False):
    edges = [edge.split() if " " in edge else edge for edge in edges]
    return content, (directed, edge_set(edges, directed))


READ = {
    "snap, timed": case("1 2 1082040961\n3 4 1082155839\n", ["12", "34"]),
    "snap, rated": case(
        "6,2,4,1289241911.7\n6,5,2,1289241941.5\n2,5,-1,1289243140.3\n", ["62", "65", "25"]
    ),
    "snap, directed": case(
        "# Directed graph: x\n# FromNodeId\tToNodeId\n2\t1\n1\t2\n3\t1\n", ["21", "12", "31"], True
    ),
    "snap, every edge twice": case("# Directed graph: x\n2\t1\n1\t2\n", ["12"]),
    "snap, hyperlinks": case(
        tsv("SOURCE_SUBREDDIT|TARGET_SUBREDDIT|POST_ID|TIMESTAMP", "a|b|1u4|2013-12-31 16:39:58"),
        ["ab"],
    ),
    "directed, in a comment": case("# directed, weighted\n2 1 0.5\n1 3 2\n", ["21", "13"], True),
    "addresses are no fractions": case(
        "10.0.0.1,10.0.0.2,udp\n10.0.0.3,10.0.0.4,udp\n", ["10.0.0.1 10.0.0.2", "10.0.0.3 10.0.0.4"]
    ),
    "konect": case("% asym posweighted\n% 3 3 3\n1 2 1\n2 3 3\n3 1 2\n", ["12", "23", "31"], True),
    "string": case(
        "protein1 protein2 neighborhood combined_score\na b 0 490\nc d 0 198\n", ["ab", "cd"]
    ),
    "intact": case(
        tsv(
            "#ID(s) interactor A|ID(s) interactor B|"
            "Alt. ID(s) interactor A|Alt. ID(s) interactor B",
            "a|b|p|q",
        ),
        ["ab"],
    ),
    "trrust": case(
        tsv("AATF|BAX|Repression|22909821", "BAX|TP53|Unknown|17157788"), ["AATF BAX", "BAX TP53"]
    ),
    "bait and prey": case("Bait,Prey\nTP53,MDM2\nATM,TP53\n", ["TP53 MDM2", "ATM TP53"]),
    "drugs": case(
        "drug,gene,type\naspirin,PTGS1,inhibits\nwarfarin,VKORC1,binds\n",
        ["aspirin PTGS1", "warfarin VKORC1"],
    ),
    "neo4j": case(":START_ID,:END_ID,:TYPE\np,q,KNOWS\nq,p,KNOWS\n", ["pq", "qp"], True),
    "neo4j, id spaces": case(
        ":START_ID(Person),role,:END_ID(Film)\n1,Ada,1\n2,Bo,1\n",
        ["Person:1 Film:1", "Person:2 Film:1"],
        True,
    ),
    "neo4j, whole": case(
        '"_id","_labels","name","_start","_end","_type"\n'
        '"7",":User","Al",,,\n"8",":User","Bo",,,\n,,,"8","7","KNOWS"\n',
        ["87"],
        True,
    ),
    "double colons": case("1::A::5.5\n2::A::3.5\n", ["1A", "2A"]),
    "a list of features": case("src,dst,features\n1,2,0.1,0.2,0.3,0.4\n", ["12"]),
    "coordinates of a matrix": case("row,col,value\n0,1,7\n1,2,7\n2,3,9\n", ["01", "12", "23"]),
    "elliptic": case("txId1,txId2\n2304,5530\n5530,2320\n", ["2304 5530", "5530 2320"]),
    "ethereum": case(
        "hash,nonce,from_address,to_address,value\n0x1,4,0xa,0xb,7\n0x2,4,0xb,0xc,7\n",
        ["0xa 0xb", "0xb 0xc"],
    ),
    "e-mail": case("date,from,to,subject\n2001-05-14,a,b,Hi\n2001-05-15,b,c,Re\n", ["ab", "bc"]),
    "primekg": case(
        "relation,display_relation,x_index,y_index\npp,ppi,0,8\npp,ppi,8,2\n", ["08", "82"]
    ),
    "r's edges": case('"","V1","V2","V3"\n"1","a","b",2\n"2","b","c",5\n', ["ab", "bc"]),
    "spaces, then tabs": case("35  101\n35\t102\n36\t101\n", ["35 101", "35 102", "36 101"]),
}

ASKED = {
    "fb15k-237": case(
        tsv("/m/1|/film/genre|/m/2", "/m/3|/film/genre|/m/2", "/m/2|/people/born|/m/4"),
        ["/m/1 /m/2 /film/genre", "/m/3 /m/2 /film/genre", "/m/2 /m/4 /people/born"],
        True,
    ),
    "wn18rr": case(
        tsv("0026|_hypernym|0027", "0133|_hypernym|0134"),
        ["0026 0027 _hypernym", "0133 0134 _hypernym"],
        True,
    ),
    "dense triples": case(
        tsv("a|sells|b", "b|aids|c", "c|visits|a"), ["a b sells", "b c aids", "c a visits"], True
    ),
    "triples whose heads never come again": case(
        "".join(f"{a}land in {'east' if a < 'm' else 'west'}\n" for a in "abcdefghijklmnopqrstuv"),
        [f"{a}land {'east' if a < 'm' else 'west'} in" for a in "abcdefghijklmnopqrstuv"],
        True,
    ),
    "triples with a header": case(
        "s,p,o\nann,knows,bo\nbo,knows,cy\n", ["ann bo knows", "bo cy knows"], True
    ),
    "a matrix that starts like a header": case("0 1 2\n1 0 3\n2 3 0\n", ["12", "13", "23"]),
    "a row id": case(
        "TX,ACCOUNT,PARTY_ACCOUNT_NUM,AMOUNT,start,end\n"
        "11,1,2,5.5,1,1\n12,2,3,6.5,1,1\n13,3,1,7.5,2,2\n14,1,3,1.5,2,2\n",
        ["12", "23", "31", "13"],
        True,
    ),
    "paysim": case(
        "step,type,amount,nameOrig,oldbalanceOrg,newbalanceOrig,nameDest,newbalanceDest,isFraud\n"
        "1,PAYMENT,98.64,C1,170.0,160.36,M1,0.0,0\n1,TRANSFER,181.0,C2,181.0,0.0,C3,0.0,1\n",
        ["C1 M1", "C2 C3"],
        True,
    ),
    "banks and accounts": case(
        "Timestamp,From Bank,Account,To Bank,Account,Amount Paid\n"
        + "".join(f"2022/09/01 00:20,10,{a},20,{b},5.5\n" for a, b in RING),
        RING,
        True,
    ),
    "banksim": case(
        "step,customer,age,gender,merchant,amount\n"
        "0,C1,U,U,M1,4.5\n0,C2,2,U,M1,3.5\n1,C1,U,F,M2,7.5\n",
        ["C1 M1", "C2 M1", "C1 M2"],
        True,
    ),
    "reviews": case(
        "Ann,B1,5.0,1365811200\nBo,B1,1.0,1341100800\nAnn,B2,5.0,1367193600\n",
        ["Ann B1", "Bo B1", "Ann B2"],
    ),
    "banks first": case(
        "from_bank,to_bank,from_account,to_account\n" + "".join(f"1,2,{a},{b}\n" for a, b in RING),
        RING,
        True,
    ),
    "biogrid": case(
        tsv(
            "#BioGRID Interaction ID|Entrez Gene Interactor A|Entrez Gene Interactor B|"
            "Official Symbol Interactor A|Official Symbol Interactor B",
            "103|64|23|MAP2K4|FLNC",
            "117|84|88|MYPN|ACTN2",
        ),
        ["64 23", "84 88"],
    ),
    "a source that is a database": case(
        "drug,target,source\nx,P1,ChEMBL\ny,P2,TTD\nx,P2,TTD\n", ["x P1", "y P2", "x P2"]
    ),
    "sociopatterns": case(
        "140 15 31 1A 1A\n140 15 38 1A 2B\n160 31 38 1A 2B\n180 38 15 2B 1A\n",
        ["15 31", "15 38", "31 38"],
    ),
    "movielens": case(
        "userId,movieId,rating,timestamp\n1,1,4.0,964982703\n2,1,3.5,964981247\n",
        ["userId:1 movieId:1", "userId:2 movieId:1"],
    ),
    "users, items and features": case(
        "user_id,item_id,p,q,r,s,t\n1,1,7,0,1,2,3\n2,1,8,3,2,1,0\n",
        ["user_id:1 item_id:1", "user_id:2 item_id:1"],
    ),
    "r's matrix": case(
        matrix('"","V1","V2","V3","V4"', [f'"{i}",' for i in "1234"]), ["12", "13", "23", "34"]
    ),
    "r's named matrix": case(matrix('"","a","b","c","d"', [f'"{i}",' for i in "abcd"]), PAW),
    "r's table": case(
        matrix('"a","b","c","d"', [f'"{i}",' for i in "abcd"]).replace(",", " "), PAW
    ),
    "pandas' matrix": case(matrix("0,1,2,3", [""] * 4), ["01", "02", "12", "23"]),
    "pandas' matrix and index": case(
        matrix(",5,6,7,8", [f"{i}," for i in "5678"]), ["56", "57", "67", "78"]
    ),
    "a matrix with a title": case(
        "Who knows whom,,,,\n,,,,\n" + matrix(",a,b,c,d", [f"{i}," for i in "abcd"]), PAW
    ),
    "a matrix with accents encoded in two ways": case(
        matrix(",e\u0301,b,c,d", [f"{i}," for i in "ébcd"]), ["éb", "éc", "bc", "cd"]
    ),
    "a matrix with an empty first cell": case(matrix("", [""] * 4)[2:], ["12", "13", "23", "34"]),
    "a matrix with commas at the lines' ends": case(
        "who,P,Q,R,\ns,1,1,0,\nt,0,,1,\n", ["sP", "sQ", "tR"]
    ),
    "a matrix with decimal commas and an empty row": case(
        ";a;b;c\na;0;1,5;0,0\n;;;\nb;1,50;0;2\nc;0,0;2;0\n", ["ab", "bc"]
    ),
    "an unusual header above a column of numbers": case(
        "Kunde,Partner,Betrag\nAl,Bo,20\nBo,Cy,31\nCy,Al,47\n", ["Al Bo", "Bo Cy", "Cy Al"]
    ),
    "names above a matrix": case(matrix("a,b,c,d", [""] * 4), PAW),
    "weighted arcs": case("0 2.5 0\n0 0 7\n1 0 0\n", ["12", "23", "31"], True),
    "two modes": case(",P,Q,R\ns,1,1,0\nt,0,,1\n", ["sP", "sQ", "tR"]),
    "two modes, counted": case(
        "plant,bee,fly,ant\nrose,12,3,0\nsage,0,5,9\n",
        ["rose bee", "rose fly", "sage fly", "sage ant"],
    ),
    "metis": case("4 4\n2 3\n1 3\n1 2 4\n3\n", ["12", "13", "23", "34"]),
    "nominations": case("id,friend1,friend2,friend3\na,b,c,\nb,c,NA,NA\nc,a,b,d\n", PAW),
    "a row for every pair": case(
        "ego,alter,tie\n"
        + "".join(f"{a},{b},{int(a + b in PAW)}\n" for a in "abcd" for b in "abcd"),
        PAW,
    ),
    "ids beside their names": case(
        "doid,disease,entrez,symbol\nD:1,gout,25,ABL\nD:1,gout,27,ARG\nD:2,flu,25,ABL\n",
        ["D:1 25", "D:1 27", "D:2 25"],
    ),
    "an unusual header above few rows": case("Kunde,Partner\nAl,Bo\nBo,Cy\n", ["Al Bo", "Bo Cy"]),
    "neighbours": case("a b c\nb c\nc d\n".replace(" ", ","), PAW),
}


@pytest.mark.parametrize("form", READ)
def test_what_shows_its_ends_is_read(tmp_path, form):
    content, expected = READ[form]
    graph = read(tmp_path, content)
    assert (graph.directed, edges_of(graph)) == expected
    assert any(note.startswith("Edges are from column") for note in graph.notes)


@pytest.mark.parametrize("form", ASKED)
def test_the_first_suggestion_gives_the_right_graph(tmp_path, form):
    content, expected = ASKED[form]
    with pytest.raises(UnclearInput) as caught:
        read(tmp_path, content)
    graph = read(tmp_path, content, **followed(caught.value))
    assert (graph.directed, edges_of(graph)) == expected


def test_the_command_shows_the_first_rows_and_whole_commands(tmp_path, capsys):
    path = save(tmp_path, "my triples.txt", ASKED["dense triples"][0].replace("aids", "\x1b[2Ja"))
    assert exit_status(["info", str(path), "--json"]) == 2
    error, _, first_row, *_, command, other = capsys.readouterr().err.splitlines()
    assert error.endswith("Give --format triples, or --source 1 --target 3 --edge-label 2.")
    assert first_row.split() == ["a", "sells", "b"]
    assert "\x1b" not in "".join(_)
    for line, is_directed in (command, "true"), (other, "false"):
        assert exit_status(shlex.split(line)[1:]) == 0
        assert f'"edges": 3, "directed": {is_directed}' in capsys.readouterr().out


def test_a_table_without_ends_gets_no_suggestion(tmp_path):
    rows = "".join(f"{i},pp,{a} (pp) {b},false,{a} (pp) {b}\n" for i, (a, b) in enumerate(RING))
    with pytest.raises(UnclearInput) as caught:
        read(tmp_path, "SUID,interaction,name,selected,shared name\n" + rows)
    assert caught.value.cures == []


@pytest.mark.parametrize(
    "content",
    [
        "1 1 7\n2 2 8\n3 3 9\n3 1 9\n",
        "".join(f"{i % 2} {1 - i % 2} {i + 5}\n" for i in range(300)),
        "".join(f"{i % 5} {i % 3} 11 12 13 14 15 16\n" for i in range(20)),
    ],
    ids=["most rows are loops", "nearly all rows merge", "most cells are unused"],
)
def test_a_reading_that_loses_most_of_the_table_is_refused(tmp_path, content):
    assert "unclear" in refusal(tmp_path, content)
    assert read(tmp_path, content, source=1, target=2).n_edges


def test_a_matrix_is_judged_by_its_numbers_and_has_no_totals(tmp_path):
    assert not read(tmp_path, ",a,b\na,0,1.50\nb,15e-1,0\n", format="matrix").directed
    assert read(tmp_path, ",a,b\na,0,1\nb,2,0\n", format="matrix").directed
    assert "totals" in refusal(tmp_path, ",a,b\na,0,1\nb,1,0\nTotal,1,1\n", format="matrix")


@pytest.mark.parametrize("none", ["", "\\N"])
def test_an_end_may_be_tested_to_skip_the_rows_that_lack_it(tmp_path, none):
    content, test = f"hash,from_id,to_id\nt1,a,b\nt2,a,{none}\nt3,b,c\n", f'to_id!="{none}"'
    assert refusal(tmp_path, content).endswith(f"--where '{test}'.")
    assert edges_of(read(tmp_path, content, where=test)) == edge_set(["ab", "bc"])


def test_the_summary_warns_of_a_filler_that_became_a_hub(tmp_path):
    assert "'NULL' was read as a vertex, with 2 edges" in summary(tmp_path, "a NULL\nb NULL\n")


@pytest.mark.parametrize(
    "content",
    [
        "plant,bee,fly,ant\nrose,about 12,3,0\nsage,0,5,9\nmint,1,0,2\n",
        ",a,b,c,note\na,0,2,1,ok\nb,2,0,3,ok\nc,1,3,0,ok\n",
    ],
)
def test_a_word_in_a_matrix_is_named(tmp_path, content):
    assert "Give --format matrix" in refusal(tmp_path, content)
    assert "is no number" in refusal(tmp_path, content, format="matrix")


def test_a_word_among_numbers_loses_no_edge(tmp_path):
    content = "ann bo unknown\ncy di 4\ndi eve 5\n"
    assert "Give --no-header" in refusal(tmp_path, content)
    assert read(tmp_path, content, header=False).n_edges == 3


def summary(*arguments, **options):
    return " ".join(load_summary(read(*arguments, **options)))


def test_the_summary_points_at_direction_and_sides(tmp_path):
    ratings = (
        "1 1 5 881250949\n1 2 3 881250950\n2 1 4 881250951\n2 3 1 881250952\n3 2 2 881250953\n"
    )
    assert "give --bipartite" in summary(tmp_path, ratings)
    graph = read(tmp_path, ratings, bipartite=True)
    assert (graph.n_vertices, graph.n_edges, graph.vertex_labels) == (6, 5, ("1", "2"))
    assert "give --directed" in summary(tmp_path, "a b\nb a\nb c\n")
    for content, options in ("a b\nb a\n", {}), ("a b\nb a\nb c\n", {"directed": False}):
        assert "give --" not in summary(tmp_path, content, **options)


def test_the_summary_suggests_ranges_for_amounts(tmp_path):
    rows = "".join(f"a{i},a{i + 1},{i * 1.25}\n" for i in range(300))
    assert "For labels, give --bin amount:q4." in summary(tmp_path, "from,to,amount\n" + rows)


def test_a_column_of_text_is_suggested_before_features(tmp_path):
    rows = [f"{i}\t" + "0\t1\t" * 40 + kind for i, kind in enumerate(["Theory", "Rules"])]
    labels = save(tmp_path, "papers.content", "\n".join(rows))
    assert "--vertex-label with 82, 2," in refusal(tmp_path, "0 1\n", labels=labels)


RATINGS = "user,film\n1,1\n1,2\n2,3\n"


def test_sides_keep_their_ids_unless_they_collide(tmp_path):
    graph = read(tmp_path, "user,film\nann,up\n", bipartite=True)
    assert labels_of(graph) == {"ann": "user", "up": "film"}
    graph = read(tmp_path, RATINGS, bipartite=True, directed=True, where="user<2")
    assert edges_of(graph) == {("user:1", "film:1", ""), ("user:1", "film:2", "")}


@pytest.mark.parametrize(
    "labels", ["film,genre\n1,noir\n3,war\n", "id,genre\nfilm:1,noir\nfilm:3,war\n"]
)
def test_a_labels_file_may_describe_one_side(tmp_path, labels):
    graph = read(tmp_path, RATINGS, bipartite=True, labels=save(tmp_path, "n.csv", labels))
    assert list(labels_of(graph).values()) == ["noir", "film", "war", "user", "user"]


def test_an_id_of_both_sides_gets_no_label_by_guess(tmp_path):
    labels = save(tmp_path, "n.csv", "id,genre\n3,war\n1,noir\n")
    assert "line 3: '1' in 'id' is an id on both sides" in refusal(
        tmp_path, RATINGS, bipartite=True, labels=labels
    )


MOLECULES = "mol,a,b\nm7,1,2\nm7,2,3\nm9,1,3\n"


def test_a_column_may_say_which_graph(tmp_path):
    graph = read(tmp_path, MOLECULES, graph_column="mol")
    assert edges_of(graph) == edge_set([("m7:1", "m7:2"), ("m7:2", "m7:3"), ("m9:1", "m9:3")])
    assert (graph.parts.tolist(), graph.part_ids) == ([0, 0, 0, 1, 1], ("m7", "m9"))
    assert "--measure graphs" in " ".join(load_summary(graph))
    assert read(tmp_path, MOLECULES, graph_column="mol", where="mol=m9").part_ids == ("m9",)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("mol,id,atom\nm7,1,C\nm7,2,N\nm7,3,O\nm9,1,S\nm9,3,P\nm8,1,F\n", "CNOSP"),
        ("id,atom\n1,C\n2,N\n3,O\n4,F\n", "CNOCO"),
        ("id,atom\nm7:1,C\nm7:2,N\nm7:3,O\nm9:1,S\nm9:3,P\n", "CNOSP"),
    ],
)
def test_labels_of_many_graphs(tmp_path, labels, expected):
    path = save(tmp_path, "g.csv", MOLECULES)
    graph = read_graph(path, graph_column="mol", labels=save(tmp_path, "n.csv", labels))
    assert "".join(labels_of(graph).values()) == expected
