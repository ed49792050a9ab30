"""From windows to places in a folded pattern, with no table of windows.

A window is a linear function of its top-left element, so a matrix gives the element back. The
element's discrete logarithm, by Pohlig and Hellman's method, is the place. A piece with wrong
cells is decoded by Prange's method: solve from a random few cells, and test on the rest.
"""

from math import ceil, comb
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import as_word, popcount
from outplay.core.jit import kernel, lean_kernel
from outplay.grid._construct.finite_field import (
    LARGEST_SUBGROUP,
    Field,
    digit_of,
    each_to_power,
    factors,
    first_powers,
    plus,
    power,
    reduce_rows,
    scaled,
)
from outplay.grid._construct.pseudo_random_array import Folded
from outplay.grid._decode.tables import ABSENT, Corners, KeyTable
from outplay.grid._model.rules import UNREAD, Cells, Rules, shape_of
from outplay.grid._model.windows import hash_word

_MOST_TRIES = 20_000
_MOST_CELLS = 400
_CERTAINTY = 16  # Each place is missed with chance e to the minus this.


class _Subgroup(NamedTuple):
    order: int
    logarithms: KeyTable


class FoldedDecoder:
    def __init__(self, recipe: Folded, rules: Rules) -> None:
        self._recipe, self._field, self._rules = recipe, recipe.field, rules
        self._places = rules.places(recipe.size)
        self._shares = self._inverse(rules)
        self._subgroups = [self._subgroup(order) for order in _coprime_orders(recipe.field.order)]

    def _inverse(self, rules: Rules) -> Ints:
        """By cell of a window and its colour: what it adds to the top-left element."""
        field, digits = self._field, self._recipe.digits
        code = self._recipe.equations(rules.window).reshape(field.degree, -1)
        reduced, leads = reduce_rows(
            np.hstack([code, np.eye(field.degree, dtype=int)]), field.prime
        )
        by_digit = np.zeros((code.shape[1], field.degree), np.int64)
        by_digit[leads] = reduced[:, code.shape[1] :]
        shares = self._digits(np.arange(rules.colours)) @ by_digit.reshape(-1, digits, field.degree)
        packed: Ints = (shares % field.prime << field.lane * np.arange(field.degree)).sum(axis=2)
        return packed

    def _digits(self, colours: Ints) -> Ints:
        prime = self._field.prime
        digits: Ints = colours[:, None] // prime ** np.arange(self._recipe.digits) % prime
        return digits

    def _subgroup(self, order: int) -> _Subgroup:
        field = self._field
        generator = power(field, self._recipe.generator, field.order // order)
        elements = first_powers(field, generator, order)
        return _Subgroup(order, KeyTable(elements, field.lane * field.degree))

    def look_up(self, windows: Cells) -> Ints:
        cells = np.ascontiguousarray(windows).reshape(len(windows), len(self._shares))
        return self._places_of(_corner_elements(self._field, self._shares, cells))

    def _places_of(self, elements: Ints) -> Ints:
        recipe, whole = self._recipe, self._field.order
        exponents, known = np.zeros(len(elements), np.int64), 1
        for order, logarithms in self._subgroups:
            residues = logarithms.find(each_to_power(self._field, elements, whole // order))
            exponents += (residues - exponents) % order * pow(known, -1, order) % order * known
            known *= order
        rows, columns = self._places
        if recipe.fold == "diagonal":
            step, rest = np.divmod(exponents, whole // recipe.size.area)
            row = step % recipe.size.rows * pow(recipe.size.columns, -1, recipe.size.rows)
            column = step % recipe.size.columns * pow(recipe.size.rows, -1, recipe.size.columns)
            row, column = np.where(rest, rows, row % recipe.size.rows), column % recipe.size.columns
        else:
            row, column = np.divmod(exponents, recipe.stride)[:: 1 if recipe.fold == "rows" else -1]
        inside = (elements != 0) & (row < rows) & (column < columns)
        return np.where(inside, row * columns + column, ABSENT)

    def near(self, piece: Cells, wrong: int) -> Corners | None:
        field, digits = self._field, self._recipe.digits
        read = np.flatnonzero(piece != UNREAD)
        read = read[np.linspace(0, len(read) - 1, min(len(read), _MOST_CELLS)).astype(int)]
        code = self._recipe.equations(shape_of(piece), read)
        rank = len(reduce_rows(code.reshape(field.degree, -1), field.prime)[1])
        guesses = field.prime ** (field.degree - rank)
        if guesses > _MOST_TRIES:
            return None
        equations = (code << field.lane * np.arange(field.degree)[:, None, None]).sum(axis=0)
        equations |= self._digits(piece.ravel()[read].astype(np.int64)) << field.lane * field.degree
        solved_from = max(min(ceil(rank / digits) + 1, len(read) - wrong), 0)
        clean = comb(max(len(read) - wrong, 0), solved_from) / comb(len(read), solved_from)
        tries = min(ceil(_CERTAINTY / clean) if wrong else 1, _MOST_TRIES // guesses)
        elements = _decode(field, equations, rank, tries, guesses, wrong)
        places = self._places_of(np.unique(elements))
        rows, columns = np.divmod(places[places >= 0], self._places.columns)
        room = self._rules.places(self._recipe.size, shape_of(piece))
        inside = (rows < room.rows) & (columns < room.columns)
        return rows[inside], columns[inside]


def _coprime_orders(order: int) -> list[int]:
    """`order` as a product of few coprime parts, each small enough for a table."""
    powers = sorted((factors(order) or {}).values(), reverse=True)
    for count in range(1, len(powers) + 1):
        parts = [1] * count
        for prime_power in powers:
            parts[parts.index(min(parts))] *= prime_power
        if max(parts) <= LARGEST_SUBGROUP:
            return parts
    return []


@kernel
def _corner_elements(field: Field, shares: Ints, windows: Cells) -> Ints:
    elements = np.zeros(len(windows), np.int64)
    for window in range(len(windows)):
        for cell in range(len(shares)):
            elements[window] = plus(field, elements[window], shares[cell, windows[window, cell]])
    return elements


@kernel
def _decode(field: Field, equations: Ints, rank: int, tries: int, guesses: int, wrong: int) -> Ints:
    """Elements that break the equations of `wrong` cells at most.

    An equation is packed as an element is, with its right-hand side in one more lane.
    """
    found, count = np.empty(tries * guesses, np.int64), 0
    order, basis = np.arange(len(equations)), np.empty(field.degree, np.int64)
    for attempt in range(tries):
        for place in range(field.degree):
            basis[place] = 0
        independent = drawn = 0
        while independent < rank:
            other = drawn + hash_word(attempt << 20 | drawn) % (len(order) - drawn)
            order[drawn], order[other] = order[other], order[drawn]
            for digit in range(equations.shape[1]):
                independent += _insert(field, basis, equations[order[drawn], digit])
            drawn += 1
        for guess in range(guesses):
            found[count] = _solve(field, basis, guess)
            count += _breaks_few(field, equations, found[count], wrong)
    return found[:count]


@lean_kernel
def _insert(field: Field, basis: Ints, equation: int) -> bool:
    """Add an equation to an echelon basis, if it is independent of those there."""
    for place in range(field.degree):
        leading = digit_of(field, equation, place)
        if not leading:
            continue
        if not basis[place]:
            inverse = 1
            while inverse * leading % field.prime != 1:
                inverse += 1
            basis[place] = scaled(field, equation, inverse)
            return True
        equation = plus(field, equation, scaled(field, basis[place], field.prime - leading))
    return False


@kernel
def _shortfall(field: Field, equation: int, element: int) -> int:
    """An equation's right-hand side less its left-hand side at `element`."""
    total = digit_of(field, equation, field.degree)
    if field.prime == 2:
        return total ^ popcount(equation & element) & 1
    for place in range(field.degree):
        total -= digit_of(field, equation, place) * digit_of(field, element, place)
    return total % field.prime


@lean_kernel
def _solve(field: Field, basis: Ints, guess: int) -> int:
    """The solution whose undetermined coefficients are the digits of `guess`."""
    element = as_word(0)
    for place in range(field.degree - 1, -1, -1):
        if basis[place]:
            digit = _shortfall(field, basis[place], element)
        else:
            guess, digit = divmod(guess, field.prime)
        element |= digit << field.lane * place
    return element


@lean_kernel
def _breaks_few(field: Field, equations: Ints, element: int, wrong: int) -> bool:
    for cell in range(len(equations)):
        broken = False
        for digit in range(equations.shape[1]):
            broken |= _shortfall(field, equations[cell, digit], element) != 0
        wrong -= broken
        if wrong < 0:
            return False
    return True
