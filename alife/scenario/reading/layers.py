"""Lay one scenario document over another, as `extends`, `--set` and sweeps all do.

A key can name an entry of a list: a band, region, event, mechanism or rival. A name wins over a
position. A position counts from 0, and can be written `@1` where another entry is named `1`.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.keys.climates import preset_climate
from alife.scenario.keys.code import short_name, unused_label
from alife.scenario.reading.kept_formulas import with_formulas_in_place
from alife.scenario.reading.yaml_text import MAX_DEPTH, TOO_DEEP
from alife.scenario.written import located_like, place_of
from alife.terms import N_LEVELS
from alife.values import as_list, as_number, flag_or_none, plain_key

Names = tuple[str, ...]  # of a list's entries, with "" for one that has none

BY_LEVEL = ("speed", "vision", "full_size")  # the lists in `organisms` with a value for each level

# A mixture of two would surprise, and the keys of the first two are dotted paths.
_REPLACED_WHOLE = {"sweep", "sample", "search", "specimen", "specimens"}
_ONE_OR_MANY = {"mechanisms", "events"}  # lists that may be written as their one entry
_NAMED_LISTS = {"climate", "regions", "learners", "mechanisms"}  # those that an event can change
# Every release has stored all of these, and nobody writes them all by hand.
_ALWAYS_STORED = {
    *("name", "steps", "seed", "replicates", "world", "climate", "organisms", "log", "checkpoint")
}
_ALWAYS_IN_START = {"density", "founders", "founder_levels", "founder_energy", "pattern", "at"}


def get_key(section: Mapping[str, Any], name: str) -> Any:
    """Return a key's value in a dict of scenario keys, or None if it is not there.

    Letter case does not matter, and hyphens, spaces and underscores count as the same.
    """
    if name in section:
        return section[name]
    return dict(zip(map(canonical_name, section), section.values(), strict=True)).get(
        canonical_name(name)
    )


@lru_cache(maxsize=4096, typed=True)
def canonical_name(name: Any) -> str:
    """Return a name in lower case, with underscores for its hyphens and spaces."""
    return plain_key(name).replace(" ", "_")


def is_entry(section: Mapping[str, Any], key: str = "name") -> bool:
    """Tell whether a dict given for one of a scenario's lists is a new entry, and not edits to it.

    It is a new entry if it has a plain value under `key`, such as its name. A dict there would be
    edits to an existing entry that happens to be called `key`.
    """
    return not isinstance(get_key(section, key), Mapping | None)


def names_of(items: Sequence[Any]) -> Names:
    """Return the label or else the name of each entry in a scenario's list, such as its bands.

    An entry with neither, such as a number, gives "".
    """
    return tuple(map(_name_of, items))


def _name_of(item: Any) -> str:
    if isinstance(item, Mapping):
        item = get_key(item, "name") if (label := get_key(item, "label")) is None else label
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
    """Return the index of the entry that a user means in a scenario's list, such as its bands.

    `names` has the entries' names. `key` is taken as one of those or, failing that, as a position.
    """
    if (index := _named(names, key)) is not None:
        return index
    if (position := key.strip().lstrip("@")) in _positions(len(names)):
        return int(position)
    known = [short_name(name) or str(index) for index, name in enumerate(names)]
    hint = suggest(key, known) if names else "The list is empty."
    raise InputError(f'{place_of(key)}there is no entry "{key}". {hint}')


def entry_of(names: Names, key: str) -> tuple[int, list[str]]:
    """Split a dotted key that begins with an entry of a scenario's list, such as `equator.light`.

    Return the entry's index, and the key's other parts. A name may have dots in it, so the longest
    name that leaves a part of the key over is preferred.
    """
    parts = key.split(".")
    for n in (*range(len(parts) - 1, 0, -1), len(parts)):
        if (index := _named(names, ".".join(parts[:n]))) is not None:
            return index, parts[n:]
    return index_among(names, located_like(key, parts[0])), parts[1:]


def changes_by_entry(
    names: Names, changes: Mapping[str, Any], above: str = ""
) -> Iterator[tuple[int, Any]]:
    """Match each edit to a scenario's list, such as its bands, with the entry that it is for.

    `changes` has the edits by the entries' names or positions. Yield `(index of the entry, edit)`.
    """
    for part, change in changes.items():
        key = located_like(part, f"{above}{part}")
        if isinstance(change, Mapping) and change and _begins_a_name(names, key):
            yield from changes_by_entry(names, change, f"{key}.")
        elif isinstance(change, Mapping) and (index := _named(names, key)) is not None:
            yield index, change
        else:
            index, rest = entry_of(names, key)
            yield index, {located_like(key, ".".join(rest)): change} if rest else change


def position_key(names: Names, index: int) -> str:
    """Return the part of a dotted key that picks an entry of a scenario's list by its position.

    It gets `@` in front if it could be mistaken for another entry's name.
    """
    key = str(index)
    while _named(names, key) not in (None, index) or _begins_a_name(names, key):
        key = f"@{key}"
    return key


def _named(names: Names, key: str) -> int | None:
    exactly, loosely = _indices(names)
    return exactly.get(key.strip(), loosely.get(canonical_name(key)))


def _begins_a_name(names: Names, key: str) -> bool:
    return any(
        canonical_name(name).startswith(f"{canonical_name(key)}.") for name in names if "." in name
    )


@lru_cache(maxsize=64)
def _indices(names: Names) -> tuple[dict[str, int], dict[str, int]]:
    """Index the entries of a scenario's list by name, both as spelled and in canonical spelling.

    Return those two dicts. Both also have the labels that the logs give to users' classes and to
    repeated names. A name wins over a label.
    """
    labels: dict[str, int] = {}
    for index, name in enumerate(map(short_name, names)):
        if name and not name.isdigit():
            labels[unused_label(name, labels)] = index
    exactly: dict[str, int] = {}
    loosely: dict[str, int] = {}
    for name, index in (*((name, n) for n, name in enumerate(names) if name), *labels.items()):
        exactly.setdefault(name, index)
        loosely.setdefault(canonical_name(name), index)
    return exactly, loosely


@lru_cache(maxsize=64)
def _positions(n_entries: int) -> frozenset[str]:
    return frozenset(map(str, range(n_entries)))


def is_spelled_out(layer: Mapping[str, Any]) -> bool:
    """Tell whether a dict gives every key of a scenario, like the file that a run stores."""
    start = get_key(layer, "start")
    has_start = isinstance(start, Mapping) and start.keys() >= _ALWAYS_IN_START
    return has_start and layer.keys() >= _ALWAYS_STORED


def overlay(base: Mapping[str, Any], layer: Mapping[str, Any], within: str = "") -> dict[str, Any]:
    """Lay one dict of scenario keys, `layer`, over another, `base`, and return a new dict.

    Sections merge key by key, `a.b: 1` is short for `a: {b: 1}`, and a key that ends in `+` adds to
    a list. When both are one section of a larger scenario, `within` is that section's key.
    Where a loaded scenario's number came from a formula, that formula is put back first.
    """
    if not within:
        base, layer = with_formulas_in_place(base), with_formulas_in_place(layer)
    merged = {plain_key(key): (key, value) for key, value in base.items()}
    for dotted, value in layer.items():
        # A user's learner, as a key of organisms.settings, has dots of its own.
        head, *rest = [dotted] if within == "settings" and ":" in str(dotted) else _split(dotted)
        for part in reversed(rest):
            value = {part: value}
        if str(head).rstrip().endswith("+"):
            head = located_like(head, head.rstrip("+ "))
            _, old = merged.pop(plain_key(head), (None, None))
            merged[plain_key(head)] = head, [*_list_to_add_to(head, old), *as_list(value)]
            continue
        name = plain_key(head)
        _, old = merged.pop(name, (None, None))
        if name == "climate" and isinstance(value, Mapping):
            old = _bands(old or "earth")
        if name in BY_LEVEL and within == "organisms":
            old = _for_each_level(old)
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
    """Turn nested scenario keys into dotted ones, so that `{a: {b: 1}}` becomes `{"a.b": 1}`."""
    flat: dict[str, Any] = {}
    for key, value in changes.items():
        if prefix.count(".") > MAX_DEPTH:
            raise InputError(f"{place_of(key)}{TOO_DEEP}")
        if isinstance(value, Mapping) and value:
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[located_like(key, f"{prefix}{key}")] = value
    return flat


def nested(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Turn dotted scenario keys into nested ones, so that `{"a.b": 1}` becomes `{a: {b: 1}}`.

    If a key is given in two spellings, the later one counts.
    """
    top: dict[str, Any] = {}
    for dotted, value in changes.items():
        *sections, last = _split(dotted)
        node, is_in_list = top, False  # where two spellings may be the names of two entries
        for part in sections:
            part = part if is_in_list else _spelling_in(node, part)
            node[part] = node = node[part] if isinstance(node.get(part), dict) else {}
            is_in_list = is_in_list or canonical_name(part) in _NAMED_LISTS
        node[last if is_in_list else _spelling_in(node, last)] = value
    return top


def _spelling_in(section: Mapping[str, Any], name: str) -> str:
    return next((key for key in section if canonical_name(key) == canonical_name(name)), name)


def _split(dotted: Any) -> list[str]:
    parts = [located_like(dotted, part) for part in str(dotted).split(".")]
    if len(parts) > MAX_DEPTH:
        raise InputError(f"{place_of(dotted)}{TOO_DEEP}")
    return parts


def _for_each_level(given: Any) -> Any:
    """Spell out one value for all levels as a list, so that a layer can change one entry."""
    return [given] * N_LEVELS if isinstance(given, str | int) else given


def _bands(climate: Any) -> Any:
    try:
        return preset_climate(climate) if isinstance(climate, str) else climate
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
    """Return a dotted key's value in a scenario's nested dicts, or None if it is not there."""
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
            node = get_key(node, plain_key(part)) if isinstance(node, Mapping) else None
    return node
