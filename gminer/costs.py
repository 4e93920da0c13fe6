"""What work costs, in steps. A step is about 5 ns of one core, so budgets are counted, not timed.

Kernels count their own looks at memory. The formulas here add what a look can't see: Python,
numpy's passes over arrays, and solvers that count nothing.
"""

import math

ARCS_IN_THE_CACHE = 1 << 19
CALL = 1000  # Python's share of a kernel call with a dozen arrays, or of a few numpy calls

TASK = 20_000  # a task is made, sent to a thread and taken back, and gets a matcher

# Candidates


def additions(tests: int) -> int:
    """A test is a digest and a look into a Bloom filter, for a parent or two."""
    return 10 * CALL + 3 * tests


def tries(count: int, k: int, m: int) -> int:
    """Each is refined for k/2 rounds over its m edges, and then matched."""
    return 60 * CALL + count * (100 + k * m)


def rows(count: int, k: int, m: int) -> int:
    """BLISS gives each its id, and Python may make an object of it. Both hold the lock."""
    return 2 * count * (4 * CALL + 200 * (k + m))


# Matching


def lists(looks: int, count: int, entries: int) -> int:
    """A look finds an image's arcs, or tries one. Each entry is written, read and copied."""
    return 40 * CALL + 4 * looks + count * CALL + entries // 2


def look(arcs: int) -> float:
    """A search's look at one neighbour. It waits longer the less of the graph the cache holds."""
    return 1 + math.log2(max(arcs / ARCS_IN_THE_CACHE, 1)) / 2.5


def queue(roots: int) -> int:
    """A plan is made from the pattern's symmetries, and each root gets a cursor."""
    return 3 * CALL + roots


def cyclic_pass(looks: int, arcs: int, images: int, k: int) -> int:
    """An image of k vertices is written out, besides being found."""
    return 2 * CALL + int(looks * look(arcs)) + images * k // 6


def sweep(looks: int, arcs: int) -> int:
    return 3 * CALL + int(looks * look(arcs))


