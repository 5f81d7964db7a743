"""Casting rays. They count wild cells and stop at a body or rock.

Where a ray stops is unpredictable, and a wrong guess costs the processor more than several cells
do. So a ray takes in GLANCE cells at once, as bits, and only then finds where it stopped.
"""

import numpy as np

from alife.automaton.geometry import OUTSIDE, Grid, cross_to, locate, mirror, offset, to_edge, walk
from alife.jit.compiled import helper, i64, inlined, kernel, lowest_bit, u64, vectorised
from alife.organisms.body.cells import cells_of
from alife.organisms.body.pieces import NONE, whole
from alife.organisms.state import EMPTY, ROCK, WILD, Field
from alife.terms import N_DIRECTIONS, Array, Record

GLANCE = 8
IS_FOOD, IS_OBSTACLE = 1, 1 << GLANCE  # so that a glance has a byte for each

# A ray's length, the occupant of the last cell that it reached, and a bit for each cell on its way,
# set for a wild one.
Flight = tuple[int, int, int]


def scenery_of(field: Field) -> Array:
    """uint16[cell]: what each is to a ray, within a margin that a glance cannot get past."""
    margin = GLANCE * (field.grid.width + 1)
    scenery = np.zeros(field.occupant.size + 2 * margin, np.uint16)
    _mark_scenery(field.occupant, scenery[margin:-margin])
    return scenery


@kernel
@vectorised
def _mark_scenery(occupant: Array, scenery: Array) -> None:
    for cell in range(occupant.size):
        scenery[cell] = IS_FOOD * (occupant[cell] <= WILD) + IS_OBSTACLE * (occupant[cell] >= ROCK)


@inlined
def find_origins(field: Field, organism: Record, origins: Array) -> None:
    """For each direction, a bit for each cell whose next is not the body's own. On an edge, all."""
    for direction in range(N_DIRECTIONS):
        origins[direction] = NONE if organism.clearance else whole(cells_of(organism))
    for index in range(organism.n_cells if organism.clearance else 0):
        cell = organism.cells[u64(index)]
        for direction in range(N_DIRECTIONS):
            is_open = field.occupant[u64(cell + offset(field.grid, direction))] != organism.slot
            origins[direction] |= u64(is_open) << u64(index)


@inlined
def _glance(scenery: Array, place: int, stride: int) -> int:
    """The next cells, with the nearest in the lowest bit of each byte."""
    seen = 0
    for distance in range(GLANCE, 0, -1):
        seen = 2 * seen + scenery[u64(place + distance * stride)]
    return u64(seen)


@inlined
def fly(field: Field, scenery: Array, cell: int, stride: int, reach: int) -> Flight:
    """Go straight for up to `reach` cells."""
    place = cell + GLANCE * (field.grid.width + 1)
    food, obstacles, n_seen = u64(0), u64(0), 0
    while True:
        seen = _glance(scenery, place + n_seen * stride, stride)
        food |= (seen & u64(IS_OBSTACLE - 1)) << u64(n_seen)
        obstacles |= seen >> u64(GLANCE) << u64(n_seen)
        n_seen += GLANCE
        # A second glance costs less than guessing whether the first was stopped.
        if n_seen >= reach or (n_seen > GLANCE and obstacles):
            break
    length = min(lowest_bit(obstacles) + 1, reach)
    met = i64(field.occupant[u64(cell + length * stride)])
    return length, met, food & (u64(1) << u64(length)) - u64(1)


@helper
def _fly_over_edge(field: Field, so_far: Flight, cell: int, heading: int, vision: int) -> Flight:
    """Go on from `cell`, one at a time."""
    (length, met, food), (row, column) = so_far, locate(field.grid, cell)
    while met < ROCK and length < vision:
        row, column, crossed = walk(field.grid, row, column, heading)
        heading = mirror(heading) if crossed else heading
        met = ROCK if row == OUTSIDE else field.occupant[u64(row * field.grid.width + column)]
        food |= u64(met <= WILD) << u64(length)
        length += 1
    return length, met, food


@inlined
def fly_near_edge(field: Field, scenery: Array, cell: int, heading: int, vision: int) -> Flight:
    stride, reach = offset(field.grid, heading), min(vision, to_edge(field.grid, cell, heading))
    length, met, food = fly(field, scenery, cell, stride, reach)
    met = met if reach else EMPTY
    if (met < ROCK) & (reach < vision):
        return _fly_over_edge(field, (length, met, food), cell + reach * stride, heading, vision)
    return length, met, food


@inlined
def onward(grid: Grid, cell: int, heading: int) -> tuple[int, int]:
    """A ray's next cell, and its heading there."""
    cell, crossed = cross_to(grid, cell, heading)
    return cell, mirror(heading) if crossed else heading


def cells_along(
    grid: Grid, organism: Record, origin: int, direction: int, length: int
) -> list[int]:
    cells = [int(organism["cells"][origin])]
    heading = mirror(direction) if organism["mirrored"][origin] else direction
    for _ in range(length):
        cell, heading = onward(grid, cells[-1], heading)
        if cell != OUTSIDE:  # only the last can be
            cells.append(int(cell))
    return cells
