"""Pseudo-random arrays: patterns folded from a maximal-length sequence.

After MacWilliams and Sloane (1976).
Take a generator g of a finite field, and give the cell at (r, c) the element g^(a·r + b·c).
Its colour is that element's lowest coefficients. A window is then a linear function of the
element at its top-left cell. If the function is one-to-one and the places have different
exponents, all windows differ; and if the window has more cells than the field needs, the
windows are the words of a linear code, whose distance they keep.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb, gcd
from random import Random
from typing import ClassVar

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.jit import lean_kernel
from outplay.core.search import Deadline
from outplay.grid._construct.finite_field import (
    ELEMENT_BITS,
    Field,
    each_times,
    factors,
    first_powers,
    generates,
    lane_bits,
    new_field,
    plus,
    power,
    reduce_rows,
    times,
)
from outplay.grid._model.rules import Cells, Rules, Shape

_CODEWORDS = 2_000_000
_TRIES = 60


@dataclass(frozen=True)
class Folded:
    """A recipe. A colour is made of `digits` coefficients.

    By its `fold`, the sequence runs along "rows" or down "columns", `stride` to a line, or round
    a torus on a "diagonal".
    """

    method: ClassVar[str] = "folded sequence"

    size: Shape
    field: Field
    generator: int
    digits: int
    fold: str
    stride: int

    @property
    def steps(self) -> tuple[int, int]:
        """How much the exponent grows from row to row, and from column to column."""
        if self.fold == "diagonal":
            return self.field.order // self.size.rows, self.field.order // self.size.columns
        return (self.stride, 1) if self.fold == "rows" else (1, self.stride)

    def elements(self, rows: Ints, columns: Ints) -> Ints:
        """The elements at these cells."""
        exponents = (rows * self.steps[0] + columns * self.steps[1]) % self.field.order
        found: Ints = self._powers[0][exponents & 1023]
        for level in range(1, len(self._powers)):
            found = each_times(
                self.field, found, self._powers[level][exponents >> 10 * level & 1023]
            )
        return found

    def blocks(self, rows: Ints, columns: Ints, shape: Shape) -> Cells:
        blocks = np.empty((len(rows), *shape), np.uint8)
        _draw(self.field, self.elements(rows, columns), *self._products, self._colours, blocks)
        return blocks

    def equations(self, shape: Shape, cells: Ints | None = None) -> Ints:
        """By coefficient of the top-left element, cell of a block and digit of its colour:
        what the one adds to the other."""
        cells = np.arange(shape.area) if cells is None else cells
        offsets = self.elements(*np.divmod(cells, shape.columns))
        basis = np.int64(1) << self.field.lane * np.arange(self.field.degree)
        products = each_times(self.field, basis.repeat(len(cells)), np.tile(offsets, len(basis)))
        shifts = self.field.lane * np.arange(self.digits)
        digits: Ints = products[:, None] >> shifts & (1 << self.field.lane) - 1
        return digits.reshape(len(basis), len(cells), self.digits)

    def proves(self, rules: Rules) -> bool:
        """Whether algebra alone shows that this is a pattern."""
        return (
            self._places_differ(rules)
            and generates(self.field, self.generator)
            and self._windows_differ(rules)
        )

    def _places_differ(self, rules: Rules) -> bool:
        if self.fold == "diagonal":
            return gcd(*self.size) == 1 and self.field.order % self.size.area == 0
        places = rules.places(self.size)
        lines, length = places if self.fold == "rows" else places.transposed
        last = (lines - 1) * self.stride + length - 1
        return not rules.torus and length <= self.stride and last < self.field.order

    def _windows_differ(self, rules: Rules) -> bool:
        """A window less a turned one is a word of the code that both kinds span."""
        upright = self.equations(rules.window).reshape(-1, *rules.window, self.digits)
        turned = [np.rot90(upright, turn, (1, 2)) for turn in rules.quarter_turns[1:3]]
        codes = [np.concatenate([upright, view]) for view in turned] or [upright]
        return all(
            _keeps_distance(code.reshape(len(code), -1), self.field.prime, self.digits, rules)
            for code in codes
        )

    @cached_property
    def _powers(self) -> list[Ints]:
        """By level: the generator to the powers 1024^level times 0 to 1023."""
        return [
            first_powers(self.field, power(self.field, self.generator, 1 << shift), count)
            for shift in range(0, self.field.order.bit_length(), 10)
            for count in [min((self.field.order >> shift) + 1, 1024)]
        ]

    @cached_property
    def _products(self) -> tuple[int, Ints]:
        """The step down, and by group of lanes each value of those lanes times the step across."""
        field = self.field
        down, across = (power(field, self.generator, step) for step in self.steps)
        group = 8 // field.lane * field.lane
        shifts = np.arange(0, field.lane * field.degree, group)
        parts = (np.arange(1 << group) << shifts[:, None]).ravel()
        return down, each_times(field, parts, np.full(len(parts), across)).reshape(len(shifts), -1)

    @cached_property
    def _colours(self) -> Cells:
        """By the value of an element's lowest lanes: its colour."""
        digits = self.field.coefficients(np.arange(1 << self.field.lane * self.digits))
        weights = self.field.prime ** np.arange(self.digits)
        return (digits[:, : self.digits] @ weights).astype(np.uint8)


