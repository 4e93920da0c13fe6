"""Patterns and configs, as people write them."""

import json
import random

import brute
import igraph
import networkx
import pytest
from inputs import as_graph, clique

import gminer
from gminer.config.files import configure
from gminer.config.search import MineOptions
from gminer.patterns.files import read_patterns
from gminer.patterns.notation import from_text
from gminer.patterns.pattern import Pattern

GRAPH = as_graph(brute.random_graph(0, 12, 50, 2, 2))
PATH = "a:x -[p]- b:y -- c"
EDGES = [["a", "b", "p"], ["b", "c"]]


def networkx_path():
    path = networkx.Graph([("a", "b", {"label": "p"}), ("b", "c")])
    networkx.set_node_attributes(path, {"a": "x", "b": "y"}, "label")
    return path


@pytest.mark.parametrize(
    "spelling",
    [
        {"vertices": {"a": "x", "b": "y", "c": None}, "edges": EDGES},
        {"vertices": {"a": "x", "b": {"label": "y"}}, "edges": EDGES},
        {"vertices": ["a", "b", "c"], "labels": ["x", "y", None], "edges": EDGES},
        {"labels": {"a": "x", "b": "y"}, "edges": EDGES},
        {"labels": ["x", "y", None], "edges": [[1, 2], [0, 1, "p"]]},
        {"labels": ["x", "y", None], "edges": [[2, 3], [1, 2, "p"], [3, 2]]},
        {
            "vertices": [{"id": 1, "label": "x"}, {"id": 2, "label": "y"}, {"id": 3}],
            "edges": [{"source": 1, "target": 2, "label": "p"}, {"source": "2", "target": 3}],
        },
        networkx.node_link_data(networkx_path(), edges="links"),
        networkx.node_link_data(networkx.MultiGraph(networkx_path()), edges="edges"),
        {"pattern": PATH},
    ],
)
def test_the_usual_spellings_are_one_pattern(tmp_path, spelling):
    (tmp_path / "p.json").write_text("\ufeff" + json.dumps(spelling, indent=1), newline="\r\n")
    expected = gminer.support(GRAPH, PATH)
    for source in spelling, json.dumps(spelling), tmp_path / "p.json":
        assert gminer.support(GRAPH, source).to_dict() == expected.to_dict()


def test_patterns_go_to_other_libraries_and_back():
    row = gminer.support(GRAPH, "a:x -[p]- b:y -[q]- a, b -- c")
    assert isinstance(row.pattern.to_igraph(), igraph.Graph)
    assert row.pattern.to_networkx().is_multigraph()
    assert not gminer.support(GRAPH, PATH).pattern.to_networkx().is_multigraph()
    for form in (
        row,
        row.pattern,
        row.pattern.to_igraph(),
        row.pattern.to_networkx(),
        str(row.pattern),
    ):
        assert gminer.support(GRAPH, form).to_dict() == row.to_dict()


@pytest.mark.parametrize("directed", [False, True])
def test_a_result_row_is_a_pattern(tmp_path, directed):
    graph = as_graph(brute.random_graph(1, 8, 14, 2, 2, directed))
    result = gminer.mine(graph, minsup=1, max_edges=3)
    lines = [json.dumps(row.to_dict()) for row in result]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    (tmp_path / "rows.txt").write_text("# all\n" + "\n".join(str(row.pattern) for row in result))
    for source in tmp_path / "rows.jsonl", tmp_path / "rows.txt", result.to_arrow().to_pylist():
        again = [(row.id, row.support, row.images) for row in gminer.iter_support(graph, source)]
        assert again == [(row.id, row.support, row.images) for row in result]


def test_the_notation_keeps_any_label():
    odd = [
        "",
        "GO:0006915",
        'say "x"',
        "a--b",
        "-1",
        "a-",
        "1.50",
        "é 中",
        "\x1b[31m",
        "*",
        "]-",
        "\\",
    ]
    rng = random.Random(0)
    for _ in range(200):
        edges = ((0, 1, rng.choice([*odd, None])), (1, 2, rng.choice(odd)))
        pattern = Pattern(tuple(rng.choices([*odd, None], k=3)), edges, rng.random() < 0.5)
        text = str(pattern)
        assert text.isprintable()
        assert from_text(text).finish(pattern.directed)[:3] == pattern[:3]


def test_numbers_in_json_stay_as_typed():
    [draft] = read_patterns('{"vertices": {"a": 1.50, "b": 7}, "edges": [["a", "b", 2004]]}')
    assert (draft.vertices, draft.edges) == ({"a": "1.50", "b": "7"}, [("a", "b", "2004")])


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("a -- b, c -- d", "not connected"),
        ("a -- a", "self-loop"),
        ("a -- b, a -- b", "a -- b twice"),
        ("a -- b -- a", "b -- a twice"),
        ('[["a", "b"], ["a", "b"]]', "a -- b twice"),
        ("a -> b", "Add --directed"),
        ("a -- b -> c", "mixes"),
        ("a:x -- b", "graph has no vertex labels"),
        ("a -[p]- b", "--edge-label COLUMN"),
        ("a:x -- b -- a:y", "two labels"),
        ("a:GO:1 -- b", "quote odd labels"),
        ("a --", "needs a vertex at character 5"),
        ("missing.json", "missing.json: No such file"),
        ("[]", "empty"),
        ('{"edges": [["a", "b"]], "lables": {}}', "Did you mean 'labels'"),
        ('{"nodes": [{"id": "a", "type": "x"}]}', "Unknown key 'type' in a vertex"),
        ('{"vertices": {"a": "x", "a": "y"}}', "stands twice"),
        ('{"labels": ["x", "y"], "edges": [["b", "a"]]}', "needs a list of vertices"),
        ('{"edges": [["a", "b"],]}', "not valid JSON at column"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" -- ".join(f"v{i}" for i in range(61)), "limit of 60", id="large"),
    ],
)
def test_a_bad_pattern_gets_its_cause(pattern, cause):
    with pytest.raises(gminer.InputError, match=cause):
        gminer.support(clique(3), pattern)


