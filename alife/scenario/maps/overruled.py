"""Refuse climate keys that regions overrule in every cell, which only the map can tell."""

from collections.abc import Iterable

from alife.errors import InputError
from alife.scenario.effects.idle import CLIMATE_KEYS, IdleKeys, has_no_effect
from alife.scenario.keys.scenario import Scenario
from alife.scenario.maps.atlas import Atlas, atlas_under
from alife.scenario.reading.layers import flattened


def overruled_keys(scenario: Scenario, atlas: Atlas | None) -> list[str]:
    """Return which of the bands' "light", "spores" and "rule" no habitable cell ever uses.

    That is so if regions cover the field, and each that is not rock has its own value.
    """
    judge = IdleKeys(scenario, _is_covered(scenario, atlas))
    return [key for key in CLIMATE_KEYS if judge.is_overruled(key)]


def check_change(keys: Iterable[str], scenario: Scenario, atlas: Atlas | None) -> None:
    """Refuse a change to a living world if one of its dotted keys would have no effect."""
    for key, reason in IdleKeys(scenario, _is_covered(scenario, atlas)).among_changes(keys):
        if reason:
            raise InputError(has_no_effect(key, reason))


def check_events(scenario: Scenario, atlas: Atlas | None, step: int) -> None:
    """Refuse a scenario's event that sets a key to no effect, if it begins at `step` or later."""
    for event in scenario.events:
        if event.at >= step:
            check_change(flattened(event.set), scenario, atlas)


def check_plans(scenario: Scenario, atlas: Atlas | None) -> None:
    """Refuse a new world if its regions cover every cell and so leave a key with no effect."""
    if _is_covered(scenario, atlas):
        check_own_climate(scenario)


def check_own_climate(scenario: Scenario) -> None:
    """Refuse a climate key, a season or an event that regions overrule in every variant."""
    for each in scenario.notes.overruled:
        if all(_is_covered(world, atlas_under(world)) for world in each.worlds):
            raise InputError(each.message)


def _is_covered(scenario: Scenario, atlas: Atlas | None) -> bool:
    """Tell whether every cell of a scenario's field lies in one of its regions."""
    if atlas is None or scenario.geography is None:
        return False
    return not (atlas.regions == len(scenario.geography.regions)).any()
