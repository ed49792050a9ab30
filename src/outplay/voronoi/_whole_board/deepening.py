"""The outermost mover's search, repeated with ever more effort, in pieces that can be saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from outplay.core.search import Deadline, Search
from outplay.voronoi._model.points import Points, as_complex, as_rows
from outplay.voronoi._whole_board.arena import GOLDEN_ANGLE, Arena
from outplay.voronoi._whole_board.last_move import separation
from outplay.voronoi._whole_board.lines import Lines
from outplay.voronoi._whole_board.nested import Nested
from outplay.voronoi._whole_board.options import EFFORTS, Move, Options, best_options, held
from outplay.voronoi._whole_board.pieces import spread

_RIVAL = 0.012  # A move that is this near the best in share is taken to the next effort.


@dataclass
class Deepening:
    """The search after the `earlier` sites. `pool` has the best moves, each with its effort.

    `finished` holds every piece's outcome, from which a checkpoint replays the search.
    """

    arena: Arena
    earlier: Points
    finished: dict[str, list[Move]] = field(default_factory=dict)
    pool: list[tuple[int, Move]] = field(default_factory=list)

    def best(self) -> tuple[int, Options]:
        """The mover's options, and the effort behind the best. Less effort earns less trust."""
        effort, best = max(self.pool, key=lambda one: one[1].share - EFFORTS[one[0]].tolerance / 2)
        others = [one for _, one in self.pool if one.share < best.share and one is not best]
        return effort, best_options(self.arena.game, len(self.earlier), [best, *others], 8)

    def run(self, search: Search, phase: Deadline, efforts: int, save: Callable[[], None]) -> None:
        planner, move = Nested(self.arena, phase), len(self.earlier)

        def outcomes(kind: str, works: Sequence[Any]) -> Iterator[tuple[int, list[Move]]]:
            keys = {f"{kind} {index}": index for index in range(len(works))}
            yield from ((keys[key], self.finished[key]) for key in keys if key in self.finished)
            left = [(key, works[index]) for key, index in keys.items() if key not in self.finished]
            for key, moves in spread(search, phase, left):
                if not phase.over:
                    self.finished[key] = moves
                    save()
                yield keys[key], moves
                search.report(note=f"{kind}; move {move + 1} gets {self._held():.2%}")

        def absorb(effort: int, moves: list[Move]) -> None:
            self.pool += [(effort, one) for one in moves if not one.shortfall]

        for effort in range(efforts):
            refine = partial(_refine, self.arena, self.earlier, effort)
            rivals = self._rivals(EFFORTS[effort].starts - 1)
            radius = 2 * EFFORTS[max(effort - 1, 0)].tolerance
            self.pool = rivals.copy()
            works = [partial(refine, one, radius, self._held()) for _, one in rivals]
            for index, moves in outcomes(f"effort {effort}, known move", works):
                self.pool = [one for one in self.pool if one is not rivals[index]]
                absorb(effort, moves)
            spacing = planner.spacing(self.earlier, effort)
            close = self._round_the_best(EFFORTS[effort].samples // 2, 1.8 * spacing)
            sites = np.append(close, planner.trials(self.earlier, effort))
            works = [partial(_scan, self.arena, self.earlier, effort, site) for site in sites]
            scanned = [
                one
                for _, moves in sorted(outcomes(f"effort {effort}, site", works))
                for one in moves
            ]
            spacing *= 0.6 if len(close) else 1
            starts = [
                one
                for one in planner.promising(self.earlier, scanned, effort, spacing, self._held())
                if not self._known(one, spacing)
            ]
            works = [partial(refine, one, spacing / 2, self._held()) for one in starts]
            for _, moves in sorted(outcomes(f"effort {effort}, climb", works)):
                absorb(effort, moves)
            if not self.pool:
                absorb(0, scanned)
            if phase.over:
                return

    def _held(self) -> float:
        return held([one for _, one in self.pool])

    def _round_the_best(self, count: int, radius: float) -> Points:
        """Sites near the best so far, where summits crowd more closely than other samples do."""
        if not self.pool or self.arena.on_axis(self.earlier):
            return self.earlier[:0]
        best = max((one for _, one in self.pool), key=Move.merit).sites[len(self.earlier)]
        steps = np.arange(1, count + 1)
        return np.asarray(
            best + radius * np.sqrt(steps / count) * np.exp(1j * GOLDEN_ANGLE * steps)
        )

    def _apart(self, one: Move, other: Move) -> float:
        move = len(self.earlier)
        return separation(self.earlier, move, one.sites[move], other.sites[move])

    def _known(self, start: Move, spacing: float) -> bool:
        """Whether a climb from `start` would most likely end at a move of the pool."""
        near = (one for _, one in self.pool if self._apart(one, start) < spacing / 2)
        return any(start.merit() <= one.share < start.share + spacing / 4 for one in near)

    def _rivals(self, most: int) -> list[tuple[int, Move]]:
        kept: list[tuple[int, Move]] = []
        for effort, one in sorted(self.pool, key=lambda one: -one[1].share):
            close = one.share > self._held() - _RIVAL / (effort + 1) - EFFORTS[effort].tolerance
            if close and all(self._apart(one, other) > 0.03 for _, other in kept):
                kept.append((effort, one))
        return kept[:most]

    def state(self) -> dict[str, Any]:
        return {
            key: [[*one[:3], _saved(one.answers)] for one in moves]
            for key, moves in self.finished.items()
        }

    def restore(self, state: dict[str, Any]) -> None:
        for key, moves in state.items():
            self.finished[key] = [Move(a, b, aim, _loaded(tree)) for a, b, aim, tree in moves]


def _scan(
    arena: Arena, earlier: Points, effort: int, site: complex, deadline: Deadline
) -> list[Move]:
    return Nested(arena, deadline, _shift(site)).scan(earlier, site, effort)


def _refine(
    arena: Arena,
    earlier: Points,
    effort: int,
    start: Move,
    radius: float,
    share: float,
    deadline: Deadline,
) -> list[Move]:
    nested = Nested(arena, deadline, _shift(start.sites[len(earlier)]))
    return nested.refine(earlier, start, radius, effort, share)


def _shift(site: complex) -> int:
    """A number for a piece, so that pieces sample different sites."""
    return int(abs(site) * 1e6) % 1000


def _saved(options: Options) -> list[Any]:
    sites, totals, shortfall = options.lines
    return [as_rows(sites), totals, shortfall, [_saved(each) for each in options.answers]]


def _loaded(saved: list[Any]) -> Options:
    sites, totals, shortfall, answers = saved
    rows = as_complex(sites).reshape(len(totals), -1)
    lines = Lines(rows, np.array(totals, float), np.array(shortfall, float))
    return Options(lines, [_loaded(each) for each in answers])