def reorder(vertices: int, arcs: int, k: int) -> int:
    """The vertices are sorted and tested for each role, and the arcs are read and grouped."""
    return 10 * CALL + (3 + k // 2) * vertices + arcs


def look_ahead(looks: int) -> int:
    return 2 * CALL + looks // 2


def pricing_round(resources: int, entries: int) -> int:
    """Numpy makes a dozen passes over the prices, and copies the columns to add some."""
    return 15 * CALL + resources + entries // 4


def subgraphs(entries: int) -> int:
    """Each entry takes two binary searches among all the edges."""
    return 20 * entries


def array_pass(entries: int) -> int:
    """Numpy reads an array in an order of its own, and writes another."""
    return entries


# The LP


LOOKS_OF_A_STEP = 10  # of the first-order pass, which reads entries in order, and cached prices


def ascent(looks: int) -> int:
    return 3 * CALL + looks // LOOKS_OF_A_STEP


def even_turn(rounds: int, near_entries: int, entries: int) -> int:
    """Each round reads the edges that may get weight. Numpy then sorts out and proves them all."""
    return 40 * CALL + (rounds + 4) * near_entries + 4 * entries


def minvar_round(entries: int) -> int:
    """A few sweeps read each entry, and numpy then sums the loads and prices for a proof."""
    return 50 * CALL + 20 * entries


CBC_START = 250 * CALL  # over half a ms, in which no other model can start


def cbc_model(columns: int, rows: int) -> int:
    """python-mip adds each column and row by itself, under its lock."""
    return 700 * (columns + rows)


def cbc_solve(iterations: int, columns: int, rows: int, entries: int) -> int:
    """Each weight and price is read back by Python, and an iteration reads some of the matrix."""
    return 150 * (columns + rows) + iterations * (entries // 8 + rows // 3)


def cbc_forecast(columns: int, tight_rows: int) -> int:
    """At worst there is an iteration for each row of the basis, and each reads all of that."""
    return CBC_START + cbc_model(columns, tight_rows) + 20 * tight_rows**2


# Counting. These only choose among plans, which all give the same counts.

CREDITED_IMAGE = 20  # it is found, held and credited
CORE_IMAGE = 8  # it is found, and handed to the plan's kernel
LIST = 1  # a vertex's arcs are looked up
PULL, PUSH, MEET = 0.1, 0.25, 0.2  # an arc is read; leads to a write; is tested against a set


def plan(vertices: int, edges: int) -> int:
    """Python tries the ways to count a pattern, and the graph's arcs are sorted by their kinds."""
    return 400 * CALL + 4 * (vertices + edges)


def quotient(k: int) -> int:
    """Python merges and orders each cell of its matrix of ties."""
    return 2 * CALL * k**2


def vector(entries: float) -> float:
    """A step of a plan is called, and writes its entries."""
    return 2 + 0.5 * entries


# Other notions of overlap


def resources(entries: int) -> int:
    """A batch of images gets its edges looked up and its columns made and priced, by numpy."""
    return 10 * CALL + 3 * entries


def numbering(keys: int) -> int:
    """Each key is a cache miss in a hash table."""
    return 4 * keys


def user_function() -> int:
    """An image is made of Python objects for it."""
    return CALL


def fewer_arcs(lists: int, arcs: int, kept_edges: int) -> int:
    """All lists and arcs are read in order, and the edges that are kept at random."""
    return (lists + arcs) // 2 + 4 * kept_edges


def edge_floors(pattern_edges: int, edges: int, vertices: int) -> int:
    """Each edge of the pattern is laid on each edge both ways round, and has two ends."""
    return pattern_edges * (4 * edges + 2 * vertices)


def balls(arcs: int) -> int:
    """A price is gathered along each arc and scattered at its tail."""
    return 2 * arcs


# The hard measures


def components(entries: int) -> int:
    """igraph takes its edges as Python objects."""
    return 30 * entries


def reduction(entries: int) -> int:
    """A round transposes the columns twice, by sorting."""
    return 30 * CALL + 30 * entries


def graph_reduction(cells: int) -> int:
    """A round reads the overlap matrix and copies it."""
    return 20 * CALL + 2 * cells


def subset_tests(looks: int) -> int:
    """The lists that are compared lie together in memory."""
    return looks // 2


def blossoms(looks: int) -> int:
    """Each look follows three arrays of the search tree."""
    return 3 * looks


def swaps(tries: int, entries: int) -> int:
    """A try is drawn and filtered by numpy, and then reads a column."""
    return 10 * CALL + 8 * tries + entries


def column_totals(entries: int) -> int:
    """Numpy gathers a value for each entry, finds its column and adds it there."""
    return 4 * entries


def dive(entries: int) -> int:
    """A step sorts the columns, packs them and takes those that are left."""
    return 30 * CALL + 5 * entries


def thinning(entries: int, resources: int) -> int:
    """The resources are sorted, and the columns of each are read twice."""
    return 10 * CALL + 2 * entries + 20 * resources


def clique_search(cells: int) -> int:
    """The overlap matrix goes to another process, and becomes a graph there."""
    return 100 * CALL + 20 * cells


def cliques(members: int) -> int:
    """igraph returns them as Python tuples."""
    return 100 * members


def branching_root(entries: int, columns: int) -> int:
    """CBC starts in another process, and makes cuts and probes each column before it branches."""
    return 1_500_000 + 100 * entries * columns


def branching(entries: int, nodes: int) -> int:
    """Each node is an LP."""
    return 1000 * entries * nodes


def semidefinite(order: int, iterations: int) -> int:
    """SCS starts in another process. An iteration is an eigendecomposition and a linear solve."""
    return 500_000 + iterations * (order**3 // 16 + 20 * order**2 + 2000)
