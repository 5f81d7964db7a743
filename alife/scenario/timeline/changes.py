"""Decide which keys can change in a living world, and read, compare and apply changes."""

from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.code import short_name
from alife.scenario.keys.events import Seasons
from alife.scenario.keys.scenario import KEY_BY_KEY, Scenario
from alife.scenario.keys.subsections import Arising
from alife.scenario.reading.layers import (
    Names,
    entry_of,
    flattened,
    names_of,
    overlay,
    position_key,
)
from alife.scenario.reading.messages import validate_keys
from alife.scenario.written import located_like, place_of
from alife.values import KeyPath, ScenarioError, Section, plain_key

# The sections that say what a world is, and not how it starts, is logged or is scripted.
WORLD_KEYS = ("world", "climate", "geography", "seasons", "organisms", "species", "mechanisms")

MAX_DOTS = 8  # in a name that is stored as part of a key, where each nests one level deeper

BAND_KEYS = ("share", "rule", "spores", "light")
_CAN_CHANGE = (
    *(f"climate.*.{key}" for key in BAND_KEYS),
    *(f"geography.regions.*.{key}" for key in ("rule", "spores", "light", "move", "rock")),
    *("seasons", "world.noise", "world.regrowth", "mechanisms.*.settings"),
    *(f"organisms.{key}" for key in ("energy", "arising", "mutation", "mutation_size", "merging")),
    *(f"organisms.{key}" for key in ("maturity", "prey_gap", "join_neighbours", "max_level")),
    *(f"organisms.{key}" for key in ("speed", "vision", "full_size", "learning", "inherit")),
    *(f"organisms.{key}" for key in ("level_mutation", "armour", "compact_light", "lifespan")),
    *(f"organisms.{trait.key}.{key}" for trait in TRAITS for key in trait.changing),
    *(f"organisms.food.{key}" for key in ("red", "blue", "reversal", "cue")),
    *(f"organisms.learners.*.{key}" for key in ("learning", "inherit")),
)
_FROM_THE_START = [("organisms", key) for key in ("food", *(trait.key for trait in TRAITS))]
_SWITCHED_ON: dict[KeyPath, Any] = {("seasons",): Seasons(), ("organisms", "arising"): Arising()}
GENES_STAY = "that is where a gene began, and the living have genes of their own."
_DECLARED = ("roles", "substances", "chain")  # in `organisms.tissues`
_FROM_THE_START_TOO = (
    "a world has its roles, its substances and its chain from the start. Declare them there, even "
    "a usual role such as `leaf: {upkeep: 0}`, and let events change their rates."
)
_WHY_NOT = {
    "world": "the field keeps its shape and its rocks.",
    "climate": "the bands keep their names and their order. Change their share, rule, spores "
    "or light.",
    "geography": "a world has its regions from the start, and they keep their places. Change "
    "their rule, spores, light, move or rock.",
    "organisms.senses": "what the living have learned is about the senses that they have.",
    **dict.fromkeys(("organisms.genes", "organisms.settings"), GENES_STAY),
    **dict.fromkeys((f"organisms.tissues.{key}" for key in _DECLARED), _FROM_THE_START_TOO),
    **{f"organisms.{trait.key}.*": GENES_STAY for trait in TRAITS},
    **{
        f"organisms.{trait.key}": f"a world has this from the start or never. Begin with "
        f"`{trait.key}: true`, and let events change its keys."
        for trait in TRAITS
    },
    "parameters": "formulas are worked out once, before it begins. Set the keys that use the "
    "parameter, to numbers or to formulas such as =sun / 2.",
    "species": "organisms are sorted in one way from the start.",
    "organisms.food.blue_share": "the ground keeps its colours.",
    "organisms.food": "food has two kinds from the start or never. Begin with `food: {blue: 1}`.",
    "organisms.reference": "the living keep their learners.",
    "organisms.learners.*.settings": GENES_STAY,
    "organisms.learners": "the living keep their learners. Bring in a new one with `place`.",
    "organisms.ancestor": "the living keep their learners. Bring in a new one with `place`.",
    "organisms": "a world cannot gain or lose its organisms this way. Use `place` or `kill`.",
    "mechanisms": "a mechanism can be added to a branch or a fork, and not taken away. Switch it "
    "on or off through its settings.",
}


class Change(NamedTuple):
    """A Change is a new value for one of a scenario's keys, with the path of that key."""

    path: KeyPath
    value: Any  # as a Scenario holds it, so None for what is switched off

    @property
    def written(self) -> Any:
        """Return a changed key's new value as a scenario's file would hold it.

        What is switched off is False there, but a key that a learner's entry leaves unset stays
        None.
        """
        if self.value is None:
            return None if "learners" in self.path else False
        if isinstance(self.value, Section):
            return self.value.model_dump()
        return list(self.value) if isinstance(self.value, tuple) else self.value


