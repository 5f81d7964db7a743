"""Make a scenario read-only, so that a user's write to it raises an error and is not lost."""

from collections.abc import Mapping
from typing import Any, NoReturn

from pydantic import BaseModel

from alife.errors import InputError


class _ReadOnlyKeys(dict[Any, Any]):
    """This dict holds part of a world's scenario, and raises an error at any attempt to change it.

    Pickling or copying it gives a plain dict.
    """

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError("a world's `config` is read-only. To set a key, call `world.change`.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    update = setdefault = pop = popitem = clear = _refuse

    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict, (dict(self),)


def frozen_config(value: Any) -> Any:
    """Return a read-only copy of a scenario, or of a part of one.

    A scenario's sections are frozen already, but the dicts in them are not.
    """
    if isinstance(value, Mapping):
        return _ReadOnlyKeys({key: frozen_config(each) for key, each in value.items()})
    if isinstance(value, BaseModel):
        section = value.model_copy()
        vars(section).update({key: frozen_config(each) for key, each in value})
        return section
    return type(value)(map(frozen_config, value)) if type(value) in (list, tuple) else value
