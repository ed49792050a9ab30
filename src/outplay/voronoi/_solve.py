"""Optimal play for players who move in turn, selfishly or in conspiracy against the last."""

from typing import Any, Literal, overload

from numpy.typing import ArrayLike

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import as_choice, as_float, as_whole
from outplay.core.search import Search
from outplay.voronoi._conspiracy import minimax as conspiracy
from outplay.voronoi._model.limits import CONSPIRATORS, MOVES
from outplay.voronoi._model.rules import as_board, as_sites
from outplay.voronoi._results import Conspiracy, Play
from outplay.voronoi._sequential.refinement import Turns, play_selfishly
from outplay.voronoi._sequential.subgame_perfect import TIE_RULES


@overload
def solve(
    players: int, board: Any = ..., *, conspire: Literal[True], **options: Any
) -> Conspiracy: ...
@overload
def solve(
    players: int, board: Any = ..., *, conspire: Literal[False] = ..., **options: Any
) -> Play: ...
def solve(  # type: ignore[misc]
    players: int,
    board: Any = "disc",
    *,
    conspire: bool = False,
    tolerance: float = 1e-6,
    candidates: ArrayLike | None = None,
    resolution: int | None = None,
    sites: ArrayLike = (),
    rounds: int = 1,
    ties: str = "first",
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Conspiracy | Play:
    """Optimal play for `players` who place sites on `board` in turn.

    If they `conspire`, all but the last place their sites so as to leave the last player least.
    That share is proved to within `tolerance`, over all placements.

    Otherwise each wants its own share, and the play is subgame perfect on a finite set: the
    `candidates`, or a lattice `resolution` points across, or else as fine a lattice as takes a
    few seconds. `sites` are the first moves, already made. Each player places `rounds` sites, in
    rotation. A player who is indifferent takes the `first` candidate; with `pessimistic` `ties`,
    each player expects later ones to settle their indifference in the way that is worst for it.
    """
    board = as_board(board)
    players = as_whole(players, "players", 2 if conspire else 1)
    rounds, placed = as_whole(rounds, "rounds", 1), as_sites(sites, board)
    ties = as_choice(ties, "ties", TIE_RULES)
    tolerance = as_float(tolerance, "tolerance", "1e-9", 1)
    if conspire:
        CONSPIRATORS.enforce(players - 1, "players")
        given = {"candidates": candidates is not None, "resolution": resolution is not None}
        given |= {"sites": len(placed) > 0, "rounds": rounds > 1, "ties": ties != "first"}
        for name in filter(given.__getitem__, given):
            raise InputError(f"{name} is for selfish play: a conspiracy has the whole board", name)
        with Search(time_limit, workers, control) as search:
            return conspiracy.conspire(board, players - 1, tolerance, search)
    MOVES.enforce(players * rounds, "players")
    if len(placed) >= players * rounds:
        raise InputError(
            f"the {len(placed)} sites placed are the game's first moves, and it has only "
            f"{players * rounds}: count their owners among the players, or add rounds",
            "sites",
        )
    if candidates is not None and resolution is not None:
        raise InputError("give candidates or a resolution, not both", "resolution")
    rows = None if candidates is None else as_sites(candidates, board, "candidates")
    across = None if resolution is None else as_whole(resolution, "resolution", 1)
    with Search(time_limit, workers, control) as search:
        return play_selfishly(Turns(board, players, rounds, placed, ties), rows, across, search)
