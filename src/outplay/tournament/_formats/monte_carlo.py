"""Simulated tournaments, in pieces that can run anywhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.errors import InputError
from outplay.core.search import Deadline, Search
from outplay.tournament._formats.budgets import ADAPTIVE, ways_to_run
from outplay.tournament._formats.classics import Format, new_scoresheet, run_classic
from outplay.tournament._model.oracle import new_oracle
from outplay.tournament._model.rules import Model
from outplay.tournament._policy.pairing import new_pairer

HITS, GAMES_USED, MOST_GAMES, SHARED_HITS, TRIALS = range(5)
"""The columns of a tally. Shared hits are those that the first format also made."""

_SLICE_GAMES = 10_000
_PLANNING_GAMES = 200  # The policy's plan for the last games costs as much as so many others.
_PILOT_GAMES = 300_000
_FIRST_PILOT = 1 << 40  # Pilot trials are apart from those that are reported.
_GRACE_SECONDS = 0.5


@dataclass(frozen=True)
class Setting:
    """The players, the budget and the luck. Formats plan on `model`; `truth` decides games."""

    players: int
    games: int
    model: Model
    truth: Model
    seed: int

    @property
    def slice_games(self) -> int:
        """How many games of a long tournament the policy plays in about a tenth of a second."""
        crowd = self.players / 2000 if self.model.constant else (self.players / 200) ** 2
        return int(_SLICE_GAMES / (1 + crowd))

    @property
    def slice_trials(self) -> int:
        return max(self.slice_games // (self.games + self.players // 8 + 10), 1)

    @property
    def usual_trials(self) -> int:
        """As many as take the policy some ten to twenty seconds, or ten thousand."""
        trials = 200 * self.slice_games // max(self.games, 1)
        return min(max(round(trials, -2), 100), 10_000)


def outcomes_of(setting: Setting, format: Format | None, trials: range, deadline: Deadline) -> Ints:
    """A row for each trial finished in time: a hit, and the games used. None is the policy."""
    players, games = setting.players, setting.games
    oracle, outcomes = (
        new_oracle(setting.truth, players, setting.seed),
        np.zeros((len(trials), 2), np.int64),
    )
    done = 0
    if format is not None:
        sheet, batch = new_scoresheet(players, games), 500_000 // (games + players) + 1
        while done < len(trials) and not deadline.over:
            run_classic(oracle, sheet, format, trials[done], outcomes[done : done + batch])
            done += batch
        return outcomes[:done]
    pairer = new_pairer(setting.model, players, games)
    steps = max(setting.slice_games * games // (games + _PLANNING_GAMES), 1)
    while done < len(trials) and not deadline.over:
        done += pairer.run(oracle, trials[done], outcomes[done:], steps)
    return outcomes[:done]


def best_way(name: str, setting: Setting, deadline: Deadline) -> Format | None:
    """The variant of a format that does best in a pilot run. None is the policy."""
    if name == ADAPTIVE:
        return None
    ways = ways_to_run(name, setting.players, setting.games, setting.model)
    pilot = range(_FIRST_PILOT, _FIRST_PILOT + max(_PILOT_GAMES // max(setting.games, 40), 30))
    if len(ways) == 1:
        return ways[0]
    return max(ways, key=lambda way: outcomes_of(setting, way, pilot, deadline)[:, 0].sum())


def _tally(piece: tuple[Setting, list[Format | None], range], deadline: Deadline) -> Ints:
    """A row for each format, over the trials that the first one finished."""
    setting, formats, trials = piece
    leading = outcomes_of(setting, formats[0], trials, deadline)
    trials = trials[: len(leading)]
    rest = [outcomes_of(setting, format, trials, Deadline()) for format in formats[1:]]
    return np.array(
        [
            [hits.sum(), games.sum(), games.max(initial=0), hits @ leading[:, 0], len(trials)]
            for hits, games in (outcomes.T for outcomes in (leading, *rest))
        ]
    )


def simulate(
    setting: Setting, names: list[str], trials: int, search: Search, *, resumable: bool = False
) -> Ints:
    """Tally formats on the same trials: `trials` of them, or as many as there is time for."""
    formats = [best_way(name, setting, search) for name in names]
    size = setting.slice_trials * (4 if ADAPTIVE in names else 40)
    total, done = np.zeros((len(names), 5), np.int64), set[int]()
    problem = {
        "command": "tournament compare",
        "setting": setting,
        "names": names,
        "trials": trials,
    }
    resumable = resumable and not search.over  # A pilot that was cut short may choose otherwise.
    if resumable and (saved := search.resume(problem)):
        total, done = np.array(saved["tally"], np.int64), set(saved["done"])

    def pieces() -> Iterator[tuple[Setting, list[Format | None], range]]:
        for first in range(0, trials, size):
            if first not in done:
                yield setting, formats, range(first, min(first + size, trials))

    def state() -> dict[str, object]:
        return {"tally": total, "done": sorted(done)}

    partial = total[:0]
    for (_, _, span), tally in search.map(_tally, pieces()):
        if tally[0, TRIALS] < len(span):
            partial = tally
            continue
        most = np.maximum(total[:, MOST_GAMES], tally[:, MOST_GAMES])
        total = total + tally
        total[:, MOST_GAMES] = most
        done.add(span.start)
        search.report(done=total[0, TRIALS] / trials)
        if resumable:
            search.save(state)
    if resumable:
        search.save(state, final=True)
    if done:
        return total
    if len(partial) and partial[0, TRIALS]:
        return partial
    return _tally(
        (setting, formats, range(min(trials, setting.slice_trials))), Deadline(_GRACE_SECONDS)
    )


def success(row: Ints) -> tuple[float, float]:
    """The share of hits in a row of a tally, and its standard error."""
    if not row[TRIALS]:
        raise InputError("there was no time to simulate even one tournament", "time_limit")
    share = float(row[HITS] / row[TRIALS])
    return share, sqrt(share * (1 - share) / row[TRIALS])
