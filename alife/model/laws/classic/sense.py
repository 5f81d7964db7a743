"""Rays leave each side of a body, count wild cells and stop at a body or rock."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.automaton.geometry import ROW_STEP, locate, offset, row_after
from alife.jit import threads
from alife.jit.compiled import count_bits, f32, i64, inlined, kernel, lowest_bit, scratch, u64
from alife.organisms.body.cells import heading_of, is_prey, orient
from alife.organisms.body.rays import (
    cells_along,
    find_origins,
    fly,
    fly_near_edge,
    onward,
    scenery_of,
)
from alife.organisms.prefetching import expect_organism
from alife.organisms.state import ROCK, Field, record_type
from alife.terms import (
    BLOCKED,
    CROWD,
    EQUATORWARD,
    FLANK_CROWD,
    FLANK_PREDATOR,
    FLANK_PREY,
    FOOD,
    FOOD_BEYOND,
    MAX_BODY,
    MAX_VISION,
    N_DIRECTIONS,
    N_FEATURES,
    NOBODY,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    ROOM,
    SPORES,
    Array,
    Record,
)

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Marks

FAR = MAX_VISION + 1

# A Flight, with the number of the body's cell that it leaves.
RAY = record_type(("length", "i2"), ("origin", "i2"), ("met", "i4"), ("food", "u8"))
NO_RAY = -1  # the length that ends a side's list
_RAYS = (N_DIRECTIONS, MAX_BODY + 1)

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
def _add_latitude(field: Field, organism: Record, around: Array) -> None:
    first_row = locate(field.grid, organism.cells[0])[0]
    equator_side = np.sign(field.grid.height - 1 - 2 * first_row)
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        seen[EQUATORWARD] = ROW_STEP[direction] * equator_side
        end_row = row_after(field.grid, organism.row, ROW_STEP[direction] * int(seen[ROOM]))
        seen[SPORES] = field.spores[u64(end_row)] * organism.n_cells


@inlined
def _add_flanks(around: Array) -> None:
    """A move ends among what now lies to either side of it."""
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        left, right = around[direction - 1], around[(direction + 1) % N_DIRECTIONS]
        seen[FLANK_PREY] = left[PREY] + left[PREY_BEYOND] + right[PREY] + right[PREY_BEYOND]
        seen[FLANK_PREDATOR] = left[PREDATOR] + right[PREDATOR]
        seen[FLANK_CROWD] = left[CROWD] + right[CROWD]


@inlined
def _look_around(
    field: Field, view: View, organism: Record, prey_gap: int, sides: Array, around: Array
) -> None:
    origins = scratch(N_DIRECTIONS, np.uint64)
    find_origins(field, organism, origins)
    to_nearest, nearest = FAR, NOBODY
    for direction in range(N_DIRECTIONS):
        seen, rays = around[direction], sides[direction]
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


@inlined
def _add_marks(field: Field, marks: "Marks", organism: Record, sides: Array, around: Array) -> None:
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        for ray in sides[direction]:
            if ray.length == NO_RAY:
                break
            food = ray.food & u64((1 << i64(seen[ROOM])) - 1)
            cell, heading = (
                i64(organism.cells[ray.origin]),
                heading_of(organism, ray.origin, direction),
            )
            while food:
                cell, heading = onward(field.grid, cell, heading)
                for layer in range(marks.columns.size):
                    seen[marks.columns[layer]] += marks.cells[layer, cell] & bool(food & u64(1))
                food >>= u64(1)


@kernel
def sense(
    field: Field,
    view: View,
    marks: "Marks | None",
    organisms: Array,
    slots: Array,
    places: Array,
    prey_gap: int,
    sides: Array,
    observations: Array,
) -> None:
    """Fill `observations[places[i], direction, feature]` for the organism in `slots[i]`.

    Writes only those organisms' `mirrored` and `nearest`, so threads may share out the slots.
    It leaves the last one's rays in `sides`.
    """
    for turn in range(slots.size):
        expect_organism(organisms, slots, turn)
        organism, around = organisms[slots[turn]], observations[places[turn]]
        orient(field.grid, organism)
        _look_around(field, view, organism, prey_gap, sides, around)
        if marks is not None:  # which is settled when it is compiled
            _add_marks(field, marks, organism, sides, around)
        _add_flanks(around)
        _add_latitude(field, organism, around)


def look(world: "Simulation", slots: Array, marks: "Marks | None", seen: Array) -> None:
    field, organisms, prey_gap = world.field, world.population.organisms, world.constants.prey_gap
    view, rows = _view_of(world)
    # Going row by row keeps what they look at in the cache. NumPy sorts 16 bits quickest.
    places = rows[slots].argsort(kind="stable")

    def look_from(span: slice) -> None:
        at, rays = places[span], np.empty(_RAYS, RAY)
        sense(field, view, marks, organisms, slots[at], at, prey_gap, rays, seen)

    # More spans than threads, since some latitudes take longer than others.
    n = threads.n_threads(len(slots), threads.ORGANISMS_PER_THREAD)
    threads.each(look_from, threads.spans(len(slots), 1 if n == 1 else 8 * n), n)


def rays_of(world: "Simulation", slot: int) -> list[list[list[int]]]:
    """For each direction, its next rays: each is its own cell, and then those that it sees."""
    field, organisms, slots = world.field, world.population.organisms, np.array([slot])
    rays, seen = np.empty(_RAYS, RAY), np.empty((1, N_DIRECTIONS, N_FEATURES), np.float32)
    sense(field, _view_of(world)[0], None, organisms, slots, 0 * slots, 0, rays, seen)
    return [
        [
            cells_along(field.grid, organisms[slot], ray["origin"], direction, ray["length"])
            for ray in side[: np.argmax(side["length"] == NO_RAY)]
        ]
        for direction, side in enumerate(rays)
    ]


def _view_of(world: "Simulation") -> tuple[View, Array]:
    """Also each organism's row."""
    organisms = world.population.organisms
    view = View(scenery_of(world.field), np.empty(len(organisms) + 1, LOOKS))
    rows = np.empty(len(organisms), np.uint16)
    _list_looks(organisms, view.looks, rows)
    return view, rows
