"""`solve`: optimal play for players who move in turn, selfishly or all against the last."""

from typing import Any, Literal, overload

import numpy as np

from outplay.core.control import Control
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_choice, as_float, as_whole
from outplay.core.reading import Reading
from outplay.core.result import Status, status_of
from outplay.core.search import Deadline, Search
from outplay.files.result import timed
from outplay.voronoi._audit.findings import stands_beside
from outplay.voronoi._best_response.branch_and_bound import best_places, rounding
from outplay.voronoi._best_response.proof import ReplyProof
from outplay.voronoi._best_response.witness import spot_at
from outplay.voronoi._conspiracy.local_search import standard
from outplay.voronoi._conspiracy.minimax import GRACE_SECONDS, is_level, solve_minimax
from outplay.voronoi._enclose import FINEST_WIDTH, can_enclose
from outplay.voronoi._geometry.shares import shares_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import CANDIDATES, CONSPIRATORS, MOVES
from outplay.voronoi._model.points import as_pairs
from outplay.voronoi._model.rules import BoardLike, Sites, SitesLike, as_board
from outplay.voronoi._play import Line, searched_line, unopposed_line
from outplay.voronoi._reply import reply
from outplay.voronoi._results import Conspiracy, Play, Reply, WholeBoardPlay
from outplay.voronoi._sequential.refinement import Outcome, Turns, play_selfishly
from outplay.voronoi._sequential.subgame_perfect import TIE_RULES
from outplay.voronoi.io import load_sites

_TOLERANCE = 1e-6
_DIFFERENT = 1e-9
_PROVED = "on the whole board, proved to within {tolerance:g}"


