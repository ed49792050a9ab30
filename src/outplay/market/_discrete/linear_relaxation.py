"""The linear relaxation of maximal covering. HiGHS proposes multipliers, but never a bound."""

import math
from typing import Any

import highspy
import numpy as np

from outplay.core.arrays import Floats
from outplay.core.highs import new_solver, run
from outplay.core.search import Deadline
from outplay.market._discrete.lagrangian import Coverage


def central_multipliers(coverage: Coverage, count: int, deadline: Deadline) -> Floats:
    """Multipliers from the middle of the optimal set, where they say most about other sites."""
    scale = float(coverage.weights.mean()) if len(coverage.weights) else 1.0
    program = _program(coverage, count, scale)
    solver = new_solver(presolve="off", solver="ipm", run_crossover="off")
    solver.passModel(program)
    if not run(solver, deadline):
        return coverage.weights
    multipliers: Floats = scale * np.array(solver.getSolution().row_dual[:-1])
    return np.minimum(np.maximum(multipliers, 0.0), coverage.weights)


def _program(coverage: Coverage, count: int, scale: float) -> Any:
    """A customer counts only as far as a site that wins it is open. The last row counts sites."""
    sites, customers = coverage.sites, len(coverage.weights)
    program: Any = highspy.HighsLp()
    program.num_col_, program.num_row_ = sites + customers, customers + 1
    program.col_cost_ = np.append(np.zeros(sites), -coverage.weights / scale)
    program.col_lower_ = np.zeros(sites + customers)
    program.col_upper_ = np.append(np.full(sites, math.inf), np.ones(customers))
    program.row_lower_ = np.append(np.zeros(customers), -math.inf)
    program.row_upper_ = np.append(np.full(customers, math.inf), count)
    rows = np.insert(coverage.members, coverage.starts[1:], customers)
    starts = coverage.starts + np.arange(sites + 1)
    program.a_matrix_.start_ = np.append(starts, starts[-1] + np.arange(1, customers + 1))
    program.a_matrix_.index_ = np.append(rows, np.arange(customers))
    program.a_matrix_.value_ = np.append(np.ones(len(rows)), -np.ones(customers))
    return program
