"""A local best for a mover with two or more after it, by sequential linear programming.

As for the last mover but one, the next player must like the answer aimed for at least as well as
each that hurts. Here the slopes come from differences, since every answer is a search of its own.
Some cliffs show in no constraint, so later steps keep away from each site that has failed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.lines import GAP, correspond, stepped
from outplay.voronoi._whole_board.options import PENALTY, WITHIN_REACH, Move
from outplay.voronoi._whole_board.steps import Constraints, best_step, excess, next_radius

_MOST_STEPS = 24
_MARGIN = 8e-6
_STRICT_PENALTY = 100.0
_STEEPEST = 8.0  # A difference that is steeper than this is a jump, and no slope.
_POLAR = 0.1  # Nearer to a site than this, steps go away from it and round it.
_SHORTEST = 2e-4
_NOISE = {2: (5e-6, 4e-3), 3: (5e-5, 1e-2)}  # By the moves after: the least gain, and probe.


class Model(NamedTuple):
    """The mover's `slope`, and for each of some `answers` a constraint's level and normal.

    That of the answer aimed for is its own shortfall. `probe` is the step of the differences.
    """

    slope: complex
    answers: Points
    levels: Floats
    normals: Points
    probe: float

    def rises(self, step: complex) -> Floats:
        return np.asarray((self.normals * step.conjugate()).real)


@dataclass
class Climb:
    """`look(site, near, reach)` answers a site, by following the answers to a `near` move."""

    arena: Arena
    look: Callable[[complex, Move, float], Move]
    earlier: Points
    top: Move
    radius: float
    tolerance: float
    strict: bool

    def __post_init__(self) -> None:
        self._game, self._move = self.arena.game, len(self.earlier)
        self._axes = (1 + 0j,) if self.arena.on_axis(self.earlier) else (1 + 0j, 1j)
        self._origin, self._at = complex(self.top.sites[self._move]), 0j
        self._room = float(np.abs(self.earlier - self._origin).min(initial=np.inf))
        noise, self._least_probe = _NOISE[min(len(self._game.owners) - 1 - self._move, 3)]
        self._least_gain = max(self.tolerance / 20, noise)
        self._failures: list[complex] = []

    def run(self) -> Move:
        """The summit. If a light penalty leaves it just short of holding, a heavy one follows."""
        model = self._ascend(PENALTY, None)
        if 0 < self.top.shortfall < WITHIN_REACH:
            self._failures.clear()
            self.radius = max(self.radius, min(20 * self.top.shortfall, 0.05), self.tolerance)
            self._ascend(_STRICT_PENALTY, model)
        return self.top

    def _ascend(self, penalty: float, model: Model | None) -> Model | None:
        fresh = False
        for _ in range(_MOST_STEPS):
            if model is None:
                model, fresh = self._linearise(), True
            step, hope = self._best_step(model, model.levels, penalty)
            broken = penalty * self.top.shortfall
            if hope < (min(self._least_gain, broken / 3) if broken else self._least_gain):
                if fresh or not broken:
                    break
                model = None
                continue
            trial, step = self._try(model, step, hope, penalty)
            gain = trial.merit(penalty) - self.top.merit(penalty)
            there, foreseen = self._moved(model, trial, step)
            if gain > 0:
                self.top, self._at, fresh = trial, self._at + step, False
                self.radius = max(next_radius(self.radius, abs(step), hope, gain), abs(step) / 3)
                model = there if foreseen and gain > 0.6 * hope else None
            elif foreseen and not fresh:
                self.radius, model = 0.7 * abs(step), None
            else:
                if foreseen and trial.shortfall and trial.share > self.top.share:
                    self.radius = 0.4 * abs(step)
                else:
                    self._failures.append(self._at + step)
                    self.radius = 0.7 * min(self.radius, 1.5 * abs(step))
                model = None if model.probe > max(self.radius, self._least_probe) else model
            if self.radius < max(self.tolerance / 4, 0 if self.top.shortfall else _SHORTEST):
                break
        return model

    def _try(
        self, model: Model, step: complex, hope: float, penalty: float
    ) -> tuple[Move, complex]:
        """The move a `step` away, or one corrected for a curved constraint; and its step."""
        trial = self._look(step)
        if trial.shortfall and trial.merit(penalty) < self.top.merit(penalty) + hope / 2:
            there, foreseen = self._moved(model, trial, step)
            again, _ = self._best_step(model, there.levels - model.rises(step), penalty)
            if foreseen and 0 < abs(again - step) < 0.7 * abs(step):
                other = self._look(again)
                if other.merit(penalty) > trial.merit(penalty):
                    return other, again
        return trial, step

    def _look(self, step: complex) -> Move:
        origin, at = self._origin, self._at + step
        start, step = (origin, at) if self._room < _POLAR else (origin + at, 0j)
        site = stepped(self._game, self.earlier, self._move, start, step)
        return self.look(site, self.top, self.radius)

    def _best_step(self, model: Model, levels: Floats, penalty: float) -> tuple[complex, float]:
        """The best step by the `model`, and the gain in merit that it promises."""
        gaps = [failure - self._at for failure in self._failures]
        cuts = [
            (-0.4 * abs(gap), gap / abs(gap)) for gap in gaps if 0 < abs(gap) < self.radius / 0.4
        ]
        if self._room < _POLAR:
            cuts.append((GAP - self._room - self._at.real - _MARGIN, -1 + 0j))
        limits = Constraints(
            np.array([*levels, *(level for level, _ in cuts)]) + _MARGIN,
            np.array([*model.normals, *(normal for _, normal in cuts)]),
        )
        count = len(limits.levels)
        step = best_step(limits, count, model.slope, penalty, self.radius)
        step = step if len(self._axes) == 2 else complex(step.real)
        mended = excess(limits, count, 0j) - excess(limits, count, step)
        return step, (model.slope * step.conjugate()).real + penalty * mended

    def _matched(self, answers: Points, one: Move) -> tuple[Ints, Floats]:
        """The row of each of the `answers` among those to `one`, and the levels of all of those."""
        lines = one.answers.lines
        rows, levels = np.empty(len(answers), np.int64), np.empty(len(lines.sites))
        correspond(self._game, answers, lines, self._move, one.aim, self.strict, rows, levels)
        return rows, levels

    def _linearise(self) -> Model:
        top, probe = self.top, min(max(self.radius / 5, self._least_probe), 0.02)
        answers = top.answers.lines.sites
        _, levels = self._matched(answers, top)
        slope, normals = 0j, np.zeros(len(levels), complex)
        for axis in self._axes:
            for way in (probe, -probe):  # The first way may go over a cliff.
                other = self._look(way * axis)
                rows, there = self._matched(answers, other)
                rise = (other.share - top.share) / way
                if rows[top.aim] == other.aim and abs(rise) < _STEEPEST:
                    rates = (there[rows] - levels) / way
                    normals += axis * np.where((rows >= 0) & (np.abs(rates) < _STEEPEST), rates, 0)
                    slope += axis * rise
                    break
        return Model(slope, answers, levels, normals, probe)

    def _moved(self, model: Model, trial: Move, step: complex) -> tuple[Model, bool]:
        """The `model` about a `trial`, and whether it foresaw all that holds the trial back."""
        rows, found = self._matched(model.answers, trial)
        there = rows >= 0
        expected = np.minimum(model.levels + model.rises(step), 0) - _MARGIN
        levels = np.where(there & (found[rows] > -1), found[rows], expected)
        answers = np.where(there[:, None], trial.answers.lines.sites[rows], model.answers)
        found[rows[there & (model.normals != 0)]] = 0
        foreseen = bool(found.max() <= 0) and trial.aim in rows
        return model._replace(answers=answers, levels=levels), foreseen
