"""Selfish play on the whole board: the line of play, its audit, and `next_move`."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import as_whole
from outplay.core.search import Deadline, Search
from outplay.voronoi._audit.deviations import Audit, Continuation, proved_last_move, totals_of
from outplay.voronoi._audit.findings import (
    Indifference,
    ShareRange,
    indifferences,
    share_range,
    stands_beside,
)
from outplay.voronoi._enclose import Enclosure, can_enclose, enclose
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import MOVES
from outplay.voronoi._model.points import Points, as_pairs
from outplay.voronoi._model.rules import BoardLike, SitesLike, as_board
from outplay.voronoi._results import Move
from outplay.voronoi._sequential.refinement import Turns
from outplay.voronoi._whole_board.arena import samples_of
from outplay.voronoi._whole_board.strategy import Strategy
from outplay.voronoi.io import load_sites

_SEARCH_PART = 0.77  # Of the time. The audit has the rest.
_PROOF_PART = 0.8  # Of the time that the search leaves.
_GRACE_SECONDS = 0.3  # For the last move, once time is up.
_TIE = 3e-5  # The last mover may give up this much to settle a tie.
_BATCHES = {1: (400, 10), 2: (48, 12)}  # The audit's sites and rounds, by the moves that follow.


class Line(NamedTuple):
    """A whole game as the user's `rows`, with what is known of it."""

    rows: Floats
    scope: str
    regrets: dict[int, float | None]  # By move.
    indifferent: tuple[Indifference, ...] = ()
    ranges: tuple[ShareRange, ...] = ()
    audits: tuple[Audit, ...] = ()
    enclosure: Enclosure | None = None

    def regret(self, player: int, players: int) -> float | None:
        """The largest over the player's moves; None if any went unaudited."""
        own = [gain for move, gain in self.regrets.items() if move % players == player]
        return None if None in own else max(filter(None, own), default=0.0)


def next_move(
    players: int,
    board: BoardLike = "disc",
    *,
    sites: SitesLike = (),
    rounds: int = 1,
    time_limit: float | None = 1,
    workers: int | None = None,
    control: Control | None = None,
) -> Move:
    """A good next site in a game of any length, soon enough for a person to play against.

    The last move is the proved reply. With up to five moves left it searches to the end of the
    game, as `solve` does, if time allows; otherwise it takes the site that fares best when all
    then play greedily. Nothing is audited.

    Parameters
    ----------
    players : int
        All players, with those whose sites are already placed.
    board : Board, or what `as_board` takes
        The region to be shared.
    sites : array_like of shape (n, 2), Path, Source or Sites
        The moves so far, in order.
    rounds : int
        The sites that each player places, in rotation.
    time_limit : float or None
        Seconds to think.
    workers : int, optional
        Pieces of work to run at once. The default is all cores.
    control : Control, optional
        For progress and stopping.

    Returns
    -------
    Move

    Examples
    --------
    >>> move = next_move(2, "square", sites=[(0.25, 0.5)])
    >>> move.player, [round(x, 4) for x in move.site], move.beside
    (1, [0.25, 0.5], 0)
    """
    board, players = as_board(board), as_whole(players, "players", 1)
    moves = players * as_whole(rounds, "rounds", 1)
    MOVES.enforce(moves, "players")
    placed = board.to_plane(load_sites(sites, board, MOVES).points)
    if (made := len(placed)) >= moves:
        raise InputError(f"the game is over: it has {moves} moves, and {made} are made", "sites")
    with Search(time_limit, workers, control) as search:
        strategy = Strategy.of(board, players, moves, placed, 0)
        strategy.advance(search, search.within(0.9 * search.remaining))
        line = _on_board(board, placed, strategy)[: made + 1]
        if made == moves - 1:
            line = _with_proved_end(board, line, players, search)
    return Move(
        site=as_pairs(board.from_plane(line[made]))[0],
        player=made % players,
        beside=stands_beside(board, line, made),
        searched=strategy.searched == made or made == moves - 1,
    )


def unopposed_line(turns: Turns) -> Line:
    """The line of a game that is over, or that has one player, to whom all sites are alike."""
    board, placed = turns.board, turns.board.to_plane(turns.placed)
    free = samples_of(board, np.random.default_rng(0))
    free = free[~np.isin(free, placed)][: turns.moves]
    scope = "a lone player has the whole board" if turns.moves else "no move is left to make"
    return Line(np.concatenate([turns.placed, board.from_plane(free)]), scope, {})


