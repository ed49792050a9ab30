"""What a nested search knows of a position: a tree of each mover's best lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.last_move import WINDOW, separation
from outplay.voronoi._whole_board.lines import HOLDS, Lines, appeal
from outplay.voronoi._whole_board.payoffs import Game

PENALTY = 6.0


class Effort(NamedTuple):
    """Sample sites, sites around each rival, climbs, and the distance at which a climb ends."""

    samples: int
    around: int
    starts: int
    tolerance: float


EFFORTS = (
    Effort(12, 0, 2, 2e-2),
    Effort(28, 3, 3, 5e-3),
    Effort(64, 4, 4, 1e-3),
    Effort(150, 6, 6, 3e-4),
    Effort(340, 10, 9, 1e-4),
    Effort(500, 14, 14, 5e-5),
)


class Options(NamedTuple):
    """One mover's locally best `lines`, best first, and for each the next mover's options."""

    lines: Lines
    answers: "Sequence[Options]" = ()

    def row(self, row: int) -> "Options":
        rows = slice(row, row + 1)
        return Options(Lines._make([part[rows] for part in self.lines]), self.answers[rows])

    def joined(self, more: "Options") -> "Options":
        lines = Lines._make(map(np.concatenate, zip(self.lines, more.lines, strict=True)))
        return Options(lines, [*self.answers, *more.answers])


class Move(NamedTuple):
    """A site with the `answers` to it, of which its player aims for the row `aim`."""

    share: float
    shortfall: float
    aim: int
    answers: Options

    def merit(self, penalty: float = PENALTY) -> float:
        return self.share - penalty * self.shortfall

    @property
    def sites(self) -> Points:
        return np.asarray(self.answers.lines.sites[self.aim])


def held(moves: Sequence[Move]) -> float:
    """The best share among the `moves` that hold."""
    return max((one.share for one in moves if not one.shortfall), default=0.0)


def best_options(game: Game, move: int, moves: Sequence[Move], most: int) -> Options:
    """The `most` best of `moves` that differ, and always one that holds."""

    def worth(one: Move) -> float:
        return appeal(game, one.answers.lines.totals, one.aim, move) - 10 * one.shortfall

    def same(one: Move, other: Move) -> bool:
        near = separation(one.sites, move, one.sites[move], other.sites[move]) < 0.02
        return near and (one.shortfall > HOLDS or other.shortfall <= HOLDS)

    kept, floor = list[Move](), held(moves) - WINDOW
    for one in sorted(moves, key=worth, reverse=True):
        needed = one.shortfall <= HOLDS and all(each.shortfall > HOLDS for each in kept)
        wanted = len(kept) < most and worth(one) > floor
        if needed or (wanted and not any(same(one, each) for each in kept)):
            kept.append(one)
    lines = Lines(
        np.array([one.sites for one in kept]),
        np.array([one.answers.lines.totals[one.aim] for one in kept]),
        np.array([one.shortfall if one.shortfall > HOLDS else 0.0 for one in kept]),
    )
    return Options(lines, [one.answers for one in kept])
