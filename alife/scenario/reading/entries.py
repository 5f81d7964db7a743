"""Finding the entry of a list that a key names: a band, region, event, mechanism or rival.

A name wins over a position. A position counts from 0, and can be written `@1` where another entry
is named `1`.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.schema.code_names import short_name, unused_label
from alife.scenario.written import like, place_of
from alife.values import as_number, plain_key

Names = tuple[str, ...]  # of a list's entries, with "" for one that has none


def field(section: Mapping[str, Any], name: str) -> Any:
    """Return the value of a key however it is spelled, or None."""
    if name in section:
        return section[name]
    return dict(zip(map(loose, section), section.values(), strict=True)).get(loose(name))


@lru_cache(maxsize=4096, typed=True)
def loose(name: Any) -> str:
    """Return a name in the form that all its spellings share."""
    return plain_key(name).replace(" ", "_")


def is_entry(section: Mapping[str, Any], key: str = "name") -> bool:
    """Tell whether a section is an entry, and not changes to an entry that is named `key`."""
    return not isinstance(field(section, key), Mapping | None)


def names_of(items: Sequence[Any]) -> Names:
    """Return each entry's label or name. A number, such as one level's speed, has none."""
    return tuple(map(_name_of, items))


def _name_of(item: Any) -> str:
    if isinstance(item, Mapping):
        item = field(item, "name") if (label := field(item, "label")) is None else label
    elif _is_number(item):
        return ""
    return "" if item is None else getattr(item, "__name__", str(item).strip())


def _is_number(item: Any) -> bool:
    try:
        as_number(item)
    except ValueError:
        return False
    return True


def index_among(names: Names, key: str) -> int:
    """Return the index of the entry that has this name or, if none has, this position."""
    if (index := _named(names, key)) is not None:
        return index
    if (position := key.strip().lstrip("@")) in _positions(len(names)):
        return int(position)
    known = [short_name(name) or str(index) for index, name in enumerate(names)]
    hint = suggest(key, known) if names else "The list is empty."
    raise InputError(f'{place_of(key)}there is no entry "{key}". {hint}')


def entry_of(names: Names, key: str) -> tuple[int, list[str]]:
    """Return the entry that a dotted key begins with, and the key's other parts.

    A name may have dots in it, so the longest one that fits is taken.
    """
    parts = key.split(".")
    for n in (*range(len(parts) - 1, 0, -1), len(parts)):
        if (index := _named(names, ".".join(parts[:n]))) is not None:
            return index, parts[n:]
    return index_among(names, like(key, parts[0])), parts[1:]


def changes_by_entry(
    names: Names, changes: Mapping[str, Any], above: str = ""
) -> Iterator[tuple[int, Any]]:
    """Yield each change to a list, after the index of the entry that it is for."""
    for part, change in changes.items():
        key = like(part, f"{above}{part}")
        if isinstance(change, Mapping) and change and _begins_a_name(names, key):
            yield from changes_by_entry(names, change, f"{key}.")
        elif isinstance(change, Mapping) and (index := _named(names, key)) is not None:
            yield index, change
        else:
            index, rest = entry_of(names, key)
            yield index, {like(key, ".".join(rest)): change} if rest else change


def position_key(names: Names, index: int) -> str:
    """Return the part of a key that reaches an entry by its position, whatever the names are."""
    key = str(index)
    while _named(names, key) not in (None, index) or _begins_a_name(names, key):
        key = f"@{key}"
    return key


def _named(names: Names, key: str) -> int | None:
    exactly, loosely = _indices(names)
    return exactly.get(key.strip(), loosely.get(loose(key)))


def _begins_a_name(names: Names, key: str) -> bool:
    return any(loose(name).startswith(f"{loose(key)}.") for name in names if "." in name)


@lru_cache(maxsize=64)
def _indices(names: Names) -> tuple[dict[str, int], dict[str, int]]:
    """Index the names, and then the labels that the logs give to users' classes and to repeats."""
    labels: dict[str, int] = {}
    for index, name in enumerate(map(short_name, names)):
        if name and not name.isdigit():
            labels[unused_label(name, labels)] = index
    exactly: dict[str, int] = {}
    loosely: dict[str, int] = {}
    for name, index in (*((name, n) for n, name in enumerate(names) if name), *labels.items()):
        exactly.setdefault(name, index)
        loosely.setdefault(loose(name), index)
    return exactly, loosely


@lru_cache(maxsize=64)
def _positions(n_entries: int) -> frozenset[str]:
    return frozenset(map(str, range(n_entries)))
