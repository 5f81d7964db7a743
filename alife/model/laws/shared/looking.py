"""What sensing is under any laws: rays, the features that follow from them, and threads."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import ROW_STEP, locate, row_after
from alife.jit import threads
from alife.jit.compiled import i64, inlined, u64, view
from alife.organisms.body.cells import heading_of
from alife.organisms.body.rays import (
    cells_along,
    onward,
)
from alife.organisms.state import Field, record_type
from alife.organisms.terrain import cell_ahead
from alife.terms import (
    CROWD,
    EQUATORWARD,
    FLANK_CROWD,
    FLANK_PREDATOR,
    FLANK_PREY,
    MAX_BODY,
    MAX_VISION,
    N_DIRECTIONS,
    N_FEATURES,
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

N_RAYS = N_DIRECTIONS * (MAX_BODY + 1)
NO_RAY = -1  # the length that ends a side's list


@view
def side_of(sides: Array, direction: int) -> Array:
    return sides[direction * (MAX_BODY + 1) : (direction + 1) * (MAX_BODY + 1)]


@inlined
def copy_rays(sides: Array, kept: Array) -> None:
    """Kernels work on the stack, which the compiler knows that nothing else can change."""
    for index in range(N_RAYS):
        kept[index] = sides[index]


@inlined
def _spores_ahead(field: Field, organism: Record, direction: int, distance: int) -> float:
    if field.terrain.size:
        return field.terrain[u64(cell_ahead(field.grid, organism, direction, distance))].spores
    return field.spores[u64(row_after(field.grid, organism.row, ROW_STEP[direction] * distance))]


@inlined
def add_latitude(field: Field, organism: Record, around: Array) -> None:
    first_row = locate(field.grid, organism.cells[0])[0]
    equator_side = np.sign(field.grid.height - 1 - 2 * first_row)
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        seen[EQUATORWARD] = ROW_STEP[direction] * equator_side
        seen[SPORES] = _spores_ahead(field, organism, direction, int(seen[ROOM])) * organism.n_cells


@inlined
def add_flanks(around: Array) -> None:
    """A move ends among what now lies to either side of it."""
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        left, right = around[direction - 1], around[(direction + 1) % N_DIRECTIONS]
        seen[FLANK_PREY] = left[PREY] + left[PREY_BEYOND] + right[PREY] + right[PREY_BEYOND]
        seen[FLANK_PREDATOR] = left[PREDATOR] + right[PREDATOR]
        seen[FLANK_CROWD] = left[CROWD] + right[CROWD]


@inlined
def add_marks(field: Field, marks: "Marks", organism: Record, sides: Array, around: Array) -> None:
    for direction in range(N_DIRECTIONS):
        seen = around[direction]
        for ray in side_of(sides, direction):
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


def in_threads(look_from: Callable[[Array, Array], None], rows: Array) -> Array:
    """`look_from(places, sides)` senses for some of those with these rows, and keeps its rays in
    `sides`. Returns the rays of one of them: RAY[direction, ray].
    """
    # Going row by row keeps what they look at in the cache. NumPy sorts 16 bits quickest.
    places = rows.argsort(kind="stable")

    def look(span: slice) -> Array:
        sides = np.empty(N_RAYS, RAY)
        look_from(places[span], sides)
        return sides.reshape(N_DIRECTIONS, -1)

    return threads.in_spans(look, len(rows))[0]


def rays_of(world: "Simulation", slot: int) -> list[list[list[int]]]:
    """For each direction, its next rays: each is its own cell, and then those that it sees."""
    seen = np.empty((1, N_DIRECTIONS, N_FEATURES), np.float32)
    sides = world.law_set.look(world, np.array([slot]), None, seen)
    grid, organism = world.field.grid, world.population.organisms[slot]
    return [
        [
            cells_along(grid, organism, ray["origin"], direction, ray["length"])
            for ray in side[: np.argmax(side["length"] == NO_RAY)]
        ]
        for direction, side in enumerate(sides)
    ]
