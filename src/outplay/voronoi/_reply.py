"""`reply`: the new site that takes the largest share."""

from collections.abc import Iterable
from dataclasses import asdict

from outplay.core.control import Control
from outplay.core.numbers import as_float
from outplay.core.reading import Reading
from outplay.core.result import status_of
from outplay.core.search import Search
from outplay.files.result import timed
from outplay.voronoi._best_response.branch_and_bound import maximise, rounding
from outplay.voronoi._best_response.proof import ReplyProof, Tree
from outplay.voronoi._best_response.rivals import rivals_of
from outplay.voronoi._best_response.witness import Spot, spot_at
from outplay.voronoi._model.limits import RIVALS
from outplay.voronoi._model.points import as_pairs
from outplay.voronoi._model.rules import BoardLike, SitesLike, as_board
from outplay.voronoi._results import Reply
from outplay.voronoi.io import load_sites


@timed
def reply(
    sites: SitesLike,
    board: BoardLike = "disc",
    *,
    owners: Iterable[object] | None = None,
    owner: object = None,
    tolerance: float = 1e-9,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """The best response: the new site that takes the largest share, proved by branch and bound.

    Parameters
    ----------
    sites : array_like of shape (n, 2), Path, Source or Sites
        Points on the board, or a table of them.
    board : Board, or what `as_board` takes
        The region to be shared.
    owners : iterable, optional
        The player of each site. The default is the table's owners, if it has them.
    owner : optional
        One of the `owners`. The new site is that player's, whose whole share is made largest.
    tolerance : float
        How far apart the bounds may end; at least 1e-12.
    time_limit : float or None
        Seconds, after which the best answer so far is returned.
    workers : int, optional
        Pieces of work to run at once. The default is all cores.
    control : Control, optional
        For progress and stopping.

    Returns
    -------
    Reply
        The best share may be a limit, approached beside a rival: see `Spot`.

    References
    ----------
    Cheong, Har-Peled, Linial and Matoušek, "The one-round Voronoi game", 2004, for the game.

    Examples
    --------
    >>> best = reply([(0.2, 0.5), (0.6, 0.5)], "square")
    >>> best.status, best.attained, best.beside
    ('optimal', False, 1)
    """
    board = as_board(board)
    placed = load_sites(sites, board, RIVALS).owned_by(owners)
    owner = None if owner is None else str(owner)
    tolerance = as_float(tolerance, "tolerance", "1e-12", 1)
    with Search(time_limit, workers, control) as search:
        if not len(placed.points) and owner is None:
            middle = board.nearest(board.path.mean(keepdims=True))
            spot = Spot(site=as_pairs(board.from_plane(middle))[0], share=1.0, attained=True)
            held, gain, bound, boxes, tree = 0.0, 1.0, 1.0, 0, Tree(0, 0)
        else:
            rivals = rivals_of(board, placed, owner)
            place, gain, bound, _, boxes, tree = maximise(rivals, tolerance / 2, search)
            spot, held = spot_at(rivals, place, gain, tolerance / 4), rivals.held
    value = min(spot.share if spot.attained else held + gain, 1.0)
    lower = max(value - rounding(board), 0.0)
    upper = min(max(held + bound, value) + rounding(board), 1.0)
    problem = {"sites": placed.points, "owners": placed.owners, "owner": owner}
    return Reply(
        value=value,
        lower=lower,
        upper=upper,
        status=status_of(lower, upper, tolerance),
        gain=max(value - held, 0.0),
        boxes=boxes,
        read=placed.read | Reading.of(board=board.read),
        _proof=ReplyProof(tree, tolerance, lower, upper),
        _board=board,
        _placed=placed,
        _problem=problem | {"tolerance": tolerance},
        **asdict(spot),
    )
