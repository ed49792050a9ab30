"""`select`: an event whose games a function judges."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number
from outplay.files.result import Result, TableColumns, timed
from outplay.tournament._event.event import Event
from outplay.tournament._model.rules import PUZZLE_P, Pair

Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True)
class Selection(Result, Generic[Item]):
    """The likeliest best item, after `games` games.

    `chances` is keyed by item, or by place in the list if the items cannot be keys. `history`
    holds the places of each game's winner and loser.
    """

    command: ClassVar = "tournament select"
    marks: ClassVar = {".csv": "item,chance"}

    champion: Item
    chances: dict[Any, float]
    games: int
    history: tuple[Pair, ...]

    def to_columns(self) -> TableColumns:
        return {"item": list(self.chances), "chance": list(self.chances.values())}


@timed
def select(
    items: Iterable[Item],
    beats: Callable[[Item, Item], object],
    games: Number,
    *,
    p: Number = PUZZLE_P,
    model: str = "constant",
    confidence: Number | None = None,
    history: Iterable[Pair] = (),
    seed: int = 0,
) -> Selection[Item]:
    """Find the best of `items` by calling `beats(a, b)` at most `games` times.

    Parameters
    ----------
    items : iterable
        The things to choose from.
    beats : callable
        The judge: whether `a` beat `b`. If it raises, the error passes through with the result so
        far as its attribute `selection`.
    games : int
        The most comparisons.
    p : number
        How often the stronger wins, under the constant model.
    model : {"constant", "bradley-terry"}
        How strength decides a game.
    confidence : number, optional
        Stop once an item has this chance of being the best.
    history : iterable of pairs
        Earlier games, to go on from: `error.selection.history`.
    seed : int
        Draws the lots.

    Returns
    -------
    Selection

    References
    ----------
    Under Bradley-Terry, games are chosen by the knowledge gradient of Frazier, Powell and Dayanik.

    Examples
    --------
    >>> from outplay import tournament
    >>> tournament.select([3, 9, 4], lambda a, b: a > b, games=6).champion
    9
    """
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError("items must be a list of things to choose from", "items")
    listed = list(items)
    event = Event(range(len(listed)), games, p=p, model=model, confidence=confidence, seed=seed)
    keys = _keys(listed)
    for winner, loser in history:
        event.tell(winner, loser)

    def selection() -> Selection[Item]:
        chances = event.chances
        return Selection(
            champion=listed[next(iter(chances))],
            chances={keys[place]: chance for place, chance in chances.items()},
            games=event.played,
            history=tuple((won, lost) for _, won, lost in event.history if lost is not None),
        )

    try:
        while pairs := event.ask():
            a, b = pairs[0]
            verdict = beats(listed[a], listed[b])
            if not isinstance(verdict, int | np.bool_ | np.integer) or verdict not in (0, 1):
                raise InputError(f"beats must return True or False, not {quoted(verdict)}", "beats")
            event.tell(*((a, b) if verdict else (b, a)))
    except BaseException as error:
        vars(error)["selection"] = selection()
        error.add_note(f"The {event.played} games so far are in this error's `selection.history`.")
        raise
    return selection()


def _keys(items: list[Any]) -> list[Any]:
    try:
        distinct = len(set(items))
    except TypeError:
        return list(range(len(items)))
    if distinct < len(items):
        repeated = next(item for place, item in enumerate(items) if item in items[:place])
        raise InputError(f"{quoted(repeated)} is listed more than once", "items")
    return items
