"""How the game is played from any position, with as much foresight as time allows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from outplay.core.search import Deadline, Search
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex, as_rows
from outplay.voronoi._whole_board.alternation import alternate
from outplay.voronoi._whole_board.archive import HINTS, NEIGHBOURHOOD, as_saved, from_saved
from outplay.voronoi._whole_board.arena import Arena, arena_of
from outplay.voronoi._whole_board.deepening import Deepening
from outplay.voronoi._whole_board.nested import EFFORTS, Nested
from outplay.voronoi._whole_board.options import Options
from outplay.voronoi._whole_board.pieces import spread
from outplay.voronoi._whole_board.rollouts import Rollouts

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
    options: dict[int, Options] = field(default_factory=dict)
    _saved: dict[str, Any] = field(default_factory=dict)
    _deepenings: dict[int, Deepening] = field(default_factory=dict)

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
            part = 0.98 if self.left in _LEAST_REPLIES else 0.6 / self.left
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
            if self._search(search, phase, site):
                return
        else:
            site = rollouts.choose(self.sites, phase)
        self.sites, self._saved = np.append(self.sites, site), {}

    def _affordable(self, search: Search, phase: Deadline) -> bool:
        """Whether the least nested search might end in time, by the cost of one last move."""
        if self.left not in _LEAST_REPLIES or self._saved:
            return bool(self._saved)
        seconds = self.arena.reply_seconds * _LEAST_REPLIES[self.left]
        return seconds < phase.remaining * math.sqrt(search.workers)

    def _search(self, search: Search, phase: Deadline, guess: complex) -> bool:
        move, options = len(self.sites), None
        if self.left == 2:
            for effort in range(len(EFFORTS)):
                work = partial(_solve, self.arena, self.sites, effort, options)
                for _, better in spread(search, phase, [(effort, work)]):
                    options = better
            found = [] if options is None else [options]
        else:
            found = self._deepen(search, phase, [guess] if self.left > 3 else [])
        if not found:
            return False
        while found[-1].answers:
            found.append(found[-1].answers[_played(found[-1])])
        self.searched, self.options = move, dict(enumerate(found, move))
        self.sites = found[-1].lines.sites[_played(found[-1])]
        return True

    def _deepen(self, search: Search, phase: Deadline, guesses: list[complex]) -> list[Options]:
        """The mover's options, and the next mover's if they have had a search of their own."""
        finished = {key: from_saved(saved) for key, saved in self._saved.items()}

        def state() -> dict[str, Any]:
            pieces = {key: as_saved(found) for key, found in finished.items()}
            return {"sites": as_rows(self.sites), "pieces": pieces}

        deepening = Deepening(self.arena, self.sites, finished, guesses)
        if self.left == 5:
            found = alternate(deepening, search, phase, partial(search.save, state))
        else:
            deepening.run(search, phase, partial(search.save, state))
            found = [] if (options := deepening.best()) is None else [(deepening, options)]
        if finished:
            search.save(state, final=True)
        self._deepenings = {len(each.earlier): each for each, _ in found}
        return [options for _, options in found]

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
            deepening = self._deepenings.get(made - 1)
            least = 1 if deepening is None else deepening.effort
            effort = min(least + care * (2 if after == 2 else 1), len(EFFORTS) - 1)
        arena = self.rough if after > 1 and effort is None else self.arena
        turns = [self._turn(position) for position in positions]
        starts = [
            self.arena.inward(each) / turn for each, turn in zip(positions, turns, strict=True)
        ]
        size = 4 if effort is None and after > 1 else _BATCH.get(after, 1)
        most = HINTS if care or after > 2 else 2

        def piece(first: int) -> tuple[int, Callable[[Deadline], list[Points]]]:
            batch = [(start, self._hints(start, most)) for start in starts[first : first + size]]
            return first, partial(_continued, arena, effort, batch)

        return {
            at: np.append(positions[at], self.arena.outward(line[made:] * turns[at]))
            for first, lines in spread(search, phase, map(piece, range(0, len(starts), size)))
            for at, line in enumerate(lines, first)
        }

    def _turn(self, position: Points) -> complex:
        """The rotation that takes the search's own radius to a lone site on the disc."""
        site = complex(position[-1])
        return -site / abs(site) if site and self.arena.on_axis(position[:-1]) else 1

    def _hints(self, position: Points, most: int) -> Options | None:
        """The best answers that the search has seen to sites near the last of these."""
        move = len(position) - 1
        if move + 1 not in self.options:
            return None
        if move in self._deepenings:
            return self._deepenings[move].archive.hints(position[move], most)
        near = abs(position[move] - self.sites[move]) < NEIGHBOURHOOD
        return self.options[move + 1].rows(slice(most)) if near else None


def _played(options: Options) -> int:
    return int(options.lines.shortfall.argmin())


def _solve(
    arena: Arena, earlier: Points, effort: int, hints: Options | None, deadline: Deadline
) -> Options:
    return Nested(arena, deadline, effort).solve(earlier, effort, hints)


def _continued(
    arena: Arena,
    effort: int | None,
    positions: Sequence[tuple[Points, Options | None]],
    deadline: Deadline,
) -> list[Points]:
    """The games after `positions`, each with hints: searched with this `effort`, or else greedy."""
    rollouts, nested, lines = Rollouts(arena.game), Nested(arena, deadline), []
    for position, hints in positions:
        after = len(arena.game.owners) - len(position)
        if deadline.remaining <= arena.reply_seconds * after / 4:
            break
        if effort is not None:
            answers = nested.solve(position, effort, hints)
            lines.append(answers.lines.sites[_played(answers)])
        elif after == 1:
            lines.append(np.append(position, rollouts.peaks(position, 16)[0][0]))
        else:
            lines.append(rollouts.line(position))
    return lines
