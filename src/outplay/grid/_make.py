"""`make`: a pattern of a given size, by algebra where it applies and by search elsewhere."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import count, takewhile
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from outplay.core.control import Control
from outplay.core.errors import InputError, OutplayError
from outplay.core.numbers import as_whole
from outplay.core.search import Deadline, Search
from outplay.files.result import Result, timed
from outplay.grid._construct.de_bruijn_torus import lift
from outplay.grid._construct.pseudo_random_array import Folded, fold, prime_power
from outplay.grid._construct.recipes import describe
from outplay.grid._model import limits
from outplay.grid._model.grid import Recipe, Stored
from outplay.grid._model.rules import (
    Rules,
    Shape,
    Size,
    Whole,
    as_colours,
    as_shape,
    lines_of,
    small_windows,
)
from outplay.grid._model.saved import problem_of
from outplay.grid._pattern import Pattern
from outplay.grid._search.backtracking import Backtracker
from outplay.grid._search.row_by_row import efforts, lay, scarcity
from outplay.grid.io._prints import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WALKED_CELLS = 2000
_SHOWN_SIDE = 100
_QUICK_ROUNDS = 4
_CHECKED_A_SECOND = 20_000_000
_HOPELESS_SCARCITY = 1.6


@dataclass(frozen=True, kw_only=True)
class Made(Result):
    """`status` is "found", "impossible" (proved) or "not found" (in the time); `reason` says why.

    `checked` is "every window", or "algebra" for a folded pattern too large for that in the time.
    `grid` is a small pattern as text. It saves as its recipe (.json), as .txt, or as a print.
    """

    command: ClassVar[str] = "grid make"

    status: Literal["found", "impossible", "not found"]
    size: Shape
    window: Shape
    method: str | None = None
    checked: str | None = None
    reason: str = ""
    grid: tuple[str, ...] | None = field(default=None, repr=False)
    _pattern: Pattern | None = None
    _style: Style = field(default=Style.of(None, None, None, 2), repr=False)
    _rules: Rules = field(repr=False)

    @property
    def found(self) -> bool:
        return self._pattern is not None

    @property
    def pattern(self) -> Pattern:
        """The pattern. If there is none, an error that gives the reason."""
        if self._pattern is None:
            raise OutplayError(f"{self.status}: {self.reason}")
        return self._pattern

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.grid.plot import plot_pattern

        return plot_pattern(self.pattern, ax)

    def to_bytes(self, ending: str) -> bytes:
        if ending == ".json":  # The recipe alone holds the cells.
            return Result.to_bytes(replace(self, grid=None), ending)
        return self._style.render(self.pattern.cells, ending)

    def _saved(self) -> dict[str, Any]:
        if self._pattern is None:
            return {"problem": problem_of(self.size, self._rules)}
        return describe(self._pattern)


@timed
def make(
    size: Size | None = None,
    window: Size | None = None,
    *,
    colours: Whole = 2,
    torus: bool = False,
    turns: bool = False,
    distance: Whole = 1,
    seed: Whole = 0,
    cell: float | str | None = None,
    style: str | None = None,
    pixels: Whole | None = None,
    paper: str | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Made:
    """A checked pattern: a pseudo-random array, a de Bruijn torus, or one found by search.

    Parameters
    ----------
    size : str, int or (int, int), optional
        The pattern's rows and columns. By default, a board that fills the `paper`, with `turns`.
    window, colours, torus, turns, distance
        The rules, as for `check`. By default the window is the smallest, square or a column
        wider (with `turns`, square), for which a short try finds a pattern.
    seed : int
        Another seed gives another pattern, and so does another size.
    cell, style, pixels, paper
        The look of its prints, as for `export`. The recipe keeps `cell`. With `paper` and `size`,
        the default cell is as large as one sheet allows, and at least 5 mm.
    time_limit, workers, control
        Seconds allowed (None for no limit), threads, and a `Control` to watch or stop it.

    Returns
    -------
    Made

    References
    ----------
    MacWilliams and Sloane, "Pseudo-random sequences and arrays", 1976.
    Fan, Fan, Ma and Siu, on de Bruijn arrays, 1985.

    Examples
    --------
    >>> make("16x32", torus=True).pattern
    <Pattern 16x32, window 3x3, by lifted torus>
    """
    look = Style.of(cell, style, pixels, as_colours(colours), paper)
    if size is not None:
        shape = as_shape(size, "size")
        if look.paper is not None and cell is None:
            look = replace(look, cell=look.paper.usual_cell(shape))
    elif look.paper is not None:
        shape, turns = look.paper.board(look.cell), turns or not torus
    else:
        raise InputError('give a `size`, or a sheet to fill, as with `paper="a4"`', "size")
    rules = Rules.of(1 if window is None else window, colours, torus, turns, distance)
    rules.require_fit(shape)
    # With one seed for all sizes, a board would be a part of the next larger, and pass for it.
    seed = int(sha256(f"{shape} {as_whole(seed, 'seed', 0)}".encode()).hexdigest()[:12], 16)
    with Search(time_limit, workers, control) as search:
        if window is None:
            made = _with_smallest_window(shape, rules, seed, search)
        else:
            made = _build(shape, rules, seed, search, search, rounds=None)
        if made.status == "not found" and not search.over:
            limits.SEARCHED_CELLS.enforce(shape.area, "size", place="no construction fits")
    if not made.found:
        return made
    pattern = replace(made.pattern, cell=None if cell is None and paper is None else look.cell)
    lines = lines_of(pattern.cells) if max(shape) <= _SHOWN_SIDE else None
    return replace(made, grid=lines, _pattern=pattern, _style=replace(look, whole=pattern))


def _with_smallest_window(size: Shape, rules: Rules, seed: int, search: Search) -> Made:
    """Give each window a short try, smallest first; then the largest open one all the time."""
    undecided: list[Rules] = []
    for window in small_windows(size, rules.colours, square=rules.turns):
        tried = replace(rules, window=window)
        made = _build(size, tried, seed, search, search.within(search.remaining / 2), _QUICK_ROUNDS)
        if made.found:
            smaller = " or ".join(str(earlier.window) for earlier in undecided)
            reason = f"a short try found none with a {smaller} window" if smaller else ""
            return replace(made, reason=reason)
        if made.status == "not found":
            undecided.append(tried)
    if not undecided:
        return made
    if not search.over:
        limits.SEARCHED_CELLS.enforce(size.area, "size", place="no construction fits")
    return _build(size, undecided[-1], seed, search, search, rounds=None)


def _build(
    size: Shape, rules: Rules, seed: int, search: Search, deadline: Deadline, rounds: int | None
) -> Made:
    failed = Made(status="impossible", size=size, window=rules.window, _rules=rules)
    if (windows := rules.places(size).area) > rules.capacity:
        return replace(failed, reason=_counting_argument(size, rules, windows))
    recipe = _construct(size, rules, seed, deadline)
    if recipe is None and size.area <= limits.SEARCHED_CELLS.most:
        recipe, exhausted = _search(size, rules, seed, search, deadline, rounds)
        if exhausted:
            return replace(failed, reason="a search of every colouring found no pattern")
    if recipe is None:
        reason = (
            f"no pattern was found in the time, and none is ruled out: it needs {windows:,} "
            f"windows, and counting allows {rules.capacity:,}"
        )
        return replace(failed, status="not found", reason=reason)
    pattern = Pattern(size, rules, recipe)
    hurried = isinstance(recipe, Folded) and size.area > _CHECKED_A_SECOND * (
        search.remaining + 0.2
    )
    if not hurried and not pattern.check().valid:  # `fold` gives only what it has proved.
        raise OutplayError(f"the {recipe.method} gave a grid with a clash: this is a bug")
    checked = "algebra" if hurried or pattern.needs_algebra else "every window"
    return replace(failed, status="found", method=recipe.method, checked=checked, _pattern=pattern)


def _counting_argument(size: Shape, rules: Rules, windows: int) -> str:
    conditions = [f"{rules.colours} colours"]
    conditions += ["turns"] if rules.turns else []
    conditions += [f"distance {rules.distance}"] if rules.distance > 1 else []
    return (
        f"a {size} {'torus' if rules.torus else 'grid'} has {windows:,} windows of {rules.window}, "
        f"and with {' and '.join(conditions)} no more than {rules.capacity:,} can differ"
    )


def _construct(size: Shape, rules: Rules, seed: int, deadline: Deadline) -> Recipe | None:
    recipe: Recipe | None = fold(size, rules, rules.colours, seed, deadline)
    places = rules.places(size)
    liftable = not rules.turns and rules.distance == 1 and size.area <= limits.CELLS.most
    if recipe is None and liftable and (rules.torus or 2 * places.area > rules.capacity):
        recipe = lift(places, rules, seed, deadline)  # A flat grid is an unrolled torus.
    if recipe is None and size.area > limits.SEARCHED_CELLS.most and not prime_power(rules.colours):
        fewer = next(n for n in range(rules.colours, 1, -1) if prime_power(n))
        recipe = fold(size, rules, fewer, seed, deadline)
    return recipe


def _search(
    size: Shape, rules: Rules, seed: int, search: Search, deadline: Deadline, rounds: int | None
) -> tuple[Stored | None, bool]:
    """A pattern, and whether there is proved to be none.

    Each round lays strips with more effort. A small grid also gets restarts of the exhaustive
    search, which find most tight patterns, and one long run of it, which may end in a proof.
    """
    small = size.area <= _WALKED_CELLS
    if rounds and not small and scarcity(size, rules) > _HOPELESS_SCARCITY:
        return None, False
    proof, restarts = (Backtracker.whole(size, rules) if small else None for _ in "12")
    if proof is not None:
        proof.shuffle(seed)
    attempts = count(seed << 32)
    plans = zip(range(rounds) if rounds else count(), efforts(size, rules), strict=False)
    for round_number, effort in takewhile(lambda _: not deadline.over, plans):
        if proof is not None and restarts is not None:
            for _ in takewhile(lambda _: not deadline.over, range(1 << min(round_number, 6))):
                restarts.shuffle(next(attempts))
                for walk in (proof, restarts):
                    if len(found := walk.advance(1)[0]):
                        return Stored(found.reshape(size)), False
                    if walk.finished:
                        return None, True
        cells = lay(size, rules, effort, next(attempts), deadline, search.report)
        if cells is not None:
            return Stored(cells), False
    return None, False
