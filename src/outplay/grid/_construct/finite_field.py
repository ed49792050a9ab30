"""Arithmetic in a finite field: polynomials over the integers modulo a prime.

An element is one word. Its coefficients lie in *lanes* of a few bits, the constant term
lowest, with a spare bit in each lane so that all of them are added at once.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import as_word
from outplay.core.jit import kernel

ELEMENT_BITS = 56
LARGEST_SUBGROUP = 1 << 20


class Field(NamedTuple):
    prime: int
    degree: int
    lane: int
    ones: int  # 1 in every lane.
    overflow: int  # x to the power `degree`, reduced.

    @property
    def order(self) -> int:
        """The number of elements other than 0."""
        return int(self.prime**self.degree) - 1

    def element(self, coefficients: Sequence[int]) -> int:
        return sum(int(digit) << self.lane * power for power, digit in enumerate(coefficients))

    def coefficients(self, elements: Ints) -> Ints:
        shifts = self.lane * np.arange(self.degree)
        digits: Ints = elements[..., None] >> shifts & (1 << self.lane) - 1
        return digits


def lane_bits(prime: int) -> int:
    return 1 if prime == 2 else prime.bit_length() + 1


def new_field(prime: int, overflow: Sequence[int]) -> Field:
    """Polynomials modulo x^n − `overflow`. They are a field if `generates` holds for one."""
    lane = lane_bits(prime)
    field = Field(prime, len(overflow), lane, sum(1 << s for s in range(0, 63 - lane, lane)), 0)
    return field._replace(overflow=field.element(overflow))


@cache
def factors(number: int) -> dict[int, int] | None:
    """Each prime of `number` with its whole power, or None if one is too large for a table."""
    found: dict[int, int] = {}
    trials = np.arange(2, min(number, LARGEST_SUBGROUP) + 1)
    for prime in trials[number % trials == 0].tolist():
        while number % prime == 0:
            found[prime] = found.get(prime, 1) * prime
            number //= prime
    return found if number == 1 and max(found.values(), default=1) <= LARGEST_SUBGROUP else None


def generates(field: Field, element: int) -> bool:
    """Whether the powers of `element` are all the elements but 0."""
    primes = factors(field.order)
    return (
        primes is not None
        and power(field, element, field.order) == 1
        and all(power(field, element, field.order // prime) != 1 for prime in primes)
    )


@kernel(forceinline=True)
def plus(field: Field, one: int, other: int) -> int:
    if field.prime == 2:
        return one ^ other
    total, spare = one + other, field.lane - 1
    too_large = (total + field.ones * ((1 << spare) - field.prime)) >> spare & field.ones
    return total - too_large * field.prime


@kernel(forceinline=True)
def digit_of(field: Field, element: int, place: int) -> int:
    return element >> field.lane * place & (1 << field.lane) - 1


@kernel
def scaled(field: Field, element: int, digit: int) -> int:
    total = element & -(digit & 1)
    for bit in range(1, field.lane - 1):
        element = plus(field, element, element)
        total = plus(field, total, element & -(digit >> bit & 1))
    return total


@kernel
def times(field: Field, one: int, other: int) -> int:
    product, top = as_word(0), field.degree - 1
    below_top = (1 << field.lane * top) - 1
    if field.prime == 2:
        for place in range(top, -1, -1):
            added = one & -(other >> place & 1)
            product = (product & below_top) << 1 ^ added ^ field.overflow & -(product >> top)
        return product
    for place in range(top, -1, -1):
        reduced = scaled(field, field.overflow, digit_of(field, product, top))
        added = scaled(field, one, digit_of(field, other, place))
        product = plus(field, plus(field, (product & below_top) << field.lane, added), reduced)
    return product


@kernel
def power(field: Field, element: int, exponent: int) -> int:
    total = as_word(1)
    while exponent:
        if exponent & 1:
            total = times(field, total, element)
        element, exponent = times(field, element, element), exponent >> 1
    return total


@kernel
def each_to_power(field: Field, elements: Ints, exponent: int) -> Ints:
    found = np.empty_like(elements)
    for index in range(len(elements)):
        found[index] = power(field, elements[index], exponent)
    return found


@kernel
def each_times(field: Field, elements: Ints, others: Ints) -> Ints:
    found = np.empty_like(elements)
    for index in range(len(elements)):
        found[index] = times(field, elements[index], others[index])
    return found


def first_powers(field: Field, element: int, count: int) -> Ints:
    """`element` to the powers 0 to `count` − 1."""
    found = np.ones(1, np.int64)
    while len(found) < count:
        more = found[: count - len(found)]
        factor = np.full(len(more), power(field, element, len(found)))
        found = np.concatenate([found, each_times(field, more, factor)])
    return found


def reduce_rows(matrix: Ints, prime: int) -> tuple[Ints, list[int]]:
    """The reduced echelon form modulo `prime`, and the columns of its leading ones."""
    matrix, leads = matrix % prime, list[int]()
    for column in range(matrix.shape[1]):
        row = len(leads)
        if row == len(matrix):
            break
        best = row + int(matrix[row:, column].argmax())
        if matrix[best, column]:
            leading = matrix[best] * pow(int(matrix[best, column]), -1, prime) % prime
            matrix[best] = matrix[row]
            matrix = (matrix - np.outer(matrix[:, column], leading)) % prime
            matrix[row] = leading
            leads.append(column)
    return matrix, leads
