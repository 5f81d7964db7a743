"""Read from the scenario's schema what each key allows and what its default is, in words."""

from collections.abc import Iterable, Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from alife.values import Section, Switchable, off_if_false

SWITCHED = "keys, `true` or `false`"  # what a section allows if it can be switched on and off

_LIMITS = ("ge", "gt", "le", "lt", "min_length", "max_length")
_NOUNS = {int: "whole number", float: "number"}


def number(value: float) -> str:
    """Write a number as a scenario could, with an exponent if it is very large or very small."""
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        return f"{value:.5g}"
    digits, exponent = f"{value:.1e}".split("e")
    return f"{digits.removesuffix('.0')}e{int(exponent)}"


def written(value: Any) -> str:
    """Write a key's value as it would stand in a scenario's file."""
    if isinstance(value, bool | str):
        return str(value).lower() if isinstance(value, bool) else value
    return f"[{', '.join(map(written, value))}]" if isinstance(value, tuple) else number(value)


def listed(items: Iterable[str], conjunction: str = "or") -> str:
    """Join some items into a phrase such as "a, b or c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def words(choices: Iterable[Any]) -> str:
    """List the values that a key can take, each set as code."""
    return listed(f"`{written(choice)}`" for choice in choices)


def section_in(annotation: Any) -> type[Section] | None:
    """Return the Section that a key holds, alone or as the entries of a list or a dict."""
    if get_origin(annotation) is None and isinstance(annotation, type):
        return annotation if issubclass(annotation, Section) else None
    return next(filter(None, map(section_in, get_args(annotation))), None)


def allowed(field: FieldInfo) -> str:
    """Say which values a key allows. A type that cannot be put into words raises a TypeError."""
    can_be_off = any(getattr(each, "func", None) is off_if_false for each in field.metadata)
    phrase = _phrase(field.annotation, field.metadata)
    return f"{phrase}, or `false`" if can_be_off and "`false`" not in phrase else phrase


def _flattened(metadata: Iterable[Any]) -> Iterator[Any]:
    for each in metadata:
        yield from each.metadata if isinstance(each, FieldInfo) else [each]


def _phrase(annotation: Any, metadata: Iterable[Any] = ()) -> str:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _phrase(args[0], [*args[1:], *metadata])
    if origin in (Union, UnionType):
        return listed(_phrase(each, metadata) for each in args if each is not NoneType)
    found = ((name, getattr(each, name, None)) for each in _flattened(metadata) for name in _LIMITS)
    limits = {name: value for name, value in found if value is not None}
    if origin is Literal or annotation is bool:
        return words(args or (True, False))
    if origin in (tuple, dict):
        return _collection(origin, args, limits)
    if annotation in _NOUNS:
        return f"a {_NOUNS[annotation]}{_range(limits, annotation is int)}"
    if annotation is str:
        return "text"
    if section := section_in(annotation):
        return SWITCHED if issubclass(section, Switchable) else "keys"
    raise TypeError(f"say in docs/generate/keys.py what a key of the type {annotation} allows")


def _range(limits: dict[str, Any], is_whole: bool) -> str:
    high = limits["lt"] - 1 if is_whole and "lt" in limits else limits.get("le")
    if "gt" in limits:
        return f" above {number(limits['gt'])}" + (f", up to {number(high)}" if high else "")
    if "ge" not in limits:
        return ""
    low = number(limits["ge"])
    return f", {low} or more" if high is None else f" from {low} to {number(high)}"


def _collection(origin: Any, args: tuple[Any, ...], limits: dict[str, Any]) -> str:
    most = f"up to {limits['max_length']:,} " if "max_length" in limits else ""
    if origin is dict:
        return f"{most}names, each with {_phrase(args[1])}"
    if section_in(args[0]):
        return f"a list of {most}entries"
    if (each := _phrase(args[0])) == "text":
        return f"a list of {most}names"
    return f"a list of {most}{each.removeprefix('a ').replace('number', 'numbers')}"
