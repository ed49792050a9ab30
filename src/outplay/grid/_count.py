"""`count`: how many colourings of a grid are patterns."""

from dataclasses import dataclass, field, replace
from math import factorial
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import as_whole
from outplay.core.result import status_of
from outplay.core.search import Search
from outplay.files.result import SearchResult, TableColumns, timed
from outplay.grid._counting.burnside import count_fixed, isometries, recolourings
from outplay.grid._counting.meet_in_the_middle import SeparatorSupply, count_separators, cut_in_two
from outplay.grid._model import limits
from outplay.grid._model.rules import Rules, Shape, Size, Whole, as_shape, lines_of
from outplay.grid._model.saved import problem_of
from outplay.grid._search.backtracking import Backtracker

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LISTED = limits.LISTED.most


@dataclass(frozen=True, kw_only=True)
class Counted(SearchResult[int]):
    """`count` is None if time ran out; the true count is then from `lower` to `upper`.

    `up_to_symmetry` takes patterns as one when a reflection, a turn or a shift of the torus
    makes them equal; `up_to_symmetry_and_colours`, also when a renaming of the colours does.
    Those two and `patterns` are None unless they were asked for and finished in time.
    """

    command: ClassVar[str] = "grid count"

    count: int | None
    size: Shape
    window: Shape
    up_to_symmetry: int | None = None
    up_to_symmetry_and_colours: int | None = None
    patterns: tuple[tuple[str, ...], ...] | None = None
    _rules: Rules = field(repr=False)

    def to_columns(self) -> TableColumns:
        if self.patterns is None:
            raise InputError("the patterns were not listed: they are too many", "list_up_to")
        return {"pattern": ["/".join(lines) for lines in self.patterns]}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.grid.plot import plot_count

        return plot_count(self, ax)

    def _saved(self) -> dict[str, Any]:
        return {"problem": problem_of(self.size, self._rules)}


@timed
def count(
    size: Size,
    window: Size = (2, 2),
    *,
    colours: Whole = 2,
    torus: bool = False,
    turns: bool = False,
    distance: Whole = 1,
    symmetry: bool = False,
    list_up_to: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Counted:
    """The number of colourings of a grid in which every window differs.

    Parameters
    ----------
    size : str, int or (int, int)
        The grid's rows and columns.
    window, colours, torus, turns, distance
        The rules, as for `check`.
    symmetry : bool
        Whether to count up to symmetry too, by Burnside's lemma.
    list_up_to : int
        List the patterns if there are no more than this, which is at most `MOST_LISTED`.
    time_limit, workers, control
        Seconds allowed (None for no limit), threads, and a `Control` to watch or stop it.

    Returns
    -------
    Counted

    Examples
    --------
    >>> count("4x4", torus=True).count
    32
    """
    shape, rules = as_shape(size, "size"), Rules.of(window, colours, torus, turns, distance)
    rules.require_fit(shape)
    list_up_to = as_whole(list_up_to, "list_up_to", 0)
    limits.LISTED.enforce(list_up_to, "list_up_to")
    if symmetry:
        limits.SYMMETRY_COLOURS.enforce(rules.colours, "colours")
    with Search(time_limit, workers, control) as search:
        lower, upper = _bounds(shape, rules, search)
        known = lower == upper
        orbits = _orbits(shape, rules, lower, search) if symmetry and known else (None, None)
        few = known and list_up_to > 0 and lower <= list_up_to
        return Counted(
            value=lower,
            lower=lower,
            upper=upper,
            status=status_of(lower, upper),
            count=lower if known else None,
            size=shape,
            window=rules.window,
            up_to_symmetry=orbits[0],
            up_to_symmetry_and_colours=orbits[1],
            patterns=_listing(shape, rules, lower, search) if few else None,
            _rules=rules,
        )


def _bounds(size: Shape, rules: Rules, search: Search) -> tuple[int, int]:
    """The patterns found, and those plus every colouring that was not looked at."""
    if rules.places(size).area > rules.capacity:
        return 0, 0
    limits.COUNTED_CELLS.enforce(size.area, "size")
    supply = SeparatorSupply(cut_in_two(size, rules), search)
    everything = rules.colours**size.area
    patterns = looked_at = finished = 0
    for _, (tally, complete) in search.map(count_separators, supply):
        patterns, looked_at = patterns + tally.patterns, looked_at + tally.colourings
        finished += complete
        search.report(done=looked_at / everything, note=f"{patterns:,} patterns so far")
    if supply.finished and finished == supply.drawn:
        return patterns, patterns
    return patterns, min(everything, patterns + everything - looked_at)


def _orbits(size: Shape, rules: Rules, patterns: int, search: Search) -> tuple[int | None, ...]:
    """Burnside's lemma: the number of orbits is the mean number that a symmetry fixes."""
    if patterns == 0:
        return 0, 0
    group = isometries(size, rules)
    without_colours = with_colours = 0
    for recolouring, alike in recolourings(rules.colours):
        kept_colours = int(np.count_nonzero(recolouring == np.arange(rules.colours)))
        renames = kept_colours < rules.colours
        unchanged = [_using_only(kept_colours, size, rules, search) if renames else patterns]
        for isometry in group[1:]:
            unchanged.append(count_fixed(size, rules, isometry, recolouring, search))
            if unchanged[-1] is None:
                break
        if None in unchanged:
            return None, None
        total = sum(filter(None, unchanged))
        with_colours += alike * total
        without_colours += 0 if renames else total
    return without_colours // len(group), with_colours // len(group) // factorial(rules.colours)


def _using_only(colours: int, size: Shape, rules: Rules, search: Search) -> int | None:
    """The patterns that keep to the first few colours. None if time runs out."""
    if colours < 2:
        return int(colours == 1 and rules.places(size).area == 1 and not rules.turns)
    lower, upper = _bounds(size, replace(rules, colours=colours), search)
    return lower if lower == upper else None


def _listing(
    size: Shape, rules: Rules, patterns: int, search: Search
) -> tuple[tuple[str, ...], ...] | None:
    if patterns == 0:
        return ()
    walk = Backtracker.whole(size, rules)
    found = [lines_of(cells.reshape(size)) for batch, _ in walk.batches(search) for cells in batch]
    return tuple(sorted(found)) if walk.finished else None
