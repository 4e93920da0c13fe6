"""The two sides of a bipartite graph, also where it has several components or is one of many."""

import igraph
import numpy as np

from gminer.graph.model import Graph
from gminer.mining.nulls.chain import classes

NO_SIDE = 2
CYCLES_BEYOND_CHANCE = 10  # so many independent cycles are all even once in 2¹⁰ graphs
ROUNDS_OF_SAMPLING = 300
PRIOR = 0.5


def sides(graph: Graph, parts: np.ndarray, pairs: np.ndarray, seed: int) -> np.ndarray:
    """Return each vertex's side: 0, 1 or NO_SIDE. `pairs` has each joined pair once.

    A small tree beside a graph with odd cycles is bipartite by chance. If such trees were kept
    apart, the rest would be rewired without its low degrees, and paths would seem to be motifs.
    """
    n = graph.n_vertices
    component, side, is_even = _two_colouring(n, pairs)
    sizes = np.bincount(component)
    cycles = (np.bincount(component[pairs[:, 0]], minlength=len(sizes)) - sizes + 1)[component]
    is_first = np.zeros(n, bool)
    is_first[np.unique(component, return_index=True)[1]] = True
    even_less_odd = np.bincount(parts, np.where(is_even, cycles, -cycles) * is_first)
    has_sides = is_even & ((even_less_odd[parts] >= 0) | (cycles >= CYCLES_BEYOND_CHANCE))
    if not has_sides.any():
        return np.full(n, NO_SIDE)

    out, into = (np.bincount(end, minlength=n) for end in (graph.sources, graph.targets))
    if not graph.directed:
        out = into = out + into
    unsure = has_sides & (out + into > 0)
    profiles = classes(graph.vertex_codes, out, into)
    side[unsure] = _aligned(side[unsure], component[unsure], profiles[unsure], seed)
    # Labels, or arcs that all go one way, may tell the sides for certain.
    roles = classes(parts, graph.vertex_codes, out > 0, into > 0)
    _, side_of_role, role_tells = _two_colouring(n, roles[pairs])
    return np.where(has_sides, np.where(role_tells[roles], side_of_role[roles], side), NO_SIDE)


def _two_colouring(n: int, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each vertex's component, its side there, and whether that component is bipartite.

    Each vertex gets two copies, and each edge joins unlike copies. Only an odd cycle leads from
    one copy of a vertex to the other.
    """
    cover = igraph.Graph(2 * n, np.vstack((2 * pairs + (0, 1), 2 * pairs + (1, 0))).tolist())
    one, other = np.array(cover.connected_components().membership, np.int64).reshape(n, 2).T
    return np.minimum(one, other), (one > other).astype(np.int64), one != other


def _aligned(
    side: np.ndarray, component: np.ndarray, profiles: np.ndarray, seed: int
) -> np.ndarray:
    """Turn components round, so that like vertices lie on the same side.

    Nothing says which way round a component lies. Any fixed rule would make the graph stand out
    from its rewirings, so the way is drawn from its posterior, by Gibbs sampling, in a model that
    gives each side its own rate of vertices of each label and degree.
    """
    _, first, weights = np.unique(
        classes(component, profiles, side), return_index=True, return_counts=True
    )
    component = np.unique(component, return_inverse=True)[1]
    owners, places = component[first], 2 * profiles[first] + side[first]
    turned = np.zeros(component.max(initial=0) + 1, bool)
    random, n_places = np.random.default_rng(seed), 2 * profiles.max(initial=0) + 2
    for _ in range(ROUNDS_OF_SAMPLING if len(turned) > 1 else 0):
        logs = np.log(random.gamma(np.bincount(places ^ turned[owners], weights, n_places) + PRIOR))
        log_odds = np.bincount(owners, weights * (logs[places ^ 1] - logs[places]))
        turned = random.logistic(size=len(turned)) < log_odds
    return side ^ turned[component]
