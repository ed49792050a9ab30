"""Every move that the outermost search has answered, so that no answer is found twice or lost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from outplay.voronoi._model.points import Points, as_complex, as_rows
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.last_move import separation
from outplay.voronoi._whole_board.lines import Lines, has_hopped
from outplay.voronoi._whole_board.options import Move, Options
from outplay.voronoi._whole_board.summits import Summit

NEIGHBOURHOOD, HINTS = 0.25, 7
"""How far away an answer may have been found to be worth trying, and how many are tried."""

_NEIGHBOURS = 10
_ALIKE = 0.06


@dataclass
class Archive:
    """The latest `answers` to each site that was tried after the `earlier` ones."""

    arena: Arena
    earlier: Points
    answers: dict[complex, Options] = field(default_factory=dict)

    def add(self, moves: Iterable[Move]) -> None:
        for one in moves:
            for each in (one.mirrored(), one) if self.arena.has_diagonal(self.earlier) else (one,):
                self.answers[complex(each.sites[len(self.earlier)])] = each.answers

    def hints(self, site: complex, most: int = HINTS) -> Options | None:
        """The answers at the sites nearest to this one, least far behind the best there first."""
        move, sites = len(self.earlier), np.array(list(self.answers), complex)
        ranked: list[tuple[float, Options]] = []
        for near in sites[np.argsort(np.abs(sites - site), kind="stable")[:_NEIGHBOURS]]:
            if (apart := separation(self.earlier, move, site, near)) < NEIGHBOURHOOD:
                _, totals, shortfall = self.answers[near].lines
                worths = totals[:, (move + 1) % self.arena.game.players] - 3 * shortfall
                lags = np.maximum(worths[shortfall.argmin()] - worths, 0) + apart / 10
                ranked += [(lag, self.answers[near].row(row)) for row, lag in enumerate(lags)]
        kept: list[Options] = []
        for _, one in sorted(ranked, key=lambda pair: pair[0]):
            if len(kept) < most and not any(_alike(move + 1, one, each) for each in kept):
                kept.append(one)
        return reduce(Options.joined, kept) if kept else None


def _alike(move: int, one: Options, other: Options) -> bool:
    (sites, totals, _), (other_sites, other_totals, _) = one.lines, other.lines
    near = abs(sites[0, move] - other_sites[0, move]) < _ALIKE
    return bool(near and not has_hopped(totals[0], other_totals[0], move, _ALIKE))


def as_saved(summits: Sequence[Summit]) -> dict[str, Any]:
    """Plain data for a checkpoint, in which answers that moves share stand once."""
    trees = {id(move.answers): move.answers for one in summits for move in one[:2]}
    places = {key: place for place, key in enumerate(trees)}
    return {
        "trees": [_saved(tree) for tree in trees.values()],
        "summits": [
            [[[*move[:3], places[id(move.answers)]] for move in one[:2]], one.trust, one.retries]
            for one in summits
        ],
    }


def from_saved(saved: dict[str, Any]) -> list[Summit]:
    trees = [_loaded(tree) for tree in saved["trees"]]
    summits = []
    for moves, trust, retries in saved["summits"]:
        top, origin = (Move(share, short, aim, trees[at]) for share, short, aim, at in moves)
        summits.append(Summit(top, origin, trust, retries))
    return summits


def _saved(options: Options) -> list[Any]:
    sites, totals, shortfall = options.lines
    return [as_rows(sites), totals, shortfall, [_saved(each) for each in options.answers]]


def _loaded(saved: list[Any]) -> Options:
    sites, totals, shortfall, answers = saved
    rows = as_complex(sites).reshape(len(totals), -1)
    lines = Lines(rows, np.array(totals, float), np.array(shortfall, float))
    return Options(lines, [_loaded(each) for each in answers])
