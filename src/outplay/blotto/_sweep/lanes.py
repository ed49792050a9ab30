"""Rows of 16-bit lanes as single values inside kernels, so that they stay in registers.

Numba vectorises long loops, but a loop over one short row costs more than the row's arithmetic.
A row is three vectors of LLVM, which lowers them to what the processor has. Sums wrap around.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from outplay.core.arrays import Array

_PARTS, _WIDTH = 3, 16
LANES = _PARTS * _WIDTH

_LANE = ir.IntType(16)
_VECTOR = ir.VectorType(_LANE, _WIDTH)
_VECTORS = ir.ArrayType(_VECTOR, _PARTS)


class _Row(types.Type):  # type: ignore[misc]
    pass


@register_model(_Row)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTORS)


_ROW = _Row("row of lanes")


def _parts(context: Any, builder: Any, signature: Any, arguments: Any) -> list[tuple[Any, Any]]:
    """For the arguments (array, place, row): each vector's address there, and the row's vector."""
    rows, place, row = arguments
    data = context.make_array(signature.args[0])(context, builder, rows).data
    vectors = builder.bitcast(data, _VECTOR.as_pointer())
    first = builder.gep(vectors, [builder.mul(place, place.type(_PARTS))])
    return [
        (builder.gep(first, [place.type(part)]), builder.extract_value(row, part))
        for part in range(_PARTS)
    ]


def _zeros(typing_context: Any) -> Any:
    return _ROW(), lambda *_: ir.Constant(_VECTORS, None)


def _plus(typing_context: Any, rows: Any, place: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        parts = _parts(context, builder, *call)
        sums = [builder.add(builder.load(at, align=2), vector) for at, vector in parts]
        return cgutils.pack_array(builder, sums)

    return _ROW(rows, types.int64, _ROW), generate


def _put(typing_context: Any, rows: Any, place: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        for at, vector in _parts(context, builder, *call):
            builder.store(vector, at, align=2)
        return context.get_dummy_value()

    return types.void(rows, types.int64, _ROW), generate


def _masked_sum(typing_context: Any, masks: Any, place: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        parts = _parts(context, builder, *call)
        kept = [builder.and_(builder.load(at, align=2), vector) for at, vector in parts]
        total = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_LANE, [_VECTOR]), "llvm.vector.reduce.add.v16i16"
        )
        return builder.call(total, [reduce(builder.add, kept)])

    return types.uint16(masks, types.int64, _ROW), generate


zeros = cast(Callable[[], Any], intrinsic(_zeros))
"""A row of zeros."""
plus = cast(Callable[[Array, int, Any], Any], intrinsic(_plus))
"""`plus(rows, place, row)`: the row at that place of a flat array, added to `row`."""
put = cast(Callable[[Array, int, Any], None], intrinsic(_put))
"""`put(rows, place, row)`: store `row` there."""
masked_sum = cast(Callable[[Array, int, Any], int], intrinsic(_masked_sum))
"""`masked_sum(masks, place, row)`: the sum of the lanes of `row` that the mask there keeps."""
