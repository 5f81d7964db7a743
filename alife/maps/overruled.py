"""Regions can overrule the bands everywhere. A change to the bands would then do nothing."""

import warnings
from collections.abc import Iterable

from alife.errors import InputError
from alife.maps.atlas import Atlas, atlas_of
from alife.scenario.reading.layers import flattened
from alife.scenario.schema.climates import is_ready_made
from alife.scenario.schema.scenario import Scenario

CLIMATE_KEYS = ("light", "spores", "rule")  # which both a band and a region have


def overruled(scenario: Scenario, atlas: Atlas | None) -> list[str]:
    """Those of the keys that no open cell takes from its band, and that no event may give back."""
    if atlas is None or scenario.geography is None:
        return []
    regions = scenario.geography.regions
    lands = [region for region in regions if not region.rock]
    keys = [key for key in CLIMATE_KEYS if all(getattr(land, key) is not None for land in lands)]
    if not (keys and lands) or (atlas.regions == len(regions)).any():
        return []
    planned = (flattened(event.set.get("geography", {})) for event in scenario.events)
    return [] if any(value is False for each in planned for value in each.values()) else keys


def check_change(keys: Iterable[str], scenario: Scenario, atlas: Atlas | None) -> None:
    """Refuse these dotted keys if all that they do to the climate is overruled."""
    if complaint := _complaint(keys, scenario, atlas):
        raise InputError(complaint)


def check_plans(scenario: Scenario, atlas: Atlas | None) -> None:
    """Its events, and its seasons unless it has them from a stored world."""
    if scenario.seasons and not scenario.start.from_:
        check_change(["seasons"], scenario, atlas)
    check_events(scenario, atlas, scenario.start.step)


def check_events(scenario: Scenario, atlas: Atlas | None, step: int) -> None:
    """Those that begin at this step or later."""
    for event in scenario.events if atlas else ():
        if event.at >= step:
            check_change(flattened(event.set), scenario, atlas)


def check_own_climate(scenario: Scenario) -> None:
    """It is no error, since a map may be laid over a scenario that had a use for that climate."""
    if scenario.geography is None or scenario.start.from_:
        return
    own = [
        f"climate.{band.name}.{key}"
        for band in scenario.climate
        for key in CLIMATE_KEYS
        if not is_ready_made(band, key)
    ]
    if complaint := _complaint(own, scenario, atlas_of(scenario)):
        warnings.warn(complaint, stacklevel=1)


def _complaint(keys: Iterable[str], scenario: Scenario, atlas: Atlas | None) -> str | None:
    of_climate = [key for key in keys if key.partition(".")[0] in ("climate", "seasons")]
    if not of_climate or not (unfelt := overruled(scenario, atlas)):
        return None
    names = [key.rpartition(".")[2] for key in of_climate]
    if len(unfelt) < len(CLIMATE_KEYS) and not set(names) <= set(unfelt):
        return None
    name = names[0] if names[0] in unfelt else "light"
    return (
        f"{of_climate[0]} has no effect, since every region has its own {name}. Leave it out, or "
        f"set geography.regions.NAME.{name}, where false lets that region follow the bands."
    )
