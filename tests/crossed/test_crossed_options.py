"""Seeded draws of a kind of graph, a command and its options: right, or refused at the start.

GMINER_DRAWS=1000 draws more.
"""

import json
import os
import pickle
import random
from collections import Counter
from contextlib import closing
from itertools import islice
from statistics import mean

import pytest
from naive_worlds import World

import gminer
from gminer.matching.index import Index
from gminer.mining.nulls.models import rewiring

# 403 draws a pair of vertices in time that fits both ways round, and tests it.
SEEDS = sorted({*range(int(os.environ.get("GMINER_DRAWS", "8"))), 403})
pytestmark = pytest.mark.parametrize("seed", SEEDS)
MEASURES = ["nu"] * 6 + ["mni", "mni", "graphs", "graphs", "mis", "msc", "mcp", "harmful"]
OVERLAPS = ["edge", "two-vertex", "two-edge", "distance:2", "distance:3", "label"]
NULLS = [None, "kinds", "degrees", "vertex-labels", "edge-labels", "times"]
REWIRINGS = 3


class Case:
    """A random graph, as brute force sees it and as files. One `style` gives one kind of graph."""

    def __init__(self, folder, style, seed):
        kind, self.rng = random.Random(style), random.Random(seed)
        directed, timed, many, sides = (kind.random() < p for p in (0.5, 0.3, 0.3, 0.2))
        most_labels, edge_label = kind.choice([0, 1, 2]), kind.choice([None, None, "kind", "bin"])
        rng, n = self.rng, self.rng.randint(3, 5) if many else self.rng.randint(5, 8)
        lines, edges, parts = [], [], {}
        for _ in range(rng.randint(9, 15)):
            a, b = rng.sample(range(n), 2)
            a, b = (f"u{a // 2}", f"i{b // 2}") if sides else (f"v{a}", f"v{b}")
            part, amount, time = rng.randrange(3) * many, rng.randrange(20), rng.randrange(9)
            lines.append(f"{a},{b},g{part},{amount},{'pq'[amount >= 10]},{time}\n")
            ends = [f"g{part}:{end}" if many else end for end in (a, b)]
            label = {"kind": "pq", "bin": ["<10", ">=10"], None: [None] * 2}[edge_label][
                amount >= 10
            ]
            edges.append((*(ends if directed else sorted(ends)), label, time * timed))
            parts |= dict.fromkeys(ends, f"g{part}")
        folder.mkdir(exist_ok=True)
        self.path = folder / "edges.csv"
        self.path.write_text("user,item,part,amount,kind,time\n" + "".join(lines))
        self.options = {
            "source": "user",
            "target": "item",
            "directed": directed,
            "bipartite": sides,
        }
        self.options |= {"time": "time", "within": 4} if timed else {}
        self.options |= {"graph_column": "part"} if many else {}
        is_binned = edge_label == "bin"
        self.options |= {"bin": "amount:10"} if is_binned else {"edge_label": edge_label or "none"}
        of_side = {"u": "user", "i": "item", "v": None}
        labels = {vertex: {of_side[vertex[-2]]} for vertex in parts}
        if most_labels:
            given = {
                name: rng.sample("xyyz"[: 2 + most_labels], rng.randint(1, most_labels))
                for name in dict.fromkeys(vertex[-2:] for vertex in parts)
            }
            rows = "".join(f"{name},{';'.join(its)}\n" for name, its in given.items())
            (folder / "labels.csv").write_text("id,label\n" + rows)
            self.options |= {"labels": folder / "labels.csv", "label_separator": ";"}
            labels = {vertex: {*given[vertex[-2:]]} for vertex in parts}
        edges = edges if timed else [*dict.fromkeys(edges)]
        self.world = World(labels, parts, edges, directed, 4 if timed else None)
        self.names = sorted({e[2] for e in edges}.union(*labels.values()) - {None})
        self.terms = {"measure": "nu", "overlap": "vertex", "induced": False}

    def measuring(self):
        """Draw what a support means, and return that with how it is to be found."""
        rng, is_static = self.rng, not self.world.within
        measure, overlap = rng.choice(MEASURES), rng.choice(OVERLAPS)
        if overlap == "label":
            overlap = f"label:{rng.choice(self.names)}" if self.names else "edge"
        takes_one = is_static and measure not in ("mni", "graphs", "harmful")
        self.terms = {
            "measure": measure,
            "overlap": overlap if takes_one and rng.random() < 0.35 else "vertex",
            "induced": is_static and rng.random() < 0.25,
        }
        return self.terms | {
            "precision": rng.choice(["decide", "auto", "exact"]),
            "tau": rng.choice([1, 3, 100_000]),
            "jobs": rng.choice([1, 2]),
        }

    def testing(self):
        world, null = self.world, self.rng.choice(NULLS)
        differ = {
            "vertex-labels": len({*map(frozenset, world.labels.values())}) > 1,
            "edge-labels": len({edge[2] for edge in world.edges}) > 1,
            "times": world.within,
        }
        is_tested = differ.get(null, True) and self.rng.random() < 0.3
        return {"significance": REWIRINGS, "null": null, "seed": 5} if is_tested else {}

    def rewirings(self, options):
        index = Index.of(gminer.read_graph(self.path, **self.options))
        numbers = range(options.get("significance", 0))
        return [self._world_of(rewiring(index, options["null"], 5, number)) for number in numbers]

    def _world_of(self, graph):
        ids, names = graph.ids.to_pylist(), graph.vertex_labels or [None]
        labels = [{names[at] for at in graph.sets.members(code)} for code in graph.vertex_codes]
        edges = [
            (ids[a], ids[b], (graph.edge_labels or [None])[code], 0)
            for a, b, code in zip(graph.sources, graph.targets, graph.edge_codes, strict=True)
        ]
        if events := graph.events:
            edges = [(*edges[e][:3], t) for e, t in zip(events.edges, events.times, strict=True)]
        own = self.world
        assert len(edges) == len(own.edges)
        assert all(own.parts[a] == own.parts[b] and a != b for a, b, *_ in edges)
        return World(
            dict(zip(ids, labels, strict=True)), own.parts, edges, own.directed, own.within
        )

    def patterns(self):
        """Some that occur, a few of them with wildcards."""
        rng, forms = self.rng, sorted(self.world.forms(4, 3), key=repr)
        found = {}
        for labels, edges in rng.choices(forms, k=4):
            chance = rng.choice([0, 0, 0.4])
            labels = [None if rng.random() < chance else label for label in labels]
            edges = [(a, b, None if rng.random() < chance else x) for a, b, x in edges]
            if self.world.within or len({*edges}) == len(edges):
                found[self.world.form(dict(enumerate(labels)), edges)] = None
        return [*found]

    def check(self, row, form, options, rewirings=()):
        world, induced = self.world, self.terms["induced"]
        if row.measure:
            value = world.support(form, **self.terms)
            assert (
                row.support - 1e-5 <= value <= (row.upper if row.upper is not None else 1e9) + 1e-5
            )
            assert row.exact or options["precision"] != "exact"
            assert not row.exact or row.support == pytest.approx(value, abs=1e-5)
        if row.images is not None or options.get("count") or rewirings:
            assert row.images == len(world.images(form, induced))
            assert row.embeddings == len(world.embeddings(form, induced))
        elif options["precision"] != "decide":
            assert len(world.embeddings(form, induced)) > options["tau"]
            assert row.over_tau or None in form[0] or None in [edge[2] for edge in form[1]]
        if row.over_tau:
            assert row.images is None and len(world.embeddings(form, induced)) > options["tau"]
        assert pickle.loads(pickle.dumps(row)) == row
        if rewirings:
            counts = [len(other.images(form, induced)) for other in rewirings]
            assert row.count_null_mean == pytest.approx(mean(counts))
            assert row.count_p_value == (1 + sum(n >= row.images for n in counts)) / (REWIRINGS + 1)
        if rewirings and row.measure:
            values = [other.support(form, **self.terms) for other in rewirings]
            assert row.p_value >= (1 + sum(v > value - 1e-7 for v in values)) / (REWIRINGS + 1)
            assert 0.98 * mean(values) - 1e-5 <= row.null_mean <= mean(values) + 1e-5 or (
                options["precision"] == "decide"
            )