@overload
def solve(
    players: int, board: BoardLike = ..., *, conspire: Literal[True], **options: Any
) -> Conspiracy: ...
@overload
def solve(
    players: int, board: BoardLike = ..., *, conspire: Literal[False] = ..., **options: Any
) -> Play: ...
@timed  # type: ignore[misc]
def solve(
    players: int,
    board: BoardLike = "disc",
    *,
    conspire: bool = False,
    tolerance: float | None = None,
    candidates: SitesLike | None = None,
    resolution: int | None = None,
    sites: SitesLike = (),
    rounds: int = 1,
    ties: str = "first",
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Conspiracy | Play:
    """Optimal play for players who place sites in turn: subgame perfect, or minimax.

    Parameters
    ----------
    players : int
        All players, with those whose sites are already placed.
    board : Board, or what `as_board` takes
        The region to be shared.
    conspire : bool
        Whether all but the last leave the last player least, anywhere on the board. Otherwise
        each wants its own share: on the whole board, or exactly on a finite set of candidates.
    tolerance : float, optional
        How closely a share on the whole board is proved, where it can be; at least 1e-9. The
        default is 1e-6, or 1e-4 for three selfish players, whose bounds go no closer.
    candidates : array_like of shape (m, 2), Path, Source or Sites, optional
        The points that may be taken, each once.
    resolution : int, optional
        In their place, a lattice this many points across. With neither, a site may go anywhere,
        and the play is audited; it is proved for two players, three on the disc, or a last move.
    sites : array_like of shape (n, 2), Path, Source or Sites
        The first moves, already made, in order.
    rounds : int
        The sites that each player places, in rotation.
    ties : {"first", "pessimistic"}
        An indifferent player takes the first candidate; or each player expects later ones to
        settle their indifference in the way that is worst for it, as always on the whole board.
    seed : int
        For the sites that the search and the audit of the whole board sample.
    time_limit : float or None
        Seconds, after which the best answer so far is returned.
    workers : int, optional
        Pieces of work to run at once. The default is all cores.
    control : Control, optional
        For progress, stopping, checkpoints and an executor.

    Returns
    -------
    Conspiracy, Play or WholeBoardPlay

    References
    ----------
    Ahn, Cheng, Cheong, Golin and van Oostrum, "Competitive facility location: the Voronoi game",
    2004, for the game.

    Examples
    --------
    >>> round(solve(3, conspire=True).value, 9)
    0.267555489
    >>> [round(total, 4) for total in solve(2, "square", resolution=3).totals]
    [0.6667, 0.3333]
    """
    board = as_board(board)
    players = as_whole(players, "players", 2 if conspire else 1)
    rounds, placed = as_whole(rounds, "rounds", 1), load_sites(sites, board, MOVES)
    ties = as_choice(ties, "ties", TIE_RULES)
    asked = None if tolerance is None else as_float(tolerance, "tolerance", "1e-9", 1)
    if conspire:
        CONSPIRATORS.enforce(players - 1, "players")
        given = {"candidates": candidates is not None, "resolution": resolution is not None}
        given |= {"sites": len(placed.points) > 0, "rounds": rounds > 1, "ties": ties != "first"}
        for name in filter(given.__getitem__, given):
            raise InputError(f"`{name}` is for selfish play, not for a conspiracy", name)
        with Search(time_limit, workers, control) as search:
            return _conspire(board, players - 1, asked or _TOLERANCE, search)
    MOVES.enforce(players * rounds, "players")
    anywhere = candidates is None and resolution is None
    if len(placed.points) > players * rounds - (0 if anywhere else 1):
        raise InputError(
            f"the {len(placed.points)} sites placed are the game's first moves, and it has only "
            f"{players * rounds}: count their owners among the players, or add rounds",
            "sites",
        )
    if candidates is not None and resolution is not None:
        raise InputError("give `candidates` or `resolution`, not both", "resolution")
    owners = _names(placed, players) * rounds
    rows, read = None, placed.read | Reading.of(board=board.read)
    if candidates is not None:
        allowed = load_sites(candidates, board, CANDIDATES, "candidates")
        rows, read = allowed.points, read | Reading.of(candidates=allowed.read)
    across = None if resolution is None else as_whole(resolution, "resolution", 1)
    turns = Turns(board, players, rounds, placed.points, ties)
    with Search(time_limit, workers, control) as search:
        if anywhere:
            gap = asked or (FINEST_WIDTH if can_enclose(turns) else _TOLERANCE)
            return _play_anywhere(turns, gap, as_whole(seed, "seed", 0), owners, read, search)
        return _play(turns, play_selfishly(turns, rows, across, search), owners, read)


def _conspire(board: Board, count: int, tolerance: float, search: Search) -> Conspiracy:
    minimax = solve_minimax(board, count, tolerance, search)
    sites, *others = (standard(board, placement.sites) for placement in minimax.found)
    rivals, maxima, places = best_places(board, sites, Deadline(search.remaining + GRACE_SECONDS))
    upper = max(min(maxima.bound + rounding(board), minimax.best.upper, 1.0), maxima.gain)
    replies = (spot_at(rivals, place, rivals.model(place).share, 2.5e-10) for place in places)
    return Conspiracy(
        value=maxima.gain,
        lower=minimax.lower,
        upper=upper,
        status=status_of(minimax.lower, upper, tolerance),
        sites=as_pairs(board.from_plane(sites)),
        replies=tuple(replies),
        continuum=any(is_level(rivals, place) for place in places),
        others=tuple(as_pairs(board.from_plane(other)) for other in others),
        boxes=minimax.boxes,
        read=Reading.of(board=board.read),
        _proof=minimax.proof,
        _reply_proof=ReplyProof(maxima.tree, tolerance, minimax.lower, upper),
        _board=board,
        _placed=Sites(board.from_plane(sites)),
        _problem={"players": count + 1, "conspire": True, "tolerance": tolerance},
    )


def _names(placed: Sites, players: int) -> tuple[str, ...]:
    """Each player's name. The owners of the sites placed must fit the order of play."""
    names: dict[int, str] = {}
    turns: dict[str, int] = {}
    for move, name in enumerate(placed.owners or ()):
        turn = move % players
        if name and (names.setdefault(turn, name) != name or turns.setdefault(name, turn) != turn):
            raise InputError(
                f"site {move} belongs to {quoted(name)}, but that move is player {turn + 1}'s: "
                "list the sites already placed in their order of play",
                "sites",
            )
    return tuple(names.get(turn, f"Player {turn + 1}") for turn in range(players))


def _play(turns: Turns, outcome: Outcome, owners: tuple[str, ...], read: Reading) -> Play:
    final, sites = outcome.final, turns.sites(outcome.final, turns.ties)
    by_ties = {rule: turns.totals(final, rule) for rule in TIE_RULES if rule in final.lines}
    differ = np.ptp(list(by_ties.values()), axis=0).max() > _DIFFERENT
    problem = {"players": turns.players, "sites": turns.placed, "candidates": as_pairs(final.rows)}
    return Play(
        sites=as_pairs(sites),
        shares=tuple(turns.shares(final, turns.ties).tolist()),
        totals=tuple(by_ties[turns.ties].tolist()),
        status="optimal" if outcome.exact else "heuristic",
        scope=outcome.scope,
        candidates=len(final.rows),
        resolution=final.resolution,
        ties=turns.ties,
        depends_on_ties=bool(differ) if len(by_ties) > 1 else None,
        by_ties={rule: tuple(totals.tolist()) for rule, totals in by_ties.items()},
        refinements=outcome.refinements,
        read=read,
        _board=turns.board,
        _placed=Sites(sites, owners),
        _problem=problem,
    )


def _proved_line(
    turns: Turns, tolerance: float, search: Search
) -> tuple[Line, Conspiracy | Reply | None] | None:
    """The line of play, and the result that proves it, where a proof can be had."""
    board, placed, made = turns.board, turns.placed, len(turns.placed)
    if turns.players == 1 or turns.moves == 0:
        return unopposed_line(turns), None
    if turns.moves > 1 and (made or turns.moves > 2):
        return None
    limit = search.remaining / 2
    if turns.moves == 1:
        owners = np.arange(made) % turns.players
        owner = turns.players - 1 if turns.rounds > 1 else None
        options: dict[str, Any] = {"owners": owners, "owner": owner, "tolerance": tolerance}
        best = reply(placed, board, time_limit=limit, control=search.control, **options)
        line = Line(np.vstack([placed, best.site]), _PROVED, {made: best.upper - best.share})
        return (line, best) if best.upper - best.share <= tolerance else None
    if limit < GRACE_SECONDS:  # The proof could not end, and would leave no time to search.
        return None
    # What the second player gains the first loses, so the first is a conspiracy of one.
    # It has a control of its own, since the checkpoint belongs to the search that may follow.
    control = Control(progress=lambda _: control.stop() if search.over else None)
    found = _conspire(board, 1, tolerance / 2, Search(limit, 1, control))
    second = max(found.replies, key=lambda spot: spot.share)
    regrets = {0: max(second.share - found.lower, 0.0), 1: max(found.upper - second.share, 0.0)}
    line = Line(np.array([*found.sites, second.site]), _PROVED, dict(regrets))
    return (
        (line, found) if found.status == "optimal" and max(regrets.values()) <= tolerance else None
    )


def _play_anywhere(
    turns: Turns,
    tolerance: float,
    seed: int,
    owners: tuple[str, ...],
    read: Reading,
    search: Search,
) -> WholeBoardPlay:
    proved, board, players = _proved_line(turns, tolerance, search), turns.board, turns.players
    line, basis = proved or (searched_line(turns, tolerance, seed, search), None)
    status: Status = "optimal" if proved else "heuristic"
    scope = line.scope.format(tolerance=tolerance) if proved else line.scope
    if enclosure := line.enclosure:
        status = status_of(0, enclosure.width, tolerance)
        scope = _PROVED.format(tolerance=enclosure.width)
    points, made = board.to_plane(line.rows), len(turns.placed)
    shares = shares_of(board, points).clip(max=1)
    totals = tuple(shares.reshape(-1, players).sum(axis=0).clip(max=1).tolist())
    problem = {"players": players, "rounds": turns.rounds, "sites": turns.placed}
    return WholeBoardPlay(
        sites=as_pairs(line.rows),
        shares=tuple(shares.tolist()),
        totals=totals,
        status=status,
        scope=scope,
        candidates=None,
        resolution=None,
        ties="pessimistic",
        depends_on_ties=None if proved else bool(line.indifferent),
        by_ties={"pessimistic": totals},
        refinements=(),
        bounds=enclosure.bounds if enclosure else None,
        regret=tuple(line.regret(player, players) for player in range(players)),
        beside=tuple(
            stands_beside(board, points, move) if move >= made else None
            for move in range(len(points))
        ),
        indifferent=line.indifferent,
        ranges=line.ranges,
        read=read,
        _audits=line.audits,
        _basis=basis,
        _certificate=enclosure.proof if enclosure else None,
        _board=board,
        _placed=Sites(line.rows, owners),
        _problem=problem | {"whole_board": True, "tolerance": tolerance},
    )