@lean_kernel
def _draw(
    field: Field, corners: Ints, down: int, across: Ints, colours: Cells, blocks: Cells
) -> None:
    group, group_mask = 8 // field.lane * field.lane, across.shape[1] - 1
    for block in range(len(blocks)):
        first = corners[block]
        for row in range(blocks.shape[1]):
            element = first
            for column in range(blocks.shape[2]):
                blocks[block, row, column] = colours[element & len(colours) - 1]
                rest, element = element, 0
                for part in range(len(across)):
                    element = plus(field, element, across[part, np.uint64(rest & group_mask)])
                    rest >>= group
            first = times(field, first, down)


def _keeps_distance(code: Ints, prime: int, digits: int, rules: Rules) -> bool:
    """Whether the rows of `code` are independent and no sum of them colours too few cells.

    In echelon form a sum of k rows has k digits that are not 0, so few sums need trying.
    """
    rows, leads = reduce_rows(code, prime)
    if len(leads) < len(rows):
        return False
    longest = min((rules.distance - 1) * digits, len(rows))
    if sum(comb(len(rows), k + 1) * (prime - 1) ** k for k in range(longest)) > _CODEWORDS:
        return False
    basis = rows.astype(np.uint8)
    sums, last_rows = basis, np.arange(len(rows))
    for length in range(1, longest + 1):
        if sums.reshape(len(sums), -1, digits).any(axis=2).sum(axis=1).min() < rules.distance:
            return False
        if length < longest:
            shorter, last_rows = np.nonzero(last_rows[:, None] < np.arange(len(rows)))
            multiples = [(rows * factor % prime).astype(np.uint8) for factor in range(1, prime)]
            sums = np.concatenate([(sums[shorter] + m[last_rows]) % prime for m in multiples])
            last_rows = np.tile(last_rows, prime - 1)
    return True


def prime_power(colours: int) -> tuple[int, int] | None:
    """The prime and the exponent, if `colours` is a power of a prime."""
    prime = next(divisor for divisor in range(2, colours + 1) if colours % divisor == 0)
    return next(((prime, k) for k in range(1, colours) if prime**k == colours), None)


def fold(size: Shape, rules: Rules, colours: int, seed: int, deadline: Deadline) -> Folded | None:
    """A folded pattern in the first `colours` colours, over as small a field as will do."""
    if (split := prime_power(colours)) is None:
        return None
    (prime, digits), random = split, Random(seed)
    largest = (rules.window.area - rules.distance + 1) * digits // (2 if rules.turns else 1)
    tries = _TRIES if rules.distance == 1 else 20 * _TRIES
    for degree in range(digits, min(largest, ELEMENT_BITS // lane_bits(prime)) + 1):
        folds = list(_folds(size, rules, prime**degree - 1))
        folds = [way for way in folds if not is_own_mirror(way[1], prime**degree - 1)] or folds
        if not folds or factors(prime**degree - 1) is None:
            continue
        for attempt in range(tries):
            if deadline.over:
                return None
            recipe = Folded(
                size, *_random_field(prime, degree, random), digits, *folds[attempt % len(folds)]
            )
            if recipe.proves(rules):
                return recipe
        tries = _TRIES  # A larger field leaves fewer cells to keep a distance.
    return None


def is_own_mirror(stride: int, order: int) -> bool:
    """Whether Frobenius's map may swap rows with columns, and so hide a mirror image."""
    return stride > 1 and stride * stride % order == 1


def _folds(size: Shape, rules: Rules, order: int) -> Iterator[tuple[str, int]]:
    """Ways to fold a sequence of length `order` that give each place its own exponent."""
    if rules.torus:
        if gcd(*size) == 1 and order % size.area == 0:
            yield "diagonal", 0
        return
    places, window = rules.places(size), rules.window
    for name, (lines, length), least in (
        ("rows", places, window.columns),
        ("columns", places.transposed, window.rows),
    ):
        for stride in range(max(length, least), max(length, least) + 4):
            if (lines - 1) * stride + length <= order:
                yield name, stride


def _random_field(prime: int, degree: int, random: Random) -> tuple[Field, int]:
    """A field of this size, and a generator of it."""
    while True:
        overflow, element = ([int(random.random() * prime) for _ in range(degree)] for _ in "12")
        field = new_field(prime, overflow)
        if generates(field, field.element(element)):
            return field, field.element(element)
