"""Give kernels short vectors of floats, which they hold in the processor's registers.

Each position in a vector is a *lane*. Arithmetic works lane by lane, as on NumPy arrays, and a
comparison gives 1 or 0 in each lane. Nothing is reordered or fused, so every processor gets the
same bits. With the compiler switched off, a vector is simply an array, so change one by `x = x + y`
and never in place.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from alife.jit.compiled import intrinsic_or

Vector = Any


class VectorType(types.Type):
    """This is the Numba type of a short vector of floats, whose length is fixed."""

    def __init__(self, dtype: Any, n_lanes: int) -> None:
        self.dtype, self.n_lanes = dtype, n_lanes
        super().__init__(f"{dtype}x{n_lanes}")


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    """This data model tells Numba to hold a vector as one LLVM value."""

    def __init__(self, manager: Any, kind: VectorType) -> None:
        lane = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(lane, kind.n_lanes))


def _shuffled(builder: Any, vector: Any, lanes: Any) -> Any:
    order = ir.VectorType(cgutils.int32_t, len(lanes))(list(lanes))
    return builder.shuffle_vector(vector, vector, order)


def _as_vector(context: Any, builder: Any, value: Any, given: Any, kind: VectorType) -> Any:
    """Generate code that repeats a number to fill a vector. A vector is returned as it is."""
    if isinstance(given, VectorType):
        return value
    number = context.cast(builder, value, given, kind.dtype)
    first = builder.insert_element(context.get_value_type(kind)(None), number, cgutils.int32_t(0))
    return _shuffled(builder, first, [0] * kind.n_lanes)


def _define(operation: Any, combine: Callable[[Any, Any, Any], Any]) -> None:
    """Define an operator for two vectors, or a vector and a number. `combine` emits its code."""

    @infer_global(operation)
    class Template(AbstractTemplate):
        """This template tells Numba that an operator on a vector gives a vector of that type."""

        def generic(self, given: Any, _: Any) -> Any:
            kinds = {each for each in given if isinstance(each, VectorType)}
            return kinds.pop()(*given) if len(kinds) == 1 else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs, kind = zip(values, signature.args, strict=True), signature.return_type
        return combine(builder, *(_as_vector(context, builder, *each, kind) for each in pairs))

    for other in (VectorType, types.Number, types.Boolean):
        lower_builtin(operation, VectorType, other)(generate)
        if other is not VectorType:
            lower_builtin(operation, other, VectorType)(generate)


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(sign, a, b), a.type)


def _choice(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def larger(one: Vector, other: Vector) -> Vector:
    """Return a vector that holds, at each position, the larger of two vectors' numbers."""
    return np.maximum(one, other)


def smaller(one: Vector, other: Vector) -> Vector:
    """Return a vector that holds, at each position, the smaller of two vectors' numbers."""
    return np.minimum(one, other)


for _name in ("add", "sub", "mul", "truediv"):
    _define(getattr(operator, _name), getattr(ir.IRBuilder, f"f{_name.removeprefix('true')}"))
for _name, _sign in {"ge": ">=", "gt": ">", "lt": "<", "eq": "=="}.items():
    _define(getattr(operator, _name), _comparison(_sign))
_define(larger, _choice(">"))
_define(smaller, _choice("<"))


@infer_global(operator.getitem)
class _Lane(AbstractTemplate):
    """This template tells Numba the type of `vector[lane]`."""

    def generic(self, given: Any, _: Any) -> Any:
        return given[0].dtype(given[0], types.int64) if isinstance(given[0], VectorType) else None


lower_builtin(operator.getitem, VectorType, types.Integer)(
    lambda _context, builder, _, values: builder.extract_element(*values)
)


def _pointer(context: Any, builder: Any, kind: Any, array: Any, start: Any, vector: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


def _plain_vector_at(array: Any, start: int, like: Any) -> Vector:
    return array.reshape(-1)[start : start + (len(like) if np.ndim(like) else like)].copy()


@intrinsic_or(_plain_vector_at)
def vector_at(_: Any, array: Any, start: Any, like: Any) -> Any:
    """Read a vector from an array's item `start` on, with the length of `like`.

    `like` is a constant length, or another vector.
    """
    if not isinstance(like, VectorType | types.IntegerLiteral):
        return None
    n_lanes = like.n_lanes if isinstance(like, VectorType) else like.literal_value
    kind = VectorType(array.dtype, n_lanes)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, array, values[0], values[1], kind), align=4)

    return kind(array, types.int64, like), generate


