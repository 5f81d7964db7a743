"""Add and remove a body's cells, and find where the body stands and what it touches."""

from collections.abc import Sequence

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
from alife.jit.compiled import helper, i64, inlined, kernel, lowest_bit, scratch, u64, view
from alife.organisms.body.pieces import NONE, find, only, pieces_of, whole
from alife.organisms.field import EMPTY, ROCK, WILD, CellField
from alife.terms import MAX_BODY, N_DIRECTIONS, NOBODY, Array, Record

# An organism's `n_developed` is one of these while its cells wait for their roles. A changed body
# starts from the roles that it has, and a blank one from plain cells.
CHANGED, BLANK = 0, -1


@view
def cells_of(organism: Record) -> Array:
    """Return a view of the numbers of an organism's cells, oldest first."""
    return organism.cells[: organism.n_cells]


@inlined
def occupant_of(field: CellField, cell: int) -> int:
    """Return the slot of the organism in a cell, or the code for a rock, a wild cell or nothing.

    Beyond an open edge of the world, all is rock.
    """
    return ROCK if cell == OUTSIDE else field.occupant[np.uint64(cell)]


@inlined
def n_touching(field: CellField, cell: int, slot: int) -> int:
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
def add_cell(field: CellField, organism: Record, cell: int) -> None:
    """Add a cell to an organism's body, and mark it as occupied in the field."""
    organism.cells[organism.n_cells] = cell
    organism.n_cells += 1
    field.occupant[cell] = organism.slot


@inlined
def _is_link(field: CellField, cell: int, slot: int) -> bool:
    """Say whether a body might fall apart if it lost this cell.

    It cannot if the cell's neighbours in the body form one unbroken arc, away from the poles.
    """
    n_arcs, was_own = 0, occupant_of(field, neighbour(field.grid, cell, N)) == slot
    for heading in range(N_DIRECTIONS):
        is_own = occupant_of(field, neighbour(field.grid, cell, heading)) == slot
        n_arcs += is_own & (not was_own)
        was_own = is_own
    return n_arcs > 1 or at_pole(field.grid, cell)  # where the ring of neighbours may be broken


@helper
def lose_cell(field: CellField, organism: Record, index: int, wound: int) -> None:
    """Remove the cell at `index` in a body's list of cells. The others keep their order.

    `wound` says what took the cell, and is noted as the cause of death in case the body dies of it.
    """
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
    """Return the direction in which one of a body's cells goes when the body moves.

    `index` is the cell's place in the body's list. The result is the body's `direction`, mirrored
    if a pole lies between that cell and the body's first.
    """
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
    """Return how many cells a body can surely move in a direction without leaving the grid.

    It is 0 for a body that lies across a pole, whose cells do not all go the same way.
    """
    south, east, unbounded = ROW_STEP[direction], COLUMN_STEP[direction], grid.height * grid.width
    to_south, to_east = grid.height - 1 - organism.bottom, grid.width - 1 - organism.right
    n_rows = to_south if south > 0 else organism.top if south < 0 else unbounded
    n_columns = to_east if east > 0 else organism.left if east < 0 else unbounded
    return min(n_rows, n_columns) * (organism.mirrored == NONE)


@helper
def _across_pole(grid: Grid, cells: Array) -> np.uint64:
    """Return a bit for each of a body's cells, set if it lies across a pole from the first cell."""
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
    """Set a body's bounding box, and return the sum of its cells' row numbers."""
    top, bottom, left, right, total = grid.height, 0, grid.width, 0, 0
    for cell in cells_of(organism):
        row, column = locate(grid, cell)
        top, bottom, total = min(top, row), max(bottom, row), total + row
        left, right = min(left, column), max(right, column)
    organism.top, organism.bottom, organism.left, organism.right = top, bottom, left, right
    return total


@helper
def _rows_over_edge(grid: Grid, cells: Array) -> int:
    """Return what to add to the sum of a body's row numbers if the body wraps round a torus.

    The corrected sum counts each cell as lying on the same side of the edge as the first cell.
    """
    first, total = locate(grid, cells[0])[0], 0
    for cell in cells:
        row = locate(grid, cell)[0]
        if 2 * abs(row - first) > grid.height:
            total += grid.height if row < first else -grid.height
    return total


