"""For the checker: each kind of saved result, and the tests of its claims."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from outplay.core.errors import InputError
from outplay.core.search import UnfinishedError
from outplay.files.verdict import Claims
from outplay.grid._check.counts import count_kinds, count_patterns, has_pattern, too_few_windows
from outplay.grid._check.recipes import SavedGrid
from outplay.grid._check.windows import are_patterns, distinct_windows, far_apart
from outplay.grid._model import limits
from outplay.grid._model.rules import SYMBOLS, UNREAD, Cells, Shape, as_shape, shape_of
from outplay.grid._model.saved import Problem, SavedPattern

Count = Annotated[int, Meta(ge=0)]

_COLOURINGS = 1 << 20
_PAIRED_WINDOWS = 50_000
_COMPARED_CELLS = 2_000_000_000


class _Place(Struct):
    row: int
    column: int
    turn: Literal[0, 1, 2, 3]


class _Clash(Struct):
    window: list[str]
    places: list[_Place]
    distance: Count


class _InPattern(Struct):
    pattern: SavedPattern


class _Piece(_InPattern):
    piece: list[str]
    picture: bool
    turns: bool
    window: str


class Checked(Struct):
    problem: _InPattern
    valid: bool
    size: str
    window: str
    windows: int
    distinct: int
    clashes: list[_Clash]
    distance: int | None = None


class Counted(Struct):
    problem: Problem
    value: Count
    lower: Count
    upper: Count
    status: Literal["optimal", "bounded"]
    size: str
    window: str
    exact: str | None = None
    count: int | None = None
    up_to_symmetry: int | None = None
    up_to_symmetry_and_colours: int | None = None
    patterns: list[list[str]] | None = None


class Unmade(Struct):
    problem: Problem
    status: Literal["impossible", "not found"]
    size: str
    window: str


class Located(Struct):
    problem: _Piece
    status: Literal["found", "absent", "ambiguous"]
    row: int | None = None
    column: int | None = None
    turn: Literal[0, 1, 2, 3] | None = None
    mended: Count | None = None
    piece: list[str] | None = None


def _validity(
    grid: SavedGrid, claims: Claims, saved: SavedPattern | Checked, claimed: bool
) -> None:
    """Check the claim that the grid is a pattern, or that it is not."""
    rules, windows = grid.rules, grid.rules.places(grid.size).area
    alike = (saved.size, saved.window) == (str(grid.size), str(rules.window))
    claims.test(alike, "the size and window are the problem's")
    if grid.is_small or grid.sequence is None:
        distinct, valid = (each[0] for each in distinct_windows(grid.block(grid.size)[None], rules))
    else:
        distinct, valid = windows, grid.sequence.is_pattern()
    if isinstance(saved, Checked):
        claim = f"{saved.distinct:,} of {saved.windows:,} windows are different"
        holds = (saved.windows, saved.distinct) == (windows, distinct)
        claims.test(holds, claim, f"{distinct:,} of {windows:,} are")
    apart = f"differ in {rules.distance} cells or more" if rules.distance > 1 else "differ"
    if rules.distance > 1 and valid:
        if windows * len(rules.quarter_turns) > _PAIRED_WINDOWS:
            claims.test(valid, f"all {windows:,} windows differ")
            claims.skip(f"all windows {apart}", "there are too many pairs")
            return
        valid = far_apart(grid.block(grid.size)[None], rules)[0]
    claims.test(valid == claimed, f"{'all' if claimed else 'not all'} {windows:,} windows {apart}")


def check_made(saved: SavedPattern, claims: Claims) -> None:
    _validity(SavedGrid(saved, claims), claims, saved, claimed=True)


def check_unmade(saved: Unmade, claims: Claims) -> None:
    size, rules = saved.problem.parse()
    alike = (saved.size, saved.window) == (str(size), str(rules.window))
    claims.test(alike, "the size and window are the problem's")
    claim = "there is no such pattern"
    if saved.status == "not found":
        claims.skip(claim, "none was ruled out")
    elif too_few_windows(size, rules):
        claims.proves(True, f"{claim}, by counting windows")
    else:
        try:
            exists = has_pattern(size, rules, claims.search)
        except UnfinishedError:
            claims.skip(claim, "time ran out" if claims.search.over else "the grid is too large")
        else:
            claims.proves(not exists, f"{claim}, by trying every colouring", "there is one")


def check_checked(saved: Checked, claims: Claims) -> None:
    grid = SavedGrid(saved.problem.pattern, claims)
    _validity(grid, claims, saved, saved.valid)
    real = all(_is_clash(grid, clash) for clash in saved.clashes)
    agree = saved.valid == (not saved.clashes) and saved.distance in (None, grid.rules.distance)
    claims.test(real and agree, f"the {len(saved.clashes):,} clashes listed are real")


def _is_clash(grid: SavedGrid, clash: _Clash) -> bool:
    places, window = {(at.row, at.column, at.turn) for at in clash.places}, grid.rules.window
    shown = _cells(clash.window)
    if shape_of(shown) != window or len(places) < 2 or clash.distance >= grid.rules.distance:
        return False
    if not all(grid.holds(window, r, c) and t in grid.rules.quarter_turns for r, c, t in places):
        return False
    views = (np.rot90(grid.block(window, row, column), turn) for row, column, turn in places)
    return {int((view != shown).sum()) for view in views} == {0, clash.distance}


def _cells(lines: list[str]) -> Cells:
    if len(set(map(len, lines))) != 1 or not lines[0] or set("".join(lines)) - set(SYMBOLS + "?"):
        raise InputError("a window, a piece or a pattern is not the rows of a grid")
    return np.array([[SYMBOLS.find(symbol) % 256 for symbol in line] for line in lines], np.uint8)


def check_counted(saved: Counted, claims: Claims) -> None:
    size, rules = saved.problem.parse()
    lower, upper, finished = saved.lower, saved.upper, saved.status == "optimal"
    agree = saved.value == lower <= upper and finished == (lower == upper)
    agree &= (saved.size, saved.window) == (str(size), str(rules.window))
    agree &= saved.count == (lower if finished else None) and saved.exact in (None, str(lower))
    claim = f"there are {lower:,}{'' if finished else f' to {upper:,}'} patterns"
    kinds = saved.up_to_symmetry, saved.up_to_symmetry_and_colours
    if not claims.test(agree, "the count and its bounds agree"):
        return
    try:
        if not finished and (size.area > 64 or rules.colours**size.area > _COLOURINGS):
            raise UnfinishedError
        if not too_few_windows(size, rules):
            limits.COUNTED_CELLS.enforce(size.area)
        true = count_patterns(size, rules, claims.search, upper)
        found = "there are more" if true > upper else f"there are {true:,}"
        claims.proves(lower <= true <= upper, f"{claim}, by counting again", found)
        if true == upper and kinds != (None, None):
            claim = "the counts up to symmetry"
            limits.SYMMETRY_COLOURS.enforce(rules.colours)
            orbits = count_kinds(size, rules, true, claims.search)
            claims.test(kinds == orbits, f"{claim}, by Burnside's lemma", f"they are {orbits}")
    except UnfinishedError:
        claims.skip(claim, "time ran out")
    if saved.patterns is not None:
        listed = [_cells(pattern) for pattern in saved.patterns]
        fit = all(shape_of(cells) == size and cells.max() < rules.colours for cells in listed)
        different = len({cells.tobytes() for cells in listed}) == len(listed) == saved.count
        valid = fit and different and (not listed or are_patterns(np.array(listed), rules).all())
        claims.test(valid, f"the list holds {saved.value:,} different patterns")


def check_located(saved: Located, claims: Claims) -> None:
    problem, status = saved.problem, saved.status
    grid = SavedGrid(problem.pattern, claims)
    if problem.picture:
        claims.skip("what the picture shows: it is not saved")
        if status != "found":
            return
    piece, turned = _cells(problem.piece), grid.rules.turns or problem.turns or problem.picture
    window = Shape(1, 1) if problem.picture else as_shape(problem.window, "window")
    views = {turn: np.rot90(piece, -turn) for turn in range(4 if turned else 1)}
    views = {turn: view for turn, view in views.items() if shape_of(view).holds(window)}
    if not views:
        raise InputError("the piece is smaller than the window")
    if status == "found":
        if saved.row is None or saved.column is None or saved.turn is None:
            raise InputError("the piece was found, but has no place")
        row, column, view = saved.row, saved.column, views.get(saved.turn)
        wrong = -1
        if view is not None and grid.holds(shape_of(view), row, column):
            wrong = ((grid.block(shape_of(view), row, column) != view) & (view != UNREAD)).sum()
        claim = f"the piece is from row {row}, column {column}, with {saved.mended} wrong cells"
        claims.test(wrong == saved.mended and saved.piece in (None, problem.piece), claim)
    claim = {
        "found": "no other place fits as well",
        "absent": "no place fits exactly",
        "ambiguous": "several places fit equally well",
    }[status]
    if not grid.is_small or grid.size.area * piece.size * len(views) > _COMPARED_CELLS:
        claims.skip(claim, "there are too many to try")
        return
    everywhere = np.concatenate([_wrong_everywhere(grid, view) for view in views.values()])
    fewest = everywhere.min(initial=piece.size + 1)
    best = np.count_nonzero(everywhere == fewest)
    if status == "found":
        claims.test(best == 1 and fewest == saved.mended, claim)
    else:
        claims.test(fewest > 0 if status == "absent" else best > 1, claim)


def _wrong_everywhere(grid: SavedGrid, view: Cells) -> NDArray[np.int32]:
    """For each place, the piece's wrong cells there."""
    room = grid.rules.places(grid.size, shape_of(view))
    wrong = np.zeros(room, np.int32)
    if room.area:
        cells = grid.block(Shape(*(np.add(room, view.shape) - 1).tolist()))
        for row, column in np.argwhere(view != UNREAD):
            wrong += cells[row:, column:][: room.rows, : room.columns] != view[row, column]
    return wrong.ravel()
