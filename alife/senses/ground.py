"""The ground on which a move would end."""

import numpy as np

from alife.automaton.geometry import Grid
from alife.jit.compiled import kernel, u64
from alife.organisms.terrain import cell_ahead
from alife.senses.sense import Sense, Sight
from alife.terms import N_DIRECTIONS, ROOM, Array


@kernel
def find_ends(grid: Grid, organisms: Array, slots: Array, seen: Array, ends: Array) -> None:
    """Fill `ends[place, direction]` with the cell that is as far as there is room to go."""
    for place in range(slots.size):
        organism = organisms[u64(slots[place])]
        for direction in range(N_DIRECTIONS):
            room = int(seen[place, direction, ROOM])
            ends[place, direction] = cell_ahead(grid, organism, direction, room)


def ends_of(sight: Sight) -> Array:
    world, ends = sight.world, np.empty(sight.seen.shape[:2], np.intp)
    find_ends(world.field.grid, world.population.organisms, sight.slots, sight.seen, ends)
    return ends


def _light(sight: Sight) -> Array:
    field, ends = sight.world.field, ends_of(sight)
    if field.terrain.size:
        return field.terrain["light"][ends]
    return field.light[ends // field.grid.width]


def _effort(sight: Sight) -> Array | float:
    terrain = sight.world.field.terrain
    return terrain["effort"][ends_of(sight)] if terrain.size else 1.0


LIGHT = Sense("light", read=_light)
EFFORT = Sense("effort", read=_effort)
