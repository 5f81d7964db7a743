"""Put the formulas that a loaded scenario kept back in place of their numbers.

A Scenario holds numbers, and lists the formulas that gave them under `formulas`. They go back in
before another document is laid over it, which can then replace one or change its parameters.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from alife.errors import InputError
from alife.scenario.written import place_of
from alife.values import plain_key

FORMULAS = "formulas"


def with_formulas_in_place(document: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return a document without its list of `formulas`, and with each at its own key instead.

    A formula is left out if its key is gone, or no longer has the number that it gave.
    """
    if FORMULAS not in document:
        return document
    restored = {key: value for key, value in document.items() if key != FORMULAS}
    try:
        for each in document[FORMULAS] or ():
            restored = _with_text(restored, each["path"], each["text"], float(each["value"]))
    except (KeyError, TypeError, ValueError, AttributeError):
        place = place_of(*(key for key in document if key == FORMULAS))
        raise InputError(
            f"{place}{FORMULAS}: this is filled in for you. Remove it, and write each formula in "
            "place of its number, like `light: =sun`."
        ) from None
    return restored


def _with_text(node: Any, path: Sequence[str], text: str, value: float) -> Any:
    """Return a copy of a node with the text at this path, if the value is what stands there."""
    if not path:
        return text if _is_number(node, value) else node
    part, rest = path[0], path[1:]
    if isinstance(node, Mapping):
        spellings = (key for key in node if plain_key(key) == plain_key(part))
        if (key := part if part in node else next(spellings, None)) is not None:
            return {**node, key: _with_text(node[key], rest, text, value)}
    position = part.lstrip("@")
    if isinstance(node, list | tuple) and position.isdecimal() and (n := int(position)) < len(node):
        return [*node[:n], _with_text(node[n], rest, text, value), *node[n + 1 :]]
    return node


def _is_number(node: Any, value: float) -> bool:
    try:
        return not isinstance(node, bool) and float(node) == value
    except (TypeError, ValueError):
        return False
