"""Share objects between Python and compiled code, so that a kernel needs only one argument.

A `Struct` is an ordinary Python object. The attributes that its class declares are also written
into a small block of memory, where a kernel finds them by the same names. To a kernel the object
is just that block's address.

    class Pond(Struct):
        depth: float = constant(float)
        n_frogs: int = counter()
        frogs: Array = array(np.int32)
"""

import hashlib
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import BaseTuple
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)
from numba.np.arrayobj import populate_array

from alife.terms import Array

CACHE_LINE = 64  # bytes


class _Member:
    """A member is an attribute of a Struct that Python sets and kernels read.

    Setting it writes both the object and its block of memory. Python reads it from the object.
    """

    n_words = 1
    name: str
    first: int  # word

    def __set__(self, owner: "Struct", value: Any) -> None:
        if owner.__dict__.get(self.name) is not value:  # a ramp sets them all at every step
            self.write(owner._words, value)
            owner.__dict__[self.name] = value

    def write(self, words: Array, value: Any) -> None:
        words[self.first] = value

    def variant_of(self, value: Any) -> Any:
        """Return what the Numba type of this attribute of a Struct depends on in its `value`.

        That may be an array's dtype, for example. Return None if the type is always the same.
        """
        return None

    def type_of(self, variant: Any) -> Any:
        """Return the Numba type of this attribute of a Struct.

        `variant` is what the type depends on, such as an array's dtype, as `variant_of` found it.
        """
        return types.int64


class _Constant(_Member):
    """This attribute of a Struct is a number, or a tuple of ints, that only Python changes."""

    def __init__(self, kind: Any) -> None:
        self.kind, self.n_words = kind, len(getattr(kind, "_fields", [kind]))

    def write(self, words: Array, value: Any) -> None:
        words = words.view(np.float64) if self.kind is float else words
        words[self.first : self.first + self.n_words] = value

    def type_of(self, variant: Any) -> Any:
        return numba.typeof(self.kind(*[0] * self.n_words))


class _Counter(_Member):
    """This attribute of a Struct is a whole number that kernels may change.

    Python therefore reads it from the block of memory that it shares with them.
    """

    def __set__(self, owner: "Struct", value: int) -> None:
        owner._words[self.first] = value

    def __get__(self, owner: "Struct | None", _: type) -> Any:
        return self if owner is None else owner._words.item(self.first)


class _Array(_Member):
    """This attribute of a Struct is an array, which kernels get as its address and its shape."""

    def __init__(self, dtype: Any, n_dimensions: int) -> None:
        self.dtype, self.n_words = None if dtype is None else np.dtype(dtype), 1 + n_dimensions

    def write(self, words: Array, value: Array) -> None:
        is_of_type = self.dtype is None or value.dtype == self.dtype
        if not (is_of_type and value.flags.c_contiguous and value.ndim == self.n_words - 1):
            raise TypeError(f"a kernel could not read this array as `{self.name}`")
        words[self.first : self.first + self.n_words] = value.ctypes.data, *value.shape

    def variant_of(self, value: Array) -> Any:
        return value.dtype if self.dtype is None else None

    def type_of(self, variant: Any) -> Any:
        dtype = variant if self.dtype is None else self.dtype
        return types.Array(numba.from_dtype(dtype), self.n_words - 1, "C")


class _Link(_Member):
    """This attribute of a Struct holds another Struct, which kernels get as its address."""

    def write(self, words: Array, value: "Struct") -> None:
        words[self.first] = value.address

    def variant_of(self, value: "Struct") -> Any:
        return value._numba_type_

    def type_of(self, variant: Any) -> Any:
        return variant


def constant(kind: Any) -> Any:
    """Declare an attribute of a Struct that kernels can read and only Python may change.

    `kind` is int, float, bool or a NamedTuple of ints.
    """
    return _Constant(kind)


def counter() -> Any:
    """Declare an attribute of a Struct as an integer that kernels may change. It starts at 0."""
    return _Counter()


def array(dtype: Any = None, n_dimensions: int = 1) -> Any:
    """Declare an attribute of a Struct that holds an array.

    Kernels may write in the array, and only Python may put another in its place. With no `dtype`,
    each object keeps the dtype that its array has when a kernel first sees it, and kernels are
    compiled once for each dtype.
    """
    return _Array(dtype, n_dimensions)


def link() -> Any:
    """Declare an attribute of a Struct that holds another Struct, which kernels can then reach."""
    return _Link()


class Struct:
    """A Struct is an object whose declared attributes kernels can read.

    Set them all before a kernel runs.
    """

    _declared: ClassVar[dict[str, _Member]] = {}

    def __init_subclass__(cls) -> None:
        cls._declared = dict(cls._declared)
        for name, member in vars(cls).items():
            if isinstance(member, _Member):
                member.name, member.first = name, cls._n_words()
                cls._declared[name] = member

    @classmethod
    def _n_words(cls) -> int:
        return sum(member.n_words for member in cls._declared.values())

    @cached_property
    def _words(self) -> Array:
        return np.zeros(self._n_words(), np.int64)

    @cached_property
    def address(self) -> int:
        return self._words.ctypes.data

    def view_of(self, name: str) -> Array:
        """Return a live view of one of this Struct's counters, as an array with one item."""
        return self._words[self._declared[name].first :][:1]

    @cached_property
    def _numba_type_(self) -> "StructType":
        variants = (each.variant_of(vars(self).get(name)) for name, each in self._declared.items())
        return _type_of(type(self), tuple(variants))  # type: ignore[arg-type]

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} holds addresses, so it cannot be copied")


