"""Carry out the phase `sense`, which turns a body's rays into the features its learner sees.

docs/model/learners.md defines the features.
"""

import numpy as np

from alife.automaton.geometry import ROW_STEP, locate, row_after
from alife.jit.compiled import (
    count_bits,
    f32,
    flat,
    i64,
    inlined,
    kernel,
    prefetch,
    scratch,
    u32,
    u64,
)
from alife.jit.draws import fold, key_now, named
from alife.jit.structs import CACHE_LINE, record_type
from alife.jit.vectors import Vector, rotated, store_row, zeros
from alife.laws.biting import bite_chance, is_predator
from alife.laws.planes import BitPlanes
from alife.laws.rays import MAX_RAYS, RAY, cast, list_rays
from alife.laws.state import BLUE, CUE, RED, WorldState, share_of
from alife.learners.engine.built_in import across
from alife.organisms.field import ROCK, CellField, cell_ahead, effort_at, light_at
from alife.organisms.records import prefetch_organism
from alife.terms import (
    BLOCKED,
    CROWD,
    EQUATORWARD,
    FLANK_CROWD,
    FLANK_PREDATOR,
    FLANK_PREY,
    FOOD,
    FOOD_BEYOND,
    N_DIRECTIONS,
    N_FEATURES,
    N_LANES,
    NOBODY,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    ROOM,
    SENSES,
    SPORES,
    Array,
    Record,
)

DECIDING = named("deciding")
OF_RED, OF_BLUE, OF_CUE, OF_WORTH, OF_LIGHT, OF_EFFORT = range(len(SENSES))
NO_FELLOW = 2**62  # above any fellow, which is its distance and then its place in one number
FAR = 255  # above any length, even when its bits are joined to those of one
LEFT = N_DIRECTIONS - 1


@inlined
def _write(seen: Array, feature: int, direction: int, value: float) -> None:
    seen[u64(feature * N_LANES + direction)] = value


# What the rays of one side of a body add up to.
SIDE = record_type(
    *(
        (name, "i4")
        for name in ("room", "n_rays", "n_stopped", "near", "food", "blue", "to_predator")
    ),
    multiple_of=32,
)


@inlined
def _cast_all(
    planes: BitPlanes, organism: Record, sees_blue: bool, rays: Array, sides: Array, meetings: Array
) -> int:
    """Cast an organism's sight rays, and return how many of them meet other bodies.

    The indices of those rays are written in `meetings`. `sides` has a record for each direction,
    which gets how far the organism could move that way. A ray that meets its own body was not from
    an outermost cell after all, and does not count.
    """
    n, slot, vision = 0, organism.slot, i64(organism.vision)
    for direction in range(N_DIRECTIONS):
        side = sides[direction]
        side.room, side.to_predator = organism.speed, FAR
        side.n_rays = side.n_stopped = side.near = side.food = side.blue = 0
    for index in range(rays.size):
        ray = rays[index]
        cast(planes, ray, vision, sees_blue)
        side, counts = sides[ray.direction], ray.met != slot
        is_stopped = counts & (ray.met >= ROCK)
        side.room = min(i64(side.room), i64(ray.n_free) | FAR * (not is_stopped))
        side.n_rays += counts
        side.n_stopped += is_stopped
        ray.food &= u64(-i64(counts))
        meetings[u64(n)] = index  # written either way, since a branch could not be predicted
        n += counts & (ray.met >= 0)
    return n


@inlined
def _count_food(rays: Array, sides: Array, sees_blue: bool) -> None:
    """Count the wild cells on a body's sight rays, in all and within reach of one move.

    The counts are added to `sides`, which has a record for each direction. If `sees_blue` is true,
    the blue cells within reach are counted too.
    """
    for ray in rays:
        side = sides[ray.direction]
        near = ray.food & (u64(1) << u64(side.room)) - u64(1)
        side.near += count_bits(near)
        side.food += count_bits(ray.food)
        if sees_blue:
            side.blue += count_bits(near & ray.blue)


