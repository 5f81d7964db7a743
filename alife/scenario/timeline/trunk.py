"""A scenario with `start.from`: what it takes from its trunk, and how it may differ from it."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from alife.errors import suggest
from alife.scenario.reading.entries import field
from alife.scenario.reading.layers import is_spelled_out, look_up, overlay
from alife.scenario.reading.named_files import file_name, relocate_files
from alife.scenario.schema.events import events_from
from alife.scenario.schema.organisms import Rival
from alife.scenario.schema.scenario import Scenario, Start
from alife.scenario.timeline.changes import (
    WORLD_KEYS,
    check_mechanisms_stay,
    differences,
    is_in,
    key_of,
    path_of,
    value_at,
    why_fixed,
    with_values,
    world_of,
)
from alife.scenario.timeline.timeline import MERGING, NO_SPECIES_YET, TOP_LEVEL, Timeline
from alife.values import KeyPath, Misfit, plain_key

_INHERITED = {*WORLD_KEYS, "files", "events", "seed", "steps", "log", "checkpoint"}
_ONLY_AT_STEP_0 = (
    *("density", "founders", "founder_levels", "founder_energy"),
    *("specimens", "pens", "at"),
)
_TOP_LEVEL: KeyPath = ("organisms", "max_level")


class Trunk(NamedTuple):
    """A stored world, less its field and its organisms."""

    timeline: Timeline
    step: int
    seed: int
    invaders: tuple[Rival, ...]

    @property
    def scenario(self) -> Scenario:
        """As it stands, with the events to come. It keeps the levels that it began with."""
        now, begun = self.timeline.current, self.timeline.begun
        now = with_values(now, {_TOP_LEVEL: self.timeline.n_levels}) if now.organisms else now
        start = begun.start.model_copy(update={"step": self.step, "learners": self.invaders})
        events = tuple(events_from(self.step, begun.events))
        return now.model_copy(update={"seed": self.seed, "events": events, "start": start})


class Difference(NamedTuple):
    old: Any  # False if it was not set
    new: Any


def is_complete(layer: Mapping[str, Any]) -> bool:
    """Whether it gives every key, as a stored branch does. What it leaves out is then off."""
    return is_spelled_out(layer) and "from" in field(layer, "start")


def inherited(trunk: Trunk, checkpoints: str | list[str]) -> dict[str, Any]:
    """The document that lies beneath a branch's own, in place of the defaults."""
    replicates = 1 if isinstance(checkpoints, str) else len(checkpoints)
    scenario = trunk.scenario
    start = scenario.start.model_dump(include={"learners"})
    return scenario.model_dump(include=_INHERITED) | {"replicates": replicates, "start": start}


def with_holds(trunk: Trunk, branch: Scenario, layers: Sequence[Mapping[str, Any]]) -> Scenario:
    """Noting each key on a ramp that the layers set to the value that it has, and so hold there."""
    _check_top_level(trunk, branch, layers)
    if not trunk.timeline.ramps:
        return branch
    differing, held = departures(trunk.scenario, branch), list(branch.start.hold)
    for key in keys_set_by(layers, trunk.timeline, trunk.timeline.ramps):
        if key != TOP_LEVEL and not is_in(key, {*differing, *held}):
            held.append(key)
    start = branch.start.model_copy(update={"hold": tuple(held)})
    return branch.model_copy(update={"start": start})


def _check_top_level(trunk: Trunk, branch: Scenario, layers: Sequence[Mapping[str, Any]]) -> None:
    """A branch holds the `max_level` that its trunk began with, so only an event sets another."""
    timeline = trunk.timeline
    if not (branch.organisms and timeline.current.organisms):
        return
    now, wanted = timeline.current.organisms.max_level, branch.organisms.max_level
    has_moved = now != timeline.n_levels or TOP_LEVEL in timeline.ramps
    if has_moved and keys_set_by(layers, timeline, [TOP_LEVEL]):
        event = f"{{at: {trunk.step}, set: {{{TOP_LEVEL}: {wanted}}}}}"
        raise Misfit(
            _TOP_LEVEL,
            f"the stored world began with {timeline.n_levels}, and has been set to {now}. Leave "
            f"this key out, or set it with an event: {event}",
        )


