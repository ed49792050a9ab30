"""For the checker: a saved recipe drawn from its definition alone, with matrices and sums."""

import hashlib
from functools import cached_property
from math import gcd, isqrt

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.errors import InputError
from outplay.files.verdict import Claims
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Rules, Shape, shape_of
from outplay.grid._model.saved import (
    DIGEST_SIDE,
    SavedFolded,
    SavedLifted,
    SavedPattern,
    SavedStored,
    unpacked,
)

_PRIME_POWERS = {
    p**k: (p, k) for p in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31) for k in range(1, 6)
}
_LARGEST_TRIAL = 1 << 20


class SavedGrid:
    """A saved pattern, once its digest has been tested."""

    def __init__(self, saved: SavedPattern, claims: Claims) -> None:
        (self.size, self.rules), recipe = saved.problem.parse(), saved.recipe
        self.is_small, self._recipe = self.size.area <= limits.CELLS.most, recipe
        self.sequence, corner = None, self.size
        if isinstance(recipe, SavedFolded):
            self.sequence = Sequence(recipe, self.size, self.rules)
            corner = Shape(*(min(side, DIGEST_SIDE) for side in self.size))
        digest = hashlib.sha256(self.block(corner).tobytes()).hexdigest()
        claims.test(digest == saved.digest, "the recipe draws the cells that were saved")

    @cached_property
    def _listed(self) -> Cells:
        assert not isinstance(self._recipe, SavedFolded)
        cells = _listed_cells(self._recipe, self.rules.colours, sum(self.rules.window))
        if shape_of(cells) not in (self.size, self.rules.places(self.size)):
            raise InputError(f"the recipe does not draw a {self.size} pattern")
        return cells

    def block(self, shape: Shape, row: int = 0, column: int = 0) -> Cells:
        if self.sequence is not None:
            return self.sequence.draw(shape, row, column)
        rows = self._listed.take(range(row, row + shape.rows), 0, mode="wrap")
        return rows.take(range(column, column + shape.columns), 1, mode="wrap")

    def holds(self, shape: Shape, row: int, column: int) -> bool:
        room = self.rules.places(self.size, shape)
        return 0 <= row < room.rows and 0 <= column < room.columns


class Sequence:
    """A folded recipe. An element is a row of coefficients, and a factor is a matrix."""

    def __init__(self, recipe: SavedFolded, size: Shape, rules: Rules) -> None:
        if recipe.colours not in _PRIME_POWERS or recipe.colours > rules.colours:
            raise InputError(f"the recipe's colours must be a prime power up to {rules.colours}")
        self.prime, self.digits = _PRIME_POWERS[recipe.colours]
        overflow, generator = np.array([recipe.overflow, recipe.generator]) % self.prime
        self.degree, self.size, self.rules = len(overflow), size, rules
        self.order = self.prime**self.degree - 1
        if self.degree < self.digits or self.order.bit_length() > 60:
            raise InputError(f"no recipe uses a field of degree {self.degree}")
        times_x = np.vstack([np.eye(self.degree, dtype=np.int64)[1:], overflow])
        self.generator = self._orbit(generator[None], times_x, self.degree)[:, 0]
        self.fold, self.stride = recipe.fold, recipe.stride
        self.steps = {
            "rows": (self.stride, 1),
            "columns": (1, self.stride),
            "diagonal": (self.order // size.rows, self.order // size.columns),
        }[self.fold]

    def _power(self, exponent: int) -> Ints:
        total, square = np.eye(self.degree, dtype=np.int64), self.generator
        for bit in f"{exponent:b}"[::-1]:
            total = total @ square % self.prime if bit == "1" else total
            square = square @ square % self.prime
        return total

    def _orbit(self, first: Ints, factor: Ints, count: int) -> Ints:
        """`first`, times `factor` again and again."""
        found = first[None]
        while len(found) < count:
            found = np.concatenate([found, found @ factor % self.prime])
            factor = factor @ factor % self.prime
        return found[:count]

    def _readers(self, columns: int) -> Ints:
        """By column and digit: the weights that give that digit from a row's first element."""
        lowest = np.eye(self.degree, dtype=np.int64)[: self.digits]
        return self._orbit(lowest, self._power(self.steps[1]).T, columns)

    def draw(self, shape: Shape, row: int = 0, column: int = 0) -> Cells:
        corner = self._power(row * self.steps[0] + column * self.steps[1])[:1]
        firsts = self._orbit(corner, self._power(self.steps[0]), shape.rows)[:, 0]
        readers, cells = self._readers(shape.columns).astype(np.float32), np.zeros(shape, np.uint8)
        for digit in range(self.digits):
            sums = (firsts.astype(np.float32) @ readers[:, digit].T).astype(np.uint16)
            cells += (sums % self.prime * self.prime**digit).astype(np.uint8)
        return cells

    def is_pattern(self) -> bool:
        """Whether places have different elements, and elements different windows."""
        return self._exponents_differ() and self._has_full_order() and self._windows_differ()

    def _exponents_differ(self) -> bool:
        if self.fold == "diagonal":
            return gcd(*self.size) == 1 and self.order % self.size.area == 0
        places = self.rules.places(self.size)
        lines, length = places if self.fold == "rows" else places.transposed
        fits = length <= self.stride and (lines - 1) * self.stride + length <= self.order
        return fits and not self.rules.torus

    def _has_full_order(self) -> bool:
        primes, rest = [], self.order
        for trial in range(2, min(isqrt(rest), _LARGEST_TRIAL) + 1):
            while rest % trial == 0:
                primes.append(trial)
                rest //= trial
        ones = [
            np.array_equal(self._power(self.order // divisor), self._power(0))
            for divisor in (1, *{*primes, rest} - {1})
        ]
        return rest < _LARGEST_TRIAL**2 and ones[0] and not any(ones[1:])

    def _windows_differ(self) -> bool:
        height, width = self.rules.window
        firsts = self._orbit(self._power(0), self._power(self.steps[0]), height)
        upright = np.einsum("rij,cdj->ircd", firsts, self._readers(width))
        turned = [np.rot90(upright, turn, (1, 2)) for turn in self.rules.quarter_turns[1:]]
        codes = [np.concatenate([upright, view]) for view in turned] or [upright]
        return all(self._independent(code.reshape(len(code), -1)) for code in codes)

    def _independent(self, rows: Ints) -> bool:
        while len(rows):
            first, rows = rows[0] % self.prime, rows[1:]
            if not first.any():
                return False
            lead = first.argmax()
            rows = (rows * first[lead] - np.outer(rows[:, lead], first)) % self.prime
        return True


def _listed_cells(recipe: SavedLifted | SavedStored, colours: int, lifts: int) -> Cells:
    """The cells of a stored recipe, or of one that is lifted no more than `lifts` times."""
    size = recipe.shape
    if isinstance(recipe, SavedStored):
        return unpacked(recipe.cells, size.area, colours).reshape(size)
    if lifts == 0:
        raise InputError("the recipe has more lifts than the window allows")
    tile, transposed = _listed_cells(recipe.parent, colours, lifts - 1), recipe.transposed
    if transposed:
        tile, size = tile.T, size.transposed
    rows = [unpacked(recipe.top, size.columns, colours)]
    for row in range(size.rows - 1):
        rows.append((rows[-1] + np.resize(tile[row % len(tile)], size.columns)) % colours)
    return np.array(rows).T if transposed else np.array(rows)
