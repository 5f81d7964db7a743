"""Store the contents of each cell of a world. Cells go by number, and grids are [row, column]."""

import numpy as np

from alife.automaton.engine import Automaton
from alife.organisms.field import EMPTY, ROCK, WILD
from alife.store.archive import fill
from alife.terms import Array, Arrays

MARGIN = 128  # cells


class CellGrid:
    """A cell grid holds the live cells and rocks of a world without organisms.

    It stores only the automaton's bit for each live cell, so it can be vast.
    """

    def __init__(self, automaton: Automaton, cells: Array, rocks: Array) -> None:
        self.automaton, self.rocks = automaton, rocks
        automaton.lay_rocks(rocks)
        automaton.cells = cells
        self.occupant = np.empty(0, np.int32)  # int32[cell], where there can be bodies

    @property
    def cells(self) -> Array:
        """Return a copy of the live cells, wild or owned, as bool[row, column]."""
        return self.automaton.cells

    def of_owners(self, values: Array, elsewhere: int) -> Array:
        """Return a grid in which each body cell has the entry of `values` for its organism's slot.

        Every other cell has the value `elsewhere`.
        """
        return np.full(self.rocks.shape, elsewhere, values.dtype)

    def set_wild(self, cells: Array, live: bool) -> None:
        """Make these cells wild if `live`, or else empty. Rocks and bodies stay as they are."""
        field = self.cells
        field.put(cells, live)
        self.automaton.cells = field

    def lay_rocks(self, rocks: Array) -> None:
        """Replace all the field's rocks with those in this mask, which must not cover any body."""
        self.rocks = rocks
        self.automaton.lay_rocks(rocks)

    def arrays(self) -> Arrays:
        """Return the field's live cells and rocks, as named arrays for a checkpoint to store."""
        return {"cells": self.cells, "rocks": self.rocks}

    def restore(self, arrays: Arrays) -> None:
        """Do nothing when a checkpoint is loaded, as the constructor took its cells and rocks."""
        pass


class HabitableCellGrid(CellGrid):
    """This grid holds the cells of a world that has organisms.

    Besides which cells are live or rock, it stores each body cell's owner and each wild cell's age.
    """

    def __init__(self, automaton: Automaton, cells: Array, rocks: Array) -> None:
        super().__init__(automaton, cells, rocks)
        # Kernels read whole words of cells, and so a little beyond either end.
        self.occupant = np.full(cells.size + 2 * MARGIN, EMPTY, np.int32)[MARGIN:-MARGIN]
        self._occupant_2d = self.occupant.reshape(cells.shape)
        self._occupant_2d[cells] = WILD
        self._occupant_2d[rocks] = ROCK

    @property
    def cells(self) -> Array:
        # Read without their sign, EMPTY and ROCK are the two highest numbers.
        return self._occupant_2d.view(np.uint32) < EMPTY % 2**32

    def of_owners(self, values: Array, elsewhere: int) -> Array:
        values = np.append(values, values.dtype.type(elsewhere))
        return values.take(np.maximum(self._occupant_2d, -1))

    def set_wild(self, cells: Array, live: bool) -> None:
        before = self.occupant[cells]
        self.occupant[cells[before == EMPTY if live else before <= WILD]] = WILD if live else EMPTY

    def lay_rocks(self, rocks: Array) -> None:
        self._occupant_2d[self.rocks] = EMPTY
        self._occupant_2d[rocks] = ROCK
        super().lay_rocks(rocks)

    def arrays(self) -> Arrays:
        """Return the field's live cells, rocks and occupants, as named arrays for a checkpoint.

        A body cell's occupant is its organism's slot, which the caller must renumber.
        """
        return super().arrays() | {"occupant": self._occupant_2d}

    def restore(self, arrays: Arrays) -> None:
        fill({"occupant": self._occupant_2d}, arrays)
