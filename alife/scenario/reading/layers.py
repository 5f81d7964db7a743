"""Laying one scenario document over another, as `extends`, `--set` and sweeps all do."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.reading.yaml_text import MAX_DEPTH, TOO_DEEP
from alife.scenario.schema.climates import preset
from alife.scenario.schema.code_names import short_name
from alife.scenario.written import like, place_of
from alife.values import as_list, flag_or_none, plain_key

# A mixture of two would surprise, and the keys of the first two are dotted paths.
_REPLACED_WHOLE = {"sweep", "sample", "specimen", "specimens"}
_ONE_OR_MANY = {"mechanisms", "events"}  # lists that may be written as their one entry


def field(section: Mapping[str, Any], name: str) -> Any:
    """The value of a key however it is spelled, or None."""
    if name in section:
        return section[name]
    return dict(zip(map(_loose, section), section.values(), strict=True)).get(_loose(name))


def overlay(base: Mapping[str, Any], layer: Mapping[str, Any]) -> dict[str, Any]:
    """A new document. Sections merge key by key, and `a.b: 1` is short for `a: {b: 1}`.

    A key that ends in `+` adds to a list.
    """
    merged = {plain_key(key): (key, value) for key, value in base.items()}
    for dotted, value in layer.items():
        head, *rest = _split(dotted)
        for part in reversed(rest):
            value = {part: value}
        if str(head).endswith("+"):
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
            value = [value] if field(value, "at") is not None else value  # one event
        if name == "set" and isinstance(value, Mapping):  # an event's keys, which stay as written
            merged[name] = head, nested(flattened(old or {}) | flattened(value))
            continue
        merged[name] = head, value if name in _REPLACED_WHOLE else _merge(old, value)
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
    """The reverse of `flattened`. Of two spellings of a key, the later counts."""
    top: dict[str, Any] = {}
    for dotted, value in changes.items():
        *sections, last = _split(dotted)
        node = top
        for part in sections:
            part = next((key for key in node if _loose(key) == _loose(part)), part)
            node[part] = node = node[part] if isinstance(node.get(part), dict) else {}
        node[next((key for key in node if _loose(key) == _loose(last)), last)] = value
    return top


@lru_cache(maxsize=4096, typed=True)
def _loose(name: Any) -> str:
    return plain_key(name).replace(" ", "_")


def _split(dotted: Any) -> list[str]:
    if ":" in str(dotted):  # a user's learner, as a key of organisms.settings
        return [dotted]
    parts = [like(dotted, part) for part in str(dotted).split(".")]
    if len(parts) > MAX_DEPTH:
        raise InputError(f"{place_of(dotted)}{TOO_DEEP}")
    return parts


def _bands(climate: Any) -> Any:
    try:
        return preset(climate) if isinstance(climate, str) else climate
    except ValueError as error:
        raise InputError(f"{place_of(climate)}climate: {error}") from None


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, Mapping) and (new is None or flag_or_none(new)):
        return old  # a section left empty, or turned on when it already is
    if not isinstance(new, Mapping):
        return new
    if isinstance(old, list | tuple) and field(new, "name") is None:
        return _merge_items(list(old), overlay({}, new))
    return overlay(old if isinstance(old, Mapping) else {}, new)


def _merge_items(items: list[Any], changes: Mapping[str, Any]) -> list[Any]:
    names = item_names(items)
    for key, change in changes.items():
        index = index_among(names, key)
        old = items[index]
        items[index] = _merge({"name": old} if isinstance(old, str | type) else old, change)
    return items


def item_index(items: list[Any], key: str) -> int:
    """Find an entry of a list, by position from 0, or by its label or name."""
    return index_among(item_names(items), key)


def item_names(items: Sequence[Any]) -> tuple[str, ...]:
    """An event with no name goes by its position."""
    names = (
        field(item, "label") or field(item, "name") if isinstance(item, Mapping) else item
        for item in items
    )
    return tuple(getattr(name, "__name__", str(name or n)) for n, name in enumerate(names))


def index_among(names: tuple[str, ...], key: str) -> int:
    by_name, by_position = _indices(names)
    if (index := (by_position if key.isdigit() else by_name).get(_loose(key))) is None:
        hint = suggest(key, map(short_name, names)) if names else "The list is empty."
        raise InputError(f'{place_of(key)}there is no entry "{key}". {hint}')
    return index


@lru_cache(maxsize=64)
def _indices(names: tuple[str, ...]) -> tuple[dict[str, int], dict[str, int]]:
    """The first of a name counts. A user's class also goes by its short name."""
    by_name: dict[str, int] = {}
    for index, name in [*enumerate(names), *enumerate(map(short_name, names))]:
        by_name.setdefault(_loose(name), index)
    return by_name, {str(index): index for index in range(len(names))}


def look_up(node: Any, key: str) -> Any:
    """None where there is no such key, as for an entry of a list that only other variants have."""
    for part in key.split("."):
        if isinstance(node, list | tuple):
            try:
                node = node[item_index(list(node), part)]
            except InputError:
                return None
        else:
            node = field(node, plain_key(part)) if isinstance(node, Mapping) else None
    return node
