"""What `select` returns, and the games in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self

from outplay.core.result import plain
from outplay.files.result import Result, TableColumns
from outplay.tournament._model.ranking import Item, Judge, Ranked, Top, ranking_columns
from outplay.tournament._model.tally import Played

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Judged(tuple[Any, ...]):
    """A game as places in the list of items: `(winner, loser)`, or `(a, b, "tie")`.

    It also remembers the two `items` and who went first, so that it holds in a reordered list.
    """

    items: tuple[Any, Any]
    first_went_first: bool | None

    @classmethod
    def of(cls, game: Played, items: Sequence[Any]) -> Self:
        judged = cls((*game[:2], "tie") if game.drawn else game[:2])
        judged.items = items[game.winner], items[game.loser]
        judged.first_went_first = None if game.first is None else game.first == game.winner
        return judged


@dataclass(frozen=True, kw_only=True)
class Selection(Result, Generic[Item]):
    """What `games` comparisons found.

    Attributes
    ----------
    champion
        The first of `best`.
    chances : dict
        Of being the best, the likeliest first. It is keyed by item, or by place in the list if the
        items cannot be keys.
    top : int or "all"
        What was sought.
    best : tuple
        The answer: the likeliest best item, the K highest scores, or all in order.
    tied : tuple
        Items that are level across the last place of `best`, which only the list's order parts.
    chance : float
        That `best` is right: the best item, the set of the best K, or the whole order.
    ranking : tuple of Ranked
        Scores with 95% intervals, the highest first.
    judge : Judge or None
        What the `learned` model learned.
    warnings : tuple of str
        Such as that the results contradict `p`.
    history : tuple
        Each game as places in the list: `(winner, loser)` or `(a, b, "tie")`.
    results : list of dict
        The same by item, as `winner`, `loser`, `tie` and `first`: the form to keep in a file.
    """

    command: ClassVar = "tournament select"
    marks: ClassVar = {".csv": "item,chance(,score,low,high)?"}

    champion: Item
    chances: dict[Any, float]
    top: Top
    best: tuple[Item, ...]
    tied: tuple[Item, ...]
    chance: float
    ranking: tuple[Ranked[Item], ...]
    judge: Judge | None
    warnings: tuple[str, ...]
    games: int
    history: tuple[Judged, ...]
    _ranked_chances: tuple[float, ...] = field(repr=False)

    @property
    def results(self) -> list[dict[str, Any]]:
        firsts = {True: "winner", False: "loser", None: None}
        return [
            dict(zip(("winner", "loser"), game.items, strict=True))
            | {"tie": len(game) > 2, "first": firsts[game.first_went_first]}
            for game in self.history
        ]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"results": plain(self.results)}

    def to_columns(self) -> TableColumns:
        if self.top == 1:
            return {"item": list(self.chances), "chance": list(self.chances.values())}
        return ranking_columns(self.ranking, self._ranked_chances, "item")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_ranking

        return plot_ranking(self.ranking, ax)
