"""What the ground is like at a cell: by the geography if there is one, and else by the row."""

from alife.automaton.geometry import COLUMN_STEP, PLANE, ROW_STEP, SPHERE, Grid, locate, row_after
from alife.jit.compiled import i64, inlined, u64
from alife.organisms.state import Field
from alife.terms import Record


@inlined
def light_at(field: Field, cell: int) -> float:
    if field.terrain.size:
        return field.terrain[u64(cell)].light
    return field.light[u64(locate(field.grid, cell)[0])]


@inlined
def effort_at(field: Field, cell: int) -> float:
    return float(field.terrain[u64(cell)].effort) if field.terrain.size else 1.0


@inlined
def cell_ahead(grid: Grid, organism: Record, direction: int, distance: int) -> int:
    """Where such a move would end, counted from its mean row and its first cell's column."""
    n_south = ROW_STEP[direction] * distance
    column = locate(grid, organism.cells[0])[1] + COLUMN_STEP[direction] * distance
    if grid.topology == SPHERE and not 0 <= organism.row + n_south < grid.height:
        column += grid.width // 2
    if not 0 <= column < grid.width:
        is_plane = grid.topology == PLANE
        column = min(max(column, 0), grid.width - 1) if is_plane else column % grid.width
    return row_after(grid, organism.row, n_south) * grid.width + column


@inlined
def is_blue(field: Field, cell: int) -> int:
    return i64(field.blue[u64(cell) >> u64(6)] >> u64(cell & 63)) & 1
