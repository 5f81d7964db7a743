"""Rays leave each side of a body, count wild cells and stop at a body or rock."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.automaton.geometry import offset
from alife.jit.compiled import count_bits, f32, i64, inlined, kernel, lowest_bit, scratch, u64
from alife.model.laws.shared.looking import (
    FAR,
    N_RAYS,
    NO_RAY,
    RAY,
    add_flanks,
    add_latitude,
    add_marks,
    copy_rays,
    in_threads,
    side_of,
)
from alife.organisms.body.cells import heading_of, is_prey, orient
from alife.organisms.body.rays import (
    find_origins,
    fly,
    fly_near_edge,
    scenery_of,
)
from alife.organisms.prefetching import expect_organism
from alife.organisms.state import ROCK, Field, record_type
from alife.terms import (
    BLOCKED,
    CROWD,
    FOOD,
    FOOD_BEYOND,
    N_DIRECTIONS,
    NOBODY,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    ROOM,
    Array,
    Record,
)

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Marks


# All that a ray can tell of a body. A table of these stays in the cache, as the organisms' cannot.
LOOKS = record_type(("lineage", "i8"), ("learner", "i4"), ("level", "i2"), ("spares_kin", "?"))
NO_LEVEL = -1000  # too far from any to hunt or be hunted


class View(NamedTuple):
    scenery: Array
    looks: Array


@kernel
def _list_looks(organisms: Array, looks: Array, rows: Array) -> None:
    """`looks[slot + 1]`, after one entry for whatever is not a body."""
    looks[0].level, looks[0].learner = NO_LEVEL, NOBODY
    for slot in range(organisms.size):
        organism, own = organisms[slot], looks[slot + 1]
        own.lineage, own.learner = organism.lineage, organism.learner
        own.level, own.spares_kin = organism.level, organism.spares_kin
        rows[slot] = organism.row


@inlined
def _cast(
    field: Field, scenery: Array, organism: Record, direction: int, origins: int, rays: Array
) -> tuple[int, int, int]:
    """Fill `rays`. Returns how many there are, how many were stopped, and the room to move."""
    stride, vision = offset(field.grid, direction), i64(organism.vision)
    slot, is_inland = organism.slot, 0 < vision <= organism.clearance
    n_rays, n_stopped, room = 0, 0, i64(organism.speed)
    while origins:
        index = lowest_bit(origins)
        origins &= origins - u64(1)
        cell = i64(organism.cells[u64(index)])
        if is_inland:
            length, met, food = fly(field, scenery, cell, stride, vision)
        else:
            heading = heading_of(organism, index, direction)
            length, met, food = fly_near_edge(field, scenery, cell, heading, vision)
        ray = rays[u64(n_rays)]  # written either way, since a branch could not be predicted
        ray.length, ray.origin, ray.met, ray.food = length, index, met, food
        counts = met != slot  # or it was not from an outermost cell after all
        stopped = counts & (met >= ROCK)
        n_rays += counts
        n_stopped += stopped
        room = min(room, length - 1 + FAR * (not stopped))
    rays[u64(n_rays)].length = NO_RAY
    return n_rays, n_stopped, room


@inlined
def _read_rays(
    looks: Array, organism: Record, rays: Array, room: int, prey_gap: int, seen: Array
) -> tuple[int, int]:
    """Describe one direction's food and bodies. Returns the distance and slot of a fellow."""
    own, reach = looks[u64(organism.slot + 1)], min(room + 1, organism.speed)
    food = all_food = prey = all_prey = 0
    to_predator, to_fellow, fellow = FAR, FAR, NOBODY
    for number in range(rays.size):
        ray = rays[u64(number)]
        food += count_bits(ray.food & u64((1 << room) - 1))
        all_food += count_bits(ray.food)
        other = looks[u64(max(ray.met + 1, 0))]
        is_food = is_prey(own, other, prey_gap)
        all_prey += is_food
        prey += is_food & (ray.length <= reach)
        to_predator = min(to_predator, ray.length + FAR * (not is_prey(other, own, prey_gap)))
        distance = ray.length + FAR * (other.learner != own.learner)
        fellow, to_fellow = ray.met if distance < to_fellow else fellow, min(distance, to_fellow)
    seen[FOOD], seen[FOOD_BEYOND] = food, all_food - food
    seen[PREY], seen[PREY_BEYOND] = prey, all_prey - prey
    seen[PREDATOR] = f32(to_predator < FAR) / f32(to_predator)
    return to_fellow, fellow


@inlined
def _look_around(
    field: Field, view: View, organism: Record, prey_gap: int, sides: Array, around: Array
) -> None:
    origins = scratch(N_DIRECTIONS, np.uint64)
    find_origins(field, organism, origins)
    to_nearest, nearest = FAR, NOBODY
    for direction in range(N_DIRECTIONS):
        seen, rays = around[direction], side_of(sides, direction)
        n, n_stopped, room = _cast(
            field, view.scenery, organism, direction, origins[direction], rays
        )
        seen[ROOM], seen[BLOCKED], seen[CROWD] = room, room == 0, f32(n_stopped) / f32(max(n, 1))
        distance, fellow = _read_rays(view.looks, organism, rays[:n], room, prey_gap, seen)
        nearest, to_nearest = (
            fellow if distance < to_nearest else nearest,
            min(distance, to_nearest),
        )
    organism.nearest = nearest


@kernel
def sense(
    field: Field,
    view: View,
    marks: "Marks | None",
    organisms: Array,
    slots: Array,
    places: Array,
    prey_gap: int,
    kept: Array,
    observations: Array,
) -> None:
    """Fill `observations[places[i], direction, feature]` for the organism in `slots[i]`.

    Writes only those organisms' `mirrored` and `nearest`, so threads may share out the slots.
    It leaves the last one's rays in `kept`.
    """
    sides = scratch(N_RAYS, RAY)
    for turn in range(slots.size):
        expect_organism(organisms, slots, turn)
        organism, around = organisms[slots[turn]], observations[places[turn]]
        orient(field.grid, organism)
        _look_around(field, view, organism, prey_gap, sides, around)
        if marks is not None:  # which is settled when it is compiled
            add_marks(field, marks, organism, sides, around)
        add_flanks(around)
        add_latitude(field, organism, around)
    copy_rays(sides, kept)


def look(world: "Simulation", slots: Array, marks: "Marks | None", seen: Array) -> Array:
    field, organisms, prey_gap = world.field, world.population.organisms, world.constants.prey_gap
    view = View(scenery_of(field), np.empty(len(organisms) + 1, LOOKS))
    rows = np.empty(len(organisms), np.uint16)
    _list_looks(organisms, view.looks, rows)

    def look_from(places: Array, sides: Array) -> None:
        sense(field, view, marks, organisms, slots[places], places, prey_gap, sides, seen)

    return in_threads(look_from, rows[slots])
