"""Recomputes a saved grid result from the rules alone. It shares no code with the searches."""

import hashlib
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from outplay.core.arrays import Flags, Ints
from outplay.core.result import Claims, Verdict
from outplay.files.node import Node
from outplay.grid._check.recipes import Sequence, listed_cells
from outplay.grid._model import limits
from outplay.grid._model.rules import SYMBOLS, UNREAD, Cells, Rules, Shape, shape_of
from outplay.grid._model.saved import DIGEST_SIDE, saved_problem, saved_shape

_COLOURINGS = 1 << 20
_PAIRED_WINDOWS = 50_000
_COMPARED_CELLS = 2_000_000_000


def verify(document: Node) -> Verdict:
    """Which claims hold in a file that `make`, `check`, `count` or `locate` saved."""
    checkers = {
        "grid make": _made,
        "grid check": _checked,
        "grid count": _counted,
        "grid locate": _located,
    }
    claims = Claims()
    checkers[document["command"].text(*checkers)](document, claims)
    return claims.verdict()


class _Grid:
    """A saved pattern."""

    def __init__(self, saved: Node, claims: Claims) -> None:
        self.size, self.rules = saved_problem(saved["problem"])
        self._recipe = saved["recipe"]
        folded = self._recipe["kind"].text() == "folded"
        self.sequence = Sequence(self._recipe, self.size, self.rules) if folded else None
        corner = Shape(*(min(side, DIGEST_SIDE) for side in self.size)) if folded else self.size
        digest = hashlib.sha256(self.block(corner).tobytes()).hexdigest()
        claims.test(digest == saved["digest"].text(), "the recipe draws the cells that were saved")
        self.is_small = self.size.area <= limits.CELLS.most

    @cached_property
    def _listed(self) -> Cells:
        cells = listed_cells(self._recipe, self.rules.colours)
        if shape_of(cells) not in (self.size, self.rules.places(self.size)):
            self._recipe.fail(f"it does not draw a {self.size} pattern")
        return cells

    def block(self, shape: Shape, row: int = 0, column: int = 0) -> Cells:
        if self.sequence is not None:
            return self.sequence.draw(shape, row, column)
        rows = self._listed.take(range(row, row + shape.rows), 0, mode="wrap")
        return rows.take(range(column, column + shape.columns), 1, mode="wrap")

    def holds(self, shape: Shape, row: int, column: int) -> bool:
        room = self.rules.places(self.size, shape)
        return 0 <= row < room.rows and 0 <= column < room.columns


def _windows(grids: Cells, rules: Rules) -> Cells:
    """By grid (if there are many), place and cell: a view of every window."""
    if rules.torus:
        extra = [(0, 0)] * (grids.ndim - 2) + [(0, side - 1) for side in rules.window]
        grids = np.pad(grids, extra, "wrap")
    return sliding_window_view(grids, rules.window, (-2, -1))


def _numbers(windows: Cells, colours: int) -> NDArray[np.uint64]:
    """Each window read as one number."""
    numbers = np.zeros(windows.shape[:-2], np.uint64)
    for row, column in np.ndindex(windows.shape[-2:]):
        numbers *= np.uint64(colours)
        numbers += windows[..., row, column]
    return numbers


def _distinct(grids: Cells, rules: Rules) -> tuple[Ints, Flags]:
    """For each grid: how many of its windows differ, and whether every one tells its place."""
    windows = _windows(grids, rules)
    least = _numbers(windows, rules.colours).reshape(len(grids), -1)
    upright, symmetric = least.copy() if rules.turns else least, np.zeros(len(grids), np.bool_)
    for turn in rules.quarter_turns[1:]:
        turned = _numbers(np.rot90(windows, turn, (-2, -1)), rules.colours).reshape(len(grids), -1)
        symmetric |= (turned == upright).any(axis=1)
        np.minimum(least, turned, out=least)
    least.sort(axis=1)
    distinct = 1 + (least[:, 1:] != least[:, :-1]).sum(axis=1)
    return distinct, (distinct == least.shape[1]) & ~symmetric