@inlined
def place(field: CellField, organism: Record) -> None:
    """Work out from an organism's cells where it is, and store that in its record.

    This sets its bounding box, mean row and band, the account in which its energy is totalled, and
    which of its cells lie across a pole.
    """
    grid, n = field.grid, i64(organism.n_cells)
    total = bound(grid, organism)
    if grid.topology == TORUS and 2 * (organism.bottom - organism.top) > grid.height:
        total += _rows_over_edge(grid, cells_of(organism))
    # A half goes north or south by its id, which favours neither a pole nor the even rows.
    row = (2 * total + n - organism.id % 2) // (2 * n)
    organism.row = row + grid.height * (row < 0) - grid.height * (row >= grid.height)
    organism.band = organism.account = field.band[u64(organism.row)]
    if field.conditions.size:
        organism.account += field.conditions[organism.cells[0]].first_account
    is_at_pole = touches_pole(grid, organism)
    organism.mirrored = _across_pole(grid, cells_of(organism)) if is_at_pole else NONE
    organism.has_moved = False


@inlined
def n_own_neighbours(field: CellField, organism: Record) -> int:
    """Count, for each of a body's cells, its neighbours in the same body, and return the total.

    The mean for a cell is the body's compactness.
    """
    n = 0
    for cell in cells_of(organism):
        n += n_touching(field, i64(cell), organism.slot)
    return n


def contacts(field: CellField, organisms: Array, slots: Array) -> Array:
    """Return the pairs of organisms that touch, as int64[2, pair] of indices into `slots`.

    Each pair is listed once each way round.
    """
    if not len(slots):
        return np.empty((2, 0), np.int64)
    index_of_slot = np.full(len(organisms), NOBODY)
    index_of_slot[slots] = np.arange(len(slots))
    pairs = np.empty((2, N_DIRECTIONS * organisms["n_cells"][slots].sum()), np.int64)
    last_met_by = np.full(len(organisms), NOBODY)
    return pairs[:, : _list_contacts(field, organisms, slots, index_of_slot, last_met_by, pairs)]


@kernel
def _list_contacts(
    field: CellField,
    organisms: Array,
    slots: Array,
    index_of_slot: Array,
    last_met_by: Array,
    pairs: Array,
) -> int:
    n = 0
    for index, slot in enumerate(slots):
        last_met_by[slot] = slot  # so that it does not meet itself
        for cell in cells_of(organisms[slot]):
            for heading in range(N_DIRECTIONS):
                other = occupant_of(field, neighbour(field.grid, cell, heading))
                if other >= 0 and last_met_by[other] != slot and index_of_slot[other] != NOBODY:
                    last_met_by[other] = slot
                    pairs[0, n], pairs[1, n] = index, index_of_slot[other]
                    n += 1
    return n


def keep_largest_piece(field: CellField, organism: Record) -> None:
    """Shrink a body to the largest connected piece of the cells that it still occupies.

    Its other pieces become wild cells.
    """
    body, slot = organism["cells"][: organism["n_cells"]], organism["slot"]
    left = body[field.occupant[body] == slot].tolist()
    kept = max(pieces_of(field.grid, left), key=len, default=[])
    field.occupant[left] = WILD
    field.occupant[kept] = slot
    organism["cells"][: len(kept)], organism["n_cells"] = kept, len(kept)
    organism["n_developed"] = CHANGED


def laid_flat(grid: Grid, cells: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Map each of a body's cells to its (row, column) offset from the body's first cell.

    The offsets are those that it would have if the field had no edges.
    """
    places, found = {cells[0]: (0, 0)}, [(cells[0], False)]
    for cell, is_mirrored in found:
        for direction in range(N_DIRECTIONS):
            other, crossed = cross_to(grid, cell, mirror(direction) if is_mirrored else direction)
            if other in cells and other not in places:
                row, column = places[cell]
                places[other] = int(row + ROW_STEP[direction]), int(column + COLUMN_STEP[direction])
                found.append((other, is_mirrored != crossed))
    return places
