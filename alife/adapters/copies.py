"""The copies that a World hands out, which refuse a write that is sure to be lost.

`world.rocks[3, 4] = True` writes to a copy that nobody keeps, so it raises. After
`mask = world.rocks` the copy is the user's, to change at will. Python's count of references tells
the two apart, as it does for pandas's chained assignments.
"""

import sys
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from pydantic import BaseModel

from alife.errors import InputError
from alife.terms import Array


def _guarded(write: Any) -> Any:
    # The references of the call itself: `copy`, `getrefcount`'s, and for `[]` the caller's stack.
    n_passing = 3 if write.__name__.startswith("__") else 2

    def checked(copy: Any, /, *args: Any, **kwargs: Any) -> Any:
        n_views = sum(isinstance(each, np.ndarray) and each.base is copy for each in args)
        is_lost = sys.getrefcount(copy) - n_views <= n_passing and (refusal := _refusal(copy))
        # From Python 3.14 on, a local variable may go uncounted.
        if is_lost and id(copy) not in map(id, sys._getframe(1).f_locals.values()):
            raise InputError(refusal)
        return write(copy, *args, **kwargs)

    return checked


def _refusal(copy: Any) -> str | None:
    """A view, as in `world.rocks[3][4]`, answers for a copy that only it holds."""
    is_view = isinstance(copy, _Array) and isinstance(copy.base, _Array)
    return _refusal(copy.base) if is_view and sys.getrefcount(copy.base) == 2 else copy._refusal


class _Array(np.ndarray):
    """Whatever is computed or copied from it is a plain array."""

    _refusal: str | None = None
    __setitem__, fill, put = map(
        _guarded, (np.ndarray.__setitem__, np.ndarray.fill, np.ndarray.put)
    )

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def copy(self, order: Any = "C") -> Any:
        return np.array(self, order=order)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class _PicklesAsDict(dict[Any, Any]):
    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict, (dict(self),)


class _Dict(_PicklesAsDict):
    _refusal: str | None = None
    __setitem__, __delitem__, update, clear = map(
        _guarded, (dict.__setitem__, dict.__delitem__, dict.update, dict.clear)
    )


class _List(list[Any]):
    _refusal: str | None = None
    __setitem__, __delitem__, append, extend, insert, remove, clear = (
        _guarded(getattr(list, name))
        for name in ("__setitem__", "__delitem__", "append", "extend", "insert", "remove", "clear")
    )

    def __reduce_ex__(self, protocol: Any) -> Any:
        return list, (list(self),)


def handed_out(fresh: Array | dict[str, Any] | list[Any], name: str, advice: str) -> Any:
    """`fresh` shares nothing with the world. `advice` says how to change the world itself."""
    copy: Any
    if isinstance(fresh, np.ndarray):
        copy = fresh.view(_Array)
    else:
        copy = _Dict(fresh) if isinstance(fresh, dict) else _List(fresh)
    copy._refusal = f"{name} is a copy, so writing to it would change nothing. {advice}"
    return copy


class _ReadOnlyKeys(_PicklesAsDict):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError("a world's `config` is read-only. To set a key, call `world.change`.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    update = setdefault = pop = popitem = clear = _refuse


def read_only(value: Any) -> Any:
    """A scenario, or a part of one. Its sections are frozen already, but not the dicts in them."""
    if isinstance(value, Mapping):
        return _ReadOnlyKeys({key: read_only(each) for key, each in value.items()})
    if isinstance(value, BaseModel):
        section = value.model_copy()
        vars(section).update({key: read_only(each) for key, each in value})
        return section
    return type(value)(map(read_only, value)) if type(value) in (list, tuple) else value
