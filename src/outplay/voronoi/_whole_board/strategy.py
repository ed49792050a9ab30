"""How the game is played from any position, with as much foresight as time allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from outplay.core.search import Deadline, Search
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex, as_rows
from outplay.voronoi._whole_board.arena import Arena, arena_of
from outplay.voronoi._whole_board.deepening import Deepening
from outplay.voronoi._whole_board.nested import Nested
from outplay.voronoi._whole_board.options import EFFORTS, Options
from outplay.voronoi._whole_board.pieces import spread
from outplay.voronoi._whole_board.rollouts import Rollouts

_EFFORTS = {2: 6, 3: 5, 4: 4, 5: 3}  # By the moves left. More moves than these are not searched.
_LEAST_REPLIES = {2: 400, 3: 4_000, 4: 80_000, 5: 3_000_000}  # Last moves that a search needs.
_CORNERS, _ROUGH_CORNERS = 1500, 64
_BATCH = {1: 200, 2: 8}


@dataclass
class Strategy:
    """A game in progress. `sites` are the moves so far, in the arena's coordinates.

    From move `searched` on they come from a nested search, which left each mover's `options`.
    """

    arena: Arena
    rough: Arena
    sites: Points
    searched: int
    effort: int = 0
    options: dict[int, Options] = field(default_factory=dict)
    _saved: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, board: Board, players: int, moves: int, placed: Points, seed: int) -> "Strategy":
        arena = rough = arena_of(board, players, moves, _CORNERS, seed)
        if moves - len(placed) > 3 and len(board.path) > _ROUGH_CORNERS:
            rough = arena_of(board, players, moves, _ROUGH_CORNERS, seed)
        return cls(arena, rough, arena.inward(placed), moves)

    @property
    def left(self) -> int:
        return len(self.arena.game.owners) - len(self.sites)

    def resume(self, state: dict[str, Any] | None) -> None:
        if state is not None:
            self.sites, self._saved = as_complex(state["sites"]), state["pieces"]

    def play_out(self, search: Search, phase: Deadline) -> None:
        """Make all the moves that are left."""
        while self.left:
            part = 0.9 if self.left in _EFFORTS else 0.6 / self.left
            self.advance(search, phase.within(phase.remaining * (part if self.left > 2 else 1)))

    def advance(self, search: Search, phase: Deadline) -> None:
        """Make the next move; or, if the game can be searched to its end, all of them."""
        rollouts = Rollouts(self.rough.game)
        if self.rough.reply_seconds * self.left > 4 * phase.remaining:
            phase = phase.within(0)  # Not even one rollout would end in time.
        if self.left == 1:
            site = Rollouts(self.arena.game).peaks(self.sites, 32)[0][0]
        elif self._affordable(search, phase):
            site = rollouts.choose(self.sites, phase.within(min(phase.remaining / 8, 0.2)))
            if self._search(search, phase):
                return
        else:
            site = rollouts.choose(self.sites, phase)
        self.sites, self._saved = np.append(self.sites, site), {}

    def _affordable(self, search: Search, phase: Deadline) -> bool:
        """Whether the least nested search might end in time, by the cost of one last move."""
        if self.left not in _EFFORTS or self._saved:
            return bool(self._saved)
        seconds = self.arena.reply_seconds * _LEAST_REPLIES[self.left]
        return seconds < phase.remaining * math.sqrt(search.workers)

    def _search(self, search: Search, phase: Deadline) -> bool:
        move, options = len(self.sites), None
        if self.left == 2:
            for effort in range(_EFFORTS[2]):
                work = partial(_solve, self.arena, self.sites, effort, options)
                for self.effort, found in spread(search, phase, [(effort, work)]):
                    options = found
        else:
            deepening = Deepening(self.arena, self.sites)
            deepening.restore(self._saved)

            def state() -> dict[str, Any]:
                return {"sites": as_rows(self.sites), "pieces": deepening.state()}

            deepening.run(search, phase, _EFFORTS[self.left], partial(search.save, state))
            if deepening.finished:
                search.save(state, final=True)
            if deepening.pool:
                self.effort, options = deepening.best()
        if options is None:
            return False
        self.searched, row = move, int(options.lines.shortfall.argmin())
        self.sites, self.options[move] = options.lines.sites[row], options
        while options.answers:
            options, move = options.answers[row], move + 1
            row = int(np.abs(options.lines.sites - self.sites).sum(axis=1).argmin())
            self.options[move] = options
        return True

    def alternatives(self, move: int) -> list[Points]:
        """The lines that the player of `move` weighed, in the board's plane."""
        if move == len(self.sites) - 1:
            peaks, _ = Rollouts(self.arena.game).peaks(self.sites[:move], 32)
            return [self.arena.outward(np.append(self.sites[:move], peak)) for peak in peaks]
        if move not in self.options:
            return []
        sites, _, shortfall = self.options[move].lines
        return list(self.arena.outward(sites[shortfall == 0]))

    def continued(
        self, search: Search, positions: Sequence[Points], care: int, phase: Deadline
    ) -> dict[int, Points]:
        """By its number, the whole game after each position that there is time for.

        `care` is 0 for a quick look, up to 2 for as much as the line itself was given.
        """
        made = len(positions[0])
        after, effort = len(self.sites) - made, None
        if after > 1 and made in self.options:
            least = 1 if after == 2 else self.effort - 1 + (made - 1 - self.searched)
            effort = min(least + care * (2 if after == 2 else 1), len(EFFORTS) - 1)
        arena = self.rough if after > 1 and effort is None else self.arena
        work = partial(_continued, arena, effort, self.options.get(made))
        size = 4 if effort is None and after > 1 else _BATCH.get(after, 1)
        starts = range(0, len(positions), size)
        pieces = ((start, partial(work, positions[start : start + size])) for start in starts)
        found = spread(search, phase, pieces)
        return {start + at: line for start, lines in found for at, line in enumerate(lines)}


def _solve(
    arena: Arena, earlier: Points, effort: int, hints: Options | None, deadline: Deadline
) -> Options:
    return Nested(arena, deadline, effort).solve(earlier, effort, hints)


def _continued(
    arena: Arena,
    effort: int | None,
    hints: Options | None,
    positions: Sequence[Points],
    deadline: Deadline,
) -> list[Points]:
    """The games after `positions`: searched with this `effort`, or else played greedily."""
    rollouts, nested, lines = Rollouts(arena.game), Nested(arena, deadline), []
    for position in map(arena.inward, positions):
        after = len(arena.game.owners) - len(position)
        if deadline.remaining <= arena.reply_seconds * after / 4:
            break
        if effort is not None:
            answers = nested.solve(position, effort, hints).lines
            line = answers.sites[answers.shortfall.argmin()]
        elif len(position) == len(arena.game.owners) - 1:
            line = np.append(position, rollouts.peaks(position, 16)[0][0])
        else:
            line = rollouts.line(position)
        lines.append(arena.outward(line))
    return lines
