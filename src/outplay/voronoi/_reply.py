"""`reply`: the new site that takes the largest share."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from numpy.typing import ArrayLike

from outplay.core.control import Control
from outplay.core.numbers import as_float
from outplay.core.result import status_of
from outplay.core.search import Search
from outplay.voronoi._best_response.branch_and_bound import maximise, rounding
from outplay.voronoi._best_response.rivals import rivals_of
from outplay.voronoi._best_response.witness import spot_at
from outplay.voronoi._model.limits import RIVALS
from outplay.voronoi._model.points import as_pairs
from outplay.voronoi._model.rules import as_board, as_sites
from outplay.voronoi._results import Reply, Spot


def reply(
    sites: ArrayLike,
    board: Any = "disc",
    *,
    owners: Iterable[object] | None = None,
    owner: object = None,
    tolerance: float = 1e-9,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """The new site that takes the largest share of `board` against `sites`, with a proof.

    If `owner` is one of the sites' `owners`, the new site is that player's, and its whole share
    is made largest. The best share may be a limit, approached beside a rival: see `Spot`.
    """
    board = as_board(board)
    rows = as_sites(sites, board)
    RIVALS.enforce(len(rows), "sites")
    tolerance = as_float(tolerance, "tolerance", "1e-12", 1)
    with Search(time_limit, workers, control) as search:
        if not len(rows) and owner is None:
            middle = board.nearest(board.path.mean(keepdims=True))
            spot = Spot(site=as_pairs(board.from_plane(middle))[0], share=1.0, attained=True)
            held, gain, bound, boxes = 0.0, 1.0, 1.0, 0
        else:
            rivals = rivals_of(board, rows, owners, owner)
            place, gain, bound, _, boxes = maximise(rivals, tolerance / 2, search)
            spot, held = spot_at(rivals, place, gain, tolerance / 4), rivals.held
    value = min(spot.share if spot.attained else held + gain, 1.0)
    lower = max(value - rounding(board), 0.0)
    upper = min(max(held + bound, value) + rounding(board), 1.0)
    return Reply(
        value=value,
        lower=lower,
        upper=upper,
        status=status_of(lower, upper, tolerance),
        gain=max(value - held, 0.0),
        boxes=boxes,
        **asdict(spot),
    )
