"""Put organisms into a living world."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import OUTSIDE, Grid, neighbour
from alife.errors import InputError
from alife.jit import draws
from alife.organisms.body.pieces import pieces_of
from alife.organisms.field import EMPTY, ROCK
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.events import Place
from alife.scenario.keys.invaders import learner_to_place
from alife.scenario.keys.organisms import Rival
from alife.terms import MAX_BODY, MIN_BODY, N_DIRECTIONS, PLACED, Array
from alife.values import ScenarioError

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def place(
    world: Simulation,
    bodies: Array,
    wanted: Place,
    origin: int = PLACED,
    give_roles: Callable[[], None] | None = None,
) -> Array:
    """Add organisms to a running world, and return their ids.

    Each row of `bodies` lists one organism's cells, which must be free. `origin` is what the logs
    give as the way they arose. `give_roles`, if given, is called to set the roles of their cells,
    before any new species records its first member's body.
    """
    found = learner_for(world, wanted)
    if isinstance(found, Rival):
        world.admit(found)
    index = world.learners.labels.index(found if isinstance(found, str) else str(found.label))
    world.bury_dead()
    slots, heritage = world.add_bodies(bodies, wanted.energy, origin), wanted.heritage
    table = world.population.table
    table["level"][slots], table["learner"][slots] = heritage.level, index
    for kind in TRAITS:
        trait, given = world.heredity.traits[kind.name], getattr(heritage, kind.name)
        if not trait.keys:
            table[kind.name][slots] = trait.absent
        else:
            table[kind.name][slots] = trait.start() if given is None else trait.read(given)
    table["origin"][slots] = PLACED  # for now, since only the placed keep the traits that they have
    world.turn_over(give_roles)
    table["origin"][slots] = origin
    for mechanism in world.mechanisms:
        mechanism.journal.set_origin(table["id"][slots], origin)
    return table["id"][slots]


def learner_for(world: Simulation, wanted: Place) -> str | Rival:
    """Return the learner for organisms that are about to be placed in a world.

    It is a label if the world has that learner already, and otherwise a new learner's entry. This
    also refuses a level or a trait that the world's laws do not allow.
    """
    assert world.scenario.organisms
    try:
        wanted.check(world.biology)
        return learner_to_place(wanted, world.scenario.organisms, world.learners.invaders)
    except ScenarioError as error:
        raise InputError(f"{error.path[0]}: {error}") from None
    except ValueError as error:
        raise InputError(f"learner: {error}") from None


def check_body(world: Simulation, cells: list[int]) -> None:
    """Refuse cells that cannot be one new organism. They may be wild, but not rock or owned."""
    width, occupant = world.field.grid.width, world.field.occupant
    if not MIN_BODY <= len(cells) <= MAX_BODY or len(set(cells)) < len(cells):
        raise InputError(f"a body needs from {MIN_BODY} to {MAX_BODY} cells, all different.")
    for cell in cells:
        if occupant[cell] > EMPTY:
            holder = "a rock" if occupant[cell] == ROCK else "part of another organism"
            raise InputError(f"the cell {divmod(cell, width)} is {holder}. Choose free cells.")
    if len(pieces_of(world.field.grid, cells)) > 1:
        raise InputError(
            "these cells are not connected. From (row, column), the neighbours are one step E, W, "
            "N or S, or (row + 1, column + 1), or (row - 1, column - 1)."
        )


def free_bodies(
    world: Simulation, wanted: Place, key: int, body_at: Callable[[int], list[int]]
) -> Iterator[list[int]]:
    """Yield the cells of new bodies at random free places in a world, until no more fit.

    `wanted` is the request to place them, which may name a band and a region for their centres.
    `body_at` gives the cells of a body around a centre. No two bodies overlap.
    """
    is_taken = world.field.occupant > EMPTY
    centres = np.flatnonzero(_is_within(world, wanted) & ~is_taken)
    for centre in centres[draws.uniforms(key, centres, 1).ravel().argsort(kind="stable")].tolist():
        if is_taken[centre]:
            continue
        body = body_at(centre)
        if OUTSIDE not in body and len(set(body)) == len(body) and not is_taken[body].any():
            is_taken[body] = True
            yield body


def _is_within(world: Simulation, wanted: Place) -> Array:
    """Return whether each cell is in the band and region where organisms are to be placed."""
    bands = np.array(world.climate.names)[world.climate.band_of_row]
    is_within = np.repeat((bands == wanted.band) | (wanted.band is None), world.field.grid.width)
    if wanted.region is not None and world.region_grid:
        is_within &= world.region_grid.atlas.regions.ravel() == world.region_grid.names.index(
            wanted.region
        )
    return is_within


def hexagon_at(grid: Grid, centre: int) -> list[int]:
    """Return a cell and its six neighbours, with OUTSIDE for any that is off the field."""
    return [centre, *(neighbour(grid, centre, heading) for heading in range(N_DIRECTIONS))]