def as_json(form):
    edges = [["abcd"[a], "abcd"[b], label] for a, b, label in form[1]]
    return {"vertices": dict(zip("abcd", form[0], strict=False)), "edges": edges}


def selection(case):
    rng, terms = case.rng, case.terms
    options = {"max_vertices": rng.choice([3, 4]), "max_edges": rng.choice([3, 3, 4])}
    options |= {"shape": rng.choice(["any"] * 4 + ["tree", "path", "cyclic"])}
    options |= {"min_vertices": rng.choice([1, 1, 2, 3]), "count": rng.random() < 0.4}
    if case.names and rng.random() < 0.4:
        name = rng.choice(["include_label", "exclude_label", "max_label_repeats"])
        options[name] = rng.choice([1, 2] if name.startswith("max") else case.names)
    never_grows = not terms["induced"] and terms["overlap"].startswith(("vertex", "distance"))
    way = rng.choice([None, None, "top", *["maximal", "closed"] * never_grows])
    if way == "top":
        return options | {"top": rng.choice([1, 3, 8])}
    return options | {"minsup": rng.choice([1, 1.3, 1.5, 2, 2, 3])} | ({way: True} if way else {})


def is_wanted(form, options):
    labels, edges = form
    texts = [*labels, *(edge[2] for edge in edges)]
    repeated = texts[len(labels) :] if labels[0] is None else labels
    is_tree = len(edges) < len(labels)
    is_thin = max(Counter(end for edge in edges for end in edge[:2]).values(), default=0) <= 2
    shapes = {"any": True, "tree": is_tree, "cyclic": not is_tree, "path": is_tree and is_thin}
    return (
        shapes[options["shape"]]
        and len(labels) >= options["min_vertices"]
        and options.get("include_label", texts[0]) in texts
        and options.get("exclude_label", "") not in texts
        and max(Counter(repeated).values(), default=0) <= options.get("max_label_repeats", 99)
    )


