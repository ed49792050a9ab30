"""An event's players, games and changes, with the rules for each and a way to take it back."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Generic

from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key
from outplay.core.numbers import Number, as_float, as_whole
from outplay.core.wording import counted
from outplay.tournament._model.history import Change, Name, Record, as_names, nearest
from outplay.tournament._model.limits import RATING
from outplay.tournament._model.rules import as_games


class Ledger(Generic[Name]):
    """`history` holds what counts. Other changes are kept beside it, only to be undone."""

    def __init__(
        self,
        names: Iterable[Name],
        games: Number,
        least: Number,
        ratings: Mapping[Name, Number] | None,
    ) -> None:
        self._name(as_names(names))
        self.games, self.revision = as_games(games), 0
        self._history: list[Record[Name]] = []
        self._firsts: list[Name | None] = []  # Who went first, for each line of the history.
        self._changes: list[Change[Name]] = []
        self._withdrawn: list[Name] = []
        self._under_way: list[tuple[Name, Name]] = []
        self._edition = 0  # Counts the changes that are more than one further game.
        self.least = as_whole(least, "least", 0)
        if ratings is not None and not hasattr(ratings, "items"):
            raise InputError("`ratings` must map names to Elo ratings", "ratings")
        rated = () if ratings is None else ratings.items()
        self.ratings = {self._find(name, "ratings"): _as_rating(value) for name, value in rated}

    @property
    def history(self) -> tuple[Record[Name], ...]:
        """The games, as corrected, and the withdrawals."""
        return tuple(self._history)

    @property
    def played(self) -> int:
        return len(self._history) - len(self._withdrawn)

    @property
    def under_way(self) -> tuple[tuple[Name, Name], ...]:
        """The games that have begun. Their players are not paired, and they use the budget."""
        return tuple(self._under_way)

    def tell(
        self, winner: Name, loser: Name, *, draw: bool = False, first: Name | None = None
    ) -> None:
        """Record a game, asked for or not. `first` went first; a game under way knows who did."""
        winner, loser = self._two(winner, loser, self._withdrawn)
        first = self._one_of(first, winner, loser)
        if self.played >= self.games:
            raise InputError(f"the event is over: all {self.games:,} games have been played")
        begun = [pair for pair in self._under_way if winner in pair and loser in pair]
        crowded_out = self._under_way[self.games - self.played - 1 :]
        self._write(Record("draw" if draw else "win", winner, loser), begun or crowded_out)
        self._firsts.append(begun[0][0] if begun and first is None else first)
        self.revision += 1

    def withdraw(self, name: Name) -> None:
        """Take a player out, and call off their game under way. Their results still count."""
        name = self._find(name, "name")
        if name in self._withdrawn:
            raise InputError(f"{quoted(name)} has already withdrawn", "name")
        if len(self._withdrawn) + 1 == len(self.names):
            raise InputError(f"{quoted(name)} is the last player, and cannot withdraw", "name")
        self._withdrawn.append(name)
        self._write(Record("withdrawal", name), [p for p in self._under_way if name in p])
        self._firsts.append(None)
        self._changed()

    def add(self, name: Name, *, rating: Number | None = None) -> None:
        """Let in a late entrant, with an Elo `rating` if they have one."""
        if (known := self._known(name)) is not None:
            gone = ", and has withdrawn" if known in self._withdrawn else ""
            raise InputError(f"{quoted(known)} is already in the event{gone}", "name")
        names = as_names((*self.names, name))
        self.ratings |= {} if rating is None else {name: _as_rating(rating)}
        self._name(names)
        self._log(Change("entry", len(self._history), name=name))

    def correct(
        self,
        game: Number,
        winner: Name,
        loser: Name,
        *,
        draw: bool = False,
        first: Name | None = None,
    ) -> Record[Name]:
        """Mend game number `game`, counting from 1, and return what it was."""
        line = self._line_of(number := as_whole(game, "game", -(10**9), 10**9))
        gone = [record.first for record in self._history[:line] if record.second is None]
        winner, loser = self._two(winner, loser, gone)
        was, was_first = self._history[line], self._firsts[line]
        if first is None and {winner, loser} == {was.first, was.second}:
            first = was_first
        self._firsts[line] = self._one_of(first, winner, loser)
        self._history[line] = Record("draw" if draw else "win", winner, loser)
        self._log(Change("correction", len(self._history), was_first, number, was))
        return was

    def set_budget(self, games: Number | None = None, *, least: Number | None = None) -> None:
        """Change the most `games` in all, or the `least` games for each player, or both."""
        games = self.games if games is None else as_games(games)
        least = self.least if least is None else as_whole(least, "least", 0)
        if games < (used := self.played + len(self._under_way)):
            cause = f"{counted(used, 'game')} played or under way cannot fit in {games:,}"
            raise InputError(cause, "games")
        self._check_least(games, least)
        change = Change[Name]("budget", len(self._history), number=self.games, least=self.least)
        self.games, self.least = games, least
        self._log(change)

    def begin(self, first: Name, second: Name) -> None:
        """Note that a game is under way, until its result is told or it is cancelled."""
        pair = self._two(first, second, self._withdrawn, ("first", "second"))
        for other in self._under_way:
            if set(pair) & set(other):
                raise InputError(f"{quoted(other[0])} is already playing {quoted(other[1])}")
        if self.played + len(self._under_way) >= self.games:
            raise InputError(f"all {self.games:,} games are played or under way")
        self._under_way.append(pair)
        self._log(Change("start", len(self._history), pair=pair))

    def cancel(self, name: Name) -> tuple[Name, Name]:
        """Call off the game that a player has under way, and return it."""
        name = self._find(name, "name")
        pair = next((pair for pair in self._under_way if name in pair), None)
        if pair is None:
            raise InputError(f"{quoted(name)} has no game under way", "name")
        self._under_way.remove(pair)
        self._log(Change("cancellation", len(self._history), pair=pair))
        return pair

    def undo(self) -> Record[Name] | Change[Name]:
        """Take back the last change of any kind, and return it."""
        undone: Record[Name] | Change[Name]
        if self._changes and self._changes[-1].at == len(self._history):
            undone = self._revert(self._changes.pop())
        elif self._history:
            undone = self._unwrite()
        else:
            raise InputError("there is nothing to undo")
        del self._under_way[self.games - self.played :]
        self._changed()
        return undone

    def _revert(self, change: Change[Name]) -> Record[Name] | Change[Name]:
        if change.kind == "entry":
            self._call_off(self.names[-1:])
            self.ratings.pop(self.names[-1], None)
            self._name(self.names[:-1])
        elif change.kind == "budget":
            self.games, self.least = change.number, change.least
        elif change.was is not None:
            line = self._line_of(change.number)
            self._history[line], self._firsts[line] = change.was, change.name
        elif change.pair is not None:
            self._call_off(change.pair)
            if change.kind != "start":
                self._under_way.insert(0, change.pair)
        return self._unwrite() if change.kind == "end" else change

    def _write(self, record: Record[Name], ended: list[tuple[Name, Name]]) -> None:
        """`ended` are the games under way that it finishes, or leaves no room for."""
        self._history.append(record)
        for pair in ended:
            self._under_way.remove(pair)
            self._changes.append(Change("end", len(self._history), pair=pair))

    def _unwrite(self) -> Record[Name]:
        self._firsts.pop()
        if self._history[-1].second is None:
            self._withdrawn.pop()
        return self._history.pop()

    def _call_off(self, names: tuple[Name, ...]) -> None:
        self._under_way = [pair for pair in self._under_way if set(pair).isdisjoint(names)]

    def _log(self, change: Change[Name]) -> None:
        self._changes.append(change)
        self._changed()

    def _changed(self) -> None:
        self.revision += 1
        self._edition += 1

    def _check_least(self, games: int, least: int) -> None:
        lacks = dict.fromkeys(set(self.names) - set(self._withdrawn), least)
        for _, first, second in self._history if least else ():
            for name in lacks.keys() & {first, second}:
                lacks[name] = max(lacks[name] - 1, 0)
        needed = self.played + max((sum(lacks.values()) + 1) // 2, *lacks.values())
        if needed > games:
            cause = f"{counted(least, 'game')} for everyone would take {needed:,} games"
            raise InputError(f"{cause}, not {games:,}; raise `games`, or lower `least`", "least")

    def _line_of(self, game: int) -> int:
        if not 1 <= game <= self.played:
            so_far = f"they count from 1 to {self.played:,}" if self.played else "none has been"
            raise InputError(f"game {game:,} was never played: {so_far}", "game")
        return [i for i, record in enumerate(self._history) if record.second is not None][game - 1]

    def _name(self, names: tuple[Name, ...]) -> None:
        self.names = names
        self._spelt: dict[Hashable, Name] = {name_key(n): n for n in names if isinstance(n, str)}
        self._spelt |= {name: name for name in names}

    def _known(self, name: Name) -> Name | None:
        if isinstance(name, Hashable) and name in self._spelt:
            return self._spelt[name]
        return self._spelt.get(name_key(name)) if isinstance(name, str) else None

    def _find(self, name: Name, field: str) -> Name:
        if (known := self._known(name)) is not None:
            return known
        listed = ", ".join(map(quoted, nearest(name, self.names)))
        raise InputError(f"no player is named {quoted(name)}; the nearest: {listed}", field)

    def _two(
        self, a: Name, b: Name, gone: list[Name], fields: tuple[str, str] = ("winner", "loser")
    ) -> tuple[Name, Name]:
        pair = self._find(a, fields[0]), self._find(b, fields[1])
        if pair[0] == pair[1]:
            raise InputError(f"{quoted(pair[0])} cannot play against themself", fields[1])
        for name, field in zip(pair, fields, strict=True):
            if name in gone:
                raise InputError(f"{quoted(name)} has withdrawn", field)
        return pair

    def _one_of(self, first: Name | None, *pair: Name) -> Name | None:
        if first is not None and (first := self._find(first, "first")) not in pair:
            raise InputError(f"{quoted(first)} cannot go first in a game of two others", "first")
        return first


def _as_rating(value: object) -> float:
    return as_float(value, "ratings", -RATING.most, RATING.most)
