"""Warning of a sweep or sample that takes the place of another, since the two are never merged."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from alife.scenario.reading.entries import field
from alife.scenario.reading.layers import overlay
from alife.scenario.schema.scenario import DESIGN_KEYS
from alife.scenario.written import place_of
from alife.values import flag_or_none, plain_key

MAX_NAMED = 8


def warn_of_replaced_sweeps(layers: Sequence[Mapping[str, Any]]) -> None:
    """`layers` are a scenario's documents, the inherited ones first."""
    standing: dict[str, Any] = {}
    messages: dict[str, str] = {}
    for key, value in (item for layer in layers for item in layer.items()):
        kind = plain_key(plain_key(key).partition(".")[0])
        if kind not in DESIGN_KEYS:
            continue
        old, new = standing.get(kind), field(overlay({}, {key: value}), kind)
        standing[kind] = new
        if new is None or flag_or_none(new) is False:
            messages.pop(kind, None)
        elif old and isinstance(old, Mapping | list | tuple) and old != new:
            messages[kind] = place_of(key) + _message(kind, old)
    for message in messages.values():
        warnings.warn(message, stacklevel=3)


def _message(kind: str, old: Any) -> str:
    if isinstance(old, Mapping):
        keys = field(old, "keys") if kind == "sample" else old
        names = list(keys) if isinstance(keys, Mapping) else []
    else:
        names = [field(each, "name") for each in old if isinstance(each, Mapping)]
    names = [str(name) for name in names if name is not None]
    listed = ", ".join(names[:MAX_NAMED]) + ", ..." * (len(names) > MAX_NAMED)
    return (
        f"this {kind} replaces the one that it inherits{f' ({listed})' * bool(names)}, and "
        "the two are not merged. Copy what you need of that one into yours. To run only some of "
        f"its variants, leave out your {kind} and use `alife run --variant NAME`."
    )