def chosen(case, options):
    world = case.world
    forms = world.forms(options["max_vertices"], options["max_edges"])
    values = {f: world.support(f, **case.terms) for f in forms if is_wanted(f, options)}
    cut = options.get("minsup", 1)
    if "top" in options:
        cut = max(cut, min(sorted(values.values())[-options["top"] :], default=0))
    values = {form: value for form, value in values.items() if value > cut - 1e-7}
    return values.keys() - {
        parent
        for form, value in values.items()
        for parent in world.parents(form) & values.keys()
        if "maximal" in options or ("closed" in options and value > values[parent] - 1e-7)
    }


def check_page(case, page, rows):
    """Each pattern's parents among the rows, and its example occurrences."""
    data = json.loads(page.read_text().split('id="data">')[1].partition("</script>")[0])
    of_id = {row.id: row for row in rows}
    shown = [of_id[id] for id in data["columns"]["id"]]
    forms = [*map(case.world.form_of, shown)]
    for at, row in enumerate(shown):
        parents = {forms[parent] for parent in data["columns"]["parents"][at]}
        assert parents == case.world.parents(forms[at]) & {*forms}
        ids = [data["vertices"][vertex][0] for vertex in data["columns"]["occurrences"][at]]
        examples = {tuple(ids[i : i + row.n_vertices]) for i in range(0, len(ids), row.n_vertices)}
        as_written = row.pattern.labels, row.pattern.edges
        maps = {m for m, _ in case.world.embeddings(as_written, case.terms["induced"])}
        assert examples <= maps and bool(examples) == bool(maps)


