"""What a nested search knows of a position: a tree of each mover's best lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.last_move import WINDOW, separation
from outplay.voronoi._whole_board.lines import (
    HOLDS,
    Lines,
    aim_at,
    appeal,
    has_hopped,
    pursue,
    real_answer,
)
from outplay.voronoi._whole_board.payoffs import Game

PENALTY = 6.0
WITHIN_REACH = 3e-3
"""A move whose shortfall is less than this can often be made to hold."""

_DISTINCT = 0.02


class Options(NamedTuple):
    """One mover's locally best `lines`, best first, and for each the next mover's options."""

    lines: Lines
    answers: "Sequence[Options]" = ()

    def row(self, row: int) -> "Options":
        return self.rows(slice(row, row + 1))

    def rows(self, rows: slice) -> "Options":
        return Options(Lines._make([part[rows] for part in self.lines]), self.answers[rows])

    def joined(self, more: "Options | None") -> "Options":
        if more is None:
            return self
        lines = Lines._make(map(np.concatenate, zip(self.lines, more.lines, strict=True)))
        return Options(lines, [*self.answers, *more.answers])

    def mirrored(self) -> "Options":
        """In the diagonal y = x."""
        lines = self.lines._replace(sites=1j * self.lines.sites.conjugate())
        return Options(lines, [each.mirrored() for each in self.answers])


class Move(NamedTuple):
    """A site with the `answers` to it, of which its player aims for the row `aim`."""

    share: float
    shortfall: float
    aim: int
    answers: Options

    def merit(self, penalty: float = PENALTY) -> float:
        return self.share - penalty * self.shortfall

    def mirrored(self) -> "Move":
        return self._replace(answers=self.answers.mirrored())

    @property
    def sites(self) -> Points:
        return np.asarray(self.answers.lines.sites[self.aim])

    @property
    def totals(self) -> Floats:
        return np.asarray(self.answers.lines.totals[self.aim])


def aimed(game: Game, move: int, answers: Options, guide: Points, strict: bool = False) -> Move:
    """The move that aims for the one of its `answers` that is most like the line `guide`."""
    lines = answers.lines
    return _move(game, move, answers, *pursue(game, lines, len(lines.sites), move, guide, strict))


def every_aim(game: Game, move: int, answers: Options) -> list[Move]:
    """A move for each of its `answers` that is worth aiming for."""
    count = len(answers.lines.sites)
    aims = dict(aim_at(game, answers.lines, count, move, row, False) for row in range(count))
    return [_move(game, move, answers, *aim) for aim in aims.items()]


def settled(game: Game, move: int, answers: Options) -> Move:
    """The move with the answer that the next player really makes."""
    aim = real_answer(game, answers.lines, len(answers.lines.sites), move)
    return _move(game, move, answers, aim, 0.0)


def answered(game: Game, move: int, answers: Options) -> Move:
    """The move with the first of its `answers`, which the next player has chosen."""
    return _move(game, move, answers, 0, 0.0)


def _move(game: Game, move: int, answers: Options, aim: int, shortfall: float) -> Move:
    share = answers.lines.totals.item(aim, move % game.players)
    return Move(share, shortfall if shortfall > HOLDS else 0.0, aim, answers)


def held(moves: Sequence[Move]) -> float:
    """The best share among the `moves` that hold."""
    return max((one.share for one in moves if not one.shortfall), default=0.0)


def repeats(move: int, one: Move, other: Move, apart: float = _DISTINCT) -> bool:
    """Whether `one` adds nothing to a better `other`: it is near, and ends much the same."""
    near = separation(one.sites, move, one.sites[move], other.sites[move]) < apart
    alike = near and not has_hopped(one.totals, other.totals, move, apart)
    return alike and bool(one.shortfall or not other.shortfall)


def best_options(game: Game, move: int, moves: Sequence[Move], most: int) -> Options:
    """The `most` best of `moves` that differ, and always one that holds."""

    def worth(one: Move) -> float:
        return appeal(game, one.answers.lines.totals, one.aim, move) - 10 * one.shortfall

    kept, floor = list[Move](), held(moves) - WINDOW
    for one in sorted(moves, key=worth, reverse=True):
        needed = not one.shortfall and all(each.shortfall for each in kept)
        wanted = len(kept) < most and worth(one) > floor
        if needed or (wanted and not any(repeats(move, one, each) for each in kept)):
            kept.append(one)
    lines = Lines(
        np.array([one.sites for one in kept]),
        np.array([one.totals for one in kept]),
        np.array([one.shortfall for one in kept]),
    )
    return Options(lines, [one.answers for one in kept])
