"""Let organisms use the senses and actions that mechanisms add.

A sense shows either a mechanism's field ahead of the organism, or a number that the mechanism
stores for the nearest body ahead.
"""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import OUTSIDE, Grid, offset, onward
from alife.jit.compiled import f32, helper, i64, inlined, kernel, u64
from alife.jit.schedule import Call, Stage
from alife.learners.engine.own_group import OwnGroup
from alife.organisms.body.cells import cells_of, heading_of, occupant_of, room_to_edge
from alife.organisms.field import EMPTY, ROCK, CellField
from alife.terms import N_DIRECTIONS, NOBODY, ROOM, Array, Record

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


@helper
def _sum_near_edge(
    grid: Grid, values: Array, organism: Record, direction: int, distance: int
) -> float:
    """Sum a mechanism's field over the cells that a body would cover after crossing an edge."""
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
    """Sum a mechanism's field over the cells that a body would cover after a move."""
    if distance > room_to_edge(grid, organism, direction):
        return _sum_near_edge(grid, values, organism, direction, distance)
    total, shift = f32(0), distance * offset(grid, direction)
    for cell in cells_of(organism):
        total += values[u64(cell + shift)]
    return total


@kernel
def mean_field_ahead(
    grid: Grid, values: Array, organisms: Array, slots: Array, seen: Array, means: Array
) -> None:
    """Work out the mean of a mechanism's field over the cells that each body could move to.

    The results go in `means[organism, direction]`. Each move goes as far as there is room, and at
    least one cell.
    """
    for place in range(slots.size):
        organism = organisms[u64(slots[place])]
        for direction in range(N_DIRECTIONS):
            distance = max(i64(seen[place, ROOM, direction]), 1)
            total = _sum_ahead(grid, values, organism, direction, distance)
            means[place, direction] = total / f32(organism.n_cells)


@inlined
def _first_obstacle(
    field: CellField, organism: Record, index: int, direction: int, reach: int
) -> tuple[int, int]:
    """Look straight ahead from one of an organism's cells, for the first body or rock in reach.

    Return that body's slot, or ROCK, or EMPTY if there is neither, and the distance to it.
    """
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
def find_bodies_ahead(field: CellField, organisms: Array, slots: Array, met: Array) -> None:
    """Fill `met[organism, direction]` with the slot of the nearest body ahead, or NOBODY.

    A body counts if it is in sight and straight ahead of any of the organism's cells.
    """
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
    """Fill in what organisms see through the senses that mechanisms add.

    The values go in those senses' own columns of `seen[organism, feature, direction]`.
    """
    table, shape = world.population.table, (len(slots), N_DIRECTIONS)
    for column, feature in enumerate(world.learners.features):
        if feature not in world.additions.senses:
            continue
        index, name = world.additions.senses[feature]
        if name in (owner := world.mechanisms[index]).fields:
            values = np.empty(shape, np.float32)
            mean_field_ahead(
                world.field.grid, owner.fields[name].ravel(), table, slots, seen, values
            )
        else:
            met = np.empty(shape, np.intp)
            find_bodies_ahead(world.field, table, slots, met)
            values = np.append(owner.memory[name], 0)[met]
        seen[: len(slots), column, :N_DIRECTIONS] = values


def stages_of(world: "Simulation") -> list[Stage]:
    """Return the calls in a step that serve the senses and actions which mechanisms add.

    They come at the ends of the phases `sense` and `decide`.
    """
    is_sensed = any(name in world.additions.senses for name in world.learners.features)
    sensing = Call(partial(_sense, world), when=world.state.view_of("n_turns"))
    deciding = Call(partial(_choose_amounts, world), when=world.population.view_of("n"))
    return [
        Stage("sense", [sensing] * is_sensed),
        Stage("decide", [deciding] * bool(world.additions.actions)),
    ]


def _sense(world: "Simulation") -> None:
    turns = world.learners.turns
    add_senses(world, turns.moves["slot"][: world.state.n_turns].astype(np.int64), turns.seen)


def _choose_amounts(world: "Simulation") -> None:
    """Set each action's amount by each organism's reflex, unless a user's learner has set it."""
    turns = world.learners.turns
    for name, action in world.additions.actions.items():
        mechanism = world.mechanisms[action.mechanism]
        mechanism.react(action, world)
        for index, group in enumerate(world.learners.groups):
            if isinstance(group, OwnGroup) and name in group.amounts and turns.count[index]:
                slots = turns.moves["slot"][turns.places_of(index)]
                mechanism.actions[action.name][slots] = group.amounts[name]