def read_changes(scenario: Scenario, given: Mapping[str, Any]) -> dict[str, Change]:
    """Validate new values for a running world's keys, and return a Change for each, by dotted key.

    The keys get their canonical spelling. A whole section gives a Change for each key in it.
    """
    if not (given := flattened(given)):
        return {}
    before = world_keys_of(scenario)
    paths = {key: _changeable_path(before, key, value) for key, value in given.items()}
    new = validate_keys(overlay(before | {"parameters": scenario.parameters}, given), KEY_BY_KEY)
    after = world_keys_of(new)
    leaves = [each for key, path in paths.items() for each in _leaves(key, path, before, after)]
    return {key_of(after, path): Change(path, scenario_value_at(new, path)) for path in leaves}


def _changeable_path(document: Mapping[str, Any], key: str, value: Any) -> KeyPath:
    """Return the path of a scenario key, or refuse the key if it is fixed once a world runs."""
    path = judged = path_of(document, key)
    if any(str(part).endswith("+") for part in path):
        raise InputError(
            f"{place_of(key)}{key}: nothing can be added to a list in a living world. Add events "
            "and mechanisms to a branch or a fork, and bring in a learner with `place`."
        )
    if path[:2] in _FROM_THE_START and not value_at(document, path[:2]):
        judged = path[:2]  # setting any key of theirs would switch them on
    elif path[:2] == ("organisms", "tissues") and path[2:3] and path[2] in _DECLARED:
        entry = path[: 3 if path[2] == "chain" else 4]
        judged = entry if value_at(document, entry) is False else path  # which would declare it
    if path[0] == "geography" and not value_at(document, ("geography", "regions")):
        raise InputError(f"{place_of(key)}{key} cannot change: {_WHY_NOT['geography']}")
    if path != ("climate",) and path[0] in Scenario.model_fields and why_fixed(judged):
        _check_it_exists(document, key, value)
        raise InputError(
            f"{place_of(key)}{key} cannot change in a living world: {why_fixed(judged)}"
        )
    return path


def changes_between(before: Scenario, after: Scenario) -> dict[str, Any]:
    """Return the dotted keys and values that turn one scenario's world into another scenario's."""
    if before is after:
        return {}
    old, new = world_keys_of(before), world_keys_of(after)
    return {key_of(new, path): value_at(new, path) for path in sorted(differences(old, new))}


def scenario_value_at(node: Any, path: KeyPath) -> Any:
    """Return the value at a key's path in a Scenario, or None if it is off or not set."""
    for part in path:
        if isinstance(node, tuple):
            node = node[int(part)] if int(part) < len(node) else None
        elif node is not None:
            node = node.get(part) if isinstance(node, dict) else getattr(node, str(part))
    return node


def with_values(node: Any, values: Mapping[KeyPath, Any], above: KeyPath = ()) -> Any:
    """Return a copy of a Scenario with some keys changed, without validating it.

    `values` maps each key's path, a tuple of its parts, to its new value. The sections that do not
    change are shared with the original.
    """
    if () in values:
        return values[()]
    by_part: dict[Any, dict[KeyPath, Any]] = {}
    for path, value in values.items():
        by_part.setdefault(path[0], {})[path[1:]] = value
    node = _SWITCHED_ON[above] if node is None else node
    new = {
        part: with_values(scenario_value_at(node, (part,)), inner, (*above, part))
        for part, inner in by_part.items()
    }
    if not isinstance(node, tuple):
        return node | new if isinstance(node, dict) else node.model_copy(update=new)
    if max(new) >= len(node):
        raise ScenarioError((*above, max(new)), f"the list has only {len(node)} values by then.")
    return tuple(new.get(index, item) for index, item in enumerate(node))


def is_within(key: str, sections: Collection[str]) -> bool:
    """Tell whether a dotted key is one of these keys, or lies within one."""
    parts = key.split(".")
    return any(".".join(parts[: n + 1]) in sections for n in range(len(parts)))


def check_mechanisms_stay(before: Scenario, after: Scenario) -> None:
    """Refuse a scenario that goes on from an existing world but drops one of its mechanisms."""
    kinds = {entry.label: short_name(entry.name) for entry in after.mechanisms}
    for entry in before.mechanisms:
        if kinds.get(entry.label) != short_name(entry.name):
            raise InputError(f'mechanisms: "{entry.label}" is left out: {_WHY_NOT["mechanisms"]}')


def world_keys_of(scenario: Scenario) -> dict[str, Any]:
    """Return as a dict the sections of a scenario that say what its world is, such as its climate.

    Those that say how it starts, is logged or is scripted are left out. So is whatever is switched
    off, except that `organisms` is then False.
    """
    keys = scenario.model_dump(mode="json", include=set(WORLD_KEYS), exclude_none=True)
    return {"organisms": False} | keys


