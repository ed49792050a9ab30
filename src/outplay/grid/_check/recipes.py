"""For the checker: a saved recipe drawn from its definition alone, with matrices and sums."""

from math import gcd, isqrt

import numpy as np

from outplay.core.arrays import Ints
from outplay.files.node import Node
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Rules, Shape
from outplay.grid._model.saved import saved_shape, unpacked

_PRIME_POWERS = {
    p**k: (p, k) for p in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31) for k in range(1, 6)
}
_LARGEST_TRIAL = 1 << 20


class Sequence:
    """A folded recipe. An element is a row of coefficients, and a factor is a matrix."""

    def __init__(self, recipe: Node, size: Shape, rules: Rules) -> None:
        colours = recipe["colours"].whole(2, rules.colours)
        if colours not in _PRIME_POWERS:
            recipe["colours"].fail("expected a power of a prime")
        self.prime, self.digits = _PRIME_POWERS[colours]
        overflow = recipe["overflow"].array((None,), whole=True) % self.prime
        self.degree, self.size, self.rules = len(overflow), size, rules
        self.order = self.prime**self.degree - 1
        if self.degree < self.digits or self.order.bit_length() > 60:
            recipe["overflow"].fail(f"no field of degree {self.degree} is used")
        times_x = np.vstack([np.eye(self.degree, dtype=np.int64)[1:], overflow])
        generator = recipe["generator"].array((self.degree,), whole=True) % self.prime
        self.generator = self._orbit(generator[None], times_x, self.degree)[:, 0]
        self.fold = recipe["fold"].text("rows", "columns", "diagonal")
        self.stride = recipe["stride"].whole(0, 2 * limits.SIDE.most)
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


def listed_cells(recipe: Node, colours: int) -> Cells:
    """The cells of a stored or a lifted recipe."""
    size = saved_shape(recipe["size"])
    limits.CELLS.enforce(size.area, place=recipe.place)
    if recipe["kind"].text("stored", "lifted") == "stored":
        return unpacked(recipe["cells"], size.area, colours).reshape(size)
    tile, transposed = listed_cells(recipe["parent"], colours), recipe["transposed"].flag()
    if transposed:
        tile, size = tile.T, size.transposed
    rows = [unpacked(recipe["top"], size.columns, colours)]
    for row in range(size.rows - 1):
        rows.append((rows[-1] + np.resize(tile[row % len(tile)], size.columns)) % colours)
    return np.array(rows).T if transposed else np.array(rows)
