"""Read a branch's trunk, and check how the branch differs from it.

A *branch* is a scenario with `start.from`, and its *trunk* is the stored world that it goes on
from.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from math import isnan, nan
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from alife.errors import InputError, suggest
from alife.scenario.keys.events import events_from, happens_by, steps_of, times_of
from alife.scenario.keys.invaders import code_named_in, invaders_of
from alife.scenario.keys.organisms import Rival
from alife.scenario.keys.scenario import Scenario
from alife.scenario.keys.start import Start
from alife.scenario.reading.layers import get_key, is_spelled_out, look_up, overlay
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import file_name, find_file, relocate_files
from alife.scenario.timeline.changes import (
    WORLD_KEYS,
    Change,
    check_mechanisms_stay,
    differences,
    is_within,
    key_of,
    path_of,
    value_at,
    why_fixed,
    with_values,
    world_keys_of,
)
from alife.scenario.timeline.event_formulas import formulas_with_events
from alife.scenario.timeline.timeline import MERGING, NO_SPECIES_YET, TOP_LEVEL, Timeline
from alife.scenario.written import located_at
from alife.store.archive import header_of
from alife.store.files import damaged, read_file
from alife.store.layout import CHECKPOINT, START, FolderLayout
from alife.store.manifest import planned_runs
from alife.store.trust import check_trusted
from alife.values import KeyPath, ScenarioError, plain_key

_INHERITED = {*WORLD_KEYS, "files", "events", "seed", "steps", "log", "checkpoint"}
_INHERITED |= {"parameters", "formulas"}
_ONLY_AT_STEP_0 = (
    *("density", "founders", "founder_levels", "founder_energy"),
    *("specimens", "pens", "at"),
)
_TOP_LEVEL: KeyPath = ("organisms", "max_level")


class Trunk(NamedTuple):
    """A Trunk describes the stored world that a scenario goes on from, at one step.

    It has that world's keys and seed, but not its field or its organisms.
    """

    timeline: Timeline
    step: int
    seed: int
    invaders: tuple[Rival, ...]

    @property
    def scenario(self) -> Scenario:
        """Return a stored world's keys as they stood when it was saved, for a branch to start from.

        The Scenario has only the events that are still to come, and has the `max_level` that the
        world began with.
        """
        now, begun = self.timeline.current, self.timeline.begun
        now = with_values(now, {_TOP_LEVEL: self.timeline.n_levels}) if now.organisms else now
        start = begun.start.model_copy(update={"step": self.step, "learners": self.invaders})
        events = tuple(events_from(self.step, begun.events))
        to_come = [n for n, event in enumerate(begun.events) if events_from(self.step, [event])]
        update = {"events": events, "formulas": formulas_with_events(begun, to_come)}
        return now.model_copy(update=update | {"seed": self.seed, "start": start})


class Difference(NamedTuple):
    """A Difference holds a key's value in a stored world and in a scenario that continues it."""

    old: Any  # False if it was not set
    new: Any


def is_stored_branch(layer: Mapping[str, Any]) -> bool:
    """Tell whether a dict is a scenario as a run stores it, with every key and a `start.from`.

    A section that such a dict leaves out is switched off, and not inherited from the world that it
    goes on from.
    """
    return is_spelled_out(layer) and "from" in get_key(layer, "start")


def inherited_keys(trunk: Trunk, checkpoints: str | list[str]) -> dict[str, Any]:
    """Return the keys that a scenario inherits from the stored world that it goes on from.

    They take the place of the defaults.
    """
    replicates = 1 if isinstance(checkpoints, str) else len(checkpoints)
    scenario = trunk.scenario
    start = scenario.start.model_dump(include={"learners"})
    return scenario.model_dump(include=_INHERITED) | {"replicates": replicates, "start": start}


def with_holds(trunk: Trunk, branch: Scenario, layers: Sequence[Mapping[str, Any]]) -> Scenario:
    """Add to a branch's `start.hold` each gradually changing key that it sets to its present value.

    A branch is a scenario that goes on from a stored world. Setting a key ends its gradual change,
    but such a key would not show as a difference from that world. Return the amended branch.
    """
    _check_top_level(trunk, branch, layers)
    if not trunk.timeline.ramps:
        return branch
    differing, held = branch_changes(trunk.scenario, branch), list(branch.start.hold)
    for key in keys_set_by(layers, trunk.timeline, trunk.timeline.ramps):
        if key != TOP_LEVEL and not is_within(key, {*differing, *held}):
            if isnan((ramp := trunk.timeline.ramps[key]).start):
                raise ScenarioError(ramp.path, "this is on a ramp at that step. Give it a value.")
            held.append(key)
    start = branch.start.model_copy(update={"hold": tuple(held)})
    return branch.model_copy(update={"start": start})


