"""Brute force for the tests. It shares no code with gminer. A row is a tuple; "" is no object."""

from itertools import combinations

import numpy as np
from scipy.optimize import linprog, minimize

# Example 4.21 and Table 5.1 of the thesis.
FIVE_RATINGS = [(1, 1, 1), (1, 2, 2), (1, 2, 3), (2, 3, 3), (3, 4, 3)]
PLANE = [(a, b, (a + b) % 3, (2 * a + b) % 3) for a in range(3) for b in range(3)]


def columns(rows):
    return list(range(1, len(rows[0]) + 1))


def random_rows(seed, empty=0.0, most=11):
    random = np.random.default_rng(seed)
    width, population = random.integers(1, 5), random.integers(2, 7)
    return [
        tuple(
            "" if random.random() < empty else f"o{random.integers(population)}"
            for _ in range(width)
        )
        for _ in range(random.integers(1, most + 1))
    ]


def object_sets(rows, shared=False):
    return [
        frozenset(cell if shared else (at, cell) for at, cell in enumerate(row) if cell != "")
        for row in rows
    ]


def incidence(sets):
    """A line for each object, and one for each row's own noise."""
    objects = set().union(*sets)
    lines = [[each in members for members in sets] for each in objects]
    return np.vstack([np.array(lines, float).reshape(-1, len(sets)), np.eye(len(sets))])


def fractional_matching_number(sets):
    matrix = incidence(sets)
    return -linprog(-np.ones(len(sets)), A_ub=matrix, b_ub=np.ones(len(matrix))).fun


def matchings(sets):
    found = [()]
    for row, members in enumerate(sets):
        found += [(*m, row) for m in found if all(members.isdisjoint(sets[other]) for other in m)]
    return found


def chromatic_number(sets):
    has = np.array([[row in m for m in matchings(sets)] for row in range(len(sets))], float)
    return linprog(np.ones(has.shape[1]), A_ub=-has, b_ub=-np.ones(len(sets))).fun


def overlap_matrices(rows):
    """For each set T of columns, which pairs of rows agree on all of T (Definition 4.20)."""
    table = np.array(rows, str)
    same = (table[:, None] == table) & (table != "") | np.eye(len(rows), dtype=bool)[:, :, None]
    parts = range(table.shape[1])
    subsets = [list(subset) for size in parts for subset in combinations(parts, size + 1)]
    return [same[:, :, subset].all(axis=2).astype(float) for subset in subsets]


def worst_variance(weights, rows):
    shares = np.asarray(weights) / np.sum(weights)
    return max(shares @ matrix @ shares for matrix in overlap_matrices(rows))


def least_worst_variance(rows):
    """Program 4.9 as printed, with its n × n matrices."""
    n = len(rows)
    rules = [{"type": "eq", "fun": lambda x: x[:n].sum() - 1}] + [
        {"type": "ineq", "fun": lambda x, m=matrix: x[n] - x[:n] @ m @ x[:n]}
        for matrix in overlap_matrices(rows)[: len(rows[0])]
    ]
    start, limits = np.append(np.full(n, 1 / n), 1), [(0, 1)] * (n + 1)
    found = minimize(lambda x: x[n], start, bounds=limits, constraints=rules, tol=1e-12)
    return worst_variance(found.x[:n], rows)


def most_even_weights(sets):
    """The weights of least Σw² among those that sum to ν*."""
    matrix, size = incidence(sets), fractional_matching_number(sets)
    rules = [
        {"type": "ineq", "fun": lambda w: 1 - matrix @ w, "jac": lambda w: -matrix},
        {"type": "ineq", "fun": lambda w: w.sum() - size + 1e-10, "jac": np.ones_like},
    ]
    start, limits = np.zeros(len(sets)), [(0, 1)] * len(sets)
    return minimize(
        lambda w: w @ w, start, jac=lambda w: 2 * w, bounds=limits, constraints=rules, tol=1e-12
    ).x


def pairwise_error(sets, influences):
    """The root of the sum of products over all pairs of rows that share an object."""
    matrix = incidence(sets)
    return np.sqrt(influences @ (matrix.T @ matrix > 0) @ influences)
