"""Changing the keys of a living world. All of a change takes effect or, if it is refused, none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from alife.errors import InputError
from alife.maps import overruled
from alife.mechanisms.finding import all_genes
from alife.scenario.timeline.changes import Change
from alife.scenario.timeline.future import check_future, tie_of
from alife.scenario.timeline.timeline import Timeline
from alife.values import KeyPath, Misfit

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def change(world: Simulation, given: Mapping[str, Any]) -> None:
    world.follow(changed(world, given))


def changed(world: Simulation, given: Mapping[str, Any]) -> Timeline:
    """Its timeline after a change by hand, which must leave room for what is to come."""
    changes = read(world, given)
    with as_input_errors():
        timeline = world.timeline.after(changes, world.step).check()
        if any(map(tie_of, changes)):
            check_future(timeline, world.step)
    overruled.check_change(changes, timeline.current, world.atlas)
    return timeline


def read(world: Simulation, given: Mapping[str, Any]) -> dict[str, Change]:
    """Only here is the code at hand that knows the limits of a mechanism's settings."""
    changes = world.timeline.read(given)
    for path, value in changes.values():
        if path[0] == "mechanisms" and value != world.timeline.value_at(path):
            world.mechanisms[int(path[1])].check_change(str(path[-1]), value)
    return changes


def defaults_of(world: Simulation) -> dict[KeyPath, float]:
    """Those of its mechanisms' settings and genes."""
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
    try:
        yield
    except Misfit as misfit:
        raise InputError(f"{when}{'.'.join(map(str, misfit.path))}: {misfit}") from None
