"""numba types that hold WIDTH doubles or SINGLES floats in vector registers.

numba's own vectoriser keeps running sums in memory. With this type a kernel names the sums
that stay in registers, and LLVM maps them to whatever vector unit the machine has.
"""

import operator
from collections.abc import Callable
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
SINGLES = 32 if WIDTH == 32 else 16  # float32 lanes: two registers on x86

_INDEX = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, element: Any, count: int, bits: int) -> None:
        self.vector, self.suffix = ir.VectorType(element, count), f"v{count}f{bits}"
        super().__init__(f"lanes_{self.suffix}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


_LANES = {
    types.float64: _LanesType(ir.DoubleType(), WIDTH, 64),
    types.float32: _LanesType(ir.FloatType(), SINGLES, 32),
}


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _LANES[array_type.dtype].vector.as_pointer()), [row])


def _call(builder: Any, name: str, lanes: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(lanes.vector, [lanes.vector] * len(arguments))
    function = cgutils.get_or_insert_function(builder.module, signature, f"{name}.{lanes.suffix}")
    return builder.call(function, arguments)


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a C-ordered array, seen as (-1, WIDTH), or in float32 as (-1, SINGLES)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _LANES[array.dtype](array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """The inverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _LANES[array.dtype]), emit


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """One number in every lane: float32 if it is, else float64."""
    kind = types.float32 if number == types.float32 else types.float64
    vector = _LANES[kind].vector

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(vector(ir.Undefined), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, vector.count)(None))

    return _LANES[kind](kind), emit


@intrinsic
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a * b, fused where the machine can."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.fmuladd", total, values[1], values[2], values[0])

    return total(total, total, total), emit


@intrinsic
def root(_: Any, a: Any) -> Any:
    """The square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.sqrt", a, *values)

    return a(a), emit


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """np.where(a < b, then, otherwise)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])

    return a(a, a, a, a), emit


def _reduction(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """An intrinsic that combines all lanes into one number, pairwise in a fixed order."""

    def reduce(_: Any, a: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector, half = values[0], a.vector.count // 2
            while half:
                mask = ir.VectorType(_INDEX, half)
                low, high = (
                    builder.shuffle_vector(vector, vector, mask(list(range(start, start + half))))
                    for start in (0, half)
                )
                vector, half = combine(builder, low, high), half // 2
            return builder.extract_element(vector, _INDEX(0))

        return (types.float64 if a == _LANES[types.float64] else types.float32)(a), emit

    return intrinsic(reduce)


total = _reduction(lambda builder, a, b: builder.fadd(a, b))
least = _reduction(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@intrinsic
def prefetch(_: Any, X: Any, row: Any, column: Any) -> Any:
    """Ask for the cache line of X[row, column] ahead of its use."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        array = context.make_array(X)(context, builder, values[0])
        item = cgutils.get_item_pointer(context, builder, X, array, values[1:])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(item, cgutils.voidptr_t), *map(_INDEX, (0, 2, 1))])

    return types.void(X, types.intp, types.intp), emit


@intrinsic
def fence(_: Any) -> Any:
    """No instruction, but the compiler moves nothing across it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), emit


@intrinsic
def transpose_block(
    _: Any, X: Any, rows: Any, lane: Any, column: Any, tile: Any, origin: Any
) -> Any:
    """Copy 8 columns of the 8 `rows` of X (a tuple) to 8 lanes of `tile`, from `lane` on.

    `origin` is None, or a row like those of X that is first taken off each.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def pointer(argument: int, *index: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, values[argument])
            return cgutils.get_item_pointer(context, builder, kind, array, index)

        columns = [builder.add(values[3], values[3].type(i)) for i in range(8)]
        stored, wanted = (ir.VectorType(context.get_data_type(a.dtype), 8) for a in (X, tile))

        def read(source: Any) -> Any:
            return builder.load(builder.bitcast(source, stored.as_pointer()), align=4)

        block, convert = [], builder.fpext if tile.dtype == types.float64 else builder.fptrunc
        for row in cgutils.unpack_tuple(builder, values[1]):
            vector = read(pointer(0, row, columns[0]))
            if origin != types.none:
                vector = builder.fsub(vector, read(pointer(5, columns[0])))
            block.append(vector if stored == wanted else convert(vector, wanted))
        for bit in (1, 2, 4):  # exchange this bit between the row and the column index
            low = [j - bit + 8 if j & bit else j for j in range(8)]
            masks = [ir.VectorType(ir.IntType(32), 8)([j + up for j in low]) for up in (0, bit)]
            block = [
                builder.shuffle_vector(block[i & ~bit], block[i | bit], masks[i & bit > 0])
                for i in range(8)
            ]
        for j, vector in zip(columns, block, strict=True):
            target = builder.bitcast(pointer(4, j, values[2]), wanted.as_pointer())
            builder.store(vector, target, align=4)

    return types.void(X, rows, types.intp, types.intp, tile, origin), emit


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: a if a == b and a in _LANES.values() else None)
    lower_builtin(operation, _LanesType, _LanesType)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
