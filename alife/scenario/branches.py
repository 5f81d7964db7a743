"""A scenario with `start.from`: what it takes from its trunk, and how it may differ from it."""

from typing import Any, NamedTuple

from alife.scenario.changes import (
    WORLD_KEYS,
    check_mechanisms_stay,
    differences,
    key_of,
    value_at,
    why_fixed,
    world_of,
)
from alife.scenario.files import relocate_files
from alife.scenario.schema import Scenario, Start
from alife.scenario.stored import TOP_LEVEL
from alife.scenario.values import Misfit

_INHERITED = {*WORLD_KEYS, "events", "seed", "steps", "log", "checkpoint"}
_ONLY_AT_STEP_0 = ("density", "founders", "founder_levels", "founder_energy", "pens", "at")


class Difference(NamedTuple):
    old: Any  # False if it was not set
    new: Any


def inherited(trunk: Scenario, checkpoints: str | list[str]) -> dict[str, Any]:
    """The document that lies beneath a branch's own, in place of the defaults."""
    replicates = 1 if isinstance(checkpoints, str) else len(checkpoints)
    return trunk.model_dump(include=_INHERITED) | {"replicates": replicates}


def filled_in(trunk: Scenario, checkpoints: str | list[str], is_whole: bool) -> dict[str, Any]:
    """The keys that lie over a branch's own. A whole one knows where its invaders' code is now."""
    keys = {"from": checkpoints, "variant": None, "step": trunk.start.step}
    return {"start": keys if is_whole else keys | trunk.start.model_dump(include={"learners"})}


def departures(trunk: Scenario, branch: Scenario) -> dict[str, Difference]:
    """By key, what the branch changes as it starts. One that it cannot change is a Misfit."""
    _check_start(trunk.start, branch.start)
    check_mechanisms_stay(trunk, branch)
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
    """Less the paths of users' code, which a copy of the world has elsewhere."""
    return relocate_files(world_of(scenario), lambda _: "code.py")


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