def searched_line(turns: Turns, tolerance: float, seed: int, search: Search) -> Line:
    """The best line of play that time allows, audited, and for three on the disc enclosed."""
    board, players, placed = turns.board, turns.players, turns.board.to_plane(turns.placed)
    strategy = Strategy.of(board, players, players * turns.rounds, placed, seed)
    problem: dict[str, Any] = {"players": players, "rounds": turns.rounds, "seed": seed}
    strategy.resume(search.resume(board.to_dict() | problem | {"sites": turns.placed}))
    searching = search.within(_SEARCH_PART * search.remaining)
    strategy.play_out(search, searching)
    line = _with_proved_end(board, _on_board(board, placed, strategy), players, search)
    rows = np.concatenate([turns.placed, board.from_plane(line[len(placed) :])])
    line, moves = board.to_plane(rows), range(len(placed), len(line))
    enclosure = None
    if can_enclose(turns) and not searching.over:
        proving = search.within(_PROOF_PART * search.remaining)
        enclosure = enclose(strategy.arena, line, tolerance, search, proving)
    go_on = partial(strategy.continued, search)
    audits = audit_line(board, players, line, moves[:-1], go_on, search, seed, bool(enclosure))
    regrets = {each.move: each.regret for each in audits}
    ties = (indifferences(board, players, line, at, strategy.alternatives(at)) for at in moves)
    return Line(
        rows=rows,
        scope=_scope(strategy.searched - len(placed), len(moves), search),
        regrets=regrets | {moves[-1]: last_regret(board, line, players, search)},
        indifferent=tuple(tie for found in ties for tie in found),
        ranges=tuple(filter(None, map(share_range, audits))),
        audits=tuple(audits),
        enclosure=enclosure,
    )


def audit_line(
    board: Board,
    players: int,
    line: Points,
    moves: Sequence[int],
    continuation: Continuation,
    search: Search,
    seed: int = 0,
    brief: bool = False,
) -> list[Audit]:
    """Audit these `moves`, none of them the last. The earlier the move, the more time it has.

    A line that is proved needs only a `brief` audit, for its maps.
    """
    random = np.random.default_rng([seed, 1])
    audits = [Audit(board, players, line, move, continuation, random) for move in moves]
    weights = 4.0 ** np.minimum([len(line) - move for move in moves], 4 if len(moves) > 4 else 5)
    for index in reversed(range(len(audits))):
        search.report(note=f"auditing move {moves[index] + 1}")
        part = 0.97 * weights[index] / weights[: index + 1].sum()
        batch, batches = _BATCHES.get(len(line) - 1 - moves[index], (8, 12))
        batches //= 3 if brief and len(line) - moves[index] > 2 else 1
        audits[index].run(batch, batches, search.within(part * search.remaining))
    return audits


def last_regret(board: Board, line: Points, players: int, deadline: Deadline) -> float:
    """What the proved reply takes beyond the last move of `line`."""
    best = proved_last_move(board, line[:-1], players, _with_grace(deadline))
    gains = totals_of(board, np.append(line[:-1], best), players) - totals_of(board, line, players)
    return max(float(gains[-1]), 0.0)


def _with_grace(deadline: Deadline) -> Deadline:
    return deadline if deadline.remaining > _GRACE_SECONDS else Deadline(_GRACE_SECONDS)


def _on_board(board: Board, placed: Points, strategy: Strategy) -> Points:
    """The strategy's moves in the board's plane. It may have played on a simplified outline."""
    return np.append(placed, board.nearest(strategy.arena.outward(strategy.sites[len(placed) :])))


def _with_proved_end(board: Board, line: Points, players: int, deadline: Deadline) -> Points:
    """`line` with the proved reply as its last move, unless its own is as good."""
    if len(line) == 1 or players == 1:
        return line
    best = proved_last_move(board, line[:-1], players, _with_grace(deadline))
    proved = np.append(line[:-1], best)
    gains = totals_of(board, proved, players) - totals_of(board, line, players)
    return proved if gains[-1] > _TIE else line


def _scope(unsearched: int, moves: int, search: Search) -> str:
    reason = search.control.reason
    stopped = f"; the search stopped, since {reason}" if reason else ""
    if unsearched == 0:
        return f"the best found on the whole board, audited but not proved{stopped}"
    which = "the moves" if unsearched == moves else f"the first {unsearched} of {moves} moves"
    return f"on the whole board; {which} expect greedy play, for want of time to search{stopped}"
