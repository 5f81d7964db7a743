"""A body as text: a line for each row of the lattice, and a letter for each cell's role."""

from collections.abc import Sequence

from alife.automaton.geometry import COLUMN_STEP, ROW_STEP, Grid, cross_to, mirror
from alife.terms import N_DIRECTIONS, NO_CELL_LETTER, ROLE_LETTERS


def drawn(grid: Grid, cells: Sequence[int], roles: Sequence[int]) -> str:
    places = laid_flat(grid, cells)
    letters = {places[cell]: ROLE_LETTERS[role] for cell, role in zip(cells, roles, strict=True)}
    rows, columns = (range(min(each), max(each) + 1) for each in zip(*letters, strict=True))
    return "\n".join(
        "".join(letters.get((row, column), NO_CELL_LETTER) for column in columns) for row in rows
    )


def laid_flat(grid: Grid, cells: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Each cell's row and column from the first, as if no edge or pole lay between."""
    places, found = {cells[0]: (0, 0)}, [(cells[0], False)]
    for cell, is_mirrored in found:
        for direction in range(N_DIRECTIONS):
            other, crossed = cross_to(grid, cell, mirror(direction) if is_mirrored else direction)
            if other in cells and other not in places:
                row, column = places[cell]
                places[other] = int(row + ROW_STEP[direction]), int(column + COLUMN_STEP[direction])
                found.append((other, is_mirrored != crossed))
    return places
