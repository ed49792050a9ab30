"""Selfish play on candidates, solved again: backward induction, with no use of symmetry."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, combinations, islice, permutations
from math import comb, perm
from typing import NamedTuple, TypeAlias

import numpy as np

from outplay.core.arrays import Array, Floats, Ints
from outplay.core.jit import inner_kernel, kernel
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.voronoi._check.plain_area import Table, total_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import POSITIONS
from outplay.voronoi._model.points import Points

Line: TypeAlias = tuple[int, ...]
Layer: TypeAlias = dict[Line, list[Line]]
"""For each position, the ways in which play may go on."""

_TIE = 1e-10
_MOST_POSITIONS = 6_000_000
_MOST_LINES = 20_000_000
_CORNERS_PER_PIECE = 20_000_000


class Game(NamedTuple):
    board: Board
    candidates: Points
    placed: Points
    players: int
    moves: int  # Those still to be made.

    @property
    def sets(self) -> bool:
        """Whether each moves once, so that nobody cares who took a candidate."""
        return len(self.placed) + self.moves == self.players

    def table(self) -> Table:
        board, sites = self.board, np.pad(self.placed, (0, self.moves))
        room = np.empty((2, (len(board.path) + 2) * (len(sites) + 1)), complex)
        area = float(board.area)
        return Table(board.path, board.disc, area, self.players, len(self.placed), sites, room)

    def positions(self, depth: int) -> Iterator[Line]:
        return (combinations if self.sets else permutations)(range(len(self.candidates)), depth)

    def count(self, depth: int) -> int:
        return (comb if self.sets else perm)(len(self.candidates), depth)


@kernel
def _totals(table: Table, candidates: Points, lines: Ints, move: int) -> Floats:
    totals = np.empty(len(lines))
    for line in range(len(lines)):
        for step in range(lines.shape[1]):
            table.sites[table.placed + step] = candidates[lines[line, step]]
        totals[line] = total_of(table, move)
    return totals


@inner_kernel
def _rank(position: Ints, move: int, choose: Ints) -> int:
    """The number of the set that `move` makes of a sorted `position`."""
    number, below = 0, 0
    for index, taken in enumerate(position):
        below += taken < move
        number += choose[taken, index + 1 + (taken > move)]
    return int(number + choose[move, below + 1])


@kernel
def _last_two(
    table: Table, candidates: Points, position: Ints, answers: Array, choose: Ints
) -> list[tuple[int, int, float]]:
    """Each last move but one that may be best, each best answer, and what the former then has.

    A player's last site gets no more than it would with the other of the two moves left out.
    `answers` remembers, plus 1, the answer to each set of candidates that has only one.
    """
    last, count = len(table.sites) - 1, len(candidates)
    free, bounds, shares = np.ones(count, np.bool_), np.full((2, count), 2.0), np.empty(count)
    for step, move in enumerate(position):
        table.sites[table.placed + step], free[move] = candidates[move], False
    for move in range(count if table.players > 1 else 0):
        table.sites[last - 1] = table.sites[last] = candidates[move]
        bounds[0, move] = total_of(table, last - 1)
        bounds[1, move] = bounds[0, move] if len(answers) else total_of(table, last)
    moves, replies = np.argsort(-bounds[0]), np.argsort(-bounds[1])
    found, assured = [(0, 0, 0.0)][:0], 0.0
    for move in moves:
        if not free[move] or bounds[0, move] < assured - 2 * _TIE:
            continue
        table.sites[last - 1], best, tried = candidates[move], 0.0, 0
        number = _rank(position, move, choose) if len(answers) else -1
        if number >= 0 and answers[number]:
            table.sites[last] = candidates[answers[number] - 1]
            found.append((move, answers[number] - 1, total_of(table, last - 1)))
            assured = max(assured, found[-1][2])
            continue
        while tried < count and bounds[1, replies[tried]] >= best - 2 * _TIE:
            table.sites[last] = candidates[replies[tried]]
            allowed = free[replies[tried]] and replies[tried] != move
            shares[tried] = total_of(table, last) if allowed else -1.0
            best, tried = max(best, shares[tried]), tried + 1
        before, worst = len(found), 2.0
        for index in range(tried):
            if shares[index] >= best - _TIE:
                table.sites[last] = candidates[replies[index]]
                found.append((move, replies[index], total_of(table, last - 1)))
                worst = min(worst, found[-1][2])
        assured = max(assured, worst)
        if number >= 0 and len(found) == before + 1:
            answers[number] = found[-1][1] + 1
    return found


def _chosen(lines: list[Line], totals: Iterable[float], rule: str) -> list[Line]:
    """Of `lines` in order, which bring the mover these `totals`, those that may be played."""
    worth: dict[int, float] = {}
    for line, total in zip(lines, totals, strict=True):
        if line[0] not in worth or (rule == "pessimistic" and total < worth[line[0]]):
            worth[line[0]] = total
    enough = max(worth.values()) - _TIE
    kept = [line for line in lines if worth[line[0]] >= enough]
    return kept if rule == "pessimistic" else kept[:1]


def _totals_of(game: Game, table: Table, position: Line, lines: list[Line], move: int) -> Floats:
    moves = np.fromiter(chain.from_iterable(position + line for line in lines), np.int64)
    return _totals(table, game.candidates, moves.reshape(len(lines), -1), len(game.placed) + move)


def _layers(
    game: Game, depth: int, solve: Callable[[Table, Line], list[list[Line]]], search: Search
) -> list[Layer]:
    """`solve` gives a position's lines under each tie rule."""
    size = 1 + _CORNERS_PER_PIECE // (
        len(game.candidates) ** 2 * len(game.board.path) * (len(game.placed) + game.moves)
    )
    positions, lines = game.positions(depth), 0
    solved: dict[Line, list[list[Line]]] = {}

    def work(some: list[Line], _: Deadline) -> list[list[list[Line]]]:
        table = game.table()
        return [solve(table, position) for position in some]

    pieces = iter(lambda: list(islice(positions, min(size, 1000))), [])
    for some, found in search.map(work, pieces, local=True):
        solved.update(zip(some, found, strict=True))
        if (lines := lines + sum(len(each[-1]) for each in found)) > _MOST_LINES:
            break
        search.report(done=len(solved) / game.count(depth), note=f"positions after {depth} moves")
    if len(solved) < game.count(depth):
        raise UnfinishedError
    return [dict(zip(solved, each, strict=True)) for each in zip(*solved.values(), strict=True)]


