"""A numba type that holds WIDTH doubles in vector registers, and its arithmetic.

numba's own vectoriser keeps running sums in memory. With this type a kernel names the sums
that stay in registers, and LLVM maps them to whatever vector unit the machine has.
"""

import operator
from typing import Any

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FEATURES = numba.config.CPU_FEATURES
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten()

# Four sums of this width fill half of the vector registers.
WIDTH = 32 if "+avx512f" in _FEATURES else 8

_DOUBLE = ir.DoubleType()
_VECTOR = ir.VectorType(_DOUBLE, WIDTH)


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType(f"lanes{WIDTH}")


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(arguments))
    function = cgutils.get_or_insert_function(builder.module, signature, f"{name}.v{WIDTH}f64")
    return builder.call(function, arguments)


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a C-ordered float64 array, seen as (-1, WIDTH)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8)

    return _LANES(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """The inverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)

    return types.void(array, types.intp, _LANES), emit


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float64), emit


@intrinsic
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a * b, fused where the machine can."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.fmuladd", values[1], values[2], values[0])

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def root(_: Any, a: Any) -> Any:
    """The square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.sqrt", *values)

    return _LANES(_LANES), emit


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """np.where(a < b, then, otherwise)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])

    return _LANES(_LANES, _LANES, _LANES, _LANES), emit


@intrinsic
def total(_: Any, a: Any) -> Any:
    """The sum over lanes, pairwise in a fixed order."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, half = values[0], WIDTH // 2
        while half:
            mask = ir.VectorType(ir.IntType(32), half)
            low, high = (
                builder.shuffle_vector(vector, vector, mask(list(range(start, start + half))))
                for start in (0, half)
            )
            vector, half = builder.fadd(low, high), half // 2
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float64(_LANES), emit


@intrinsic
def transpose_block(_: Any, X: Any, rows: Any, lane: Any, column: Any, tile: Any) -> Any:
    """Copy 8 columns of the 8 `rows` of X (a tuple) to 8 lanes of `tile`, from `lane` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def pointer(argument: int, *index: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, values[argument])
            return cgutils.get_item_pointer(context, builder, kind, array, index)

        columns = [builder.add(values[3], values[3].type(i)) for i in range(8)]
        stored, doubles = (ir.VectorType(t, 8) for t in (context.get_data_type(X.dtype), _DOUBLE))
        block = []
        for row in cgutils.unpack_tuple(builder, values[1]):
            source = pointer(0, row, columns[0])
            vector = builder.load(builder.bitcast(source, stored.as_pointer()), align=4)
            block.append(vector if stored == doubles else builder.fpext(vector, doubles))
        for bit in (1, 2, 4):  # exchange this bit between the row and the column index
            low = [j - bit + 8 if j & bit else j for j in range(8)]
            masks = [ir.VectorType(ir.IntType(32), 8)([j + up for j in low]) for up in (0, bit)]
            block = [
                builder.shuffle_vector(block[i & ~bit], block[i | bit], masks[i & bit > 0])
                for i in range(8)
            ]
        for j, vector in zip(columns, block, strict=True):
            target = builder.bitcast(pointer(4, j, values[2]), doubles.as_pointer())
            builder.store(vector, target, align=8)

    return types.void(X, rows, types.intp, types.intp, tile), emit


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _LanesType, _LanesType)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
