"""Divide the ground into tiles, within which bodies share light and substances."""

import numpy as np

from alife.automaton.geometry import Grid, locate
from alife.jit.compiled import inlined, u64
from alife.jit.structs import Struct, array
from alife.organisms.field import CellField
from alife.terms import Array, Record

TILE_SIDE = 8
TILE_AREA = TILE_SIDE**2


def _stretch_of_each(n: int) -> Array:
    """Cut `n` rows or columns into even stretches of about a tile's side, and number each's."""
    n_stretches = max((n + TILE_SIDE // 2) // TILE_SIDE, 1)
    return (2 * np.arange(n) + 1) * n_stretches // (2 * n)


class Tiles(Struct):
    """Tiles are squares of about 8 x 8 cells that cover the field, numbered row by row."""

    first_in_row: Array = array(np.int64)  # [row]: the westmost tile
    across: Array = array(np.int64)  # [column]: how many tiles lie to the west
    area: Array = array(np.int64)  # [tile]: its cells that are not rock
    crowding: Array = array(np.float64)  # [tile]: in a world with shade, valid in the phase `live`

    def __init__(self, grid: Grid) -> None:
        self.across = _stretch_of_each(grid.width)
        self.first_in_row = _stretch_of_each(grid.height) * (self.across[-1] + 1)
        n = self.first_in_row[-1] + self.across[-1] + 1
        self.area, self.crowding = np.zeros(n, np.int64), np.zeros(n)
        self._rocks: Array | None = None

    @property
    def of_cells(self) -> Array:
        """Return the number of the tile that each cell of the field lies on, as [row, column]."""
        return self.first_in_row[:, None] + self.across

    def follow(self, rocks: Array) -> None:
        """Count each tile's cells that are not rock, unless these are the rocks last counted."""
        if rocks is not self._rocks:
            self._rocks = rocks
            self.area = np.bincount(self.of_cells[~rocks], minlength=len(self.area))


@inlined
def tile_of(tiles: Tiles, field: CellField, organism: Record) -> int:
    """Return the number of the tile that a body stands on, which is that of its oldest cell."""
    row, column = locate(field.grid, organism.cells[0])
    return u64(tiles.first_in_row[u64(row)] + tiles.across[u64(column)])
