"""Rays leave each side of a body, count wild cells and stop at a body or rock."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import ROW_STEP, locate, offset, row_after
from alife.jit import threads
from alife.jit.compiled import count_bits, inlined, kernel, scratch, u64
from alife.organisms.bodies import is_prey, orient
from alife.organisms.prefetching import expect_organism
from alife.organisms.rays import MAX_RAYS, RAY, cast
from alife.organisms.state import EMPTY, ROCK, WILD, Field, record_type
from alife.terms import (
    ALL_FEATURES,
    BLOCKED,
    BLUE,
    CROWD,
    CUE,
    EQUATORWARD,
    FLANK_CROWD,
    FLANK_PREDATOR,
    FLANK_PREY,
    FOOD,
    FOOD_BEYOND,
    MAX_VISION,
    N_DIRECTIONS,
    N_FEATURES,
    NOBODY,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    RED,
    ROOM,
    SPORES,
    WORTH,
    Array,
    Record,
)

if TYPE_CHECKING:
    from alife.model.simulation import Simulation, Step

FAR = MAX_VISION + 1

# What the rays of one direction have found.
SIDE = record_type(
    *((name, "i4") for name in ("n_rays", "n_stopped", "room", "predator_distance")),
    *((name, "i4") for name in ("food", "all_food", "prey", "all_prey")),
)


@inlined
def _find_room(organism: Record, rays: Array, sides: Array) -> None:
    for side in sides:
        side.n_rays = side.n_stopped = side.food = side.all_food = side.prey = side.all_prey = 0
        side.room, side.predator_distance = organism.speed, FAR
    for ray in rays:
        if ray.met == organism.slot:  # not from an outermost cell after all
            ray.met, ray.food = EMPTY, 0
            continue
        side, stopped = sides[ray.direction], ray.met >= ROCK
        side.n_rays += 1
        side.n_stopped += stopped
        side.room = min(side.room, ray.length - 1 + FAR * (not stopped))


@inlined
def _count_food(rays: Array, sides: Array) -> None:
    for ray in rays:
        side = sides[ray.direction]
        side.food += count_bits(ray.food & (2 << side.room) - 1)
        side.all_food += count_bits(ray.food)


@inlined
def _meet(organisms: Array, organism: Record, rays: Array, prey_gap: int, sides: Array) -> int:
    """Note the bodies that stopped the rays. Returns the nearest fellow."""
    hits, n_hits = scratch(MAX_RAYS, np.uint32), u64(0)
    for number in range(rays.size):
        hits[n_hits] = number
        n_hits += u64(rays[number].met >= 0)
    nearest, least_rank = NOBODY, FAR * N_DIRECTIONS
    for number in hits[:n_hits]:
        ray = rays[number]
        side, other = sides[ray.direction], organisms[u64(ray.met)]
        prey, predator = is_prey(organism, other, prey_gap), is_prey(other, organism, prey_gap)
        side.all_prey += prey
        side.prey += prey & (ray.length <= min(side.room + 1, organism.speed))
        side.predator_distance = min(side.predator_distance, ray.length + FAR * (not predator))
        rank = ray.length * N_DIRECTIONS + ray.direction
        if (other.learner == organism.learner) & (rank < least_rank):
            nearest, least_rank = ray.met, rank
    return nearest


@inlined
def _describe(side: Record, seen: Array) -> None:
    seen[FOOD], seen[FOOD_BEYOND] = side.food, side.all_food - side.food
    seen[PREY], seen[PREY_BEYOND] = side.prey, side.all_prey - side.prey
    seen[PREDATOR] = (side.predator_distance < FAR) / side.predator_distance
    seen[ROOM], seen[BLOCKED] = side.room, side.room == 0
    seen[CROWD] = side.n_stopped / max(side.n_rays, 1)


@inlined
def _add_latitude(field: Field, organism: Record, sides: Array, around: Array) -> None:
    first_row = locate(field.grid, organism.cells[0])[0]
    equator_side = np.sign(field.grid.height - 1 - 2 * first_row)
    for direction in range(N_DIRECTIONS):
        around[direction, EQUATORWARD] = ROW_STEP[direction] * equator_side
        end_row = row_after(field.grid, organism.row, ROW_STEP[direction] * sides[direction].room)
        around[direction, SPORES] = field.spores[end_row] * organism.n_cells


@inlined
def _add_flanks(around: Array) -> None:
    """A move ends among what now lies to either side of it."""
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        left, right = around[direction - 1], around[(direction + 1) % N_DIRECTIONS]
        seen[FLANK_PREY] = left[PREY] + left[PREY_BEYOND] + right[PREY] + right[PREY_BEYOND]
        seen[FLANK_PREDATOR] = left[PREDATOR] + right[PREDATOR]
        seen[FLANK_CROWD] = left[CROWD] + right[CROWD]


@kernel
def sense(
    field: Field, organisms: Array, slots: Array, places: Array, prey_gap: int, observations: Array
) -> None:
    """Fill `observations[places[i], direction, feature]` for the organism in `slots[i]`.

    Writes only those organisms' `mirrored` and `nearest`, so threads may share out the slots.
    """
    room_for_rays, sides = scratch(MAX_RAYS, RAY), scratch(N_DIRECTIONS, SIDE)
    strides = scratch(N_DIRECTIONS, np.int64)
    for direction in range(N_DIRECTIONS):
        strides[direction] = offset(field.grid, direction)
    for turn in range(slots.size):
        expect_organism(organisms, slots, turn)
        organism, around = organisms[slots[turn]], observations[places[turn]]
        orient(field.grid, organism)
        rays = room_for_rays[: cast(field, organism, strides, room_for_rays)]
        _find_room(organism, rays, sides)
        _count_food(rays, sides)
        organism.nearest = _meet(organisms, organism, rays, prey_gap, sides)
        for direction in range(N_DIRECTIONS):
            _describe(sides[direction], around[direction])
        _add_flanks(around)
        _add_latitude(field, organism, sides, around)


def run(world: "Simulation", step: "Step") -> None:
    step.observations = observe(world, world.learners.slots, world.learners.see_more)


def observe(world: "Simulation", slots: Array, everything: bool = False) -> Array:
    """float32[organism, direction, feature], in the order of `slots`: FEATURES or ALL_FEATURES."""
    usual = _look(world, world.field, slots)
    if not everything:
        return usual
    field, menu = world.field, world.menu()
    red = food = usual[..., FOOD]
    if menu.is_blue.size:  # wild cells stop no ray, so look again with the blue ones taken away
        occupant = np.where(menu.is_blue & (field.occupant <= WILD), EMPTY, field.occupant)
        red = _look(world, field._replace(occupant=occupant), slots)[..., FOOD]
    seen = np.empty((len(slots), N_DIRECTIONS, len(ALL_FEATURES)), np.float32)
    seen[..., :N_FEATURES], seen[..., CUE] = usual, menu.cue
    seen[..., RED], seen[..., BLUE] = red, food - red
    seen[..., WORTH] = menu.red * red + menu.blue * (food - red)
    return seen


def _look(world: "Simulation", field: Field, slots: Array) -> Array:
    observations = np.empty((len(slots), N_DIRECTIONS, N_FEATURES), np.float32)
    organisms, prey_gap = world.population.organisms, world.laws.prey_gap
    # Going row by row keeps what they look at in the cache. NumPy sorts 16 bits quickest.
    places = organisms["row"].astype(np.uint16)[slots].argsort(kind="stable")

    def look(span: slice) -> None:
        sense(field, organisms, slots[places[span]], places[span], prey_gap, observations)

    # More spans than threads, since some latitudes take longer than others.
    n = threads.n_threads(len(slots), threads.ORGANISMS_PER_THREAD)
    threads.each(look, threads.spans(len(slots), 1 if n == 1 else 8 * n), n)
    return observations
