"""Laying one scenario document over another, as `extends`, `--set` and sweeps all do."""

from collections.abc import Mapping
from typing import Any

from alife.errors import InputError
from alife.scenario.reading.entries import (
    changes_by_entry,
    entry_of,
    field,
    is_entry,
    loose,
    names_of,
)
from alife.scenario.reading.yaml_text import MAX_DEPTH, TOO_DEEP
from alife.scenario.schema.climates import preset
from alife.scenario.written import like, place_of
from alife.values import as_list, flag_or_none, plain_key

# A mixture of two would surprise, and the keys of the first two are dotted paths.
_REPLACED_WHOLE = {"sweep", "sample", "specimen", "specimens"}
_ONE_OR_MANY = {"mechanisms", "events"}  # lists that may be written as their one entry
_NAMED_LISTS = {"climate", "regions", "learners", "mechanisms"}  # those that an event can change
# Every release has stored all of these, and nobody writes them all by hand.
_ALWAYS_STORED = {
    *("name", "steps", "seed", "replicates", "world", "climate", "organisms", "log", "checkpoint")
}
_ALWAYS_IN_START = {"density", "founders", "founder_levels", "founder_energy", "pattern", "at"}


def is_spelled_out(layer: Mapping[str, Any]) -> bool:
    """Tell whether a document gives every key, as one does that a run has stored."""
    start = field(layer, "start")
    has_start = isinstance(start, Mapping) and start.keys() >= _ALWAYS_IN_START
    return has_start and layer.keys() >= _ALWAYS_STORED


def overlay(base: Mapping[str, Any], layer: Mapping[str, Any], within: str = "") -> dict[str, Any]:
    """Return a new document, with the layer's keys laid over the base's.

    Sections merge key by key, `a.b: 1` is short for `a: {b: 1}`, and a key that ends in `+` adds
    to a list. `within` is the key that both lie under.
    """
    merged = {plain_key(key): (key, value) for key, value in base.items()}
    for dotted, value in layer.items():
        # A user's learner, as a key of organisms.settings, has dots of its own.
        head, *rest = [dotted] if within == "settings" and ":" in str(dotted) else _split(dotted)
        for part in reversed(rest):
            value = {part: value}
        if str(head).rstrip().endswith("+"):
            head = like(head, head.rstrip("+ "))
            _, old = merged.pop(plain_key(head), (None, None))
            merged[plain_key(head)] = head, [*_list_to_add_to(head, old), *as_list(value)]
            continue
        name = plain_key(head)
        _, old = merged.pop(name, (None, None))
        if name == "climate" and isinstance(value, Mapping):
            old = _bands(old or "earth")
        if name in _ONE_OR_MANY and isinstance(value, Mapping):
            old = as_list(old)
            value = [value] if is_entry(value, "at") else value  # one event
        if name == "set" and isinstance(value, Mapping):  # an event's keys, which stay as written
            merged[name] = head, nested(flattened(old or {}) | flattened(value))
            continue
        merged[name] = head, value if name in _REPLACED_WHOLE else _merge(old, value, name)
    return dict(merged.values())


def _list_to_add_to(key: str, old: Any) -> Any:
    is_mode = plain_key(key) == "learners" and old in (None, "ladder", "evolve")
    if is_mode or plain_key(key) not in ("learners", *_ONE_OR_MANY):
        raise InputError(
            f"{place_of(key)}{key}+: only events, mechanisms and a list of learners can be added "
            "to. Leave out the +, and give the whole value."
        )
    return as_list(old)


def flattened(changes: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested keys as dotted ones."""
    flat: dict[str, Any] = {}
    for key, value in changes.items():
        if prefix.count(".") > MAX_DEPTH:
            raise InputError(f"{place_of(key)}{TOO_DEEP}")
        if isinstance(value, Mapping) and value:
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[like(key, f"{prefix}{key}")] = value
    return flat


def nested(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return dotted keys as nested ones. Of two spellings of a key, the later counts."""
    top: dict[str, Any] = {}
    for dotted, value in changes.items():
        *sections, last = _split(dotted)
        node, is_in_list = top, False  # where two spellings may be the names of two entries
        for part in sections:
            part = part if is_in_list else _spelling_in(node, part)
            node[part] = node = node[part] if isinstance(node.get(part), dict) else {}
            is_in_list = is_in_list or loose(part) in _NAMED_LISTS
        node[last if is_in_list else _spelling_in(node, last)] = value
    return top


def _spelling_in(section: Mapping[str, Any], name: str) -> str:
    return next((key for key in section if loose(key) == loose(name)), name)


def _split(dotted: Any) -> list[str]:
    parts = [like(dotted, part) for part in str(dotted).split(".")]
    if len(parts) > MAX_DEPTH:
        raise InputError(f"{place_of(dotted)}{TOO_DEEP}")
    return parts


def _bands(climate: Any) -> Any:
    try:
        return preset(climate) if isinstance(climate, str) else climate
    except ValueError as error:
        raise InputError(f"{place_of(climate)}climate: {error}") from None


def _merge(old: Any, new: Any, within: str = "") -> Any:
    if isinstance(old, Mapping) and (new is None or flag_or_none(new)):
        return old  # a section left empty, or turned on when it already is
    if not isinstance(new, Mapping):
        return new
    if isinstance(old, list | tuple) and not is_entry(new):
        return _merge_items(list(old), new)
    return overlay(old if isinstance(old, Mapping) else {}, new, within)


def _merge_items(items: list[Any], changes: Mapping[str, Any]) -> list[Any]:
    for index, change in changes_by_entry(names_of(items), changes):
        old = items[index]
        items[index] = _merge({"name": old} if isinstance(old, str | type) else old, change)
    return items


def look_up(node: Any, key: str) -> Any:
    """Return a dotted key's value, or None if the document has no such key or entry."""
    parts = key.split(".")
    while parts:
        if isinstance(node, list | tuple):
            try:
                index, parts = entry_of(names_of(node), ".".join(parts))
            except InputError:
                return None
            node = node[index]
        else:
            part, *parts = parts
            node = field(node, plain_key(part)) if isinstance(node, Mapping) else None
    return node
