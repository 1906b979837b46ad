"""Sixteen floats at once, for kernels whose short inner loops the compiler would not vectorise.

They become the widest vector instructions that the processor has. Each lane rounds as a scalar
would, and `total` adds in a fixed order. Arrays are C-contiguous, and indexed as if flat.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
CACHE_LINE = 64


def padded_width(width: int) -> int:
    return -(-width // LANES) * LANES


def aligned_zeros(rows: int, columns: int, dtype: type = np.float32) -> np.ndarray:
    """Rows `padded_width` to whole lanes. Wide loads are much slower across two cache lines."""
    size = rows * padded_width(columns)
    room: np.ndarray = np.zeros(size + CACHE_LINE, dtype)
    first = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[first : first + size].reshape(rows, padded_width(columns))


def aligned_copy(matrix: np.ndarray) -> np.ndarray:
    """A float32 copy, laid out as by `aligned_zeros`."""
    copy = aligned_zeros(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    vector = context.get_value_type(_Lanes(kind.dtype))
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _pick_lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, mask)


@intrinsic
def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4)

    return _Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def _store(typing_context: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, _Lanes(array.dtype)), generate


@intrinsic
def _spread(typing_context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blank = ir.Constant(context.get_value_type(signature.return_type), None)
        first = builder.insert_element(blank, arguments[0], cgutils.int32_t(0))
        return _pick_lanes(builder, first, [0] * LANES)

    return _Lanes(value)(value), generate


@intrinsic
def _total(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while half := vector.type.count // 2:
            low, high = list(range(half)), list(range(half, 2 * half))
            vector = builder.fadd(
                _pick_lanes(builder, vector, low), _pick_lanes(builder, vector, high)
            )
        return builder.extract_element(vector, cgutils.int32_t(0))

    return lanes.dtype(lanes), generate


@intrinsic
def _where_equal(typing_context: Any, first: Any, second: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = ir.Constant(arguments[2].type, None)
        return builder.select(builder.icmp_signed("==", *arguments[:2]), arguments[2], zeros)

    return values(first, first, values), generate


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def typed(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, _Lanes) and left == right else None

    @lower_builtin(operation, _Lanes, _Lanes)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")

load: Any = _load  # (array, index) -> lanes, which take +, - and *
store: Any = _store  # (array, index, lanes)
spread: Any = _spread  # one number in every lane
where_equal: Any = _where_equal  # (integers, integers, values) -> the values, or 0 where unequal
total: Any = _total  # the sum of the lanes
