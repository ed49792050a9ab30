"""Players who move in turn, each for its own share: on given candidates or on finer lattices."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, LimitError
from outplay.core.result import Record
from outplay.core.search import Search, UnfinishedError
from outplay.voronoi._geometry.shares import newcomer_shares, shares_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import CANDIDATES, POSITIONS
from outplay.voronoi._model.points import Points, Site, as_pairs
from outplay.voronoi._sequential.candidates import lattice
from outplay.voronoi._sequential.subgame_perfect import (
    TIE_RULES,
    equilibria,
    game_of,
    largest_layer,
)

_RESOLUTIONS = (2, 3, 4, 5, 7, 9, 11, 15, 21, 29, 41, 57, 81, 115)


@dataclass(frozen=True, kw_only=True)
class Refinement(Record):
    """The play on one lattice of candidates, and how far any share `moved` from the last."""

    resolution: int
    candidates: int
    sites: tuple[Site, ...]
    shares: tuple[float, ...]
    moved: float | None


class Stage(NamedTuple):
    """The candidates played on one set of them, by tie rule."""

    resolution: int | None
    rows: Floats
    lines: dict[str, list[int]]


@dataclass(frozen=True)
class Turns:
    """The game apart from its candidates. The `placed` rows are its first moves."""

    board: Board
    players: int
    rounds: int
    placed: Floats
    ties: str

    @property
    def moves(self) -> int:
        return self.players * self.rounds - len(self.placed)

    def free(self, rows: Floats) -> Floats:
        """The candidates at `rows`, once each and without those on which a site is placed."""
        points = self.board.to_plane(np.concatenate([self.placed, rows]))
        marks = np.round((points - self.board.path[0]) / self.board.size, 14)
        first = np.sort(np.unique(marks, return_index=True)[1]) - len(self.placed)
        return rows[first[first >= 0]]

    def on_lattice(self, resolution: int) -> Floats:
        return self.free(self.board.from_plane(lattice(self.board, resolution)))

    def positions(self, candidates: int) -> int:
        return largest_layer(candidates, self.moves, self.rounds == 1)

    def sites(self, solved: Stage, rule: str) -> Floats:
        return np.concatenate([self.placed, solved.rows[solved.lines[rule]]])

    def shares(self, solved: Stage, rule: str) -> Floats:
        return shares_of(self.board, self.board.to_plane(self.sites(solved, rule)))

    def totals(self, solved: Stage, rule: str) -> Floats:
        return np.asarray(self.shares(solved, rule).reshape(self.rounds, -1).sum(axis=0))


class Outcome(NamedTuple):
    """The `final` stage, whether it is `exact` for the game asked, and in words its `scope`."""

    final: Stage
    exact: bool
    scope: str
    refinements: tuple[Refinement, ...]


def play_selfishly(
    turns: Turns, candidates: Floats | None, resolution: int | None, search: Search
) -> Outcome:
    """Solve the game on `candidates`, or on ever finer lattices up to `resolution`."""
    stages: list[tuple[int | None, Floats]] = []
    if candidates is not None:
        stages.append((None, turns.free(candidates)))
    if resolution is not None:
        stages += _lattices(turns, resolution)
    _check_size(turns, *stages[-1])
    solved: list[Stage] = []
    with suppress(UnfinishedError):
        for stage in stages:
            _solve(turns, Stage(*stage, {}), stage is stages[-1], solved, search)
    exact = len(solved) == len(stages) or (bool(solved) and resolution is None)
    final = solved[-1] if solved else _greedy(turns, *stages[0])
    scope = _scope(len(final.rows), len(stages[-1][1]), exact, bool(solved), search)
    return Outcome(final, exact, scope, _refinements(turns, solved))


def _lattices(turns: Turns, resolution: int) -> list[tuple[int, Floats]]:
    """The lattices to solve in turn."""
    CANDIDATES.enforce(resolution**2 // 50, "resolution")
    coarser = ((size, turns.on_lattice(size)) for size in _RESOLUTIONS if size <= 0.8 * resolution)
    stages = [(size, rows) for size, rows in coarser if len(rows) >= turns.moves]
    return [*stages, (resolution, turns.on_lattice(resolution))]


def _check_size(turns: Turns, resolution: int | None, rows: Floats) -> None:
    field = "candidates" if resolution is None else "resolution"
    source = "there are" if resolution is None else f"a resolution of {resolution} gives"
    if len(rows) < turns.moves:
        raise InputError(f"{source} {len(rows)} free candidates for {turns.moves} moves", field)
    CANDIDATES.enforce(len(rows), field)
    try:
        POSITIONS.enforce(turns.positions(len(rows)))
    except LimitError as error:
        sizes = range(turns.moves, len(rows))
        most = max(takewhile(lambda n: turns.positions(n) <= POSITIONS.most, sizes), default=0)
        advice = f"{turns.moves} moves allow {most:,}" if most else "no game that long fits"
        raise LimitError(
            f"{error}; {source} {len(rows):,} candidates, and {advice}", field
        ) from None


def _solve(turns: Turns, stage: Stage, finest: bool, solved: list[Stage], search: Search) -> None:
    """Add `stage` to `solved` once its own tie rule is done. The finest also gets the other."""
    candidates, placed = turns.board.to_plane(stage.rows), turns.board.to_plane(turns.placed)
    game = game_of(turns.board, candidates, placed, turns.players, turns.rounds)
    rules = [turns.ties, *(rule for rule in TIE_RULES if finest and rule != turns.ties)]
    try:
        for rule, line in equilibria(game, rules, finest, search):
            stage.lines[rule] = line
            if rule == turns.ties:
                solved.append(stage)
    except LimitError:
        if not stage.lines:
            raise


def _greedy(turns: Turns, resolution: int | None, rows: Floats) -> Stage:
    """Some play, for want of time: each takes what is best for the moment."""
    points: Points = turns.board.to_plane(rows)
    placed = turns.board.to_plane(turns.placed)
    line: list[int] = []
    for _ in range(turns.moves):
        shares = newcomer_shares(turns.board, np.append(placed, points[line]), points)
        shares[line] = -math.inf
        line.append(int(shares.round(10).argmax()))
    return Stage(resolution, rows, {turns.ties: line})


def _scope(candidates: int, asked: int, exact: bool, solved: bool, search: Search) -> str:
    if exact:
        return f"exact for the game on these {candidates:,} candidates, not for the whole board"
    reason = search.control.reason
    ended = f"the search stopped, since {reason}," if reason else "time ran out"
    if solved:
        return f"{ended} on {asked:,} candidates; this play is optimal on {candidates:,} only"
    return f"{ended} on {candidates:,} candidates; in this play nobody looks ahead"


def _refinements(turns: Turns, solved: list[Stage]) -> tuple[Refinement, ...]:
    steps, before = [], None
    for stage in solved:
        totals = turns.totals(stage, turns.ties)
        if stage.resolution is not None:
            step = Refinement(
                resolution=stage.resolution,
                candidates=len(stage.rows),
                sites=as_pairs(turns.sites(stage, turns.ties)),
                shares=tuple(turns.shares(stage, turns.ties).tolist()),
                moved=None if before is None else float(np.abs(totals - before).max()),
            )
            steps.append(step)
        before = totals
    return tuple(steps)
