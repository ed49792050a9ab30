"""The linear program for the game of points.

Expected points depend only on each side's *marginals*: the chance of each count at each castle.
A side's possible marginals are a polytope, `Polytope`. Exactly, they are the flows of one unit of
chance through the graph whose nodes are (castle, soldiers used so far) and whose edges are
counts (Ahmadinejad et al. 2016; Behnezhad et al. 2017). Relaxed, they are all marginals that use
the army on average. The program maximises the dual of the rival's best reply, so its own duals
are the rival's plan.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from outplay.core.arrays import Array
from outplay.core.highs import new_solver, run
from outplay.core.search import Deadline

_Entries: TypeAlias = list[tuple[Array, Array, Array | float]]

_SIMPLEX_BELOW = 1_000


@dataclass(frozen=True)
class Polytope:
    """The amounts `z >= 0` with `E z = totals`; `E` is `values` at (`rows`, `columns`).

    Amount `i` is a chance of sending `counts[i]` to `castles[i]`.
    """

    castles: Array
    counts: Array
    rows: Array
    columns: Array
    values: Array
    totals: Array


def relaxed_polytope(castles: int, soldiers: int) -> Polytope:
    """One row for each castle's chances, and one for the army."""
    amounts = np.arange(castles * (soldiers + 1))
    castle, count = np.divmod(amounts, soldiers + 1)
    return Polytope(
        castle,
        count,
        rows=np.concatenate((castle, np.full(len(amounts), castles))),
        columns=np.tile(amounts, 2),
        values=np.concatenate((np.ones(len(amounts)), count)),
        totals=np.append(np.ones(castles), soldiers),
    )


def flow_polytope(edges: Array, soldiers: int) -> Polytope:
    """One row for each node but the last. An edge is (castle, soldiers used before, count)."""
    castle, used, count = edges.T
    inner = np.flatnonzero(castle < castle.max())
    tails = castle * (soldiers + 1) + used
    heads = (tails + soldiers + 1 + count)[inner]
    nodes, rows = np.unique(np.concatenate((tails, heads)), return_inverse=True)
    return Polytope(
        castle,
        count,
        rows=rows,
        columns=np.concatenate((np.arange(len(edges)), inner)),
        values=np.repeat([1.0, -1.0], [len(edges), len(inner)]),
        totals=(nodes == 0).astype(float),
    )


def solve_program(
    ours: Polytope, theirs: Polytope, worths: Array, deadline: Deadline
) -> tuple[Array, Array] | None:
    """Both sides' optimal amounts, or None if time ran out.

    Beside our amounts, the variables are our marginals `p`; our expected `lead` at each castle
    against each count, by the recurrence lead[y] = lead[y - 1] - worth (p[y - 1] + p[y]) from
    lead[0] = worth (1 - p[0]); and a potential for each of the rival's rows.
    """
    heights = np.zeros(len(worths), int)
    for polytope in (ours, theirs):
        np.maximum.at(heights, polytope.castles, polytope.counts + 1)
    first = np.cumsum(heights) - heights
    cells, worth = np.arange(heights.sum()), np.repeat(worths, heights)
    later = np.delete(cells, first)
    own, rival = np.arange(len(ours.counts)), np.arange(len(theirs.counts))
    p, lead, potential = np.cumsum([len(own), len(cells), len(cells)])
    sums, steps, replies = np.cumsum([len(ours.totals), len(cells), len(cells)])
    entries: _Entries = [
        (ours.rows, ours.columns, ours.values),
        (sums + first[ours.castles] + ours.counts, own, 1.0),
        (sums + cells, p + cells, -1.0),
        (steps + cells, lead + cells, 1.0),
        (steps + cells, p + cells, worth),
        (steps + later, lead + later - 1, -1.0),
        (steps + later, p + later - 1, worth[later]),
        (replies + theirs.columns, potential + theirs.rows, theirs.values),
        (replies + rival, lead + first[theirs.castles] + theirs.counts, -1.0),
    ]
    equal = np.concatenate((ours.totals, np.zeros(2 * len(cells))))
    equal[steps + first] = worths
    costs = np.append(np.zeros(potential), -theirs.totals)
    relaxed = len(ours.totals) == len(worths) + 1
    solution = _minimise(costs, p, entries, equal, len(rival), deadline, simplex=relaxed)
    return solution and (solution[0][:p], -solution[1][replies:])


def nearest_amounts(polytope: Polytope, marginals: Array, deadline: Deadline) -> Array | None:
    """The amounts whose marginals are nearest to `marginals`, or None if time ran out."""
    own, sums = np.arange(len(polytope.counts)), len(polytope.totals)
    cells, cell_of = np.unique(
        polytope.castles * marginals.shape[1] + polytope.counts, return_inverse=True
    )
    each = np.arange(len(cells))
    entries: _Entries = [
        (polytope.rows, polytope.columns, polytope.values),
        (sums + cell_of, own, 1.0),
        (sums + each, len(own) + each, -1.0),
        (sums + each, len(own) + len(cells) + each, 1.0),
    ]
    costs = np.repeat([0.0, 1.0], [len(own), 2 * len(cells)])
    equal = np.append(polytope.totals, marginals.ravel()[cells])
    solution = _minimise(costs, len(costs), entries, equal, 0, deadline)
    return None if solution is None else solution[0][: len(own)]


def _minimise(
    costs: Array,
    signed_from: int,
    entries: _Entries,
    equal: Array,
    capped: int,
    deadline: Deadline,
    simplex: bool = False,
) -> tuple[Array, Array] | None:
    """The values and duals of a program whose matrix has `entries` (rows, columns, values).

    Its first rows are `equal` to these numbers, and `capped` more are at most 0. Variables
    before `signed_from` are at least 0. Large programs of flows suit the interior point method.
    """
    width, height = len(costs), len(equal) + capped
    solver = new_solver(
        solver="simplex" if simplex or signed_from < _SIMPLEX_BELOW else "ipx",
        primal_feasibility_tolerance=1e-9,
        dual_feasibility_tolerance=1e-9,
    )
    least = np.where(np.arange(width) < signed_from, 0, -np.inf)
    solver.addVars(width, least, np.full(width, np.inf))
    solver.changeColsCost(width, np.arange(width), costs)
    rows, columns, values = np.hstack([np.broadcast_arrays(*entry) for entry in entries])
    order = np.argsort(rows, kind="stable")
    solver.addRows(
        height,
        np.append(equal, np.full(capped, -np.inf)),
        np.append(equal, np.zeros(capped)),
        len(order),
        np.searchsorted(rows[order], np.arange(height)),
        columns[order].astype(int),
        values[order],
    )
    if not run(solver, deadline):
        return None
    solution = solver.getSolution()
    return np.array(solution.col_value), np.array(solution.row_dual)