@intrinsic_or(lambda matrix, row: matrix.reshape(-1, matrix.shape[-1])[row].copy())
def row_of(_: Any, matrix: Any, row: Any) -> Any:
    """Read one row of a matrix as a vector.

    The matrix must be a field of a record, so that the row's length is known when compiling.
    """
    kind = VectorType(matrix.dtype, matrix.shape[-1])

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        start = builder.mul(values[1], cgutils.intp_t(kind.n_lanes))
        return builder.load(_pointer(context, builder, matrix, values[0], start, kind), align=4)

    return kind(matrix, types.int64), generate


@intrinsic_or(np.array)
def vector(_: Any, array: Any) -> Any:
    """Read the whole of a fixed-length array, which is a field of a record, as a vector."""
    kind = VectorType(array.dtype, *array.shape)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = cgutils.intp_t(0)
        return builder.load(_pointer(context, builder, array, values[0], first, kind), align=4)

    return kind(array), generate


def _storer(first_item: Callable[[Any, Any, VectorType], Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        array, kind = signature.args[0], signature.args[-1]
        if array.dtype != kind.dtype:
            raise TypeError(f"a vector of {kind.dtype} cannot be stored as {array.dtype}")
        start = first_item(builder, values[1], kind)
        builder.store(values[-1], _pointer(context, builder, array, values[0], start, kind), 4)

    return generate


def _plain_store_at(array: Any, start: int, values: Vector) -> None:
    array.reshape(-1)[start : start + len(values)] = values


@intrinsic_or(_plain_store_at)
def store_at(_: Any, array: Any, start: Any, values: Any) -> Any:
    """Write a vector into an array, from its item `start` on."""
    return types.void(array, types.int64, values), _storer(lambda _, start, kind: start)


@intrinsic_or(lambda matrix, row, values: _plain_store_at(matrix, row * len(values), values))
def store_row(_: Any, matrix: Any, row: Any, values: Any) -> Any:
    """Write a vector as row number `row` of an array whose rows are as long as the vector."""
    generate = _storer(lambda builder, row, kind: builder.mul(row, cgutils.intp_t(kind.n_lanes)))
    return types.void(matrix, types.int64, values), generate


@intrinsic_or(lambda array, values: _plain_store_at(array, 0, values))
def store(_: Any, array: Any, values: Any) -> Any:
    """Write a vector at the start of an array."""
    return types.void(array, values), _storer(lambda *_: cgutils.intp_t(0))


@intrinsic_or(lambda like: np.zeros(like if np.isscalar(like) else len(like), np.float32))
def zeros(_: Any, like: Any) -> Any:
    """Return a vector of zeros, for a kernel to hold in the processor's registers.

    `like` is either a vector whose length and type to copy, or a constant length for a vector of
    float32.
    """
    if not isinstance(like, VectorType | types.IntegerLiteral):
        return None
    kind = like if isinstance(like, VectorType) else VectorType(types.float32, like.literal_value)
    return kind(like), lambda context, *_: context.get_value_type(kind)(None)


@intrinsic_or(lambda like: np.arange(len(like), dtype=like.dtype))
def lane_numbers(_: Any, like: Any) -> Any:
    """Return the vector 0, 1, 2 and so on, with the length and type of `like`."""
    numbers = [*map(float, range(like.n_lanes))]
    return like(like), lambda context, *_: context.get_value_type(like)(numbers)


@intrinsic_or(lambda values: values.astype(np.float64))
def as_float64(_: Any, values: Any) -> Any:
    """Return a vector's numbers as 64-bit floats."""
    kind = VectorType(types.float64, values.n_lanes)
    return kind(values), lambda c, builder, _, given: builder.fpext(*given, c.get_value_type(kind))


@intrinsic_or(lambda values: values.astype(np.float32))
def as_float32(_: Any, values: Any) -> Any:
    """Return a vector's numbers rounded to 32-bit floats."""
    kind = VectorType(types.float32, values.n_lanes)
    return kind(values), lambda c, build, _, given: build.fptrunc(*given, c.get_value_type(kind))


@intrinsic_or(lambda word: (int(word) >> np.arange(64) & 1).astype(np.float32))
def bits_as_lanes(_: Any, word: Any) -> Any:
    """Unpack the bits of a uint64 into a vector of 64 floats, each 1 or 0, lowest bit first."""
    kind = VectorType(types.float32, 64)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        flags = builder.bitcast(values[0], ir.VectorType(cgutils.bool_t, 64))
        return builder.uitofp(flags, context.get_value_type(kind))

    return kind(types.int64), generate


def _llvm_function(name: str) -> Callable[..., Any]:
    def generate(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, of_llvm = signature.return_type, values[0].type
        full_name = f"llvm.{name}.v{kind.n_lanes}f{kind.dtype.bitwidth}"
        function_type = ir.FunctionType(of_llvm, [of_llvm])
        function = cgutils.get_or_insert_function(builder.module, function_type, full_name)
        return builder.call(function, values)

    return generate


@intrinsic_or(np.abs)
def magnitudes(_: Any, values: Any) -> Any:
    """Return the absolute value of each number in a vector."""
    return values(values), _llvm_function("fabs")


@intrinsic_or(np.sqrt)
def roots(_: Any, values: Any) -> Any:
    """Return the square root of each number in a vector."""
    return values(values), _llvm_function("sqrt")


@intrinsic_or(np.where)
def where(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """Choose between two vectors item by item, as `np.where` does for arrays.

    An item comes from `chosen` where the vector `condition` is not 0, and from `otherwise`
    elsewhere. Either of those two may be a single number.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values[1:], signature.args[1:], strict=True)
        holds = builder.fcmp_ordered("!=", values[0], values[0].type(None))
        return builder.select(holds, *(_as_vector(context, builder, *p, condition) for p in pairs))

    return condition(condition, chosen, otherwise), generate


@intrinsic_or(lambda condition: int(np.sum(1 << np.flatnonzero(condition))))
def lane_bits(_: Any, condition: Any) -> Any:
    """Return an integer in which bit `i` is set if item `i` of a vector is not 0."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        holds = builder.fcmp_ordered("!=", values[0], values[0].type(None))
        return builder.zext(builder.bitcast(holds, ir.IntType(condition.n_lanes)), cgutils.intp_t)

    return types.int64(condition), generate


def _fewest_parts(n_lanes: int) -> int:
    return next(n for n in range(2, n_lanes + 1) if n_lanes % n == 0)


def _reducer(combine: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    """Return a code generator that reduces a vector to one number by `combine`, such as addition.

    It cuts the vector into the fewest equal parts, combines those item by item, and repeats until
    one number is left. The order is thus the same on every processor.
    """

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        (found,) = values
        while (n := found.type.count) > 1:
            size = n // _fewest_parts(n)
            parts = [_shuffled(builder, found, range(i, i + size)) for i in range(0, n, size)]
            found = reduce(partial(combine, builder), parts)
        return builder.extract_element(found, cgutils.int32_t(0))

    return generate


def _plain_total(values: Vector) -> float:
    while len(values) > 1:
        values = reduce(np.add, np.split(values * 1, _fewest_parts(len(values))))
    return values[0]


@intrinsic_or(_plain_total)
def total(_: Any, values: Any) -> Any:
    """Return the sum of a vector's numbers, added in the same order on every processor."""
    return values.dtype(values), _reducer(ir.IRBuilder.fadd)


@intrinsic_or(np.max)
def highest(_: Any, values: Any) -> Any:
    """Return the largest number in a vector."""
    return values.dtype(values), _reducer(_choice(">"))


def _plain_rotated(values: Vector, n: int, by: int) -> Vector:
    return np.append(np.roll(values[:n], -by), values[n:])


@intrinsic_or(_plain_rotated)
def rotated(_: Any, values: Any, n: Any, by: Any) -> Any:
    """Rotate the first `n` numbers of a vector, so that item `i` comes from item `(i + by) % n`.

    The other numbers are unchanged. `n` and `by` must be constants.
    """
    if not isinstance(n, types.IntegerLiteral) or not isinstance(by, types.IntegerLiteral):
        return None
    lanes = _plain_rotated(np.arange(values.n_lanes), n.literal_value, by.literal_value).tolist()
    return values(values, n, by), lambda _, builder, __, given: _shuffled(builder, given[0], lanes)