@inlined
def _read_side(side: Record, direction: int, seen: Array) -> None:
    """Turn the totals of an organism's sight rays in one direction into features for its learner.

    `side` holds the totals. The features, which are written in `seen`, are the room to move,
    whether the way is blocked, crowding, predators and food.
    """
    _write(seen, ROOM, direction, side.room)
    _write(seen, BLOCKED, direction, side.room == 0)
    _write(seen, CROWD, direction, f32(side.n_stopped) / f32(max(side.n_rays, 1)))
    _write(seen, PREDATOR, direction, f32(side.to_predator < FAR) / f32(side.to_predator))
    _write(seen, FOOD, direction, side.near)
    _write(seen, FOOD_BEYOND, direction, side.food - side.near)


@inlined
def _read_bodies(
    world: WorldState, organism: Record, rays: Array, meetings: Array, sides: Array, seen: Array
) -> int:
    """Note the prey and predators that an organism's rays meet, and return its nearest fellow.

    The prey features are written in `seen`, and each direction's distance to a predator in `sides`.
    A fellow is an organism that has the same learner and also chooses a move in this step. It is
    returned as `distance << 32 | place`, where `place` is its index in `world.turns`. With no
    fellow in sight, the result is at least NO_FELLOW.
    """
    roles, own, fellow = world.field.cell_types, world.looks[u32(organism.slot)], NO_FELLOW
    store_row(seen, PREY, zeros(N_LANES))
    store_row(seen, PREY_BEYOND, zeros(N_LANES))
    for index in meetings:
        ray = rays[index]
        other, length, side = world.looks[u32(ray.met)], i64(ray.n_free) + 1, sides[ray.direction]
        chance = bite_chance(world.laws, own, roles[ray.origin], other, roles[u32(ray.end)])
        is_threat = is_predator(world.laws, other, own)
        is_stranger = (other.learner != own.learner) | (other.place == NOBODY)
        fellow = min(fellow, length << 32 | i64(u32(other.place)) | NO_FELLOW * is_stranger)
        feature = PREY + (PREY_BEYOND - PREY) * (length > min(side.room + 1, i64(own.speed)))
        seen[u64(feature * N_LANES + i64(ray.direction))] += chance
        side.to_predator = min(i64(side.to_predator), length | FAR * (not is_threat))
    return fellow


@inlined
def _spores_ahead(field: CellField, organism: Record, direction: int, distance: int) -> float:
    if field.conditions.size:
        return field.conditions[u64(cell_ahead(field.grid, organism, direction, distance))].spores
    return field.spores[u64(row_after(field.grid, organism.row, ROW_STEP[direction] * distance))]


@inlined
def _read_latitude(
    field: CellField, organism: Record, room: int, direction: int, seen: Array
) -> None:
    """Let an organism sense whether one direction leads to the equator, and the spores that way.

    Both are written in `seen`, the array of its features. The first is 1 towards the equator, -1
    away from it, and otherwise 0. The second is the rate of spores `room` cells ahead, times the
    body's size.
    """
    equator_side = np.sign(field.grid.height - 1 - 2 * locate(field.grid, organism.cells[0])[0])
    _write(seen, EQUATORWARD, direction, ROW_STEP[direction] * equator_side)
    _write(
        seen, SPORES, direction, _spores_ahead(field, organism, direction, room) * organism.n_cells
    )


@inlined
def _write_sense(world: WorldState, sense: int, value: float, direction: int, seen: Array) -> None:
    """Write one optional sense, for one direction, in `seen`, the array of an organism's features.

    Nothing is written if no learner uses that sense.
    """
    if world.senses[sense] != NOBODY:
        _write(seen, world.senses[sense], direction, value)


@inlined
def _read_food_senses(world: WorldState, side: Record, direction: int, seen: Array) -> None:
    n_red, n_blue, values = side.near - side.blue, side.blue, world.food_values
    _write_sense(world, OF_RED, n_red, direction, seen)
    _write_sense(world, OF_BLUE, n_blue, direction, seen)
    _write_sense(world, OF_CUE, values[CUE], direction, seen)
    _write_sense(world, OF_WORTH, values[RED] * n_red + values[BLUE] * n_blue, direction, seen)


@inlined
def _read_light_and_effort(
    world: WorldState, organism: Record, room: int, direction: int, seen: Array
) -> None:
    """Let an organism sense the light and the cost of moving, `room` cells ahead in one direction.

    The cost is given as a factor on the usual one. Each value is written in `seen`, the array of
    the organism's features, only if some learner senses it.
    """
    if max(world.senses[OF_LIGHT], world.senses[OF_EFFORT]) != NOBODY:
        cell = cell_ahead(world.field.grid, organism, direction, room)
        _write_sense(world, OF_LIGHT, light_at(world.field, cell), direction, seen)
        _write_sense(world, OF_EFFORT, effort_at(world.field, cell), direction, seen)