def why_fixed(path: KeyPath) -> str | None:
    """Return the reason why a key cannot change in a living world, or None if it can."""

    def is_under(pattern: str) -> bool:
        parts = pattern.split(".")
        return len(path) >= len(parts) and all(map(fnmatchcase, map(str, path), parts))

    if any(map(is_under, _CAN_CHANGE)):
        return None
    reasons = (reason for pattern, reason in _WHY_NOT.items() if is_under(pattern))
    return next(reasons, "it says how a run is made, and not what happens in it.")


def path_of(document: Any, key: str) -> KeyPath:
    """Convert a scenario's dotted key to its path: a tuple of keys and list positions."""
    path: list[str | int] = []
    parts = key.split(".")
    while parts:
        if isinstance(document, list):
            index, parts = entry_of(_names_in(document), located_like(key, ".".join(parts)))
            path.append(index)
            document = document[index]
        elif document is False and path == ["organisms"]:
            raise InputError(f"{place_of(key)}{key}: the bare automaton has no organisms.")
        else:
            part, *parts = parts
            known = document if isinstance(document, Mapping) else {}
            # A mechanism's settings keep the user's letter case.
            path.append(part.strip() if path[-1:] == ["settings"] else plain_key(part))
            document = known.get(path[-1])
    return tuple(path)


def key_of(document: Any, path: KeyPath) -> str:
    """Convert the path of a scenario's key to the one dotted spelling under which it is stored.

    An entry of a list is given by its name where that is unambiguous, and otherwise by its
    position.
    """
    parts: list[str] = []
    for n in reversed(range(len(path))):
        if isinstance(part := path[n], int):
            part = _name_or_position(_names_in(value_at(document, path[:n])), part, parts)
        parts = [part, *parts]
    return ".".join(parts)


def entry_key(scenario: Scenario, path: KeyPath) -> str:
    """Return the dotted key of a band or a region, using its position and not its name."""
    names = tuple(entry.name for entry in scenario_value_at(scenario, path[:-1]))
    return ".".join([*map(str, path[:-1]), position_key(names, int(path[-1]))])


def _name_or_position(names: Names, index: int, rest: list[str]) -> str:
    name = names[index]
    # A name with a colon may hold the path of a file, which a copy of the world has elsewhere.
    is_usable = name and ":" not in name and name.count(".") <= MAX_DOTS
    # Nor may it pass for a key of another entry, as "sea.light" would beside "sea".
    is_usable = is_usable and not any(part.isidentifier() for part in entry_of(names, name)[1][:1])
    if is_usable and entry_of(names, ".".join([name, *rest])) == (index, rest):
        return name
    return position_key(names, index)


def _names_in(items: list[Any]) -> Names:
    """Return the names of the entries in one list of a validated scenario, such as its bands.

    It relies on the keys' being spelled canonically, and so is faster than `names_of`.
    """
    if items and isinstance(items[0], dict):
        return tuple([item.get("label") or item["name"] or "" for item in items])
    return names_of(items)


def value_at(document: Any, path: KeyPath) -> Any:
    """Return the value at a key's path in a scenario's nested dicts.

    A key that is switched off or not set gives False.
    """
    for part in path:
        if isinstance(document, Mapping):
            document = document.get(part, False)
        elif document is not False:
            document = document[part]
    return document


def differences(old: Any, new: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    """Yield the path of each key whose value differs between two scenarios' nested dicts."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for part in old | new:
            yield from differences(old.get(part, False), new.get(part, False), (*path, part))
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield path


def _leaves(key: str, path: KeyPath, before: Any, after: Any) -> list[KeyPath]:
    """Return the paths of all the values that change when an event sets one key of a scenario.

    That is the key's own path or, if it is a section, the path of each key in it. Setting `climate`
    changes every band's share, rule, spores and light.
    """
    if path != ("climate",):
        section = value_at(after, path)
        return [(*path, name) for name in section] if isinstance(section, dict) else [path]
    names, new_names = ([band["name"] for band in each["climate"]] for each in (before, after))
    if names != new_names:
        raise InputError(f"{place_of(key)}{key} cannot change in a living world: {why_fixed(path)}")
    return [("climate", index, name) for index in range(len(names)) for name in BAND_KEYS]


def _check_it_exists(document: Mapping[str, Any], key: str, value: Any) -> None:
    """Raise "there is no such key" if a key that an event or a user sets is misspelt.

    Otherwise the user would be told that the key cannot change in a living world.
    """
    try:
        validate_keys(overlay(document, {key: value}), KEY_BY_KEY)
    except InputError as error:
        if "there is no such key" in str(error):
            raise
