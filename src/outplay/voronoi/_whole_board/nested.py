"""A mover's best places when more than one move follows: a search around the next mover's search.

Sample sites are answered roughly. From the best, the mover climbs while the known answers are
followed from site to site. The highest summit is then answered again, afresh and harder. If that
finds an answer that suits the next player better, the climb goes on with it. Without that safeguard
the search would settle on the inner searches' mistakes.
"""

from functools import reduce
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from outplay.core.search import Deadline, UnfinishedError
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.climb import Climb
from outplay.voronoi._whole_board.last_move import WINDOW, separation
from outplay.voronoi._whole_board.last_two import best_lines, empty_starts, rows_needed
from outplay.voronoi._whole_board.lines import (
    Lines,
    carry,
    drift,
    empty_lines,
    has_hopped,
    is_outclassed,
    stepped,
)
from outplay.voronoi._whole_board.options import (
    WITHIN_REACH,
    Move,
    Options,
    aimed,
    best_options,
    every_aim,
    held,
    settled,
)
from outplay.voronoi._whole_board.summits import Summit, distinct, highest, promising
from outplay.voronoi._whole_board.trust_region import workspace


class Effort(NamedTuple):
    """Sample sites, sites around each rival, climbs, and the distance at which a climb ends.

    The last mover is tried in so many `directions` beside each rival.
    """

    samples: int
    around: int
    climbs: int
    tolerance: float
    directions: int


EFFORTS = (
    Effort(14, 0, 2, 6e-3, 8),
    Effort(28, 3, 3, 2e-3, 10),
    Effort(64, 4, 4, 1e-3, 12),
    Effort(150, 6, 6, 3e-4, 14),
    Effort(340, 10, 9, 1e-4, 20),
    Effort(500, 14, 14, 5e-5, 28),
)

RETRIES = 2
"""How often a summit that falls to a check is climbed again."""

_REPLIES_PER_CLIMB = 20
_FOLLOWED = 5
_ROUGH = 0.015  # The tolerance of a first climb.
_CONTENDS = 0.01  # A rough summit that is this near the best in share is climbed again.
_STRAYED = 0.1  # This far from the last search for answers, there may be new ones.


