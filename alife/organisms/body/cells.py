"""A body's cells: adding and removing them, and finding its place."""

import numpy as np

from alife.automaton.geometry import (
    COLUMN_STEP,
    OUTSIDE,
    ROW_STEP,
    SPHERE,
    TORUS,
    Grid,
    N,
    at_pole,
    clearance,
    cross_to,
    locate,
    mirror,
    neighbour,
    offset,
)
from alife.jit.compiled import helper, i64, inlined, lowest_bit, scratch, u64, view
from alife.organisms.body.pieces import NONE, find, only, whole
from alife.organisms.state import CHANGED, EMPTY, ROCK, Field
from alife.terms import MAX_BODY, N_DIRECTIONS, Array, Record


@view
def cells_of(organism: Record) -> Array:
    return organism.cells[: organism.n_cells]


@inlined
def occupant_of(field: Field, cell: int) -> int:
    """Return what is in a cell. Beyond an open edge all is rock."""
    return ROCK if cell == OUTSIDE else field.occupant[np.uint64(cell)]


@inlined
def n_touching(field: Field, cell: int, slot: int) -> int:
    """Count those of a cell's neighbours that belong to the organism in `slot`."""
    n = 0
    if clearance(field.grid, cell) > 0:
        for heading in range(N_DIRECTIONS):
            n += field.occupant[np.uint64(cell + offset(field.grid, heading))] == slot
    else:
        for heading in range(N_DIRECTIONS):
            n += occupant_of(field, cross_to(field.grid, cell, heading)[0]) == slot
    return n


@inlined
def add_cell(field: Field, organism: Record, cell: int) -> None:
    organism.cells[organism.n_cells] = cell
    organism.n_cells += 1
    field.occupant[cell] = organism.slot


@inlined
def _is_link(field: Field, cell: int, slot: int) -> bool:
    """Say whether a body may fall apart without this cell. It cannot if one arc surrounds it."""
    n_arcs, was_own = 0, occupant_of(field, neighbour(field.grid, cell, N)) == slot
    for heading in range(N_DIRECTIONS):
        is_own = occupant_of(field, neighbour(field.grid, cell, heading)) == slot
        n_arcs += is_own & (not was_own)
        was_own = is_own
    return n_arcs > 1 or at_pole(field.grid, cell)  # where the ring of neighbours may be broken


@helper
def lose_cell(field: Field, organism: Record, index: int, wound: int) -> None:
    """Empty the body's cell number `index`. The others keep their order."""
    organism.in_pieces |= _is_link(field, i64(organism.cells[index]), organism.slot)
    field.occupant[organism.cells[index]] = EMPTY
    organism.n_cells -= 1
    for later in range(index, organism.n_cells):
        organism.cells[u64(later)] = organism.cells[u64(later + 1)]
    earlier = only(index) - u64(1)
    organism.mirrored = organism.mirrored & earlier | organism.mirrored >> u64(1) & ~earlier
    organism.wound, organism.n_developed = wound, CHANGED


@inlined
def heading_of(organism: Record, index: int, direction: int) -> int:
    """Return the way that one cell goes when the body goes in `direction`."""
    return mirror(direction) if organism.mirrored & only(index) else direction


@inlined
def touches_pole(grid: Grid, organism: Record) -> bool:
    """Say whether the box around a body reaches a pole."""
    return (grid.topology == SPHERE) & ((organism.top == 0) | (organism.bottom == grid.height - 1))


@inlined
def is_inland(grid: Grid, organism: Record) -> bool:
    """Say whether no cell of a body lies on an edge of the field."""
    to_far_edges = min(grid.height - 1 - organism.bottom, grid.width - 1 - organism.right)
    return min(organism.top, organism.left, to_far_edges) > 0


@inlined
def room_to_edge(grid: Grid, organism: Record, direction: int) -> int:
    """Return a number of paces for which every cell of a body simply goes on by one offset."""
    south, east, unbounded = ROW_STEP[direction], COLUMN_STEP[direction], grid.height * grid.width
    to_south, to_east = grid.height - 1 - organism.bottom, grid.width - 1 - organism.right
    n_rows = to_south if south > 0 else organism.top if south < 0 else unbounded
    n_columns = to_east if east > 0 else organism.left if east < 0 else unbounded
    return min(n_rows, n_columns) * (organism.mirrored == NONE)


@helper
def _across_pole(grid: Grid, cells: Array) -> np.uint64:
    """Return a bit for each cell that lies across a pole from the first one."""
    order, mirrored = scratch(MAX_BODY, np.int64), NONE
    order[0], unseen = 0, whole(cells.size) & ~only(0)
    n_done, n_found = 0, 1
    while n_done < n_found and unseen:
        here = order[n_done]
        for heading in range(N_DIRECTIONS):
            cell, crossed = cross_to(grid, i64(cells[here]), heading)
            new = find(cells, cell) & unseen
            if new:
                order[n_found] = lowest_bit(new)
                mirrored |= new if bool(mirrored & only(here)) != crossed else NONE
                n_found += 1
                unseen &= ~new
        n_done += 1
    return mirrored


@inlined
def bound(grid: Grid, organism: Record) -> int:
    """Fit the box around a body, and return the sum of the rows of its cells."""
    top, bottom, left, right, total = grid.height, 0, grid.width, 0, 0
    for cell in cells_of(organism):
        row, column = locate(grid, cell)
        top, bottom, total = min(top, row), max(bottom, row), total + row
        left, right = min(left, column), max(right, column)
    organism.top, organism.bottom, organism.left, organism.right = top, bottom, left, right
    return total


@helper
def _rows_over_edge(grid: Grid, cells: Array) -> int:
    """Return what to add to the sum of the rows of a body that lies over the edge of a torus."""
    first, total = locate(grid, cells[0])[0], 0
    for cell in cells:
        row = locate(grid, cell)[0]
        if 2 * abs(row - first) > grid.height:
            total += grid.height if row < first else -grid.height
    return total


@inlined
def place(field: Field, organism: Record) -> None:
    """Note where a body stands: its box, its mean row, its band and its page in the books."""
    grid, n = field.grid, i64(organism.n_cells)
    total = bound(grid, organism)
    if grid.topology == TORUS and 2 * (organism.bottom - organism.top) > grid.height:
        total += _rows_over_edge(grid, cells_of(organism))
    # A half goes north or south by its id, which favours neither a pole nor the even rows.
    row = (2 * total + n - organism.id % 2) // (2 * n)
    organism.row = row + grid.height * (row < 0) - grid.height * (row >= grid.height)
    organism.band = organism.account = field.band[u64(organism.row)]
    if field.terrain.size:
        organism.account += field.terrain[organism.cells[0]].first_account
    is_at_pole = touches_pole(grid, organism)
    organism.mirrored = _across_pole(grid, cells_of(organism)) if is_at_pole else NONE
    organism.has_moved = False