def check_folder(case, folder, rows):
    saved = gminer.read_result(folder)
    assert list(saved) == rows
    check_page(case, saved.report(), rows)
    for ending in "csv", "parquet", "graphml":
        saved.export(folder.parent / f"rows.{ending}")
    lines = saved.export(folder.parent / "rows.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == [row.id for row in rows]
    for row in case.rng.sample(rows, min(len(rows), 2)):
        (path := folder.parent / "row.json").write_text(json.dumps(saved.pattern_file(row.id)))
        again = gminer.support(None, path, count=True, **case.terms)
        assert again.id == row.id
        case.check(again, case.world.form_of(row), {"precision": "exact", "count": True})


def test_mine(seed, tmp_path):
    case = Case(tmp_path, f"mine{seed}", seed)
    options = case.measuring() | selection(case) | case.testing()
    print(case.options, options)
    result = gminer.mine(case.path, **case.options, **options)
    rows = {case.world.form_of(row): row for row in result}
    assert result.complete and len(rows) == len(result)
    assert rows.keys() == chosen(case, options)
    rewirings = case.rewirings(options)
    for at, (form, row) in enumerate(rows.items()):
        case.check(row, form, options, rewirings if at % 5 == 0 else ())
    if seed % 3 == 0:
        options |= {"out": tmp_path / "out", **case.options}
        with closing(gminer.iter_mine(case.path, **options)) as broken:
            list(islice(broken, case.rng.randrange(1, 9)))
        options["jobs"] = 3 - options["jobs"]
        assert list(gminer.mine(case.path, **options)) == list(result)
        check_folder(case, tmp_path / "out", list(result))


def test_support(seed, tmp_path):
    case = Case(tmp_path, f"support{seed}", seed)
    options = case.measuring() | case.testing() | {"count": case.rng.random() < 0.5}
    print(case.options, options)
    rewirings = case.rewirings(options)
    for form in case.patterns():
        print(form)
        row = gminer.support(case.path, as_json(form), **case.options, **options)
        case.check(row, form, options, rewirings)
        lines = row.occurrences().to_pylist()
        found = [tuple(line[name] for name in row.vertices) for line in lines]
        images = case.world.images(form, options["induced"])
        assert Counter(map(frozenset, found)) == Counter(vertices for vertices, _ in images)
        assert {*found} <= {m for m, _ in case.world.embeddings(form, options["induced"])}


def test_motifs(seed, tmp_path):
    case = Case(tmp_path, f"motifs{seed}", seed)
    options = case.measuring() if case.rng.random() < 0.4 else {}
    options |= case.testing() | {"size": case.rng.choice([2, 3, 3, 4])}
    options.pop("induced", None)
    case.terms["induced"] = not case.world.within
    if case.world.within:
        options["edges"] = case.rng.choice([1, 2, 3])

    def classes(world):
        if not world.within:
            return world.induced_forms(options["size"])
        forms = world.forms(options["size"], options["edges"])
        return {form for form in forms if len(form[1]) == options["edges"]}

    print(case.options, options)
    out = {"out": tmp_path / "out"} if seed % 3 == 0 else {}
    result = gminer.motifs(case.path, **case.options, **options, **out)
    rows, rewirings = {case.world.form_of(row): row for row in result}, case.rewirings(options)
    assert len(rows) == len(result)
    assert rows.keys() == classes(case.world).union(*map(classes, rewirings))
    for form, row in islice(rows.items(), 30):
        case.check(row, form, options | {"count": True}, rewirings)
    if out:
        assert list(gminer.motifs(case.path, **case.options, **options, **out)) == list(result)
        check_folder(case, out["out"], list(result))


def test_features(seed, tmp_path):
    case = Case(tmp_path, f"features{seed}", seed)
    world, forms, per = case.world, case.patterns(), case.rng.choice(["vertex", "vertex", "graph"])
    induced = case.measuring()["induced"]
    print(case.options, per, induced, forms)
    table = gminer.features(
        case.path, [*map(as_json, forms)], per=per, induced=induced, **case.options
    )
    assert len({feature.id for feature in table.features}) == len(forms)
    of_id = dict(zip(dict.fromkeys(feature.id for feature in table.features), forms, strict=True))
    for feature, column in zip(table.features, table.to_sparse().toarray().T, strict=True):
        form = of_id[feature.id]
        roles = world.orbit(form, "abcd".index(feature.role)) if per == "vertex" else [0]
        held = {
            (vertices[role] if per == "vertex" else world.parts[vertices[0]], *sorted(places))
            + (() if places else vertices)
            for vertices, places in world.embeddings(form, induced)
            for role in roles
        }
        ids = table.ids if per == "vertex" or "graph_column" in case.options else ["g0"]
        assert Counter(dict(zip(ids, column, strict=True))) == Counter(one[0] for one in held)


def test_compare(seed, tmp_path):
    cases = [Case(tmp_path / name, f"compare{seed}", f"{name}{seed}") for name in "ab"]
    options = cases[0].measuring() | {"minsup": 2, "max_edges": 2}
    terms = cases[0].terms
    if terms["overlap"].startswith("label") and terms["overlap"][6:] not in cases[1].names:
        options["overlap"] = terms["overlap"] = "edge"
    print(cases[0].options, options)
    runs = [gminer.mine(c.path, out=c.path.parent / "out", **c.options, **options) for c in cases]
    forms = {row.id: cases[0].world.form_of(row) for run in runs for row in run}
    rows = gminer.compare(*(run.folder for run in runs), precision="exact")
    assert sorted(row.id for row in rows) == sorted(forms)
    members = set if terms["measure"] == "graphs" else list
    n_a, n_b = (len(members(case.world.parts.values())) for case in cases)
    for row in rows:
        a, b = (case.world.support(forms[row.id], **terms) for case in cases)
        assert (row.support_a, row.support_b) == pytest.approx((a, b), abs=1e-5)
        assert row.ratio == (pytest.approx(a / n_a / (b / n_b), abs=1e-4) if b else None)
