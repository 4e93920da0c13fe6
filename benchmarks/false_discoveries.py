"""The false discovery rate of `mine --significance`, on graphs whose true motifs are known.

Each graph is uniformly random with random labels, so it is a draw from `kinds` and from
`vertex-labels`, and every discovery is false. "Planted" adds triangles on a label of their own,
which are the one true motif. Run: python -m benchmarks.false_discoveries [GRAPHS]
"""

import sys
import warnings

import igraph
import numpy as np
from scipy import stats

import gminer

LEVEL = 0.2
REWIRINGS = 39
TRIANGLES = {"shape": "cyclic", "max_edges": 3}
SHUFFLED = {"null": "vertex-labels", "min_vertices": 2, "max_vertices": 3}
# name: vertices, edges, labels, planted triangles, options
CASES = {
    "--minsup": (60, 200, 4, 0, {"minsup": 5, **TRIANGLES}),
    "--minsup, planted": (60, 200, 4, 10, {"minsup": 5, **TRIANGLES}),
    "--top": (60, 200, 4, 0, {"top": 2, **TRIANGLES}),
    "--top, planted": (60, 200, 4, 10, {"top": 2, **TRIANGLES}),
    "--maximal": (120, 180, 6, 0, {"minsup": 10, "maximal": True, **SHUFFLED}),
    "--closed": (120, 180, 6, 0, {"minsup": 10, "closed": True, **SHUFFLED}),
}


def random_graph(seed: int, n: int, m: int, n_labels: int, planted: int) -> gminer.Graph:
    random = np.random.default_rng(seed)
    pairs = random.permutation(np.transpose(np.triu_indices(n, 1)))[:m].tolist()
    pairs += [(n + v, n + v - v % 3 + (v + 1) % 3) for v in range(3 * planted)]
    graph = igraph.Graph(n + 3 * planted, pairs)
    graph.vs["kind"] = [f"l{v % n_labels}" for v in range(n)] + ["planted"] * 3 * planted
    return gminer.read_graph(graph, vertex_label="kind", keep_isolated=True)


def shares(name: str, seed: int) -> list[float]:
    """The false share of the discoveries by each q-value and uncorrected, and the true ones."""
    *shape, options = CASES[name]
    graph = random_graph(seed, *shape)
    result = gminer.mine(graph, significance=REWIRINGS, seed=seed, jobs=1, **options)
    rows = [row.to_dict() for row in result]
    is_false = np.array(["planted" not in row["pattern"] for row in rows], bool)
    q_values = [[row[field] for row in rows] for field in ("q_value", "count_q_value")]
    for field in "p_value", "count_p_value":
        q_values.append(stats.false_discovery_control([row[field] for row in rows]))
    found = [np.array(column) <= LEVEL for column in q_values]
    return [
        *((one & is_false).sum() / max(one.sum(), 1) for one in found),
        found[0][~is_false].sum(),
    ]


def main(graphs: int) -> None:
    warnings.simplefilter("error", gminer.IncompleteWarning)
    print(
        f"False discovery rate at q ≤ {LEVEL}, in {graphs} graphs with {REWIRINGS} rewirings each"
    )
    print("| selection | support | count | support, uncorrected | count, uncorrected | power |")
    for name in CASES:
        rates = np.mean([shares(name, seed) for seed in range(graphs)], axis=0)
        print(f"| {name} | {' | '.join(f'{rate:.2f}' for rate in rates)} |", flush=True)
        if max(rates[:2]) > LEVEL + 3 * np.sqrt(LEVEL * (1 - LEVEL) / graphs):
            sys.exit(f"{name}: the false discovery rate does not hold.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
