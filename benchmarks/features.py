"""Every command, measure, overlap, selection, format and export, on a small and a large graph.

The graphs are clustered and labelled, and unlike any that the engine was tuned on. The large one
has ten times the vertices, and thresholds are relative.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import GMINER, check, line, run_once, table

SIZES = 5_000, 50_000
SEARCH = "--minsup 1% --max-vertices 4"
MINE = f"mine graph.lg {SEARCH} --json"
SMALLER = "mine graph.lg --minsup 1% --max-vertices 3 --precision decide --json"
TRIANGLE = "support 'a:0 -- b:1 -- c:2 -- a' --graph graph.lg --json"
CLIQUE = "a:0 -- b:0 -- c:0 -- a -- d:0 -- b, c -- d -- e:0 -- a, b -- e -- c"
SEVERAL = "events.csv --labels tags.csv --vertex-label tag"
EVENTS = "events.csv --directed --time time --within 200"
ENDINGS = "edgelist", "csv", "parquet", "lg"
FOREIGN = "graphml", "gml", "net"

FEATURES = {
    "mine": MINE,
    "mine, from a config": "mine --config run.yaml",
    "mine, from Python": "gminer.mine('graph.lg', minsup='1%', max_vertices=4)",
    "mine --out": f"{MINE} --out found",
    "the same again, resumed": f"{MINE} --out found",
    **{f"--precision {name}": f"{MINE} --precision {name}" for name in ("decide", "exact")},
    **{name: f"{MINE} {name}" for name in ("--directed", "--induced", "--measure mni")},
    **{name: f"{MINE} {name}" for name in ("--maximal", "--closed", "--include-label 0")},
    "--top 20": "mine graph.lg --top 20 --min-vertices 3 --json",
    **{
        f"{name}, 3 vertices, decide": f"{SMALLER} {name}"
        for name in (
            *(
                f"--measure {name}"
                for name in ("mis", "msc", "mcp", "theta", "schrijver", "harmful")
            ),
            *(
                f"--overlap {name}"
                for name in ("edge", "two-vertex", "two-edge", "label:0", "distance:2")
            ),
        )
    },
    "support": TRIANGLE,
    "support --count": "support 'a -- b -- c -- d' --graph graph.lg --count --precision decide",
    "support --occurrences": f"{TRIANGLE} --occurrences found.csv",
    "support --significance 100": f"{TRIANGLE} --significance 100",
    "support --measure all": f"support '{CLIQUE}' --graph graph.lg --measure all",
    "mine --count": f"{MINE} --precision decide --count",
    "mine --significance 10": "mine graph.lg --minsup 2% --max-vertices 3 --significance 10",
    "mine, several labels": f"mine {SEVERAL} --minsup 1% --max-vertices 3",
    "mine --time": f"mine {EVENTS} --minsup 1% --max-edges 3",
    "support --time": f"support 'a -> b -> c -> a' --graph {EVENTS} --count",
    "motifs --size 4": "motifs graph.lg --size 4",
    "motifs --significance 100": "motifs graph.lg --size 3 --significance 100",
    "motifs --time": f"motifs {EVENTS} --edges 3 --size 3",
    "features": "features found --graph graph.lg --out features.parquet",
    "features --classes": "features 'a -- b -- c -- a' --graph graph.lg --classes classes.csv",
    "compare": "compare found found",
    "motifs, from Python": "gminer.motifs('graph.lg', size=4)",
    "features, from Python": "gminer.features('graph.lg', 'found').to_arrow()",
    "support, from Python": "gminer.support('graph.lg', 'a:0 -- b:1 -- c:2 -- a')",
    "weights": "weights found.csv --objects a,b,c --shared-objects",
    "estimate": "estimate found.csv --objects a,b,c --shared-objects --value weight --range 0 1",
    "report": "report found",
    "show": "show found",
    "draw": "draw 'a:0 -- b:1 -- c:2 -- a' --out pattern.svg",
    **{
        f"export .{end}": f"export found --out rows.{end}"
        for end in ("csv", "jsonl", "lg", "graphml")
    },
    **{f"convert to .{end}": f"convert graph.lg --out copy.{end}" for end in ENDINGS},
    **{f"info .{end}": f"info copy.{end} --json" for end in (*ENDINGS, *FOREIGN)},
}


def write_inputs(folder, n):
    """Teams of 2 to 6 near neighbours, as in co-authorship, with a few hubs among them."""
    import igraph

    rng = random.Random(n)
    edges = set()
    for _ in range(n // 2):
        lead = rng.randrange(n)
        team = {(lead + rng.randrange(30)) % n for _ in range(rng.randint(2, 5))}
        team.add(int(n * rng.random() ** 3))
        edges |= {(a, b) for a in team for b in team if a < b}
    lines = [f"v {v} {rng.randrange(3)}" for v in range(n)] + [
        f"e {a} {b}" for a, b in sorted(edges)
    ]
    (folder / "graph.lg").write_text("\n".join(["t # 0", *lines, ""]))
    (folder / "run.yaml").write_text("graph: graph.lg\nminsup: 1%\nmax_vertices: 4\njson: true\n")
    tables = {
        "events.csv": ["source,target,time"]
        + ["{},{},{}".format(*rng.sample(edge, 2), rng.randrange(1000)) for edge in sorted(edges)],
        "tags.csv": ["id,tag"]
        + [f"{v},{tag}" for v in range(n) for tag in rng.sample("uvwxyz", rng.randint(1, 3))],
        "classes.csv": ["id,class", *(f"{v},{rng.choice('AB')}" for v in range(n))],
    }
    for name, rows in tables.items():
        (folder / name).write_text("\n".join([*rows, ""]))
    for ending in FOREIGN:
        igraph.Graph(n, sorted(edges)).write(str(folder / f"copy.{ending}"))
    return len(edges)


def every_feature(_):
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folders = [Path(small), Path(large)]
        edges = [write_inputs(folder, n) for folder, n in zip(folders, SIZES, strict=True)]
        table(
            "feature", *(f"{n:,} vertices, {m:,} edges" for n, m in zip(SIZES, edges, strict=True))
        )
        for name, arguments in FEATURES.items():
            command = f"{GMINER} {arguments}"
            if name.endswith("from Python"):
                command = f'{sys.executable} -c "import gminer; {arguments}"'
            if "found" not in command:
                run_once(command, folders[0])  # compiles what only this feature needs
            timings = [run_once(command, folder) for folder in folders]
            if name.startswith("info"):
                check([json.loads(one.output)["edges"] for one in timings] == edges, name)
            line(name, *timings)