def test_a_label_that_the_graph_lacks_gives_zero_and_the_nearest():
    for text in "a:xx -- b", "a -[pp]- b":
        with pytest.warns(gminer.LabelWarning, match="Nearest: '[xp]'"):
            row = gminer.support(GRAPH, text)
        assert (row.support, row.upper, row.exact, row.images) == (0, 0, True, 0)


def test_a_config_is_typed_and_its_paths_are_its_own(tmp_path):
    (tmp_path / "run.yaml").write_text(
        "---\ngraph: g.txt\nminsup: 0.2%  # a share\nmax_vertices: all\nedge_label: 007\n"
        "directed: no\nvertex_label: none\ntau: 1e3\nexclude_label: [1, no]\nlabels:\njobs: 1\n"
    )
    options = configure(MineOptions, tmp_path / "run.yaml", {"jobs": "3", "minsup": None})
    assert options == MineOptions(
        graph=str(tmp_path / "g.txt"),
        minsup="0.2%",
        max_vertices="all",
        edge_label="007",
        directed=False,
        vertex_label="none",
        tau=1000,
        exclude_label=("1", "no"),
        jobs=3,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "minsup: 1\nmax_vertexes: 3",
            "yaml:2: Unknown option 'max_vertexes'. Did you mean 'max_vertices'",
        ),
        ("minsup: 1\nminsup: 2", "twice"),
        ("minsup: 1\ntau: many", "yaml:2: --tau can't be 'many'"),
        ("minsup: !!python/object/apply:os.getcwd []", "tags"),
        ("include_label: &a [x, y]\nexclude_label: [*a, *a]", "yaml:2: .* no nesting"),
        ("- minsup", "plain"),
        ("minsup 1", "plain"),
        ("minsup: 1\n\ttau: 2", "not valid YAML"),
        pytest.param("minsup: " + "[" * 100_000, "nesting", id="deep"),
        pytest.param("#" * 2_000_000, "limit of 1 MiB", id="large"),
    ],
)
def test_a_bad_config_gets_its_cause(tmp_path, text, cause):
    (tmp_path / "run.yaml").write_text(text)
    with pytest.raises(gminer.InputError, match=cause):
        configure(MineOptions, tmp_path / "run.yaml", {})


@pytest.mark.parametrize(
    ("minsup", "threshold"),
    [
        ("0.2%", 44.94),
        (0.002, 44.94),
        ("2e-3", 44.94),
        (" 1 % ", 224.7),
        ("1", 1),
        (1.0, 1),
        (50, 50),
    ],
)
def test_a_threshold_is_a_share_or_a_count(minsup, threshold):
    assert configure(MineOptions, None, {"minsup": minsup}).threshold(22_470) == threshold


def mutations(text, count):
    rng = random.Random(0)
    pieces = [*"{}[],:-><\"'\\*&!%#\n\t 0\0é", "null", "1e999", "\\ud800", "true", "~x", "---"]
    for _ in range(count):
        changed = text
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(changed) + 1)
            new = rng.choice([*pieces, "", text[rng.randrange(len(text)) :][:12]])
            changed = changed[:at] + new + changed[at + rng.randint(0, 4) :]
        yield changed


@pytest.mark.parametrize(
    "text",
    [
        'a:x -[p]- b:"y" -- c, a -- c',
        '{"vertices": {"a": "x", "b": null}, "edges": [["a", "b", "p"]], "directed": false}',
        '{"nodes": [{"id": 0}, {"id": 1}], "labels": ["x", "y"], '
        '"links": [{"source": 0, "target": 1}]}',
        "t # 0\nv 0 x\nv 1 y\ne 0 1 p\n",
    ],
)
@pytest.mark.filterwarnings("ignore::gminer.LabelWarning")
def test_a_damaged_pattern_is_measured_or_refused(tmp_path, text):
    outcomes = set()
    for changed in mutations(text, 300):
        (tmp_path / "p").write_text(changed)
        try:
            rows = list(gminer.iter_support(GRAPH, tmp_path / "p", precision="decide"))
            outcomes.add(all(json.dumps(row.to_dict()) for row in rows))
        except gminer.InputError as error:
            outcomes.add("\n" not in str(error) and "refused")
    assert outcomes == {True, "refused"}


def test_a_damaged_config_is_read_or_refused(tmp_path):
    outcomes = set()
    text = "graph: g\nminsup: 0.2%\nmax_vertices: 4\ntime_limit: 1m\ninclude_label: [x]\n"
    for changed in mutations(text, 600):
        (tmp_path / "c").write_text(changed)
        try:
            outcomes.add(configure(MineOptions, tmp_path / "c", {}).threshold(100) > 0)
        except gminer.InputError as error:
            outcomes.add("\n" not in str(error) and "refused")
    assert outcomes == {True, "refused"}
