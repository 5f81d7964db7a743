"""The keys that one of a scenario's documents gives."""

from collections.abc import Iterator, Mapping
from typing import Any

from alife.scenario.reading.entries import names_of
from alife.scenario.written import like
from alife.values import plain_key


def section_of(key: str) -> str:
    return plain_key(str(key).partition(".")[0]).rstrip("+ ")


def keys_given(layer: Mapping[str, Any], sections: tuple[str, ...]) -> list[str]:
    """Return the dotted key of each value that a document gives within these sections."""
    return [
        leaf
        for key, value in layer.items()
        if section_of(key) in sections
        for leaf in _leaves(like(key, str(key)), value)
    ]


def _leaves(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple) and value and all(isinstance(v, Mapping) for v in value):
        value = dict(zip(names_of(value), value, strict=True))
    if not isinstance(value, Mapping) or not value:
        yield key
        return
    for part, inner in value.items():
        yield from _leaves(like(part, f"{key}.{part}"), inner)
