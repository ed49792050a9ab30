"""Where an event stands."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic

from outplay.files.result import Result, TableColumns
from outplay.tournament._model.history import Name

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Standing(Result, Generic[Name]):
    """Where an event stands. `chances` are the likeliest first, and 0 for those who withdrew.

    `pair` is the first of `pairs`, the games to play next. `champion` is None until the end.
    """

    command: ClassVar = "tournament next"
    marks: ClassVar = {".csv": "name,chance"}

    pair: tuple[Name, Name] | None
    pairs: tuple[tuple[Name, Name], ...]
    played: int
    games: int
    chances: dict[Name, float]
    champion: Name | None
    withdrawn: tuple[Name, ...]
    revision: int

    def to_columns(self) -> TableColumns:
        return {"name": list(self.chances), "chance": list(self.chances.values())}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_chances

        return plot_chances(self, ax)
