"""CBC, through python-mip. Nothing that it returns is taken as proof."""

import _thread
import logging
import os
import threading
from contextlib import chdir, nullcontext
from functools import cache
from importlib import import_module
from itertools import pairwise

import mip
import numpy as np

from gminer import costs
from gminer.errors import GminerError
from gminer.lp.columns import Columns
from gminer.work import Meter, Stopped

ITERATIONS_OF_A_CALL = 2000
_first_solve = threading.Lock()


def new_model(sense: str) -> mip.Model:
    if not _load():
        raise GminerError(
            "The solver CBC can't be loaded. Unset PMIP_CBC_LIBRARY if it is set, "
            "or type: pip install --force-reinstall mip cbcbox"
        )
    # Without a solver's name, python-mip obeys the environment and prefers Gurobi.
    model = mip.Model(sense=sense, solver_name="CBC")
    model.verbose = 0
    return model


@cache
def _load() -> bool:
    """python-mip logs a failure, goes on, and stays in the folder where it sought the library."""
    logging.getLogger("mip").addHandler(logging.NullHandler())
    with _first_solve, chdir(".") if "PMIP_CBC_LIBRARY" in os.environ else nullcontext():
        return import_module("mip.cbc").has_cbc


class Simplex:
    """A packing LP in CBC, which starts from its last basis when columns are added.

    A model's first solve takes over Ctrl-C, and two at once never give it back. So they take turns
    and, unless the start is `cold`, the first is of nothing and is over in microseconds.
    """

    def __init__(self, var_type: str = mip.CONTINUOUS, cold: bool = False) -> None:
        self.model = new_model(mip.MAXIMIZE)
        self.var_type, self.cold = var_type, cold
        self.rows: dict[int, mip.Constr] = {}
        self.variables: list[mip.Var] = []
        self.paid_for = 0, 0  # columns and rows
        if not cold:
            self.model.add_var(ub=0)
            self._solve_first()

    def __del__(self) -> None:
        if hasattr(self, "model"):
            self.model.solver = None  # or CBC's memory would wait for the cycle collector

    def add(self, columns: Columns) -> None:
        start, entries = columns.start.tolist(), columns.entries.tolist()
        fresh: dict[int, list[mip.Var]] = {}
        for begin, end in pairwise(start):
            used = entries[begin:end]
            old = [self.rows[resource] for resource in used if resource in self.rows]
            variable = self.model.add_var(
                obj=1.0,
                ub=mip.INF if used else 1.0,  # a needless bound would take over the rows' duals
                var_type=self.var_type,
                column=mip.Column(old, [1.0] * len(old)) if old else None,
            )
            self.variables.append(variable)
            for resource in used:
                if resource not in self.rows:
                    fresh.setdefault(resource, []).append(variable)
        for resource, variables in fresh.items():
            load = mip.LinExpr(expr=dict.fromkeys(variables, 1.0), const=-1.0, sense="<")
            self.rows[resource] = self.model.add_constr(load)

    def solve(self, n_resources: int, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
        """Return a weight for each column added, and a price for each resource."""
        columns, rows, entries = len(self.variables), len(self.rows), self.model.num_nz
        meter.spend(costs.CBC_START if self.paid_for == (0, 0) else costs.CBC_START // 8)
        meter.charge(costs.cbc_model(columns - self.paid_for[0], rows - self.paid_for[1]))
        self.paid_for = columns, rows
        if self.cold:
            self._solve_first()
        self.model.max_iter = ITERATIONS_OF_A_CALL  # never seconds, so that runs repeat
        while self.model.optimize(relax=True) == mip.OptimizationStatus.TRUNCATED:
            meter.charge(costs.cbc_solve(ITERATIONS_OF_A_CALL, columns, rows, entries))
        # python-mip doesn't tell how many iterations the last call took.
        meter.spend(costs.cbc_solve(min(rows, ITERATIONS_OF_A_CALL) // 2, columns, rows, entries))
        prices = np.zeros(n_resources)
        prices[list(self.rows)] = [abs(row.pi or 0.0) for row in self.rows.values()]
        return self.weights(), prices

    def _solve_first(self) -> None:
        self.cold = False
        with _first_solve:
            if self.model.optimize(relax=True) == mip.OptimizationStatus.TRUNCATED:
                _thread.interrupt_main()  # no limit is set, so CBC has swallowed a Ctrl-C
                raise Stopped

    def weights(self) -> np.ndarray:
        return np.array([variable.x or 0.0 for variable in self.variables])
