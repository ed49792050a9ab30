"""An event whose players are any items, and whose games a function judges."""

import inspect
import logging
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic

import numpy as np

from outplay.core.errors import InputError, quoted
from outplay.core.wording import counted
from outplay.tournament._event.event import Event
from outplay.tournament._event.selection import Judged, Selection
from outplay.tournament._model.ranking import Item, Ranked
from outplay.tournament._model.rules import Pair
from outplay.tournament._model.tally import Played


class Judging(Generic[Item]):
    """Knows the items by their places. `settings` are the event's, with `ratings` by item."""

    def __init__(
        self, items: Iterable[Item], history: Iterable[Any], settings: dict[str, Any]
    ) -> None:
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise InputError("items must be a list of things to choose from", "items")
        self.items = list(items)
        self._keys = _keys(self.items)
        self._places = {key: place for place, key in enumerate(self._keys)}
        settings["ratings"] = self._by_place(settings["ratings"])
        self._event = Event(range(len(self.items)), **settings)
        self._games: list[Judged] = []
        for index, game in enumerate(history):
            try:
                self._tell(self._recalled(game))
            except InputError as error:
                raise InputError(f"`history`, at game {index + 1:,}: {error}", "history") from None

    def ask(self, in_flight: Iterable[Pair] = ()) -> Pair | None:
        return next(iter(self._event.ask(alongside=in_flight)), None)

    def arguments(self, pair: Pair) -> tuple[Item, Item]:
        return self.items[pair[0]], self.items[pair[1]]

    def tell(self, pair: Pair, verdict: object) -> None:
        whole = isinstance(verdict, int | np.bool_ | np.integer) and verdict in (0, 1)
        if verdict is not None and not whole:
            if inspect.iscoroutine(verdict):
                verdict.close()
                raise InputError("for an async judge, use await select_async(...)", "beats")
            a, b = map(quoted, self.arguments(pair))
            cause = f"`beats` must return None for a tie, True or False, not {quoted(verdict)}"
            raise InputError(f"{cause}, as it did for {a} and {b}", "beats")
        winner, loser = pair if verdict or verdict is None else pair[::-1]
        self._tell(Played(winner, loser, verdict is None, pair[0]))

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """Let any error leave with the result so far."""
        try:
            yield
        except BaseException as error:
            vars(error)["selection"] = self.selection()
            so_far = counted(len(self._games), "game")
            error.add_note(f"This error's `selection.history` holds the {so_far} so far.")
            raise

    def selection(self) -> Selection[Item]:
        standing, items = self._event.standing(), self.items
        for warning in standing.warnings:
            logging.getLogger("outplay").warning(warning)
        return Selection(
            champion=items[standing.best[0]],
            chances={self._keys[place]: chance for place, chance in standing.chances.items()},
            top=standing.top,
            best=tuple(items[place] for place in standing.best),
            tied=tuple(items[place] for place in standing.tied),
            chance=standing.chance,
            ranking=tuple(Ranked(items[r.item], r.score, r.low, r.high) for r in standing.ranking),
            judge=standing.judge,
            warnings=standing.warnings,
            games=standing.played,
            history=tuple(self._games),
            _ranked_chances=tuple(standing.chances[row.item] for row in standing.ranking),
        )

    def _tell(self, game: Played) -> None:
        self._event.tell(game.winner, game.loser, draw=game.drawn, first=game.first)
        self._games.append(Judged.of(game, self.items))

    def _recalled(self, game: Any) -> Played:
        """A game of an earlier run, in today's places."""
        if isinstance(game, Judged):
            places = list(map(self._place, game.items))
            first = None if game.first_went_first is None else places[not game.first_went_first]
            return Played(places[0], places[1], len(game) > 2, first)
        if isinstance(game, Mapping) and {"winner", "loser"} <= game.keys():
            sides = {side: self._place(game[side]) for side in ("winner", "loser")}
            first = sides.get(str(game.get("first")))
            return Played(sides["winner"], sides["loser"], bool(game.get("tie")), first)
        row = list(game) if isinstance(game, Sequence | np.ndarray) else []
        if len(row) < 2 or row[2:] not in ([], ["tie"]) or isinstance(game, str):
            raise InputError(f'expected (winner, loser) or (a, b, "tie"), not {quoted(game)}')
        a, b = (int(x) if isinstance(x, int | np.integer) else self._place(x) for x in row[:2])
        return Played(a, b, len(row) > 2)

    def _place(self, item: object) -> int:
        for place, other in enumerate(self.items):
            if other is item:
                return place
        if self._keys is self.items and isinstance(item, Hashable) and item in self._places:
            return self._places[item]
        for place, other in enumerate(self.items):
            if _alike(other, item):
                return place
        raise InputError(f"{quoted(item)} is not among the items")

    def _by_place(self, ratings: Any) -> dict[int, Any] | None:
        if ratings is None:
            return None
        if hasattr(ratings, "items"):
            return {self._place(item): rating for item, rating in ratings.items()}
        if not isinstance(ratings, Sequence | np.ndarray) or len(ratings) != len(self.items):
            raise InputError("`ratings` must map items to ratings, or list one each", "ratings")
        return {place: rating for place, rating in enumerate(ratings) if rating is not None}


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    try:
        return bool(one == other)
    except ValueError:  # It holds arrays, which have no one truth.
        return False


def _keys(items: list[Any]) -> list[Any]:
    try:
        distinct = len(set(items))
    except TypeError:
        return list(range(len(items)))
    if distinct < len(items):
        repeated = next(item for place, item in enumerate(items) if item in items[:place])
        raise InputError(f"{quoted(repeated)} is listed more than once", "items")
    return items
