import pytest
from graph_views import labels_of, read, refusal, save

PATH = "a b\nb c\n"
LABELS = {"a": "drug", "b": "gene", "c": "gene"}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a drug\nb gene\nc gene\nc gene\n", {}),
        ("a drug\nb gene\nc gene\n", {"vertex_label": 2}),
        ("id,label\r\na,drug\r\nb,gene\r\nc,gene\r\n", {}),
        ("Compounds and genes\n\n#node\tclass\na\tdrug\nb\tgene\nc\tgene\n", {}),
        ("Thing,Sort\na,drug\nb,gene\nc,gene\n", {}),
        (",id,type\n0,a,drug\n1,b,gene\n2,c,gene\n", {}),
        ("id,type,\na,drug,\nb,gene,\nc,gene,\n", {}),
        ("a;drug;;\nb;gene;;\nc;gene;;\n", {}),
        ("type,id\ndrug,a\ngene,b\ngene,c\n", {}),
        ("name,id,type\nP,a,drug\nQ,b,gene\nR,c,gene\n", {"vertex_label": "type"}),
        ("drug;a\ngene;b\ngene;c\n", {"id_column": 2}),
        ("sort,code\ndrug,a\ngene,b\ngene,c\n", {"id_column": "code"}),
    ],
)
@pytest.mark.parametrize("keep", [False, True])
def test_labels_files_take_many_forms(tmp_path, content, options, keep):
    labels = save(tmp_path, "n.txt", content)
    assert labels_of(read(tmp_path, PATH, labels=labels, keep_isolated=keep, **options)) == LABELS


def test_a_first_row_about_a_vertex_is_never_a_header(tmp_path):
    labels = save(tmp_path, "n.csv", "gene,type\nSão Paulo do Sul,\nb,1\n")
    graph = read(tmp_path, "b,gene\nb,São Paulo do Sul\n", labels=labels)
    assert labels_of(graph) == {"gene": "type", "São Paulo do Sul": "", "b": "1"}


def test_spellings_that_read_the_same_are_one(tmp_path):
    composed, decomposed = "S\xe3o Paulo", "Sa\u0303o\xa0Paulo"
    labels = {composed: "caf\xe9", "a": "cafe\u0301", "b": "caf\xe9"}
    for other in (composed, decomposed):
        graph = read(tmp_path, f"a,{decomposed}\n{other},b\n", labels=labels)
        assert labels_of(graph) == dict.fromkeys([decomposed, "a", "b"], "cafe\u0301")


def test_the_file_beside_is_used_and_announced(tmp_path):
    save(tmp_path, "g.labels", "a drug\nb gene\nc gene\n")
    graph = read(tmp_path, PATH, "g.edgelist")
    assert labels_of(graph) == LABELS
    assert any("g.labels, which lies beside" in note for note in graph.notes)
    assert read(tmp_path, PATH, "g.edgelist", vertex_label="none").vertex_labels == ()


def test_ids_only_in_the_labels_file_are_counted_or_kept(tmp_path):
    labels = save(tmp_path, "n.txt", "a x\nb x\n0 y\nz y\nz y\n")
    graph = read(tmp_path, PATH, labels=labels)
    assert labels_of(graph) == {"a": "x", "b": "x", "c": ""}
    assert any("Ignored 2 ids" in note for note in graph.notes)
    kept = read(tmp_path, PATH, labels=labels, keep_isolated=True)
    assert labels_of(kept) == {"a": "x", "b": "x", "c": "", "0": "y", "z": "y"}
    assert (kept.sources.tolist(), kept.targets.tolist()) == ([1, 2], [2, 3])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("a x\nb y\nc x|y\n", {}, "n.txt: the label 'x|y' looks like a list"),
        ("id,type,size\na,x,1\n", {}, "--vertex-label with type or size"),
        ("id,type\na,x\n", {"vertex_label": "typ"}, "Did you mean 'type'?"),
        ("A x\nB y\n", {}, "Spell the ids alike"),
        ("x a\ny b\n", {}, "Try --id-column 2"),
        ("a Oslo\nb New York\n", {"vertex_label": 2}, "n.txt, line 2: the row has more fields"),
        ("a,x\n,y\n", {}, "n.txt, line 2: the row has no id"),
        ("a:x\nb:y\n", {}, "Spell the ids alike"),
        ("", {}, "no rows"),
    ],
)
def test_bad_labels_files_are_refused(tmp_path, content, options, cause):
    assert cause in refusal(tmp_path, PATH, labels=save(tmp_path, "n.txt", content), **options)


def test_a_label_column_needs_a_table(tmp_path):
    assert "--labels" in refusal(tmp_path, PATH, vertex_label="type")


def test_few_matches_and_unique_labels_are_warned_of(tmp_path):
    path = "".join(f"{i} {i + 1}\n" for i in range(29))
    few = read(tmp_path, path, labels={1: "x", 2: "x"})
    assert any("matches only 2 of the graph's 30 ids" in note for note in few.notes)
    unique = read(tmp_path, path, labels={i: f"x{i}" for i in range(30)})
    assert any("nearly every vertex label is unique" in note for note in unique.notes)
    sound = read(tmp_path, path, labels={i: i % 3 for i in range(30)})
    assert not any("Warning" in note for note in sound.notes)


def test_names_come_from_a_column_or_a_file_and_are_no_labels(tmp_path):
    labels = save(tmp_path, "n.csv", "id,title,type\nb,BRCA1,gene\na,Aspirin,drug\nc,,gene\n")
    graph = read(tmp_path, PATH, labels=labels, names="title")
    assert (graph.names.to_pylist(), labels_of(graph)) == (["Aspirin", "BRCA1", ""], LABELS)
    graph = read(tmp_path, PATH, names=save(tmp_path, "names.tsv", "c\tNew York\na\tOslo\n"))
    assert (graph.names.to_pylist(), graph.vertex_labels) == (["Oslo", "", "New York"], ())
    assert "Did you mean 'title'?" in refusal(
        tmp_path, PATH, labels=labels, names="titel", vertex_label=3
    )