@inlined
def _to_either_side(values: Vector) -> Vector:
    return rotated(values, N_DIRECTIONS, LEFT) + rotated(values, N_DIRECTIONS, 1)


@inlined
def _read_flanks(seen: Array) -> None:
    """Compute the features that tell a learner what flanks each direction in which it could move.

    They add up the prey, predators and crowding in the two directions beside that one, since a move
    ends among what now lies to either side.
    """
    store_row(seen, FLANK_PREY, _to_either_side(across(seen, PREY) + across(seen, PREY_BEYOND)))
    store_row(seen, FLANK_PREDATOR, _to_either_side(across(seen, PREDATOR)))
    store_row(seen, FLANK_CROWD, _to_either_side(across(seen, CROWD)))


@inlined
def _look_around(world: WorldState, organism: Record, seen: Array) -> int:
    """Compute the features that an organism sees, and return the nearest fellow in its sight.

    The features are written in `seen`, which is [feature, direction] laid flat. A fellow is an
    organism that has the same learner and also chooses a move in this step. It is returned as its
    index in `world.turns`, or as NOBODY if none is in sight.
    """
    rays, meetings = scratch(MAX_RAYS, RAY), scratch(MAX_RAYS, np.uint16)
    sides = scratch(N_DIRECTIONS, SIDE)
    has_senses = seen.size > N_FEATURES * N_LANES
    rays = rays[: list_rays(world.field, organism, rays)]
    meetings = meetings[: _cast_all(world.planes, organism, has_senses, rays, sides, meetings)]
    _count_food(rays, sides, has_senses)
    fellow = _read_bodies(world, organism, rays, meetings, sides, seen)
    for direction in range(N_DIRECTIONS):
        _read_side(sides[direction], direction, seen)
        _read_latitude(world.field, organism, i64(sides[direction].room), direction, seen)
    for direction in range(N_DIRECTIONS if has_senses else 0):
        _read_food_senses(world, sides[direction], direction, seen)
        _read_light_and_effort(world, organism, i64(sides[direction].room), direction, seen)
    _read_flanks(seen)
    return NOBODY if fellow >= NO_FELLOW else fellow & 2**32 - 1


@inlined
def _prefetch_turn(world: WorldState, slot: int) -> None:
    """Start loading into the processor's cache the memory that an organism needs to look around."""
    place, seen = i64(world.looks[u32(slot)].place), world.turns.seen
    prefetch_organism(world.population.table, slot)
    prefetch(world.turns.moves, place, 0)
    for byte in range(0, 4 * N_FEATURES * N_LANES, CACHE_LINE):
        prefetch(seen, place * seen.shape[1] * N_LANES, byte)


@kernel
def sense(world: WorldState, part: int) -> None:
    """Compute what each organism that will choose a move sees, and begin the record of that move.

    One call handles the share of them numbered `part`. They are taken from north to south, so that
    the cells they look at stay in the processor's cache.
    """
    moves, table, key = world.turns.moves, world.population.table, key_now(world.clock, DECIDING)
    for index in share_of(world, world.n_turns, part):
        _prefetch_turn(world, world.by_belt[u64(min(index + 2, world.n_turns - 1))])
        slot = u32(world.by_belt[u64(index)])
        organism, place = table[slot], u32(world.looks[slot].place)
        move = moves[place]
        move.slot = slot
        move.neighbour = _look_around(world, organism, flat(world.turns.seen[u64(place)]))
        move.key = fold(key, organism.id)
        move.lineage, move.row = organism.lineage, organism.memory_row
        move.direction, move.distance, move.payment = 0, organism.speed, 0.0
        move.travelled = move.eaten = 0


@kernel
def look_from(world: WorldState, slots: Array, seen: Array) -> None:
    """Compute the features that some organisms see now, without changing the world.

    Those of the organism in `slots[index]` are written in `seen[index]`.
    """
    for index in range(slots.size):
        _look_around(world, world.population.table[slots[index]], flat(seen[index]))
