"""A mover's best places when more than one move follows: a search around the next mover's search.

Sample sites are answered roughly. From the best, a simplex climbs while the known answers are
followed from site to site. The summit is then answered again, afresh and harder, and if that finds
an answer that suits the next player better, the climb goes on with it. Without that safeguard the
search would settle on the inner searches' mistakes.
"""

import math
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from outplay.core.search import Deadline, UnfinishedError
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.last_move import WINDOW, separation
from outplay.voronoi._whole_board.last_two import SCAN_PENALTY, best_lines, empty_starts
from outplay.voronoi._whole_board.lines import (
    HOLDS,
    Lines,
    aim_at,
    carry,
    drift,
    empty_lines,
    is_outclassed,
    pursue,
    real_answer,
    stepped,
)
from outplay.voronoi._whole_board.options import EFFORTS, PENALTY, Move, Options, best_options, held
from outplay.voronoi._whole_board.simplex import climb_line, climb_plane
from outplay.voronoi._whole_board.trust_region import workspace

_STRICT_PENALTY = 100.0
_WITHIN_REACH = 3e-3
_DIRECTIONS = (8, 10, 12, 14, 20, 28)
_REPLIES_PER_CLIMB = 20
_FOLLOWED = 5
_RETRIES = 3


class Nested:
    """The search, for one thread. Its methods raise `UnfinishedError` at the `deadline`."""

    def __init__(self, arena: Arena, deadline: Deadline, shift: int = 0) -> None:
        self.arena, self.game, self.deadline, self.shift = arena, arena.game, deadline, shift
        self._space, self._out = workspace(self.game), empty_lines(self.game, 160)
        self._reply_seconds = arena.reply_seconds
        self._starts = empty_starts(6000)
        self._no_lines = empty_lines(self.game, 0)

    def trials(self, earlier: Points, effort: int, factor: int = 1) -> Points:
        self.shift += 1
        samples, around, _, _ = EFFORTS[effort]
        return self.arena.trials(earlier, factor * samples, around, self.shift)

    def solve(self, earlier: Points, effort: int, hints: Options | None = None) -> Options:
        """The options after the `earlier` sites. `hints` are those of a nearby position."""
        effort = min(max(effort, 0), len(EFFORTS) - 1)
        _, _, starts, tolerance = EFFORTS[effort]
        if len(earlier) == len(self.game.owners) - 2:
            points, directions = self.trials(earlier, effort, 2), _DIRECTIONS[effort]
            return self._last_two(earlier, hints, -1, points, starts, tolerance / 3, directions)
        moves: list[Move] = []
        for start in self.resumed(earlier, hints, tolerance):
            moves += self.refine(earlier, start, 20 * tolerance, effort, held(moves))
        scanned: list[Move] = []
        for site in self.trials(earlier, effort):
            scanned += self.scan(earlier, site, effort)
        spacing = self.spacing(earlier, effort)
        for start in self.promising(earlier, scanned, effort, spacing, held(moves)):
            moves += self.refine(earlier, start, spacing / 2, effort, held(moves))
        return best_options(self.game, len(earlier), moves, starts + 1)

    def spacing(self, earlier: Points, effort: int) -> float:
        spacing = math.sqrt(self.game.area / EFFORTS[effort].samples)
        return spacing / 3 if self.arena.on_axis(earlier) or not len(earlier) else spacing

    def scan(self, earlier: Points, site: complex, effort: int) -> list[Move]:
        """A rough first look at one site, with each answer that its player might aim for."""
        move = len(earlier)
        sites = np.append(earlier, stepped(self.game, earlier, move, site, 0j))
        answers = self.solve(sites, effort - 1)
        rows = range(len(answers.lines.sites))
        aims = dict(aim_at(self.game, answers.lines, len(rows), move, row) for row in rows)
        return [self._move(move, answers, *aim) for aim in aims.items()]

    def promising(
        self, earlier: Points, scanned: Sequence[Move], effort: int, spacing: float, share: float
    ) -> list[Move]:
        """The best few `scanned` that no like neighbour beats: some that hold, some not yet."""
        move = len(earlier)
        floor, chosen = max(held(scanned), share) - WINDOW / 2 - spacing / 5, list[Move]()
        ranked = [one for one in scanned if one.merit(SCAN_PENALTY) > floor]
        ranked.sort(key=lambda one: -one.merit(SCAN_PENALTY))
        for place, one in enumerate(ranked):
            kin = sum(bool(each.shortfall) == bool(one.shortfall) for each in chosen)
            alike = (each for each in ranked[:place] if abs(each.share - one.share) < WINDOW)
            alike = (each for each in alike if one.shortfall or not each.shortfall)
            gaps = (separation(earlier, move, one.sites[move], each.sites[move]) for each in alike)
            most = EFFORTS[effort].starts // (2 if one.shortfall else 1)
            if kin < most and all(gap > 1.3 * spacing for gap in gaps):
                chosen.append(one)
        return chosen

    def resumed(self, earlier: Points, hints: Options | None, tolerance: float) -> list[Move]:
        """The moves of `hints`, carried over to this position."""
        move, moves = len(earlier), []
        for line, answers in zip(hints.lines.sites, hints.answers, strict=True) if hints else ():
            sites = np.append(earlier, carry(self.game, line, earlier, move))
            moves.append(self.aimed(move, self.follow(sites, answers, tolerance), line))
        return moves

    def refine(
        self, earlier: Points, start: Move, radius: float, effort: int, share: float
    ) -> list[Move]:
        """Climb from `start`. A summit that comes near the `share` held is answered again."""
        move, tolerance = len(earlier), EFFORTS[effort].tolerance
        origin, threats, checked = start, None, list[Move]()
        for _ in range(2 if start.shortfall else _RETRIES):
            tops = self._climb(earlier, start, threats, radius, tolerance)
            top, hopes = tops[-1], tops[:-1]
            if top.share < share - WINDOW / 2 and (not checked or origin.share < share):
                return [*hopes, max(checked, key=Move.merit, default=top)]
            answers = self.solve(top.sites[: move + 1], effort + 1, top.answers)
            real, start = self.settled(move, answers), self.aimed(move, answers, top.sites)
            checked.append(real)
            if real.share > top.share - tolerance / 4 - 5e-5:
                break
            threat = answers.row(real.aim)
            threats = threat if threats is None else threats.joined(threat)
            radius = min(max(20 * start.shortfall, 5 * tolerance), 0.1)
            known = origin.answers.joined(threats)
            back = self.follow(origin.sites[: move + 1], known, tolerance)
            if (again := self.aimed(move, back, origin.sites)).merit() > start.merit():
                start, radius = again, max(abs(again.sites[move] - top.sites[move]) / 2, radius)
        else:
            if not origin.shortfall and held(checked) < origin.share:
                answers = self.solve(origin.sites[: move + 1], effort + 1, back)
                checked.append(self.settled(move, answers))
        return [*hopes, max(checked, key=Move.merit)]

    def follow(self, earlier: Points, known: Options, tolerance: float, aim: int = -1) -> Options:
        """The `known` options of a nearby position, each climbed to its summit in this one.

        If the row of one is given as the `aim`, others that cannot matter are left as they are.
        """
        move, moves, left = len(earlier), list[Move](), []
        if move == len(self.game.owners) - 2:
            return self._last_two(earlier, known, aim, earlier[:0], 0, tolerance / 2, 8)
        for row, line in enumerate(known.lines.sites):
            if 0 <= aim != row and is_outclassed(self.game, known.lines, row, earlier, held(moves)):
                left.append(known.row(row))
                continue
            [start] = self.resumed(earlier, known.row(row), tolerance)
            radius = min(max(drift(line, earlier), 1.5 * tolerance), 0.1)
            moves += self._climb(earlier, start, None, radius, max(tolerance / 2, radius / 25))
        options = best_options(self.game, move, moves, min(len(known.answers), _FOLLOWED))
        return reduce(Options.joined, left[:_FOLLOWED], options)

    def aimed(self, move: int, answers: Options, guide: Points) -> Move:
        """The move that aims for the one of its `answers` that is most like the line `guide`."""
        count = len(answers.lines.sites)
        return self._move(move, answers, *pursue(self.game, answers.lines, count, move, guide))

    def settled(self, move: int, answers: Options) -> Move:
        """The move with the answer that the next player really makes."""
        aim = real_answer(self.game, answers.lines, len(answers.lines.sites), move)
        return self._move(move, answers, aim, 0.0)

    def _move(self, move: int, answers: Options, aim: int, shortfall: float) -> Move:
        share = answers.lines.totals.item(aim, move % self.game.players)
        return Move(share, shortfall if shortfall > HOLDS else 0.0, aim, answers)

    def _climb(
        self, earlier: Points, start: Move, threats: Options | None, radius: float, tolerance: float
    ) -> list[Move]:
        """The best move that holds near `start`, after any better one that does not.

        The `threats` are answers to be tried at every site, even where they have just failed.
        """
        move, sites = len(earlier), start.sites[: len(earlier) + 1].copy()
        top, safe = start, self.settled(move, start.answers)
        climb = climb_line if self.arena.on_axis(earlier) else climb_plane

        def merit_at(origin: complex, penalty: float, step: complex) -> float:
            nonlocal top, safe
            sites[move] = stepped(self.game, earlier, move, origin, step)
            known = top.answers if threats is None else top.answers.joined(threats)
            one = self.aimed(move, self.follow(sites, known, tolerance, top.aim), top.sites)
            moved = separation(earlier, move, sites[move], top.sites[move])
            jumped = one.share > top.share + 0.7 * moved + 2e-3
            if jumped and one.merit(penalty) > top.merit(penalty):  # Most often an answer was lost.
                one = self.aimed(move, self.solve(sites, 1, one.answers.joined(known)), top.sites)
            top = one if one.merit(penalty) > top.merit(penalty) else top
            safe = one if not one.shortfall and one.share > safe.share else safe
            return one.merit(penalty)

        climb(partial(merit_at, top.sites[move], PENALTY), top.merit(), radius, tolerance)
        if safe.share > top.share - tolerance / 2:
            return [safe]
        hope = top
        if top.shortfall < _WITHIN_REACH:
            radius = min(max(20 * top.shortfall, 3 * tolerance), 0.1)
        elif start.shortfall < _WITHIN_REACH:  # The penalty was too light to keep it in bounds.
            top = max(start, safe, key=lambda one: one.merit(_STRICT_PENALTY))
        else:
            return [top, safe]
        height = partial(merit_at, top.sites[move], _STRICT_PENALTY)
        climb(height, top.merit(_STRICT_PENALTY), radius, tolerance)
        hope = top if top.shortfall else hope
        return [hope, safe] if hope.share > safe.share + WINDOW / 2 else [safe]

    def _last_two(
        self,
        earlier: Points,
        hints: Options | None,
        aim: int,
        points: Points,
        starts: int,
        tolerance: float,
        directions: int,
    ) -> Options:
        replies = len(points) + _REPLIES_PER_CLIMB * (starts + 1)
        if self.deadline.remaining <= 2 * replies * self._reply_seconds:
            raise UnfinishedError
        known, out = hints.lines if hints else self._no_lines, self._out
        count = best_lines(
            self.game, self._space, earlier, known, aim, points, self._starts,
            starts, min(tolerance, 1e-3), directions, out,
        )  # fmt: skip
        if not count:
            raise UnfinishedError
        return Options(Lines._make([part[:count].copy() for part in out]))
