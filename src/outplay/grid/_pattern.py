"""A pattern: a grid under rules of its own, by which it can be checked."""

from dataclasses import dataclass, replace

from outplay.core.numbers import as_whole
from outplay.files.result import timed
from outplay.grid._clashes.close_pairs import comparisons
from outplay.grid._clashes.repeats import Clashes, find_clashes
from outplay.grid._construct.pseudo_random_array import Folded
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid, Stored
from outplay.grid._model.rules import Rules, as_cells, at
from outplay.grid._results import Checked

_QUICK_COMPARISONS = 1e9


@dataclass(frozen=True, eq=False, repr=False)
class Pattern(Grid):
    """What `make` builds and a recipe file holds: a `Grid` whose `rules` are its own."""

    @timed
    def check(self, most: int = 10_000) -> Checked:
        """Check the pattern under its own rules: window by window, unless algebra has to do."""
        most = as_whole(most, "most", 2, limits.LISTED.most)
        rules, recipe, windows = self.rules, self.recipe, self.rules.places(self.size).area
        proved = self.needs_algebra and isinstance(recipe, Folded) and recipe.proves(rules)
        found = Clashes(windows, (), True) if proved else find_clashes(self.cells, rules, most)
        return Checked(
            valid=not found.clashes,
            size=self.size,
            window=rules.window,
            distance=rules.distance,
            windows=windows,
            **found._asdict(),
            read=self.read,
            _grid=self,
        )

    @property
    def needs_algebra(self) -> bool:
        """Whether this is a folded pattern too large to check window by window."""
        windows = self.rules.places(self.size).area
        slow = self.rules.distance > 1 and comparisons(self.rules, windows)[0] > _QUICK_COMPARISONS
        return isinstance(self.recipe, Folded) and (slow or self.size.area > limits.CELLS.most)

    def __repr__(self) -> str:
        return f"<Pattern {self.size}, window {self.rules.window}, by {self.recipe.method}>"


def under_rules(grid: Grid, rules: Rules) -> Pattern:
    """A grid as a pattern. A recipe holds only for the rules it was made for."""
    with at(grid.place):
        rules.require_fit(grid.size)
        if rules.colours < grid.rules.colours:
            as_cells(grid.cells, "grid", rules.colours)
        if rules != grid.rules:
            grid = replace(grid, rules=rules, recipe=Stored(grid.cells))
    return Pattern(**vars(grid))
