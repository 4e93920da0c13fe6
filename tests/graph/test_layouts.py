"""A known graph in many layouts: each is read as that graph or refused, and never as another."""

import random
from collections import Counter

from graph_views import edge_set, edges_of, followed, read

from gminer.errors import InputError, UnclearInput

SPELLINGS = [
    str,
    lambda i: str(i + 1),
    lambda i: str(5000 + 37 * i),
    "n{}".format,
    "YAL{:03}C".format,
    lambda i: "".join("bdgklmnprs"[int(digit)] + "a" for digit in str(i + 10)).title(),
]
ENDS = [
    ("source", "target"),
    ("node1", "node2"),
    ("nameOrig", "nameDest"),
    ("account", "counterparty"),
    ("Kunde", "Partner"),
]
EXTRAS = {
    "row_id": lambda rng, row: str(row + 1),
    "tx": lambda rng, row: f"T{9000 + row}",
    "weight": lambda rng, row: f"{rng.random():.3f}",
    "stars": lambda rng, row: str(rng.randint(1, 5)),
    "timestamp": lambda rng, row: str(1_500_000_000 + rng.randrange(10**7)),
    "day": lambda rng, row: f"2021-03-{rng.randint(10, 28)}",
    "kanal": lambda rng, row: rng.choice(["wire", "cash", "card"]),
    "flag": lambda rng, row: rng.choice("01"),
    "betrag": lambda rng, row: str(rng.randrange(10**5)),
}


def known_graph(rng):
    n, spell = rng.choice([12, 20, 60]), rng.choice(SPELLINGS)
    pairs = {tuple(rng.sample(range(n), 2)) for _ in range(rng.choice([n, 2 * n, 4 * n]))}
    edges = [(spell(a), spell(b)) for a, b in sorted(pairs)]
    return list(map(spell, range(n))), edges if rng.random() < 0.5 else rng.sample(
        edges, len(edges)
    )


def as_edge_rows(rng, edges):
    columns = [[name, *(edge[i] for edge in edges)] for i, name in enumerate(rng.choice(ENDS))]
    for name in rng.sample(list(EXTRAS), rng.randint(0, 4)):
        cells = [name, *(EXTRAS[name](rng, row) for row in range(len(edges)))]
        columns.insert(rng.choice([0, 1, len(columns), len(columns)]), cells)
    rows = [list(row) for row in zip(*columns, strict=True)]
    if rng.random() < 0.4:
        return rows[1:]
    if rng.random() < 0.3:
        rows = [[str(i - 1) if i else "", *row] for i, row in enumerate(rows)]
    return rows


def as_matrix_rows(rng, ids, edges):
    value, arcs = rng.choice(["1", "1.0", "2.5", "7"]), {*edges, *(edge[::-1] for edge in edges)}
    rows = [[value if (a, b) in arcs else "0" for b in ids] for a in ids]
    if rng.random() < 0.3:
        return [ids, *rows]
    return [[rng.choice(["", "id"]), *ids], *([a, *row] for a, row in zip(ids, rows, strict=True))]


def as_text(rng, rows):
    mark = rng.choice([",", ";", "\t", "|", " ", ", "])
    quote = rng.choice(["{}", "{}", '"{}"']).format
    lines = [mark.join(quote(cell) or '""' for cell in row) for row in rows]
    opening = rng.choice([[], [], ["# exported in May"], ["Links of the second survey", ""]])
    return rng.choice(["\n", "\r\n"]).join([*opening, *lines, ""])


def outcome(folder, seed):
    rng = random.Random(seed)
    ids, edges = known_graph(rng)
    rows = as_matrix_rows(rng, ids, edges) if seed % 8 == 0 else as_edge_rows(rng, edges)
    text = as_text(rng, rows)

    def is_right(graph):
        return edge_set(edge[:2] for edge in edges_of(graph)) == edge_set(edges)

    options = {}
    for verdicts in ("read", "misread"), ("cured", "misled"), ("cured", "misled"):
        try:
            return verdicts[not is_right(read(folder, text, **options))]
        except UnclearInput as error:  # first about the header perhaps, and then about the ends
            options |= followed(error) if error.cures else {}
        except InputError:
            break
    return "refused"


def test_no_layout_is_read_as_another_graph(tmp_path):
    outcomes = {seed: outcome(tmp_path, seed) for seed in range(240)}
    assert [seed for seed, found in outcomes.items() if found == "misread"] == []
    counts = Counter(outcomes.values())
    assert counts["read"] > 90  # refusing everything would be no reader
    assert not counts["refused"]
    assert counts["misled"] < 0.05 * counts["cured"]
