"""Where an event stands."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Generic

from outplay.files.pages import render
from outplay.files.result import Result, TableColumns
from outplay.tournament._model.history import Name, Record
from outplay.tournament._model.ranking import Judge, Ranked, Top, ranking_columns

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Standing(Result, Generic[Name]):
    """Where an event stands. Saved as .html, it is a sheet of pairings and standings to print.

    Attributes
    ----------
    pairs, pair
        The games `under_way`, then those to begin; and the first of them, or None.
    chances : dict
        Of being the best, the likeliest first; 0 for those who withdrew.
    champion
        None until the end.
    top, best, tied, chance, ranking, judge, warnings
        As in `Selection`.
    """

    command: ClassVar = "tournament next"
    marks: ClassVar = {
        ".csv": "name,chance(,score,low,high)?",
        ".html": r'<!doctype html>\s*<meta name="generator" content="outplay tournament">',
    }

    pair: tuple[Name, Name] | None
    pairs: tuple[tuple[Name, Name], ...]
    under_way: tuple[tuple[Name, Name], ...]
    played: int
    games: int
    chances: dict[Name, float]
    champion: Name | None
    top: Top
    best: tuple[Name, ...]
    tied: tuple[Name, ...]
    chance: float
    ranking: tuple[Ranked[Name], ...]
    model: str
    judge: Judge | None
    warnings: tuple[str, ...]
    withdrawn: tuple[Name, ...]
    revision: int
    _history: tuple[Record[Name], ...] = field(repr=False)

    def to_columns(self) -> TableColumns:
        if self.top == 1:
            return {"name": list(self.chances), "chance": list(self.chances.values())}
        return ranking_columns(self.ranking, [self.chances[row.item] for row in self.ranking])

    def to_bytes(self, ending: str) -> bytes:
        if ending != ".html":
            return super().to_bytes(ending)
        games = [record for record in self._history if record.second is not None]
        counts: Counter[tuple[str, object]] = Counter()
        for kind, first, second in games:
            counts.update([(kind, first), ("loss" if kind == "win" else kind, second)])
        page = render(__package__, "sheet.html", standing=self, games=games, counts=counts)
        return page.encode()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_chances, plot_ranking

        return plot_chances(self, ax) if self.top == 1 else plot_ranking(self.ranking, ax)
