"""Choosing one of several variants by its name."""

from collections.abc import Mapping
from typing import TypeVar

from alife.errors import InputError, suggest

Item = TypeVar("Item")


def one_variant(by_name: Mapping[str, Item], name: object, owner: str, option: str) -> Item:
    """With only one, no name is needed. `owner` has them, and `option` is where a name is given."""
    names = list(by_name)
    if name is None and len(names) > 1:
        shown = "; ".join(names[:12])
        raise InputError(f"{owner} has several variants. Set `{option}` to one: {shown}")
    if name is not None and str(name) not in by_name:
        raise InputError(f'{owner} has no variant "{name}". {suggest(str(name), names[:20])}')
    return by_name[names[0] if name is None else str(name)]
