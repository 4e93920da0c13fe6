"""Small seeded graphs in files, mined into result folders."""

import csv
import json
import random
import re
import warnings

import gminer

NASTY = [
    "</script><script>window.hacked=1</script>",
    '<img src=x onerror="window.hacked=1">',
    "[bold]\x1b[31mred",
    "=1+1",
    "a & 'b' {{7*7}} <!--",
]


def write_graph(folder, labels, edges, ids=None):
    """Return the options that read a graph of (source, target, label) edges."""
    ids = ids or [f"v{v:02}" for v in range(len(labels))]
    tables = {
        "edges.csv": [("source", "target", "kind"), *((ids[a], ids[b], k) for a, b, k in edges)],
        "nodes.csv": [("id", "type", "title"), *zip(ids, labels, map(name_of, ids), strict=True)],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return {
        "graph": folder / "edges.csv",
        "labels": folder / "nodes.csv",
        "vertex_label": "type",
        "edge_label": "kind",
        "names": "title",
    }


def name_of(vertex):
    return f"name of {vertex}"


def random_graph(seed=0, n=14, m=40, labels=("gene", "drug"), kinds=("binds", "blocks")):
    rng = random.Random(seed)
    edges = {(*rng.sample(range(n), 2), rng.choice(kinds)) for _ in range(m)}
    return [labels[v % len(labels)] for v in range(n)], sorted(edges)


def mined(folder, labels, edges, ids=None, directed=True, **options):
    """Mine into `folder`/out, with a report, and return the rows."""
    reading = write_graph(folder, labels, edges, ids) | {"directed": directed}
    options = {"minsup": 1, "max_vertices": 3, "max_edges": 3, "jobs": 1} | options
    with warnings.catch_warnings(action="ignore", category=gminer.IncompleteWarning):
        return list(gminer.mine(**reading, out=folder / "out", **options))


def edit_run(out, **changes):
    run = json.loads((out / "run.json").read_text())
    (out / "run.json").write_text(json.dumps(run | changes))


def page_data(out):
    page = (out / "report.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def page_drawing(data, drawing):
    fillings = iter(drawing[1:])
    numbers = [next(fillings) if n is None else n for n in data["skeletons"][drawing[0]]]
    return "".join(data["pieces"][n] for n in numbers)


def page_examples(out):
    """For each id, its occurrences as lists of [id, name]."""
    data = page_data(out)
    columns = [data["columns"][name] for name in ("id", "labels", "occurrences")]
    return {
        id: [
            [data["vertices"][v] for v in found[at : at + len(labels)]]
            for at in range(0, len(found), len(labels))
        ]
        for id, labels, found in zip(*columns, strict=True)
    }
