"""Tell kernels what occupies each cell of the field, and its light, spores and cost of moving."""

import numpy as np

from alife.automaton.geometry import COLUMN_STEP, PLANE, ROW_STEP, SPHERE, Grid, locate, row_after
from alife.jit.compiled import i64, inlined, u64
from alife.jit.structs import Struct, array, constant, record_type
from alife.terms import Array, Record

# What occupies a cell: an organism's slot (0 or more) or one of these. A wild cell is WILD in the
# step of its birth and one lower for each step it survives.
ROCK, EMPTY, WILD = -1, -2, -3

CONDITIONS = record_type(
    ("light", "f8"),
    ("spores", "f8"),
    ("effort", "f4"),  # what the cost of moving is multiplied by
    ("first_account", "i4"),  # in the ledger, where the cell's patch has one for each band
)


class CellField(Struct):
    """The field's arrays tell kernels what is in each cell, and what the conditions are there."""

    grid: Grid = constant(Grid)
    occupant: Array = array(np.int32)  # [cell]
    cell_types: Array = array(np.uint8)  # [cell]: its role and kind, where a body has the cell
    band: Array = array(np.int32)  # [row]
    light: Array = array(np.float64)  # [row]
    spores: Array = array(np.float64)  # [row]
    conditions: Array = array(CONDITIONS)  # [cell], with a geography. It overrules the rows.
    blue: Array = array(np.uint64)  # a bit for each cell, set where the food that grows is blue


@inlined
def light_at(field: CellField, cell: int) -> float:
    """Return the light at a cell: its own if the world has a geography, and otherwise its row's."""
    if field.conditions.size:
        return field.conditions[u64(cell)].light
    return field.light[u64(locate(field.grid, cell)[0])]


@inlined
def effort_at(field: CellField, cell: int) -> float:
    """Return the factor by which a cell's region multiplies the cost of moving."""
    return float(field.conditions[u64(cell)].effort) if field.conditions.size else 1.0


@inlined
def cell_ahead(grid: Grid, organism: Record, direction: int, distance: int) -> int:
    """Return the cell at which a body would arrive after a move of this direction and distance.

    The move is taken to start at the body's mean row, in the column of its first cell.
    """
    n_south = ROW_STEP[direction] * distance
    column = locate(grid, organism.cells[0])[1] + COLUMN_STEP[direction] * distance
    if grid.topology == SPHERE and not 0 <= organism.row + n_south < grid.height:
        column += grid.width // 2
    if not 0 <= column < grid.width:
        is_plane = grid.topology == PLANE
        column = min(max(column, 0), grid.width - 1) if is_plane else column % grid.width
    return row_after(grid, organism.row, n_south) * grid.width + column


@inlined
def is_blue(field: CellField, cell: int) -> int:
    """Return 1 if the food that grows in a cell is blue, and 0 if it is red."""
    return i64(field.blue[u64(cell) >> u64(6)] >> u64(cell & 63)) & 1