def keys_set_by(
    layers: Sequence[Mapping[str, Any]], timeline: Timeline, keys: Collection[str]
) -> list[str]:
    """Return those of the keys that the layers give a value, however they spell them."""
    untouched = object()
    marks = dict.fromkeys(sorted(keys), untouched)
    own = ({k: v for k, v in each.items() if _is_of_the_world(k)} for each in layers)
    document = reduce(overlay, [marks, *own], world_of(timeline.current))
    return [key for key in marks if look_up(document, key) is not untouched]


def _is_of_the_world(key: str) -> bool:
    return plain_key(key).partition(".")[0].rstrip("+ ") in WORLD_KEYS


def branched(trunk: Trunk, branch: Scenario) -> Timeline:
    """The timeline that the branch opens with. A problem is a Misfit."""
    before, differing, current = trunk.timeline, departures(trunk.scenario, branch), branch
    if before.current.organisms:
        current = with_values(branch, {_TOP_LEVEL: before.current.organisms.max_level})
    after = before.holding({*differing, *held_keys(trunk, branch)}).moved_to(branch, current)
    if any(key.startswith("climate.") and key.endswith(".share") for key in differing):
        after = after._replace(bands=Timeline.of(branch).bands)
    calendar = before.calendar.following(before.current.seasons, branch.seasons, trunk.step)
    return after._replace(calendar=calendar)


def held_keys(trunk: Trunk, branch: Scenario) -> list[str]:
    """`start.hold`, in the proper spelling."""
    if not branch.start.hold:
        return []
    document, ramps = world_of(trunk.timeline.current), trunk.timeline.ramps
    by_path = {ramp.path: key for key, ramp in ramps.items()}
    for key in branch.start.hold:
        if path_of(document, key) not in by_path:
            hint = suggest(key, ramps) if ramps else "It has none. Remove this key."
            raise Misfit(("start", "hold"), f"the stored world has no ramp on {key}. {hint}")
    return [by_path[path_of(document, key)] for key in branch.start.hold]


def departures(trunk: Scenario, branch: Scenario) -> dict[str, Difference]:
    """By key, what the branch changes as it starts. One that it cannot change is a Misfit."""
    _check_start(trunk.start, branch.start)
    check_mechanisms_stay(trunk, branch)
    if branch.species and not trunk.species:
        is_for_merging = branch.organisms and branch.organisms.merging == "species"
        raise Misfit(MERGING if is_for_merging else ("species",), NO_SPECIES_YET)
    old, new = _world_of(trunk), _world_of(branch)
    # By the branch's order, and with those that it adds taken as they are.
    kept = {entry["label"]: entry for entry in old.get("mechanisms", ())}
    old["mechanisms"] = [kept.get(each["label"], each) for each in new.setdefault("mechanisms", [])]
    found = {}
    for path in differences(old, new):
        key, was = key_of(new, path), value_at(old, path)
        if key == TOP_LEVEL:
            event = f"{{at: {trunk.start.step}, set: {{{key}: {value_at(new, path)}}}}}"
            raise Misfit(path, f"the stored world has {was}. Lower it with an event: {event}")
        if reason := why_fixed(path):
            raise Misfit(path, f"this differs from the stored world's, and cannot: {reason}")
        found[key] = Difference(was, value_at(new, path))
    return found


def _world_of(scenario: Scenario) -> dict[str, Any]:
    """Less the paths of users' code and the folders of maps, which a copy has elsewhere."""
    return relocate_files(
        world_of(scenario), lambda path: "code.py" if path.endswith(".py") else file_name(path)
    )


def _check_start(trunk: Start, branch: Start) -> None:
    """What the trunk began with may be repeated, as `extends` would."""
    unused = [
        key
        for key in _ONLY_AT_STEP_0
        if getattr(branch, key) not in (getattr(trunk, key), Start.model_fields[key].default)
    ]
    if [each.label for each in trunk.learners] != [each.label for each in branch.learners]:
        raise Misfit(("start", "learners"), "these are not the stored world's. Remove this key.")
    for key in unused + ["pattern"] * bool(branch.pattern and not trunk.pattern):
        raise Misfit(
            ("start", key),
            "this does nothing with `start.from`. Remove it. An event can `place` organisms.",
        )