def equilibria(game: Game, rules: list[str], search: Search) -> list[Line]:
    """The candidates played under each tie rule. May raise `UnfinishedError`."""
    count, depth = len(game.candidates), max(game.moves - 2, 0)
    widest = max(map(game.count, range(depth + 1)))
    if widest > _MOST_POSITIONS or game.count(game.moves - 1) > POSITIONS.most:
        raise UnfinishedError
    answers = np.zeros(game.count(game.moves - 1) if game.sets else 0, np.int16)
    choose = np.array([[min(comb(n, k), 2**62) for k in range(depth + 2)] for n in range(count)])

    def last_two(table: Table, position: Line) -> list[list[Line]]:
        taken = np.array(position, np.int64)
        found = sorted(_last_two(table, game.candidates, taken, answers, choose))
        lines: list[Line] = [row[:2] for row in found]
        return [_chosen(lines, (row[2] for row in found), rule) for rule in rules]

    def earlier(table: Table, position: Line) -> list[list[Line]]:
        after = {move: (*position, move) for move in range(count) if move not in position}
        if game.sets:
            after = {move: tuple(sorted(child)) for move, child in after.items()}
        found = []
        for rule, layer in zip(rules, layers, strict=True):
            lines = [(move, *line) for move, child in after.items() for line in layer[child]]
            totals = _totals_of(game, table, position, lines, len(position))
            found.append(_chosen(lines, totals.tolist(), rule))
        return found

    layers: list[Layer] = [{(move,): [()] for move in range(count)} for _ in rules]
    layers = _layers(game, depth, last_two if game.moves > 1 else earlier, search)
    for before in reversed(range(depth)):
        layers = _layers(game, before, earlier, search)
    return [_worst(game, layer[()]) for layer in layers]


def _worst(game: Game, lines: list[Line]) -> Line:
    """Of the lines after the first opening, the worst for each mover in turn."""
    lines = [line for line in lines if line[0] == lines[0][0]]
    for move in range(game.moves):
        totals = _totals_of(game, game.table(), (), lines, move)
        lines = [lines[index] for index in np.flatnonzero(totals <= totals.min() + _TIE)]
    return lines[0]
