"""A body as text: a line for each row of the lattice, and a letter for each cell's role."""

from collections.abc import Sequence

from alife.automaton.geometry import COLUMN_STEP, ROW_STEP, Grid, cross_to, mirror
from alife.rules.shape import Cell, shape_text
from alife.terms import N_DIRECTIONS


def drawn(grid: Grid, cells: Sequence[int], roles: Sequence[int]) -> str:
    places = laid_flat(grid, cells)
    shape = [Cell(*places[cell], role, 0) for cell, role in zip(cells, roles, strict=True)]
    return shape_text(shape, with_kinds=False)


def laid_flat(grid: Grid, cells: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Return each cell's row and column from the first, as if no edge or pole lay between."""
    places, found = {cells[0]: (0, 0)}, [(cells[0], False)]
    for cell, is_mirrored in found:
        for direction in range(N_DIRECTIONS):
            other, crossed = cross_to(grid, cell, mirror(direction) if is_mirrored else direction)
            if other in cells and other not in places:
                row, column = places[cell]
                places[other] = int(row + ROW_STEP[direction]), int(column + COLUMN_STEP[direction])
                found.append((other, is_mirrored != crossed))
    return places
