"""A real event: ask which game to play, and tell it the result."""

import random
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, cast

import numpy as np

from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_float, as_whole
from outplay.core.reading import Reading
from outplay.core.wording import counted
from outplay.files.result import timed
from outplay.files.source import File, Source
from outplay.tournament._event.director import Director, Settings
from outplay.tournament._event.ledger import Ledger
from outplay.tournament._event.standing import Standing
from outplay.tournament._model.history import Name, check_saved_names
from outplay.tournament._model.ranking import Ranked, as_top, leaders
from outplay.tournament._model.rules import Model, as_seed
from outplay.tournament._model.tally import Played
from outplay.tournament.io import (
    Players,
    Results,
    SavedEvent,
    read_event,
    read_players,
    read_results,
)
from outplay.tournament.io._events import Line, SavedChange

_ELO_POINT = np.log(10) / 400  # In log-odds.


class Event(Ledger[Name]):
    """Finds the best by active sampling: ask it for games, and tell it their results.

    What it asks depends only on its settings, its `history` and the games `under_way`. `revision`
    counts the changes made to it, and `read` says how its files were read.

    Parameters
    ----------
    names : iterable, Path or Source
        The players, or a file that lists them, perhaps with their ratings.
    games, top, p, model, confidence, least, seed
        As for `select`.
    ratings : mapping, optional
        Elo ratings of some or all of the players: the `learned` model's prior.
    """

    def __init__(
        self,
        names: Iterable[Name] | Path | Source,
        games: Number,
        *,
        top: Number | Literal["all"] = 1,
        p: Number | None = None,
        model: str | None = None,
        confidence: Number | None = None,
        least: Number = 0,
        ratings: Mapping[Name, Number] | None = None,
        seed: int = 0,
    ) -> None:
        self._model = Model.for_event(model, p)
        self.p, self.model = self._model.p, self._model.name
        if isinstance(names, Path | Source):
            wanted = self.model == "learned" and ratings is None
            listed = read_players(names, rating_column=None if wanted else "none")
            names = cast(Iterable[Name], listed)
        if isinstance(names, Players) and ratings is None and self.model == "learned":
            ratings = cast(Mapping[Name, Number], names.ratings)
        super().__init__(names, games, least, ratings)
        self._check_rated(bool(self.ratings))
        self._check_least(self.games, self.least)
        self.read = Reading.of(names=names.read if isinstance(names, Players) else None)
        self.top, self.seed = as_top(top, len(self.names)), as_seed(seed)
        self.confidence = None if confidence is None else as_float(confidence, "confidence", 0, 1)
        self._pairing: Literal[1, 2] = 2
        self._directing, self._directed = -1, 0  # The director's edition, and the lines it has had.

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
                top=saved.top,
                p=saved.p,
                model=saved.model,
                confidence=saved.confidence,
                ratings=saved.ratings,
                seed=saved.seed,
            )
            for index, line in enumerate(saved.history):
                at = f", at history[{index}]"
                kind, first, second = line.record()
                if second is None:
                    event.withdraw(first)
                else:
                    event.tell(first, second, draw=kind == "draw", first=line.first)
            for index, pair in enumerate(saved.under_way):
                at = f", at under_way[{index}]"
                event.begin(*pair)
            at = ", at changes"
            event._changes = saved.checked_changes()
        except InputError as error:
            raise type(error)(f"{place}{at}: {error}", "file") from None
        event.least, event._pairing = saved.least, saved.pairing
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
            history=list(map(Line.of, self._history, self._firsts)),
            pairing=self._pairing,
            top=self.top,
            least=self.least,
            ratings=dict(self.ratings),
            under_way=list(self._under_way),
            changes=list(map(SavedChange.of, self._changes)),
        )

    @property
    def chances(self) -> dict[Name, float]:
        """Each player's chance of being the best, the likeliest first."""
        found = self._director().chances.tolist()
        ranked = sorted(self.names, key=lambda name: -float(f"{found[self._seat[name]]:.9g}"))
        return {name: found[self._seat[name]] for name in ranked}

    @property
    def ranking(self) -> tuple[Ranked[Name], ...]:
        """Those who have not withdrawn, the highest score first."""
        posterior, gone = self._director().posterior, set(self._withdrawn)
        return posterior.ranking({n: self._seat[n] for n in self.names if n not in gone})

    @property
    def over(self) -> bool:
        if self.played >= self.games or len(self.names) - len(self._withdrawn) < 2:
            return True
        if self.confidence is None or (self.least and self._director().owed().any()):
            return False
        return self._director().is_sure(self.confidence)

    def ask(
        self,
        boards: Number = 1,
        busy: Iterable[Name] = (),
        *,
        alongside: Iterable[tuple[Name, Name]] = (),
    ) -> list[tuple[Name, Name]]:
        """Up to `boards` new games, with no player in two; none once it is over.

        The first of each pair is to go first. Games `under_way` count against the budget, and
        their players are not paired; nor are any others who are `busy`. Games `alongside` count
        too, but their items are no people, and may be in another game at once.
        """
        wanted, director = as_whole(boards, "boards", 1), self._director()
        seat, free = self._seat, self._playing.copy()
        pending = [(seat[a], seat[b]) for a, b in self._under_way]
        playing = {player for pair in pending for player in pair}
        engaged = {seat[self._find(name, "busy")] for name in busy} - playing
        for player in playing | engaged:
            free[player] = 0
        for pair in alongside:
            a, b = self._two(*pair, [], ("alongside", "alongside"))
            pending.append((seat[a], seat[b]))
        left = 0 if self.over else self.games - self.played - len(pending) - (len(engaged) + 1) // 2
        pairs = []
        for board in range(min(wanted, left, int(np.count_nonzero(free)) // 2)):
            if (chosen := director.choose(free, left - board, pending)) is None:
                break
            free[chosen[0]] = free[chosen[1]] = 0
            pending.append(chosen)
            pairs.append((self._seated[chosen[0]], self._seated[chosen[1]]))
        return pairs

    def fill(self, boards: Number) -> list[tuple[Name, Name]]:
        """Begin the games that would keep `boards` busy, and return them.

        It is no step for `undo`, so that taking back a result leaves the other boards playing.
        """
        if pairs := self._to_fill(boards):
            self._under_way += pairs
            self.revision += 1
        return pairs

    def tell(
        self, winner: Name, loser: Name, *, draw: bool = False, first: Name | None = None
    ) -> None:
        """Record a game, asked for or not. `first` went first; a game under way knows who did."""
        super().tell(winner, loser, draw=draw, first=first)
        if draw and self._pairing == 1:  # Or the first release's pairing would never move on.
            self._pairing, self._directing = 2, -1

    def tell_all(self: "Event[str]", results: Results | File) -> None:
        """Record a table of games: all of them or, after an error, none."""
        results = results if isinstance(results, Results) else read_results(results)
        before = self.played, self.revision, self._pairing, list(self._under_way)
        for winner, loser, draw, times, place, first in results.outcomes:
            try:
                for _ in range(times):
                    self.tell(winner, loser, draw=draw, first=first)
            except InputError as error:
                while self.played > before[0]:
                    self.undo()
                _, self.revision, self._pairing, self._under_way = before
                raise InputError(f"{place}: {error}; nothing was recorded", "results") from None
        self.read = Reading.of(**{**self.read, "results": results.read})

    def add(self, name: Name, *, rating: Number | None = None) -> None:
        """Let in a late entrant, with an Elo `rating` if they have one."""
        self._check_rated(rating is not None)
        super().add(name, rating=rating)

    @timed
    def standing(self, boards: Number = 1) -> Standing[Name]:
        """The games under way and those that would fill the other `boards`, and the standings."""
        pairs, director = (*self._under_way, *self._to_fill(boards)), self._director()
        chances, ranking, over = self.chances, self.ranking, self.over and not self._under_way
        best, tied = leaders(chances, ranking, self.top)
        return Standing(
            pair=pairs[0] if pairs else None,
            pairs=pairs,
            under_way=self.under_way,
            played=self.played,
            games=self.games,
            chances=chances,
            champion=(best[0] if over else None),
            top=self.top,
            best=best,
            tied=tied,
            chance=director.chance,
            ranking=ranking,
            model=self.model,
            judge=director.posterior.judge() if self.model == "learned" else None,
            warnings=self._warnings(),
            withdrawn=tuple(self._withdrawn),
            revision=self.revision,
            read=self.read,
            _history=self.history,
        )

    def _to_fill(self, boards: Number) -> list[tuple[Name, Name]]:
        idle = as_whole(boards, "boards", 1) - len(self._under_way)
        return self.ask(idle) if idle > 0 else []

    def _warnings(self) -> tuple[str, ...]:
        found, director = [], self._director()
        if (share := director.contradiction()) is not None:
            found.append(
                f"The results contradict p = {self.p}: the stronger seems to win {share:.0%} of "
                "games. These chances assume p; the learned model does not."
            )
        owed = director.owed()
        if (short := max((owed.sum() + 1) // 2, owed.max()) + self.played - self.games) > 0:
            found.append(
                f"The budget is {counted(int(short), 'game')} short of {self.least:,} for everyone."
            )
        return tuple(found)

    def _check_rated(self, rated: bool) -> None:
        if rated and self.model != "learned":
            raise InputError(f"the {self.model} model cannot use `ratings`", "ratings")

    def _director(self) -> Director:
        """The director, told of all the games so far."""
        if self._directing != self._edition:
            lots, gone = random.Random(self.seed), set(self._withdrawn)
            # Of a generator's methods, only `random()` is promised not to change.
            self._seated = sorted(self.names, key=lambda _: lots.random())
            self._seat = {name: seat for seat, name in enumerate(self._seated)}
            playing = [name not in gone for name in self._seated]
            self._playing = np.array(playing, np.int64)
            ratings = np.array([self.ratings.get(name, np.nan) for name in self._seated])
            settings = Settings(
                model=self._model,
                games=self.games,
                playing=playing,
                ratings=ratings * _ELO_POINT if self.ratings else None,
                top=None if self.top == "all" else self.top,
                least=self.least,
                seed=self.seed,
                fair=self._pairing == 2,
            )
            self._current, self._directing, self._directed = Director(settings), self._edition, 0
        for line in range(self._directed, len(self._history)):
            (kind, winner, loser), first, seat = self._history[line], self._firsts[line], self._seat
            if loser is not None:
                opener = None if first is None else seat[first]
                self._current.add(Played(seat[winner], seat[loser], kind == "draw", opener))
        self._directed = len(self._history)
        return self._current
