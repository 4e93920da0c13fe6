"""Lovász's ϑ and Schrijver's measure of a graph, from SCS, with both bounds checked by eigenvalues.

ϑ is the least t for which t·I − B is positive semidefinite, where B is 1 on the diagonal and
between non-neighbours, and free between neighbours. For Schrijver's, it may also be above 1
between non-neighbours. The dual matrix is that of Definitions 3.11 and 3.14.
"""

from typing import Any, NamedTuple

import numpy as np

TOLERANCE = 1e-9


class Iterate(NamedTuple):
    lower: float
    upper: float
    iterations: int
    state: dict[str, Any]  # to go on from


def iterate(
    overlaps: np.ndarray, schrijver: bool, iterations: int, last: Iterate | None
) -> Iterate:
    """Go on for so many iterations. It runs through `isolated.call`."""
    import scs
    from scipy import sparse  # which SCS requires

    n = len(overlaps)
    row, column = np.triu_indices(n)  # SCS's order, with √2 on what stands for two entries
    on_diagonal, is_edge = row == column, overlaps[row, column] & (row != column)
    scale = np.where(on_diagonal, 1, np.sqrt(2))
    free = np.flatnonzero(~on_diagonal if schrijver else is_edge)
    signed = np.flatnonzero(~is_edge[free])
    # The variables are t and then B − 1 where it is free. SCS wants b − A·x in the cones.
    rows = np.arange(len(signed)), len(signed) + np.flatnonzero(on_diagonal), len(signed) + free
    variables = 1 + signed, np.zeros(n, int), 1 + np.arange(len(free))
    values = -np.ones(len(signed)), -np.ones(n), scale[free]
    problem = {
        "A": sparse.csc_matrix(
            (np.concatenate(values), (np.concatenate(rows), np.concatenate(variables))),
            (len(signed) + len(row), 1 + len(free)),
        ),
        "b": np.concatenate((np.zeros(len(signed)), -scale)),
        "c": np.concatenate(([1.0], np.zeros(len(free)))),
    }
    settings = {"eps_abs": TOLERANCE, "eps_rel": TOLERANCE, "max_iters": iterations}
    state = dict(last.state) if last else {"scale": 0.1}
    solver = scs.SCS(
        problem, {"l": len(signed), "s": [n]}, verbose=False, scale=state.pop("scale"), **settings
    )
    answer = solver.solve(warm_start=bool(state), **state)
    x, y, s = (np.nan_to_num(answer[name], posinf=0, neginf=0) for name in "xys")

    excess = np.zeros(len(row))
    excess[free] = np.where(is_edge[free], x[1:], np.maximum(x[1:], 0))
    upper = np.linalg.eigvalsh(_symmetric(1 + excess, n))[-1]
    entries = np.where(is_edge, 0, y[len(signed) :] / scale)
    lower = _feasible_sum(_symmetric(np.maximum(entries, 0) if schrijver else entries, n))
    state = {"x": x, "y": y, "s": s, "scale": answer["info"]["scale"]}
    return Iterate(lower, float(upper), answer["info"]["iter"], state)


def _feasible_sum(matrix: np.ndarray) -> float:
    """Shift the diagonal until the matrix is semidefinite, and scale it to a trace of 1."""
    matrix += max(-np.linalg.eigvalsh(matrix)[0], 0) * np.eye(len(matrix))
    return float(matrix.sum() / matrix.trace()) if matrix.trace() > 0 else 1.0


def _symmetric(entries: np.ndarray, n: int) -> np.ndarray:
    matrix = np.empty((n, n))
    row, column = np.triu_indices(n)
    matrix[row, column] = matrix[column, row] = entries
    return matrix
