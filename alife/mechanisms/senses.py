"""The senses that mechanisms add: a field that lies ahead, and the memory of a body ahead."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import OUTSIDE, Grid, offset, onward
from alife.jit.compiled import f32, helper, i64, inlined, kernel, u64
from alife.organisms.body.cells import cells_of, heading_of, occupant_of, room_to_edge
from alife.organisms.state import EMPTY, ROCK, Field
from alife.terms import N_DIRECTIONS, NOBODY, ROOM, Array, Record

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


@helper
def _sum_near_edge(
    grid: Grid, values: Array, organism: Record, direction: int, distance: int
) -> float:
    total = f32(0)
    for index in range(organism.n_cells):
        cell, heading = i64(organism.cells[index]), heading_of(organism, index, direction)
        for _ in range(distance):
            if cell != OUTSIDE:
                cell, heading = onward(grid, cell, heading)
        total += f32(0) if cell == OUTSIDE else values[cell]
    return total


@inlined
def _sum_ahead(grid: Grid, values: Array, organism: Record, direction: int, distance: int) -> float:
    if distance > room_to_edge(grid, organism, direction):
        return _sum_near_edge(grid, values, organism, direction, distance)
    total, shift = f32(0), distance * offset(grid, direction)
    for cell in cells_of(organism):
        total += values[u64(cell + shift)]
    return total


@kernel
def smell(
    grid: Grid, values: Array, organisms: Array, slots: Array, seen: Array, means: Array
) -> None:
    """Find the mean under each body if it went as far as there is room, and at least one cell."""
    for place in range(slots.size):
        organism = organisms[u64(slots[place])]
        for direction in range(N_DIRECTIONS):
            distance = max(i64(seen[place, ROOM, direction]), 1)
            total = _sum_ahead(grid, values, organism, direction, distance)
            means[place, direction] = total / f32(organism.n_cells)


@inlined
def _first_obstacle(
    field: Field, organism: Record, index: int, direction: int, reach: int
) -> tuple[int, int]:
    """Return what lies straight ahead of one cell, and how far."""
    cell, heading = i64(organism.cells[index]), heading_of(organism, index, direction)
    to_edge = room_to_edge(field.grid, organism, direction)
    for distance in range(1, reach + 1):
        if distance <= to_edge:
            cell += offset(field.grid, heading)
        else:
            cell, heading = onward(field.grid, cell, heading)
        met = i64(occupant_of(field, cell))
        if met >= ROCK:
            return met, distance
    return EMPTY, reach


@kernel
def meet(field: Field, organisms: Array, slots: Array, met: Array) -> None:
    """Find the slot of the nearest body in sight that is straight ahead of any cell, or NOBODY."""
    for place in range(slots.size):
        organism = organisms[u64(slots[place])]
        for direction in range(N_DIRECTIONS):
            nearest, reach = NOBODY, i64(organism.vision)
            for index in range(organism.n_cells):
                other, distance = _first_obstacle(field, organism, index, direction, reach)
                if other >= 0 and other != organism.slot:
                    nearest, reach = other, distance - 1
            met[place, direction] = nearest


def add_senses(world: "Simulation", slots: Array, seen: Array) -> None:
    """Fill in those features of `seen[organism, feature, direction]` that mechanisms add."""
    table, shape = world.population.table, (len(slots), N_DIRECTIONS)
    for column, feature in enumerate(world.learners.features):
        if feature not in world.additions.senses:
            continue
        index, name = world.additions.senses[feature]
        if name in (owner := world.mechanisms[index]).fields:
            values = np.empty(shape, np.float32)
            smell(world.field.grid, owner.fields[name].ravel(), table, slots, seen, values)
        else:
            met = np.empty(shape, np.intp)
            meet(world.field, table, slots, met)
            values = np.append(owner.memory[name], 0)[met]
        seen[: len(slots), column, :N_DIRECTIONS] = values
