"""A real event: ask which game to play, and tell it the result."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Generic, cast

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key
from outplay.core.numbers import Number, as_float, as_whole
from outplay.core.reading import Reading
from outplay.files.result import timed
from outplay.files.source import File, Source
from outplay.tournament._event.standing import Standing
from outplay.tournament._exact.solver import Solver, is_quick
from outplay.tournament._model.history import Name, Record, as_names, check_saved_names, nearest
from outplay.tournament._model.rules import (
    PUZZLE_P,
    Model,
    Pair,
    as_games,
    as_seed,
    involved,
    renumbered,
)
from outplay.tournament._policy.chances import Wins, chances, net_scores
from outplay.tournament._policy.pairing import Pairer, new_pairer
from outplay.tournament.io import (
    Players,
    Results,
    SavedEvent,
    read_event,
    read_players,
    read_results,
)
from outplay.tournament.io._events import Line


class Event(Generic[Name]):
    """Finds the best player by active sampling: ask it for games, and tell it their results.

    What it asks depends only on its settings and its `history`. `revision` counts the changes made
    to it, and `read` says how its files were read.

    Parameters
    ----------
    names : iterable, Path or Source
        The players, or a file that lists them.
    games, p, model, confidence, seed
        As for `select`.
    """

    def __init__(
        self,
        names: Iterable[Name] | Path | Source,
        games: Number,
        *,
        p: Number = PUZZLE_P,
        model: str = "constant",
        confidence: Number | None = None,
        seed: int = 0,
    ) -> None:
        if isinstance(names, Path | Source):
            names = cast(Iterable[Name], read_players(names))
        self.names = as_names(names)
        self.read = Reading.of(names=names.read if isinstance(names, Players) else None)
        self.games, self.seed = as_games(games), as_seed(seed)
        self._model = Model.of(model, p)
        self.p, self.model = self._model.p, self._model.name
        self.confidence = None if confidence is None else as_float(confidence, "confidence", 0, 1)
        self.revision = 0
        lots = random.Random(self.seed)  # Only `random()` is promised not to change.
        self._seated = sorted(self.names, key=lambda _: lots.random())
        self._seat = {name: seat for seat, name in enumerate(self._seated)}
        self._spelt = {name_key(name): name for name in self.names if isinstance(name, str)}
        self._history: list[Record[Name]] = []
        self._withdrawn: list[Name] = []
        self._pairer: Pairer | None = None
        self._absorbed = 0
        self._chances: dict[Name, float] | None = None

    @staticmethod
    def load(file: File) -> "Event[str]":
        """The event in a saved file, with its history played through again."""
        saved, place = read_event(file), file.name if isinstance(file, Source) else file
        at = ""
        try:
            check_saved_names(saved.names)
            event = Event(
                saved.names,
                saved.games,
                p=saved.p,
                model=saved.model,
                confidence=saved.confidence,
                seed=saved.seed,
            )
            for index, line in enumerate(saved.history):
                at = f", at history[{index}]"
                kind, first, second = line.record()
                if second is None:
                    event.withdraw(first)
                else:
                    event.tell(first, second, draw=kind == "draw")
        except InputError as error:
            raise type(error)(f"{place}{at}: {error}", "file") from None
        event.revision = event.revision if saved.revision is None else saved.revision
        return event

    def to_saved(self: "Event[str]") -> SavedEvent:
        """What its file holds."""
        return SavedEvent(
            names=list(self.names),
            games=self.games,
            model=self.model,
            p=self.p,
            confidence=self.confidence,
            seed=self.seed,
            revision=self.revision,
            history=list(map(Line.of, self._history)),
        )

    @property
    def history(self) -> tuple[Record[Name], ...]:
        return tuple(self._history)

    @property
    def played(self) -> int:
        return len(self._history) - len(self._withdrawn)

    @property
    def chances(self) -> dict[Name, float]:
        """Each player's chance of being the best, the likeliest first."""
        if self._chances is None:
            found = chances(self._wins(), self._playing(), self._model, self.seed).tolist()
            ranked = sorted(self.names, key=lambda name: -float(f"{found[self._seat[name]]:.9g}"))
            self._chances = {name: found[self._seat[name]] for name in ranked}
        return dict(self._chances)

    @property
    def over(self) -> bool:
        if self.played >= self.games or len(self.names) - len(self._withdrawn) < 2:
            return True
        return self.confidence is not None and max(self.chances.values()) >= self.confidence - 1e-12

    def ask(self, boards: Number = 1, busy: Iterable[Name] = ()) -> list[tuple[Name, Name]]:
        """Up to `boards` games to play now, with no player in two; none once it is over.

        `busy` lists the players of games that are under way: they are not paired, and their
        games count against the budget.
        """
        wanted = as_whole(boards, "boards", 1)
        engaged = {self._seat[self._find(name, "busy")] for name in busy}
        free = np.array(self._playing(), np.int64)
        free[list(engaged)] = 0
        left = 0 if self.over else self.games - self.played - (len(engaged) + 1) // 2
        pairs = []
        for board in range(min(wanted, left, int(free.sum()) // 2)):
            pair = self._choose(free, left - board)
            free[list(pair)] = 0
            pairs.append((self._seated[pair[0]], self._seated[pair[1]]))
        return pairs

    def tell(self, winner: Name, loser: Name, *, draw: bool = False) -> None:
        """Record a game, whether or not it was asked for."""
        winner, loser = self._find(winner, "winner"), self._find(loser, "loser")
        if winner == loser:
            raise InputError(f"{quoted(winner)} cannot play against themself", "loser")
        for name, field in ((winner, "winner"), (loser, "loser")):
            if name in self._withdrawn:
                raise InputError(f"{quoted(name)} has withdrawn", field)
        if self.played >= self.games:
            raise InputError(f"the event is over: all {self.games:,} games have been played")
        self._history.append(Record("draw" if draw else "win", winner, loser))
        self._changed()

    def tell_all(self: "Event[str]", results: Results | File) -> None:
        """Record a table of games: all of them or, after an error, none."""
        results = results if isinstance(results, Results) else read_results(results)
        before, revision = len(self._history), self.revision
        for winner, loser, draw, times, place in results.outcomes:
            try:
                for _ in range(times):
                    self.tell(winner, loser, draw=draw)
            except InputError as error:
                del self._history[before:]
                self.revision = revision
                raise InputError(f"{place}: {error}; nothing was recorded", "results") from None
        self.read = Reading.of(**{**self.read, "results": results.read})

    def withdraw(self, name: Name) -> None:
        """Take a player out. Their games still tell about the others."""
        name = self._find(name, "name")
        if name in self._withdrawn:
            raise InputError(f"{quoted(name)} has already withdrawn", "name")
        if len(self._withdrawn) + 1 == len(self.names):
            raise InputError(f"{quoted(name)} is the last player, and cannot withdraw", "name")
        self._withdrawn.append(name)
        self._history.append(Record("withdrawal", name))
        self._changed()

    def undo(self) -> Record[Name]:
        """Take back the last game or withdrawal, and return it."""
        if not self._history:
            raise InputError("there is nothing to undo")
        record = self._history.pop()
        if record.second is None:
            self._withdrawn.pop()
        self._pairer, self._absorbed = None, 0
        self._changed()
        return record

    @timed
    def standing(self, boards: Number = 1) -> Standing[Name]:
        """The games to play next, and everyone's chances."""
        pairs, found = self.ask(boards), self.chances
        return Standing(
            pair=pairs[0] if pairs else None,
            pairs=tuple(pairs),
            played=self.played,
            games=self.games,
            chances=found,
            champion=next(iter(found)) if self.over else None,
            withdrawn=tuple(self._withdrawn),
            revision=self.revision,
            read=self.read,
        )

    def _changed(self) -> None:
        self.revision += 1
        self._chances = None

    def _find(self, name: Name, field: str) -> Name:
        if isinstance(name, Hashable) and name in self._seat:
            return self._seated[self._seat[name]]
        if isinstance(name, str) and name_key(name) in self._spelt:
            return self._spelt[name_key(name)]
        listed = ", ".join(map(quoted, nearest(name, self.names)))
        raise InputError(f"no player is named {quoted(name)}; the nearest: {listed}", field)

    def _playing(self) -> list[bool]:
        gone = set(self._withdrawn)
        return [name not in gone for name in self._seated]

    def _games(self, start: int = 0) -> list[tuple[int, int, bool]]:
        return [
            (self._seat[first], self._seat[second], kind == "draw")
            for kind, first, second in self._history[start:]
            if second is not None
        ]

    def _wins(self) -> Wins:
        wins: dict[Pair, float] = defaultdict(float)
        for winner, loser, drawn in self._games():
            wins[winner, loser] += 0.5 if drawn else 1
            if drawn:
                wins[loser, winner] += 0.5
        return wins

    def _choose(self, free: Ints, left: int) -> Pair:
        players = len(self.names)
        if free.all() and is_quick(players, self.games, self._model):
            position = net_scores(self._wins(), self._model)
            known = involved(position)
            order = known + [seat for seat in range(players) if seat not in known]
            solver = Solver(players, self.games, self._model.reliability)
            a, b = solver.best_game(renumbered(position, known), left)
            return order[a], order[b]
        self._pairer = self._pairer or new_pairer(self._model, players, self.games)
        for game in self._games(self._absorbed):
            self._pairer.observe(*game)
        self._absorbed = len(self._history)
        return self._pairer.choose(free, left)
