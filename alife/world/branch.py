"""Make a world that carries on from an earlier one, its trunk, with other settings or another seed.

`branch` starts from a checkpoint's file and a whole scenario, for `start.from`. `fork` starts from
a living world and some changes, for `World.fork`. Each works out the new timeline, and `_diverge`
then makes the world. A branch is a new run, so it also starts its totals afresh and logs what it
changed. A fork is the same run with other settings.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from alife.errors import InputError
from alife.mechanisms.finding import check_change, find_mechanism
from alife.scenario.effects.branches import check_ramps_have_events, replaces_events
from alife.scenario.keys.events import events_from
from alife.scenario.keys.scenario import Scenario
from alife.scenario.maps import overruled
from alife.scenario.maps.atlas import check_maps_are_stored
from alife.scenario.reading.layers import overlay
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import find_file, relocate_files
from alife.scenario.timeline.changes import (
    WORLD_KEYS,
    check_mechanisms_stay,
    path_of,
    world_keys_of,
)
from alife.scenario.timeline.event_checks import checked_events
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import (
    Difference,
    Trunk,
    branch_changes,
    branch_timeline,
    held_keys,
    keys_set_by,
    read_trunk,
    stored_trunk,
)
from alife.store import formats
from alife.store.archive import from_archive
from alife.store.files import read_file
from alife.terms import Arrays
from alife.values import ScenarioError, plain_key
from alife.world import checkpoint, own_code, settings
from alife.world.events import EventRecord, describe_changes
from alife.world.simulation import Simulation

# What a fork may set beyond the keys that can change in a living world. A list is set whole.
_PLAN_KEYS = ("name", "description", "steps", "events", "mechanisms")


def branch(scenario: Scenario, seed: int) -> Simulation:
    """Return the starting world of a scenario that branches from earlier runs with `start.from`.

    Each earlier run, or replicate, has a checkpoint, and `seed` picks the one to restore. A seed
    that belongs to no replicate picks the first.
    """
    assert not scenario.start.needs_replay, "call `replay.with_checkpoints` first"
    path = Path(scenario.start.checkpoint_of(seed - scenario.seed))
    header, arrays = from_archive(read_file(path), path)
    trunk = stored_trunk(header, path)
    timeline, changes = _opening_timeline(trunk, scenario, path)
    check_maps_are_stored(scenario)
    world = _diverge(trunk.timeline, timeline, seed, header, arrays, path)
    overruled.check_plans(scenario, world.atlas)
    world.ledger.by_age.fill(0)  # these totals cover one run, so the trunk's are dropped
    world.meals.forget()
    held = [key for key in held_keys(trunk, scenario) if key not in changes]
    details = [
        describe_changes(dict(_real_changes(world, changes))),
        *(f"{key} held" for key in held),
    ]
    details += [f"files.{name} changed" for name in checkpoint.changed_data_files(world, header)]
    if header["laws"] != formats.LAWS_VERSION:
        details.append(f"laws {header['laws']} to {formats.LAWS_VERSION}")
    if detail := ", ".join(filter(None, details)):
        world.event_records = [EventRecord(world.step, "set", detail, "start")]
    world.close_step()
    return world


def fork(world: Simulation, changes: Mapping[str, Any], seed: int) -> Simulation:
    """Return a copy of a living world that has these changes to its scenario, and this seed."""
    plans = {key: value for key, value in changes.items() if _is_plan(key)}
    saved = checkpoint.SavedState.of(world)
    planned = _timeline_with_plans(world, saved.scenario, relocate_files(plans, find_file))
    with settings.as_input_errors():
        keys = planned.read({key: v for key, v in changes.items() if key not in plans})
        timeline = checked_events(planned.after(keys, world.step).check(), world.step)
    own_code.check_mechanisms(timeline.begun)
    own_code.check_senses(timeline.begun)
    own_code.check_mechanism_changes(planned.current, keys)
    overruled.check_change(keys, timeline.current, world.atlas)
    if any(plain_key(key).startswith("events") for key in plans):
        overruled.check_events(timeline.current, world.atlas, world.step)
    if replaces_events(plans):
        check_ramps_have_events(timeline, world.step, "set it in the fork's changes")
    forked = _diverge(world.timeline, timeline, seed, saved.header, saved.arrays, Path("memory"))
    checkpoint.check_same_data(forked, saved.header)
    return forked


def _diverge(
    old: Timeline, new: Timeline, seed: int, header: Mapping[str, Any], arrays: Arrays, path: Path
) -> Simulation:
    """Restore a checkpoint's world under its `old` timeline, and then switch it to the `new` one.

    The organisms are checked against the settings that they lived under, and then get the new ones.
    """
    lived_under = {key: getattr(old.current, key) for key in ("organisms", "geography")}
    between = new._replace(current=new.current.model_copy(update=lived_under))
    world = checkpoint.restore_on(between, {**header, "seed": seed}, arrays, path)
    world.follow(new)
    return world


def _real_changes(
    world: Simulation, changes: Mapping[str, Difference]
) -> Iterator[tuple[str, Difference]]:
    """Yield the scenario keys that a branch really changes, each with its old and its new value.

    Writing out the default of a mechanism's setting does not count as a change.
    """
    document, defaults = world_keys_of(world.scenario), settings.defaults_of(world)
    for key, change in changes.items():
        if key.startswith("mechanisms."):
            default = defaults[path_of(document, key)]
            change = Difference(*(default if value is False else value for value in change))
            if change.old == change.new:
                continue
        yield key, change


def check_mechanism_settings(scenario: Scenario) -> None:
    """Refuse a branch that changes a mechanism's setting to a value that its class forbids."""
    path = Path(scenario.start.checkpoint_of(0))
    _opening_timeline(read_trunk(path), scenario, path)


def _opening_timeline(
    trunk: Trunk, scenario: Scenario, path: Path
) -> tuple[Timeline, dict[str, Difference]]:
    """Return a branch's starting timeline, and the keys in which it differs from its parent run."""
    try:
        if trunk.step != scenario.start.step:
            raise ScenarioError(("start", "step"), "another step")
        timeline, changes = (
            branch_timeline(trunk, scenario),
            branch_changes(trunk.scenario, scenario),
        )
    except ScenarioError:
        raise InputError(
            f"{path} has changed since the scenario was read. Load it again."
        ) from None
    _check_mechanisms(scenario, changes)
    return timeline, changes


def _check_mechanisms(scenario: Scenario, changes: Mapping[str, Difference]) -> None:
    document = world_keys_of(scenario)
    for key, change in changes.items():
        if key.startswith("mechanisms."):
            _, index, _, name = path_of(document, key)
            entry = scenario.mechanisms[int(index)]
            kind = find_mechanism(entry.name, entry.settings)
            if change.new is not False:  # False means that it goes back to its default
                check_change(str(entry.label), kind, str(name), change.new)


def _is_plan(key: str) -> bool:
    """Return whether a scenario key, such as `steps`, can be set only by forking a world."""
    return plain_key(key).rstrip("+ ") in _PLAN_KEYS or plain_key(key).startswith("events.")


def _timeline_with_plans(world: Simulation, begun: Scenario, plans: Mapping[str, Any]) -> Timeline:
    """Return a world's timeline with the `steps`, `events` and `mechanisms` that a fork sets.

    `begun` is the scenario that the world began with, plus the learners that have come since.
    """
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
