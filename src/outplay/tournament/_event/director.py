"""Chooses an event's games and estimates its players, who are numbered here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.tournament._exact.solver import Solver, is_quick
from outplay.tournament._model.rules import Model, Pair, involved, renumbered
from outplay.tournament._model.tally import TIED, Played, Tally
from outplay.tournament._policy.active_sampling import ActiveSampler
from outplay.tournament._policy.chances import EXACT_PLAYERS, chances, contradiction, net_scores
from outplay.tournament._policy.pairing import Pairer, new_pairer
from outplay.tournament._strengths.hierarchy import CROWD, Prior
from outplay.tournament._strengths.posterior import Posterior


@dataclass(frozen=True)
class Settings:
    """`top` is None for the whole order. `fair` is false in an event of the first release, which
    names the favourite first and rests no pair."""

    model: Model
    games: int
    playing: list[bool]
    ratings: Floats | None
    top: int | None
    least: int
    seed: int
    fair: bool


class Director:
    """Is told the games one by one. After any other change, a new one is made."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._players = settings, len(settings.playing)
        # In a crowd, learning the spread would cost the constant model far more than its chances.
        fixed = (
            self._players > CROWD if settings.model.constant else settings.model.name != "learned"
        )
        self._prior = Prior(settings.ratings, fixed)
        self._sampler: ActiveSampler | None = None
        if settings.model.name == "learned" or settings.top != 1:
            self._sampler = ActiveSampler(self._prior, settings.playing, settings.top)
        self._pairer: Pairer | None = None
        self._absorbed = 0
        self._games: list[Played] = []
        self._tally = Tally(self._players)
        self._played = np.zeros(self._players, np.int64)
        self._firsts: Counter[int | Pair] = Counter()  # Less seconds; by player, and by pair.
        self._unordered: Counter[Pair] = Counter()
        self._draws: dict[
            Pair, tuple[int, int]
        ] = {}  # How many in a row, and the last one's number.
        self._posterior: Posterior | None = None
        self._chances: Floats | None = None

    def add(self, game: Played) -> None:
        winner, loser, drawn, first = game
        pair = min(winner, loser), max(winner, loser)
        self._games.append(game)
        self._tally.add(game)
        self._played[winner] += 1
        self._played[loser] += 1
        if first is None:
            self._unordered[pair] += 1
        else:
            self._count_first(first, winner + loser - first, 1)
        run = self._draws.pop(pair, (0, 0))[0]
        if drawn:
            self._draws[pair] = run + 1, len(self._games)
        self._posterior = self._chances = None

    @property
    def posterior(self) -> Posterior:
        """Of the strengths. The constant model has none, so it borrows the learned one's."""
        if self._posterior is None:
            tally, settings = self._tally, self._settings
            if settings.model.reversed:
                tally = Tally(self._players)
                for game in self._games:
                    tally.add(self._sensed(game))
            self._posterior = Posterior(tally, self._prior, settings.playing, settings.seed)
        return self._posterior

    @property
    def chances(self) -> Floats:
        """Of being the best."""
        if self._chances is None:
            constant = self._settings.model.constant
            self._chances = self._constant(False) if constant else self.posterior.among_best(1)
        return self._chances

    @property
    def chance(self) -> float:
        """That the answer which is sought is right."""
        top = self._settings.top
        return float(self.chances.max()) if top == 1 else self.posterior.right(top)

    def is_sure(self, confidence: float) -> bool:
        """Whether `chance` reaches it. A quick figure that is far short saves computing it."""
        settings, hopeful = self._settings, True
        if settings.model.constant and settings.top == 1:
            hopeful = (
                self._players <= EXACT_PLAYERS or self._constant(True).max() > confidence - 0.15
            )
        elif self._sampler is not None and confidence >= 0.8:
            hopeful = self._caught_up(self._sampler).rough_chance() > confidence**2
        return hopeful and self.chance >= confidence - 1e-12

    def contradiction(self) -> float | None:
        """How often the stronger seems to win, if that contradicts the constant model's p."""
        if not self._settings.model.constant:
            return None
        decided = len(self._games) - int(self._tally.counts[..., TIED].sum())
        return contradiction(self._tally.wins(), decided, self._players, self._settings.model)

    def owed(self, pending: Sequence[Pair] = ()) -> Ints:
        """The games that each player lacks of the least number."""
        owed = self._settings.least - self._played
        for pair in pending:
            owed[list(pair)] -= 1
        return np.asarray(np.maximum(owed, 0) * self._settings.playing)

    def choose(self, free: Ints, left: int, pending: Sequence[Pair]) -> Pair | None:
        """The next game, in its order; None if those who are owed what is left are all busy."""
        if not self._settings.least or not (owed := self.owed(pending)).any():
            return self._ordered(self._rested(free, left, pending), pending)
        waiting = owed * free
        first = int(waiting.argmax())
        second = int(np.sort(waiting)[-2])
        if not second and 2 * (left - 1) < owed.sum() - waiting.any() and owed.sum() > owed[first]:
            return None
        pair = self._rested(free * (waiting >= second), left, pending)
        if waiting[first] > second and first not in pair:
            pair = first, pair[0]
        return self._ordered(pair, pending)

    def _constant(self, rough: bool) -> Floats:
        settings = self._settings
        return chances(self._tally.wins(), settings.playing, settings.model, settings.seed, rough)

    def _rested(self, free: Ints, left: int, pending: Sequence[Pair]) -> Pair:
        """A pair that drew rests until all have played, and ever longer if it draws again."""
        pair = self._best(free, left, pending)
        if not self._settings.fair or not self._rest(pair):
            return pair
        tried, free = [pair], free.copy()
        while self._rest(pair) and free.sum() > 2:
            free[max(pair, key=self._played.__getitem__)] = 0
            tried.append(pair := self._best(free, left, pending))
        return min(tried, key=self._rest)

    def _rest(self, pair: Pair) -> int:
        run, last = self._draws.get((min(pair), max(pair)), (0, 0))
        untried = run > 0 and (self._played == 0)[self._settings.playing].any()
        return max((1 << run) // 2 - 1 + last - len(self._games), int(untried))

    def _best(self, free: Ints, left: int, pending: Sequence[Pair]) -> Pair:
        model, games = self._settings.model, self._settings.games
        if self._sampler is not None:
            return self._caught_up(self._sampler).choose(free, left, pending)
        idle = free.copy()
        idle[[player for pair in pending for player in pair]] = 0
        free = idle if idle.sum() > 1 else free
        if free.all() and is_quick(self._players, games, model):
            position = net_scores(self._tally.wins(), model)
            known = involved(position)
            order = known + [seat for seat in range(self._players) if seat not in known]
            solver = Solver(self._players, games, model.reliability)
            a, b = solver.best_game(renumbered(position, known), left)
            return order[a], order[b]
        self._pairer = self._pairer or new_pairer(model, self._players, games)
        for game in self._games[self._absorbed :]:
            self._pairer.observe(*game[:3])
        self._absorbed = len(self._games)
        return self._pairer.choose(free, left)

    def _caught_up(self, sampler: ActiveSampler) -> ActiveSampler:
        reverse = self._settings.model.reversed
        sampler.catch_up(list(map(self._sensed, self._games)) if reverse else self._games)
        return sampler

    @staticmethod
    def _sensed(game: Played) -> Played:
        return game._replace(winner=game.loser, loser=game.winner)

    def _count_first(self, first: int, second: int, times: int) -> None:
        for key, sign in ((first, 1), (second, -1), ((first, second), 1), ((second, first), -1)):
            self._firsts[key] += sign * times

    def _ordered(self, pair: Pair, pending: Sequence[Pair]) -> Pair:
        """A pair takes turns to go first. Else it is whoever has done so less, and else a lot."""
        if not self._settings.fair:
            return pair
        a, b = sorted(pair)
        for game in pending:
            self._count_first(*game, 1)
        lean = self._firsts[a, b] or self._firsts[a] - self._firsts[b]
        for game in pending:
            self._count_first(*game, -1)
        if not lean or self._unordered[a, b]:
            lot = (a * 7919 + b + 1) * (2 * self._settings.seed + 0x9E3779B1) >> 13
            turns = self._unordered[a, b] + self._firsts[a, b]
            lean = 1 if (lot.bit_count() + turns) % 2 else -1
        return (b, a) if lean > 0 else (a, b)
