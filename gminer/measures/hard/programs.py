"""The integer programs, for CBC. They run through `isolated.call`.

No certificate exists for the bound of a search, so that alone is taken on CBC's word.
"""

import math
from typing import NamedTuple

import mip
import numpy as np

from gminer.lp.cbc import Simplex, new_model
from gminer.lp.columns import Columns


class Answer(NamedTuple):
    chosen: np.ndarray  # indices, which the caller checks
    bound: float  # on the optimum
    nodes: int


def pack_whole(columns: Columns, max_nodes: int) -> Answer:
    """Choose as many disjoint columns as can be."""
    program = Simplex(mip.BINARY, cold=True)
    program.add(columns)
    chosen, bound, nodes = _search(program.model, max_nodes)
    return Answer(chosen, columns.n_columns if bound is None else math.floor(bound + 1e-6), nodes)


def cover_whole(columns: Columns, max_nodes: int) -> Answer:
    """Choose as few resources as can be, so that every column has one."""
    model = new_model(mip.MINIMIZE)
    used = [model.add_var(obj=1.0, var_type=mip.BINARY) for _ in range(columns.n_resources)]
    for resources in np.split(columns.entries, columns.start[1:-1]):
        model.add_constr(mip.xsum(used[resource] for resource in resources.tolist()) >= 1)
    chosen, bound, nodes = _search(model, max_nodes)
    return Answer(chosen, 0 if bound is None else math.ceil(bound - 1e-6), nodes)


def _search(model: mip.Model, max_nodes: int) -> tuple[np.ndarray, float | None, int]:
    nodes = [0]
    model.cbc_progress_callback = lambda progress: nodes.append(progress.nodes)
    model.max_mip_gap = 0
    status = model.optimize(max_nodes=max_nodes)
    chosen = np.flatnonzero([(variable.x or 0) > 0.5 for variable in model.vars])
    if status == mip.OptimizationStatus.OPTIMAL:
        return chosen, len(chosen), nodes[-1]
    bound = model.objective_bound
    is_bound = status == mip.OptimizationStatus.FEASIBLE and 0 <= bound <= model.num_cols
    return chosen, bound if is_bound else None, nodes[-1]
