"""Carry out a scenario's events in a running world.

An event at step `t` happens after step `t` is logged, as step `t + 1` begins. With `before_log`, it
happens at the end of step `t`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.jit import draws
from alife.scenario.keys.cells import Stretches, cells_in
from alife.scenario.keys.events import Event, Kill, Place, steps_of
from alife.scenario.timeline.changes import Change
from alife.terms import KILLED, Array, Arrays
from alife.world import painting, settings
from alife.world.specimens.releasing import free_bodies, release

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


class EventRecord(NamedTuple):
    """An event record says what one action of an event did, as a row of the `events` table."""

    step: int
    action: str
    detail: str
    name: str | None = None
    over: int = 0
    organisms: int = 0
    energy: float = 0.0


def open_steps(world: Simulation, n_most: int) -> int:
    """Apply the events, ramps and changes of season that are due before a world's next step.

    Return how many steps, up to `n_most`, can then be taken before the next scheduled change.
    """
    step, n = world.step, n_most
    for event in world.scenario.events:
        if step in steps_of(event) and not event.before_log:
            world.event_records += apply_event(world, event)
        if n > 1:
            n = next(iter(steps_of(event, step + n, step + 1)), step + n) - step
    if world.timeline.ramps:
        with settings.as_input_errors(f"step {step + 1:,}: "):
            world.follow(world.timeline.ramped_to(step + 1).check())
        n = 1
    if world.current.seasons:
        world.turn_seasons(step + 1)
        north = world.timeline.rows_north
        n = next((k for k in range(1, n) if north(step + 1 + k) != north(step + 1)), n)
    return n


def close_step(world: Simulation) -> None:
    """Apply the events that are due at the end of a world's latest step, before it is logged."""
    for event in world.scenario.events:
        if event.before_log and event.at == world.step:
            world.event_records += apply_before_log(world, event)


def apply_before_log(world: Simulation, event: Event) -> list[EventRecord]:
    """Apply an event as part of the step just taken, and return a record of each of its actions.

    Any organism that the event kills is logged as having died in that step.
    """
    world.state.is_closing = True
    event_records = apply_event(world, event)
    world.state.is_closing = False
    return event_records


def apply_event(world: Simulation, event: Event) -> list[EventRecord]:
    """Apply an event now, between two steps, and return a record of each of its actions."""
    event_records = [
        event.set and _set(world, event),
        event.kill and _kill(world, event.kill, _key(world, event, "kill")),
        event.place and _place(world, event.place, _key(world, event, "place")),
        event.erase and _paint(world, event.erase, live=False),
        event.draw and _paint(world, event.draw, live=True),
    ]
    return [each._replace(name=event.name) for each in event_records if each]


def _key(world: Simulation, event: Event, action: str) -> int:
    """Return the number that seeds the random draws of one action of an event at this step."""
    purpose = draws.named(f"events/{event.name or ''}/{action}")
    return draws.key_for(world.seed, world.step + 1, purpose)


def _set(world: Simulation, event: Event) -> EventRecord:
    """Give scenario keys the values in an event's `set`, and return a record for the log."""
    before, changes = world.timeline, settings.read(world, event.set)
    defaults, living = settings.defaults_of(world), _living(world)
    with settings.as_input_errors(f"step {world.step:,}: "):
        world.follow(before.after(changes, world.step, event.over, defaults).check())
    pairs = {
        key: (
            Change(new.path, before.value_at(new.path, defaults.get(new.path))).written,
            new.written,
        )
        for key, new in changes.items()
    }
    return _with_losses(
        EventRecord(world.step, "set", describe_changes(pairs), over=event.over), world, living
    )


def _living(world: Simulation) -> Arrays:
    """Return the id and the energy of each living organism."""
    return {name: world.population.column(name) for name in ("id", "energy")}


def _with_losses(record: EventRecord, world: Simulation, before: Arrays) -> EventRecord:
    """Fill in an event's log record with how many organisms it killed, and the energy lost.

    `before` holds the id and the energy of each organism that was alive before the event.
    """
    lost = before["energy"][~np.isin(before["id"], world.population.column("id"))]
    return record._replace(organisms=len(lost), energy=0.0 - lost.sum())


def describe_latest_event(world: Simulation) -> str | None:
    """Describe in one line the latest event in the steps that a world just took, or return None."""
    if not world.event_records:
        return None
    last = world.event_records[-1]
    name = f"{last.name}, " if last.name else ""
    ramp = f" over {last.over:,} steps" if last.over else ""
    return f"After step {last.step:,}: {name}{last.detail}{ramp}"


def describe_changes(changes: Mapping[str, tuple[object, object]]) -> str:
    """Return text such as "world.noise from 0 to 1", given each key's old and new value."""
    return ", ".join(f"{key} from {_shown(a)} to {_shown(b)}" for key, (a, b) in changes.items())


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def _kill(world: Simulation, kill: Kill, key: int) -> EventRecord:
    """Kill a random share of the organisms that `kill` selects, and return an event record.

    The number to kill is rounded up or down at random, so that the share is exact on average.
    """
    organisms, slots = world.population.table, _matching(world, kill)
    chances = draws.uniforms(key, np.append(organisms["id"][slots], 0), 1).ravel()
    n = int(round(kill.share * len(slots), 9) + chances[-1])
    victims = slots[np.sort(chances[:-1].argsort(kind="stable")[:n])]
    energy = float(organisms["energy"][victims].sum())
    world.kill(victims, KILLED)
    world.bury_dead()
    detail = f"killed {n} of the {len(slots)} that matched" if len(slots) else "found no victims"
    return EventRecord(world.step, "kill", detail, organisms=n, energy=0.0 - energy)


def _matching(world: Simulation, kill: Kill) -> Array:
    """Return the slots of the organisms that an event's `kill` action applies to.

    The action can select them by level, band, region and learner.
    """
    organisms = world.population.organisms
    matches = np.isin(organisms["level"], kill.level) | (not kill.level)
    if kill.band is not None:
        matches &= organisms["band"] == world.climate.names.index(kill.band)
    if kill.region is not None and world.region_grid:
        matches &= world.region_grid.region_of(organisms) == world.region_grid.names.index(
            kill.region
        )
    if kill.learner is not None:
        matches &= (np.array(world.learners.labels) == kill.learner)[organisms["learner"]]
    return world.population.slots[matches]


def _place(world: Simulation, place: Place, key: int) -> EventRecord:
    ids = release(world, free_bodies(world, place, key), place)
    room = f"room for only {n}" if (n := len(ids)) else "no room for any"
    detail = f"placed {n}" if n == place.n else f"found {room} of {place.n}"
    return EventRecord(world.step, "place", detail, organisms=n, energy=n * place.energy)


def _paint(world: Simulation, stretches: Stretches, live: bool) -> EventRecord:
    width, living = world.field.grid.width, _living(world)
    cells = painting.changeable(world, cells_in(stretches, width), live)
    painting.set_cells(world, cells, live)
    action, detail = ("draw", "drew") if live else ("erase", "erased")
    detail += f" {len(cells):,} cell{'s' * (len(cells) != 1)}"
    return _with_losses(EventRecord(world.step, action, detail), world, living)
