"""Making a scenario's events happen. One at step `t` opens step `t + 1`, after `t` is logged."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.jit import draws
from alife.maps.stretches import cells_in
from alife.scenario.schema.cells import Stretches
from alife.scenario.schema.events import Event, Kill, Place, steps_of
from alife.scenario.timeline.changes import Change
from alife.terms import KILLED, Array, Arrays
from alife.world.editing import painting, settings
from alife.world.editing.specimens.releasing import free_bodies, release

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


class Happening(NamedTuple):
    """What an event did: a row of the `events` table."""

    step: int
    action: str
    detail: str
    name: str | None = None
    over: int = 0
    organisms: int = 0
    energy: float = 0.0


def open_steps(world: Simulation, n_most: int) -> int:
    """Do all that opens the next step. Return how many, up to `n_most`, can go on unchanged."""
    step, n = world.step, n_most
    for event in world.scenario.events:
        if step in steps_of(event) and not event.before_log:
            world.happenings += make_happen(world, event)
        if n > 1:
            n = next(iter(steps_of(event, step + n, step + 1)), step + n) - step
    if world.timeline.ramps:
        with settings.as_input_errors(f"step {step + 1:,}: "):
            world.follow(world.timeline.climbed(step + 1).check())
        n = 1
    if world.current.seasons:
        world.turn_seasons(step + 1)
        north = world.timeline.rows_north
        n = next((k for k in range(1, n) if north(step + 1 + k) != north(step + 1)), n)
    return n


def close_step(world: Simulation) -> None:
    for event in world.scenario.events:
        if event.before_log and event.at == world.step:
            world.happenings += close_with(world, event)


def close_with(world: Simulation, event: Event) -> list[Happening]:
    """Make an event the end of the step that was last taken, so that its deaths date from it."""
    world.state.is_closing = True
    happenings = make_happen(world, event)
    world.state.is_closing = False
    return happenings


def make_happen(world: Simulation, event: Event) -> list[Happening]:
    """Between two steps, this does just what the event would do at the opening of the later."""
    happenings = [
        event.set and _set(world, event),
        event.kill and _kill(world, event.kill, _key(world, event, "kill")),
        event.place and _place(world, event.place, _key(world, event, "place")),
        event.erase and _paint(world, event.erase, live=False),
        event.draw and _paint(world, event.draw, live=True),
    ]
    return [each._replace(name=event.name) for each in happenings if each]


def _key(world: Simulation, event: Event, action: str) -> int:
    purpose = draws.named(f"events/{event.name or ''}/{action}")
    return draws.key_for(world.seed, world.step + 1, purpose)


def _set(world: Simulation, event: Event) -> Happening:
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
    return _with_losses(Happening(world.step, "set", told(pairs), over=event.over), world, living)


def _living(world: Simulation) -> Arrays:
    return {name: world.population.column(name) for name in ("id", "energy")}


def _with_losses(happening: Happening, world: Simulation, before: Arrays) -> Happening:
    lost = before["energy"][~np.isin(before["id"], world.population.column("id"))]
    return happening._replace(organisms=len(lost), energy=0.0 - lost.sum())


def latest_event(world: Simulation) -> str | None:
    """A line about what happened in the last step, if anything did."""
    if not world.happenings:
        return None
    last = world.happenings[-1]
    name = f"{last.name}, " if last.name else ""
    ramp = f" over {last.over:,} steps" if last.over else ""
    return f"After step {last.step:,}: {name}{last.detail}{ramp}"


def told(changes: Mapping[str, tuple[object, object]]) -> str:
    """From each key's old value and its new one."""
    return ", ".join(f"{key} from {_shown(a)} to {_shown(b)}" for key, (a, b) in changes.items())


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def _kill(world: Simulation, kill: Kill, key: int) -> Happening:
    """The share is exact, but for a fraction of an organism, which is settled by chance."""
    organisms, slots = world.population.table, _matching(world, kill)
    lots = draws.uniforms(key, np.append(organisms["id"][slots], 0), 1).ravel()
    n = int(round(kill.share * len(slots), 9) + lots[-1])
    victims = slots[np.sort(lots[:-1].argsort(kind="stable")[:n])]
    energy = float(organisms["energy"][victims].sum())
    world.kill(victims, KILLED)
    world.drop_dead()
    detail = f"killed {n} of the {len(slots)} that matched" if len(slots) else "found no victims"
    return Happening(world.step, "kill", detail, organisms=n, energy=0.0 - energy)


def _matching(world: Simulation, kill: Kill) -> Array:
    organisms = world.population.organisms
    matches = np.isin(organisms["level"], kill.level) | (not kill.level)
    if kill.band is not None:
        matches &= organisms["band"] == world.climate.names.index(kill.band)
    if kill.region is not None and world.land:
        matches &= world.land.region_of(organisms) == world.land.names.index(kill.region)
    if kill.learner is not None:
        matches &= (np.array(world.learners.labels) == kill.learner)[organisms["learner"]]
    return world.population.slots[matches]


def _place(world: Simulation, place: Place, key: int) -> Happening:
    ids = release(world, free_bodies(world, place, key), place)
    room = f"room for only {n}" if (n := len(ids)) else "no room for any"
    detail = f"placed {n}" if n == place.n else f"found {room} of {place.n}"
    return Happening(world.step, "place", detail, organisms=n, energy=n * place.energy)


def _paint(world: Simulation, stretches: Stretches, live: bool) -> Happening:
    width, living = world.field.grid.width, _living(world)
    cells = painting.changeable(world, cells_in(stretches, width), live)
    painting.set_cells(world, cells, live)
    action, detail = ("draw", "drew") if live else ("erase", "erased")
    detail += f" {len(cells):,} cell{'s' * (len(cells) != 1)}"
    return _with_losses(Happening(world.step, action, detail), world, living)
