"""Every leading cell feels the next one, and on each side one ray goes on as far as it can see."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import offset
from alife.jit.compiled import count_bits, f32, i64, inlined, kernel, lowest_bit, scratch, u64
from alife.model.laws.shared import looking
from alife.model.laws.shared.looking import (
    FAR,
    N_RAYS,
    NO_RAY,
    RAY,
    add_flanks,
    add_latitude,
    add_marks,
    copy_rays,
    side_of,
)
from alife.model.laws.tissues.state import Anatomy, Biting, bite_chance, is_in_range, is_spared
from alife.organisms.body.cells import heading_of, occupant_of, orient
from alife.organisms.body.rays import find_origins, fly, fly_near_edge, onward, scenery_of
from alife.organisms.state import ROCK, WILD, Field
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


@inlined
def _cell_ahead(field: Field, organism: Record, origin: int, direction: int, distance: int) -> int:
    cell = i64(organism.cells[origin])
    if distance <= organism.clearance:
        return cell + distance * offset(field.grid, direction)
    heading = heading_of(organism, origin, direction)
    for _ in range(distance):
        cell, heading = onward(field.grid, cell, heading)
    return cell


@inlined
def _feel(field: Field, organism: Record, direction: int, origins: int, rays: Array) -> int:
    """Fill `rays` with one of length 1 for each leading cell. Returns how many."""
    n = 0
    while origins:
        origin = lowest_bit(origins)
        origins &= origins - u64(1)
        met = occupant_of(field, _cell_ahead(field, organism, origin, direction, 1))
        ray = rays[n]
        ray.length, ray.origin, ray.met, ray.food = 1, origin, met, met <= WILD
        n += met != organism.slot
    rays[n].length = NO_RAY
    return n


@inlined
def _lengthen(field: Field, scenery: Array, organism: Record, direction: int, ray: Record) -> None:
    cell, vision = i64(organism.cells[ray.origin]), i64(organism.vision)
    if vision <= organism.clearance:
        length, met, food = fly(field, scenery, cell, offset(field.grid, direction), vision)
    else:
        heading = heading_of(organism, ray.origin, direction)
        length, met, food = fly_near_edge(field, scenery, cell, heading, vision)
    ray.length, ray.met, ray.food = length, met, food


@inlined
def _read_ground(organism: Record, rays: Array, seen: Array) -> None:
    room, n_stopped, food, all_food = i64(organism.speed), 0, 0, 0
    for ray in rays:
        if ray.met >= ROCK and ray.met != organism.slot:
            room, n_stopped = min(room, ray.length - 1), n_stopped + 1
    for ray in rays:
        food += count_bits(ray.food & u64((1 << room) - 1))
        all_food += count_bits(ray.food)
    seen[ROOM], seen[BLOCKED], seen[CROWD] = (
        room,
        room == 0,
        f32(n_stopped) / f32(max(rays.size, 1)),
    )
    seen[FOOD], seen[FOOD_BEYOND] = food, all_food - food


@inlined
def _prey_at(
    field: Field,
    anatomy: Anatomy,
    organism: Record,
    other: Record,
    ray: Record,
    direction: int,
    biting: Biting,
) -> float:
    """The chance of a bite: by the cell that feels it or, further off, by the body's best."""
    cell = _cell_ahead(field, organism, i64(ray.origin), direction, i64(ray.length))
    tooth = anatomy.roles[organism.cells[ray.origin]] if ray.length == 1 else organism.tooth
    flesh = anatomy.work[anatomy.roles[cell]]
    return bite_chance(organism, anatomy.work[tooth], other, flesh, biting)


@inlined
def _is_predator(anatomy: Anatomy, other: Record, organism: Record, biting: Biting) -> bool:
    role, gap = anatomy.work[other.tooth].role, other.level - organism.level
    return (
        other.speed > 0
        and is_in_range(role, gap, biting)
        and not is_spared(other, organism, biting)
    )


@inlined
def _read_bodies(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    organism: Record,
    rays: Array,
    direction: int,
    biting: Biting,
    seen: Array,
) -> tuple[int, int]:
    """Returns the distance and the slot of the nearest fellow that can move."""
    prey = prey_beyond = 0.0
    reach, to_predator, to_fellow, fellow = min(seen[ROOM] + 1, organism.speed), FAR, FAR, NOBODY
    for ray in rays:
        if ray.met < 0 or ray.met == organism.slot:
            continue
        other, length = organisms[ray.met], i64(ray.length)
        chance = _prey_at(field, anatomy, organism, other, ray, direction, biting)
        prey += chance * (length <= reach)
        prey_beyond += chance * (length > reach)
        if _is_predator(anatomy, other, organism, biting):
            to_predator = min(to_predator, length)
        if other.learner == organism.learner and other.speed > 0 and length < to_fellow:
            to_fellow, fellow = length, i64(ray.met)
    seen[PREY], seen[PREY_BEYOND] = prey, prey_beyond
    seen[PREDATOR] = f32(to_predator < FAR) / f32(to_predator)
    return to_fellow, fellow


@kernel
def sense(
    field: Field,
    anatomy: Anatomy,
    scenery: Array,
    biting: Biting,
    marks: "Marks | None",
    organisms: Array,
    slots: Array,
    places: Array,
    kept: Array,
    observations: Array,
) -> None:
    """As for the classic laws, it writes only these organisms' `mirrored` and `nearest`."""
    origins, sides = scratch(N_DIRECTIONS, np.uint64), scratch(N_RAYS, RAY)
    for turn in range(slots.size):
        organism, around = organisms[slots[turn]], observations[places[turn]]
        orient(field.grid, organism)
        find_origins(field, organism, origins)
        to_nearest, organism.nearest = FAR, NOBODY
        for direction in range(N_DIRECTIONS):
            seen, side = around[direction], side_of(sides, direction)
            rays = side[: _feel(field, organism, direction, origins[direction], side)]
            if rays.size and organism.vision > 1:
                _lengthen(field, scenery, organism, direction, rays[rays.size // 2])
            _read_ground(organism, rays, seen)
            distance, fellow = _read_bodies(
                field, anatomy, organisms, organism, rays, direction, biting, seen
            )
            if distance < to_nearest:
                to_nearest, organism.nearest = distance, fellow
        add_flanks(around)
        add_latitude(field, organism, around)
        if marks is not None:
            add_marks(field, marks, organism, sides, around)
    copy_rays(sides, kept)


def look(world: "Simulation", slots: Array, marks: "Marks | None", seen: Array) -> Array:
    field, organisms, tissues = world.field, world.population.organisms, world.tissues
    given = (field, tissues.anatomy, scenery_of(field), tissues.biting, marks, organisms)

    def look_from(places: Array, sides: Array) -> None:
        sense(*given, slots[places], places, sides, seen)

    return looking.in_threads(look_from, organisms["row"][slots].astype(np.uint16))
