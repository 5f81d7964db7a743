"""Step from cell to cell on the triangular lattice, and over the edges of each topology.

A cell is given by its number, `row * width + column`. A heading is a number from 0 to 5, for E, SE,
S, W, NW and N.
"""

from typing import NamedTuple, get_args

import numpy as np

from alife.jit.compiled import helper, inlined
from alife.terms import N_DIRECTIONS, Topology

E, SE, S, W, NW, N = range(N_DIRECTIONS)
ROW_STEP = np.array([0, 1, 1, 0, -1, -1])
COLUMN_STEP = np.array([1, 1, 0, -1, -1, 0])

SPHERE, TORUS, CYLINDER, PLANE = range(4)
OUTSIDE = -1  # the row or cell beyond an open edge


class Grid(NamedTuple):
    """A grid holds a field's size and topology, as kernels take them. `make_grid` builds one."""

    height: int
    width: int
    topology: int
    inverse: int  # this and `shift` divide by the width, as `divider` explains
    shift: int


def make_grid(height: int, width: int, topology: Topology) -> Grid:
    return Grid(height, width, get_args(Topology).index(topology), *divider(width))


def divider(n: int) -> tuple[int, int]:
    """Return `inverse` and `shift`, so that `x * inverse >> shift` is `x // n` for any 31-bit x."""
    shift = 31 + (n - 1).bit_length()
    return -(-(1 << shift) // n), shift


@inlined
def mirror(heading: int) -> int:
    """Return what a heading becomes across a pole: north and south swap, east and west stay."""
    return N_DIRECTIONS - heading if heading else E


@inlined
def seam_shift(width: int, heading: int) -> int:
    """Return how many columns to the east something lands when it crosses a pole on a heading.

    That is half the field's width. It is rounded up for N and SE, and down for NW and S, so that
    every cell is its neighbours' neighbour.
    """
    return (width + 1) // 2 if heading == N or heading == SE else width // 2  # noqa: SIM109


@inlined
def walk(grid: Grid, row: int, column: int, heading: int) -> tuple[int, int, bool]:
    """Return the row and column of a cell's neighbour on a heading, and whether a pole is crossed.

    The row is OUTSIDE if the neighbour would lie beyond an open edge of the field.
    """
    new_row, new_column = row + ROW_STEP[heading], column + COLUMN_STEP[heading]
    if not 0 <= new_row < grid.height:
        if grid.topology == SPHERE:
            column += seam_shift(grid.width, heading)
            return row, column - grid.width * (column >= grid.width), True
        if grid.topology != TORUS:
            return OUTSIDE, column, False
        new_row = grid.height - 1 if new_row < 0 else 0
    if not 0 <= new_column < grid.width:
        if grid.topology == PLANE:
            return OUTSIDE, column, False
        new_column = grid.width - 1 if new_column < 0 else 0
    return new_row, new_column, False


@inlined
def locate(grid: Grid, cell: int) -> tuple[int, int]:
    """Convert a cell's number to its row and column in the field."""
    row = int(cell) * grid.inverse >> (grid.shift & 63)
    return row, cell - row * grid.width


@helper
def cross_to(grid: Grid, cell: int, heading: int) -> tuple[int, bool]:
    """Return a cell's neighbour on a heading, and whether the way there crosses a pole.

    The neighbour is OUTSIDE if it would lie beyond an open edge of the field.
    """
    row, column = locate(grid, cell)
    row, column, crossed = walk(grid, row, column, heading)
    return (OUTSIDE if row == OUTSIDE else row * grid.width + column), crossed


@inlined
def offset(grid: Grid, heading: int) -> int:
    """Return what to add to a cell's number to get its neighbour on a heading, away from edges."""
    return ROW_STEP[heading] * grid.width + COLUMN_STEP[heading]


@inlined
def clearance(grid: Grid, cell: int) -> int:
    """Return how many cells lie between a cell and the nearest edge of the field."""
    row, column = locate(grid, cell)
    return min(row, grid.height - 1 - row, column, grid.width - 1 - column)


@inlined
def neighbour(grid: Grid, cell: int, heading: int) -> int:
    """Return a cell's neighbour on a heading, or OUTSIDE beyond an open edge of the field."""
    if clearance(grid, cell) > 0:
        return cell + offset(grid, heading)
    return cross_to(grid, cell, heading)[0]


@inlined
def row_after(grid: Grid, row: int, n_south: int) -> int:
    """Return the row of the field that lies `n_south` rows south of `row`, turning back at a pole.

    On a torus the rows wrap round instead.
    """
    row += n_south
    if 0 <= row < grid.height:
        return row
    if grid.topology == TORUS:
        return row % grid.height
    row %= 2 * grid.height
    return min(row, 2 * grid.height - 1 - row)


@inlined
def at_pole(grid: Grid, cell: int) -> bool:
    """Say whether a cell is at a pole: in the first or last row of a field that is a sphere."""
    return grid.topology == SPHERE and not grid.width <= cell < (grid.height - 1) * grid.width


@inlined
def onward(grid: Grid, cell: int, heading: int) -> tuple[int, int]:
    """Go one cell along a straight path, and return the new cell and the heading from there.

    The heading is mirrored if the path crosses a pole.
    """
    cell, crossed = cross_to(grid, cell, heading)
    return cell, mirror(heading) if crossed else heading