class Nested:
    """The search, for one thread. Its methods raise `UnfinishedError` at the `deadline`."""

    def __init__(self, arena: Arena, deadline: Deadline, shift: int = 0) -> None:
        self.arena, self.game, self.deadline, self.shift = arena, arena.game, deadline, shift
        self._space, self._starts = workspace(self.game), empty_starts(6000)
        self._strict = self._space._replace(strict=True)
        self._out = self._no_lines = empty_lines(self.game, 0)
        self._reply_seconds = arena.reply_seconds

    def solve(self, earlier: Points, effort: int, hints: Options | None = None) -> Options:
        """The options after the `earlier` sites. `hints` are those of a nearby position."""
        move, plan = len(earlier), EFFORTS[min(max(effort, 0), len(EFFORTS) - 1)]
        after, self.shift = len(self.game.owners) - 1 - move, self.shift + 1
        samples = plan.samples * (2 if after == 1 else 1)
        sites = self.arena.trials(earlier, samples, plan.around, self.shift)
        if after == 1:
            return self._last_two(
                earlier, hints, sites, plan._replace(tolerance=plan.tolerance / 3)
            )
        cheap, spacing = after == 2, self.arena.spacing(earlier, samples)
        climbs = plan.climbs * 5 // 2 if cheap else plan.climbs
        starts = self._resumed(earlier, hints, plan.tolerance)
        starts.sort(key=Move.merit, reverse=True)
        summits = [Summit(start, start) for start in starts]
        for start in starts if cheap else starts[:climbs]:
            summits += self.climbed(earlier, start, 0.03, plan.tolerance, highest(summits))
        scanned = [one for site in sites for one in self.scan(earlier, site, min(effort - 1, 1))]
        for start in promising(move, scanned, climbs, spacing, highest(summits)):
            summits += self.climbed(earlier, start, spacing / 2, plan.tolerance, highest(summits))
        summits += [Summit(one, one, 0, RETRIES) for one in scanned if not one.shortfall]
        moves = self._sifted(earlier, summits, effort + 1 + cheap, plan, cheap)
        return best_options(self.game, move, moves, plan.climbs + 3)

    def _sifted(
        self, earlier: Points, summits: list[Summit], effort: int, plan: Effort, cheap: bool
    ) -> list[Move]:
        """Check the highest summits until one stands, or three if that is `cheap`.

        Only the first few that fall are climbed again. A lower one that a higher repeats waits, in
        case the higher falls.
        """
        for checks in count():
            summits.sort(key=lambda one: -one.move.merit())
            patient = checks < (4 * plan.climbs + 2 if cheap else plan.climbs + 1)
            holding = (one for one in summits if not one.move.shortfall)
            leaders = islice(distinct(len(earlier), holding, 0.02), 3 if cheap and patient else 1)
            if (doubted := next((one for one in leaders if not one.trust), None)) is None:
                break
            summits = [one for one in summits if one is not doubted]
            doubted = doubted if patient else doubted._replace(retries=RETRIES)
            summits += self.checked(earlier, doubted, effort, plan.tolerance)
        return [one.move for one in summits]

    def scan(
        self, earlier: Points, site: complex, effort: int, hints: Options | None = None
    ) -> list[Move]:
        """A first look at one site, with each answer that its player might aim for."""
        sites = np.append(earlier, stepped(self.game, earlier, len(earlier), site, 0j))
        return every_aim(self.game, len(earlier), self.solve(sites, effort, hints))

    def climbed(
        self, earlier: Points, start: Move, radius: float, tolerance: float, share: float
    ) -> list[Summit]:
        """The summits above `start`: found roughly, and then finely if near the `share` held."""
        *hopes, top = self._climb(earlier, start, radius, max(tolerance, _ROUGH))
        if hopes and hopes[0].share > share and hopes[0].shortfall < WITHIN_REACH:
            *hopes, fine = self._climb(earlier, hopes[0], 0.02, tolerance)
            top = max(top, fine, key=Move.merit)
        elif top.share > share - _CONTENDS and tolerance < _ROUGH / 3:
            *more, top = self._climb(earlier, top, 0.02, tolerance)
            hopes += more
        return [Summit(one, start) for one in (*hopes, top)]

    def checked(
        self,
        earlier: Points,
        summit: Summit,
        effort: int,
        tolerance: float,
        hints: Options | None = None,
    ) -> list[Summit]:
        """A summit as a fresh search leaves it; and if that is lower, those of a new climb."""
        game, move, top, origin = self.game, len(earlier), summit.move, summit.origin
        answers = self.solve(top.sites[: move + 1], effort, top.answers.joined(hints))
        real = summit._replace(move=settled(game, move, answers), trust=summit.trust + 1)
        if real.move.share > top.share - tolerance / 4 - 5e-5 or summit.retries == RETRIES:
            return [real]
        start, threat = aimed(game, move, answers, top.sites), answers.row(real.move.aim)
        radius = min(max(20 * start.shortfall, 5 * tolerance), 0.1)
        if start.shortfall > WITHIN_REACH or start.share < top.share - WINDOW / 2:
            origin = self.warned(move, origin, threat, tolerance)
            if origin.merit() > start.merit():
                start, radius = origin, max(abs(origin.sites[move] - top.sites[move]) / 2, 0.01)
        tops = self._climb(earlier, start, radius, tolerance, threat)
        return [real, *(Summit(one, origin, 0, summit.retries + 1) for one in tops)]

    def warned(self, move: int, one: Move, threats: Options, tolerance: float) -> Move:
        """`one` again, with the `threats` of a nearby site among its answers."""
        answers = self._follow(one.sites[: move + 1], one.answers.joined(threats), tolerance)
        return aimed(self.game, move, answers, one.sites)

    def _resumed(self, earlier: Points, hints: Options | None, tolerance: float) -> list[Move]:
        """The moves of `hints`, carried over to this position."""
        move, moves = len(earlier), []
        for line, answers in zip(hints.lines.sites, hints.answers, strict=True) if hints else ():
            sites = np.append(earlier, carry(self.game, line, earlier, move))
            moves.append(aimed(self.game, move, self._follow(sites, answers, tolerance), line))
        return moves

    def _follow(
        self, earlier: Points, known: Options, tolerance: float, aim: int = -1, reach: float = 0.0
    ) -> Options:
        """The `known` options of a nearby position, each climbed to its summit in this one.

        If the row of one is given as the `aim`, those that cannot matter within `reach` are left as
        they are. One that turns into another line on the way is also kept as its old self.
        """
        game, move, moves, left = self.game, len(earlier), list[Move](), []
        if move == len(game.owners) - 2:
            plan = EFFORTS[0]._replace(climbs=0, tolerance=tolerance / 2)
            return self._last_two(earlier, known, earlier[:0], plan, aim, reach)
        for row, line in enumerate(known.lines.sites):
            if 0 <= aim != row and is_outclassed(
                game, known.lines, row, earlier, held(moves), reach
            ):
                left.append(known.row(row))
                continue
            [start], moved = self._resumed(earlier, known.row(row), tolerance), drift(line, earlier)
            radius = min(max(3 * moved, 0.015), 0.1)
            tops = self._climb(earlier, start, radius, tolerance / 4 if row == aim else tolerance)
            if has_hopped(known.lines.totals[row], tops[0].totals, move, moved):
                start = aimed(game, move, start.answers, line, strict=True)
                tops += self._climb(earlier, start, radius, tolerance, strict=True)
            moves += tops
        options = best_options(game, move, moves, min(len(known.answers) + 1, _FOLLOWED))
        return reduce(Options.joined, left[:_FOLLOWED], options)

    def _climb(
        self,
        earlier: Points,
        start: Move,
        radius: float,
        tolerance: float,
        threats: Options | None = None,
        strict: bool = False,
    ) -> list[Move]:
        """The best move that holds near `start`, after any better one that does not.

        The `threats` are answers to be tried at every site, even where they have just failed.
        """
        game, move = self.game, len(earlier)
        safe, searched = settled(game, move, start.answers), [start.sites[move]]
        cheap = len(game.owners) - move == 3

        def look(site: complex, near: Move, reach: float) -> Move:
            nonlocal safe
            sites, known = np.append(earlier, site), near.answers.joined(threats)
            answers = self._follow(sites, known, tolerance, near.aim, reach)
            one = aimed(game, move, answers, near.sites, strict)
            moved = separation(earlier, move, site, near.sites[move])
            jumped = one.share > near.share + 0.7 * moved + 2e-3  # Most often an answer was lost.
            strayed = cheap and min(abs(site - each) for each in searched) > _STRAYED
            if (jumped or strayed) and one.merit() > near.merit():
                searched.append(site)
                answers = self.solve(sites, 0, answers.joined(known if jumped else None))
                one = aimed(game, move, answers, near.sites, strict)
            safe = one if not one.shortfall and one.share > safe.share else safe
            return one

        top = Climb(self.arena, look, earlier, start, radius, tolerance, strict).run()
        return [top, safe] if top.shortfall and top.share > safe.share + tolerance else [safe]

    def _last_two(
        self,
        earlier: Points,
        hints: Options | None,
        sites: Points,
        plan: Effort,
        aim: int = -1,
        reach: float = 0.0,
    ) -> Options:
        replies = len(sites) + _REPLIES_PER_CLIMB * (plan.climbs + 1)
        if self.deadline.remaining <= 2 * replies * self._reply_seconds:
            raise UnfinishedError
        known = hints.lines if hints else self._no_lines
        if (rows := rows_needed(len(known.sites), plan.climbs)) > len(self._out.sites):
            self._out = empty_lines(self.game, rows)
        found = best_lines(
            self.game, self._space, self._strict, earlier, known, aim, reach, sites, self._starts,
            plan.climbs, min(plan.tolerance, 1e-3), plan.directions, self._out,
        )  # fmt: skip
        if not found:
            raise UnfinishedError
        return Options(Lines._make([part[:found].copy() for part in self._out]))