def _check_top_level(trunk: Trunk, branch: Scenario, layers: Sequence[Mapping[str, Any]]) -> None:
    """Refuse a scenario that sets `max_level` when its stored world's events have changed it.

    Such a scenario must set that key with an event.
    """
    timeline = trunk.timeline
    if not (branch.organisms and timeline.current.organisms):
        return
    now, wanted = timeline.current.organisms.max_level, branch.organisms.max_level
    has_moved = now != timeline.n_levels or TOP_LEVEL in timeline.ramps
    if has_moved and keys_set_by(layers, timeline, [TOP_LEVEL]):
        event = f"{{at: {trunk.step}, set: {{{TOP_LEVEL}: {wanted}}}}}"
        raise ScenarioError(
            _TOP_LEVEL,
            f"the stored world began with {timeline.n_levels}, and has been set to {now}. Leave "
            f"this key out, or set it with an event: {event}",
        )


def keys_set_by(
    layers: Sequence[Mapping[str, Any]], timeline: Timeline, keys: Collection[str]
) -> list[str]:
    """Return those of the given keys that a scenario's files or overrides set, in any spelling."""
    untouched = object()
    marks = dict.fromkeys(sorted(keys), untouched)
    own = ({k: v for k, v in each.items() if _is_of_the_world(k)} for each in layers)
    document = reduce(overlay, [marks, *own], world_keys_of(timeline.current))
    return [key for key in marks if look_up(document, key) is not untouched]


def _is_of_the_world(key: str) -> bool:
    return plain_key(key).partition(".")[0].rstrip("+ ") in WORLD_KEYS


def branch_timeline(trunk: Trunk, branch: Scenario) -> Timeline:
    """Return the Timeline with which a scenario goes on from a stored world.

    A scenario that changes a key which cannot change raises a ScenarioError.
    """
    before, differing, current = trunk.timeline, branch_changes(trunk.scenario, branch), branch
    if before.current.organisms:
        current = with_values(branch, {_TOP_LEVEL: before.current.organisms.max_level})
    after = before.holding({*differing, *held_keys(trunk, branch)}).moved_to(branch, current)
    if any(key.startswith("climate.") and key.endswith(".share") for key in differing):
        after = after._replace(bands=Timeline.of(branch).bands)
    calendar = before.calendar.following(before.current.seasons, branch.seasons, trunk.step)
    return after._replace(calendar=calendar)


def held_keys(trunk: Trunk, branch: Scenario) -> list[str]:
    """Return the gradually changing keys of a stored world that a scenario's `start.hold` stops.

    They get their canonical spelling. A key that is not on such a ramp is refused.
    """
    if not branch.start.hold:
        return []
    document, ramps = world_keys_of(trunk.timeline.current), trunk.timeline.ramps
    by_path = {ramp.path: key for key, ramp in ramps.items()}
    for key in branch.start.hold:
        if path_of(document, key) not in by_path:
            hint = suggest(key, ramps) if ramps else "It has none. Remove this key."
            raise ScenarioError(("start", "hold"), f"the stored world has no ramp on {key}. {hint}")
    return [by_path[path_of(document, key)] for key in branch.start.hold]


def branch_changes(trunk: Scenario, branch: Scenario) -> dict[str, Difference]:
    """Return the keys in which a scenario differs from the stored world that it goes on from.

    Each has its old and new values. A key that cannot change raises a ScenarioError.
    """
    _check_start(trunk.start, branch.start)
    check_mechanisms_stay(trunk, branch)
    if branch.species and not trunk.species:
        is_for_merging = branch.organisms and branch.organisms.merging == "species"
        raise ScenarioError(MERGING if is_for_merging else ("species",), NO_SPECIES_YET)
    old, new = _world_of(trunk), _world_of(branch)
    # By the branch's order, and with those that it adds taken as they are.
    kept = {entry["label"]: entry for entry in old.get("mechanisms", ())}
    old["mechanisms"] = [kept.get(each["label"], each) for each in new.setdefault("mechanisms", [])]
    found = {}
    for path in differences(old, new):
        key, was = key_of(new, path), value_at(old, path)
        if key == TOP_LEVEL:
            event = f"{{at: {trunk.start.step}, set: {{{key}: {value_at(new, path)}}}}}"
            raise ScenarioError(
                path, f"the stored world has {was}. Lower it with an event: {event}"
            )
        if reason := why_fixed(path):
            raise ScenarioError(path, f"this differs from the stored world's, and cannot: {reason}")
        found[key] = Difference(was, value_at(new, path))
    return found


def _world_of(scenario: Scenario) -> dict[str, Any]:
    """Return the keys that describe a scenario's world, in a form for comparing with another's.

    A copy of a world keeps its files elsewhere, so a map keeps only its name and every Python file
    becomes `code.py`.
    """
    return relocate_files(
        world_keys_of(scenario), lambda path: "code.py" if path.endswith(".py") else file_name(path)
    )


def _check_start(trunk: Start, branch: Start) -> None:
    """Refuse keys of `start` that only a new world can use, in a scenario with `start.from`.

    A key that only repeats the stored world's value is allowed.
    """
    unused = [
        key
        for key in _ONLY_AT_STEP_0
        if getattr(branch, key) not in (getattr(trunk, key), Start.model_fields[key].default)
    ]
    if [each.label for each in trunk.learners] != [each.label for each in branch.learners]:
        raise ScenarioError(
            ("start", "learners"), "these are not the stored world's invaders. Remove this key."
        )
    for key in unused + ["pattern"] * bool(branch.pattern and not trunk.pattern):
        raise ScenarioError(
            ("start", key),
            "this does nothing with `start.from`. Remove it. An event can `place` organisms.",
        )


