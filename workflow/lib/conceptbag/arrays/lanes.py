"""Sixteen float32 numbers as one value in compiled code, for loops that must use the vector units.

Arithmetic and comparisons work lane by lane, and a plain number stands for sixteen equal ones.
`load`, `store`, `where` and `every` take plain numbers too, so one loop can be compiled for both.
LLVM splits the value over as many registers as the processor needs.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from conceptbag.arrays.matrices import Floats

LANES = 16

_numba: Any = extending  # the stubs do not say that callers leave out an intrinsic's first argument
_INT32 = ir.IntType(32)
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT32, LANES)
_FAST = ("fast",)


class _Vector(types.Type):
    def unify(self, context: Any, other: Any) -> Any:
        plain = types.Float if self == _NUMBERS else types.Boolean
        return self if isinstance(other, plain) else None


_NUMBERS, _TRUTHS = _Vector("float lanes"), _Vector("boolean lanes")


@_numba.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        in_llvm = _FLOATS if kind == _NUMBERS else ir.VectorType(ir.IntType(1), LANES)
        super().__init__(manager, kind, in_llvm)


def aligned_zeros(rows: int, columns: int) -> Floats:
    """A float32 matrix that begins on a cache line, so that no load of lanes straddles two."""
    room = np.zeros(rows * columns + LANES, np.float32)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + rows * columns].reshape(rows, columns)


def _repeat(builder: Any, value: Any) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INT32(0))
    return builder.shuffle_vector(single, single, _INTEGERS(None))


@_numba.lower_cast(types.Number, _Vector)
def _number_as_lanes(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return _repeat(builder, context.cast(builder, value, source, types.float32))


def _define(operation: Any, operands: Any, result: Any, emit: Callable[..., Any]) -> None:
    @_numba.type_callable(operation)
    def result_type(context: Any) -> Any:
        return lambda left, right: result if operands in (left, right) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, *pair, operands) for pair in pairs))

    for kinds in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        _numba.lower_builtin(operation, *kinds)(generate)


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, left, right: getattr(builder, instruction)(left, right, flags=_FAST)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(sign, left, right, flags=_FAST)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operation in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define(_operation, _NUMBERS, _NUMBERS, _arithmetic(_instruction))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "==", "gt": ">"}.items():
    _define(getattr(operator, _name), _NUMBERS, _TRUTHS, _comparison(_sign))
_define(operator.and_, _TRUTHS, _TRUTHS, ir.IRBuilder.and_)
_define(operator.or_, _TRUTHS, _TRUTHS, ir.IRBuilder.or_)


def _entry_type(array: Any) -> Any:
    return _NUMBERS if array.ndim > 1 else array.dtype


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, values[0]).data
    entries = builder.bitcast(data, context.get_value_type(_entry_type(array)).as_pointer())
    return builder.gep(entries, [values[1]])


@_numba.intrinsic
def load(context: Any, array: Any, index: Any) -> Any:
    """A number of a flat array, or the `index`th group of lanes of a contiguous float32 matrix."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _entry_type(array)(array, types.int64), generate


@_numba.intrinsic
def store(context: Any, array: Any, index: Any, value: Any) -> Any:
    """Write where `load` reads."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, _entry_type(array)), generate


@_numba.intrinsic
def prefetch(context: Any, array: Any, index: Any) -> Any:
    """Start to bring into the cache what `load` would read."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_every_level, of_data = _INT32(0), _INT32(3), _INT32(1)
        builder.call(function, [address, for_reading, into_every_level, of_data])
        return context.get_dummy_value()

    return types.none(array, types.int64), generate


@_numba.intrinsic
def single(context: Any, value: Any) -> Any:
    """The value as float32, which lanes already are."""
    kind = _NUMBERS if value == _NUMBERS else types.float32
    return kind(kind), lambda context, builder, signature, values: values[0]


@_numba.intrinsic
def where(context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A choice between two values in each lane, with no branch."""
    kind = context.unify_types(if_true, if_false, *[_NUMBERS] * (condition == _TRUTHS))
    return kind(condition, kind, kind), lambda context, builder, _, values: builder.select(*values)


def _extreme(sign: str) -> Any:
    def choose(context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.select(_comparison(sign)(builder, *values), *values, flags=_FAST)

        kind = context.unify_types(left, right)
        return kind(kind, kind), generate

    return _numba.intrinsic(choose)


larger, smaller = _extreme(">"), _extreme("<")


@_numba.intrinsic
def every(context: Any, condition: Any) -> Any:
    """Whether a condition holds in all lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if condition != _TRUTHS:
            return values[0]
        bits = ir.IntType(LANES)
        return builder.icmp_signed("==", builder.bitcast(values[0], bits), bits(-1))

    return types.boolean(condition), generate


@_numba.intrinsic
def tagged(context: Any, lanes: Any, group: Any, tag_mask: Any) -> Any:
    """The lanes with their positions in their lowest bits, so that a maximum tells where it was."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = _repeat(builder, builder.mul(values[1], _INT32(LANES)))
        positions = builder.or_(first, _INTEGERS(list(range(LANES))))
        kept = _repeat(builder, builder.not_(values[2]))
        high = builder.and_(builder.bitcast(values[0], _INTEGERS), kept)
        return builder.bitcast(builder.or_(high, positions), _FLOATS)

    return _NUMBERS(_NUMBERS, types.int32, types.int32), generate


@_numba.intrinsic
def tag_of_largest(context: Any, lanes: Any, tag_mask: Any) -> Any:
    """The position of the largest of some `tagged` lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [_FLOATS])
        name = f"llvm.vector.reduce.fmax.v{LANES}f32"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        largest = builder.call(function, [values[0]], fastmath=_FAST)
        return builder.and_(builder.bitcast(largest, _INT32), values[1])

    return types.uint32(_NUMBERS, types.int32), generate
