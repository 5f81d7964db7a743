"""A body's cells: adding and removing them, and finding its place."""

import numpy as np

from alife.automaton.geometry import (
    OUTSIDE,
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
from alife.organisms.body.pieces import find, only, whole
from alife.organisms.state import EMPTY, ROCK, Field
from alife.terms import MAX_BODY, N_DIRECTIONS, Array, Record


@view
def cells_of(organism: Record) -> Array:
    return organism.cells[: organism.n_cells]


@inlined
def occupant_of(field: Field, cell: int) -> int:
    """Beyond an open edge all is rock."""
    return ROCK if cell == OUTSIDE else field.occupant[np.uint64(cell)]


@inlined
def n_touching(field: Field, cell: int, slot: int) -> int:
    """How many of a cell's neighbours belong to the organism in `slot`."""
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
    """Whether a body may need this cell to hold together: not if its neighbours form one arc."""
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
        organism.cells[later] = organism.cells[later + 1]
        organism.mirrored[later] = organism.mirrored[later + 1]
    organism.wound = wound


@inlined
def heading_of(organism: Record, index: int, direction: int) -> int:
    """The way that one cell goes when the body goes in `direction`."""
    return mirror(direction) if organism.mirrored[index] else direction


@inlined
def is_prey(hunter: Record, other: Record, prey_gap: int) -> bool:
    gap = hunter.level - other.level
    spared = hunter.spares_kin & (hunter.lineage == other.lineage)
    return (u64(gap - 1) < u64(prey_gap)) & ~spared  # from 1 to `prey_gap`, in one comparison


@inlined
def touches_pole(grid: Grid, organism: Record) -> bool:
    touches = False
    for cell in cells_of(organism):
        touches |= at_pole(grid, cell)
    return touches


@helper
def _mirror_across_pole(grid: Grid, organism: Record) -> None:
    cells, order = cells_of(organism), scratch(MAX_BODY, np.int64)
    order[0], unseen = 0, whole(cells) & ~only(0)
    n_done, n_found = 0, 1
    while n_done < n_found and unseen:
        here = order[n_done]
        for heading in range(N_DIRECTIONS):
            cell, crossed = cross_to(grid, i64(cells[here]), heading)
            new = find(cells, cell) & unseen
            if new:
                order[n_found] = index = lowest_bit(new)
                organism.mirrored[index] = organism.mirrored[here] != crossed
                n_found += 1
                unseen &= ~new
        n_done += 1


@inlined
def orient(grid: Grid, organism: Record) -> None:
    """Mark the cells that lie across a pole from the first one."""
    for index in range(MAX_BODY):
        organism.mirrored[index] = False
    if organism.clearance == 0 and touches_pole(grid, organism):
        _mirror_across_pole(grid, organism)


@inlined
def mean_row(grid: Grid, cells: Array) -> float:
    """On a torus it may lie a little beyond the edge."""
    first, total = locate(grid, cells[0])[0], 0
    for index in range(cells.size):
        row = locate(grid, cells[index])[0]
        if grid.topology == TORUS and 2 * abs(row - first) > grid.height:  # it lies over the edge
            row += grid.height if row < first else -grid.height
        total += row
    return total / cells.size


@inlined
def place(field: Field, organism: Record) -> None:
    grid, least, total = field.grid, field.grid.height, 0
    for cell in cells_of(organism):
        row, column = locate(grid, cell)
        least = min(least, row, grid.height - 1 - row, column, grid.width - 1 - column)
        total += row
    organism.clearance = least
    mean = (
        mean_row(grid, cells_of(organism)) if grid.topology == TORUS else total / organism.n_cells
    )
    # A half goes to the even row, which favours neither pole.
    organism.row = int(np.rint(mean)) % grid.height
    organism.band = organism.account = field.band[organism.row]
    if field.terrain.size:
        organism.account += field.terrain[organism.cells[0]].first_account
