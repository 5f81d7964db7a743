"""Let a body see, by casting straight rays from its outer cells.

A ray notes the wild cells on its way, and stops at a body or a rock.
"""

from alife.automaton.geometry import OUTSIDE, clearance, mirror, offset, onward
from alife.jit.compiled import helper, i64, inlined, lowest_bit, u64
from alife.jit.structs import record_type
from alife.laws.planes import (
    BLUE_FOOD,
    EDGES,
    FOOD,
    GLANCE,
    OBSTACLES,
    BitPlanes,
    bit_after,
    glance,
)
from alife.organisms.body.cells import cells_of, heading_of, is_inland, occupant_of
from alife.organisms.field import EMPTY, ROCK, WILD, CellField, is_blue
from alife.terms import MAX_BODY, N_DIRECTIONS, Array, Record

MAX_RAYS = N_DIRECTIONS * MAX_BODY + 1
RAY = record_type(
    ("food", "u8"),  # a bit for each cell on its way, set for a wild one
    ("blue", "u8"),
    ("origin", "u4"),  # the cell that it leaves
    ("direction", "u1"),  # the side of the body
    ("heading", "u1"),  # which differs from that across a pole
    ("n_free", "u1"),  # the cells before the one that stops it
    ("end", "i4"),  # the cell that stops it, or else the last that it has reached
    ("met", "i4"),  # what stops it, or EMPTY
)


@inlined
def _aim(ray: Record, cell: int, direction: int, heading: int) -> None:
    ray.origin, ray.direction, ray.heading = cell, direction, heading


@inlined
def _list_inland(field: CellField, organism: Record, rays: Array) -> int:
    """List the sight rays of a body that touches no edge of the field, and return how many.

    A ray is written for every cell and direction, and is kept if the next cell is not the body's
    own.
    """
    n, slot = 0, organism.slot
    for cell in cells_of(organism):
        for direction in range(N_DIRECTIONS):
            _aim(rays[u64(n)], cell, direction, direction)
            n += field.occupant[u64(cell + offset(field.grid, direction))] != slot
    return n


@helper
def _list_at_edge(field: CellField, organism: Record, rays: Array) -> int:
    """List the sight rays of a body that touches an edge of the field, and return how many.

    A ray leaves each cell in each direction in which the next cell is not the body's own. A cell on
    the field's edge gets all six rays, and any that meet the body are dropped later.
    """
    n = 0
    for index in range(organism.n_cells):
        cell = i64(organism.cells[u64(index)])
        is_within = clearance(field.grid, cell) > 0
        for direction in range(N_DIRECTIONS):
            heading = heading_of(organism, index, direction)
            _aim(rays[u64(n)], cell, direction, heading)
            ahead = field.occupant[u64(cell + is_within * offset(field.grid, heading))]
            n += (ahead != organism.slot) | (not is_within)
    return n


@inlined
def _fly(
    planes: BitPlanes, cell: int, heading: int, reach: int, sees_blue: bool
) -> tuple[int, int, int, int, int]:
    """Follow a sight ray from a cell, for up to `reach` cells and no further than the field's edge.

    Return a mask of the wild cells on the way, a mask of the blue ones among them, the number of
    cells passed, the last cell reached, and the body or rock that stopped the ray, or EMPTY.
    """
    way = planes.headings[u64(heading)]
    bit = bit_after(way, cell)
    limits = glance(planes, EDGES, bit) | u64(1) << u64(reach)
    n_free = lowest_bit(glance(planes, OBSTACLES, bit) | limits)
    is_stopped = i64(~limits >> u64(n_free) & u64(1))
    food = glance(planes, FOOD, bit) & (u64(1) << u64(n_free)) - u64(1)
    blue = glance(planes, BLUE_FOOD, bit) & food if sees_blue else u64(0)
    end = cell + (n_free + is_stopped) * way.stride
    return food, blue, n_free, end, EMPTY + is_stopped * (planes.field.occupant[u64(end)] - EMPTY)


@helper
def _fly_on(planes: BitPlanes, ray: Record, vision: int) -> None:
    """Continue a sight ray that has met no obstacle yet, and add what it finds to its record.

    It goes one cell, which may take it over an edge of the field, and then straight on.
    """
    field, n = planes.field, i64(ray.n_free)
    cell, ray.heading = onward(field.grid, i64(ray.end), i64(ray.heading))
    met = occupant_of(field, cell)
    if met >= ROCK:
        ray.end, ray.met = cell, met
        return
    food, blue, n_more, ray.end, ray.met = _fly(
        planes, cell, i64(ray.heading), min(vision - n - 1, GLANCE), True
    )
    ray.food |= (food << u64(1) | u64(met <= WILD)) << u64(n)
    ray.blue |= (blue << u64(1) | u64((met <= WILD) & is_blue(field, cell))) << u64(n)
    ray.n_free = n + 1 + n_more


@inlined
def list_rays(field: CellField, organism: Record, rays: Array) -> int:
    """List the sight rays that leave a body's outer cells, and return how many there are.

    The origin and direction of each are written in `rays`.
    """
    is_simple = is_inland(field.grid, organism)
    return (
        _list_inland(field, organism, rays) if is_simple else _list_at_edge(field, organism, rays)
    )


@inlined
def cast(planes: BitPlanes, ray: Record, vision: int, sees_blue: bool) -> None:
    """Follow a sight ray for up to `vision` cells, and record the food and obstacle it meets."""
    flight = _fly(planes, i64(ray.origin), i64(ray.heading), min(vision, GLANCE), sees_blue)
    ray.food, ray.blue, ray.n_free, ray.end, ray.met = flight
    while (ray.met - EMPTY) * (GLANCE + vision) + ray.n_free < vision:  # one test, and seldom true
        _fly_on(planes, ray, vision)


def rays_of(field: CellField, organism: Record) -> list[list[list[int]]]:
    """Return the lines along which an organism sees in each direction, for drawing.

    Each is a list of cells: the one that it leaves, and then those that it sees.
    """
    indices = range(organism["n_cells"])
    sides = (
        [_cells_along(field, organism, n, way) for n in indices] for way in range(N_DIRECTIONS)
    )
    return [[ray for ray in side if ray] for side in sides]


def _cells_along(field: CellField, organism: Record, index: int, direction: int) -> list[int]:
    cells = [int(organism["cells"][index])]
    heading = mirror(direction) if int(organism["mirrored"]) >> index & 1 else direction
    for _ in range(organism["vision"]):
        cell, heading = onward(field.grid, cells[-1], heading)
        if cell == OUTSIDE:
            break
        cells.append(int(cell))
        if field.occupant[cell] >= ROCK:
            return [] if field.occupant[cell] == organism["slot"] else cells
    return cells if organism["vision"] else []
