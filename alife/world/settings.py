"""Change the scenario's keys in a living world. A change that is refused has no effect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from alife.errors import InputError
from alife.mechanisms.finding import all_genes
from alife.scenario.maps import overruled
from alife.scenario.timeline.changes import Change
from alife.scenario.timeline.event_checks import check_future, constraint_of
from alife.scenario.timeline.timeline import Timeline
from alife.values import KeyPath, ScenarioError

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def change(world: Simulation, given: Mapping[str, Any]) -> None:
    """Give keys of a running world's scenario new values, from the next step on."""
    world.follow(timeline_after(world, given))


def timeline_after(world: Simulation, given: Mapping[str, Any]) -> Timeline:
    """Return the timeline that a world would have after a user's changes to its scenario's keys.

    The world is left as it is. Refuse a change that is invalid, or that later events would clash
    with.
    """
    changes = read(world, given)
    with as_input_errors():
        timeline = world.timeline.after(changes, world.step).check()
        if any(map(constraint_of, changes)):
            check_future(timeline, world.step)
    overruled.check_change(changes, timeline.current, world.atlas)
    return timeline


def read(world: Simulation, given: Mapping[str, Any]) -> dict[str, Change]:
    """Parse and check the new values that a user gives to scenario keys of a running world.

    Return a `Change` for each key. The world's timeline checks most of them. A mechanism's settings
    are checked here, since only its class knows their limits.
    """
    changes = world.timeline.read(given)
    for path, value in changes.values():
        if path[0] == "mechanisms" and value != world.timeline.value_at(path):
            world.mechanisms[int(path[1])].check_change(str(path[-1]), value)
    return changes


def defaults_of(world: Simulation) -> dict[KeyPath, float]:
    """Return the default of each setting and gene of the world's mechanisms, by its key's path."""
    return {
        ("mechanisms", index, "settings", name): each.start
        for index, running in enumerate(world.mechanisms)
        for name, each in {
            **running.mechanism.settings,
            **all_genes(type(running.mechanism)),
        }.items()
    }


@contextmanager
def as_input_errors(when: str = "") -> Iterator[None]:
    """Turn a ScenarioError raised in a `with` block into an InputError that names the faulty key.

    The message starts with the text `when`, such as "step 10: ".
    """
    try:
        yield
    except ScenarioError as error:
        raise InputError(f"{when}{'.'.join(map(str, error.path))}: {error}") from None
