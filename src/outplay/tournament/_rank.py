"""`rank`: scores and chances from results that are already in hand."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number
from outplay.core.reading import Reading
from outplay.files.result import Result, TableColumns, timed
from outplay.files.source import File, Source
from outplay.tournament._model.limits import PLAYERS
from outplay.tournament._model.ranking import Judge, Ranked, Top, as_top, leaders, ranking_columns
from outplay.tournament._model.rules import as_seed
from outplay.tournament._model.tally import Played, Tally
from outplay.tournament._strengths.hierarchy import Prior
from outplay.tournament._strengths.posterior import Posterior
from outplay.tournament.io import Results, read_results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Game = tuple[Hashable, Hashable, bool, Hashable | None]


@dataclass(frozen=True, kw_only=True)
class Ranking(Result):
    """The order that `games` results show.

    Attributes
    ----------
    ranking, chances, top, best, tied, chance, judge, warnings
        As in `Selection`.
    """

    command: ClassVar = "tournament rank"
    marks: ClassVar = {".csv": "name,chance,score,low,high"}

    ranking: tuple[Ranked[Any], ...]
    chances: dict[Any, float]
    top: Top
    best: tuple[Any, ...]
    tied: tuple[Any, ...]
    chance: float
    games: int
    judge: Judge
    warnings: tuple[str, ...]
    _problem: dict[str, Any] = field(repr=False, compare=False)

    def to_columns(self) -> TableColumns:
        return ranking_columns(self.ranking, [self.chances[row.item] for row in self.ranking])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_ranking

        return plot_ranking(self.ranking, ax)

    def _saved(self) -> Mapping[str, Any]:
        return {"problem": self._problem}


@timed
def rank(
    results: Results | File | Mapping[str, Sequence[object]] | Iterable[Sequence[Hashable]],
    *,
    top: Number | Literal["all"] = 1,
    seed: int = 0,
) -> Ranking:
    """Rank items by their results, under the `learned` model.

    Parameters
    ----------
    results : Path, Source, table or iterable
        A file, a DataFrame or a mapping of columns, in any layout that `io.read_results` knows, or
        what that returned; or games as `(winner, loser)` and `(a, b, "tie")`.
    top : int or "all"
        What `best` and `chance` are about: the best K, or the whole order.
    seed : int
        For the sampled chances.

    Returns
    -------
    Ranking

    References
    ----------
    Bradley and Terry (1952), with Davidson's (1970) ties.

    Examples
    --------
    >>> from outplay import tournament
    >>> counts = {"a": ["x", "x"], "b": ["y", "z"], "wins_a": [70, 20], "wins_b": [30, 80]}
    >>> [row.item for row in tournament.rank(counts).ranking]
    ['z', 'x', 'y']
    """
    games, read = _counted(results)
    names = list(dict.fromkeys(name for game in games for name in game[:2]))
    if not names:
        raise InputError("there are no results to rank", "results")
    PLAYERS.enforce(len(names), "results")
    sought, seats = as_top(top, len(names)), {name: seat for seat, name in enumerate(names)}
    tally = Tally(len(names))
    for (winner, loser, drawn, first), times in games.items():
        if times:
            tally.add(Played(seats[winner], seats[loser], drawn, seats.get(first)), times)
    posterior = Posterior(tally, Prior(), [True] * len(names), as_seed(seed))
    ranking, found = posterior.ranking(seats), posterior.among_best(1).tolist()
    likeliest = sorted((row.item for row in ranking), key=lambda name: -found[seats[name]])
    chances = {name: found[seats[name]] for name in likeliest}
    best, tied = leaders(chances, ranking, sought)
    counts = tally.counts.reshape(-1, 9).astype(np.int64)
    return Ranking(
        ranking=ranking,
        chances=chances,
        top=sought,
        best=best,
        tied=tied,
        chance=max(found) if sought == 1 else posterior.right(None if sought == "all" else sought),
        games=int(counts.sum()),
        judge=posterior.judge(),
        warnings=_warnings(tally),
        read=read,
        _problem={"names": names, "pairs": tally.pairs, "counts": counts, "seed": seed},
    )


def _counted(results: Any) -> tuple[Counter[_Game], Reading]:
    games: Counter[_Game] = Counter()
    if isinstance(results, str | Path | Source) or hasattr(results, "keys"):
        results = read_results(results, summed=True)
    if isinstance(results, Results):
        for winner, loser, draw, times, place, first in results.outcomes:
            if winner == loser:
                raise InputError(f"{place}: {quoted(winner)} cannot play itself", "results")
            games[winner, loser, draw, first] += times
        return games, results.read
    shape = '`results` must be a table, or games as (winner, loser) and (a, b, "tie")'
    try:
        rows = results.tolist() if hasattr(results, "tolist") else results
        distinct = Counter((row,) if isinstance(row, str) else tuple(row) for row in rows)
    except TypeError:
        raise InputError(shape, "results") from None
    for row, times in distinct.items():
        if len(row) < 2 or row[2:] not in ((), ("tie",)) or row[0] == row[1] or None in row:
            raise InputError(f"{shape}, not {quoted(row)}", "results")
        games[row[0], row[1], len(row) > 2, None] += times
    return games, Reading()


def _warnings(tally: Tally) -> tuple[str, ...]:
    links = coo_array((np.ones(len(tally.pairs)), tally.pairs.T), (tally.players,) * 2)
    if (groups := connected_components(links, directed=False)[0]) == 1:
        return ()
    return (f"The items fall into {groups:,} groups that never met: nothing compares the groups.",)
