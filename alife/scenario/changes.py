"""Changing the scenario of a living world: which keys can change, and what they are set to."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from alife.errors import InputError
from alife.scenario.code_names import short_name
from alife.scenario.document import plain_key
from alife.scenario.layers import flattened, item_index, like, overlay, place_of
from alife.scenario.messages import validate_keys
from alife.scenario.schema import Scenario
from alife.scenario.values import WITH_DEFAULTS, KeyPath

# The sections that say what a world is, and not how it starts, is logged or is scripted.
WORLD_KEYS = ("world", "climate", "seasons", "organisms", "mechanisms")

_BAND_KEYS = ("share", "rule", "spores", "light")
_CAN_CHANGE = (
    *(f"climate.*.{key}" for key in _BAND_KEYS),
    *("seasons", "world.noise", "world.regrowth", "mechanisms.*.settings"),
    *(f"organisms.{key}" for key in ("energy", "arising", "mutation", "mutation_size", "merging")),
    *(f"organisms.{key}" for key in ("maturity", "prey_gap", "join_neighbours", "max_level")),
    *(f"organisms.{key}" for key in ("speed", "vision", "full_size", "learning", "inherit")),
    *(f"organisms.{key}" for key in ("level_mutation", "body_rule.mutation", "mind.upkeep")),
    *("organisms.armour", "organisms.compact_light", "organisms.lifespan"),
    *(f"organisms.food.{key}" for key in ("red", "blue", "reversal", "cue")),
    *(f"organisms.learners.*.{key}" for key in ("learning", "inherit")),
)
_FROM_THE_START = [("organisms", key) for key in ("body_rule", "mind", "food")]
GENES_STAY = "that is where a gene began, and the living have genes of their own."
_WHY_NOT = {
    "world": "the field keeps its shape and its rocks.",
    "climate": "the bands keep their names and their order. Change their share, rule, spores "
    "or light.",
    **dict.fromkeys(("organisms.genes", "organisms.settings"), GENES_STAY),
    "organisms.body_rule.start": GENES_STAY,
    "organisms.body_rule": "bodies have rules from the start or never. To hold them still until "
    "an event, begin with `body_rule: {mutation: 0}`.",
    "organisms.mind": "there are two ladders from the start or never. Begin with `mind: true`.",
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


def changed(scenario: Scenario, changes: Mapping[str, Any]) -> tuple[Scenario, dict[str, Any]]:
    """The scenario with these keys set, and the changes again in their one proper spelling."""
    before, changes = world_of(scenario), flattened(changes)
    paths = {key: path_of(before, key) for key in changes}
    for key, path in paths.items():
        if path[:2] in _FROM_THE_START and not value_at(before, path[:2]):
            path = path[:2]  # setting any key of theirs would switch them on
        if path != ("climate",) and path[0] in Scenario.model_fields and why_fixed(path):
            _check_it_exists(before, key, changes[key])
            raise InputError(
                f"{place_of(key)}{key} cannot change in a living world: {why_fixed(path)}"
            )
    new = validate_keys(overlay(before, changes))
    after = world_of(new)
    settled = [each for key, path in paths.items() for each in _leaves(key, path, before, after)]
    return (
        scenario.model_copy(update={name: getattr(new, name) for name in WORLD_KEYS}),
        {key_of(after, path): value_at(after, path) for path in settled},
    )


def check_mechanisms_stay(before: Scenario, after: Scenario) -> None:
    kinds = {entry.label: short_name(entry.name) for entry in after.mechanisms}
    for entry in before.mechanisms:
        if kinds.get(entry.label) != short_name(entry.name):
            raise InputError(f'mechanisms: "{entry.label}" is left out: {_WHY_NOT["mechanisms"]}')


def world_of(scenario: Scenario) -> dict[str, Any]:
    return scenario.model_dump(mode="json", include=set(WORLD_KEYS), context=WITH_DEFAULTS)


def why_fixed(path: KeyPath) -> str | None:
    def is_under(pattern: str) -> bool:
        parts = pattern.split(".")
        return len(path) >= len(parts) and all(map(fnmatchcase, map(str, path), parts))

    if any(map(is_under, _CAN_CHANGE)):
        return None
    reasons = (reason for pattern, reason in _WHY_NOT.items() if is_under(pattern))
    return next(reasons, "it says how a run is made, and not what happens in it.")


def path_of(document: Any, key: str) -> KeyPath:
    """A dotted key in the document's own spelling, with entries of lists by position."""
    path: list[str | int] = []
    for part in key.split("."):
        if isinstance(document, list):
            path.append(item_index(document, like(key, part)))
            document = document[int(path[-1])]
        elif document is False and path == ["organisms"]:
            raise InputError(f"{place_of(key)}{key}: the bare automaton has no organisms.")
        else:
            known = document if isinstance(document, Mapping) else {}
            # A mechanism's settings keep the user's letter case.
            path.append(part.strip() if path[-1:] == ["settings"] else plain_key(part))
            document = known.get(path[-1])
    return tuple(path)


def key_of(document: Any, path: KeyPath) -> str:
    """The reverse of `path_of`. An entry goes by its name, if that can be part of a key."""
    parts = []
    for index, part in enumerate(path):
        entry = value_at(document, path[: index + 1]) if isinstance(part, int) else None
        name = str(entry.get("label") or entry["name"]) if isinstance(entry, Mapping) else ""
        siblings = value_at(document, path[:index])
        is_usable = name and not set(name) & set(".:") and not name.isdigit()
        parts.append(name if is_usable and item_index(siblings, name) == part else str(part))
    return ".".join(parts)


def value_at(document: Any, path: KeyPath) -> Any:
    """False where a section is switched off or a key is not set."""
    for part in path:
        if isinstance(document, Mapping):
            document = document.get(part, False)
        elif document is not False:
            document = document[part]
    return document


def differences(old: Any, new: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for part in old | new:
            yield from differences(old.get(part, False), new.get(part, False), (*path, part))
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield path


def _leaves(key: str, path: KeyPath, before: Any, after: Any) -> list[KeyPath]:
    """A whole climate stands for all that its bands have."""
    if path != ("climate",):
        return [path]
    names, new_names = ([band["name"] for band in each["climate"]] for each in (before, after))
    if names != new_names:
        raise InputError(f"{place_of(key)}{key} cannot change in a living world: {why_fixed(path)}")
    return [("climate", index, name) for index in range(len(names)) for name in _BAND_KEYS]


def _check_it_exists(document: Mapping[str, Any], key: str, value: Any) -> None:
    """So that a misspelt key is told as such, and not as one that cannot change."""
    try:
        validate_keys(overlay(document, {key: value}))
    except InputError as error:
        if "there is no such key" in str(error):
            raise
