"""A hash table of solved positions that threads share without locks.

A row is two key words and a value. Each is written once, from zero, and no true word is
zero, so a reader that meets a half-written row just misses. One compare-and-swap claims a row.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba import types
from numba.extending import intrinsic

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.tournament._exact.canonical_form import scramble

_ROW = 3


class Memo(NamedTuple):
    """The same rows, seen as words and as numbers."""

    words: Ints
    numbers: Floats
    mask: int


def new_memo(rows: int) -> Memo:
    """An empty table. `rows` is a power of two."""
    words = np.zeros(rows * _ROW, np.int64)
    return Memo(words, words.view(np.float64), rows - 1)


def _swap_if_zero(typing_context: Any, words: Any, index: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        address = builder.gep(array.data, [arguments[1]])
        zero = context.get_constant(types.int64, 0)
        swapped = builder.cmpxchg(address, zero, arguments[2], "monotonic", "monotonic")
        return builder.extract_value(swapped, 1)

    return types.boolean(words, types.int64, types.int64), generate


_claim = cast(Callable[[Ints, int, int], bool], intrinsic(_swap_if_zero))


@inner_kernel
def _home(high: int, low: int) -> int:
    return scramble(scramble(low) + high) >> 16


@inner_kernel
def probe(memo: Memo, high: int, low: int) -> float:
    """The value stored under a key, or 0."""
    row = _home(high, low) & memo.mask
    while memo.words[_ROW * row]:
        if memo.words[_ROW * row] == high and memo.words[_ROW * row + 1] == low:
            return float(memo.numbers[_ROW * row + 2])
        row = row + 1 & memo.mask
    return 0.0


@inner_kernel
def store(memo: Memo, high: int, low: int, value: float) -> None:
    """Store a value. The caller sees to it that the table never fills."""
    row = _home(high, low) & memo.mask
    while memo.words[_ROW * row] or not _claim(memo.words, _ROW * row, high):
        row = row + 1 & memo.mask
    memo.words[_ROW * row + 1] = low
    memo.numbers[_ROW * row + 2] = value


@lean_kernel
def copy_rows(old: Memo, new: Memo, first: int, end: int) -> None:
    for row in range(first, end):
        high, low = old.words[_ROW * row], old.words[_ROW * row + 1]
        if high:
            store(new, high, low, old.numbers[_ROW * row + 2])
