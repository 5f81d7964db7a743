"""A copy of a living world that goes another way from here."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alife.errors import InputError
from alife.maps import overruled
from alife.scenario.effects.branches import check_ramps_have_events, replaces_events
from alife.scenario.reading.layers import overlay
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import find_file, relocate_files
from alife.scenario.schema.events import events_from
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import WORLD_KEYS, check_mechanisms_stay
from alife.scenario.timeline.event_checks import checked_events
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import keys_set_by
from alife.values import plain_key
from alife.world.beginning.own_code import check_mechanisms, check_senses, check_settings
from alife.world.checkpoint import SavedState, restore_as, with_same_data
from alife.world.editing import settings
from alife.world.simulation import Simulation

# What a fork may set beyond the keys that can change in a living world. A list is set whole.
_PLANS = ("name", "description", "steps", "events", "mechanisms")


def fork(world: Simulation, changes: Mapping[str, Any], seed: int) -> Simulation:
    plans = {key: value for key, value in changes.items() if _is_plan(key)}
    saved = SavedState.of(world)
    planned = _replanned(world, saved.scenario, relocate_files(plans, find_file))
    with settings.as_input_errors():
        keys = planned.read({key: v for key, v in changes.items() if key not in plans})
        timeline = checked_events(planned.after(keys, world.step).check(), world.step)
    check_mechanisms(timeline.begun)
    check_senses(timeline.begun)
    check_settings(planned.current, keys)
    overruled.check_change(keys, timeline.current, world.atlas)
    if any(plain_key(key).startswith("events") for key in plans):
        overruled.check_events(timeline.current, world.atlas, world.step)
    if replaces_events(plans):
        check_ramps_have_events(timeline, world.step, "set it in the fork's changes")
    header = saved.header | {"seed": seed}
    forked = restore_as(timeline, world.timeline, header, saved.arrays, Path("memory"))
    return with_same_data(forked, header)


def _is_plan(key: str) -> bool:
    return plain_key(key).rstrip("+ ") in _PLANS or plain_key(key).startswith("events.")


def _replanned(world: Simulation, begun: Scenario, plans: Mapping[str, Any]) -> Timeline:
    """`begun` is the world's own scenario, with its invaders."""
    before, scenario = world.timeline, validate_keys(overlay(begun.model_dump(), plans))
    check_mechanisms_stay(begun, scenario)
    new = [event for event in scenario.events if event not in begun.events]
    if events_from(world.step, new) != new:
        later = " With `before_log`, it must be more." * any(each.before_log for each in new)
        raise InputError(
            f"events: `at` must be {world.step:,} or more, the world's step now.{later}"
        )
    lasting = {key: getattr(before.current, key) for key in WORLD_KEYS}
    if "mechanisms" in map(plain_key, plans):  # whose settings are now those in the list
        del lasting["mechanisms"]
    else:
        lasting["mechanisms"] += scenario.mechanisms[len(begun.mechanisms) :]
    current = scenario.model_copy(update=lasting)
    return before.holding(keys_set_by([plans], before, before.ramps)).moved_to(scenario, current)