def aligned_zeros(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Return an array of zeros that starts on a cache line, so no vector straddles two lines."""
    n_bytes = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(n_bytes + CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % CACHE_LINE
    return memory[first : first + n_bytes].view(dtype).reshape(shape)


def enlarged(rows: Array, n_wanted: int) -> Array:
    """Return a longer copy of an array, with room for `n_wanted` rows and half as many again.

    The new rows are zeros.
    """
    longer = aligned_zeros((n_wanted + n_wanted // 2, *rows.shape[1:]), rows.dtype)
    longer[: len(rows)].view(np.uint8)[...] = rows.view(np.uint8)
    return longer


def record_type(*fields: tuple[Any, ...], multiple_of: int = 1) -> np.dtype[Any]:
    """Return a record dtype that kernels can read, padded to a multiple of `multiple_of` bytes."""
    plain: Any = np.dtype(list(fields), align=True)
    formats, offsets = zip(*plain.fields.values(), strict=True)
    size = -(-plain.itemsize // multiple_of) * multiple_of
    layout = {"names": plain.names, "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((np.record, np.dtype(layout, align=True)))  # type: ignore[call-overload]


def rows_at(records: Array, indices: Array) -> Array:
    """Return a copy of the records at `indices`, copying each whole and not field by field."""
    return records.view(f"V{records.itemsize}").take(indices).view(records.dtype)


def put_rows(records: Array, indices: Array, rows: Array) -> None:
    """Set `records[indices] = rows`, copying each record whole and not field by field."""
    whole = f"V{records.itemsize}"
    records.view(whole).put(indices, rows.view(whole))


# What follows teaches Numba to read and write the declared attributes.


class _Place(NamedTuple):
    """This tuple gives the offset of one attribute in a Struct's memory, and its Numba type."""

    first: int  # word
    type: Any
    is_counter: bool


class StructType(types.Type):
    """This is the Numba type of a Struct.

    Its name includes a hash of the layout, so that the kernel cache tells layouts apart.
    """

    def __init__(self, name: str, places: dict[str, _Place], n_words: int) -> None:
        self.places, self.n_words = places, n_words
        super().__init__(f"{name}_{hashlib.sha256(str(places).encode()).hexdigest()[:12]}")


@cache
def _type_of(kind: type[Struct], variants: tuple[Any, ...]) -> StructType:
    places = {
        name: _Place(each.first, each.type_of(variant), isinstance(each, _Counter))
        for (name, each), variant in zip(kind._declared.items(), variants, strict=True)
    }
    return StructType(kind.__name__, places, kind._n_words())


register_model(StructType)(models.OpaqueModel)


@unbox(StructType)
def _unbox(_: Any, struct: Any, unboxing: Any) -> Any:
    address = unboxing.pyapi.object_getattr_string(struct, "address")
    pointer = unboxing.pyapi.long_as_voidptr(address)
    unboxing.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _Attributes(AttributeTemplate):
    """This template tells Numba the type of each attribute of a Struct."""

    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return struct.places[name].type if name in struct.places else None


def _pointer_to(builder: Any, address: Any, word: int, kind: Any) -> Any:
    return cgutils.pointer_add(builder, address, 8 * word, kind.as_pointer())


@lower_getattr_generic(StructType)
def _read(context: Any, builder: Any, struct: StructType, address: Any, name: str) -> Any:
    """Generate the code that reads one attribute of a Struct."""
    first, kind, is_counter = struct.places[name]

    def word(index: int, of_type: Any = cgutils.intp_t) -> Any:
        value = builder.load(_pointer_to(builder, address, first + index, of_type))
        if not is_counter:  # so that LLVM need not read it again after every write to an array
            value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if isinstance(kind, types.Array):
        item = context.get_data_type(kind.dtype)
        item_size = cgutils.intp_t(context.get_abi_sizeof(item))
        shape, strides = [word(1 + axis) for axis in range(kind.ndim)], [item_size]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        found = context.make_array(kind)(context, builder)
        populate_array(found, word(0, item.as_pointer()), shape, strides, item_size, meminfo=None)
        return found._getvalue()
    if isinstance(kind, BaseTuple):
        return context.make_tuple(builder, kind, [word(index) for index in range(len(kind))])
    if kind == types.boolean:
        return builder.trunc(word(0), cgutils.bool_t)
    value = word(0, context.get_value_type(kind))
    if isinstance(kind, StructType):  # so that LLVM may read its members ahead of a loop
        for hint, number in (("dereferenceable", 8 * kind.n_words), ("align", 8)):
            value.set_metadata(hint, builder.module.add_metadata([ir.IntType(64)(number)]))
    return value


@lower_setattr_generic(StructType)
def _write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    """Generate the code that sets one counter of a Struct."""
    (struct, given), (address, value) = signature.args, arguments
    if not struct.places[name].is_counter:
        raise TypeError(f"a kernel can change only a counter, and `{name}` is not one")
    value = context.cast(builder, value, given, types.int64)
    builder.store(value, _pointer_to(builder, address, struct.places[name].first, value.type))
