"""Define the decorators that compile kernels, and the operations on bits and memory they use.

Kernels run without Numba's reference counting, which would otherwise cost more than most of the
small helpers they call. The price is that they cannot allocate: callers pass the outputs in, and
`scratch` serves for small temporaries. A word is a uint64.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from alife.jit.kernel_cache import keep_on_disk
from alife.jit.pipeline import KernelCompiler, register_helper

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_IS_OFF = bool(numba.config.DISABLE_JIT)
# Casts that keep a kernel's arithmetic at one width. To a type checker the results are plain.
f32: Callable[[Any], float] = cast(Any, np.float32)
i64: Callable[[Any], int] = cast(Any, np.int64)
# An unsigned index spares the test for a negative one.
u32: Callable[[Any], int] = cast(Any, np.uint32)
u64: Callable[[Any], int] = cast(Any, np.uint64)

LANES, ALL_BITS = 16, -1

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function as a kernel, which Python or the step's compiled loop can call.

    It is cached on disk and releases the GIL.
    """
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    if not JIT_IS_OFF:
        keep_on_disk(compiled)
    return cast(Function, compiled)


def vectorised(function: Function) -> Function:
    """Let LLVM vectorise a kernel. Put this under `@kernel`, if timing shows that it helps."""
    function.is_vectorised = True  # type: ignore[attr-defined]
    return function


