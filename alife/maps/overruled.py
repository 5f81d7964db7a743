"""Refusing climate keys that regions overrule in every cell, which only the map can tell."""

from collections.abc import Iterable

from alife.errors import InputError
from alife.maps.atlas import Atlas
from alife.maps.stored import atlas_under
from alife.scenario.effects.idle import CLIMATE_KEYS, IdleKeys, has_no_effect
from alife.scenario.reading.layers import flattened
from alife.scenario.schema.scenario import Scenario


def overruled(scenario: Scenario, atlas: Atlas | None) -> list[str]:
    """Return the climate keys that no cell takes from its band."""
    judge = IdleKeys(scenario, _is_covered(scenario, atlas))
    return [key for key in CLIMATE_KEYS if judge.is_overruled(key)]


def check_change(keys: Iterable[str], scenario: Scenario, atlas: Atlas | None) -> None:
    """Refuse a change to a living world if one of its dotted keys would have no effect."""
    for key, reason in IdleKeys(scenario, _is_covered(scenario, atlas)).among_changes(keys):
        if reason:
            raise InputError(has_no_effect(key, reason))


def check_events(scenario: Scenario, atlas: Atlas | None, step: int) -> None:
    """Refuse an event that begins at this step or later, and sets a key with no effect."""
    for event in scenario.events:
        if event.at >= step:
            check_change(flattened(event.set), scenario, atlas)


def check_plans(scenario: Scenario, atlas: Atlas | None) -> None:
    """Refuse a world that begins on this atlas, if regions overrule a key of its scenario."""
    if _is_covered(scenario, atlas):
        check_own_climate(scenario)


def check_own_climate(scenario: Scenario) -> None:
    """Refuse a climate key, a season or an event that regions overrule in every variant."""
    for each in scenario.notes.overruled:
        if all(_is_covered(world, atlas_under(world)) for world in each.worlds):
            raise InputError(each.message)


def _is_covered(scenario: Scenario, atlas: Atlas | None) -> bool:
    if atlas is None or scenario.geography is None:
        return False
    return not (atlas.regions == len(scenario.geography.regions)).any()
