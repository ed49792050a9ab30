"""Subgame-perfect play on one set of candidates, under each tie rule."""

import base64
import math
import zlib
from collections.abc import Iterator

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.voronoi._geometry.clipping import scratch
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import POSITIONS, TIED_LINES
from outplay.voronoi._model.points import Points
from outplay.voronoi._sequential.backward_induction import (
    TIE,
    Game,
    Layer,
    Moves,
    Workspace,
    back_up,
    last_moves,
    payoff,
)
from outplay.voronoi._sequential.candidates import symmetries

TIE_RULES = ("first", "pessimistic")

_CORNERS_PER_CALL = 20_000_000  # Corners cut in about a tenth of a second.
_CALLS_PER_PIECE = 4


def count_positions(candidates: int, depth: int, sets: bool) -> int:
    return math.comb(candidates, depth) if sets else int(candidates**depth)


def largest_layer(candidates: int, moves: int, sets: bool) -> int:
    """The most positions that any one layer of a game of `moves` free moves has."""
    return max(count_positions(candidates, depth, sets) for depth in range(moves))


def game_of(board: Board, candidates: Points, placed: Points, players: int, rounds: int) -> Game:
    moves = players * rounds - len(placed)
    POSITIONS.enforce(largest_layer(len(candidates), moves, rounds == 1))
    choose = [
        [min(math.comb(n, k), 2**62) for k in range(moves + 1)] for n in range(len(candidates) + 1)
    ]
    return Game(
        path=board.path,
        disc=board.disc,
        area=float(board.area),
        candidates=candidates,
        placed=placed,
        players=players,
        length=players * rounds,
        sets=rounds == 1,
        choose=np.array(choose, np.int64),
        symmetries=symmetries(board, candidates, placed),
    )


def _workspace(game: Game) -> Workspace:
    sites, count = np.zeros(game.length, np.complex128), len(game.candidates)
    sites[: len(game.placed)] = game.placed
    return Workspace(
        sites=sites,
        work=scratch(len(game.path), game.length),
        position=np.zeros(game.length, np.int64),
        image=np.zeros(game.length, np.int64),
        shares=np.zeros(count),
        bounds=np.zeros(count),
        ranked=np.zeros(count, np.int64),
    )


def _positions_per_call(game: Game) -> int:
    cells = len(game.candidates) * game.length // game.players
    return max(_CORNERS_PER_CALL // (cells * (game.length + 2) * (len(game.path) + 4)), 1)


def _last_piece(task: tuple[Game, range], deadline: Deadline) -> Ints | None:
    """The best last moves in a range of positions, or None if time ran out."""
    game, numbers = task
    space, begin, parts = _workspace(game), numbers.start, []
    found = np.empty(2**16 + len(game.candidates) * len(game.symmetries), np.int64)
    while begin < numbers.stop:
        if deadline.over:
            return None
        stop = min(begin + _positions_per_call(game), numbers.stop)
        begin, listed = last_moves(game, begin, stop, space, found)
        parts.append(found[:listed].copy())
    return np.concatenate(parts)


def _last_moves(game: Game, total: int, resumable: bool, search: Search) -> Ints:
    """Every best last move. This is the work that is shared out, and that a checkpoint keeps."""
    step, parts = _CALLS_PER_PIECE * _positions_per_call(game), {}
    pieces = [range(begin, min(begin + step, total)) for begin in range(0, total, step)]
    if resumable:
        names = ("path", "disc", "candidates", "placed", "players", "length")
        problem = {name: np.asarray(getattr(game, name)).tobytes().hex() for name in names}
        saved = search.resume(problem | {"step": step}) or {}
        parts = {int(begin): _unpacked(text) for begin, text in saved.items()}
    texts: dict[int, str] = {}

    def state() -> dict[str, str]:
        texts.update({begin: _packed(part) for begin, part in parts.items() if begin not in texts})
        return {str(begin): text for begin, text in texts.items()}

    waiting, listed = [numbers for numbers in pieces if numbers.start not in parts], 0
    for numbers, part in search.map(_last_piece, waiting, prepare=lambda piece: (game, piece)):
        if part is not None:
            parts[numbers.start] = part
            TIED_LINES.enforce(listed := listed + len(part))
            search.report(
                done=len(parts) / len(pieces), note=f"{len(game.candidates):,} candidates"
            )
            search.save(state)
    search.save(state, final=True)
    if len(parts) < len(pieces):
        raise UnfinishedError
    return np.concatenate(list(parts.values()))


def _packed(keys: Ints) -> str:
    return base64.b64encode(
        zlib.compress(np.diff(np.sort(keys), prepend=0).astype("<i8").tobytes(), 1)
    ).decode()


def _unpacked(text: str) -> Ints:
    return np.cumsum(np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i8"))


def _last_layer(game: Game, resumable: bool, search: Search) -> Layer:
    count = len(game.candidates)
    total = count_positions(count, game.length - len(game.placed) - 1, game.sets)
    keys = _last_moves(game, total, resumable, search)
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])]
    starts = np.append(0, np.cumsum(np.bincount(keys // count, minlength=total)))
    return Layer(starts, (keys % count).astype(np.int16)[:, None])


def _layer_before(game: Game, later: Layer, pessimistic: bool, search: Search) -> Layer:
    width = later.lines.shape[1] + 1
    total = count_positions(len(game.candidates), game.length - len(game.placed) - width, game.sets)
    counts, step = np.zeros(total, np.int64), _positions_per_call(game)
    if pessimistic:
        step = max(step * len(later.starts) // max(len(later.lines), len(later.starts)), 1)

    def solve(numbers: range, _: Deadline) -> list[Moves]:
        space, begin, room, parts = _workspace(game), numbers.start, 4 * len(numbers), []
        while begin < numbers.stop:
            out = Layer(counts, np.empty((room, width), np.int16))
            begin, written = back_up(game, begin, numbers.stop, later, pessimistic, space, out)
            parts.append(out.lines[:written].copy())
            room *= 2
        return parts

    pieces = [range(begin, min(begin + step, total)) for begin in range(0, total, step)]
    solved, written = {}, 0
    for numbers, parts in search.map(solve, pieces, local=True):
        solved[numbers] = np.concatenate(parts)
        TIED_LINES.enforce(written := written + len(solved[numbers]))
    if len(solved) < len(pieces):
        raise UnfinishedError
    lines = np.concatenate([solved[numbers] for numbers in pieces])
    return Layer(np.append(0, np.cumsum(counts)), lines)


def equilibria(
    game: Game, rules: list[str], resumable: bool, search: Search
) -> Iterator[tuple[str, list[int]]]:
    """Each of the tie `rules` with the candidates played under it. May raise `UnfinishedError`."""
    last = _last_layer(game, resumable, search)
    for rule in rules:
        layer = last
        while layer.lines.shape[1] < game.length - len(game.placed):
            layer = _layer_before(game, layer, rule == "pessimistic", search)
        yield rule, (layer.lines[0] if rule == "first" else _worst_line(game, layer.lines)).tolist()


def _worst_line(game: Game, lines: Moves) -> Moves:
    """Of the lines after the first best opening, the worst for each mover in turn."""
    lines, space = lines[lines[:, 0] == lines[0, 0]], _workspace(game)
    for move in range(len(game.placed), game.length):
        shares = np.empty(len(lines))
        for index, line in enumerate(lines):
            space.sites[len(game.placed) :] = game.candidates[line]
            shares[index] = payoff(game, space, move)
        lines = lines[shares <= shares.min() + TIE]
    return np.asarray(lines[0])