def _far_apart(grids: Cells, rules: Rules) -> Flags:
    """For each grid: whether every pair of windows differs in enough cells."""
    windows, far = _windows(grids, rules), np.ones(len(grids), np.bool_)
    views = np.concatenate(
        [
            np.rot90(windows, turn, (-2, -1)).reshape(len(grids), -1, rules.window.area)
            for turn in rules.quarter_turns
        ],
        axis=1,
    )
    marks = np.concatenate(
        [views == colour for colour in range(rules.colours)], 2, dtype=np.float32
    )
    for start in range(0, views.shape[1] // len(rules.quarter_turns), 256):
        agreeing = marks[:, start : start + 256] @ marks[:, start:].swapaxes(1, 2)
        itself = np.arange(agreeing.shape[1])
        agreeing[:, itself, itself] = -rules.distance
        far &= (agreeing <= rules.window.area - rules.distance).all(axis=(1, 2))
    return far


def _are_patterns(grids: Cells, rules: Rules) -> Flags:
    valid = _distinct(grids, rules)[1]
    if rules.distance > 1 and valid.any():
        valid[valid] = _far_apart(grids[valid], rules)
    return valid


def _validity(grid: _Grid, claims: Claims, document: Node, claimed: bool) -> None:
    """Check the claim that the grid is a pattern, or that it is not."""
    rules, windows = grid.rules, grid.rules.places(grid.size).area
    stated = document["size"].text(), document["window"].text()
    claims.test(
        stated == (str(grid.size), str(rules.window)), "the size and window are the problem's"
    )
    if grid.is_small or grid.sequence is None:
        distinct, valid = (found[0] for found in _distinct(grid.block(grid.size)[None], rules))
    else:
        distinct, valid = windows, grid.sequence.is_pattern()
    if "distinct" in document:
        counts = document["windows"].whole(), document["distinct"].whole()
        claim = f"{counts[1]:,} of {counts[0]:,} windows are different"
        claims.test(counts == (windows, distinct), claim, f"{distinct:,} of {windows:,} are")
    apart = f"differ in {rules.distance} cells or more" if rules.distance > 1 else "differ"
    if rules.distance > 1 and valid:
        if windows * len(rules.quarter_turns) > _PAIRED_WINDOWS:
            claims.test(valid, f"all {windows:,} windows differ")
            claims.skip(f"whether all windows {apart}: there are too many pairs")
            return
        valid = _far_apart(grid.block(grid.size)[None], rules)[0]
    claims.test(valid == claimed, f"{'all' if claimed else 'not all'} {windows:,} windows {apart}")


def _made(document: Node, claims: Claims) -> None:
    _validity(_Grid(document, claims), claims, document, claimed=True)


def _checked(document: Node, claims: Claims) -> None:
    grid, valid = _Grid(document["problem"]["pattern"], claims), document["valid"].flag()
    _validity(grid, claims, document, valid)
    clashes = document["clashes"].items()
    real = all(_is_clash(grid, clash) for clash in clashes) and valid == (not clashes)
    claims.test(real, f"the {len(clashes):,} clashes listed are real")


def _is_clash(grid: _Grid, clash: Node) -> bool:
    places, window = {_place(place) for place in clash["places"].items()}, grid.rules.window
    shown, distance = _cells(clash["window"]), clash["distance"].whole(0)
    if shape_of(shown) != window or len(places) < 2 or distance >= grid.rules.distance:
        return False
    if not all(grid.holds(window, r, c) and t in grid.rules.quarter_turns for r, c, t in places):
        return False
    views = (np.rot90(grid.block(window, row, column), turn) for row, column, turn in places)
    return {int((view != shown).sum()) for view in views} == {0, distance}


def _place(place: Node) -> tuple[int, int, int]:
    return place["row"].whole(), place["column"].whole(), place["turn"].whole(0, 3)


def _cells(lines: Node) -> Cells:
    texts = [line.text() for line in lines.items()]
    if len(set(map(len, texts))) != 1 or not texts[0] or set("".join(texts)) - set(SYMBOLS + "?"):
        lines.fail("expected the rows of a grid")
    return np.array([[SYMBOLS.find(symbol) % 256 for symbol in text] for text in texts], np.uint8)


def _counted(document: Node, claims: Claims) -> None:
    size, rules = saved_problem(document["problem"])
    value, lower, upper = (document[key].whole(0) for key in ("value", "lower", "upper"))
    count = document["count"].whole() if "count" in document else None
    finished = document["status"].text() == "optimal"
    agree = value == lower <= upper and finished == (lower == upper)
    claims.test(agree and count == (value if finished else None), "the count and its bounds agree")
    claim = f"there are {lower:,}{'' if finished else f' to {upper:,}'} patterns"
    if size.area < 64 and rules.colours**size.area <= _COLOURINGS:
        true = _try_every_colouring(size, rules)
        claims.test(lower <= true <= upper, claim, f"there are {true:,}")
    elif rules.places(size).area * len(rules.quarter_turns) > rules.colours**rules.window.area:
        claims.test(lower == 0, claim, "there are more places than windows")
    else:
        claims.skip(f"{claim}: there are too many colourings to try")
    if "patterns" in document:
        listed = [_cells(pattern) for pattern in document["patterns"].items()]
        fit = all(shape_of(cells) == size and cells.max() < rules.colours for cells in listed)
        different = len({cells.tobytes() for cells in listed}) == len(listed) == count
        valid = fit and different and (not listed or _are_patterns(np.array(listed), rules).all())
        claims.test(valid, f"the list holds {value:,} different patterns")
    if "up_to_symmetry" in document:
        claims.skip("the counts up to symmetry")


def _try_every_colouring(size: Shape, rules: Rules) -> int:
    everything, weights = rules.colours**size.area, rules.colours ** np.arange(size.area)
    patterns = 0
    for start in range(0, everything, 8192):
        digits = np.arange(start, min(start + 8192, everything))[:, None] // weights % rules.colours
        patterns += int(_are_patterns(digits.astype(np.uint8).reshape(-1, *size), rules).sum())
    return patterns


def _located(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    grid, status = (
        _Grid(problem["pattern"], claims),
        document["status"].text("found", "absent", "ambiguous"),
    )
    if problem["picture"].flag():
        claims.skip("what the picture shows: it is not saved")
        if status != "found":
            return
    piece = _cells(problem["piece"])
    turned = grid.rules.turns or problem["turns"].flag() or problem["picture"].flag()
    window = Shape(1, 1) if problem["picture"].flag() else saved_shape(problem["window"])
    views = {turn: np.rot90(piece, -turn) for turn in range(4 if turned else 1)}
    views = {turn: view for turn, view in views.items() if shape_of(view).holds(window)}
    if not views:
        problem["piece"].fail("it is smaller than the window")
    if status == "found":
        row, column, turn = _place(document)
        mended, view = document["mended"].whole(0), views.get(turn, piece)
        inside = turn in views and grid.holds(shape_of(view), row, column)
        fits = (
            inside
            and mended
            == ((grid.block(shape_of(view), row, column) != view) & (view != UNREAD)).sum()
        )
        claims.test(
            fits, f"the piece is from row {row}, column {column}, with {mended} wrong cells"
        )
    claim = {
        "found": "no other place fits as well",
        "absent": "no place fits exactly",
        "ambiguous": "several places fit equally well",
    }[status]
    if not grid.is_small or grid.size.area * piece.size * len(views) > _COMPARED_CELLS:
        claims.skip(f"{claim}: there are too many to try")
        return
    wrong = np.concatenate([_wrong_everywhere(grid, view) for view in views.values()])
    fewest = wrong.min(initial=piece.size + 1)
    best = np.count_nonzero(wrong == fewest)
    if status == "found":
        claims.test(best == 1 and fewest == mended, claim)
    else:
        claims.test(fewest > 0 if status == "absent" else best > 1, claim)


def _wrong_everywhere(grid: _Grid, view: Cells) -> NDArray[np.int32]:
    """For each place, the piece's wrong cells there."""
    room = grid.rules.places(grid.size, shape_of(view))
    wrong = np.zeros(room, np.int32)
    if room.area:
        cells = grid.block(Shape(*(np.add(room, view.shape) - 1).tolist()))
        for row, column in np.argwhere(view != UNREAD):
            wrong += cells[row:, column:][: room.rows, : room.columns] != view[row, column]
    return wrong.ravel()