def helper(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    register_helper(function, forceinline=False, **_OPTIONS)
    return function


def inlined(function: Function) -> Function:
    """Compile a function that only compiled code calls, and make LLVM inline it in each caller."""
    register_helper(function, forceinline=True, **_OPTIONS)
    return function


def view(function: Function) -> Function:
    """Compile a kernel's helper that returns a view of an array.

    Numba must paste such a helper into its caller, rather than call it.
    """
    return cast(Function, numba.njit(inline="always")(function))


@contextmanager
def on_compile(notify: Callable[[str], None]) -> Iterator[None]:
    """Within this context, call `notify` with the module's name whenever a kernel is compiled.

    A kernel that is loaded from the cache does not count.
    """

    class Listener(event.Listener):
        """This listener reports each kernel that Numba starts to compile, and ignores helpers."""

        def on_start(self, started: Any) -> None:
            dispatcher = started.data["dispatcher"]
            if dispatcher.targetoptions.get("nogil"):
                notify(dispatcher.py_func.__module__.rpartition(".")[2])

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


def intrinsic_or(plain: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """Return a decorator that makes a Numba intrinsic, with a fallback for when the JIT is off.

    The fallback is `plain`, a Python function that does the same.
    """
    return lambda define: plain if JIT_IS_OFF else intrinsic(prefer_literal=True)(define)


@intrinsic_or(np.empty)
def scratch(_: Any, size: Any, dtype: Any) -> Any:
    """Give compiled code a small unfilled array on the stack, valid until the caller returns.

    Its size must be a constant.
    """
    if not isinstance(size, types.IntegerLiteral):
        return None
    array_type = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        item = context.get_data_type(array_type.dtype)
        item_size = context.get_constant(types.intp, context.get_abi_sizeof(item))
        array = context.make_array(array_type)(context, builder)
        populate_array(
            array,
            data=cgutils.alloca_once(builder, item, size=size.literal_value),
            shape=[context.get_constant(types.intp, size.literal_value)],
            strides=[item_size],
            itemsize=item_size,
            meminfo=None,
        )
        return array._getvalue()

    return array_type(size, dtype), generate


def _plain_words_of(array: Any, dtype: Any) -> Any:
    return array.reshape(-1).view(dtype)


@intrinsic_or(_plain_words_of)
def words_of(_: Any, array: Any, dtype: Any) -> Any:
    """View an array's memory as one flat row of 64-bit numbers, of the type `dtype`."""
    words_type = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        given, size = context.make_array(array)(context, builder, arguments[0]), cgutils.intp_t(8)
        n_words = builder.udiv(builder.mul(given.nitems, given.itemsize), size)
        words = context.make_array(words_type)(context, builder)
        data = builder.bitcast(given.data, words.data.type)
        populate_array(words, data, [n_words], [size], size, meminfo=None)
        return words._getvalue()

    return words_type(array, dtype), generate


@intrinsic_or(np.ravel)
def flat(_: Any, array: Any) -> Any:
    """Return a one-dimensional view of a contiguous array."""
    flat_type = types.Array(array.dtype, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        given = context.make_array(array)(context, builder, arguments[0])
        row = context.make_array(flat_type)(context, builder)
        populate_array(
            row, given.data, [given.nitems], [given.itemsize], given.itemsize, meminfo=None
        )
        return row._getvalue()

    return flat_type(array), generate


@intrinsic_or(np.bitwise_count)
def count_bits(_: Any, word: Any) -> Any:
    """Return the number of bits that are set in a uint64."""
    return types.int64(types.uint64), lambda _context, builder, _, words: builder.ctpop(words[0])


def _plain_lowest_bit(word: Any) -> int:
    return (int(word) & -int(word) or 2**64).bit_length() - 1


@intrinsic_or(_plain_lowest_bit)
def lowest_bit(_: Any, word: Any) -> Any:
    """Return the index of the lowest bit that is set in a uint64, or 64 if none is."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


def _plain_equal_lanes(array: Any, start: int, mask: int, value: int) -> np.uint64:
    return np.uint64(np.sum(1 << np.flatnonzero(array[start : start + LANES] & mask == value)))


@intrinsic_or(_plain_equal_lanes)
def equal_lanes(_: Any, array: Any, start: Any, mask: Any, value: Any) -> Any:
    """Test 16 adjacent items of an int32 or int64 array at once, and return a bit for each.

    The items begin at index `start`, and a bit is set if `item & mask == value`. This is one
    comparison of vectors, and reads nothing past the end of the array.
    """
    if array.dtype not in (types.int32, types.int64) or array.layout != "C":
        return None
    item = ir.IntType(array.dtype.bitwidth)
    lanes, flags = ir.VectorType(item, LANES), ir.VectorType(cgutils.bool_t, LANES)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def in_all_lanes(number: Any) -> Any:
            first = builder.insert_element(lanes(None), number, cgutils.int32_t(0))
            return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))

        items, first = context.make_array(array)(context, builder, arguments[0]), arguments[1]
        n_left = builder.trunc(builder.sub(items.nitems, first), item)
        within = builder.icmp_signed("<", lanes(list(range(LANES))), in_all_lanes(n_left))
        address = builder.bitcast(builder.gep(items.data, [first]), lanes.as_pointer())
        kind = ir.FunctionType(lanes, [address.type, cgutils.int32_t, flags, lanes])
        name = f"llvm.masked.load.v{LANES}{item}"
        load = cgutils.get_or_insert_function(builder.module, kind, name)
        loaded = builder.call(load, [address, cgutils.int32_t(4), within, lanes(None)])
        masked = builder.and_(loaded, in_all_lanes(arguments[2]))
        equal = builder.and_(builder.icmp_signed("==", masked, in_all_lanes(arguments[3])), within)
        return builder.zext(builder.bitcast(equal, ir.IntType(LANES)), ir.IntType(64))

    return types.uint64(array, types.intp, array.dtype, array.dtype), generate


def _plain_copy_row(array: Any, source: int, target: int, _n_bytes: int) -> None:
    array[target] = array[source]


@intrinsic_or(_plain_copy_row)
def copy_row(_: Any, array: Any, source: Any, target: Any, n_bytes: Any) -> Any:
    """Copy at least the first `n_bytes` of an array's row `source` to its row `target`.

    Numba would copy a record whole, and twice, by way of the stack.
    """
    if array.layout != "C":
        return None

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        rows = context.make_array(array)(context, builder, arguments[0])
        stride = builder.extract_value(rows.strides, 0)
        old, new = (
            cgutils.pointer_add(builder, rows.data, builder.mul(row, stride), cgutils.voidptr_t)
            for row in arguments[1:3]
        )
        cgutils.raw_memmove(builder, new, old, arguments[3], 1)

    return types.void(array, types.intp, types.intp, types.intp), generate


def _plain_copy_words(target: Any, source: Any, first: int, end: int) -> None:
    target[first:end] = source[first:end]


@intrinsic_or(_plain_copy_words)
def copy_words(_: Any, target: Any, source: Any, first: Any, end: Any) -> Any:
    """Copy `source[first:end]` to `target[first:end]`. Both arrays have 32-bit items."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        new, old = (
            builder.gep(context.make_array(kind)(context, builder, array).data, [arguments[2]])
            for kind, array in zip(signature.args[:2], arguments[:2], strict=True)
        )
        cgutils.raw_memcpy(builder, new, old, builder.sub(arguments[3], arguments[2]), 4)

    return types.void(target, source, types.intp, types.intp), generate


@intrinsic_or(lambda *_: None)
def prefetch(_: Any, array: Any, index: Any, byte: Any) -> Any:
    """Ask the processor to start loading the memory that lies `byte` bytes into `array[index]`.

    This is only a hint, so an index out of range does no harm.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        item = builder.gep(start, [arguments[1]])
        address = cgutils.pointer_add(builder, item, arguments[2], cgutils.voidptr_t)
        number = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, number(0), number(3), number(1)])  # to read, to keep, data

    return types.void(array, types.intp, types.intp), generate


def _plain_bits_at_most(array: Any, start: int, value: int) -> np.uint64:
    places = np.flatnonzero(array[max(start, 0) : start + 64] <= value) + max(-start, 0)
    return np.sum(np.uint64(1) << places.astype(np.uint64), dtype=np.uint64)


@intrinsic_or(_plain_bits_at_most)
def bits_at_most(_: Any, array: Any, start: Any, value: Any) -> Any:
    """Test 64 adjacent items of an int32 array, and return a bit set for each that is <= `value`.

    The items begin at index `start`. This may read 64 items beyond either end of the array, which
    must therefore lie within a longer one.
    """
    lanes = ir.VectorType(cgutils.int32_t, 64)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        items = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(items, [arguments[1]]), lanes.as_pointer())
        first = builder.insert_element(lanes(None), arguments[2], cgutils.int32_t(0))
        limits = builder.shuffle_vector(first, first, lanes(None))
        holds = builder.icmp_signed("<=", builder.load(address, align=4), limits)
        return builder.bitcast(holds, ir.IntType(64))

    return types.uint64(array, types.intp, types.int32), generate


def _plain_spread_bits(array: Any, start: int, word: Any) -> None:
    array[start : start + 64] = word >> np.arange(64, dtype=np.uint64) & np.uint64(1)


@intrinsic_or(_plain_spread_bits)
def spread_bits(_: Any, array: Any, start: Any, word: Any) -> Any:
    """Unpack the 64 bits of a uint64 into an array of bytes, each 1 or 0, from index `start` on."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        flags = builder.bitcast(arguments[2], ir.VectorType(cgutils.bool_t, 64))
        spread = builder.zext(flags, ir.VectorType(cgutils.int8_t, 64))
        items = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(items, [arguments[1]]), spread.type.as_pointer())
        builder.store(spread, address, align=1)

    return types.void(array, types.intp, types.uint64), generate


def _plain_bits_from(words: Any, first: int, bit: int) -> np.uint64:
    return words[first:].view(np.uint8)[bit >> 3 :][:8].view("<u8")[0] >> np.uint64(bit & 7)


@intrinsic_or(_plain_bits_from)
def bits_from(_: Any, words: Any, first: Any, bit: Any) -> Any:
    """Read an array of uint64 as one string of bits, and return a uint64 from any place in it.

    The result starts `bit` bits after the start of `words[first]`. Only its lowest 56 bits may be
    relied on.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        items, number = context.make_array(words)(context, builder, arguments[0]), arguments[2]
        start, byte = builder.gep(items.data, [arguments[1]]), builder.lshr(number, number.type(3))
        address = cgutils.pointer_add(builder, start, byte, number.type.as_pointer())
        return builder.lshr(builder.load(address, align=1), builder.and_(number, number.type(7)))

    return types.uint64(words, types.intp, types.intp), generate


def _plain_reversed_bits(word: Any) -> np.uint64:
    return np.uint64(int(f"{word:064b}"[::-1], 2))


@intrinsic_or(_plain_reversed_bits)
def reversed_bits(_: Any, word: Any) -> Any:
    """Return a uint64 with its bits in the opposite order."""
    return types.uint64(types.uint64), lambda _, builder, __, words: builder.bitreverse(words[0])


@intrinsic_or(lambda: None)
def widest_vectors(_: Any) -> Any:
    """Let the calling function's loops use 512-bit vectors, where LLVM would stop at 256 bits."""

    def generate(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> None:
        # Past llvmlite's check, which knows only the attributes that have no value.
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')

    return types.void(), generate