def stored_scenario(header: Mapping[str, Any], path: Path, find_code: bool = True) -> Scenario:
    """Return the scenario that a checkpoint's world began with.

    With `find_code`, the user's code and data are looked for beside the checkpoint and then where
    they were, and the code must be trusted.
    """
    if header.get("kind") != "checkpoint" or not isinstance(header.get("scenario"), dict):
        raise damaged(path)
    files = header["scenario"].get("files")
    data = list(files.values()) if isinstance(files, dict) else []

    def find(name: str) -> str:
        beside = path.with_name(PureWindowsPath(name).name)
        if not (find_code and (name.endswith(".py") or name in data)):
            return name  # what it started from has done its job
        found = beside.name if beside.is_file() else name
        return find_file(located_at(found, str(path), path.absolute().parent))

    scenario = validate_keys(relocate_files(header["scenario"], find))
    if find_code:
        check_trusted(code_named_in(scenario), path)
    return scenario


def stored_timeline(begun: Scenario, header: Mapping[str, Any], path: Path) -> Timeline:
    """Rebuild a world's Timeline from a checkpoint's header, or refuse the file as damaged.

    `begun` is the scenario that the world began with.
    """
    try:
        return Timeline.restored(begun, header)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError):
        raise damaged(path) from None


def stored_trunk(header: Mapping[str, Any], path: Path, find_code: bool = False) -> Trunk:
    timeline = stored_timeline(stored_scenario(header, path, find_code), header, path)
    known = {invader.label: invader for invader in invaders_of(timeline.begun)}
    try:
        invaders = tuple(known[label] for label in header["invaders"])
        return Trunk(timeline, header["step"], header["seed"], invaders)
    except (KeyError, TypeError):
        raise damaged(path) from None


def read_trunk(path: Path, find_code: bool = False) -> Trunk:
    return stored_trunk(header_of(read_file(path), path), path, find_code)


def past_trunk(run_file: Path, step: int, find_code: bool = False) -> Trunk:
    """Return a Trunk with a stored run's keys as they were at a past step, building no world.

    `run_file` is the run's scenario file. A key that was changing gradually from the default of a
    user's mechanism is left unset, and its ramp starts at NaN, since only that code knows the
    default.
    """
    layout, run = FolderLayout(run_file.parent.parent.parent), run_file.parent.name
    if (planned := planned_runs(layout.read_manifest()).get(run)) is None:
        raise InputError(f"{layout.root} holds another batch now. Load the scenario again.")
    latest = read_trunk(run_file.with_name(CHECKPOINT), find_code)
    keys = planned.scenario
    start = latest.timeline.begun.start
    first_invaders = start.learners[: len(keys["start"].get("learners", ()))]
    start = start.model_copy(update={"learners": first_invaders})
    begun = latest.timeline.begun.model_copy(update={"steps": keys["steps"], "start": start})
    if start.from_:
        opening = branch_timeline(read_trunk(run_file.with_name(START)), begun)
    else:
        opening = Timeline.of(begun)
    events = tuple(event for event in begun.events if happens_by(event, step))
    arrived = {each.label for each in invaders_of(begun.model_copy(update={"events": events}))}
    invaders = tuple(each for each in latest.invaders if each.label in arrived)
    return Trunk(_stepped(opening, start.step, step), step, latest.seed, invaders)


def _stepped(timeline: Timeline, step: int, goal: int) -> Timeline:
    """Play a world's changes of keys forward from `step` to `goal`, and return its Timeline."""
    setters = [event for event in timeline.begun.events if event.set]
    setters.sort(key=lambda event: not event.before_log)
    times = (steps_of(event, goal + event.before_log, step) for event in setters)
    changes: dict[int, dict[str, Change]] = {}
    for when, event, index in times_of(setters, times):
        step, timeline = when, timeline.skipped(step, when)
        if index not in changes:
            changes[index] = timeline.read(event.set)
        unknown = {path: nan for path, _ in changes[index].values()}
        timeline = timeline.after(changes[index], step, event.over, unknown)
    return timeline.skipped(step, goal)


def trunk_of(scenario: Scenario) -> Trunk | None:
    """Return the stored world that a scenario goes on from, or None if it starts a new world.

    It is that of the first replicate. The others differ only in their seeds.
    """
    start = scenario.start
    if not start.from_:
        return None
    if start.needs_replay:
        return past_trunk(Path(start.from_[0]), start.step)
    return read_trunk(Path(start.checkpoint_of(0)))


def opening_timeline(scenario: Scenario) -> Timeline:
    """Return the Timeline that a scenario's world begins with, whether it is new or stored."""
    trunk = trunk_of(scenario)
    return branch_timeline(trunk, scenario) if trunk else Timeline.of(scenario)
