"""Maximum capture as a sparse integer program, and the prices of its linear relaxation."""

import math
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import highspy
import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.highs import new_solver, run
from outplay.core.search import Deadline
from outplay.market.cover import Cover

_CHILD = "from outplay.market.integer_program import serve; serve()"
_START_SECONDS = 2.0
_POLL_SECONDS = 0.05


def solve_apart(
    cover: Cover, count: int, start: Ints, margin: float, deadline: Deadline
) -> tuple[Ints, float]:
    """`solve_program` in a process of its own, since HiGHS cannot be stopped inside a node."""
    task = pickle.dumps(
        (cover, count, start, margin, Deadline(deadline.remaining - _START_SECONDS))
    )
    pipe, path = subprocess.PIPE, {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-c", _CHILD]
    with (
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | path
        ) as child,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            talk = thread.submit(child.communicate, task)
            while not deadline.over and not talk.done():
                wait([talk], _POLL_SECONDS)
        finally:
            child.kill()
    return pickle.loads(talk.result()[0]) if child.returncode == 0 else (start, math.inf)


def serve() -> None:
    pickle.dump(solve_program(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)


def solve_program(
    cover: Cover, count: int, start: Ints, margin: float, deadline: Deadline
) -> tuple[Ints, float]:
    """The best `count` sites that HiGHS finds, and its bound on the weight that any can win."""
    scale = float(cover.weights.mean())
    solver = new_solver(presolve="off", mip_rel_gap=0.0, mip_abs_gap=margin / scale / 2)
    solver.passModel(_program(cover, count, scale))
    opened = np.isin(np.arange(cover.sites), start)
    known = highspy.HighsSolution()
    known.col_value = np.append(opened, cover.won_by(start)).astype(float).tolist()
    solver.setSolution(known)
    run(solver, deadline)
    states = highspy.HighsModelStatus
    if solver.getModelStatus() not in (states.kOptimal, states.kTimeLimit, states.kInterrupt):
        return start, math.inf
    sites = np.flatnonzero(np.array(solver.getSolution().col_value[: cover.sites]) > 0.5)
    return sites[:count], -scale * solver.getInfo().mip_dual_bound


def central_prices(cover: Cover, count: int, deadline: Deadline) -> Floats:
    """Optimal prices from the middle of the optimal set, where they say most about other sites."""
    scale = float(cover.weights.mean()) if len(cover.weights) else 1.0
    program = _program(cover, count, scale)
    program.integrality_ = []
    program.col_upper_ = np.append(np.full(cover.sites, math.inf), np.ones(len(cover.weights)))
    solver = new_solver(presolve="off", solver="ipm", run_crossover="off")
    solver.passModel(program)
    if not run(solver, deadline):
        return cover.weights
    prices: Floats = scale * np.array(solver.getSolution().row_dual[:-1])
    return np.minimum(np.maximum(prices, 0.0), cover.weights)


def _program(cover: Cover, count: int, scale: float) -> Any:
    """A customer counts only as far as a site that wins it is open. The last row counts sites."""
    sites, customers = cover.sites, len(cover.weights)
    program: Any = highspy.HighsLp()
    program.num_col_, program.num_row_ = sites + customers, customers + 1
    program.col_cost_ = np.append(np.zeros(sites), -cover.weights / scale)
    program.col_lower_, program.col_upper_ = np.zeros(sites + customers), np.ones(sites + customers)
    program.row_lower_ = np.append(np.zeros(customers), -math.inf)
    program.row_upper_ = np.append(np.full(customers, math.inf), count)
    kinds = highspy.HighsVarType
    program.integrality_ = [kinds.kInteger] * sites + [kinds.kContinuous] * customers
    rows = np.insert(cover.members, cover.starts[1:], customers)
    starts = cover.starts + np.arange(sites + 1)
    program.a_matrix_.start_ = np.append(starts, starts[-1] + np.arange(1, customers + 1))
    program.a_matrix_.index_ = np.append(rows, np.arange(customers))
    program.a_matrix_.value_ = np.append(np.ones(len(rows)), -np.ones(customers))
    return program
