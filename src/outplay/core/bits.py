"""Processor instructions on the bits of a word, for use inside kernels."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

as_word = cast(Callable[[Any], int], np.int64)
"""A plain 64-bit integer. Numba compiles a kernel anew for each literal that it is passed."""


def _counter(emit: Callable[[Any, Any], Any]) -> Callable[[Any], int]:
    """A kernel function from a word of any integer type to an int64 count."""

    def count(typing_context: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            unsigned = types.Integer.from_bitwidth(word.bitwidth, signed=False)
            return context.cast(builder, emit(builder, arguments[0]), unsigned, types.int64)

        return (types.int64(word), generate) if isinstance(word, types.Integer) else None

    return cast(Callable[[Any], int], intrinsic(count))


popcount = _counter(lambda builder, word: builder.ctpop(word))
"""The number of set bits."""

trailing_zeros = _counter(lambda builder, word: builder.cttz(word, cgutils.false_bit))
"""The place of the lowest set bit; the word's width if none is set."""
